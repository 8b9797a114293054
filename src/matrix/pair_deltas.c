/* A delta is first a key of 8 bytes, in a chunk of the worker that found it. Publishing partitions
 * the keys into buckets, each of which has the hidden or the shown pairs of a range of later
 * actors. It then sorts each bucket by radix, and expands its keys into deltas. A delta is four
 * times as large as a key, so all of that fits in the bucket's own part of the output array. */
#include "matrix/pair_deltas.h"

#include "platform/atomic.h"

#include <string.h>

enum { CHUNK_KEYS = 1000, WORDS_PER_DELTA = sizeof(sightline_pair_delta) / sizeof(uint64_t) };

enum { KEYS_PER_BUCKET = 512, MAX_BUCKETS = 1024, MAX_PARTITION_JOBS = 64, SORTED_PER_JOB = 1000 };
enum { CHUNKS_PER_JOB = 4, MIN_RADIX_COUNT = 32, MAX_DIGIT_BITS = 11 };

/* The count of a small game wavers by more than any share of itself, so the output has SPARE_DELTAS
 * more than its slack. It shrinks only by MIN_SHRINK deltas or more. */
enum { SPARE_DELTAS = 128, MIN_SHRINK = 4096 };

/* KEY_BYTES includes a key's share of the chunks' headers and of the sort's offsets. The margin
 * allows for a command to remove each actor, and for telling up to MARGIN_TEAMS teams of it. */
enum { KEY_BYTES = 10, MARGIN_BYTES = 1 << 16, COMMAND_BYTES = 32, TEAM_BYTES = 40 };
enum { MARGIN_TEAMS = 8 };

struct sl_key_chunk {
    sl_key_chunk *next;
    uint32_t count;
    uint64_t keys[CHUNK_KEYS];
};

/* This describes the sort of one step's keys. */
typedef struct key_sort {
    sl_pair_deltas *deltas;
    const sl_scene *scene;
    uint32_t index_bits; /* Every spawn index fits in this many bits. */
    uint32_t shift;      /* A bucket has 2^shift later actors. */
    uint32_t buckets;    /* The first half of them have the hidden pairs. */
    uint32_t jobs, chunks_per_job;
    size_t *starts; /* Each bucket starts at this delta, and one more entry has the end. */
} key_sort;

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

/* Returns the bytes that a step would have to allocate to hide that many pairs, if the output had
 * that capacity. The old output is still being read then, so a new one cannot use its bytes. */
static uint64_t bytes_to_hide(const sl_pair_deltas *deltas, uint64_t pairs, uint64_t capacity)
{
    if (pairs == 0) {
        return 0;
    }
    uint64_t keys = pairs * KEY_BYTES + (deltas->writer_count + 1) * sizeof(sl_key_chunk);
    uint64_t held = (uint64_t)deltas->chunk_count * CHUNK_KEYS * sizeof(uint64_t);
    return keys - min_u64(keys, held) +
           (pairs > capacity ? pairs * sizeof(sightline_pair_delta) : 0);
}

static uint64_t margin_for(const sl_scene *scene, uint64_t pairs)
{
    uint64_t per_actor = COMMAND_BYTES + TEAM_BYTES * sl_min_u32(scene->teams, MARGIN_TEAMS);
    return pairs > 0 ? MARGIN_BYTES + per_actor * scene->actors->spawn_index_count : 0;
}

static void update_reserve(sl_pair_deltas *deltas)
{
    deltas->reserved_bytes =
        bytes_to_hide(deltas, deltas->reserved_pairs, capacity_of(deltas->output));
    sl_memory_set_reserve(deltas->memory, deltas->reserved_bytes + deltas->margin);
}

void sl_pair_deltas_release_margin(sl_pair_deltas *deltas)
{
    deltas->margin = 0;
    sl_memory_set_reserve(deltas->memory, deltas->reserved_bytes);
}

void sl_pair_deltas_restore(sl_pair_deltas *deltas, const sl_scene *scene, uint64_t hash,
                            uint64_t visible, uint64_t possible)
{
    deltas->hash = hash;
    deltas->visible = visible;
    deltas->reserved_pairs = max_u64(visible, possible);
    deltas->margin = margin_for(scene, deltas->reserved_pairs);
    update_reserve(deltas);
}

void sl_pair_deltas_roll_back(sl_pair_deltas *deltas)
{
    release_step_memory(deltas);
    update_reserve(deltas);
}

