/* What the worlds on one map share. */
#ifndef SL_TERRAIN_MAP_H
#define SL_TERRAIN_MAP_H

#include "platform/thread.h"
#include "terrain/layers.h"
#include "fov/shadow_tables.h"
#include "fov/ray_table.h"

#include <sightline/map.h>

struct sightline_map {
    sl_layers layers;
    sl_memory memory;
    pthread_mutex_t lock; /* guards what follows */
    uint64_t holds;
    sl_shadows shadows;
    sl_tour *tours; /* by sl_tour_number; the list and each tour wait until needed */
};

void sl_map_hold(sightline_map *map);

/* Builds a table unless the map has it. `shadows` gets all that it has by now,
 * to be read without the lock for as long as the hold lasts. */
sightline_status sl_map_shadows(sightline_map *map, sl_shadow_table table, sl_shadows *shadows);

/* Builds the tours up to a radius. They may then be read without the lock. */
sightline_status sl_map_tours(sightline_map *map, int32_t radius);

#endif
