/* The output files of one run. They replace their targets together at the end of the run, or not at
 * all. The set owns the files, and observers borrow them. */
#ifndef CLI_PLAYBACK_OUTPUT_SET_H
#define CLI_PLAYBACK_OUTPUT_SET_H

#include "cli/common/output.h"
#include "cli/playback/game_state.h"

enum { MAX_OUTPUTS = 12 };

typedef struct output_set {
    /* These are the paths of the played file, the map and the heightmap. Each may be NULL. */
    const char *inputs[3];
    const char *loaded_path; /* Only --save may overwrite the save that was loaded. */
    struct {
        const char *flag;
        output_file file;
    } items[MAX_OUTPUTS];
    size_t count;
    /* This flag writes to standard output. It is NULL if none does. */
    const char *stdout_flag;
    bool no_summary; /* Another output replaces the summary. */
} output_set;

void output_set_init(output_set *outputs, const playback_options *options, const game_state *game);

/* Opens the file that `flag` names, or returns NULL. It refuses a path that is an input, or that
 * another flag names. */
output_file *output_set_open(output_set *outputs, const char *flag, const char *path,
                             cli_error *error);

/* Does the same for a save or a recording, and refuses a terminal. Both hold the names of the input
 * as they are, with any escape sequences. */
output_file *output_set_open_binary(output_set *outputs, const char *flag, const char *path,
                                    cli_error *error);

/* Returns whether every write so far has succeeded. */
bool output_set_check(const output_set *outputs, cli_error *error);

/* Flushes every file and standard output, and only then renames the files, in the order in which
 * they were opened. If one cannot be renamed, those before it are put back. This must be the last
 * step of a run that can fail. */
bool output_set_commit(output_set *outputs, cli_error *error);

/* Discards whatever was not committed. The set may be all zero. */
void output_set_close(output_set *outputs);

#endif
