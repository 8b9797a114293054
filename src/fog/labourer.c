#include "fog/labourer.h"

enum { LOOK_AHEAD = 4, MOST_COUNTED = 2 * SL_CHANGE_BATCH };

static bool owns(const sl_labourer *self, uint32_t team, uint32_t tile_column, uint32_t tile_row)
{
    return sl_bin_of(&self->stamper->stale->bins, team, tile_column, tile_row) - self->first_bin <
           self->bins;
}

static void touch_own(const sl_field *field, sl_tile *tile, uint32_t sector, uint32_t blocks)
{
    if (tile->touched == 0 && blocks != 0) {
        sl_shared_mark(field->touched, sector);
    }
    tile->touched |= blocks;
}

static sightline_status count_changes(const sl_labourer *self, sl_change *changes, size_t count)
{
    const sl_counters *counters = self->stamper->counters;
    const sl_change *owned[MOST_COUNTED];
    size_t owned_count = 0;
    for (sl_change *change = changes; change < changes + count; change++) {
        const sl_field *field = &counters->fields[sl_layer_sense(change->layer)];
        uint32_t team = sl_layer_team(change->layer);
        uint32_t sector = sl_change_sector(field, change);
        SL_TRY(sl_counters_need_tile(counters, field, team, sector, &change->tile));
        if (self->mailbox && !owns(self, team, change->column >> 1U, change->row >> 3U)) {
            self->mailbox->changes[self->mailbox->count++] = *change;
            continue;
        }
        uint32_t block = sl_change_block(change);
        __builtin_prefetch(change->tile->lowest.planes[block][0], 1);
        __builtin_prefetch(change->tile->lowest.planes[block][2], 1);
        touch_own(field, change->tile, sector, 1U << block);
        owned[owned_count++] = change;
    }
    return self->stamper->kernels->count(owned, owned_count, counters->memory);
}

sightline_status sl_labourer_flush(const sl_labourer *self)
{
    sl_eyepiece *eyepiece = self->eyepiece;
    size_t count = eyepiece->change_count;
    eyepiece->change_count = 0;
    if (self->mailbox) {
        SL_TRY(sl_mailbox_reserve(self->mailbox, self->stamper->counters->memory, count));
    }
    for (size_t at = 0; at < count; at += MOST_COUNTED) {
        SL_TRY(count_changes(self, &eyepiece->changes[at],
                             count - at < MOST_COUNTED ? count - at : MOST_COUNTED));
    }
    return SIGHTLINE_OK;
}

/* Whether the two footprints have the shape of a slide, and if so, its blocks. */
static bool is_slide(const sl_labourer *self, sl_slide *slide)
{
    const sl_footprint *before = slide->before;
    const sl_footprint *after = slide->after;
    uint32_t strips = sl_footprint_strips(after->side);
    if (before->side != after->side || before->layer != after->layer ||
        strips - 1 >= SL_SLIDE_STRIPS || sl_layer_team(after->layer) == SL_LAYER_NO_TEAM) {
        return false;
    }
    const sl_field *field = &self->stamper->counters->fields[sl_layer_sense(after->layer)];
    sightline_rect blocks = sl_blocks_around(before, after);
    blocks.x1 = sl_min_i32(blocks.x1, (int32_t)field->columns * 2 - 1);
    blocks.y1 = sl_min_i32(blocks.y1, (int32_t)field->rows * 8 - 1);
    slide->blocks = blocks;
    int32_t edge = blocks.x0 * SL_BLOCK_WIDTH;
    return (uint32_t)(sl_footprint_left(before) - edge) <= SL_BLOCK_WIDTH &&
           (uint32_t)(sl_footprint_left(after) - edge) <= SL_BLOCK_WIDTH &&
           (uint32_t)(blocks.x1 - blocks.x0 + 1) >= strips &&
           (blocks.x1 >> 1) - (blocks.x0 >> 1) <= 1 && (blocks.y1 >> 3) - (blocks.y0 >> 3) <= 1;
}

