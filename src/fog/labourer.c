#include "fog/labourer.h"

enum { LOOK_AHEAD = 4, CROWDED_TILE = 16, MOST_COUNTED = 2 * SL_CHANGE_BATCH };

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

/* The 3 x 3 tiles around the last footprint, which is mostly where the next one is too. */
typedef struct surroundings {
    uint32_t key;          /* the layer and the middle tile; 0 at first */
    int32_t left, top;     /* the first block */
    int32_t right, bottom; /* the last block of the field */
    bool all_touched;
    sl_tile *tiles[3][3]; /* NULL unless it is there and the job's own */
} surroundings;

static uint32_t key_of(const sl_footprint *footprint)
{
    return (footprint->layer + 1U) << 16 | (uint32_t)(footprint->y >> SL_TILE_SHIFT) << 8 |
           (uint32_t)(footprint->x >> SL_TILE_SHIFT);
}

static void look_around(const sl_labourer *self, const sl_footprint *footprint,
                        surroundings *around)
{
    const sl_counters *counters = self->stamper->counters;
    const sl_field *field = &counters->fields[sl_layer_sense(footprint->layer)];
    uint32_t team = sl_layer_team(footprint->layer);
    int32_t x = (footprint->x >> SL_TILE_SHIFT) - 1;
    int32_t y = (footprint->y >> SL_TILE_SHIFT) - 1;
    /* Where nearly every block changes, it is cheaper to say so than to find out which. */
    bool crowded =
        self->stamper->stale->load.count / CROWDED_TILE >= field->sectors * counters->teams;
    *around = (surroundings){key_of(footprint),
                             2 * x,
                             8 * y,
                             (int32_t)field->columns * 2 - 1,
                             (int32_t)field->rows * 8 - 1,
                             crowded,
                             {{NULL}}};
    sl_tile **layer = team != SL_LAYER_NO_TEAM ? sl_shared_get(&field->layers[team]) : NULL;
    for (int32_t row = sl_max_i32(y, 0); layer && row < sl_min_i32(y + 3, (int32_t)field->rows);
         row++) {
        for (int32_t column = sl_max_i32(x, 0); column < sl_min_i32(x + 3, (int32_t)field->columns);
             column++) {
            uint32_t sector = (uint32_t)row * field->columns + (uint32_t)column;
            if (self->mailbox == NULL || owns(self, team, (uint32_t)column, (uint32_t)row)) {
                sl_tile *tile = sl_shared_get(&layer[sector]);
                around->tiles[row - y][column - x] = tile;
                if (tile && crowded) {
                    touch_own(field, tile, sector, (1U << SL_TILE_BLOCKS) - 1);
                }
            }
        }
    }
}

/* Fills in the slide, if the move is one and its tiles are all at hand. The footprints must have
 * the same layer, and the same side, of at most SL_SLIDE_STRIPS strips. */
static bool plan_slide(const surroundings *around, sl_slide *slide)
{
    const sl_footprint *before = slide->before;
    const sl_footprint *after = slide->after;
    int32_t radius = after->side / 2;
    int32_t left = sl_min_i32(before->x, after->x) - radius;
    int32_t last_left = sl_max_i32(before->x, after->x) - radius;
    sightline_rect blocks = {
        left >> SL_BLOCK_X_SHIFT,
        sl_max_i32(sl_min_i32(before->y, after->y) - radius, 0) >> SL_BLOCK_Y_SHIFT,
        sl_min_i32((last_left + 2 * radius) >> SL_BLOCK_X_SHIFT, around->right),
        sl_min_i32((sl_max_i32(before->y, after->y) + radius) >> SL_BLOCK_Y_SHIFT, around->bottom)};
    uint32_t columns[2] = {(uint32_t)(blocks.x0 - around->left) / 2,
                           (uint32_t)(blocks.x1 - around->left) / 2};
    uint32_t rows[2] = {(uint32_t)(blocks.y0 - around->top) / 8,
                        (uint32_t)(blocks.y1 - around->top) / 8};
    if (last_left > (blocks.x0 + 1) * SL_BLOCK_WIDTH ||
        (blocks.x1 - blocks.x0 + 1) * SL_BLOCK_WIDTH < after->side ||
        ((columns[1] - columns[0]) | (rows[1] - rows[0])) > 1 || columns[1] > 2 || rows[1] > 2) {
        return false;
    }
    slide->blocks = blocks;
    slide->tiles[0][0] = around->tiles[rows[0]][columns[0]];
    slide->tiles[0][1] = around->tiles[rows[0]][columns[1]];
    slide->tiles[1][0] = around->tiles[rows[1]][columns[0]];
    slide->tiles[1][1] = around->tiles[rows[1]][columns[1]];
    return slide->tiles[0][0] && slide->tiles[0][1] && slide->tiles[1][0] && slide->tiles[1][1];
}

static void touch_slide(const sl_field *field, const sl_slide *slide)
{
    const sightline_rect blocks = slide->blocks;
    uint32_t first = (uint32_t)blocks.y0 / 8 * field->columns + (uint32_t)blocks.x0 / 2;
    /* Two bits for each row of blocks, and one for each column, running on into the second tile. */
    uint32_t down = UINT32_MAX >> (30 - 2 * (blocks.y1 - blocks.y0)) << 2 * (blocks.y0 & 7);
    uint32_t across = ((2U << (blocks.x1 - blocks.x0)) - 1) << (blocks.x0 & 1);
#pragma GCC unroll 4
    for (uint32_t corner = 0; corner < 4; corner++) {
        uint32_t row = corner / 2;
        uint32_t column = corner % 2;
        touch_own(field, slide->tiles[row][column], first + row * field->columns + column,
                  down >> 16 * row & (across >> 2 * column & 3) * 0x5555);
    }
}

static bool can_slide(const sl_labourer *self, surroundings *around, sl_slide *slide)
{
    const sl_footprint *after = slide->after;
    if (slide->before->side != after->side || slide->before->layer != after->layer ||
        after->side - 1U >= SL_SLIDE_STRIPS * SL_BLOCK_WIDTH) {
        return false;
    }
    if (around->key != key_of(after)) {
        look_around(self, after, around);
    }
    return plan_slide(around, slide);
}

static sightline_status renew(const sl_labourer *self, surroundings *around, uint32_t slot,
                              uint32_t column)
{
    sl_footprints *store = self->stamper->store;
    const sl_fog_kernels *kernels = self->stamper->kernels;
    sl_footprint *kept = &store->columns[column][slot];
    sl_footprint fresh =
        sl_footprints_look(store, store->actors->next, slot, column, self->eyepiece);
    sl_slide slide;
    slide.before = kept;
    slide.after = &fresh;
    if (kernels->slide && can_slide(self, around, &slide)) {
        if (!around->all_touched) {
            touch_slide(&self->stamper->counters->fields[sl_layer_sense(fresh.layer)], &slide);
        }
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
    surroundings around = {0};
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
            SL_TRY(renew(self, &around, sorted[at], sl_lowest_bit(columns)));
        }
    }
    return SIGHTLINE_OK;
}
