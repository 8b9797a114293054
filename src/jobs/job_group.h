/* A job group is one parallel-for in flight. Its owner, the thread that opened it, is worker 0.
 * Other threads join it as helpers and claim its jobs, all without a lock. Each pool has one table
 * of groups. Nothing here waits or wakes a thread: pool.c does that.
 *
 * An outermost group is one whose jobs open groups of their own, as each job of
 * sightline_worlds_step steps a whole world. Only its owner and idle workers run its jobs. A thread
 * that is waiting for another group does not, because it would nest one such job inside another on
 * its stack. */
#ifndef SL_JOBS_JOB_GROUP_H
#define SL_JOBS_JOB_GROUP_H

#include "platform/compiler.h"
#include "platform/float_env.h"

#include <stdbool.h>
#include <stdint.h>

/* Runs one job. `worker` is below the group's worker count, and no two threads in a group have the
 * same one. */
typedef void sl_group_function(void *context, uint32_t job, uint32_t worker);

/* A group's jobs are split into one range for each worker. A worker starts with its own range, and
 * then steals from the others. So claims seldom contend, and from phase to phase and frame to frame
 * a worker mostly gets the data that its cache already holds. */
typedef struct sl_job_range {
    _Alignas(SL_CACHE_LINE) uint64_t next; /* Workers claim jobs by an atomic increment. */
    uint32_t end;
} sl_job_range;

enum { SL_MAX_JOB_RANGES = 32 };

typedef struct sl_job_group {
    /* This atomic word counts the vacancies for helpers in its high half, and the helpers at work
     * in its low half. Once the owner has run out of jobs, 0 means that every job is done. */
    _Alignas(SL_CACHE_LINE) uint32_t helpers;
    uint64_t serial; /* This atomic number is greater for a later group, or 0 if it is outermost. */
    /* The owner writes the rest before it offers vacancies. Helpers read it after they join. */
    sl_group_function *run;
    void *context;
    sl_job_range *ranges;
    uint32_t job_count, worker_count, fuzz_seed;
    sl_float_env float_env; /* Helpers run the jobs in the owner's environment. */
} sl_job_group;

enum { SL_MAX_JOB_GROUPS = 64 };

/* A zeroed table is empty. Its first two members are atomic. */
typedef struct sl_group_table {
    uint64_t used; /* Each open group has its bit set. */
    uint64_t last_serial;
    sl_job_group groups[SL_MAX_JOB_GROUPS];
} sl_group_table;

/* Opens a group with worker_count - 1 vacancies, or returns NULL if the table is full. `ranges`
 * must last until the group is closed. */
sl_job_group *sl_group_open(sl_group_table *table, sl_job_range ranges[SL_MAX_JOB_RANGES],
                            uint32_t worker_count, uint32_t job_count, sl_group_function *run,
                            void *context, bool outermost);

/* The owner closes its group after sl_group_work, once it has seen `helpers` at 0. */
void sl_group_close(sl_group_table *table, sl_job_group *group);

/* Returns the vacancies in all groups. The number may be out of date by the time it is returned. */
uint32_t sl_group_vacancies(const sl_group_table *table);

/* Fills a vacancy in a group whose serial is at least `min_serial`, and stores the caller's worker
 * index. Returns NULL if there is no such vacancy. The group may be replaced by another between the
 * test and the join. */
sl_job_group *sl_group_join(sl_group_table *table, uint64_t min_serial, uint32_t *worker);

/* Runs jobs until none is left to claim, and then withdraws the vacancies. If `while_set` is not
 * NULL, the call also returns as soon as that atomic word is 0. */
void sl_group_work(sl_job_group *group, uint32_t worker, const uint32_t *while_set);

/* A helper leaves after sl_group_work. Returns true if that brought `helpers` to 0. */
bool sl_group_leave(sl_job_group *group);

#endif
