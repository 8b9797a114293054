/* The table of the shapes of stress games. */
#include "cli/stress/shapes.h"

enum { SIZE_COUNT = 3 };

/* The table gives the large size. A step needs about 20,000 moves before every phase uses a second
 * thread, and a cell needs 65,536 viewers before its counter grows past 16 bits. */
static const stress_shape shapes[STRESS_SHAPE_COUNT] = {
    /* name, worlds, actors, side, turns, teams (min, max), radius, crowd, churn, teleport, edits */
    {"battle", 1, 30000, 512, 8, 2, 9, 9, 0, 2, 1, 0},
    {"one cell", 1, 80000, 96, 6, 1, 2, 5, 1, 2, 100, 0},
    {"births and deaths", 1, 30000, 400, 8, 2, 5, 7, 0, 100, 1, 0},
    {"teleports", 1, 30000, 700, 8, 2, 12, 7, 0, 2, 100, 0},
    {"edits", 1, 20000, 400, 8, 2, 4, 10, 0, 2, 1, 90},
    {"hundreds of teams", 1, 8000, 200, 8, 200, 256, 8, 0, 10, 10, 1},
    {"many worlds", STRESS_MAX_WORLDS, 2500, 128, 8, 2, 4, 8, 0, 10, 5, 1},
    {"melee", 1, 1000, 128, 8, 2, 4, 16, 24, 20, 5, 2},
    {"far sight", 1, 300, 400, 8, 2, 4, 80, 0, 10, 5, 3},
    {"long", 1, 400, 96, 400, 2, 6, 13, 0, 10, 3, 0},
};

stress_shape stress_shape_of(uint64_t seed)
{
    stress_shape shape = shapes[seed % STRESS_SHAPE_COUNT];
    for (uint64_t size = seed / STRESS_SHAPE_COUNT % SIZE_COUNT; size < SIZE_COUNT - 1; size++) {
        shape.actors = shape.actors / 8 + 8;
        shape.max_side = shape.max_side / 3 + 16;
        shape.turns = shape.turns / 4 + 9;
        shape.edits = (shape.edits + 2) / 3;
    }
    return shape;
}
