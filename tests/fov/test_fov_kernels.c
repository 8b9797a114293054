/* Every fast path against the plain rules. $SIGHTLINE_ROUNDS multiplies the random cases. */
#include "support/terrain_fixture.h"

#include "base/bitset.h"

#include <fenv.h>
#include <stdlib.h>

typedef enum relief { FLAT, STEPS, ROUGH, HILLS, PLANE, EXTREME, RELIEF_COUNT } relief;

static uint16_t height_of(rng *random, relief kind, int32_t x, int32_t y)
{
    switch (kind) {
    case STEPS: return (uint16_t)((x / 9 * 7 + y / 11 * 3) % 4 * 16);
    case ROUGH: return (uint16_t)(rng_percent(random, 10) ? rng_below(random, 4) : 0);
    case HILLS:
        return (uint16_t)(abs((x + y / 3) % 46 - 23) * abs(y % 62 - 31) * 90 +
                          rng_between(random, 0, 40));
    case PLANE: return (uint16_t)(3 * x + 5 * y); /* where lines touch the ground exactly */
    case EXTREME:
        return (uint16_t)(rng_percent(random, 97) ? UINT16_MAX * (x / 40 % 2) : UINT16_MAX - 1);
    default: return 0;
    }
}

static void open_random(stage *scene, rng *random, int32_t width, int32_t height, relief kind,
                        uint32_t walls_per_thousand)
{
    size_t cells = (size_t)width * (size_t)height;
    uint8_t *walls = zeroed(cells, sizeof *walls);
    uint16_t *heights = zeroed(cells, sizeof *heights);
    for (int32_t cell = 0; cell < width * height; cell++) {
        walls[cell] = rng_below(random, 1000) < walls_per_thousand;
        heights[cell] = height_of(random, kind, cell % width, cell / width);
    }
    sightline_map_options options = sightline_map_defaults((uint32_t)width, (uint32_t)height);
    options.walls = walls;
    options.heights = heights;
    stage_open(scene, options);
    free(walls);
    free(heights);
}

static uint16_t random_level(rng *random)
{
    static const uint16_t levels[] = {0, 0, 0, 1, 1, 2, 16, 200, 5000, UINT16_MAX - 1, UINT16_MAX};
    return levels[rng_below(random, COUNT_OF(levels))];
}

/* Masses, and thin diagonal walls, whose corners must close. */
static void build_walls(stage *scene, rng *random)
{
    for (uint32_t left = rng_below(random, 12); left > 0; left--) {
        sightline_rect rect = random_rect(random, scene, 14);
        if (rng_percent(random, 50)) {
            stage_edit(scene, SL_EDIT_WALL, rect, 0);
            continue;
        }
        bool rising = rng_percent(random, 50);
        for (int32_t i = 0; rect.x0 + i <= rect.x1 && rect.y0 + i <= rect.y1; i++) {
            stage_edit(scene, SL_EDIT_WALL,
                       one_cell(rect.x0 + i, rising ? rect.y1 - i : rect.y0 + i), 0);
        }
    }
}

static void add_game_rules(stage *scene, rng *random)
{
    static const sl_edit_kind kinds[] = {SL_EDIT_WALL, SL_EDIT_BRUSH, SL_EDIT_BLOCK,
                                         SL_EDIT_HEIGHT};
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        for (int32_t left = rng_between(random, -10, 20); left > 0; left--) {
            sightline_rect rect = random_rect(random, scene, kinds[kind] == SL_EDIT_BRUSH ? 30 : 6);
            stage_edit(scene, kinds[kind], rect, random_level(random));
        }
    }
}

/* Often at the limit of one kernel, or just past it. */
static int32_t random_reach(rng *random, int32_t radius)
{
    static const int32_t limits[] = {0, 1, 2, 63, 64, 144, 255, 256, 575, 576, 1023, 1024, 1025};
    if (rng_percent(random, 25)) {
        return limits[rng_below(random, COUNT_OF(limits))];
    }
    int32_t whole = rng_between(random, 1, radius);
    return whole * whole + (rng_percent(random, 50) ? rng_between(random, 0, 2 * whole) : 0);
}

