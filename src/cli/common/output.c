#include "cli/common/output.h"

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

enum { MAX_TEMPORARIES = 16, MAX_LINKS = 40 };

/* Atomic because the signal handler, on whichever thread, reads them. Whoever takes a path out
 * owns it, so it is never freed under the handler. */
static _Atomic(char *) temporaries[MAX_TEMPORARIES];

static void on_interrupt(int number)
{
    static const char message[] = "\nsightline: interrupted; unfinished files were not written\n";
    for (size_t i = 0; i < MAX_TEMPORARIES; i++) {
        const char *path = atomic_exchange(&temporaries[i], NULL);
        if (path != NULL) {
            unlink(path);
        }
    }
    ssize_t written = write(STDERR_FILENO, message, sizeof message - 1);
    (void)written;
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

void output_handle_signals(void)
{
    static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    for (size_t i = 0; i < sizeof interrupts / sizeof *interrupts; i++) {
        /* What nohup or a shell's background job ignores stays ignored. */
        if (signal(interrupts[i], on_interrupt) == SIG_IGN) {
            (void)signal(interrupts[i], SIG_IGN);
        }
    }
}

static bool swap_temporary(char *from, char *to)
{
    for (size_t i = 0; i < MAX_TEMPORARIES; i++) {
        char *expected = from;
        if (atomic_compare_exchange_strong(&temporaries[i], &expected, to)) {
            return true;
        }
    }
    return false;
}

static void forget_temporary(output_file *self)
{
    if (swap_temporary(self->temporary, NULL)) {
        free(self->temporary);
    }
    self->temporary = NULL;
}

static bool cannot_write(const output_file *self, cli_error *error)
{
    return error_failure(error, "cannot write %s: %s", self->name, strerror(errno));
}

static bool join_path(char joined[PATH_MAX], const char *folder, const char *name)
{
    if (snprintf(joined, PATH_MAX, "%s/%s", folder, name) < PATH_MAX) {
        return true;
    }
    errno = ENAMETOOLONG;
    return false;
}

/* Where a write to `path` lands. Unlike realpath, the file itself need not exist. */
static bool resolve(const char *path, char resolved[PATH_MAX])
{
    char next[PATH_MAX];
    if (!join_path(next, path[0] == '/' ? "" : ".", path)) {
        return false;
    }
    for (int links = 0; links < MAX_LINKS; links++) {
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
    return resolve(path, first) && resolve(other, second) && strcmp(first, second) == 0;
}

static mode_t new_file_mode(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static bool open_temporary(output_file *self, const char *path, mode_t mode)
{
    char target[PATH_MAX];
    char temporary[PATH_MAX];
    if (!resolve(path, target)) {
        return false;
    }
    self->target = strdup(target);
    if (self->target == NULL || !join_path(temporary, dirname(target), ".sightline-XXXXXX")) {
        return false;
    }
    char *name = strdup(temporary);
    if (name == NULL || !swap_temporary(NULL, name)) {
        free(name);
        errno = ENOMEM;
        return false;
    }
    self->temporary = name;
    int descriptor = mkstemp(name);
    if (descriptor < 0) {
        return false;
    }
    (void)fchmod(descriptor, mode); /* some file systems have no modes */
    self->stream = fdopen(descriptor, "wb");
    if (self->stream == NULL) {
        close(descriptor);
    }
    return self->stream != NULL;
}

static bool is_open_as(const struct stat *file, int descriptor)
{
    struct stat opened;
    return fstat(descriptor, &opened) == 0 && same_file(file, &opened);
}

static bool open_stream(output_file *self, const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0) {
        return errno == ENOENT && open_temporary(self, path, new_file_mode());
    }
    /* A rename would take a file away from under the shell that has redirected to it. */
    if (S_ISCHR(file.st_mode) ? strcmp(path, "/dev/stdout") == 0
                              : is_open_as(&file, STDOUT_FILENO)) {
        self->stream = stdout;
    } else if (!S_ISREG(file.st_mode) || is_open_as(&file, STDERR_FILENO) ||
               strncmp(path, "/dev/fd/", strlen("/dev/fd/")) == 0) {
        self->stream = fopen(path, "ab");
    } else {
        return access(path, W_OK) == 0 && open_temporary(self, path, file.st_mode & 0777);
    }
    return self->stream != NULL;
}

bool output_open(output_file *self, const char *path, cli_error *error)
{
    if (strcmp(path, "-") == 0) {
        *self = (output_file){.stream = stdout, .name = "standard output"};
        return true;
    }
    *self = (output_file){.name = path};
    if (open_stream(self, path)) {
        return true;
    }
    cannot_write(self, error);
    output_close(self);
    return false;
}

bool output_check(const output_file *self, cli_error *error)
{
    return !ferror(self->stream) || cannot_write(self, error);
}

bool output_flush(output_file *self, cli_error *error)
{
    if (fflush(self->stream) != 0 ||
        (self->temporary != NULL && fsync(fileno(self->stream)) != 0)) {
        return cannot_write(self, error);
    }
    return output_check(self, error);
}

bool output_commit(output_file *self, cli_error *error)
{
    if (!output_flush(self, error)) {
        return false;
    }
    if (self->temporary == NULL) {
        return true;
    }
    if (rename(self->temporary, self->target) != 0) {
        return cannot_write(self, error);
    }
    forget_temporary(self);
    return true;
}

void output_close(output_file *self)
{
    if (self->stream != NULL && self->stream != stdout) {
        (void)fclose(self->stream);
    }
    if (self->temporary != NULL) {
        unlink(self->temporary);
        forget_temporary(self);
    }
    free(self->target);
    *self = (output_file){0};
}
