/* The pair deltas of the last frame, and the hash that they keep up. */
#ifndef SL_MATRIX_NEWS_H
#define SL_MATRIX_NEWS_H

#include "base/hash.h"
#include "matrix/roster.h"

#include <sightline/pairs.h>

typedef struct sl_news_count {
    uint64_t shown, hidden;
} sl_news_count;

typedef struct sl_news {
    sightline_pair_delta *deltas; /* the hidden, then the shown */
    sl_news_count count;
    uint64_t hash; /* the sum over the visible pairs */

    /* Of the step. The last frame's deltas are read meanwhile, so they cannot move. */
    sightline_pair_delta *larger;
    sl_news_count next;
} sl_news;

/* One job's place in the deltas. */
typedef struct sl_pen {
    sightline_pair_delta *shown, *hidden;
    uint64_t hash;
} sl_pen;

static inline uint64_t sl_pair_hash(const sl_seat *elder, const sl_seat *owner)
{
    return sl_mix(owner->id, elder->id);
}

static inline void sl_pen_show(sl_pen *pen, const sl_seat *elder, const sl_seat *owner)
{
    pen->hash += sl_pair_hash(elder, owner);
    *pen->shown++ = (sightline_pair_delta){elder->actor, owner->actor, elder->id, owner->id};
}

static inline void sl_pen_hide(sl_pen *pen, const sl_seat *elder, const sl_seat *owner)
{
    pen->hash -= sl_pair_hash(elder, owner);
    *pen->hidden++ = (sightline_pair_delta){elder->actor, owner->actor, elder->id, owner->id};
}

/* Adds one job's deltas to the step's, and returns how many come before them. */
static inline sl_news_count sl_news_add(sl_news *news, sl_news_count count)
{
    sl_news_count before = news->next;
    news->next = (sl_news_count){before.shown + count.shown, before.hidden + count.hidden};
    return before;
}

void sl_news_destroy(sl_news *news, sl_memory *memory);

/* Makes room for all that was added. */
sightline_status sl_news_reserve(sl_news *news, sl_memory *memory);

/* One of these ends each step. After turning, pens write the deltas. */
void sl_news_turn(sl_news *news, sl_memory *memory);
void sl_news_undo(sl_news *news, sl_memory *memory);

sl_pen sl_news_pen(const sl_news *news, sl_news_count before);

/* Any number of jobs may return their pens at once. */
void sl_news_return(sl_news *news, const sl_pen *pen);

#endif
