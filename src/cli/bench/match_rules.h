/* These functions define the rules that the full match adds to the armies: alliances, large
 * buildings with ghosts, aircraft, stealth, detectors, radar, jammers and deaths. */
#ifndef CLI_BENCH_MATCH_RULES_H
#define CLI_BENCH_MATCH_RULES_H

#include "cli/bench/workload.h"

/* Gives random actors their traits. The armies must have been placed. */
void match_choose_traits(workload *load);

/* Lists the actors that die in this frame in `load->replaced`. */
void match_choose_deaths(workload *load);

void match_define_senses(sightline_world_options *options);

/* The first half of the teams is one alliance, and the rest are the other. Outside the full match,
 * every team is alone. The result is a number that only allies have in common. */
uint32_t scene_alliance(const bench_scene *scene, uint32_t team);

sightline_status match_form_alliances(sightline_world *world, const bench_scene *scene);

/* Sets the options that follow from an actor's traits. */
void match_apply_traits(uint32_t traits, sightline_actor_options *options);

/* Adds the detector, radar and jammer that follow an actor with these traits. */
sightline_status match_add_sources(sightline_world *world, sightline_actor actor, uint32_t traits,
                                   double cell_size);

#endif
