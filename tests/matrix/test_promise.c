/* Every stored answer, in every frame of seeded games, against what was true at its age. */
#include "matrix/serialize.h"
#include "matrix/skirmish.h"
#include "support/testing.h"
#include "world/world.h"

#include <stdlib.h>
#include <string.h>

enum { FRAMES = 28, EXISTS = 4, IN_RANGE = 8, STREAM_NUMBERS = 1 << 17 };

typedef struct record {
    uint16_t a, b, frame, visits;
} record;

/* Tables are by [younger][older]. In an answer, bit 0 is that the older sees. */
typedef struct audit {
    skirmish *game;
    sightline_pair_options options;
    uint64_t frame;
    uint8_t truth[FRAMES + 1][SKIRMISH_ACTORS][SKIRMISH_ACTORS];
    bool reported[SKIRMISH_ACTORS][SKIRMISH_ACTORS];
    record records[SKIRMISH_ACTORS][SKIRMISH_ACTORS];
    uint64_t visible;
} audit;

static bool is_clear(uint64_t frame, uint64_t viewer, uint64_t target)
{
    return (frame / 3 + 7 * viewer + 3 * target) % 5 < 2;
}

static void flickering_sight(void *context, sightline_pair_check *checks, size_t count,
                             uint32_t worker)
{
    (void)worker;
    const audit *books = context;
    for (sightline_pair_check *check = checks; check < checks + count; check++) {
        check->a_sees_b = is_clear(books->frame, check->a.id, check->b.id);
        check->b_sees_a = is_clear(books->frame, check->b.id, check->a.id);
    }
}

static void count_visits(void *context, sightline_pair_check *checks, size_t count, uint32_t worker)
{
    (void)worker;
    const audit *books = context;
    for (sightline_pair_check *check = checks; check < checks + count; check++) {
        record *own = check->record;
        if (own->visits++ == 0) {
            own->a = (uint16_t)check->a.id;
            own->b = (uint16_t)check->b.id;
        }
        own->frame = (uint16_t)books->frame;
    }
}

static bool is_kept(const audit *books, size_t a, size_t b)
{
    uint32_t one = books->game->reference->now.scene.actors[a].is.team;
    uint32_t other = books->game->reference->now.scene.actors[b].is.team;
    return books->options.who == SIGHTLINE_PAIR_WHO_ALL ||
           (one != other && one != SIGHTLINE_TEAM_NONE && other != SIGHTLINE_TEAM_NONE);
}

static bool is_in_range(const audit *books, size_t viewer, size_t target)
{
    const ref_scene *scene = &books->game->reference->now.scene;
    const sightline_actor_options *a = &scene->actors[viewer].is;
    const sightline_actor_options *b = &scene->actors[target].is;
    if (a->cell.x < 0 || b->cell.x < 0 || a->passenger || b->passenger || a->reach < 0 ||
        !is_kept(books, viewer, target)) {
        return false;
    }
    sightline_rect body = books->options.rules == SIGHTLINE_PAIR_RULES_GAME
                              ? ref_body(scene, b)
                              : (sightline_rect){b->cell.x, b->cell.y, b->cell.x, b->cell.y};
    bool near = books->options.range == SIGHTLINE_PAIR_RANGE_ALL;
    for (int32_t dy = body.y0 - a->cell.y; dy <= body.y1 - a->cell.y; dy++) {
        for (int32_t dx = body.x0 - a->cell.x; dx <= body.x1 - a->cell.x; dx++) {
            near = near || dx * dx + dy * dy <= a->reach;
        }
    }
    return near;
}

static bool sees(const audit *books, size_t viewer, size_t target)
{
    const ref_frame *now = &books->game->reference->now;
    if (books->options.line_of_sight == NULL) {
        return ref_pair_sees(now, &books->options, viewer, target);
    }
    uint32_t team = now->scene.actors[viewer].is.team;
    bool cloaked = books->options.rules == SIGHTLINE_PAIR_RULES_GAME &&
                   now->scene.actors[target].is.stealth &&
                   (team == SIGHTLINE_TEAM_NONE || !ref_knows(now, team, target).visible);
    return is_in_range(books, viewer, target) && !cloaked && is_clear(books->frame, viewer, target);
}

static uint8_t truth_of(const audit *books, size_t older, size_t younger)
{
    bool has_record =
        books->options.range == SIGHTLINE_PAIR_RANGE_ALL
            ? is_kept(books, older, younger)
            : is_in_range(books, older, younger) || is_in_range(books, younger, older);
    return (uint8_t)(EXISTS | has_record * IN_RANGE | sees(books, older, younger) |
                     sees(books, younger, older) << 1);
}

static void take_deltas(audit *books, const sightline_pair_delta *deltas, size_t count, bool shown)
{
    uint64_t last = 0;
    for (const sightline_pair_delta *delta = deltas; delta < deltas + count; delta++) {
        assert_true(delta->a_id < delta->b_id);
        assert_true(delta->b_id * SKIRMISH_ACTORS + delta->a_id > last);
        last = delta->b_id * SKIRMISH_ACTORS + delta->a_id;
        assert_int_equal(delta->a.bits, books->game->handles[delta->a_id].bits);
        assert_int_equal(delta->b.bits, books->game->handles[delta->b_id].bits);
        assert_int_equal(books->reported[delta->b_id][delta->a_id], !shown);
        books->reported[delta->b_id][delta->a_id] = shown;
    }
}

