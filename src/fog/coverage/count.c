#include "fog/coverage/count.h"

#include "base/atomic_bitset.h"

/* Two footprints this NEAR share nearly all their blocks, and are compared in one pass. There is
 * room for one more footprint's changes while there are fewer than ENOUGH_CHANGES. */
enum { NEAR = 8, ENOUGH_CHANGES = 64, MOST_COUNTED = 2 * ENOUGH_CHANGES };

/* With fewer footprints than this in the mean bin, their counters are not in the cache. */
enum { CROWDED_BIN = 8 };

enum { WIDEST_SLIDE = SL_SLIDE_STRIPS * SL_BLOCK_WIDTH };

sightline_status sl_abacus_prepare(sl_abacus *abacus, sl_memory *memory, uint32_t side)
{
    abacus->change_count = 0;
    return sl_grow_exact(memory, SL_MEMORY_FRAME,
                         ENOUGH_CHANGES + 2 * sl_changes_bound(side + NEAR), sizeof(sl_block_delta),
                         &abacus->changes);
}

void sl_abacus_destroy(sl_abacus *abacus, sl_memory *memory)
{
    sl_release(memory, abacus->changes);
}

static void touch_own(const sl_sense_grid *field, sl_tile_slot *lot, uint32_t tile_index,
                      uint32_t blocks)
{
    if (lot->touched == 0) {
        sl_atomic_bitset_add(field->touched, tile_index);
    }
    lot->touched |= blocks;
}

static sightline_status count_changes(sl_mailbox *mailbox, const sl_site *site, sl_claim claim,
                                      sl_block_delta *changes, size_t count)
{
    const sl_counters *counters = site->counters;
    const sl_block_delta *owned[MOST_COUNTED];
    size_t owned_count = 0;
    for (sl_block_delta *change = changes; change < changes + count; change++) {
        const sl_sense_grid *field = &counters->senses[sl_unpack_sense(change->team_sense)];
        uint32_t team = sl_unpack_team(change->team_sense);
        uint32_t tile_index = sl_change_sector(field, change);
        sl_tile_slot *lot = NULL;
        SL_TRY(sl_counters_need_tile(counters, field, team, tile_index, &lot, &change->tile));
        if (mailbox && !sl_claim_has(claim, site, team, change->column >> 1U, change->row >> 3U)) {
            mailbox->changes[mailbox->count++] = *change;
            continue;
        }
        uint32_t block = sl_change_block(change);
        SL_PREFETCH_FOR_WRITE(change->tile->lowest.planes[block][0]);
        SL_PREFETCH_FOR_WRITE(change->tile->lowest.planes[block][2]);
        touch_own(field, lot, tile_index, 1U << block);
        owned[owned_count++] = change;
    }
    return site->kernels->count(owned, owned_count, counters->memory);
}

sightline_status sl_abacus_flush(sl_abacus *abacus, const sl_site *site, sl_claim claim)
{
    size_t count = abacus->change_count;
    abacus->change_count = 0;
    if (abacus->mailbox) {
        SL_TRY(sl_mailbox_reserve(abacus->mailbox, site->counters->memory, count));
    }
    for (size_t at = 0; at < count; at += MOST_COUNTED) {
        SL_TRY(count_changes(abacus->mailbox, site, claim, &abacus->changes[at],
                             count - at < MOST_COUNTED ? count - at : MOST_COUNTED));
    }
    return SIGHTLINE_OK;
}

static void diff(sl_abacus *abacus, const sl_site *site, const sl_footprint *before,
                 const sl_footprint *after)
{
    abacus->change_count += site->diff(before, after, &abacus->changes[abacus->change_count]);
}

static sl_footprint emptied(const sl_footprint *footprint)
{
    sl_footprint empty = *footprint;
    empty.side = 0;
    return empty;
}

/* The way that suits any two footprints. `before` may be NULL. */
static sightline_status compare(sl_abacus *abacus, const sl_site *site, sl_claim claim,
                                const sl_footprint *before, const sl_footprint *after)
{
    bool leaves = before && sl_footprint_is_counted(before);
    if (leaves && before->team_sense == after->team_sense && after->side != 0 &&
        (uint32_t)(before->x - after->x + NEAR) <= 2 * NEAR &&
        (uint32_t)(before->y - after->y + NEAR) <= 2 * NEAR) {
        diff(abacus, site, before, after);
    } else {
        if (leaves) {
            sl_footprint empty = emptied(before);
            diff(abacus, site, before, &empty);
        }
        if (sl_footprint_is_counted(after)) {
            sl_footprint empty = emptied(after);
            diff(abacus, site, &empty, after);
        }
    }
    return abacus->change_count >= ENOUGH_CHANGES ? sl_abacus_flush(abacus, site, claim)
                                                  : SIGHTLINE_OK;
}

/* Notes the blocks of a slide, whose corners lie in these sectors. */
static inline void touch_slide(const sl_sense_grid *field, sl_tile_slot *lots,
                               const uint32_t sectors[4], sightline_rect blocks)
{
    /* Two bits for each row of blocks, and one for each column, running on into the second tile. */
    uint32_t down = UINT32_MAX >> (30 - 2 * (blocks.y1 - blocks.y0)) << 2 * (blocks.y0 & 7);
    uint32_t across = ((2U << (blocks.x1 - blocks.x0)) - 1) << (blocks.x0 & 1);
    SL_UNROLL(4)
    for (uint32_t corner = 0; corner < 4; corner++) {
        touch_own(field, &lots[sectors[corner]], sectors[corner],
                  down >> 16 * (corner / 2) & (across >> 2 * (corner % 2) & 3) * 0x5555);
    }
}

