/* A delta is first a key of 8 bytes, in a chunk of the worker that found it. This file manages the
 * chunks, the output array and the reserve. delta_sort.c turns the keys into the output. */
#include "matrix/pair_deltas.h"

#include "platform/atomic.h"

#include <string.h>

/* The count of a small game wavers by more than any share of itself, so the output has SPARE_DELTAS
 * more than its slack. It shrinks only by MIN_SHRINK deltas or more. */
enum { SPARE_DELTAS = 128, MIN_SHRINK = 4096 };

/* KEY_BYTES includes a key's share of the chunks' headers and of the sort's offsets. The margin
 * allows for a command to remove each actor, and for telling up to MARGIN_TEAMS teams of it. */
enum { KEY_BYTES = 10, MARGIN_BYTES = 1 << 16, COMMAND_BYTES = 32, TEAM_BYTES = 40 };
enum { MARGIN_TEAMS = 8 };

static uint64_t max_u64(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static uint64_t min_u64(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static uint64_t capacity_of(const sightline_pair_delta *array)
{
    return sl_allocation_size(array) / sizeof *array;
}

static void release_chunks(sl_pair_deltas *deltas, uint64_t kept)
{
    while (deltas->chunk_count > kept) {
        sl_release(deltas->memory, deltas->chunks[--deltas->chunk_count]);
    }
}

static void release_step_memory(sl_pair_deltas *deltas)
{
    for (uint32_t i = 0; i < deltas->writer_count; i++) {
        for (sl_delta_writer *writer = &deltas->writers[i]; writer->allocated;) {
            sl_key_chunk *chunk = writer->allocated;
            writer->allocated = chunk->next;
            sl_release(deltas->memory, chunk);
        }
    }
    release_chunks(deltas, 0);
    sl_release(deltas->memory, deltas->replacement);
    deltas->replacement = NULL;
}

void sl_pair_deltas_destroy(sl_pair_deltas *deltas)
{
    release_step_memory(deltas);
    sl_release(deltas->memory, deltas->output);
    sl_release(deltas->memory, deltas->writers);
    sl_release(deltas->memory, deltas->chunks);
    sl_release(deltas->memory, deltas->offsets);
    sl_memory_set_reserve(deltas->memory, 0);
}

/* Returns the bytes that a step would have to allocate for that many deltas, if the output had
 * that capacity. The old output is still being read then, so a new one cannot use its bytes. */
static uint64_t bytes_to_report(const sl_pair_deltas *deltas, uint64_t count, uint64_t capacity)
{
    if (count == 0) {
        return 0;
    }
    uint64_t keys = count * KEY_BYTES + (deltas->writer_count + 1) * sizeof(sl_key_chunk);
    uint64_t held = (uint64_t)deltas->chunk_count * SL_CHUNK_KEYS * sizeof(uint64_t);
    return keys - min_u64(keys, held) +
           (count > capacity ? count * sizeof(sightline_pair_delta) : 0);
}

static uint64_t margin_for(const sl_scene *scene, uint64_t count)
{
    uint64_t per_actor = COMMAND_BYTES + TEAM_BYTES * sl_min_u32(scene->teams, MARGIN_TEAMS);
    return count > 0 ? MARGIN_BYTES + per_actor * scene->actors->spawn_index_count : 0;
}

static void update_reserve(sl_pair_deltas *deltas)
{
    deltas->reserved_bytes =
        bytes_to_report(deltas, deltas->reserved_count, capacity_of(deltas->output));
    sl_memory_set_reserve(deltas->memory, deltas->reserved_bytes + deltas->margin);
}

void sl_pair_deltas_release_margin(sl_pair_deltas *deltas)
{
    deltas->margin = 0;
    sl_memory_set_reserve(deltas->memory, deltas->reserved_bytes);
}

void sl_pair_deltas_restore(sl_pair_deltas *deltas, const sl_scene *scene, sl_pair_totals totals,
                            uint64_t possible)
{
    deltas->hash = totals.hash;
    deltas->visible = totals.visible;
    deltas->sightings = totals.sightings;
    deltas->reserved_count = max_u64(totals.visible + totals.sightings, possible);
    deltas->margin = margin_for(scene, deltas->reserved_count);
    update_reserve(deltas);
}

void sl_pair_deltas_roll_back(sl_pair_deltas *deltas)
{
    release_step_memory(deltas);
    update_reserve(deltas);
}

/* Makes an array hold `count` items, with memory from the reserve. It keeps the first `kept`. */
static sightline_status grow_from_reserve(sl_memory *memory, uint64_t count, size_t kept,
                                          size_t item_size, void *pointer)
{
    void *old = NULL;
    memcpy(&old, pointer, sizeof old);
    if (sl_block_holds(old, count, item_size)) {
        return SIGHTLINE_OK;
    }
    void *block = NULL;
    SL_TRY(sl_allocate_from_reserve(memory, SL_MEMORY_PAIRS, count + count / 2, item_size, &block));
    if (old) {
        memcpy(block, old, kept * item_size);
    }
    sl_release(memory, old);
    memcpy(pointer, &block, sizeof block);
    return SIGHTLINE_OK;
}

sightline_status sl_pair_deltas_begin(sl_pair_deltas *deltas, const sl_dispatcher *dispatcher)
{
    SL_ASSERT(deltas->replacement == NULL);
    SL_TRY(grow_from_reserve(deltas->memory, dispatcher->threads, 0, sizeof(sl_delta_writer),
                             &deltas->writers));
    deltas->writer_count = dispatcher->threads;
    memset(deltas->writers, 0, deltas->writer_count * sizeof(sl_delta_writer));
    deltas->chunks_taken = 0;
    return SIGHTLINE_OK;
}

static sightline_status allocate_chunk(sl_pair_deltas *deltas, sl_key_chunk **chunk)
{
    return sl_allocate_from_reserve(deltas->memory, SL_MEMORY_PAIRS, 1, sizeof **chunk, chunk);
}

sightline_status sl_pair_deltas_take_chunk(sl_pair_deltas *deltas, sl_delta_writer *writer)
{
    uint32_t index = ck_pr_faa_32(&deltas->chunks_taken, 1);
    sl_key_chunk *chunk = NULL;
    if (index < deltas->chunk_count) {
        chunk = deltas->chunks[index];
    } else {
        /* A step whose output cannot fit stops here, before its keys have filled the budget. */
        uint64_t full_chunks = index - sl_min_u32(index, deltas->writer_count);
        if (full_chunks * SL_CHUNK_KEYS * SL_PAIR_DELTA_BYTES > deltas->memory->budget) {
            return sl_memory_refuse(deltas->memory, "the pair deltas");
        }
        SL_TRY(allocate_chunk(deltas, &chunk));
        chunk->next = writer->allocated;
        writer->allocated = chunk;
    }
    chunk->count = SL_CHUNK_KEYS;
    writer->chunk = chunk;
    writer->next = chunk->keys;
    writer->end = chunk->keys + SL_CHUNK_KEYS;
    return SIGHTLINE_OK;
}

/* Counts the keys, and makes the first `chunks_taken` of `chunks` those that hold them. It adds
 * chunks until the same keys would fit however the workers shared them. */
static sightline_status collect_chunks(sl_pair_deltas *deltas)
{
    deltas->count = (uint64_t)deltas->chunks_taken * SL_CHUNK_KEYS;
    memset(deltas->counts, 0, sizeof deltas->counts);
    for (uint32_t i = 0; i < deltas->writer_count; i++) {
        const sl_delta_writer *writer = &deltas->writers[i];
        if (writer->chunk) {
            writer->chunk->count = (uint32_t)(writer->next - writer->chunk->keys);
            deltas->count -= SL_CHUNK_KEYS - writer->chunk->count;
            for (size_t list = 0; list < SL_DELTA_LISTS; list++) {
                deltas->counts[list] += writer->counts[list];
            }
        }
    }
    uint64_t wanted = deltas->count / SL_CHUNK_KEYS + min_u64(deltas->writer_count, deltas->count);
    SL_ASSERT(wanted >= deltas->chunks_taken);
    SL_TRY(grow_from_reserve(deltas->memory, wanted, deltas->chunk_count, sizeof(sl_key_chunk *),
                             &deltas->chunks));
    for (uint32_t i = 0; i < deltas->writer_count; i++) {
        sl_delta_writer *writer = &deltas->writers[i];
        for (; writer->allocated; writer->allocated = writer->allocated->next) {
            deltas->chunks[deltas->chunk_count++] = writer->allocated;
        }
    }
    for (; deltas->chunk_count < wanted; deltas->chunk_count++) {
        SL_TRY(allocate_chunk(deltas, &deltas->chunks[deltas->chunk_count]));
    }
    return SIGHTLINE_OK;
}

static uint64_t next_visible(const sl_pair_deltas *deltas)
{
    SL_ASSERT(deltas->counts[SL_HIDDEN] <= deltas->visible);
    return deltas->visible + deltas->counts[SL_SHOWN] - deltas->counts[SL_HIDDEN];
}

static uint64_t next_sightings(const sl_pair_deltas *deltas)
{
    SL_ASSERT(deltas->counts[SL_LOST] <= deltas->sightings);
    return deltas->sightings + deltas->counts[SL_GAINED] - deltas->counts[SL_LOST];
}

static uint64_t next_recent_count(const sl_pair_deltas *deltas)
{
    uint64_t decayed = deltas->recent_count - deltas->recent_count / 16;
    return max_u64(deltas->count, min_u64(decayed, 2 * deltas->next_reserved_count));
}

/* Returns whether the budget allows an output of that capacity, and the reserve beside it. */
static bool output_fits(const sl_pair_deltas *deltas, const sl_scene *scene, uint64_t capacity)
{
    uint64_t old = capacity_of(deltas->output);
    uint64_t allocated = capacity == old ? 0 : capacity * sizeof(sightline_pair_delta);
    uint64_t freed = capacity == old ? 0 : old * sizeof(sightline_pair_delta);
    uint64_t reserve = bytes_to_report(deltas, deltas->next_reserved_count, capacity) +
                       margin_for(scene, deltas->next_reserved_count);
    uint64_t left = sl_memory_left_with_reserve(deltas->memory);
    return (allocated == 0 || allocated + SL_MAX_BLOCK_OVERHEAD <= left) &&
           reserve - min_u64(reserve, freed) <= left - allocated;
}

sightline_status sl_pair_deltas_plan(sl_pair_deltas *deltas, const sl_dispatcher *dispatcher,
                                     const sl_scene *scene, uint64_t possible)
{
    SL_TRY(collect_chunks(deltas));
    size_t offsets = sl_delta_sort_offsets(deltas->count, dispatcher);
    SL_TRY(grow_from_reserve(deltas->memory, offsets, 0, sizeof(size_t), &deltas->offsets));
    deltas->next_reserved_count = max_u64(next_visible(deltas) + next_sightings(deltas), possible);
    /* A watcher's slice has indices of 32 bits. */
    if (max_u64(deltas->counts[SL_LOST], deltas->counts[SL_GAINED]) > UINT32_MAX) {
        return sl_memory_refuse(deltas->memory, "the sight deltas");
    }

    uint64_t old = capacity_of(deltas->output);
    uint64_t recent = next_recent_count(deltas);
    uint64_t with_slack = recent + recent / 2 + SPARE_DELTAS;
    uint64_t capacity = max_u64(old, deltas->count);
    if ((old < deltas->count || old > 2 * recent + MIN_SHRINK) &&
        output_fits(deltas, scene, with_slack)) {
        capacity = with_slack;
    }
    if (deltas->next_reserved_count > deltas->reserved_count &&
        !output_fits(deltas, scene, capacity)) {
        return sl_memory_refuse(deltas->memory, "the room to report the visible pairs as hidden");
    }
    return capacity == old
               ? SIGHTLINE_OK
               : sl_allocate_from_reserve(deltas->memory, SL_MEMORY_PAIRS, capacity,
                                          sizeof(sightline_pair_delta), &deltas->replacement);
}

/* Points the published lists at their parts of the output. The output holds them all, so their
 * counts fit in size_t. */
static void publish_lists(sl_pair_deltas *deltas)
{
    const uint64_t *counts = deltas->counts;
    const sightline_pair_delta *starts[SL_DELTA_LISTS] = {deltas->output};
    for (size_t list = 1; deltas->output && list < SL_DELTA_LISTS; list++) {
        starts[list] = starts[list - 1] + counts[list - 1];
    }
    deltas->published = (sightline_pair_deltas){.shown = starts[SL_SHOWN],
                                                .hidden = starts[SL_HIDDEN],
                                                .shown_count = (size_t)counts[SL_SHOWN],
                                                .hidden_count = (size_t)counts[SL_HIDDEN]};
    deltas->published_sight =
        (sightline_sight_deltas){.gained = (const sightline_sight_delta *)starts[SL_GAINED],
                                 .lost = (const sightline_sight_delta *)starts[SL_LOST],
                                 .gained_count = (size_t)counts[SL_GAINED],
                                 .lost_count = (size_t)counts[SL_LOST]};
}

void sl_pair_deltas_publish(sl_pair_deltas *deltas, sl_dispatcher *dispatcher,
                            const sl_scene *scene)
{
    if (deltas->replacement) {
        sl_release(deltas->memory, deltas->output);
        deltas->output = deltas->replacement;
        deltas->replacement = NULL;
    }
    SL_ASSERT(deltas->count <= capacity_of(deltas->output));
    if (deltas->count > 0) {
        sl_delta_keys keys = {deltas->chunks, deltas->chunks_taken, deltas->count,
                              deltas->counts[SL_LOST] + deltas->counts[SL_GAINED] > 0};
        deltas->hash += sl_sort_deltas(keys, scene, dispatcher, deltas->offsets, deltas->output);
    }
    publish_lists(deltas);
    deltas->visible = next_visible(deltas);
    deltas->sightings = next_sightings(deltas);
    deltas->recent_count = next_recent_count(deltas);
    deltas->reserved_count = deltas->next_reserved_count;
    deltas->margin = margin_for(scene, deltas->reserved_count);
    release_chunks(deltas,
                   (2 * deltas->recent_count + MIN_SHRINK) / SL_CHUNK_KEYS + deltas->writer_count);
    update_reserve(deltas);
}
