#include "wire/id_table.h"

#include <string.h>

enum { MIN_CAPACITY = 16, MAX_RECORDS = 1 << 29 };

void sl_id_table_destroy(sl_id_table *table, sl_memory *memory)
{
    sl_release(memory, table->records);
    sl_release(memory, table->by_actor);
    sl_release(memory, table->by_id);
    sl_release(memory, table->unsent);
}

static void link_by_actor(sl_id_table *table, uint32_t index)
{
    sl_id_record *record = &table->records[index];
    uint32_t *head = &table->by_actor[sl_id_table_chain(table, record->actor.bits)];
    record->next_by_actor = *head;
    *head = index;
}

static void link_by_id(sl_id_table *table, uint32_t index)
{
    sl_id_record *record = &table->records[index];
    uint32_t *head = &table->by_id[sl_id_table_chain(table, record->wire_id)];
    record->next_by_id = *head;
    *head = index;
}

static void rehash(sl_id_table *table, uint32_t bits)
{
    table->hash_bits = bits;
    memset(table->by_actor, 0, sizeof *table->by_actor << bits);
    memset(table->by_id, 0, sizeof *table->by_id << bits);
    for (uint32_t index = 1; index < table->end; index++) {
        if (table->records[index].actor.bits != 0) {
            link_by_actor(table, index);
        }
        if (table->records[index].wire_id != 0) {
            link_by_id(table, index);
        }
    }
}

sightline_status sl_id_table_reserve(sl_id_table *table, sl_memory *memory, size_t more)
{
    size_t needed = table->used + more;
    if (needed < table->capacity) {
        return SIGHTLINE_OK;
    }
    if (needed > MAX_RECORDS) {
        return SL_FAIL(SIGHTLINE_ERROR_LIMIT, "the team would have more than %d wire ids",
                       MAX_RECORDS);
    }
    uint32_t capacity = (uint32_t)(needed + needed / 3 + MIN_CAPACITY);
    uint32_t bits = 1;
    while (1U << bits < capacity) {
        bits++;
    }
    const sl_memory_tag tag = SL_MEMORY_ACTORS;
    SL_TRY(sl_grow_exact(memory, tag, capacity, sizeof(sl_id_record), &table->records));
    SL_TRY(sl_grow_exact(memory, tag, sl_words_for(capacity), sizeof(uint64_t), &table->unsent));
    SL_TRY(sl_grow_exact(memory, tag, 1U << bits, sizeof(uint32_t), &table->by_actor));
    SL_TRY(sl_grow_exact(memory, tag, 1U << bits, sizeof(uint32_t), &table->by_id));
    table->capacity = capacity;
    table->end = sl_max_u32(table->end, 1);
    if (bits != table->hash_bits) {
        rehash(table, bits);
    }
    return SIGHTLINE_OK;
}

uint32_t sl_id_table_add(sl_id_table *table, sightline_actor actor, uint64_t game_id)
{
    SL_ASSERT(table->used + 1 < table->capacity && actor.bits != 0);
    uint32_t index = table->first_free;
    if (index != 0) {
        table->first_free = table->records[index].next_by_actor;
        SL_PREFETCH_FOR_WRITE(&table->records[table->first_free].next_by_actor);
    } else {
        index = table->end++;
    }
    table->records[index] = (sl_id_record){.actor = actor, .game_id = game_id};
    table->used++;
    link_by_actor(table, index);
    return index;
}

static void free_record(sl_id_table *table, uint32_t index)
{
    sl_id_record *records = table->records;
    uint32_t *link = &table->by_actor[sl_id_table_chain(table, records[index].actor.bits)];
    while (*link != index) {
        link = &records[*link].next_by_actor;
    }
    *link = records[index].next_by_actor;
    if (records[index].wire_id != 0) {
        link = &table->by_id[sl_id_table_chain(table, records[index].wire_id)];
        while (*link != index) {
            link = &records[*link].next_by_id;
        }
        *link = records[index].next_by_id;
    }
    records[index] = (sl_id_record){.next_by_actor = table->first_free};
    table->first_free = index;
    table->used--;
}

void sl_id_table_set(sl_id_table *table, uint32_t index, sl_role role, uint32_t value,
                     sightline_reason reason)
{
    SL_ASSERT(index != 0 && index < table->end);
    sl_id_record *record = &table->records[index];
    table->count_by_role[record->role] -= record->role != SL_ROLE_NONE;
    table->count_by_role[role] += role != SL_ROLE_NONE;
    record->role = (uint8_t)role;
    record->value = value;
    record->reason = (uint8_t)reason;
    record->renewed |= role == SL_ROLE_GHOST;
    table->unsent_count += !sl_bitset_has(table->unsent, index);
    sl_bitset_add(table->unsent, index);
    /* What came and went between two packets takes no memory. */
    if (role == SL_ROLE_NONE && record->sent_role == SL_ROLE_NONE) {
        sl_bitset_remove(table->unsent, index);
        table->unsent_count--;
        free_record(table, index);
    }
}

void sl_id_table_give_id(sl_id_table *table, uint32_t index, uint64_t wire_id)
{
    SL_ASSERT(index != 0 && table->records[index].wire_id == 0 && wire_id != 0);
    table->records[index].wire_id = wire_id;
    link_by_id(table, index);
}

uint32_t sl_id_table_find(const sl_id_table *table, sightline_actor actor, sl_role role)
{
    const sl_id_record *records = table->records;
    uint32_t index = table->by_actor[sl_id_table_chain(table, actor.bits)];
    while (index != 0 && (records[index].actor.bits != actor.bits || records[index].role != role)) {
        index = records[index].next_by_actor;
    }
    return index;
}

uint32_t sl_id_table_find_id(const sl_id_table *table, uint64_t wire_id)
{
    uint32_t index = table->by_id[sl_id_table_chain(table, wire_id)];
    while (index != 0 && table->records[index].wire_id != wire_id) {
        index = table->records[index].next_by_id;
    }
    return index;
}

void sl_id_table_mark_sent(sl_id_table *table)
{
    sl_scan scan = sl_id_table_scan_unsent(table);
    for (uint32_t index = 0; sl_scan_next(&scan, &index);) {
        sl_id_record *record = &table->records[index];
        record->sent_role = record->role;
        record->sent_value = record->value;
        record->reason = SIGHTLINE_REASON_ENTERED;
        record->renewed = false;
        sl_bitset_remove(table->unsent, index);
        if (record->role == SL_ROLE_NONE) {
            free_record(table, index);
        }
    }
    table->unsent_count = 0;
}
