/* A batch runs in three loops. The first sorts slices of the askers by bin, which is a few buckets
 * of the spatial index. The second takes each bin's askers from all slices, splits them into
 * groups, and searches. The third counts the results.
 *
 * A query allocates nothing, so the caller's arrays serve as scratch. The counts hold the sorted
 * order. An asker's first result holds its sl_group_member, so reading all that the search needs of
 * it takes one cache miss. Afterwards, a null handle marks the end of its results. */
#include "query/target_batch.h"

enum { SORTED_PER_JOB = 2000, SEARCHES_PER_JOB = 100, COUNTED_PER_JOB = 4000 };

/* The askers of a batch smaller than MIN_GROUPED search alone. */
enum { MIN_GROUPED = 32, ASKERS_PER_BIN = 4, MAX_SLICES = 64 };

/* An entry of the sorted order is a bin, followed by an asker's index in INDEX_BITS. A larger batch
 * is run in parts. */
enum { INDEX_BITS = 21, MAX_PART = 1 << INDEX_BITS, MAX_BINS = 1 << (32 - INDEX_BITS) };

/* A job takes its askers a RUN at a time, and groups those through a hash table of CHAINS lists. */
enum { RUN = 128, CHAINS = 64, PREFETCH_DISTANCE = 16 };

_Static_assert(sizeof(sl_group_member) <= sizeof(sightline_target), "a result can hold a member");

typedef struct binned_batch {
    sl_target_batch work;
    uint32_t shift; /* A bin holds 2^shift buckets that follow each other in the spatial index. */
    uint32_t bin_count;
    uint32_t slice_size, slice_count;
} binned_batch;

static inline sightline_target *results_of(const sl_target_batch *work, size_t index)
{
    return &work->results[index * work->targets->k];
}

/* Numbers the buckets as the spatial index lays them out. */
static inline uint32_t bucket_number(uint32_t tile_columns, sl_cell16 cell)
{
    uint32_t tile =
        ((uint32_t)cell.y >> SL_TILE_SHIFT) * tile_columns + ((uint32_t)cell.x >> SL_TILE_SHIFT);
    return tile * SL_TILE_BUCKETS +
           sl_bucket_in_tile(cell.x >> SL_BUCKET_SHIFT, cell.y >> SL_BUCKET_SHIFT);
}

/* An asker off the map is in the first bin. */
static inline uint32_t bin_of(const binned_batch *binned, uint32_t tile_columns, sl_cell16 cell)
{
    return cell.x < 0 ? 0 : bucket_number(tile_columns, cell) >> binned->shift;
}

/* Sorts one slice of the askers by bin, by counting, and stores each one's sl_group_member. */
static sightline_status sort_job(void *context, sl_job job)
{
    const binned_batch binned = *(const binned_batch *)context;
    const sl_scene *scene = &binned.work.targets->query.scene;
    const sl_actor_columns columns = scene->columns;
    const uint32_t tile_columns = scene->index->columns;
    const size_t k = binned.work.targets->k;
    uint32_t cursors[MAX_BINS];
    memset(cursors, 0, binned.bin_count * sizeof *cursors);
    for (uint32_t i = job.range.begin; i < job.range.end; i++) {
        uint32_t slot = sl_handle_slot(sl_batch_asker(&binned.work.batch, i).actor.bits);
        sl_group_member *member = (sl_group_member *)&binned.work.results[i * k];
        sl_cell16 cell = columns.cell[slot];
        member->position = columns.position[slot];
        member->cell = cell;
        member->reach = columns.hot[slot].reach;
        member->slot = slot;
        member->team = columns.hot[slot].team;
        cursors[bin_of(&binned, tile_columns, cell)]++;
    }
    for (uint32_t bin = 0, start = job.range.begin; bin < binned.bin_count; bin++) {
        uint32_t size = cursors[bin];
        cursors[bin] = start;
        start += size;
    }
    for (uint32_t i = job.range.begin; i < job.range.end; i++) {
        uint32_t slot = sl_handle_slot(sl_batch_asker(&binned.work.batch, i).actor.bits);
        uint32_t bin = bin_of(&binned, tile_columns, columns.cell[slot]);
        binned.work.batch.counts[cursors[bin]++] = bin << INDEX_BITS | i;
    }
    return SIGHTLINE_OK;
}

