/* Tests each option at the ends of its range and just past them, and tests each limit. */
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/allocator.h"
#include "world/helpers.h"

#define BAD SIGHTLINE_ERROR_ARGUMENT
#define LIMIT SIGHTLINE_ERROR_LIMIT

/* This describes a 32-bit field that accepts `good`, and refuses `bad` with `status`. */
typedef struct range_end {
    size_t offset;
    uint32_t good, bad;
    sightline_status status;
    uint32_t field; /* This is the flag for sightline_actor_set. */
} range_end;

static void set_field(void *options, size_t offset, uint32_t value)
{
    memcpy((char *)options + offset, &value, sizeof value);
}

static const double not_finite[] = {NAN, INFINITY, -INFINITY};

/* Creates a world and steps it. Invalid options must be refused before any memory is allocated. */
static sightline_status try_world(sightline_world_options options)
{
    counting_allocator counter = {0};
    options.allocator = counting_allocator_use(&counter);
    sightline_world *world = NULL;
    sightline_status status = sightline_world_create(&options, &world);
    if (status == SIGHTLINE_OK) {
        spawn(world, unit(options.teams - 1, (int32_t)options.width - 1, 0, 9));
        step(world);
        assert_int_equal(deltas_of(world, options.teams - 1).shown_count, 1);
    } else if (status != SIGHTLINE_ERROR_BUDGET) {
        assert_int_equal(counter.calls, 0);
    }
    sightline_world_destroy(world);
    assert_all_released(&counter);
    return status;
}

#define WORLD(member) offsetof(sightline_world_options, member)

static void world_options_are_range_checked(void **state)
{
    (void)state;
    static const range_end ends[] = {
        {WORLD(width), 1, 0, BAD, 0},
        {WORLD(height), 1, 0, BAD, 0},
        {WORLD(width), SIGHTLINE_MAX_SIDE, SIGHTLINE_MAX_SIDE + 1, LIMIT, 0},
        {WORLD(height), SIGHTLINE_MAX_SIDE, UINT32_MAX, LIMIT, 0},
        {WORLD(teams), 1, 0, BAD, 0},
        {WORLD(teams), SIGHTLINE_MAX_TEAMS, SIGHTLINE_MAX_TEAMS + 1, LIMIT, 0},
        {WORLD(threads), SIGHTLINE_MAX_THREADS, SIGHTLINE_MAX_THREADS + 1, LIMIT, 0},
        {WORLD(lanes), SIGHTLINE_MAX_LANES, SIGHTLINE_MAX_LANES + 1, LIMIT, 0},
        {WORLD(actor_capacity), 1, UINT32_MAX, LIMIT, 0},
        {WORLD(model), SIGHTLINE_MODEL_TERRAIN, SIGHTLINE_MODEL_OF_WORLD, BAD, 0},
        {WORLD(simd), SIGHTLINE_SIMD_SCALAR, 4, BAD, 0},
        {WORLD(tolerance), 65535, 65536, BAD, 0},
        {WORLD(target_height), 65535, 65536, BAD, 0},
        {WORLD(handle_tag), 65535, 65536, BAD, 0},
        {WORLD(senses[7].effect), SIGHTLINE_EFFECT_JAM, 4, BAD, 0},
        {WORLD(senses[7].model), SIGHTLINE_MODEL_OF_WORLD, 5, BAD, 0},
        {WORLD(senses[7].coarseness), SIGHTLINE_MAX_COARSENESS, 7, LIMIT, 0},
        {WORLD(senses[0].coarseness), 0, 1, BAD, 0},
        {WORLD(struct_size), sizeof(sightline_world_options), 0, BAD, 0},
    };
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        sightline_world_options options = sightline_world_defaults(5, 5);
        set_field(&options, ends[i].offset, ends[i].good);
        assert_ok(try_world(options));
        set_field(&options, ends[i].offset, ends[i].bad);
        assert_status(try_world(options), ends[i].status);
    }
}

