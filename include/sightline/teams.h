/* This header tells the server what each team sees, and how that changed in the last frame. It also
 * has the commands that change what a whole team sees. The world owns the arrays that these calls
 * return.
 *
 * The results hold handles and the game's own ids, which reveal hidden actors to a client that
 * cheats. Send clients the packets of wire.h instead. */
#ifndef SIGHTLINE_TEAMS_H
#define SIGHTLINE_TEAMS_H

#include <sightline/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A cell delta holds the changes in one patch of 8 x 8 cells. Cell (x + i, y + j) is bit 8 * j + i
 * of each mask. */
typedef struct sightline_cell_delta {
    int32_t x, y; /* Both coordinates are multiples of 8. */
    uint64_t shown, hidden;
    uint64_t explored; /* These are the shown cells that were not explored before. */
} sightline_cell_delta;

/* An explored delta holds what commands did to the explored cells of one patch. Its members are
 * laid out as those of a cell delta. */
typedef struct sightline_explored_delta {
    int32_t x, y;
    uint64_t explored, forgotten;
} sightline_explored_delta;

/* A reason says why an actor was shown or hidden. It never says more than the team could know, so
 * an actor that is spawned or removed where the team is not looking only enters or leaves. A
 * removal is REMOVED unless the actor got out of sight first. Contacts always enter and leave. */
typedef enum sightline_reason {
    SIGHTLINE_REASON_ENTERED = 0,
    SIGHTLINE_REASON_SPAWNED = 1,
    SIGHTLINE_REASON_LEFT = 2,
    SIGHTLINE_REASON_REMOVED = 3
} sightline_reason;

/* An actor delta names one actor that a team gained or lost. */
typedef struct sightline_actor_delta {
    sightline_actor actor; /* The handle is stale if the actor was removed. */
    uint64_t id;           /* This is the game's own id, from sightline_actor_options. */
    sightline_reason reason;
} sightline_actor_delta;

/* A ghost records where and when a team last saw an actor. */
typedef struct sightline_ghost {
    sightline_actor actor; /* The handle may be stale, since a ghost can outlast its actor. */
    uint64_t id;
    uint64_t frame;
    sightline_point position;
    sightline_cell cell;
    uint16_t team, width, height;
    uint32_t kinds; /* The ghost stays until a sense that finds these kinds covers its place. */
    uint32_t type;
} sightline_ghost;

/* The deltas are a team's net changes in the last step or refresh. Patches are ordered row by row,
 * and actors in order of spawning. Handle `hidden` before `shown`, because an id that was removed
 * and spawned again is in both. The arrays are valid until the next step, end or refresh that
 * succeeds.
 *
 * The elements may contain padding, so compare them member by member and not with memcmp. */
typedef struct sightline_deltas {
    const sightline_cell_delta *cells;
    size_t cell_count;
    const sightline_actor_delta *shown, *hidden;
    size_t shown_count, hidden_count;
    /* A contact is an actor that the team senses, as by radar, but does not see. Only the server
     * may know which actor it is. */
    const sightline_actor_delta *contacts_gained, *contacts_lost;
    size_t contacts_gained_count, contacts_lost_count;
    const sightline_ghost *ghosts_added, *ghosts_dropped; /* They are in the order gained. */
    size_t ghosts_added_count, ghosts_dropped_count;
    /* The explored cells always gain the cells that are shown. `explored_forgotten` says that they
     * also lost every cell that is not visible, and `explored_all` that they gained every cell. At
     * most one of the two is set. */
    bool explored_forgotten, explored_all;
    /* These are the further changes that sightline_team_explore and sightline_team_give_map made.
     * Apply them after the cell deltas and the two switches. */
    const sightline_explored_delta *explored;
    size_t explored_count;
} sightline_deltas;

/* [frame] Gets the team's changes in the last step or refresh. */
SIGHTLINE_API sightline_status sightline_team_deltas(const sightline_world *world, uint32_t team,
                                                     sightline_deltas *deltas);

/* For each team, a cell is in one of these states. */
typedef enum sightline_fog {
    SIGHTLINE_FOG_UNSEEN = 0,   /* The cell is not explored. */
    SIGHTLINE_FOG_EXPLORED = 1, /* The cell is explored, but not visible in this frame. */
    SIGHTLINE_FOG_VISIBLE = 2   /* The cell is visible in this frame. */
} sightline_fog;

/* [frame] Gets the state of one cell for the team. */
SIGHTLINE_API sightline_status sightline_team_fog(const sightline_world *world, uint32_t team,
                                                  sightline_cell cell, sightline_fog *fog);

/* [frame] The next two calls copy a team's whole bitmap of visible or explored cells. Visible cells
 * count as explored. A row takes (width + 7) / 8 bytes, and in each row, cell x is bit x % 8 of
 * byte x / 8. `size` is the size of `bits` in bytes. If it is too small for `height` rows, the
 * calls return SIGHTLINE_ERROR_BUFFER. */
