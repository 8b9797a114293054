/* Tests the zones that a profiler gets. */
#include <ck_pr.h>

#include "support/allocator.h"
#include "world/helpers.h"

/* The callbacks run on the workers, so they count faults and the test asserts afterwards. */
typedef struct zone_counts {
    uint32_t begun[4], ended[4];
    uint32_t promised_jobs, misnested;
    const char *phases[16];
    uint32_t phase_count;
} zone_counts;

static _Thread_local uint64_t depth;

static uint64_t begin(void *context, const sightline_zone *zone)
{
    zone_counts *counts = context;
    ck_pr_inc_32(&counts->begun[zone->kind]);
    ck_pr_add_32(&counts->promised_jobs, zone->kind == SIGHTLINE_ZONE_LOOP ? zone->jobs : 0);
    if (zone->kind == SIGHTLINE_ZONE_PHASE) {
        counts->phases[counts->phase_count++ % COUNT_OF(counts->phases)] = zone->name;
    }
    return ++depth ^ (uintptr_t)zone->name;
}

static void end(void *context, const sightline_zone *zone, uint64_t value)
{
    zone_counts *counts = context;
    ck_pr_inc_32(&counts->ended[zone->kind]);
    ck_pr_add_32(&counts->misnested, value != (depth-- ^ (uintptr_t)zone->name));
}

static sightline_world *crowded_world(sightline_world_options options)
{
    sightline_world *world = create_world(options);
    sightline_pair_options pairs = sightline_pair_defaults();
    assert_ok(sightline_pairs_enable(world, &pairs));
    for (int32_t i = 0; i < 3000; i++) {
        spawn(world, unit((uint32_t)i % 2, i * 7 % 256, i * 13 % 251, 30));
    }
    return world;
}

static void assert_balanced(const zone_counts *counts)
{
    assert_memory_equal(counts->begun, counts->ended, sizeof counts->begun);
    assert_int_equal(counts->misnested, 0);
}

static void each_phase_and_job_is_one_nested_zone(void **state)
{
    (void)state;
    sightline_world_options options = sightline_world_defaults(256, 256);
    options.threads = 4;
    sightline_world *world = crowded_world(options);
    zone_counts counts = {0};
    assert_ok(sightline_world_set_profiler(world, &(sightline_profiler){begin, end, &counts}));
    assert_ok(sightline_world_begin(world));
    assert_ok(sightline_world_end(world));
    assert_balanced(&counts);
    static const char *const phases[] = {"apply", "look", "merge", "walk", "walk", "publish"};
    assert_int_equal(counts.phase_count, COUNT_OF(phases));
    for (size_t i = 0; i < COUNT_OF(phases); i++) {
        assert_string_equal(counts.phases[i], phases[i]);
    }
    assert_int_equal(counts.begun[SIGHTLINE_ZONE_JOB], counts.promised_jobs);
    assert_true(counts.promised_jobs > counts.begun[SIGHTLINE_ZONE_LOOP]);
    assert_true(counts.begun[SIGHTLINE_ZONE_BATCH] > 0);

    assert_ok(sightline_world_set_profiler(world, NULL));
    step(world);
    assert_int_equal(counts.phase_count, COUNT_OF(phases));
    sightline_world_destroy(world);
}

static void a_step_that_fails_ends_its_zones(void **state)
{
    (void)state;
    counting_allocator allocator = {0};
    sightline_world_options options = sightline_world_defaults(256, 256);
    options.threads = 2;
    options.allocator = counting_allocator_use(&allocator);
    sightline_world *world = crowded_world(options);
    zone_counts counts = {0};
    assert_ok(sightline_world_set_profiler(world, &(sightline_profiler){begin, end, &counts}));
    uint32_t failures = 0;
    do {
        counting_allocator_refuse(&allocator, 3 * failures++, 1);
    } while (sightline_world_step(world) != SIGHTLINE_OK);
    assert_true(failures > 3);
    assert_balanced(&counts);
    sightline_world_destroy(world);
}

static void a_profiler_needs_both_functions_and_belongs_to_the_pool(void **state)
{
    (void)state;
    sightline_world_options options = sightline_world_defaults(8, 8);
    sightline_pool_options pool = sightline_pool_defaults();
    assert_ok(sightline_pool_create(&pool, &options.pool));
    sightline_world *world = create_world(options);
    zone_counts counts = {0};
    sightline_profiler profiler = {begin, NULL, &counts};
    assert_status(sightline_pool_set_profiler(options.pool, &profiler), SIGHTLINE_ERROR_ARGUMENT);
    profiler.end = end;
    assert_status(sightline_world_set_profiler(world, &profiler), SIGHTLINE_ERROR_STATE);
    assert_ok(sightline_pool_set_profiler(options.pool, &profiler));
    step(world);
    assert_int_equal(counts.phase_count, 4);
    sightline_world_destroy(world);
    sightline_pool_destroy(options.pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_phase_and_job_is_one_nested_zone),
        cmocka_unit_test(a_step_that_fails_ends_its_zones),
        cmocka_unit_test(a_profiler_needs_both_functions_and_belongs_to_the_pool),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
