/* Compares the searches for targets with brute force, in random battles. For a longer run,
 * $SIGHTLINE_SEED replaces the seeds and $SIGHTLINE_GAMES multiplies the number of battles. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "query/brute_force.h"
#include "support/testing.h"

enum { FRAMES = 2, SINGLE_CALLS = 12, MAX_K = 70 };

/* This is one batch of askers, and the results that it must get. */
typedef struct batch {
    target_search search;
    bool has_weapons; /* If this is false, no asker has a range or kinds of its own. */
    size_t count;
    sightline_asker *askers;
    sightline_actor *handles;
    sightline_target *expected;
    size_t *expected_counts;
} batch;

/* Whole ranges are frequent, because they equal some distances exactly. */
static double random_range(const battle *game)
{
    static const double cells[] = {0, 0.5, 1, 1.5, 2, 5, 12, 15, 16, 25, 39, 40, 41, 100, 3000};
    double range = cells[rng_below(game->random, COUNT_OF(cells))];
    if (rng_percent(game->random, 30)) {
        range = rng_below(game->random, 5000) / 101.0;
    }
    return range * game->shape.cell_size;
}

static target_search random_search(const battle *game)
{
    static const size_t ks[] = {1, 1, 1, 1, 1, 2, 3, 8};
    rng *random = game->random;
    target_search search = {.filter = sightline_filter_defaults()};
    search.eyes = rng_percent(random, 50) ? SIGHTLINE_EYES_OWN : SIGHTLINE_EYES_TEAM;
    search.k = rng_percent(random, 4) ? MAX_K : ks[rng_below(random, COUNT_OF(ks))];
    search.filter.within = rng_percent(random, 30) ? random_range(game) : 0;
    search.filter.kinds = rng_percent(random, 20) ? battle_random_kinds(random) : 0;
    search.filter.enemies_only = rng_percent(random, 50);
    search.filter.unseen_too = rng_percent(random, 30);
    search.filter.to_edge = rng_percent(random, 50);
    search.filter.contacts = rng_percent(random, 40);
    uint32_t skip_percent = rng_percent(random, 25) ? 40 : 0;
    for (uint32_t team = 0; team < game->shape.teams; team++) {
        team_set_put(&search.filter.skip_teams, team, rng_percent(random, skip_percent));
    }
    return search;
}

/* The askers are either the actors in order of spawning, or drawn at random with repeats. Either
 * all have one weapon, or each has its own. */
static batch random_batch(const brute_force *frame, size_t count)
{
    const battle *game = frame->game;
    rng *random = game->random;
    batch result = {.search = random_search(game), .count = count};
    result.has_weapons = rng_percent(random, 70);
    result.askers = zeroed(count, sizeof *result.askers);
    result.handles = zeroed(count, sizeof *result.handles);
    result.expected = zeroed(count * result.search.k, sizeof *result.expected);
    result.expected_counts = zeroed(count, sizeof *result.expected_counts);
    bool in_order = rng_percent(random, 40);
    bool one_weapon = rng_percent(random, 40);
    sightline_asker asker = {.range = INFINITY};
    for (size_t i = 0; i < count; i++) {
        size_t index = in_order ? i % game->shape.actors : rng_below(random, game->shape.actors);
        if (result.has_weapons && (i == 0 || !one_weapon)) {
            asker.range = rng_percent(random, 10) ? (double)INFINITY : random_range(game);
            asker.kinds = rng_percent(random, 30) ? battle_random_kinds(random) : 0;
        }
        asker.actor = result.handles[i] = game->actors[index];
        result.askers[i] = asker;
        result.expected_counts[i] = brute_force_targets(frame, &result.search, index, asker,
                                                        &result.expected[i * result.search.k]);
    }
    return result;
}

static void free_batch(batch *asked)
{
    free(asked->askers);
    free(asked->handles);
    free(asked->expected);
    free(asked->expected_counts);
}

