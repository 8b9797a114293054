/* Tests the tops of blocking actors and the target heights of senses, with small worked
 * examples. */
#include "world/helpers.h"

enum { SKYLINE = SIGHTLINE_SENSE_SONAR + 1, KIND_TALL = 1 << 8 };

static sightline_world_options with_skyline(sightline_model model, uint32_t target_height)
{
    sightline_world_options options = sightline_world_defaults(40, 21);
    options.model = model;
    options.senses[SKYLINE] = (sightline_sense){.effect = SIGHTLINE_EFFECT_SEE,
                                                .model = SIGHTLINE_MODEL_OF_WORLD,
                                                .finds = KIND_TALL,
                                                .with_sight = true,
                                                .has_target_height = true,
                                                .target_height = target_height};
    return options;
}

static sightline_actor_options viewer(uint32_t team, int32_t x, int32_t y, uint32_t eye)
{
    sightline_actor_options options = unit(team, x, y, FAR);
    options.eye = eye;
    return options;
}

static sightline_actor_options tall(sightline_actor_options options)
{
    options.kinds |= KIND_TALL;
    return options;
}

static sightline_actor_options blocking(sightline_actor_options options, uint32_t side,
                                        uint32_t top)
{
    options.blocks = true;
    options.width = options.height = side;
    options.block_top = top;
    return options;
}

static sightline_actor spawn_blocker(sightline_world *world, int32_t x, uint32_t top)
{
    return spawn(world, blocking(target(1, x, 0), 1, top));
}

static void set_top(sightline_world *world, sightline_actor actor, uint32_t top)
{
    sightline_actor_options options = blocking(target(0, 0, 0), 1, top);
    assert_ok(sightline_actors_set(world, &actor, &options, 1, SIGHTLINE_SET_BLOCK_TOP));
}

static bool skyline_covers(const sightline_world *world, int32_t x)
{
    bool covers = false;
    assert_ok(sightline_sense_covers(world, SKYLINE, 0, (sightline_cell){x, 0}, &covers));
    return covers;
}

static void an_archer_on_his_own_keep_sees_and_is_seen(void **state)
{
    (void)state;
    sightline_world *world = create_world(with_skyline(SIGHTLINE_MODEL_LEVELS, 20));
    sightline_actor keep = spawn(world, blocking(target(0, 10, 10), 5, 15));
    sightline_actor archer = spawn(world, tall(viewer(0, 10, 10, 20)));
    sightline_actor cook = spawn(world, target(0, 10, 10));
    sightline_actor enemy = spawn(world, viewer(1, 18, 10, 1));
    step(world);
    assert_true(sees(world, 0, enemy));
    assert_true(sees(world, 1, archer));
    assert_false(sees(world, 1, cook));

    set_top(world, keep, 0);
    step(world);
    assert_false(sees(world, 0, enemy));
    assert_false(sees(world, 1, archer));
    sightline_world_destroy(world);
}

static void of_a_tower_and_a_man_behind_a_house_only_the_tower_is_seen(void **state)
{
    (void)state;
    sightline_world *world = create_world(with_skyline(SIGHTLINE_MODEL_TERRAIN, 60));
    assert_ok(sightline_terrain_height(world, (sightline_rect){10, 0, 11, 8}, 5));
    spawn(world, viewer(0, 2, 4, 2));
    sightline_actor tower = spawn(world, tall(target(1, 30, 4)));
    sightline_actor man = spawn(world, target(1, 30, 5));
    step(world);
    assert_true(sees(world, 0, tower));
    assert_false(sees(world, 0, man));
    assert_int_equal(fog_at(world, 0, 30, 4), SIGHTLINE_FOG_UNSEEN);
    sightline_world_destroy(world);
}

static void a_sense_ignores_only_tops_below_its_target_height(void **state)
{
    (void)state;
    for (uint32_t height = 3; height <= 4; height++) {
        for (int with_sight = 0; with_sight <= 1; with_sight++) {
            sightline_world_options options = with_skyline(SIGHTLINE_MODEL_LEVELS, height);
            options.senses[SKYLINE].with_sight = with_sight;
            sightline_world *world = picture_world_with(options, "#.t....#.");
            sightline_actor scout = spawn(world, viewer(0, 3, 0, 1));
            if (!with_sight) {
                add_source(world, attached_source(SKYLINE, scout, FAR));
            }
            spawn_blocker(world, 5, 3);
            step(world);
            assert_fog(world, 0, "..oooo...");
            assert_int_equal(skyline_covers(world, 1), height == 4);
            assert_int_equal(skyline_covers(world, 6), height == 4);
            assert_false(skyline_covers(world, 8));
            sightline_world_destroy(world);
        }
    }
}

