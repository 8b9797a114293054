/* Tables that say how named text values land in a struct. Flags, the keys of a scenario and the
 * columns of a trace are all fields, so one value is read one way everywhere. */
#ifndef CLI_COMMON_FIELD_H
#define CLI_COMMON_FIELD_H

#include "cli/common/problem.h"

typedef struct field field;

/* Reads `text` into `member`, which is the field's place in the struct. */
typedef bool field_parser(const field *self, const char *text, void *member, problem *why);

/* A table holds at most 64 fields, and ends with one whose name is NULL. */
struct field {
    const char *name;
    const char *value; /* for help, such as "N"; NULL makes a flag that takes no value */
    const char *help;
    field_parser *parse;
    size_t offset, size; /* use MEMBER */
    int64_t low, high;
};

#define MEMBER(type, member) offsetof(type, member), sizeof(((type *)NULL)->member)

/* Which fields of a table were given: a bit for each, by its index. */
#define GIVEN(index) (UINT64_C(1) << (index))

typedef struct extent {
    uint32_t width, height;
} extent;

field_parser field_text;     /* const char *, which points into the text */
field_parser field_switch;   /* bool: 1, 0, on, off, true, false, yes, no */
field_parser field_whole;    /* an integer of 32 or 64 bits, from `low` to `high` */
field_parser field_real;     /* double; from `low` to `high` if they differ */
field_parser field_distance; /* double, 0 or more */
field_parser field_positive; /* double, above 0 */
field_parser field_word;     /* uint32_t or enum: the index of the text in `value`, "a|b|c" */
field_parser field_extent;   /* extent, written WxH, each from `low` to `high` */
field_parser field_point;    /* sightline_point, written X,Y */

/* Letter case does not matter, nor whether words are joined by '-', '_' or a space. */
bool same_name(const char *a, const char *b);

/* The index of the field with that name, or -1. */
int field_find(const field *table, const char *name);

/* Parses the text into the struct at `target`. The message does not name the field. */
bool field_set(const field *self, const char *text, void *target, problem *why);

typedef struct field_value {
    char text[256];
} field_value;

/* The field's value in the struct at `target`, as it would be given. For the parsers above. */
field_value field_format(const field *self, const void *target);

/* Copies the fields that `given` names from one struct to another. */
void fields_copy(const field *table, uint64_t given, const void *from, void *to);

#endif
