/* Output files that are whole or absent. A regular file is written under another name and renamed
 * at the end; a pipe or a device is written as it is; a symbolic link is followed. */
#ifndef CLI_COMMON_OUTPUT_H
#define CLI_COMMON_OUTPUT_H

#include "cli/common/error.h"

#include <stdio.h>

typedef struct output_file {
    FILE *stream;
    const char *name;         /* for messages */
    char *target, *temporary; /* NULL if it is written in place */
} output_file;

/* Once, from main: makes a closed pipe or a size limit fail the write, and makes an interrupt
 * remove the temporary files before it ends the process. */
void output_handle_signals(void);

/* `path` is "-" for standard output, and must outlive the output. */
bool output_open(output_file *self, const char *path, cli_error *error);

/* Whether every write so far went well. Call it right after writing, while errno has the cause. */
bool output_check(const output_file *self, cli_error *error);

/* Gets all bytes onto the disk. With several outputs, flush them all before committing any. */
bool output_flush(output_file *self, cli_error *error);

/* Flushes, and puts the file in its place. */
bool output_commit(output_file *self, cli_error *error);

/* Always the last call, also on an all-zero output. Throws away what was not committed. */
void output_close(output_file *self);

/* Whether writing to `path` would replace the regular file at `other`, which need not exist yet. */
bool output_would_overwrite(const char *path, const char *other);

#endif
