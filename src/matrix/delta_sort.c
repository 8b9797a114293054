/* The sort partitions the keys into buckets, each of which has one list's keys for a range of major
 * indices. It then sorts each bucket by radix, and expands its keys into deltas. A delta is four
 * times as large as a key, so all of that fits in the bucket's own part of the output array. */
#include "matrix/delta_sort.h"

#include "platform/atomic.h"

#include <string.h>

_Static_assert(sizeof(sightline_sight_delta) == sizeof(sightline_pair_delta),
               "both kinds of delta share one array");

enum { WORDS_PER_DELTA = sizeof(sightline_pair_delta) / sizeof(uint64_t) };
enum { KEYS_PER_BUCKET = 512, MAX_BUCKETS = 1024, MAX_PARTITION_JOBS = 64, SORTED_PER_JOB = 1000 };
enum { CHUNKS_PER_JOB = 4, MIN_RADIX_COUNT = 32, MAX_DIGIT_BITS = 11 };

/* This describes the sort of one step's keys. */
typedef struct key_sort {
    sl_key_chunk *const *chunks;
    const sl_scene *scene;
    sightline_pair_delta *output;
    uint32_t index_bits; /* Every spawn index fits in this many bits. */
    uint32_t shift;      /* A bucket has 2^shift major indices. */
    uint32_t buckets, buckets_per_list;
    uint32_t jobs;
    size_t *offsets;      /* There is one for each job and bucket. */
    size_t *starts;       /* Each bucket starts at this delta, and one more entry has the end. */
    uint64_t hash_change; /* Jobs add to this atomically. */
} key_sort;

static uint32_t max_buckets(uint64_t count)
{
    uint64_t buckets = count / KEYS_PER_BUCKET + SL_DELTA_LISTS;
    return buckets < MAX_BUCKETS ? (uint32_t)buckets : MAX_BUCKETS;
}

static uint32_t max_partition_jobs(uint64_t count, const sl_dispatcher *dispatcher)
{
    uint64_t jobs = dispatcher->threads > 1 ? count / SL_CHUNK_KEYS / CHUNKS_PER_JOB + 1 : 1;
    return jobs < MAX_PARTITION_JOBS ? (uint32_t)jobs : MAX_PARTITION_JOBS;
}

size_t sl_delta_sort_offsets(uint64_t count, const sl_dispatcher *dispatcher)
{
    return (size_t)(max_partition_jobs(count, dispatcher) + 1) * max_buckets(count) + 1;
}

static inline uint32_t major_of(uint64_t key)
{
    return (uint32_t)(key << 2 >> 34);
}

static inline uint32_t bucket_of(const key_sort *sort, uint64_t key)
{
    return (major_of(key) >> sort->shift) + (uint32_t)(key >> 62) * sort->buckets_per_list;
}

static sightline_status count_job(void *context, sl_job job)
{
    const key_sort sort = *(const key_sort *)context;
    size_t *counts = &sort.offsets[(size_t)job.index * sort.buckets];
    memset(counts, 0, sort.buckets * sizeof *counts);
    for (uint32_t i = job.range.begin; i < job.range.end; i++) {
        const sl_key_chunk *chunk = sort.chunks[i];
        for (uint32_t k = 0; k < chunk->count; k++) {
            counts[bucket_of(&sort, chunk->keys[k])]++;
        }
    }
    return SIGHTLINE_OK;
}

/* Turns each job's count for a bucket into the word of the output at which it writes. A bucket's
 * keys go into the last quarter of its deltas. */
