/* An allocator that counts, fails on request, and fills what it hands out with junk. */
#ifndef TESTS_SUPPORT_ALLOCATOR_H
#define TESTS_SUPPORT_ALLOCATOR_H

#include <stdatomic.h>

#include <sightline/common.h>

/* Start from all zero. Any thread may allocate. */
typedef struct counting_allocator {
    atomic_uint_fast64_t calls; /* to allocate, the refused ones too */
    atomic_uint_fast64_t refusals;
    atomic_uint_fast64_t live_bytes;
    atomic_uint_fast64_t wrong_sizes; /* releases with another size than was asked for */
    atomic_uint_fast64_t refuse_from, refuse_until;
} counting_allocator;

sightline_allocator counting_allocator_use(counting_allocator *counter);

/* Grants the next `granted` calls, refuses the `refused` calls after those, then grants again.
 * (0, 0) ends all refusing, and (0, UINT32_MAX) refuses from now on. */
void counting_allocator_refuse(counting_allocator *counter, uint64_t granted, uint32_t refused);

/* Asserts that everything was released, each block with its own size. */
void assert_all_released(counting_allocator *counter);

#endif
