/* Counts with atomics from several real threads, and compares the result with ordinary integers. */
#include "fog/coverage/atomic_count.h"
#include "fog/reference_tile.h"
#include "support/testing.h"

#include <pthread.h>
#include <stdlib.h>

enum { THREADS = 4, TILES = 2, DELTAS = 2500 };

typedef struct thread_work {
    sl_block_delta deltas[DELTAS];
    size_t flush_every;
    sl_memory *memory;
    pthread_barrier_t *start;
    sightline_status status;
} thread_work;

typedef struct fixture {
    sl_memory memory;
    reference_tile tiles[TILES];
    thread_work threads[THREADS];
} fixture;

static fixture *fixture_create(int32_t count)
{
    fixture *self = zeroed(1, sizeof *self);
    self->memory = unlimited_memory();
    for (size_t i = 0; i < TILES; i++) {
        reference_tile_create(&self->tiles[i], &self->memory, count);
    }
    return self;
}

static void fixture_destroy(fixture *self)
{
    for (size_t i = 0; i < TILES; i++) {
        reference_tile_destroy(&self->tiles[i], &self->memory);
    }
    assert_int_equal(self->memory.total, 0);
    free(self);
}

static void *run_thread(void *argument)
{
    thread_work *self = argument;
    sl_atomic_accumulator accumulator = {0};
    pthread_barrier_wait(self->start);
    self->status = SIGHTLINE_OK;
    for (size_t i = 1; i <= DELTAS && self->status == SIGHTLINE_OK; i++) {
        self->status = sl_accumulator_add(&accumulator, &self->deltas[i - 1], self->memory);
        if (self->status == SIGHTLINE_OK && (i % self->flush_every == 0 || i == DELTAS)) {
            self->status = sl_accumulator_flush(&accumulator, self->memory);
        }
    }
    return NULL;
}

static void count_on_all_threads(fixture *self, size_t flush_every)
{
    pthread_barrier_t start;
    pthread_t ids[THREADS];
    assert_int_equal(pthread_barrier_init(&start, NULL, THREADS), 0);
    for (size_t i = 0; i < THREADS; i++) {
        self->threads[i].flush_every = flush_every;
        self->threads[i].memory = &self->memory;
        self->threads[i].start = &start;
        assert_int_equal(pthread_create(&ids[i], NULL, run_thread, &self->threads[i]), 0);
    }
    for (size_t i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_join(ids[i], NULL), 0);
    }
    pthread_barrier_destroy(&start);
}

static void assert_threads_count_right(fixture *self, size_t flush_every)
{
    count_on_all_threads(self, flush_every);
    for (const thread_work *work = self->threads; work < self->threads + THREADS; work++) {
        assert_ok(work->status);
        for (size_t i = 0; i < DELTAS; i++) {
            reference_tile_apply(&self->tiles[work->deltas[i].counters_id], &work->deltas[i]);
        }
    }
    for (size_t i = 0; i < TILES; i++) {
        assert_tile_counts(&self->tiles[i]);
    }
}

/* Gives a thread deltas for the first block only. Each changes every cell of the first row. */
static void fill_with_one_block(fixture *self, size_t thread, uint32_t subtract, rng *random)
{
    for (size_t i = 0; i < DELTAS; i++) {
        sl_block_delta *delta = &self->threads[thread].deltas[i];
        *delta = (sl_block_delta){
            {UINT32_MAX, random_bits(random)}, {subtract, subtract}, .tile = self->tiles[0].tile};
    }
}

static void negate_deltas(thread_work *self)
{
    for (size_t i = 0; i < DELTAS; i++) {
        for (size_t row = 0; row < SL_BLOCK_ROWS; row++) {
            self->deltas[i].subtract[row] ^= UINT32_MAX;
        }
    }
}

static void more_deltas_than_a_sum_holds_carry_into_new_planes_and_borrow_back(void **state)
{
    (void)state;
    _Static_assert(DELTAS > 1 << (SL_SUM_PLANES - 1), "a sum must fill up");
    rng random = rng_for_test(1);
    fixture *self = fixture_create(0);
    for (size_t i = 0; i < THREADS; i++) {
        fill_with_one_block(self, i, 0, &random);
    }
    assert_threads_count_right(self, DELTAS);
    assert_int_equal(sl_tile_counter(self->tiles[0].tile, 0, 0), THREADS * DELTAS);
    assert_non_null(self->tiles[0].tile->higher[2]);
    assert_null(self->tiles[0].tile->higher[3]);

    for (size_t i = 0; i < THREADS; i++) {
        negate_deltas(&self->threads[i]);
    }
    assert_threads_count_right(self, DELTAS);
    assert_int_equal(sl_tile_counter(self->tiles[0].tile, 0, 0), 0);
    fixture_destroy(self);
}

/* Half of the threads subtract what the others add, and may run first. */
static void a_subtraction_may_run_before_its_addition(void **state)
{
    (void)state;
    const int32_t starts[] = {0, 15, 65535};
    for (size_t trial = 0; trial < COUNT_OF(starts); trial++) {
        rng random = rng_for_test(2 + trial);
        fixture *self = fixture_create(starts[trial]);
        for (size_t i = 0; i < THREADS; i++) {
            rng same = random;
            fill_with_one_block(self, i, i % 2 == 0 ? UINT32_MAX : 0, &same);
        }
        assert_threads_count_right(self, 1 + trial);
        assert_int_equal(sl_tile_counter(self->tiles[0].tile, 0, 0), starts[trial]);
        fixture_destroy(self);
    }
}

static void blocks_that_evict_each_other_from_the_accumulator_count_right(void **state)
{
    (void)state;
    rng random = rng_for_test(5);
    fixture *self = fixture_create(4096);
    for (size_t i = 0; i < (size_t)THREADS * DELTAS; i++) {
        sl_block_delta *delta = &self->threads[i % THREADS].deltas[i / THREADS];
        delta->counters_id = (uint16_t)rng_below(&random, TILES);
        delta->tile = self->tiles[delta->counters_id].tile;
        delta->column = (uint16_t)rng_below(&random, 2);
        delta->row = (uint16_t)rng_below(&random, 8);
        for (size_t row = 0; row < SL_BLOCK_ROWS; row++) {
            delta->cells[row] = random_bits(&random);
            delta->subtract[row] = random_bits(&random);
        }
    }
    assert_threads_count_right(self, DELTAS);
    fixture_destroy(self);
}

static void a_plane_group_past_the_budget_is_an_error_in_every_thread(void **state)
{
    (void)state;
    rng random = rng_for_test(6);
    fixture *self = fixture_create(0);
    self->memory.budget = self->memory.total;
    for (size_t i = 0; i < THREADS; i++) {
        fill_with_one_block(self, i, 0, &random);
    }
    count_on_all_threads(self, DELTAS);
    for (size_t i = 0; i < THREADS; i++) {
        assert_status(self->threads[i].status, SIGHTLINE_ERROR_BUDGET);
    }
    fixture_destroy(self);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(more_deltas_than_a_sum_holds_carry_into_new_planes_and_borrow_back),
        cmocka_unit_test(a_subtraction_may_run_before_its_addition),
        cmocka_unit_test(blocks_that_evict_each_other_from_the_accumulator_count_right),
        cmocka_unit_test(a_plane_group_past_the_budget_is_an_error_in_every_thread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
