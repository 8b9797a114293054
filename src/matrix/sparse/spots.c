/* Keeping the spots sorted. The actors that changed are dealt to their bands, a chunk to a job, and
 * each band takes in its own. To sort afresh, all actors are dealt to empty bands. */
#include "matrix/marks.h"
#include "matrix/sparse/bands.h"
#include "matrix/store.h"
#include "matrix/work_split.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_CHUNKS = 64, NS_PER_SLOT = 6, NS_PER_CHANGE = 40, NO_BAND = UINT16_MAX };

typedef struct chunk {
    uint32_t *places; /* by band: first a count, then where the chunk's next move goes */
    int32_t reaches[SL_TIERS], bulges[SL_TIERS];
} chunk;

/* The moves of one band. */
typedef struct errand {
    uint32_t band, first, count;
} errand;

typedef struct sorting {
    const sl_walk *walk;
    sl_spots *spots;
    bool afresh;
    uint32_t chunk_count, errand_count, errand_jobs;
    chunk chunks[MOST_CHUNKS];
    sl_pair_spot *all; /* by band; if afresh */
    sl_move *moves;    /* otherwise */
    errand *errands;
} sorting;

void sl_spots_destroy(sl_spots *spots, sl_memory *memory)
{
    sl_release(memory, spots->columns.cells);
    sl_release(memory, spots->columns.reaches);
    sl_release(memory, spots->columns.seats);
    sl_release(memory, spots->columns.who);
    sl_release(memory, spots->columns.peerages);
    sl_release(memory, spots->friends_end);
    sl_release(memory, spots->bands);
    sl_release(memory, spots->bins);
}

/* The blind, then radii below 16, 64 and 256, and the rest. Large bodies count as far-sighted, so
 * that the search of the short-sighted stays exact. */
static uint32_t tier_of(int32_t reach, int32_t bulge)
{
    uint32_t tier =
        (uint32_t)((reach >= 0) + (reach >= 16 * 16) + (reach >= 64 * 64) + (reach >= 256 * 256));
    return bulge > 0 ? sl_max_u32(tier, 2) : tier;
}

static uint32_t band_in_tier(const sl_spots *spots, uint32_t tier, const sl_stance *stance)
{
    return spots->tiers[tier].first_band + ((uint32_t)stance->y >> spots->tiers[tier].band_shift);
}

static inline uint32_t band_of(const sl_spots *spots, const sl_stance *stance)
{
    return sl_has_spot(spots, stance)
               ? band_in_tier(spots, tier_of(stance->reach, sl_bulge_of(spots, stance)), stance)
               : NO_BAND;
}

static sightline_status reserve_columns(sl_spots *spots, sl_memory *memory, uint32_t capacity)
{
    size_t size = sizeof(uint32_t);
    size_t room = (size_t)capacity + SL_KERNEL_SLACK;
    SL_TRY(sl_grow_exact(memory, SL_MEMORY_PAIRS, room, size, &spots->columns.cells));
    SL_TRY(sl_grow_exact(memory, SL_MEMORY_PAIRS, room, size, &spots->columns.reaches));
    SL_TRY(sl_grow_exact(memory, SL_MEMORY_PAIRS, room, size, &spots->columns.seats));
    SL_TRY(sl_grow_exact(memory, SL_MEMORY_PAIRS, room, size, &spots->columns.who));
    SL_TRY(sl_grow_exact(memory, SL_MEMORY_PAIRS, room, size, &spots->columns.peerages));
    SL_TRY(sl_grow_exact(memory, SL_MEMORY_PAIRS, room, size, &spots->bins));
    SL_TRY(sl_grow_exact(memory, SL_MEMORY_PAIRS, spots->enemies ? room : 0, size,
                         &spots->friends_end));
    spots->capacity = capacity;
    return SIGHTLINE_OK;
}

