/* Helpers that set up small worlds and inspect them. Each one asserts that its library calls
 * succeed, so only the test's main thread may use them. The test destroys the worlds that it
 * creates. */
#ifndef TESTS_WORLD_HELPERS_H
#define TESTS_WORLD_HELPERS_H

#include <sightline/sightline.h>

#include "support/testing.h"

/* This reach is long enough to see across any picture. */
#define FAR 1000

sightline_world *create_world(sightline_world_options options);
sightline_world *flat_world(uint32_t width, uint32_t height);

/* Creates a world from a picture of its map, in which spaces separate the rows. # is a wall, t is a
 * wall with a top of 3, a and b are regions of brush, and a digit is a height. The picture
 * overrides the size in the options. */
sightline_world *picture_world_with(sightline_world_options options, const char *picture);
sightline_world *picture_world(const char *picture);

sightline_actor_options unit(uint32_t team, int32_t x, int32_t y, int32_t reach);

/* Returns the options of an actor without sight. */
sightline_actor_options target(uint32_t team, int32_t x, int32_t y);

sightline_actor spawn(sightline_world *world, sightline_actor_options options);
void move_to(sightline_world *world, sightline_actor actor, int32_t x, int32_t y);
sightline_rect one_cell(int32_t x, int32_t y);

/* These return the options of a source at a fixed cell, and of one that follows an actor and has
 * its team. */
sightline_source_options fixed_source(uint32_t sense, uint32_t team, sightline_cell cell,
                                      int32_t reach);
sightline_source_options attached_source(uint32_t sense, sightline_actor actor, int32_t reach);
sightline_source add_source(sightline_world *world, sightline_source_options options);

/* Steps the world and runs its self-check. */
void step(sightline_world *world);

sightline_deltas deltas_of(const sightline_world *world, uint32_t team);
sightline_stats stats_of(const sightline_world *world);
sightline_memory memory_of(const sightline_world *world);
sightline_fog fog_at(const sightline_world *world, uint32_t team, int32_t x, int32_t y);
bool sees(const sightline_world *world, uint32_t team, sightline_actor actor);
bool has_contact(const sightline_world *world, uint32_t team, sightline_actor actor);

/* Compares a team's fog with a picture, in which spaces separate the rows. o is visible, - is
 * explored and . is unseen. */
void assert_fog(const sightline_world *world, uint32_t team, const char *picture);

/* Asserts that the last frame showed or hid exactly this actor for the team, and for this reason.
 */
void assert_only_actor_delta(const sightline_world *world, uint32_t team, sightline_actor actor,
                             sightline_reason reason);
void assert_no_deltas(const sightline_world *world, uint32_t team);

#endif
