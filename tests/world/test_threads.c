/* Tests that every way of arranging the host's threads gives the same frames as a single thread. */
#include <pthread.h>
#include <stdlib.h>

#include "world/helpers.h"
#include "world/sample_game.h"

#define FRAMES 6
#define HOSTS 4

static void assert_same_as_one_thread(sample_game *game, uint32_t frames)
{
    uint64_t hash = sample_game_end(game);
    assert_ok(game->status);
    assert_int_equal(hash, sample_game_hash(game->seed, frames));
}

static sightline_pool *create_pool(uint32_t threads, sightline_job_system job_system)
{
    sightline_pool_options options = sightline_pool_defaults();
    options.threads = threads;
    options.job_system = job_system;
    sightline_pool *pool = NULL;
    assert_ok(sightline_pool_create(&options, &pool));
    return pool;
}

static sightline_world_options options_with_pool(sightline_pool *pool)
{
    sightline_world_options options = sample_game_options(0);
    options.pool = pool;
    return options;
}

/* This is one of the host's threads, with its inputs and results. */
typedef struct host_thread {
    pthread_t thread;
    uint32_t index;
    sightline_world_options options;
    sample_game *game;
    uint64_t frame, sum;
    sightline_status status;
} host_thread;

static void start_hosts(host_thread *hosts, void *(*work)(void *))
{
    for (uint32_t i = 0; i < HOSTS; i++) {
        hosts[i].index = i;
        assert_int_equal(pthread_create(&hosts[i].thread, NULL, work, &hosts[i]), 0);
    }
}

static void join_hosts(host_thread *hosts)
{
    for (uint32_t i = 0; i < HOSTS; i++) {
        assert_int_equal(pthread_join(hosts[i].thread, NULL), 0);
    }
    for (uint32_t i = 0; i < HOSTS; i++) {
        assert_ok(hosts[i].status);
    }
}

/* Moves this lane's units to their correct cells, and the units of higher lanes to wrong cells. */
static void *move_in_lane(void *argument)
{
    host_thread *self = argument;
    for (uint32_t i = 0; i < SAMPLE_GAME_UNITS && self->status == SIGHTLINE_OK; i++) {
        if (i % HOSTS >= self->index) {
            sightline_cell cell =
                sample_game_cell(self->game, i, self->frame + i % HOSTS - self->index);
            self->status = sightline_lane_move_to_cells(self->game->world, self->index,
                                                        &self->game->units[i], &cell, 1);
        }
    }
    return NULL;
}

static void the_highest_lane_wins_even_while_a_step_runs(void **state)
{
    (void)state;
    sightline_world_options options = sample_game_options(3);
    options.lanes = HOSTS;
    sample_game game;
    sample_game_start(&game, options, 1);
    sample_game_move(&game);
    for (uint64_t frame = 1; frame < FRAMES; frame++) {
        host_thread hosts[HOSTS];
        for (size_t i = 0; i < HOSTS; i++) {
            hosts[i] = (host_thread){.game = &game, .frame = frame + 1};
        }
        assert_ok(sightline_world_begin(game.world));
        start_hosts(hosts, move_in_lane);
        move_to(game.world, game.units[frame], 0, 0);
        join_hosts(hosts);
        assert_ok(sightline_world_end(game.world));
    }
    step(game.world);
    assert_same_as_one_thread(&game, FRAMES);
}

static void *read_frame(void *argument)
{
    host_thread *self = argument;
    const sightline_world *world = self->game->world;
    uint8_t bits[SAMPLE_GAME_SIDE * SAMPLE_GAME_SIDE / 8] = {0};
    sightline_deltas deltas = {0};
    self->status = sightline_team_visible_cells(world, 0, bits, sizeof bits);
    self->sum = sightline_world_hash(world) + sightline_team_deltas(world, 0, &deltas);
    for (size_t i = 0; i < sizeof bits; i++) {
        self->sum = self->sum * 31 + bits[i];
    }
    for (size_t i = 0; i < deltas.cell_count; i++) {
        self->sum = self->sum * 31 + deltas.cells[i].shown;
    }
    for (size_t i = 0; i < SAMPLE_GAME_UNITS; i++) {
        bool visible = false;
        self->sum =
            self->sum * 31 + sightline_team_sees_actor(world, 0, self->game->units[i], &visible);
        self->sum = self->sum * 31 + visible;
    }
    return NULL;
}

