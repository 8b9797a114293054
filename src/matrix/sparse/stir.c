/* Following up the actors that changed. Each finds its juniors anew and compares them with the rows
 * that list it, so only rows that really differ become stale. When the step is amending, those get
 * the difference instead, and need no search of their own. */
#include "matrix/marks.h"
#include "matrix/sparse/desk.h"
#include "matrix/work_split.h"

#include <string.h>

enum { NS_PER_EDIT = 500, NS_PER_ACTOR = 500, NS_PER_PAIR = 20, MOST_JOBS = 1024, LETTERS = 64 };

typedef struct stirring {
    const sl_walk *walk;
    uint32_t jobs;
    uint32_t swamped; /* ck_pr; edits reach so many that it is no use to mark them */
} stirring;

typedef enum difference { ADDED, DROPPED, NEARER, FARTHER } difference;

typedef struct letter {
    uint32_t elder;
    uint32_t change; /* it names the owner */
    difference kind;
} letter;

/* Letters wait while the drafts that they are for are fetched. */
typedef struct follower {
    sl_desk desk;
    uint32_t letter_count;
    letter letters[LETTERS];
} follower;

/* Whoever has the edit within range may have a new footprint, and whoever stands on it new peers.
 */
static sl_probe probe_of_edit(const sl_roster *roster, sightline_rect rect)
{
    int32_t half = sl_max_i32(rect.x1 - rect.x0, rect.y1 - rect.y0) / 2 + 1;
    return (sl_probe){
        .sieve = {.cell = sl_pack_cell((rect.x0 + rect.x1) / 2, (rect.y0 + rect.y1) / 2),
                  .reach = half * half,
                  .end_seat = roster->count,
                  .stepped = SL_NO_CELL,
                  .friends = SL_ANY_TEAM},
        .bulge = half};
}

static sightline_status mark_viewers(void *context, uint32_t job, uint32_t worker)
{
    (void)worker;
    stirring *stir = context;
    sl_matrix *matrix = stir->walk->matrix;
    const sl_spots *spots = &matrix->sparse.spots;
    sl_desk desk;
    sl_desk_open(&desk, stir->walk);
    sl_range edits = sl_split_range(desk.scene->edit_count, stir->jobs, job);
    uint64_t viewers = 0;
    for (uint32_t edit = edits.begin; edit < edits.end; edit++) {
        if (viewers > 2 * (uint64_t)spots->count) {
            ck_pr_store_32(&stir->swamped, 1); /* as any job would; it is read after the round */
            break;
        }
        sl_probe probe = probe_of_edit(&matrix->roster, desk.scene->edits[edit].rect);
        SL_TRY(sl_spots_find(spots, &probe, &desk.found));
        for (uint32_t i = 0; i < desk.found.caught.spot_count; i++) {
            sl_atomic_bitset_add(matrix->watch.changed,
                                 spots->columns.seats[desk.found.caught.spots[i]]);
        }
        viewers += desk.found.caught.spot_count;
    }
    return SIGHTLINE_OK;
}

sightline_status sl_sparse_mark_viewers(const sl_walk *walk)
{
    sl_watch *watch = &walk->matrix->watch;
    uint32_t seats = walk->matrix->roster.count;
    uint64_t nanoseconds = walk->scene->edit_count * NS_PER_EDIT;
    watch->many = watch->many || walk->scene->edit_count > seats / 8 + 16;
    if (watch->many || nanoseconds == 0) {
        return SIGHTLINE_OK;
    }
    stirring stir = {walk, sl_parts_for(nanoseconds, MOST_JOBS), 0};
    SL_TRY(sl_run_parts(walk->dispatcher, nanoseconds, stir.jobs, mark_viewers, &stir));
    watch->changed_count = sl_count_marks(watch->changed, seats);
    watch->many = stir.swamped != 0;
    return SIGHTLINE_OK;
}

static sightline_status post_letters(follower *own)
{
    const sl_sparse *sparse = &own->desk.matrix->sparse;
    for (uint32_t i = 0; i < own->letter_count; i++) {
        letter one = own->letters[i];
        if (one.kind == ADDED || one.kind == DROPPED) {
            SL_TRY(sl_sparse_amend(sparse, &own->desk.purse, one.elder, one.change,
                                   one.kind == ADDED));
        } else {
            uint32_t owner = sl_entry_seat(one.change);
            sl_atomic_bitset_add(sparse->touched, owner);
            /* A sum, which is read after the round. */
            ck_pr_add_32(&sparse->drafts[owner].pairs, one.kind == NEARER ? 1 : UINT32_MAX);
        }
    }
    own->letter_count = 0;
    return SIGHTLINE_OK;
}

