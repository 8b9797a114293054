#include "jobs/meeting.h"

#include <stdlib.h>

#include "jobs/clock.h"
#include "support/testing.h"

sightline_pool *pool_of(uint32_t threads)
{
    sightline_pool_options options = sightline_pool_defaults();
    options.threads = threads;
    sightline_pool *pool = NULL;
    assert_ok(sightline_pool_create(&options, &pool));
    return pool;
}

uint32_t count_up(atomic_uint *counter)
{
    return atomic_fetch_add_explicit(counter, 1, memory_order_relaxed);
}

bool wait_for(atomic_uint *counter, uint32_t value)
{
    uint64_t deadline = sl_now_ns() + UINT64_C(60000000000);
    while (atomic_load_explicit(counter, memory_order_relaxed) < value) {
        if (sl_now_ns() > deadline) {
            return false;
        }
        sl_sleep_ns(value > 16 ? 5000000 : 100000);
    }
    return true;
}

typedef struct meeting {
    uint32_t threads;
    atomic_uint arrived;
    bool met[SIGHTLINE_MAX_THREADS];
} meeting;

static void attend(void *context, uint32_t job, uint32_t worker)
{
    (void)job;
    meeting *room = context;
    count_up(&room->arrived);
    room->met[worker] = wait_for(&room->arrived, room->threads);
}

bool all_meet(sightline_pool *pool, uint32_t threads)
{
    meeting room = {.threads = threads};
    sl_pool_run(pool, threads, threads, attend, &room);
    bool all = true;
    for (uint32_t worker = 0; worker < threads; worker++) {
        all = all && room.met[worker];
    }
    return all;
}

typedef struct tally {
    uint32_t *values;
    uint32_t jobs_of[SIGHTLINE_MAX_THREADS];
} tally;

static void raise_value(void *context, uint32_t job, uint32_t worker)
{
    tally *work = context;
    work->values[job] += job + 1;
    work->jobs_of[worker]++;
}

bool round_is_sound(sightline_pool *pool, uint32_t width, uint32_t count)
{
    tally work = {.values = zeroed(count + 1, sizeof *work.values)};
    for (uint32_t job = 0; job < count; job++) {
        work.values[job] = 7 * job;
    }
    sl_pool_run(pool, width, count, raise_value, &work);
    bool sound = work.values[count] == 0;
    for (uint32_t job = 0; job < count; job++) {
        sound = sound && work.values[job] == 8 * job + 1;
    }
    uint32_t jobs = 0;
    for (uint32_t worker = 0; worker < width; worker++) {
        jobs += work.jobs_of[worker];
    }
    free(work.values);
    return sound && jobs == count;
}
