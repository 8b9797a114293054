/* The kinds of game that stress plays. A seed decides the shape, the size and all the rest. */
#ifndef CLI_STRESS_SHAPES_H
#define CLI_STRESS_SHAPES_H

#include <stdint.h>

enum { SHAPE_COUNT = 10, SIZE_COUNT = 3, MOST_WORLDS = 12 };

typedef struct shape {
    const char *name;
    uint32_t worlds, actors, side, turns;
    uint32_t least_teams, most_teams;
    uint32_t sight;  /* the greatest, in cells */
    uint32_t huddle; /* all stand in a square of this side, which wanders; 0 is the whole map */
    uint32_t churn;  /* the most actors, in percent, that are born or die in a turn */
    uint32_t leaps;  /* the moves, in percent, that go anywhere */
    uint32_t edits;  /* of terrain, in a turn; 0 is one now and then */
} shape;

/* Seeds 0 to 9 are each shape in small, 10 to 19 in middling and 20 to 29 in large, and so on. */
shape shape_of(uint64_t seed);

#endif
