/* Stamps the footprint of every actor and source on the coverage of the teams. */
#include "reference/coverage.h"

#include <stdlib.h>

#include "support/testing.h"

/* An actor with `blocks` blocks each cell that it covers, unless it is a passenger, has
 * stealth, or is of no kind that sense 0 finds. */
static sightline_rect blocked_cells(const ref_scene *scene, const ref_actor *actor)
{
    const sightline_actor_options *options = &actor->options;
    bool blocks = actor->alive && options->blocks && !options->passenger && !options->stealth &&
                  (options->kinds & scene->rules.senses[SIGHTLINE_SENSE_SIGHT].finds) != 0;
    return blocks ? ref_body(scene, &actor->options) : REF_NO_CELLS;
}

static uint32_t block_top_of(const ref_actor *actor)
{
    return actor->options.block_top > 0 ? actor->options.block_top : REF_TOP_UNLIMITED;
}

static void add_blocker(ref_ground *ground, uint32_t top)
{
    uint32_t *tops = ground->blocker_tops;
    ground->blockers++;
    if (top > tops[0]) {
        tops[1] = tops[0];
        tops[0] = top;
    } else if (top > tops[1]) {
        tops[1] = top;
    }
}

static void count_blockers(ref_scene *scene)
{
    for (size_t i = 0; i < scene->actor_count; i++) {
        sightline_rect body = blocked_cells(scene, &scene->actors[i]);
        for (int32_t y = body.y0; y <= body.y1; y++) {
            for (int32_t x = body.x0; x <= body.x1; x++) {
                add_blocker(ref_grid_at(&scene->grid, (sightline_cell){x, y}),
                            block_top_of(&scene->actors[i]));
            }
        }
    }
}

/* Sharing works one way, and is not passed on. */
bool ref_gives_sight(const ref_scene *scene, uint32_t from, uint32_t to)
{
    return from != SIGHTLINE_TEAM_NONE && (from == to || scene->teams[from].shares_with[to]);
}

ref_viewer ref_actor_viewer(const ref_scene *scene, size_t actor)
{
    const ref_actor *entry = &scene->actors[actor];
    return (ref_viewer){
        .model = entry->options.flying ? SIGHTLINE_MODEL_RANGE : scene->rules.model,
        .cell = entry->options.cell,
        .reach =
            entry->alive && !entry->options.passenger ? entry->options.reach : SIGHTLINE_REACH_NONE,
        .inner_reach = entry->options.inner_reach,
        .eye = entry->options.eye,
        .facing = entry->options.facing,
        .cone = entry->options.cone,
        .own_cells = blocked_cells(scene, entry),
        .own_top = block_top_of(entry),
    };
}

/* A source that follows an actor takes the actor's cell, eye, flying and facing, and keeps its own
 * reach and cone. It has no footprint while the actor is a passenger. */
static ref_viewer source_viewer(const ref_scene *scene, const ref_source *source)
{
    ref_viewer viewer = {.model =
                             source->options.flying ? SIGHTLINE_MODEL_RANGE : scene->rules.model,
                         .cell = source->options.cell,
                         .eye = source->options.eye,
                         .facing = source->options.facing,
                         .own_cells = REF_NO_CELLS};
    bool parent_is_passenger = false;
    if (source->parent != REF_NO_ACTOR) {
        viewer = ref_actor_viewer(scene, source->parent);
        viewer.eye = source->options.own_eye ? source->options.eye : viewer.eye;
        parent_is_passenger = scene->actors[source->parent].options.passenger;
    }
    viewer.reach = parent_is_passenger ? SIGHTLINE_REACH_NONE : source->options.reach;
    viewer.inner_reach = source->options.inner_reach;
    viewer.cone = source->options.cone;
    return viewer;
}

static int32_t coarse_reach(int32_t reach, uint32_t coarseness)
{
    return reach < 0 ? SIGHTLINE_REACH_NONE : reach >> (2 * coarseness);
}

ref_viewer ref_viewer_for_sense(ref_viewer viewer, bool flying, const sightline_sense *sense)
{
    if (!flying && sense->model != SIGHTLINE_MODEL_OF_WORLD) {
        viewer.model = sense->model;
    }
    viewer.has_target_height = sense->has_target_height;
    viewer.target_height = sense->target_height;
    if (sense->coarseness > 0 && viewer.cell.x >= 0) {
        viewer.cell.x >>= sense->coarseness;
        viewer.cell.y >>= sense->coarseness;
        viewer.reach = coarse_reach(viewer.reach, sense->coarseness);
        viewer.inner_reach = coarse_reach(viewer.inner_reach, sense->coarseness);
        viewer.own_cells = REF_NO_CELLS;
    }
    return viewer;
}

static void mark_covered(bool **cells, const ref_grid *grid, const ref_footprint *footprint)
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

/* Adds the viewer's footprint to the coverage of its team, and of each team that its team shares
 * with. Returns the footprint, which the caller frees. */
static ref_footprint stamp_sense(ref_coverage *coverage, const ref_scene *scene, uint32_t sense,
                                 uint32_t team, ref_viewer viewer, bool flying)
{
    viewer = ref_viewer_for_sense(viewer, flying, &scene->rules.senses[sense]);
    ref_footprint footprint = ref_footprint_of(&coverage->grids[sense], &viewer);
    for (uint32_t to = 0; to < scene->rules.teams; to++) {
        if (ref_gives_sight(scene, team, to)) {
            mark_covered(&coverage->cells[to][sense], &coverage->grids[sense], &footprint);
        }
    }
    return footprint;
}

/* Whatever stamps sense 0 also stamps each sense that goes with sight, with the same reach and
 * cone. Returns the footprint of `sense`, which the caller frees. */
static ref_footprint stamp_with_linked_senses(ref_coverage *coverage, const ref_scene *scene,
                                              uint32_t sense, uint32_t team, ref_viewer viewer,
                                              bool flying)
{
    for (uint32_t other = 1; other < SIGHTLINE_MAX_SENSES; other++) {
        if (sense == SIGHTLINE_SENSE_SIGHT && scene->rules.senses[other].with_sight) {
            free(stamp_sense(coverage, scene, other, team, viewer, flying).seen);
        }
    }
    return stamp_sense(coverage, scene, sense, team, viewer, flying);
}

static void stamp_source(ref_coverage *coverage, const ref_scene *scene, const ref_source *source)
{
    uint32_t team = source->options.team;
    bool flying = source->options.flying;
    if (source->parent != REF_NO_ACTOR) {
        const sightline_actor_options *parent = &scene->actors[source->parent].options;
        team = team == SIGHTLINE_TEAM_OF_ACTOR ? parent->team : team;
        flying = parent->flying;
    }
    free(stamp_with_linked_senses(coverage, scene, source->options.sense, team,
                                  source_viewer(scene, source), flying)
             .seen);
}

/* Each actor is a source of sense 0. */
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
        const sightline_actor_options *actor = &scene->actors[i].options;
        coverage->footprints[i] =
            stamp_with_linked_senses(coverage, scene, SIGHTLINE_SENSE_SIGHT, actor->team,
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
