/* Between the public options of actors and sources, and their states. */
#ifndef SL_WORLD_DESCRIBE_H
#define SL_WORLD_DESCRIBE_H

#include "world/world.h"

enum { SL_ALL_FIELDS = 2 * SIGHTLINE_SET_PASSENGER - 1 };

/* Checks and converts the named fields of entry `index`, in an array of the caller's struct size.
 */
sightline_status sl_describe_actor(const sightline_world *world,
                                   const sightline_actor_options *array, size_t index,
                                   uint32_t fields, sl_state *state);

sightline_status sl_describe_source(const sightline_world *world,
                                    const sightline_source_options *given, sl_state *state);

sightline_actor_options sl_actor_options_of(const sl_state *state, const sl_grid *grid);

#endif
