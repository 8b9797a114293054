/* Option tables, which describe how to parse named text values into the members of a struct.
 * Command-line flags, the keys of a scenario and the columns of a trace all use them, so a value
 * has the same syntax everywhere. The caller owns the table, the text and the struct. */
#ifndef CLI_COMMON_OPTION_TABLE_H
#define CLI_COMMON_OPTION_TABLE_H

#include "cli/common/error.h"

typedef struct option_spec option_spec;

/* An option_parser parses `text` and stores the value in `member`, which points into the target
 * struct. Its error message does not name the option. */
typedef bool option_parser(const option_spec *option, const char *text, void *member,
                           cli_error *error);

/* An option_spec is one entry of a table. The table ends with an entry whose name is NULL. */
struct option_spec {
    const char *name;
    /* The help shows this text for the value, such as "N". A flag without it needs no value. */
    const char *value_syntax;
    const char *help;
    option_parser *parse;
    size_t offset, size; /* OPTION_MEMBER fills in these two. */
    int64_t min, max;    /* The numeric parsers accept this inclusive range. */
};

#define OPTION_MEMBER(type, member) offsetof(type, member), sizeof(((type *)NULL)->member)

/* A set of options is a 64-bit mask with one bit for each index in the table. A mask named `given`
 * holds the options that the user set. */
enum { MAX_TABLE_OPTIONS = 64 };
#define OPTION_BIT(index) (UINT64_C(1) << (index))

typedef struct extent {
    uint32_t width, height;
} extent;

/* Stores a const char * that points to the text itself, so the text must outlive the struct. */
option_parser option_parse_text;

/* Stores a bool from 1, 0, on, off, true, false, yes or no. `option` may be NULL. */
option_parser option_parse_bool;

/* Stores an integer of 32 or 64 bits, from `min` to `max`. */
option_parser option_parse_integer;

/* These parsers store a double, which must be from `min` to `max` unless the two are equal. A
 * distance must also be 0 or more, and a positive number above 0. */
option_parser option_parse_real, option_parse_distance, option_parse_positive;

/* Stores the index of the text among the choices in `value_syntax`, which has the form "a|b|c". The
 * member is a uint32_t or an enum. */
option_parser option_parse_choice;

/* Stores an extent from the text "WxH". Each side must be from `min` to `max`. */
option_parser option_parse_extent;

/* Stores a sightline_point from the text "X,Y". */
option_parser option_parse_point;

/* Returns the canonical form of one character of a name: a letter in lower case, and '-' for '_' or
 * a space. */
char fold_name_char(char c);

/* Returns whether two names are equal once their characters are folded. */
bool names_match(const char *a, const char *b);

/* Returns the index of the option whose name matches, or -1. */
int option_find(const option_spec *table, const char *name);

/* Parses the text into the option's member of the struct at `target`. The error message does not
 * name the option. */
bool option_set(const option_spec *option, const char *text, void *target, cli_error *error);

/* This struct lets option_format return its text by value. */
typedef struct option_text {
    char text[256];
} option_text;

/* Formats the option's member of the struct at `target` as a user would write it. The option must
 * use one of the parsers in this header. */
option_text option_format(const option_spec *option, const void *target);

/* Copies the members of the options in `mask` from one struct to another of the same type. */
void options_copy(const option_spec *table, uint64_t mask, const void *from, void *to);

#endif