static void threads_read_the_last_frame_while_a_step_runs_and_actors_spawn(void **state)
{
    (void)state;
    sample_game game;
    sample_game_start(&game, sample_game_options(3), 2);
    sample_game_play(&game, 1);
    for (int frame = 0; frame < FRAMES; frame++) {
        host_thread before = {.game = &game};
        host_thread hosts[HOSTS] = {before, before, before, before};
        read_frame(&before);
        sample_game_move(&game);
        assert_ok(sightline_world_begin(game.world));
        start_hosts(hosts, read_frame);
        for (int32_t i = 0; i < 1000; i++) {
            spawn(game.world, target(1, i % SAMPLE_GAME_SIDE, frame));
        }
        join_hosts(hosts);
        assert_ok(sightline_world_end(game.world));
        for (size_t i = 0; i < HOSTS; i++) {
            assert_int_equal(hosts[i].sum, before.sum);
        }
    }
    assert_int_not_equal(sample_game_end(&game), 0);
}

static void *play_whole_game(void *argument)
{
    host_thread *self = argument;
    sample_game_start(self->game, self->options, self->index);
    sample_game_play(self->game, FRAMES);
    return NULL;
}

static void play_on_host_threads(sightline_world_options options)
{
    sample_game games[HOSTS];
    host_thread hosts[HOSTS];
    for (size_t i = 0; i < HOSTS; i++) {
        hosts[i] = (host_thread){.options = options, .game = &games[i]};
    }
    start_hosts(hosts, play_whole_game);
    join_hosts(hosts);
    for (size_t i = 0; i < HOSTS; i++) {
        assert_same_as_one_thread(&games[i], FRAMES);
    }
}

static void threads_create_and_play_worlds_on_one_map_at_once(void **state)
{
    (void)state;
    sightline_world_options options = sample_game_options(2);
    sightline_map_options map = sightline_map_defaults(SAMPLE_GAME_SIDE, SAMPLE_GAME_SIDE);
    assert_ok(sightline_map_create(&map, &options.map));
    play_on_host_threads(options);
    sightline_map_release(options.map);
}

static void threads_step_their_worlds_on_one_pool(void **state)
{
    (void)state;
    sightline_pool *pool = create_pool(3, (sightline_job_system){0});
    play_on_host_threads(options_with_pool(pool));
    sightline_pool_destroy(pool);
}

static void one_call_steps_many_worlds(void **state)
{
    (void)state;
    enum { WORLDS = 9 };
    sightline_pool *pool = create_pool(3, (sightline_job_system){0});
    sample_game games[WORLDS];
    sightline_world *worlds[WORLDS];
    for (uint32_t i = 0; i < WORLDS; i++) {
        sample_game_start(&games[i], i % 3 == 0 ? sample_game_options(2) : options_with_pool(pool),
                          i);
        worlds[i] = games[i].world;
    }
    for (int frame = 0; frame < FRAMES; frame++) {
        for (size_t i = 0; i < WORLDS; i++) {
            sample_game_move(&games[i]);
        }
        assert_ok(sightline_worlds_step(pool, worlds, WORLDS, NULL));
    }
    for (size_t i = 0; i < WORLDS; i++) {
        assert_same_as_one_thread(&games[i], FRAMES);
    }
    sightline_pool_destroy(pool);
}

static void a_world_that_fails_does_not_stop_the_others(void **state)
{
    (void)state;
    sightline_pool *pool = create_pool(2, (sightline_job_system){0});
    sample_game games[2];
    for (uint32_t i = 0; i < 2; i++) {
        sample_game_start(&games[i], options_with_pool(pool), i);
        sample_game_move(&games[i]);
    }
    sightline_world *worlds[] = {games[0].world, games[1].world};
    sightline_status statuses[2];
    assert_ok(sightline_world_set_budget(worlds[0], 1));
    assert_status(sightline_worlds_step(pool, worlds, 2, statuses), SIGHTLINE_ERROR_BUDGET);
    assert_status(statuses[0], SIGHTLINE_ERROR_BUDGET);
    assert_ok(statuses[1]);
    assert_ok(sightline_world_set_budget(worlds[0], UINT64_MAX));
    assert_ok(sightline_worlds_step(pool, worlds, 1, statuses));
    assert_same_as_one_thread(&games[0], 1);
    assert_same_as_one_thread(&games[1], 1);
    sightline_pool_destroy(pool);
}

