/* The limits of the readers, beside the library's in sightline/common.h. */
#ifndef CLI_READ_LIMITS_H
#define CLI_READ_LIMITS_H

enum {
    MAX_LINE_BYTES = 65536, /* a line of any text file, and a row of a trace */
    MAX_NAME_BYTES = 255,   /* of an id, a team, a column, a sense or a kind */
    MAX_TRACE_COLUMNS = 1024,
    MAX_TITLE_LINES = 100,    /* above the header of a trace */
    MAX_EARLY_EDITS = 262144, /* of terrain, before a scenario's settings end */
    MAX_STEPS_PER_LINE = 1000000000,
    MAX_PNG_CHUNK_BYTES = 16777216 /* of a chunk other than the image, once inflated */
};

#endif
