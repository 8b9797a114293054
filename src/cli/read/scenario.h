/* A scenario file, streamed as orders. It opens no other file and makes no world. */
#ifndef CLI_READ_SCENARIO_H
#define CLI_READ_SCENARIO_H

#include "cli/read/line_reader.h"
#include "cli/read/settings_parser.h"

typedef struct early_edit early_edit;

typedef struct scenario_reader {
    settings_parser parser; /* its settings, with the flags already on top */
    line_reader lines;
    uint64_t flags_given;
    /* Edits may stand among the settings, and wait here until there is a world. */
    early_edit *edits;
    size_t edit_count, edit_capacity, edits_taken;
    input_command first; /* that ended the settings */
    bool has_first;
} scenario_reader;

/* Reads the settings. `name` is for messages and relative paths, and must outlive the scenario, as
 * must the stream. Messages name the file and the line. Always end with scenario_free. */
bool scenario_start(scenario_reader *self, FILE *stream, const char *name,
                    const world_settings *flags, cli_error *error);

/* As scenario_start, but its settings go on top of those of an earlier scenario. */
bool scenario_resume(scenario_reader *self, FILE *stream, const char *name,
                     const world_settings *flags, const world_settings *earlier,
                     const known_names *names, cli_error *error);

read_result scenario_next(scenario_reader *self, input_command *next, cli_error *error);

void scenario_free(scenario_reader *self);

#endif
