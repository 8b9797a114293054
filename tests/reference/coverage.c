#include "reference/coverage.h"

#include <stdlib.h>

#include "support/testing.h"

static sightline_rect blocked_cells(const ref_scene *scene, const ref_actor *actor)
{
    bool blocks = actor->alive && actor->is.blocks && !actor->is.passenger;
    return blocks ? ref_body(scene, &actor->is) : REF_NO_CELLS;
}

static void count_blockers(ref_scene *scene)
{
    for (size_t i = 0; i < scene->actor_count; i++) {
        sightline_rect body = blocked_cells(scene, &scene->actors[i]);
        for (int32_t y = body.y0; y <= body.y1; y++) {
            for (int32_t x = body.x0; x <= body.x1; x++) {
                ref_grid_at(&scene->grid, (sightline_cell){x, y})->blockers++;
            }
        }
    }
}

bool ref_gives_sight(const ref_scene *scene, uint32_t from, uint32_t to)
{
    return from != SIGHTLINE_TEAM_NONE && (from == to || scene->teams[from].shares_with[to]);
}

ref_viewer ref_actor_viewer(const ref_scene *scene, size_t actor)
{
    const ref_actor *it = &scene->actors[actor];
    return (ref_viewer){
        .model = it->is.flying ? SIGHTLINE_MODEL_RANGE : scene->rules.model,
        .cell = it->is.cell,
        .reach = it->alive && !it->is.passenger ? it->is.reach : SIGHTLINE_REACH_NONE,
        .inner_reach = it->is.inner_reach,
        .eye = it->is.eye,
        .facing = it->is.facing,
        .cone = it->is.cone,
        .body = blocked_cells(scene, it),
    };
}

static ref_viewer source_viewer(const ref_scene *scene, const ref_source *source)
{
    ref_viewer viewer = {.model = source->is.flying ? SIGHTLINE_MODEL_RANGE : scene->rules.model,
                         .cell = source->is.cell,
                         .eye = source->is.eye,
                         .facing = source->is.facing,
                         .body = REF_NO_CELLS};
    bool rests = false;
    if (source->leader != REF_NO_ACTOR) {
        viewer = ref_actor_viewer(scene, source->leader);
        rests = scene->actors[source->leader].is.passenger;
    }
    viewer.reach = rests ? SIGHTLINE_REACH_NONE : source->is.reach;
    viewer.inner_reach = source->is.inner_reach;
    viewer.cone = source->is.cone;
    return viewer;
}

static int32_t coarse_reach(int32_t reach, uint32_t coarseness)
{
    return reach < 0 ? SIGHTLINE_REACH_NONE : reach >> (2 * coarseness);
}

/* Turns a viewer of the world's model and grid into one of the sense's. */
static ref_viewer viewer_for_sense(ref_viewer viewer, bool flying, const sightline_sense *sense)
{
    if (!flying && sense->model != SIGHTLINE_MODEL_OF_WORLD) {
        viewer.model = sense->model;
    }
    if (sense->coarseness > 0 && viewer.cell.x >= 0) {
        viewer.cell.x >>= sense->coarseness;
        viewer.cell.y >>= sense->coarseness;
        viewer.reach = coarse_reach(viewer.reach, sense->coarseness);
        viewer.inner_reach = coarse_reach(viewer.inner_reach, sense->coarseness);
        viewer.body = REF_NO_CELLS;
    }
    return viewer;
}

static void draw(bool **cells, const ref_grid *grid, const ref_footprint *footprint)
{
    if (*cells == NULL) {
        *cells = zeroed(ref_grid_size(grid), sizeof **cells);
    }
    for (int32_t y = footprint->window.y0; y <= footprint->window.y1; y++) {
        for (int32_t x = footprint->window.x0; x <= footprint->window.x1; x++) {
            if (ref_footprint_has(footprint, (sightline_cell){x, y})) {
                (*cells)[ref_grid_index(grid, (sightline_cell){x, y})] = true;
            }
        }
    }
}

