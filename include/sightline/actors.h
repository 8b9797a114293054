/* Actors are the units and buildings that see and are seen. This header spawns, moves, changes,
 * removes and lists them. The world owns its actors, and the game keeps their handles. Every call
 * copies what it needs from the caller's options and arrays. */
#ifndef SIGHTLINE_ACTORS_H
#define SIGHTLINE_ACTORS_H

#include <sightline/common.h>
#include <sightline/senses.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sightline_actor_options {
    uint32_t struct_size; /* The defaults function sets this member. Leave it unchanged. */
    uint32_t team;        /* The team may be SIGHTLINE_TEAM_NONE. The default is 0. */
    /* The id is the game's own number for the actor. Deltas return it, and the library does not
     * check that it is unique. Do not send it to clients: use the wire id of wire.h. */
    uint64_t id;
    /* The type is any number of the game's own, such as which model to draw. No rule reads it.
     * Packets give it to the clients that see the actor or have its ghost. The default is 0. */
    uint32_t type;
    sightline_point position;
    double sight;       /* This is the sight radius in world units. With 0, it sees nothing. */
    double inner_sight; /* Within this radius, the actor also sees outside its cone. */
    /* With `in_cells`, these three members replace `position`, `sight` and `inner_sight`, so that
     * no result depends on floating point. A reach is a squared radius in cells, or
     * SIGHTLINE_REACH_NONE. Options that set only the members that are not read are refused. */
    sightline_cell cell;
    int32_t reach, inner_reach;
    uint32_t eye;    /* The eye is 0 to 65535 above the ground. The default is 1. */
    uint32_t facing; /* The facing is 0 to 359 degrees, where 0 is +x and 90 is +y. */
    uint32_t cone;   /* The cone of sight is 1 to 360 degrees wide. The default is 360. */
    /* The actor covers this many cells a side, from 1 (the default) to SIGHTLINE_MAX_ACTOR_SIDE. */
    uint32_t width, height;
    /* These SIGHTLINE_KIND_ bits decide which senses find the actor. The default is GROUND. */
    uint32_t kinds;
    /* The actor stays visible for this many frames after it leaves sight, from 0 to 65535. Gaining
     * stealth, leaving or entering the map, or a move of more than 4 cells ends that at once. */
    uint32_t hide_delay;
    /* The cells that the actor `blocks` are low walls with this top, from 1 to 65535. With 0, the
     * default, they have no limit. */
    uint32_t block_top;
    bool in_cells; /* The library reads `cell`, `reach` and `inner_reach`. */
    /* A flying actor sees over everything. To be seen over everything, it needs
     * SIGHTLINE_KIND_AIR. */
    bool flying;
    bool stealth;        /* The actor is seen only where a detector covers it too. */
    bool blocks;         /* Its cells are walls to the viewers that could see it there. */
    bool ghost;          /* Teams remember where they last saw the actor. */
    bool always_visible; /* Every team sees the actor, wherever it is. */
    /* The actor sees nothing and blocks nothing. Only its team, and the teams that its team shares
     * with, see it. */
    bool passenger;
    bool watcher; /* The matrix reports what comes into and leaves its own sight; see pairs.h. */
    /* sightline_actor_get sets this member, because it fills in both the cells and the world units.
     * Leave it unchanged. */
    bool has_both_units;
} sightline_actor_options;

/* These bits name the options that sightline_actor_set changes. With `in_cells`, POSITION means
 * `cell`, SIGHT means `reach`, and INNER_SIGHT means `inner_reach`. SIZE means `width` and
 * `height`. An actor's id never changes. */
#define SIGHTLINE_SET_TEAM (1U << 0)
#define SIGHTLINE_SET_POSITION (1U << 1)
#define SIGHTLINE_SET_SIGHT (1U << 2)
#define SIGHTLINE_SET_INNER_SIGHT (1U << 3)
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
#define SIGHTLINE_SET_TYPE (1U << 16)
#define SIGHTLINE_SET_BLOCK_TOP (1U << 17)
#define SIGHTLINE_SET_WATCHER (1U << 18)

/* [any] Fills `*options` with the defaults, for languages that cannot call the inline
 * sightline_actor_defaults. `struct_size` must be sizeof *options; any other size gives options
 * that every call refuses. */
SIGHTLINE_API void sightline_actor_options_init(sightline_actor_options *options,
                                                size_t struct_size);

/* [any] Returns the options of a ground actor of team 0 at (0, 0) that has no sight. */
static inline sightline_actor_options sightline_actor_defaults(void)
{
    sightline_actor_options options;
    sightline_actor_options_init(&options, sizeof options);
    return options;
}

/* [command] Adds an actor, and sets `*actor` to its handle. Commands accept the handle at once.
 * Calls that read the frame return SIGHTLINE_ERROR_PENDING for it until the next step or
 * refresh. */
SIGHTLINE_API sightline_status sightline_actor_spawn(sightline_world *world,
                                                     const sightline_actor_options *options,
                                                     sightline_actor *actor);

/* [command] Moves the actor to a position in world units. */
SIGHTLINE_API sightline_status sightline_actor_move(sightline_world *world, sightline_actor actor,
                                                    sightline_point position);

