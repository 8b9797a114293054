#include "fog/teams/mark_actors.h"

#include "base/atomic_bitset.h"

/* The cells of the finest grid under a rectangle of a sense's cells, widened by a margin. */
static sightline_rect refined(const sl_grid *grid, sightline_rect rect, uint32_t coarseness,
                              int32_t margin)
{
    return (sightline_rect){sl_max_i32((rect.x0 << coarseness) - margin, 0),
                            sl_max_i32((rect.y0 << coarseness) - margin, 0),
                            sl_min_i32(((rect.x1 + 1) << coarseness) + margin, grid->width) - 1,
                            sl_min_i32(((rect.y1 + 1) << coarseness) + margin, grid->height) - 1};
}

/* Lists of places that are being followed, each with the cells of the sense's patch above it. A
 * step is taken in all of them at once, so that their cache misses overlap. */
typedef struct trails {
    uint32_t slots[SL_TILE_PATCHES];
    uint64_t cells[SL_TILE_PATCHES];
    size_t count;
} trails;

static void follow(const sl_manhunt *hunt, const sightline_sense *sense, trails *open)
{
    const uint32_t coarseness = sense->coarseness;
    while (open->count > 0) {
        size_t left = 0;
        for (size_t i = 0; i < open->count; i++) {
            SL_PREFETCH(&hunt->actors->hot[open->slots[i]]);
            SL_PREFETCH(&hunt->places->links[open->slots[i]]);
        }
        for (size_t i = 0; i < open->count; i++) {
            uint32_t slot = open->slots[i];
            const sl_actor_hot *actor = &hunt->actors->hot[slot];
            uint64_t cell = sl_bit(sl_cell_bit(actor->x >> coarseness, actor->y >> coarseness));
            if ((open->cells[i] & cell) != 0 && (actor->kinds & sense->finds) != 0) {
                sl_atomic_bitset_add(hunt->marked, slot);
            }
            open->cells[left] = open->cells[i];
            open->slots[left] = sl_spatial_next(hunt->places, slot);
            left += open->slots[left] != SL_NO_SLOT;
        }
        open->count = left;
    }
}

static void open_trails(const sl_manhunt *hunt, const sightline_sense *sense, int32_t x, int32_t y,
                        uint64_t cells, trails *open)
{
    uint32_t coarseness = sense->coarseness;
    sightline_rect lists = sl_rect_coarsened(
        refined(&hunt->actors->grid, (sightline_rect){x, y, x + 7, y + 7}, coarseness, 0),
        SL_BUCKET_SHIFT);
    for (int32_t row = lists.y0; row <= lists.y1; row++) {
        for (int32_t column = lists.x0; column <= lists.x1; column++) {
            sightline_rect under = {column * 8, row * 8, column * 8 + 7, row * 8 + 7};
            if (coarseness > 0 &&
                (cells & sl_patch_within(x, y, sl_rect_coarsened(under, coarseness))) == 0) {
                continue;
            }
            open->slots[open->count] =
                sl_spatial_first(hunt->places, (uint32_t)column, (uint32_t)row);
            open->cells[open->count] = cells;
            open->count += open->slots[open->count] != SL_NO_SLOT;
            if (open->count == SL_TILE_PATCHES) {
                follow(hunt, sense, open);
            }
        }
    }
}

static bool stirs_body(const sl_stir *stir, sightline_rect tile_index, sightline_rect body)
{
    int32_t right = sl_min_i32(body.x1, tile_index.x1);
    int32_t bottom = sl_min_i32(body.y1, tile_index.y1);
    for (int32_t y = sl_max_i32(body.y0, tile_index.y0) & ~7; y <= bottom; y += 8) {
        for (int32_t x = sl_max_i32(body.x0, tile_index.x0) & ~7; x <= right; x += 8) {
            if (stir->cells[sl_cell_patch(x, y)] & sl_patch_within(x, y, body)) {
                return true;
            }
        }
    }
    return false;
}

static void suspect_large(const sl_manhunt *hunt, uint32_t coarseness, const sl_stir *stir,
                          sightline_rect tile_index)
{
    const sl_grid *grid = &hunt->actors->grid;
    sightline_rect lists = sl_rect_coarsened(
        refined(grid, tile_index, coarseness, SIGHTLINE_MAX_ACTOR_SIDE / 2), SL_LARGE_BUCKET_SHIFT);
    for (int32_t row = lists.y0; row <= lists.y1; row++) {
        for (int32_t column = lists.x0; column <= lists.x1; column++) {
            uint32_t slot = sl_spatial_first(hunt->large_places, (uint32_t)column, (uint32_t)row);
            for (; slot != SL_NO_SLOT; slot = sl_spatial_next(hunt->large_places, slot)) {
                sightline_rect body = sl_body_rect(&hunt->actors->next[slot], grid);
                if (stirs_body(stir, tile_index, sl_rect_coarsened(body, coarseness))) {
                    sl_atomic_bitset_add(hunt->marked, slot);
                }
            }
        }
    }
}

void sl_suspect(const sl_manhunt *hunt, const sl_sense_grid *field, const sightline_sense *sense,
                const sl_stir *stir)
{
    int32_t x = (int32_t)(stir->tile_index % field->columns << SL_TILE_SHIFT);
    int32_t y = (int32_t)(stir->tile_index / field->columns << SL_TILE_SHIFT);
    trails open;
    open.count = 0;
    for (uint64_t patches = stir->patches; patches != 0; patches &= patches - 1) {
        uint32_t patch = sl_lowest_bit(patches);
        open_trails(hunt, sense, x + (int32_t)(patch % 8 * 8), y + (int32_t)(patch / 8 * 8),
                    stir->cells[patch], &open);
    }
    follow(hunt, sense, &open);
    if (hunt->large_places->heads) {
        suspect_large(hunt, sense->coarseness, stir, (sightline_rect){x, y, x + 63, y + 63});
    }
}
