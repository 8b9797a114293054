/* Tests when a world redraws its tiles instead of counting, and the other fast paths of a step.
 * Each `step` runs the self-check, which uses no fast path. */
#include "base/hash.h"
#include "support/allocator.h"
#include "support/random.h"
#include "world/helpers.h"
#include "world/sample_game.h"
#include "world/world.h"

#include <math.h>

static bool is_redrawing(const sightline_world *world)
{
    return world->fog.counters.redraw_mode;
}

static void move_some(sample_game *game, uint32_t percent)
{
    for (uint32_t i = 0; i < SAMPLE_GAME_UNITS * percent / 100; i++) {
        sightline_cell cell = sample_game_cell(game, i, sightline_world_frame(game->world) + 1);
        move_to(game->world, game->units[i], cell.x, cell.y);
    }
}

static void play(sample_game *game, uint32_t percent)
{
    move_some(game, percent);
    step(game->world);
}

static void redraws_start_in_the_second_busy_frame_and_end_with_a_calm_one(void **state)
{
    (void)state;
    static const struct {
        uint32_t percent;
        bool redraws;
    } frames[] = {
        {0, false},
        {5, false},
        {100, false},
        {5, false},
        {100, false},
        {100, true},
        {40, true},
        {0, true},
        {100, true},
        {20, false},
        {40, false},
        {40, false},
        {60, false},
        {60, true},
        {1, false},
        /* That period of redraws was too short to pay off, so the next one starts later. */
        {100, false},
        {100, false},
        {100, false},
        {100, false},
        {100, true}};
    for (uint32_t threads = 1; threads <= 3; threads += 2) {
        sample_game game;
        sample_game_start(&game, sample_game_options(threads), 1);
        for (size_t i = 0; i < COUNT_OF(frames); i++) {
            play(&game, frames[i].percent);
            assert_int_equal(is_redrawing(game.world), frames[i].redraws);
        }
        assert_int_not_equal(sample_game_end(&game), 0);
    }
}

static void wide_sources_that_stand_still_are_not_redrawn_in_every_frame(void **state)
{
    (void)state;
    sample_game game;
    sample_game_start(&game, sample_game_options(1), 1);
    for (int32_t i = 0; i < 20; i++) {
        add_source(game.world,
                   fixed_source(SIGHTLINE_SENSE_SIGHT, 0, (sightline_cell){i, i}, 100 * 100));
    }
    step(game.world);
    for (int i = 0; i < 3; i++) {
        play(&game, 100);
        assert_false(is_redrawing(game.world));
    }
    assert_int_not_equal(sample_game_end(&game), 0);
}

static void an_alliance_in_a_still_frame_shares_the_redrawn_cells(void **state)
{
    (void)state;
    sample_game game;
    sample_game_start(&game, sample_game_options(1), 1);
    sample_game_play(&game, 2);
    assert_true(is_redrawing(game.world));
    assert_ok(sightline_team_share(game.world, 0, 1, true));
    step(game.world);
    assert_int_equal(deltas_of(game.world, 0).cell_count, 0);
    assert_int_not_equal(deltas_of(game.world, 1).cell_count, 0);
    assert_int_not_equal(sample_game_end(&game), 0);
}

/* A crowd that gathers during redraws needs more counter planes only when counting resumes. */
static void a_calm_frame_is_redrawn_if_counting_it_runs_out_of_memory(void **state)
{
    (void)state;
    counting_allocator counter = {0};
    sightline_world_options options = sample_game_options(1);
    options.allocator = counting_allocator_use(&counter);
    sample_game game;
    sample_game_start(&game, options, 1);
    sample_game_play(&game, 2);
    for (uint32_t i = 0; i < SAMPLE_GAME_UNITS; i++) {
        move_to(game.world, game.units[i], 95, 95);
    }
    step(game.world);
    assert_true(is_redrawing(game.world));

    move_to(game.world, game.units[0], 94, 95);
    counting_allocator_refuse(&counter, 0, UINT32_MAX);
    assert_ok(sightline_world_step(game.world));
    assert_true(is_redrawing(game.world));
    counting_allocator_refuse(&counter, 0, 0);
    assert_ok(sightline_world_check(game.world, NULL));
    move_to(game.world, game.units[0], 95, 95);
    step(game.world);
    assert_false(is_redrawing(game.world));
    assert_int_not_equal(sample_game_end(&game), 0);
    assert_all_released(&counter);
}

