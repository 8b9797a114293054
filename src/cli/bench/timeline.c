#include "cli/bench/timeline.h"

#include "cli/common/array.h"
#include "platform/clock.h"

void timeline_start(timeline *self)
{
    *self = (timeline){
        .intervals = self->intervals, .capacity = self->capacity, .start_ns = sl_now_ns()};
}

void timeline_mark(timeline *self, uint32_t jobs_in_round)
{
    uint64_t now = sl_now_ns();
    size_t capacity = self->capacity;
    timeline_interval *intervals =
        array_reserve(self->intervals, &self->capacity, self->count + 1, sizeof *intervals);
    if (intervals == NULL) {
        self->out_of_memory = true;
        return;
    }
    self->intervals = intervals;
    intervals[self->count++] = (timeline_interval){now - self->start_ns, self->jobs_in_round};
    self->jobs_in_round = jobs_in_round;
    /* Growing the array is no part of the frame. */
    self->start_ns = self->capacity == capacity ? now : sl_now_ns();
}

static uint64_t begin_zone(void *context, const sightline_zone *zone)
{
    if (zone->kind == SIGHTLINE_ZONE_JOB || zone->kind == SIGHTLINE_ZONE_BATCH) {
        timeline_mark(context, zone->jobs);
    }
    return 0;
}

static void end_zone(void *context, const sightline_zone *zone, uint64_t value)
{
    (void)value;
    if (zone->kind == SIGHTLINE_ZONE_LOOP) {
        timeline_mark(context, 0);
    }
}

sightline_profiler timeline_profiler(timeline *self)
{
    return (sightline_profiler){begin_zone, end_zone, self};
}

bool timeline_stop(timeline *self)
{
    timeline_mark(self, 0);
    return !self->out_of_memory;
}

static bool are_cut_alike(const timeline *a, const timeline *b)
{
    bool alike = a->count == b->count;
    for (size_t i = 0; alike && i < a->count; i++) {
        alike = a->intervals[i].jobs_in_round == b->intervals[i].jobs_in_round;
    }
    return alike;
}

void timeline_keep_fastest(timeline *fastest, timeline *recording)
{
    if (!are_cut_alike(fastest, recording)) {
        timeline replaced = *fastest;
        *fastest = *recording;
        *recording = replaced;
        return;
    }
    for (size_t i = 0; i < fastest->count; i++) {
        if (recording->intervals[i].ns < fastest->intervals[i].ns) {
            fastest->intervals[i].ns = recording->intervals[i].ns;
        }
    }
}

/* Where the jobs of a round take batches from a common queue, on one thread the first job takes
 * nearly all. On as many threads as jobs, the longest job would take at least the longest batch,
 * and at least an even share of the round. */
timeline_totals timeline_sum(const timeline *self)
{
    timeline_totals totals = {0};
    for (size_t i = 0; i < self->count;) {
        uint32_t jobs = self->intervals[i].jobs_in_round;
        uint64_t work = 0;
        uint64_t longest = 0;
        for (; i < self->count && self->intervals[i].jobs_in_round == jobs; i++) {
            work += self->intervals[i].ns;
            longest = self->intervals[i].ns > longest ? self->intervals[i].ns : longest;
        }
        if (jobs > 1) {
            totals.jobs_ns += work;
            totals.longest_jobs_ns += longest > work / jobs ? longest : work / jobs;
        } else {
            totals.serial_ns += work;
        }
    }
    return totals;
}

void timeline_destroy(timeline *self)
{
    free(self->intervals);
    *self = (timeline){0};
}
