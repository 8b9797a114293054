#include "matrix/watchers.h"

enum { DELTAS_PER_JOB = 10000 };

static size_t slots_covered(const sl_watchers *watchers)
{
    return sl_allocation_size(watchers->ranges) / sizeof(sl_watcher_ranges);
}

void sl_watchers_destroy(sl_watchers *watchers)
{
    sl_release(watchers->memory, watchers->ranges);
    sl_release(watchers->memory, watchers->replacement);
}

/* This is a count of the watchers in progress. */
typedef struct tally {
    sl_watcher_totals totals;
    uint32_t slots; /* Every watcher that was added has a slot below this. */
} tally;

static uint64_t hash_of(const sl_actor_columns *frame, uint32_t slot)
{
    return sl_mix(SL_WATCHER, ~frame->identity[slot].id);
}

static void add_if_watcher(tally *sum, const sl_actor_columns *frame, uint32_t slot)
{
    if (sl_slot_is_watcher(frame, slot)) {
        sum->totals.count++;
        sum->totals.hash += hash_of(frame, slot);
        sum->slots = sl_max_u32(sum->slots, slot + 1);
    }
}

static tally count_all(const sl_scene *scene)
{
    tally sum = {0};
    for (uint32_t slot = 0; slot < scene->actors->slots; slot++) {
        add_if_watcher(&sum, &scene->columns, slot);
    }
    return sum;
}

/* Only an edited slot can differ from the last frame in its flags or its id. */
static tally count_changes(sl_watcher_totals last, const sl_scene *scene)
{
    const sl_actors *actors = scene->actors;
    tally sum = {.totals = last};
    sl_scan scan = sl_scan_all(actors->edited, scene->watchers_changed ? actors->slots : 0);
    for (uint32_t slot = 0; sl_scan_next(&scan, &slot);) {
        if (sl_slot_is_watcher(&actors->now, slot)) {
            sum.totals.count--;
            sum.totals.hash -= hash_of(&actors->now, slot);
        }
        add_if_watcher(&sum, &scene->columns, slot);
    }
    return sum;
}

sightline_status sl_watchers_begin(sl_watchers *watchers, const sl_scene *scene)
{
    SL_ASSERT(watchers->replacement == NULL);
    tally sum = watchers->counted ? count_changes(watchers->now, scene) : count_all(scene);
    watchers->next = sum.totals;
    /* The host may be reading the old array, so it cannot grow in place. */
    return sum.slots <= slots_covered(watchers)
               ? SIGHTLINE_OK
               : sl_allocate(watchers->memory, SL_MEMORY_PAIRS, scene->actors->capacity,
                             sizeof(sl_watcher_ranges), &watchers->replacement);
}

typedef struct list_scan {
    sl_watcher_ranges *ranges;
    const sightline_sight_delta *deltas;
    uint32_t count;
    bool gained;
} list_scan;

/* A watcher's first delta sets the start of its range, and its last one the end. So no two jobs
 * write the same member. */
static sightline_status find_ranges_job(void *context, sl_job job)
{
    const list_scan scan = *(const list_scan *)context;
    for (uint32_t i = job.range.begin; i < job.range.end; i++) {
        uint64_t watcher = scan.deltas[i].watcher.bits;
        sl_watcher_ranges *both = &scan.ranges[sl_handle_slot(watcher)];
        sl_range *range = scan.gained ? &both->gained : &both->lost;
        if (i == 0 || scan.deltas[i - 1].watcher.bits != watcher) {
            range->begin = i;
        }
        if (i + 1 == scan.count || scan.deltas[i + 1].watcher.bits != watcher) {
            range->end = i + 1;
        }
    }
    return SIGHTLINE_OK;
}

static void find_ranges(list_scan scan, sl_dispatcher *dispatcher)
{
    if (scan.count > 0) {
        (void)sl_parallel_for(dispatcher, "slice sight deltas", scan.count,
                              sl_grain_for(dispatcher, scan.count, scan.count, DELTAS_PER_JOB),
                              find_ranges_job, &scan);
    }
}

void sl_watchers_publish(sl_watchers *watchers, sl_dispatcher *dispatcher,
                         sightline_sight_deltas deltas)
{
    if (watchers->replacement || !sl_watchers_any(watchers)) {
        sl_release(watchers->memory, watchers->ranges);
        watchers->ranges = watchers->replacement;
        watchers->replacement = NULL;
    }
    watchers->now = watchers->next;
    watchers->counted = true;
    find_ranges((list_scan){watchers->ranges, deltas.gained, (uint32_t)deltas.gained_count, true},
                dispatcher);
    find_ranges((list_scan){watchers->ranges, deltas.lost, (uint32_t)deltas.lost_count, false},
                dispatcher);
}

void sl_watchers_roll_back(sl_watchers *watchers)
{
    sl_release(watchers->memory, watchers->replacement);
    watchers->replacement = NULL;
}

/* Narrows a list to the range if that is current, and otherwise to nothing. */
static void narrow(const sightline_sight_delta **list, size_t *count, sl_range range,
                   sightline_actor watcher)
{
    if (range.begin < *count && (*list)[range.begin].watcher.bits == watcher.bits) {
        *list += range.begin;
        *count = range.end - range.begin;
    } else {
        *count = 0;
    }
}

sightline_sight_deltas sl_watchers_slices(const sl_watchers *watchers,
                                          sightline_sight_deltas deltas, sightline_actor watcher)
{
    uint32_t slot = sl_handle_slot(watcher.bits);
    sl_watcher_ranges ranges =
        slot < slots_covered(watchers) ? watchers->ranges[slot] : (sl_watcher_ranges){0};
    narrow(&deltas.gained, &deltas.gained_count, ranges.gained, watcher);
    narrow(&deltas.lost, &deltas.lost_count, ranges.lost, watcher);
    return deltas;
}

bool sl_watchers_check(const sl_watchers *watchers, const sl_scene *scene)
{
    tally sum = watchers->counted ? count_all(scene) : (tally){0};
    return sum.totals.count == watchers->now.count && sum.totals.hash == watchers->now.hash &&
           sum.slots <= slots_covered(watchers);
}
