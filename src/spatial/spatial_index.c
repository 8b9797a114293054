/* Keeps the spatial index up to date. The jobs that find changed actors only mark their buckets,
 * and push each actor that needs a new entry on a lock-free list of its tile. A later loop gives
 * each tile to one job, which rewrites the marked buckets. Jobs allocate nothing: the few
 * buckets that must grow or shrink are dealt with after the loop. */
#include "spatial/spatial_index.h"

#include "base/atomic_bitset.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CHANGES_PER_JOB = 200, TILES_PER_PUBLISH_JOB = 12, ENTRY_WORDS = 4 };

/* A bucket of up to this capacity is never made smaller. */
enum { MAX_KEPT_CAPACITY = 32 };

typedef struct entry {
    sl_cell16 cell;
    uint32_t traits;
    int32_t reach;
    uint32_t slot;
} entry;

static uint32_t tile_count(const sl_spatial_index *index)
{
    return index->columns * index->rows;
}

sightline_status sl_spatial_create(sl_spatial_index *index, const sl_actors *actors,
                                   sightline_simd simd)
{
    index->actors = actors;
    index->slab = (sl_slab){.memory = actors->memory, .tag = SL_MEMORY_GRIDS};
    index->match = sl_match_kernel_for(simd);
    index->columns = sl_divide_up((uint32_t)actors->grid.width, SL_TILE_SIDE);
    index->rows = sl_divide_up((uint32_t)actors->grid.height, SL_TILE_SIDE);
    SL_TRY(sl_allocate(actors->memory, SL_MEMORY_GRIDS, sl_words_for(tile_count(index)),
                       sizeof(uint64_t), &index->touched_tiles));
    SL_TRY(sl_allocate(actors->memory, SL_MEMORY_GRIDS, tile_count(index), sizeof(uint32_t),
                       &index->tile_list));
    SL_TRY(sl_allocate(actors->memory, SL_MEMORY_GRIDS, index->rows, sizeof(sl_spatial_summary),
                       &index->row_summaries));
    return sl_allocate(actors->memory, SL_MEMORY_GRIDS, tile_count(index), sizeof(sl_spatial_tile),
                       &index->tiles);
}

static void free_arrays(sl_spatial_index *index, const sl_bucket *bucket)
{
    if (bucket->arrays) {
        sl_slab_free(&index->slab, bucket->arrays, bucket->capacity * sizeof(entry));
    }
}

void sl_spatial_destroy(sl_spatial_index *index)
{
    if (index->actors == NULL) {
        return;
    }
    sl_memory *memory = index->actors->memory;
    for (uint32_t i = 0; index->tiles && i < tile_count(index); i++) {
        for (size_t bucket = 0; index->tiles[i].buckets && bucket < SL_TILE_BUCKETS; bucket++) {
            free_arrays(index, &index->tiles[i].buckets[bucket]);
        }
        sl_release(memory, index->tiles[i].buckets);
    }
    sl_slab_release_empty(&index->slab);
    sl_release(memory, index->tiles);
    sl_release(memory, index->row_summaries);
    sl_release(memory, index->touched_tiles);
    sl_release(memory, index->tile_list);
    sl_release(memory, index->noted);
    sl_release(memory, index->next_arrival);
}

sightline_status sl_spatial_reserve(sl_spatial_index *index)
{
    const sl_actors *actors = index->actors;
    SL_TRY(sl_grow_exact(actors->memory, SL_MEMORY_ACTORS, sl_slot_words(actors->capacity),
                         sizeof(uint64_t), &index->noted));
    return sl_grow_exact(actors->memory, SL_MEMORY_ACTORS, actors->capacity, sizeof(uint32_t),
                         &index->next_arrival);
}

static bool has_entry(const sl_actor_columns *frame, uint32_t slot)
{
    uint16_t flags = frame->hot[slot].flags;
    return (flags & SL_ALIVE) != 0 && frame->cell[slot].x >= 0 &&
           ((flags & SL_SOURCE) == 0 || frame->cold[slot].sense == SIGHTLINE_SENSE_SIGHT);
}

