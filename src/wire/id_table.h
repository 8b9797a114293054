/* An id table has a record for each actor, ghost and contact that one team knows. A record also
 * holds what the team's last packet said of it, so the net changes since that packet are the
 * records that differ. A table starts zeroed, and owns its arrays.
 *
 * A record keeps its index for life. Two chained hash tables find it by handle and by wire id. */
#ifndef SL_WIRE_ID_TABLE_H
#define SL_WIRE_ID_TABLE_H

#include "base/bit_scan.h"
#include "base/hash.h"
#include "base/memory.h"

#include <sightline/teams.h>

/* A role says how the team knows an actor. A record without one is free, or waits for a packet
 * to report its loss. A packet has its lists in this order. */
typedef enum sl_role { SL_ROLE_NONE, SL_ROLE_GHOST, SL_ROLE_VISIBLE, SL_ROLE_CONTACT } sl_role;

enum { SL_ROLE_COUNT = SL_ROLE_CONTACT + 1 };

typedef struct sl_id_record {
    sightline_actor actor;
    uint64_t game_id;
    uint64_t wire_id; /* The id is 0 until it is first needed, and for an anonymous contact. */
    /* The value is the index of a contact's cell, and otherwise the type. `sent_value` and
     * `sent_role` are what the clients hold since the last packet. */
    uint32_t value, sent_value;
    uint32_t next_by_actor, next_by_id; /* A free record is chained by `next_by_actor`. */
    uint32_t ghost_index; /* sl_locate_ghosts sets this index into the team's ghosts. */
    uint8_t role, sent_role;
    uint8_t reason; /* This sightline_reason is that of the last change since the packet. */
    bool renewed;   /* The record has become a ghost since the packet. */
} sl_id_record;

typedef struct sl_id_table {
    sl_id_record *records; /* Record 0 has no role, and its index means "none". */
    uint32_t end;          /* The records from this index on have never been used. */
    uint32_t capacity, first_free;
    uint32_t used; /* This counts the records that are not free. */
    uint32_t count_by_role[SL_ROLE_COUNT];
    uint32_t *by_actor, *by_id; /* Each hash table has 2^hash_bits chains. */
    uint32_t hash_bits;
    uint64_t salt; /* The owner sets this by chance, so that a forged save cannot fill one chain. */
    uint64_t *unsent; /* This bitset holds the records that changed since the last packet. */
    uint32_t unsent_count;
} sl_id_table;

/* Slots and ids are mostly consecutive. So the low bits of a key are kept, which spares such keys
 * all collisions, and a hash of the others is added. */
static inline uint32_t sl_id_table_chain(const sl_id_table *table, uint64_t key)
{
    SL_ASSERT(table->hash_bits > 0);
    uint64_t offset = sl_mix(key >> table->hash_bits, table->salt);
    return (uint32_t)((key + offset) & sl_low_bits(table->hash_bits));
}

/* Prefetches the first record that a search for the actor reads. */
SL_PREFETCHER sl_id_table_prefetch(const sl_id_table *table, sightline_actor actor)
{
    const sl_id_record *first =
        &table->records[table->by_actor[sl_id_table_chain(table, actor.bits)]];
    SL_PREFETCH(first);
    SL_PREFETCH(&first->role);
}

/* Returns whether the clients must drop what they were told of a record, and take it anew. */
static inline bool sl_id_record_differs(const sl_id_record *record)
{
    return record->role != record->sent_role || record->value != record->sent_value ||
           (record->renewed && record->role == SL_ROLE_GHOST);
}

static inline sl_scan sl_id_table_scan_unsent(const sl_id_table *table)
{
    return sl_scan_all(table->unsent, table->unsent_count > 0 ? table->end : 0);
}

void sl_id_table_destroy(sl_id_table *table, sl_memory *memory);

/* Makes room for `more` additions. It must succeed once before any function below is called. */
sightline_status sl_id_table_reserve(sl_id_table *table, sl_memory *memory, size_t more);

/* Adds a record, to which the caller must give a role at once with sl_id_table_set. */
uint32_t sl_id_table_add(sl_id_table *table, sightline_actor actor, uint64_t game_id);

/* Changes a record. With SL_ROLE_NONE its id is dropped for good. */
void sl_id_table_set(sl_id_table *table, uint32_t index, sl_role role, uint32_t value,
                     sightline_reason reason);

/* Gives an id, which no other record may have, to a record that has none. */
void sl_id_table_give_id(sl_id_table *table, uint32_t index, uint64_t wire_id);

/* Returns the record in which the actor has that role, or 0. */
uint32_t sl_id_table_find(const sl_id_table *table, sightline_actor actor, sl_role role);

/* Returns the record with that id, which may have lost its role since the last packet, or 0. */
uint32_t sl_id_table_find_id(const sl_id_table *table, uint64_t wire_id);

/* Notes that a packet has told the clients of every change. */
void sl_id_table_mark_sent(sl_id_table *table);

#endif
