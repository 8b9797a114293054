/* Converts the public options of actors and sources to states, and back. The functions keep no
 * pointer to their arguments. */
#ifndef SL_WORLD_ACTOR_OPTIONS_H
#define SL_WORLD_ACTOR_OPTIONS_H

#include "world/world.h"

enum { SL_ALL_FIELDS = 2 * SIGHTLINE_SET_WATCHER - 1 };

/* Checks and converts the fields that the SIGHTLINE_SET_ flags in `fields` name. The other fields
 * of `state` must not be used. */
sightline_status sl_actor_state_from_options(const sightline_world *world,
                                             const sightline_actor_options *options,
                                             uint32_t fields, sl_actor_state *state);

sightline_status sl_source_state_from_options(const sightline_world *world,
                                              const sightline_source_options *source,
                                              sl_actor_state *state);

sightline_actor_options sl_actor_options_from_state(const sl_actor_state *state,
                                                    const sl_grid *grid);

/* Does the same for the `fields` of a source that exists, and that may follow an actor. */
sightline_status sl_source_changes_from_options(const sightline_world *world,
                                                const sightline_source_options *source,
                                                uint32_t fields, bool follows,
                                                sl_actor_state *state);

/* Returns the options of the source in a slot of a frame, which is `now` or `next`. Its `frames`
 * count from the last frame in either case. */
sightline_source_options sl_source_options_of(const sightline_world *world,
                                              const sl_actor_columns *frame, uint32_t slot);

#endif