static entry entry_of(const sl_actor_columns *frame, uint32_t slot)
{
    const sl_hot_fields *hot = &frame->hot[slot];
    uint32_t traits =
        SL_ENTRY_ANY | (hot->team == SIGHTLINE_TEAM_NONE ? SL_ENTRY_NO_TEAM : hot->team) |
        (hot->flags & SL_SOURCE ? SL_ENTRY_SOURCE : 0U) |
        (hot->flags & SL_PASSENGER ? SL_ENTRY_PASSENGER : 0U) |
        (hot->flags & (SL_STEALTH | SL_SIGHT_MISSES | SL_RAY_TARGET) ? SL_ENTRY_SPECIAL : 0U) |
        (uint32_t)hot->width << 16 | (uint32_t)hot->height << 24;
    return (entry){frame->cell[slot], traits,
                   hot->flags & SL_PASSENGER ? SIGHTLINE_REACH_NONE : hot->reach, slot};
}

static entry entry_at(const sl_entries *entries, uint32_t i)
{
    return (entry){entries->cells[i], entries->traits[i], entries->reaches[i], entries->slots[i]};
}

static void put_entry(const sl_entries *entries, uint32_t i, entry value)
{
    entries->cells[i] = value.cell;
    entries->traits[i] = value.traits;
    entries->reaches[i] = value.reach;
    entries->slots[i] = value.slot;
}

static sl_spatial_tile *tile_at(const sl_spatial_index *index, sl_cell16 cell)
{
    return sl_spatial_tile_of(index, cell.x >> SL_BUCKET_SHIFT, cell.y >> SL_BUCKET_SHIFT);
}

static uint32_t bucket_at(sl_cell16 cell)
{
    return sl_bucket_in_tile(cell.x >> SL_BUCKET_SHIFT, cell.y >> SL_BUCKET_SHIFT);
}

static bool in_same_bucket(sl_cell16 a, sl_cell16 b)
{
    return ((a.x ^ b.x) | (a.y ^ b.y)) >> SL_BUCKET_SHIFT == 0;
}

/* The atomics in this file are relaxed, because the join of the parallel-for orders them. */
static void mark_bucket(sl_spatial_index *index, sl_spatial_tile *tile, uint32_t *mask,
                        sl_cell16 cell)
{
    uint32_t bit = 1U << bucket_at(cell);
    if ((ck_pr_load_32(mask) & bit) == 0) {
        ck_pr_or_32(mask, bit);
        sl_atomic_bitset_add(index->touched_tiles, (size_t)(tile - index->tiles));
    }
}

static void mark_outdated(sl_spatial_index *index, sl_cell16 cell)
{
    sl_spatial_tile *tile = tile_at(index, cell);
    mark_bucket(index, tile, &tile->outdated, cell);
}

void sl_spatial_touch(sl_spatial_index *index, sl_cell16 cell)
{
    sl_spatial_tile *tile = tile_at(index, cell);
    mark_bucket(index, tile, &tile->touched, cell);
}

void sl_spatial_touch_all(sl_spatial_index *index)
{
    for (uint32_t i = 0; i < tile_count(index); i++) {
        index->tiles[i].touched = (1U << SL_TILE_BUCKETS) - 1;
        sl_bitset_add(index->touched_tiles, i);
    }
}

static void push_arrival(sl_spatial_index *index, uint32_t slot, sl_cell16 cell)
{
    mark_outdated(index, cell);
    index->next_arrival[slot] = ck_pr_fas_32(&tile_at(index, cell)->arrivals, slot + 1);
}

/* Returns whether a noted slot has at most moved to a neighbouring cell. Its entry then only steps.
 * Any other entry departs, and a new one arrives. */
static bool only_steps(const sl_actors *actors, uint32_t slot, sl_cell16 from, sl_cell16 to)
{
    if (abs(from.x - to.x) > 1 || abs(from.y - to.y) > 1 || (from.x | to.x) < 0) {
        return false;
    }
    if (!sl_bitset_has(actors->edited, slot)) {
        return true;
    }
    entry now = entry_of(&actors->now, slot);
    entry next = entry_of(&actors->next, slot);
    return has_entry(&actors->now, slot) && has_entry(&actors->next, slot) &&
           now.traits == next.traits && now.reach == next.reach;
}

