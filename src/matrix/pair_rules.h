/* The rules of "The visibility matrix" in docs/rules.md, for one pair of actors.
 *
 * Each function depends only on its arguments, so any number of threads may call them at once. They
 * read `range`, `who` and `rules` of the options, and never call a callback. `a` and `b` are two
 * different slots. A slot without a living actor on the map is in range of nothing. */
#ifndef SL_MATRIX_PAIR_RULES_H
#define SL_MATRIX_PAIR_RULES_H

#include "matrix/scene.h"

#include <sightline/pairs.h>

/* A pair's answer has a bit for each direction. Where an answer is stored, a was spawned first. */
enum { SL_A_SEES_B = 1, SL_B_SEES_A = 2, SL_BOTH_SEE = 3 };

/* Returns the answer for the same actors in the other order. */
static inline uint32_t sl_pair_reversed(uint32_t answer)
{
    return (answer & SL_A_SEES_B) << 1 | (answer & SL_B_SEES_A) >> 1;
}

/* Returns whether the option `who` keeps the pair. */
static inline bool sl_pair_is_kept(const sightline_pair_options *options, const sl_scene *scene,
                                   uint32_t a, uint32_t b)
{
    if (options->who == SIGHTLINE_PAIR_WHO_ALL) {
        return true;
    }
    const sl_hot_fields *hot = scene->columns.hot;
    return options->who == SIGHTLINE_PAIR_WHO_ENEMIES
               ? sl_are_enemies(scene->rules->sharing, hot[a].team, hot[b].team)
               : ((hot[a].flags | hot[b].flags) & SL_WATCHER) != 0;
}

/* Returns the teams with which `who` may keep the pairs of an actor of that team. */
static inline sl_teams sl_pair_kept_teams(const sightline_pair_options *options,
                                          const sl_scene *scene, uint32_t team)
{
    const sl_sharing *sharing = scene->rules->sharing;
    return options->who == SIGHTLINE_PAIR_WHO_ENEMIES ? sl_enemies_of(sharing, team)
                                                      : sharing->all_teams;
}

/* Returns whether an actor can see or be seen at all. */
static inline bool sl_pair_takes_part(const sl_actor_state *actor)
{
    return sl_is_actor_on_map(actor) && (actor->flags & SL_PASSENGER) == 0;
}

/* These three return directions of a pair, or 0 if `who` leaves it out. Each gives a subset of the
 * one before it.
 *
 *   in_range       Only distance counts. A pair with such a direction has a record.
 *   unobstructed   Stealth and kinds count too, but not terrain, blockers or cones. The game's
 *                  `line_of_sight` receives these directions.
 *   answer         Every rule counts. */
uint32_t sl_pair_in_range(const sightline_pair_options *options, const sl_scene *scene, uint32_t a,
                          uint32_t b);
uint32_t sl_pair_unobstructed(const sightline_pair_options *options, const sl_scene *scene,
                              uint32_t a, uint32_t b);
uint32_t sl_pair_answer(const sightline_pair_options *options, const sl_scene *scene, uint32_t a,
                        uint32_t b);

/* Returns one direction of sl_pair_answer, whether or not `who` keeps the pair. */
bool sl_pair_sees(const sightline_pair_options *options, const sl_scene *scene, uint32_t viewer,
                  uint32_t target);

/* Returns whether the viewer is a watcher and sees the target, in a pair that `who` keeps. */
static inline bool sl_pair_is_sighting(const sightline_pair_options *options, const sl_scene *scene,
                                       uint32_t viewer, uint32_t target)
{
    return sl_slot_is_watcher(&scene->columns, viewer) &&
           sl_pair_is_kept(options, scene, viewer, target) &&
           sl_pair_sees(options, scene, viewer, target);
}

/* Visits every actor whose pair with this one may be kept and in range, and maybe the actor itself.
 * It visits each once, in no fixed order. The range must be that of sight. */
void sl_pair_visit_candidates(const sightline_pair_options *options, const sl_scene *scene,
                              uint32_t slot, sl_slot_visitor *visit, void *context);

/* Returns the set of senses, other than sight, through which a viewer may see an actor of these
 * kinds. Under the rules of the game, those are the see senses that go with sight and find it. */
uint32_t sl_pair_extra_senses(const sightline_pair_options *options, const sl_scene *scene,
                              uint32_t kinds);

/* Returns whether seeing the target may depend on what the viewer's team sees. */
bool sl_pair_depends_on_team(const sightline_pair_options *options, const sl_actor_state *target);

/* Between two actors of the same symmetry class, sight's line is clear in both directions or in
 * neither, and nothing else but range and `who` matters. One ray then answers for the pair. The
 * class depends on the terrain in the actor's cell. An actor that is in no class has
 * SL_ASYMMETRIC. */
enum { SL_ASYMMETRIC = 0 };
uint32_t sl_pair_symmetry_class(const sightline_pair_options *options, const sl_scene *scene,
                                uint32_t slot);

#endif
