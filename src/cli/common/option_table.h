/* Tables that say how named text values land in a struct. Flags, the keys of a scenario and the
 * columns of a trace are all fields, so one value is read one way everywhere. */
#ifndef CLI_COMMON_OPTION_TABLE_H
#define CLI_COMMON_OPTION_TABLE_H

#include "cli/common/error.h"

typedef struct option_spec option_spec;

/* Reads `text` into `member`, which is the field's place in the struct. */
typedef bool option_parser(const option_spec *self, const char *text, void *member,
                           cli_error *error);

/* A table holds at most 64 fields, and ends with one whose name is NULL. */
struct option_spec {
    const char *name;
    const char *value; /* for help, such as "N"; NULL makes a flag that takes no value */
    const char *help;
    option_parser *parse;
    size_t offset, size; /* use OPTION_MEMBER */
    int64_t low, high;
};

#define OPTION_MEMBER(type, member) offsetof(type, member), sizeof(((type *)NULL)->member)

/* Which fields of a table were given: a bit for each, by its index. */
#define OPTION_BIT(index) (UINT64_C(1) << (index))

typedef struct extent {
    uint32_t width, height;
} extent;

option_parser option_parse_text;     /* const char *, which points into the text */
option_parser option_parse_bool;     /* bool: 1, 0, on, off, true, false, yes, no */
option_parser option_parse_integer;  /* an integer of 32 or 64 bits, from `low` to `high` */
option_parser option_parse_real;     /* double; from `low` to `high` if they differ */
option_parser option_parse_distance; /* double, 0 or more */
option_parser option_parse_positive; /* double, above 0 */
option_parser option_parse_choice; /* uint32_t or enum: the index of the text in `value`, "a|b|c" */
option_parser option_parse_extent; /* extent, written WxH, each from `low` to `high` */
option_parser option_parse_point;  /* sightline_point, written X,Y */

/* Letter case does not matter, nor whether words are joined by '-', '_' or a space. */
bool names_match(const char *a, const char *b);

/* The index of the field with that name, or -1. */
int option_find(const option_spec *table, const char *name);

/* Parses the text into the struct at `target`. The message does not name the field. */
bool option_set(const option_spec *self, const char *text, void *target, cli_error *error);

typedef struct option_text {
    char text[256];
} option_text;

/* The field's value in the struct at `target`, as it would be given. For the parsers above. */
option_text option_format(const option_spec *self, const void *target);

/* Copies the fields that `given` names from one struct to another. */
void options_copy(const option_spec *table, uint64_t given, const void *from, void *to);

#endif
