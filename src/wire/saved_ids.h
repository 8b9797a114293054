/* The teams' ids, for saved games: a stream of whole numbers that names no handle or slot. Saves
 * keep it, so a change to it needs a new format version. */
#ifndef SL_WIRE_SAVED_IDS_H
#define SL_WIRE_SAVED_IDS_H

#include "matrix/serialize.h"

#include <sightline/common.h>

/* With no other call on the world in progress. It first brings up to date the ids of each team
 * that has any, which may allocate; a second export of the same frame cannot fail. */
sightline_status sl_wire_export(const sightline_world *world, const sl_matrix_sink *sink);

/* Into a new world that has its actors, visibility, ghosts and revision. The stream is untrusted:
 * SIGHTLINE_ERROR_DAMAGED if it makes no sense. After a failure the world can only be destroyed. */
sightline_status sl_wire_import(sightline_world *world, const sl_matrix_source *source);

#endif
