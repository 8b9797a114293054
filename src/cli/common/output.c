/* Writes output files through a temporary file and a rename, and cleans up after an interrupt. */
#include "cli/common/output.h"

#include "cli/common/array.h"
#include "platform/assert.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_TEMPORARIES = 16, MAX_SYMLINKS = 40 };

/* The signal handler deletes the files in this list. The entries are atomic because the handler may
 * run on any thread. The thread that removes a path from the list owns it, so a path is never freed
 * while the handler uses it. */
static _Atomic(char *) temporary_paths[MAX_TEMPORARIES];

static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};

static void on_interrupt(int signal_number)
{
    static const char message[] = "\nsightline: interrupted; unfinished files were not written\n";
    for (size_t i = 0; i < MAX_TEMPORARIES; i++) {
        const char *path = atomic_exchange(&temporary_paths[i], NULL);
        if (path != NULL) {
            unlink(path);
        }
    }
    ssize_t written = write(STDERR_FILENO, message, sizeof message - 1);
    (void)written;
    (void)signal(signal_number, SIG_DFL);
    (void)raise(signal_number);
}

void output_handle_signals(void)
{
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    for (size_t i = 0; i < COUNT_OF(interrupts); i++) {
        /* A signal that the parent ignores, as nohup does, must stay ignored. */
        if (signal(interrupts[i], on_interrupt) == SIG_IGN) {
            (void)signal(interrupts[i], SIG_IGN);
        }
    }
}

void output_ignore_interrupts(void)
{
    for (size_t i = 0; i < COUNT_OF(interrupts); i++) {
        (void)signal(interrupts[i], SIG_IGN);
    }
}

bool output_reserve_standard_descriptors(cli_error *error)
{
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        /* open returns the lowest free number. A folder that is opened with O_PATH can be neither
         * read nor written, even if it is opened again as /dev/stdout. */
        if (fcntl(descriptor, F_GETFD) < 0 && open("/", O_PATH) < 0) {
            return error_failure(error, "cannot reserve descriptor %d: %s", descriptor,
                                 strerror(errno));
        }
    }
    return true;
}

/* Replaces one entry of temporary_paths, and returns whether it found `old_path`. NULL stands for a
 * free entry. */
static bool replace_temporary_path(char *old_path, char *new_path)
{
    for (size_t i = 0; i < MAX_TEMPORARIES; i++) {
        char *expected = old_path;
        if (atomic_compare_exchange_strong(&temporary_paths[i], &expected, new_path)) {
            return true;
        }
    }
    return false;
}

static void unregister_temporary(output_file *output)
{
    if (replace_temporary_path(output->temporary, NULL)) {
        free(output->temporary);
    }
    output->temporary = NULL;
}

static bool report_write_error(const output_file *output, cli_error *error)
{
    return error_failure(error, "cannot write %s: %s", output->name, strerror(errno));
}

static bool join_path(char joined[PATH_MAX], const char *folder, const char *name)
{
    if (snprintf(joined, PATH_MAX, "%s/%s", folder, name) < PATH_MAX) {
        return true;
    }
    errno = ENAMETOOLONG;
    return false;
}

/* Finds the absolute path of the file that a write to `path` would reach. Unlike realpath, it works
 * if that file does not exist. It sets errno on failure. */
static bool resolve_path(const char *path, char resolved[PATH_MAX])
{
    char next[PATH_MAX];
    if (!join_path(next, path[0] == '/' ? "" : ".", path)) {
        return false;
    }
    for (int links = 0; links < MAX_SYMLINKS; links++) {
        char folder[PATH_MAX];
        char link[PATH_MAX] = "";
        char *slash = strrchr(next, '/');
        *slash = '\0';
        if (realpath(next, folder) == NULL || !join_path(resolved, folder, slash + 1)) {
            return false;
        }
        if (readlink(resolved, link, sizeof link - 1) < 0) {
            return true;
        }
        if (!join_path(next, link[0] == '/' ? "" : folder, link)) {
            return false;
        }
    }
    errno = ELOOP;
    return false;
}

static bool same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool output_would_overwrite(const char *path, const char *other)
{
    struct stat a;
    struct stat b;
    if (stat(path, &a) == 0 && stat(other, &b) == 0) {
        return S_ISREG(a.st_mode) && same_file(&a, &b);
    }
    char first[PATH_MAX];
    char second[PATH_MAX];
    return resolve_path(path, first) && resolve_path(other, second) && strcmp(first, second) == 0;
}

