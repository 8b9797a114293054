/* Compares the results of queries about actors, cells and lines with the reference. */
#include <stdlib.h>

#include "support/compare.h"
#include "support/testing.h"

/* Each frame samples this many cells, and about this many actors. */
#define SAMPLED_CELLS 6
#define SAMPLED_ACTORS 24

static bool same_cell(sightline_cell a, sightline_cell b)
{
    return a.x == b.x && a.y == b.y;
}

static void compare_options(const comparison *ctx)
{
    const ref_scene *scene = &ctx->reference->now.scene;
    const sightline_actor_options *expected = &scene->actors[ctx->actor].options;
    sightline_actor_options actual = sightline_actor_defaults();
    expect_ok(ctx,
              sightline_actor_get(ctx->runner->world, ctx->runner->actors[ctx->actor], &actual));
    expect_equal(ctx, actual.id, expected->id);
    expect_equal(ctx, actual.team, expected->team);
    expect_equal(
        ctx, actual.position.x == expected->position.x && actual.position.y == expected->position.y,
        true);
    expect_equal(ctx, same_cell(actual.cell, expected->cell), true);
    expect_equal(ctx, actual.reach, expected->reach);
    expect_equal(ctx, actual.inner_reach, expected->inner_reach);
    expect_equal(ctx, ref_reach_of(scene, actual.sight), expected->reach);
    expect_equal(ctx, ref_reach_of(scene, actual.inner_sight), expected->inner_reach);
    expect_equal(ctx, actual.eye, expected->eye);
    expect_equal(ctx, actual.facing, expected->facing);
    expect_equal(ctx, actual.cone, expected->cone);
    expect_equal(ctx, actual.width, expected->width);
    expect_equal(ctx, actual.height, expected->height);
    expect_equal(ctx, actual.kinds, expected->kinds);
    expect_equal(ctx, actual.type, expected->type);
    expect_equal(ctx, actual.block_top, expected->block_top);
    expect_equal(ctx, actual.watcher, expected->watcher);
    expect_equal(ctx, actual.hide_delay, expected->hide_delay);
    expect_equal(ctx, actual.flying, expected->flying);
    expect_equal(ctx, actual.stealth, expected->stealth);
    expect_equal(ctx, actual.blocks, expected->blocks);
    expect_equal(ctx, actual.ghost, expected->ghost);
    expect_equal(ctx, actual.always_visible, expected->always_visible);
    expect_equal(ctx, actual.passenger, expected->passenger);
}

static void compare_footprint(comparison *ctx)
{
    const ref_footprint *expected = &ctx->reference->now.coverage->footprints[ctx->actor];
    sightline_actor actor = ctx->runner->actors[ctx->actor];
    sightline_rect window;
    expect_equal(ctx, sightline_actor_footprint(ctx->runner->world, actor, &window, NULL, 0),
                 expected->seen != NULL ? SIGHTLINE_ERROR_BUFFER : SIGHTLINE_OK);
    expect_equal(ctx, window.x0, expected->window.x0);
    expect_equal(ctx, window.y0, expected->window.y0);
    expect_equal(ctx, window.x1, expected->window.x1);
    expect_equal(ctx, window.y1, expected->window.y1);
    size_t size = (size_t)(window.x1 - window.x0 + 1) * (size_t)(window.y1 - window.y0 + 1);
    uint8_t *cells = zeroed(size, 1);
    expect_ok(ctx, sightline_actor_footprint(ctx->runner->world, actor, &window, cells, size));
    size_t index = 0;
    for (ctx->cell.y = window.y0; ctx->cell.y <= window.y1; ctx->cell.y++) {
        for (ctx->cell.x = window.x0; ctx->cell.x <= window.x1; ctx->cell.x++, index++) {
            expect_equal(ctx, cells[index], expected->seen[index]);
        }
    }
    free(cells);
}

/* Returns the first obstacle that depends only on the two ends of the line. */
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

static void compare_line(const comparison *ctx, const ref_viewer *viewer, sightline_line line)
{
    const ref_grid *grid = &ctx->reference->now.scene.grid;
    sightline_obstacle end_obstacle = obstacle_at_ends(grid, viewer, ctx->cell);
    if (end_obstacle != SIGHTLINE_OBSTACLE_NONE || ref_sees(grid, viewer, ctx->cell)) {
        expect_equal(ctx, line.obstacle, end_obstacle);
        return;
    }
    for (sightline_obstacle cause = SIGHTLINE_OBSTACLE_TOO_HIGH; cause <= SIGHTLINE_OBSTACLE_ACTOR;
         cause++) {
        ref_line_hit hit = ref_trace(grid, viewer, ctx->cell, cause);
        if (hit.count > 0) {
            expect_equal(ctx, line.obstacle, cause);
            expect_equal(ctx,
                         same_cell(line.cell, hit.cells[0]) || same_cell(line.cell, hit.cells[1]),
                         true);
            return;
        }
    }
    expect_equal(ctx, line.obstacle, SIGHTLINE_OBSTACLE_GROUND);
}

