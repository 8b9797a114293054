/* Compares every fast path of src/fov with the reference, on random terrain. The environment
 * variable SIGHTLINE_ROUNDS multiplies the number of random cases. */
#include "reference/sight.h"
#include "support/terrain_fixture.h"

#include "base/bitset.h"

#include <fenv.h>
#include <stdlib.h>

typedef enum height_pattern {
    FLAT,
    STEPS,
    ROUGH,
    HILLS,
    PLANE,
    EXTREME,
    PATTERN_COUNT
} height_pattern;

static uint16_t height_of(rng *random, height_pattern kind, int32_t x, int32_t y)
{
    switch (kind) {
    case STEPS: return (uint16_t)((x / 9 * 7 + y / 11 * 3) % 4 * 16);
    case ROUGH: return (uint16_t)(rng_percent(random, 10) ? rng_below(random, 4) : 0);
    case HILLS:
        return (uint16_t)(abs((x + y / 3) % 46 - 23) * abs(y % 62 - 31) * 90 +
                          rng_between(random, 0, 40));
    /* On a plane, lines touch the ground exactly. */
    case PLANE: return (uint16_t)(3 * x + 5 * y);
    case EXTREME:
        return (uint16_t)(rng_percent(random, 97) ? UINT16_MAX * (x / 40 % 2) : UINT16_MAX - 1);
    default: return 0;
    }
}

static void open_random_map(terrain_fixture *fixture, rng *random, int32_t width, int32_t height,
                            height_pattern kind, uint32_t walls_per_thousand)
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
    terrain_fixture_open(fixture, options);
    free(walls);
    free(heights);
}

static uint16_t random_height(rng *random)
{
    static const uint16_t heights[] = {0, 0, 0, 1, 1, 2, 16, 200, 5000, UINT16_MAX - 1, UINT16_MAX};
    return heights[rng_below(random, COUNT_OF(heights))];
}

/* Adds solid rectangles, and thin diagonal walls whose corners must close. */
static void build_walls(terrain_fixture *fixture, rng *random)
{
    for (uint32_t remaining = rng_below(random, 12); remaining > 0; remaining--) {
        sightline_rect rect = random_map_rect(random, fixture, 14);
        if (rng_percent(random, 50)) {
            apply_edit(fixture, SL_EDIT_WALL, rect, 0);
            continue;
        }
        bool rising = rng_percent(random, 50);
        for (int32_t i = 0; rect.x0 + i <= rect.x1 && rect.y0 + i <= rect.y1; i++) {
            apply_edit(fixture, SL_EDIT_WALL,
                       one_cell(rect.x0 + i, rising ? rect.y1 - i : rect.y0 + i), 0);
        }
    }
}

static void add_game_rules(terrain_fixture *fixture, rng *random)
{
    static const sl_edit_kind kinds[] = {SL_EDIT_WALL, SL_EDIT_BRUSH, SL_EDIT_BLOCK,
                                         SL_EDIT_HEIGHT};
    bool blockers_have_tops = rng_percent(random, 70);
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        bool has_value = kinds[kind] != SL_EDIT_BLOCK || blockers_have_tops;
        for (int32_t remaining = rng_between(random, -10, 20); remaining > 0; remaining--) {
            sightline_rect rect =
                random_map_rect(random, fixture, kinds[kind] == SL_EDIT_BRUSH ? 30 : 6);
            apply_edit(fixture, kinds[kind], rect, has_value ? random_height(random) : 0);
        }
    }
}

/* Returns a reach that is often at the limit of one kernel, or just past it. */
static int32_t random_reach(rng *random, int32_t radius)
{
    static const int32_t limits[] = {0, 1, 2, 63, 64, 144, 255, 256, 575, 576, 1023, 1024, 1025};
    if (rng_percent(random, 25)) {
        return limits[rng_below(random, COUNT_OF(limits))];
    }
    int32_t whole = rng_between(random, 1, radius);
    return whole * whole + (rng_percent(random, 50) ? rng_between(random, 0, 2 * whole) : 0);
}

