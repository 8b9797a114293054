/* Keeps the spatial index up to date. An entry "steps" if its actor moves by at most one cell along
 * each axis, and the rest of the entry stays the same. The update has three parallel loops:
 *
 *   1. The jobs that find the changed slots write the new cell into each entry that steps. After
 *      any other change, they flag the old entry, and push the slot on the lock-free list of
 *      arrivals of its new tile.
 *   2. Each tile's job takes out the entries that no longer belong in their bucket. It moves those
 *      that stay in the tile, if their new bucket has room, and pushes the others as arrivals.
 *   3. Each tile's job adds the entries for its arrivals.
 *
 * Jobs allocate nothing. One thread grows the full buckets after the loops, and shrinks the
 * oversized ones when the step is published. */
#include "base/atomic_bitset.h"
#include "spatial/buckets.h"

enum { CHANGES_PER_JOB = 300, TILES_PER_JOB = 12, ENTRY_WORDS = 4 };

static bool in_same_bucket(sl_cell16 a, sl_cell16 b)
{
    return ((a.x ^ b.x) | (a.y ^ b.y)) >> SL_BUCKET_SHIFT == 0;
}

/* Sets the bit of a cell's bucket in one of its tile's masks. The atomics in this file are relaxed,
 * because the join of the parallel-for orders them. */
static inline void add_to_mask(uint32_t *mask, sl_cell16 cell)
{
    if ((ck_pr_load_32(mask) >> sl_bucket_number_at(cell) & 1) == 0) {
        ck_pr_or_32(mask, 1U << sl_bucket_number_at(cell));
    }
}

static inline sl_spatial_tile *touch_tile(const sl_spatial_index *index, sl_cell16 cell)
{
    uint32_t tile =
        ((uint32_t)cell.y >> SL_TILE_SHIFT) * index->columns + ((uint32_t)cell.x >> SL_TILE_SHIFT);
    sl_atomic_bitset_add(index->touched_tiles, tile);
    return &index->tiles[tile];
}

/* Returns the traits of a slot's entry, which is in the bucket of that cell. */
static inline uint32_t *traits_of(const sl_spatial_index *index, uint32_t slot, sl_cell16 cell)
{
    return (uint32_t *)index->cell_of_slot[slot] +
           sl_spatial_tile_at(index, cell)->contents->buckets[sl_bucket_number_at(cell)].capacity;
}

static void push_arrival(const sl_spatial_index *index, uint32_t slot, sl_cell16 cell)
{
    index->next_arrival[slot] = ck_pr_fas_32(&touch_tile(index, cell)->arrivals, slot + 1);
}

static inline bool are_adjacent(sl_cell16 a, sl_cell16 b)
{
    return ((uint32_t)(a.x - b.x + 1) <= 2) & ((uint32_t)(a.y - b.y + 1) <= 2);
}

/* Returns whether a changed slot has at most moved to a neighbouring cell. Its entry then only
 * steps. Any other entry departs, and a new one arrives. */
static bool only_steps(const sl_actors *actors, uint32_t slot)
{
    sl_entry now = sl_entry_of(&actors->now, slot);
    sl_entry next = sl_entry_of(&actors->next, slot);
    return sl_has_entry(&actors->now, slot) && sl_has_entry(&actors->next, slot) &&
           are_adjacent(now.cell, next.cell) && now.traits == next.traits &&
           now.reach == next.reach;
}

/* Handles an entry that changes in any other way than by stepping. An index that tracks changes
 * flags it as departed. Any other clears its traits, so that the second loop removes it. */
SL_NOINLINE static void replace_entry(const sl_spatial_index *index, uint32_t slot)
{
    const sl_actors *actors = index->actors;
    if (sl_has_entry(&actors->now, slot)) {
        sl_cell16 from = actors->now.cell[slot];
        uint32_t *traits = traits_of(index, slot, from);
        *traits = index->tracks_changes ? *traits | SL_ENTRY_DEPARTED : 0;
        sl_spatial_tile *tile = touch_tile(index, from);
        add_to_mask(&tile->vacated, from);
        add_to_mask(&tile->touched, from);
    }
    if (sl_has_entry(&actors->next, slot)) {
        push_arrival(index, slot, actors->next.cell[slot]);
    }
}

/* An atomic operation waits for the stores before it. So the entries that step are written last,
 * and their cache misses overlap. */
