/* Reads a trace as a stream of input commands, in constant memory. A trace is a CSV file recorded
 * from a game, with one row for each unit and frame. The reader creates no world. The caller owns
 * the stream, and the reader owns its buffers until trace_free. */
#ifndef CLI_READ_TRACE_H
#define CLI_READ_TRACE_H

#include "cli/read/decimal_format.h"
#include "cli/read/input_command.h"
#include "cli/read/trace_options.h"
#include "cli/read/trace_teams.h"

/* This is the range of the numbers in one column. It is empty while `min` is above `max`. */
typedef struct column_span {
    double min, max;
} column_span;

typedef struct trace_reader {
    const char *name;
    trace_options options;
    known_names names;
    csv_reader csv;
    trace_header header;
    int keys[KEY_COUNT]; /* These actor keys have a column. KEY_TEAM is not listed. */
    size_t key_count;
    decimal_format decimals;
    trace_teams teams;
    update_words updates;
    column_span y_span, z_span; /* These are kept only if the header has a `z_column`. */
    bool team_is_null;          /* The current row has NA or the like in place of its team. */

    int64_t frame;
    bool just_resumed; /* `frame` is the last frame of the save, and no row has been read yet. */
    bool in_frame;     /* A row of `frame` has been read, but its INPUT_STEP is still to come. */
    bool row_pending;  /* The current row starts `next_frame`, and has not been returned yet. */
    int64_t next_frame;
} trace_reader;

/* Reads the file up to and including its header. Error messages give `name` and the line. The name
 * and the stream must outlive the reader. The caller must call trace_free, also after a failure. */
bool trace_start(trace_reader *reader, FILE *stream, const char *name, const trace_options *options,
                 cli_error *error);

/* A save keeps this part of a reader's state, so that another file can continue the trace. */
typedef struct trace_resume_state {
    trace_options options; /* Only the TRACE_GAME_FLAGS are used. */
    decimal_format decimals;
    bool has_frame; /* A frame was played, and `frame` is the last one. */
    int64_t frame;
    uint32_t team_count;
    char team_names[SIGHTLINE_MAX_TEAMS][MAX_NAME_BYTES + 1];
} trace_resume_state;

/* Works like trace_start, for a file that continues a saved game. */
bool trace_resume(trace_reader *reader, FILE *stream, const char *name,
                  const trace_options *options, const trace_resume_state *saved, cli_error *error);

/* Reads the next command: INPUT_UPDATE or INPUT_DIE for a row, or INPUT_STEP at the end of a frame.
 * Positions are returned as the file gives them, so the caller applies --origin and --flip-y. */
read_result trace_next(trace_reader *reader, input_command *command, cli_error *error);

/* Appends to an error about the current row the flag that would read the row in another way, if
 * there is one. */
void trace_add_advice(const trace_reader *reader, cli_error *error);

/* Refuses a trace whose rows so far leave its decimal mark or its axes in doubt. Only a later row
 * can settle those, so call it at the end of the file. The message does not name the file. */
bool trace_check_settled(const trace_reader *reader, cli_error *error);

void trace_free(trace_reader *reader);

#endif
