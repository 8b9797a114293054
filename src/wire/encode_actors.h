/* These functions write the part of a packet that lists actors, ghosts and contacts. The changes
 * are a list of losses and a list of gains for each, and a snapshot has only the gains. */
#ifndef SL_WIRE_ENCODE_ACTORS_H
#define SL_WIRE_ENCODE_ACTORS_H

#include "wire/id_lists.h"

/* Sets `*bound` to the most bytes that sl_write_actors can write, and makes room for its scratch
 * memory. The lists must be up to date, and a snapshot needs their `known`. */
sightline_status sl_plan_actors(sl_team_ids *ids, const sl_id_lists *lists, bool snapshot,
                                size_t *bound);

/* Writes the lists, and returns the address after them. */
uint8_t *sl_write_actors(uint8_t *out, sl_team_ids *ids, const sl_id_lists *lists, bool snapshot);

#endif
