/* A random battle for the tests of targeting. It gives the same commands to several worlds, which
 * differ in their instruction set and thread count, and which give out the same handles. */
#ifndef TESTS_QUERY_BATTLE_H
#define TESTS_QUERY_BATTLE_H

#include <sightline/sightline.h>

#include "support/random.h"

enum { BATTLE_WORLDS = 3 };

typedef struct battle_shape {
    uint32_t width, height, teams, actors;
    double cell_size; /* 0 means 1. */
    uint32_t sight;   /* No actor sees farther than this many cells. */
    /* If `camp_side` is not 0, each actor stands in one of `camps` squares of that many cells a
     * side. With `own_camps`, its team decides which. */
    uint32_t camps, camp_side;
    bool own_camps;
    /* If this is not 0, a coordinate is a whole number of such parts of a cell, so distances tie.
     */
    uint32_t parts_per_cell;
    uint32_t large_percent, largest_side;
    uint32_t air_coarseness; /* This is the coarseness of SIGHTLINE_SENSE_AIR. */
    /* This adds walls, alliances, aircraft, stealth, radar, passengers, and actors that are off the
     * map or have no team. */
    bool rules;
    /* This enables a matrix with a line of sight that blocks nothing, and leaves out the walls. */
    bool stored_matrix;
} battle_shape;

typedef struct battle {
    battle_shape shape;
    rng *random;
    sightline_world *worlds[BATTLE_WORLDS];
    sightline_actor *actors; /* This has `shape.actors` living actors, in order of spawning. */
    sightline_team_set shares_with[SIGHTLINE_MAX_TEAMS];
    uint64_t camp_seed, next_id;
} battle;

/* Creates the worlds, and steps them once. */
void battle_open(battle *game, battle_shape shape, rng *random);
void battle_close(battle *game);

/* Moves, changes and replaces some actors, changes some alliances, and steps the worlds. */
void battle_advance(battle *game);

/* Returns a random set of the kinds that the actors have, or 0. */
uint32_t battle_random_kinds(rng *random);

static inline bool team_set_has(const sightline_team_set *teams, uint32_t team)
{
    return (teams->words[team / 64] >> team % 64 & 1) != 0;
}

static inline void team_set_put(sightline_team_set *teams, uint32_t team, bool member)
{
    teams->words[team / 64] &= ~(UINT64_C(1) << team % 64);
    teams->words[team / 64] |= (uint64_t)member << team % 64;
}

#endif