/* Makes an array hold `count` items, with memory from the reserve. It keeps the first `kept`. */
static sightline_status grow_from_reserve(sl_memory *memory, size_t count, size_t kept,
                                          size_t item_size, void *pointer)
{
    void *old = NULL;
    memcpy(&old, pointer, sizeof old);
    if (count * item_size <= sl_allocation_size(old)) {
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
        if (full_chunks * CHUNK_KEYS * SL_PAIR_DELTA_BYTES > deltas->memory->budget) {
            return sl_memory_refuse(deltas->memory, "the pair deltas");
        }
        SL_TRY(allocate_chunk(deltas, &chunk));
        chunk->next = writer->allocated;
        writer->allocated = chunk;
    }
    chunk->count = CHUNK_KEYS;
    writer->chunk = chunk;
    writer->next = chunk->keys;
    writer->end = chunk->keys + CHUNK_KEYS;
    return SIGHTLINE_OK;
}

/* Counts the keys, and makes the first `chunks_taken` of `chunks` those that hold them. It adds
 * chunks until the same keys would fit however the workers shared them. */
static sightline_status collect_chunks(sl_pair_deltas *deltas)
{
    deltas->count = (uint64_t)deltas->chunks_taken * CHUNK_KEYS;
    deltas->shown = 0;
    for (uint32_t i = 0; i < deltas->writer_count; i++) {
        const sl_delta_writer *writer = &deltas->writers[i];
        if (writer->chunk) {
            writer->chunk->count = (uint32_t)(writer->next - writer->chunk->keys);
            deltas->count -= CHUNK_KEYS - writer->chunk->count;
            deltas->shown += writer->shown;
        }
    }
    size_t wanted = deltas->count / CHUNK_KEYS + min_u64(deltas->writer_count, deltas->count);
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

static uint32_t max_buckets(const sl_pair_deltas *deltas)
{
    return (uint32_t)min_u64(deltas->count / KEYS_PER_BUCKET + 2, MAX_BUCKETS);
}

static uint32_t max_partition_jobs(const sl_pair_deltas *deltas, const sl_dispatcher *dispatcher)
{
    uint64_t jobs = deltas->count / CHUNK_KEYS / CHUNKS_PER_JOB + 1;
    return dispatcher->threads > 1 ? (uint32_t)min_u64(jobs, MAX_PARTITION_JOBS) : 1;
}

static uint64_t next_visible(const sl_pair_deltas *deltas)
{
    SL_ASSERT(deltas->count - deltas->shown <= deltas->visible);
    return deltas->visible + 2 * deltas->shown - deltas->count;
}

static uint64_t next_recent_count(const sl_pair_deltas *deltas)
{
    uint64_t decayed = deltas->recent_count - deltas->recent_count / 16;
    return max_u64(deltas->count, min_u64(decayed, 2 * deltas->next_reserved_pairs));
}

/* Returns whether the budget allows an output of that capacity, and the reserve beside it. */
static bool output_fits(const sl_pair_deltas *deltas, const sl_scene *scene, uint64_t capacity)
{
    uint64_t old = capacity_of(deltas->output);
    uint64_t allocated = capacity == old ? 0 : capacity * sizeof(sightline_pair_delta);
    uint64_t freed = capacity == old ? 0 : old * sizeof(sightline_pair_delta);
    uint64_t reserve = bytes_to_hide(deltas, deltas->next_reserved_pairs, capacity) +
                       margin_for(scene, deltas->next_reserved_pairs);
    uint64_t left = sl_memory_left_with_reserve(deltas->memory);
    return (allocated == 0 || allocated + SL_MAX_BLOCK_OVERHEAD <= left) &&
           reserve - min_u64(reserve, freed) <= left - allocated;
}

sightline_status sl_pair_deltas_plan(sl_pair_deltas *deltas, const sl_dispatcher *dispatcher,
                                     const sl_scene *scene, uint64_t possible)
{
    SL_TRY(collect_chunks(deltas));
    size_t offsets = (size_t)(max_partition_jobs(deltas, dispatcher) + 1) * max_buckets(deltas) + 1;
    SL_TRY(grow_from_reserve(deltas->memory, offsets, 0, sizeof(size_t), &deltas->offsets));
    deltas->next_reserved_pairs = max_u64(next_visible(deltas), possible);

    uint64_t old = capacity_of(deltas->output);
    uint64_t recent = next_recent_count(deltas);
    uint64_t with_slack = recent + recent / 2 + SPARE_DELTAS;
    uint64_t capacity = max_u64(old, deltas->count);
    if ((old < deltas->count || old > 2 * recent + MIN_SHRINK) &&
        output_fits(deltas, scene, with_slack)) {
        capacity = with_slack;
    }
    if (deltas->next_reserved_pairs > deltas->reserved_pairs &&
        !output_fits(deltas, scene, capacity)) {
        return sl_memory_refuse(deltas->memory, "the room to report the visible pairs as hidden");
    }
    return capacity == old
               ? SIGHTLINE_OK
               : sl_allocate_from_reserve(deltas->memory, SL_MEMORY_PAIRS, capacity,
                                          sizeof(sightline_pair_delta), &deltas->replacement);
}

static inline uint32_t later_of(uint64_t key)
{
    return (uint32_t)(key >> 32) & INT32_MAX;
}

static inline uint32_t bucket_of(uint64_t key, uint32_t shift, uint32_t buckets)
{
    return (later_of(key) >> shift) + (uint32_t)(key >> 63) * (buckets / 2);
}

static sightline_status count_job(void *context, sl_job job)
{
    const key_sort sort = *(const key_sort *)context;
    size_t *counts = &sort.deltas->offsets[(size_t)job.index * sort.buckets];
    memset(counts, 0, sort.buckets * sizeof *counts);
    for (uint32_t i = job.range.begin; i < job.range.end; i++) {
        const sl_key_chunk *chunk = sort.deltas->chunks[i];
        for (uint32_t k = 0; k < chunk->count; k++) {
            counts[bucket_of(chunk->keys[k], sort.shift, sort.buckets)]++;
        }
    }
    return SIGHTLINE_OK;
}

/* Turns each job's count for a bucket into the word of the output at which it writes. A bucket's
 * keys go into the last quarter of its deltas. */
static void place_buckets(const key_sort *sort)
{
    size_t *offsets = sort->deltas->offsets;
    sort->starts[0] = 0;
    for (uint32_t bucket = 0; bucket < sort->buckets; bucket++) {
        size_t count = 0;
        for (size_t job = 0; job < sort->jobs; job++) {
            count += offsets[job * sort->buckets + bucket];
        }
        sort->starts[bucket + 1] = sort->starts[bucket] + count;
        size_t word = sort->starts[bucket + 1] * WORDS_PER_DELTA;
        for (size_t job = 0; job < sort->jobs; job++) {
            word -= offsets[job * sort->buckets + bucket];
            offsets[job * sort->buckets + bucket] = word;
        }
    }
}

/* The keys lose their unused bits here, which saves the radix sort a pass. */
static sightline_status partition_job(void *context, sl_job job)
{
    const key_sort sort = *(const key_sort *)context;
    size_t *offsets = &sort.deltas->offsets[(size_t)job.index * sort.buckets];
    uint64_t *words = (uint64_t *)sort.deltas->output;
    for (uint32_t i = job.range.begin; i < job.range.end; i++) {
        const sl_key_chunk *chunk = sort.deltas->chunks[i];
        for (uint32_t k = 0; k < chunk->count; k++) {
            uint64_t key = chunk->keys[k];
            words[offsets[bucket_of(key, sort.shift, sort.buckets)]++] =
                (uint64_t)later_of(key) << sort.index_bits | (uint32_t)key;
        }
    }
    return SIGHTLINE_OK;
}

static void insertion_sort(uint64_t *keys, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        uint64_t key = keys[i];
        size_t at = i;
        for (; at > 0 && keys[at - 1] > key; at--) {
            keys[at] = keys[at - 1];
        }
        keys[at] = key;
    }
}

