/* Tests every query, with and without a matrix, against a brute-force search over all actors. */
#include "matrix/matrix_fixture.h"
#include "support/testing.h"

#include <math.h>

enum { MAX_ACTORS = FIXTURE_ACTORS, NEAREST = 6 };

typedef struct query_ctx {
    matrix_fixture *game;
    const sightline_world *world;
    const sightline_pair_options *pairs; /* This is NULL in a world without a matrix. */
    sightline_filter filter;
    size_t capacity;
    size_t living[MAX_ACTORS];
    sightline_actor askers[MAX_ACTORS];
    size_t count;
    size_t results; /* This counts all results, to show that the games are not empty. */
} query_ctx;

static const sightline_actor_options *actor_of(const query_ctx *ctx, size_t actor)
{
    return &ctx->game->reference->now.scene.actors[actor].options;
}

static double distance_to(const query_ctx *ctx, sightline_point from, size_t actor)
{
    double dx = from.x - actor_of(ctx, actor)->position.x;
    double dy = from.y - actor_of(ctx, actor)->position.y;
    return sqrt(dx * dx + dy * dy);
}

static bool is_enemy(const query_ctx *ctx, uint32_t team, size_t actor)
{
    return ref_are_enemies(&ctx->game->reference->now.scene, team, actor_of(ctx, actor)->team);
}

static bool passes_filter(const query_ctx *ctx, uint32_t team, size_t actor)
{
    const sightline_actor_options *options = actor_of(ctx, actor);
    bool known = team == SIGHTLINE_TEAM_NONE
                     ? !options->stealth
                     : ref_knows(&ctx->game->reference->now, team, actor).visible;
    bool skipped = options->team != SIGHTLINE_TEAM_NONE &&
                   (ctx->filter.skip_teams.words[0] >> options->team & 1);
    return (known || ctx->filter.unseen_too) && !skipped &&
           ((is_enemy(ctx, team, actor) && !options->passenger) || !ctx->filter.enemies_only) &&
           (ctx->filter.kinds == 0 || (ctx->filter.kinds & options->kinds));
}

static bool is_valid_target(const query_ctx *ctx, size_t asker, size_t actor)
{
    const sightline_actor_options *options = actor_of(ctx, asker);
    return actor != asker && passes_filter(ctx, options->team, actor) &&
           (ctx->filter.within == 0 ||
            distance_to(ctx, options->position, actor) <= ctx->filter.within);
}

static bool own_eyes_see(const query_ctx *ctx, size_t a, size_t b)
{
    const ref_frame *now = &ctx->game->reference->now;
    if (ctx->pairs == NULL || !ref_pair_is_kept(now, ctx->pairs, a, b)) {
        sightline_pair_options exact = sightline_pair_defaults();
        return ref_pair_sees(now, &exact, a, b);
    }
    const sightline_actor *handles = ctx->game->handles;
    bool sees = false;
    bool visible = false;
    assert_ok(sightline_pair_sees(ctx->world, handles[a], handles[b], &sees));
    assert_ok(sightline_pair_visible(ctx->world, handles[a], handles[b], &visible));
    sightline_pair pair = pair_of(ctx->world, handles[a], handles[b]);
    assert_true(pair.a_sees_b == sees && pair.visible == visible);
    assert_true(pair.distance == distance_to(ctx, actor_of(ctx, a)->position, b));
    return sees;
}

/* `wanted` has one entry for each entry of `living`. */
static void assert_list(query_ctx *ctx, const bool *wanted, const sightline_actor *got,
                        size_t count)
{
    size_t expected = 0;
    for (size_t i = 0; i < ctx->count; i++) {
        if (wanted[i] && expected++ < ctx->capacity) {
            assert_int_equal(got[expected - 1].bits, ctx->askers[i].bits);
        }
    }
    assert_int_equal(count, expected);
    ctx->results += count;
}

