/* This suite looks for sudden jumps in time or memory. Each case sets an ordinary event of a game
 * against the same game without it. */
#include "cli/common/random.h"
#include "harness/fatal.h"
#include "harness/options.h"
#include "harness/report.h"
#include "harness/scenes.h"
#include "suites/suites.h"

#include <math.h>

static bench_scene calm_crowd(const bench_map *map, uint32_t units)
{
    bench_scene scene = scene_crowd(map, units);
    scene.moving = 5;
    return scene;
}

static void set_all_sights(const variant *game, double sight)
{
    sightline_actor_options values = sightline_actor_defaults();
    values.sight = sight;
    for (uint32_t unit = 0; unit < game->load.scene.units; unit++) {
        must_succeed(sightline_actor_set(game->driver.world, game->driver.actors[unit], &values,
                                         SIGHTLINE_SET_SIGHT),
                     "changing sight");
    }
}

static double bytes_beside_grids(const variant *game)
{
    sightline_memory memory = variant_memory(game);
    return (double)(memory.total - memory.grids);
}

static void dawn(const bench_map *map)
{
    enum { NIGHT_SIGHT = 4, DAY_SIGHT = 32, FRAMES_TO_SETTLE = 100 };
    bench_scene day = calm_crowd(map, 20000);
    day.sight = (sight_range){DAY_SIGHT, DAY_SIGHT};
    bench_scene night = day;
    night.sight = (sight_range){NIGHT_SIGHT, NIGHT_SIGHT};
    report_scene(map->name, &night);
    variant *born = variant_engine(&day, "born with the sight of day");
    variant *grown = variant_engine(&night, "sight grows");
    variant_warm(born, DAY_SIGHT - NIGHT_SIGHT);
    variant_start(grown);
    for (int sight = NIGHT_SIGHT + 1; sight <= DAY_SIGHT; sight++) {
        set_all_sights(grown, sight);
        variant_play(grown);
    }
    report_figure("MB of units that are born with sight 32",
                  (double)variant_memory(born).total / 1e6);
    report_at_most("times that, after sight has grown to 32",
                   ratio_or_zero(variant_memory(grown).total, variant_memory(born).total), 1.5);

    must_succeed(sightline_actors_remove(grown->driver.world, grown->driver.actors, night.units),
                 "removing the units");
    for (int frame = 0; frame < FRAMES_TO_SETTLE; frame++) {
        must_succeed(sightline_world_step(grown->driver.world), "stepping the empty world");
    }
    report_figure("MB, 100 frames after all are removed",
                  (double)variant_memory(grown).total / 1e6);
    report_at_most("grids aside, times the memory of those born with sight 32",
                   bytes_beside_grids(grown) / bytes_beside_grids(born), 0.5);
    variants_destroy((variant *[]){born, grown}, 2);
}

/* Returns the first variant's median frame over the second's, in the next `frames` frames only. */
static double ratio_from_now(variant *const both[2], uint32_t frames)
{
    frame_stats_destroy(&both[0]->stats);
    frame_stats_destroy(&both[1]->stats);
    variants_play_interleaved(both, 2, frames);
    return variant_ratio(both[0], both[1]);
}

static void first_aircraft(const bench_map *map)
{
    bench_scene scene = scene_game(map, WORKLOAD_ARMIES, 100000);
    report_scene(map->name, &scene);
    variant *all[] = {variant_engine(&scene, "with an aircraft"),
                      variant_engine(&scene, "without")};
    variant *game = all[0];
    uint32_t frames = options_frames(60);
    /* The world is at its `actor_capacity`. A first unit makes it grow, and then leaves its slot.
     */
    sightline_actor_options values = sightline_actor_defaults();
    sightline_actor unit;
    variant_start(game);
    must_succeed(sightline_actor_spawn(game->driver.world, &values, &unit), "spawning");
    must_succeed(sightline_actor_remove(game->driver.world, unit), "removing");
    variant_warm(all[1], frames);
    variants_play_interleaved(&game, 1, frames);
    double usual_ns = variant_frame_ns(game);

    values.id = scene.units;
    values.position = workload_position(&game->load, 0);
    values.sight = scene.sight.most;
    values.flying = true;
    values.kinds = SIGHTLINE_KIND_AIR;
    sightline_actor aircraft;
    must_succeed(sightline_actor_spawn(game->driver.world, &values, &aircraft), "spawning");
    report_at_most("the first aircraft's frame, times the median", variant_play(game) / usual_ns,
                   1.5);
    variant_play(all[1]);
    report_at_most("later frames, times those without it", ratio_from_now(all, frames), 1.1);
    must_succeed(sightline_actor_remove(game->driver.world, aircraft), "removing the aircraft");
    report_at_most("the same after it has gone", ratio_from_now(all, frames), 1.1);
    variants_destroy(all, VARIANT_COUNT(all));
}

