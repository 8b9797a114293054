/* What game AI asks: whom an actor sees, who sees it, and which targets are near. */
#ifndef SIGHTLINE_QUERIES_H
#define SIGHTLINE_QUERIES_H

#include <sightline/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Which actors a query may give. NULL stands for the defaults. */
typedef struct sightline_filter {
    uint32_t struct_size;
    uint32_t kinds;                /* only those with any of these kinds; 0, the default, is all */
    sightline_team_set skip_teams; /* such as allies */
    double within;                 /* world units from the asking actor; 0 is without limit */
    bool enemies_only;             /* only those of another team, neither team being none */
    /* Also those that the asker's team does not see, such as cloaked ones. Without it, an asker
     * that has no team gets those without stealth. */
    bool unseen_too;
} sightline_filter;

/* [any] */
static inline sightline_filter sightline_filter_defaults(void)
{
    sightline_filter filter = {sizeof filter, 0, {{0}}, 0, false, false};
    return filter;
}

/* Calls that list actors set `*count` to the number that there are, and write the first
 * `capacity` of them in order of spawning. `actors` may be NULL if `capacity` is 0. */

/* [query] By the matrix: everyone whom the actor sees, and everyone who sees it, but itself. */
SIGHTLINE_API sightline_status sightline_actor_sees(const sightline_world *world,
                                                    sightline_actor actor,
                                                    const sightline_filter *filter,
                                                    sightline_actor *actors, size_t capacity,
                                                    size_t *count);
SIGHTLINE_API sightline_status sightline_actor_seen_by(const sightline_world *world,
                                                       sightline_actor actor,
                                                       const sightline_filter *filter,
                                                       sightline_actor *actors, size_t capacity,
                                                       size_t *count);

/* [query] The actors on the map that the team sees, whose exact position is at most `radius` world
 * units from `centre`, or whose own cell is in `rect`. Either may reach past the grid. These need
 * no matrix, and ignore `within`. */
SIGHTLINE_API sightline_status sightline_team_actors_in_disc(
    const sightline_world *world, uint32_t team, sightline_point centre, double radius,
    const sightline_filter *filter, sightline_actor *actors, size_t capacity, size_t *count);
SIGHTLINE_API sightline_status sightline_team_actors_in_rect(const sightline_world *world,
                                                             uint32_t team, sightline_rect rect,
                                                             const sightline_filter *filter,
                                                             sightline_actor *actors,
                                                             size_t capacity, size_t *count);

typedef enum sightline_eyes {
    SIGHTLINE_EYES_OWN = 0, /* those that the actor sees, by the matrix */
    SIGHTLINE_EYES_TEAM = 1 /* those on the map that its team sees; needs no matrix */
} sightline_eyes;

typedef struct sightline_target {
    sightline_actor actor;
    uint64_t id;
    double distance; /* world units, between the exact positions of the last frame */
} sightline_target;

/* [query] The nearest `k` enemies, whatever `enemies_only` says: nearest first, and at equal
 * distance in order of spawning. `*count` is the number written. */
SIGHTLINE_API sightline_status sightline_actor_nearest_enemies(
    const sightline_world *world, sightline_actor actor, sightline_eyes eyes,
    const sightline_filter *filter, sightline_target *targets, size_t k, size_t *count);

/* [query] Batches, which run on the world's pool. Asker i gets counts[i], and the `capacity` or `k`
 * results from i * capacity or i * k on. If any handle is bad, nothing is written. */
SIGHTLINE_API sightline_status sightline_actors_see(
    const sightline_world *world, const sightline_actor *askers, size_t asker_count,
    const sightline_filter *filter, sightline_actor *actors, size_t capacity, size_t *counts);
SIGHTLINE_API sightline_status sightline_actors_seen_by(
    const sightline_world *world, const sightline_actor *askers, size_t asker_count,
    const sightline_filter *filter, sightline_actor *actors, size_t capacity, size_t *counts);
SIGHTLINE_API sightline_status sightline_actors_nearest_enemies(
    const sightline_world *world, const sightline_actor *askers, size_t asker_count,
    sightline_eyes eyes, const sightline_filter *filter, sightline_target *targets, size_t k,
    size_t *counts);

#ifdef __cplusplus
}
#endif
#endif