static sightline_status empty_bands(sl_spots *spots, sl_memory *memory, const sl_scene *scene)
{
    static const uint32_t band_shifts[SL_TIERS] = {3, 3, 3, 6, 8};
    spots->height = scene->actors->grid.height;
    spots->band_count = 0;
    spots->taken = 0;
    for (uint32_t tier = 0; tier < SL_TIERS; tier++) {
        spots->tiers[tier] = (sl_tier){spots->band_count, band_shifts[tier], -1, -1, 0, false};
        spots->band_count += ((uint32_t)(spots->height - 1) >> band_shifts[tier]) + 1;
    }
    SL_TRY(
        sl_grow_exact(memory, SL_MEMORY_PAIRS, spots->band_count, sizeof(sl_band), &spots->bands));
    for (uint32_t band = 0; band < spots->band_count; band++) {
        spots->bands[band] = (sl_band){.left = INT16_MAX, .right = -1};
    }
    /* What the bands leave over is for those that outgrow their room. */
    uint32_t slots = scene->actors->slots;
    uint32_t least = slots + slots / 4 + 2 * sl_min_u32(slots, spots->band_count) + 1;
    return least <= spots->capacity ? SIGHTLINE_OK
                                    : reserve_columns(spots, memory, least + slots / 4);
}

/* Returns the band of an actor that has a spot. */
static inline uint32_t count_stance(const sl_spots *spots, const sl_stance *stance, chunk *own)
{
    if (!sl_has_spot(spots, stance)) {
        return NO_BAND;
    }
    int32_t bulge = sl_bulge_of(spots, stance);
    uint32_t tier = tier_of(stance->reach, bulge);
    if (stance->reach > own->reaches[tier] || bulge > own->bulges[tier]) {
        own->reaches[tier] = sl_max_i32(own->reaches[tier], stance->reach);
        own->bulges[tier] = sl_max_i32(own->bulges[tier], bulge);
    }
    uint32_t band = band_in_tier(spots, tier, stance);
    own->places[band]++;
    return band;
}

static sl_scan scan_chunk(const sorting *sort, uint32_t job)
{
    const sl_matrix *matrix = sort->walk->matrix;
    return sl_scan_marks(matrix->watch.changed, matrix->roster.count, sort->chunk_count, job);
}

static sightline_status count_chunk(void *context, uint32_t job, uint32_t worker)
{
    (void)worker;
    sorting *sort = context;
    sl_matrix *matrix = sort->walk->matrix;
    const sl_spots *spots = sort->spots;
    sl_purse purse = {.arena = &matrix->arena};
    chunk own = {.reaches = {-1, -1, -1, -1, -1}};
    SL_TRY(sl_purse_take_words(&purse, spots->band_count, &own.places));
    memset(own.places, 0, spots->band_count * sizeof(uint32_t));
    if (sort->afresh) {
        sl_range slots = sl_split_range(matrix->roster.slots, sort->chunk_count, job);
        for (uint32_t slot = slots.begin; slot < slots.end; slot++) {
            count_stance(spots, &matrix->watch.stances[slot], &own);
        }
    } else {
        sl_scan scan = scan_chunk(sort, job);
        for (uint32_t seat = 0; sl_scan_next(&scan, &seat);) {
            SL_PREFETCH(&sort->walk->scene->actors->now[sl_slot_at(&matrix->roster, seat)]);
        }
        scan = scan_chunk(sort, job);
        for (uint32_t seat = 0; sl_scan_next(&scan, &seat);) {
            uint32_t slot = sl_slot_at(&matrix->roster, seat);
            sl_stance before = sl_stance_of(&sort->walk->scene->actors->now[slot]);
            uint32_t from = band_of(spots, &before);
            if (count_stance(spots, &matrix->watch.stances[slot], &own) != from &&
                from != NO_BAND) {
                own.places[from]++;
            }
        }
    }
    sort->chunks[job] = own;
    return SIGHTLINE_OK;
}

/* Returns the number of moves. */
static uint32_t list_errands(sorting *sort)
{
    uint32_t next = 0;
    for (uint32_t band = 0; band < sort->spots->band_count; band++) {
        uint32_t first = next;
        for (uint32_t i = 0; i < sort->chunk_count; i++) {
            uint32_t count = sort->chunks[i].places[band];
            sort->chunks[i].places[band] = next;
            next += count;
        }
        sort->errands[sort->errand_count] = (errand){band, first, next - first};
        sort->errand_count += next > first;
    }
    return next;
}

