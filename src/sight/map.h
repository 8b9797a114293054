/* What the worlds on one map share. */
#ifndef SL_SIGHT_MAP_H
#define SL_SIGHT_MAP_H

#include "sight/layers.h"
#include "sight/shadows.h"

#include <pthread.h>
#include <sightline/map.h>

struct sightline_map {
    sl_layers layers;
    sl_memory memory;
    pthread_mutex_t lock; /* guards what follows */
    uint64_t holds;
    sl_shadows shadows;
};

void sl_map_hold(sightline_map *map);

/* Builds the near or the far table unless the map has it. `shadows` gets all that it has by now,
 * to be read without the lock for as long as the hold lasts. */
sightline_status sl_map_shadows(sightline_map *map, bool near, sl_shadows *shadows);

#endif