static void check_random_viewer(terrain_fixture *fixture, rng *random, int32_t radius,
                                bool game_rules)
{
    sl_fov_params *fov = &fixture->fov;
    fov->tolerance = random_height(random);
    fov->target_height = random_height(random);
    fov->coarseness = game_rules && rng_percent(random, 15) ? rng_below(random, 7) : 0;
    sightline_rect body = random_map_rect(random, fixture, 5);
    sl_viewer viewer = viewer_at(body.x1 >> fov->coarseness, body.y0 >> fov->coarseness,
                                 random_reach(random, radius));
    viewer.eye = random_height(random);
    if (game_rules) {
        viewer.flying = rng_percent(random, 5);
        viewer.cone = (uint16_t)(rng_percent(random, 30) ? rng_between(random, 1, 360) : 360);
        viewer.facing = (uint16_t)rng_below(random, 360);
        viewer.inner_reach = rng_percent(random, 50) ? random_reach(random, 6) : -1;
        viewer.blocks = fov->coarseness == 0 && rng_percent(random, 30);
        viewer.body = body;
        fov->min_wall_top = rng_percent(random, 30) ? fov->target_height : 0;
        /* The viewer has a top only if others do, so that some maps have none at all. */
        viewer.block_top =
            sl_blockers_have_tops(&fov->terrain->blockers) ? random_height(random) : 0;
    }
    if (viewer.blocks) {
        apply_edit(fixture, SL_EDIT_BLOCK, body, viewer.block_top);
    }
    assert_true(assert_kernels_agree(fixture, &viewer) > 0);
    if (viewer.blocks) {
        apply_edit(fixture, SL_EDIT_UNBLOCK, body, viewer.block_top);
    }
}

/* Cycles through the rounding modes. Index 0 restores the default. */
static void set_rounding_mode(uint64_t index)
{
    static const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    assert_int_equal(fesetround(modes[index % COUNT_OF(modes)]), 0);
}

static void check_random_maps(uint64_t seed, uint64_t maps, sightline_model model, int32_t radius,
                              bool game_rules)
{
    static const uint32_t densities[] = {0, 0, 2, 10, 30, 100, 300};
    rng random = rng_for_test(seed);
    for (maps *= number_from_environment("SIGHTLINE_ROUNDS", 1); maps > 0; maps--) {
        terrain_fixture fixture = {0};
        int32_t width = rng_between(&random, 1, 3 * radius);
        int32_t height = rng_between(&random, 1, 3 * radius);
        height_pattern kind = (height_pattern)(maps % PATTERN_COUNT);
        open_random_map(&fixture, &random, width, height, kind,
                        densities[rng_below(&random, COUNT_OF(densities))]);
        if (rng_percent(&random, 60)) {
            build_walls(&fixture, &random);
        }
        if (game_rules) {
            add_game_rules(&fixture, &random);
        }
        for (int viewer_index = 0; viewer_index < 500 / radius; viewer_index++) {
            bool any_model = game_rules && model == SIGHTLINE_MODEL_LEVELS;
            fixture.fov.model = any_model ? (sightline_model)rng_below(&random, 4) : model;
            set_rounding_mode((uint64_t)viewer_index);
            check_random_viewer(&fixture, &random, radius, game_rules);
        }
        set_rounding_mode(0);
        terrain_fixture_close(&fixture);
    }
}

static void shadows_below_radius_16_match_the_reference(void **state)
{
    (void)state;
    check_random_maps(1, 36, SIGHTLINE_MODEL_LEVELS, 15, false);
}

static void shadows_up_to_radius_32_match_the_reference(void **state)
{
    (void)state;
    check_random_maps(2, 36, SIGHTLINE_MODEL_LEVELS, 32, false);
}

static void swept_shadows_match_the_reference(void **state)
{
    (void)state;
    check_random_maps(3, 18, SIGHTLINE_MODEL_LEVELS, 90, false);
}

