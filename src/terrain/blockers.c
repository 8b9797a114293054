/* Keeps the two layers of blocked cells, the tiles of tops and the overlaps in step. */
#include "terrain/blockers.h"

static bool is_higher(uint16_t top, uint16_t other)
{
    return other != 0 && (top == 0 || top > other);
}

static uint32_t key_of(const sl_layers *layers, int32_t x, int32_t y)
{
    return (uint32_t)sl_value_index(layers, x, y);
}

void sl_blockers_destroy(sl_blockers *blockers, sl_memory *memory)
{
    for (size_t i = 0; i < sl_allocation_size(blockers->top_tiles) / sizeof(sl_top_tile *); i++) {
        sl_release(memory, blockers->top_tiles[i]);
    }
    sl_release(memory, blockers->top_tiles);
    sl_release(memory, blockers->unlimited_overlaps.entries);
    sl_top_heaps_destroy(&blockers->low_overlaps, memory);
}

static bool tile_has_blockers(const sl_layers *layers, int32_t left, int32_t first_row)
{
    uint32_t blocked = 0;
    for (int32_t y = first_row; y < first_row + SL_TOP_TILE_SIDE && y < layers->height; y++) {
        blocked |= layers->bits[SL_BITS_BLOCKED][sl_bit_word_index(layers, left, y)];
    }
    return blocked != 0;
}

void sl_blockers_trim(sl_blockers *blockers, const sl_layers *layers, sl_memory *memory)
{
    for (int32_t y = 0; blockers->top_tiles && y < layers->height; y += SL_TOP_TILE_SIDE) {
        for (int32_t x = 0; x < layers->width; x += SL_TOP_TILE_SIDE) {
            sl_top_tile **tile = &blockers->top_tiles[sl_top_tile_index(layers, x, y)];
            if (*tile && !tile_has_blockers(layers, x, y)) {
                sl_release(memory, *tile);
                *tile = NULL;
            }
        }
    }
}

static sightline_status reserve_tiles(sl_blockers *blockers, const sl_layers *layers,
                                      sightline_rect rect, sl_memory *memory)
{
    size_t last = sl_top_tile_index(layers, layers->width - 1, layers->height - 1);
    SL_TRY(sl_grow_exact(memory, SL_MEMORY_TERRAIN, last + 1, sizeof(sl_top_tile *),
                         &blockers->top_tiles));
    for (int32_t y = rect.y0 - rect.y0 % SL_TOP_TILE_SIDE; y <= rect.y1; y += SL_TOP_TILE_SIDE) {
        for (size_t at = sl_top_tile_index(layers, rect.x0, y);
             at <= sl_top_tile_index(layers, rect.x1, y); at++) {
            SL_TRY(sl_grow_exact(memory, SL_MEMORY_TERRAIN, 1, sizeof(sl_top_tile),
                                 &blockers->top_tiles[at]));
        }
    }
    return SIGHTLINE_OK;
}

sightline_status sl_blockers_reserve(sl_blockers *blockers, sl_layers *layers, sightline_rect rect,
                                     uint16_t top, sl_memory *memory)
{
    SL_TRY(sl_layers_make_bits_writable(layers, NULL, SL_BITS_BLOCKED, memory));
    if (top != 0) {
        SL_TRY(reserve_tiles(blockers, layers, rect, memory));
    }
    size_t new_unlimited = 0;
    size_t new_low = 0;
    for (int32_t y = rect.y0; y <= rect.y1; y++) {
        for (int32_t x = rect.x0; x <= rect.x1; x++) {
            if (!sl_bit_at(layers, SL_BITS_BLOCKED, x, y)) {
                continue;
            }
            /* The lower of the new blocker and the highest one becomes an overlap. */
            if (top != 0 || sl_blockers_highest_top(blockers, layers, x, y) != 0) {
                new_low++;
            } else {
                new_unlimited += !sl_bit_at(layers, SL_BITS_BLOCKED_TWICE, x, y) ||
                                 sl_blockers_second_top(blockers, layers, x, y) != 0;
            }
        }
    }
    if (new_unlimited + new_low == 0) {
        return SIGHTLINE_OK;
    }
    SL_TRY(sl_layers_make_bits_writable(layers, NULL, SL_BITS_BLOCKED_TWICE, memory));
    SL_TRY(sl_cell_table_reserve(&blockers->unlimited_overlaps, new_unlimited, memory));
    return sl_top_heaps_reserve(&blockers->low_overlaps, new_low, memory);
}

