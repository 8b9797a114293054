#include "cli/bench/tune_table.h"

#include "platform/assert.h"

#include <math.h>
#include <stdio.h>

/* A gain below this factor may be noise, and is not worth another core. */
static const double NOISE_FACTOR = 1.05;

double trial_efficiency(const trial *trials, size_t count, size_t index)
{
    SL_ASSERT(index < count);
    const trial *own = &trials[index];
    const trial *base = own;
    for (size_t i = 0; i < count; i++) {
        if (trials[i].job_size == own->job_size && trials[i].threads < base->threads) {
            base = &trials[i];
        }
    }
    return base->median_ns * base->threads / (fmax(own->median_ns, 1) * own->threads);
}

static bool is_preferred(const trial *one, const trial *other)
{
    return one->threads != other->threads ? one->threads < other->threads
                                          : one->p99_ns < other->p99_ns;
}

size_t trials_choose(const trial *trials, size_t count)
{
    SL_ASSERT(count > 0);
    size_t chosen = 0;
    for (size_t i = 1; i < count; i++) {
        if (trials[i].median_ns < trials[chosen].median_ns) {
            chosen = i;
        }
    }
    double good_enough = trials[chosen].median_ns * NOISE_FACTOR;
    for (size_t i = 0; i < count; i++) {
        if (trials[i].median_ns <= good_enough && is_preferred(&trials[i], &trials[chosen])) {
            chosen = i;
        }
    }
    return chosen;
}

void trials_print(const trial *trials, size_t count)
{
    size_t chosen = trials_choose(trials, count);
    puts("threads  job size   median ms      p99 ms  efficiency");
    for (size_t i = 0; i < count; i++) {
        printf("%7u %9u %11.4f %11.4f %10.0f%%%s\n", trials[i].threads, trials[i].job_size,
               trials[i].median_ns / 1e6, trials[i].p99_ns / 1e6,
               100 * trial_efficiency(trials, count, i), i == chosen ? "  <- chosen" : "");
    }
    printf("\nThe fewest threads whose median is within 5%% of the best:\n"
           "  flags    --threads %u --job-size %u\n"
           "  options  options.threads = %u; options.job_size = %u;\n",
           trials[chosen].threads, trials[chosen].job_size, trials[chosen].threads,
           trials[chosen].job_size);
}
