/* One frame of all actors and sources, as five columns that are indexed by slot.
 *
 * The columns are split by how often a step touches them. A game hands in every position in every
 * tick, a few of those change a cell, and the rest of a state seldom changes at all. */
#ifndef SL_ACTORS_ACTOR_COLUMNS_H
#define SL_ACTORS_ACTOR_COLUMNS_H

#include "actors/actor_state.h"

#include <string.h>

/* Both coordinates are -1 off the map. */
typedef struct sl_cell16 {
    int16_t x, y;
} sl_cell16;

/* These fields are all that an ordinary actor's footprint and visibility depend on. */
typedef struct sl_hot_fields {
    int32_t reach;
    uint32_t kinds;
    uint16_t flags, team, eye;
    uint8_t width, height;
} sl_hot_fields;

typedef struct sl_identity {
    union {
        uint64_t id;
        uint64_t last_frame;
    };
    uint32_t generation, parent;
} sl_identity;

typedef struct sl_cold_fields {
    int32_t inner_reach;
    uint32_t type;
    uint16_t facing, cone, hide_delay, block_top;
    uint8_t sense;
    bool own_eye;
} sl_cold_fields;

typedef struct sl_actor_columns {
    sightline_point *position;
    sl_cell16 *cell;
    sl_hot_fields *hot;
    sl_identity *identity;
    sl_cold_fields *cold;
} sl_actor_columns;

/* Gathers a slot's state. The function is inlined, so a caller pays only for the columns whose
 * fields it uses. */
SL_INLINE sl_actor_state sl_actor_at(const sl_actor_columns *columns, uint32_t slot)
{
    const sl_hot_fields *hot = &columns->hot[slot];
    const sl_identity *identity = &columns->identity[slot];
    const sl_cold_fields *cold = &columns->cold[slot];
    return (sl_actor_state){.position = columns->position[slot],
                            .id = identity->id,
                            .x = columns->cell[slot].x,
                            .y = columns->cell[slot].y,
                            .reach = hot->reach,
                            .inner_reach = cold->inner_reach,
                            .kinds = hot->kinds,
                            .type = cold->type,
                            .generation = identity->generation,
                            .parent = identity->parent,
                            .team = hot->team,
                            .flags = hot->flags,
                            .eye = hot->eye,
                            .facing = cold->facing,
                            .cone = cold->cone,
                            .hide_delay = cold->hide_delay,
                            .width = hot->width,
                            .height = hot->height,
                            .block_top = cold->block_top,
                            .sense = cold->sense,
                            .own_eye = cold->own_eye};
}

static inline void sl_actor_store(const sl_actor_columns *columns, uint32_t slot,
                                  const sl_actor_state *state)
{
    columns->position[slot] = state->position;
    columns->cell[slot] = (sl_cell16){state->x, state->y};
    columns->hot[slot] = (sl_hot_fields){state->reach, state->kinds, state->flags, state->team,
                                         state->eye,   state->width, state->height};
    columns->identity[slot] = (sl_identity){{state->id}, state->generation, state->parent};
    columns->cold[slot] =
        (sl_cold_fields){state->inner_reach, state->type,      state->facing, state->cone,
                         state->hide_delay,  state->block_top, state->sense,  state->own_eye};
}

static inline bool sl_slot_is_actor(const sl_actor_columns *columns, uint32_t slot)
{
    return (columns->hot[slot].flags & (SL_ALIVE | SL_SOURCE)) == SL_ALIVE;
}

static inline bool sl_slot_is_watcher(const sl_actor_columns *columns, uint32_t slot)
{
    return (columns->hot[slot].flags & (SL_ALIVE | SL_WATCHER)) == (SL_ALIVE | SL_WATCHER);
}

static inline bool sl_slot_has_footprint(const sl_actor_columns *columns, uint32_t slot)
{
    sl_actor_state state = sl_actor_at(columns, slot);
    return sl_has_footprint(&state);
}

/* Returns the sense that the slot projects. For an actor, this reads only the hot fields. */
static inline uint32_t sl_slot_sense(const sl_actor_columns *columns, uint32_t slot)
{
    return columns->hot[slot].flags & SL_SOURCE ? columns->cold[slot].sense : SIGHTLINE_SENSE_SIGHT;
}

static inline bool sl_cells_equal(sl_cell16 a, sl_cell16 b)
{
    uint32_t bits[2];
    memcpy(&bits[0], &a, sizeof a);
    memcpy(&bits[1], &b, sizeof b);
    return bits[0] == bits[1];
}

#endif
