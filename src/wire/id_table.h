/* An id table holds one team's wire ids for actors and ghosts, and finds an entry by handle or by
 * id. A table starts zeroed, and owns its arrays.
 *
 * Ids only increase, so appending keeps the entries sorted. A dropped entry stays in the array and
 * in the hash table until the table is compacted. */
#ifndef SL_WIRE_ID_TABLE_H
#define SL_WIRE_ID_TABLE_H

#include "base/memory.h"

typedef struct sl_id_entry {
    uint64_t id_and_ghost; /* Bit 0 is set for a ghost, and the higher bits are the id. */
    sightline_actor actor; /* The handle is null once the entry is dropped. */
} sl_id_entry;

typedef struct sl_id_table {
    /* Entries run from 1 to `count`. Entry 0 is always dropped, and means "not found". */
    sl_id_entry *entries;
    /* The hash table maps a handle to an entry's index by linear probing. It has 2^hash_bits
     * cells, and an empty cell is 0. */
    uint32_t *hash_table;
    uint32_t count, capacity, hash_bits;
    uint64_t last_id; /* This is the greatest id given so far, or 0. */
} sl_id_table;

static inline uint64_t sl_id_entry_id(const sl_id_entry *entry)
{
    return entry->id_and_ghost >> 1;
}

static inline bool sl_id_entry_is_ghost(const sl_id_entry *entry)
{
    return (entry->id_and_ghost & 1) != 0;
}

static inline bool sl_id_entry_is_visible(const sl_id_entry *entry)
{
    return entry->actor.bits != 0 && !sl_id_entry_is_ghost(entry);
}

static inline void sl_id_entry_make_ghost(sl_id_entry *entry)
{
    entry->id_and_ghost |= 1;
}

static inline void sl_id_entry_drop(sl_id_entry *entry)
{
    entry->actor.bits = 0;
}

/* Returns the cell of the hash table at which the search for a handle starts. */
static inline uint32_t *sl_id_table_first_probe(const sl_id_table *table, sightline_actor actor)
{
    SL_ASSERT(table->hash_bits > 0);
    return &table->hash_table[actor.bits * UINT64_C(0x9E3779B97F4A7C15) >> (64 - table->hash_bits)];
}

void sl_id_table_destroy(sl_id_table *table, sl_memory *memory);

/* Makes room for `more` additions. It may compact the table, which changes indices. It must
 * succeed once before any function below is called. */
sightline_status sl_id_table_reserve(sl_id_table *table, sl_memory *memory, size_t more);

/* Removes the dropped entries, and rebuilds the hash table. */
void sl_id_table_compact(sl_id_table *table);

/* Appends an entry that gives the next id to the actor, or to its ghost. */
void sl_id_table_add(sl_id_table *table, sightline_actor actor, bool ghost);

/* These two functions return the index of an entry that is not dropped, or 0 if there is
 * none. */
uint32_t sl_id_table_find(const sl_id_table *table, sightline_actor actor);
uint32_t sl_id_table_find_id(const sl_id_table *table, uint64_t id);

/* Puts an entry into the hash table. A caller that sets an entry's handle itself must call
 * this. */
void sl_id_table_link(sl_id_table *table, uint32_t index);

#endif
