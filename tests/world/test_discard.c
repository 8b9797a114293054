/* Tests that commands leave no trace if they are discarded, or taken back after a failed step. */
#include "support/allocator.h"
#include "world/helpers.h"
#include "world/sample_game.h"

typedef struct match {
    sample_game game;
    sightline_source flare, detector;
} match;

enum { NO_MATRIX, EXACT_MATRIX, ALL_PAIRS, VARIANTS };

/* Teams 2 and 3 have no actors, so their cells are equal. */
static void start(match *play, uint32_t variant, counting_allocator *counter)
{
    sightline_world_options options = sample_game_options(1);
    options.teams = 4;
    options.lanes = 1;
    options.allocator = counting_allocator_use(counter);
    sample_game_start(&play->game, options, 1);
    sightline_world *world = play->game.world;
    sightline_pair_options pairs = sightline_pair_defaults();
    pairs.range = variant == ALL_PAIRS ? SIGHTLINE_PAIR_RANGE_ALL : SIGHTLINE_PAIR_RANGE_SIGHT;
    if (variant != NO_MATRIX) {
        assert_ok(sightline_pairs_enable(world, &pairs));
    }
    sightline_source_options flare = fixed_source(0, 0, (sightline_cell){9, 9}, 400);
    flare.frames = 3;
    play->flare = add_source(world, flare);
    flare.cell.x = 80;
    flare.frames = 1;
    add_source(world, flare);
    play->detector =
        add_source(world, attached_source(SIGHTLINE_SENSE_DETECT, play->game.units[0], 25));
    sample_game_play(&play->game, 1);
}

/* Queues a command of every kind, and returns an actor that it spawned. */
static sightline_actor queue_unwanted_commands(const match *play, size_t first_unit)
{
    sightline_world *world = play->game.world;
    const sightline_actor *units = &play->game.units[first_unit];
    sightline_actor_options building = unit(1, 50, 50, 2500);
    building.blocks = building.ghost = true;
    building.kinds = SIGHTLINE_KIND_GROUND | SIGHTLINE_KIND_AIR;
    building.width = building.height = 5;
    building.hide_delay = 9;
    sightline_actor spawned = spawn(world, building);
    add_source(world, attached_source(SIGHTLINE_SENSE_RADAR, spawned, 900));
    add_source(world, attached_source(SIGHTLINE_SENSE_SIGHT, units[9], 900));
    add_source(world, fixed_source(SIGHTLINE_SENSE_SIGHT, 2, (sightline_cell){70, 70}, 900));
    assert_ok(sightline_actors_remove(world, units, 4));
    assert_ok(sightline_actor_set(world, units[4], &building, 0xFFFF));
    move_to(world, units[5], 1, 1);
    assert_ok(sightline_lane_move(world, 0, &units[6], &(sightline_point){2, 2}, 1));
    assert_ok(sightline_actor_reveal(world, units[7], 3, 50));
    assert_ok(sightline_teams_ally(world, (const uint32_t[]){2, 3}, 2, true));
    assert_ok(sightline_team_explore_all(world, 0));
    assert_ok(sightline_team_reveal_all(world, 1, true));
    assert_ok(sightline_terrain_height(world, (sightline_rect){0, 0, 60, 60}, 7));
    return spawned;
}

/* Plays on until the flare has expired, and returns a digest of the frames' hashes. */
static uint64_t finish(match *play)
{
    sightline_world *world = play->game.world;
    uint64_t digest = 0;
    spawn(world, unit(3, 30, 30, 100));
    for (int frame = 0; frame < 4; frame++) {
        step(world);
        digest = 31 * digest + sightline_world_hash(world) + stats_of(world).sources;
        sample_game_move(&play->game);
    }
    assert_ok(sightline_source_remove(world, play->detector));
    step(world);
    assert_int_equal(stats_of(world).sources, 0);
    assert_int_not_equal(sample_game_end(&play->game), 0);
    return digest;
}

