#include "matrix/news.h"

#include "platform/atomic.h"

/* A small game's count of deltas wavers by more than any share of itself. */
enum { SPARE_DELTAS = 128 };

void sl_news_destroy(sl_news *news, sl_memory *memory)
{
    sl_release(memory, news->deltas);
    sl_release(memory, news->larger);
}

sightline_status sl_news_reserve(sl_news *news, sl_memory *memory)
{
    uint64_t count = news->next.shown + news->next.hidden;
    if (news->deltas && count <= sl_allocation_size(news->deltas) / sizeof(sightline_pair_delta)) {
        return SIGHTLINE_OK;
    }
    return sl_grow(memory, SL_MEMORY_PAIRS, count + SPARE_DELTAS, sizeof(sightline_pair_delta),
                   &news->larger);
}

void sl_news_turn(sl_news *news, sl_memory *memory)
{
    if (news->larger) {
        sl_release(memory, news->deltas);
        news->deltas = news->larger;
        news->larger = NULL;
    }
    news->count = news->next;
    news->next = (sl_news_count){0, 0};
}

void sl_news_undo(sl_news *news, sl_memory *memory)
{
    sl_release(memory, news->larger);
    news->larger = NULL;
    news->next = (sl_news_count){0, 0};
}

sl_pen sl_news_pen(const sl_news *news, sl_news_count before)
{
    return (sl_pen){news->deltas + news->count.hidden + before.shown, news->deltas + before.hidden,
                    0};
}

void sl_news_return(sl_news *news, const sl_pen *pen)
{
    /* A sum needs no order, and the end of the round publishes it. */
    ck_pr_add_64(&news->hash, pen->hash);
}