/* Sorts keys that differ only in their low `bits`. A digit has about as many values as there are
 * keys, so that neither the passes nor their counts dominate. */
static void radix_sort(uint64_t *keys, uint64_t *scratch, size_t count, uint32_t bits)
{
    SL_ASSERT(count <= UINT32_MAX);
    uint32_t passes = sl_divide_up(bits, sl_min_u32(sl_highest_bit(count) + 1, MAX_DIGIT_BITS));
    uint32_t digit_bits = sl_divide_up(bits, passes);
    uint32_t mask = (1U << digit_bits) - 1;
    uint64_t *from = keys;
    uint64_t *to = scratch;
    for (uint32_t shift = 0; shift < bits; shift += digit_bits) {
        uint32_t starts[1 << MAX_DIGIT_BITS];
        memset(starts, 0, (mask + 1) * sizeof *starts);
        for (size_t i = 0; i < count; i++) {
            starts[from[i] >> shift & mask]++;
        }
        for (uint32_t digit = 0, total = 0; digit <= mask; digit++) {
            uint32_t digit_count = starts[digit];
            starts[digit] = total;
            total += digit_count;
        }
        for (size_t i = 0; i < count; i++) {
            to[starts[from[i] >> shift & mask]++] = from[i];
        }
        uint64_t *sorted = to;
        to = from;
        from = sorted;
    }
    if (from != keys) {
        memcpy(keys, from, count * sizeof *keys);
    }
}

