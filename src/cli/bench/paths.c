#include "cli/bench/paths.h"

#include "platform/assert.h"

#include <stdlib.h>

/* The costs of the two steps are whole numbers whose ratio is near the square root of 2. A wall has
 * the lowest cost of all, so no step ever improves it. */
enum { WALL = 0, GOAL_COST = 1, STRAIGHT_COST = 5, DIAGONAL_COST = 7 };
#define UNREACHED UINT32_MAX

static uint32_t index_of(const path_finder *finder, sightline_cell cell)
{
    return (uint32_t)(cell.y + 1) * finder->pitch + (uint32_t)(cell.x + 1);
}

static uint32_t neighbour(const path_finder *finder, uint32_t index, uint32_t heading)
{
    return index + (uint32_t)finder->neighbours[heading % HEADINGS];
}

static bool cuts_corner(const path_finder *finder, uint32_t index, uint32_t heading)
{
    return heading % 2 == 1 && (finder->costs[neighbour(finder, index, heading - 1)] == WALL ||
                                finder->costs[neighbour(finder, index, heading + 1)] == WALL);
}

/* Runs Dijkstra's algorithm from `goal` over the unreached cells, and returns how many it reached.
 * With only two costs of a step, one first-in, first-out queue for each replaces the heap. A cell
 * enters each queue at most once. */
static uint32_t search(path_finder *finder, uint32_t goal)
{
    uint32_t *costs = finder->costs;
    uint32_t *straight = finder->straight_queue;
    uint32_t *diagonal = finder->diagonal_queue;
    uint32_t *straight_end = straight;
    uint32_t *diagonal_end = diagonal;
    uint32_t reached = 1;
    costs[goal] = GOAL_COST;
    *straight_end++ = goal;
    while (straight < straight_end || diagonal < diagonal_end) {
        bool takes_straight = diagonal == diagonal_end ||
                              (straight < straight_end && costs[*straight] <= costs[*diagonal]);
        uint32_t index = takes_straight ? *straight++ : *diagonal++;
        uint32_t cost = costs[index];
        for (uint32_t heading = 0; heading < HEADINGS; heading += 2) {
            uint32_t next = neighbour(finder, index, heading);
            if (costs[next] > cost + STRAIGHT_COST) {
                reached += costs[next] == UNREACHED;
                costs[next] = cost + STRAIGHT_COST;
                *straight_end++ = next;
            }
            next = neighbour(finder, index, heading + 1);
            if (costs[next] > cost + DIAGONAL_COST && !cuts_corner(finder, index, heading + 1)) {
                reached += costs[next] == UNREACHED;
                costs[next] = cost + DIAGONAL_COST;
                *diagonal_end++ = next;
            }
        }
    }
    return reached;
}

static void find_mainland(path_finder *finder, uint32_t grid_size)
{
    uint32_t largest = 0;
    uint32_t origin = 0;
    for (uint32_t index = 0; index < grid_size; index++) {
        uint32_t reached = finder->costs[index] == UNREACHED ? search(finder, index) : 0;
        if (reached > largest) {
            largest = reached;
            origin = index;
        }
    }
    if (largest == 0) {
        return;
    }
    for (uint32_t index = 0; index < grid_size; index++) {
        finder->costs[index] = finder->costs[index] == WALL ? WALL : UNREACHED;
    }
    search(finder, origin);
    for (uint32_t index = 0; index < grid_size; index++) {
        if (finder->costs[index] != WALL && finder->costs[index] != UNREACHED) {
            finder->mainland[finder->mainland_count++] = index;
        }
    }
}

sightline_status path_finder_create(path_finder *finder, const terrain_data *terrain)
{
    uint32_t pitch = terrain->width + 2;
    uint32_t grid_size = pitch * (terrain->height + 2);
    *finder = (path_finder){.costs = calloc(grid_size, sizeof(uint32_t)),
                            .pitch = pitch,
                            .straight_queue = calloc(grid_size, sizeof(uint32_t)),
                            .diagonal_queue = calloc(grid_size, sizeof(uint32_t)),
                            .mainland = calloc(grid_size, sizeof(uint32_t))};
    if (!finder->costs || !finder->straight_queue || !finder->diagonal_queue || !finder->mainland) {
        return SIGHTLINE_ERROR_MEMORY;
    }
    for (uint32_t heading = 0; heading < HEADINGS; heading++) {
        sightline_cell step = heading_step(heading);
        finder->neighbours[heading] = step.y * (int32_t)pitch + step.x;
    }
    for (int32_t y = 0; y < (int32_t)terrain->height; y++) {
        for (int32_t x = 0; x < (int32_t)terrain->width; x++) {
            sightline_cell cell = {x, y};
            bool is_wall = terrain->walls[terrain_index(terrain, cell)];
            finder->costs[index_of(finder, cell)] = is_wall ? WALL : UNREACHED;
        }
    }
    find_mainland(finder, grid_size);
    return SIGHTLINE_OK;
}

sightline_cell path_finder_cell(const path_finder *finder, uint32_t index)
{
    SL_ASSERT(index < finder->mainland_count);
    uint32_t at = finder->mainland[index];
    return (sightline_cell){(int32_t)(at % finder->pitch) - 1, (int32_t)(at / finder->pitch) - 1};
}

void path_finder_set_goal(path_finder *finder, sightline_cell goal)
{
    for (uint32_t i = 0; i < finder->mainland_count; i++) {
        finder->costs[finder->mainland[i]] = UNREACHED;
    }
    search(finder, index_of(finder, goal));
}

static bool leads_to_goal(const path_finder *finder, uint32_t index, uint32_t heading)
{
    uint32_t cost = finder->costs[neighbour(finder, index, heading)];
    return cost != WALL && !cuts_corner(finder, index, heading) &&
           cost + (heading % 2 ? DIAGONAL_COST : STRAIGHT_COST) == finder->costs[index];
}

uint32_t path_finder_trace(const path_finder *finder, sightline_cell start, uint8_t *headings)
{
    uint32_t index = index_of(finder, start);
    SL_ASSERT(finder->costs[index] != WALL && finder->costs[index] != UNREACHED);
    /* The first heading to try varies with the start, so that paths favour no direction. */
    uint32_t heading = index % HEADINGS;
    uint32_t steps = 0;
    for (; finder->costs[index] != GOAL_COST; steps++) {
        /* Of several shortest paths, this takes one that keeps its heading while it can. */
        while (!leads_to_goal(finder, index, heading)) {
            heading = (heading + 1) % HEADINGS;
        }
        if (headings) {
            headings[steps] = (uint8_t)heading;
        }
        index = neighbour(finder, index, heading);
    }
    return steps;
}

void path_finder_destroy(path_finder *finder)
{
    free(finder->costs);
    free(finder->straight_queue);
    free(finder->diagonal_queue);
    free(finder->mainland);
    *finder = (path_finder){0};
}
