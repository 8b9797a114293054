/* Compares the dirty actors with the last frame, and sums up the differences for the later phases.
 *
 * Each worker owns one summary, and the apply phase adds them up after its loop. */
#ifndef SL_ACTORS_CHANGE_SUMMARY_H
#define SL_ACTORS_CHANGE_SUMMARY_H

#include "actors/actor_table.h"

typedef struct sl_change_summary {
    uint32_t dirty_slots;
    uint32_t visibility_dirty_count; /* The visibility of this many actors may have changed. */
    int32_t actors_gained, sources_gained, ray_targets_gained; /* These are gains less losses. */
    int32_t off_map_gained;
    bool blockers_changed;
    bool watchers_changed; /* Some actor has become a watcher, or is no longer one. */
    uint64_t hash_delta;   /* Publishing adds this to the table's hash. */
    uint64_t earliest_expiry;
} sl_change_summary;

/* These bitsets classify one page's dirty slots. A slot in neither only moved within its cell. */
typedef struct sl_page_changes {
    /* These actors have only moved to another cell of the map, and are neither blockers nor
     * passengers. Their hot fields and their two cells tell all that has changed. */
    uint64_t moved[SL_PAGE_WORDS];
    uint64_t general[SL_PAGE_WORDS]; /* These may have changed in any way. */
} sl_page_changes;

/* Returns whether two states block different cells, or up to different tops. */
static inline bool sl_blocking_differs(const sl_actor_state *a, const sl_actor_state *b)
{
    return sl_is_blocking(a) != sl_is_blocking(b) ||
           (sl_is_blocking(a) && (a->x != b->x || a->y != b->y || a->width != b->width ||
                                  a->height != b->height || a->block_top != b->block_top));
}

/* Classifies one dirty page, and adds it to `total`. In the bitset `visibility_dirty`, it adds the
 * actors whose visibility may have changed. Jobs may run different pages at once. */
void sl_summarize_page(sl_actors *actors, uint32_t page, uint64_t *visibility_dirty,
                       sl_change_summary *total, sl_page_changes *changes);

void sl_change_summary_add(sl_change_summary *total, const sl_change_summary *part);

#endif
