/* The one place that decides, from the senses, what the teams know of an actor. */
#ifndef SL_FOG_RULES_H
#define SL_FOG_RULES_H

#include "base/teams.h"
#include "fog/kernels.h"

/* Both sets hold the team itself. */
typedef struct sl_ties {
    sl_teams gives, takes;
} sl_ties;

typedef struct sl_rules {
    sightline_sense senses[SIGHTLINE_MAX_SENSES];
    sl_grid grid;
    const sl_counters *counters;
    const sl_demand *demand;
    sl_fog_kernels kernels;
    sl_ties *ties; /* by team */
    sl_teams everyone;
    sl_teams givers, takers; /* those that share with another, and those shared with */
    sl_teams spectators;
} sl_rules;

typedef struct sl_knowledge {
    sl_teams in_sight;
    sl_teams sensed; /* a contact to those of them that do not see it */
} sl_knowledge;

void sl_rules_share(sl_rules *rules, uint32_t from, uint32_t to, bool on);

static inline bool sl_rules_sees_alone(const sl_rules *rules, uint32_t team)
{
    return !sl_teams_has(&rules->takers, team) && !sl_teams_has(&rules->spectators, team);
}

/* The teams for which a sense covers any of these cells of the finest grid. */
sl_teams sl_rules_covering(const sl_rules *rules, uint32_t sense, sightline_rect cells);

/* The teams that see the actor wherever it is. */
sl_teams sl_rules_insiders(const sl_rules *rules, const sl_state *actor);

/* Takes the actor as it is, alive or not. */
sl_knowledge sl_rules_know(const sl_rules *rules, const sl_state *actor);

/* Whether sl_rules_know_plainly answers for plain actors: sight is the only sense in use. */
static inline bool sl_rules_are_plain(const sl_rules *rules)
{
    return rules->demand->senses == 1 && rules->counters->teams <= 64 &&
           (rules->givers.words[0] | rules->spectators.words[0]) == 0;
}

static inline bool sl_rules_actor_is_plain(const sl_rules *rules, const sl_state *actor)
{
    return (actor->flags &
            (SL_ALIVE | SL_SOURCE | SL_STEALTH | SL_ALWAYS_VISIBLE | SL_PASSENGER)) == SL_ALIVE &&
           actor->x >= 0 && !sl_is_large(actor) && (actor->kinds & rules->senses[0].finds) != 0;
}

/* Where a plain actor's answer lies. Finding many before reading any overlaps their cache misses.
 */
typedef struct sl_spot {
    sl_lit *const *groups;
    uint8_t patch, bit;
    uint16_t team;
} sl_spot;

static inline sl_spot sl_spot_of(const sl_counters *counters, const sl_state *actor)
{
    const sl_field *field = &counters->fields[SIGHTLINE_SENSE_SIGHT];
    sl_spot spot = {
        &field->lit[(size_t)sl_cell_sector(field, actor->x, actor->y) * counters->groups],
        (uint8_t)sl_cell_patch(actor->x, actor->y), (uint8_t)sl_cell_bit(actor->x, actor->y),
        actor->team};
    if (spot.groups[0]) {
        __builtin_prefetch(spot.groups[0]->patches[spot.patch]);
    }
    return spot;
}

/* The first word of sl_rules_know's `in_sight`, quickly. */
static inline uint64_t sl_rules_know_plainly(const sl_rules *rules, const sl_spot *spot)
{
    uint64_t teams = spot->team == SIGHTLINE_TEAM_NONE ? 0 : sl_bit(spot->team);
    for (uint32_t group = 0; group < rules->counters->groups; group++) {
        const sl_lit *lit = spot->groups[group];
        if (lit) {
            teams |= (uint64_t)rules->kernels.who(lit->patches[spot->patch], sl_bit(spot->bit))
                     << group * SL_GROUP_TEAMS;
        }
    }
    return teams;
}

#endif