/* A run holds the askers that wait to be grouped, in a chained hash table whose key is their bucket
 * and team. A link is an index plus one, and 0 ends a chain. */
typedef struct asker_run {
    sl_group_member members[RUN];
    uint32_t keys[RUN];
    uint8_t next[RUN], heads[CHAINS];
    uint64_t used_chains;
    uint32_t count;
} asker_run;

/* Takes a group out of a chain: its first asker, and those after it that have the same key. */
static void search_next_group(const sl_target_batch *work, asker_run *run, uint8_t *link)
{
    const sl_group_member *members[SL_MAX_GROUP];
    uint32_t count = 0;
    const uint32_t key = run->keys[*link - 1];
    while (*link != 0 && count < SL_MAX_GROUP) {
        size_t i = *link - 1U;
        if (run->keys[i] == key) {
            members[count++] = &run->members[i];
            *link = run->next[i];
        } else {
            link = &run->next[i];
        }
    }
    sl_find_nearest_for_group(work, key % SIGHTLINE_MAX_TEAMS, members, count);
}

static void search_run(const sl_target_batch *work, asker_run *run)
{
    for (; run->used_chains != 0; run->used_chains &= run->used_chains - 1) {
        for (uint8_t *head = &run->heads[sl_lowest_bit(run->used_chains)]; *head != 0;) {
            search_next_group(work, run, head);
        }
    }
    run->count = 0;
}

/* Adds an asker to the run, and searches if that fills it. An asker that has no team or is off the
 * map searches alone, at once. */
static inline void add_to_run(const sl_target_batch *work, asker_run *run, uint32_t index)
{
    const sl_scene *scene = &work->targets->query.scene;
    uint32_t i = run->count;
    sl_group_member *member = &run->members[i];
    *member = *(const sl_group_member *)results_of(work, index);
    uint32_t team = member->team;
    if (SL_UNLIKELY(team == SIGHTLINE_TEAM_NONE || member->cell.x < 0)) {
        sl_find_nearest_alone(work, index);
        return;
    }
    results_of(work, index)->actor.bits = 0;
    member->index = index;
    if (work->targets->own_eyes) {
        SL_PREFETCH(&scene->footprints[member->slot]);
    }
    uint32_t bucket = bucket_number(scene->index->columns, member->cell);
    uint32_t chain = (bucket * 8 + bucket / 8 + team) % CHAINS;
    run->keys[i] = bucket * SIGHTLINE_MAX_TEAMS + team;
    run->next[i] = run->heads[chain];
    run->heads[chain] = (uint8_t)(i + 1);
    run->used_chains |= sl_bit(chain);
    if (++run->count == RUN) {
        search_run(work, run);
    }
}

/* Returns the first of the sorted entries in a range that is in that bin or a later one. */
static uint32_t find_bin(const size_t *sorted, sl_range range, uint32_t bin)
{
    while (range.begin < range.end) {
        uint32_t middle = range.begin + (range.end - range.begin) / 2;
        if (sorted[middle] >> INDEX_BITS < bin) {
            range.begin = middle + 1;
        } else {
            range.end = middle;
        }
    }
    return range.begin;
}

