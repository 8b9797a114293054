/* How the dirty actors differ from the last frame, for the phases that follow. */
#ifndef SL_ACTORS_CHANGE_SUMMARY_H
#define SL_ACTORS_CHANGE_SUMMARY_H

#include "spatial/spatial_grid.h"

typedef struct sl_change_summary {
    uint32_t dirty, altered, crossings;
    int32_t actors_gained, sources_gained; /* net */
    uint32_t kinds;                        /* of the actors that did more than move */
    bool large, blockers, ghosts;          /* one of those changed */
    uint64_t hash;                         /* gained */
    uint64_t earliest_expiry;
} sl_change_summary;

/* Bits for one page's dirty slots. Those in neither set have only moved within their cell. */
typedef struct sl_page_changes {
    uint64_t changed_cell[SL_PAGE_WORDS]; /* have only moved, to another cell */
    uint64_t general[SL_PAGE_WORDS];
} sl_page_changes;

/* Whether the cells that it blocks differ. */
static inline bool sl_blocking_differs(const sl_actor_state *a, const sl_actor_state *b)
{
    return sl_is_blocking(a) != sl_is_blocking(b) ||
           (sl_is_blocking(a) &&
            (a->x != b->x || a->y != b->y || a->width != b->width || a->height != b->height));
}

/* Adds one dirty page to `survey`, renews its briefs, lists its crossings, and sets the bits in
 * `altered` of the actors that teams may now know differently. A move within one cell alters
 * nothing. */
void sl_summarize_page(sl_actors *actors, uint32_t page, uint64_t *altered,
                       sl_bucket_move *crossings, sl_change_summary *survey,
                       sl_page_changes *changes);

void sl_change_summary_add(sl_change_summary *total, const sl_change_summary *part);

#endif
