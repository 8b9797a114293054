/* A workload generates the units of a scene and their moves. The same scene gives the same moves on
 * every machine. The workload owns its arrays, and borrows the scene's terrain. */
#ifndef CLI_BENCH_WORKLOAD_H
#define CLI_BENCH_WORKLOAD_H

#include "cli/bench/scene.h"

/* A position within a cell is a whole number of subcells. A cell is this many wide. */
enum { SUBCELLS = 1000 };

/* The armies have buildings. Only the full match has the other traits, and only there does a trait
 * change an actor's options. */
enum {
    TRAIT_BUILDING = 1 << 0,
    TRAIT_AIRCRAFT = 1 << 1,
    TRAIT_CLOAKED = 1 << 2,
    TRAIT_DETECTOR = 1 << 3,
    TRAIT_MOBILE_RADAR = 1 << 4,
    TRAIT_RADAR_TOWER = 1 << 5,
    TRAIT_JAMMER = 1 << 6
};

typedef struct workload_unit {
    sightline_cell cell;
    uint16_t subcell[2]; /* These are x and y within the cell. */
    uint16_t team;
    uint16_t deaths; /* The unit has been replaced this many times, modulo 65536. */
    uint8_t traits;
    uint8_t heading; /* A wandering unit walks in this one of 8 directions. */
    uint8_t steps;   /* A wandering unit takes this many more steps before it turns. */
} workload_unit;

typedef struct armies armies;

typedef struct workload {
    bench_scene scene;
    sightline_rect bounds; /* Wandering units stay inside this rectangle. */
    armies *armies;        /* This is NULL if the units wander. */
    workload_unit *units;  /* The units are first spawned in this order, unrelated to position. */
    /* These units changed cell in this frame. For wandering units, the indices ascend. */
    uint32_t *moved;
    uint32_t moved_count;
    /* These units died in this frame. A new actor with the same traits takes the place of each. */
    uint32_t *replaced;
    uint32_t replaced_count;
    uint64_t frame;
    uint64_t random;
} workload;

/* Places the units. Returns SIGHTLINE_ERROR_ARGUMENT if every cell is a wall. The workload must
 * be destroyed even after a failure. */
sightline_status workload_create(workload *load, const bench_scene *scene);

/* Moves the units for the next frame. A unit that is walled in stays, and is not listed in
 * `moved`. */
void workload_advance(workload *load);

/* Returns the id of the unit's actor. The id modulo the number of units is the unit's index. */
uint64_t workload_id(const workload *load, uint32_t unit);

/* These two functions return world units. */
double workload_sight(const workload *load, uint32_t unit);
sightline_point workload_position(const workload *load, uint32_t unit);

void workload_destroy(workload *load);

#endif
