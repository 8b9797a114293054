/* What each team sees, and how that changed in the last frame. */
#ifndef SIGHTLINE_TEAMS_H
#define SIGHTLINE_TEAMS_H

#include <sightline/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The changes in a patch of 8 x 8 cells. Cell (x + i, y + j) is bit 8 * j + i. */
typedef struct sightline_cell_delta {
    int32_t x, y; /* multiples of 8 */
    uint64_t shown, hidden;
} sightline_cell_delta;

/* A reason never says more than the team could know: an actor that is born or dies where the team
 * is not looking just enters or leaves. Contacts only enter and leave. */
typedef enum sightline_reason {
    SIGHTLINE_REASON_ENTERED = 0,
    SIGHTLINE_REASON_SPAWNED = 1,
    SIGHTLINE_REASON_LEFT = 2,
    SIGHTLINE_REASON_REMOVED = 3
} sightline_reason;

typedef struct sightline_actor_delta {
    sightline_actor actor; /* stale if it was removed */
    uint64_t id;
    sightline_reason reason;
} sightline_actor_delta;

/* Where and when a team last saw an actor. */
typedef struct sightline_ghost {
    sightline_actor actor; /* may be stale: the team does not know */
    uint64_t id;
    uint64_t frame;
    sightline_point position;
    sightline_cell cell;
    uint16_t team, width, height;
} sightline_ghost;

/* The net changes of the last step or refresh. Cells are in rows of patches, and actors in order
 * of spawning. Take `hidden` before `shown`: an id may be in both, as two actors. The arrays are
 * the world's, and last until the next step, end or refresh that succeeds. */
typedef struct sightline_deltas {
    const sightline_cell_delta *cells;
    size_t cell_count;
    const sightline_actor_delta *shown, *hidden;
    size_t shown_count, hidden_count;
    /* A contact is an actor that the team senses but does not see. Its identity is for the
     * server alone. */
    const sightline_actor_delta *contacts_gained, *contacts_lost;
    size_t contacts_gained_count, contacts_lost_count;
    const sightline_ghost *ghosts_added, *ghosts_dropped; /* oldest first */
    size_t ghosts_added_count, ghosts_dropped_count;
    /* Besides the cells shown, `explored` lost all that is not visible, or gained everything.
     * At most one is set. */
    bool explored_forgotten, explored_all;
} sightline_deltas;

/* [frame] */
SIGHTLINE_API sightline_status sightline_team_deltas(const sightline_world *world, uint32_t team,
                                                     sightline_deltas *deltas);

typedef enum sightline_fog {
    SIGHTLINE_FOG_UNSEEN = 0,
    SIGHTLINE_FOG_EXPLORED = 1, /* but not visible now */
    SIGHTLINE_FOG_VISIBLE = 2
} sightline_fog;

/* [frame] */
SIGHTLINE_API sightline_status sightline_team_fog(const sightline_world *world, uint32_t team,
                                                  sightline_cell cell, sightline_fog *fog);

/* [frame] Whole bitmaps. A row takes (width + 7) / 8 bytes, and cell x is bit x % 8 of its byte
 * x / 8. `size` is the room in bytes. Visible cells count as explored. */
SIGHTLINE_API sightline_status sightline_team_visible_cells(const sightline_world *world,
                                                            uint32_t team, uint8_t *bits,
                                                            size_t size);
SIGHTLINE_API sightline_status sightline_team_explored_cells(const sightline_world *world,
                                                             uint32_t team, uint8_t *bits,
                                                             size_t size);

/* [frame] */
SIGHTLINE_API sightline_status sightline_team_sees_actor(const sightline_world *world,
                                                         uint32_t team, sightline_actor actor,
                                                         bool *visible);

/* [frame] The teams that see the actor, and those to which it is a contact. Either may be NULL. */
SIGHTLINE_API sightline_status sightline_actor_known_to(const sightline_world *world,
                                                        sightline_actor actor,
                                                        sightline_team_set *visible,
                                                        sightline_team_set *contact);

/* [frame] The actors that the team sees, its own too, and its contacts. See actors.h for lists. */
SIGHTLINE_API sightline_status sightline_team_actors(const sightline_world *world, uint32_t team,
                                                     sightline_actor *actors, size_t capacity,
                                                     size_t *count);
SIGHTLINE_API sightline_status sightline_team_contacts(const sightline_world *world, uint32_t team,
                                                       sightline_actor *actors, size_t capacity,
                                                       size_t *count);

/* [frame] All of the team's ghosts, oldest first. The array lasts as the deltas do. */
SIGHTLINE_API sightline_status sightline_team_ghosts(const sightline_world *world, uint32_t team,
                                                     const sightline_ghost **ghosts, size_t *count);

/* [command] Gives team `to` all that the sources of `from` sense, and shows it the actors of
 * `from`. It works one way, and is not passed on. Sharing with oneself changes nothing. */
SIGHTLINE_API sightline_status sightline_team_share(sightline_world *world, uint32_t from,
                                                    uint32_t to, bool on);

/* [command] For spectators: every cell, and every actor on the map but passengers, is visible.
 * This is not shared. */
SIGHTLINE_API sightline_status sightline_team_reveal_all(sightline_world *world, uint32_t team,
                                                         bool on);

/* [command] Makes every cell explored, or only those visible in the next frame. Of the two, the
 * later command counts. Neither touches ghosts. */
SIGHTLINE_API sightline_status sightline_team_explore_all(sightline_world *world, uint32_t team);
SIGHTLINE_API sightline_status sightline_team_forget(sightline_world *world, uint32_t team);

#ifdef __cplusplus
}
#endif
#endif