static void a_whole_disc_is_recomputed_when_anything_cuts_or_resizes_it(void **state)
{
    (void)state;
    sightline_world *world = flat_world(40, 40);
    sightline_actor viewer = spawn(world, unit(0, 20, 20, 25));
    sightline_actor other = spawn(world, unit(1, 10, 10, 26));
    step(world);
    assert_int_not_equal(world->footprints.by_slot[0].disc, 0);
    for (int32_t x = 6; x >= 3; x--) {
        move_to(world, viewer, x, 20);
        move_to(world, other, 10, 39 - x);
        step(world);
    }
    move_to(world, viewer, 20, 20);
    step(world);
    sightline_actor_options wider = unit(0, 0, 0, 26);
    assert_ok(sightline_actor_set(world, viewer, &wider, SIGHTLINE_SET_SIGHT));
    step(world);
    assert_int_equal(fog_at(world, 0, 25, 21), SIGHTLINE_FOG_VISIBLE);
    assert_ok(sightline_terrain_wall(world, one_cell(22, 20), 0));
    step(world);
    assert_int_equal(fog_at(world, 0, 23, 20), SIGHTLINE_FOG_EXPLORED);
    sightline_world_destroy(world);
}

static void the_actors_of_many_teams_are_evaluated_correctly(void **state)
{
    (void)state;
    enum { ACTORS = 1200, WIDTH = 130, HEIGHT = 20, TEAMS = 70 };
    rng random = rng_for_test(1);
    sightline_world_options options = sightline_world_defaults(WIDTH, HEIGHT);
    options.teams = TEAMS;
    options.threads = 3;
    sightline_world *world = create_world(options);
    sightline_actor actors[ACTORS];
    for (uint32_t i = 0; i < ACTORS; i++) {
        int32_t x = rng_between(&random, -3, WIDTH + 2);
        sightline_actor_options actor_options =
            unit(i % TEAMS, x, rng_between(&random, 0, HEIGHT - 1), 5);
        actor_options.hide_delay = i % 5 == 0 ? 2 : 0;
        actors[i] = spawn(world, actor_options);
    }
    step(world);
    assert_ok(sightline_team_share(world, 3, TEAMS - 1, true));
    assert_ok(sightline_actors_remove(world, actors, 10));
    for (uint32_t i = 10; i < ACTORS; i += 2) {
        move_to(world, actors[i], (int32_t)(i % WIDTH), rng_between(&random, 0, HEIGHT - 1));
    }
    step(world);
    assert_true(sees(world, TEAMS - 1, actors[TEAMS + 3]));
    sightline_world_destroy(world);
}

enum { BULK_ACTORS = 3000, BULK_MOVES = 17000, BULK_SIDE = 64 };

/* Queues large batches, in which every actor moves several times, between other commands. Returns a
 * hash of all frames. */
