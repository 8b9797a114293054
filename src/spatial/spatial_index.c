/* Keeps the spatial index up to date, in two loops. The first takes the changed slots. It steps an
 * entry in place if it can. Otherwise it flags the entry for removal, and pushes the slot on a
 * lock-free list of its new tile. The second loop gives each tile to one job, which removes and
 * adds those entries. Jobs allocate nothing: the few buckets that must grow or shrink are dealt
 * with after the loops. */
#include "spatial/spatial_index.h"

#include "base/atomic_bitset.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { STEPS_PER_JOB = 300, TILES_PER_JOB = 12, STEP_BATCH = 192, ENTRY_WORDS = 4 };

/* A bucket of up to this capacity is never made smaller. */
enum { MAX_KEPT_CAPACITY = 32 };

static uint32_t tile_count(const sl_spatial_index *index)
{
    return index->columns * index->rows;
}

sightline_status sl_spatial_create(sl_spatial_index *index, const sl_actors *actors,
                                   sightline_simd simd)
{
    index->actors = actors;
    index->slab = (sl_slab){.memory = actors->memory, .tag = SL_MEMORY_GRIDS};
    index->revision = 1;
    index->match = sl_match_kernel_for(simd);
    index->columns = sl_divide_up((uint32_t)actors->grid.width, SL_TILE_SIDE);
    index->rows = sl_divide_up((uint32_t)actors->grid.height, SL_TILE_SIDE);
    SL_TRY(sl_allocate(actors->memory, SL_MEMORY_GRIDS, sl_words_for(tile_count(index)),
                       sizeof(uint64_t), &index->touched_tiles));
    SL_TRY(sl_allocate(actors->memory, SL_MEMORY_GRIDS, tile_count(index), sizeof(uint32_t),
                       &index->tile_list));
    SL_TRY(sl_allocate(actors->memory, SL_MEMORY_GRIDS, index->rows, sizeof(sl_enemy_cache),
                       &index->enemies_by_row));
    return sl_allocate(actors->memory, SL_MEMORY_GRIDS, tile_count(index), sizeof(sl_spatial_tile),
                       &index->tiles);
}

static void free_arrays(sl_spatial_index *index, const sl_bucket *bucket)
{
    if (bucket->arrays) {
        sl_slab_free(&index->slab, bucket->arrays, bucket->capacity * sizeof(sl_entry));
    }
}

void sl_spatial_destroy(sl_spatial_index *index)
{
    if (index->actors == NULL) {
        return;
    }
    sl_memory *memory = index->actors->memory;
    for (uint32_t i = 0; index->tiles && i < tile_count(index); i++) {
        for (size_t bucket = 0; index->tiles[i].contents && bucket < SL_TILE_BUCKETS; bucket++) {
            free_arrays(index, &index->tiles[i].contents->buckets[bucket]);
        }
        sl_release(memory, index->tiles[i].contents);
    }
    sl_slab_release_empty(&index->slab);
    sl_release(memory, index->tiles);
    sl_release(memory, index->enemies_by_row);
    sl_release(memory, index->touched_tiles);
    sl_release(memory, index->tile_list);
    sl_release(memory, index->noted);
    sl_release(memory, index->entry_of_slot);
    sl_release(memory, index->next_arrival);
}

sightline_status sl_spatial_reserve(sl_spatial_index *index)
{
    const sl_actors *actors = index->actors;
    SL_TRY(sl_grow_exact(actors->memory, SL_MEMORY_ACTORS, sl_slot_words(actors->capacity),
                         sizeof(uint64_t), &index->noted));
    SL_TRY(sl_grow_exact(actors->memory, SL_MEMORY_ACTORS, actors->capacity, sizeof(uint32_t),
                         &index->entry_of_slot));
    return sl_grow_exact(actors->memory, SL_MEMORY_ACTORS, actors->capacity, sizeof(uint32_t),
                         &index->next_arrival);
}

static bool has_entry(const sl_actor_columns *frame, uint32_t slot)
{
    uint16_t flags = frame->hot[slot].flags;
    return (flags & SL_ALIVE) != 0 && frame->cell[slot].x >= 0 &&
           ((flags & SL_SOURCE) == 0 || frame->cold[slot].sense == SIGHTLINE_SENSE_SIGHT);
}