void sl_spatial_note_page(sl_spatial_index *index, uint32_t page, const sl_page_changes *changes)
{
    const sl_actors *actors = index->actors;
    for (uint32_t i = 0, word = page * SL_PAGE_WORDS; i < SL_PAGE_WORDS; i++, word++) {
        index->noted[word] = changes->moved[i] | changes->general[i];
        for (uint64_t rest = index->noted[word]; rest != 0; rest &= rest - 1) {
            uint32_t slot = word * 64 + sl_lowest_bit(rest);
            sl_cell16 from = actors->now.cell[slot];
            sl_cell16 to = actors->next.cell[slot];
            bool general = (changes->general[i] & sl_bit(slot)) != 0;
            if (!general || has_entry(&actors->now, slot)) {
                mark_outdated(index, from);
            }
            if ((!general || has_entry(&actors->next, slot)) &&
                !(in_same_bucket(from, to) && only_steps(actors, slot, from, to))) {
                push_arrival(index, slot, to);
            }
        }
    }
}

void sl_spatial_note_change(sl_spatial_index *index, uint32_t slot)
{
    SL_ASSERT(index->tracks_changes);
    if (has_entry(&index->actors->next, slot)) {
        sl_bitset_add(index->noted, slot);
        mark_outdated(index, index->actors->next.cell[slot]);
    }
}

/* Moves a bucket's entries to a block of another capacity. */
static sightline_status resize(sl_spatial_index *index, sl_bucket *bucket, uint32_t capacity)
{
    capacity = sl_divide_up(capacity, SL_ENTRY_VECTOR) * SL_ENTRY_VECTOR;
    SL_ASSERT(capacity >= bucket->count);
    uint32_t *arrays = NULL;
    SL_TRY(sl_slab_allocate(&index->slab, capacity * sizeof(entry), &arrays));
    for (size_t i = 0; bucket->count > 0 && i < ENTRY_WORDS; i++) {
        memcpy(arrays + i * capacity, bucket->arrays + i * bucket->capacity,
               bucket->count * sizeof *arrays);
    }
    free_arrays(index, bucket);
    bucket->arrays = arrays;
    bucket->capacity = capacity;
    return SIGHTLINE_OK;
}

static void add_to_summary(sl_spatial_summary *summary, const sl_spatial_summary *part)
{
    summary->teams |= part->teams;
    summary->targeted_by |= part->targeted_by;
    summary->radius = (int16_t)sl_max_i32(summary->radius, part->radius);
    summary->extent = (int16_t)sl_max_i32(summary->extent, part->extent);
}

static sl_spatial_summary summary_of(const sl_entries *entries)
{
    uint64_t teams = 0;
    int32_t reach = 0;
    int32_t side = 0;
    for (uint32_t i = 0; i < entries->count; i++) {
        uint32_t traits = entries->traits[i];
        teams |= sl_bit(traits);
        reach = sl_max_i32(reach, entries->reaches[i]);
        side = sl_max_i32(side, sl_max_i32(sl_entry_width(traits), sl_entry_height(traits)));
    }
    return (sl_spatial_summary){teams, 0, (int16_t)sl_radius_of_reach(reach), (int16_t)(side / 2)};
}

static bool has_room(const sl_spatial_tile *tile, uint32_t bucket)
{
    return tile->buckets && tile->buckets[bucket].count < tile->buckets[bucket].capacity;
}

static sightline_status make_room(sl_spatial_index *index, sl_spatial_tile *tile, uint32_t bucket)
{
    if (tile->buckets == NULL) {
        SL_TRY(sl_allocate(index->actors->memory, SL_MEMORY_GRIDS, SL_TILE_BUCKETS,
                           sizeof(sl_bucket), &tile->buckets));
    }
    uint32_t count = tile->buckets[bucket].count;
    return has_room(tile, bucket) ? SIGHTLINE_OK
                                  : resize(index, &tile->buckets[bucket], count + count / 2 + 1);
}

sightline_status sl_spatial_reserve_buckets(sl_spatial_index *index)
{
    for (uint32_t i = 0; i < tile_count(index) * SL_TILE_BUCKETS; i++) {
        SL_TRY(make_room(index, &index->tiles[i / SL_TILE_BUCKETS], i % SL_TILE_BUCKETS));
    }
    return SIGHTLINE_OK;
}

