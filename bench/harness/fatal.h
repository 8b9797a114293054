/* A benchmark has no use for half a result: each of these ends the suite on failure. */
#ifndef BENCH_HARNESS_FATAL_H
#define BENCH_HARNESS_FATAL_H

#include "cli/common/array.h"
#include "platform/compiler.h"

#include <sightline/common.h>

SL_PRINTF_LIKE(1) _Noreturn void give_up(const char *format, ...);

void must(sightline_status status, const char *doing);

/* Zeroed. */
void *must_allocate(size_t count, size_t size);

/* Makes room for `needed` items, keeping those that are there. */
void *must_reserve(void *items, size_t *capacity, size_t needed, size_t size);

#endif
