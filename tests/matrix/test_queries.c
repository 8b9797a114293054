/* Every query against brute force over all actors. */
#include "matrix/skirmish.h"
#include "support/testing.h"

#include <math.h>

enum { MOST = SKIRMISH_ACTORS, NEAREST = 6 };

typedef struct question {
    skirmish *game;
    const sightline_world *world;
    sightline_filter filter;
    size_t capacity;
    size_t living[MOST];
    sightline_actor askers[MOST];
    size_t count;
    size_t results; /* so far, to show that the games are not empty */
} question;

static const sightline_actor_options *actor_of(const question *ask, size_t actor)
{
    return &ask->game->reference->now.scene.actors[actor].is;
}

static double distance_to(const question *ask, sightline_point from, size_t actor)
{
    double dx = from.x - actor_of(ask, actor)->position.x;
    double dy = from.y - actor_of(ask, actor)->position.y;
    return sqrt(dx * dx + dy * dy);
}

static bool is_enemy(const question *ask, uint32_t team, size_t actor)
{
    uint32_t other = actor_of(ask, actor)->team;
    return team != other && team != SIGHTLINE_TEAM_NONE && other != SIGHTLINE_TEAM_NONE;
}

static bool passes(const question *ask, uint32_t team, size_t actor)
{
    const sightline_actor_options *is = actor_of(ask, actor);
    bool known = team == SIGHTLINE_TEAM_NONE
                     ? !is->stealth
                     : ref_knows(&ask->game->reference->now, team, actor).visible;
    bool skipped =
        is->team != SIGHTLINE_TEAM_NONE && (ask->filter.skip_teams.words[0] >> is->team & 1);
    return (known || ask->filter.unseen_too) && !skipped &&
           (is_enemy(ask, team, actor) || !ask->filter.enemies_only) &&
           (ask->filter.kinds == 0 || (ask->filter.kinds & is->kinds));
}

static bool suits(const question *ask, size_t asker, size_t actor)
{
    const sightline_actor_options *is = actor_of(ask, asker);
    return actor != asker && passes(ask, is->team, actor) &&
           (ask->filter.within == 0 || distance_to(ask, is->position, actor) <= ask->filter.within);
}

static bool stored_sees(const question *ask, size_t a, size_t b)
{
    const sightline_actor *handles = ask->game->handles;
    bool sees = false;
    bool visible = false;
    assert_ok(sightline_pair_sees(ask->world, handles[a], handles[b], &sees));
    assert_ok(sightline_pair_visible(ask->world, handles[a], handles[b], &visible));
    sightline_pair pair = pair_of(ask->world, handles[a], handles[b]);
    assert_true(pair.a_sees_b == sees && pair.visible == visible);
    assert_true(pair.distance == distance_to(ask, actor_of(ask, a)->position, b));
    return sees;
}

/* `wanted` is by index into `living`. */
static void assert_list(question *ask, const bool *wanted, const sightline_actor *got, size_t count)
{
    size_t expected = 0;
    for (size_t i = 0; i < ask->count; i++) {
        if (wanted[i] && expected++ < ask->capacity) {
            assert_int_equal(got[expected - 1].bits, ask->askers[i].bits);
        }
    }
    assert_int_equal(count, expected);
    ask->results += count;
}

static void check_lists(question *ask, bool outward)
{
    static sightline_actor batch[MOST * MOST];
    size_t counts[MOST];
    assert_ok((outward ? sightline_actors_see : sightline_actors_seen_by)(
        ask->world, ask->askers, ask->count, &ask->filter, batch, ask->capacity, counts));
    for (size_t i = 0; i < ask->count; i++) {
        size_t asker = ask->living[i];
        bool wanted[MOST];
        for (size_t j = 0; j < ask->count; j++) {
            size_t other = ask->living[j];
            wanted[j] = suits(ask, asker, other) &&
                        (outward ? stored_sees(ask, asker, other) : stored_sees(ask, other, asker));
        }
        sightline_actor got[MOST];
        size_t count = 0;
        assert_ok((outward ? sightline_actor_sees : sightline_actor_seen_by)(
            ask->world, ask->askers[i], &ask->filter, got, ask->capacity, &count));
        assert_list(ask, wanted, got, count);
        assert_list(ask, wanted, batch + i * ask->capacity, counts[i]);
    }
}