void sl_spatial_apply_page(sl_spatial_index *index, uint32_t page, const sl_page_changes *changes)
{
    const sl_actors *actors = index->actors;
    const sl_cell16 *last_cells = actors->now.cell;
    const sl_cell16 *cells = actors->next.cell;
    sl_cell16 *const *cell_of_slot = index->cell_of_slot;
    uint32_t steps[SL_PAGE_SLOTS];
    uint32_t crossings[SL_PAGE_SLOTS];
    uint32_t step_count = 0;
    uint32_t crossing_count = 0;
    for (uint32_t i = 0, word = page * SL_PAGE_WORDS; i < SL_PAGE_WORDS; i++, word++) {
        const uint64_t general = changes->general[i];
        for (uint64_t rest = changes->moved[i] | general; rest != 0; rest &= rest - 1) {
            uint32_t slot = word * 64 + sl_lowest_bit(rest);
            SL_PREFETCH(&cell_of_slot[slot]);
            if (SL_UNLIKELY(!are_adjacent(last_cells[slot], cells[slot]) ||
                            ((general & rest & -rest) != 0 && !only_steps(actors, slot)))) {
                replace_entry(index, slot);
                continue;
            }
            steps[step_count++] = slot;
            crossings[crossing_count] = slot;
            crossing_count += !in_same_bucket(last_cells[slot], cells[slot]);
        }
    }
    for (uint32_t i = 0; i < crossing_count; i++) {
        add_to_mask(&touch_tile(index, last_cells[crossings[i]])->vacated,
                    last_cells[crossings[i]]);
    }
    bool all_touch = index->tracks_changes || actors->ray_target_count > 0;
    for (uint32_t i = 0; all_touch && i < step_count; i++) {
        sl_spatial_tile *tile = touch_tile(index, last_cells[steps[i]]);
        if (index->tracks_changes) {
            add_to_mask(&tile->touched, last_cells[steps[i]]);
        }
    }
    for (uint32_t i = 0; i < step_count; i++) {
        SL_PREFETCH_FOR_WRITE(cell_of_slot[steps[sl_min_u32(i + 16, step_count - 1)]]);
        *cell_of_slot[steps[i]] = cells[steps[i]];
    }
    for (uint32_t i = 0; index->tracks_changes && i < step_count; i++) {
        *traits_of(index, steps[i], last_cells[steps[i]]) |= SL_ENTRY_STEPPED;
    }
}

void sl_spatial_flag_change(sl_spatial_index *index, uint32_t slot)
{
    SL_ASSERT(index->tracks_changes);
    if (sl_has_entry(&index->actors->next, slot)) {
        sl_cell16 cell = index->actors->next.cell[slot];
        uint32_t *traits = traits_of(index, slot, cell);
        *traits |= *traits & SL_ENTRY_CHANGED ? 0U : SL_ENTRY_STEPPED;
        add_to_mask(&touch_tile(index, cell)->touched, cell);
    }
}

/* Puts an entry that has stepped out of its bucket into the new one, or lists it as an arrival. */
static void move_entry(const sl_spatial_index *index, sl_spatial_tile *tile, sl_entry entry)
{
    if (sl_spatial_tile_at(index, entry.cell) == tile &&
        sl_bucket_has_room(tile, sl_bucket_number_at(entry.cell))) {
        sl_bucket_append(index, tile, entry);
    } else {
        push_arrival(index, entry.slot, entry.cell);
    }
}

/* Removes a bucket's entries whose flags in `mask` are `value`, and moves those that have stepped
 * out of it. The loop runs backward, so the last entry, which fills a gap, has been looked at
 * already. */
