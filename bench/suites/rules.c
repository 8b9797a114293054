/* This suite compares a game that has radar, stealth and terrain edits with the same game with
 * sight alone. */
#include "cli/common/random.h"
#include "harness/fatal.h"
#include "harness/options.h"
#include "harness/report.h"
#include "harness/scenes.h"
#include "suites/suites.h"

enum {
    TEAMS = 16,
    TEAMS_PER_ALLIANCE = 4,
    UNITS_PER_RADAR = 20,
    UNITS_PER_CLOAK = 10,
    MIN_RADAR_RADIUS = 64,
    MAX_RADAR_RADIUS = 110,
    EDITS_PER_FRAME = 2,
    CRATER_SIDE = 4,
    CRATER_DEPTH = 100
};

static void form_alliances(sightline_world *world)
{
    for (uint32_t from = 0; from < TEAMS; from++) {
        for (uint32_t to = 0; to < TEAMS; to++) {
            if (from / TEAMS_PER_ALLIANCE == to / TEAMS_PER_ALLIANCE) {
                must_succeed(sightline_team_share(world, from, to, true), "sharing sight");
            }
        }
    }
}

static void add_radar_and_stealth(const variant *game)
{
    uint64_t random = 1;
    sightline_actor_options cloak = sightline_actor_defaults();
    cloak.stealth = true;
    sightline_source_options radar = sightline_source_defaults();
    radar.sense = SIGHTLINE_SENSE_RADAR;
    for (uint32_t unit = 0; unit < game->load.scene.units; unit++) {
        sightline_actor actor = game->driver.actors[unit];
        uint32_t index_in_team = unit / TEAMS;
        if (index_in_team % UNITS_PER_RADAR == 0) {
            radar.follow = actor;
            radar.radius =
                MIN_RADAR_RADIUS + random_below(&random, MAX_RADAR_RADIUS - MIN_RADAR_RADIUS + 1);
            must_succeed(sightline_source_add(game->driver.world, &radar, NULL), "adding radar");
        }
        if (index_in_team % UNITS_PER_CLOAK == 1) {
            must_succeed(
                sightline_actor_set(game->driver.world, actor, &cloak, SIGHTLINE_SET_STEALTH),
                "cloaking");
        }
    }
}

static int32_t crater_end(int32_t start, uint32_t side)
{
    return (start + CRATER_SIDE < (int32_t)side ? start + CRATER_SIDE : (int32_t)side) - 1;
}

static void dig_craters(variant *game)
{
    const terrain_data *terrain = game->load.scene.terrain;
    uint64_t random = random_mix(game->load.frame);
    for (int edit = 0; edit < EDITS_PER_FRAME; edit++) {
        sightline_cell at;
        at.x = (int32_t)random_below(&random, terrain->width);
        at.y = (int32_t)random_below(&random, terrain->height);
        sightline_rect crater = {at.x, at.y, crater_end(at.x, terrain->width),
                                 crater_end(at.y, terrain->height)};
        uint32_t height = terrain->heights[terrain_index(terrain, at)];
        must_succeed(sightline_terrain_height(game->driver.world, crater,
                                              height > CRATER_DEPTH ? height - CRATER_DEPTH : 0),
                     "digging a crater");
    }
}

void suite_rules(void)
{
    bench_map map = bench_map_hilly();
    bench_scene scene = scene_crowd(&map, 32000);
    scene.world.teams = TEAMS;
    scene.world.model = SIGHTLINE_MODEL_TERRAIN;
    scene.eye = 200;
    scene.sight = (sight_range){4, 28};
    scene.moving = 5;
    report_scene(map.name, &scene);

    variant *sight_only = variant_engine(&scene, "sight alone, in alliances");
    variant *full = variant_engine(&scene, "with radar, stealth and edits");
    form_alliances(sight_only->driver.world);
    form_alliances(full->driver.world);
    add_radar_and_stealth(full);
    full->before_step = dig_craters;
    variant *all[] = {sight_only, full};
    play_and_report(all, VARIANT_COUNT(all), options_frames(400));
    report_at_most("times the cost of sight alone", variant_ratio(full, sight_only), 3);
    report_at_most("p99, times the median", frame_stats_p99(&full->stats) / variant_frame_ns(full),
                   3);
    variants_destroy(all, VARIANT_COUNT(all));
    terrain_free(&map.terrain);
}
