/* What the worlds on one map share. */
#ifndef SL_SIGHT_MAP_H
#define SL_SIGHT_MAP_H

#include "sight/layers.h"

#include <pthread.h>
#include <sightline/map.h>

struct sightline_map {
    sl_layers layers;
    sl_memory memory;
    pthread_mutex_t lock; /* guards what follows */
    uint64_t holds;
};

void sl_map_hold(sightline_map *map);

#endif
