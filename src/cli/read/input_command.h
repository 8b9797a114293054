/* An order: one thing that a scenario or a trace asks for, read and checked but not yet done. */
#ifndef CLI_READ_INPUT_COMMAND_H
#define CLI_READ_INPUT_COMMAND_H

#include "cli/read/actor_keys.h"

/* An id as the file has it: a number, or in a trace also a name. */
typedef struct label {
    uint64_t number;
    const char *name; /* NULL for a number; lasts until the next order is read */
} label;

typedef enum input_command_kind {
    INPUT_SPAWN,         /* id, actor */
    INPUT_SET,           /* id, actor */
    INPUT_REMOVE,        /* id */
    INPUT_UPDATE,        /* id, actor: a row of a trace, which spawns the id if it is new */
    INPUT_DIE,           /* id, actor: the last row of a unit, which may never have lived */
    INPUT_WALK,          /* id, walk */
    INPUT_WALL,          /* edit */
    INPUT_CLEAR,         /* edit */
    INPUT_HEIGHT,        /* edit */
    INPUT_BRUSH,         /* edit */
    INPUT_SOURCE,        /* id, source */
    INPUT_REMOVE_SOURCE, /* id */
    INPUT_REVEAL,        /* source */
    INPUT_REVEAL_ACTOR,  /* source: its team, frames and leader */
    INPUT_SHARE,         /* teams */
    INPUT_REVEAL_ALL,    /* teams */
    INPUT_EXPLORE_ALL,   /* teams */
    INPUT_FORGET,        /* teams */
    INPUT_PACE,          /* pace */
    INPUT_STEP,          /* step */
    INPUT_REFRESH
} input_command_kind;

typedef struct walk_command {
    uint64_t last_id;
    sightline_point displacement;
    uint32_t frames;
} walk_command;

typedef struct edit_command {
    sightline_rect rect;
    uint32_t value;
} edit_command;

typedef struct source_command {
    sightline_source_options options; /* without the handle of its leader */
    bool has_parent;
    uint64_t parent_id;
} source_command;

typedef struct input_command {
    input_command_kind kind;
    uint64_t line;
    label id;
    union {
        actor_values actor;
        walk_command walk;
        edit_command edit;
        source_command source;
        struct {
            uint32_t team, other;
            bool on;
        } teams;
        struct {
            uint32_t response;
            uint64_t budget;
        } pace;
        struct {
            uint32_t count;
            int64_t frame; /* in a trace, the number of this frame */
        } step;
    };
} input_command;

#endif
