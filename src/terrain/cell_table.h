/* A hash table from cells to numbers, for a property that few cells have. A key is a cell's
 * sl_value_index, and a cell without an entry has the value 0. A zeroed table is empty, and its
 * owner releases `entries`. */
#ifndef SL_TERRAIN_CELL_TABLE_H
#define SL_TERRAIN_CELL_TABLE_H

#include "base/memory.h"

typedef struct sl_cell_table {
    /* The table uses linear probing. It is at most half full, and it never shrinks. */
    struct sl_cell_entry *entries;
    size_t capacity, count; /* The capacity is 0 or a power of two. */
} sl_cell_table;

/* Makes room for that many more entries. */
sightline_status sl_cell_table_reserve(sl_cell_table *table, size_t more, sl_memory *memory);

uint32_t sl_cell_table_get(const sl_cell_table *table, uint32_t cell);

/* A value of 0 removes the cell's entry, which must exist. A new entry must have been reserved. */
void sl_cell_table_set(sl_cell_table *table, uint32_t cell, uint32_t value);

#endif