typedef struct task {
    void (*run)(void *argument);
    void *argument;
    pthread_t thread;
} task;

typedef enum submit_mode { AT_ONCE, ON_A_NEW_THREAD, AFTER_THE_GAME } submit_mode;

typedef struct host_jobs {
    submit_mode mode;
    pthread_mutex_t lock;
    task **tasks;
    size_t count;
} host_jobs;

static void *run_task(void *argument)
{
    task *self = argument;
    self->run(self->argument);
    return NULL;
}

static void submit(void *context, void (*run)(void *), void *argument)
{
    host_jobs *jobs = context;
    task *self = zeroed(1, sizeof *self);
    *self = (task){.run = run, .argument = argument};
    pthread_mutex_lock(&jobs->lock);
    jobs->tasks = room_for_one_more(jobs->tasks, jobs->count, sizeof(task *));
    jobs->tasks[jobs->count++] = self;
    if (jobs->mode == ON_A_NEW_THREAD && pthread_create(&self->thread, NULL, run_task, self) != 0) {
        abort();
    }
    pthread_mutex_unlock(&jobs->lock);
    if (jobs->mode == AT_ONCE) {
        run_task(self);
    }
}

static void play_on_host_jobs(submit_mode mode)
{
    host_jobs jobs = {.mode = mode, .lock = PTHREAD_MUTEX_INITIALIZER};
    sightline_pool *pool = create_pool(3, (sightline_job_system){submit, &jobs});
    sample_game game;
    sample_game_start(&game, options_with_pool(pool), mode);
    sample_game_play(&game, FRAMES - 1);
    sample_game_move(&game);
    assert_ok(sightline_world_begin(game.world));
    assert_ok(sightline_world_end(game.world));
    assert_same_as_one_thread(&game, FRAMES);
    for (size_t i = 0; mode == AFTER_THE_GAME && i < jobs.count; i++) {
        run_task(jobs.tasks[i]);
    }
    sightline_pool_destroy(pool);
    assert_true(jobs.count > 0);
    for (size_t i = 0; i < jobs.count; i++) {
        if (mode == ON_A_NEW_THREAD) {
            assert_int_equal(pthread_join(jobs.tasks[i]->thread, NULL), 0);
        }
        free(jobs.tasks[i]);
    }
    free(jobs.tasks);
}

static void the_hosts_job_system_may_run_tasks_at_any_time(void **state)
{
    (void)state;
    play_on_host_jobs(AT_ONCE);
    play_on_host_jobs(ON_A_NEW_THREAD);
    play_on_host_jobs(AFTER_THE_GAME);
}

static void the_thread_count_changes_between_frames(void **state)
{
    (void)state;
    static const uint32_t counts[FRAMES] = {1, 7, 2, 12, 1, 3};
    sightline_pool *pool = create_pool(1, (sightline_job_system){0});
    sample_game own;
    sample_game shared;
    sample_game_start(&own, sample_game_options(2), 5);
    sample_game_start(&shared, options_with_pool(pool), 5);
    assert_status(sightline_world_set_threads(shared.world, 2), SIGHTLINE_ERROR_STATE);
    for (size_t i = 0; i < FRAMES; i++) {
        assert_ok(sightline_world_set_threads(own.world, counts[i]));
        assert_ok(sightline_pool_set_threads(pool, counts[i]));
        sample_game_play(&own, 1);
        sample_game_play(&shared, 1);
        assert_in_range(stats_of(own.world).threads_used, counts[i] > 1 ? 2 : 1, counts[i]);
        assert_in_range(stats_of(shared.world).threads_used, counts[i] > 1 ? 2 : 1, counts[i]);
    }
    assert_same_as_one_thread(&own, FRAMES);
    assert_same_as_one_thread(&shared, FRAMES);
    sightline_pool_destroy(pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_highest_lane_wins_even_while_a_step_runs),
        cmocka_unit_test(threads_read_the_last_frame_while_a_step_runs_and_actors_spawn),
        cmocka_unit_test(threads_create_and_play_worlds_on_one_map_at_once),
        cmocka_unit_test(threads_step_their_worlds_on_one_pool),
        cmocka_unit_test(one_call_steps_many_worlds),
        cmocka_unit_test(a_world_that_fails_does_not_stop_the_others),
        cmocka_unit_test(the_hosts_job_system_may_run_tasks_at_any_time),
        cmocka_unit_test(the_thread_count_changes_between_frames),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