static void a_world_needs_a_cell_size_a_budget_and_an_instruction_set_that_work(void **state)
{
    (void)state;
    static const double sizes[] = {0, -1, NAN, INFINITY};
    sightline_world_options options = sightline_world_defaults(5, 5);
    assert_status(sightline_world_create(NULL, &(sightline_world *){NULL}), BAD);
    assert_status(sightline_world_create(&options, NULL), BAD);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        options.cell_size = sizes[i];
        assert_status(try_world(options), BAD);
    }

    options = sightline_world_defaults(5, 5);
    options.simd =
        sightline_simd_available(SIGHTLINE_SIMD_NEON) ? SIGHTLINE_SIMD_AVX2 : SIGHTLINE_SIMD_NEON;
    assert_status(try_world(options), SIGHTLINE_ERROR_UNSUPPORTED);

    options = sightline_world_defaults(4096, 4096);
    options.reserve_grids = true;
    options.memory_budget = 1 << 20;
    assert_status(try_world(options), SIGHTLINE_ERROR_BUDGET);
}

static void the_size_of_a_map_is_limited(void **state)
{
    (void)state;
    sightline_map *map = NULL;
    sightline_map_options options = sightline_map_defaults(SIGHTLINE_MAX_SIDE + 1, 1);
    assert_status(sightline_map_create(&options, &map), LIMIT);
    options = sightline_map_defaults(1, 0);
    assert_status(sightline_map_create(&options, &map), BAD);
    options = sightline_map_defaults(1, SIGHTLINE_MAX_SIDE);
    assert_status(sightline_map_create(NULL, &map), BAD);
    assert_status(sightline_map_create(&options, NULL), BAD);
    assert_ok(sightline_map_create(&options, &map));
    sightline_map_release(map);
}

/* Spawns with the options and sets one field from them. Both calls must give the same status, which
 * is returned. */
static sightline_status try_actor(sightline_world *world, sightline_actor_options options,
                                  uint32_t field)
{
    sightline_actor actor = spawn(world, target(0, 1, 1));
    assert_ok(sightline_actor_set(world, actor, &options, SIGHTLINE_SET_GHOST));
    sightline_status status = sightline_actor_set(world, actor, &options, field);
    assert_status(sightline_actor_spawn(world, &options, &actor), status);
    step(world);
    return status;
}

#define ACTOR(member) offsetof(sightline_actor_options, member)
#define MAX_REACH (SIGHTLINE_MAX_RADIUS * SIGHTLINE_MAX_RADIUS)

static void actor_options_are_range_checked(void **state)
{
    (void)state;
    static const range_end ends[] = {
        {ACTOR(team), 1, 2, BAD, SIGHTLINE_SET_TEAM},
        {ACTOR(team), SIGHTLINE_TEAM_NONE, SIGHTLINE_TEAM_OF_ACTOR, BAD, SIGHTLINE_SET_TEAM},
        {ACTOR(reach), MAX_REACH, MAX_REACH + 1, LIMIT, SIGHTLINE_SET_SIGHT},
        {ACTOR(reach), (uint32_t)-1, (uint32_t)-2, BAD, SIGHTLINE_SET_SIGHT},
        {ACTOR(inner_reach), MAX_REACH, INT32_MAX, LIMIT, SIGHTLINE_SET_INNER_SIGHT},
        {ACTOR(eye), 65535, 65536, BAD, SIGHTLINE_SET_EYE},
        {ACTOR(facing), 359, 360, BAD, SIGHTLINE_SET_FACING},
        {ACTOR(cone), 1, 0, BAD, SIGHTLINE_SET_CONE},
        {ACTOR(cone), 360, 361, BAD, SIGHTLINE_SET_CONE},
        {ACTOR(width), 1, 0, BAD, SIGHTLINE_SET_SIZE},
        {ACTOR(width), 64, 65, LIMIT, SIGHTLINE_SET_SIZE},
        {ACTOR(height), 64, 65, LIMIT, SIGHTLINE_SET_SIZE},
        {ACTOR(block_top), 65535, 65536, BAD, SIGHTLINE_SET_BLOCK_TOP},
        {ACTOR(hide_delay), 65535, 65536, BAD, SIGHTLINE_SET_HIDE_DELAY},
    };
    sightline_world *world = flat_world(5, 5);
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        sightline_actor_options options = unit(0, 2, 2, 4);
        set_field(&options, ends[i].offset, ends[i].good);
        assert_ok(try_actor(world, options, ends[i].field));
        set_field(&options, ends[i].offset, ends[i].bad);
        assert_status(try_actor(world, options, ends[i].field), ends[i].status);
    }
    sightline_actor_options options = unit(0, 2, 2, 4);
    assert_status(sightline_actor_set(world, spawn(world, options), &options, 1U << 31), BAD);
    sightline_world_destroy(world);
}

