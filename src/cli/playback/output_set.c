#include "cli/playback/output_set.h"

#include "cli/common/array.h"

#include <string.h>

void output_set_init(output_set *outputs, const playback_options *options, const game_state *game)
{
    const char *played = playback_input(options);
    if (options->stream != NULL || played == NULL) {
        played = NULL;
    } else if (strcmp(played, "-") == 0) {
        played = "/dev/stdin";
    }
    *outputs = (output_set){.inputs = {played, game->settings.map, game->settings.heightmap}};
    bool piped = options->load != NULL && strcmp(options->load, "-") == 0;
    outputs->loaded_path = piped ? "/dev/stdin" : options->load;
}

static bool check_path(const output_set *outputs, const char *flag, const char *path,
                       cli_error *error)
{
    for (size_t i = 0; i < COUNT_OF(outputs->inputs); i++) {
        if (outputs->inputs[i] != NULL && output_would_overwrite(path, outputs->inputs[i])) {
            return error_bad_input(error, "--%s %s would overwrite an input of this run", flag,
                                   path);
        }
    }
    if (outputs->loaded_path != NULL && strcmp(flag, "save") != 0 &&
        output_would_overwrite(path, outputs->loaded_path)) {
        return error_bad_input(error, "--%s %s would overwrite the save that is loaded", flag,
                               path);
    }
    for (size_t i = 0; i < outputs->count; i++) {
        const char *other = outputs->items[i].file.target;
        if (other != NULL && output_would_overwrite(path, other)) {
            return error_bad_input(error, "--%s and --%s both name %s", outputs->items[i].flag,
                                   flag, path);
        }
    }
    return true;
}

output_file *output_set_open(output_set *outputs, const char *flag, const char *path,
                             cli_error *error)
{
    if (outputs->count == MAX_OUTPUTS) {
        error_bad_input(error, "more than %d output files", MAX_OUTPUTS);
        return NULL;
    }
    output_file *file = &outputs->items[outputs->count].file;
    if ((strcmp(path, "-") != 0 && !check_path(outputs, flag, path, error)) ||
        !output_open(file, path, error)) {
        return NULL;
    }
    outputs->items[outputs->count++].flag = flag;
    if (file->stream != stdout) {
        return file;
    }
    if (outputs->stdout_flag != NULL) {
        error_bad_input(error, "--%s and --%s cannot both write to standard output",
                        outputs->stdout_flag, flag);
        return NULL;
    }
    outputs->stdout_flag = flag;
    outputs->no_summary = true;
    return file;
}

output_file *output_set_open_binary(output_set *outputs, const char *flag, const char *path,
                                    cli_error *error)
{
    output_file *file = output_set_open(outputs, flag, path, error);
    if (file != NULL && file->is_terminal) {
        error_bad_input(error, "--%s: %s is a terminal, and a %s is binary; name a file", flag,
                        file->name, strcmp(flag, "save") == 0 ? "save" : "recording");
        return NULL;
    }
    return file;
}

bool output_set_check(const output_set *outputs, cli_error *error)
{
    for (size_t i = 0; i < outputs->count; i++) {
        if (!output_check(&outputs->items[i].file, error)) {
            return false;
        }
    }
    return true;
}

bool output_set_commit(output_set *outputs, cli_error *error)
{
    for (size_t i = 0; i < outputs->count; i++) {
        if (!output_flush(&outputs->items[i].file, error)) {
            return false;
        }
    }
    if (!output_flush_stdout(error)) {
        return false;
    }
    output_ignore_interrupts();
    for (size_t i = 0; i < outputs->count; i++) {
        if (!output_commit(&outputs->items[i].file, error)) {
            while (i-- > 0) {
                output_revert(&outputs->items[i].file);
            }
            return false;
        }
    }
    return true;
}

void output_set_close(output_set *outputs)
{
    for (size_t i = 0; i < outputs->count; i++) {
        output_close(&outputs->items[i].file);
    }
    outputs->count = 0;
}
