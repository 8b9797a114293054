#include "wire/encode_cells.h"

#include "base/leb128.h"
#include "view/packet_format.h"

/* A patch has a gap, a byte that marks its rows, and up to 8 rows. */
enum { MAX_PATCH_BYTES = SL_INDEX_MAX_BYTES + 1 + 8 };

/* This mask has the lowest bit of each byte. */
#define LOW_BITS UINT64_C(0x0101010101010101)

/* The rows of the patch are the bytes of `cells`. The processor cannot predict the shapes
 * of patches, so only the rare whole patch takes a branch. Every row is stored. An empty row is
 * then overwritten by the next row, or lies past the returned address. */
uint8_t *sl_write_patch(uint8_t *out, uint32_t gap, uint64_t cells)
{
    SL_ASSERT(cells != 0);
    const uint64_t low_seven = 0x7F * LOW_BITS;
    uint64_t single = (cells & (cells - 1)) == 0;
    out = sl_leb128_write(out, (uint64_t)gap << 1 | single);
    if (cells == UINT64_MAX) {
        *out = SL_PATCH_WHOLE;
        return out + 1;
    }
    /* Byte i of `nonempty` is 1 if row i has a cell, and the multiplication gathers those into
     * the 8 bits of `rows`. */
    uint64_t nonempty = (((cells & low_seven) + low_seven) | cells) >> 7 & LOW_BITS;
    uint64_t rows = nonempty * UINT64_C(0x0102040810204080) >> 56;
    uint64_t row_counts = nonempty * LOW_BITS; /* Byte i counts the nonempty rows from 0 to i. */
    uint64_t single_mask = 0 - single;
    out[0] = (uint8_t)((rows & ~single_mask) | (sl_lowest_bit(cells) & single_mask));
    out[1] = (uint8_t)cells;
    SL_UNROLL(7)
    for (uint32_t row = 1; row < 8; row++) {
        out[1 + (uint8_t)(row_counts >> 8 * (row - 1))] = (uint8_t)(cells >> 8 * row);
    }
    return out + 1 + (row_counts >> 56) - single;
}

static const sl_sense_grid *grid_of(const sl_cell_encoder *encoder)
{
    return encoder->world->fog.cells.sight;
}

static const sl_fog_tile *present_tile(const sl_cell_encoder *encoder, uint32_t tile_index)
{
    return sl_cells_find_tile(&encoder->world->fog.cells, encoder->team, tile_index);
}

static sl_fog_patch patch_of(const sl_fog_tile *tile, uint32_t patch)
{
    return tile ? tile->patches[patch] : (sl_fog_patch){0, 0};
}

void sl_cell_encoder_destroy(sl_cell_encoder *encoder)
{
    sl_memory *memory = &encoder->world->memory;
    for (size_t i = 0; i < sl_allocation_size(encoder->tiles) / sizeof *encoder->tiles; i++) {
        sl_release(memory, encoder->tiles[i].tile);
    }
    sl_release(memory, encoder->tiles);
    sl_release(memory, encoder->unsent_tiles);
}

sightline_status sl_cell_encoder_start(sl_cell_encoder *encoder)
{
    sl_memory *memory = &encoder->world->memory;
    uint32_t count = grid_of(encoder)->tile_count;
    encoder->reset = true;
    SL_TRY(sl_grow_exact(memory, SL_MEMORY_GRIDS, count, sizeof(sl_sent_tile), &encoder->tiles));
    return sl_grow_exact(memory, SL_MEMORY_GRIDS, sl_words_for(count), sizeof(uint64_t),
                         &encoder->unsent_tiles);
}

void sl_cell_encoder_update(sl_cell_encoder *encoder)
{
    const sightline_deltas *deltas = &encoder->world->fog.deltas[encoder->team];
    for (size_t i = 0; i < deltas->cell_count; i++) {
        const sightline_cell_delta *delta = &deltas->cells[i];
        uint32_t tile_index = sl_cell_tile_index(grid_of(encoder), delta->x, delta->y);
        encoder->tiles[tile_index].unsent |= sl_bit(sl_cell_patch(delta->x, delta->y));
        sl_bitset_add(encoder->unsent_tiles, tile_index);
    }
    encoder->reset |= deltas->explored_all || deltas->explored_forgotten;
}

/* An iterator lists the tiles that a packet must compare, in ascending order. */
typedef struct tile_iterator {
    const sl_cell_encoder *encoder;
    bool all;
    sl_scan unsent;
    uint32_t next;
} tile_iterator;

/* A compared tile has the patches to compare, and the fog on both sides. */
typedef struct compared_tile {
    uint32_t index;
    uint64_t patches;
    const sl_fog_tile *sent, *present;
} compared_tile;

static tile_iterator iterate_tiles(const sl_cell_encoder *encoder, bool snapshot)
{
    return (tile_iterator){encoder, snapshot || encoder->reset,
                           sl_scan_all(encoder->unsent_tiles, grid_of(encoder)->tile_count), 0};
}

static bool next_tile(tile_iterator *iterator, compared_tile *tile)
{
    const sl_cell_encoder *encoder = iterator->encoder;
    do {
        uint32_t index = iterator->next++;
        if (iterator->all ? index >= grid_of(encoder)->tile_count
                          : !sl_scan_next(&iterator->unsent, &index)) {
            return false;
        }
        *tile = (compared_tile){index, iterator->all ? UINT64_MAX : encoder->tiles[index].unsent,
                                encoder->tiles[index].tile, present_tile(encoder, index)};
    } while (tile->sent == NULL && tile->present == NULL);
    return true;
}

