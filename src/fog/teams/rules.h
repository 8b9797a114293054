/* The one place that decides, from the senses, what the teams know of an actor. */
#ifndef SL_FOG_TEAMS_RULES_H
#define SL_FOG_TEAMS_RULES_H

#include "base/team_set.h"
#include "fog/coverage/kernels.h"

/* Both sets hold the team itself. */
typedef struct sl_shared_vision {
    sl_teams gives_to, takes;
} sl_shared_vision;

typedef struct sl_rules {
    sightline_sense senses[SIGHTLINE_MAX_SENSES];
    sl_grid grid;
    const sl_counters *counters;
    const sl_senses_in_use *demand;
    sl_fog_kernels kernels;
    sl_shared_vision *sharing; /* by team */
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
sl_teams sl_rules_insiders(const sl_rules *rules, const sl_actor_state *actor);

/* Takes the actor as it is, alive or not. */
sl_knowledge sl_rules_know(const sl_rules *rules, const sl_actor_state *actor);

/* Whether sl_rules_know_plainly answers for plain actors: no other sense in use shows or senses
 * any.
 */
bool sl_rules_are_plain(const sl_rules *rules);

/* `finds` is that of sight. */
static inline bool sl_rules_actor_is_plain(const sl_actor_hot *actor, uint32_t finds)
{
    return (actor->flags & SL_HOT_FAST_VISIBILITY) != 0 && (actor->kinds & finds) != 0;
}

enum { SL_ACTOR_BATCH = 192 };

/* sl_rules_know's `in_sight` for up to SL_ACTOR_BATCH plain actors, quickly. `teams` is by word of
 * the set, and then by actor. */
void sl_rules_know_plainly(const sl_rules *rules, const sl_actor_hot *briefs, const uint32_t *slots,
                           size_t count, uint64_t teams[SL_TEAM_WORDS][SL_ACTOR_BATCH]);

#endif
