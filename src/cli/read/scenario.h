/* Reads a scenario file as a stream of input commands. A scenario starts with its settings, which
 * may be mixed with terrain edits. The first other command ends the settings. The reader opens no
 * file and creates no world. The caller owns the stream, and the reader owns its buffers until
 * scenario_free. */
#ifndef CLI_READ_SCENARIO_H
#define CLI_READ_SCENARIO_H

#include "cli/read/line_reader.h"
#include "cli/read/settings_parser.h"

typedef struct early_edit early_edit;

typedef struct scenario_reader {
    settings_parser parser; /* Its settings include the overrides from the command line. */
    line_reader lines;
    uint64_t flags_given; /* This mask has the settings that the command line gave. */

    /* Terrain edits among the settings are buffered here, because the world does not exist yet. */
    early_edit *edits;
    size_t edit_count, edit_capacity, edits_returned;

    /* This command ended the settings. It is pending until scenario_next has returned it. */
    input_command first_action;
    bool first_action_pending;
} scenario_reader;

/* Reads the settings, and overrides them with those given in `flags`. Error messages and relative
 * paths use `name`. The name and the stream must outlive the reader. The caller must call
 * scenario_free, also after a failure. */
bool scenario_start(scenario_reader *reader, FILE *stream, const char *name,
                    const world_settings *flags, cli_error *error);

/* Works like scenario_start, but begins with the settings and the names of a saved game. */
bool scenario_resume(scenario_reader *reader, FILE *stream, const char *name,
                     const world_settings *flags, const world_settings *saved,
                     const known_names *names, cli_error *error);

/* Reads the next command. The error message names the file and the line. */
read_result scenario_next(scenario_reader *reader, input_command *command, cli_error *error);

void scenario_free(scenario_reader *reader);

#endif
