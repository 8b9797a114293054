/* Queued commands for actors and sources.
 *
 * A lane files each command under the page of its slot, so a step applies the pages side by side
 * and still keeps each actor's commands in order. A lane has two sides: the host fills one while a
 * step reads the other. Lane 0 takes everything but the moves of sightline_lane_move. */
#ifndef SL_ACTORS_COMMAND_QUEUE_H
#define SL_ACTORS_COMMAND_QUEUE_H

#include "actors/actor_table.h"

#include <stdalign.h>

typedef enum sl_command_type {
    SL_COMMAND_MOVE,
    SL_COMMAND_MOVE_TO_CELL,
    SL_COMMAND_BULK_RUN, /* stands for some moves in its side's bulk, and names no slot */
    SL_COMMAND_REMOVE,
    SL_COMMAND_SPAWN, /* an sl_actor_state follows; a source's last_frame counts from the last frame
                       */
    SL_COMMAND_SET    /* an sl_actor_state follows */
} sl_command_type;

typedef struct sl_command {
    uint16_t verb;
    uint16_t slot; /* within its page */
    uint32_t generation;
    union {
        sightline_point position;
        sightline_cell cell;
        uint32_t fields; /* SIGHTLINE_SET_ */
        struct {
            size_t first, count;
        } run;
    };
} sl_command;

enum {
    SL_CHUNK_BYTES = 2016,
    SL_STATE_COMMAND_BYTES = sizeof(sl_command) + sizeof(sl_actor_state)
};

typedef struct sl_chunk {
    struct sl_chunk *next;
    size_t used;
    alignas(sl_command) unsigned char bytes[SL_CHUNK_BYTES];
} sl_chunk;

typedef struct sl_chunk_list {
    sl_chunk *first, *last;
    size_t chunks;
} sl_chunk_list;

typedef struct sl_command_buffer {
    sl_chunk_list *chains; /* by page */
    uint32_t *pages;       /* those whose chain is not empty */
    uint32_t page_count, page_capacity;
    size_t commands;
    sl_command *bulk; /* see bulk.h */
    size_t bulk_count;
} sl_command_buffer;

/* Different threads fill different lanes, so no two share a cache line. */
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
    size_t taken;       /* commands */
    uint32_t *run_ends; /* scratch of the host's side */
} sl_command_queue;

sightline_status sl_queue_create(sl_command_queue *queue, sl_memory *memory, uint32_t lanes);
void sl_queue_destroy(sl_command_queue *queue);

/* The chunks that `count` commands of `size` bytes may take, for any of that many slots. At worst
 * every page that is touched ends in a chunk that holds one command. */
static inline size_t sl_chunks_for(size_t slots, size_t count, size_t size)
{
    size_t pages = sl_pages_for((uint32_t)slots);
    return count < pages ? count : pages + count / (SL_CHUNK_BYTES / size);
}

/* Makes room for those. */
sightline_status sl_lane_reserve(sl_lane *lane, sl_memory *memory, size_t slots, size_t count,
                                 size_t size);

/* Frees the spare chunks beyond so many. */
void sl_lane_release_spare(sl_lane *lane, sl_memory *memory, size_t kept);

sl_chunk *sl_lane_add_chunk(sl_lane *lane, uint32_t page);

static inline void sl_command_init(sl_command *command, sl_command_type verb, uint64_t handle)
{
    command->verb = (uint16_t)verb;
    command->slot = (uint16_t)(handle % SL_PAGE_SLOTS);
    command->generation = sl_handle_generation(handle);
}

/* Needs room. Returns the command, for the caller to finish. */
static inline sl_command *sl_lane_push(sl_lane *lane, sl_command_type verb, uint64_t handle)
{
    size_t size = verb >= SL_COMMAND_SPAWN ? SL_STATE_COMMAND_BYTES : sizeof(sl_command);
    uint32_t slot = sl_handle_slot(handle);
    sl_chunk *chunk = lane->filling.chains[slot >> SL_PAGE_SHIFT].last;
    if (chunk == NULL || chunk->used + size > SL_CHUNK_BYTES) {
        chunk = sl_lane_add_chunk(lane, slot >> SL_PAGE_SHIFT);
    }
    sl_command *command = (sl_command *)(chunk->bytes + chunk->used);
    chunk->used += size;
    sl_command_init(command, verb, handle);
    return command;
}

static inline void sl_lane_push_state(sl_lane *lane, sl_command_type verb, uint64_t handle,
                                      const sl_actor_state *state, uint32_t fields)
{
    sl_command *command = sl_lane_push(lane, verb, handle);
    command->fields = fields;
    *(sl_actor_state *)(command + 1) = *state;
}

/* sl_lane_push of SL_COMMAND_MOVE for each. */
void sl_lane_push_moves(sl_lane *lane, const sightline_actor *actors,
                        const sightline_point *positions, size_t count);

/* Turns every lane over, and marks the pages that have commands. */
void sl_queue_take(sl_command_queue *queue, sl_actors *actors);

/* Folds one page's taken commands into `next`. `frame` is the last finished one. */
void sl_queue_apply_page(const sl_command_queue *queue, sl_actors *actors, uint32_t page,
                         uint64_t frame);

/* Empties the taken side of every lane. */
void sl_queue_recycle(sl_command_queue *queue);

/* After a mass spawn: gives back what lane 0 holds beyond a move for each slot. */
void sl_queue_trim(sl_command_queue *queue, uint32_t slots);

#endif
