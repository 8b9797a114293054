#include "cli/bench/workload.h"

#include "cli/bench/armies.h"
#include "cli/bench/match_rules.h"
#include "cli/bench/wander.h"
#include "cli/common/random.h"
#include "platform/assert.h"

#include <math.h>
#include <stdlib.h>

sightline_status workload_create(workload *load, const bench_scene *scene)
{
    *load = (workload){.scene = *scene,
                       .units = calloc(scene->units, sizeof *load->units),
                       .moved = calloc(scene->units, sizeof *load->moved),
                       .replaced = calloc(scene->units, sizeof *load->replaced),
                       .random = random_mix(scene->seed)};
    if (!load->units || !load->moved || !load->replaced) {
        return SIGHTLINE_ERROR_MEMORY;
    }
    if (scene->workload == WORKLOAD_WANDER) {
        return wander_place(load);
    }
    sightline_status status = armies_place(load);
    if (status == SIGHTLINE_OK && scene->workload == WORKLOAD_MATCH) {
        match_choose_traits(load);
    }
    return status;
}

void workload_advance(workload *load)
{
    load->frame++;
    load->moved_count = 0;
    if (load->scene.workload == WORKLOAD_WANDER) {
        wander_advance(load);
    } else {
        armies_advance(load);
    }
    if (load->scene.workload == WORKLOAD_MATCH) {
        match_choose_deaths(load);
    }
}

uint64_t workload_id(const workload *load, uint32_t unit)
{
    return (uint64_t)load->units[unit].deaths * load->scene.units + unit;
}

double workload_sight(const workload *load, uint32_t unit)
{
    sight_range range = load->scene.sight;
    double fraction = ldexp((double)(random_mix(random_mix(~load->scene.seed) + unit) >> 32), -32);
    if (range.least == floor(range.least) && range.most == floor(range.most)) {
        return range.least + floor(fraction * (range.most - range.least + 1));
    }
    return range.least + fraction * (range.most - range.least);
}

sightline_point workload_position(const workload *load, uint32_t unit)
{
    SL_ASSERT(unit < load->scene.units);
    const workload_unit *at = &load->units[unit];
    double size = load->scene.world.cell_size;
    return (sightline_point){(at->cell.x + at->subcell[0] / (double)SUBCELLS) * size,
                             (at->cell.y + at->subcell[1] / (double)SUBCELLS) * size};
}

void workload_destroy(workload *load)
{
    free(load->units);
    free(load->moved);
    free(load->replaced);
    armies_destroy(load->armies);
    *load = (workload){0};
}