#define SOURCE(member) offsetof(sightline_source_options, member)

static void source_options_are_range_checked(void **state)
{
    (void)state;
    static const range_end ends[] = {
        {SOURCE(sense), SIGHTLINE_MAX_SENSES - 1, SIGHTLINE_MAX_SENSES, BAD, 0},
        {SOURCE(team), 1, 2, BAD, 0},
        {SOURCE(team), 0, SIGHTLINE_TEAM_OF_ACTOR, BAD, 0},
        {SOURCE(reach), MAX_REACH, MAX_REACH + 1, LIMIT, 0},
        {SOURCE(inner_reach), (uint32_t)-1, (uint32_t)-2, BAD, 0},
        {SOURCE(eye), 65535, 65536, BAD, 0},
        {SOURCE(facing), 359, 360, BAD, 0},
        {SOURCE(cone), 1, 0, BAD, 0},
        {SOURCE(cone), 360, 361, BAD, 0},
    };
    sightline_world *world = flat_world(5, 5);
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        sightline_source_options options = fixed_source(0, 0, (sightline_cell){2, 2}, 4);
        set_field(&options, ends[i].offset, ends[i].good);
        assert_ok(sightline_source_add(world, &options, NULL));
        set_field(&options, ends[i].offset, ends[i].bad);
        assert_status(sightline_source_add(world, &options, NULL), ends[i].status);
    }
    step(world);
    assert_int_equal(stats_of(world).sources, COUNT_OF(ends));
    sightline_world_destroy(world);
}

static void the_arguments_of_overrides_bitmaps_and_changes_of_sources_are_checked(void **state)
{
    (void)state;
    sightline_world *world = flat_world(12, 5);
    sightline_actor actor = spawn(world, unit(0, 2, 2, 4));
    assert_status(sightline_actor_override(world, actor, 2, SIGHTLINE_OVERRIDE_SHOW), BAD);
    assert_status(sightline_actor_override(world, actor, 1, (sightline_override)3), BAD);
    const uint8_t bits[] = {0x01, 0x00, 0x00, 0x01};
    sightline_rect rect = {3, 0, 11, 1};
    assert_status(sightline_team_explore(world, 1, rect, bits, 3, true), SIGHTLINE_ERROR_BUFFER);
    assert_status(sightline_team_explore(world, 1, rect, NULL, 4, true), BAD);
    assert_ok(sightline_team_explore(world, 1, rect, bits, 4, true));

    sightline_source_options options = attached_source(SIGHTLINE_SENSE_RADAR, actor, 4);
    sightline_source source = add_source(world, options);
    options.eye = 7;
    assert_status(sightline_source_set(world, source, &options, SIGHTLINE_SET_POSITION), BAD);
    assert_status(sightline_source_set(world, source, &options, SIGHTLINE_SET_STEALTH), BAD);
    assert_ok(sightline_source_set(world, source, &options, SIGHTLINE_SET_EYE));
    options.eye = 65536;
    assert_status(sightline_source_set(world, source, &options, SIGHTLINE_SET_EYE), BAD);
    assert_status(sightline_source_get(world, source, &options), SIGHTLINE_ERROR_PENDING);
    step(world);
    assert_fog(world, 1, "...-........ ...........- ............ ............ ............");
    assert_ok(sightline_source_get(world, source, &options));
    assert_true(options.own_eye && options.eye == 7 && options.follow.bits == actor.bits);
    assert_ok(sightline_actor_remove(world, actor));
    step(world);
    assert_status(sightline_source_set(world, source, &options, SIGHTLINE_SET_EYE),
                  SIGHTLINE_ERROR_HANDLE);
    sightline_world_destroy(world);
}

