#include "actors/command_queue.h"

sightline_status sl_queue_create(sl_command_queue *queue, sl_memory *memory, uint32_t lanes)
{
    queue->memory = memory;
    SL_TRY(sl_allocate(memory, SL_MEMORY_ACTORS, lanes, sizeof(sl_lane), &queue->lanes));
    queue->lane_count = lanes;
    return SIGHTLINE_OK;
}

static void recycle(sl_lane *lane, sl_command_buffer *side)
{
    for (uint32_t i = 0; i < side->page_count; i++) {
        sl_chunk_list *chain = &side->chains[side->pages[i]];
        chain->last->next = lane->spare;
        lane->spare = chain->first;
        lane->spare_count += chain->chunks;
        *chain = (sl_chunk_list){NULL, NULL, 0};
    }
    side->page_count = 0;
    side->commands = 0;
    side->bulk_count = 0;
}

void sl_lane_release_spare(sl_lane *lane, sl_memory *memory, size_t kept)
{
    for (; lane->spare_count > kept; lane->spare_count--) {
        sl_chunk *chunk = lane->spare;
        lane->spare = chunk->next;
        sl_release(memory, chunk);
    }
}

void sl_queue_destroy(sl_command_queue *queue)
{
    for (uint32_t i = 0; i < queue->lane_count; i++) {
        sl_lane *lane = &queue->lanes[i];
        sl_command_buffer *sides[] = {&lane->filling, &lane->taken};
        for (size_t s = 0; s < 2; s++) {
            recycle(lane, sides[s]);
            sl_release(queue->memory, sides[s]->chains);
            sl_release(queue->memory, sides[s]->pages);
            sl_release(queue->memory, sides[s]->bulk);
        }
        sl_lane_release_spare(lane, queue->memory, 0);
    }
    sl_release(queue->memory, queue->lanes);
    sl_release(queue->memory, queue->run_ends);
}

static sightline_status reserve_pages(sl_command_buffer *side, sl_memory *memory, uint32_t pages)
{
    if (pages > side->page_capacity) {
        SL_TRY(sl_grow(memory, SL_MEMORY_ACTORS, pages, sizeof(sl_chunk_list), &side->chains));
        SL_TRY(sl_grow(memory, SL_MEMORY_ACTORS, pages, sizeof(uint32_t), &side->pages));
        side->page_capacity = pages;
    }
    return SIGHTLINE_OK;
}

sightline_status sl_lane_reserve(sl_lane *lane, sl_memory *memory, size_t slots, size_t count,
                                 size_t size)
{
    SL_TRY(reserve_pages(&lane->filling, memory, sl_pages_for((uint32_t)slots)));
    size_t chunks = sl_chunks_for(slots, count, size);
    size_t before = lane->spare_count;
    while (lane->spare_count < chunks) {
        sl_chunk *chunk = NULL;
        sightline_status status = sl_allocate(memory, SL_MEMORY_ACTORS, 1, sizeof *chunk, &chunk);
        if (status != SIGHTLINE_OK) {
            sl_lane_release_spare(lane, memory, before);
            return status;
        }
        chunk->next = lane->spare;
        lane->spare = chunk;
        lane->spare_count++;
    }
    lane->filling.commands += count;
    return SIGHTLINE_OK;
}

sl_chunk *sl_lane_add_chunk(sl_lane *lane, uint32_t page)
{
    sl_chunk *chunk = lane->spare;
    lane->spare = chunk->next;
    lane->spare_count--;
    chunk->next = NULL;
    chunk->used = 0;

    sl_command_buffer *side = &lane->filling;
    sl_chunk_list *chain = &side->chains[page];
    if (chain->last) {
        chain->last->next = chunk;
    } else {
        chain->first = chunk;
        side->pages[side->page_count++] = page;
    }
    chain->last = chunk;
    chain->chunks++;
    return chunk;
}

void sl_lane_push_moves(sl_lane *lane, const sightline_actor *actors,
                        const sightline_point *positions, size_t count)
{
    for (size_t i = 0; i < count;) {
        uint32_t page = sl_handle_slot(actors[i].bits) >> SL_PAGE_SHIFT;
        sl_lane_push(lane, SL_COMMAND_MOVE, actors[i].bits)->position = positions[i];
        /* Mostly the next are of the same page, and fill its chunk. */
        sl_chunk *chunk = lane->filling.chains[page].last;
        uintptr_t following = (uintptr_t)lane->spare; /* may be 0: a prefetch never faults */
        size_t at = chunk->used;
        for (i++; i < count && at + sizeof(sl_command) <= SL_CHUNK_BYTES &&
                  sl_handle_slot(actors[i].bits) >> SL_PAGE_SHIFT == page;
             i++, at += sizeof(sl_command)) {
            SL_PREFETCH_FOR_WRITE((const void *)(following + at));
            sl_command *command = (sl_command *)(chunk->bytes + at);
            sl_command_init(command, SL_COMMAND_MOVE, actors[i].bits);
            command->position = positions[i];
        }
        chunk->used = at;
    }
}

void sl_queue_take(sl_command_queue *queue, sl_actors *actors)
{
    queue->taken = 0;
    for (uint32_t i = 0; i < queue->lane_count; i++) {
        sl_lane *lane = &queue->lanes[i];
        if (lane->filling.page_count == 0) {
            continue;
        }
        sl_command_buffer empty = lane->taken;
        lane->taken = lane->filling;
        lane->filling = empty;
        queue->taken += lane->taken.commands;
        for (uint32_t p = 0; p < lane->taken.page_count; p++) {
            sl_bitset_add(actors->page_marks, lane->taken.pages[p]);
        }
    }
}

void sl_queue_recycle(sl_command_queue *queue)
{
    for (uint32_t i = 0; i < queue->lane_count; i++) {
        recycle(&queue->lanes[i], &queue->lanes[i].taken);
    }
    /* So one bulk serves a host that queues nothing while a step runs. */
    sl_lane *first = queue->lanes;
    if (first->filling.bulk == NULL) {
        first->filling.bulk = first->taken.bulk;
        first->taken.bulk = NULL;
    }
}

void sl_queue_trim(sl_command_queue *queue, uint32_t slots)
{
    size_t moves = slots / (SL_CHUNK_BYTES / sizeof(sl_command)) + sl_pages_for(slots) + 1;
    sl_lane_release_spare(&queue->lanes[0], queue->memory, moves);
}