static uint64_t play_bulk(uint32_t threads, rng random)
{
    static sightline_actor actors[BULK_ACTORS];
    static sightline_actor batch[BULK_MOVES];
    static sightline_point points[BULK_MOVES];
    static sightline_cell cells[BULK_MOVES];
    sightline_world_options options = sightline_world_defaults(BULK_SIDE, BULK_SIDE);
    options.threads = threads;
    sightline_world *world = create_world(options);
    for (uint32_t i = 0; i < BULK_ACTORS; i++) {
        sightline_actor_options actor_options = target(i % 2, 0, 0);
        actor_options.id = i;
        actors[i] = spawn(world, actor_options);
    }
    uint64_t hash = 0;
    for (uint32_t frame = 0; frame < 3; frame++) {
        for (uint32_t i = 0; i < BULK_MOVES; i++) {
            batch[i] = actors[frame == 0 ? i % BULK_ACTORS : rng_below(&random, BULK_ACTORS)];
            cells[i].x = rng_between(&random, -2, BULK_SIDE);
            cells[i].y = rng_between(&random, 0, BULK_SIDE);
            points[i] = (sightline_point){cells[i].y, cells[i].x};
        }
        move_to(world, batch[0], 1, 1);
        assert_ok(sightline_actors_move(world, batch, points, BULK_MOVES));
        assert_int_equal(world->queue.lanes[0].filling.bulk_count, threads > 1 ? BULK_MOVES : 0);
        move_to(world, batch[1], 2, 2);
        assert_ok(sightline_actors_move_to_cells(world, batch, cells, frame == 1 ? BULK_MOVES : 0));

        points[0] = (sightline_point){9, 9};
        points[100].y = INFINITY;
        assert_status(sightline_actors_move(world, batch, points, BULK_MOVES),
                      SIGHTLINE_ERROR_ARGUMENT);
        points[100].y = 0;
        batch[BULK_MOVES - 1].bits = 0;
        assert_status(sightline_actors_move(world, batch, points, BULK_MOVES),
                      SIGHTLINE_ERROR_HANDLE);
        step(world);
        hash = sl_mix(hash, sightline_world_hash(world));
    }
    sightline_world_destroy(world);
    return hash;
}

static void a_batch_that_several_threads_queue_keeps_its_order_and_is_all_or_none(void **state)
{
    (void)state;
    rng random = rng_for_test(2);
    assert_int_equal(play_bulk(3, random), play_bulk(1, random));
}

static void a_large_batch_is_queued_in_chunks_if_the_bulk_array_does_not_fit(void **state)
{
    (void)state;
    static sightline_actor batch[BULK_MOVES];
    static sightline_cell cells[BULK_MOVES];
    sightline_world_options options = sightline_world_defaults(BULK_SIDE, BULK_SIDE);
    options.threads = 2;
    sightline_world *world = create_world(options);
    sightline_actor actor = spawn(world, unit(0, 0, 0, 0));
    for (int32_t i = 0; i < BULK_MOVES; i++) {
        batch[i] = actor;
        cells[i] = (sightline_cell){i == BULK_MOVES - 1 ? 9 : 1, 3};
    }
    /* The budget is enough for chunks, which take a little more than the commands' bytes. It is too
     * small for the bulk array, which takes twice as much. */
    assert_ok(sightline_world_set_budget(world, memory_of(world).total +
                                                    BULK_MOVES * sizeof(sl_command) * 3 / 2));
    assert_ok(sightline_actors_move_to_cells(world, batch, cells, BULK_MOVES));
    assert_int_equal(world->queue.lanes[0].filling.bulk_count, 0);
    assert_ok(sightline_world_set_budget(world, UINT64_MAX));
    step(world);
    assert_int_equal(fog_at(world, 0, 9, 3), SIGHTLINE_FOG_VISIBLE);
    sightline_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(redraws_start_in_the_second_busy_frame_and_end_with_a_calm_one),
        cmocka_unit_test(wide_sources_that_stand_still_are_not_redrawn_in_every_frame),
        cmocka_unit_test(an_alliance_in_a_still_frame_shares_the_redrawn_cells),
        cmocka_unit_test(a_calm_frame_is_redrawn_if_counting_it_runs_out_of_memory),
        cmocka_unit_test(a_whole_disc_is_recomputed_when_anything_cuts_or_resizes_it),
        cmocka_unit_test(the_actors_of_many_teams_are_evaluated_correctly),
        cmocka_unit_test(a_batch_that_several_threads_queue_keeps_its_order_and_is_all_or_none),
        cmocka_unit_test(a_large_batch_is_queued_in_chunks_if_the_bulk_array_does_not_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
