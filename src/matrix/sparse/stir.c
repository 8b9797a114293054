/* Which rows a change may alter: the actor's own, and those of younger actors in range of it. */
#include "matrix/store.h"

typedef struct stirring {
    sl_matrix *matrix;
    sl_found found;
    int64_t patience; /* once the search has cost this much, every row is stirred instead */
} stirring;

enum { SEARCH_COST = 64 };

static sightline_status stir_around(stirring *stir, const sl_stance *stance, uint32_t seat)
{
    const sl_spots *spots = &stir->matrix->sparse.spots;
    sl_stir(stir->matrix, seat);
    if (!sl_has_spot(spots, stance)) {
        return SIGHTLINE_OK;
    }
    sl_probe probe = sl_probe_of(spots, stance, seat + 1, stir->matrix->roster.count);
    SL_TRY(sl_spots_find(spots, &probe, &stir->found));
    for (uint32_t i = 0; i < stir->found.caught.pairs; i++) {
        sl_stir(stir->matrix, spots->columns.seats[stir->found.caught.spots[i]]);
    }
    stir->patience -= SEARCH_COST + stir->found.caught.pairs;
    return SIGHTLINE_OK;
}

static sightline_status stir_actor(stirring *stir, const sl_actors *actors, uint32_t slot)
{
    const sl_matrix *matrix = stir->matrix;
    uint32_t seat = sl_seat_of(&matrix->roster, slot);
    if (seat < matrix->roster.settled) {
        sl_stance before = sl_stance_of(&actors->now[slot]);
        SL_TRY(stir_around(stir, &before, seat));
    }
    return stir_around(stir, &matrix->watch.stances[slot], seat);
}

/* Whoever has the edit within range may have a new footprint. */
static sightline_status stir_viewers(stirring *stir, sightline_rect rect, sl_found *viewers)
{
    const sl_matrix *matrix = stir->matrix;
    const sl_spots *spots = &matrix->sparse.spots;
    sl_probe probe = {.cell = sl_pack_cell((rect.x0 + rect.x1) / 2, (rect.y0 + rect.y1) / 2),
                      .reach = SIGHTLINE_REACH_NONE,
                      .bulge = sl_max_i32(rect.x1 - rect.x0, rect.y1 - rect.y0) / 2 + 1,
                      .end_seat = matrix->roster.count,
                      .friends = SL_ANY_TEAM};
    SL_TRY(sl_spots_find(spots, &probe, viewers));
    stir->patience -= SEARCH_COST;
    for (uint32_t i = 0; i < viewers->caught.pairs && stir->patience > 0; i++) {
        uint32_t viewer = viewers->caught.spots[i];
        SL_TRY(stir_around(stir, &matrix->watch.stances[sl_who_slot(spots->columns.who[viewer])],
                           spots->columns.seats[viewer]));
    }
    return SIGHTLINE_OK;
}

sightline_status sl_sparse_stir(const sl_walk *walk)
{
    sl_matrix *matrix = walk->matrix;
    const sl_scene *scene = walk->scene;
    if (matrix->all_stirred == matrix->stamp ||
        matrix->watch.changed_count + scene->edit_count == 0) {
        return SIGHTLINE_OK;
    }
    SL_TRY(sl_spots_update(walk));
    sl_purse purse = {.arena = &matrix->arena};
    /* It is serial, so it gets a small share of what the slice itself may cost. */
    uint64_t lap = matrix->schedule.tally.work + (uint64_t)matrix->roster.count * SEARCH_COST;
    stirring stir = {
        matrix, {.purse = &purse}, (int64_t)(lap / 16 / matrix->stats.response) + 2048};
    for (uint32_t i = 0; i < matrix->watch.changed_count && stir.patience > 0; i++) {
        SL_TRY(stir_actor(&stir, scene->actors, matrix->watch.changed[i]));
    }
    sl_found viewers = {.purse = &purse};
    for (size_t i = 0; i < scene->edit_count && stir.patience > 0; i++) {
        SL_TRY(stir_viewers(&stir, scene->edits[i].rect, &viewers));
    }
    if (stir.patience <= 0) {
        sl_stir_all(matrix);
    }
    return SIGHTLINE_OK;
}