static void place_buckets(const key_sort *sort)
{
    size_t *offsets = sort->offsets;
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
    size_t *offsets = &sort.offsets[(size_t)job.index * sort.buckets];
    uint64_t *words = (uint64_t *)sort.output;
    for (uint32_t i = job.range.begin; i < job.range.end; i++) {
        const sl_key_chunk *chunk = sort.chunks[i];
        for (uint32_t k = 0; k < chunk->count; k++) {
            uint64_t key = chunk->keys[k];
            words[offsets[bucket_of(&sort, key)]++] =
                (uint64_t)major_of(key) << sort.index_bits | (uint32_t)key;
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

/* Expands sorted keys into pair deltas, and returns the sum of their hashes. The keys lie at the
 * end of the deltas, so each is read before a delta overwrites it. */
static uint64_t write_pair_deltas(const key_sort *sort, const uint64_t *keys,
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

/* Expands sorted keys into sight deltas in the same way. */
static void write_sight_deltas(const key_sort *sort, const uint64_t *keys,
                               sightline_sight_delta *deltas, size_t count)
{
    const sl_scene scene = *sort->scene;
    const uint32_t *slots = scene.actors->by_spawn_index;
    uint32_t bits = sort->index_bits;
    for (size_t i = 0; i < count; i++) {
        uint32_t watcher = slots[keys[i] >> bits];
        uint32_t target = slots[keys[i] & (sl_bit(bits) - 1)];
        deltas[i] = (sightline_sight_delta){
            sl_scene_handle(&scene, watcher), sl_scene_handle(&scene, target),
            sl_scene_actor(&scene, watcher).id, sl_scene_actor(&scene, target).id};
    }
}

static sightline_status sort_job(void *context, sl_job job)
{
    key_sort *sort = context;
    uint64_t hash_change = 0;
    for (uint32_t bucket = job.range.begin; bucket < job.range.end; bucket++) {
        size_t count = sort->starts[bucket + 1] - sort->starts[bucket];
        sightline_pair_delta *deltas = sort->output + sort->starts[bucket];
        uint64_t *keys = (uint64_t *)(deltas + count) - count;
        if (count < MIN_RADIX_COUNT) {
            insertion_sort(keys, count);
        } else {
            radix_sort(keys, keys - count, count, sort->index_bits + sort->shift);
        }
        uint32_t list = bucket / sort->buckets_per_list;
        if (list == SL_LOST || list == SL_GAINED) {
            write_sight_deltas(sort, keys, (sightline_sight_delta *)deltas, count);
        } else {
            uint64_t hash = write_pair_deltas(sort, keys, deltas, count);
            hash_change += list == SL_SHOWN ? hash : 0 - hash;
        }
    }
    /* A sum needs no order, and the end of the loop makes it visible. */
    ck_pr_add_64(&sort->hash_change, hash_change);
    return SIGHTLINE_OK;
}

uint64_t sl_sort_deltas(sl_delta_keys keys, const sl_scene *scene, sl_dispatcher *dispatcher,
                        size_t *offsets, sightline_pair_delta *output)
{
    SL_ASSERT(keys.count > 0);
    uint32_t last_index = scene->actors->spawn_index_count - 1;
    uint32_t lists = keys.has_sight ? SL_DELTA_LISTS : SL_LOST;
    uint32_t grain = sl_divide_up(keys.chunk_count, max_partition_jobs(keys.count, dispatcher));
    key_sort sort = {.chunks = keys.chunks,
                     .scene = scene,
                     .output = output,
                     .index_bits = sl_highest_bit(last_index) + 1,
                     .jobs = sl_divide_up(keys.chunk_count, grain)};
    while (lists * ((last_index >> sort.shift) + 1) > max_buckets(keys.count)) {
        sort.shift++;
    }
    sort.buckets_per_list = (last_index >> sort.shift) + 1;
    sort.buckets = lists * sort.buckets_per_list;
    sort.offsets = offsets;
    sort.starts = &offsets[(size_t)sort.jobs * sort.buckets];
    (void)sl_parallel_for(dispatcher, "count pair deltas", keys.chunk_count, grain, count_job,
                          &sort);
    place_buckets(&sort);
    (void)sl_parallel_for(dispatcher, "partition pair deltas", keys.chunk_count, grain,
                          partition_job, &sort);
    (void)sl_parallel_for(dispatcher, "sort pair deltas", sort.buckets,
                          sl_grain_for(dispatcher, sort.buckets, keys.count, SORTED_PER_JOB),
                          sort_job, &sort);
    return sort.hash_change;
}
