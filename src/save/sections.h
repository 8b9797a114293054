/* The parts of a save, in their order; docs/saves.md gives the bytes. Each file writes a part and
 * reads it back. What a world can work out again, such as footprints and counters, is not saved. */
#ifndef SL_SAVE_SECTIONS_H
#define SL_SAVE_SECTIONS_H

#include "save/byte_writer.h"
#include "world/world.h"

/* No frame number comes near this, so adding a timer to one cannot wrap. */
#define SL_LAST_FRAME (UINT64_C(1) << 62)

void sl_save_map(sl_scribe *out, const sightline_map *map);

/* Checks `options->map` against the save or, if that is NULL, makes `*made`. */
sightline_status sl_load_map(sl_reading *in, const sightline_world_options *options,
                             sightline_map **made);

void sl_save_edits(sl_scribe *out, const sightline_world *world);
sightline_status sl_load_edits(sl_reading *in, sightline_world *world);

/* Loading these two leaves commands for a refresh to apply. */
void sl_save_actors(sl_scribe *out, const sightline_world *world);
sightline_status sl_load_actors(sl_reading *in, sightline_world *world);
void sl_save_orders(sl_scribe *out, const sightline_world *world);
sightline_status sl_load_orders(sl_reading *in, sightline_world *world);

/* What the teams remember. It is loaded after that refresh. */
void sl_save_memories(sl_scribe *out, const sightline_world *world);
sightline_status sl_load_memories(sl_reading *in, sightline_world *world);

/* A team or none. */
void sl_save_team(sl_scribe *out, uint16_t team);
uint16_t sl_load_team(sl_reading *in, const sightline_world *world);

#endif