/* Finds and touches the tiles of a slide, if they are all there and the job's own. */
static bool claim_tiles(const sl_labourer *self, sl_slide *slide)
{
    const sl_field *field = &self->stamper->counters->fields[sl_layer_sense(slide->after->layer)];
    uint32_t team = sl_layer_team(slide->after->layer);
    const sightline_rect blocks = slide->blocks;
    const uint32_t columns[2] = {(uint32_t)blocks.x0 / 2, (uint32_t)blocks.x1 / 2};
    const uint32_t rows[2] = {(uint32_t)blocks.y0 / 8, (uint32_t)blocks.y1 / 8};
    sl_tile **layer = sl_shared_get(&field->layers[team]);
    /* Bins run row by row, so the other two corners lie between these. */
    if (layer == NULL || (self->mailbox && !(owns(self, team, columns[0], rows[0]) &&
                                             owns(self, team, columns[1], rows[1])))) {
        return false;
    }
    /* Two bits for each row of blocks, and one for each column, running on into the second tile. */
    uint32_t down = UINT32_MAX >> (30 - 2 * (blocks.y1 - blocks.y0)) << 2 * (blocks.y0 & 7);
    uint32_t across = ((2U << (blocks.x1 - blocks.x0)) - 1) << (blocks.x0 & 1);
#pragma GCC unroll 4
    for (uint32_t corner = 0; corner < 4; corner++) {
        uint32_t row = corner / 2;
        uint32_t column = corner % 2;
        uint32_t sector = rows[row] * field->columns + columns[column];
        sl_tile *tile = sl_shared_get(&layer[sector]);
        if (tile == NULL) {
            return false;
        }
        slide->tiles[row][column] = tile;
        touch_own(field, tile, sector, down >> 16 * row & (across >> 2 * column & 3) * 0x5555);
    }
    return true;
}

static sightline_status renew(const sl_labourer *self, uint32_t slot, uint32_t column)
{
    sl_footprints *store = self->stamper->store;
    const sl_fog_kernels *kernels = self->stamper->kernels;
    sl_footprint *kept = &store->columns[column][slot];
    sl_footprint fresh =
        sl_footprints_look(store, store->actors->next, slot, column, self->eyepiece);
    sl_slide slide;
    slide.before = kept;
    slide.after = &fresh;
    if (kernels->slide && is_slide(self, &slide) && claim_tiles(self, &slide)) {
        SL_TRY(kernels->slide(&slide, store->actors->memory));
    } else {
        sl_footprints_compare(store, kept, &fresh, self->eyepiece);
        if (self->eyepiece->change_count >= SL_CHANGE_BATCH) {
            SL_TRY(sl_labourer_flush(self));
        }
    }
    return sl_footprints_keep(store, kept, &fresh);
}

SL_PREFETCHER prefetch_words(const sl_footprint *footprint)
{
    enum { MOST_BYTES = 16 * SL_CACHE_LINE };
    size_t size = sl_footprint_words(footprint->side) * sizeof(uint32_t);
    const char *bytes = (const char *)footprint->words;
    for (size_t at = 0; at < size && at < MOST_BYTES; at += SL_CACHE_LINE) {
        __builtin_prefetch(bytes + at, 1);
    }
    if (size > 0) {
        __builtin_prefetch(bytes + size - 1, 1);
    }
}

sightline_status sl_labourer_stamp(const sl_labourer *self, sl_span span, uint32_t end)
{
    const sl_footprints *store = self->stamper->store;
    const uint32_t *sorted = self->stamper->stale->sorted;
    for (uint32_t at = span.begin; at < span.end; at++) {
        if (at + 2 * LOOK_AHEAD < end) {
            __builtin_prefetch(&store->actors->next[sorted[at + 2 * LOOK_AHEAD]]);
            __builtin_prefetch(&store->columns[0][sorted[at + 2 * LOOK_AHEAD]], 1);
        }
        /* This reads a footprint, so it must stay within what the job has claimed. */
        if (at + LOOK_AHEAD < span.end) {
            prefetch_words(&store->columns[0][sorted[at + LOOK_AHEAD]]);
        }
        for (uint32_t columns = store->demand.columns; columns != 0; columns &= columns - 1) {
            SL_TRY(renew(self, sorted[at], sl_lowest_bit(columns)));
        }
    }
    return SIGHTLINE_OK;
}
