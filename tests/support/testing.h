/* Includes cmocka after the headers that it needs, and adds assertions and helpers for all tests.
 */
#ifndef TESTS_SUPPORT_TESTING_H
#define TESTS_SUPPORT_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <sightline/common.h>
#include <sightline/pairs.h>

/* If `call` is a public call, and not a status that was kept, a failure must set the last error. */
#define assert_status(call, status) \
    assert_int_equal((forget_last_error(), check_last_error(#call, call)), (status))
#define assert_ok(call) assert_status(call, SIGHTLINE_OK)

/* Compares two ghosts up to the end of their last member, since padding holds no defined value. */
#define assert_ghost_equal(ghost_type, a, b)                                               \
    do {                                                                                   \
        assert_memory_equal((a), (b), offsetof(ghost_type, height) + sizeof((a)->height)); \
        assert_int_equal((a)->type, (b)->type);                                            \
    } while (0)

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* assert_status uses these two. The second fails the test if a status other than SIGHTLINE_OK has
 * come without a text since the first, and otherwise returns the status. */
void forget_last_error(void);
sightline_status check_last_error(const char *call, sightline_status status);

/* Returns zeroed memory that the caller frees. Aborts if there is no memory. */
void *zeroed(size_t count, size_t size);

/* Grows an array of `count` items so that one more fits, and returns its new address. The array
 * must be NULL or a result of this function. Aborts if there is no memory. */
void *room_for_one_more(void *array, size_t count, size_t size);

/* Returns the integer in an environment variable, or `fallback` if it is not set. */
uint64_t number_from_environment(const char *name, uint64_t fallback);

/* This line-of-sight callback sets no direction to false, so the pairs are those in range. */
void block_nothing(void *context, sightline_pair_check *checks, size_t count, uint32_t worker);

#endif
