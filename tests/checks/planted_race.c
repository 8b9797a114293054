/* Two jobs of one group write the same non-atomic word, one after the other. ThreadSanitizer must
 * report it: if it does not, the pool is ordering its jobs by accident, and hides real races too.
 */
#include <stdatomic.h>
#include <stdlib.h>

#include "jobs/pool.h"

typedef struct race_data {
    atomic_uint turn; /* The turn is relaxed, so that it orders nothing. */
    _Alignas(SL_CACHE_LINE) uint64_t word;
} race_data;

static void wait_for_turn(race_data *data, uint32_t turn)
{
    while (atomic_load_explicit(&data->turn, memory_order_relaxed) != turn) {
    }
}

static void pass_turn(race_data *data)
{
    atomic_fetch_add_explicit(&data->turn, 1, memory_order_relaxed);
}

/* Worker 1 writes the word, and then claims another job. Only after that does the calling thread
 * claim the job in which it writes. So if claiming a job ordered memory, it would hide the race. */
static void take_turns(void *context, uint32_t job, uint32_t worker)
{
    (void)job;
    static _Thread_local uint32_t jobs_done;
    race_data *data = context;
    bool first_job = jobs_done++ == 0;
    if (worker == 1 && first_job) {
        wait_for_turn(data, 1);
        data->word++;
    } else if (worker == 1) {
        pass_turn(data);
        wait_for_turn(data, 3);
    } else if (first_job) {
        pass_turn(data);
        wait_for_turn(data, 2);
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
    race_data data = {0};
    sl_pool_run(pool, 2, 4, take_turns, &data, SL_WAIT_HELPING);
    sightline_pool_destroy(pool);
    return EXIT_SUCCESS;
}
