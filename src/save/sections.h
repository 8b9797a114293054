/* These functions write and read the sections of a save. save.c calls them in this order, and
 * docs/saves.md defines the bytes. What a world can compute again, such as footprints and counters,
 * is not saved. A loader takes untrusted bytes, and returns SIGHTLINE_ERROR_DAMAGED if they are
 * invalid. After any failure the caller must destroy the partly loaded world. A function whose name
 * ends in `_bound` returns at least as many bytes as its sections take, without writing them. */
#ifndef SL_SAVE_SECTIONS_H
#define SL_SAVE_SECTIONS_H

#include "base/byte_reader.h"
#include "save/byte_writer.h"
#include "world/world.h"

/* A loaded frame number is at most this, so that adding a timer to it cannot overflow. */
#define SL_LAST_FRAME (UINT64_C(1) << 62)

/* This is the format that is written. Every earlier one is still read. */
enum { SL_SAVE_FORMAT = 2 };

/* If the map is `omitted`, its checksum is saved in its place. */
uint64_t sl_map_bound(const sightline_map *map, bool omitted);
void sl_save_map(sl_writer *out, const sightline_map *map, bool omitted);

/* If `options->map` is set, checks that it equals the saved map. Otherwise creates `*created`,
 * which the caller must release. */
sightline_status sl_load_map(sl_reader *in, uint32_t format, const sightline_world_options *options,
                             sightline_map **created);

uint64_t sl_edits_bound(const sightline_world *world);
void sl_save_edits(sl_writer *out, const sightline_world *world);
sightline_status sl_load_edits(sl_reader *in, sightline_world *world);

/* These two loaders leave pending changes, which the caller applies with a refresh. The team
 * commands are those that restore shared vision, revealed and explored maps, and holds. */
uint64_t sl_actors_bound(const sightline_world *world);
void sl_save_actors(sl_writer *out, const sightline_world *world);
sightline_status sl_load_actors(sl_reader *in, uint32_t format, sightline_world *world);
uint64_t sl_team_commands_bound(const sightline_world *world);
void sl_save_team_commands(sl_writer *out, const sightline_world *world);
sightline_status sl_load_team_commands(sl_reader *in, uint32_t format, sightline_world *world);

/* This section holds each team's explored cells and ghosts. It is loaded after the refresh. */
uint64_t sl_team_knowledge_bound(const sightline_world *world);
void sl_save_team_knowledge(sl_writer *out, const sightline_world *world);
sightline_status sl_load_team_knowledge(sl_reader *in, uint32_t format, sightline_world *world);

/* Saving the wire ids first brings them up to date, which may allocate. They are loaded last, when
 * the world has its visible actors and its ghosts. */
uint64_t sl_wire_ids_bound(const sightline_world *world);
sightline_status sl_save_wire_ids(sl_writer *out, sightline_world *world);
sightline_status sl_load_wire_ids(sl_reader *in, uint32_t format, sightline_world *world);

/* These two functions write and read one team number, which may be SIGHTLINE_TEAM_NONE. */
void sl_save_team(sl_writer *out, uint16_t team);
uint16_t sl_load_team(sl_reader *in, const sightline_world *world);

#endif
