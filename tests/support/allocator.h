/* An allocator for tests. It counts calls and bytes, fails on request, and fills new blocks with
 * junk so that a read of uninitialized memory shows. */
#ifndef TESTS_SUPPORT_ALLOCATOR_H
#define TESTS_SUPPORT_ALLOCATOR_H

#include <stdatomic.h>

#include <sightline/common.h>

/* The struct starts as all zero, and must outlive its blocks. Any thread may allocate. */
typedef struct counting_allocator {
    atomic_uint_fast64_t calls; /* This counts all allocations, including refused ones. */
    atomic_uint_fast64_t refusals;
    atomic_uint_fast64_t live_bytes;
    atomic_uint_fast64_t wrong_sizes; /* This counts releases that gave the wrong size. */
    atomic_uint_fast64_t refuse_from, refuse_until; /* This range of calls is refused. */
} counting_allocator;

/* Returns the callbacks to put in the library's options. */
sightline_allocator counting_allocator_use(counting_allocator *counter);

/* Grants the next `granted` calls, refuses the `refused` calls after those, then grants again.
 * (0, 0) ends all refusing, and (0, UINT32_MAX) refuses from now on. */
void counting_allocator_refuse(counting_allocator *counter, uint64_t granted, uint32_t refused);

/* Asserts that everything was released, each block with its own size. */
void assert_all_released(counting_allocator *counter);

#endif