static void assert_radius(sightline_world *world, double radius, sightline_status status)
{
    sightline_actor_options actor = sightline_actor_defaults();
    actor.inner_sight = radius;
    assert_status(try_actor(world, actor, SIGHTLINE_SET_INNER_SIGHT), status);
    actor.inner_sight = 0;
    actor.sight = radius;
    assert_status(try_actor(world, actor, SIGHTLINE_SET_SIGHT), status);
    sightline_source_options source = sightline_source_defaults();
    source.team = 0;
    source.radius = radius;
    assert_status(sightline_source_add(world, &source, NULL), status);
}

static void a_radius_is_finite_not_negative_and_within_the_limit(void **state)
{
    (void)state;
    sightline_world *world = flat_world(5, 5);
    for (size_t i = 0; i < COUNT_OF(not_finite); i++) {
        assert_radius(world, not_finite[i], BAD);
    }
    assert_radius(world, -0.5, BAD);
    assert_radius(world, SIGHTLINE_MAX_RADIUS, SIGHTLINE_OK);
    assert_radius(world, SIGHTLINE_MAX_RADIUS + 0.001, LIMIT);
    assert_radius(world, DBL_MAX, LIMIT);
    sightline_world_destroy(world);
}

static void assert_position(sightline_world *world, sightline_point position,
                            sightline_status status)
{
    sightline_actor_options actor = sightline_actor_defaults();
    actor.position = position;
    actor.sight = 100;
    assert_status(try_actor(world, actor, SIGHTLINE_SET_POSITION), status);
    assert_status(sightline_actor_move(world, spawn(world, target(0, 0, 0)), position), status);
    sightline_source_options source = sightline_source_defaults();
    source.team = 0;
    source.position = position;
    source.radius = 100;
    assert_status(sightline_source_add(world, &source, NULL), status);
    sightline_line line;
    assert_status(sightline_line_between(world, position, 1, (sightline_point){0}, &line), status);
    assert_status(sightline_line_between(world, (sightline_point){0}, 1, position, &line), status);
}

static void a_position_is_finite_and_a_huge_one_is_off_the_map(void **state)
{
    (void)state;
    sightline_world_options options = sightline_world_defaults(3, 1);
    options.cell_size = 0.25;
    sightline_world *world = create_world(options);
    for (size_t i = 0; i < COUNT_OF(not_finite); i++) {
        assert_position(world, (sightline_point){not_finite[i], 0}, BAD);
        assert_position(world, (sightline_point){0, not_finite[i]}, BAD);
    }
    assert_position(world, (sightline_point){DBL_MAX, 0}, SIGHTLINE_OK);
    assert_position(world, (sightline_point){0, -DBL_MAX}, SIGHTLINE_OK);
    assert_position(world, (sightline_point){0x1p30, 0x1p62}, SIGHTLINE_OK);
    spawn(world, unit(0, INT32_MAX, 0, FAR));
    move_to(world, spawn(world, unit(0, 0, 0, FAR)), 0, INT32_MIN);
    step(world);
    assert_fog(world, 0, "...");
    sightline_world_destroy(world);
}

static void the_longest_timers_do_not_wrap(void **state)
{
    (void)state;
    sightline_world *world = flat_world(3, 1);
    sightline_actor enemy = spawn(world, target(1, 0, 0));
    step(world);
    step(world);
    sightline_source_options flare =
        fixed_source(SIGHTLINE_SENSE_SIGHT, 0, (sightline_cell){2, 0}, 0);
    flare.frames = UINT32_MAX;
    add_source(world, flare);
    assert_ok(sightline_actor_reveal(world, enemy, 0, UINT32_MAX));
    step(world);
    step(world);
    assert_true(sees(world, 0, enemy));
    assert_fog(world, 0, "..o");
    sightline_world_destroy(world);
}

