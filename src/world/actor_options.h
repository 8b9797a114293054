/* Between the public options of actors and sources, and their states. */
#ifndef SL_WORLD_ACTOR_OPTIONS_H
#define SL_WORLD_ACTOR_OPTIONS_H

#include "world/world.h"

enum { SL_ALL_FIELDS = 2 * SIGHTLINE_SET_PASSENGER - 1 };

/* Checks and converts the named fields of entry `index`, in an array of the caller's struct size.
 */
sightline_status sl_actor_state_from_options(const sightline_world *world,
                                             const sightline_actor_options *array, size_t index,
                                             uint32_t fields, sl_actor_state *state);

sightline_status sl_source_state_from_options(const sightline_world *world,
                                              const sightline_source_options *given,
                                              sl_actor_state *state);

sightline_actor_options sl_actor_options_from_state(const sl_actor_state *state,
                                                    const sl_grid *grid);

#endif
