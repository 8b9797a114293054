#include "view/decode_cells.h"

#include "base/bitset.h"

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

/* Reads past a list. Returns its count, and sets `*items` to a reader at its first item. */
static size_t check_list(const sl_bitmaps *bitmaps, sl_reader *reader, sl_reader *items)
{
    size_t count = sl_read_count(reader, MIN_PATCH_BYTES);
    *items = *reader;
    uint32_t next = 0;
    for (size_t i = 0; i < count; i++) {
        decoded_patch patch = read_patch(bitmaps, reader, &next);
        uint64_t in_grid = columns_in_grid(bitmaps, patch.x) * UINT64_C(0x0101010101010101) >>
                           8 * (8 - sl_min_u32(bitmaps->height - patch.y, 8));
        sl_reader_require(reader, (patch.cells & ~in_grid) == 0);
    }
    return count;
}

sl_patch_lists sl_bitmaps_check(const sl_bitmaps *bitmaps, sl_reader *reader,
                                const sl_packet_header *header)
{
    sl_patch_lists lists = {0};
    lists.flipped_count = check_list(bitmaps, reader, &lists.flipped);
    /* In version 1, only a snapshot without SL_PACKET_EXPLORED_ALL has the second list. */
    if (header->version > 1 || header->flags == SL_PACKET_SNAPSHOT) {
        lists.explored_count = check_list(bitmaps, reader, &lists.explored);
    }
    return lists;
}

/* A cursor has the present patch of a list. Past the end, that patch is below the grid. */
typedef struct patch_cursor {
    sl_reader reader;
    size_t left;
    uint32_t next;
    decoded_patch patch;
} patch_cursor;

static void advance(const sl_bitmaps *bitmaps, patch_cursor *cursor)
{
    if (cursor->left == 0) {
        cursor->patch = (decoded_patch){0, UINT32_MAX, 0};
        return;
    }
    cursor->left--;
    cursor->patch = read_patch(bitmaps, &cursor->reader, &cursor->next);
    SL_ASSERT(!cursor->reader.failed);
}

static patch_cursor first_patch(const sl_bitmaps *bitmaps, sl_reader reader, size_t count)
{
    patch_cursor cursor = {.reader = reader, .left = count};
    advance(bitmaps, &cursor);
    return cursor;
}

static uint64_t place_of(decoded_patch patch)
{
    return (uint64_t)patch.y << 32 | patch.x;
}

/* Patches come row by row, so one that adjoins the last rectangle makes it longer. */
static void add_changed_patch(sl_bitmaps *bitmaps, decoded_patch patch)
{
    sightline_rect rect = {(int32_t)patch.x, (int32_t)patch.y,
                           (int32_t)sl_min_u32(patch.x + 7, bitmaps->width - 1),
                           (int32_t)sl_min_u32(patch.y + 7, bitmaps->height - 1)};
    sightline_rect *all = &bitmaps->changed;
    size_t count = bitmaps->patch_count;
    *all = count == 0 ? rect
                      : (sightline_rect){sl_min_i32(all->x0, rect.x0), all->y0,
                                         sl_max_i32(all->x1, rect.x1), rect.y1};
    sightline_rect *patches = bitmaps->patches;
    if (count > 0 && patches[count - 1].y0 == rect.y0 && patches[count - 1].x1 + 1 == rect.x0) {
        patches[count - 1].x1 = rect.x1;
    } else {
        patches[bitmaps->patch_count++] = rect;
    }
}

/* Flips the visibility of a patch's cells. Those that become visible are explored. */
static void flip_visible(sl_bitmaps *bitmaps, decoded_patch patch)
{
    size_t at = patch.y * bitmaps->stride + patch.x / 8;
    for (uint64_t cells = patch.cells; cells != 0; cells >>= 8, at += bitmaps->stride) {
        bitmaps->visible[at] ^= (uint8_t)cells;
        bitmaps->explored[at] |= bitmaps->visible[at];
    }
}

/* Flips whether a patch's cells are explored. Visible cells stay so. */
static void flip_explored(sl_bitmaps *bitmaps, decoded_patch patch)
{
    size_t at = patch.y * bitmaps->stride + patch.x / 8;
    for (uint64_t cells = patch.cells; cells != 0; cells >>= 8, at += bitmaps->stride) {
        bitmaps->explored[at] = (uint8_t)((bitmaps->explored[at] ^ cells) | bitmaps->visible[at]);
    }
}

/* Applies both lists side by side, so that the changed patches come in order. */
static void apply_lists(sl_bitmaps *bitmaps, sl_patch_lists lists)
{
    patch_cursor flipped = first_patch(bitmaps, lists.flipped, lists.flipped_count);
    patch_cursor explored = first_patch(bitmaps, lists.explored, lists.explored_count);
    while (flipped.patch.cells != 0 || explored.patch.cells != 0) {
        decoded_patch patch =
            place_of(flipped.patch) < place_of(explored.patch) ? flipped.patch : explored.patch;
        add_changed_patch(bitmaps, patch);
        if (place_of(flipped.patch) == place_of(patch)) {
            flip_visible(bitmaps, flipped.patch);
            advance(bitmaps, &flipped);
        }
        if (place_of(explored.patch) == place_of(patch)) {
            flip_explored(bitmaps, explored.patch);
            advance(bitmaps, &explored);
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

void sl_bitmaps_apply(sl_bitmaps *bitmaps, sl_patch_lists lists, uint32_t flags)
{
    if (flags & SL_PACKET_SNAPSHOT) {
        memset(bitmaps->visible, 0, sl_bitmaps_size(bitmaps));
    }
    if (flags & (SL_PACKET_SNAPSHOT | SL_PACKET_FORGOTTEN)) {
        memset(bitmaps->explored, 0, sl_bitmaps_size(bitmaps));
    }
    bitmaps->patch_count = 0;
    bitmaps->changed = (sightline_rect){0, 0, -1, -1};
    apply_lists(bitmaps, lists);
    if (flags & SL_PACKET_EXPLORED_ALL) {
        explore_all(bitmaps);
    }
    for (size_t at = 0; (flags & SL_PACKET_FORGOTTEN) && at < sl_bitmaps_size(bitmaps); at++) {
        bitmaps->explored[at] |= bitmaps->visible[at];
    }
    if (flags & (SL_PACKET_SNAPSHOT | SL_PACKET_EXPLORED_ALL | SL_PACKET_FORGOTTEN)) {
        bitmaps->changed =
            (sightline_rect){0, 0, (int32_t)bitmaps->width - 1, (int32_t)bitmaps->height - 1};
        bitmaps->patches[0] = bitmaps->changed;
        bitmaps->patch_count = 1;
    }
}