static void look_at_random(stage *scene, rng *random, int32_t radius, bool game_rules)
{
    sl_fov_params *fov = &scene->fov;
    fov->tolerance = random_level(random);
    fov->target_height = random_level(random);
    fov->coarseness = game_rules && rng_percent(random, 15) ? rng_below(random, 7) : 0;
    sightline_rect body = random_rect(random, scene, 5);
    sl_viewer viewer = viewer_at(body.x1 >> fov->coarseness, body.y0 >> fov->coarseness,
                                 random_reach(random, radius));
    viewer.eye = random_level(random);
    if (game_rules) {
        viewer.flying = rng_percent(random, 5);
        viewer.cone = (uint16_t)(rng_percent(random, 30) ? rng_between(random, 1, 360) : 360);
        viewer.facing = (uint16_t)rng_below(random, 360);
        viewer.inner_reach = rng_percent(random, 50) ? random_reach(random, 6) : -1;
        viewer.blocks = fov->coarseness == 0 && rng_percent(random, 30);
        viewer.body = body;
    }
    if (viewer.blocks) {
        stage_edit(scene, SL_EDIT_BLOCK, body, 0);
    }
    assert_true(assert_kernels_agree(scene, &viewer) > 0);
    if (viewer.blocks) {
        stage_edit(scene, SL_EDIT_UNBLOCK, body, 0);
    }
}

/* Round 0 has the usual mode. */
static void round_by_turns(uint64_t round)
{
    static const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    assert_int_equal(fesetround(modes[round % COUNT_OF(modes)]), 0);
}

static void play(uint64_t seed, uint64_t maps, sightline_model model, int32_t radius,
                 bool game_rules)
{
    static const uint32_t densities[] = {0, 0, 2, 10, 30, 100, 300};
    rng random = rng_for_test(seed);
    for (maps *= number_from_environment("SIGHTLINE_ROUNDS", 1); maps > 0; maps--) {
        stage scene = {0};
        int32_t width = rng_between(&random, 1, 3 * radius);
        int32_t height = rng_between(&random, 1, 3 * radius);
        relief kind = (relief)(maps % RELIEF_COUNT);
        open_random(&scene, &random, width, height, kind,
                    densities[rng_below(&random, COUNT_OF(densities))]);
        if (rng_percent(&random, 60)) {
            build_walls(&scene, &random);
        }
        if (game_rules) {
            add_game_rules(&scene, &random);
        }
        for (int look = 0; look < 500 / radius; look++) {
            scene.fov.model = game_rules ? (sightline_model)rng_below(&random, 4) : model;
            round_by_turns((uint64_t)look);
            look_at_random(&scene, &random, radius, game_rules);
        }
        round_by_turns(0);
        stage_close(&scene);
    }
}

static void near_shadows_follow_the_rules(void **state)
{
    (void)state;
    play(1, 36, SIGHTLINE_MODEL_LEVELS, 15, false);
}

static void far_shadows_follow_the_rules(void **state)
{
    (void)state;
    play(2, 36, SIGHTLINE_MODEL_LEVELS, 32, false);
}

static void swept_shadows_follow_the_rules(void **state)
{
    (void)state;
    play(3, 18, SIGHTLINE_MODEL_LEVELS, 90, false);
}

static void the_ground_hides_what_the_rules_say(void **state)
{
    (void)state;
    play(4, 24, SIGHTLINE_MODEL_TERRAIN, 24, false);
    play(5, 12, SIGHTLINE_MODEL_TERRAIN, 90, false);
}

static void cones_brush_low_walls_blockers_and_coarse_grids_follow_the_rules(void **state)
{
    (void)state;
    play(6, 54, SIGHTLINE_MODEL_LEVELS, 20, true);
    play(7, 12, SIGHTLINE_MODEL_LEVELS, 50, true);
}

static void the_greatest_radius_is_exact(void **state)
{
    (void)state;
    rng random = rng_for_test(8);
    for (int32_t upright = 0; upright < 2; upright++) {
        stage scene = {0};
        open_random(&scene, &random, upright ? 8 : 1100, upright ? 1100 : 8,
                    upright ? HILLS : EXTREME, 1);
        sl_viewer viewer = viewer_at(upright ? 3 : 1070, upright ? 1070 : 3,
                                     SIGHTLINE_MAX_RADIUS * SIGHTLINE_MAX_RADIUS);
        viewer.eye = UINT16_MAX;
        scene.fov.tolerance = UINT16_MAX;
        assert_true(assert_kernels_agree(&scene, &viewer) > 1024);
        scene.fov.model = SIGHTLINE_MODEL_TERRAIN;
        assert_true(assert_kernels_agree(&scene, &viewer) > 100);
        stage_close(&scene);
    }
}

