#include "baselines/counters.h"

#include "harness/fatal.h"

counters counters_create(const bench_scene *scene, int32_t margin)
{
    counters grid = {.width = (int32_t)scene->terrain->width,
                     .height = (int32_t)scene->terrain->height,
                     .margin = margin,
                     .teams = scene->world.teams};
    grid.stride = grid.width + 2 * margin;
    grid.team_stride = grid.stride * (grid.height + 2 * margin);
    grid.cells = must_allocate((size_t)grid.team_stride * grid.teams, sizeof *grid.cells);
    return grid;
}

uint64_t counters_hash(const void *state)
{
    const counters *grid = state;
    uint64_t hash = 0;
    for (uint32_t team = 0; team < grid->teams; team++) {
        for (int32_t y = 0; y < grid->height; y++) {
            for (int32_t x = 0; x < grid->width; x++) {
                hash += *counters_at(grid, team, x, y) ? fog_hash_term(team, x, y) : 0;
            }
        }
    }
    return hash;
}
