/* Test helpers that run the sightline command as a user does: from a shell, in a temporary
 * folder. */
#ifndef TESTS_CLI_SHELL_H
#define TESTS_CLI_SHELL_H

#include "platform/compiler.h"
#include "support/testing.h"

#include <stdio.h>

#define EVENTS_HEADER "frame,team,event,actor,other,x,y\n"

/* These functions are the setup and the teardown of a cmocka group. The first creates the temporary
 * folder and makes it the working directory, and the second removes it. */
int enter_scratch(void **state);
int leave_scratch(void **state);

#define RUN_IN_SCRATCH(tests) cmocka_run_group_tests(tests, enter_scratch, leave_scratch)

/* This struct holds the exit status, standard output and standard error of a shell line. The texts
 * are valid until the next line is run. */
typedef struct outcome {
    int status;
    const char *out, *err;
} outcome;

/* Runs one line in /bin/sh. The line may use `sightline`, $PROJECT (the source tree) and $DATA (the
 * folder of real maps). It may also use `confined`, which runs `sightline` on one thread in 256 MB
 * of address space. Sanitizer builds need more, so they run without that limit. */
outcome shell(const char *format, ...) SL_PRINTF_LIKE(1);

/* Runs a line, fails the test unless it succeeds, and returns its standard output. */
const char *output_of(const char *format, ...) SL_PRINTF_LIKE(1);

/* Runs a line, and fails the test unless it exits with `status` and prints `message` to standard
 * error. */
void assert_fails(const char *line, int status, const char *message);
void assert_contains(const char *text, const char *part);

void write_text(const char *path, const char *text);
FILE *create_file(const char *path);

/* Returns the contents of a file. The caller frees them. */
char *read_text(const char *path);

/* Returns the path of a file in the folder of real maps and matches, or skips the test if that
 * folder is absent. The path is valid until the next call. */
const char *data_path(const char *name);

#endif
