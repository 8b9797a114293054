/* Actors: the units and buildings that see and are seen. */
#ifndef SIGHTLINE_ACTORS_H
#define SIGHTLINE_ACTORS_H

#include <sightline/common.h>
#include <sightline/senses.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sightline_actor_options {
    uint32_t struct_size;
    uint32_t team; /* or SIGHTLINE_TEAM_NONE; default 0 */
    uint64_t id;   /* the game's own; handed back in deltas, and not checked for repeats */
    sightline_point position;
    double sight;       /* world units; 0 sees nothing */
    double inner_sight; /* world units; seen all round, whatever the cone */
    /* With `in_cells`, these three replace the three above, and no floating point decides
     * anything. A reach is a squared radius in cells, or SIGHTLINE_REACH_NONE. */
    sightline_cell cell;
    int32_t reach, inner_reach;
    uint32_t eye;           /* 0 to 65535; default 1 */
    uint32_t facing;        /* degrees, 0 to 359; 0 is +x and 90 is +y */
    uint32_t cone;          /* degrees from edge to edge, 1 to 360; default 360 */
    uint32_t width, height; /* cells covered, 1 to SIGHTLINE_MAX_ACTOR_SIDE; default 1 */
    uint32_t kinds;         /* which senses find it; default SIGHTLINE_KIND_GROUND */
    uint32_t hide_delay;    /* frames that it stays visible out of sight, 0 to 65535 */
    bool in_cells;
    bool flying;  /* sees over everything; to be seen over everything is SIGHTLINE_KIND_AIR */
    bool stealth; /* is seen only where a detector reaches too */
    bool blocks;  /* the cells that it covers are walls to everyone else */
    bool ghost;   /* teams remember where they last saw it */
    bool always_visible; /* to every team */
    bool passenger;      /* neither sees, blocks nor is seen */
} sightline_actor_options;

/* Which options sightline_actor_set takes. The id never changes. */
#define SIGHTLINE_SET_TEAM (1U << 0)
#define SIGHTLINE_SET_POSITION (1U << 1)    /* or cell */
#define SIGHTLINE_SET_SIGHT (1U << 2)       /* or reach */
#define SIGHTLINE_SET_INNER_SIGHT (1U << 3) /* or inner_reach */
#define SIGHTLINE_SET_EYE (1U << 4)
#define SIGHTLINE_SET_FACING (1U << 5)
#define SIGHTLINE_SET_CONE (1U << 6)
#define SIGHTLINE_SET_SIZE (1U << 7)
#define SIGHTLINE_SET_KINDS (1U << 8)
#define SIGHTLINE_SET_HIDE_DELAY (1U << 9)
#define SIGHTLINE_SET_FLYING (1U << 10)
#define SIGHTLINE_SET_STEALTH (1U << 11)
#define SIGHTLINE_SET_BLOCKS (1U << 12)
#define SIGHTLINE_SET_GHOST (1U << 13)
#define SIGHTLINE_SET_ALWAYS_VISIBLE (1U << 14)
#define SIGHTLINE_SET_PASSENGER (1U << 15)

/* [any] Use sightline_actor_defaults; this is for languages that cannot call inline C. */
SIGHTLINE_API void sightline_actor_options_init(sightline_actor_options *options,
                                                size_t struct_size);

/* [any] */
static inline sightline_actor_options sightline_actor_defaults(void)
{
    sightline_actor_options options;
    sightline_actor_options_init(&options, sizeof options);
    return options;
}

/* [command] The handle takes commands at once, and queries from the next frame on. */
SIGHTLINE_API sightline_status sightline_actor_spawn(sightline_world *world,
                                                     const sightline_actor_options *options,
                                                     sightline_actor *actor);

/* [command] */
SIGHTLINE_API sightline_status sightline_actor_move(sightline_world *world, sightline_actor actor,
                                                    sightline_point position);

/* [command] Changes the options that `fields` names, and reads no other. */
SIGHTLINE_API sightline_status sightline_actor_set(sightline_world *world, sightline_actor actor,
                                                   const sightline_actor_options *options,
                                                   uint32_t fields);

