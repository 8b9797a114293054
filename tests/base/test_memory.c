#include <pthread.h>
#include <string.h>

#include "base/output_buffer.h"
#include "base/slab.h"
#include "support/allocator.h"
#include "support/testing.h"

typedef struct memory_fixture {
    counting_allocator counter;
    sl_memory memory;
} memory_fixture;

static sl_memory *init_memory(memory_fixture *fixture, uint64_t budget)
{
    memset(fixture, 0, sizeof *fixture);
    sightline_allocator allocator = counting_allocator_use(&fixture->counter);
    assert_ok(sl_memory_init(&fixture->memory, allocator, budget));
    return &fixture->memory;
}

static void blocks_are_zeroed_aligned_and_accounted_for(void **state)
{
    (void)state;
    static const char zeros[300];
    memory_fixture fixture;
    sl_memory *memory = init_memory(&fixture, UINT64_MAX);
    for (size_t size = 0; size < sizeof zeros; size += 23) {
        char *block = NULL;
        assert_ok(sl_allocate(memory, SL_MEMORY_PAIRS, size, 1, &block));
        assert_int_equal((uintptr_t)block % SL_CACHE_LINE, 0);
        assert_memory_equal(block, zeros, size);
        assert_int_equal(sl_allocation_size(block), size);
        assert_int_equal(memory->total, fixture.counter.live_bytes);
        assert_int_equal(memory->bytes_by_tag[SL_MEMORY_PAIRS], memory->total);
        sl_release(memory, block);
    }
    assert_int_equal(memory->allocations, fixture.counter.calls);
    assert_int_equal(memory->total + memory->bytes_by_tag[SL_MEMORY_PAIRS], 0);
    assert_all_released(&fixture.counter);
}

static void the_budget_is_checked_before_the_allocator_is_asked(void **state)
{
    (void)state;
    memory_fixture fixture;
    sl_memory *memory = init_memory(&fixture, 1000);
    char *block = NULL;
    assert_status(sl_allocate(memory, SL_MEMORY_GRIDS, 1001, 1, &block), SIGHTLINE_ERROR_BUDGET);
    assert_int_equal(sl_memory_left(memory), 1000);
    memory->budget = UINT64_MAX;
    assert_status(sl_allocate(memory, SL_MEMORY_GRIDS, UINT64_MAX / 2 + 2, 2, &block),
                  SIGHTLINE_ERROR_BUDGET);
    assert_status(sl_grow(memory, SL_MEMORY_GRIDS, UINT64_MAX - 8, 1, &block),
                  SIGHTLINE_ERROR_BUDGET);
    assert_null(block);
    assert_int_equal(fixture.counter.calls, 0);
}

/* Each size here is 2^32 bytes and a few, so a 32-bit size_t would make it only those few. */
static void a_size_does_not_wrap_around_at_32_bits(void **state)
{
    (void)state;
    const uint64_t count = (UINT64_C(1) << 28) + 1;
    sl_memory memory;
    sl_output_buffer buffer = {0};
    void *block = NULL;
    assert_ok(sl_memory_init(&memory, (sightline_allocator){0}, 1 << 20));
    assert_ok(sl_output_buffer_reserve(&buffer, &memory, 4, 16));
    sl_output_buffer_commit(&buffer, &memory, 0);
    assert_status(sl_output_buffer_reserve(&buffer, &memory, count, 16), SIGHTLINE_ERROR_BUDGET);
    assert_status(sl_allocate(&memory, SL_MEMORY_GRIDS, 16 * count, 1, &block),
                  SIGHTLINE_ERROR_BUDGET);
    sl_output_buffer_destroy(&buffer, &memory);

    /* With room in the budget, a size that no process can address is out of memory. */
    memory.budget = UINT64_MAX;
    assert_status(sl_allocate(&memory, SL_MEMORY_GRIDS, PTRDIFF_MAX / 8 + UINT64_C(2), 8, &block),
                  SIGHTLINE_ERROR_MEMORY);
    assert_int_equal(memory.total, 0);
}

