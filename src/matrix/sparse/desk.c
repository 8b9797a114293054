#include "matrix/sparse/desk.h"

void sl_desk_open(sl_desk *desk, const sl_walk *walk)
{
    *desk = (sl_desk){
        walk->matrix, walk->scene, {.arena = &walk->matrix->arena}, {.purse = &desk->purse}};
}

/* A search among bodies catches some that are out of range. */
static void keep_those_in_range(sl_desk *desk, const sl_pair_spot *own)
{
    const sl_spot_columns *columns = &desk->matrix->sparse.spots.columns;
    sl_catch *caught = &desk->found.caught;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < caught->spot_count; i++) {
        uint32_t other = caught->spots[i];
        if (sl_judge_range(&desk->matrix->options, desk->scene, sl_who_slot(columns->who[other]),
                           sl_who_slot(own->who))) {
            caught->spots[kept++] = other;
        } else {
            caught->pairs -= columns->seats[other] < own->seat;
        }
    }
    caught->spot_count = kept;
}

/* With the actor's `footprint`, peers may be answered too. */
static sightline_status find_in_range(sl_desk *desk, const sl_pair_spot *own, bool juniors,
                                      uint32_t stepped, const sl_footprint *footprint)
{
    const sl_spots *spots = &desk->matrix->sparse.spots;
    sl_probe probe = {
        .sieve = {.cell = own->cell,
                  .reach = own->reach,
                  .end_seat = own->seat,
                  .juniors = juniors,
                  .stepped = stepped,
                  .friends = spots->enemies ? sl_who_team(own->who) : SL_ANY_TEAM,
                  .peerage = own->peerage},
        .bulge = sl_bulge_of(spots, &desk->matrix->watch.stances[sl_who_slot(own->who)]),
        .footprint = own->peerage != SL_PEERLESS ? footprint : NULL,
    };
    SL_TRY(sl_spots_find(spots, &probe, &desk->found));
    if (spots->bodies) {
        keep_those_in_range(desk, own);
    }
    return SIGHTLINE_OK;
}

sightline_status sl_desk_count(sl_desk *desk, const sl_pair_spot *own)
{
    return find_in_range(desk, own, false, SL_NO_CELL, NULL);
}

/* As sl_footprint_has, without a branch, so that the waits for many footprints overlap. */
static inline uint32_t has_offset(const sl_footprint *footprint, int32_t dx, int32_t dy)
{
    static const uint32_t nothing = 0;
    uint32_t side = footprint->side;
    uint32_t column = (uint32_t)dx + side / 2;
    uint32_t row = (uint32_t)dy + side / 2;
    uint32_t inside = sl_max_u32(column, row) < side;
    const uint32_t *const words[2] = {&nothing, footprint->words};
    return words[inside][(column / 32 * side + row) & (0U - inside)] >> (column % 32) & 1;
}

/* Answers the spots that were caught, by the two footprints. */
static void read_footprints(sl_desk *desk, const sl_pair_spot *spot)
{
    const sl_spot_columns columns = desk->matrix->sparse.spots.columns;
    const sl_footprint *footprints = desk->scene->footprints;
    sl_catch *caught = &desk->found.caught;
    const sl_footprint own = footprints[sl_who_slot(spot->who)];
    const sl_pair_spot viewer = *spot;
    uint32_t peerage = viewer.peerage != SL_PEERLESS ? viewer.peerage : SL_NO_PEERS;
    uint32_t count = caught->entry_count;
    uint32_t juniors = caught->junior_count;
    for (uint32_t i = 0, end = caught->spot_count; i < end; i++) {
        uint32_t other = caught->spots[i];
        uint32_t seat = columns.seats[other];
        int32_t dx = sl_cell_x(columns.cells[other]) - sl_cell_x(viewer.cell);
        int32_t dy = sl_cell_y(columns.cells[other]) - sl_cell_y(viewer.cell);
        uint32_t sees = has_offset(&own, dx, dy);
        uint32_t is_seen = dx * dx + dy * dy <= columns.reaches[other];
        if (columns.peerages[other] == peerage && dx * dx + dy * dy <= viewer.reach) {
            is_seen &= sees;
        } else {
            is_seen = has_offset(&footprints[sl_who_slot(columns.who[other])], -dx, -dy);
        }
        caught->entries[count] = sl_entry(seat, is_seen * SL_ELDER_SEES | sees * SL_OWNER_SEES);
        count += (sees | is_seen) & (seat < viewer.seat);
        caught->juniors[juniors] = sl_entry(seat, sees * SL_ELDER_SEES | is_seen * SL_OWNER_SEES);
        juniors += (sees | is_seen) & (seat > viewer.seat);
    }
    caught->entry_count = count;
    caught->junior_count = juniors;
}

/* The same by any rules. With records it drops nothing. */
static void judge_spots(sl_desk *desk, const sl_pair_spot *own)
{
    const sightline_pair_options *options = &desk->matrix->options;
    const sl_spot_columns *columns = &desk->matrix->sparse.spots.columns;
    sl_catch *caught = &desk->found.caught;
    for (uint32_t i = 0; i < caught->spot_count; i++) {
        uint32_t seat = columns->seats[caught->spots[i]];
        uint32_t other = columns->who[caught->spots[i]];
        bool junior = seat > own->seat;
        uint32_t elder = sl_who_slot(junior ? own->who : other);
        uint32_t owner = sl_who_slot(junior ? other : own->who);
        uint32_t in_range = sl_judge_range(options, desk->scene, elder, owner);
        uint32_t answer = sl_judge_sight(options, desk->scene, elder, owner, in_range);
        uint32_t *count = junior ? &caught->junior_count : &caught->entry_count;
        (junior ? caught->juniors : caught->entries)[*count] = sl_entry(seat, answer);
        *count += answer != 0 || options->record_size > 0;
    }
}

sightline_status sl_desk_answer(sl_desk *desk, const sl_pair_spot *own, bool juniors,
                                uint32_t stepped)
{
    bool calls = sl_has_callbacks(&desk->matrix->options);
    SL_TRY(find_in_range(desk, own, juniors, stepped,
                         calls ? NULL : &desk->scene->footprints[sl_who_slot(own->who)]));
    if (calls || desk->matrix->sparse.spots.bodies) {
        judge_spots(desk, own);
    } else if (desk->found.caught.spot_count > 0) {
        read_footprints(desk, own);
    }
    return SIGHTLINE_OK;
}

sightline_status sl_desk_draft(sl_desk *desk, uint32_t seat, bool juniors)
{
    const sl_sparse *sparse = &desk->matrix->sparse;
    const sl_catch *caught = &desk->found.caught;
    uint32_t count = caught->entry_count;
    uint32_t junior_count = juniors ? caught->junior_count : 0;
    void *taken = NULL;
    SL_TRY(sl_purse_take(
        &desk->purse,
        sl_draft_entry_bytes(count + junior_count) + count * sparse->owned.record_size, &taken));
    uint32_t *entries = taken;
    sl_sort_entries(&sparse->spots.kernels, caught->entries, count, entries);
    if (junior_count > 0) {
        sl_copy_entries(entries + count, caught->juniors, junior_count);
    }
    sparse->drafts[seat] = (sl_draft){.entries = entries,
                                      .count = count,
                                      .juniors = junior_count,
                                      .pairs = caught->pairs,
                                      .made = true};
    return SIGHTLINE_OK;
}
