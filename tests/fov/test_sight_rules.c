/* Tests each rule of sight on a case that is small enough to check by eye. */
#include "support/terrain_fixture.h"

#include "fov/cone.h"
#include "fov/explain.h"

#include <math.h>
#include <stdlib.h>

static int set_up(void **state)
{
    terrain_fixture *fixture = zeroed(1, sizeof *fixture);
    terrain_fixture_open(fixture, sightline_map_defaults(21, 21));
    *state = fixture;
    return 0;
}

static int tear_down(void **state)
{
    terrain_fixture_close(*state);
    free(*state);
    return 0;
}

static void assert_stopped(const terrain_fixture *fixture, const sl_viewer *viewer,
                           sightline_cell target, sightline_obstacle obstacle, sightline_cell cell)
{
    assert_kernels_agree(fixture, viewer);
    sightline_line line = sl_fov_explain(&fixture->fov, viewer, target.x, target.y);
    assert_int_equal(line.obstacle, obstacle);
    assert_int_equal(line.cell.x, cell.x);
    assert_int_equal(line.cell.y, cell.y);
}

static sightline_cell at(int32_t x, int32_t y)
{
    return (sightline_cell){x, y};
}

static void assert_seen(const terrain_fixture *fixture, const sl_viewer *viewer,
                        sightline_cell target)
{
    assert_stopped(fixture, viewer, target, SIGHTLINE_OBSTACLE_NONE, target);
}

static void open_ground_shows_the_disc_cut_at_the_edge(void **state)
{
    sl_viewer middle = viewer_at(10, 10, 25);
    sl_viewer corner = viewer_at(20, 0, 25);
    assert_int_equal(assert_kernels_agree(*state, &middle), 81);
    assert_int_equal(assert_kernels_agree(*state, &corner), 26);
    assert_stopped(*state, &middle, at(15, 11), SIGHTLINE_OBSTACLE_RANGE, at(15, 11));
}

static void sight_grazes_one_corner_but_not_two(void **state)
{
    sl_viewer viewer = viewer_at(0, 0, 400);
    apply_edit(*state, SL_EDIT_WALL, one_cell(1, 0), 0);
    assert_seen(*state, &viewer, at(5, 5));
    apply_edit(*state, SL_EDIT_WALL, one_cell(0, 1), 0);
    assert_stopped(*state, &viewer, at(1, 1), SIGHTLINE_OBSTACLE_WALL, at(1, 0));
    assert_int_equal(assert_kernels_agree(*state, &viewer), 3);
}

static void a_room_shows_all_its_walls_and_nothing_beyond(void **state)
{
    sl_viewer viewer = viewer_at(3, 3, 400);
    apply_edit(*state, SL_EDIT_WALL, (sightline_rect){2, 2, 17, 6}, 0);
    apply_edit(*state, SL_EDIT_CLEAR, (sightline_rect){3, 3, 16, 5}, 0);
    assert_int_equal(assert_kernels_agree(*state, &viewer), 16 * 5);
}

static void high_ground_casts_a_shadow_only_in_levels(void **state)
{
    terrain_fixture *fixture = *state;
    sl_viewer viewer = viewer_at(0, 0, 400);
    apply_edit(fixture, SL_EDIT_HEIGHT, one_cell(3, 0), 10);
    assert_stopped(fixture, &viewer, at(6, 0), SIGHTLINE_OBSTACLE_TOO_HIGH, at(3, 0));
    fixture->fov.model = SIGHTLINE_MODEL_OPEN;
    assert_seen(fixture, &viewer, at(6, 0));
    assert_stopped(fixture, &viewer, at(3, 0), SIGHTLINE_OBSTACLE_TOO_HIGH, at(3, 0));
    fixture->fov.tolerance = 10;
    assert_seen(fixture, &viewer, at(3, 0));
}

static void a_line_may_touch_the_ground(void **state)
{
    terrain_fixture *fixture = *state;
    fixture->fov.model = SIGHTLINE_MODEL_TERRAIN;
    sl_viewer viewer = viewer_at(0, 0, 400);
    viewer.eye = 20;
    apply_edit(fixture, SL_EDIT_HEIGHT, one_cell(3, 0), 10);
    assert_seen(fixture, &viewer, at(6, 0));
    assert_stopped(fixture, &viewer, at(5, 0), SIGHTLINE_OBSTACLE_GROUND, at(3, 0));
    fixture->fov.target_height = 4;
    assert_seen(fixture, &viewer, at(5, 0));
}