static bool is_step(const sl_spots *spots, const sl_stance *from, const sl_stance *to)
{
    return !spots->bodies && from->reach == to->reach && from->team == to->team &&
           abs(to->x - from->x) <= SL_LONGEST_STEP && abs(to->y - from->y) <= SL_LONGEST_STEP;
}

static void deal_change(const sorting *sort, uint32_t seat, uint32_t *places)
{
    const sl_matrix *matrix = sort->walk->matrix;
    const sl_scene *scene = sort->walk->scene;
    uint32_t slot = sl_slot_at(&matrix->roster, seat);
    const sl_stance *stance = &matrix->watch.stances[slot];
    sl_stance before = sl_stance_of(&scene->actors->now[slot]);
    uint32_t cell = sl_pack_cell(before.x, before.y);
    uint32_t from = band_of(sort->spots, &before);
    uint32_t to = band_of(sort->spots, stance);
    if (from != to && from != NO_BAND) {
        sort->moves[places[from]++] =
            (sl_move){{.cell = SL_NO_CELL, .seat = seat, .who = slot}, cell, SL_NO_CELL};
    }
    if (to != NO_BAND) {
        sort->moves[places[to]++] =
            (sl_move){sl_spot_from(sort->spots, scene->fov, stance, seat, slot),
                      from == to ? cell : SL_NO_CELL,
                      from != NO_BAND && is_step(sort->spots, &before, stance) ? cell : SL_NO_CELL};
    }
}

static sightline_status deal_changes(void *context, uint32_t job, uint32_t worker)
{
    (void)worker;
    const sorting *sort = context;
    sl_scan scan = scan_chunk(sort, job);
    for (uint32_t seat = 0; sl_scan_next(&scan, &seat);) {
        deal_change(sort, seat, sort->chunks[job].places);
    }
    return SIGHTLINE_OK;
}

static sightline_status deal_slots(void *context, uint32_t job, uint32_t worker)
{
    (void)worker;
    const sorting *sort = context;
    const sl_matrix *matrix = sort->walk->matrix;
    const sl_fov_params *fov = sort->walk->scene->fov;
    uint32_t *places = sort->chunks[job].places;
    sl_range slots = sl_split_range(matrix->roster.slots, sort->chunk_count, job);
    for (uint32_t slot = slots.begin; slot < slots.end; slot++) {
        const sl_stance *stance = &matrix->watch.stances[slot];
        uint32_t band = band_of(sort->spots, stance);
        if (band != NO_BAND) {
            sort->all[places[band]++] =
                sl_spot_from(sort->spots, fov, stance, matrix->roster.by_slot[slot] - 1, slot);
        }
    }
    return SIGHTLINE_OK;
}

static void make_room(const sorting *sort)
{
    sl_spots *spots = sort->spots;
    for (uint32_t i = 0; i < sort->errand_count; i++) {
        sl_band *band = &spots->bands[sort->errands[i].band];
        band->begin = (uint32_t)spots->taken;
        band->room = sl_band_room_for(sort->errands[i].count);
        spots->taken += band->room;
    }
}

/* The terrain is read band by band, where neighbours share its cache lines. A spot that leaves has
 * no peerage. */
static void ground_spots(const sorting *sort, errand task)
{
    const sl_layers layers = sort->walk->scene->fov->terrain->layers;
    for (uint32_t i = task.first; i < task.first + task.count; i++) {
        sl_spot_ground(sort->afresh ? &sort->all[i] : &sort->moves[i].spot, &layers);
    }
}

static sightline_status run_errands(void *context, uint32_t job, uint32_t worker)
{
    (void)worker;
    const sorting *sort = context;
    sl_matrix *matrix = sort->walk->matrix;
    sl_purse purse = {.arena = &matrix->arena};
    sl_range errands = sl_split_range(sort->errand_count, sort->errand_jobs, job);
    for (uint32_t i = errands.begin; i < errands.end; i++) {
        errand task = sort->errands[i];
        ground_spots(sort, task);
        /* A copy, since other jobs write the bands beside it. */
        sl_band band = sort->spots->bands[task.band];
        if (sort->afresh) {
            sl_band_fill(sort->spots, &band, &sort->all[task.first], task.count);
        } else {
            SL_TRY(sl_band_change(sort->spots, &band, &sort->moves[task.first], task.count,
                                  matrix->watch.changed, &purse));
        }
        sort->spots->bands[task.band] = band;
    }
    return SIGHTLINE_OK;
}

