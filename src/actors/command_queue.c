/* Manages the chunks of the command queue, and swaps its buffers. */
#include "actors/command_queue.h"

sightline_status sl_queue_create(sl_command_queue *queue, sl_memory *memory, uint32_t lanes)
{
    SL_ASSERT(lanes > 0);
    queue->memory = memory;
    SL_TRY(sl_allocate(memory, SL_MEMORY_ACTORS, lanes, sizeof(sl_lane), &queue->lanes));
    queue->lane_count = lanes;
    return SIGHTLINE_OK;
}

static void recycle(sl_lane *lane, sl_command_buffer *buffer)
{
    for (uint32_t i = 0; i < buffer->page_count; i++) {
        sl_chunk_list *list = &buffer->lists[buffer->pages[i]];
        list->last->next = lane->spare;
        lane->spare = list->first;
        lane->spare_count += list->chunk_count;
        *list = (sl_chunk_list){NULL, NULL, 0};
    }
    buffer->page_count = 0;
    buffer->commands = 0;
    buffer->bulk_count = 0;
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
        sl_command_buffer *buffers[] = {&lane->filling, &lane->taken};
        for (size_t s = 0; s < 2; s++) {
            recycle(lane, buffers[s]);
            sl_release(queue->memory, buffers[s]->lists);
            sl_release(queue->memory, buffers[s]->pages);
            sl_release(queue->memory, buffers[s]->bulk_moves);
        }
        sl_lane_release_spare(lane, queue->memory, 0);
    }
    sl_release(queue->memory, queue->lanes);
    sl_release(queue->memory, queue->run_ends);
}

static sightline_status reserve_pages(sl_command_buffer *buffer, sl_memory *memory, uint32_t pages)
{
    if (pages > buffer->page_capacity) {
        SL_TRY(sl_grow(memory, SL_MEMORY_ACTORS, pages, sizeof(sl_chunk_list), &buffer->lists));
        SL_TRY(sl_grow(memory, SL_MEMORY_ACTORS, pages, sizeof(uint32_t), &buffer->pages));
        buffer->page_capacity = pages;
    }
    return SIGHTLINE_OK;
}

sightline_status sl_lane_reserve(sl_lane *lane, sl_memory *memory, size_t slots, size_t count,
                                 size_t size)
{
    SL_ASSERT(size == sizeof(sl_command) || size == SL_STATE_COMMAND_BYTES);
    SL_TRY(reserve_pages(&lane->filling, memory, sl_pages_for((uint32_t)slots)));
    size_t chunks = sl_chunks_for(slots, count, size);
    size_t spare_before = lane->spare_count;
    while (lane->spare_count < chunks) {
        sl_chunk *chunk = NULL;
        sightline_status status = sl_allocate(memory, SL_MEMORY_ACTORS, 1, sizeof *chunk, &chunk);
        if (status != SIGHTLINE_OK) {
            sl_lane_release_spare(lane, memory, spare_before);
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
    SL_ASSERT(lane->spare_count > 0 && page < lane->filling.page_capacity);
    sl_chunk *chunk = lane->spare;
    lane->spare = chunk->next;
    lane->spare_count--;
    chunk->next = NULL;
    chunk->used = 0;

    sl_command_buffer *buffer = &lane->filling;
    sl_chunk_list *list = &buffer->lists[page];
    if (list->last) {
        list->last->next = chunk;
    } else {
        list->first = chunk;
        buffer->pages[buffer->page_count++] = page;
    }
    list->last = chunk;
    list->chunk_count++;
    return chunk;
}

void sl_lane_push_moves(sl_lane *lane, const sightline_actor *actors,
                        const sightline_point *positions, size_t count)
{
    for (size_t i = 0; i < count;) {
        uint32_t page = sl_handle_slot(actors[i].bits) >> SL_PAGE_SHIFT;
        sl_lane_push(lane, SL_COMMAND_MOVE, actors[i].bits)->position = positions[i];
        /* The following actors are usually in the same page, so this loop fills its chunk. */
        sl_chunk *chunk = lane->filling.lists[page].last;
        uintptr_t next_chunk = (uintptr_t)lane->spare; /* A prefetch of NULL is harmless. */
        size_t offset = chunk->used;
        for (i++; i < count && offset + sizeof(sl_command) <= SL_CHUNK_BYTES &&
                  sl_handle_slot(actors[i].bits) >> SL_PAGE_SHIFT == page;
             i++, offset += sizeof(sl_command)) {
            SL_PREFETCH_FOR_WRITE((const void *)(next_chunk + offset));
            sl_command *command = (sl_command *)(chunk->bytes + offset);
            sl_command_init(command, SL_COMMAND_MOVE, actors[i].bits);
            command->position = positions[i];
        }
        chunk->used = offset;
    }
}

void sl_queue_take(sl_command_queue *queue, sl_actors *actors)
{
    queue->taken_commands = 0;
    for (uint32_t i = 0; i < queue->lane_count; i++) {
        sl_lane *lane = &queue->lanes[i];
        SL_ASSERT(lane->taken.page_count == 0);
        if (lane->filling.page_count == 0) {
            continue;
        }
        sl_command_buffer empty = lane->taken;
        lane->taken = lane->filling;
        lane->filling = empty;
        queue->taken_commands += lane->taken.commands;
        for (uint32_t p = 0; p < lane->taken.page_count; p++) {
            SL_ASSERT(lane->taken.pages[p] < sl_pages_for(actors->slots));
            sl_bitset_add(actors->dirty_page_bits, lane->taken.pages[p]);
        }
    }
}

void sl_queue_recycle(sl_command_queue *queue)
{
    for (uint32_t i = 0; i < queue->lane_count; i++) {
        recycle(&queue->lanes[i], &queue->lanes[i].taken);
    }
    /* The array is handed back, so a host that queues nothing during a step needs only one. */
    sl_lane *first = queue->lanes;
    if (first->filling.bulk_moves == NULL) {
        first->filling.bulk_moves = first->taken.bulk_moves;
        first->taken.bulk_moves = NULL;
    }
}

void sl_queue_discard(sl_command_queue *queue)
{
    for (uint32_t i = 0; i < queue->lane_count; i++) {
        recycle(&queue->lanes[i], &queue->lanes[i].filling);
    }
}

void sl_queue_trim(sl_command_queue *queue, uint32_t slots)
{
    size_t kept = slots / (SL_CHUNK_BYTES / sizeof(sl_command)) + sl_pages_for(slots) + 1;
    sl_lane_release_spare(&queue->lanes[0], queue->memory, kept);
}