static void assert_nearest(question *ask, size_t asker, sightline_eyes eyes, size_t k,
                           const sightline_target *got, size_t count)
{
    const sightline_actor_options *is = actor_of(ask, asker);
    bool taken[MOST] = {false};
    size_t found = 0;
    for (; found < k; found++) {
        size_t best = REF_NO_ACTOR;
        for (size_t j = 0; j < ask->count; j++) {
            size_t other = ask->living[j];
            if (!taken[other] && suits(ask, asker, other) && is_enemy(ask, is->team, other) &&
                (eyes == SIGHTLINE_EYES_OWN ? stored_sees(ask, asker, other)
                                            : actor_of(ask, other)->cell.x >= 0) &&
                (best == REF_NO_ACTOR ||
                 distance_to(ask, is->position, other) < distance_to(ask, is->position, best))) {
                best = other;
            }
        }
        if (best == REF_NO_ACTOR) {
            break;
        }
        taken[best] = true;
        assert_true(found < count);
        assert_int_equal(got[found].id, best);
        assert_int_equal(got[found].actor.bits, ask->game->handles[best].bits);
        assert_true(got[found].distance == distance_to(ask, is->position, best));
    }
    assert_int_equal(count, found);
    ask->results += count;
}

static void check_nearest(question *ask, sightline_eyes eyes)
{
    sightline_target batch[MOST * NEAREST];
    size_t counts[MOST];
    size_t k = rng_below(&ask->game->random, NEAREST + 1);
    assert_ok(sightline_actors_nearest_enemies(ask->world, ask->askers, ask->count, eyes,
                                               &ask->filter, batch, k, counts));
    for (size_t i = 0; i < ask->count; i++) {
        sightline_target got[NEAREST];
        size_t count = 0;
        assert_ok(sightline_actor_nearest_enemies(ask->world, ask->askers[i], eyes, &ask->filter,
                                                  got, k, &count));
        assert_nearest(ask, ask->living[i], eyes, k, got, count);
        assert_int_equal(counts[i], count);
        assert_memory_equal(batch + i * k, got, count * sizeof *got);
    }
}

static void check_areas(question *ask)
{
    rng *random = &ask->game->random;
    uint32_t team = rng_below(random, SKIRMISH_TEAMS);
    sightline_rect rect;
    rect.x0 = rng_between(random, -10, ask->game->width + 10);
    rect.y0 = rng_between(random, -10, ask->game->height + 10);
    rect.x1 = rng_percent(random, 10) ? INT32_MAX : rect.x0 + rng_between(random, 0, 30);
    rect.y1 = rect.y0 + rng_between(random, 0, 30);
    sightline_point centre = {rect.x0 * SKIRMISH_CELL, rect.y0 * SKIRMISH_CELL};
    double radius = rng_percent(random, 10) ? 1e300 : rng_below(random, 50);
    bool in_rect[MOST];
    bool in_disc[MOST];
    for (size_t i = 0; i < ask->count; i++) {
        sightline_cell cell = actor_of(ask, ask->living[i])->cell;
        bool eligible = cell.x >= 0 && passes(ask, team, ask->living[i]);
        in_rect[i] = eligible && cell.x >= rect.x0 && cell.x <= rect.x1 && cell.y >= rect.y0 &&
                     cell.y <= rect.y1;
        in_disc[i] = eligible && distance_to(ask, centre, ask->living[i]) <= radius;
    }
    sightline_actor got[MOST];
    size_t count = 0;
    assert_ok(sightline_team_actors_in_rect(ask->world, team, rect, &ask->filter, got,
                                            ask->capacity, &count));
    assert_list(ask, in_rect, got, count);
    assert_ok(sightline_team_actors_in_disc(ask->world, team, centre, radius, &ask->filter, got,
                                            ask->capacity, &count));
    assert_list(ask, in_disc, got, count);
}

static void pose(question *ask)
{
    skirmish *game = ask->game;
    rng *random = &game->random;
    ask->world = game->worlds[rng_below(random, SKIRMISH_WORLDS)];
    ask->capacity = rng_percent(random, 50) ? MOST : rng_below(random, 4);
    ask->filter = sightline_filter_defaults();
    ask->filter.kinds = rng_percent(random, 20) ? SIGHTLINE_KIND_GROUND : 0;
    ask->filter.skip_teams.words[0] = rng_percent(random, 20) ? 2 : 0;
    ask->filter.within = rng_percent(random, 30) ? rng_below(random, 40) : 0;
    ask->filter.enemies_only = rng_percent(random, 30);
    ask->filter.unseen_too = rng_percent(random, 30);
    ask->count = 0;
    for (size_t actor = 0; actor < game->count; actor++) {
        if (ref_alive(&game->reference->now, actor)) {
            ask->living[ask->count] = actor;
            ask->askers[ask->count++] = game->handles[actor];
        }
    }
}

