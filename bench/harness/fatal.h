/* These functions print a message and end the suite's process on failure, since a partial result
 * of a benchmark is of no use. */
#ifndef BENCH_HARNESS_FATAL_H
#define BENCH_HARNESS_FATAL_H

#include "cli/common/array.h"
#include "platform/compiler.h"

#include <sightline/common.h>

SL_PRINTF_LIKE(1) _Noreturn void fatal(const char *format, ...);

/* Ends the process unless the status is SIGHTLINE_OK. `action` names the call in the message. */
void must_succeed(sightline_status status, const char *action);

/* Returns zeroed memory, which the caller frees. */
void *must_allocate(size_t count, size_t size);

/* Grows an array to hold `needed` items, keeps its contents, and returns its new address. */
void *must_reserve(void *items, size_t *capacity, size_t needed, size_t size);

#endif
