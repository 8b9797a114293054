/* cmocka, after the headers that it needs, and the assertions that every test uses. */
#ifndef TESTS_SUPPORT_TESTING_H
#define TESTS_SUPPORT_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <sightline/common.h>

#define assert_status(call, status) assert_int_equal((call), (status))
#define assert_ok(call) assert_status(call, SIGHTLINE_OK)

/* Compares two ghosts up to the end of their last member, since padding holds no defined value. */
#define assert_ghost_equal(type, a, b) \
    assert_memory_equal((a), (b), offsetof(type, height) + sizeof((a)->height))

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Zeroed memory for `free`. Ends the program if there is none. */
void *zeroed(size_t count, size_t size);

/* Returns `array`, which holds `count` items and came from here or is NULL, with room for one
 * more. Ends the program if there is no memory. */
void *room_for_one_more(void *array, size_t count, size_t size);

/* The whole number in an environment variable, or `fallback` if it is not set. */
uint64_t number_from_environment(const char *name, uint64_t fallback);

#endif
