/* The output files of one run, which appear together at its end or not at all. */
#ifndef CLI_PLAYBACK_OUTPUT_SET_H
#define CLI_PLAYBACK_OUTPUT_SET_H

#include "cli/common/output.h"
#include "cli/playback/playback.h"

enum { MAX_RESULTS = 12 };

typedef struct results {
    const char *inputs[3]; /* paths, or NULL */
    const char *loaded;    /* an input too, but for --save */
    struct {
        const char *flag;
        output file;
    } items[MAX_RESULTS];
    size_t count;
    const char *on_stdout; /* the flag that writes there, or NULL */
    bool no_summary;       /* an observer's output takes its place */
} results;

void results_start(results *self, const playback_options *options, const game_state *game);

/* Opens the file that `flag` names. Refuses one that is an input, or that another flag names. */
output *results_open(results *self, const char *flag, const char *path, problem *why);

/* Whether every write so far went well. */
bool results_check(const results *self, problem *why);

bool results_commit(results *self, problem *why);
void results_close(results *self);

#endif
