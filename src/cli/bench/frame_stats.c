#include "cli/bench/frame_stats.h"

#include "platform/assert.h"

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
    sum->submit_ns += cost->submit_ns;
    sum->targets_ns += cost->targets_ns;
    for (int phase = 0; phase < SIGHTLINE_PHASE_COUNT; phase++) {
        sum->phase_ns[phase] += cost->phase_ns[phase];
    }
    sum->serial_ns += cost->serial_ns;
    sum->moves += cost->moves;
    sum->targets_found += cost->targets_found;
    sum->cells_changed += cost->cells_changed;
    sum->actors_changed += cost->actors_changed;
    sum->pairs_changed += cost->pairs_changed;
    sum->pairs_checked += cost->pairs_checked;
}

sightline_status frame_stats_add(frame_stats *stats, const frame_cost *cost)
{
    if (stats->frames == stats->capacity) {
        size_t capacity = stats->capacity * 2 + 16;
        if (!resize(&stats->frame_ns, capacity) || !resize(&stats->walk_ns, capacity) ||
            !resize(&stats->targets_ns, capacity)) {
            return SIGHTLINE_ERROR_MEMORY;
        }
        stats->capacity = capacity;
    }
    stats->frame_ns[stats->frames] = cost->ns;
    stats->walk_ns[stats->frames] = cost->phase_ns[SIGHTLINE_PHASE_WALK];
    stats->targets_ns[stats->frames] = cost->targets_ns;
    stats->frames++;
    add_cost(&stats->sum, cost);
    if (cost->pairs_checked > stats->most_pairs_checked) {
        stats->most_pairs_checked = cost->pairs_checked;
    }
    return SIGHTLINE_OK;
}

static int compare_samples(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left;
    uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

double percentile(uint64_t *samples, size_t count, size_t percent)
{
    SL_ASSERT(percent >= 1 && percent <= 100);
    if (count == 0) {
        return 0;
    }
    qsort(samples, count, sizeof *samples, compare_samples);
    size_t rank = (count * percent + 99) / 100;
    return (double)samples[rank - 1];
}

double frame_stats_median(frame_stats *stats)
{
    return percentile(stats->frame_ns, stats->frames, 50);
}

double frame_stats_p99(frame_stats *stats)
{
    return percentile(stats->frame_ns, stats->frames, 99);
}

double frame_stats_walk_median(frame_stats *stats)
{
    return percentile(stats->walk_ns, stats->frames, 50);
}

double frame_stats_targets_median(frame_stats *stats)
{
    return percentile(stats->targets_ns, stats->frames, 50);
}

double ratio_or_zero(uint64_t part, uint64_t whole)
{
    return whole ? (double)part / (double)whole : 0;
}

double frame_stats_mean(const frame_stats *stats, uint64_t sum)
{
    return ratio_or_zero(sum, stats->frames);
}

static uint64_t step_ns(const frame_stats *stats)
{
    uint64_t sum = 0;
    for (int phase = 0; phase < SIGHTLINE_PHASE_COUNT; phase++) {
        sum += stats->sum.phase_ns[phase];
    }
    return sum;
}

double frame_stats_serial_fraction(const frame_stats *stats)
{
    return ratio_or_zero(stats->sum.serial_ns, step_ns(stats));
}

void frame_stats_destroy(frame_stats *stats)
{
    free(stats->frame_ns);
    free(stats->walk_ns);
    free(stats->targets_ns);
    *stats = (frame_stats){0};
}
