#include <stdlib.h>

#include "support/seat.h"
#include "support/testing.h"

#define SAMPLED_CELLS 6
#define SAMPLED_ACTORS 24 /* about */

static bool same_cell(sightline_cell a, sightline_cell b)
{
    return a.x == b.x && a.y == b.y;
}

static void compare_options(const comparison *at)
{
    const ref_scene *scene = &at->reference->now.scene;
    const sightline_actor_options *is = &scene->actors[at->actor].is;
    sightline_actor_options got = sightline_actor_defaults();
    expect_ok(at, sightline_actor_get(at->seat->world, at->seat->actors[at->actor], &got));
    expect_equal(at, got.id, is->id);
    expect_equal(at, got.team, is->team);
    expect_equal(at, got.position.x == is->position.x && got.position.y == is->position.y, true);
    expect_equal(at, same_cell(got.cell, is->cell), true);
    expect_equal(at, got.reach, is->reach);
    expect_equal(at, got.inner_reach, is->inner_reach);
    expect_equal(at, ref_reach_of(scene, got.sight), is->reach);
    expect_equal(at, ref_reach_of(scene, got.inner_sight), is->inner_reach);
    expect_equal(at, got.eye, is->eye);
    expect_equal(at, got.facing, is->facing);
    expect_equal(at, got.cone, is->cone);
    expect_equal(at, got.width, is->width);
    expect_equal(at, got.height, is->height);
    expect_equal(at, got.kinds, is->kinds);
    expect_equal(at, got.hide_delay, is->hide_delay);
    expect_equal(at, got.flying, is->flying);
    expect_equal(at, got.stealth, is->stealth);
    expect_equal(at, got.blocks, is->blocks);
    expect_equal(at, got.ghost, is->ghost);
    expect_equal(at, got.always_visible, is->always_visible);
    expect_equal(at, got.passenger, is->passenger);
}

static void compare_footprint(comparison *at)
{
    const ref_footprint *expected = &at->reference->now.coverage->footprints[at->actor];
    sightline_actor actor = at->seat->actors[at->actor];
    sightline_rect window;
    expect_equal(at, sightline_actor_footprint(at->seat->world, actor, &window, NULL, 0),
                 expected->seen != NULL ? SIGHTLINE_ERROR_BUFFER : SIGHTLINE_OK);
    expect_equal(at, window.x0, expected->window.x0);
    expect_equal(at, window.y0, expected->window.y0);
    expect_equal(at, window.x1, expected->window.x1);
    expect_equal(at, window.y1, expected->window.y1);
    size_t size = (size_t)(window.x1 - window.x0 + 1) * (size_t)(window.y1 - window.y0 + 1);
    uint8_t *cells = zeroed(size, 1);
    expect_ok(at, sightline_actor_footprint(at->seat->world, actor, &window, cells, size));
    size_t index = 0;
    for (at->cell.y = window.y0; at->cell.y <= window.y1; at->cell.y++) {
        for (at->cell.x = window.x0; at->cell.x <= window.x1; at->cell.x++, index++) {
            expect_equal(at, cells[index], expected->seen[index]);
        }
    }
    free(cells);
}

/* The obstacles that lie at the ends of the line, or none. */
static sightline_obstacle obstacle_at_ends(const ref_grid *grid, const ref_viewer *viewer,
                                           sightline_cell to)
{
    if (!ref_grid_has(grid, viewer->cell) || !ref_grid_has(grid, to)) {
        return SIGHTLINE_OBSTACLE_OFF_MAP;
    }
    if (viewer->reach == SIGHTLINE_REACH_NONE) {
        return SIGHTLINE_OBSTACLE_NO_SIGHT;
    }
    if (!ref_in_range(viewer, to)) {
        return SIGHTLINE_OBSTACLE_RANGE;
    }
    if (!ref_in_cone(viewer, to)) {
        return SIGHTLINE_OBSTACLE_CONE;
    }
    if (ref_in_other_brush(grid, viewer, to)) {
        return SIGHTLINE_OBSTACLE_BRUSH;
    }
    return ref_too_high(grid, viewer, to) ? SIGHTLINE_OBSTACLE_TOO_HIGH : SIGHTLINE_OBSTACLE_NONE;
}

static void compare_line(const comparison *at, const ref_viewer *viewer, sightline_line line)
{
    const ref_grid *grid = &at->reference->now.scene.grid;
    sightline_obstacle at_ends = obstacle_at_ends(grid, viewer, at->cell);
    if (at_ends != SIGHTLINE_OBSTACLE_NONE || ref_sees(grid, viewer, at->cell)) {
        expect_equal(at, line.obstacle, at_ends);
        return;
    }
    for (sightline_obstacle cause = SIGHTLINE_OBSTACLE_TOO_HIGH; cause <= SIGHTLINE_OBSTACLE_ACTOR;
         cause++) {
        ref_stop stop = ref_trace(grid, viewer, at->cell, cause);
        if (stop.count > 0) {
            expect_equal(at, line.obstacle, cause);
            expect_equal(at,
                         same_cell(line.cell, stop.cells[0]) || same_cell(line.cell, stop.cells[1]),
                         true);
            return;
        }
    }
    expect_equal(at, line.obstacle, SIGHTLINE_OBSTACLE_GROUND);
}