static sl_entry entry_of(const sl_actor_columns *frame, uint32_t slot)
{
    const sl_hot_fields *hot = &frame->hot[slot];
    uint32_t traits =
        SL_ENTRY_ANY | (hot->team == SIGHTLINE_TEAM_NONE ? SL_ENTRY_NO_TEAM : hot->team) |
        (hot->flags & SL_SOURCE ? SL_ENTRY_SOURCE : 0U) |
        (hot->flags & SL_PASSENGER ? SL_ENTRY_PASSENGER : 0U) |
        (hot->flags & (SL_STEALTH | SL_SIGHT_MISSES | SL_RAY_TARGET) ? SL_ENTRY_SPECIAL : 0U) |
        (uint32_t)hot->width << 16 | (uint32_t)hot->height << 24;
    return (sl_entry){frame->cell[slot], traits,
                      hot->flags & SL_PASSENGER ? SIGHTLINE_REACH_NONE : hot->reach, slot};
}

static void put_entry(const sl_spatial_index *index, const sl_entries *entries, uint32_t i,
                      sl_entry value)
{
    entries->cells[i] = value.cell;
    entries->traits[i] = value.traits;
    entries->reaches[i] = value.reach;
    entries->slots[i] = value.slot;
    if ((value.traits & SL_ENTRY_DEPARTED) == 0) {
        index->entry_of_slot[value.slot] = i;
    }
}

static inline sl_spatial_tile *tile_at(const sl_spatial_index *index, sl_cell16 cell)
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
static inline sl_spatial_tile *touch_bucket(sl_spatial_index *index, sl_cell16 cell)
{
    sl_spatial_tile *tile = tile_at(index, cell);
    uint32_t bit = 1U << bucket_at(cell);
    if ((ck_pr_load_32(&tile->touched) & bit) == 0) {
        ck_pr_or_32(&tile->touched, bit);
        sl_atomic_bitset_add(index->touched_tiles, (size_t)(tile - index->tiles));
    }
    return tile;
}

/* Touches the bucket of a cell, and returns its entries. */
static inline sl_entries touch_entries(sl_spatial_index *index, sl_cell16 cell)
{
    return sl_bucket_entries(&touch_bucket(index, cell)->contents->buckets[bucket_at(cell)]);
}

/* Returns whether a noted slot has at most moved to a neighbouring cell. Its entry then only steps.
 * Any other entry departs, and a new one arrives. */
static inline bool only_steps(const sl_actors *actors, uint32_t slot, sl_cell16 from, sl_cell16 to)
{
    if (abs(from.x - to.x) > 1 || abs(from.y - to.y) > 1 || (from.x | to.x) < 0) {
        return false;
    }
    if (!sl_bitset_has(actors->edited, slot)) {
        return true;
    }
    sl_entry now = entry_of(&actors->now, slot);
    sl_entry next = entry_of(&actors->next, slot);
    return has_entry(&actors->now, slot) && has_entry(&actors->next, slot) &&
           now.traits == next.traits && now.reach == next.reach;
}

void sl_spatial_note_page(sl_spatial_index *index, uint32_t page, const sl_page_changes *changes)
{
    for (uint32_t i = 0; i < SL_PAGE_WORDS; i++) {
        index->noted[page * SL_PAGE_WORDS + i] = changes->moved[i] | changes->general[i];
    }
}

/* Handles any change but a step within one bucket. An entry that loses SL_ENTRY_ANY is removed by
 * the second loop. */
SL_NOINLINE static void replace_entry(sl_spatial_index *index, uint32_t slot, bool steps)
{
    const sl_actors *actors = index->actors;
    if (steps || has_entry(&actors->now, slot)) {
        sl_cell16 from = actors->now.cell[slot];
        uint32_t *traits = &touch_entries(index, from).traits[index->entry_of_slot[slot]];
        *traits = !steps && index->tracks_changes ? *traits | SL_ENTRY_DEPARTED : 0;
        ck_pr_or_32(&tile_at(index, from)->vacated, 1U << bucket_at(from));
    }
    if (steps || has_entry(&actors->next, slot)) {
        sl_spatial_tile *tile = touch_bucket(index, actors->next.cell[slot]);
        index->next_arrival[slot] = ck_pr_fas_32(&tile->arrivals, slot + 1);
    }
}