/* [command] The handle takes no more commands, and answers queries until the next frame. */
SIGHTLINE_API sightline_status sightline_actor_remove(sightline_world *world,
                                                      sightline_actor actor);

/* [command] Makes the actor visible to one team, wherever it is, for the next `frames` steps. */
SIGHTLINE_API sightline_status sightline_actor_reveal(sightline_world *world, sightline_actor actor,
                                                      uint32_t team, uint32_t frames);

/* [command] Batches. Every array holds `count` entries, and all are queued or none. An actor that
 * is moved twice ends at the later place; one that is removed twice is SIGHTLINE_ERROR_HANDLE. The
 * pool's threads help to queue a very large batch of moves. */
SIGHTLINE_API sightline_status sightline_actors_spawn(sightline_world *world,
                                                      const sightline_actor_options *options,
                                                      size_t count, sightline_actor *actors);
SIGHTLINE_API sightline_status sightline_actors_move(sightline_world *world,
                                                     const sightline_actor *actors,
                                                     const sightline_point *positions,
                                                     size_t count);
SIGHTLINE_API sightline_status sightline_actors_move_to_cells(sightline_world *world,
                                                              const sightline_actor *actors,
                                                              const sightline_cell *cells,
                                                              size_t count);
SIGHTLINE_API sightline_status sightline_actors_set(sightline_world *world,
                                                    const sightline_actor *actors,
                                                    const sightline_actor_options *options,
                                                    size_t count, uint32_t fields);
SIGHTLINE_API sightline_status sightline_actors_remove(sightline_world *world,
                                                       const sightline_actor *actors, size_t count);

/* Moves from several threads at once, without a lock: one thread at a time in each lane, from 0 to
 * options.lanes - 1, also while a step runs. They must not overlap a call that spawns or removes an
 * actor or a source. A step applies the other commands first and then each lane in order, so the
 * highest lane has the last word whatever the timing. */
SIGHTLINE_API sightline_status sightline_lane_move(sightline_world *world, uint32_t lane,
                                                   const sightline_actor *actors,
                                                   const sightline_point *positions, size_t count);
SIGHTLINE_API sightline_status sightline_lane_move_to_cells(sightline_world *world, uint32_t lane,
                                                            const sightline_actor *actors,
                                                            const sightline_cell *cells,
                                                            size_t count);

/* [query] The actor as of the last frame, in both kinds of unit. `cell` is (-1, -1) off the map,
 * and `sight` is one that gives its reach. `options` must come from sightline_actor_defaults. */
SIGHTLINE_API sightline_status sightline_actor_get(const sightline_world *world,
                                                   sightline_actor actor,
                                                   sightline_actor_options *options);

/* [query] The cells that the actor sees: one byte for each cell of `*window`, row by row, 1 if
 * seen. The window is cut to the grid, and is (0, 0, -1, -1) if it sees nothing. If `capacity` is
 * too small, only the window is set, with SIGHTLINE_ERROR_BUFFER. */
SIGHTLINE_API sightline_status sightline_actor_footprint(const sightline_world *world,
                                                         sightline_actor actor,
                                                         sightline_rect *window, uint8_t *cells,
                                                         size_t capacity);

/* Calls that list actors set `*count` to the number that there are, and write the first
 * `capacity` of them in order of spawning. `actors` may be NULL if `capacity` is 0. */

/* [query] Every living actor. */
SIGHTLINE_API sightline_status sightline_world_actors(const sightline_world *world,
                                                      sightline_actor *actors, size_t capacity,
                                                      size_t *count);

/* [query] The actors whose own cell this is. */
SIGHTLINE_API sightline_status sightline_cell_actors(const sightline_world *world,
                                                     sightline_cell cell, sightline_actor *actors,
                                                     size_t capacity, size_t *count);

/* [query] The actors that have this cell in their footprint. */
SIGHTLINE_API sightline_status sightline_cell_viewers(const sightline_world *world,
                                                      sightline_cell cell, sightline_actor *actors,
                                                      size_t capacity, size_t *count);

#ifdef __cplusplus
}
#endif
#endif