SIGHTLINE_API sightline_status sightline_team_visible_cells(const sightline_world *world,
                                                            uint32_t team, uint8_t *bits,
                                                            size_t size);
SIGHTLINE_API sightline_status sightline_team_explored_cells(const sightline_world *world,
                                                             uint32_t team, uint8_t *bits,
                                                             size_t size);

/* [frame] Tells whether the actor is visible to the team. */
SIGHTLINE_API sightline_status sightline_team_sees_actor(const sightline_world *world,
                                                         uint32_t team, sightline_actor actor,
                                                         bool *visible);

/* [frame] Gets the teams that see the actor, and the teams for which it is a contact. Either
 * pointer may be NULL. */
SIGHTLINE_API sightline_status sightline_actor_known_to(const sightline_world *world,
                                                        sightline_actor actor,
                                                        sightline_team_set *visible,
                                                        sightline_team_set *contact);

/* The calls that list actors set `*count` to the number of actors that match, and write the first
 * `capacity` of them to `actors`, in order of spawning. A count above `capacity` is not an error.
 * `actors` may be NULL if `capacity` is 0. */

/* [frame] Lists the actors that the team sees, including its own. */
SIGHTLINE_API sightline_status sightline_team_actors(const sightline_world *world, uint32_t team,
                                                     sightline_actor *actors, size_t capacity,
                                                     size_t *count);

/* [frame] Lists the team's contacts. */
SIGHTLINE_API sightline_status sightline_team_contacts(const sightline_world *world, uint32_t team,
                                                       sightline_actor *actors, size_t capacity,
                                                       size_t *count);

/* [frame] Points `*ghosts` at all of the team's ghosts, in the order gained. The array is valid as
 * long as the deltas are. */
SIGHTLINE_API sightline_status sightline_team_ghosts(const sightline_world *world, uint32_t team,
                                                     const sightline_ghost **ghosts, size_t *count);

/* [frame] Gets the other teams with which the team shares, and whether it is a spectator. Either
 * pointer may be NULL. */
SIGHTLINE_API sightline_status sightline_team_sharing(const sightline_world *world, uint32_t team,
                                                      sightline_team_set *shares_with,
                                                      bool *spectator);

/* [command] Starts or stops sharing. Team `to` gets all that the sources of team `from` sense, and
 * sees the actors of `from`. Sharing works one way and is not transitive, and sharing with the same
 * team changes nothing. */
SIGHTLINE_API sightline_status sightline_team_share(sightline_world *world, uint32_t from,
                                                    uint32_t to, bool on);

/* [command] Calls sightline_team_share, with `on`, in both directions between every two of the
 * `count` teams. So false also ends sharing that went only one way. Sharing with teams that are not
 * listed is unchanged. Two teams are allies while each shares with the other, and any other two are
 * enemies, even if they have an ally in common. */
SIGHTLINE_API sightline_status sightline_teams_ally(sightline_world *world, const uint32_t *teams,
                                                    size_t count, bool on);

/* [command] Makes the team a spectator, or stops that. A spectator sees every cell, and every actor
 * on the map except passengers. It does not share this with other teams. */
SIGHTLINE_API sightline_status sightline_team_reveal_all(sightline_world *world, uint32_t team,
                                                         bool on);

/* [command] Makes every cell explored for the team. Its ghosts are unchanged. */
SIGHTLINE_API sightline_status sightline_team_explore_all(sightline_world *world, uint32_t team);

/* [command] Makes the team forget every explored cell that is not visible in the next frame. Its
 * ghosts are unchanged. If this and sightline_team_explore_all are both queued, the later one
 * applies. */
SIGHTLINE_API sightline_status sightline_team_forget(sightline_world *world, uint32_t team);

/* The next three commands, and the two above, apply in the order given. A rectangle must lie in the
 * grid. */

/* [command] Makes cells explored or, if `on` is false, unexplored unless they are visible in the
 * next frame. No cell or actor becomes visible. With NULL for `bits` and 0 for `size`, the cells
 * are the whole rectangle. Otherwise `bits` is a bitmap of the rectangle, of `size` bytes, that has
 * a 1 for each of them: a row takes (width + 7) / 8 bytes, and column i is bit i % 8 of its byte i
 * / 8. */
SIGHTLINE_API sightline_status sightline_team_explore(sightline_world *world, uint32_t team,
                                                      sightline_rect rect, const uint8_t *bits,
                                                      size_t size, bool on);

/* [command] Drops the team's ghosts that have a cell in the rectangle. */
SIGHTLINE_API sightline_status sightline_team_drop_ghosts(sightline_world *world, uint32_t team,
                                                          sightline_rect rect);

/* [command] Gives team `to`, once, the explored cells and the ghosts that team `from` has in the
 * last frame. It gains no ghost of its own team, and none that it would drop at once. Of two ghosts
 * of one actor, it keeps the one seen later. */
SIGHTLINE_API sightline_status sightline_team_give_map(sightline_world *world, uint32_t from,
                                                       uint32_t to);

#ifdef __cplusplus
}
#endif
#endif
