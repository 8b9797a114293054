/* The ids that one team has for actors and ghosts, found by handle or by id.
 *
 * Ids only go up, so entries are appended and stay sorted. A dropped one keeps its place, here and
 * in the hash table, until the array is full and is swept. */
#ifndef SL_WIRE_ID_TABLE_H
#define SL_WIRE_ID_TABLE_H

#include "base/memory.h"

typedef struct sl_name {
    uint64_t label;        /* the id, above a bit that is set for a ghost */
    sightline_actor actor; /* null once dropped */
} sl_name;

typedef struct sl_names {
    sl_name *entries; /* from 1 to `count`; entry 0 is a dropped one that stands for "none" */
    uint32_t *table;  /* indices of entries, by handle, probed in a line */
    uint32_t count, capacity, table_bits;
    uint64_t last_id;
} sl_names;

static inline uint64_t sl_name_id(const sl_name *name)
{
    return name->label >> 1;
}

static inline bool sl_name_is_ghost(const sl_name *name)
{
    return (name->label & 1) != 0;
}

static inline bool sl_name_is_seen(const sl_name *name)
{
    return name->actor.bits != 0 && !sl_name_is_ghost(name);
}

static inline void sl_name_make_ghost(sl_name *name)
{
    name->label |= 1;
}

static inline void sl_name_drop(sl_name *name)
{
    name->actor.bits = 0;
}

static inline uint32_t *sl_names_bucket(const sl_names *names, sightline_actor actor)
{
    return &names->table[actor.bits * UINT64_C(0x9E3779B97F4A7C15) >> (64 - names->table_bits)];
}

void sl_names_destroy(sl_names *names, sl_memory *memory);

/* Makes room to add `more`, and must come before any other call. It may change indices. */
sightline_status sl_names_reserve(sl_names *names, sl_memory *memory, size_t more);

/* Closes the gaps that dropped entries left. */
void sl_names_sweep(sl_names *names);

/* Gives the next id. */
void sl_names_add(sl_names *names, sightline_actor actor, bool ghost);

/* Both give an index, which is 0 if there is no such entry. */
uint32_t sl_names_find(const sl_names *names, sightline_actor actor);
uint32_t sl_names_find_id(const sl_names *names, uint64_t id);

/* Lets sl_names_find find an entry whose handle was set directly. */
void sl_names_index(sl_names *names, uint32_t index);

#endif