/* Compares the line from the actor to a nearby cell, and the line from the actor's position. */
static void compare_lines(comparison *ctx, rng *random)
{
    const ref_scene *scene = &ctx->reference->now.scene;
    const sightline_world *world = ctx->runner->world;
    ref_viewer viewer = ref_actor_viewer(scene, ctx->actor);
    ctx->cell.x = viewer.cell.x + rng_between(random, -7, 7);
    ctx->cell.y = viewer.cell.y + rng_between(random, -7, 7);
    sightline_line line;
    if (ref_grid_has(&scene->grid, ctx->cell)) {
        expect_ok(ctx, sightline_line_from_actor(world, ctx->runner->actors[ctx->actor], ctx->cell,
                                                 &line));
        compare_line(ctx, &viewer, line);
    }

    double size = scene->rules.cell_size;
    sightline_point from = scene->actors[ctx->actor].options.position;
    sightline_point to = {scene->rules.origin.x + (ctx->cell.x + 0.5) * size,
                          scene->rules.origin.y + (ctx->cell.y + 0.5) * size};
    ref_viewer point_viewer = {.model = scene->rules.model,
                               .cell = ref_cell_of(scene, from),
                               .reach = REF_REACH_UNLIMITED,
                               .eye = viewer.eye,
                               .cone = 360,
                               .own_cells = REF_NO_CELLS};
    ctx->cell = ref_cell_of(scene, to);
    expect_ok(ctx, sightline_line_between(world, from, (uint32_t)viewer.eye, to, &line));
    compare_line(ctx, &point_viewer, line);
}

static void compare_ground(const comparison *ctx)
{
    const ref_ground *expected = ref_grid_at(&ctx->reference->now.scene.grid, ctx->cell);
    sightline_ground ground;
    expect_ok(ctx, sightline_terrain_get(ctx->runner->world, ctx->cell, &ground));
    expect_equal(ctx, ground.height, expected->height);
    expect_equal(ctx, ground.brush, expected->brush);
    expect_equal(ctx, ground.wall, expected->wall);
    expect_equal(ctx, ground.blocked, expected->blockers > 0);
    if (ground.wall) {
        expect_equal(ctx, ground.wall_top, expected->wall_top);
    }
}

static void compare_senses(comparison *ctx)
{
    const ref_frame *now = &ctx->reference->now;
    size_t index = ref_grid_index(&now->scene.grid, ctx->cell);
    for (ctx->team = 0; ctx->team < now->scene.rules.teams; ctx->team++) {
        const ref_team *team = &now->teams[ctx->team];
        sightline_fog fog;
        expect_ok(ctx, sightline_team_fog(ctx->runner->world, ctx->team, ctx->cell, &fog));
        expect_equal(ctx, fog == SIGHTLINE_FOG_VISIBLE, team->visible[index]);
        expect_equal(ctx, fog != SIGHTLINE_FOG_UNSEEN, team->explored[index]);
        for (uint32_t sense = 0; sense < SIGHTLINE_MAX_SENSES; sense++) {
            bool covered = false;
            expect_ok(ctx, sightline_sense_covers(ctx->runner->world, sense, ctx->team, ctx->cell,
                                                  &covered));
            expect_equal(ctx, covered,
                         ref_covers(now->coverage, &now->scene, sense, ctx->team, ctx->cell));
        }
    }
}

static void compare_lists(const comparison *ctx)
{
    const ref_frame *now = &ctx->reference->now;
    const sightline_world *world = ctx->runner->world;
    size_t capacity = now->scene.actor_count;
    sightline_actor *actors = zeroed(capacity, sizeof *actors);
    bool *listed = zeroed(capacity, sizeof *listed);
    size_t count = 0;

    for (size_t i = 0; i < capacity; i++) {
        listed[i] = ref_alive(now, i);
    }
    expect_ok(ctx, sightline_world_actors(world, actors, capacity, &count));
    expect_list(ctx, actors, count, listed);

    for (size_t i = 0; i < capacity; i++) {
        listed[i] = listed[i] && same_cell(now->scene.actors[i].options.cell, ctx->cell);
    }
    expect_ok(ctx, sightline_cell_actors(world, ctx->cell, actors, capacity, &count));
    expect_list(ctx, actors, count, listed);

    for (size_t i = 0; i < capacity; i++) {
        listed[i] = ref_footprint_has(&now->coverage->footprints[i], ctx->cell);
    }
    expect_ok(ctx, sightline_cell_viewers(world, ctx->cell, actors, capacity, &count));
    expect_list(ctx, actors, count, listed);
    free(listed);
    free(actors);
}

static void compare_stats(const comparison *ctx)
{
    const ref_frame *now = &ctx->reference->now;
    size_t actors = 0;
    for (size_t i = 0; i < now->scene.actor_count; i++) {
        actors += ref_alive(now, i);
    }
    sightline_stats stats;
    expect_ok(ctx, sightline_world_stats(ctx->runner->world, &stats));
    expect_equal(ctx, stats.actors, actors);
}

/* Returns a random cell. About half of the time an actor stands in it. */
static sightline_cell sample_cell(const ref_scene *scene, rng *random)
{
    size_t actor = rng_below(random, 2 * (uint32_t)scene->actor_count);
    if (actor < scene->actor_count &&
        ref_grid_has(&scene->grid, scene->actors[actor].options.cell)) {
        return scene->actors[actor].options.cell;
    }
    int32_t x = rng_between(random, 0, scene->grid.width - 1);
    return (sightline_cell){x, rng_between(random, 0, scene->grid.height - 1)};
}

void compare_queries(comparison ctx, rng *random)
{
    const ref_frame *now = &ctx.reference->now;
    uint32_t actor_count = (uint32_t)now->scene.actor_count;
    for (ctx.actor = 0; ctx.actor < actor_count; ctx.actor++) {
        if (ref_alive(now, ctx.actor) && rng_below(random, actor_count) < SAMPLED_ACTORS) {
            compare_options(&ctx);
            compare_footprint(&ctx);
            compare_lines(&ctx, random);
        }
    }
    for (int i = 0; i < SAMPLED_CELLS; i++) {
        ctx.cell = sample_cell(&now->scene, random);
        compare_ground(&ctx);
        compare_senses(&ctx);
        compare_lists(&ctx);
    }
    compare_stats(&ctx);
}
