/* These tests check that the armies and the full match are what docs/performance.md describes. */
#include "support/testing.h"

#include "cli/bench/driver.h"
#include "cli/bench/paths.h"
#include "cli/common/random.h"

#include <stdlib.h>
#include <string.h>

enum { SIDE = 256, UNITS = 30000, BUILDINGS = UNITS / 3 };

static int create_islands(void **state)
{
    terrain_data *terrain = zeroed(1, sizeof *terrain);
    assert_ok(terrain_create_blank(terrain, SIDE, SIDE));
    terrain_add_islands(terrain);
    *state = terrain;
    return 0;
}

static int free_islands(void **state)
{
    terrain_free(*state);
    free(*state);
    return 0;
}

static workload create_workload(const terrain_data *terrain, workload_kind kind, uint32_t units)
{
    bench_scene scene = scene_of_workload(terrain, kind);
    scene.units = units;
    workload load;
    assert_ok(workload_create(&load, &scene));
    return load;
}

static bool is_at_home(const workload_unit *unit)
{
    return unit->cell.y / (SIDE / 2) * 4 + unit->cell.x / (SIDE / 4) == unit->team;
}

static void a_path_is_shortest_stays_on_the_mainland_and_cuts_no_corner(void **state)
{
    (void)state;
    uint8_t walls[] = {0, 0, 1, 0, 0, 1, 0, //
                       0, 0, 1, 0, 0, 1, 0, //
                       0, 0, 0, 0, 0, 1, 0};
    path_finder finder;
    assert_ok(path_finder_create(&finder, &(terrain_data){7, 3, walls, NULL}));
    assert_int_equal(finder.mainland_count, 13);
    path_finder_set_goal(&finder, (sightline_cell){4, 1});
    uint8_t headings[sizeof walls];
    assert_int_equal(path_finder_trace(&finder, (sightline_cell){0, 1}, headings), 4);
    assert_memory_equal(headings, ((uint8_t[]){1, 0, 0, 7}), 4);
    assert_int_equal(path_finder_trace(&finder, (sightline_cell){4, 1}, NULL), 0);
    path_finder_destroy(&finder);
}

static void bases_are_at_home_and_half_of_the_formations_start_away(void **state)
{
    workload load = create_workload(*state, WORKLOAD_ARMIES, UNITS);
    uint32_t buildings = 0;
    uint32_t units_at_home = 0;
    uint32_t after_a_teammate = 0;
    for (uint32_t i = 0; i < UNITS; i++) {
        const workload_unit *unit = &load.units[i];
        assert_in_range(unit->traits, 0, TRAIT_BUILDING);
        assert_true(unit->traits == 0 || is_at_home(unit));
        assert_in_range(workload_sight(&load, i), 6, 20);
        buildings += unit->traits == TRAIT_BUILDING;
        units_at_home += unit->traits == 0 && is_at_home(unit);
        after_a_teammate += i > 0 && unit->team == load.units[i - 1].team;
    }
    assert_int_equal(buildings, BUILDINGS);
    assert_in_range(100 * units_at_home / (UNITS - BUILDINGS), 42, 55);
    assert_in_range(after_a_teammate, UNITS / 9, UNITS / 7);
    workload_destroy(&load);
}

/* The frames are enough for the faster formations to reach their goals and turn back. */
static void formations_keep_marching_off_the_walls_and_buildings_stand(void **state)
{
    enum { FEW = 3000, FRAMES = 2000 };
    const terrain_data *terrain = *state;
    workload load = create_workload(terrain, WORKLOAD_ARMIES, FEW);
    workload_unit *before = zeroed(FEW, sizeof *before);
    uint64_t moves = 0;
    uint64_t jumps = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        memcpy(before, load.units, FEW * sizeof *before);
        workload_advance(&load);
        uint32_t changed = 0;
        for (uint32_t i = 0; i < FEW; i++) {
            sightline_cell cell = load.units[i].cell;
            int dx = abs(cell.x - before[i].cell.x);
            int dy = abs(cell.y - before[i].cell.y);
            assert_true((uint32_t)cell.x < SIDE && (uint32_t)cell.y < SIDE);
            assert_false(terrain->walls[terrain_index(terrain, cell)]);
            assert_true(load.units[i].traits == 0 || dx + dy == 0);
            changed += dx + dy > 0;
            jumps += dx > 1 || dy > 1;
        }
        assert_int_equal(load.moved_count, changed);
        moves += changed;
    }
    assert_in_range(100 * moves / FRAMES / FEW, 12, 15);
    assert_true(jumps < moves / 100);
    free(before);
    workload_destroy(&load);
}

static uint32_t count_trait(const workload *load, uint32_t trait, bool of_buildings)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < load->scene.units; i++) {
        uint32_t traits = load->units[i].traits;
        count += (traits & trait) != 0 && ((traits & TRAIT_BUILDING) != 0) == of_buildings;
    }
    return count;
}

