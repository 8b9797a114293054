/* Moves attached sources with their parents, and expires timed sources. */
#include "actors/sources.h"

#include "platform/atomic.h"

void sl_sources_attach(sl_actors *actors, uint32_t slot, uint32_t parent)
{
    SL_ASSERT(actors->attachments != NULL && slot != parent);
    SL_ASSERT(slot < actors->slots && actors->attachments[slot].previous == 0);
    sl_link *links = actors->attachments;
    links[slot] = (sl_link){links[parent].next, parent + 1};
    if (links[parent].next != 0) {
        links[links[parent].next - 1].previous = slot + 1;
    }
    links[parent].next = slot + 1;
    actors->attached_count++;
    sl_bitset_add(actors->parents, parent);
    /* The source takes its parent's values only in a step that edits the parent. */
    sl_actor_state state = sl_actor_at(&actors->next, parent);
    sl_actors_edit(actors, parent, &state);
}

/* Only its cell matters to a source, so it does not follow a move within one cell. */
static void copy_from_parent(sl_actor_state *source, const sl_actor_state *parent)
{
    const uint16_t inherited = SL_ALIVE | SL_FLYING | SL_PASSENGER;
    source->flags = (uint16_t)((source->flags & ~inherited) | (parent->flags & inherited));
    source->position = (sightline_point){0, 0};
    source->x = parent->x;
    source->y = parent->y;
    source->eye = source->own_eye ? source->eye : parent->eye;
    source->facing = parent->facing;
    if (source->flags & SL_TEAM_OF_PARENT) {
        source->team = parent->team;
    }
}

static void update_attached(sl_actors *actors, uint32_t parent)
{
    const sl_link *links = actors->attachments;
    sl_actor_state followed = sl_actor_at(&actors->next, parent);
    for (uint32_t link = links[parent].next; link != 0; link = links[link - 1].next) {
        sl_actor_state source = sl_actor_at(&actors->next, link - 1);
        if (source.flags & SL_ALIVE) {
            copy_from_parent(&source, &followed);
            sl_actors_edit(actors, link - 1, &source);
        }
    }
}

/* Returns false only if the parent's sources are in its cell. The first stands for all, unless a
 * failed step has removed it, because it has not followed the parent since. */
static bool may_have_left_sources(const sl_actors *actors, uint32_t parent)
{
    uint32_t first = actors->attachments[parent].next;
    return first != 0 && (!sl_bitset_has(actors->living, first - 1) ||
                          !sl_cells_equal(actors->next.cell[parent], actors->next.cell[first - 1]));
}

void sl_sources_follow_page(sl_actors *actors, uint32_t page)
{
    SL_ASSERT(actors->attachments != NULL && page < sl_pages_for(actors->slots));
    for (uint32_t word = page * SL_PAGE_WORDS; word < (page + 1) * SL_PAGE_WORDS; word++) {
        /* Other jobs mark attached sources in these words meanwhile. A source is never a parent, so
         * missing its bit is harmless. */
        uint64_t edited = ck_pr_load_64(&actors->edited[word]);
        uint64_t parents = ck_pr_load_64(&actors->dirty[word]) & actors->parents[word];
        for (; parents != 0; parents &= parents - 1) {
            uint32_t slot = word * 64 + sl_lowest_bit(parents);
            if ((edited & sl_bit(slot)) != 0 || may_have_left_sources(actors, slot)) {
                update_attached(actors, slot);
            }
        }
    }
}

static bool has_expired(uint64_t last_frame, uint64_t frame)
{
    return last_frame != 0 && last_frame < frame;
}

void sl_sources_mark_expiring(sl_actors *actors, uint64_t frame)
{
    if (!has_expired(actors->earliest_expiry, frame)) {
        return;
    }
    /* The marked pages add their own earliest expiry again when they are summarized. */
    actors->earliest_expiry = 0;
    for (uint32_t page = 0; page < sl_pages_for(actors->slots); page++) {
        if (has_expired(actors->pages[page].earliest_expiry, frame)) {
            sl_bitset_add(actors->dirty_page_bits, page);
        } else {
            actors->earliest_expiry =
                sl_earlier_expiry(actors->earliest_expiry, actors->pages[page].earliest_expiry);
        }
    }
}

void sl_sources_expire_page(sl_actors *actors, uint32_t page, uint64_t frame)
{
    if (!has_expired(actors->pages[page].earliest_expiry, frame)) {
        return;
    }
    uint64_t earliest_expiry = 0;
    for (uint32_t word = page * SL_PAGE_WORDS; word < (page + 1) * SL_PAGE_WORDS; word++) {
        /* A source that was added in this step is edited, and not yet in `sources`. */
        for (uint64_t rest = actors->sources[word] | actors->edited[word]; rest != 0;
             rest &= rest - 1) {
            uint32_t slot = word * 64 + sl_lowest_bit(rest);
            uint16_t *flags = &actors->next.hot[slot].flags;
            uint64_t last_frame = actors->next.identity[slot].last_frame;
            if ((*flags & (SL_ALIVE | SL_SOURCE)) != (SL_ALIVE | SL_SOURCE)) {
                continue;
            }
            if (has_expired(last_frame, frame)) {
                *flags ^= SL_ALIVE | SL_EXPIRED;
                sl_bitset_add(actors->dirty, slot);
                sl_bitset_add(actors->edited, slot);
            } else {
                earliest_expiry = sl_earlier_expiry(earliest_expiry, last_frame);
            }
        }
    }
    actors->pages[page].earliest_expiry = earliest_expiry;
}

void sl_sources_roll_back_expiry(sl_actors *actors)
{
    sl_scan scan = sl_scan_all(actors->edited, actors->slots);
    for (uint32_t slot = 0; sl_scan_next(&scan, &slot);) {
        if (actors->next.hot[slot].flags & SL_EXPIRED) {
            actors->next.hot[slot].flags ^= SL_ALIVE | SL_EXPIRED;
            uint64_t last_frame = actors->next.identity[slot].last_frame;
            sl_page *page = &actors->pages[slot >> SL_PAGE_SHIFT];
            page->earliest_expiry = sl_earlier_expiry(page->earliest_expiry, last_frame);
            actors->earliest_expiry = sl_earlier_expiry(actors->earliest_expiry, last_frame);
        }
    }
}
