/* Which teams see each actor, and to which it is a contact. A step judges only its marked: the
 * actors that changed, and those that stand where the lit cells did. */
#ifndef SL_FOG_TEAMS_ACTOR_VISIBILITY_H
#define SL_FOG_TEAMS_ACTOR_VISIBILITY_H

#include "fog/teams/holds.h"
#include "fog/teams/rules.h"

/* Columns of team sets, by slot. Between steps the two are equal. */
typedef struct sl_team_set_column {
    uint64_t *now, *next;
} sl_team_set_column;

typedef struct sl_actor_visibility {
    const sl_actors *actors;
    const sl_rules *rules;
    uint32_t words; /* of one team set */
    sl_team_set_column seen;
    sl_team_set_column contact; /* NULL in a world with no sense that gives contacts */
    sl_holds holds;

    /* Of the frame being made. */
    uint64_t *marked;  /* bits by slot */
    uint64_t *changed; /* bits by rank: the actors with anything to publish */
    uint32_t changed_count;
    uint32_t *by_sector; /* scratch; NULL in a world of few teams */
} sl_actor_visibility;

static inline sl_teams sl_team_set_at(const sl_actor_visibility *visibility, const uint64_t *column,
                                      uint32_t slot)
{
    return column ? sl_teams_load(column, visibility->words, slot) : (sl_teams){{0}};
}

void sl_visibility_destroy(sl_actor_visibility *visibility);

/* Grows the columns, with those for contacts and for holds if they exist or are asked for. Nobody
 * may be reading them. */
sightline_status sl_visibility_reserve(sl_actor_visibility *visibility, bool contacts, bool holds);

/* Every slot: a free one, or a source's, is judged to be known to nobody, as it was. */
void sl_visibility_mark_all(sl_actor_visibility *visibility);

/* Adds the actors whose hold ends to the marked, fills in `next` and `changed`, and clears the
 * marked. About `expected` of them are marked. */
sightline_status sl_visibility_evaluate(sl_actor_visibility *visibility, sl_dispatcher *dispatcher,
                                        sl_frame_ids moment, uint64_t expected);

void sl_visibility_roll_back(sl_actor_visibility *visibility);

#endif
