/* A trace of units, streamed as orders in constant memory. It makes no world. */
#ifndef CLI_READ_TRACE_H
#define CLI_READ_TRACE_H

#include "cli/common/flags.h"
#include "cli/read/columns.h"
#include "cli/read/decimals.h"
#include "cli/read/order.h"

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

/* The flags, by GIVEN, that describe the game and not the file: --neutral to --flip-y. */
#define TRACE_FLAGS_OF_GAME (GIVEN(8) - GIVEN(2))

trace_options trace_defaults(void);

/* The flags that fill in `self`. */
flag_group trace_flags(trace_options *self);

typedef struct trace {
    const char *name;
    trace_options options;
    vocabulary names;
    rows table;
    columns header;
    int keys[KEY_COUNT]; /* those that have a column, but the team */
    size_t key_count;
    decimals numbers;
    int64_t neutral_number; /* or -1 */
    int64_t frame;
    bool after_past;    /* `frame` is still the last of an earlier trace */
    bool in_frame;      /* a row was read since the last step */
    bool row_waits;     /* the table is at the first row of the next frame */
    int64_t next_frame; /* its number, then */
    /* Teams are numbered as the file has them, and a name takes the next number that is free. */
    uint32_t team_count;
    char team_names[SIGHTLINE_MAX_TEAMS][MAX_NAME_BYTES + 1]; /* empty for a plain number */
} trace;

/* Reads up to the header. `name` is for messages, which also name the line, and must outlive the
 * trace, as must the stream. Always end with trace_free. */
bool trace_start(trace *self, FILE *stream, const char *name, const trace_options *options,
                 problem *why);

/* What an earlier trace hands on to one that continues it. */
typedef struct trace_past {
    trace_options options; /* only TRACE_FLAGS_OF_GAME count */
    decimals numbers;
    bool has_frame;
    int64_t frame; /* its last */
    uint32_t team_count;
    char team_names[SIGHTLINE_MAX_TEAMS][MAX_NAME_BYTES + 1];
} trace_past;

/* As trace_start. */
bool trace_resume(trace *self, FILE *stream, const char *name, const trace_options *options,
                  const trace_past *earlier, problem *why);

/* ORDER_UPDATE, ORDER_DIE or ORDER_STEP. Positions are as the file has them. */
read_result trace_next(trace *self, order *next, problem *why);

void trace_free(trace *self);

#endif