static sightline_status search_job(void *context, sl_job job)
{
    const binned_batch *binned = context;
    const sl_target_batch *work = &binned->work;
    const size_t *sorted = work->batch.counts;
    sl_range slices[MAX_SLICES];
    for (uint32_t i = 0; i < binned->slice_count; i++) {
        sl_range all = {i * binned->slice_size,
                        sl_min_u32((i + 1) * binned->slice_size, (uint32_t)work->batch.count)};
        slices[i] = (sl_range){find_bin(sorted, all, job.range.begin),
                               find_bin(sorted, all, job.range.end)};
    }
    asker_run run;
    memset(run.heads, 0, sizeof run.heads);
    run.used_chains = 0;
    run.count = 0;
    for (uint32_t bin = job.range.begin; bin < job.range.end; bin++) {
        for (sl_range *slice = slices; slice < slices + binned->slice_count; slice++) {
            uint32_t at = slice->begin;
            for (; at < slice->end && sorted[at] >> INDEX_BITS == bin; at++) {
                size_t ahead =
                    sorted[sl_min_u32(at + PREFETCH_DISTANCE, slice->end - 1)] % MAX_PART;
                SL_PREFETCH_FOR_WRITE(results_of(work, ahead));
                SL_PREFETCH_FOR_WRITE(&results_of(work, ahead)->contact);
                if (work->batch.askers) {
                    SL_PREFETCH(&work->batch.askers[ahead].range);
                }
                add_to_run(work, &run, sorted[at] % MAX_PART);
            }
            slice->begin = at;
        }
        search_run(work, &run);
    }
    return SIGHTLINE_OK;
}

static sightline_status count_job(void *context, sl_job job)
{
    const sl_target_batch work = ((const binned_batch *)context)->work;
    const size_t k = work.targets->k;
    for (size_t i = job.range.begin; i < job.range.end; i++) {
        const sightline_target *results = &work.results[i * k];
        size_t count = results[0].actor.bits != 0;
        while (k > 1 && count > 0 && count < k && results[count].actor.bits != 0) {
            count++;
        }
        work.batch.counts[i] = count;
    }
    return SIGHTLINE_OK;
}

static void run_part(const sl_target_batch *work)
{
    uint32_t count = (uint32_t)work->batch.count;
    binned_batch binned = {.work = *work};
    if (count < MIN_GROUPED) {
        for (size_t i = 0; i < count; i++) {
            sl_find_nearest_alone(work, i);
        }
        (void)count_job(&binned, (sl_job){.range = {0, count}});
        return;
    }
    const sl_spatial_index *index = work->targets->query.scene.index;
    uint32_t last_bucket = sl_spatial_tile_count(index) * SL_TILE_BUCKETS - 1;
    while (last_bucket >> binned.shift >= sl_min_u32(MAX_BINS, count / ASKERS_PER_BIN)) {
        binned.shift++;
    }
    binned.bin_count = (last_bucket >> binned.shift) + 1;
    sl_dispatcher dispatcher = sl_dispatcher_for(work->batch.pool);
    /* Each slice has a cost for every bin, so there is only one for each worker. */
    binned.slice_size = sl_divide_up(
        count, sl_min_u32(sl_workers_for(&dispatcher, count, SORTED_PER_JOB), MAX_SLICES));
    binned.slice_count = sl_divide_up(count, binned.slice_size);
    (void)sl_parallel_for(&dispatcher, "sort askers", count, binned.slice_size, sort_job, &binned);
    (void)sl_parallel_for(&dispatcher, "find targets", binned.bin_count,
                          sl_grain_for(&dispatcher, binned.bin_count, count, SEARCHES_PER_JOB),
                          search_job, &binned);
    (void)sl_parallel_for(&dispatcher, "count askers", count,
                          sl_grain_for(&dispatcher, count, count, COUNTED_PER_JOB), count_job,
                          &binned);
}

void sl_target_batch_run(const sl_target_batch *work)
{
    const sl_batch *all = &work->batch;
    for (size_t first = 0; first < all->count; first += MAX_PART) {
        sl_batch part = *all;
        part.handles = all->handles ? all->handles + first : NULL;
        part.askers = all->askers ? all->askers + first : NULL;
        part.count = all->count - first < MAX_PART ? all->count - first : MAX_PART;
        part.counts += first;
        run_part(&(sl_target_batch){part, work->targets, results_of(work, first)});
    }
}
