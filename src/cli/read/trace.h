/* A trace of units, streamed as orders in constant memory. It makes no world. */
#ifndef CLI_READ_TRACE_H
#define CLI_READ_TRACE_H

#include "cli/common/flags.h"
#include "cli/read/decimal_format.h"
#include "cli/read/input_command.h"
#include "cli/read/trace_header.h"

typedef enum decimal_mark { DECIMAL_AUTO, DECIMAL_POINT, DECIMAL_COMMA } decimal_mark;

typedef struct trace_options {
    uint64_t given;
    const char *path; /* "-" is standard input */
    column_names columns;
    const char *neutral;
    sightline_actor_options defaults;
    bool snapshots;
    sightline_point origin;
    bool flip_y;
    decimal_mark decimal;
} trace_options;

/* The flags, by OPTION_BIT, that describe the game and not the file: --neutral to --flip-y. */
#define TRACE_GAME_FLAGS (OPTION_BIT(8) - OPTION_BIT(2))

trace_options trace_defaults(void);

/* The flags that fill in `self`. */
flag_group trace_flags(trace_options *self);

typedef struct trace_reader {
    const char *name;
    trace_options options;
    known_names names;
    csv_reader csv;
    trace_header header;
    int keys[KEY_COUNT]; /* those that have a column, but the team */
    size_t key_count;
    decimal_format decimals;
    int64_t neutral_number; /* or -1 */
    int64_t frame;
    bool after_past;    /* `frame` is still the last of an earlier trace */
    bool in_frame;      /* a row was read since the last step */
    bool row_pending;   /* the table is at the first row of the next frame */
    int64_t next_frame; /* its number, then */
    /* Teams are numbered as the file has them, and a name takes the next number that is free. */
    uint32_t team_count;
    char team_names[SIGHTLINE_MAX_TEAMS][MAX_NAME_BYTES + 1]; /* empty for a plain number */
} trace_reader;

/* Reads up to the header. `name` is for messages, which also name the line, and must outlive the
 * trace, as must the stream. Always end with trace_free. */
bool trace_start(trace_reader *self, FILE *stream, const char *name, const trace_options *options,
                 cli_error *error);

/* What an earlier trace hands on to one that continues it. */
typedef struct trace_resume_state {
    trace_options options; /* only TRACE_GAME_FLAGS count */
    decimal_format decimals;
    bool has_frame;
    int64_t frame; /* its last */
    uint32_t team_count;
    char team_names[SIGHTLINE_MAX_TEAMS][MAX_NAME_BYTES + 1];
} trace_resume_state;

/* As trace_start. */
bool trace_resume(trace_reader *self, FILE *stream, const char *name, const trace_options *options,
                  const trace_resume_state *earlier, cli_error *error);

/* INPUT_UPDATE, INPUT_DIE or INPUT_STEP. Positions are as the file has them. */
read_result trace_next(trace_reader *self, input_command *next, cli_error *error);

void trace_free(trace_reader *self);

#endif
