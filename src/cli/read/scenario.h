/* A scenario file, streamed as orders. It opens no other file and makes no world. */
#ifndef CLI_READ_SCENARIO_H
#define CLI_READ_SCENARIO_H

#include "cli/read/lines.h"
#include "cli/read/preamble.h"

typedef struct early_edit early_edit;

typedef struct scenario {
    preamble head; /* its settings, with the flags already on top */
    lines input;
    uint64_t flags_given;
    /* Edits may stand among the settings, and wait here until there is a world. */
    early_edit *edits;
    size_t edit_count, edit_capacity, edits_taken;
    order first; /* that ended the settings */
    bool has_first;
} scenario;

/* Reads the settings. `name` is for messages and relative paths, and must outlive the scenario, as
 * must the stream. Messages name the file and the line. Always end with scenario_free. */
bool scenario_start(scenario *self, FILE *stream, const char *name, const settings *flags,
                    problem *why);

/* As scenario_start, but its settings go on top of those of an earlier scenario. */
bool scenario_resume(scenario *self, FILE *stream, const char *name, const settings *flags,
                     const settings *earlier, const vocabulary *names, problem *why);

read_result scenario_next(scenario *self, order *next, problem *why);

void scenario_free(scenario *self);

#endif
