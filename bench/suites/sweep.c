/* Varies one thing at a time around a middling scene, to find where the cost jumps. */
#include "cli/bench/format.h"
#include "harness/chart.h"
#include "harness/fatal.h"
#include "harness/options.h"
#include "harness/report.h"
#include "harness/scenes.h"
#include "suites/suites.h"

#include <inttypes.h>
#include <math.h>

enum { SIDE = 512, USUAL_UNITS = 8000, MOST_QUICK_UNITS = 100000, MOST_QUICK_RADIUS = 64 };

/* From one point to the next, in the cost of a move and in that of a changed cell alike. */
static const double JUMP = 2.5;

typedef struct axis {
    const char *name, *label;
    void (*set)(scene *played, double value);
    double values[CHART_POINTS];
    size_t count;
} axis;

typedef struct place {
    const char *name;
    named_terrain (*make)(uint32_t side);
    layout placing;
    bool most_units; /* a million take seconds, so only one place is played with them */
} place;

typedef struct costs_each {
    double move, cell; /* nanoseconds; 0 if there was none */
} costs_each;

static void set_radius(scene *played, double radius)
{
    played->sight = (sight_range){radius, radius};
    /* Fewer units at large radii, or one frame of `terrain` would take many seconds. */
    played->units = (uint32_t)fmin(played->units, 4e6 / (radius * radius));
}

static void set_moving(scene *played, double percent)
{
    played->moving = percent;
}

static void set_teams(scene *played, double teams)
{
    played->world.teams = (uint32_t)teams;
}

static void set_units(scene *played, double units)
{
    played->units = (uint32_t)units;
}

static const axis AXES[CHART_COLUMNS] = {
    {"radius", "radius, in cells", set_radius, {2, 4, 7.5, 12, 16, 24.5, 32, 48, 64, 128, 256}, 11},
    {"moving", "percent moving", set_moving, {0, 0.1, 1, 10, 30, 50, 100}, 7},
    {"teams", "teams", set_teams, {2, 8, 32, 64, 128, 256}, 6},
    {"units", "units", set_units, {100, 1000, 10000, 100000, 1000000}, 5}};

static named_terrain given_map(uint32_t side)
{
    (void)side;
    return ground_large();
}

static const place GENERATED[CHART_LINES] = {
    {"empty", ground_empty, LAYOUT_SCATTERED, false},
    {"maze", ground_maze, LAYOUT_SCATTERED, false},
    {"random", ground_random, LAYOUT_SCATTERED, true},
    {"random, battle", ground_random, LAYOUT_BATTLE, false}};

static const place GIVEN_MAP[CHART_LINES] = {{"map", given_map, LAYOUT_SCATTERED, true},
                                             {"map, battle", given_map, LAYOUT_BATTLE, false}};

/* About the same work at every point. */
static uint32_t frames_for(const scene *played)
{
    double work = played->units * fmax(played->moving, 1) / 100 * fmax(played->sight.most, 12);
    return options_frames((uint32_t)fmin(100, fmax(3, 6e5 / work)));
}

static costs_each measure(const scene *played, const char *varied, costs_each last)
{
    contender *engine = contender_engine(played, "the sweep");
    contenders_race(&engine, 1, frames_for(played));
    const tally *costs = &engine->costs;
    double frame_ns = contender_frame_ns(engine);
    costs_each now = {contender_move_ns(engine),
                      frame_ns * tally_ratio(costs->frames, costs->sum.cells_changed)};
    bool jump = last.cell > 0 && now.move > JUMP * last.move && now.cell > JUMP * last.cell;
    printf("  %-7s %7s %6g %5u %7u %11.4f %10.1f %10.2f %10.2f  %016" PRIx64 "%s\n", varied,
           words_sight(played->sight).text, played->moving, played->world.teams, played->units,
           frame_ns / 1e6, now.move, now.cell,
           tally_ratio(costs->sum.cells_changed, costs->sum.moves), contender_hash(engine),
           jump ? "  JUMP" : "");
    contenders_destroy(&engine, 1);
    return now;
}

static void sweep_axis(const scene *usual, const place *where, const axis *varied, chart_line *line)
{
    costs_each last = {0};
    for (size_t i = 0; i < varied->count; i++) {
        scene played = *usual;
        varied->set(&played, varied->values[i]);
        if ((played.units > MOST_QUICK_UNITS && (options.quick || !where->most_units)) ||
            (played.sight.most > MOST_QUICK_RADIUS && options.quick)) {
            continue;
        }
        last = measure(&played, varied->name, last);
        if (last.move > 0) {
            line->x[line->count] = varied->values[i];
            line->y[line->count++] = last.move;
        }
    }
}

static void sweep_mixed_radii(scene played)
{
    played.sight = (sight_range){4, 28};
    measure(&played, "mixed", (costs_each){0});
    played.sight = (sight_range){2.5, 64};
    measure(&played, "mixed", (costs_each){0});
}

static void sweep_place(chart *drawing, sightline_model model, const place *where, int line)
{
    named_terrain ground = where->make(SIDE);
    if (model == SIGHTLINE_MODEL_TERRAIN) {
        ground_add_hills(&ground);
    }
    scene usual = scene_crowd(&ground, USUAL_UNITS);
    usual.world.model = model;
    usual.layout = where->placing;
    usual.eye = 200;
    bool headed = false;
    for (int column = 0; column < CHART_COLUMNS; column++) {
        const axis *varied = &AXES[column];
        if (!options_want("%s/%s/%s", model_name(model), where->name, varied->name)) {
            continue;
        }
        if (!headed) {
            report_scene(ground.name, &usual);
            puts("  varied    sight moving teams   units    frame ms    ns/move    ns/cell"
                 " cells/move  state hash");
        }
        headed = true;
        sweep_axis(&usual, where, varied, &drawing->lines[model][column][line]);
        if (varied->set == set_radius) {
            sweep_mixed_radii(usual);
        }
    }
    terrain_free(&ground.cells);
}

void suite_sweep(void)
{
    const place *places = options.given.map ? GIVEN_MAP : GENERATED;
    chart drawing = {.title = "Nanoseconds for each moved unit on one thread, around 8,000 units "
                              "in 8 teams at sight 12, all moving"};
    for (int column = 0; column < CHART_COLUMNS; column++) {
        drawing.columns[column] = AXES[column].label;
    }
    for (sightline_model model = 0; model <= SIGHTLINE_MODEL_TERRAIN; model++) {
        drawing.rows[model] = model_name(model);
        for (int line = 0; line < CHART_LINES && places[line].name; line++) {
            drawing.legend[line] = places[line].name;
            sweep_place(&drawing, model, &places[line], line);
        }
    }
    if (options.chart) {
        chart_write(&drawing, options.chart);
    }
}