/* The steps are written after all their places are known, so that their cache misses overlap. */
static void step_entries(sl_spatial_index *index, const uint32_t *slots, uint32_t count)
{
    const sl_actors *actors = index->actors;
    struct {
        sl_cell16 *cell, to;
        uint32_t *traits;
    } steps[STEP_BATCH];
    uint32_t step_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        sl_cell16 from = actors->now.cell[slots[i]];
        if (from.x >= 0 && tile_at(index, from)->contents) {
            SL_PREFETCH(&tile_at(index, from)->contents->buckets[bucket_at(from)]);
        }
        SL_PREFETCH(&index->entry_of_slot[slots[i]]);
    }
    for (uint32_t i = 0; i < count; i++) {
        sl_cell16 from = actors->now.cell[slots[i]];
        sl_cell16 to = actors->next.cell[slots[i]];
        bool is_step = only_steps(actors, slots[i], from, to);
        if (!is_step || !in_same_bucket(from, to)) {
            replace_entry(index, slots[i], is_step);
            continue;
        }
        sl_entries entries = touch_entries(index, from);
        steps[step_count].cell = &entries.cells[index->entry_of_slot[slots[i]]];
        steps[step_count].traits = &entries.traits[index->entry_of_slot[slots[i]]];
        steps[step_count].to = to;
        SL_PREFETCH_FOR_WRITE(steps[step_count++].cell);
    }
    for (uint32_t i = 0; i < step_count; i++) {
        *steps[i].cell = steps[i].to;
    }
    for (uint32_t i = 0; index->tracks_changes && i < step_count; i++) {
        *steps[i].traits |= SL_ENTRY_STEPPED;
    }
}

static sightline_status step_job(void *context, sl_job job)
{
    sl_spatial_index *index = context;
    for (uint32_t i = job.range.begin; i < job.range.end; i++) {
        uint32_t page = index->actors->dirty_pages[i];
        uint32_t slots[STEP_BATCH];
        sl_scan scan = sl_scan_page(index->noted, page);
        for (uint32_t count = 0; (count = sl_scan_fill(&scan, slots, STEP_BATCH)) > 0;) {
            step_entries(index, slots, count);
        }
    }
    return SIGHTLINE_OK;
}

void sl_spatial_flag_change(sl_spatial_index *index, uint32_t slot)
{
    SL_ASSERT(index->tracks_changes);
    if (has_entry(&index->actors->next, slot)) {
        uint32_t *traits = &touch_entries(index, index->actors->next.cell[slot])
                                .traits[index->entry_of_slot[slot]];
        *traits |= *traits & SL_ENTRY_CHANGED ? 0U : SL_ENTRY_STEPPED;
    }
}

/* Moves a bucket's entries to a block of another capacity. */
static sightline_status resize(sl_spatial_index *index, sl_bucket *bucket, uint32_t capacity)
{
    capacity = sl_divide_up(capacity, SL_ENTRY_VECTOR) * SL_ENTRY_VECTOR;
    SL_ASSERT(capacity >= bucket->count);
    uint32_t *arrays = NULL;
    SL_TRY(sl_slab_allocate(&index->slab, capacity * sizeof(sl_entry), &arrays));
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
    return (sl_spatial_summary){teams, (int16_t)sl_radius_of_reach(reach), (int16_t)(side / 2)};
}

static bool has_room(const sl_spatial_tile *tile, uint32_t bucket)
{
    return tile->contents &&
           tile->contents->buckets[bucket].count < tile->contents->buckets[bucket].capacity;
}

static sightline_status make_room(sl_spatial_index *index, sl_spatial_tile *tile, uint32_t bucket)
{
    if (tile->contents == NULL) {
        SL_TRY(sl_allocate(index->actors->memory, SL_MEMORY_GRIDS, 1, sizeof(sl_tile_contents),
                           &tile->contents));
    }
    uint32_t count = tile->contents->buckets[bucket].count;
    return has_room(tile, bucket)
               ? SIGHTLINE_OK
               : resize(index, &tile->contents->buckets[bucket], count + count / 2 + 1);
}

sightline_status sl_spatial_reserve_buckets(sl_spatial_index *index)
{
    for (uint32_t i = 0; i < tile_count(index) * SL_TILE_BUCKETS; i++) {
        SL_TRY(make_room(index, &index->tiles[i / SL_TILE_BUCKETS], i % SL_TILE_BUCKETS));
    }
    return SIGHTLINE_OK;
}

