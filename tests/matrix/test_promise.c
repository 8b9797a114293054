/* Tests the promise of the matrix's response: in every frame of seeded games, each stored answer
 * must equal the true answer of the frame in which it was checked. */
#include "matrix/matrix_fixture.h"
#include "matrix/serialize.h"
#include "support/testing.h"
#include "world/world.h"

#include <stdlib.h>
#include <string.h>

enum { FRAMES = 28, EXISTS = 4, IN_RANGE = 8, STREAM_NUMBERS = 1 << 17 };

typedef struct record {
    uint16_t a, b, frame, visits;
} record;

/* The tables are indexed by [later spawned][earlier spawned]. Bit 0 of an answer is set if the
 * earlier actor sees the later one. */
typedef struct history {
    matrix_fixture *game;
    sightline_pair_options options;
    uint64_t frame;
    uint8_t truth[FRAMES + 1][FIXTURE_ACTORS][FIXTURE_ACTORS];
    bool reported[FIXTURE_ACTORS][FIXTURE_ACTORS];
    record records[FIXTURE_ACTORS][FIXTURE_ACTORS];
    uint64_t visible;
} history;

static bool is_clear(uint64_t frame, uint64_t viewer, uint64_t target)
{
    return (frame / 3 + 7 * viewer + 3 * target) % 5 < 2;
}

static void flickering_sight(void *context, sightline_pair_check *checks, size_t count,
                             uint32_t worker)
{
    (void)worker;
    const history *past = context;
    for (sightline_pair_check *check = checks; check < checks + count; check++) {
        check->a_sees_b = is_clear(past->frame, check->a.id, check->b.id);
        check->b_sees_a = is_clear(past->frame, check->b.id, check->a.id);
    }
}

static void count_visits(void *context, sightline_pair_check *checks, size_t count, uint32_t worker)
{
    (void)worker;
    const history *past = context;
    for (sightline_pair_check *check = checks; check < checks + count; check++) {
        record *own = check->record;
        if (own->visits++ == 0) {
            own->a = (uint16_t)check->a.id;
            own->b = (uint16_t)check->b.id;
        }
        own->frame = (uint16_t)past->frame;
    }
}

static bool is_kept(const history *past, size_t a, size_t b)
{
    return ref_pair_is_kept(&past->game->reference->now, &past->options, a, b);
}

static bool is_in_range(const history *past, size_t viewer, size_t target)
{
    return ref_pair_in_range(&past->game->reference->now, &past->options, viewer, target);
}

static bool sees(const history *past, size_t viewer, size_t target)
{
    const ref_frame *now = &past->game->reference->now;
    if (past->options.line_of_sight == NULL) {
        return ref_pair_sees(now, &past->options, viewer, target);
    }
    return ref_pair_unobstructed(now, &past->options, viewer, target) &&
           is_clear(past->frame, viewer, target);
}

static uint8_t truth_of(const history *past, size_t older, size_t younger)
{
    bool has_record = past->options.range == SIGHTLINE_PAIR_RANGE_ALL
                          ? is_kept(past, older, younger)
                          : is_in_range(past, older, younger) || is_in_range(past, younger, older);
    return (uint8_t)(EXISTS | has_record * IN_RANGE | sees(past, older, younger) |
                     sees(past, younger, older) << 1);
}

static void take_deltas(history *past, const sightline_pair_delta *deltas, size_t count, bool shown)
{
    uint64_t last = 0;
    for (const sightline_pair_delta *delta = deltas; delta < deltas + count; delta++) {
        assert_true(delta->a_id < delta->b_id);
        assert_true(delta->b_id * FIXTURE_ACTORS + delta->a_id > last);
        last = delta->b_id * FIXTURE_ACTORS + delta->a_id;
        assert_int_equal(delta->a.bits, past->game->handles[delta->a_id].bits);
        assert_int_equal(delta->b.bits, past->game->handles[delta->b_id].bits);
        assert_int_equal(past->reported[delta->b_id][delta->a_id], !shown);
        past->reported[delta->b_id][delta->a_id] = shown;
    }
}

static void check_record(history *past, size_t older, size_t younger, sightline_pair pair)
{
    uint64_t frame = past->frame - pair.age;
    record *expected = &past->records[younger][older];
    if (!(past->truth[frame][younger][older] & IN_RANGE)) {
        *expected = (record){0};
    } else if (expected->frame != frame) {
        *expected = (record){(uint16_t)older, (uint16_t)younger, (uint16_t)frame,
                             (uint16_t)(expected->visits + 1)};
    }
    if (!is_kept(past, older, younger) ||
        (expected->visits == 0 && past->options.range == SIGHTLINE_PAIR_RANGE_SIGHT)) {
        assert_null(pair.record);
    } else {
        assert_non_null(pair.record);
        assert_memory_equal(pair.record, expected, sizeof *expected);
    }
}

static void check_pair(history *past, const sightline_world *world, size_t older, size_t younger,
                       bool advanced)
{
    const sightline_actor *handles = past->game->handles;
    uint8_t truth = truth_of(past, older, younger);
    /* A matrix that stores no pairs is also exact after a refresh. */
    if (advanced || !sl_matrix_is_stored(world->matrix)) {
        past->truth[past->frame][younger][older] = truth;
    }
    sightline_pair pair;
    assert_ok(sightline_pair_check_now(world, handles[younger], handles[older], 0, &pair));
    assert_int_equal(pair.b_sees_a | pair.a_sees_b << 1, truth & 3);

    pair = pair_of(world, handles[older], handles[younger]);
    assert_true(pair.age <= stats_of(world).oldest);
    assert_true(!advanced || past->options.budget > 0 || pair.age < past->options.response);
    uint8_t then = past->truth[past->frame - pair.age][younger][older];
    assert_int_equal(pair.checked, (then & EXISTS) != 0);
    assert_int_equal(pair.a_sees_b | pair.b_sees_a << 1, then & 3);
    assert_int_equal(pair.visible, past->reported[younger][older]);
    past->visible += pair.visible;

    sightline_pair turned = pair_of(world, handles[younger], handles[older]);
    assert_true(turned.swapped && !pair.swapped && turned.record == pair.record);
    assert_true(turned.a_sees_b == pair.b_sees_a && turned.b_sees_a == pair.a_sees_b);
    if (pair.checked && past->options.record_size > 0) {
        check_record(past, older, younger, pair);
    }
}