/* [command] Changes the options that the SIGHTLINE_SET_ bits of `fields` name, and ignores the
 * other options. */
SIGHTLINE_API sightline_status sightline_actor_set(sightline_world *world, sightline_actor actor,
                                                   const sightline_actor_options *options,
                                                   uint32_t fields);

/* [command] Removes the actor. Commands for one actor refuse its handle at once. Until the next
 * step or refresh, batches of moves and sets skip it, and calls that read the frame accept it. */
SIGHTLINE_API sightline_status sightline_actor_remove(sightline_world *world,
                                                      sightline_actor actor);

/* [command] Makes the actor visible to a team, wherever it is, for the next `frames` steps. It also
 * becomes visible to the teams with which that team shares in the first of those steps. */
SIGHTLINE_API sightline_status sightline_actor_reveal(sightline_world *world, sightline_actor actor,
                                                      uint32_t team, uint32_t frames);

typedef enum sightline_override {
    /* The rules decide again. This also ends a running sightline_actor_reveal for the team. */
    SIGHTLINE_OVERRIDE_AUTO = 0,
    SIGHTLINE_OVERRIDE_SHOW = 1, /* The actor is visible. */
    /* The actor is neither visible nor a contact, and its reveals and hide delays end. */
    SIGHTLINE_OVERRIDE_HIDE = 2
} sightline_override;

/* [command] Decides what one team knows of the actor, before every other rule and until the next
 * override. It does not reach the team's allies. The actor still sees, blocks and leaves ghosts. */
SIGHTLINE_API sightline_status sightline_actor_override(sightline_world *world,
                                                        sightline_actor actor, uint32_t team,
                                                        sightline_override value);

/* [command] The next five calls are the batch forms of spawn, move, set and remove. Every array
 * holds `count` entries, and a batch is queued either whole or not at all. Moves and sets skip an
 * actor that was removed since the last step or refresh. An actor that is moved twice ends at the
 * later position. Removing an actor twice returns SIGHTLINE_ERROR_HANDLE. The pool's threads help
 * to queue a batch of about 16,000 moves or more, so pass all moves in one call. */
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

/* The next two calls queue moves from several threads at once, without a lock. A lane is a separate
 * queue, numbered from 0 to sightline_world_options.lanes - 1. One thread at a time may use each
 * lane, also while a step runs. These calls must not overlap a call that spawns or removes an actor
 * or a source.
 *
 * A step applies the other commands first, and then each lane in order. So if two lanes move one
 * actor, the higher lane wins, whatever the timing. Both arrays hold `count` entries. */
SIGHTLINE_API sightline_status sightline_lane_move(sightline_world *world, uint32_t lane,
                                                   const sightline_actor *actors,
                                                   const sightline_point *positions, size_t count);
SIGHTLINE_API sightline_status sightline_lane_move_to_cells(sightline_world *world, uint32_t lane,
                                                            const sightline_actor *actors,
                                                            const sightline_cell *cells,
                                                            size_t count);

/* [frame] Gets the actor's options as of the last frame, both in world units and in cells. `cell`
 * is (-1, -1) if the actor is off the map. `sight` is a radius that gives the actor's reach, and
 * may differ from the one that was set. `*options` must come from sightline_actor_defaults. */
SIGHTLINE_API sightline_status sightline_actor_get(const sightline_world *world,
                                                   sightline_actor actor,
                                                   sightline_actor_options *options);

/* [query] Gets the actor's footprint, which is the set of cells that it sees. `*window` becomes a
 * rectangle around the footprint, clipped to the grid, or (0, 0, -1, -1) if the actor sees nothing.
 * `cells` receives one byte for each cell of the window, row by row: 1 if the cell is seen, and
 * otherwise 0. If that is more than `capacity` bytes, the call sets only the window and returns
 * SIGHTLINE_ERROR_BUFFER. */
SIGHTLINE_API sightline_status sightline_actor_footprint(const sightline_world *world,
                                                         sightline_actor actor,
                                                         sightline_rect *window, uint8_t *cells,
                                                         size_t capacity);

/* The calls that list actors set `*count` to the number of actors that match, and write the first
 * `capacity` of them to `actors`, in order of spawning. A count above `capacity` is not an error.
 * `actors` may be NULL if `capacity` is 0. */

/* [query] Lists every living actor. */
SIGHTLINE_API sightline_status sightline_world_actors(const sightline_world *world,
                                                      sightline_actor *actors, size_t capacity,
                                                      size_t *count);

/* [query] Lists the actors whose position is in the cell. */
SIGHTLINE_API sightline_status sightline_cell_actors(const sightline_world *world,
                                                     sightline_cell cell, sightline_actor *actors,
                                                     size_t capacity, size_t *count);

/* [query] Lists the actors that have the cell in their footprint. */
SIGHTLINE_API sightline_status sightline_cell_viewers(const sightline_world *world,
                                                      sightline_cell cell, sightline_actor *actors,
                                                      size_t capacity, size_t *count);

#ifdef __cplusplus
}
#endif
#endif
