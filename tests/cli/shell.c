/* Runs shell lines for the tests of the command, and captures their output in files. */
#include "cli/shell.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#if defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define SANITIZED
#endif
#endif
#if defined(SANITIZED) || defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define LIMIT_MEMORY ":"
#else
#define LIMIT_MEMORY "ulimit -v 262144"
#endif

static char scratch_folder[] = "/tmp/sightline-test-XXXXXX";
static char *last_out, *last_err;

/* Exports `name` as the absolute form of the path in the environment variable `variable`, or of
 * `fallback`. The exported value is empty if the path does not exist. */
static void export_path(const char *name, const char *variable, const char *fallback)
{
    char path[PATH_MAX];
    const char *value = getenv(variable);
    setenv(name, realpath(value != NULL ? value : fallback, path) != NULL ? path : "", 1);
}

int enter_scratch(void **state)
{
    (void)state;
    export_path("COMMAND", "SIGHTLINE", "build/sightline");
    export_path("DATA", "SIGHTLINE_DATA", "../shared/data");
    export_path("PROJECT", "SIGHTLINE_PROJECT", ".");
    return mkdtemp(scratch_folder) == NULL || chdir(scratch_folder) != 0;
}

static int run_line(const char *line)
{
    pid_t child = fork();
    if (child == 0) {
        execl("/bin/sh", "sh", "-c", line, (char *)NULL);
        _exit(127);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int leave_scratch(void **state)
{
    (void)state;
    free(last_out);
    free(last_err);
    char line[sizeof scratch_folder + 16];
    snprintf(line, sizeof line, "rm -r %s", scratch_folder);
    return chdir("/") != 0 || run_line(line) != 0;
}

static outcome run_formatted(const char *format, va_list arguments)
{
    char *line = NULL;
    char *script = NULL;
    assert_true(vasprintf(&line, format, arguments) >= 0);
    assert_true(asprintf(&script,
                         "sightline() { \"$COMMAND\" \"$@\"; }\n"
                         "confined() ( " LIMIT_MEMORY "; sightline \"$@\" --threads 1; )\n"
                         "{ %s\n} </dev/null >.out 2>.err",
                         line) >= 0);
    int status = run_line(script);
    free(line);
    free(script);
    free(last_out);
    free(last_err);
    last_out = read_text(".out");
    last_err = read_text(".err");
    return (outcome){status, last_out, last_err};
}

outcome shell(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    outcome result = run_formatted(format, arguments);
    va_end(arguments);
    return result;
}

const char *output_of(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    outcome result = run_formatted(format, arguments);
    va_end(arguments);
    if (result.status != 0) {
        fail_msg("%s\nended with status %d: %s", format, result.status, result.err);
    }
    return result.out;
}

void assert_contains(const char *text, const char *part)
{
    if (strstr(text, part) == NULL) {
        fail_msg("expected \"%s\" in:\n%.900s", part, text);
    }
}

void assert_fails(const char *line, int status, const char *message)
{
    outcome result = shell("%s", line);
    assert_contains(result.err, message);
    assert_int_equal(result.status, status);
}

FILE *create_file(const char *path)
{
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    return file;
}

void write_text(const char *path, const char *text)
{
    FILE *file = create_file(path);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

char *read_text(const char *path)
{
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    assert_int_equal(fseek(file, 0, SEEK_END), 0);
    size_t size = (size_t)ftell(file);
    rewind(file);
    char *text = zeroed(size + 1, 1);
    assert_int_equal(fread(text, 1, size, file), size);
    fclose(file);
    return text;
}

const char *data_path(const char *name)
{
    static char path[PATH_MAX];
    const char *folder = getenv("DATA");
    if (folder == NULL || *folder == '\0') {
        skip();
    }
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}
