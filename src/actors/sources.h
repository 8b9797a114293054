/* The changes to sources that need no command: an attached source follows its parent actor, and a
 * timed source expires. The actor table owns their data, and a step calls these functions. */
#ifndef SL_ACTORS_SOURCES_H
#define SL_ACTORS_SOURCES_H

#include "actors/actor_table.h"

/* Returns the earlier of two frames, where 0 means never. */
static inline uint64_t sl_earlier_expiry(uint64_t a, uint64_t b)
{
    return a - 1 < b - 1 ? a : b;
}

/* Links a source to its parent actor. sl_actors_reserve_spawns must have made room for attached
 * sources. */
void sl_sources_attach(sl_actors *actors, uint32_t slot, uint32_t parent);

/* Updates the sources that are attached to one page's dirty actors, and marks them as dirty. Jobs
 * may run different pages at once. */
void sl_sources_follow_page(sl_actors *actors, uint32_t page);

/* Marks as dirty the pages in which a source may expire before `frame`. */
void sl_sources_mark_expiring(sl_actors *actors, uint64_t frame);

/* Removes the page's sources whose last frame is before `frame`. */
void sl_sources_expire_page(sl_actors *actors, uint32_t page, uint64_t frame);

/* Restores the sources that expired in a step that failed. */
void sl_sources_roll_back_expiry(sl_actors *actors);

#endif