/* When amending, a stale row is made anew in this step, and needs no letter. */
static inline sightline_status tell_owner(follower *own, letter one)
{
    const sl_sparse *sparse = &own->desk.matrix->sparse;
    uint32_t owner = sl_entry_seat(one.change);
    if (!sparse->amending) {
        sl_atomic_bitset_add(sparse->stale, owner);
        return SIGHTLINE_OK;
    }
    SL_PREFETCH(&sparse->drafts[owner]);
    own->letters[own->letter_count] = one;
    own->letter_count += !sl_bitset_has(sparse->stale, owner);
    return own->letter_count == LETTERS ? post_letters(own) : SIGHTLINE_OK;
}

static sightline_status tell_range(follower *own, uint32_t spot, difference kind)
{
    uint32_t owner = own->desk.matrix->sparse.spots.columns.seats[spot];
    return tell_owner(own, (letter){.change = sl_entry(owner, 0), .kind = kind});
}

/* Whether the spot's actor is in range of one in this state. */
static bool is_near(const sl_desk *desk, const sl_actor_state *state, const sl_stance *stance,
                    uint32_t spot)
{
    const sl_spots *spots = &desk->matrix->sparse.spots;
    const sl_spot_columns *columns = &spots->columns;
    if (spots->bodies) {
        return sl_judge_states(&desk->matrix->options, desk->scene, state,
                               &desk->scene->states[sl_who_slot(columns->who[spot])]) != 0;
    }
    int32_t dx = sl_cell_x(columns->cells[spot]) - stance->x;
    int32_t dy = sl_cell_y(columns->cells[spot]) - stance->y;
    return sl_has_spot(spots, stance) &&
           dx * dx + dy * dy <= sl_max_i32(stance->reach, columns->reaches[spot]) &&
           !(spots->enemies && sl_who_team(columns->who[spot]) == stance->team);
}

/* Tells each junior that is in range of one state of the actor only. */
static sightline_status recount(follower *own, uint32_t seat, const sl_actor_state *in,
                                const sl_actor_state *out, difference kind)
{
    sl_desk *desk = &own->desk;
    const sl_spots *spots = &desk->matrix->sparse.spots;
    sl_stance here = sl_stance_of(in);
    sl_stance there = sl_stance_of(out);
    if (!sl_has_spot(spots, &here)) {
        return SIGHTLINE_OK;
    }
    sl_probe probe = {.sieve = {.cell = sl_pack_cell(here.x, here.y),
                                .reach = here.reach,
                                .first_seat = seat + 1,
                                .end_seat = desk->matrix->roster.count,
                                .stepped = SL_NO_CELL,
                                .friends = spots->enemies ? here.team : SL_ANY_TEAM},
                      .bulge = sl_bulge_of(spots, &here)};
    SL_TRY(sl_spots_find(spots, &probe, &desk->found));
    for (uint32_t i = 0; i < desk->found.caught.spot_count; i++) {
        uint32_t spot = desk->found.caught.spots[i];
        if (!is_near(desk, out, &there, spot) && is_near(desk, in, &here, spot)) {
            SL_TRY(tell_range(own, spot, kind));
        }
    }
    return SIGHTLINE_OK;
}

/* The same both ways for an actor that has only stepped, from the catch. */
static sightline_status recount_crossers(follower *own, const sl_pair_spot *actor)
{
    const sl_spot_columns *columns = &own->desk.matrix->sparse.spots.columns;
    const sl_catch *caught = &own->desk.found.caught;
    for (uint32_t i = 0; i < caught->crosser_count; i++) {
        uint32_t spot = caught->crossers[i];
        bool near = sl_squared_distance(actor->cell, columns->cells[spot]) <=
                    sl_max_i32(actor->reach, columns->reaches[spot]);
        SL_TRY(tell_range(own, spot, near ? NEARER : FARTHER));
    }
    return SIGHTLINE_OK;
}

/* Compares the juniors in the catch with the rows that list the actor. It spoils the catch. */
static sightline_status compare_juniors(follower *own, const sl_pair_spot *actor)
{
    const sl_sparse *sparse = &own->desk.matrix->sparse;
    const sl_pair_kernels *kernels = &sparse->spots.kernels;
    const sl_catch *caught = &own->desk.found.caught;
    uint32_t slot = sl_who_slot(actor->who);
    uint32_t count = caught->junior_count;
    uint32_t listed = sparse->listed.shelves[slot].count;
    if (count + listed == 0) {
        return SIGHTLINE_OK;
    }
    SL_TRY(sl_found_reserve(&own->desk.found, listed + count));
    uint32_t *fresh = caught->entries;
    uint32_t *old = caught->entries + count;
    uint32_t *added = caught->juniors;
    uint32_t *dropped = caught->spots;
    sl_sort_entries(kernels, caught->juniors, count, fresh);
    if (listed > 0) {
        sl_copy_entries(dropped, sl_shelf_entries(&sparse->listed, slot), listed);
        sl_sort_entries(kernels, dropped, listed, old);
    }
    sl_difference changes = sl_subtract_entries(kernels, (sl_entries){fresh, count},
                                                (sl_entries){old, listed}, added, dropped);
    for (uint32_t i = 0; i < changes.added; i++) {
        SL_TRY(tell_owner(own, (letter){actor->seat, added[i], ADDED}));
    }
    for (uint32_t i = 0; i < changes.dropped; i++) {
        SL_TRY(tell_owner(own, (letter){actor->seat, dropped[i], DROPPED}));
    }
    return SIGHTLINE_OK;
}

