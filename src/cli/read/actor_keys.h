/* The keys that describe an actor, such as team, x and sight. A scenario writes them as KEY=VALUE,
 * and a trace as columns. The names of senses and kinds are here too, since keys and values refer
 * to them. The caller owns the structs, and none of them owns memory. */
#ifndef CLI_READ_ACTOR_KEYS_H
#define CLI_READ_ACTOR_KEYS_H

#include "cli/common/option_table.h"
#include "cli/read/limits.h"

#include <sightline/actors.h>

/* Each kind is one bit of a 32-bit mask. */
enum { KIND_COUNT = 32 };

/* This struct holds the names of the senses and the kinds. The used entries come first, and an
 * unused entry is empty. */
typedef struct known_names {
    char senses[SIGHTLINE_MAX_SENSES][MAX_NAME_BYTES + 1];
    char kinds[KIND_COUNT][MAX_NAME_BYTES + 1];
} known_names;

/* Sets the built-in names. A scenario may add more. */
void known_names_init(known_names *names);

/* These functions return the index of the sense or the kind that has the name, or -1. */
int known_names_find_sense(const known_names *names, const char *name);
int known_names_find_kind(const known_names *names, const char *name);

typedef struct kind_set {
    const known_names *names; /* The caller sets this pointer before parsing. */
    uint32_t bits;
} kind_set;

/* Stores a kind_set from names joined by '+' or ',', or from "all" or "none". */
option_parser option_parse_kinds;

/* A set of senses is parsed in the same way. Its bits are 0 for "all", as a sense's `jams` are. */
typedef kind_set sense_set;
option_parser option_parse_senses;

/* Stores a uint32_t from a team number, or SIGHTLINE_TEAM_NONE from "none". */
option_parser option_parse_team;

/* Stores a uint32_t from an angle in degrees, which is rounded and wrapped into 0 to 359. */
option_parser option_parse_facing;

typedef enum actor_key {
    KEY_TEAM,
    KEY_X,
    KEY_Y,
    KEY_SIGHT,
    KEY_INNER_SIGHT,
    KEY_EYE,
    KEY_FACING,
    KEY_CONE,
    KEY_SIZE,
    KEY_KINDS,
    KEY_HIDE_DELAY,
    KEY_FLYING,
    KEY_STEALTH,
    KEY_BLOCKS,
    KEY_GHOST,
    KEY_ALWAYS_VISIBLE,
    KEY_PASSENGER,
    /* A scenario may have a sense with the name of one of these two keys, and then means that. */
    KEY_BLOCK_TOP,
    KEY_WATCHER,
    /* The name of each sense is also a key, numbered KEY_FIRST_SENSE + sense. For example, radar=30
     * attaches a radar source of that radius to the actor. */
    KEY_FIRST_SENSE,
    KEY_COUNT = KEY_FIRST_SENSE + SIGHTLINE_MAX_SENSES
} actor_key;

#define POSITION_KEYS (OPTION_BIT(KEY_X) | OPTION_BIT(KEY_Y))

/* This struct holds the keys that one line or row gives for an actor. */
typedef struct actor_values {
    uint64_t given; /* This mask has the OPTION_BIT of each actor_key that was given. */
    sightline_actor_options options;
    double ranges[SIGHTLINE_MAX_SENSES]; /* A range is valid only if its key was given. */
} actor_values;

/* Returns the actor_key that has the name, or -1. */
int actor_key_find(const known_names *names, const char *name);
const char *actor_key_name(const known_names *names, int key);

/* Parses the value of one key, and marks the key as given. The error message does not name the
 * key. */
bool actor_values_set(actor_values *values, int key, const char *text, const known_names *names,
                      cli_error *error);

/* Returns the SIGHTLINE_SET_ bits for the keys that were given. */
uint32_t actor_values_field_mask(const actor_values *values);

#endif
