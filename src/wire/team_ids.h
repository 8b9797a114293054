/* These functions keep one team's id table equal to what the team knows, and give out its wire ids.
 *
 * The table follows every step and refresh, even if no packet is written. Otherwise an id that
 * outlived a gap would tell the clients that its actor had not been replaced in the fog. But a new
 * id is given only when it is first needed, so that the ids do not tell how many steps and
 * refreshes lay between two packets.
 *
 * The team's channel owns one sl_team_ids, which owns its arrays and borrows the world. */
#ifndef SL_WIRE_TEAM_IDS_H
#define SL_WIRE_TEAM_IDS_H

#include "wire/id_table.h"
#include "world/world.h"

/* The owner sets `world` and `team`, and leaves the rest zero. */
typedef struct sl_team_ids {
    sightline_world *world;
    uint32_t team;
    sl_id_table table;
    uint64_t last_id;  /* This id was given last, or is 0. */
    uint32_t timeline; /* The last id was given in this timeline. */
    bool needs_ids;    /* Some record may be waiting for its id. */
    /* At most this many ghosts, at the end of the team's, were added since the last packet. */
    size_t new_ghosts;

    /* These arrays are scratch memory for sorting, which the other parts of the channel share. */
    uint64_t *words;
    struct sl_sighting *sightings;
} sl_team_ids;

/* Returns whether the records of that role get ids. */
static inline bool sl_role_has_ids(const sl_team_ids *ids, sl_role role)
{
    return role != SL_ROLE_NONE &&
           (role != SL_ROLE_CONTACT || ids->world->options.tracked_contacts);
}

static inline const sl_team_ghosts *sl_ghosts_of(const sl_team_ids *ids)
{
    return &ids->world->fog.ghosts.by_team[ids->team];
}

/* Returns the role of the actor in a slot, which is not that of a ghost. */
sl_role sl_role_of_slot(const sl_team_ids *ids, uint32_t slot);

void sl_team_ids_destroy(sl_team_ids *ids);
void sl_team_ids_release_scratch(sl_team_ids *ids);

/* Adds all that the team knows. It must succeed once before any function below is called. This
 * function and the next change nothing if they fail. */
sightline_status sl_team_ids_start(sl_team_ids *ids);

/* Applies the last step or refresh. It must be called once for each after the start. */
sightline_status sl_team_ids_update(sl_team_ids *ids);

/* Gives an id to every record that is waiting for one. */
sightline_status sl_team_ids_assign(sl_team_ids *ids);

/* Sets `ghost_index` in the records of the team's newest `count` ghosts, or of all if it has fewer.
 * The indices hold until the next step or refresh. */
void sl_locate_ghosts(sl_team_ids *ids, size_t count);

/* Makes room in `words` to sort `count` of them. */
static inline sightline_status sl_reserve_words(sl_team_ids *ids, size_t count)
{
    return sl_grow(&ids->world->memory, SL_MEMORY_FRAME, 2 * count, sizeof(uint64_t), &ids->words);
}

#endif
