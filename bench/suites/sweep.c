/* This suite varies one parameter at a time around a typical scene, to find where the cost
 * jumps. */
#include "cli/bench/format.h"
#include "harness/chart.h"
#include "harness/fatal.h"
#include "harness/options.h"
#include "harness/report.h"
#include "harness/scenes.h"
#include "suites/suites.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum { SIDE = 512, BASE_UNITS = 8000, MAX_QUICK_UNITS = 100000, MAX_QUICK_RADIUS = 64 };

/* A point is marked as a jump if both a move and a changed cell cost this many times as much as
 * at the point before. */
static const double JUMP_FACTOR = 2.5;

typedef struct axis {
    const char *name, *label;
    void (*set)(bench_scene *scene, double value);
    double values[CHART_POINTS];
    size_t count;
} axis;

typedef struct map_case {
    const char *name;
    bench_map (*make)(uint32_t side);
    unit_layout layout;
    bool plays_largest; /* A million units take seconds, so only one map is played with them. */
} map_case;

typedef struct unit_costs {
    /* These are nanoseconds for each move and each changed cell, or 0 if there was none. */
    double move, cell;
} unit_costs;

static void set_radius(bench_scene *scene, double radius)
{
    scene->sight = (sight_range){radius, radius};
    /* Large radii get fewer units, or one frame of the `terrain` model would take many
     * seconds. */
    scene->units = (uint32_t)fmin(scene->units, 4e6 / (radius * radius));
}

static void set_moving(bench_scene *scene, double percent)
{
    scene->moving = percent;
}

static void set_teams(bench_scene *scene, double teams)
{
    scene->world.teams = (uint32_t)teams;
}

static void set_units(bench_scene *scene, double units)
{
    scene->units = (uint32_t)units;
}

static const axis AXES[CHART_COLUMNS] = {
    {"radius", "radius, in cells", set_radius, {2, 4, 7.5, 12, 16, 24.5, 32, 48, 64, 128, 256}, 11},
    {"moving", "percent moving", set_moving, {0, 0.1, 1, 10, 30, 50, 100}, 7},
    {"teams", "teams", set_teams, {2, 8, 32, 64, 128, 256}, 6},
    {"units", "units", set_units, {100, 1000, 10000, 100000, 1000000}, 5}};

static bench_map given_map(uint32_t side)
{
    (void)side;
    return bench_map_large();
}

static const map_case GENERATED[CHART_LINES] = {
    {"empty", bench_map_empty, LAYOUT_SCATTERED, false},
    {"maze", bench_map_maze, LAYOUT_SCATTERED, false},
    {"random", bench_map_random, LAYOUT_SCATTERED, true},
    {"random, battle", bench_map_random, LAYOUT_BATTLE, false}};

static const map_case GIVEN_MAP[CHART_LINES] = {{"map", given_map, LAYOUT_SCATTERED, true},
                                                {"map, battle", given_map, LAYOUT_BATTLE, false}};

/* Returns a number of frames that gives about the same work at every point. */
static uint32_t frames_for(const bench_scene *scene)
{
    double work = scene->units * fmax(scene->moving, 1) / 100 * fmax(scene->sight.most, 12);
    return options_frames((uint32_t)fmin(100, fmax(3, 6e5 / work)));
}

static unit_costs measure(const bench_scene *scene, const char *varied, unit_costs previous)
{
    variant *engine = variant_engine(scene, "the sweep");
    variants_play_interleaved(&engine, 1, frames_for(scene));
    const frame_stats *stats = &engine->stats;
    double frame_ns = variant_frame_ns(engine);
    unit_costs now = {variant_move_ns(engine),
                      frame_ns * ratio_or_zero(stats->frames, stats->sum.cells_changed)};
    bool jump = previous.cell > 0 && now.move > JUMP_FACTOR * previous.move &&
                now.cell > JUMP_FACTOR * previous.cell;
    printf("  %-7s %7s %6g %5u %7u %11.4f %10.1f %10.2f %10.2f  %016" PRIx64 "%s\n", varied,
           format_sight(scene->sight).text, scene->moving, scene->world.teams, scene->units,
           frame_ns / 1e6, now.move, now.cell,
           ratio_or_zero(stats->sum.cells_changed, stats->sum.moves), variant_hash(engine),
           jump ? "  JUMP" : "");
    variants_destroy(&engine, 1);
    return now;
}

static void sweep_axis(const bench_scene *base, const map_case *map_kind, const axis *varied,
                       chart_line *line)
{
    unit_costs previous = {0};
    for (size_t i = 0; i < varied->count; i++) {
        bench_scene scene = *base;
        varied->set(&scene, varied->values[i]);
        if ((scene.units > MAX_QUICK_UNITS && (options.quick || !map_kind->plays_largest)) ||
            (scene.sight.most > MAX_QUICK_RADIUS && options.quick)) {
            continue;
        }
        previous = measure(&scene, varied->name, previous);
        if (previous.move > 0) {
            line->x[line->count] = varied->values[i];
            line->y[line->count++] = previous.move;
        }
    }
}

static void sweep_mixed_radii(bench_scene scene)
{
    scene.sight = (sight_range){4, 28};
    measure(&scene, "mixed", (unit_costs){0});
    scene.sight = (sight_range){2.5, 64};
    measure(&scene, "mixed", (unit_costs){0});
}

static void sweep_map(chart *figure, sightline_model model, const map_case *map_kind, int line)
{
    bench_map map = map_kind->make(SIDE);
    if (model == SIGHTLINE_MODEL_TERRAIN) {
        bench_map_add_hills(&map);
    }
    bench_scene base = scene_crowd(&map, BASE_UNITS);
    base.world.model = model;
    base.layout = map_kind->layout;
    base.eye = 200;
    bool has_heading = false;
    for (int column = 0; column < CHART_COLUMNS; column++) {
        const axis *varied = &AXES[column];
        if (!options_want("%s/%s/%s", model_name(model), map_kind->name, varied->name)) {
            continue;
        }
        if (!has_heading) {
            report_scene(map.name, &base);
            puts("  varied    sight moving teams   units    frame ms    ns/move    ns/cell"
                 " cells/move  state hash");
        }
        has_heading = true;
        sweep_axis(&base, map_kind, varied, &figure->lines[model][column][line]);
        if (varied->set == set_radius) {
            sweep_mixed_radii(base);
        }
    }
    terrain_free(&map.terrain);
}

void suite_sweep(void)
{
    const map_case *map_kinds = options.given.map ? GIVEN_MAP : GENERATED;
    chart figure = {.title = "Nanoseconds for each moved unit on one thread, around 8,000 units "
                             "in 8 teams at sight 12, all moving"};
    for (int column = 0; column < CHART_COLUMNS; column++) {
        figure.columns[column] = AXES[column].label;
    }
    for (sightline_model model = 0; model <= SIGHTLINE_MODEL_TERRAIN; model++) {
        figure.rows[model] = model_name(model);
        for (int line = 0; line < CHART_LINES && map_kinds[line].name; line++) {
            figure.legend[line] = map_kinds[line].name;
            sweep_map(&figure, model, &map_kinds[line], line);
        }
    }
    if (options.chart) {
        chart_write(&figure, options.chart);
    }
}
