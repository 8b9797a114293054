/* Output files that are replaced atomically, so that a failed run never leaves a partial file. A
 * regular file is written under a temporary name and renamed by output_commit. A pipe or a device
 * is written directly, and a symbolic link is followed. The caller owns the output_file, which owns
 * its stream and its temporary file until output_close. */
#ifndef CLI_COMMON_OUTPUT_H
#define CLI_COMMON_OUTPUT_H

#include "cli/common/error.h"

#include <stdio.h>

/* This says how output_commit put a file in its place, and so how to undo that. */
typedef enum commit_kind {
    COMMIT_NONE,
    COMMIT_CREATED,   /* There was no old file. */
    COMMIT_EXCHANGED, /* The old file has the temporary name until output_close. */
    COMMIT_REPLACED   /* The file system cannot exchange names, so the old file is gone. */
} commit_kind;

typedef struct output_file {
    FILE *stream;
    const char *name; /* Error messages call the file by this name. */
    /* These are the final path and the temporary path. Both are NULL for a direct write. */
    char *target, *temporary;
    bool is_terminal;
    commit_kind committed;
} output_file;

/* Installs the signal handlers; main calls it once. A closed pipe or a file size limit then fails
 * the write instead of ending the process, and an interrupt removes the temporary files. */
void output_handle_signals(void);

/* Ignores interrupts from now on. A run calls it before it replaces its first file, so that it
 * cannot be stopped with only some of them replaced. */
void output_ignore_interrupts(void);

/* Fills each standard descriptor that the parent closed, so that no file can get its number and
 * receive the messages. Using such a descriptor still fails. main calls this function first. */
bool output_reserve_standard_descriptors(cli_error *error);

/* Opens `path` for writing, or standard output if it is "-". The path must outlive the output. */
bool output_open(output_file *output, const char *path, cli_error *error);

/* Returns whether every write so far succeeded. Call it right after writing, while errno still
 * holds the cause. */
bool output_check(const output_file *output, cli_error *error);

/* Flushes the stream, and syncs a temporary file to the disk. With several outputs, flush them all
 * before committing any, so that a full disk replaces none of them. */
bool output_flush(output_file *output, cli_error *error);

/* Flushes standard output, and returns whether every write to it succeeded. */
bool output_flush_stdout(cli_error *error);

/* Flushes the output, and renames its temporary file to the final path. */
bool output_commit(output_file *output, cli_error *error);

/* Undoes output_commit, as far as the file system allows. */
void output_revert(output_file *output);

/* Closes the output, and deletes the file that has the temporary name, if there is one. This must
 * always be the last call. It is safe on an output_file that is all zero. */
void output_close(output_file *output);

/* Returns whether writing to `path` would replace the regular file at `other`. Neither file needs
 * to exist yet. */
bool output_would_overwrite(const char *path, const char *other);

#endif