static bool same_target(sightline_target a, sightline_target b)
{
    return a.actor.bits == b.actor.bits && a.id == b.id && a.distance == b.distance &&
           a.contact == b.contact;
}

static void print_target(const char *label, const sightline_target *targets, size_t count, size_t i)
{
    print_error("%s %zu targets", label, count);
    if (i < count) {
        print_error(", and target %zu has id %" PRIu64 ", distance %.17g and contact %d", i,
                    targets[i].id, targets[i].distance, targets[i].contact);
    }
    print_error("\n");
}

static void assert_targets(const char *call, size_t world, const batch *asked, size_t asker,
                           const sightline_target *targets, size_t count)
{
    const target_search *search = &asked->search;
    const sightline_target *expected = &asked->expected[asker * search->k];
    size_t expected_count = asked->expected_counts[asker];
    size_t same = 0;
    while (same < count && same < expected_count && same_target(targets[same], expected[same])) {
        same++;
    }
    if (same < count || same < expected_count) {
        print_target("expected", expected, expected_count, same);
        print_target("found", targets, count, same);
        fail_msg("%s, world %zu, asker %zu of %zu: range %g, kinds %x, eyes %d, k %zu, within %g, "
                 "filter's kinds %x, unseen_too %d, to_edge %d, contacts %d",
                 call, world, asker, asked->count, asked->askers[asker].range,
                 asked->askers[asker].kinds, search->eyes, search->k, search->filter.within,
                 search->filter.kinds, search->filter.unseen_too, search->filter.to_edge,
                 search->filter.contacts);
    }
}

/* The arrays have exactly the documented sizes, and start full of garbage. */
static void check_batch_call(const battle *game, size_t world, const batch *asked)
{
    const target_search *search = &asked->search;
    sightline_target *targets = zeroed(asked->count * search->k, sizeof *targets);
    size_t *counts = zeroed(asked->count, sizeof *counts);
    memset(targets, 1, asked->count * search->k * sizeof *targets);
    memset(counts, 1, asked->count * sizeof *counts);
    if (asked->has_weapons) {
        assert_ok(sightline_actors_find_targets(game->worlds[world], asked->askers, asked->count,
                                                search->eyes, &search->filter, targets, search->k,
                                                counts));
    } else {
        assert_ok(sightline_actors_nearest_enemies(game->worlds[world], asked->handles,
                                                   asked->count, search->eyes, &search->filter,
                                                   targets, search->k, counts));
    }
    for (size_t i = 0; i < asked->count; i++) {
        assert_targets("batch", world, asked, i, &targets[i * search->k], counts[i]);
    }
    free(counts);
    free(targets);
}

static void check_single_calls(const battle *game, size_t world, const batch *asked)
{
    const target_search *search = &asked->search;
    for (size_t i = 0; i < asked->count; i += 1 + asked->count / SINGLE_CALLS) {
        sightline_target targets[MAX_K];
        size_t count = SIZE_MAX;
        if (asked->has_weapons) {
            assert_ok(sightline_actors_find_targets(game->worlds[world], &asked->askers[i], 1,
                                                    search->eyes, &search->filter, targets,
                                                    search->k, &count));
        } else {
            assert_ok(sightline_actor_nearest_enemies(game->worlds[world], asked->handles[i],
                                                      search->eyes, &search->filter, targets,
                                                      search->k, &count));
        }
        assert_targets("single call", world, asked, i, targets, count);
    }
}

/* Checks batches of up to `most_askers` askers, and returns how many askers had a target. */
static size_t check_frame(const battle *game, uint32_t batches, uint32_t most_askers)
{
    brute_force frame = brute_force_open(game);
    size_t with_target = 0;
    for (uint32_t i = 0; i < batches; i++) {
        uint32_t limit = i % 3 == 1 ? most_askers : 70;
        batch asked =
            random_batch(&frame, i % 3 == 0 ? most_askers : 1 + rng_below(game->random, limit));
        for (size_t world = 0; world < BATTLE_WORLDS; world++) {
            check_batch_call(game, world, &asked);
            check_single_calls(game, world, &asked);
        }
        for (size_t asker = 0; asker < asked.count; asker++) {
            with_target += asked.expected_counts[asker] > 0;
        }
        free_batch(&asked);
    }
    brute_force_close(&frame);
    return with_target;
}

