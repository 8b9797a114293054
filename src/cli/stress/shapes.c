#include "cli/stress/shapes.h"

/* In large. It takes 20,000 moves before a step finds every phase worth a second thread, and
 * 65,536 actors in a cell before a counter needs its fifth digit. */
static const shape shapes[SHAPE_COUNT] = {
    /* name, worlds, actors, side, turns, teams, sight, huddle, churn, leaps, edits */
    {"battle", 1, 30000, 512, 8, 2, 9, 9, 0, 2, 1, 0},
    {"one cell", 1, 80000, 96, 6, 1, 2, 5, 1, 2, 0, 0},
    {"births and deaths", 1, 30000, 400, 8, 2, 5, 7, 0, 100, 1, 0},
    {"teleports", 1, 30000, 700, 8, 2, 12, 7, 0, 2, 100, 0},
    {"edits", 1, 20000, 400, 8, 2, 4, 10, 0, 2, 1, 90},
    {"hundreds of teams", 1, 8000, 200, 8, 200, 256, 8, 0, 10, 10, 1},
    {"many worlds", MOST_WORLDS, 2500, 128, 8, 2, 4, 8, 0, 10, 5, 1},
    {"melee", 1, 1000, 128, 8, 2, 4, 16, 24, 20, 5, 2},
    {"far sight", 1, 300, 400, 8, 2, 4, 80, 0, 10, 5, 3},
    {"long", 1, 400, 96, 400, 2, 6, 13, 0, 10, 3, 0},
};

shape shape_of(uint64_t seed)
{
    shape chosen = shapes[seed % SHAPE_COUNT];
    for (uint64_t size = seed / SHAPE_COUNT % SIZE_COUNT; size < SIZE_COUNT - 1; size++) {
        chosen.actors = chosen.actors / 8 + 8;
        chosen.side = chosen.side / 3 + 16;
        chosen.turns = chosen.turns / 4 + 9;
        chosen.edits = (chosen.edits + 2) / 3;
    }
    return chosen;
}
