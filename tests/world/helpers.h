/* Short words for setting up small scenes and looking at them. Each asserts that its calls work. */
#ifndef TESTS_WORLD_HELPERS_H
#define TESTS_WORLD_HELPERS_H

#include <sightline/sightline.h>

#include "support/testing.h"

/* Enough to reach across any drawn map. */
#define FAR 1000

sightline_world *create_world(sightline_world_options options);
sightline_world *flat_world(uint32_t width, uint32_t height);

/* Spaces part the rows. # is a wall, t a wall with a top of 3, a and b are regions of brush, and a
 * digit is a height. The options' size is ignored. */
sightline_world *picture_world_with(sightline_world_options options, const char *picture);
sightline_world *picture_world(const char *picture);

sightline_actor_options unit(uint32_t team, int32_t x, int32_t y, int32_t reach);

/* A unit without sight. */
sightline_actor_options target(uint32_t team, int32_t x, int32_t y);

sightline_actor spawn(sightline_world *world, sightline_actor_options options);
void move_to(sightline_world *world, sightline_actor actor, int32_t x, int32_t y);
sightline_rect one_cell(int32_t x, int32_t y);

/* A source that stands still, and one that follows an actor for that actor's team. */
sightline_source_options fixed_source(uint32_t sense, uint32_t team, sightline_cell cell,
                                      int32_t reach);
sightline_source_options attached_source(uint32_t sense, sightline_actor actor, int32_t reach);
sightline_source add_source(sightline_world *world, sightline_source_options options);

/* Steps, and runs the self-check. */
void step(sightline_world *world);

sightline_deltas deltas_of(const sightline_world *world, uint32_t team);
sightline_stats stats_of(const sightline_world *world);
sightline_memory memory_of(const sightline_world *world);
sightline_fog fog_at(const sightline_world *world, uint32_t team, int32_t x, int32_t y);
bool sees(const sightline_world *world, uint32_t team, sightline_actor actor);
bool has_contact(const sightline_world *world, uint32_t team, sightline_actor actor);

/* Spaces part the rows. o is visible, - explored and . unseen. */
void assert_fog(const sightline_world *world, uint32_t team, const char *picture);

/* The actor is the only one that the last frame showed to the team or hid from it. */
void assert_only_actor_delta(const sightline_world *world, uint32_t team, sightline_actor actor,
                             sightline_reason reason);
void assert_no_deltas(const sightline_world *world, uint32_t team);

#endif