static void clean_bucket(const sl_spatial_index *index, sl_spatial_tile *tile, uint32_t number,
                         uint32_t mask, uint32_t value)
{
    sl_bucket *bucket = &tile->contents->buckets[number];
    sl_entries entries = sl_bucket_entries(bucket);
    for (uint32_t end = entries.count; end > 0; end -= sl_min_u32(end, SL_ENTRIES_PER_MASK)) {
        uint64_t leaving = 0;
        for (uint32_t i = end - sl_min_u32(end, SL_ENTRIES_PER_MASK); i < end; i++) {
            leaving = 2 * leaving + (((entries.traits[i] & mask) == value) |
                                     (sl_bucket_number_at(entries.cells[i]) != number));
        }
        for (; leaving != 0; leaving &= leaving - 1) {
            uint32_t i = end - 1 - sl_lowest_bit(leaving);
            sl_entry entry = sl_entry_at(&entries, i);
            if (i != --entries.count) {
                sl_put_entry(index, &entries, i, sl_entry_at(&entries, entries.count));
            }
            if ((entry.traits & mask) != value) {
                move_entry(index, tile, entry);
            }
        }
    }
    bucket->count = entries.count;
    bucket->summary = sl_summary_of(&entries);
    if (bucket->capacity > SL_MAX_KEPT_BUCKET && bucket->count < bucket->capacity / 4) {
        tile->oversized |= 1U << number;
    }
}

/* Runs clean_bucket on a tile's vacated buckets, and recomputes the tile's summary. */
static void clean_tile(sl_spatial_index *index, sl_spatial_tile *tile, uint32_t mask,
                       uint32_t value)
{
    if (tile->vacated == 0) {
        return;
    }
    for (uint32_t rest = tile->vacated; rest != 0; rest &= rest - 1) {
        clean_bucket(index, tile, sl_lowest_bit(rest), mask, value);
    }
    int32_t extent = tile->summary.extent;
    tile->summary = (sl_spatial_summary){0};
    for (size_t i = 0; i < SL_TILE_BUCKETS; i++) {
        sl_summary_add(&tile->summary, &tile->contents->buckets[i].summary);
    }
    if (tile->summary.extent < extent && extent == index->extent) {
        ck_pr_store_32(&index->may_shrink, 1);
    }
}

static void add_arrival(const sl_spatial_index *index, sl_spatial_tile *tile, uint32_t slot)
{
    const sl_actors *actors = index->actors;
    sl_entry arrival = sl_entry_of(&actors->next, slot);
    if (index->tracks_changes) {
        arrival.traits |= only_steps(actors, slot) ? SL_ENTRY_STEPPED : SL_ENTRY_ARRIVED;
    }
    sl_bucket_append(index, tile, arrival);
}

