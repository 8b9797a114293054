/* The shared counters, from real threads, against plain integers. */
#include "fog/coverage/atomic_count.h"
#include "fog/reference_tile.h"
#include "support/testing.h"

#include <pthread.h>
#include <stdlib.h>

enum { THREADS = 4, TILES = 2, CHANGES = 2500 };

typedef struct hand {
    sl_block_delta changes[CHANGES];
    size_t flush_every;
    sl_memory *memory;
    pthread_barrier_t *start;
    sightline_status status;
} hand;

typedef struct yard {
    sl_memory memory;
    counted_tile tiles[TILES];
    hand hands[THREADS];
} yard;

static yard *yard_open(int32_t count)
{
    yard *self = zeroed(1, sizeof *self);
    self->memory = unlimited_memory();
    for (size_t i = 0; i < TILES; i++) {
        tile_open(&self->tiles[i], &self->memory, count);
    }
    return self;
}

static void yard_close(yard *self)
{
    for (size_t i = 0; i < TILES; i++) {
        tile_close(&self->tiles[i], &self->memory);
    }
    assert_int_equal(self->memory.total, 0);
    free(self);
}

static void *count_changes(void *argument)
{
    hand *self = argument;
    sl_crowd crowd = {0};
    pthread_barrier_wait(self->start);
    self->status = SIGHTLINE_OK;
    for (size_t i = 1; i <= CHANGES && self->status == SIGHTLINE_OK; i++) {
        self->status = sl_crowd_count(&crowd, &self->changes[i - 1], self->memory);
        if (self->status == SIGHTLINE_OK && (i % self->flush_every == 0 || i == CHANGES)) {
            self->status = sl_crowd_flush(&crowd, self->memory);
        }
    }
    return NULL;
}

static void count_together(yard *self, size_t flush_every)
{
    pthread_barrier_t start;
    pthread_t threads[THREADS];
    assert_int_equal(pthread_barrier_init(&start, NULL, THREADS), 0);
    for (size_t i = 0; i < THREADS; i++) {
        self->hands[i].flush_every = flush_every;
        self->hands[i].memory = &self->memory;
        self->hands[i].start = &start;
        assert_int_equal(pthread_create(&threads[i], NULL, count_changes, &self->hands[i]), 0);
    }
    for (size_t i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    }
    pthread_barrier_destroy(&start);
}

static void assert_counted_together(yard *self, size_t flush_every)
{
    count_together(self, flush_every);
    for (const hand *each = self->hands; each < self->hands + THREADS; each++) {
        assert_ok(each->status);
        for (size_t i = 0; i < CHANGES; i++) {
            tile_expect(&self->tiles[each->changes[i].team_sense], &each->changes[i]);
        }
    }
    for (size_t i = 0; i < TILES; i++) {
        assert_tile_counts(&self->tiles[i]);
    }
}

/* Every change is to the first block. In its first row, all cells change. */
static void deal_one_block(yard *self, size_t thread, uint32_t down, rng *random)
{
    for (size_t i = 0; i < CHANGES; i++) {
        sl_block_delta *change = &self->hands[thread].changes[i];
        *change = (sl_block_delta){
            {UINT32_MAX, random_bits(random)}, {down, down}, .tile = self->tiles[0].tile};
    }
}

static void reverse(hand *self)
{
    for (size_t i = 0; i < CHANGES; i++) {
        for (size_t row = 0; row < SL_BLOCK_ROWS; row++) {
            self->changes[i].down[row] ^= UINT32_MAX;
        }
    }
}

static void more_changes_than_a_sum_holds_carry_into_new_digits_and_borrow_back(void **state)
{
    (void)state;
    _Static_assert(CHANGES > 1 << (SL_SUM_PLANES - 1), "a sum must fill up");
    rng random = rng_for_test(1);
    yard *self = yard_open(0);
    for (size_t i = 0; i < THREADS; i++) {
        deal_one_block(self, i, 0, &random);
    }
    assert_counted_together(self, CHANGES);
    assert_int_equal(sl_tile_counter(self->tiles[0].tile, 0, 0), THREADS * CHANGES);
    assert_non_null(self->tiles[0].tile->higher[2]);
    assert_null(self->tiles[0].tile->higher[3]);

    for (size_t i = 0; i < THREADS; i++) {
        reverse(&self->hands[i]);
    }
    assert_counted_together(self, CHANGES);
    assert_int_equal(sl_tile_counter(self->tiles[0].tile, 0, 0), 0);
    yard_close(self);
}

/* Half of the threads take back what the others add, and may well be first. */
static void a_borrow_may_overtake_the_carry_that_pays_for_it(void **state)
{
    (void)state;
    const int32_t starts[] = {0, 15, 65535};
    for (size_t round = 0; round < COUNT_OF(starts); round++) {
        rng random = rng_for_test(2 + round);
        yard *self = yard_open(starts[round]);
        for (size_t i = 0; i < THREADS; i++) {
            rng same = random;
            deal_one_block(self, i, i % 2 == 0 ? UINT32_MAX : 0, &same);
        }
        assert_counted_together(self, 1 + round);
        assert_int_equal(sl_tile_counter(self->tiles[0].tile, 0, 0), starts[round]);
        yard_close(self);
    }
}

static void blocks_that_push_each_other_out_of_the_sums_count_right(void **state)
{
    (void)state;
    rng random = rng_for_test(5);
    yard *self = yard_open(4096);
    for (size_t i = 0; i < (size_t)THREADS * CHANGES; i++) {
        sl_block_delta *change = &self->hands[i % THREADS].changes[i / THREADS];
        change->team_sense = (uint16_t)rng_below(&random, TILES);
        change->tile = self->tiles[change->team_sense].tile;
        change->column = (uint16_t)rng_below(&random, 2);
        change->row = (uint16_t)rng_below(&random, 8);
        for (size_t row = 0; row < SL_BLOCK_ROWS; row++) {
            change->cells[row] = random_bits(&random);
            change->down[row] = random_bits(&random);
        }
    }
    assert_counted_together(self, CHANGES);
    yard_close(self);
}

static void a_digit_past_the_budget_is_an_error_in_every_thread(void **state)
{
    (void)state;
    rng random = rng_for_test(6);
    yard *self = yard_open(0);
    self->memory.budget = self->memory.total;
    for (size_t i = 0; i < THREADS; i++) {
        deal_one_block(self, i, 0, &random);
    }
    count_together(self, CHANGES);
    for (size_t i = 0; i < THREADS; i++) {
        assert_status(self->hands[i].status, SIGHTLINE_ERROR_BUDGET);
    }
    yard_close(self);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(more_changes_than_a_sum_holds_carry_into_new_digits_and_borrow_back),
        cmocka_unit_test(a_borrow_may_overtake_the_carry_that_pays_for_it),
        cmocka_unit_test(blocks_that_push_each_other_out_of_the_sums_count_right),
        cmocka_unit_test(a_digit_past_the_budget_is_an_error_in_every_thread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