static sightline_status follow_spot(follower *own, const sl_move *move)
{
    sl_desk *desk = &own->desk;
    const sl_pair_spot *actor = &move->spot;
    SL_TRY(sl_desk_answer(desk, actor, true, move->stepped));
    SL_TRY(recount_crossers(own, actor));
    if (desk->matrix->sparse.amending) {
        SL_TRY(sl_desk_draft(desk, actor->seat, true));
    }
    return compare_juniors(own, actor);
}

static sightline_status follow(follower *own, const sl_move *move)
{
    const sl_matrix *matrix = own->desk.matrix;
    const sl_scene *scene = own->desk.scene;
    uint32_t seat = move->spot.seat;
    uint32_t slot = sl_who_slot(move->spot.who);
    bool has_spot = move->spot.cell != SL_NO_CELL;
    if (!has_spot && sl_has_spot(&matrix->sparse.spots, &matrix->watch.stances[slot])) {
        return SIGHTLINE_OK; /* it is followed in the band that it comes to */
    }
    if (move->stepped == SL_NO_CELL) {
        SL_TRY(recount(own, seat, &scene->actors->now[slot], &scene->states[slot], FARTHER));
        SL_TRY(recount(own, seat, &scene->states[slot], &scene->actors->now[slot], NEARER));
    }
    if (has_spot) {
        return follow_spot(own, move);
    }
    sl_catch_empty(&own->desk.found.caught);
    return sl_seat_is_gone(&matrix->roster, seat) ? SIGHTLINE_OK
                                                  : compare_juniors(own, &move->spot);
}

static sightline_status follow_moves(void *context, uint32_t job, uint32_t worker)
{
    (void)worker;
    const stirring *stir = context;
    const sl_spots *spots = &stir->walk->matrix->sparse.spots;
    const sl_shelves *listed = &stir->walk->matrix->sparse.listed;
    sl_range share = sl_split_range(spots->move_count, stir->jobs, job);
    const sl_move *moves = &spots->moves[share.begin];
    uint32_t count = share.end - share.begin;
    follower own = {.letter_count = 0};
    sl_desk_open(&own.desk, stir->walk);
    for (uint32_t i = 0; i < count + 2 * SL_DESK_LOOK_AHEAD; i++) {
        if (i < count) {
            sl_desk_prefetch_heads(&own.desk, &moves[i].spot);
            SL_PREFETCH(&listed->shelves[sl_who_slot(moves[i].spot.who)]);
        }
        if (i - SL_DESK_LOOK_AHEAD < count) {
            const sl_pair_spot *next = &moves[i - SL_DESK_LOOK_AHEAD].spot;
            sl_desk_prefetch_words(&own.desk, next);
            sl_prefetch_shelf(listed, sl_who_slot(next->who));
        }
        if (i >= 2 * SL_DESK_LOOK_AHEAD) {
            SL_TRY(follow(&own, &moves[i - 2 * SL_DESK_LOOK_AHEAD]));
        }
    }
    return post_letters(&own);
}

/* Following an actor costs a few rows. It must repay that from the slice, a share of all rows. */
static bool is_worth_following(const sl_matrix *matrix)
{
    uint64_t response = matrix->stats.response;
    uint64_t most = matrix->roster.count / (response == 1 ? 3 : 6 * response) + 16;
    return !matrix->watch.many && !sl_has_callbacks(&matrix->options) &&
           matrix->watch.changed_count <= most;
}

sightline_status sl_sparse_stir(const sl_walk *walk, bool advance)
{
    sl_matrix *matrix = walk->matrix;
    sl_sparse *sparse = &matrix->sparse;
    size_t words = sl_words_for(matrix->roster.count);
    if (!is_worth_following(matrix)) {
        memset(sparse->stale, 0xFF, words * sizeof(uint64_t));
        matrix->any_stirred = matrix->stamp;
        return SIGHTLINE_OK;
    }
    if (matrix->watch.changed_count == 0) {
        return SIGHTLINE_OK;
    }
    matrix->any_stirred = matrix->stamp;
    sparse->amending = advance && sl_schedule_is_exact(&matrix->schedule);
    for (size_t word = 0; word < words; word++) {
        sparse->stale[word] |= matrix->watch.changed[word];
    }
    sl_row_load load = sl_sparse_load(walk, matrix->watch.changed_count);
    uint64_t nanoseconds = load.rows * NS_PER_ACTOR + load.pairs * NS_PER_PAIR;
    stirring stir = {walk, sl_parts_for(nanoseconds / 2, MOST_JOBS), 0};
    return sl_run_parts(walk->dispatcher, nanoseconds, stir.jobs, follow_moves, &stir);
}