/* Stamps one sense for a team and those that it shares with, and returns the footprint. */
static ref_footprint stamp_one(ref_coverage *coverage, const ref_scene *scene, uint32_t sense,
                               uint32_t team, ref_viewer viewer, bool flying)
{
    viewer = viewer_for_sense(viewer, flying, &scene->rules.senses[sense]);
    ref_footprint footprint = ref_look(&coverage->grids[sense], &viewer);
    for (uint32_t to = 0; to < scene->rules.teams; to++) {
        if (ref_gives_sight(scene, team, to)) {
            draw(&coverage->cells[to][sense], &coverage->grids[sense], &footprint);
        }
    }
    return footprint;
}

/* The same, with the senses that go with sight. */
static ref_footprint stamp(ref_coverage *coverage, const ref_scene *scene, uint32_t sense,
                           uint32_t team, ref_viewer viewer, bool flying)
{
    for (uint32_t other = 1; other < SIGHTLINE_MAX_SENSES; other++) {
        if (sense == SIGHTLINE_SENSE_SIGHT && scene->rules.senses[other].with_sight) {
            free(stamp_one(coverage, scene, other, team, viewer, flying).seen);
        }
    }
    return stamp_one(coverage, scene, sense, team, viewer, flying);
}

static void stamp_source(ref_coverage *coverage, const ref_scene *scene, const ref_source *source)
{
    uint32_t team = source->is.team;
    bool flying = source->is.flying;
    if (source->leader != REF_NO_ACTOR) {
        const sightline_actor_options *leader = &scene->actors[source->leader].is;
        team = team == SIGHTLINE_TEAM_OF_ACTOR ? leader->team : team;
        flying = leader->flying;
    }
    free(stamp(coverage, scene, source->is.sense, team, source_viewer(scene, source), flying).seen);
}

ref_coverage *ref_coverage_create(ref_scene *scene)
{
    count_blockers(scene);
    ref_coverage *coverage = zeroed(1, sizeof *coverage);
    for (uint32_t sense = 0; sense < SIGHTLINE_MAX_SENSES; sense++) {
        uint32_t coarseness = scene->rules.senses[sense].coarseness;
        coverage->grids[sense] =
            coarseness > 0 ? ref_grid_coarse(&scene->grid, coarseness) : scene->grid;
    }
    coverage->footprints = zeroed(scene->actor_count, sizeof *coverage->footprints);
    for (size_t i = 0; i < scene->actor_count; i++) {
        const sightline_actor_options *actor = &scene->actors[i].is;
        coverage->footprints[i] = stamp(coverage, scene, SIGHTLINE_SENSE_SIGHT, actor->team,
                                        ref_actor_viewer(scene, i), actor->flying);
    }
    for (size_t i = 0; i < scene->source_count; i++) {
        if (ref_source_alive(scene, i)) {
            stamp_source(coverage, scene, &scene->sources[i]);
        }
    }
    return coverage;
}

void ref_coverage_destroy(ref_coverage *coverage, const ref_scene *scene)
{
    for (uint32_t sense = 0; sense < SIGHTLINE_MAX_SENSES; sense++) {
        if (scene->rules.senses[sense].coarseness > 0) {
            free(coverage->grids[sense].cells);
        }
        for (uint32_t team = 0; team < scene->rules.teams; team++) {
            free(coverage->cells[team][sense]);
        }
    }
    for (size_t i = 0; i < scene->actor_count; i++) {
        free(coverage->footprints[i].seen);
    }
    free(coverage->footprints);
    free(coverage);
}

bool ref_covers(const ref_coverage *coverage, const ref_scene *scene, uint32_t sense, uint32_t team,
                sightline_cell cell)
{
    const bool *cells = coverage->cells[team][sense];
    uint32_t coarseness = scene->rules.senses[sense].coarseness;
    sightline_cell coarse = {cell.x >> coarseness, cell.y >> coarseness};
    return cells != NULL && cells[ref_grid_index(&coverage->grids[sense], coarse)];
}
