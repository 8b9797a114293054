/* The one place that decides what the teams know of an actor. It combines the coverage of the
 * senses, their effects, the actor's flags, shared vision and spectators.
 *
 * An sl_rules points at all that the answers of one frame depend on, and owns nothing. The fog has
 * one for the last frame, and one for the frame that a step computes. Any number of jobs may query
 * them at once. */
#ifndef SL_FOG_TEAMS_RULES_H
#define SL_FOG_TEAMS_RULES_H

#include "fog/coverage/kernels.h"
#include "fog/teams/sharing.h"

enum { SL_EFFECTS = SIGHTLINE_EFFECT_JAM + 1 };

typedef struct sl_rules {
    const sightline_sense *senses;
    sl_grid grid;
    const sl_counters *counters;
    const sl_footprints *footprints;
    const sl_spatial_index *index;
    const sl_fog_kernels *kernels;
    const sl_actor_columns *frame; /* These are the actors' `now` or `next`. */
    const sl_sharing *sharing;
    /* These are masks of senses. A sense with `with_sight` stores no footprints for the viewers of
     * sight. The rules instead search the spatial index for the viewers near the target. */
    uint32_t with_sight;
    uint32_t with_effect[SL_EFFECTS];
    bool jams_selectively; /* Some sense has `jams`, and so may let a contact sense through. */
    /* In a coarse sense with `with_sight`, a viewer may reach up to this many cells farther along
     * each axis than its sight does. */
    int32_t coarse_slack;
} sl_rules;

/* Holds what the senses tell of an actor, before holds are applied. */
typedef struct sl_knowledge {
    sl_teams in_sight;
    sl_teams sensed; /* The actor is a contact to each of these teams that does not see it. */
} sl_knowledge;

/* Returns the teams for which the sense, their own or a shared one, covers any of these cells. The
 * rectangle is in the finest cells. */
sl_teams sl_rules_covering(const sl_rules *rules, uint32_t sense, sightline_rect cells);

/* Returns the set of contact senses that a jam sense stops. */
static inline uint32_t sl_senses_jammed_by(const sightline_sense *jammer)
{
    return jammer->jams != 0 ? jammer->jams : UINT32_MAX;
}

/* Returns the kinds that a sense other than sight may show. */
uint32_t sl_rules_kinds_shown_by_others(const sl_rules *rules);

/* Returns the teams that would see a non-stealthy actor of these kinds in any of these cells. */
sl_teams sl_rules_watching(const sl_rules *rules, uint32_t kinds, sightline_rect cells);

/* Returns the teams that see the actor wherever it is. */
SL_INLINE sl_teams sl_rules_always_seen_by(const sl_rules *rules, const sl_hot_fields *actor)
{
    if (SL_UNLIKELY((actor->flags & (SL_ALWAYS_VISIBLE | SL_PASSENGER)) == SL_ALWAYS_VISIBLE)) {
        return rules->sharing->all_teams;
    }
    return actor->team == SIGHTLINE_TEAM_NONE ? (sl_teams){{0}}
                                              : rules->sharing->by_team[actor->team].gives_to;
}

/* Applies every rule to one actor. It ignores SL_ALIVE, so it also answers for a removed actor. */
sl_knowledge sl_rules_evaluate(const sl_rules *rules, const sl_hot_fields *actor, sl_cell16 cell);

/* Evaluates some slots of the rules' frame, in batches, and writes the results to each slot's entry
 * in two arrays of sets. A slot without an actor gets empty sets. `contact` gets the teams that
 * sense the actor and do not have it in sight, and may be NULL if no sense gives contacts. */
void sl_rules_evaluate_slots(const sl_rules *rules, const uint32_t *slots, size_t count,
                             uint64_t *in_sight, uint64_t *contact);

#endif
