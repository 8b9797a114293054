#include "terrain/blockers.h"

#include "base/bitset.h"
#include "base/hash.h"

typedef struct sl_crowd {
    uint32_t cell;
    uint32_t others; /* blockers beyond the first; 0 marks a free entry */
} sl_crowd;

static size_t home_of(const sl_blockers *blockers, uint32_t cell)
{
    return (size_t)sl_mix(cell, 0) & (blockers->capacity - 1);
}

/* The cell's entry, or the free one where it belongs. */
static sl_crowd *find(const sl_blockers *blockers, uint32_t cell)
{
    size_t at = home_of(blockers, cell);
    while (blockers->crowds[at].others != 0 && blockers->crowds[at].cell != cell) {
        at = (at + 1) & (blockers->capacity - 1);
    }
    return &blockers->crowds[at];
}

/* Enters again the entries whose search may have led through one that has just become free. */
static void close_gap(sl_blockers *blockers, const sl_crowd *freed)
{
    size_t mask = blockers->capacity - 1;
    size_t at = ((size_t)(freed - blockers->crowds) + 1) & mask;
    for (; blockers->crowds[at].others != 0; at = (at + 1) & mask) {
        sl_crowd crowd = blockers->crowds[at];
        blockers->crowds[at].others = 0;
        *find(blockers, crowd.cell) = crowd;
    }
}

static sightline_status grow(sl_blockers *blockers, size_t count, sl_memory *memory)
{
    sl_blockers grown = {.capacity = 64, .count = blockers->count};
    while (grown.capacity < 2 * count) {
        grown.capacity *= 2;
    }
    SL_TRY(sl_allocate(memory, SL_MEMORY_TERRAIN, grown.capacity, sizeof(sl_crowd), &grown.crowds));
    for (size_t at = 0; at < blockers->capacity; at++) {
        if (blockers->crowds[at].others != 0) {
            *find(&grown, blockers->crowds[at].cell) = blockers->crowds[at];
        }
    }
    sl_release(memory, blockers->crowds);
    *blockers = grown;
    return SIGHTLINE_OK;
}

sightline_status sl_blockers_reserve(sl_blockers *blockers, sl_layers *layers, sightline_rect rect,
                                     sl_memory *memory)
{
    SL_TRY(sl_layers_own_bits(layers, NULL, SL_BITS_BLOCKED, memory));
    size_t count = blockers->count;
    for (int32_t y = rect.y0; y <= rect.y1; y++) {
        for (int32_t x = rect.x0; x <= rect.x1; x++) {
            count += sl_bit_at(layers, SL_BITS_BLOCKED, x, y) &&
                     !sl_bit_at(layers, SL_BITS_CROWDED, x, y);
        }
    }
    if (2 * count <= blockers->capacity) {
        return SIGHTLINE_OK;
    }
    SL_TRY(sl_layers_own_bits(layers, NULL, SL_BITS_CROWDED, memory));
    return grow(blockers, count, memory);
}

static bool add_one(sl_blockers *blockers, sl_layers *layers, int32_t x, int32_t y)
{
    if (!sl_bit_at(layers, SL_BITS_BLOCKED, x, y)) {
        sl_put_bit(layers, SL_BITS_BLOCKED, x, y, true);
        return true;
    }
    uint32_t cell = (uint32_t)sl_value_index(layers, x, y);
    sl_crowd *crowd = find(blockers, cell);
    crowd->cell = cell;
    if (crowd->others++ > 0) {
        return false;
    }
    blockers->count++;
    sl_put_bit(layers, SL_BITS_CROWDED, x, y, true);
    return true;
}

static bool remove_one(sl_blockers *blockers, sl_layers *layers, int32_t x, int32_t y)
{
    if (!sl_bit_at(layers, SL_BITS_CROWDED, x, y)) {
        sl_put_bit(layers, SL_BITS_BLOCKED, x, y, false);
        return true;
    }
    sl_crowd *crowd = find(blockers, (uint32_t)sl_value_index(layers, x, y));
    if (--crowd->others > 0) {
        return false;
    }
    blockers->count--;
    close_gap(blockers, crowd);
    sl_put_bit(layers, SL_BITS_CROWDED, x, y, false);
    return true;
}

bool sl_blockers_add(sl_blockers *blockers, sl_layers *layers, sightline_rect rect)
{
    bool changed = false;
    for (int32_t y = rect.y0; y <= rect.y1; y++) {
        for (int32_t x = rect.x0; x <= rect.x1; x++) {
            changed |= add_one(blockers, layers, x, y);
        }
    }
    return changed;
}

bool sl_blockers_remove(sl_blockers *blockers, sl_layers *layers, sightline_rect rect)
{
    bool changed = false;
    for (int32_t y = rect.y0; y <= rect.y1; y++) {
        for (int32_t x = rect.x0; x <= rect.x1; x++) {
            changed |= remove_one(blockers, layers, x, y);
        }
    }
    return changed;
}
