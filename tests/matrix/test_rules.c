/* Tests of which pairs see each other, on small scenes with known answers. */
#include "matrix/matrix_fixture.h"
#include "support/testing.h"

enum { TURRET, BUILDING, AIRCRAFT, CLOAKED, ALLY, SUBMARINE, ACTORS };

typedef struct turret_scene {
    sightline_world *world;
    sightline_actor actors[ACTORS];
} turret_scene;

/* Only the turret has sight. The building blocks, so its own cell is in its shadow, and the
 * aircraft is behind a wall. */
static turret_scene open_scene(sightline_pair_options pairs)
{
    static const sightline_point places[ACTORS] = {{5, 10}, {15, 10}, {5, 18},
                                                   {5, 7},  {3, 10},  {7, 8}};
    sightline_world_options options = sightline_world_defaults(40, 21);
    options.teams = 3;
    turret_scene scene;
    assert_ok(sightline_world_create(&options, &scene.world));
    pairs.who = SIGHTLINE_PAIR_WHO_ENEMIES;
    assert_ok(sightline_pairs_enable(scene.world, &pairs));
    assert_ok(sightline_terrain_wall(scene.world, (sightline_rect){3, 14, 9, 14}, 0));
    assert_ok(sightline_team_share(scene.world, 0, 2, true));
    assert_ok(sightline_team_share(scene.world, 2, 0, true));
    for (uint32_t i = 0; i < ACTORS; i++) {
        sightline_actor_options actor = sightline_actor_defaults();
        actor.id = i;
        actor.position = places[i];
        actor.team = i == TURRET ? 0 : 1U + (i == ALLY);
        actor.sight = i == TURRET ? 15 : 0;
        actor.width = actor.height = i == BUILDING ? 5 : 1;
        actor.blocks = i == BUILDING;
        actor.stealth = i == CLOAKED;
        actor.kinds = i == AIRCRAFT ? SIGHTLINE_KIND_AIR : actor.kinds;
        actor.kinds = i == SUBMARINE ? SIGHTLINE_KIND_UNDERWATER : actor.kinds;
        assert_ok(sightline_actor_spawn(scene.world, &actor, &scene.actors[i]));
    }
    return scene;
}

/* Steps, and returns a bit for each actor that the turret sees. */
static uint32_t step_and_look(const turret_scene *scene)
{
    assert_ok(sightline_world_step(scene->world));
    uint32_t seen = 0;
    for (uint32_t i = BUILDING; i < ACTORS; i++) {
        sightline_pair pair = pair_of(scene->world, scene->actors[TURRET], scene->actors[i]);
        assert_false(pair.b_sees_a);
        seen |= (uint32_t)pair.a_sees_b << i;
    }
    return seen;
}

static void by_default_a_turret_sees_what_a_player_would(void **state)
{
    (void)state;
    for (uint32_t all = 0; all < 2; all++) {
        sightline_pair_options pairs = sightline_pair_defaults();
        pairs.range = all ? SIGHTLINE_PAIR_RANGE_ALL : SIGHTLINE_PAIR_RANGE_SIGHT;
        turret_scene scene = open_scene(pairs);
        const uint32_t plain = 1 << BUILDING | 1 << AIRCRAFT;
        assert_int_equal(step_and_look(&scene), plain);
        assert_int_equal(deltas_of(scene.world).shown_count, 2);

        assert_ok(sightline_actor_reveal(scene.world, scene.actors[CLOAKED], 0, 1));
        assert_ok(sightline_actor_reveal(scene.world, scene.actors[SUBMARINE], 0, 1));
        assert_int_equal(step_and_look(&scene), plain | 1 << CLOAKED | 1 << SUBMARINE);
        assert_int_equal(step_and_look(&scene), plain);

        assert_ok(sightline_team_share(scene.world, 2, 0, false));
        assert_int_equal(step_and_look(&scene), plain | 1 << ALLY);
        sightline_world_destroy(scene.world);
    }
}

static void the_rules_of_sight_look_only_at_the_own_cell(void **state)
{
    (void)state;
    sightline_pair_options pairs = sightline_pair_defaults();
    pairs.rules = SIGHTLINE_PAIR_RULES_SIGHT;
    turret_scene scene = open_scene(pairs);
    assert_int_equal(step_and_look(&scene), 1 << CLOAKED | 1 << SUBMARINE);
    sightline_world_destroy(scene.world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(by_default_a_turret_sees_what_a_player_would),
        cmocka_unit_test(the_rules_of_sight_look_only_at_the_own_cell),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