static void far_sight_among_close_walls_is_exact(void **state)
{
    (void)state;
    rng random = rng_for_test(20);
    for (uint32_t density = 100; density <= 700; density += 300) {
        stage scene = {0};
        open_random(&scene, &random, 70, 50, HILLS, density);
        scene.fov.model = SIGHTLINE_MODEL_TERRAIN;
        for (int look = 0; look < 4; look++) {
            int32_t x = rng_between(&random, 0, 69);
            sl_viewer viewer = viewer_at(x, rng_between(&random, 0, 49), 64 * 64);
            viewer.eye = look % 2 ? UINT16_MAX : 50;
            assert_true(assert_kernels_agree(&scene, &viewer) > 0);
        }
        stage_close(&scene);
    }
}

/* At the end of the tours and far past it, and wide enough for every direction. */
static void the_ground_is_exact_across_a_wide_view(void **state)
{
    (void)state;
    rng random = rng_for_test(9);
    static const relief kinds[] = {HILLS, PLANE};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        stage scene = {0};
        open_random(&scene, &random, 180, i == 0 ? 100 : 30, kinds[i], 0);
        scene.fov.model = SIGHTLINE_MODEL_TERRAIN;
        sl_viewer viewer = viewer_at(rng_between(&random, 0, 9), 5, 170 * 170);
        viewer.eye = kinds[i] == PLANE ? 0 : 300;
        assert_true(assert_kernels_agree(&scene, &viewer) > 10);
        viewer.x = 90;
        viewer.reach = 73 * 73 - 1;
        viewer.eye *= 30;
        assert_true(assert_kernels_agree(&scene, &viewer) > 10);
        stage_close(&scene);
    }
}

/* Lines that pass within a fraction of a unit of steep ground. */
static void no_rounding_mode_changes_what_the_ground_hides(void **state)
{
    (void)state;
    rng random = rng_for_test(10);
    for (uint64_t round = 0; round < 40 * number_from_environment("SIGHTLINE_ROUNDS", 1); round++) {
        enum { SIDE = 49 };
        uint16_t heights[SIDE * SIDE];
        int32_t across = rng_between(&random, -600, 600);
        int32_t down = rng_between(&random, -600, 600);
        for (int32_t cell = 0; cell < SIDE * SIDE; cell++) {
            heights[cell] = (uint16_t)(32000 + (cell % SIDE - 24) * across +
                                       (cell / SIDE - 24) * down + rng_between(&random, 0, 2));
        }
        stage scene = {0};
        sightline_map_options options = sightline_map_defaults(SIDE, SIDE);
        options.heights = heights;
        stage_open(&scene, options);
        scene.fov.model = SIGHTLINE_MODEL_TERRAIN;
        scene.fov.target_height = (uint16_t)rng_below(&random, 2);
        sl_viewer viewer = viewer_at(24, 24, random_reach(&random, 23));
        viewer.eye = (uint16_t)rng_below(&random, 60);
        round_by_turns(round + 1);
        assert_true(assert_kernels_agree(&scene, &viewer) > 0);
        stage_close(&scene);
    }
}

static void every_edge_of_a_cone_is_exact(void **state)
{
    (void)state;
    stage scene = {0};
    stage_open(&scene, sightline_map_defaults(25, 25));
    scene.fov.model = SIGHTLINE_MODEL_RANGE;
    sl_viewer viewer = viewer_at(12, 12, 144);
    for (viewer.facing = 0; viewer.facing < 360; viewer.facing++) {
        for (viewer.cone = 180; viewer.cone <= 181; viewer.cone++) {
            assert_in_range(assert_kernels_agree(&scene, &viewer), 221, 235);
        }
    }
    stage_close(&scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(near_shadows_follow_the_rules),
        cmocka_unit_test(far_shadows_follow_the_rules),
        cmocka_unit_test(swept_shadows_follow_the_rules),
        cmocka_unit_test(the_ground_hides_what_the_rules_say),
        cmocka_unit_test(cones_brush_low_walls_blockers_and_coarse_grids_follow_the_rules),
        cmocka_unit_test(the_greatest_radius_is_exact),
        cmocka_unit_test(far_sight_among_close_walls_is_exact),
        cmocka_unit_test(the_ground_is_exact_across_a_wide_view),
        cmocka_unit_test(no_rounding_mode_changes_what_the_ground_hides),
        cmocka_unit_test(every_edge_of_a_cone_is_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
