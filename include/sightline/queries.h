/* These queries are for game AI: whom an actor sees, who sees it, and which targets are near. They
 * write into the caller's arrays, and allocate nothing. No query needs the visibility matrix.
 *
 * What one actor sees is exact, by SIGHTLINE_PAIR_RULES_GAME. If the world has a matrix, the pairs
 * that its `who` keeps follow its options instead. If that matrix has a store, those answers are
 * the stored ones, which may be old or not yet checked (see pairs.h). */
#ifndef SIGHTLINE_QUERIES_H
#define SIGHTLINE_QUERIES_H

#include <sightline/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A filter limits which actors a query returns. A NULL filter means the defaults. */
typedef struct sightline_filter {
    uint32_t struct_size;          /* The defaults function sets this member. Leave it unchanged. */
    uint32_t kinds;                /* An actor must have one of these kinds. 0 allows all kinds. */
    sightline_team_set skip_teams; /* Actors of these teams are left out. */
    /* An actor must be within this many world units of the asker. The number must be finite, and 0
     * means no limit. */
    double within;
    /* An actor must be an enemy: of another team than the asker's, and not of an ally. Neither team
     * may be SIGHTLINE_TEAM_NONE. A passenger is no enemy. */
    bool enemies_only;
    /* A query normally returns only actors that the asker's team sees, so that no turret shoots at
     * a cloaked unit. If the asker has no team, it returns those without stealth. Set this to get
     * the others too, for example to learn of a hidden watcher. */
    bool unseen_too;
    /* This applies only to a search for targets. The distance to a target that is larger than one
     * cell is then measured to the nearest point of its cells, so a unit finds the building that it
     * touches. `within` and an asker's range limit that distance. The asker's size is ignored. */
    bool to_edge;
    /* This applies only to a search for targets. The contacts of the asker's team (see teams.h) are
     * then targets too. That is so even with SIGHTLINE_EYES_OWN, and beyond the asker's sight. */
    bool contacts;
} sightline_filter;

/* [any] Returns a filter that allows every actor that the asker's team sees. */
static inline sightline_filter sightline_filter_defaults(void)
{
    sightline_filter filter = {sizeof filter, 0, {{0}}, 0, false, false, false, false};
    return filter;
}

/* The calls that list actors set `*count` to the number of actors that match, and write the first
 * `capacity` of them to `actors`, in order of spawning. A count above `capacity` is not an error.
 * `actors` may be NULL if `capacity` is 0. */

/* [query] Lists the other actors that this actor sees. */
SIGHTLINE_API sightline_status sightline_actor_sees(const sightline_world *world,
                                                    sightline_actor actor,
                                                    const sightline_filter *filter,
                                                    sightline_actor *actors, size_t capacity,
                                                    size_t *count);

/* [query] Lists the other actors that see this actor. */
SIGHTLINE_API sightline_status sightline_actor_seen_by(const sightline_world *world,
                                                       sightline_actor actor,
                                                       const sightline_filter *filter,
                                                       sightline_actor *actors, size_t capacity,
                                                       size_t *count);

/* [query] Lists the actors on the map that the team sees, and whose exact position is at most
 * `radius` world units from `centre`. The disc may extend past the grid. The call ignores the
 * filter's `within`. */
SIGHTLINE_API sightline_status sightline_team_actors_in_disc(
    const sightline_world *world, uint32_t team, sightline_point centre, double radius,
    const sightline_filter *filter, sightline_actor *actors, size_t capacity, size_t *count);

/* [query] Does the same for the actors whose own cell is in `rect`, which may extend past the
 * grid. */
SIGHTLINE_API sightline_status sightline_team_actors_in_rect(const sightline_world *world,
                                                             uint32_t team, sightline_rect rect,
                                                             const sightline_filter *filter,
                                                             sightline_actor *actors,
                                                             size_t capacity, size_t *count);

/* This chooses whose sight a search for targets uses. */
typedef enum sightline_eyes {
    SIGHTLINE_EYES_OWN = 0, /* The asker must also see the target itself. */
    SIGHTLINE_EYES_TEAM = 1 /* The asker's team must see the target, which must be on the map. */
} sightline_eyes;

/* A target is one result of a search for the nearest enemies. */
typedef struct sightline_target {
    sightline_actor actor;
    uint64_t id; /* This is the game's own id, from sightline_actor_options. */
    /* The distance is in world units, between the exact positions in the last frame, unless the
     * filter has `to_edge`. */
    double distance;
    /* The asker's team senses the target but does not see it, so do not tell its clients which
     * actor it is. This is always false unless the filter has `contacts`. */
    bool contact;
} sightline_target;

/* [query] Writes the nearest `k` enemies to `targets`, which has room for `k`, and sets `*count` to
 * the number written. The nearest comes first, and ties go by order of spawning. The call returns
 * only enemies, whatever the filter's `enemies_only` says, and never a passenger. */
SIGHTLINE_API sightline_status sightline_actor_nearest_enemies(
    const sightline_world *world, sightline_actor actor, sightline_eyes eyes,
    const sightline_filter *filter, sightline_target *targets, size_t k, size_t *count);

/* [query] The next three calls answer for many askers at once, on the world's pool. `counts` holds
 * `asker_count` entries. `actors` holds asker_count * capacity entries, and `targets` holds
 * asker_count * k. Asker i gets counts[i], and its results start at i * capacity or i * k. The rest
 * of its entries may be overwritten. If any handle is invalid, or its actor is not in a frame yet,
 * the whole call fails and writes nothing. */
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

/* An asker is an actor with the range and the kinds of one of its weapons. */
typedef struct sightline_asker {
    sightline_actor actor;
    /* A target is at most this many world units away. Unlike in the filter's `within`, 0 means a
     * distance of 0, and INFINITY sets no limit. A negative range or NaN is an error. */
    double range;
    uint32_t kinds; /* A target must have one of these kinds. 0 allows all kinds. */
} sightline_asker;

/* [query] Finds the nearest `k` enemies of each asker, on the world's pool. A target must satisfy
 * both the filter and the asker's own range and kinds. An actor may be listed once for each of its
 * weapons. Askers near each other share their search, so pass all of them in one call.
 *
 * `targets` holds asker_count * k entries, and `counts` holds `asker_count`. Asker i gets counts[i]
 * targets from targets[i * k] on, ordered as by sightline_actor_nearest_enemies. The rest of its k
 * entries may be overwritten. If any asker is invalid, or its actor is not in a frame yet, the
 * whole call fails and writes nothing. sightline_last_error then names that asker. */
SIGHTLINE_API sightline_status sightline_actors_find_targets(
    const sightline_world *world, const sightline_asker *askers, size_t asker_count,
    sightline_eyes eyes, const sightline_filter *filter, sightline_target *targets, size_t k,
    size_t *counts);

#ifdef __cplusplus
}
#endif
#endif
