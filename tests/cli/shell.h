/* Runs the command as a user does: from a shell, in a scratch folder. */
#ifndef TESTS_CLI_SHELL_H
#define TESTS_CLI_SHELL_H

#include "support/testing.h"

#include <stdio.h>

#define EVENTS_HEADER "frame,team,event,actor,other,x,y\n"

/* The setup and teardown of a group: make the folder and go there, and remove it again. */
int enter_scratch(void **state);
int leave_scratch(void **state);

#define RUN_IN_SCRATCH(tests) cmocka_run_group_tests(tests, enter_scratch, leave_scratch)

/* The texts last until the next call. */
typedef struct outcome {
    int status;
    const char *out, *err;
} outcome;

/* The line may use `sightline`, $PROJECT and $DATA, and `confined`, which is `sightline` within
 * 256 MB of address space where no sanitizer needs more. */
outcome shell(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Fails unless the line succeeds. Returns its standard output. */
const char *output_of(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Fails unless the line ends with that status and has `message` in its standard error. */
void assert_fails(const char *line, int status, const char *message);
void assert_contains(const char *text, const char *part);

void write_text(const char *path, const char *text);
FILE *create_file(const char *path);

/* For `free`. */
char *read_text(const char *path);

/* Skips the test if the folder of real maps and matches is absent. The text lasts until the next
 * call. */
const char *data_path(const char *name);

#endif