static void check_battle(uint64_t seed, battle_shape shape, uint32_t batches, uint32_t most_askers)
{
    rng random = rng_for_test(seed);
    size_t with_target = 0;
    for (uint64_t games = number_from_environment("SIGHTLINE_GAMES", 1); games > 0; games--) {
        battle game;
        battle_open(&game, shape, &random);
        for (uint32_t frame = 0; frame < FRAMES; frame++) {
            if (frame > 0) {
                battle_advance(&game);
            }
            with_target += check_frame(&game, batches, most_askers);
        }
        battle_close(&game);
    }
    assert_true(with_target > 0);
}

static void plain_armies_find_their_targets(void **state)
{
    (void)state;
    battle_shape shape = {.width = 150, .height = 110, .teams = 2, .actors = 500, .sight = 14};
    check_battle(100, shape, 24, 500);
}

static void every_rule_applies_to_targets(void **state)
{
    (void)state;
    battle_shape shape = {.width = 140, .height = 131, .teams = 6, .actors = 500, .sight = 14};
    shape.rules = true;
    shape.large_percent = 8;
    shape.largest_side = 6;
    check_battle(200, shape, 45, 500);
    shape.sight = 60;
    shape.actors = 200;
    check_battle(201, shape, 24, 300);
}

static void ties_go_by_order_of_spawning(void **state)
{
    (void)state;
    battle_shape shape = {.width = 50, .height = 40, .teams = 3, .actors = 400, .sight = 9};
    shape.parts_per_cell = 1;
    check_battle(300, shape, 18, 400);
    shape.parts_per_cell = 2;
    shape.large_percent = 20;
    shape.largest_side = 4;
    shape.rules = true;
    check_battle(301, shape, 18, 400);
}

static void hundreds_of_actors_may_share_a_position(void **state)
{
    (void)state;
    battle_shape shape = {.width = 40, .height = 40, .teams = 2, .actors = 1300, .sight = 20};
    shape.camps = 2;
    shape.camp_side = 1;
    shape.parts_per_cell = 1;
    check_battle(400, shape, 6, 300);
}

static void a_crowd_in_16_by_16_cells_finds_its_targets(void **state)
{
    (void)state;
    battle_shape shape = {.width = 70, .height = 70, .teams = 2, .actors = 2400, .sight = 8};
    shape.camps = 1;
    shape.camp_side = 16;
    check_battle(500, shape, 6, 500);
    shape.actors = 1500;
    shape.teams = 4;
    shape.rules = true;
    shape.large_percent = 3;
    shape.largest_side = 5;
    check_battle(501, shape, 6, 500);
}

static void actors_up_to_the_largest_size_are_targets(void **state)
{
    (void)state;
    battle_shape shape = {.width = 420, .height = 300, .teams = 3, .actors = 300, .sight = 42};
    shape.large_percent = 15;
    shape.largest_side = SIGHTLINE_MAX_ACTOR_SIDE;
    check_battle(600, shape, 24, 400);
    shape.sight = 10;
    shape.rules = true;
    check_battle(601, shape, 24, 400);
}

static void any_cell_size_gives_exact_distances(void **state)
{
    (void)state;
    static const double sizes[] = {0.1,  1.0 / 3, 7.3,   1000,   1e-9,
                                   1e12, 1e-120,  1e120, 1e-200, 1e200};
    battle_shape shape = {.width = 90, .height = 67, .teams = 3, .actors = 200, .sight = 12};
    shape.rules = true;
    shape.large_percent = 10;
    shape.largest_side = 9;
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        shape.cell_size = sizes[i];
        shape.parts_per_cell = (uint32_t)i % 3;
        check_battle(700 + i, shape, 12, 200);
    }
}

