/* The shapes of the games that `sightline stress` plays. Each shape is a worst case for some part
 * of the library, and comes in three sizes. */
#ifndef CLI_STRESS_SHAPES_H
#define CLI_STRESS_SHAPES_H

#include <stdint.h>

enum { STRESS_SHAPE_COUNT = 10, STRESS_MAX_WORLDS = 12 };

typedef struct stress_shape {
    const char *name;
    uint32_t worlds; /* The worlds of a game share one map and one pool. */
    uint32_t actors, max_side;
    uint32_t turns; /* A turn is a step or a refresh. */
    uint32_t min_teams, max_teams;
    /* These members have the same meaning as in game_shape. */
    uint32_t radius, crowd_side, churn_percent, teleport_percent, edits;
} stress_shape;

/* The seed's last digit chooses the shape. Seeds 0 to 9 give the small size, 10 to 19 the medium
 * size and 20 to 29 the large size, and then the sizes repeat. */
stress_shape stress_shape_of(uint64_t seed);

#endif
