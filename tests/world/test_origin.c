/* Tests that a world with an origin takes and returns positions in the game's own coordinates. */
#include <math.h>

#include "world/helpers.h"

/* The map has 20 x 10 cells of 4 units, from (-100, 1000). */
static sightline_world_options shifted_options(void)
{
    sightline_world_options options = sightline_world_defaults(20, 10);
    options.cell_size = 4;
    options.origin = (sightline_point){-100, 1000};
    return options;
}

static sightline_actor_options unit_at(uint32_t team, double x, double y)
{
    sightline_actor_options options = sightline_actor_defaults();
    options.team = team;
    options.position = (sightline_point){x, y};
    options.sight = 60;
    return options;
}

static void assert_place(const sightline_world *world, sightline_actor actor, sightline_cell cell,
                         sightline_point position)
{
    sightline_actor_options options = sightline_actor_defaults();
    assert_ok(sightline_actor_get(world, actor, &options));
    assert_memory_equal(&options.cell, &cell, sizeof cell);
    assert_true(options.position.x == position.x && options.position.y == position.y);
}

static void positions_and_cells_convert_both_ways(void **state)
{
    (void)state;
    sightline_world *world = create_world(shifted_options());
    sightline_actor by_position = spawn(world, unit_at(0, -92.5, 1008));
    sightline_actor by_cell = spawn(world, unit(0, 3, 1, 4));
    sightline_actor at_zero = spawn(world, unit_at(0, 0, 0));
    step(world);
    assert_place(world, by_position, (sightline_cell){1, 2}, (sightline_point){-92.5, 1008});
    assert_place(world, by_cell, (sightline_cell){3, 1}, (sightline_point){-86, 1006});
    assert_place(world, at_zero, (sightline_cell){-1, -1}, (sightline_point){0, 0});
    assert_int_equal(stats_of(world).actors_off_map, 1);
    assert_ok(sightline_actors_move(world, &at_zero, &(sightline_point){-21, 1039}, 1));
    step(world);
    assert_place(world, at_zero, (sightline_cell){19, 9}, (sightline_point){-21, 1039});
    assert_int_equal(stats_of(world).actors_off_map, 0);
    sightline_world_destroy(world);
}

static void queries_measure_from_the_origin(void **state)
{
    (void)state;
    sightline_world *world = create_world(shifted_options());
    sightline_actor asker = spawn(world, unit_at(0, -98, 1022));
    sightline_actor_options keep = unit_at(1, -58, 1022);
    keep.width = keep.height = 3;
    sightline_actor enemy = spawn(world, keep);
    assert_ok(sightline_terrain_wall(world, one_cell(5, 0), 0));
    step(world);

    sightline_filter to_edge = sightline_filter_defaults();
    to_edge.to_edge = true;
    sightline_target nearest;
    size_t count = 0;
    assert_ok(sightline_actor_nearest_enemies(world, asker, SIGHTLINE_EYES_TEAM, &to_edge, &nearest,
                                              1, &count));
    assert_true(count == 1 && nearest.distance == 34);
    sightline_actor found;
    assert_ok(sightline_team_actors_in_disc(world, 0, (sightline_point){-57, 1022}, 2, NULL, &found,
                                            1, &count));
    assert_true(count == 1 && found.bits == enemy.bits);
    sightline_line line;
    assert_ok(sightline_line_between(world, (sightline_point){-98, 1001}, 1,
                                     (sightline_point){-60, 1001}, &line));
    assert_true(line.obstacle == SIGHTLINE_OBSTACLE_WALL && line.cell.x == 5);
    sightline_world_destroy(world);
}

static void an_origin_is_finite_and_within_its_limit(void **state)
{
    (void)state;
    static const double bad[] = {NAN, INFINITY, -0x1p39};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        sightline_world_options options = shifted_options();
        sightline_world *world = NULL;
        options.origin.y = bad[i];
        assert_int_not_equal(sightline_world_create(&options, &world), SIGHTLINE_OK);
    }
    sightline_world_options options = shifted_options();
    options.origin.x = -0x1p38;
    sightline_world *world = create_world(options);
    sightline_actor actor = spawn(world, unit_at(0, -0x1p38 + 7.5, 1000));
    step(world);
    assert_place(world, actor, (sightline_cell){1, 0}, (sightline_point){-0x1p38 + 7.5, 1000});
    sightline_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(positions_and_cells_convert_both_ways),
        cmocka_unit_test(queries_measure_from_the_origin),
        cmocka_unit_test(an_origin_is_finite_and_within_its_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
