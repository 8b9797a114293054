/* The limits on input files. They bound the memory that a reader can take. The library's own limits
 * are in sightline/common.h. */
#ifndef CLI_READ_LIMITS_H
#define CLI_READ_LIMITS_H

enum {
    /* This limit applies to a line of any text file, and to a row of a trace that spans lines. */
    MAX_LINE_BYTES = 65536,
    /* This limit applies to the name of an id, a team, a column, a sense or a kind. */
    MAX_NAME_BYTES = 255,
    MAX_TRACE_COLUMNS = 1024,
    /* A trace may have this many lines above its header. */
    MAX_TITLE_LINES = 100,
    /* A scenario may have this many terrain edits among its settings, where they must be
     * buffered. */
    MAX_EARLY_EDITS = 262144,
    /* One `step` or `walk` line of a scenario may cover this many frames. */
    MAX_STEPS_PER_LINE = 1000000000,
    /* A PNG chunk other than the image data may inflate to this size. */
    MAX_PNG_CHUNK_BYTES = 16777216,
    /* libspng keeps at most this many chunks of metadata, and cannot be told to keep more. */
    MAX_PNG_CHUNKS = 1000
};

#endif
