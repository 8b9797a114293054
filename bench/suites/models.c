/* The `terrain` and `open` models, each against the way in which engines do it today. */
#include "harness/fatal.h"
#include "harness/options.h"
#include "harness/report.h"
#include "harness/scenes.h"
#include "suites/suites.h"

#include <stdlib.h>

enum { UNITS_COMPARED = 2000 };

static void report_wrong_cells(const contender *sweep, const contender *engine)
{
    const workload *load = &engine->load;
    int32_t radius = baseline_radius(&load->scene);
    int32_t side = 2 * radius + 1;
    size_t capacity = (size_t)side * (size_t)side;
    uint8_t *exact = must_allocate(capacity, 1);
    uint64_t seen = 0;
    uint64_t wrongly_shown = 0;
    uint64_t wrongly_hidden = 0;
    for (uint32_t unit = 0; unit < UNITS_COMPARED; unit++) {
        sightline_rect window;
        must(sightline_actor_footprint(engine->engine.world, engine->engine.actors[unit], &window,
                                       exact, capacity),
             "reading a footprint");
        sightline_cell from = load->units[unit].cell;
        const uint8_t *swept = ray_sweep_look(sweep->state, from);
        const uint8_t *truth = exact;
        for (int32_t y = window.y0; y <= window.y1; y++) {
            for (int32_t x = window.x0; x <= window.x1; x++, truth++) {
                uint8_t guess = swept[(y - from.y + radius) * side + x - from.x + radius];
                seen += *truth;
                wrongly_shown += guess > *truth;
                wrongly_hidden += guess < *truth;
            }
        }
    }
    free(exact);
    report_figure("cells in the mean exact footprint", tally_ratio(seen, UNITS_COMPARED));
    report_figure("cells that the sweep wrongly shows", tally_ratio(wrongly_shown, UNITS_COMPARED));
    report_figure("cells that it wrongly hides", tally_ratio(wrongly_hidden, UNITS_COMPARED));
}

static void race_on_hills(const named_terrain *ground, uint32_t units, int radius, double target)
{
    if (!options_want("%d", radius)) {
        return;
    }
    scene played = scene_crowd(ground, units);
    played.world.model = SIGHTLINE_MODEL_TERRAIN;
    played.eye = 200;
    played.sight = (sight_range){radius, radius};
    report_scene(ground->name, &played);
    contender *all[] = {contender_baseline(&played, &BASELINE_RAY_SWEEP),
                        contender_engine(&played, "1 thread")};
    report_race(all, CONTENDERS_IN(all), options_frames(30));
    report_at_least("times as fast as the ray sweep", contender_ratio(all[0], all[1]), target);
    report_wrong_cells(all[0], all[1]);
    contenders_destroy(all, CONTENDERS_IN(all));
}

void suite_terrain(void)
{
    named_terrain ground = ground_hilly();
    race_on_hills(&ground, 32000, 20, 4);
    race_on_hills(&ground, 4000, 64, 2);
    terrain_free(&ground.cells);
}

void suite_open(void)
{
    named_terrain ground = ground_large();
    scene played = scene_crowd(&ground, 100000);
    played.world.model = SIGHTLINE_MODEL_OPEN;
    played.sight = (sight_range){20, 20};
    report_scene(ground.name, &played);
    contender *loops = contender_baseline(&played, &BASELINE_DISCS);
    contender *by_hand = contender_baseline(&played, &BASELINE_DISCS_BY_HAND);
    contender *engine = contender_engine(&played, "1 thread");
    contender *all[] = {loops, by_hand, engine};
    report_race(all, CONTENDERS_IN(all), options_frames(30));
    report_same("the two kinds of disc", contender_fog_hash(loops), contender_fog_hash(by_hand));
    report_same("the discs and the engine", contender_fog_hash(loops), contender_fog_hash(engine));
    report_at_least("times as fast as the compiler's vectors", contender_ratio(loops, engine), 4);
    report_figure("times as fast as vectors by hand", contender_ratio(by_hand, engine));
    contenders_destroy(all, CONTENDERS_IN(all));
    terrain_free(&ground.cells);
}