static void enemies_are_found_across_a_large_map(void **state)
{
    (void)state;
    battle_shape shape = {.width = SIGHTLINE_MAX_SIDE, .height = 3000, .teams = 4, .sight = 10};
    shape.actors = 300;
    shape.camps = 4;
    shape.camp_side = 40;
    shape.own_camps = true;
    shape.rules = true;
    check_battle(800, shape, 15, 300);
    shape.width = shape.height = 1500;
    shape.camp_side = 0;
    shape.sight = 100;
    shape.actors = 120;
    check_battle(801, shape, 15, 200);
}

static void grids_one_cell_wide_have_targets(void **state)
{
    (void)state;
    battle_shape shape = {.width = 1, .height = 500, .teams = 3, .actors = 100, .sight = 12};
    shape.rules = true;
    shape.large_percent = 10;
    shape.largest_side = 20;
    check_battle(900, shape, 12, 150);
    shape.height = 1;
    check_battle(901, shape, 12, 150);
}

static void hundreds_of_teams_tell_enemies_from_allies(void **state)
{
    (void)state;
    battle_shape shape = {.width = 70, .height = 60, .teams = 65, .actors = 400, .sight = 12};
    shape.rules = true;
    check_battle(1000, shape, 15, 400);
    shape.teams = SIGHTLINE_MAX_TEAMS;
    check_battle(1001, shape, 15, 400);
}

static void aircraft_are_seen_on_a_coarse_grid(void **state)
{
    (void)state;
    battle_shape shape = {.width = 200, .height = 150, .teams = 3, .actors = 300, .sight = 20};
    shape.rules = true;
    for (uint32_t coarseness = 1; coarseness <= 5; coarseness += 2) {
        shape.air_coarseness = coarseness;
        check_battle(1100 + coarseness, shape, 15, 300);
    }
}

static void a_stored_matrix_gives_the_same_targets(void **state)
{
    (void)state;
    battle_shape shape = {.width = 90, .height = 80, .teams = 4, .actors = 250, .sight = 12};
    shape.rules = true;
    shape.stored_matrix = true;
    shape.large_percent = 8;
    shape.largest_side = 6;
    check_battle(1200, shape, 24, 250);
}

static void batches_of_thousands_are_split_over_threads(void **state)
{
    (void)state;
    battle_shape shape = {.width = 260, .height = 200, .teams = 4, .actors = 700, .sight = 12};
    shape.rules = true;
    check_battle(1300, shape, 4, 9000);
}

static void a_few_askers_search_among_many_actors(void **state)
{
    (void)state;
    battle_shape shape = {.width = 400, .height = 300, .teams = 8, .actors = 10000, .sight = 9};
    shape.rules = true;
    shape.large_percent = 2;
    shape.largest_side = 8;
    check_battle(1400, shape, 12, 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_armies_find_their_targets),
        cmocka_unit_test(every_rule_applies_to_targets),
        cmocka_unit_test(ties_go_by_order_of_spawning),
        cmocka_unit_test(hundreds_of_actors_may_share_a_position),
        cmocka_unit_test(a_crowd_in_16_by_16_cells_finds_its_targets),
        cmocka_unit_test(actors_up_to_the_largest_size_are_targets),
        cmocka_unit_test(any_cell_size_gives_exact_distances),
        cmocka_unit_test(enemies_are_found_across_a_large_map),
        cmocka_unit_test(grids_one_cell_wide_have_targets),
        cmocka_unit_test(hundreds_of_teams_tell_enemies_from_allies),
        cmocka_unit_test(aircraft_are_seen_on_a_coarse_grid),
        cmocka_unit_test(a_stored_matrix_gives_the_same_targets),
        cmocka_unit_test(batches_of_thousands_are_split_over_threads),
        cmocka_unit_test(a_few_askers_search_among_many_actors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
