/* The self-check of the store. */
#include "base/hash.h"
#include "matrix/lookup.h"
#include "matrix/store.h"

/* Sums over the stored pairs, taken in two ways that must agree. */
typedef struct sums {
    uint64_t hash, owned, listed;
} sums;

static const char *check_roster(const sl_matrix *matrix, const sl_scene *scene)
{
    const sl_roster *roster = &matrix->roster;
    const sl_actors *actors = scene->actors;
    uint32_t seat = 0;
    for (uint32_t rank = 0; rank < actors->spawn_index_count && roster->count > 0; rank++) {
        uint32_t slot = actors->by_spawn_index[rank];
        if (slot == SL_NO_SLOT || !sl_is_actor(&scene->states[slot])) {
            continue;
        }
        while (seat < roster->count && sl_seat_is_gone(roster, seat)) {
            seat++;
        }
        if (seat == roster->count || sl_seat_of(roster, slot) != seat ||
            roster->seats[seat++].actor.bits != sl_actor_handle(actors, scene->states, slot).bits) {
            return "the matrix's seats are not the actors in order of spawning";
        }
    }
    return NULL;
}

static const char *check_schedule(const sl_matrix *matrix)
{
    const sl_schedule *schedule = &matrix->schedule;
    sl_tally tally = {0, 0};
    uint64_t checked = 0;
    uint32_t rows = 0;
    for (uint32_t place = schedule->head; place < schedule->tail; place++) {
        uint32_t seat = schedule->queue[place];
        if (sl_seat_is_gone(&matrix->roster, seat)) {
            continue;
        }
        if (sl_row_checked(schedule, seat) < checked) {
            return "the matrix's queue is not in order of age";
        }
        checked = sl_row_checked(schedule, seat);
        tally.pairs += schedule->rows[seat].pairs;
        tally.work += sl_row_work(schedule, schedule->rows[seat].pairs);
        rows++;
    }
    bool adds_up = rows == matrix->roster.count - matrix->roster.vacancies &&
                   tally.pairs == schedule->tally.pairs && tally.work == schedule->tally.work;
    return adds_up ? NULL : "the matrix's queue does not add up";
}

static const char *check_pair(const sl_matrix *matrix, const sl_scene *scene, uint32_t owner,
                              uint32_t entry, sums *total)
{
    const sl_roster *roster = &matrix->roster;
    uint32_t elder = sl_entry_seat(entry);
    if (elder >= owner || sl_seat_is_gone(roster, elder)) {
        return "a row of the matrix names a removed or younger actor";
    }
    if (entry & SL_ENTRY_ANSWER) {
        total->hash += sl_pair_hash(&roster->seats[elder], &roster->seats[owner]);
    }
    /* An answer must be true if it is of this frame, and nothing has been refreshed since. */
    uint64_t frame = 0;
    if (!sl_schedule_when(&matrix->schedule, owner, elder, &frame) || frame < scene->frame ||
        matrix->stamp != frame || matrix->own_line_of_sight) {
        return NULL;
    }
    sightline_pair truth =
        sl_matrix_test_pair(matrix, scene, sl_slot_at(roster, elder), sl_slot_at(roster, owner), 0);
    bool same = truth.a_sees_b == ((entry & SL_ELDER_SEES) != 0) &&
                truth.b_sees_a == ((entry & SL_OWNER_SEES) != 0);
    return same ? NULL : "a fresh answer of the matrix is wrong";
}

static const char *check_lists(const sl_matrix *matrix, const sl_scene *scene, uint32_t seat,
                               sums *total)
{
    const sl_sparse *sparse = &matrix->sparse;
    uint32_t slot = sl_slot_at(&matrix->roster, seat);
    const uint32_t *entries = sl_shelf_entries(&sparse->listed, slot);
    for (uint32_t i = 0; i < sparse->listed.shelves[slot].count; i++) {
        total->listed +=
            sl_mix(sl_entry_seat(entries[i]), sl_entry(seat, entries[i] & SL_ENTRY_ANSWER));
    }
    const char *fault = NULL;
    entries = sl_shelf_entries(&sparse->owned, slot);
    for (uint32_t i = 0; i < sparse->owned.shelves[slot].count && !fault; i++) {
        total->owned += sl_mix(seat, entries[i]);
        fault = i > 0 && sl_entry_seat(entries[i - 1]) >= sl_entry_seat(entries[i])
                    ? "a row of the matrix is not in order"
                    : check_pair(matrix, scene, seat, entries[i], total);
    }
    return fault;
}

static const char *check_triangle(const sl_matrix *matrix, const sl_scene *scene, uint32_t seat,
                                  sums *total)
{
    const uint64_t *row = sl_dense_row(&matrix->dense, seat);
    const char *fault = NULL;
    for (uint32_t elder = 0; elder < sl_dense_row_words(seat) * SL_WORD_PAIRS && !fault; elder++) {
        uint32_t answer = sl_dense_answer(row, elder);
        if (elder < seat || answer != 0) {
            fault = check_pair(matrix, scene, seat, sl_entry(elder, answer), total);
        }
    }
    return fault;
}

const char *sl_matrix_check(const sl_matrix *matrix, const sl_scene *scene)
{
    const char *fault = check_roster(matrix, scene);
    fault = fault ? fault : check_schedule(matrix);
    sums total = {0, 0, 0};
    for (uint32_t seat = 0; seat < matrix->roster.count && !fault; seat++) {
        if (!sl_seat_is_gone(&matrix->roster, seat)) {
            fault = (matrix->schedule.dense ? check_triangle : check_lists)(matrix, scene, seat,
                                                                            &total);
        }
    }
    if (!fault && total.owned != total.listed) {
        fault = "the matrix's rows and their elders disagree";
    }
    if (!fault && total.hash != matrix->news.hash) {
        fault = "the matrix's hash is not that of its pairs";
    }
    return fault;
}
