/* An order: one thing that a scenario or a trace asks for, read and checked but not yet done. */
#ifndef CLI_READ_ORDER_H
#define CLI_READ_ORDER_H

#include "cli/read/keys.h"

/* An id as the file has it: a number, or in a trace also a name. */
typedef struct label {
    uint64_t number;
    const char *name; /* NULL for a number; lasts until the next order is read */
} label;

typedef enum order_kind {
    ORDER_SPAWN,         /* id, actor */
    ORDER_SET,           /* id, actor */
    ORDER_REMOVE,        /* id */
    ORDER_UPDATE,        /* id, actor: a row of a trace, which spawns the id if it is new */
    ORDER_DIE,           /* id, actor: the last row of a unit, which may never have lived */
    ORDER_WALK,          /* id, walk */
    ORDER_WALL,          /* edit */
    ORDER_CLEAR,         /* edit */
    ORDER_HEIGHT,        /* edit */
    ORDER_BRUSH,         /* edit */
    ORDER_SOURCE,        /* id, source */
    ORDER_REMOVE_SOURCE, /* id */
    ORDER_REVEAL,        /* source */
    ORDER_REVEAL_ACTOR,  /* source: its team, frames and leader */
    ORDER_SHARE,         /* teams */
    ORDER_REVEAL_ALL,    /* teams */
    ORDER_EXPLORE_ALL,   /* teams */
    ORDER_FORGET,        /* teams */
    ORDER_PACE,          /* pace */
    ORDER_STEP,          /* step */
    ORDER_REFRESH
} order_kind;

typedef struct walk_order {
    uint64_t last_id;
    sightline_point by;
    uint32_t frames;
} walk_order;

typedef struct edit_order {
    sightline_rect rect;
    uint32_t value;
} edit_order;

typedef struct source_order {
    sightline_source_options options; /* without the handle of its leader */
    bool follows;
    uint64_t leader;
} source_order;

typedef struct order {
    order_kind kind;
    uint64_t line;
    label id;
    union {
        actor_values actor;
        walk_order walk;
        edit_order edit;
        source_order source;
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
} order;

#endif
