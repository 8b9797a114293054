/* Makes up lines of a scenario. C leaves the order of a call's arguments open, so no call here has
 * two that roll the dice: a seed must give the same game from every compiler. */
#ifndef CLI_STRESS_AUTHOR_H
#define CLI_STRESS_AUTHOR_H

#include "cli/common/random.h"
#include "cli/stress/shapes.h"

#include <sightline/common.h>

#include <stdio.h>

/* Places are whole quarters of a cell, so that their positions are exact in binary and in text. */
enum { QUARTERS = 4 };

typedef struct place {
    int32_t x, y;
} place;

enum { RULE_COUNT = 15, SOURCE_IDS = 32 };

typedef struct author {
    FILE *out;
    uint64_t dice;
    shape shape;
    uint32_t width, height, teams;
    double cell_size;
    bool pairs;
    bool paced;                 /* set by a change of the matrix's pace */
    uint32_t usage[RULE_COUNT]; /* the actors, in percent, that have each rule */
    sightline_cell huddle;      /* its corner */
    bool sources[SOURCE_IDS];   /* the ids in use */
} author;

static inline uint32_t roll(author *self, uint32_t bound)
{
    return random_below(&self->dice, bound);
}

static inline bool chance(author *self, uint32_t percent)
{
    return roll(self, 100) < percent;
}

static inline sightline_point place_position(place at, double cell_size)
{
    return (sightline_point){at.x * cell_size / QUARTERS, at.y * cell_size / QUARTERS};
}

/* Decides the rules and writes the settings. The author needs only `out`, `dice` and `shape`. */
void author_settings(author *self);

/* In the huddle if there is one; else anywhere, and now and then off the map. */
place author_place(author *self);

/* Each writes one line. `actor` must be alive, except for a spawn. */
void author_spawn(author *self, uint32_t actor, place at);
void author_set(author *self, uint32_t actor);
void author_edit(author *self);
void author_other(author *self, uint32_t actor);

#endif