static void viewsheds_match_the_reference(void **state)
{
    (void)state;
    check_random_maps(4, 24, SIGHTLINE_MODEL_TERRAIN, 24, false);
    check_random_maps(5, 12, SIGHTLINE_MODEL_TERRAIN, 90, false);
}

static void cones_brush_low_walls_blockers_and_coarse_grids_match_the_reference(void **state)
{
    (void)state;
    check_random_maps(6, 54, SIGHTLINE_MODEL_LEVELS, 20, true);
    check_random_maps(7, 12, SIGHTLINE_MODEL_LEVELS, 50, true);
}

static void lines_over_low_walls_and_past_hidden_blockers_match_the_reference(void **state)
{
    (void)state;
    check_random_maps(20, 54, SIGHTLINE_MODEL_TERRAIN, 20, true);
    check_random_maps(21, 12, SIGHTLINE_MODEL_TERRAIN, 90, true);
}

static void the_greatest_radius_is_exact(void **state)
{
    (void)state;
    rng random = rng_for_test(8);
    for (int32_t vertical = 0; vertical < 2; vertical++) {
        terrain_fixture fixture = {0};
        open_random_map(&fixture, &random, vertical ? 8 : 1100, vertical ? 1100 : 8,
                        vertical ? HILLS : EXTREME, 1);
        sl_viewer viewer = viewer_at(vertical ? 3 : 1070, vertical ? 1070 : 3,
                                     SIGHTLINE_MAX_RADIUS * SIGHTLINE_MAX_RADIUS);
        viewer.eye = UINT16_MAX;
        fixture.fov.tolerance = UINT16_MAX;
        assert_true(assert_kernels_agree(&fixture, &viewer) > 1024);
        fixture.fov.model = SIGHTLINE_MODEL_TERRAIN;
        assert_true(assert_kernels_agree(&fixture, &viewer) > 100);
        terrain_fixture_close(&fixture);
    }
}

static void a_large_radius_among_dense_walls_is_exact(void **state)
{
    (void)state;
    rng random = rng_for_test(20);
    for (uint32_t density = 100; density <= 700; density += 300) {
        terrain_fixture fixture = {0};
        open_random_map(&fixture, &random, 70, 50, HILLS, density);
        fixture.fov.model = SIGHTLINE_MODEL_TERRAIN;
        for (int viewer_index = 0; viewer_index < 4; viewer_index++) {
            int32_t x = rng_between(&random, 0, 69);
            sl_viewer viewer = viewer_at(x, rng_between(&random, 0, 49), 64 * 64);
            viewer.eye = viewer_index % 2 ? UINT16_MAX : 50;
            assert_true(assert_kernels_agree(&fixture, &viewer) > 0);
        }
        terrain_fixture_close(&fixture);
    }
}

/* The radii are the last that has a ray table and one far past it. The grid is wide enough for
 * every direction. */
static void wide_viewsheds_are_exact(void **state)
{
    (void)state;
    rng random = rng_for_test(9);
    static const height_pattern kinds[] = {HILLS, PLANE};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        terrain_fixture fixture = {0};
        open_random_map(&fixture, &random, 180, i == 0 ? 100 : 30, kinds[i], 0);
        fixture.fov.model = SIGHTLINE_MODEL_TERRAIN;
        sl_viewer viewer = viewer_at(rng_between(&random, 0, 9), 5, 170 * 170);
        viewer.eye = kinds[i] == PLANE ? 0 : 300;
        assert_true(assert_kernels_agree(&fixture, &viewer) > 10);
        viewer.x = 90;
        viewer.reach = 73 * 73 - 1;
        viewer.eye *= 30;
        assert_true(assert_kernels_agree(&fixture, &viewer) > 10);
        terrain_fixture_close(&fixture);
    }
}