static void a_game_goes_on_as_if_the_commands_had_never_been_queued(void **state)
{
    (void)state;
    for (uint32_t variant = 0; variant < VARIANTS; variant++) {
        counting_allocator counter = {0};
        match play;
        start(&play, variant, &counter);
        uint64_t expected = finish(&play);
        /* Each round makes the step fail at a later allocation, until it succeeds. */
        for (uint64_t granted = variant;; granted += VARIANTS) {
            start(&play, variant, &counter);
            sightline_world *world = play.game.world;
            sightline_actor taken = queue_unwanted_commands(&play, 0);
            assert_ok(sightline_source_remove(world, play.flare));
            counting_allocator_refuse(&counter, granted, UINT32_MAX);
            sightline_status status = sightline_world_step(world);
            counting_allocator_refuse(&counter, 0, 0);
            if (status == SIGHTLINE_OK) {
                assert_true(granted > 10);
                sightline_world_destroy(world);
                break;
            }
            sightline_actor queued = queue_unwanted_commands(&play, 20);
            counting_allocator_refuse(&counter, 0, granted % 2 ? UINT32_MAX : 0);
            assert_ok(sightline_world_discard(world));
            counting_allocator_refuse(&counter, 0, 0);
            assert_status(sightline_actor_remove(world, taken), SIGHTLINE_ERROR_HANDLE);
            assert_status(sightline_actor_remove(world, queued), SIGHTLINE_ERROR_HANDLE);
            assert_int_equal(finish(&play), expected);
        }
        assert_all_released(&counter);
    }
}

static void an_alliance_that_is_ended_after_a_failed_step_shares_nothing(void **state)
{
    (void)state;
    const uint32_t teams[] = {0, 1};
    sightline_world *world = flat_world(1000, 1000);
    step(world);
    spawn(world, unit(0, 500, 500, 400 * 400));
    assert_ok(sightline_teams_ally(world, teams, 2, true));
    assert_ok(sightline_world_set_budget(world, memory_of(world).total + 50000));
    assert_status(sightline_world_step(world), SIGHTLINE_ERROR_BUDGET);
    assert_ok(sightline_world_set_budget(world, UINT32_MAX));
    assert_ok(sightline_teams_ally(world, teams, 2, false));
    step(world);
    assert_int_equal(fog_at(world, 1, 500, 500), SIGHTLINE_FOG_UNSEEN);
    sightline_world_destroy(world);
}

static void a_source_follows_its_actor_back_after_a_failed_step_removed_another(void **state)
{
    (void)state;
    for (size_t removed = 0; removed < 2; removed++) {
        sightline_world *world = flat_world(1000, 1000);
        sightline_actor carrier = spawn(world, target(0, 10, 10));
        sightline_source_options lamp = attached_source(SIGHTLINE_SENSE_SIGHT, carrier, 25);
        sightline_source lamps[] = {add_source(world, lamp), add_source(world, lamp)};
        step(world);
        assert_ok(sightline_source_remove(world, lamps[removed]));
        move_to(world, carrier, 50, 10);
        spawn(world, unit(1, 500, 500, 400 * 400));
        assert_ok(sightline_world_set_budget(world, memory_of(world).total + 50000));
        assert_status(sightline_world_step(world), SIGHTLINE_ERROR_BUDGET);
        assert_ok(sightline_world_set_budget(world, UINT32_MAX));
        move_to(world, carrier, 10, 10);
        step(world);
        assert_int_equal(fog_at(world, 0, 10, 10), SIGHTLINE_FOG_VISIBLE);
        assert_int_equal(fog_at(world, 0, 50, 10), SIGHTLINE_FOG_UNSEEN);
        sightline_world_destroy(world);
    }
}

static void a_world_can_be_saved_after_a_discard_and_a_refresh(void **state)
{
    (void)state;
    counting_allocator counter = {0};
    match play;
    start(&play, NO_MATRIX, &counter);
    sightline_world *world = play.game.world;
    uint64_t hash = sightline_world_hash(world);
    queue_unwanted_commands(&play, 0);
    assert_ok(sightline_world_discard(world));
    assert_ok(sightline_world_discard(world));
    assert_ok(sightline_world_refresh(world));
    assert_no_deltas(world, 0);

    static uint8_t bytes[1 << 17];
    size_t size = 0;
    sightline_world *loaded = NULL;
    assert_ok(sightline_world_save(world, NULL, 0, bytes, sizeof bytes, &size));
    assert_ok(sightline_world_load(bytes, size, NULL, &loaded));
    assert_int_equal(sightline_world_hash(loaded), hash);
    sightline_world_destroy(loaded);
    sightline_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_game_goes_on_as_if_the_commands_had_never_been_queued),
        cmocka_unit_test(an_alliance_that_is_ended_after_a_failed_step_shares_nothing),
        cmocka_unit_test(a_source_follows_its_actor_back_after_a_failed_step_removed_another),
        cmocka_unit_test(a_world_can_be_saved_after_a_discard_and_a_refresh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