/* Expands sorted keys into deltas, and returns the sum of their hashes. The keys lie at the end of
 * the deltas, so each is read before a delta overwrites it. */
static uint64_t write_deltas(const key_sort *sort, const uint64_t *keys,
                             sightline_pair_delta *deltas, size_t count)
{
    const sl_scene scene = *sort->scene;
    const uint32_t *slots = scene.actors->by_spawn_index;
    uint32_t bits = sort->index_bits;
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t a = slots[keys[i] & (sl_bit(bits) - 1)];
        uint32_t b = slots[keys[i] >> bits];
        sightline_pair_delta delta = {sl_scene_handle(&scene, a), sl_scene_handle(&scene, b),
                                      sl_scene_actor(&scene, a).id, sl_scene_actor(&scene, b).id};
        hash += sl_pair_hash(delta.a_id, delta.b_id);
        deltas[i] = delta;
    }
    return hash;
}

static sightline_status sort_job(void *context, sl_job job)
{
    const key_sort *sort = context;
    uint64_t hash_change = 0;
    for (uint32_t bucket = job.range.begin; bucket < job.range.end; bucket++) {
        size_t count = sort->starts[bucket + 1] - sort->starts[bucket];
        sightline_pair_delta *deltas = sort->deltas->output + sort->starts[bucket];
        uint64_t *keys = (uint64_t *)(deltas + count) - count;
        if (count < MIN_RADIX_COUNT) {
            insertion_sort(keys, count);
        } else {
            radix_sort(keys, keys - count, count, sort->index_bits + sort->shift);
        }
        uint64_t hash = write_deltas(sort, keys, deltas, count);
        hash_change += bucket < sort->buckets / 2 ? 0 - hash : hash;
    }
    /* A sum needs no order, and the end of the loop makes it visible. */
    ck_pr_add_64(&sort->deltas->hash, hash_change);
    return SIGHTLINE_OK;
}

static void sort_and_write(sl_pair_deltas *deltas, sl_dispatcher *dispatcher, const sl_scene *scene)
{
    uint32_t last_index = scene->actors->spawn_index_count - 1;
    uint32_t chunks = deltas->chunks_taken;
    key_sort sort = {.deltas = deltas,
                     .scene = scene,
                     .index_bits = sl_highest_bit(last_index) + 1,
                     .chunks_per_job =
                         sl_divide_up(chunks, max_partition_jobs(deltas, dispatcher))};
    while (2 * ((last_index >> sort.shift) + 1) > max_buckets(deltas)) {
        sort.shift++;
    }
    sort.buckets = 2 * ((last_index >> sort.shift) + 1);
    sort.jobs = sl_divide_up(chunks, sort.chunks_per_job);
    sort.starts = &deltas->offsets[(size_t)sort.jobs * sort.buckets];
    (void)sl_parallel_for(dispatcher, "count pair deltas", chunks, sort.chunks_per_job, count_job,
                          &sort);
    place_buckets(&sort);
    (void)sl_parallel_for(dispatcher, "partition pair deltas", chunks, sort.chunks_per_job,
                          partition_job, &sort);
    (void)sl_parallel_for(dispatcher, "sort pair deltas", sort.buckets,
                          sl_grain_for(dispatcher, sort.buckets, deltas->count, SORTED_PER_JOB),
                          sort_job, &sort);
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
        sort_and_write(deltas, dispatcher, scene);
    }
    size_t hidden = deltas->count - deltas->shown;
    deltas->published =
        (sightline_pair_deltas){.shown = deltas->output ? deltas->output + hidden : NULL,
                                .hidden = deltas->output,
                                .shown_count = deltas->shown,
                                .hidden_count = hidden};
    deltas->visible = next_visible(deltas);
    deltas->recent_count = next_recent_count(deltas);
    deltas->reserved_pairs = deltas->next_reserved_pairs;
    deltas->margin = margin_for(scene, deltas->reserved_pairs);
    release_chunks(deltas,
                   (2 * deltas->recent_count + MIN_SHRINK) / CHUNK_KEYS + deltas->writer_count);
    update_reserve(deltas);
}