/* These lines pass within a fraction of a unit of steep ground. */
static void no_rounding_mode_changes_what_the_ground_hides(void **state)
{
    (void)state;
    rng random = rng_for_test(10);
    for (uint64_t index = 0; index < 40 * number_from_environment("SIGHTLINE_ROUNDS", 1); index++) {
        enum { SIDE = 49 };
        uint16_t heights[SIDE * SIDE];
        int32_t x_gradient = rng_between(&random, -600, 600);
        int32_t y_gradient = rng_between(&random, -600, 600);
        for (int32_t cell = 0; cell < SIDE * SIDE; cell++) {
            heights[cell] =
                (uint16_t)(32000 + (cell % SIDE - 24) * x_gradient +
                           (cell / SIDE - 24) * y_gradient + rng_between(&random, 0, 2));
        }
        terrain_fixture fixture = {0};
        sightline_map_options options = sightline_map_defaults(SIDE, SIDE);
        options.heights = heights;
        terrain_fixture_open(&fixture, options);
        fixture.fov.model = SIGHTLINE_MODEL_TERRAIN;
        fixture.fov.target_height = (uint16_t)rng_below(&random, 2);
        sl_viewer viewer = viewer_at(24, 24, random_reach(&random, 23));
        viewer.eye = (uint16_t)rng_below(&random, 60);
        set_rounding_mode(index + 1);
        assert_true(assert_kernels_agree(&fixture, &viewer) > 0);
        terrain_fixture_close(&fixture);
    }
}

static void every_edge_of_a_cone_is_exact(void **state)
{
    (void)state;
    terrain_fixture fixture = {0};
    terrain_fixture_open(&fixture, sightline_map_defaults(25, 25));
    fixture.fov.model = SIGHTLINE_MODEL_RANGE;
    sl_viewer viewer = viewer_at(12, 12, 144);
    for (viewer.facing = 0; viewer.facing < 360; viewer.facing++) {
        for (viewer.cone = 180; viewer.cone <= 181; viewer.cone++) {
            assert_in_range(assert_kernels_agree(&fixture, &viewer), 221, 235);
        }
    }
    terrain_fixture_close(&fixture);
}

static void a_narrow_cone_keeps_exactly_the_cells_of_its_axis(void **state)
{
    (void)state;
    static const uint16_t cones[] = {1, 30, 90, 91};
    terrain_fixture fixture = {0};
    terrain_fixture_open(&fixture, sightline_map_defaults(41, 41));
    fixture.fov.model = SIGHTLINE_MODEL_RANGE;
    sl_viewer viewer = viewer_at(20, 20, 400);
    for (size_t i = 0; i < 360 * COUNT_OF(cones); i++) {
        viewer.facing = (uint16_t)(i % 360);
        viewer.cone = cones[i / 360];
        ref_viewer same = {
            .cell = {20, 20}, .reach = 400, .facing = viewer.facing, .cone = viewer.cone};
        size_t expected = 0;
        for (int32_t index = 0; index < 41 * 41; index++) {
            sightline_cell cell = {index % 41, index / 41};
            expected += ref_in_range(&same, cell) && ref_in_cone(&same, cell);
        }
        assert_int_equal(assert_kernels_agree(&fixture, &viewer), expected);
    }
    terrain_fixture_close(&fixture);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shadows_below_radius_16_match_the_reference),
        cmocka_unit_test(shadows_up_to_radius_32_match_the_reference),
        cmocka_unit_test(swept_shadows_match_the_reference),
        cmocka_unit_test(viewsheds_match_the_reference),
        cmocka_unit_test(cones_brush_low_walls_blockers_and_coarse_grids_match_the_reference),
        cmocka_unit_test(lines_over_low_walls_and_past_hidden_blockers_match_the_reference),
        cmocka_unit_test(the_greatest_radius_is_exact),
        cmocka_unit_test(a_large_radius_among_dense_walls_is_exact),
        cmocka_unit_test(wide_viewsheds_are_exact),
        cmocka_unit_test(no_rounding_mode_changes_what_the_ground_hides),
        cmocka_unit_test(every_edge_of_a_cone_is_exact),
        cmocka_unit_test(a_narrow_cone_keeps_exactly_the_cells_of_its_axis),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
