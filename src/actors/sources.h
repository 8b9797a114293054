/* What sources do without a command: they follow their actor, and they run out. */
#ifndef SL_ACTORS_SOURCES_H
#define SL_ACTORS_SOURCES_H

#include "actors/actor_table.h"

/* The earlier of two frames, where 0 is never. */
static inline uint64_t sl_earlier_expiry(uint64_t a, uint64_t b)
{
    return a - 1 < b - 1 ? a : b;
}

/* Needs sl_actors_reserve_spawns. */
void sl_sources_attach(sl_actors *actors, uint32_t slot, uint32_t parent);

/* Brings along the followers of one page's dirty actors. Pages may run side by side. */
void sl_sources_follow_page(sl_actors *actors, uint32_t page);

/* Marks the pages in which a source may have run out by `frame`. */
void sl_sources_mark_expiring(sl_actors *actors, uint64_t frame);

void sl_sources_expire_page(sl_actors *actors, uint32_t page, uint64_t frame);

/* Takes back every expiry of a step that failed. */
void sl_sources_roll_back_expiry(sl_actors *actors);

#endif