sightline_status sl_plan_cells(sl_cell_encoder *encoder, bool snapshot, size_t *bound)
{
    size_t patches = 0;
    compared_tile tile;
    for (tile_iterator tiles = iterate_tiles(encoder, snapshot); next_tile(&tiles, &tile);) {
        SL_TRY(sl_grow_exact(&encoder->world->memory, SL_MEMORY_GRIDS, 1, sizeof(sl_fog_tile),
                             &encoder->tiles[tile.index].tile));
        patches += sl_count_bits(tile.patches);
        for (uint64_t rest = tile.sent && tile.present ? tile.patches : 0; rest != 0;
             rest &= rest - 1) {
            SL_PREFETCH(&tile.sent->patches[sl_lowest_bit(rest)]);
            SL_PREFETCH(&tile.present->patches[sl_lowest_bit(rest)]);
        }
    }
    *bound = 2 * (SL_INDEX_MAX_BYTES + patches * MAX_PATCH_BYTES);
    return SIGHTLINE_OK;
}

uint32_t sl_explored_flags(const sl_cell_encoder *encoder, bool snapshot)
{
    if (encoder->world->fog.cells.by_team[encoder->team].all_explored) {
        return snapshot || encoder->reset ? SL_PACKET_EXPLORED_ALL : 0;
    }
    return encoder->reset && !snapshot ? SL_PACKET_FORGOTTEN : 0;
}

/* A list of patches is written before its count is known, and then moved to its place. */
typedef struct patch_list {
    uint8_t *begin, *end;
    uint32_t count, next_index;
} patch_list;

static void add_patch(patch_list *list, uint32_t index, uint64_t cells)
{
    if (cells != 0) {
        list->end = sl_write_patch(list->end, index - list->next_index, cells);
        list->next_index = index + 1;
        list->count++;
    }
}

static uint8_t *finish_list(uint8_t *out, const patch_list *list)
{
    out = sl_leb128_write(out, list->count);
    memmove(out, list->begin, (size_t)(list->end - list->begin));
    return out + (list->end - list->begin);
}

typedef struct cell_writer {
    const sl_cell_encoder *encoder;
    bool snapshot;
    patch_list flipped, explored;
} cell_writer;

/* Adds one of the 8 rows of patches of a tile to both lists. */
static void compare_row(cell_writer *writer, const compared_tile *tile, uint32_t row)
{
    const sl_cell_encoder *encoder = writer->encoder;
    bool all_explored = encoder->world->fog.cells.by_team[encoder->team].all_explored;
    bool keeps_explored = !writer->snapshot && !encoder->reset;
    sightline_cell corner = sl_cells_tile_corner(&encoder->world->fog.cells, tile->index);
    uint32_t first =
        ((uint32_t)corner.y / 8 + row) * sl_patches_across(encoder->world->options.width) +
        (uint32_t)corner.x / 8;
    for (uint32_t columns = (uint8_t)(tile->patches >> 8 * row); columns != 0;
         columns &= columns - 1) {
        uint32_t column = sl_lowest_bit(columns);
        sl_fog_patch sent = patch_of(writer->snapshot ? NULL : tile->sent, 8 * row + column);
        sl_fog_patch present = patch_of(tile->present, 8 * row + column);
        uint64_t implied = present.visible | (keeps_explored ? sent.explored : 0);
        add_patch(&writer->flipped, first + column, sent.visible ^ present.visible);
        add_patch(&writer->explored, first + column, all_explored ? 0 : present.explored ^ implied);
    }
}

uint8_t *sl_write_cells(uint8_t *out, size_t bound, const sl_cell_encoder *encoder, bool snapshot)
{
    uint8_t *first = out + SL_INDEX_MAX_BYTES;
    uint8_t *second = first + bound / 2;
    cell_writer writer = {encoder, snapshot, {first, first, 0, 0}, {second, second, 0, 0}};
    uint32_t columns = grid_of(encoder)->columns;
    tile_iterator tiles = iterate_tiles(encoder, snapshot);
    compared_tile next;
    /* The lists go by rows of patches over the whole grid, so each row of tiles is gathered first,
     * and then visited once for each of its 8 rows of patches. */
    for (bool more = next_tile(&tiles, &next); more;) {
        compared_tile row_of_tiles[SL_MAX_TILE_COLUMNS];
        uint32_t count = 0;
        for (uint32_t end = (next.index / columns + 1) * columns; more && next.index < end;
             more = next_tile(&tiles, &next)) {
            row_of_tiles[count++] = next;
        }
        for (uint32_t row = 0; row < 8; row++) {
            for (uint32_t i = 0; i < count; i++) {
                if ((uint8_t)(row_of_tiles[i].patches >> 8 * row) != 0) {
                    compare_row(&writer, &row_of_tiles[i], row);
                }
            }
        }
    }
    return finish_list(finish_list(out, &writer.flipped), &writer.explored);
}

void sl_cell_encoder_mark_sent(sl_cell_encoder *encoder)
{
    compared_tile tile;
    for (tile_iterator tiles = iterate_tiles(encoder, false); next_tile(&tiles, &tile);) {
        sl_sent_tile *sent = &encoder->tiles[tile.index];
        /* A running step may have allocated a tile since the plan, but that tile is still zero. */
        for (uint64_t rest = sent->tile ? tile.patches : 0; rest != 0; rest &= rest - 1) {
            sent->tile->patches[sl_lowest_bit(rest)] = patch_of(tile.present, sl_lowest_bit(rest));
        }
        sent->unsent = 0;
    }
    memset(encoder->unsent_tiles, 0, sl_words_for(grid_of(encoder)->tile_count) * sizeof(uint64_t));
    encoder->reset = false;
}
