/* Orders the stale footprints by bin: a counting sort, in which each job has a share of slots. */
#include "footprints/stale.h"

#include <string.h>

enum { SORT_NS = 2 };

typedef struct sorting {
    sl_stale *stale;
    size_t words;
    size_t stride; /* between two jobs' tallies: whole cache lines */
    uint32_t jobs;
} sorting;

static sightline_status tally_job(void *context, uint32_t job, uint32_t worker)
{
    (void)worker;
    const sorting *work = context;
    const sl_stale *stale = work->stale;
    uint32_t *tallies = &stale->tallies[job * work->stride];
    memset(tallies, 0, stale->bins.count * sizeof *tallies);
    sl_scan scan = sl_scan_words(stale->slots, sl_share(work->words, work->jobs, job));
    for (uint32_t slot = 0; sl_scan_next(&scan, &slot);) {
        tallies[stale->bin_of[slot]]++;
    }
    return SIGHTLINE_OK;
}

static sightline_status deal_job(void *context, uint32_t job, uint32_t worker)
{
    (void)worker;
    const sorting *work = context;
    const sl_stale *stale = work->stale;
    uint32_t *cursors = &stale->tallies[job * work->stride];
    sl_scan scan = sl_scan_words(stale->slots, sl_share(work->words, work->jobs, job));
    for (uint32_t slot = 0; sl_scan_next(&scan, &slot);) {
        stale->sorted[cursors[stale->bin_of[slot]]++] = slot;
    }
    return SIGHTLINE_OK;
}

static void tallies_to_cursors(const sorting *work)
{
    sl_stale *stale = work->stale;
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
}

sightline_status sl_stale_sort(sl_stale *stale, const sl_actors *actors, sl_crew *crew, bool by_bin)
{
    if (!by_bin) {
        sl_scan scan = sl_scan_all(stale->slots, actors->slots);
        for (uint32_t slot = 0, count = 0; sl_scan_next(&scan, &slot);) {
            stale->sorted[count++] = slot;
        }
        return SIGHTLINE_OK;
    }
    const size_t line = SL_CACHE_LINE / sizeof(uint32_t);
    uint32_t width = sl_crew_width(crew, (uint64_t)stale->load.count * SORT_NS);
    sorting work = {stale, sl_words_for(actors->slots), (stale->bins.count / line + 1) * line,
                    width};
    SL_TRY(sl_resize(actors->memory, SL_ACCOUNT_FRAME, stale->bins.count + 1, sizeof(uint32_t),
                     &stale->starts));
    SL_TRY(sl_resize(actors->memory, SL_ACCOUNT_FRAME, width * work.stride, sizeof(uint32_t),
                     &stale->tallies));
    sl_crew_run(crew, width, width, tally_job, &work);
    tallies_to_cursors(&work);
    return sl_crew_run(crew, width, width, deal_job, &work);
}
