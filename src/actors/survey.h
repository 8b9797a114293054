/* How the dirty actors differ from the last frame, for the phases that follow. */
#ifndef SL_ACTORS_SURVEY_H
#define SL_ACTORS_SURVEY_H

#include "actors/places.h"

typedef struct sl_survey {
    uint32_t dirty, altered, crossings;
    int32_t actors_gained, sources_gained; /* net */
    uint32_t kinds;                        /* of the actors that did more than move */
    bool large, blockers, ghosts;          /* one of those changed */
    uint64_t hash;                         /* gained */
    uint64_t soonest;
} sl_survey;

/* Bits for one page's dirty slots. Those in neither set have only moved within their cell. */
typedef struct sl_page_changes {
    uint64_t stepped[SL_PAGE_WORDS]; /* have only moved, to another cell */
    uint64_t others[SL_PAGE_WORDS];
} sl_page_changes;

/* Whether the cells that it blocks differ. */
static inline bool sl_blocking_differs(const sl_state *a, const sl_state *b)
{
    return sl_is_blocking(a) != sl_is_blocking(b) ||
           (sl_is_blocking(a) &&
            (a->x != b->x || a->y != b->y || a->width != b->width || a->height != b->height));
}

/* Adds one dirty page to `survey`, renews its briefs, lists its crossings, and sets the bits in
 * `altered` of the actors that teams may now know differently. A move within one cell alters
 * nothing. */
void sl_survey_page(sl_actors *actors, uint32_t page, uint64_t *altered, sl_crossing *crossings,
                    sl_survey *survey, sl_page_changes *changes);

void sl_survey_add(sl_survey *total, const sl_survey *part);

#endif