static void audit_record(audit *books, size_t older, size_t younger, sightline_pair pair)
{
    uint64_t frame = books->frame - pair.age;
    record *expected = &books->records[younger][older];
    if (!(books->truth[frame][younger][older] & IN_RANGE)) {
        *expected = (record){0};
    } else if (expected->frame != frame) {
        *expected = (record){(uint16_t)older, (uint16_t)younger, (uint16_t)frame,
                             (uint16_t)(expected->visits + 1)};
    }
    if (!is_kept(books, older, younger) ||
        (expected->visits == 0 && books->options.range == SIGHTLINE_PAIR_RANGE_SIGHT)) {
        assert_null(pair.record);
    } else {
        assert_non_null(pair.record);
        assert_memory_equal(pair.record, expected, sizeof *expected);
    }
}

static void audit_pair(audit *books, const sightline_world *world, size_t older, size_t younger,
                       bool advanced)
{
    const sightline_actor *handles = books->game->handles;
    uint8_t truth = truth_of(books, older, younger);
    if (advanced) {
        books->truth[books->frame][younger][older] = truth;
    }
    sightline_pair pair;
    assert_ok(sightline_pair_check_now(world, handles[younger], handles[older], 0, &pair));
    assert_int_equal(pair.b_sees_a | pair.a_sees_b << 1, truth & 3);

    pair = pair_of(world, handles[older], handles[younger]);
    assert_true(pair.age <= stats_of(world).oldest);
    assert_true(!advanced || books->options.budget > 0 || pair.age < books->options.response);
    uint8_t then = books->truth[books->frame - pair.age][younger][older];
    assert_int_equal(pair.checked, (then & EXISTS) != 0);
    assert_int_equal(pair.a_sees_b | pair.b_sees_a << 1, then & 3);
    assert_int_equal(pair.visible, books->reported[younger][older]);
    books->visible += pair.visible;

    sightline_pair turned = pair_of(world, handles[younger], handles[older]);
    assert_true(turned.swapped && !pair.swapped && turned.record == pair.record);
    assert_true(turned.a_sees_b == pair.b_sees_a && turned.b_sees_a == pair.a_sees_b);
    if (pair.checked && books->options.record_size > 0) {
        audit_record(books, older, younger, pair);
    }
}

static void audit_frame(audit *books, bool advanced)
{
    const skirmish *game = books->game;
    const sightline_world *world = game->worlds[books->frame % SKIRMISH_WORLDS];
    sightline_pair_deltas deltas = deltas_of(world);
    take_deltas(books, deltas.hidden, deltas.hidden_count, false);
    take_deltas(books, deltas.shown, deltas.shown_count, true);
    for (size_t younger = 0; younger < game->count; younger++) {
        for (size_t older = 0; older < younger; older++) {
            if (ref_alive(&game->reference->now, older) &&
                ref_alive(&game->reference->now, younger)) {
                audit_pair(books, world, older, younger, advanced);
            } else {
                assert_false(books->reported[younger][older]);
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

/* Gives one world a matrix made from its own export, which is refused when cut short. */
static void reload(audit *books)
{
    sightline_world *world = books->game->worlds[1];
    sl_scene scene = sl_world_scene(world);
    stream *saved = zeroed(1, sizeof *saved);
    sl_matrix_export(world->matrix, &scene, &(sl_matrix_sink){put_number, put_bytes, saved});
    sl_matrix_destroy(world->matrix);
    size_t whole = saved->count;
    sl_matrix_source source = {get_number, get_bytes, saved, whole};
    saved->count = rng_below(&books->game->random, (uint32_t)whole);
    assert_status(sl_matrix_import(&world->memory, &scene, &source, &world->matrix),
                  SIGHTLINE_ERROR_DAMAGED);
    saved->count = whole;
    saved->next = 0;
    assert_ok(sl_matrix_import(&world->memory, &scene, &source, &world->matrix));
    assert_int_equal(saved->next, whole);
    assert_ok(sightline_pairs_set_callbacks(world, books->options.line_of_sight,
                                            books->options.refresh_records, books));
    free(saved);
}

static void change_pace(audit *books)
{
    static const uint32_t responses[] = {1, 2, 3, 5, 9, 20};
    rng *random = &books->game->random;
    books->options.response = responses[rng_below(random, COUNT_OF(responses))];
    books->options.budget =
        rng_percent(random, 25) ? 1 + rng_below(random, rng_percent(random, 50) ? 20 : 400) : 0;
    for (size_t i = 0; i < SKIRMISH_WORLDS; i++) {
        assert_ok(sightline_pairs_set_pace(books->game->worlds[i], books->options.response,
                                           books->options.budget));
    }
}

static void play(uint64_t seed, sightline_pair_options options)
{
    audit *books = zeroed(1, sizeof *books);
    books->options = options;
    books->options.context = books;
    books->game = skirmish_open(seed, &books->options);
    while (books->frame < FRAMES) {
        if (books->frame == 0 || rng_percent(&books->game->random, 7)) {
            change_pace(books);
        }
        bool advance = !rng_percent(&books->game->random, 8);
        books->frame += advance;
        skirmish_command(books->game);
        skirmish_step(books->game, advance);
        audit_frame(books, advance);
        if (rng_percent(&books->game->random, 15)) {
            reload(books);
        }
    }
    assert_true(books->visible > 0 && books->game->failed_steps > 0);
    skirmish_close(books->game);
    free(books);
}

static uint64_t games(uint64_t usual)
{
    return usual * number_from_environment("SIGHTLINE_GAMES", 1);
}

static void answers_keep_the_promise_under_churn(void **state)
{
    (void)state;
    for (uint64_t game = 0; game < games(8); game++) {
        play(100 + game, skirmish_options(game));
    }
}

static void callbacks_decide_sight_and_keep_records(void **state)
{
    (void)state;
    for (uint64_t game = 0; game < games(6); game++) {
        sightline_pair_options options = skirmish_options(game + game / 2 * 2);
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