static void append(const sl_spatial_index *index, sl_spatial_tile *tile, sl_entry value)
{
    SL_ASSERT(has_room(tile, bucket_at(value.cell)));
    sl_bucket *bucket = &tile->contents->buckets[bucket_at(value.cell)];
    sl_entries entries = sl_bucket_entries(bucket);
    put_entry(index, &entries, bucket->count++, value);
    sl_spatial_summary added =
        summary_of(&(sl_entries){NULL, &value.traits, &value.reach, NULL, 1});
    add_to_summary(&bucket->summary, &added);
    add_to_summary(&tile->summary, &added);
}

/* Removes from the vacated buckets the entries whose flags in `mask` are `value`. The loop runs
 * backward, so the last entry, which fills a gap, has been looked at already. */
static void remove_entries(const sl_spatial_index *index, sl_spatial_tile *tile, uint32_t mask,
                           uint32_t value)
{
    for (uint32_t rest = tile->vacated; rest != 0; rest &= rest - 1) {
        sl_bucket *bucket = &tile->contents->buckets[sl_lowest_bit(rest)];
        sl_entries entries = sl_bucket_entries(bucket);
        for (uint32_t i = entries.count; i-- > 0;) {
            if (SL_UNLIKELY((entries.traits[i] & mask) == value) && i != --entries.count) {
                put_entry(index, &entries, i, sl_entry_at(&entries, entries.count));
            }
        }
        bucket->count = entries.count;
        bucket->summary = summary_of(&entries);
        if (bucket->capacity > MAX_KEPT_CAPACITY && bucket->count < bucket->capacity / 4) {
            tile->oversized |= rest & -rest;
        }
    }
    if (tile->vacated != 0) {
        tile->summary = (sl_spatial_summary){0};
        for (size_t i = 0; i < SL_TILE_BUCKETS; i++) {
            add_to_summary(&tile->summary, &tile->contents->buckets[i].summary);
        }
    }
}

static void add_arrival(const sl_spatial_index *index, sl_spatial_tile *tile, uint32_t slot)
{
    const sl_actors *actors = index->actors;
    sl_entry arrival = entry_of(&actors->next, slot);
    if (index->tracks_changes) {
        arrival.traits |= only_steps(actors, slot, actors->now.cell[slot], arrival.cell)
                              ? SL_ENTRY_STEPPED
                              : SL_ENTRY_ARRIVED;
    }
    append(index, tile, arrival);
}