static void the_full_match_is_the_armies_with_traits_in_their_shares(void **state)
{
    workload match = create_workload(*state, WORKLOAD_MATCH, UNITS);
    assert_in_range(count_trait(&match, TRAIT_AIRCRAFT, false), 900, 1100);
    assert_in_range(count_trait(&match, TRAIT_CLOAKED, false), 520, 680);
    assert_in_range(count_trait(&match, TRAIT_DETECTOR, false), 340, 460);
    assert_in_range(count_trait(&match, TRAIT_MOBILE_RADAR, false), 30, 70);
    assert_in_range(count_trait(&match, TRAIT_JAMMER, false), 30, 70);
    assert_in_range(count_trait(&match, TRAIT_RADAR_TOWER, true), 160, 240);
    assert_in_range(count_trait(&match, TRAIT_JAMMER, true), 10, 40);
    assert_int_equal(count_trait(&match, TRAIT_AIRCRAFT | TRAIT_CLOAKED, true), 0);

    workload no_rules = create_workload(*state, WORKLOAD_ARMIES, UNITS);
    for (int frame = 0; frame < 10; frame++) {
        workload_advance(&match);
        workload_advance(&no_rules);
        assert_int_equal(match.replaced_count, 15);
        assert_int_equal(no_rules.replaced_count, 0);
    }
    for (uint32_t i = 0; i < UNITS; i++) {
        sightline_point one = workload_position(&match, i);
        sightline_point other = workload_position(&no_rules, i);
        assert_true(one.x == other.x && one.y == other.y);
    }
    workload_destroy(&match);
    workload_destroy(&no_rules);
}

static void the_world_gets_the_rules_and_the_replacements(void **state)
{
    bench_scene scene = scene_of_workload(*state, WORKLOAD_MATCH);
    scene.units = 1000;
    workload load;
    bench_driver driver;
    frame_stats frames = {0};
    assert_ok(driver_start(&driver, &load, &scene));
    assert_ok(driver_play(&driver, &load, 40, &frames));
    uint32_t deaths = 0;
    uint32_t sources = 0;
    for (uint32_t i = 0; i < scene.units; i++) {
        const workload_unit *unit = &load.units[i];
        sightline_actor_options actor = sightline_actor_defaults();
        assert_ok(sightline_actor_get(driver.world, driver.actors[i], &actor));
        assert_true(actor.cell.x == unit->cell.x && actor.cell.y == unit->cell.y);
        assert_int_equal(actor.id % scene.units, i);
        assert_int_equal(actor.width * actor.height, unit->traits & TRAIT_BUILDING ? 9 : 1);
        assert_int_equal(actor.ghost, (unit->traits & TRAIT_BUILDING) != 0);
        assert_int_equal(actor.stealth, (unit->traits & TRAIT_CLOAKED) != 0);
        assert_int_equal(actor.flying, (unit->traits & TRAIT_AIRCRAFT) != 0);
        assert_int_equal(actor.kinds, actor.flying ? SIGHTLINE_KIND_AIR : SIGHTLINE_KIND_GROUND);
        sightline_team_set visible;
        assert_ok(sightline_actor_known_to(driver.world, driver.actors[i], &visible, NULL));
        assert_int_equal(visible.words[0] >> (unit->team / 4 * 4) & 0xF, 0xF);
        deaths += (uint32_t)(actor.id / scene.units);
        for (uint32_t trait = TRAIT_DETECTOR; trait <= TRAIT_JAMMER; trait *= 2) {
            sources += (unit->traits & trait) != 0;
        }
    }
    assert_int_equal(deaths, 20);
    sightline_stats stats;
    assert_ok(sightline_world_stats(driver.world, &stats));
    assert_int_equal(stats.actors, scene.units);
    assert_int_equal(stats.sources, sources);
    frame_stats_destroy(&frames);
    driver_close(&driver);
    workload_destroy(&load);
}

static void armies_fit_on_one_free_cell_but_not_on_none(void **state)
{
    (void)state;
    uint8_t walls[] = {1, 1, 0, 1};
    terrain_data terrain = {2, 2, walls, NULL};
    for (uint32_t units = 1; units < 200; units += 7) {
        workload load = create_workload(&terrain, WORKLOAD_MATCH, units);
        workload_advance(&load);
        for (uint32_t i = 0; i < units; i++) {
            assert_int_equal(terrain_index(&terrain, load.units[i].cell), 2);
        }
        workload_destroy(&load);
    }
    walls[2] = 1;
    bench_scene scene = scene_of_workload(&terrain, WORKLOAD_ARMIES);
    workload load;
    assert_int_equal(workload_create(&load, &scene), SIGHTLINE_ERROR_ARGUMENT);
    workload_destroy(&load);
}

/* Figures from different machines and releases can be compared only while this hash holds. */
static void a_seed_gives_the_same_match_on_every_machine(void **state)
{
    workload load = create_workload(*state, WORKLOAD_MATCH, 3000);
    for (int frame = 0; frame < 50; frame++) {
        workload_advance(&load);
    }
    uint64_t hash = 0;
    for (uint32_t i = 0; i < load.scene.units; i++) {
        const workload_unit *unit = &load.units[i];
        hash = random_mix(hash + (uint64_t)unit->cell.x * SUBCELLS + unit->subcell[0]);
        hash = random_mix(hash + (uint64_t)unit->cell.y * SUBCELLS + unit->subcell[1]);
        hash = random_mix(hash +
                          (workload_id(&load, i) << 16 | (uint64_t)unit->team << 8 | unit->traits));
    }
    assert_int_equal(hash, UINT64_C(0x7212A4CB2958EC76));
    workload_destroy(&load);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_path_is_shortest_stays_on_the_mainland_and_cuts_no_corner),
        cmocka_unit_test(bases_are_at_home_and_half_of_the_formations_start_away),
        cmocka_unit_test(formations_keep_marching_off_the_walls_and_buildings_stand),
        cmocka_unit_test(the_full_match_is_the_armies_with_traits_in_their_shares),
        cmocka_unit_test(the_world_gets_the_rules_and_the_replacements),
        cmocka_unit_test(armies_fit_on_one_free_cell_but_not_on_none),
        cmocka_unit_test(a_seed_gives_the_same_match_on_every_machine),
    };
    return cmocka_run_group_tests(tests, create_islands, free_islands);
}
