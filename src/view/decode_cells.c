#include "view/decode_cells.h"

#include "base/bitset.h"
#include "view/packet_format.h"

#include <string.h>

enum { MIN_PATCH_BYTES = 2 };

typedef struct decoded_patch {
    uint32_t x, y;  /* This is the patch's top left cell. */
    uint64_t cells; /* Bit 8 * row + column stands for one cell. */
} decoded_patch;

static uint64_t read_rows(sl_reader *reader)
{
    uint32_t rows = sl_read_byte(reader);
    uint64_t cells = rows == SL_PATCH_WHOLE ? UINT64_MAX : 0;
    for (; rows != 0; rows &= rows - 1) {
        uint64_t row = sl_read_byte(reader);
        sl_reader_require(reader, row != 0);
        cells |= row << 8 * sl_lowest_bit(rows);
    }
    return cells;
}

/* Reads one patch. Its gap counts from the index `*next`, which then advances past the patch. */
static decoded_patch read_patch(const sl_bitmaps *bitmaps, sl_reader *reader, uint32_t *next)
{
    uint32_t across = sl_patches_across(bitmaps->width);
    uint64_t code = sl_read_number(reader, UINT32_MAX);
    uint32_t index = *next + (uint32_t)(code >> 1);
    uint64_t cells = code & 1 ? sl_bit((size_t)sl_read_number(reader, 63)) : read_rows(reader);
    if (!sl_reader_require(reader, index < across * sl_patches_across(bitmaps->height))) {
        return (decoded_patch){0};
    }
    *next = index + 1;
    return (decoded_patch){index % across * 8, index / across * 8, cells};
}

/* Returns a bit for each of the 8 columns from `x` on that lies inside the grid. */
static uint8_t columns_in_grid(const sl_bitmaps *bitmaps, uint32_t x)
{
    return (uint8_t)(0xFFU >> (8 - sl_min_u32(bitmaps->width - x, 8)));
}

static void check_list(const sl_bitmaps *bitmaps, sl_reader *reader)
{
    uint32_t next = 0;
    for (size_t left = sl_read_count(reader, MIN_PATCH_BYTES); left > 0; left--) {
        decoded_patch patch = read_patch(bitmaps, reader, &next);
        uint64_t in_grid = columns_in_grid(bitmaps, patch.x) * UINT64_C(0x0101010101010101) >>
                           8 * (8 - sl_min_u32(bitmaps->height - patch.y, 8));
        sl_reader_require(reader, (patch.cells & ~in_grid) == 0);
    }
}

void sl_bitmaps_check(const sl_bitmaps *bitmaps, sl_reader *reader, uint32_t flags)
{
    check_list(bitmaps, reader);
    /* A snapshot also lists its explored cells, unless SL_PACKET_EXPLORED_ALL is set too. */
    if (flags == SL_PACKET_SNAPSHOT) {
        check_list(bitmaps, reader);
    }
}

/* Patches come row by row, so the first gives the top edge, and the last the bottom edge. */
static void extend_changed_rect(sl_bitmaps *bitmaps, decoded_patch patch)
{
    sightline_rect *changed = &bitmaps->changed;
    if (changed->x1 < 0) {
        changed->x0 = (int32_t)patch.x;
        changed->y0 = (int32_t)patch.y;
    }
    changed->x0 = sl_min_i32(changed->x0, (int32_t)patch.x);
    changed->x1 = sl_max_i32(changed->x1, (int32_t)sl_min_u32(patch.x + 7, bitmaps->width - 1));
    changed->y1 = (int32_t)sl_min_u32(patch.y + 7, bitmaps->height - 1);
}

/* Marks the listed cells as explored, and flips their visibility if `toggles` is set. A flipped
 * cell is visible either before or after the packet, so it is explored in both cases. */
static void apply_list(sl_bitmaps *bitmaps, sl_reader *reader, bool toggles)
{
    uint32_t next = 0;
    for (size_t left = sl_read_count(reader, MIN_PATCH_BYTES); left > 0; left--) {
        decoded_patch patch = read_patch(bitmaps, reader, &next);
        SL_ASSERT(!reader->failed);
        extend_changed_rect(bitmaps, patch);
        size_t at = patch.y * bitmaps->stride + patch.x / 8;
        for (uint64_t cells = patch.cells; cells != 0; cells >>= 8, at += bitmaps->stride) {
            bitmaps->visible[at] ^= toggles ? (uint8_t)cells : 0;
            bitmaps->explored[at] |= (uint8_t)cells;
        }
    }
}

static void explore_all(sl_bitmaps *bitmaps)
{
    memset(bitmaps->explored, 0xFF, sl_bitmaps_size(bitmaps));
    for (size_t row = 1; row <= bitmaps->height; row++) {
        bitmaps->explored[row * bitmaps->stride - 1] =
            columns_in_grid(bitmaps, (bitmaps->width - 1) & ~7U);
    }
}

void sl_bitmaps_apply(sl_bitmaps *bitmaps, sl_reader reader, uint32_t flags)
{
    if (flags & SL_PACKET_SNAPSHOT) {
        memset(bitmaps->visible, 0, sl_bitmaps_size(bitmaps));
        memset(bitmaps->explored, 0, sl_bitmaps_size(bitmaps));
    }
    bitmaps->changed = (sightline_rect){0, 0, -1, -1};
    apply_list(bitmaps, &reader, true);
    if (flags & SL_PACKET_EXPLORED_ALL) {
        explore_all(bitmaps);
    } else if (flags & SL_PACKET_FORGOTTEN) {
        memcpy(bitmaps->explored, bitmaps->visible, sl_bitmaps_size(bitmaps));
    } else if (flags & SL_PACKET_SNAPSHOT) {
        apply_list(bitmaps, &reader, false);
    }
    if (flags != 0) {
        bitmaps->changed =
            (sightline_rect){0, 0, (int32_t)bitmaps->width - 1, (int32_t)bitmaps->height - 1};
    }
}
