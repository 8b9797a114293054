/* Two jobs of one group write the same plain word, one after the other. ThreadSanitizer must report
 * it: if it does not, the pool is ordering its jobs by accident, and hides real races too. */
#include <stdatomic.h>
#include <stdlib.h>

#include "jobs/pool.h"

typedef struct shared {
    atomic_uint turn; /* The turn is relaxed, so that it orders nothing. */
    _Alignas(SL_CACHE_LINE) uint64_t word;
} shared;

static void await_turn(shared *data, uint32_t turn)
{
    while (atomic_load_explicit(&data->turn, memory_order_relaxed) != turn) {
    }
}

static void pass_turn(shared *data)
{
    atomic_fetch_add_explicit(&data->turn, 1, memory_order_relaxed);
}

/* The helper writes and then claims another job; only after that does the caller claim the job in
 * which it writes. So a claim that ordered anything would hide the race. */
static void take_turns(void *context, uint32_t job, uint32_t worker)
{
    (void)job;
    static _Thread_local uint32_t jobs_done;
    shared *data = context;
    bool first_job = jobs_done++ == 0;
    if (worker == 1 && first_job) {
        await_turn(data, 1);
        data->word++;
    } else if (worker == 1) {
        pass_turn(data);
        await_turn(data, 3);
    } else if (first_job) {
        pass_turn(data);
        await_turn(data, 2);
    } else {
        data->word++;
        pass_turn(data);
    }
}

int main(void)
{
    sightline_pool_options options = sightline_pool_defaults();
    options.threads = 2;
    sightline_pool *pool = NULL;
    if (sightline_pool_create(&options, &pool) != SIGHTLINE_OK) {
        return EXIT_FAILURE;
    }
    shared data = {0};
    sl_pool_run(pool, 2, 4, take_turns, &data, SL_WAIT_HELPING);
    sightline_pool_destroy(pool);
    return EXIT_SUCCESS;
}
