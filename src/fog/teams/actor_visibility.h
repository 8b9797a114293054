/* Stores which teams see each actor, and to which teams it is a contact. A step evaluates only the
 * marked actors: those that changed, those whose surroundings changed, and those whose hold ends.
 * It writes the results to `next`, and publishing the actor deltas copies them to `now`.
 *
 * The fog owns one sl_actor_visibility, which owns its arrays and the holds. */
#ifndef SL_FOG_TEAMS_ACTOR_VISIBILITY_H
#define SL_FOG_TEAMS_ACTOR_VISIBILITY_H

#include "fog/teams/holds.h"
#include "fog/teams/rules.h"

/* Jobs handle actors in batches of up to this many, so that their cache misses overlap. */
enum { SL_ACTOR_BATCH = 192 };

/* Holds one set of teams for each slot. Between steps, `now` and `next` have equal contents. */
typedef struct sl_team_set_column {
    uint64_t *now, *next;
} sl_team_set_column;

typedef struct sl_actor_visibility {
    const sl_actors *actors;
    uint32_t words; /* One set of teams takes this many words. */
    sl_team_set_column seen;
    sl_team_set_column contact; /* These arrays are NULL if no sense gives contacts. */
    sl_holds holds;

    /* The members below describe the step in progress. */
    uint64_t *marked;  /* This bitset holds the slots to evaluate. */
    uint64_t *changed; /* This bitset holds the spawn indices of the actors to publish. */
    uint32_t changed_count;
    /* For each actor that the step removes, this has the teams that watch it die. */
    uint64_t *death_witnesses;
} sl_actor_visibility;

/* Returns the slot's set in one array of a column, or the empty set if the array is NULL. */
static inline sl_teams sl_team_set_at(const sl_actor_visibility *visibility, const uint64_t *column,
                                      uint32_t slot)
{
    return column ? sl_teams_load(column, visibility->words, slot) : (sl_teams){{0}};
}

void sl_visibility_destroy(sl_actor_visibility *visibility);

/* Grows the arrays to the actors' capacity. Those for contacts and for holds are included if they
 * exist or are asked for. Nobody may be reading the arrays. */
sightline_status sl_visibility_reserve(sl_actor_visibility *visibility, bool contacts, bool holds);

/* Marks every slot. A free slot or a source evaluates to no teams, so marking it does no harm. */
void sl_visibility_mark_all(sl_actor_visibility *visibility);

/* Starts the `death_witnesses` of the actors that the step removes from a page, with the teams that
 * would have seen each by the last frame's rules. So it must run before the step changes the
 * terrain, the spatial index or the coverage. sl_visibility_evaluate adds the new frame's. */
void sl_visibility_note_deaths(const sl_actor_visibility *visibility, const sl_rules *last,
                               uint32_t page);

/* Says which of the actors with SL_RAY_TARGET an evaluation must mark first. */
typedef enum sl_ray_marks {
    SL_MARK_NO_RAY_TARGETS,
    SL_MARK_NEAR_CHANGES,
    SL_MARK_ALL_RAY_TARGETS
} sl_ray_marks;

typedef struct sl_evaluation {
    const sl_rules *rules;
    sl_frame_ids frames;
    sl_ray_marks ray_marks;
    uint64_t expected; /* This estimates how many actors are marked, and only sizes the jobs. */
} sl_evaluation;

/* Evaluates the marked actors, fills in `next` and `changed`, and clears `marked`. */
sightline_status sl_visibility_evaluate(sl_actor_visibility *visibility, sl_dispatcher *dispatcher,
                                        const sl_evaluation *evaluation);

/* Discards what a failed step has changed. */
void sl_visibility_roll_back(sl_actor_visibility *visibility);

#endif
