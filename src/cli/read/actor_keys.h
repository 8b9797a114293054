/* The keys of an actor, which are also the optional columns of a trace. */
#ifndef CLI_READ_ACTOR_KEYS_H
#define CLI_READ_ACTOR_KEYS_H

#include "cli/common/option_table.h"
#include "cli/read/limits.h"

#include <sightline/actors.h>

enum { KIND_COUNT = 32 };

/* What senses and kinds are called. An empty name is still free. */
typedef struct known_names {
    char senses[SIGHTLINE_MAX_SENSES][MAX_NAME_BYTES + 1];
    char kinds[KIND_COUNT][MAX_NAME_BYTES + 1];
} known_names;

void known_names_init(known_names *self);

/* The number of the sense, or the bit of the kind; -1 if there is none of that name. */
int known_names_find_sense(const known_names *self, const char *name);
int known_names_find_kind(const known_names *self, const char *name);

typedef struct kind_set {
    const known_names *names;
    uint32_t bits;
} kind_set;

option_parser option_parse_kinds;  /* kind_set: names joined by '+' or ',', or "all" or "none" */
option_parser option_parse_team;   /* uint32_t: a number, or "none" */
option_parser option_parse_facing; /* uint32_t: any number of degrees, rounded into 0 to 359 */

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
    KEY_RANGE, /* plus a sense: the radius of a source of that sense, which the actor carries */
    KEY_COUNT = KEY_RANGE + SIGHTLINE_MAX_SENSES
} actor_key;

#define POSITION_KEYS (OPTION_BIT(KEY_X) | OPTION_BIT(KEY_Y))

typedef struct actor_values {
    uint64_t given; /* by actor_key */
    sightline_actor_options options;
    double ranges[SIGHTLINE_MAX_SENSES];
} actor_values;

/* An actor_key, or -1. */
int actor_key_find(const known_names *names, const char *name);
const char *actor_key_name(const known_names *names, int key);

/* The message does not name the key. */
bool actor_values_set(actor_values *self, int key, const char *text, const known_names *names,
                      cli_error *error);

/* The SIGHTLINE_SET_ bits of the keys that were given. */
uint32_t actor_values_set_mask(const actor_values *self);

#endif
