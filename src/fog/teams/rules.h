/* The one place that decides what the teams know of an actor. It combines the coverage of the
 * senses, their effects, the actor's flags, shared vision and spectators.
 *
 * The fog owns the rules, which own only `sharing`. Any number of jobs may query them at once. */
#ifndef SL_FOG_TEAMS_RULES_H
#define SL_FOG_TEAMS_RULES_H

#include "base/team_set.h"
#include "fog/coverage/kernels.h"

/* Lists the teams that one team gives its vision to, and takes vision from. Both sets include the
 * team itself. */
typedef struct sl_shared_vision {
    sl_teams gives_to, takes_from;
} sl_shared_vision;

typedef struct sl_rules {
    sightline_sense senses[SIGHTLINE_MAX_SENSES];
    sl_grid grid;
    uint32_t team_count;
    const sl_counters *counters;
    const sl_footprints *footprints;
    const sl_fog_kernels *kernels;
    sl_shared_vision *sharing; /* This array is indexed by team. */
    uint32_t with_sight;       /* Bit s is set if sense s has `with_sight`. */
    sl_teams all_teams;
    sl_teams givers;     /* These teams give their vision to another team. */
    sl_teams takers;     /* These teams take vision from another team. */
    sl_teams spectators; /* These teams see the whole map. */
} sl_rules;

/* Holds what the senses tell of an actor, before holds are applied. */
typedef struct sl_knowledge {
    sl_teams in_sight;
    sl_teams sensed; /* The actor is a contact to each of these teams that does not see it. */
} sl_knowledge;

/* Turns on or off that team `from` gives its vision to team `to`. */
void sl_rules_share(sl_rules *rules, uint32_t from, uint32_t to, bool on);

/* Two teams are allies while each shares with the other. Enemies are two teams that are not allies,
 * so a team is not its own enemy. SIGHTLINE_TEAM_NONE is nobody's enemy. */
static inline bool sl_rules_are_enemies(const sl_rules *rules, uint32_t team, uint32_t other)
{
    return team != SIGHTLINE_TEAM_NONE && other != SIGHTLINE_TEAM_NONE &&
           !(sl_teams_has(&rules->sharing[team].gives_to, other) &&
             sl_teams_has(&rules->sharing[team].takes_from, other));
}

/* Returns whether the team sees exactly the cells that its own footprints cover. */
static inline bool sl_rules_sees_alone(const sl_rules *rules, uint32_t team)
{
    return !sl_teams_has(&rules->takers, team) && !sl_teams_has(&rules->spectators, team);
}

/* Returns the teams for which the sense, their own or an ally's, covers any of these cells. The
 * rectangle is in the finest cells. */
sl_teams sl_rules_covering(const sl_rules *rules, uint32_t sense, sightline_rect cells);

/* Returns the set of senses with that effect that find an actor of these kinds and may cover some
 * cell. */
uint32_t sl_rules_senses_finding(const sl_rules *rules, sightline_effect effect, uint32_t kinds);

/* Returns the teams that would see an actor of these kinds, without stealth, in any of these cells.
 */
sl_teams sl_rules_watching(const sl_rules *rules, uint32_t kinds, sightline_rect cells);

/* Returns the teams that see the actor wherever it is. */
sl_teams sl_rules_always_seen_by(const sl_rules *rules, const sl_actor_state *actor);

/* Applies every rule to one actor. It ignores SL_ALIVE, so it also answers for a removed actor. */
sl_knowledge sl_rules_evaluate(const sl_rules *rules, const sl_actor_state *actor);

/* Returns whether sl_rules_evaluate_batch may be used: no sense in use other than sight shows
 * actors or gives contacts. */
bool sl_rules_allow_batches(const sl_rules *rules);

/* Returns whether an actor may be in such a batch. `sight_finds` is the `finds` of sight. */
static inline bool sl_rules_can_batch(const sl_actor_hot *actor, uint32_t sight_finds)
{
    return (actor->flags & SL_HOT_FAST_VISIBILITY) != 0 && (actor->kinds & sight_finds) != 0;
}

enum { SL_ACTOR_BATCH = 192 };

/* This is the fast path of sl_rules_evaluate. It writes word w of `in_sight` for the actor in
 * `slots[i]` to `teams[w][i]`. */
void sl_rules_evaluate_batch(const sl_rules *rules, const sl_actor_hot *hot, const uint32_t *slots,
                             size_t count, uint64_t teams[SL_TEAM_WORDS][SL_ACTOR_BATCH]);

#endif