static void growing_keeps_the_contents_and_a_failure_changes_nothing(void **state)
{
    (void)state;
    memory_fixture fixture;
    sl_memory *memory = init_memory(&fixture, UINT64_MAX);
    uint32_t *items = NULL;
    assert_ok(sl_grow_exact(memory, SL_MEMORY_ACTORS, 3, sizeof *items, &items));
    items[2] = 42;
    uint64_t total = memory->total;

    counting_allocator_refuse(&fixture.counter, 0, 1);
    assert_status(sl_grow_exact(memory, SL_MEMORY_ACTORS, 9, sizeof *items, &items),
                  SIGHTLINE_ERROR_MEMORY);
    assert_int_equal(memory->total, total);
    assert_ok(sl_grow_exact(memory, SL_MEMORY_ACTORS, 9, sizeof *items, &items));
    assert_int_equal(sl_allocation_size(items), 9 * sizeof *items);
    assert_int_equal(items[2], 42);
    assert_int_equal(items[8], 0);
    sl_release(memory, items);
    assert_all_released(&fixture.counter);
}

static void reserving_leaves_slack_while_the_budget_allows(void **state)
{
    (void)state;
    memory_fixture fixture;
    sl_memory *memory = init_memory(&fixture, 100000);
    char *block = NULL;
    for (size_t count = 1; count <= 10000; count++) {
        assert_ok(sl_grow(memory, SL_MEMORY_FRAME, count, 1, &block));
    }
    assert_in_range(fixture.counter.calls, 1, 20);
    assert_ok(sl_grow(memory, SL_MEMORY_FRAME, 80000, 1, &block));
    assert_int_equal(sl_allocation_size(block), 80000);
    memory->budget = 10;
    assert_int_equal(sl_memory_left(memory), 0);
    sl_release(memory, block);
}

static void half_an_allocator_is_refused(void **state)
{
    (void)state;
    counting_allocator counter = {0};
    sightline_allocator allocator = counting_allocator_use(&counter);
    allocator.release = NULL;
    sl_memory memory;
    assert_status(sl_memory_init(&memory, allocator, 1), SIGHTLINE_ERROR_ARGUMENT);
}

enum { TURNS = 20000 };

static void *churn(void *memory)
{
    for (size_t turn = 0; turn < TURNS; turn++) {
        void *block = NULL;
        if (sl_allocate(memory, SL_MEMORY_FRAME, turn % 100, 1, &block) == SIGHTLINE_OK) {
            sl_release(memory, block);
        }
    }
    return NULL;
}

static void the_counters_balance_across_threads(void **state)
{
    (void)state;
    memory_fixture fixture;
    sl_memory *memory = init_memory(&fixture, UINT64_MAX);
    pthread_t other;
    assert_int_equal(pthread_create(&other, NULL, churn, memory), 0);
    churn(memory);
    pthread_join(other, NULL);
    assert_int_equal(memory->allocations, 2 * TURNS);
    assert_int_equal(memory->total, 0);
    assert_int_equal(memory->bytes_by_tag[SL_MEMORY_FRAME], 0);
}

static void a_slab_reuses_freed_blocks_and_releases_empty_pages(void **state)
{
    (void)state;
    enum { BLOCKS = 100, SIZE = 48 };
    memory_fixture fixture;
    sl_slab slab = {.memory = init_memory(&fixture, UINT64_MAX)};
    uint64_t calls = 0;
    for (int round = 0; round < 2; round++) {
        calls = fixture.counter.calls;
        char *blocks[BLOCKS];
        for (int i = 0; i < BLOCKS; i++) {
            assert_ok(sl_slab_allocate(&slab, SIZE, &blocks[i]));
            memset(blocks[i], i, SIZE);
        }
        for (int i = 0; i < BLOCKS; i++) {
            assert_int_equal(blocks[i][0] + blocks[i][SIZE - 1], 2 * i);
            sl_slab_free(&slab, blocks[i], SIZE);
        }
        sl_slab_trim(&slab);
        assert_true(slab.empty_bytes >= (size_t)BLOCKS * SIZE);
    }
    assert_int_equal(fixture.counter.calls, calls);
    sl_slab_release_empty(&slab);
    assert_all_released(&fixture.counter);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_are_zeroed_aligned_and_accounted_for),
        cmocka_unit_test(the_budget_is_checked_before_the_allocator_is_asked),
        cmocka_unit_test(a_size_does_not_wrap_around_at_32_bits),
        cmocka_unit_test(growing_keeps_the_contents_and_a_failure_changes_nothing),
        cmocka_unit_test(reserving_leaves_slack_while_the_budget_allows),
        cmocka_unit_test(half_an_allocator_is_refused),
        cmocka_unit_test(the_counters_balance_across_threads),
        cmocka_unit_test(a_slab_reuses_freed_blocks_and_releases_empty_pages),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