/* The summaries only grow here, which keeps them right for departed entries too. */
static void append(sl_spatial_tile *tile, entry value)
{
    SL_ASSERT(has_room(tile, bucket_at(value.cell)));
    sl_bucket *bucket = &tile->buckets[bucket_at(value.cell)];
    sl_entries entries = sl_bucket_entries(bucket);
    put_entry(&entries, bucket->count++, value);
    sl_spatial_summary added =
        summary_of(&(sl_entries){NULL, &value.traits, &value.reach, NULL, 1});
    add_to_summary(&bucket->summary, &added);
    add_to_summary(&tile->summary, &added);
}

/* Steps, flags or removes the bucket's noted entries. */
static void update_bucket(const sl_spatial_index *index, sl_bucket *bucket)
{
    const sl_actors *actors = index->actors;
    const uint64_t *noted = index->noted;
    const sl_entries entries = sl_bucket_entries(bucket);
    /* The loop runs backward, so the last entry, which fills a gap, has been looked at already. */
    for (uint32_t end = entries.count; end > 0;) {
        uint32_t first = end - sl_min_u32(end, SL_ENTRIES_PER_MASK);
        uint64_t outdated = 0;
        for (uint32_t i = first; i < end; i++) {
            outdated = 2 * outdated + sl_bitset_has(noted, entries.slots[i]);
        }
        for (; outdated != 0; outdated &= outdated - 1) {
            uint32_t i = end - 1 - sl_lowest_bit(outdated);
            sl_cell16 to = actors->next.cell[entries.slots[i]];
            if (entries.traits[i] & SL_ENTRY_CHANGED) {
                continue;
            }
            bool steps = only_steps(actors, entries.slots[i], entries.cells[i], to);
            if (steps && in_same_bucket(entries.cells[i], to)) {
                entries.cells[i] = to;
                entries.traits[i] |= index->tracks_changes ? SL_ENTRY_STEPPED : 0U;
            } else if (!steps && index->tracks_changes) {
                entries.traits[i] |= SL_ENTRY_DEPARTED;
            } else {
                put_entry(&entries, i, entry_at(&entries, --bucket->count));
            }
        }
        end = first;
    }
}

static void add_arrival(const sl_spatial_index *index, sl_spatial_tile *tile, uint32_t slot)
{
    const sl_actors *actors = index->actors;
    entry arrival = entry_of(&actors->next, slot);
    if (index->tracks_changes) {
        arrival.traits |= only_steps(actors, slot, actors->now.cell[slot], arrival.cell)
                              ? SL_ENTRY_STEPPED
                              : SL_ENTRY_ARRIVED;
    }
    append(tile, arrival);
}

/* The arrivals for which a bucket has no room stay in the tile's list. */
static void update_tile(const sl_spatial_index *index, sl_spatial_tile *tile)
{
    for (uint32_t rest = tile->buckets ? tile->outdated : 0; rest != 0; rest &= rest - 1) {
        if (tile->buckets[sl_lowest_bit(rest)].count > 0) {
            update_bucket(index, &tile->buckets[sl_lowest_bit(rest)]);
        }
    }
    tile->touched |= tile->outdated;
    tile->outdated = 0;
    for (uint32_t *link = &tile->arrivals; *link != 0;) {
        uint32_t slot = *link - 1;
        if (has_room(tile, bucket_at(index->actors->next.cell[slot]))) {
            add_arrival(index, tile, slot);
            *link = index->next_arrival[slot];
        } else {
            link = &index->next_arrival[slot];
        }
    }
}

static sightline_status add_remaining_arrivals(sl_spatial_index *index, sl_spatial_tile *tile)
{
    for (; tile->arrivals != 0; tile->arrivals = index->next_arrival[tile->arrivals - 1]) {
        SL_TRY(make_room(index, tile, bucket_at(index->actors->next.cell[tile->arrivals - 1])));
        add_arrival(index, tile, tile->arrivals - 1);
    }
    return SIGHTLINE_OK;
}

/* Prefetches the slots of a tile's outdated buckets, and the headers of the tile after it. */
SL_PREFETCHER prefetch_tiles(const sl_spatial_index *index, uint32_t at, uint32_t end)
{
    const sl_spatial_tile *tile = &index->tiles[index->tile_list[at]];
    for (uint32_t rest = tile->buckets ? tile->outdated | tile->touched : 0; rest != 0;
         rest &= rest - 1) {
        const sl_bucket *bucket = &tile->buckets[sl_lowest_bit(rest)];
        for (uint32_t i = 0; i < sl_min_u32(bucket->count, SL_ENTRIES_PER_MASK); i += 16) {
            for (size_t array = 0; array < ENTRY_WORDS; array++) {
                SL_PREFETCH(bucket->arrays + array * bucket->capacity + i);
            }
        }
    }
    const char *headers =
        at + 1 < end ? (const char *)index->tiles[index->tile_list[at + 1]].buckets : NULL;
    for (size_t offset = 0; headers && offset < SL_TILE_BUCKETS * sizeof(sl_bucket);
         offset += SL_CACHE_LINE) {
        SL_PREFETCH(headers + offset);
    }
}

