/* An input command is one action that a scenario or a trace asks for, parsed but not yet applied to
 * a world. The readers produce the commands, and cli/playback applies them. A command is a plain
 * value that owns no memory. */
#ifndef CLI_READ_INPUT_COMMAND_H
#define CLI_READ_INPUT_COMMAND_H

#include "cli/read/actor_keys.h"

/* A label is an id as the input file spells it: a number, or in a trace possibly a name. */
typedef struct label {
    uint64_t number;
    /* The name is NULL for a number. In a command it is valid until the next command is read. */
    const char *name;
} label;

/* Each comment names the members of input_command that the kinds below it use. */
typedef enum input_command_kind {
    /* These kinds use `id` and `actor`. The last two are rows of a trace. */
    INPUT_SPAWN,
    INPUT_SET,
    INPUT_UPDATE, /* The row spawns the actor if its id is new, and otherwise changes it. */
    INPUT_DIE,    /* The row removes the actor, which need not exist. */

    /* These kinds use `id` alone. */
    INPUT_REMOVE,
    INPUT_REMOVE_SOURCE,

    /* This kind uses `walk`, and `id` for the first actor. */
    INPUT_WALK,

    /* These kinds use `edit`. */
    INPUT_WALL,
    INPUT_CLEAR,
    INPUT_HEIGHT,
    INPUT_BRUSH,

    /* These kinds use `source`. */
    INPUT_SOURCE,     /* It also uses `id`. */
    INPUT_SET_SOURCE, /* It also uses `id`. */
    INPUT_REVEAL,
    INPUT_REVEAL_ACTOR, /* Only the team, the frames and `parent_id` apply. */

    /* These kinds use `teams`. */
    INPUT_SHARE,
    INPUT_REVEAL_ALL,
    INPUT_EXPLORE_ALL,
    INPUT_FORGET,
    INPUT_EXPLORE,
    INPUT_DROP_GHOSTS,
    INPUT_GIVE_MAP,

    /* This kind uses `override`. */
    INPUT_OVERRIDE,

    /* This kind uses `alliance`. */
    INPUT_ALLY,

    /* The first two kinds use `pace` and `step`, and the third uses nothing. */
    INPUT_PACE,
    INPUT_STEP,
    INPUT_REFRESH
} input_command_kind;

/* A walk moves the actors with ids up to `last_id` by `displacement`, in equal parts over `frames`
 * frames. */
typedef struct walk_command {
    uint64_t last_id;
    sightline_point displacement;
    uint32_t frames;
} walk_command;

typedef struct edit_command {
    sightline_rect rect;
    uint32_t value; /* The value is a wall's top, a ground height or a brush region. */
} edit_command;

typedef struct source_command {
    sightline_source_options options; /* The handle of the parent is not set. */
    bool has_parent; /* The source is attached to the actor whose id is `parent_id`. */
    uint64_t parent_id;
    uint32_t fields;   /* INPUT_SET_SOURCE changes these SIGHTLINE_SET_ fields. */
    bool has_x, has_y; /* It keeps a coordinate that is not given. */
} source_command;

typedef struct override_command {
    uint32_t team;
    uint64_t actor_id;
    sightline_override value;
} override_command;

typedef struct input_command {
    input_command_kind kind;
    uint64_t line; /* The command comes from this line of the file. */
    label id;
    union {
        actor_values actor;
        walk_command walk;
        edit_command edit;
        source_command source;
        struct {
            uint32_t team, other; /* `team` shares its vision with `other`, or gives it its map. */
            sightline_rect rect;
            bool on;
        } teams;
        override_command override;
        struct {
            sightline_team_set teams;
            bool on;
        } alliance;
        struct {
            uint32_t response;
            uint64_t budget; /* A budget of pairs above 0 replaces the response. */
        } pace;
        struct {
            uint32_t count;
            int64_t frame; /* A trace gives the number of the frame here. */
        } step;
    };
} input_command;

#endif