/* From the actor, and from its place, to cells nearby. */
static void compare_lines(comparison *at, rng *random)
{
    const ref_scene *scene = &at->reference->now.scene;
    const sightline_world *world = at->seat->world;
    ref_viewer viewer = ref_actor_viewer(scene, at->actor);
    at->cell.x = viewer.cell.x + rng_between(random, -7, 7);
    at->cell.y = viewer.cell.y + rng_between(random, -7, 7);
    sightline_line line;
    if (ref_grid_has(&scene->grid, at->cell)) {
        expect_ok(at,
                  sightline_line_from_actor(world, at->seat->actors[at->actor], at->cell, &line));
        compare_line(at, &viewer, line);
    }

    double size = scene->rules.cell_size;
    sightline_point from = scene->actors[at->actor].is.position;
    sightline_point to = {(at->cell.x + 0.5) * size, (at->cell.y + 0.5) * size};
    ref_viewer plain = {.model = scene->rules.model,
                        .cell = ref_cell_of(scene, from),
                        .reach = REF_REACH_UNLIMITED,
                        .eye = viewer.eye,
                        .cone = 360,
                        .body = REF_NO_CELLS};
    at->cell = ref_cell_of(scene, to);
    expect_ok(at, sightline_line_between(world, from, (uint32_t)viewer.eye, to, &line));
    compare_line(at, &plain, line);
}

static void compare_ground(const comparison *at)
{
    const ref_ground *expected = ref_grid_at(&at->reference->now.scene.grid, at->cell);
    sightline_ground ground;
    expect_ok(at, sightline_terrain_get(at->seat->world, at->cell, &ground));
    expect_equal(at, ground.height, expected->height);
    expect_equal(at, ground.brush, expected->brush);
    expect_equal(at, ground.wall, expected->wall);
    expect_equal(at, ground.blocked, expected->blockers > 0);
    if (ground.wall) {
        expect_equal(at, ground.wall_top, expected->wall_top);
    }
}

static void compare_senses(comparison *at)
{
    const ref_frame *now = &at->reference->now;
    size_t index = ref_grid_index(&now->scene.grid, at->cell);
    for (at->team = 0; at->team < now->scene.rules.teams; at->team++) {
        const ref_team *team = &now->teams[at->team];
        sightline_fog fog;
        expect_ok(at, sightline_team_fog(at->seat->world, at->team, at->cell, &fog));
        expect_equal(at, fog == SIGHTLINE_FOG_VISIBLE, team->visible[index]);
        expect_equal(at, fog != SIGHTLINE_FOG_UNSEEN, team->explored[index]);
        for (uint32_t sense = 0; sense < SIGHTLINE_MAX_SENSES; sense++) {
            bool covered = false;
            bool with_sight = now->scene.rules.senses[sense].with_sight;
            expect_equal(
                at, sightline_sense_covers(at->seat->world, sense, at->team, at->cell, &covered),
                with_sight ? SIGHTLINE_ERROR_STATE : SIGHTLINE_OK);
            if (!with_sight) {
                expect_equal(at, covered,
                             ref_covers(now->coverage, &now->scene, sense, at->team, at->cell));
            }
        }
    }
}

static void compare_lists(const comparison *at)
{
    const ref_frame *now = &at->reference->now;
    const sightline_world *world = at->seat->world;
    size_t room = now->scene.actor_count;
    sightline_actor *actors = zeroed(room, sizeof *actors);
    bool *listed = zeroed(room, sizeof *listed);
    size_t count = 0;

    for (size_t i = 0; i < room; i++) {
        listed[i] = ref_alive(now, i);
    }
    expect_ok(at, sightline_world_actors(world, actors, room, &count));
    expect_list(at, actors, count, listed);

    for (size_t i = 0; i < room; i++) {
        listed[i] = listed[i] && same_cell(now->scene.actors[i].is.cell, at->cell);
    }
    expect_ok(at, sightline_cell_actors(world, at->cell, actors, room, &count));
    expect_list(at, actors, count, listed);

    for (size_t i = 0; i < room; i++) {
        listed[i] = ref_footprint_has(&now->coverage->footprints[i], at->cell);
    }
    expect_ok(at, sightline_cell_viewers(world, at->cell, actors, room, &count));
    expect_list(at, actors, count, listed);
    free(listed);
    free(actors);
}

static void compare_stats(const comparison *at)
{
    const ref_frame *now = &at->reference->now;
    size_t actors = 0;
    for (size_t i = 0; i < now->scene.actor_count; i++) {
        actors += ref_alive(now, i);
    }
    sightline_stats stats;
    expect_ok(at, sightline_world_stats(at->seat->world, &stats));
    expect_equal(at, stats.actors, actors);
}

/* Half of the time, one in which an actor stands. */
static sightline_cell sample_cell(const ref_scene *scene, rng *random)
{
    size_t actor = rng_below(random, 2 * (uint32_t)scene->actor_count);
    if (actor < scene->actor_count && ref_grid_has(&scene->grid, scene->actors[actor].is.cell)) {
        return scene->actors[actor].is.cell;
    }
    int32_t x = rng_between(random, 0, scene->grid.width - 1);
    return (sightline_cell){x, rng_between(random, 0, scene->grid.height - 1)};
}

void compare_queries(comparison at, rng *random)
{
    const ref_frame *now = &at.reference->now;
    uint32_t actor_count = (uint32_t)now->scene.actor_count;
    for (at.actor = 0; at.actor < actor_count; at.actor++) {
        if (ref_alive(now, at.actor) && rng_below(random, actor_count) < SAMPLED_ACTORS) {
            compare_options(&at);
            compare_footprint(&at);
            compare_lines(&at, random);
        }
    }
    for (int i = 0; i < SAMPLED_CELLS; i++) {
        at.cell = sample_cell(&now->scene, random);
        compare_ground(&at);
        compare_senses(&at);
        compare_lists(&at);
    }
    compare_stats(&at);
}