static sightline_status update_job(void *context, sl_job job)
{
    sl_spatial_index *index = context;
    for (uint32_t i = job.range.begin; i < job.range.end; i++) {
        if (i + 1 < job.range.end) {
            prefetch_tiles(index, i + 1, job.range.end);
        }
        update_tile(index, &index->tiles[index->tile_list[i]]);
    }
    return SIGHTLINE_OK;
}

static void list_touched_tiles(sl_spatial_index *index)
{
    index->tile_list_count = 0;
    sl_scan scan = sl_scan_all(index->touched_tiles, tile_count(index));
    for (uint32_t tile = 0; sl_scan_next(&scan, &tile);) {
        index->tile_list[index->tile_list_count++] = tile;
    }
}

sightline_status sl_spatial_update(sl_spatial_index *index, sl_dispatcher *dispatcher, size_t count)
{
    list_touched_tiles(index);
    uint32_t tiles = index->tile_list_count;
    SL_TRY(sl_parallel_for(dispatcher, tiles,
                           sl_grain_for(dispatcher, tiles, count, CHANGES_PER_JOB), update_job,
                           index));
    for (uint32_t i = 0; i < tiles; i++) {
        SL_TRY(add_remaining_arrivals(index, &index->tiles[index->tile_list[i]]));
        index->extent = sl_max_i32(index->extent, index->tiles[index->tile_list[i]].summary.extent);
    }
    memset(index->noted, 0, sl_words_for(index->actors->slots) * sizeof(uint64_t));
    return SIGHTLINE_OK;
}

typedef struct publish_ctx {
    sl_spatial_index *index;
    sl_targeted_by *targeted_by;
    const void *context;
} publish_ctx;

/* Drops the departed entries, and clears the flags of the others. */
static void end_changes(sl_bucket *bucket)
{
    const sl_entries entries = sl_bucket_entries(bucket);
    for (uint32_t i = entries.count; i-- > 0;) {
        if (SL_UNLIKELY(entries.traits[i] & SL_ENTRY_DEPARTED)) {
            put_entry(&entries, i, entry_at(&entries, --bucket->count));
        }
        entries.traits[i] &= ~(uint32_t)SL_ENTRY_CHANGED;
    }
}

static void publish_bucket(const publish_ctx *ctx, sl_bucket *bucket)
{
    if (ctx->index->tracks_changes) {
        end_changes(bucket);
    }
    sl_entries entries = sl_bucket_entries(bucket);
    bucket->summary = summary_of(&entries);
    bucket->summary.targeted_by = ctx->targeted_by(ctx->context, &entries);
}

static sightline_status publish_job(void *context, sl_job job)
{
    const publish_ctx *ctx = context;
    for (uint32_t i = job.range.begin; i < job.range.end; i++) {
        if (i + 1 < job.range.end) {
            prefetch_tiles(ctx->index, i + 1, job.range.end);
        }
        sl_spatial_tile *tile = &ctx->index->tiles[ctx->index->tile_list[i]];
        tile->summary = (sl_spatial_summary){0};
        for (uint32_t b = 0; tile->buckets && b < SL_TILE_BUCKETS; b++) {
            if ((tile->touched >> b & 1) != 0 && tile->buckets[b].arrays) {
                sl_bucket *bucket = &tile->buckets[b];
                publish_bucket(ctx, bucket);
                tile->oversized |= (uint32_t)(bucket->capacity > MAX_KEPT_CAPACITY &&
                                              bucket->count < bucket->capacity / 4)
                                   << b;
            }
            add_to_summary(&tile->summary, &tile->buckets[b].summary);
        }
        tile->touched = 0;
    }
    return SIGHTLINE_OK;
}

