/* A real game's mix of rules, against the same units with sight alone. */
#include "cli/common/random.h"
#include "harness/fatal.h"
#include "harness/options.h"
#include "harness/report.h"
#include "harness/scenes.h"
#include "suites/suites.h"

enum {
    TEAMS = 16,
    TEAMS_AN_ALLIANCE = 4,
    UNITS_A_RADAR = 20,
    UNITS_A_CLOAK = 10,
    LEAST_RADAR = 64,
    MOST_RADAR = 110,
    EDITS_A_FRAME = 2,
    CRATER_SIDE = 4,
    CRATER_DEPTH = 100
};

static void form_alliances(sightline_world *world)
{
    for (uint32_t from = 0; from < TEAMS; from++) {
        for (uint32_t to = 0; to < TEAMS; to++) {
            if (from / TEAMS_AN_ALLIANCE == to / TEAMS_AN_ALLIANCE) {
                must(sightline_team_share(world, from, to, true), "sharing sight");
            }
        }
    }
}

static void equip(const contender *game)
{
    uint64_t random = 1;
    sightline_actor_options cloak = sightline_actor_defaults();
    cloak.stealth = true;
    sightline_source_options radar = sightline_source_defaults();
    radar.sense = SIGHTLINE_SENSE_RADAR;
    for (uint32_t unit = 0; unit < game->load.scene.units; unit++) {
        sightline_actor actor = game->engine.actors[unit];
        uint32_t rank_in_team = unit / TEAMS;
        if (rank_in_team % UNITS_A_RADAR == 0) {
            radar.follow = actor;
            radar.radius = LEAST_RADAR + random_below(&random, MOST_RADAR - LEAST_RADAR + 1);
            must(sightline_source_add(game->engine.world, &radar, NULL), "adding radar");
        }
        if (rank_in_team % UNITS_A_CLOAK == 1) {
            must(sightline_actor_set(game->engine.world, actor, &cloak, SIGHTLINE_SET_STEALTH),
                 "cloaking");
        }
    }
}

static int32_t crater_end(int32_t start, uint32_t side)
{
    return (start + CRATER_SIDE < (int32_t)side ? start + CRATER_SIDE : (int32_t)side) - 1;
}

static void dig_craters(contender *game)
{
    const terrain_data *ground = game->load.scene.ground;
    uint64_t random = random_mix(game->load.frame);
    for (int edit = 0; edit < EDITS_A_FRAME; edit++) {
        sightline_cell at;
        at.x = (int32_t)random_below(&random, ground->width);
        at.y = (int32_t)random_below(&random, ground->height);
        sightline_rect crater = {at.x, at.y, crater_end(at.x, ground->width),
                                 crater_end(at.y, ground->height)};
        uint32_t height = ground->heights[terrain_index(ground, at)];
        must(sightline_terrain_height(game->engine.world, crater,
                                      height > CRATER_DEPTH ? height - CRATER_DEPTH : 0),
             "digging a crater");
    }
}

void suite_rules(void)
{
    named_terrain ground = ground_hilly();
    scene played = scene_crowd(&ground, 32000);
    played.world.teams = TEAMS;
    played.world.model = SIGHTLINE_MODEL_TERRAIN;
    played.eye = 200;
    played.sight = (sight_range){4, 28};
    played.moving = 5;
    report_scene(ground.name, &played);

    contender *plain = contender_engine(&played, "sight alone, in alliances");
    contender *full = contender_engine(&played, "with radar, stealth and edits");
    form_alliances(plain->engine.world);
    form_alliances(full->engine.world);
    equip(full);
    full->before_step = dig_craters;
    contender *all[] = {plain, full};
    report_race(all, CONTENDERS_IN(all), options_frames(400));
    report_at_most("times the cost of sight alone", contender_ratio(full, plain), 3);
    report_at_most("p99, times the median", tally_p99(&full->costs) / contender_frame_ns(full), 3);
    contenders_destroy(all, CONTENDERS_IN(all));
    terrain_free(&ground.cells);
}