/* Fills in the slide and touches its blocks, if the move is one, and its tiles are all there and
 * the job's own. */
static inline bool plan_slide(const sl_site *site, const sl_claim *claim, sl_slide *slide)
{
    const sl_footprint *before = slide->before;
    const sl_footprint *after = slide->after;
    uint32_t team = sl_unpack_team(after->team_sense);
    if (before->side != after->side || before->team_sense != after->team_sense ||
        after->side - 1U >= WIDEST_SLIDE || team == SL_PACKED_NO_TEAM) {
        return false;
    }
    const sl_sense_grid *field = &site->counters->senses[sl_unpack_sense(after->team_sense)];
    int32_t radius = after->side / 2;
    int32_t last_left = sl_max_i32(before->x, after->x) - radius;
    int32_t bottom = sl_max_i32(before->y, after->y) + radius;
    sightline_rect blocks = {
        (sl_min_i32(before->x, after->x) - radius) >> SL_BLOCK_X_SHIFT,
        sl_max_i32(sl_min_i32(before->y, after->y) - radius, 0) >> SL_BLOCK_Y_SHIFT,
        sl_min_i32((last_left + 2 * radius) >> SL_BLOCK_X_SHIFT, (int32_t)field->columns * 2 - 1),
        sl_min_i32(bottom >> SL_BLOCK_Y_SHIFT, (int32_t)field->rows * 8 - 1)};
    uint32_t left = (uint32_t)blocks.x0 / 2;
    uint32_t right = (uint32_t)blocks.x1 / 2;
    uint32_t upper = (uint32_t)blocks.y0 / 8;
    uint32_t lower = (uint32_t)blocks.y1 / 8;
    sl_tile_slot *lots = sl_lazy_load(&field->by_team[team]);
    /* Bins run in the order of tiles, so the two corners answer for all four. */
    if (last_left > (blocks.x0 + 1) * SL_BLOCK_WIDTH ||
        (blocks.x1 - blocks.x0 + 1) * SL_BLOCK_WIDTH < after->side ||
        ((right - left) | (lower - upper)) > 1 || lots == NULL ||
        (claim && !(sl_claim_has(*claim, site, team, left, upper) &&
                    sl_claim_has(*claim, site, team, right, lower)))) {
        return false;
    }
    const uint32_t sectors[4] = {upper * field->columns + left, upper * field->columns + right,
                                 lower * field->columns + left, lower * field->columns + right};
    uint32_t touched = SL_ALL_BLOCKS;
    SL_UNROLL(4)
    for (size_t corner = 0; corner < 4; corner++) {
        slide->tiles[corner / 2][corner % 2] = sl_lazy_load(&lots[sectors[corner]].tile);
        touched &= lots[sectors[corner]].touched;
        if (slide->tiles[corner / 2][corner % 2] == NULL) {
            return false;
        }
    }
    slide->blocks = blocks;
    if (touched != SL_ALL_BLOCKS) {
        touch_slide(field, lots, sectors, blocks);
    }
    return true;
}

SL_PREFETCHER prefetch_slide(const sl_slide *slide)
{
    const sightline_rect blocks = slide->blocks;
    for (int32_t row = blocks.y0; row <= blocks.y1; row++) {
        for (int32_t column = blocks.x0; column <= blocks.x1; column++) {
            const sl_tile *tile =
                slide->tiles[(row >> 3) - (blocks.y0 >> 3)][(column >> 1) - (blocks.x0 >> 1)];
            SL_PREFETCH_FOR_WRITE(tile->lowest.planes[sl_block_in_tile(column, row)][0]);
            SL_PREFETCH_FOR_WRITE(tile->lowest.planes[sl_block_in_tile(column, row)][2]);
        }
    }
}

sightline_status sl_abacus_count(sl_abacus *abacus, const sl_site *site, sl_claim claim,
                                 sl_footprint *const *before, const sl_footprint *after,
                                 size_t count)
{
    static const uint32_t nothing[SL_SLIDE_STRIPS * WIDEST_SLIDE];
    sl_footprint blanks[SL_BATCH];
    sl_slide slides[SL_BATCH];
    size_t slide_count = 0;
    bool scattered = site->stale->sorted_count < CROWDED_BIN * site->stale->bins.count;
    for (size_t i = 0; i < count; i++) {
        sl_slide *slide = &slides[slide_count];
        slide->before = before ? before[i] : &blanks[i];
        slide->after = &after[i];
        if (before == NULL) {
            blanks[i] = after[i];
            blanks[i].words = (uint32_t *)nothing;
        }
        if (!site->kernels->slide || !plan_slide(site, abacus->mailbox ? &claim : NULL, slide)) {
            SL_TRY(compare(abacus, site, claim, before ? before[i] : NULL, &after[i]));
            continue;
        }
        slide_count++;
        if (scattered) {
            prefetch_slide(slide);
        }
    }
    for (const sl_slide *slide = slides; slide < slides + slide_count; slide++) {
        SL_TRY(site->kernels->slide(slide, site->counters->memory));
    }
    return SIGHTLINE_OK;
}
