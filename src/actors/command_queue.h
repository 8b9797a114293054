/* The queue of commands for actors and sources.
 *
 * A lane sorts its commands by the page of their slot, so a step can apply pages in parallel and
 * still keep each actor's commands in order. Lane 0 takes every command except the moves of
 * sightline_lane_move, which go to the lanes after it.
 *
 * Each lane is double-buffered. One host thread at a time owns `filling` and the spare chunks, and
 * the running step owns `taken`. The queue owns all chunks. */
#ifndef SL_ACTORS_COMMAND_QUEUE_H
#define SL_ACTORS_COMMAND_QUEUE_H

#include "actors/actor_table.h"

#include <stdalign.h>

/* The code compares these by order: the moves are first, and the types with a state are last. */
typedef enum sl_command_type {
    SL_COMMAND_MOVE,
    SL_COMMAND_MOVE_TO_CELL,
    SL_COMMAND_BULK_RUN, /* It refers to a range of `bulk_moves`, and names no slot. */
    SL_COMMAND_REMOVE,
    SL_COMMAND_SPAWN, /* A state follows, in which a source's `last_frame` is relative. */
    SL_COMMAND_SET    /* A state follows, which has the new values. */
} sl_command_type;

typedef struct sl_command {
    uint16_t type;
    uint16_t slot; /* The slot is relative to its page. */
    uint32_t generation;
    union {
        sightline_point position;
        sightline_cell cell;
        uint32_t fields; /* These are SIGHTLINE_SET_ flags. */
        struct {
            size_t first, count;
        } run;
    };
} sl_command;

enum {
    SL_CHUNK_BYTES = 2016,
    SL_STATE_COMMAND_BYTES = sizeof(sl_command) + sizeof(sl_actor_state)
};

/* A chunk stores commands for one page, packed in the order in which they were queued. */
typedef struct sl_chunk {
    struct sl_chunk *next;
    size_t used;
    alignas(sl_command) unsigned char bytes[SL_CHUNK_BYTES];
} sl_chunk;

typedef struct sl_chunk_list {
    sl_chunk *first, *last;
    size_t chunk_count;
} sl_chunk_list;

typedef struct sl_command_buffer {
    sl_chunk_list *lists; /* Each page has one list. */
    uint32_t *pages;      /* These are the pages whose list is not empty. */
    uint32_t page_count, page_capacity;
    size_t commands;        /* This count only estimates the work of the step. */
    sl_command *bulk_moves; /* actors/bulk_moves.h fills this array. */
    size_t bulk_count;
} sl_command_buffer;

/* Different threads fill different lanes, so each lane starts on its own cache line. */
typedef struct sl_lane {
    alignas(SL_CACHE_LINE) sl_command_buffer filling;
    sl_chunk *spare;
    size_t spare_count;
    alignas(SL_CACHE_LINE) sl_command_buffer taken;
} sl_lane;

typedef struct sl_command_queue {
    sl_memory *memory;
    sl_lane *lanes;
    uint32_t lane_count;
    size_t taken_commands;
    uint32_t *run_ends; /* This is scratch memory for sl_queue_push_bulk. */
} sl_command_queue;

sightline_status sl_queue_create(sl_command_queue *queue, sl_memory *memory, uint32_t lanes);
void sl_queue_destroy(sl_command_queue *queue);

/* Returns the most chunks that `count` commands of `size` bytes can need in a table of `slots`
 * slots. In the worst case, each page ends in a chunk with a single command. */
static inline size_t sl_chunks_for(size_t slots, size_t count, size_t size)
{
    size_t pages = sl_pages_for((uint32_t)slots);
    return count < pages ? count : pages + count / (SL_CHUNK_BYTES / size);
}

/* Makes room to push `count` commands of `size` bytes. A failure leaves the lane as it was. */
sightline_status sl_lane_reserve(sl_lane *lane, sl_memory *memory, size_t slots, size_t count,
                                 size_t size);

/* Frees spare chunks until at most `kept` are left. */
void sl_lane_release_spare(sl_lane *lane, sl_memory *memory, size_t kept);

/* Moves a spare chunk to the end of a page's list, and returns it. */
sl_chunk *sl_lane_add_chunk(sl_lane *lane, uint32_t page);

static inline void sl_command_init(sl_command *command, sl_command_type type, uint64_t handle)
{
    command->type = (uint16_t)type;
    command->slot = (uint16_t)(handle % SL_PAGE_SLOTS);
    command->generation = sl_handle_generation(handle);
}

/* Appends a command, for which sl_lane_reserve has made room. The caller fills in its payload. */
static inline sl_command *sl_lane_push(sl_lane *lane, sl_command_type type, uint64_t handle)
{
    size_t size = type >= SL_COMMAND_SPAWN ? SL_STATE_COMMAND_BYTES : sizeof(sl_command);
    uint32_t slot = sl_handle_slot(handle);
    SL_ASSERT(slot >> SL_PAGE_SHIFT < lane->filling.page_capacity);
    sl_chunk *chunk = lane->filling.lists[slot >> SL_PAGE_SHIFT].last;
    if (chunk == NULL || chunk->used + size > SL_CHUNK_BYTES) {
        chunk = sl_lane_add_chunk(lane, slot >> SL_PAGE_SHIFT);
    }
    sl_command *command = (sl_command *)(chunk->bytes + chunk->used);
    chunk->used += size;
    sl_command_init(command, type, handle);
    return command;
}

static inline void sl_lane_push_state(sl_lane *lane, sl_command_type type, uint64_t handle,
                                      const sl_actor_state *state, uint32_t fields)
{
    SL_ASSERT(type == SL_COMMAND_SPAWN || type == SL_COMMAND_SET);
    sl_command *command = sl_lane_push(lane, type, handle);
    command->fields = fields;
    *(sl_actor_state *)(command + 1) = *state;
}

/* Pushes one SL_COMMAND_MOVE for each actor, faster than a loop over sl_lane_push. */
void sl_lane_push_moves(sl_lane *lane, const sightline_actor *actors,
                        const sightline_point *positions, size_t count);

/* Swaps the two buffers of every lane, and marks the pages that have commands as dirty. */
void sl_queue_take(sl_command_queue *queue, sl_actors *actors);

/* Applies one page's taken commands to `next`, lane by lane. `frame` is the last finished frame.
 * Jobs may apply different pages at once. */
void sl_queue_apply_page(const sl_command_queue *queue, sl_actors *actors, uint32_t page,
                         uint64_t frame);

/* Empties the taken buffer of every lane, and keeps its chunks as spares. */
void sl_queue_recycle(sl_command_queue *queue);

/* Does the same for the buffers that are being filled. */
void sl_queue_discard(sl_command_queue *queue);

/* Frees the chunks that a mass spawn left in lane 0, but keeps enough to move every slot once. */
void sl_queue_trim(sl_command_queue *queue, uint32_t slots);

#endif