static void a_low_wall_is_seen_over_only_from_above_its_top(void **state)
{
    sl_viewer viewer = viewer_at(0, 0, 400);
    apply_edit(*state, SL_EDIT_WALL, one_cell(3, 0), 5);
    viewer.eye = 5;
    assert_stopped(*state, &viewer, at(6, 0), SIGHTLINE_OBSTACLE_WALL, at(3, 0));
    viewer.eye = 6;
    assert_seen(*state, &viewer, at(6, 0));
}

static void a_blocker_sees_past_itself_unless_another_overlaps_it(void **state)
{
    sl_viewer viewer = viewer_at(1, 1, 400);
    viewer.body = (sightline_rect){0, 0, 2, 2};
    apply_edit(*state, SL_EDIT_BLOCK, viewer.body, 0);
    assert_stopped(*state, &viewer, at(6, 1), SIGHTLINE_OBSTACLE_ACTOR, at(2, 1));
    viewer.blocks = true;
    assert_seen(*state, &viewer, at(6, 1));
    apply_edit(*state, SL_EDIT_BLOCK, one_cell(2, 1), 0);
    assert_stopped(*state, &viewer, at(6, 1), SIGHTLINE_OBSTACLE_ACTOR, at(2, 1));
}

static void brush_is_seen_into_only_from_its_own_region(void **state)
{
    sl_viewer viewer = viewer_at(0, 0, 400);
    apply_edit(*state, SL_EDIT_BRUSH, one_cell(3, 0), 7);
    assert_stopped(*state, &viewer, at(3, 0), SIGHTLINE_OBSTACLE_BRUSH, at(3, 0));
    assert_seen(*state, &viewer, at(4, 0));
    apply_edit(*state, SL_EDIT_BRUSH, one_cell(0, 0), 8);
    assert_stopped(*state, &viewer, at(3, 0), SIGHTLINE_OBSTACLE_BRUSH, at(3, 0));
    apply_edit(*state, SL_EDIT_BRUSH, one_cell(0, 0), 7);
    assert_seen(*state, &viewer, at(3, 0));
}

static void a_flying_viewer_is_limited_only_by_its_cone(void **state)
{
    sl_viewer viewer = viewer_at(10, 10, 100);
    viewer.flying = true;
    viewer.facing = 90;
    viewer.cone = 90;
    viewer.inner_reach = 4;
    apply_edit(*state, SL_EDIT_WALL, (sightline_rect){0, 12, 20, 12}, 0);
    assert_seen(*state, &viewer, at(15, 15));
    assert_seen(*state, &viewer, at(10, 8));
    assert_stopped(*state, &viewer, at(16, 15), SIGHTLINE_OBSTACLE_CONE, at(16, 15));
}

static void a_wall_is_reported_before_a_nearer_blocking_actor(void **state)
{
    sl_viewer viewer = viewer_at(0, 0, 400);
    apply_edit(*state, SL_EDIT_BLOCK, one_cell(2, 0), 0);
    apply_edit(*state, SL_EDIT_WALL, (sightline_rect){4, 0, 5, 0}, 0);
    assert_stopped(*state, &viewer, at(9, 0), SIGHTLINE_OBSTACLE_WALL, at(4, 0));
}

static void the_edges_of_cones_are_rounded_sines(void **state)
{
    (void)state;
    for (uint16_t facing = 0; facing < 360; facing++) {
        for (uint16_t width = 1; width <= 2; width++) {
            sl_cone cone =
                sl_cone_of(&(sl_fov_params){0}, &(sl_viewer){.facing = facing, .cone = width});
            double angle = (facing - width / 2.0) * M_PI / 180;
            assert_int_equal(cone.first.x, lround(16384 * cos(angle)));
            assert_int_equal(cone.first.y, lround(16384 * sin(angle)));
        }
    }
}

#define with_fixture(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        with_fixture(open_ground_shows_the_disc_cut_at_the_edge),
        with_fixture(sight_grazes_one_corner_but_not_two),
        with_fixture(a_room_shows_all_its_walls_and_nothing_beyond),
        with_fixture(high_ground_casts_a_shadow_only_in_levels),
        with_fixture(a_line_may_touch_the_ground),
        with_fixture(a_low_wall_is_seen_over_only_from_above_its_top),
        with_fixture(a_blocker_sees_past_itself_unless_another_overlaps_it),
        with_fixture(brush_is_seen_into_only_from_its_own_region),
        with_fixture(a_flying_viewer_is_limited_only_by_its_cone),
        with_fixture(a_wall_is_reported_before_a_nearer_blocking_actor),
        cmocka_unit_test(the_edges_of_cones_are_rounded_sines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