/* Creates blind units that ask for targets at any range. All teams see the first `seen` units. */
static variant *blind_askers(const bench_map *map, uint32_t units, uint32_t seen)
{
    bench_scene scene = calm_crowd(map, units);
    scene.world.teams = 2;
    scene.sight = (sight_range){0, 0};
    scene.targets = TARGETS_TEAM;
    variant *game = variant_engine(&scene, "%u askers, %u units seen", units, seen);
    sightline_actor_options values = sightline_actor_defaults();
    values.always_visible = true;
    for (uint32_t unit = 0; unit < seen; unit++) {
        must_succeed(sightline_actor_set(game->driver.world, game->driver.actors[unit], &values,
                                         SIGHTLINE_SET_ALWAYS_VISIBLE),
                     "showing a unit");
    }
    return game;
}

static void few_enemies_seen(const bench_map *map)
{
    for (uint32_t seen = 0; seen <= 10; seen += 10) {
        variant *all[] = {blind_askers(map, 20000, seen), blind_askers(map, 2000, seen)};
        report_scene(map->name, &all[0]->load.scene);
        play_and_report(all, VARIANT_COUNT(all), options_frames(30));
        report_at_most("the query of 10 times the askers, times the cost",
                       frame_stats_targets_median(&all[0]->stats) /
                           frame_stats_targets_median(&all[1]->stats),
                       15);
        variants_destroy(all, VARIANT_COUNT(all));
    }
}

/* The units are dealt out to the teams in turn, so the even and the odd teams are the same two
 * sides however many teams there are. */
static variant *two_sides(const bench_map *map, uint32_t allies)
{
    bench_scene scene = calm_crowd(map, 20000);
    scene.world.teams = 2 * allies;
    variant *game = variant_engine(&scene, "%u v %u allied teams", allies, allies);
    for (uint32_t side = 0; side < 2; side++) {
        uint32_t teams[SIGHTLINE_MAX_TEAMS / 2];
        for (uint32_t i = 0; i < allies; i++) {
            teams[i] = 2 * i + side;
        }
        must_succeed(sightline_teams_ally(game->driver.world, teams, allies, true), "allying");
    }
    return game;
}

static void allied_teams(const bench_map *map)
{
    variant *all[] = {two_sides(map, 1), two_sides(map, 4), two_sides(map, 40),
                      two_sides(map, 128)};
    report_scene(map->name, &all[0]->load.scene);
    play_and_report(all, VARIANT_COUNT(all), options_frames(100));
    report_at_most("4 v 4, times the cost of 1 v 1", variant_ratio(all[1], all[0]), 1.5);
    report_figure("40 v 40, the same", variant_ratio(all[2], all[0]));
    report_figure("128 v 128, the same", variant_ratio(all[3], all[0]));
    variants_destroy(all, VARIANT_COUNT(all));
}

static variant *with_response(bench_scene scene, uint32_t response)
{
    scene.has_pairs = true;
    scene.pairs.response = response;
    variant *game = variant_engine(&scene, "response %u", response);
    variant_warm(game, 10);
    return game;
}

static void staler_answers(const bench_map *map)
{
    bench_scene scene = scene_crowd(map, 100000);
    scene.moving = 1;
    report_scene(map->name, &scene);
    variant *all[] = {with_response(scene, 1), with_response(scene, 2), with_response(scene, 10)};
    play_and_report(all, VARIANT_COUNT(all), options_frames(200));
    report_at_most("response 2, times the cost of 1", variant_ratio(all[1], all[0]), 1.1);
    report_at_most("response 10, times the cost of 1", variant_ratio(all[2], all[0]), 1.1);
    variants_destroy(all, VARIANT_COUNT(all));
}