static void check_lists(query_ctx *ctx, bool outward)
{
    static sightline_actor batch[MAX_ACTORS * MAX_ACTORS];
    size_t counts[MAX_ACTORS];
    assert_ok((outward ? sightline_actors_see : sightline_actors_seen_by)(
        ctx->world, ctx->askers, ctx->count, &ctx->filter, batch, ctx->capacity, counts));
    for (size_t i = 0; i < ctx->count; i++) {
        size_t asker = ctx->living[i];
        bool wanted[MAX_ACTORS];
        for (size_t j = 0; j < ctx->count; j++) {
            size_t other = ctx->living[j];
            wanted[j] =
                is_valid_target(ctx, asker, other) &&
                (outward ? own_eyes_see(ctx, asker, other) : own_eyes_see(ctx, other, asker));
        }
        sightline_actor got[MAX_ACTORS];
        size_t count = 0;
        assert_ok((outward ? sightline_actor_sees : sightline_actor_seen_by)(
            ctx->world, ctx->askers[i], &ctx->filter, got, ctx->capacity, &count));
        assert_list(ctx, wanted, got, count);
        assert_list(ctx, wanted, batch + i * ctx->capacity, counts[i]);
    }
}

static void assert_nearest(query_ctx *ctx, size_t asker, sightline_eyes eyes, size_t k,
                           const sightline_target *got, size_t count)
{
    const sightline_actor_options *options = actor_of(ctx, asker);
    bool taken[MAX_ACTORS] = {false};
    size_t found = 0;
    for (; found < k; found++) {
        size_t best = REF_NO_ACTOR;
        for (size_t j = 0; j < ctx->count; j++) {
            size_t other = ctx->living[j];
            if (!taken[other] && is_valid_target(ctx, asker, other) &&
                is_enemy(ctx, options->team, other) && !actor_of(ctx, other)->passenger &&
                (eyes == SIGHTLINE_EYES_OWN ? own_eyes_see(ctx, asker, other)
                                            : actor_of(ctx, other)->cell.x >= 0) &&
                (best == REF_NO_ACTOR || distance_to(ctx, options->position, other) <
                                             distance_to(ctx, options->position, best))) {
                best = other;
            }
        }
        if (best == REF_NO_ACTOR) {
            break;
        }
        taken[best] = true;
        assert_true(found < count);
        assert_int_equal(got[found].id, best);
        assert_int_equal(got[found].actor.bits, ctx->game->handles[best].bits);
        assert_true(got[found].distance == distance_to(ctx, options->position, best));
    }
    assert_int_equal(count, found);
    ctx->results += count;
}

static void check_nearest(query_ctx *ctx, sightline_eyes eyes)
{
    sightline_target batch[MAX_ACTORS * NEAREST];
    size_t counts[MAX_ACTORS];
    size_t k = rng_below(&ctx->game->random, NEAREST + 1);
    assert_ok(sightline_actors_nearest_enemies(ctx->world, ctx->askers, ctx->count, eyes,
                                               &ctx->filter, batch, k, counts));
    for (size_t i = 0; i < ctx->count; i++) {
        sightline_target got[NEAREST];
        size_t count = 0;
        assert_ok(sightline_actor_nearest_enemies(ctx->world, ctx->askers[i], eyes, &ctx->filter,
                                                  got, k, &count));
        assert_nearest(ctx, ctx->living[i], eyes, k, got, count);
        assert_nearest(ctx, ctx->living[i], eyes, k, batch + i * k, counts[i]);
    }
}