static void the_highest_blocker_or_wall_of_a_cell_counts(void **state)
{
    (void)state;
    sightline_world *world = picture_world("..t..");
    spawn(world, viewer(0, 0, 0, 5));
    sightline_actor low = spawn_blocker(world, 2, 4);
    sightline_actor high = spawn_blocker(world, 2, 5);
    sightline_actor unlimited = spawn_blocker(world, 2, 0);
    step(world);
    assert_fog(world, 0, "ooo..");

    assert_ok(sightline_actor_remove(world, unlimited));
    step(world);
    assert_fog(world, 0, "ooo..");

    assert_ok(sightline_actor_remove(world, high));
    step(world);
    assert_fog(world, 0, "ooooo");

    assert_ok(sightline_terrain_wall(world, one_cell(2, 0), 5));
    set_top(world, low, 1);
    step(world);
    assert_fog(world, 0, "ooo--");
    sightline_world_destroy(world);
}

static void in_its_own_cells_an_actor_meets_the_highest_of_the_others(void **state)
{
    (void)state;
    sightline_world *world = flat_world(5, 1);
    sightline_actor giant = spawn(world, blocking(viewer(0, 1, 0, 5), 3, 9));
    sightline_actor other = spawn_blocker(world, 2, 9);
    step(world);
    assert_fog(world, 0, "ooo..");

    set_top(world, other, 4);
    step(world);
    assert_fog(world, 0, "ooooo");

    set_top(world, giant, 2);
    set_top(world, other, 5);
    step(world);
    assert_fog(world, 0, "ooo--");
    sightline_world_destroy(world);
}

static void in_terrain_a_line_to_a_peak_passes_over_a_blocker(void **state)
{
    (void)state;
    sightline_world_options options = sightline_world_defaults(1, 1);
    options.model = SIGHTLINE_MODEL_TERRAIN;
    sightline_world *world = picture_world_with(options, "....9");
    spawn(world, viewer(0, 0, 0, 1));
    /* The line to the peak is at a height of 5 over the blocker's cell. */
    sightline_actor house = spawn_blocker(world, 2, 5);
    step(world);
    assert_fog(world, 0, "ooo..");

    set_top(world, house, 4);
    step(world);
    assert_fog(world, 0, "ooo.o");
    sightline_world_destroy(world);
}

static void over_a_low_blocker_only_the_higher_eye_of_a_pair_sees(void **state)
{
    (void)state;
    for (int all = 0; all <= 1; all++) {
        sightline_world *world = flat_world(9, 1);
        sightline_pair_options pairs = sightline_pair_defaults();
        pairs.range = all ? SIGHTLINE_PAIR_RANGE_ALL : SIGHTLINE_PAIR_RANGE_SIGHT;
        assert_ok(sightline_pairs_enable(world, &pairs));
        sightline_actor_options ends[2] = {viewer(0, 0, 0, 6), viewer(1, 8, 0, 5)};
        ends[0].reach = ends[1].reach = all ? 1 : FAR;
        sightline_actor high = spawn(world, ends[0]);
        sightline_actor low = spawn(world, ends[1]);
        spawn_blocker(world, 4, 5);
        step(world);
        sightline_pair pair;
        assert_ok(sightline_pair_get(world, high, low, &pair));
        assert_true(pair.a_sees_b);
        assert_false(pair.b_sees_a);
        sightline_world_destroy(world);
    }
}

static void a_discarded_top_changes_nothing(void **state)
{
    (void)state;
    sightline_world *world = flat_world(5, 1);
    spawn(world, viewer(0, 0, 0, 5));
    sightline_actor house = spawn_blocker(world, 2, 5);
    step(world);
    set_top(world, house, 4);
    assert_ok(sightline_world_discard(world));
    step(world);
    assert_fog(world, 0, "ooo..");
    sightline_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_archer_on_his_own_keep_sees_and_is_seen),
        cmocka_unit_test(of_a_tower_and_a_man_behind_a_house_only_the_tower_is_seen),
        cmocka_unit_test(a_sense_ignores_only_tops_below_its_target_height),
        cmocka_unit_test(the_highest_blocker_or_wall_of_a_cell_counts),
        cmocka_unit_test(in_its_own_cells_an_actor_meets_the_highest_of_the_others),
        cmocka_unit_test(in_terrain_a_line_to_a_peak_passes_over_a_blocker),
        cmocka_unit_test(over_a_low_blocker_only_the_higher_eye_of_a_pair_sees),
        cmocka_unit_test(a_discarded_top_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