uint16_t sl_blockers_second_top(const sl_blockers *blockers, const sl_layers *layers, int32_t x,
                                int32_t y)
{
    SL_ASSERT(sl_bit_at(layers, SL_BITS_BLOCKED_TWICE, x, y));
    uint32_t cell = key_of(layers, x, y);
    uint16_t top = sl_top_heaps_highest(&blockers->low_overlaps, cell);
    return top != 0 && sl_cell_table_get(&blockers->unlimited_overlaps, cell) == 0 ? top : 0;
}

static void set_highest_top(sl_blockers *blockers, const sl_layers *layers, int32_t x, int32_t y,
                            uint16_t top)
{
    uint16_t *stored = sl_blockers_find_top(blockers, layers, x, y);
    SL_ASSERT(stored != NULL || top == 0);
    if (stored) {
        *stored = top;
    }
}

static void add_overlap(sl_blockers *blockers, uint32_t cell, uint16_t top)
{
    sl_cell_table *unlimited = &blockers->unlimited_overlaps;
    if (top == 0) {
        sl_cell_table_set(unlimited, cell, sl_cell_table_get(unlimited, cell) + 1);
    } else {
        sl_top_heaps_add(&blockers->low_overlaps, cell, top);
    }
}

/* Returns whether the cell has any overlap left. */
static bool remove_overlap(sl_blockers *blockers, uint32_t cell, uint16_t top)
{
    uint32_t unlimited = sl_cell_table_get(&blockers->unlimited_overlaps, cell);
    if (top == 0) {
        SL_ASSERT(unlimited > 0);
        sl_cell_table_set(&blockers->unlimited_overlaps, cell, --unlimited);
    } else {
        sl_top_heaps_remove(&blockers->low_overlaps, cell, top);
    }
    return unlimited > 0 || sl_top_heaps_highest(&blockers->low_overlaps, cell) != 0;
}

/* Returns whether a further blocker with this top would change the cell's two highest. */
static bool is_among_two_highest(const sl_blockers *blockers, const sl_layers *layers, int32_t x,
                                 int32_t y, uint16_t top)
{
    return !sl_bit_at(layers, SL_BITS_BLOCKED_TWICE, x, y) ||
           is_higher(top, sl_blockers_second_top(blockers, layers, x, y));
}

static bool add_one(sl_blockers *blockers, sl_layers *layers, int32_t x, int32_t y, uint16_t top)
{
    if (!sl_bit_at(layers, SL_BITS_BLOCKED, x, y)) {
        sl_set_bit_at(layers, SL_BITS_BLOCKED, x, y, true);
        set_highest_top(blockers, layers, x, y, top);
        return true;
    }
    bool changed = is_among_two_highest(blockers, layers, x, y, top);
    uint16_t highest = sl_blockers_highest_top(blockers, layers, x, y);
    uint16_t overlap = top;
    if (is_higher(top, highest)) {
        set_highest_top(blockers, layers, x, y, top);
        overlap = highest;
    }
    add_overlap(blockers, key_of(layers, x, y), overlap);
    sl_set_bit_at(layers, SL_BITS_BLOCKED_TWICE, x, y, true);
    return changed;
}

static bool remove_one(sl_blockers *blockers, sl_layers *layers, int32_t x, int32_t y, uint16_t top)
{
    SL_ASSERT(sl_bit_at(layers, SL_BITS_BLOCKED, x, y));
    if (!sl_bit_at(layers, SL_BITS_BLOCKED_TWICE, x, y)) {
        SL_ASSERT(top == sl_blockers_highest_top(blockers, layers, x, y));
        sl_set_bit_at(layers, SL_BITS_BLOCKED, x, y, false);
        return true;
    }
    uint16_t overlap = top;
    if (top == sl_blockers_highest_top(blockers, layers, x, y)) {
        overlap = sl_blockers_second_top(blockers, layers, x, y);
        set_highest_top(blockers, layers, x, y, overlap);
    }
    sl_set_bit_at(layers, SL_BITS_BLOCKED_TWICE, x, y,
                  remove_overlap(blockers, key_of(layers, x, y), overlap));
    return is_among_two_highest(blockers, layers, x, y, top);
}

bool sl_blockers_add(sl_blockers *blockers, sl_layers *layers, sightline_rect rect, uint16_t top)
{
    bool changed = false;
    for (int32_t y = rect.y0; y <= rect.y1; y++) {
        for (int32_t x = rect.x0; x <= rect.x1; x++) {
            changed |= add_one(blockers, layers, x, y, top);
        }
    }
    return changed;
}

bool sl_blockers_remove(sl_blockers *blockers, sl_layers *layers, sightline_rect rect, uint16_t top)
{
    bool changed = false;
    for (int32_t y = rect.y0; y <= rect.y1; y++) {
        for (int32_t x = rect.x0; x <= rect.x1; x++) {
            changed |= remove_one(blockers, layers, x, y, top);
        }
    }
    return changed;
}
