/* Tests what one actor sees, with small worked examples. */
#include "world/helpers.h"

static void assert_footprint_in(sightline_world *world, sightline_actor_options viewer,
                                const char *expected)
{
    spawn(world, viewer);
    step(world);
    assert_fog(world, 0, expected);
    sightline_world_destroy(world);
}

static void assert_footprint(const char *map, sightline_actor_options viewer, const char *expected)
{
    assert_footprint_in(picture_world(map), viewer, expected);
}

static sightline_world_options with_model(sightline_model model)
{
    sightline_world_options options = sightline_world_defaults(0, 0);
    options.model = model;
    return options;
}

static sightline_actor_options at_point(double x, double y, double sight)
{
    sightline_actor_options options = sightline_actor_defaults();
    options.position = (sightline_point){x, y};
    options.sight = sight;
    return options;
}

static void a_radius_need_not_be_whole(void **state)
{
    (void)state;
    assert_footprint_in(flat_world(3, 3), at_point(1, 1, 0), "... ... ...");
    assert_footprint_in(flat_world(3, 3), at_point(1, 1, 0.01), "... .o. ...");
    assert_footprint_in(flat_world(3, 3), at_point(1, 1, 1.413), ".o. ooo .o.");
    assert_footprint_in(flat_world(3, 3), at_point(1, 1, 1.414), "ooo ooo ooo");
    assert_footprint_in(flat_world(5, 5), at_point(2, 2, 2.3), ".ooo. ooooo ooooo ooooo .ooo.");
}

static void a_position_on_a_border_is_in_the_later_cell(void **state)
{
    (void)state;
    sightline_world_options options = sightline_world_defaults(5, 1);
    options.cell_size = 78.125;
    assert_footprint_in(create_world(options), at_point(234.375, 0, 78.125), "..ooo");
    assert_footprint_in(create_world(options), at_point(234.374, 0, 78.125), ".ooo.");
}

static void one_cell_outside_is_on_the_edge_and_two_are_off_the_map(void **state)
{
    (void)state;
    assert_footprint_in(flat_world(3, 2), at_point(-1, -0.5, 1), "oo. o..");
    assert_footprint_in(flat_world(3, 2), at_point(3.99, 2.99, 1), "..o .oo");
    assert_footprint_in(flat_world(3, 2), at_point(-1.01, 0, 9), "... ...");
    assert_footprint_in(flat_world(3, 2), at_point(0, 3, 9), "... ...");
    assert_footprint_in(flat_world(3, 2), unit(0, 3, -1, 1), ".oo ..o");
    assert_footprint_in(flat_world(3, 2), unit(0, 4, 0, FAR), "... ...");
}

static void sight_grazes_the_corner_of_a_pillar(void **state)
{
    (void)state;
    assert_footprint("....... ..#.... .......", unit(0, 0, 1, FAR), "oooo... ooo.... oooo...");
}

static void sight_does_not_pass_between_diagonal_walls(void **state)
{
    (void)state;
    assert_footprint(".#. #.. ...", unit(0, 0, 0, FAR), "oo. o.. ...");
}

static void the_corners_of_a_room_are_visible(void **state)
{
    (void)state;
    assert_footprint("#####. #...#. #...#. #####.", unit(0, 2, 1, FAR),
                     "ooooo. ooooo. ooooo. ooooo.");
}

static void a_wall_at_a_glancing_angle_has_no_gaps(void **state)
{
    (void)state;
    assert_footprint("........ ######## ........", unit(0, 0, 0, FAR),
                     "oooooooo oooooooo ........");
}

static void high_ground_is_hidden_and_casts_a_shadow_in_levels(void **state)
{
    (void)state;
    sightline_world_options options = with_model(SIGHTLINE_MODEL_LEVELS);
    options.tolerance = 1;
    assert_footprint_in(picture_world_with(options, "01200"), unit(0, 0, 0, FAR), "oo...");
    assert_footprint_in(picture_world_with(options, "01200"), unit(0, 1, 0, FAR), "ooooo");
}

static void the_open_model_has_no_shadows_and_no_walls(void **state)
{
    (void)state;
    assert_footprint_in(picture_world_with(with_model(SIGHTLINE_MODEL_OPEN), "0#0100"),
                        unit(0, 0, 0, FAR), "ooo.oo");
}

static void a_line_may_touch_the_terrain_but_not_cut_it(void **state)
{
    (void)state;
    sightline_world_options options = with_model(SIGHTLINE_MODEL_TERRAIN);
    sightline_actor_options viewer = unit(0, 0, 0, FAR);
    viewer.eye = 2;
    assert_footprint_in(picture_world_with(options, "0010050"), viewer, "ooo.oo.");
    options.target_height = 1;
    assert_footprint_in(picture_world_with(options, "0010050"), viewer, "oooooo.");
}

static void the_terrain_between_two_cells_is_interpolated(void **state)
{
    (void)state;
    sightline_world_options options = with_model(SIGHTLINE_MODEL_TERRAIN);
    sightline_actor_options viewer = unit(0, 0, 0, FAR);
    viewer.eye = 3;
    assert_footprint_in(picture_world_with(options, "030 000"), viewer, "oo. ooo");
    assert_footprint_in(picture_world_with(options, "030 010"), viewer, "oo. oo.");
}

