/* Reads a trace as a stream of input commands, in constant memory. A trace is a CSV file recorded
 * from a game, with one row for each unit and frame. The reader creates no world. The caller owns
 * the stream, and the reader owns its buffers until trace_free. */
#ifndef CLI_READ_TRACE_H
#define CLI_READ_TRACE_H

#include "cli/common/flags.h"
#include "cli/read/decimal_format.h"
#include "cli/read/input_command.h"
#include "cli/read/trace_header.h"

typedef enum decimal_mark { DECIMAL_AUTO, DECIMAL_POINT, DECIMAL_COMMA } decimal_mark;

/* These constants are the indices of the flags of a trace, for OPTION_BIT. */
enum {
    TRACE_FLAG_PATH,
    TRACE_FLAG_COLUMN,
    TRACE_FLAG_NEUTRAL,
    TRACE_FLAG_SIGHT,
    TRACE_FLAG_EYE,
    TRACE_FLAG_SNAPSHOTS,
    TRACE_FLAG_ORIGIN,
    TRACE_FLAG_FLIP_Y,
    TRACE_FLAG_DECIMAL,
    TRACE_FLAG_COUNT
};

/* The flags from --neutral to --flip-y describe the game rather than one file, so a save keeps
 * them. */
#define TRACE_GAME_FLAGS (OPTION_BIT(TRACE_FLAG_FLIP_Y + 1) - OPTION_BIT(TRACE_FLAG_NEUTRAL))

/* This struct holds the values of the flags. The help texts in trace.c describe each of them. */
typedef struct trace_options {
    uint64_t given;   /* This mask has the OPTION_BIT of each flag that the user gave. */
    const char *path; /* The path "-" means standard input. */
    column_names columns;
    const char *neutral;
    sightline_actor_options defaults;
    bool snapshots;
    sightline_point origin;
    bool flip_y;
    decimal_mark decimal;
} trace_options;

trace_options trace_defaults(void);

/* Returns the flag group that stores its values in `options`. */
flag_group trace_flags(trace_options *options);

typedef struct trace_reader {
    const char *name;
    trace_options options;
    known_names names;
    csv_reader csv;
    trace_header header;
    int keys[KEY_COUNT]; /* These actor keys have a column. KEY_TEAM is not listed. */
    size_t key_count;
    decimal_format decimals;
    int64_t neutral_number; /* This is the value of --neutral if it is a number, or else -1. */

    int64_t frame;
    bool just_resumed; /* `frame` is the last frame of the save, and no row has been read yet. */
    bool in_frame;     /* A row of `frame` has been read, but its INPUT_STEP is still to come. */
    bool row_pending;  /* The current row starts `next_frame`, and has not been returned yet. */
    int64_t next_frame;

    /* A team that the file gives as a number keeps that number, and its name here is empty. A team
     * that the file gives as a name gets the next number above those in use. */
    uint32_t team_count;
    char team_names[SIGHTLINE_MAX_TEAMS][MAX_NAME_BYTES + 1];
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

void trace_free(trace_reader *reader);

#endif
