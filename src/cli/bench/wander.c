#include "cli/bench/wander.h"

#include "cli/bench/paths.h"
#include "cli/common/random.h"
#include "platform/assert.h"

#include <math.h>

enum {
    MIN_STEPS = 4, /* A unit keeps its heading for MIN_STEPS to MAX_STEPS steps. */
    MAX_STEPS = 32,
    BATTLE_UNITS_PER_CELL = 2,
    BATTLE_MIN_CELLS = 64
};

static bool is_free(const workload *load, sightline_cell cell)
{
    const sightline_rect *bounds = &load->bounds;
    return cell.x >= bounds->x0 && cell.x <= bounds->x1 && cell.y >= bounds->y0 &&
           cell.y <= bounds->y1 &&
           !load->scene.terrain->walls[terrain_index(load->scene.terrain, cell)];
}

static uint32_t count_free(const workload *load)
{
    uint32_t count = 0;
    for (int32_t y = load->bounds.y0; y <= load->bounds.y1; y++) {
        for (int32_t x = load->bounds.x0; x <= load->bounds.x1; x++) {
            count += is_free(load, (sightline_cell){x, y});
        }
    }
    return count;
}

/* Returns the square that reaches `half` cells from the middle of the map, clipped to the
 * map. */
static sightline_rect middle_square(const terrain_data *terrain, int32_t half)
{
    int32_t width = (int32_t)terrain->width;
    int32_t height = (int32_t)terrain->height;
    int32_t x = width / 2;
    int32_t y = height / 2;
    return (sightline_rect){x > half ? x - half : 0, y > half ? y - half : 0,
                            x + half < width ? x + half : width - 1,
                            y + half < height ? y + half : height - 1};
}

/* Scattered units use the whole map. A battle's square grows until it has enough free cells. */
static void choose_bounds(workload *load)
{
    uint32_t wanted = load->scene.units / BATTLE_UNITS_PER_CELL;
    if (wanted < BATTLE_MIN_CELLS) {
        wanted = BATTLE_MIN_CELLS;
    }
    int32_t half = load->scene.layout == LAYOUT_BATTLE ? 0 : SIGHTLINE_MAX_SIDE;
    load->bounds = middle_square(load->scene.terrain, half);
    while (half < SIGHTLINE_MAX_SIDE && count_free(load) < wanted) {
        half += 1 + half / 16;
        load->bounds = middle_square(load->scene.terrain, half);
    }
}

/* Spreads the units evenly over the free cells in one pass, and then shuffles their order. */
static void scatter(workload *load, uint32_t free_cells)
{
    uint32_t count = load->scene.units;
    uint32_t placed = 0;
    uint32_t each = count / free_cells;
    uint32_t remainder = count % free_cells;
    for (int32_t y = load->bounds.y0; y <= load->bounds.y1; y++) {
        for (int32_t x = load->bounds.x0; x <= load->bounds.x1; x++) {
            sightline_cell cell = {x, y};
            if (!is_free(load, cell)) {
                continue;
            }
            bool extra = random_below(&load->random, free_cells--) < remainder;
            remainder -= extra;
            for (uint32_t i = 0; i < each + extra; i++) {
                load->units[placed++].cell = cell;
            }
        }
    }
    SL_ASSERT(placed == count);
    for (uint32_t left = count; left > 1; left--) {
        workload_unit *other = &load->units[random_below(&load->random, left)];
        workload_unit last = load->units[left - 1];
        load->units[left - 1] = *other;
        *other = last;
    }
}

sightline_status wander_place(workload *load)
{
    choose_bounds(load);
    uint32_t free_cells = count_free(load);
    if (free_cells == 0) {
        return SIGHTLINE_ERROR_ARGUMENT;
    }
    scatter(load, free_cells);
    for (uint32_t i = 0; i < load->scene.units; i++) {
        workload_unit *unit = &load->units[i];
        unit->team = (uint16_t)(i % load->scene.world.teams);
        unit->subcell[0] = SUBCELLS / 2;
        unit->subcell[1] = SUBCELLS / 2;
    }
    return SIGHTLINE_OK;
}

static bool try_step(const workload *load, workload_unit *unit)
{
    sightline_cell step = heading_step(unit->heading);
    sightline_cell next = {unit->cell.x + step.x, unit->cell.y + step.y};
    if (!is_free(load, next)) {
        return false;
    }
    unit->cell = next;
    unit->steps--;
    return true;
}

static bool step_unit(workload *load, workload_unit *unit)
{
    if (unit->steps > 0 && try_step(load, unit)) {
        return true;
    }
    uint32_t first = random_below(&load->random, HEADINGS);
    unit->steps = (uint8_t)(MIN_STEPS + random_below(&load->random, MAX_STEPS - MIN_STEPS + 1));
    for (uint32_t turn = 0; turn < HEADINGS; turn++) {
        unit->heading = (uint8_t)((first + turn) % HEADINGS);
        if (try_step(load, unit)) {
            return true;
        }
    }
    return false;
}

/* Returns how many units should move in this frame. Fractions carry over, so 0.5% of 100 units
 * is one move in two frames. */
static uint32_t movers_in_frame(const workload *load)
{
    double each = load->scene.units * load->scene.moving / 100;
    double due = floor(each * (double)load->frame) - floor(each * (double)(load->frame - 1));
    return (uint32_t)fmin(due, load->scene.units);
}

void wander_advance(workload *load)
{
    uint32_t wanted = movers_in_frame(load);
    /* Selection sampling picks exactly `wanted` units, in ascending order. */
    for (uint32_t i = 0; wanted > 0; i++) {
        if (random_below(&load->random, load->scene.units - i) >= wanted) {
            continue;
        }
        wanted--;
        if (step_unit(load, &load->units[i])) {
            load->moved[load->moved_count++] = i;
        }
    }
}
