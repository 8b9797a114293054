/* Data passes between threads at three points, and each has a sanitizer channel of its own:
 *   table->used    passes an entry of the table from its last owner to its next;
 *   group->run     passes the input from the owner to the helpers, when it offers the vacancies;
 *   group->ranges  passes the results from the helpers to the owner, when they leave.
 * Every other atomic here is relaxed, because it hands out a number or is only a hint. In
 * particular a claim orders nothing, so ThreadSanitizer reports a race between two jobs of one
 * group. */
#include "jobs/job_group.h"

#include "base/bitset.h"
#include "jobs/handoff.h"

/* These are the two halves of sl_job_group.helpers. */
enum { ONE_VACANCY = 1 << 16, AT_WORK_MASK = ONE_VACANCY - 1 };

static sl_job_group *claim_free_entry(sl_group_table *table)
{
    uint64_t used = ck_pr_load_64(&table->used);
    while (used != UINT64_MAX) {
        uint32_t entry = sl_lowest_bit(~used);
        if (ck_pr_cas_64_value(&table->used, used, used | sl_bit(entry), &used)) {
            sl_handoff_acquire(&table->used);
            return &table->groups[entry];
        }
    }
    return NULL;
}

sl_job_group *sl_group_open(sl_group_table *table, sl_job_range ranges[SL_MAX_JOB_RANGES],
                            uint32_t worker_count, uint32_t job_count, sl_group_function *run,
                            void *context, bool outermost)
{
    SL_ASSERT(worker_count > 1 && worker_count <= job_count && worker_count <= AT_WORK_MASK);
    sl_job_group *group = claim_free_entry(table);
    if (group == NULL) {
        return NULL;
    }
    SL_ASSERT(ck_pr_load_32(&group->helpers) == 0);
    uint64_t serial = outermost ? 0 : ck_pr_faa_64(&table->last_serial, 1) + 1;
    group->run = run;
    group->context = context;
    group->job_count = job_count;
    group->worker_count = worker_count;
    group->fuzz_seed = (uint32_t)sl_fuzz_random();
    group->float_env = sl_float_env_get();
    group->ranges = ranges;
    uint32_t range_count = sl_min_u32(worker_count, SL_MAX_JOB_RANGES);
    for (uint32_t i = 0; i < range_count; i++) {
        sl_range jobs = sl_split_range(job_count, range_count, i);
        ck_pr_store_64(&ranges[i].next, jobs.begin);
        ranges[i].end = jobs.end;
    }
    ck_pr_store_64(&group->serial, serial);
    sl_handoff_release(&group->run);
    ck_pr_store_32(&group->helpers, (worker_count - 1) * ONE_VACANCY);
    return group;
}

void sl_group_close(sl_group_table *table, sl_job_group *group)
{
    SL_ASSERT(ck_pr_load_32(&group->helpers) == 0);
    sl_handoff_acquire(&group->ranges);
    sl_handoff_release(&table->used);
    ck_pr_and_64(&table->used, ~sl_bit((size_t)(group - table->groups)));
}

uint32_t sl_group_vacancies(const sl_group_table *table)
{
    uint32_t vacancies = 0;
    for (uint64_t used = ck_pr_load_64(&table->used); used != 0; used &= used - 1) {
        vacancies += ck_pr_load_32(&table->groups[sl_lowest_bit(used)].helpers) / ONE_VACANCY;
    }
    return vacancies;
}

/* The entry may hold another group by the time of the exchange. That does no harm: the caller then
 * joins that group, and it has read nothing else of the old one. */
static bool try_join(sl_job_group *group, uint32_t *worker)
{
    uint32_t helpers = ck_pr_load_32(&group->helpers);
    while (helpers >= ONE_VACANCY) {
        if (ck_pr_cas_32_value(&group->helpers, helpers, helpers - ONE_VACANCY + 1, &helpers)) {
            sl_handoff_acquire(&group->run);
            *worker = group->worker_count - helpers / ONE_VACANCY;
            return true;
        }
    }
    return false;
}

sl_job_group *sl_group_join(sl_group_table *table, uint64_t min_serial, uint32_t *worker)
{
    for (uint64_t used = ck_pr_load_64(&table->used); used != 0; used &= used - 1) {
        sl_job_group *group = &table->groups[sl_lowest_bit(used)];
        if (ck_pr_load_64(&group->serial) >= min_serial && try_join(group, worker)) {
            return group;
        }
    }
    return NULL;
}

void sl_group_work(sl_job_group *group, uint32_t worker, const uint32_t *while_set)
{
    SL_ASSERT(worker < group->worker_count);
    /* The members are copied, because each helper that joins or leaves evicts their cache line. */
    sl_group_function *run = group->run;
    void *context = group->context;
    sl_job_range *ranges = group->ranges;
    uint32_t range_count = sl_min_u32(group->worker_count, SL_MAX_JOB_RANGES);
    uint32_t job_count = group->job_count;
    uint32_t fuzz_seed = group->fuzz_seed;
    for (uint32_t emptied = 0; emptied < range_count;) {
        if (while_set != NULL && ck_pr_load_32(while_set) == 0) {
            return;
        }
        sl_job_range *range = &ranges[(worker + emptied) % range_count];
        uint64_t job = ck_pr_load_64(&range->next);
        if (job < range->end && (job = ck_pr_faa_64(&range->next, 1)) < range->end) {
            sl_fuzz_pause();
            run(context, sl_fuzz_job_order((uint32_t)job, job_count, fuzz_seed), worker);
        } else {
            emptied++;
        }
    }
    ck_pr_and_32(&group->helpers, AT_WORK_MASK);
}

bool sl_group_leave(sl_job_group *group)
{
    sl_handoff_release(&group->ranges);
    uint32_t before = ck_pr_faa_32(&group->helpers, UINT32_MAX);
    SL_ASSERT((before & AT_WORK_MASK) > 0);
    return before == 1;
}
