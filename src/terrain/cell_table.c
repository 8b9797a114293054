/* Finds, adds and removes the entries of a cell table. */
#include "terrain/cell_table.h"

#include "base/hash.h"

typedef struct sl_cell_entry {
    uint32_t cell;
    uint32_t value; /* A value of 0 marks a free entry. */
} sl_cell_entry;

/* Returns the cell's entry, or the free entry where it belongs. */
static sl_cell_entry *find_entry(const sl_cell_table *table, uint32_t cell)
{
    SL_ASSERT(table->count < table->capacity);
    size_t mask = table->capacity - 1;
    size_t at = (size_t)sl_mix(cell, 0) & mask;
    while (table->entries[at].value != 0 && table->entries[at].cell != cell) {
        at = (at + 1) & mask;
    }
    return &table->entries[at];
}

/* Reinserts the entries that follow a freed one, because their probes may have passed through
 * it. */
static void reinsert_after(sl_cell_table *table, const sl_cell_entry *freed)
{
    size_t mask = table->capacity - 1;
    size_t at = ((size_t)(freed - table->entries) + 1) & mask;
    for (; table->entries[at].value != 0; at = (at + 1) & mask) {
        sl_cell_entry entry = table->entries[at];
        table->entries[at].value = 0;
        *find_entry(table, entry.cell) = entry;
    }
}

sightline_status sl_cell_table_reserve(sl_cell_table *table, size_t more, sl_memory *memory)
{
    size_t needed = 2 * (table->count + more);
    if (needed <= table->capacity) {
        return SIGHTLINE_OK;
    }
    sl_cell_table grown = {.capacity = 64, .count = table->count};
    while (grown.capacity < needed) {
        grown.capacity *= 2;
    }
    SL_TRY(sl_allocate(memory, SL_MEMORY_TERRAIN, grown.capacity, sizeof(sl_cell_entry),
                       &grown.entries));
    for (size_t at = 0; at < table->capacity; at++) {
        if (table->entries[at].value != 0) {
            *find_entry(&grown, table->entries[at].cell) = table->entries[at];
        }
    }
    sl_release(memory, table->entries);
    *table = grown;
    return SIGHTLINE_OK;
}

uint32_t sl_cell_table_get(const sl_cell_table *table, uint32_t cell)
{
    return table->count > 0 ? find_entry(table, cell)->value : 0;
}

void sl_cell_table_set(sl_cell_table *table, uint32_t cell, uint32_t value)
{
    sl_cell_entry *entry = find_entry(table, cell);
    SL_ASSERT(entry->value != 0 || value != 0);
    table->count += entry->value == 0;
    SL_ASSERT(2 * table->count <= table->capacity);
    *entry = (sl_cell_entry){cell, value};
    if (value == 0) {
        table->count--;
        reinsert_after(table, entry);
    }
}
