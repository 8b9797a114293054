#include "wire/id_table.h"

#include <string.h>

enum { MIN_CAPACITY = 16, MAX_ENTRIES = 1 << 29 };

void sl_id_table_destroy(sl_id_table *table, sl_memory *memory)
{
    sl_release(memory, table->entries);
    sl_release(memory, table->hash_table);
}

static uint32_t *next_probe(const sl_id_table *table, const uint32_t *probe)
{
    return &table->hash_table[(size_t)(probe - table->hash_table + 1) &
                              ((1U << table->hash_bits) - 1)];
}

void sl_id_table_link(sl_id_table *table, uint32_t index)
{
    SL_ASSERT(index >= 1 && index <= table->count);
    uint32_t *probe = sl_id_table_first_probe(table, table->entries[index].actor);
    while (*probe != 0) {
        probe = next_probe(table, probe);
    }
    *probe = index;
}

void sl_id_table_compact(sl_id_table *table)
{
    uint32_t kept = 0;
    for (uint32_t i = 1; i <= table->count; i++) {
        table->entries[kept + 1] = table->entries[i];
        kept += table->entries[i].actor.bits != 0;
    }
    table->count = kept;
    memset(table->hash_table, 0, sizeof *table->hash_table << table->hash_bits);
    for (uint32_t i = 1; i <= kept; i++) {
        sl_id_table_link(table, i);
    }
}

static sightline_status grow(sl_id_table *table, sl_memory *memory, uint32_t capacity)
{
    uint32_t bits = 1;
    while (1U << bits < capacity * 2) {
        bits++;
    }
    SL_TRY(sl_grow_exact(memory, SL_MEMORY_ACTORS, capacity + 1, sizeof(sl_id_entry),
                         &table->entries));
    SL_TRY(
        sl_grow_exact(memory, SL_MEMORY_ACTORS, 1U << bits, sizeof(uint32_t), &table->hash_table));
    table->capacity = capacity;
    table->hash_bits = bits;
    return SIGHTLINE_OK;
}

sightline_status sl_id_table_reserve(sl_id_table *table, sl_memory *memory, size_t more)
{
    if (more < table->capacity - table->count) {
        return SIGHTLINE_OK;
    }
    size_t needed = more;
    for (uint32_t i = 1; i <= table->count; i++) {
        needed += table->entries[i].actor.bits != 0;
    }
    if (needed > MAX_ENTRIES) {
        return SL_FAIL(SIGHTLINE_ERROR_LIMIT, "the team would have more than %d wire ids",
                       MAX_ENTRIES);
    }
    /* At least a fifth of the table stays free, so that many additions share the cost of
     * compacting. */
    if (needed + needed / 4 >= table->capacity) {
        SL_TRY(grow(table, memory, (uint32_t)(needed * 2 + MIN_CAPACITY)));
    }
    sl_id_table_compact(table);
    return SIGHTLINE_OK;
}

void sl_id_table_add(sl_id_table *table, sightline_actor actor, bool ghost)
{
    SL_ASSERT(table->count < table->capacity);
    table->entries[++table->count] = (sl_id_entry){++table->last_id << 1 | ghost, actor};
    sl_id_table_link(table, table->count);
}

uint32_t sl_id_table_find(const sl_id_table *table, sightline_actor actor)
{
    if (actor.bits == 0) {
        return 0;
    }
    const uint32_t *probe = sl_id_table_first_probe(table, actor);
    while (*probe != 0 && table->entries[*probe].actor.bits != actor.bits) {
        probe = next_probe(table, probe);
    }
    return *probe;
}

uint32_t sl_id_table_find_id(const sl_id_table *table, uint64_t id)
{
    /* The search finds the last entry whose id is at most `id`, between `low` and `high`. */
    uint32_t low = 0;
    uint32_t high = table->count;
    while (low < high) {
        uint32_t middle = high - (high - low) / 2;
        if (sl_id_entry_id(&table->entries[middle]) <= id) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    const sl_id_entry *entry = &table->entries[low];
    return sl_id_entry_id(entry) == id && entry->actor.bits != 0 ? low : 0;
}
