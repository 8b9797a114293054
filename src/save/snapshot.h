/* A snapshot is the save with which a recording starts. sightline_world_load reads it. */
#ifndef SL_SAVE_SNAPSHOT_H
#define SL_SAVE_SNAPSHOT_H

#include "save/byte_writer.h"

#include <sightline/world.h>

/* Writes the last frame to an empty writer, even while commands are queued. The save has no wire
 * ids, so writing it neither allocates nor changes the world. If the writer is too small, it only
 * learns the size. */
void sl_save_snapshot(sl_writer *out, const sightline_world *world, bool with_matrix);

#endif
