#include "matrix/sparse/bands.h"

#include "platform/atomic.h"

#include <string.h>

/* Costs, in spots that slide by one place: of a move besides those, and of sorting a spot. */
enum { MOVE_COST = 100, SORT_COST = 16 };

static uint32_t bin_of(const sl_band *band, uint32_t cell)
{
    return (uint32_t)(sl_cell_x(cell) - band->left) >> band->shift;
}

static uint32_t bin_count(const sl_band *band)
{
    return ((uint32_t)(band->right - band->left) >> band->shift) + 1;
}

static inline void put_spot(const sl_spot_columns *columns, uint32_t index, sl_pair_spot spot)
{
    columns->cells[index] = spot.cell;
    columns->reaches[index] = spot.reach;
    columns->seats[index] = spot.seat;
    columns->who[index] = spot.who;
    columns->peerages[index] = spot.peerage;
}

static void link_friends(const sl_spots *spots, const sl_band *band)
{
    if (!spots->enemies) {
        return;
    }
    const uint32_t *who = spots->columns.who;
    uint32_t begin = band->begin;
    uint32_t end = begin + band->count;
    uint32_t team = SL_ANY_TEAM;
    for (uint32_t i = end; i-- > begin;) {
        end = sl_who_team(who[i]) == team ? end : i + 1;
        team = sl_who_team(who[i]);
        spots->friends_end[i] = end;
    }
}

/* A band has no more bins than spots, however wide the map is. */
static void choose_bins(sl_band *band, const sl_pair_spot *all, uint32_t count)
{
    int32_t left = INT16_MAX;
    int32_t right = -1;
    for (uint32_t i = 0; i < count; i++) {
        left = sl_min_i32(left, sl_cell_x(all[i].cell));
        right = sl_max_i32(right, sl_cell_x(all[i].cell));
    }
    band->count = count;
    band->left = (int16_t)left;
    band->right = (int16_t)right;
    band->shift = 0;
    while (count > 0 && bin_count(band) > count) {
        band->shift++;
    }
}

void sl_band_fill(const sl_spots *spots, sl_band *band, const sl_pair_spot *all, uint32_t count)
{
    choose_bins(band, all, count);
    if (count == 0) {
        return;
    }
    const sl_band own = *band;
    const sl_spot_columns columns = spots->columns;
    uint32_t *bins = &spots->bins[own.begin];
    memset(bins, 0, (bin_count(&own) + 1) * sizeof(uint32_t));
    for (uint32_t i = 0; i < count; i++) {
        bins[bin_of(&own, all[i].cell)]++;
    }
    for (uint32_t bin = 0, end = own.begin; bin <= bin_count(&own); bin++) {
        end += bins[bin];
        bins[bin] = end;
    }
    for (uint32_t i = count; i-- > 0;) {
        put_spot(&columns, --bins[bin_of(&own, all[i].cell)], all[i]);
    }
    link_friends(spots, band);
}

static void slide(const sl_spot_columns *columns, uint32_t to, uint32_t from, uint32_t count)
{
    size_t size = count * sizeof(uint32_t);
    memmove(columns->cells + to, columns->cells + from, size);
    memmove(columns->reaches + to, columns->reaches + from, size);
    memmove(columns->seats + to, columns->seats + from, size);
    memmove(columns->who + to, columns->who + from, size);
    memmove(columns->peerages + to, columns->peerages + from, size);
}

/* Takes a gap in bin `from` to bin `to`, and returns where it is then. */
static uint32_t move_gap(const sl_spots *spots, uint32_t *bins, uint32_t gap, uint32_t from,
                         uint32_t to)
{
    if (from < to) {
        slide(&spots->columns, gap, gap + 1, bins[to] - 1 - gap);
        for (uint32_t bin = from + 1; bin <= to; bin++) {
            bins[bin]--;
        }
        return bins[to];
    }
    if (from > to) {
        uint32_t first = bins[to + 1];
        slide(&spots->columns, first + 1, first, gap - first);
        for (uint32_t bin = to + 1; bin <= from; bin++) {
            bins[bin]++;
        }
        return first;
    }
    return gap;
}

static bool fits(const sl_band *band, const sl_move *move)
{
    int32_t x = sl_cell_x(move->spot.cell);
    return move->spot.cell == SL_NO_CELL ||
           (x >= band->left && x <= band->right &&
            (move->from != SL_NO_CELL || band->count + 1 < band->room));
}

/* The spare room counts as one more bin, from which actors come and to which they leave. Returns
 * the cost. */
static uint32_t move_in_place(const sl_spots *spots, sl_band *band, const sl_move *move)
{
    uint32_t *bins = &spots->bins[band->begin];
    bool comes = move->from == SL_NO_CELL;
    bool leaves = move->spot.cell == SL_NO_CELL;
    uint32_t from = comes ? bin_count(band) : bin_of(band, move->from);
    uint32_t to = leaves ? bin_count(band) : bin_of(band, move->spot.cell);
    uint32_t gap = bins[from];
    while (!comes && spots->columns.seats[gap] != move->spot.seat) {
        gap++;
    }
    uint32_t passed = gap - bins[from];
    uint32_t place = move_gap(spots, bins, gap, from, to);
    put_spot(&spots->columns, place, move->spot);
    band->count = band->count + comes - leaves;
    return MOVE_COST + passed + (place > gap ? place - gap : gap - place);
}

/* Whether or not some of the moves have been made already. */
static sightline_status sort_again(sl_spots *spots, sl_band *band, const sl_move *moves,
                                   uint32_t count, const uint64_t *changed, sl_purse *purse)
{
    void *taken = NULL;
    SL_TRY(sl_purse_take(purse, ((size_t)band->count + count) * sizeof(sl_pair_spot), &taken));
    sl_pair_spot *staying = taken;
    uint32_t total = 0;
    for (uint32_t i = band->begin, end = i + band->count; i < end; i++) {
        staying[total] = sl_spot_at(&spots->columns, i);
        total += !sl_bitset_has(changed, spots->columns.seats[i]);
    }
    for (uint32_t i = 0; i < count; i++) {
        staying[total] = moves[i].spot;
        total += moves[i].spot.cell != SL_NO_CELL;
    }
    if (total >= band->room) {
        band->room = sl_band_room_for(total + total / 4);
        /* It only keeps jobs apart. The end of the round orders it before the sum is read. */
        uint64_t begin = ck_pr_faa_64(&spots->taken, band->room);
        if (begin + band->room > spots->capacity) {
            return SIGHTLINE_OK;
        }
        band->begin = (uint32_t)begin;
    }
    sl_band_fill(spots, band, staying, total);
    return SIGHTLINE_OK;
}

sightline_status sl_band_change(sl_spots *spots, sl_band *band, const sl_move *moves,
                                uint32_t count, const uint64_t *changed, sl_purse *purse)
{
    uint64_t sorting = (uint64_t)band->count * SORT_COST + MOVE_COST;
    uint64_t spent = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (spent + (uint64_t)(count - i) * MOVE_COST > sorting || !fits(band, &moves[i])) {
            return sort_again(spots, band, moves, count, changed, purse);
        }
        spent += move_in_place(spots, band, &moves[i]);
    }
    link_friends(spots, band);
    return SIGHTLINE_OK;
}
