/* The flags that say how to read a trace. A trace_options is a plain value, whose texts point into
 * the command line. */
#ifndef CLI_READ_TRACE_OPTIONS_H
#define CLI_READ_TRACE_OPTIONS_H

#include "cli/common/flags.h"
#include "cli/read/trace_events.h"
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
    TRACE_FLAG_FLIP_Y,
    TRACE_FLAG_DECIMAL,
    TRACE_FLAG_REMOVE_EVENT,
    TRACE_FLAG_LITERAL_QUOTES,
    TRACE_FLAG_LITERAL_NA,
    TRACE_FLAG_HASH_COMMENTS,
    TRACE_FLAG_ALLOW_SHORT_ROWS,
    TRACE_FLAG_ALLOW_SHARED_IDS,
    TRACE_FLAG_ALLOW_MISPLACED,
    TRACE_FLAG_COUNT
};

/* The flags from --neutral to --flip-y describe the game rather than one file, so a save keeps
 * them. */
#define TRACE_GAME_FLAGS (OPTION_BIT(TRACE_FLAG_FLIP_Y + 1) - OPTION_BIT(TRACE_FLAG_NEUTRAL))

/* This struct holds the values of the flags. The help texts in trace_options.c describe each of
 * them. */
typedef struct trace_options {
    uint64_t given;   /* This mask has the OPTION_BIT of each flag that the user gave. */
    const char *path; /* The path "-" means standard input. */
    column_names columns;
    const char *neutral;
    sightline_actor_options defaults;
    bool snapshots;
    bool flip_y;
    decimal_mark decimal;
    event_words remove_events;
    bool literal_quotes, literal_na, hash_comments;
    bool allow_short_rows, allow_shared_ids, allow_misplaced;
} trace_options;

trace_options trace_defaults(void);

/* Returns the flag group that stores its values in `options`. */
flag_group trace_flags(trace_options *options);

#endif