/* The arrivals for which a bucket has no room stay in the tile's list. */
static void add_arrivals(const sl_spatial_index *index, sl_spatial_tile *tile)
{
    for (uint32_t *link = &tile->arrivals; *link != 0;) {
        uint32_t slot = *link - 1;
        if (sl_bucket_has_room(tile, sl_bucket_number_at(index->actors->next.cell[slot]))) {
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
        SL_TRY(sl_bucket_make_room(
            index, tile, sl_bucket_number_at(index->actors->next.cell[tile->arrivals - 1]), 1));
        add_arrival(index, tile, tile->arrivals - 1);
    }
    return SIGHTLINE_OK;
}

/* Prefetches the entries of a tile's vacated buckets, and the headers of the tile after it. */
SL_PREFETCHER prefetch_tiles(const sl_spatial_index *index, uint32_t at, uint32_t end)
{
    const sl_spatial_tile *tile = &index->tiles[index->tile_list[at]];
    for (uint32_t rest = tile->contents ? tile->vacated : 0; rest != 0; rest &= rest - 1) {
        const sl_bucket *bucket = &tile->contents->buckets[sl_lowest_bit(rest)];
        for (uint32_t i = 0; i < sl_min_u32(bucket->count, SL_ENTRIES_PER_MASK); i += 16) {
            for (size_t array = 0; array < ENTRY_WORDS; array++) {
                SL_PREFETCH(bucket->arrays + array * bucket->capacity + i);
            }
        }
    }
    tile = &index->tiles[index->tile_list[at + 1 < end ? at + 1 : at]];
    const char *headers = tile->vacated != 0 ? (const char *)tile->contents : NULL;
    for (size_t offset = 0; headers && offset < SL_TILE_BUCKETS * sizeof(sl_bucket);
         offset += SL_CACHE_LINE) {
        SL_PREFETCH(headers + offset);
    }
}

static sightline_status clean_job(void *context, sl_job job)
{
    sl_spatial_index *index = context;
    for (uint32_t i = job.range.begin; i < job.range.end; i++) {
        if (i + 1 < job.range.end) {
            prefetch_tiles(index, i + 1, job.range.end);
        }
        clean_tile(index, &index->tiles[index->tile_list[i]], SL_ENTRY_ANY, 0);
    }
    return SIGHTLINE_OK;
}

static sightline_status arrivals_job(void *context, sl_job job)
{
    const sl_spatial_index *index = context;
    for (uint32_t i = job.range.begin; i < job.range.end; i++) {
        add_arrivals(index, &index->tiles[index->tile_list[i]]);
    }
    return SIGHTLINE_OK;
}

static void for_touched_tiles(sl_spatial_index *index, sl_dispatcher *dispatcher, const char *name,
                              size_t changes, sl_job_function *run)
{
    sl_spatial_list_touched_tiles(index);
    uint32_t tiles = index->tile_list_count;
    (void)sl_parallel_for(dispatcher, name, tiles,
                          sl_grain_for(dispatcher, tiles, changes, CHANGES_PER_JOB), run, index);
}

void sl_spatial_list_touched_tiles(sl_spatial_index *index)
{
    index->tile_list_count = 0;
    sl_scan scan = sl_scan_all(index->touched_tiles, sl_spatial_tile_count(index));
    for (uint32_t tile = 0; sl_scan_next(&scan, &tile);) {
        index->tile_list[index->tile_list_count++] = tile;
    }
}

sightline_status sl_spatial_update(sl_spatial_index *index, sl_dispatcher *dispatcher, size_t count)
{
    for_touched_tiles(index, dispatcher, "take entries out of buckets", count, clean_job);
    for_touched_tiles(index, dispatcher, "add entries to buckets", count / 2, arrivals_job);
    for (uint32_t i = 0; i < index->tile_list_count; i++) {
        SL_TRY(add_remaining_arrivals(index, &index->tiles[index->tile_list[i]]));
        index->extent = sl_max_i32(index->extent, index->tiles[index->tile_list[i]].summary.extent);
    }
    return SIGHTLINE_OK;
}

/* The capacity is a multiple of SL_MIN_BUCKET, so the inner loop can pass the count. */
static void clear_changes(const sl_bucket *bucket)
{
    const sl_entries entries = sl_bucket_entries(bucket);
    for (size_t first = 0; first < entries.count; first += SL_MIN_BUCKET) {
        for (size_t i = 0; i < SL_MIN_BUCKET; i++) {
            entries.traits[first + i] &= ~(uint32_t)SL_ENTRY_CHANGED;
        }
    }
}

/* Drops the departed entries, and clears the flags of the others. */
static sightline_status end_changes_job(void *context, sl_job job)
{
    sl_spatial_index *index = context;
    for (uint32_t i = job.range.begin; i < job.range.end; i++) {
        sl_spatial_tile *tile = &index->tiles[index->tile_list[i]];
        clean_tile(index, tile, SL_ENTRY_DEPARTED, SL_ENTRY_DEPARTED);
        for (uint32_t rest = tile->touched; rest != 0; rest &= rest - 1) {
            clear_changes(&tile->contents->buckets[sl_lowest_bit(rest)]);
        }
    }
    return SIGHTLINE_OK;
}

/* Many tiles usually have the largest extent, so this search usually ends early. */
static void shrink_extent(sl_spatial_index *index)
{
    int32_t largest = 0;
    for (uint32_t i = 0; i < sl_spatial_tile_count(index) && largest < index->extent; i++) {
        largest = sl_max_i32(largest, index->tiles[i].summary.extent);
    }
    index->extent = largest;
    index->may_shrink = 0;
}

void sl_spatial_publish(sl_spatial_index *index, sl_dispatcher *dispatcher)
{
    uint32_t tiles = index->tile_list_count;
    if (index->tracks_changes) {
        (void)sl_parallel_for(dispatcher, "publish the index", tiles,
                              sl_grain_for(dispatcher, tiles, tiles, TILES_PER_JOB),
                              end_changes_job, index);
    }
    for (uint32_t i = 0; i < tiles; i++) {
        sl_spatial_tile *tile = &index->tiles[index->tile_list[i]];
        tile->touched = tile->vacated = 0;
        sl_shrink_buckets(index, tile);
        sl_bitset_remove(index->touched_tiles, index->tile_list[i]);
    }
    index->tile_list_count = 0;
    index->revision++;
    if (index->may_shrink) {
        shrink_extent(index);
    }
    sl_slab_trim(&index->slab);
}
