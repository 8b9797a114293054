/* These tests check that a loaded world continues exactly as the saved one would have. */
#include <stdlib.h>
#include <string.h>

#include "save/golden_world.h"
#include "support/game.h"
#include "support/testing.h"

static void assert_saves_equal(sightline_world *a, sightline_world *b)
{
    save_bytes first = save_of(a);
    save_bytes second = save_of(b);
    assert_int_equal(first.size, second.size);
    assert_memory_equal(first.data, second.data, first.size);
    free(first.data);
    free(second.data);
}

/* Saves into a buffer of the bound, which must be enough. */
static save_bytes bounded_save(sightline_world *world, bool omit_map)
{
    sightline_save_options options = sightline_save_defaults();
    options.omit_map = omit_map;
    size_t bound = 0;
    assert_ok(sightline_world_save_bound(world, &options, &bound));
    save_bytes save = {zeroed(bound, 1), 0};
    assert_ok(sightline_world_save_with(world, &options, save.data, bound, &save.size));
    return save;
}

/* Replaces a world by a load of its save. One load in three creates its own map, and one is of a
 * save that omits the map. */
static sightline_world *save_and_load(void *context, sightline_world *world,
                                      const sightline_world_options *options)
{
    uint32_t *loads = context;
    sightline_world_options running = *options;
    running.map = ++*loads % 3 ? options->map : NULL;
    save_bytes save = bounded_save(world, *loads % 3 == 1);
    sightline_world *loaded = NULL;
    assert_ok(sightline_world_load(save.data, save.size, &running, &loaded));
    free(save.data);
    assert_saves_equal(world, loaded);
    sightline_world_destroy(world);
    return loaded;
}

static void games_with_every_rule_go_on_after_loads_at_random_frames(void **state)
{
    (void)state;
    uint32_t loads = 0;
    game_plan plan = {.seed = 4100,
                      .shape = {.width = 90,
                                .height = 75,
                                .teams = 5,
                                .actors = 40,
                                .radius = 12,
                                .rules = GAME_RULES_ALL},
                      .frames = 20,
                      .pairs = true,
                      .replace = save_and_load,
                      .context = &loads};
    game_play_series(plan, 10);
    assert_true(loads > 20);
}

static bool sees(const sightline_world *world, uint32_t team, uint64_t id)
{
    bool visible = false;
    assert_ok(sightline_team_sees_actor(world, team, golden_world_actor(world, id), &visible));
    return visible;
}

static size_t ghosts_of(const sightline_world *world, uint32_t team)
{
    const sightline_ghost *ghosts = NULL;
    size_t count = 0;
    assert_ok(sightline_team_ghosts(world, team, &ghosts, &count));
    return count;
}

static sightline_world *load_golden_world(save_bytes save)
{
    const void *attachment = NULL;
    size_t size = 0;
    assert_ok(sightline_save_attachment(save.data, save.size, &attachment, &size));
    assert_int_equal(size, sizeof GOLDEN_ATTACHMENT);
    assert_string_equal(attachment, GOLDEN_ATTACHMENT);
    sightline_world *world = NULL;
    assert_ok(sightline_world_load(save.data, save.size, NULL, &world));
    assert_int_equal(sightline_world_frame(world), 4);
    return world;
}

/* Plays to frame 18, and returns a digest of every frame's hash. */
static uint64_t play_golden_world(sightline_world *world)
{
    uint64_t digest = 0;
    for (uint64_t frame = 4; frame < 18; frame++) {
        digest = digest * 31 + sightline_world_hash(world);
        assert_int_equal(sees(world, 3, 4), frame <= 6); /* Actor 4 is revealed until frame 6. */
        /* Actor 3 has a hide delay. */
        assert_int_equal(sees(world, 0, 3), frame <= 7 || frame >= 11);
        assert_int_equal(ghosts_of(world, 0), frame <= 13);
        if (frame <= 10) {
            assert_int_equal(sees(world, 1, 1), frame <= 7); /* The flare expires after frame 7. */
        }
        golden_world_play(world);
    }
    assert_ok(sightline_world_check(world, NULL));
    return digest;
}

static void assert_loads_as_golden_world(save_bytes save)
{
    sightline_world *original = golden_world_create();
    sightline_world *world = load_golden_world(save);
    assert_int_equal(golden_world_actor(world, 4).bits, golden_world_actor(original, 4).bits);
    assert_int_equal(play_golden_world(world), play_golden_world(original));
    assert_saves_equal(world, original);
    sightline_world_destroy(world);
    sightline_world_destroy(original);
}

static void running_timers_and_ghosts_end_as_they_would_have(void **state)
{
    (void)state;
    sightline_world *world = golden_world_create();
    save_bytes save = save_of(world);
    assert_loads_as_golden_world(save);
    store_save_if_asked(save, "tests/save/format-2.save");
    free(save.data);
    sightline_world_destroy(world);
}

static void the_stored_save_of_format_2_loads_completely(void **state)
{
    (void)state;
    save_bytes save = read_save("tests/save/format-2.save");
    assert_loads_as_golden_world(save);
    free(save.data);
}

/* This save has a ghost that today's golden world never gains, so it is compared with pinned
 * values. The first is the hash that 0.1.0 gave the saved frame. */