/* Returns the mode that fopen would give a new file. The umask can be read only by setting it. */
static mode_t new_file_mode(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

/* Creates the temporary file in the target's folder, since rename cannot cross file systems. */
static bool open_temporary(output_file *output, const char *path, mode_t mode)
{
    char target[PATH_MAX];
    char temporary[PATH_MAX];
    if (!resolve_path(path, target)) {
        return false;
    }
    output->target = strdup(target);
    if (output->target == NULL || !join_path(temporary, dirname(target), ".sightline-XXXXXX")) {
        return false;
    }
    char *name = strdup(temporary);
    if (name == NULL || !replace_temporary_path(NULL, name)) {
        free(name);
        errno = ENOMEM;
        return false;
    }
    output->temporary = name;
    int descriptor = mkstemp(name);
    if (descriptor < 0) {
        return false;
    }
    (void)fchmod(descriptor, mode); /* Some file systems have no modes. */
    output->stream = fdopen(descriptor, "wb");
    if (output->stream == NULL) {
        close(descriptor);
    }
    return output->stream != NULL;
}

static bool is_open_as(const struct stat *file, int descriptor)
{
    struct stat opened;
    return fstat(descriptor, &opened) == 0 && same_file(file, &opened);
}

static bool open_stream(output_file *output, const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0) {
        return errno == ENOENT && open_temporary(output, path, new_file_mode());
    }
    /* A file that the shell has opened for a redirection is written directly. After a rename, the
     * shell would still hold the old file. */
    if (S_ISCHR(file.st_mode) ? strcmp(path, "/dev/stdout") == 0
                              : !S_ISDIR(file.st_mode) && is_open_as(&file, STDOUT_FILENO)) {
        output->stream = stdout;
    } else if (!S_ISREG(file.st_mode) || is_open_as(&file, STDERR_FILENO) ||
               strncmp(path, "/dev/fd/", strlen("/dev/fd/")) == 0) {
        output->stream = fopen(path, "ab");
    } else {
        return access(path, W_OK) == 0 && open_temporary(output, path, file.st_mode & 0777);
    }
    return output->stream != NULL;
}

bool output_open(output_file *output, const char *path, cli_error *error)
{
    if (strcmp(path, "-") == 0) {
        *output = (output_file){
            .stream = stdout, .name = "standard output", .is_terminal = isatty(STDOUT_FILENO)};
        return true;
    }
    *output = (output_file){.name = path};
    if (open_stream(output, path)) {
        output->is_terminal = isatty(fileno(output->stream));
        return true;
    }
    report_write_error(output, error);
    output_close(output);
    return false;
}

bool output_check(const output_file *output, cli_error *error)
{
    SL_ASSERT(output->stream != NULL);
    return !ferror(output->stream) || report_write_error(output, error);
}

bool output_flush(output_file *output, cli_error *error)
{
    SL_ASSERT(output->stream != NULL);
    if (fflush(output->stream) != 0 ||
        (output->temporary != NULL && fsync(fileno(output->stream)) != 0)) {
        return report_write_error(output, error);
    }
    return output_check(output, error);
}

bool output_flush_stdout(cli_error *error)
{
    output_file standard_output;
    return output_open(&standard_output, "-", error) && output_flush(&standard_output, error);
}

static bool exchange_with_target(const output_file *output)
{
    return renameat2(AT_FDCWD, output->temporary, AT_FDCWD, output->target, RENAME_EXCHANGE) == 0;
}

bool output_commit(output_file *output, cli_error *error)
{
    if (!output_flush(output, error)) {
        return false;
    }
    if (output->temporary == NULL) {
        return true;
    }
    struct stat old;
    bool exists = lstat(output->target, &old) == 0;
    if (exists && S_ISREG(old.st_mode) && exchange_with_target(output)) {
        output->committed = COMMIT_EXCHANGED;
        return true;
    }
    if (rename(output->temporary, output->target) != 0) {
        return report_write_error(output, error);
    }
    output->committed = exists ? COMMIT_REPLACED : COMMIT_CREATED;
    unregister_temporary(output);
    return true;
}

void output_revert(output_file *output)
{
    if (output->committed == COMMIT_EXCHANGED) {
        (void)exchange_with_target(output);
    } else if (output->committed == COMMIT_CREATED) {
        unlink(output->target);
    }
    output->committed = COMMIT_NONE;
}

void output_close(output_file *output)
{
    if (output->stream != NULL && output->stream != stdout) {
        (void)fclose(output->stream);
    }
    if (output->temporary != NULL) {
        unlink(output->temporary);
        unregister_temporary(output);
    }
    free(output->target);
    *output = (output_file){0};
}