/* The arrivals for which a bucket has no room stay in the tile's list. */
static void update_tile(const sl_spatial_index *index, sl_spatial_tile *tile)
{
    remove_entries(index, tile, SL_ENTRY_ANY, 0);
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
    const char *headers =
        at + 1 < end ? (const char *)index->tiles[index->tile_list[at + 1]].contents : NULL;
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

void sl_spatial_list_touched_tiles(sl_spatial_index *index)
{
    index->tile_list_count = 0;
    sl_scan scan = sl_scan_all(index->touched_tiles, tile_count(index));
    for (uint32_t tile = 0; sl_scan_next(&scan, &tile);) {
        index->tile_list[index->tile_list_count++] = tile;
    }
}

sightline_status sl_spatial_update(sl_spatial_index *index, sl_dispatcher *dispatcher, size_t count)
{
    uint32_t pages = index->actors->dirty_page_count;
    (void)sl_parallel_for(dispatcher, pages, sl_grain_for(dispatcher, pages, count, STEPS_PER_JOB),
                          step_job, index);
    sl_spatial_list_touched_tiles(index);
    uint32_t tiles = index->tile_list_count;
    (void)sl_parallel_for(dispatcher, tiles, sl_grain_for(dispatcher, tiles, tiles, TILES_PER_JOB),
                          update_job, index);
    for (uint32_t i = 0; i < tiles; i++) {
        SL_TRY(add_remaining_arrivals(index, &index->tiles[index->tile_list[i]]));
        index->extent = sl_max_i32(index->extent, index->tiles[index->tile_list[i]].summary.extent);
    }
    return SIGHTLINE_OK;
}

static void clear_changes(const sl_bucket *bucket)
{
    const sl_entries entries = sl_bucket_entries(bucket);
    for (size_t first = 0; first < entries.count; first += SL_ENTRY_VECTOR) {
        for (size_t i = 0; i < SL_ENTRY_VECTOR; i++) {
            entries.traits[first + i] &= ~(uint32_t)SL_ENTRY_CHANGED;
        }
    }
}

/* Drops the departed entries, and clears the flags of the others. */
static sightline_status end_changes_job(void *context, sl_job job)
{
    const sl_spatial_index *index = context;
    for (uint32_t i = job.range.begin; i < job.range.end; i++) {
        sl_spatial_tile *tile = &index->tiles[index->tile_list[i]];
        remove_entries(index, tile, SL_ENTRY_DEPARTED, SL_ENTRY_DEPARTED);
        for (uint32_t rest = tile->touched; rest != 0; rest &= rest - 1) {
            clear_changes(&tile->contents->buckets[sl_lowest_bit(rest)]);
        }
    }
    return SIGHTLINE_OK;
}

static void shrink_buckets(sl_spatial_index *index, sl_spatial_tile *tile)
{
    for (; tile->oversized != 0; tile->oversized &= tile->oversized - 1) {
        /* If there is no memory for a smaller block, the bucket keeps the one that it has. */
        sl_bucket *bucket = &tile->contents->buckets[sl_lowest_bit(tile->oversized)];
        if (bucket->count < bucket->capacity / 4) {
            (void)resize(index, bucket, 2 * bucket->count + 1);
        }
    }
}

void sl_spatial_publish(sl_spatial_index *index, sl_dispatcher *dispatcher)
{
    uint32_t tiles = index->tile_list_count;
    if (index->tracks_changes) {
        (void)sl_parallel_for(dispatcher, tiles,
                              sl_grain_for(dispatcher, tiles, tiles, TILES_PER_JOB),
                              end_changes_job, index);
    }
    for (uint32_t i = 0; i < tiles; i++) {
        sl_spatial_tile *tile = &index->tiles[index->tile_list[i]];
        tile->touched = tile->vacated = 0;
        shrink_buckets(index, tile);
        sl_bitset_remove(index->touched_tiles, index->tile_list[i]);
    }
    index->tile_list_count = 0;
    index->revision++;
    sl_slab_trim(&index->slab);
}

void sl_spatial_roll_back(sl_spatial_index *index)
{
    const sl_actors *actors = index->actors;
    for (uint32_t i = 0; i < tile_count(index); i++) {
        sl_spatial_tile *tile = &index->tiles[i];
        *tile = (sl_spatial_tile){.contents = tile->contents};
        for (size_t bucket = 0; tile->contents && bucket < SL_TILE_BUCKETS; bucket++) {
            tile->contents->buckets[bucket].count = 0;
            tile->contents->buckets[bucket].summary = (sl_spatial_summary){0};
        }
    }
    memset(index->touched_tiles, 0, sl_allocation_size(index->touched_tiles));
    index->tile_list_count = 0;
    for (uint32_t slot = 0; slot < actors->slots; slot++) {
        if (has_entry(&actors->now, slot)) {
            /* Buckets shrink only when a step is published, so there is room. */
            sl_entry restored = entry_of(&actors->now, slot);
            append(index, tile_at(index, restored.cell), restored);
        }
    }
}

static const char *check_bucket(const sl_spatial_index *index, const sl_spatial_tile *tile,
                                uint32_t b)
{
    const sl_actors *actors = index->actors;
    sl_entries entries = sl_bucket_entries(&tile->contents->buckets[b]);
    for (uint32_t i = 0; i < entries.count; i++) {
        sl_entry stored = sl_entry_at(&entries, i);
        if (stored.slot >= actors->slots || !has_entry(&actors->now, stored.slot)) {
            return "an actor is listed where it does not stand";
        }
        sl_entry expected = entry_of(&actors->now, stored.slot);
        if (memcmp(&stored, &expected, sizeof stored) != 0 || tile_at(index, stored.cell) != tile ||
            bucket_at(stored.cell) != b || index->entry_of_slot[stored.slot] != i) {
            return "an actor is listed where it does not stand, or with other values than it has";
        }
    }
    sl_spatial_summary summary = summary_of(&entries);
    const sl_spatial_summary *kept = &tile->contents->buckets[b].summary;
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
        for (uint32_t b = 0; tile->contents && b < SL_TILE_BUCKETS; b++) {
            const char *fault =
                tile->contents->buckets[b].arrays ? check_bucket(index, tile, b) : NULL;
            if (fault) {
                return fault;
            }
            unlisted -= tile->contents->buckets[b].count;
        }
    }
    return unlisted == 0 ? NULL : "an actor is not listed where it stands";
}
