/* Tests the creation of maps, and their use by several threads at once. */
#include "support/terrain_fixture.h"

#include <pthread.h>

static void assert_refused(const sightline_map_options *options, sightline_status status)
{
    sightline_map *map = NULL;
    assert_status(sightline_map_create(options, &map), status);
    assert_null(map);
}

static void bad_options_are_refused(void **state)
{
    (void)state;
    sightline_map_options options = sightline_map_defaults(4, 0);
    assert_refused(NULL, SIGHTLINE_ERROR_ARGUMENT);
    assert_refused(&options, SIGHTLINE_ERROR_ARGUMENT);
    options.height = SIGHTLINE_MAX_SIDE + 1;
    assert_refused(&options, SIGHTLINE_ERROR_LIMIT);
    options.height = 4;
    assert_status(sightline_map_create(&options, NULL), SIGHTLINE_ERROR_ARGUMENT);
    options.struct_size = 0;
    assert_refused(&options, SIGHTLINE_ERROR_ARGUMENT);
    sightline_map_release(NULL);
}

static void a_map_that_runs_out_of_memory_leaks_nothing(void **state)
{
    (void)state;
    counting_allocator counter = {0};
    sightline_map_options options = sightline_map_defaults(2, 1);
    options.walls = (const uint8_t[]){0, 255};
    options.heights = options.wall_tops = options.brush = (const uint16_t[]){3, 4};
    options.allocator = counting_allocator_use(&counter);
    sightline_map *map = NULL;
    for (uint64_t granted = 0; map == NULL; granted++) {
        assert_all_released(&counter);
        counting_allocator_refuse(&counter, granted, 1);
        sightline_status status = sightline_map_create(&options, &map);
        assert_status(status, map ? SIGHTLINE_OK : SIGHTLINE_ERROR_MEMORY);
    }
    assert_true(counter.refusals > 1);
    assert_int_equal(sl_map_ground(map, 0, 0).wall_top, 0);
    assert_int_equal(sl_map_ground(map, 1, 0).wall_top, 4);
    sightline_map_release(map);
    assert_all_released(&counter);
}

typedef struct thread_ctx {
    sightline_map *map;
    int32_t radius;
    bool saw_the_wall_only;
} thread_ctx;

static void *compute_one_footprint(void *argument)
{
    thread_ctx *ctx = argument;
    sl_memory memory = {.budget = UINT64_MAX};
    sl_fov_params fov = {.model = SIGHTLINE_MODEL_LEVELS, .simd = SIGHTLINE_SIMD_SCALAR};
    if (sightline_simd_available(SIGHTLINE_SIMD_AVX2)) {
        fov.simd = SIGHTLINE_SIMD_AVX2;
    }
    void *scratch = NULL;
    if (sl_terrain_create(ctx->map, &memory, &fov.terrain) == SIGHTLINE_OK &&
        sl_fov_prepare(&fov, ctx->radius) == SIGHTLINE_OK &&
        sl_allocate(&memory, SL_MEMORY_FRAME, sl_fov_scratch_bytes(&fov, ctx->radius), 1,
                    &scratch) == SIGHTLINE_OK) {
        uint32_t words[128];
        sl_viewer viewer = viewer_at(0, 0, ctx->radius * ctx->radius);
        sl_footprint seen = {.words = words, .side = (uint16_t)(2 * ctx->radius + 1)};
        sl_fov_compute(&fov, &viewer, scratch, words);
        ctx->saw_the_wall_only = sl_footprint_has(&seen, 1, 0) && !sl_footprint_has(&seen, 2, 0);
    }
    sl_release(&memory, scratch);
    sl_terrain_destroy(fov.terrain);
    return NULL;
}

static void threads_share_a_map_and_its_tables(void **state)
{
    (void)state;
    enum { THREADS = 6 };
    counting_allocator counter = {0};
    sightline_map_options options = sightline_map_defaults(3, 1);
    options.walls = (const uint8_t[]){0, 1, 0};
    options.allocator = counting_allocator_use(&counter);
    sightline_map *map = NULL;
    assert_ok(sightline_map_create(&options, &map));
    uint64_t before = counter.calls;
    pthread_t threads[THREADS];
    thread_ctx contexts[THREADS];
    for (int i = 0; i < THREADS; i++) {
        contexts[i] = (thread_ctx){map, i % 2 ? 20 : 5, false};
        assert_int_equal(pthread_create(&threads[i], NULL, compute_one_footprint, &contexts[i]), 0);
    }
    for (int i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
        assert_true(contexts[i].saw_the_wall_only);
    }
    /* Each of the three shadow tables is built at most once. */
    assert_in_range(counter.calls - before, 1, 3);
    sightline_map_release(map);
    assert_all_released(&counter);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_options_are_refused),
        cmocka_unit_test(a_map_that_runs_out_of_memory_leaks_nothing),
        cmocka_unit_test(threads_share_a_map_and_its_tables),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
