/* These suites compare the `terrain` and `open` models with the methods that engines commonly
 * use: a ray sweep, and whole discs. */
#include "harness/fatal.h"
#include "harness/options.h"
#include "harness/report.h"
#include "harness/scenes.h"
#include "suites/suites.h"

#include <stdlib.h>

enum { UNITS_COMPARED = 2000 };

/* Prints how far the ray sweep's footprints are from the exact ones. */
static void report_wrong_cells(const variant *sweep, const variant *engine)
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
        must_succeed(sightline_actor_footprint(engine->driver.world, engine->driver.actors[unit],
                                               &window, exact, capacity),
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
    report_figure("cells in the mean exact footprint", ratio_or_zero(seen, UNITS_COMPARED));
    report_figure("cells that the sweep wrongly shows",
                  ratio_or_zero(wrongly_shown, UNITS_COMPARED));
    report_figure("cells that it wrongly hides", ratio_or_zero(wrongly_hidden, UNITS_COMPARED));
}

static void compare_on_hills(const bench_map *map, uint32_t units, int radius, double target)
{
    if (!options_want("%d", radius)) {
        return;
    }
    bench_scene scene = scene_crowd(map, units);
    scene.world.model = SIGHTLINE_MODEL_TERRAIN;
    scene.eye = 200;
    scene.sight = (sight_range){radius, radius};
    report_scene(map->name, &scene);
    variant *all[] = {variant_baseline(&scene, &BASELINE_RAY_SWEEP),
                      variant_engine(&scene, "1 thread")};
    play_and_report(all, VARIANT_COUNT(all), options_frames(30));
    report_at_least("times as fast as the ray sweep", variant_ratio(all[0], all[1]), target);
    report_wrong_cells(all[0], all[1]);
    variants_destroy(all, VARIANT_COUNT(all));
}

void suite_terrain(void)
{
    bench_map map = bench_map_hilly();
    compare_on_hills(&map, 32000, 20, 4);
    compare_on_hills(&map, 4000, 64, 2);
    terrain_free(&map.terrain);
}

void suite_open(void)
{
    bench_map map = bench_map_large();
    bench_scene scene = scene_crowd(&map, 100000);
    scene.world.model = SIGHTLINE_MODEL_OPEN;
    scene.sight = (sight_range){20, 20};
    report_scene(map.name, &scene);
    variant *loops = variant_baseline(&scene, &BASELINE_DISCS);
    variant *by_hand = variant_baseline(&scene, &BASELINE_DISCS_BY_HAND);
    variant *engine = variant_engine(&scene, "1 thread");
    variant *all[] = {loops, by_hand, engine};
    play_and_report(all, VARIANT_COUNT(all), options_frames(30));
    report_same("the two kinds of disc", variant_fog_hash(loops), variant_fog_hash(by_hand));
    report_same("the discs and the engine", variant_fog_hash(loops), variant_fog_hash(engine));
    report_at_least("times as fast as the compiler's vectors", variant_ratio(loops, engine), 4);
    report_figure("times as fast as vectors by hand", variant_ratio(by_hand, engine));
    variants_destroy(all, VARIANT_COUNT(all));
    terrain_free(&map.terrain);
}
