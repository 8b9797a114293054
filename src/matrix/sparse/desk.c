#include "matrix/sparse/desk.h"

#include <string.h>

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
    caught->pairs = 0;
    for (uint32_t i = 0; i < caught->spot_count; i++) {
        uint32_t other = caught->spots[i];
        if (sl_judge_range(&desk->matrix->options, desk->scene, sl_who_slot(columns->who[other]),
                           sl_who_slot(own->who))) {
            caught->spots[kept++] = other;
            caught->pairs += columns->seats[other] < own->seat;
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
        .cell = own->cell,
        .reach = own->reach,
        .bulge = sl_bulge_of(spots, &desk->matrix->watch.stances[sl_who_slot(own->who)]),
        .end_seat = own->seat,
        .juniors = juniors,
        .stepped = stepped != SL_NO_CELL ? &stepped : NULL,
        .friends = spots->enemies ? sl_who_team(own->who) : SL_ANY_TEAM,
        .footprint = own->peerage != SL_PEERLESS ? footprint : NULL,
        .peerage = own->peerage,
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

static uint32_t has_cell(const sl_footprint *footprint, uint32_t cell)
{
    return sl_footprint_has(footprint, sl_cell_x(cell), sl_cell_y(cell));
}

/* Answers the spots that were caught, by the two footprints. */
static void read_footprints(sl_desk *desk, const sl_pair_spot *spot)
{
    const sl_spot_columns columns = desk->matrix->sparse.spots.columns;
    const sl_footprint *footprints = desk->scene->footprints;
    sl_catch *caught = &desk->found.caught;
    const sl_footprint own = footprints[sl_who_slot(spot->who)];
    uint32_t peerage = spot->peerage != SL_PEERLESS ? spot->peerage : SL_NO_PEERS;
    uint32_t own_cell = spot->cell;
    int32_t own_reach = spot->reach;
    uint32_t own_seat = spot->seat;
    uint32_t count = caught->entry_count;
    uint32_t juniors = caught->junior_count;
    for (uint32_t i = 0, end = caught->spot_count; i < end; i++) {
        uint32_t other = caught->spots[i];
        uint32_t seat = columns.seats[other];
        int32_t dx = sl_cell_x(columns.cells[other]) - sl_cell_x(own_cell);
        int32_t dy = sl_cell_y(columns.cells[other]) - sl_cell_y(own_cell);
        uint32_t sees = has_cell(&own, columns.cells[other]);
        uint32_t is_seen = columns.peerages[other] == peerage && dx * dx + dy * dy <= own_reach
                               ? sees & (dx * dx + dy * dy <= columns.reaches[other])
                               : has_cell(&footprints[sl_who_slot(columns.who[other])], own_cell);
        caught->entries[count] = sl_entry(seat, is_seen * SL_ELDER_SEES | sees * SL_OWNER_SEES);
        count += (sees | is_seen) & (seat < own_seat);
        caught->juniors[juniors] = sl_entry(seat, sees * SL_ELDER_SEES | is_seen * SL_OWNER_SEES);
        juniors += (sees | is_seen) & (seat > own_seat);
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
    if (sl_has_callbacks(&desk->matrix->options) || desk->matrix->sparse.spots.bodies) {
        SL_TRY(find_in_range(desk, own, juniors, stepped, NULL));
        judge_spots(desk, own);
    } else {
        SL_TRY(find_in_range(desk, own, juniors, stepped,
                             &desk->scene->footprints[sl_who_slot(own->who)]));
        read_footprints(desk, own);
    }
    return SIGHTLINE_OK;
}

sl_fresh_row sl_desk_sort(sl_desk *desk)
{
    const sl_catch *caught = &desk->found.caught;
    sl_sort_entries(&desk->matrix->sparse.spots.kernels, caught->entries, caught->entry_count,
                    caught->spots);
    return (sl_fresh_row){caught->spots, NULL, caught->entry_count};
}

/* A row that was empty is kept already, as its changes. */
static sightline_status keep_for_later(sl_desk *desk, sl_draft *draft, sl_entries list,
                                       char *records, bool juniors)
{
    if (draft->remainder == NULL) {
        void *taken = NULL;
        SL_TRY(sl_purse_take(&desk->purse, sizeof(sl_remainder), &taken));
        draft->remainder = memset(taken, 0, sizeof(sl_remainder));
    }
    sl_fresh_row *kept = juniors ? &draft->remainder->juniors : &draft->remainder->row;
    *kept = (sl_fresh_row){draft->changes, records, list.count};
    if (juniors || draft->added < list.count || draft->dropped > 0) {
        SL_TRY(sl_purse_take_words(&desk->purse, list.count, &kept->entries));
        memcpy(kept->entries, list.items, list.count * sizeof(uint32_t));
    }
    return SIGHTLINE_OK;
}

sightline_status sl_desk_draft(sl_desk *desk, const sl_pair_spot *own, sl_fresh_row row)
{
    sl_sparse *sparse = &desk->matrix->sparse;
    sl_draft *draft = &sparse->drafts[own->seat];
    uint32_t slot = sl_who_slot(own->who);
    sl_entries fresh = {row.entries, row.count};
    sl_entries old = {sl_shelf_entries(&sparse->owned, slot), sparse->owned.shelves[slot].count};
    if (fresh.count + old.count >= desk->found.room) {
        SL_TRY(sl_found_reserve(&desk->found, fresh.count + old.count + 1));
    }
    uint32_t *added = desk->found.caught.entries;
    uint32_t *dropped = desk->found.caught.crossers;
    sl_difference changes = sl_subtract_entries(&sparse->spots.kernels, fresh, old, added, dropped);
    uint32_t count = changes.added + changes.dropped;
    SL_TRY(sl_purse_take_words(&desk->purse, count, &draft->changes));
    sl_copy_entries(draft->changes, added, changes.added);
    sl_copy_entries(draft->changes + changes.added, dropped, changes.dropped);
    draft->added = changes.added;
    draft->dropped = changes.dropped;
    draft->made = true;
    if (count + sparse->owned.record_size == 0) {
        return SIGHTLINE_OK;
    }
    draft->row_replaced = sl_shelf_replace(&sparse->owned, slot, fresh);
    return draft->row_replaced ? SIGHTLINE_OK
                               : keep_for_later(desk, draft, fresh, row.records, false);
}

sightline_status sl_desk_relist(sl_desk *desk, const sl_pair_spot *own, sl_entries juniors)
{
    sl_sparse *sparse = &desk->matrix->sparse;
    sl_draft *draft = &sparse->drafts[own->seat];
    draft->list_replaced = sl_shelf_replace(&sparse->listed, sl_who_slot(own->who), juniors);
    return draft->list_replaced ? SIGHTLINE_OK : keep_for_later(desk, draft, juniors, NULL, true);
}
