#include "support/game.h"

#include <stdlib.h>

#include "support/pair_record.h"
#include "support/testing.h"

#define MAX_SEATS 9

typedef struct game {
    const game_plan *plan;
    rng random;
    script script;
    ref_world *reference;
    pair_record pairs;
    seat seats[MAX_SEATS];
    size_t seat_count;
    uint64_t refusals_reported;
    game_outcome outcome;
    bool replaced; /* so some world has no deltas to read while it steps */
} game;

static comparison comparison_of(const game *it, const seat *player)
{
    return (comparison){.seat = player, .reference = it->reference, .seed = it->plan->seed};
}

/* Fails the test on any error but one for memory that really was refused. */
static bool was_refused(game *it, const seat *player, sightline_status status)
{
    counting_allocator *failing = it->plan->failing;
    if (status == SIGHTLINE_ERROR_MEMORY && failing != NULL &&
        failing->refusals > it->refusals_reported) {
        it->refusals_reported++;
        return true;
    }
    comparison at = comparison_of(it, player);
    expect_ok(&at, status);
    return false;
}

static void add_seat(game *it, const sightline_world_options *rules, uint32_t threads,
                     sightline_simd simd)
{
    static const uint32_t job_sizes[] = {0, 1, 1, 5};
    seat *player = &it->seats[it->seat_count++];
    player->batches = rng_percent(&it->random, 50);
    player->options = *rules;
    player->options.threads = threads;
    player->options.simd = simd;
    player->options.job_size = job_sizes[rng_below(&it->random, COUNT_OF(job_sizes))];
    player->options.reserve_grids = rng_percent(&it->random, 15);
    player->options.actor_capacity = rng_percent(&it->random, 25) ? 20 : 0;
    while (was_refused(it, player, sightline_world_create(&player->options, &player->world))) {
    }
    while (it->plan->pairs &&
           was_refused(it, player, sightline_pairs_enable(player->world, &it->pairs.options))) {
    }
}

/* Returns the map that they share. */
static sightline_map *add_seats(game *it)
{
    static const uint32_t thread_counts[] = {1, 2, 7};
    const game_plan *plan = it->plan;
    sightline_world_options rules = it->script.rules;
    sightline_map_options map = it->script.map;
    if (plan->failing != NULL) {
        map.allocator = rules.allocator = counting_allocator_use(plan->failing);
    }
    while (was_refused(it, it->seats, sightline_map_create(&map, &rules.map))) {
    }
    if (plan->failing != NULL) {
        add_seat(it, &rules, plan->failing_threads, SIGHTLINE_SIMD_AUTO);
        return rules.map;
    }
    for (sightline_simd simd = SIGHTLINE_SIMD_SCALAR; simd <= SIGHTLINE_SIMD_NEON; simd++) {
        for (size_t i = 0; i < COUNT_OF(thread_counts) && sightline_simd_available(simd); i++) {
            add_seat(it, &rules, thread_counts[i], simd);
        }
    }
    return rules.map;
}

static sightline_pair_options make_up_pair_options(rng *random, bool all_rules)
{
    sightline_pair_options options = sightline_pair_defaults();
    options.response = rng_percent(random, 50) ? 1 : 2 + rng_below(random, 6);
    options.range = (sightline_pair_range)rng_percent(random, 35);
    options.who = (sightline_pair_who)rng_percent(random, 35);
    options.rules = (sightline_pair_rules)(all_rules && rng_percent(random, 50));
    return options;
}

/* A step that fails may or may not have applied its lanes, so nothing must come after them. */
static bool lanes_are_in_doubt(const game *it)
{
    for (size_t i = 0; it->plan->failing != NULL && i < it->script.command_count; i++) {
        if (it->script.commands[i].lane != SCRIPT_NO_LANE) {
            return true;
        }
    }
    return false;
}

static void give_commands(game *it)
{
    if (lanes_are_in_doubt(it)) {
        return;
    }
    size_t first = it->script.command_count;
    script_write(&it->script, it->reference->now.scene.frame);
    size_t end = it->script.command_count;
    for (seat *player = it->seats; player < it->seats + it->seat_count; player++) {
        for (size_t next = first; next < end;) {
            was_refused(it, player,
                        seat_give(player, &it->script.commands[next], end - next, &next));
        }
    }
}

/* The self-check is as slow as the reference, so the seats take turns at it. */
static void check_one_seat(game *it)
{
    seat *player = &it->seats[rng_below(&it->random, (uint32_t)it->seat_count)];
    sightline_status status;
    do {
        const char *fault = NULL;
        status = sightline_world_check(player->world, &fault);
        if (status == SIGHTLINE_ERROR_DAMAGED) {
            print_error("self-check: %s\n", fault);
        }
    } while (was_refused(it, player, status));
}

