/* Marks the actors whose surroundings have changed, so that the step evaluates their visibility
 * again. It finds them through the spatial index, and owns no memory. `marked` is a bitset of
 * slots. */
#ifndef SL_FOG_TEAMS_MARK_ACTORS_H
#define SL_FOG_TEAMS_MARK_ACTORS_H

#include "fog/coverage/resolve.h"
#include "fog/teams/rules.h"

/* Marks the actors that have a cell in `changes->cells`. Several jobs may call this at once. */
void sl_mark_actors(const sl_rules *rules, const sl_coverage_changes *changes, uint64_t *marked);

/* Marks the actors of one page that have SL_RAY_TARGET: all of them, or else those near which a
 * viewer may have changed. Their senses have no coverage that would show such a change. */
void sl_mark_ray_targets(const sl_rules *rules, uint32_t page, bool all, uint64_t *marked);

#endif
