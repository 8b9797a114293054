/* A map is the terrain that several worlds share. Its layers never change after it is created.
 *
 * The map is reference counted: the user has one reference, and each world's terrain has one. It
 * also owns the lookup tables of the field-of-view kernels, so that its worlds build them once. */
#ifndef SL_TERRAIN_MAP_H
#define SL_TERRAIN_MAP_H

#include "platform/sync.h"
#include "terrain/layers.h"

#include <sightline/map.h>

/* sl_fov_prepare builds each table when a world first needs it. A table is one allocation, which is
 * NULL until then and never changes afterwards. The types are defined in src/fov. */
typedef struct sl_fov_tables {
    struct sl_r16_tables *r16;
    struct sl_r32_masks *r32_masks;
    struct sl_r32_nibbles *r32_nibbles;
    struct sl_ray_table **ray_tables;
    size_t ray_table_count; /* Only this many entries of `ray_tables` may be read. */
} sl_fov_tables;

struct sightline_map {
    sl_layers layers;
    uint64_t checksum; /* A save that omits the map names it by this; see docs/saves.md. */
    sl_memory memory;
    sl_mutex lock; /* The lock guards the two members below. */
    uint64_t references;
    sl_fov_tables tables;
};

/* Adds a reference, which sightline_map_release drops. Any thread may call either function. */
void sl_map_retain(sightline_map *map);

uint32_t sl_map_width(const sightline_map *map);
uint32_t sl_map_height(const sightline_map *map);

/* Returns true if the map has no wall, height or brush at all. */
bool sl_map_is_blank(const sightline_map *map);

#endif