static void check_areas(query_ctx *ctx)
{
    rng *random = &ctx->game->random;
    uint32_t team = rng_below(random, FIXTURE_TEAMS);
    sightline_rect rect;
    rect.x0 = rng_between(random, -10, ctx->game->width + 10);
    rect.y0 = rng_between(random, -10, ctx->game->height + 10);
    rect.x1 = rng_percent(random, 10) ? INT32_MAX : rect.x0 + rng_between(random, 0, 30);
    rect.y1 = rect.y0 + rng_between(random, 0, 30);
    sightline_point centre = {rect.x0 * FIXTURE_CELL_SIZE, rect.y0 * FIXTURE_CELL_SIZE};
    double radius = rng_percent(random, 10) ? 1e300 : rng_below(random, 50);
    bool in_rect[MAX_ACTORS];
    bool in_disc[MAX_ACTORS];
    for (size_t i = 0; i < ctx->count; i++) {
        sightline_cell cell = actor_of(ctx, ctx->living[i])->cell;
        bool eligible = cell.x >= 0 && passes_filter(ctx, team, ctx->living[i]);
        in_rect[i] = eligible && cell.x >= rect.x0 && cell.x <= rect.x1 && cell.y >= rect.y0 &&
                     cell.y <= rect.y1;
        in_disc[i] = eligible && distance_to(ctx, centre, ctx->living[i]) <= radius;
    }
    sightline_actor got[MAX_ACTORS];
    size_t count = 0;
    assert_ok(sightline_team_actors_in_rect(ctx->world, team, rect, &ctx->filter, got,
                                            ctx->capacity, &count));
    assert_list(ctx, in_rect, got, count);
    assert_ok(sightline_team_actors_in_disc(ctx->world, team, centre, radius, &ctx->filter, got,
                                            ctx->capacity, &count));
    assert_list(ctx, in_disc, got, count);
}

static void check_all_queries(query_ctx *ctx)
{
    matrix_fixture *game = ctx->game;
    rng *random = &game->random;
    ctx->world = game->worlds[rng_below(random, FIXTURE_WORLDS)];
    ctx->capacity = rng_percent(random, 50) ? MAX_ACTORS : rng_below(random, 4);
    ctx->filter = sightline_filter_defaults();
    ctx->filter.kinds = rng_percent(random, 20) ? SIGHTLINE_KIND_GROUND : 0;
    ctx->filter.skip_teams.words[0] = rng_percent(random, 20) ? 2 : 0;
    ctx->filter.within = rng_percent(random, 30) ? rng_below(random, 40) : 0;
    ctx->filter.enemies_only = rng_percent(random, 30);
    ctx->filter.unseen_too = rng_percent(random, 30);
    ctx->count = 0;
    for (size_t actor = 0; actor < game->count; actor++) {
        if (ref_alive(&game->reference->now, actor)) {
            ctx->living[ctx->count] = actor;
            ctx->askers[ctx->count++] = game->handles[actor];
        }
    }
}

static void queries_agree_with_brute_force(void **state)
{
    (void)state;
    for (uint64_t variant = 0; variant < 14 * number_from_environment("SIGHTLINE_GAMES", 1);
         variant++) {
        sightline_pair_options options = pair_options_variant(variant % 14);
        options.response = (uint32_t)(1 + variant % 5 % 3 * 2);
        const sightline_pair_options *pairs = variant % 14 < 12 ? &options : NULL;
        query_ctx ctx = {.game = matrix_fixture_open(300 + variant, pairs), .pairs = pairs};
        for (int frame = 0; frame < 16; frame++) {
            matrix_fixture_queue_commands(ctx.game);
            matrix_fixture_step(ctx.game, true);
            check_all_queries(&ctx);
            check_lists(&ctx, true);
            check_lists(&ctx, false);
            check_nearest(&ctx, SIGHTLINE_EYES_OWN);
            check_nearest(&ctx, SIGHTLINE_EYES_TEAM);
            for (int i = 0; i < 10; i++) {
                check_areas(&ctx);
            }
        }
        assert_true(ctx.results > 100);
        matrix_fixture_close(ctx.game);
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
    place_actor(world, 1, 10, 20, 12); /* This actor sees the turret, but is not seen. */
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

static void invalid_queries_are_refused(void **state)
{
    (void)state;
    sightline_world *world = open_field(32, 1, NULL);
    sightline_actor askers[2] = {place_actor(world, 0, 1, 1, 4), {0}};
    size_t counts[2] = {9, 9};
    assert_ok(sightline_world_step(world));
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
        cmocka_unit_test(invalid_queries_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
