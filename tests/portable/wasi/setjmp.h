/* WASI has no <setjmp.h>. cmocka jumps only to leave a test that fails or is skipped, so with this
 * substitute such a test ends its program, which tests/run counts as a failure. */
#ifndef TESTS_PORTABLE_WASI_SETJMP_H
#define TESTS_PORTABLE_WASI_SETJMP_H

#include <stdlib.h>

typedef int jmp_buf[1];

#define setjmp(buffer) 0
#define longjmp(buffer, value) abort()

#endif