static void a_flying_actor_sees_over_everything(void **state)
{
    (void)state;
    sightline_actor_options viewer = unit(0, 0, 0, 25);
    viewer.flying = true;
    assert_footprint(".#9ta..", viewer, "oooooo.");
}

static void a_low_wall_is_seen_over_only_from_above_its_top(void **state)
{
    (void)state;
    sightline_actor_options viewer = unit(0, 0, 0, FAR);
    viewer.eye = 3;
    assert_footprint("0t.#.", viewer, "oo...");
    assert_footprint("1t.#.", viewer, "oooo.");
    viewer.eye = 65535;
    assert_footprint("0t.#.", viewer, "oooo.");
}

static void brush_is_seen_into_only_from_the_same_region(void **state)
{
    (void)state;
    assert_footprint(".aa.b.a", unit(0, 0, 0, FAR), "o..o.o.");
    assert_footprint(".aa.b.a", unit(0, 1, 0, FAR), "oooo.oo");
}

static void a_cone_includes_its_edges(void **state)
{
    (void)state;
    sightline_actor_options viewer = unit(0, 2, 2, FAR);
    viewer.cone = 90;
    assert_footprint_in(flat_world(5, 5), viewer, "....o ...oo ..ooo ...oo ....o");
    viewer.cone = 180;
    assert_footprint_in(flat_world(5, 5), viewer, "..ooo ..ooo ..ooo ..ooo ..ooo");
    viewer.cone = 270;
    assert_footprint_in(flat_world(5, 5), viewer, "ooooo .oooo ..ooo .oooo ooooo");
}

static void the_inner_radius_ignores_the_cone_but_not_the_range(void **state)
{
    (void)state;
    sightline_actor_options viewer = unit(0, 2, 2, FAR);
    viewer.cone = 90;
    viewer.facing = 90;
    viewer.inner_reach = 1;
    assert_footprint_in(flat_world(5, 5), viewer, "..... ..o.. .ooo. .ooo. ooooo");
    viewer.reach = 1;
    viewer.inner_reach = FAR;
    assert_footprint_in(flat_world(5, 5), viewer, "..... ..o.. .ooo. ..o.. .....");
}

static void a_blocker_sees_past_itself_and_is_seen_by_its_face(void **state)
{
    (void)state;
    sightline_world *world = flat_world(7, 1);
    sightline_actor_options gate = unit(1, 3, 0, FAR);
    gate.width = 3;
    gate.blocks = true;
    sightline_actor actor = spawn(world, gate);
    spawn(world, unit(0, 0, 0, FAR));
    step(world);
    assert_fog(world, 0, "ooo....");
    assert_fog(world, 1, "ooooooo");
    assert_true(sees(world, 0, actor));
    sightline_world_destroy(world);
}

static void blockers_and_a_wall_in_one_cell_are_removed_independently(void **state)
{
    (void)state;
    sightline_world *world = picture_world("..#..");
    sightline_actor_options tank = target(1, 2, 0);
    tank.blocks = true;
    sightline_actor first = spawn(world, tank);
    sightline_actor second = spawn(world, tank);
    spawn(world, unit(0, 0, 0, FAR));
    step(world);
    assert_ok(sightline_terrain_clear(world, one_cell(2, 0)));
    assert_ok(sightline_actor_remove(world, first));
    step(world);
    assert_fog(world, 0, "ooo..");

    assert_ok(sightline_terrain_wall(world, one_cell(2, 0), 0));
    assert_ok(sightline_actor_remove(world, second));
    step(world);
    assert_fog(world, 0, "ooo..");

    assert_ok(sightline_terrain_clear(world, one_cell(2, 0)));
    step(world);
    assert_fog(world, 0, "ooooo");
    sightline_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_radius_need_not_be_whole),
        cmocka_unit_test(a_position_on_a_border_is_in_the_later_cell),
        cmocka_unit_test(one_cell_outside_is_on_the_edge_and_two_are_off_the_map),
        cmocka_unit_test(sight_grazes_the_corner_of_a_pillar),
        cmocka_unit_test(sight_does_not_pass_between_diagonal_walls),
        cmocka_unit_test(the_corners_of_a_room_are_visible),
        cmocka_unit_test(a_wall_at_a_glancing_angle_has_no_gaps),
        cmocka_unit_test(high_ground_is_hidden_and_casts_a_shadow_in_levels),
        cmocka_unit_test(the_open_model_has_no_shadows_and_no_walls),
        cmocka_unit_test(a_line_may_touch_the_terrain_but_not_cut_it),
        cmocka_unit_test(the_terrain_between_two_cells_is_interpolated),
        cmocka_unit_test(a_flying_actor_sees_over_everything),
        cmocka_unit_test(a_low_wall_is_seen_over_only_from_above_its_top),
        cmocka_unit_test(brush_is_seen_into_only_from_the_same_region),
        cmocka_unit_test(a_cone_includes_its_edges),
        cmocka_unit_test(the_inner_radius_ignores_the_cone_but_not_the_range),
        cmocka_unit_test(a_blocker_sees_past_itself_and_is_seen_by_its_face),
        cmocka_unit_test(blockers_and_a_wall_in_one_cell_are_removed_independently),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