static void the_greatest_radius_reaches_exactly_that_far_in_the_last_corner(void **state)
{
    (void)state;
    const int32_t last = SIGHTLINE_MAX_SIDE - 1;
    sightline_world *world = flat_world(SIGHTLINE_MAX_SIDE, SIGHTLINE_MAX_SIDE);
    spawn(world, unit(0, last, last, MAX_REACH));
    assert_ok(sightline_world_step(world));
    assert_int_equal(fog_at(world, 0, last - 1024, last), SIGHTLINE_FOG_VISIBLE);
    assert_int_equal(fog_at(world, 0, last - 1024, last - 1), SIGHTLINE_FOG_UNSEEN);
    assert_int_equal(fog_at(world, 0, last - 724, last - 724), SIGHTLINE_FOG_VISIBLE);
    assert_int_equal(fog_at(world, 0, last - 724, last - 725), SIGHTLINE_FOG_UNSEEN);
    sightline_world_destroy(world);
}

static void a_matrix_of_unlimited_range_limits_the_number_of_actors(void **state)
{
    (void)state;
    sightline_world *world = flat_world(5, 5);
    sightline_pair_options pairs = sightline_pair_defaults();
    pairs.range = SIGHTLINE_PAIR_RANGE_ALL;
    for (int i = 0; i < SIGHTLINE_MAX_DENSE_ACTORS; i++) {
        spawn(world, target(0, 1, 1));
    }
    sightline_actor_options options = target(0, 1, 1);
    sightline_actor extra = spawn(world, options);
    assert_status(sightline_pairs_enable(world, &pairs), LIMIT);
    assert_ok(sightline_actor_remove(world, extra));
    assert_ok(sightline_pairs_enable(world, &pairs));
    assert_status(sightline_actor_spawn(world, &options, &extra), LIMIT);
    sightline_world_destroy(world);
}

/* This takes gigabytes, so it runs only with SIGHTLINE_LARGE=1. */
static void the_numbers_of_actors_and_sources_are_limited(void **state)
{
    (void)state;
    if (number_from_environment("SIGHTLINE_LARGE", 0) == 0) {
        skip();
    }
    sightline_world *world = flat_world(2048, 2048);
    sightline_actor actor = {0};
    for (int32_t i = 0; i < SIGHTLINE_MAX_ACTORS; i++) {
        actor = spawn(world, unit(0, i % 2048, i / 2048, 0));
    }
    sightline_actor_options options = target(1, 0, 0);
    assert_status(sightline_actor_spawn(world, &options, &(sightline_actor){0}), LIMIT);
    assert_ok(sightline_world_step(world));
    assert_int_equal(deltas_of(world, 0).shown_count, SIGHTLINE_MAX_ACTORS);
    assert_ok(sightline_actor_remove(world, actor));
    spawn(world, options);
    sightline_world_destroy(world);

    world = flat_world(5, 5);
    sightline_source_options source = fixed_source(0, 0, (sightline_cell){2, 2}, 0);
    for (int32_t i = 0; i < SIGHTLINE_MAX_SOURCES; i++) {
        add_source(world, source);
    }
    assert_status(sightline_source_add(world, &source, NULL), LIMIT);
    sightline_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(world_options_are_range_checked),
        cmocka_unit_test(a_world_needs_a_cell_size_a_budget_and_an_instruction_set_that_work),
        cmocka_unit_test(the_size_of_a_map_is_limited),
        cmocka_unit_test(actor_options_are_range_checked),
        cmocka_unit_test(source_options_are_range_checked),
        cmocka_unit_test(the_arguments_of_overrides_bitmaps_and_changes_of_sources_are_checked),
        cmocka_unit_test(a_radius_is_finite_not_negative_and_within_the_limit),
        cmocka_unit_test(a_position_is_finite_and_a_huge_one_is_off_the_map),
        cmocka_unit_test(the_longest_timers_do_not_wrap),
        cmocka_unit_test(the_greatest_radius_reaches_exactly_that_far_in_the_last_corner),
        cmocka_unit_test(a_matrix_of_unlimited_range_limits_the_number_of_actors),
        cmocka_unit_test(the_numbers_of_actors_and_sources_are_limited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