static void shrink_buckets(sl_spatial_index *index, sl_spatial_tile *tile)
{
    for (; tile->oversized != 0; tile->oversized &= tile->oversized - 1) {
        /* If there is no memory for a smaller block, the bucket keeps the one that it has. */
        sl_bucket *bucket = &tile->buckets[sl_lowest_bit(tile->oversized)];
        (void)resize(index, bucket, 2 * bucket->count + 1);
    }
}

void sl_spatial_publish(sl_spatial_index *index, sl_dispatcher *dispatcher,
                        sl_targeted_by *targeted_by, const void *context)
{
    list_touched_tiles(index);
    uint32_t tiles = index->tile_list_count;
    publish_ctx ctx = {index, targeted_by, context};
    (void)sl_parallel_for(dispatcher, tiles,
                          sl_grain_for(dispatcher, tiles, tiles, TILES_PER_PUBLISH_JOB),
                          publish_job, &ctx);
    index->tile_list_count = 0;
    for (uint32_t i = 0, end = 0; i < tiles; i++) {
        sl_bitset_remove(index->touched_tiles, index->tile_list[i]);
        shrink_buckets(index, &index->tiles[index->tile_list[i]]);
        if (index->tile_list[i] >= end) {
            uint32_t row = index->tile_list[i] / index->columns;
            end = (row + 1) * index->columns;
            index->row_summaries[row] = (sl_spatial_summary){0};
            for (uint32_t tile = end - index->columns; tile < end; tile++) {
                add_to_summary(&index->row_summaries[row], &index->tiles[tile].summary);
            }
        }
    }
    sl_slab_trim(&index->slab);
}

void sl_spatial_roll_back(sl_spatial_index *index)
{
    const sl_actors *actors = index->actors;
    memset(index->noted, 0, sl_allocation_size(index->noted));
    for (uint32_t i = 0; i < tile_count(index); i++) {
        sl_spatial_tile *tile = &index->tiles[i];
        *tile = (sl_spatial_tile){.buckets = tile->buckets};
        for (size_t bucket = 0; tile->buckets && bucket < SL_TILE_BUCKETS; bucket++) {
            tile->buckets[bucket].count = 0;
        }
    }
    sl_spatial_touch_all(index);
    for (uint32_t slot = 0; slot < actors->slots; slot++) {
        if (has_entry(&actors->now, slot)) {
            /* Buckets shrink only when a step is published, so there is room. */
            entry restored = entry_of(&actors->now, slot);
            append(tile_at(index, restored.cell), restored);
        }
    }
}

static const char *check_bucket(const sl_spatial_index *index, const sl_spatial_tile *tile,
                                uint32_t b)
{
    const sl_actors *actors = index->actors;
    sl_entries entries = sl_bucket_entries(&tile->buckets[b]);
    for (uint32_t i = 0; i < entries.count; i++) {
        entry stored = entry_at(&entries, i);
        if (stored.slot >= actors->slots || !has_entry(&actors->now, stored.slot)) {
            return "an actor is listed where it does not stand";
        }
        entry expected = entry_of(&actors->now, stored.slot);
        if (memcmp(&stored, &expected, sizeof stored) != 0 || tile_at(index, stored.cell) != tile ||
            bucket_at(stored.cell) != b) {
            return "an actor is listed where it does not stand, or with other values than it has";
        }
    }
    sl_spatial_summary summary = summary_of(&entries);
    const sl_spatial_summary *kept = &tile->buckets[b].summary;
    return summary.teams == kept->teams && summary.radius == kept->radius &&
                   summary.extent == kept->extent
               ? NULL
               : "a bucket's summary is not that of its actors";
}

const char *sl_spatial_check(const sl_spatial_index *index)
{
    size_t unlisted = 0;
    for (uint32_t slot = 0; slot < index->actors->slots; slot++) {
        unlisted += has_entry(&index->actors->now, slot);
    }
    for (const sl_spatial_tile *tile = index->tiles; tile < index->tiles + tile_count(index);
         tile++) {
        for (uint32_t b = 0; tile->buckets && b < SL_TILE_BUCKETS; b++) {
            const char *fault = tile->buckets[b].arrays ? check_bucket(index, tile, b) : NULL;
            if (fault) {
                return fault;
            }
            unlisted -= tile->buckets[b].count;
        }
    }
    return unlisted == 0 ? NULL : "an actor is not listed where it stands";
}
