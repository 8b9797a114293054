#include "cli/bench/tune_table.h"

#include <math.h>
#include <stdio.h>

/* A smaller gain than this is as likely to be noise, and is not worth a core. */
static const double AS_GOOD = 1.05;

double trial_efficiency(const trial *all, size_t count, size_t index)
{
    const trial *own = &all[index];
    const trial *base = own;
    for (size_t i = 0; i < count; i++) {
        if (all[i].job_size == own->job_size && all[i].threads < base->threads) {
            base = &all[i];
        }
    }
    return base->median_ns * base->threads / (fmax(own->median_ns, 1) * own->threads);
}

static bool is_preferred(const trial *one, const trial *other)
{
    return one->threads != other->threads ? one->threads < other->threads
                                          : one->p99_ns < other->p99_ns;
}

size_t trials_choose(const trial *all, size_t count)
{
    size_t chosen = 0;
    for (size_t i = 1; i < count; i++) {
        if (all[i].median_ns < all[chosen].median_ns) {
            chosen = i;
        }
    }
    double good_enough = all[chosen].median_ns * AS_GOOD;
    for (size_t i = 0; i < count; i++) {
        if (all[i].median_ns <= good_enough && is_preferred(&all[i], &all[chosen])) {
            chosen = i;
        }
    }
    return chosen;
}

void trials_print(const trial *all, size_t count)
{
    size_t chosen = trials_choose(all, count);
    puts("threads  job size   median ms      p99 ms  efficiency");
    for (size_t i = 0; i < count; i++) {
        printf("%7u %9u %11.4f %11.4f %10.0f%%%s\n", all[i].threads, all[i].job_size,
               all[i].median_ns / 1e6, all[i].p99_ns / 1e6, 100 * trial_efficiency(all, count, i),
               i == chosen ? "  <- chosen" : "");
    }
    printf("\nThe fewest threads whose median is within 5%% of the best:\n"
           "  flags    --threads %u --job-size %u\n"
           "  options  options.threads = %u; options.job_size = %u;\n",
           all[chosen].threads, all[chosen].job_size, all[chosen].threads, all[chosen].job_size);
}