static void the_stored_save_of_format_1_loads_completely(void **state)
{
    (void)state;
    save_bytes save = read_save("tests/save/format-1.save");
    sightline_world *world = load_golden_world(save);
    assert_int_equal(sightline_world_hash(world), 0x55179CB189BEA1C0U);
    assert_int_equal(play_golden_world(world), 0x48114DC73579509EU);
    sightline_world_destroy(world);
    free(save.data);
}

static void a_world_with_no_frame_yet_saves_and_loads(void **state)
{
    (void)state;
    sightline_world_options options =
        sightline_world_defaults(SIGHTLINE_MAX_SIDE, SIGHTLINE_MAX_SIDE);
    sightline_world *world = NULL;
    sightline_world *loaded = NULL;
    assert_ok(sightline_world_create(&options, &world));
    save_bytes save = save_of(world);
    assert_true(save.size < 200);
    assert_ok(sightline_world_load(save.data, save.size, NULL, &loaded));
    assert_int_equal(sightline_world_hash(loaded), sightline_world_hash(world));
    free(save.data);
    sightline_world_destroy(loaded);
    sightline_world_destroy(world);
}

/* Every number of these actors, their ghosts and their holds takes as many bytes as it can. */
static void the_bound_holds_the_longest_numbers(void **state)
{
    (void)state;
    sightline_world_options options =
        sightline_world_defaults(SIGHTLINE_MAX_SIDE, SIGHTLINE_MAX_SIDE);
    options.teams = SIGHTLINE_MAX_TEAMS;
    options.timeline = UINT32_MAX;
    sightline_world *world = NULL;
    assert_ok(sightline_world_create(&options, &world));
    sightline_actor_options actor = sightline_actor_defaults();
    actor.id = UINT64_MAX;
    actor.type = actor.kinds = UINT32_MAX;
    actor.team = SIGHTLINE_MAX_TEAMS - 1;
    actor.position = (sightline_point){SIGHTLINE_MAX_SIDE - 1, SIGHTLINE_MAX_SIDE - 1};
    actor.eye = UINT16_MAX;
    actor.facing = 359;
    actor.ghost = true;
    for (int i = 0; i < 20000; i++) {
        sightline_actor handle;
        assert_ok(sightline_actor_spawn(world, &actor, &handle));
        assert_ok(sightline_actor_reveal(world, handle, 200, 1));
    }
    for (int frame = 0; frame < 2; frame++) {
        assert_ok(sightline_world_step(world));
        assert_ok(sightline_wire_get(world, 200, &(sightline_wire_state){0}));
        free(bounded_save(world, true).data);
    }
    assert_int_equal(ghosts_of(world, 200), 20000);
    sightline_world_destroy(world);
}

static void a_save_is_refused_while_commands_are_queued(void **state)
{
    (void)state;
    sightline_world *world = golden_world_create();
    size_t size = 0;
    assert_ok(sightline_actor_move(world, golden_world_actor(world, 1), (sightline_point){1, 1}));
    assert_status(sightline_world_save(world, NULL, 0, NULL, 0, &size), SIGHTLINE_ERROR_STATE);
    assert_ok(sightline_world_begin(world));
    assert_status(sightline_world_save(world, NULL, 0, NULL, 0, &size), SIGHTLINE_ERROR_BUSY);
    assert_ok(sightline_world_end(world));
    assert_ok(sightline_team_forget(world, 0));
    assert_status(sightline_world_save(world, NULL, 0, NULL, 0, &size), SIGHTLINE_ERROR_STATE);
    assert_ok(sightline_world_refresh(world));
    assert_status(sightline_world_save(world, NULL, 0, NULL, 0, &size), SIGHTLINE_ERROR_BUFFER);
    assert_status(sightline_world_save(world, NULL, 1, NULL, 0, &size), SIGHTLINE_ERROR_ARGUMENT);
    assert_status(sightline_world_save(world, NULL, 0, NULL, 0, NULL), SIGHTLINE_ERROR_ARGUMENT);
    sightline_save_options options = sightline_save_defaults();
    assert_status(sightline_world_save_bound(world, &options, NULL), SIGHTLINE_ERROR_ARGUMENT);
    assert_status(sightline_world_save_bound(world, NULL, &size), SIGHTLINE_ERROR_ARGUMENT);
    options.struct_size = 0;
    assert_status(sightline_world_save_with(world, &options, NULL, 0, &size),
                  SIGHTLINE_ERROR_ARGUMENT);
    assert_status(sightline_world_save(NULL, NULL, 0, NULL, 0, &size), SIGHTLINE_ERROR_ARGUMENT);
    sightline_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(games_with_every_rule_go_on_after_loads_at_random_frames),
        cmocka_unit_test(running_timers_and_ghosts_end_as_they_would_have),
        cmocka_unit_test(the_stored_save_of_format_2_loads_completely),
        cmocka_unit_test(the_stored_save_of_format_1_loads_completely),
        cmocka_unit_test(a_world_with_no_frame_yet_saves_and_loads),
        cmocka_unit_test(the_bound_holds_the_longest_numbers),
        cmocka_unit_test(a_save_is_refused_while_commands_are_queued),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