static void check_frame(history *past, bool advanced)
{
    const matrix_fixture *game = past->game;
    const sightline_world *world = game->worlds[past->frame % FIXTURE_WORLDS];
    sightline_pair_deltas deltas = deltas_of(world);
    take_deltas(past, deltas.hidden, deltas.hidden_count, false);
    take_deltas(past, deltas.shown, deltas.shown_count, true);
    for (size_t younger = 0; younger < game->count; younger++) {
        for (size_t older = 0; older < younger; older++) {
            if (ref_alive(&game->reference->now, older) &&
                ref_alive(&game->reference->now, younger)) {
                check_pair(past, world, older, younger, advanced);
            } else {
                assert_false(past->reported[younger][older]);
            }
        }
    }
}

typedef struct stream {
    uint64_t numbers[STREAM_NUMBERS];
    size_t count, next;
} stream;

static void put_number(void *context, uint64_t value)
{
    stream *saved = context;
    assert_true(saved->count < STREAM_NUMBERS);
    saved->numbers[saved->count++] = value;
}

static void put_bytes(void *context, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        put_number(context, ((const uint8_t *)bytes)[i]);
    }
}

static bool get_number(void *context, uint64_t *value)
{
    stream *saved = context;
    *value = saved->next < saved->count ? saved->numbers[saved->next] : 0;
    return saved->next++ < saved->count;
}

static bool get_bytes(void *context, void *bytes, size_t size)
{
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++) {
        if (!get_number(context, &value)) {
            return false;
        }
        ((uint8_t *)bytes)[i] = (uint8_t)value;
    }
    return true;
}

/* Replaces one world's matrix with one loaded from its own export. A truncated export must be
 * refused. */
static void reload(history *past)
{
    sightline_world *world = past->game->worlds[1];
    sl_scene scene = sl_world_scene(world);
    stream *saved = zeroed(1, sizeof *saved);
    sl_matrix_export(world->matrix, &scene, &(sl_matrix_sink){put_number, put_bytes, saved});
    sl_matrix_destroy(world->matrix);
    size_t whole = saved->count;
    sl_matrix_source source = {get_number, get_bytes, saved, whole, 2};
    saved->count = rng_below(&past->game->random, (uint32_t)whole);
    assert_status(
        sl_matrix_import(&world->memory, &world->dispatcher, &scene, &source, &world->matrix),
        SIGHTLINE_ERROR_DAMAGED);
    saved->count = whole;
    saved->next = 0;
    assert_ok(
        sl_matrix_import(&world->memory, &world->dispatcher, &scene, &source, &world->matrix));
    assert_int_equal(saved->next, whole);
    assert_ok(sightline_pairs_set_callbacks(world, past->options.line_of_sight,
                                            past->options.refresh_records, past));
    free(saved);
}

static void change_pace(history *past)
{
    static const uint32_t responses[] = {1, 2, 3, 5, 9, 20};
    rng *random = &past->game->random;
    past->options.response = responses[rng_below(random, COUNT_OF(responses))];
    past->options.budget =
        rng_percent(random, 25) ? 1 + rng_below(random, rng_percent(random, 50) ? 20 : 400) : 0;
    for (size_t i = 0; i < FIXTURE_WORLDS; i++) {
        assert_ok(sightline_pairs_set_pace(past->game->worlds[i], past->options.response,
                                           past->options.budget));
    }
}

static void play(uint64_t seed, sightline_pair_options options)
{
    history *past = zeroed(1, sizeof *past);
    past->options = options;
    past->options.context = past;
    past->game = matrix_fixture_open(seed, &past->options);
    while (past->frame < FRAMES) {
        if (past->frame == 0 || rng_percent(&past->game->random, 7)) {
            change_pace(past);
        }
        bool advance = !rng_percent(&past->game->random, 8);
        past->frame += advance;
        matrix_fixture_queue_commands(past->game);
        matrix_fixture_step(past->game, advance);
        check_frame(past, advance);
        if (rng_percent(&past->game->random, 15)) {
            reload(past);
        }
    }
    assert_true(past->visible > 0 && past->game->failed_steps > 0);
    matrix_fixture_close(past->game);
    free(past);
}

static uint64_t games(uint64_t usual)
{
    return usual * number_from_environment("SIGHTLINE_GAMES", 1);
}

static void answers_keep_the_promise_under_churn(void **state)
{
    (void)state;
    for (uint64_t game = 0; game < games(12); game++) {
        play(100 + game, pair_options_variant(game));
    }
}

static void callbacks_decide_sight_and_keep_records(void **state)
{
    (void)state;
    for (uint64_t game = 0; game < games(9); game++) {
        sightline_pair_options options = pair_options_variant(game + game / 3 * 5);
        options.line_of_sight = game % 3 != 0 ? flickering_sight : NULL;
        options.refresh_records = game % 3 != 1 ? count_visits : NULL;
        options.record_size = options.refresh_records ? sizeof(record) : 0;
        play(5000 + game, options);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(answers_keep_the_promise_under_churn),
        cmocka_unit_test(callbacks_decide_sight_and_keep_records),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
