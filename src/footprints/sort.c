/* Orders the stale footprints by bin: a counting sort, in which each job has a share of slots. */
#include "footprints/dirty.h"

#include <string.h>

enum { FOOTPRINTS_PER_JOB = 10000 };

typedef struct sorting {
    sl_dirty_footprints *stale;
    const sl_footprints *store;
    const uint64_t *chosen; /* stale->slots or stale->all */
    size_t stride;          /* between two jobs' tallies: whole cache lines */
    uint32_t jobs;
} sorting;

static void choose_all(const sorting *work, sl_range words)
{
    sl_dirty_footprints *stale = work->stale;
    uint32_t slots = work->store->actors->slots;
    for (uint32_t word = words.begin; word < words.end; word++) {
        uint64_t all = stale->slots[word];
        uint64_t rest = ~all & UINT64_MAX >> (64 - sl_min_u32(slots - word * 64, 64));
        for (; rest != 0; rest &= rest - 1) {
            uint32_t slot = word * 64 + sl_lowest_bit(rest);
            const sl_footprint *kept = &work->store->columns[0][slot];
            all |= (uint64_t)sl_footprint_is_counted(kept) << slot % 64;
            stale->bin_of[slot] =
                sl_bin_of(&stale->bins, sl_unpack_team(kept->team_sense),
                          (uint32_t)kept->x >> SL_TILE_SHIFT, (uint32_t)kept->y >> SL_TILE_SHIFT);
        }
        stale->all[word] = all;
    }
}

static sightline_status tally_job(void *context, sl_job job)
{
    const sorting *work = context;
    const sl_dirty_footprints *stale = work->stale;
    uint32_t *tallies = &stale->tallies[job.index * work->stride];
    memset(tallies, 0, stale->bins.count * sizeof *tallies);
    sl_range words = job.range;
    if (work->chosen == stale->all) {
        choose_all(work, words);
    }
    sl_scan scan = sl_scan_words(work->chosen, words);
    for (uint32_t slot = 0; sl_scan_next(&scan, &slot);) {
        tallies[stale->bin_of[slot]]++;
    }
    return SIGHTLINE_OK;
}

static sightline_status deal_job(void *context, sl_job job)
{
    const sorting *work = context;
    const sl_dirty_footprints *stale = work->stale;
    uint32_t *cursors = &stale->tallies[job.index * work->stride];
    sl_scan scan = sl_scan_words(work->chosen, job.range);
    for (uint32_t slot = 0; sl_scan_next(&scan, &slot);) {
        stale->sorted[cursors[stale->bin_of[slot]]++] = slot;
    }
    return SIGHTLINE_OK;
}

static void tallies_to_cursors(const sorting *work)
{
    sl_dirty_footprints *stale = work->stale;
    uint32_t at = 0;
    for (uint32_t bin = 0; bin < stale->bins.count; bin++) {
        stale->starts[bin] = at;
        for (uint32_t job = 0; job < work->jobs; job++) {
            uint32_t *tally = &stale->tallies[job * work->stride + bin];
            uint32_t count = *tally;
            *tally = at;
            at += count;
        }
    }
    stale->starts[stale->bins.count] = at;
    stale->sorted_count = at;
}

static sightline_status sort(sl_dirty_footprints *stale, const sl_footprints *store,
                             sl_dispatcher *dispatcher, const uint64_t *chosen, uint64_t count)
{
    const sl_actors *actors = store->actors;
    const size_t line = SL_CACHE_LINE / sizeof(uint32_t);
    uint32_t words = (uint32_t)sl_words_for(actors->slots);
    /* Each job has its own tallies for every bin, so there is only one job for each worker. */
    uint32_t grain =
        sl_max_u32(1, sl_divide_up(words, sl_workers_for(dispatcher, count, FOOTPRINTS_PER_JOB)));
    sorting work = {stale, store, chosen, (stale->bins.count / line + 1) * line,
                    sl_divide_up(words, grain)};
    SL_TRY(sl_grow_exact(actors->memory, SL_MEMORY_FRAME, stale->bins.count + 1, sizeof(uint32_t),
                         &stale->starts));
    SL_TRY(sl_grow_exact(actors->memory, SL_MEMORY_FRAME, work.jobs * work.stride, sizeof(uint32_t),
                         &stale->tallies));
    sl_parallel_for(dispatcher, words, grain, tally_job, &work);
    tallies_to_cursors(&work);
    return sl_parallel_for(dispatcher, words, grain, deal_job, &work);
}

sightline_status sl_dirty_sort(sl_dirty_footprints *stale, const sl_footprints *store,
                               sl_dispatcher *dispatcher)
{
    return sort(stale, store, dispatcher, stale->slots, stale->cost.count);
}

sightline_status sl_dirty_sort_with_clean(sl_dirty_footprints *stale, const sl_footprints *store,
                                          sl_dispatcher *dispatcher)
{
    return sort(stale, store, dispatcher, stale->all, store->actors->slots);
}

void sl_dirty_list_unsorted(sl_dirty_footprints *stale, const sl_actors *actors)
{
    uint32_t count = 0;
    sl_scan scan = sl_scan_all(stale->slots, actors->slots);
    for (uint32_t slot = 0; sl_scan_next(&scan, &slot);) {
        stale->sorted[count++] = slot;
    }
    stale->sorted_count = count;
}
