#include "cli/bench/frame_stats.h"

#include <math.h>
#include <stdlib.h>

static bool resize(uint64_t **samples, size_t capacity)
{
    uint64_t *larger = reallocarray(*samples, capacity, sizeof *larger);
    if (larger) {
        *samples = larger;
    }
    return larger != NULL;
}

static void add_cost(frame_cost *sum, const frame_cost *cost)
{
    sum->ns += cost->ns;
    sum->hand_in_ns += cost->hand_in_ns;
    for (int phase = 0; phase < SIGHTLINE_PHASE_COUNT; phase++) {
        sum->phase_ns[phase] += cost->phase_ns[phase];
    }
    sum->serial_ns += cost->serial_ns;
    sum->longest_jobs_ns += cost->longest_jobs_ns;
    sum->moves += cost->moves;
    sum->cells_changed += cost->cells_changed;
    sum->actors_changed += cost->actors_changed;
    sum->pairs_changed += cost->pairs_changed;
    sum->pairs_checked += cost->pairs_checked;
}

sightline_status tally_add(tally *costs, const frame_cost *cost)
{
    if (costs->frames == costs->capacity) {
        size_t capacity = costs->capacity * 2 + 16;
        if (!resize(&costs->frame_ns, capacity) || !resize(&costs->walk_ns, capacity)) {
            return SIGHTLINE_ERROR_MEMORY;
        }
        costs->capacity = capacity;
    }
    costs->frame_ns[costs->frames] = cost->ns;
    costs->walk_ns[costs->frames] = cost->phase_ns[SIGHTLINE_PHASE_WALK];
    costs->frames++;
    add_cost(&costs->sum, cost);
    if (cost->pairs_checked > costs->most_pairs_checked) {
        costs->most_pairs_checked = cost->pairs_checked;
    }
    return SIGHTLINE_OK;
}

static int ascending(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left;
    uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* By nearest rank: always the time of a frame that was run. */
static double percentile(uint64_t *samples, size_t count, size_t percent)
{
    if (count == 0) {
        return 0;
    }
    qsort(samples, count, sizeof *samples, ascending);
    size_t rank = (count * percent + 99) / 100;
    return (double)samples[rank - 1];
}

double tally_median(tally *costs)
{
    return percentile(costs->frame_ns, costs->frames, 50);
}

double tally_p99(tally *costs)
{
    return percentile(costs->frame_ns, costs->frames, 99);
}

double tally_walk_median(tally *costs)
{
    return percentile(costs->walk_ns, costs->frames, 50);
}

double tally_ratio(uint64_t part, uint64_t whole)
{
    return whole ? (double)part / (double)whole : 0;
}

double tally_mean(const tally *costs, uint64_t sum)
{
    return tally_ratio(sum, costs->frames);
}

static uint64_t step_ns(const tally *costs)
{
    uint64_t sum = 0;
    for (int phase = 0; phase < SIGHTLINE_PHASE_COUNT; phase++) {
        sum += costs->sum.phase_ns[phase];
    }
    return sum;
}

double tally_serial_share(const tally *costs)
{
    return tally_ratio(costs->sum.serial_ns, step_ns(costs));
}

double tally_project(const tally *costs, double hand_in_share, uint32_t cores)
{
    double jobs = tally_mean(costs, step_ns(costs)) - tally_mean(costs, costs->sum.serial_ns);
    double filing = hand_in_share * tally_mean(costs, costs->sum.hand_in_ns);
    double serial = tally_mean(costs, costs->sum.ns) - jobs - filing;
    return serial + filing / cores +
           fmax(jobs / cores, tally_mean(costs, costs->sum.longest_jobs_ns));
}

void tally_destroy(tally *costs)
{
    free(costs->frame_ns);
    free(costs->walk_ns);
    *costs = (tally){0};
}