/* Scatters buildings of team 1, and shows them to team 0 for one frame, which leaves it ghosts. */
static variant *among_ghosts(const bench_scene *scene, uint32_t side)
{
    enum { BUILDINGS = 5000 };
    variant *game = variant_engine(scene, "%d ghosts of %u x %u", BUILDINGS, side, side);
    sightline_actor_options values = sightline_actor_defaults();
    values.team = 1;
    values.width = side;
    values.height = side;
    values.ghost = true;
    uint64_t random = 1;
    for (uint32_t i = 0; i < BUILDINGS; i++) {
        values.id = scene->units + i;
        values.position.x = random_below(&random, scene->terrain->width);
        values.position.y = random_below(&random, scene->terrain->height);
        sightline_actor building;
        must_succeed(sightline_actor_spawn(game->driver.world, &values, &building), "spawning");
        must_succeed(sightline_actor_reveal(game->driver.world, building, 0, 1), "revealing");
    }
    variant_warm(game, 2);
    return game;
}

static void large_ghosts(const bench_map *map)
{
    bench_scene scene = scene_crowd(map, 200);
    scene.world.teams = 2;
    report_scene(map->name, &scene);
    variant *all[] = {among_ghosts(&scene, 3), among_ghosts(&scene, 1)};
    play_and_report(all, VARIANT_COUNT(all), options_frames(300));
    const sightline_ghost *ghosts = NULL;
    size_t count = 0;
    must_succeed(sightline_team_ghosts(all[0]->driver.world, 0, &ghosts, &count), "reading ghosts");
    report_figure("large ghosts at the end", (double)count);
    report_at_most("3 x 3, times the cost of 1 x 1", variant_ratio(all[0], all[1]), 1.5);
    variants_destroy(all, VARIANT_COUNT(all));
}

/* Replaces 3 units in 1,000, and the oldest first. */
static void replace_oldest(variant *game)
{
    workload *load = &game->load;
    load->replaced_count = load->scene.units * 3 / 1000;
    for (uint32_t i = 0; i < load->replaced_count; i++) {
        load->replaced[i] =
            (uint32_t)((load->frame * load->replaced_count + i) % load->scene.units);
    }
}

/* Two worlds play the same frames, and each frame counts with the lesser of its two times. A slow
 * frame is thus the library's doing, and not the machine's. */
static void turnover(const bench_map *map)
{
    bench_scene scene = scene_crowd(map, 20000);
    scene.moving = 1;
    scene.has_pairs = true;
    report_scene(map->name, &scene);
    uint32_t frames = options_frames(1100);
    uint64_t *least_ns = must_allocate(frames, sizeof *least_ns);
    for (int play = 0; play < 2; play++) {
        variant *game = variant_engine(&scene, "actors come and go");
        variant_start(game);
        game->before_step = replace_oldest;
        variant_warm(game, 10);
        for (uint32_t frame = 0; frame < frames; frame++) {
            double ns = variant_play(game);
            least_ns[frame] = (uint64_t)(play == 0 ? ns : fmin(ns, (double)least_ns[frame]));
        }
        variants_destroy(&game, 1);
    }
    double median = percentile(least_ns, frames, 50);
    report_figure("ms a frame, with 3 actors in 1,000 replaced", median / 1e6);
    report_at_most("the slowest frame, times the median",
                   percentile(least_ns, frames, 100) / median, 2);
    free(least_ns);
}

void suite_cliffs(void)
{
    static const struct {
        const char *name;
        void (*run)(const bench_map *map);
    } cases[] = {
        {"dawn", dawn},           {"aircraft", first_aircraft}, {"unseen", few_enemies_seen},
        {"allies", allied_teams}, {"response", staler_answers}, {"ghosts", large_ghosts},
        {"turnover", turnover}};
    bench_map map = bench_map_large();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        if (options_want("%s", cases[i].name)) {
            cases[i].run(&map);
        }
    }
    terrain_free(&map.terrain);
}
