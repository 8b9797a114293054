/* Keeps the two layers of blocked cells and the hash table of overlaps in step. */
#include "terrain/blocker_counts.h"

#include "base/hash.h"

typedef struct sl_overlap_entry {
    uint32_t cell;  /* The key is the cell's sl_value_index. */
    uint32_t extra; /* This counts the blockers after the first, and 0 marks a free entry. */
} sl_overlap_entry;

static size_t home_index(const sl_blocker_counts *blockers, uint32_t cell)
{
    return (size_t)sl_mix(cell, 0) & (blockers->capacity - 1);
}

/* Returns the cell's entry, or the free entry where it belongs. */
static sl_overlap_entry *find_entry(const sl_blocker_counts *blockers, uint32_t cell)
{
    SL_ASSERT(blockers->count < blockers->capacity);
    size_t at = home_index(blockers, cell);
    while (blockers->overlaps[at].extra != 0 && blockers->overlaps[at].cell != cell) {
        at = (at + 1) & (blockers->capacity - 1);
    }
    return &blockers->overlaps[at];
}

/* Reinserts the entries that follow a freed one, because their probes may have passed through
 * it. */
static void reinsert_after(sl_blocker_counts *blockers, const sl_overlap_entry *freed)
{
    size_t mask = blockers->capacity - 1;
    size_t at = ((size_t)(freed - blockers->overlaps) + 1) & mask;
    for (; blockers->overlaps[at].extra != 0; at = (at + 1) & mask) {
        sl_overlap_entry entry = blockers->overlaps[at];
        blockers->overlaps[at].extra = 0;
        *find_entry(blockers, entry.cell) = entry;
    }
}

static sightline_status grow_table(sl_blocker_counts *blockers, size_t count, sl_memory *memory)
{
    sl_blocker_counts grown = {.capacity = 64, .count = blockers->count};
    while (grown.capacity < 2 * count) {
        grown.capacity *= 2;
    }
    SL_TRY(sl_allocate(memory, SL_MEMORY_TERRAIN, grown.capacity, sizeof(sl_overlap_entry),
                       &grown.overlaps));
    for (size_t at = 0; at < blockers->capacity; at++) {
        if (blockers->overlaps[at].extra != 0) {
            *find_entry(&grown, blockers->overlaps[at].cell) = blockers->overlaps[at];
        }
    }
    sl_release(memory, blockers->overlaps);
    *blockers = grown;
    return SIGHTLINE_OK;
}

sightline_status sl_blockers_reserve(sl_blocker_counts *blockers, sl_layers *layers,
                                     sightline_rect rect, sl_memory *memory)
{
    SL_TRY(sl_layers_make_bits_writable(layers, NULL, SL_BITS_BLOCKED, memory));
    size_t count = blockers->count;
    for (int32_t y = rect.y0; y <= rect.y1; y++) {
        for (int32_t x = rect.x0; x <= rect.x1; x++) {
            count += sl_bit_at(layers, SL_BITS_BLOCKED, x, y) &&
                     !sl_bit_at(layers, SL_BITS_BLOCKED_TWICE, x, y);
        }
    }
    if (2 * count <= blockers->capacity) {
        return SIGHTLINE_OK;
    }
    SL_TRY(sl_layers_make_bits_writable(layers, NULL, SL_BITS_BLOCKED_TWICE, memory));
    return grow_table(blockers, count, memory);
}

static bool add_one(sl_blocker_counts *blockers, sl_layers *layers, int32_t x, int32_t y)
{
    if (!sl_bit_at(layers, SL_BITS_BLOCKED, x, y)) {
        sl_set_bit_at(layers, SL_BITS_BLOCKED, x, y, true);
        return true;
    }
    uint32_t cell = (uint32_t)sl_value_index(layers, x, y);
    sl_overlap_entry *entry = find_entry(blockers, cell);
    entry->cell = cell;
    if (entry->extra++ > 0) {
        return false;
    }
    blockers->count++;
    SL_ASSERT(2 * blockers->count <= blockers->capacity);
    sl_set_bit_at(layers, SL_BITS_BLOCKED_TWICE, x, y, true);
    return true;
}

static bool remove_one(sl_blocker_counts *blockers, sl_layers *layers, int32_t x, int32_t y)
{
    SL_ASSERT(sl_bit_at(layers, SL_BITS_BLOCKED, x, y));
    if (!sl_bit_at(layers, SL_BITS_BLOCKED_TWICE, x, y)) {
        sl_set_bit_at(layers, SL_BITS_BLOCKED, x, y, false);
        return true;
    }
    sl_overlap_entry *entry = find_entry(blockers, (uint32_t)sl_value_index(layers, x, y));
    SL_ASSERT(entry->extra > 0);
    if (--entry->extra > 0) {
        return false;
    }
    blockers->count--;
    reinsert_after(blockers, entry);
    sl_set_bit_at(layers, SL_BITS_BLOCKED_TWICE, x, y, false);
    return true;
}

bool sl_blockers_add(sl_blocker_counts *blockers, sl_layers *layers, sightline_rect rect)
{
    bool changed = false;
    for (int32_t y = rect.y0; y <= rect.y1; y++) {
        for (int32_t x = rect.x0; x <= rect.x1; x++) {
            changed |= add_one(blockers, layers, x, y);
        }
    }
    return changed;
}

bool sl_blockers_remove(sl_blocker_counts *blockers, sl_layers *layers, sightline_rect rect)
{
    bool changed = false;
    for (int32_t y = rect.y0; y <= rect.y1; y++) {
        for (int32_t x = rect.x0; x <= rect.x1; x++) {
            changed |= remove_one(blockers, layers, x, y);
        }
    }
    return changed;
}