static void compare_seats(game *it)
{
    for (const seat *player = it->seats; player < it->seats + it->seat_count; player++) {
        comparison at = comparison_of(it, player);
        compare_queries(at, &it->random);
        compare_teams(at);
        if (it->plan->pairs) {
            compare_pairs(&it->pairs, at, it->seats);
        }
        expect_equal(&at, sightline_world_hash(player->world), it->outcome.hash);
        sightline_stats stats;
        expect_ok(&at, sightline_world_stats(player->world, &stats));
        if (stats.threads_used > it->outcome.threads_used) {
            it->outcome.threads_used = stats.threads_used;
        }
    }
    check_one_seat(it);
}

typedef sightline_status world_call(sightline_world *world);

/* Only a game with one seat can be refused. */
static bool call_each(game *it, world_call *call)
{
    for (seat *player = it->seats; player < it->seats + it->seat_count; player++) {
        if (was_refused(it, player, call(player->world))) {
            return false;
        }
    }
    return true;
}

static bool step_in_halves(game *it)
{
    if (!call_each(it, sightline_world_begin)) {
        return false;
    }
    give_commands(it);
    for (const seat *player = it->seats; player < it->seats + it->seat_count; player++) {
        comparison at = comparison_of(it, player);
        compare_teams(at);
        expect_equal(&at, sightline_world_hash(player->world), it->outcome.hash);
    }
    return call_each(it, sightline_world_end);
}

/* Plays a step or a refresh. If that is refused, the reference stays where it was. */
static bool play_frame(game *it)
{
    uint32_t way = rng_below(&it->random, 100);
    bool refreshes = way < 12;
    size_t taken = it->script.command_count;
    bool done = way >= 75 && !it->replaced
                    ? step_in_halves(it)
                    : call_each(it, refreshes ? sightline_world_refresh : sightline_world_step);
    it->replaced = false;
    if (done) {
        reference_give(&it->reference->scene, it->script.commands, taken);
        script_drop(&it->script, taken);
        (refreshes ? ref_refresh : ref_step)(it->reference);
        it->outcome.hash = sightline_world_hash(it->seats->world);
        if (it->plan->pairs) {
            pair_record_update(&it->pairs, comparison_of(it, it->seats));
        }
    }
    compare_seats(it);
    return done;
}

static void replace_some_worlds(game *it)
{
    for (seat *player = it->seats; player < it->seats + it->seat_count; player++) {
        if (rng_percent(&it->random, 15)) {
            player->world = it->plan->replace(it->plan->context, player->world, &player->options);
            it->replaced = true;
            comparison at = comparison_of(it, player);
            expect_equal(&at, sightline_world_hash(player->world), it->outcome.hash);
        }
    }
}

static void play_frames(game *it)
{
    const game_plan *plan = it->plan;
    it->outcome.hash = sightline_world_hash(it->seats->world);
    for (uint32_t frame = 0; frame < plan->frames; frame++) {
        if (plan->failing_gap > 0) {
            counting_allocator_refuse(plan->failing, rng_below(&it->random, plan->failing_gap), 1);
        }
        give_commands(it);
        while (!play_frame(it)) {
            it->outcome.failed_steps++;
            if (rng_percent(&it->random, 50)) {
                give_commands(it);
            }
        }
        if (plan->replace != NULL && it->script.command_count == 0) {
            replace_some_worlds(it);
        }
    }
}

game_outcome game_play(const game_plan *plan)
{
    game it = {.plan = plan, .random = {~plan->seed}};
    it.script = script_create(plan->seed, plan->shape);
    it.reference = ref_world_create(&it.script.rules, &it.script.map);
    it.pairs.options = make_up_pair_options(&it.random, plan->shape.all_rules);
    sightline_map *map = add_seats(&it);
    play_frames(&it);

    sightline_map_release(map);
    for (size_t i = 0; i < it.seat_count; i++) {
        sightline_world_destroy(it.seats[i].world);
        free(it.seats[i].actors);
        free(it.seats[i].sources);
    }
    free(it.pairs.entries);
    ref_world_destroy(it.reference);
    script_destroy(&it.script);
    return it.outcome;
}

/* From a third of `most` up, and often `most` itself. */
static uint32_t up_to(rng *random, uint32_t most)
{
    return rng_percent(random, 30) ? most : most - rng_below(random, most - most / 3);
}

void game_play_series(game_plan plan, uint32_t games)
{
    uint64_t first = rng_for_test(plan.seed).state;
    uint64_t count = games * number_from_environment("SIGHTLINE_GAMES", 1);
    plan.frames = (uint32_t)number_from_environment("SIGHTLINE_FRAMES", plan.frames);
    for (uint64_t i = 0; i < count; i++) {
        game_plan one = plan;
        one.seed = first + i;
        rng random = {one.seed * 3};
        one.shape.width = up_to(&random, plan.shape.width);
        one.shape.height = up_to(&random, plan.shape.height);
        one.shape.teams = up_to(&random, plan.shape.teams);
        one.shape.actors = up_to(&random, plan.shape.actors);
        game_play(&one);
    }
}