/* Until the next sort afresh, a tier's reach and bulge only grow. */
static void sum_up(const sorting *sort)
{
    sl_spots *spots = sort->spots;
    spots->count = 0;
    for (uint32_t index = 0; index < SL_TIERS; index++) {
        sl_tier *tier = &spots->tiers[index];
        for (uint32_t i = 0; i < sort->chunk_count; i++) {
            tier->reach = sl_max_i32(tier->reach, sort->chunks[i].reaches[index]);
            tier->bulge = sl_max_i32(tier->bulge, sort->chunks[i].bulges[index]);
        }
        tier->radius = tier->reach >= 0 ? sl_reach_radius(tier->reach) : -1;
        uint32_t before = spots->count;
        uint32_t end = index + 1 < SL_TIERS ? tier[1].first_band : spots->band_count;
        for (uint32_t band = tier->first_band; band < end; band++) {
            spots->count += spots->bands[band].count;
        }
        tier->used = spots->count > before;
    }
}

static sightline_status sort_spots(const sl_walk *walk, bool afresh)
{
    sl_matrix *matrix = walk->matrix;
    sl_spots *spots = &matrix->sparse.spots;
    uint64_t pass = afresh ? (uint64_t)matrix->roster.slots * NS_PER_SLOT
                           : (uint64_t)matrix->watch.changed_count * NS_PER_CHANGE;
    sorting sort = {.walk = walk,
                    .spots = spots,
                    .afresh = afresh,
                    .chunk_count = sl_parts_for(pass, MOST_CHUNKS)};
    SL_TRY(sl_run_parts(walk->dispatcher, pass, sort.chunk_count, count_chunk, &sort));

    sl_purse purse = {.arena = &matrix->arena};
    void *taken = NULL;
    SL_TRY(sl_purse_take(&purse, spots->band_count * sizeof(errand), &taken));
    sort.errands = taken;
    uint32_t count = list_errands(&sort);
    SL_TRY(sl_purse_take(&purse, count * (afresh ? sizeof *sort.all : sizeof *sort.moves), &taken));
    sort.all = taken;
    sort.moves = taken;
    SL_TRY(sl_run_parts(walk->dispatcher, pass, sort.chunk_count,
                        afresh ? deal_slots : deal_changes, &sort));

    if (afresh) {
        make_room(&sort);
    } else {
        spots->moves = sort.moves;
        spots->move_count = count;
    }
    sort.errand_jobs = sl_parts_for(2 * pass, sort.errand_count);
    SL_TRY(sl_run_parts(walk->dispatcher, 2 * pass, sort.errand_jobs, run_errands, &sort));
    sum_up(&sort);
    return SIGHTLINE_OK;
}

sightline_status sl_spots_update(const sl_walk *walk)
{
    sl_matrix *matrix = walk->matrix;
    sl_spots *spots = &matrix->sparse.spots;
    bool low_walls = walk->scene->fov->terrain->layers.bits[SL_BITS_LOW_WALL] != NULL;
    matrix->watch.many = matrix->watch.many || low_walls != spots->low_walls;
    if (!matrix->watch.many) {
        SL_TRY(matrix->watch.changed_count > 0 ? sort_spots(walk, false) : SIGHTLINE_OK);
        if (spots->taken <= spots->capacity) {
            return SIGHTLINE_OK;
        }
    }
    spots->low_walls = low_walls;
    SL_TRY(empty_bands(spots, matrix->memory, walk->scene));
    return sort_spots(walk, true);
}

void sl_spots_renumber(sl_spots *spots, uint32_t band, const uint32_t *numbers)
{
    uint32_t *seats = &spots->columns.seats[spots->bands[band].begin];
    for (uint32_t i = 0, count = spots->bands[band].count; i < count; i++) {
        seats[i] = numbers[seats[i]];
    }
}