static void queries_agree_with_brute_force(void **state)
{
    (void)state;
    for (uint64_t variant = 0; variant < 8 * number_from_environment("SIGHTLINE_GAMES", 1);
         variant++) {
        sightline_pair_options options = skirmish_options(variant);
        options.response = (uint32_t)(1 + variant % 3 * 2);
        question ask = {.game = skirmish_open(300 + variant, &options)};
        for (int frame = 0; frame < 16; frame++) {
            skirmish_command(ask.game);
            skirmish_step(ask.game, true);
            pose(&ask);
            check_lists(&ask, true);
            check_lists(&ask, false);
            check_nearest(&ask, SIGHTLINE_EYES_OWN);
            check_nearest(&ask, SIGHTLINE_EYES_TEAM);
            for (int i = 0; i < 10; i++) {
                check_areas(&ask);
            }
        }
        assert_true(ask.results > 100);
        skirmish_close(ask.game);
    }
}

static void a_turret_is_not_offered_a_cloaked_target(void **state)
{
    (void)state;
    sightline_pair_options options = sightline_pair_defaults();
    sightline_world *world = open_field(32, 1, &options);
    sightline_actor turret = place_actor(world, 0, 10, 10, 8);
    sightline_actor cloaked = place_actor(world, 1, 11, 10, 8);
    sightline_actor plain = place_actor(world, 1, 14, 10, 0);
    place_actor(world, 1, 10, 20, 12); /* sees the turret, which does not see it */
    sightline_actor_options stealth = sightline_actor_defaults();
    stealth.stealth = true;
    assert_ok(sightline_actor_set(world, cloaked, &stealth, SIGHTLINE_SET_STEALTH));
    assert_ok(sightline_world_step(world));
    sightline_target targets[3];
    size_t count = 0;
    assert_ok(sightline_actor_nearest_enemies(world, turret, SIGHTLINE_EYES_OWN, NULL, targets, 3,
                                              &count));
    assert_int_equal(count, 1);
    assert_int_equal(targets[0].actor.bits, plain.bits);
    sightline_world_destroy(world);
}

static void bad_questions_are_refused(void **state)
{
    (void)state;
    sightline_world *world = open_field(32, 1, NULL);
    sightline_actor askers[2] = {place_actor(world, 0, 1, 1, 4), {0}};
    size_t counts[2] = {9, 9};
    assert_ok(sightline_world_step(world));
    assert_status(sightline_actor_sees(world, askers[0], NULL, NULL, 0, counts),
                  SIGHTLINE_ERROR_STATE);
    sightline_pair_options options = sightline_pair_defaults();
    assert_ok(sightline_pairs_enable(world, &options));
    assert_status(sightline_actors_see(world, askers, 2, NULL, NULL, 0, counts),
                  SIGHTLINE_ERROR_HANDLE);
    assert_int_equal(counts[0], 9);
    assert_status(sightline_actor_sees(world, askers[0], NULL, NULL, 1, counts),
                  SIGHTLINE_ERROR_ARGUMENT);
    assert_status(
        sightline_actor_sees(world, place_actor(world, 0, 1, 1, 4), NULL, NULL, 0, counts),
        SIGHTLINE_ERROR_PENDING);
    assert_status(sightline_team_actors_in_disc(world, 0, (sightline_point){NAN, 0}, 1, NULL, NULL,
                                                0, counts),
                  SIGHTLINE_ERROR_ARGUMENT);
    assert_status(sightline_team_actors_in_rect(world, 2, (sightline_rect){0, 0, 1, 1}, NULL, NULL,
                                                0, counts),
                  SIGHTLINE_ERROR_ARGUMENT);
    sightline_filter filter = sightline_filter_defaults();
    filter.within = -1;
    assert_status(sightline_actor_sees(world, askers[0], &filter, NULL, 0, counts),
                  SIGHTLINE_ERROR_ARGUMENT);
    sightline_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(queries_agree_with_brute_force),
        cmocka_unit_test(a_turret_is_not_offered_a_cloaked_target),
        cmocka_unit_test(bad_questions_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
