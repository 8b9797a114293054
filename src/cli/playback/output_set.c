#include "cli/playback/output_set.h"

#include "cli/common/array.h"

#include <string.h>

void results_start(results *self, const playback_options *options, const game_state *game)
{
    const char *played = options->scenario != NULL ? options->scenario : options->trace.path;
    if (options->stream != NULL) {
        played = NULL;
    } else if (strcmp(played, "-") == 0) {
        played = "/dev/stdin";
    }
    *self = (results){.inputs = {played, game->settings.map, game->settings.heightmap}};
    bool piped = options->load != NULL && strcmp(options->load, "-") == 0;
    self->loaded = piped ? "/dev/stdin" : options->load;
}

static bool check_path(const results *self, const char *flag, const char *path, problem *why)
{
    for (size_t i = 0; i < COUNT_OF(self->inputs); i++) {
        if (self->inputs[i] != NULL && output_replaces(path, self->inputs[i])) {
            return problem_input(why, "--%s %s would overwrite an input of this run", flag, path);
        }
    }
    if (self->loaded != NULL && strcmp(flag, "save") != 0 && output_replaces(path, self->loaded)) {
        return problem_input(why, "--%s %s would overwrite the save that is loaded", flag, path);
    }
    for (size_t i = 0; i < self->count; i++) {
        const char *other = self->items[i].file.target;
        if (other != NULL && output_replaces(path, other)) {
            return problem_input(why, "--%s and --%s both name %s", self->items[i].flag, flag,
                                 path);
        }
    }
    return true;
}

output *results_open(results *self, const char *flag, const char *path, problem *why)
{
    if (self->count == MAX_RESULTS) {
        problem_input(why, "more than %d output files", MAX_RESULTS);
        return NULL;
    }
    output *file = &self->items[self->count].file;
    if ((strcmp(path, "-") != 0 && !check_path(self, flag, path, why)) ||
        !output_open(file, path, why)) {
        return NULL;
    }
    self->items[self->count++].flag = flag;
    if (file->stream != stdout) {
        return file;
    }
    if (self->on_stdout != NULL) {
        problem_input(why, "--%s and --%s cannot both write to standard output", self->on_stdout,
                      flag);
        return NULL;
    }
    self->on_stdout = flag;
    self->no_summary = true;
    return file;
}

bool results_check(const results *self, problem *why)
{
    for (size_t i = 0; i < self->count; i++) {
        if (!output_check(&self->items[i].file, why)) {
            return false;
        }
    }
    return true;
}

bool results_commit(results *self, problem *why)
{
    for (size_t i = 0; i < self->count; i++) {
        if (!output_flush(&self->items[i].file, why)) {
            return false;
        }
    }
    for (size_t i = 0; i < self->count; i++) {
        if (!output_commit(&self->items[i].file, why)) {
            return false;
        }
    }
    return true;
}

void results_close(results *self)
{
    for (size_t i = 0; i < self->count; i++) {
        output_close(&self->items[i].file);
    }
    self->count = 0;
}
