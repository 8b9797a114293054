#include "matrix/lookup.h"

#include "matrix/store.h"

sightline_pair_deltas sl_matrix_deltas(const sl_matrix *matrix)
{
    const sl_news *news = &matrix->news;
    return (sightline_pair_deltas){
        .shown = news->deltas ? news->deltas + news->count.hidden : NULL,
        .hidden = news->deltas,
        .shown_count = news->count.shown,
        .hidden_count = news->count.hidden,
    };
}

sightline_pair_stats sl_matrix_stats(const sl_matrix *matrix)
{
    return matrix->stats;
}

static sightline_pair start_pair(const sl_scene *scene, uint32_t a, uint32_t b)
{
    return (sightline_pair){
        .distance = sl_distance(scene->states[a].position, scene->states[b].position),
        .swapped = scene->actors->spawn_index[b] < scene->actors->spawn_index[a],
    };
}

static sightline_pair with_answer(sightline_pair pair, uint32_t answer)
{
    pair.checked = true;
    pair.visible = answer != 0;
    pair.a_sees_b = (answer & (pair.swapped ? SL_OWNER_SEES : SL_ELDER_SEES)) != 0;
    pair.b_sees_a = (answer & (pair.swapped ? SL_ELDER_SEES : SL_OWNER_SEES)) != 0;
    return pair;
}

static uint32_t stored_answer(const sl_matrix *matrix, uint32_t owner, uint32_t elder,
                              const void **record)
{
    size_t size = matrix->options.record_size;
    if (matrix->schedule.dense) {
        *record = size > 0 ? sl_dense_record(&matrix->dense, size, owner, elder) : NULL;
        return sl_dense_answer(sl_dense_row(&matrix->dense, owner), elder);
    }
    const sl_shelves *owned = &matrix->sparse.owned;
    uint32_t slot = sl_slot_at(&matrix->roster, owner);
    const uint32_t *entries = sl_shelf_entries(owned, slot);
    uint32_t count = owned->shelves[slot].count;
    uint32_t index = sl_entries_find(entries, count, elder);
    if (index == count || sl_entry_seat(entries[index]) != elder) {
        return 0;
    }
    *record = size > 0 ? sl_shelf_record(owned, slot, index) : NULL;
    return entries[index] & SL_ENTRY_ANSWER;
}

uint32_t sl_matrix_directions(const sl_matrix *matrix, uint32_t a, uint32_t b)
{
    uint32_t first = sl_seat_of(&matrix->roster, a);
    uint32_t second = sl_seat_of(&matrix->roster, b);
    if (a == b || first == SL_NO_SEAT) {
        return a == b ? SL_SEES | SL_IS_SEEN_BY : 0;
    }
    const void *record = NULL;
    uint32_t answer =
        stored_answer(matrix, sl_max_u32(first, second), sl_min_u32(first, second), &record);
    uint32_t own = first < second ? SL_ELDER_SEES : SL_OWNER_SEES;
    return (answer & own ? SL_SEES : 0U) | (answer & ~own ? SL_IS_SEEN_BY : 0U);
}

sightline_pair sl_matrix_pair(const sl_matrix *matrix, const sl_scene *scene, uint32_t a,
                              uint32_t b)
{
    sightline_pair pair = start_pair(scene, a, b);
    if (a == b) {
        return with_answer(pair, SL_BOTH_SEE);
    }
    uint32_t owner = sl_seat_of(&matrix->roster, pair.swapped ? a : b);
    uint32_t elder = sl_seat_of(&matrix->roster, pair.swapped ? b : a);
    if (owner == SL_NO_SEAT) {
        return pair; /* the matrix was turned on after the last frame */
    }
    uint64_t frame = 0;
    bool checked = sl_schedule_when(&matrix->schedule, owner, elder, &frame);
    pair.age = scene->frame - frame;
    if (!checked) {
        return pair;
    }
    const void *record = NULL;
    pair = with_answer(pair, stored_answer(matrix, owner, elder, &record));
    if (record && sl_pair_is_kept(&matrix->options, &scene->states[a], &scene->states[b])) {
        pair.record = record;
    }
    return pair;
}

sightline_pair sl_matrix_test_pair(const sl_matrix *matrix, const sl_scene *scene, uint32_t a,
                                   uint32_t b, uint32_t worker)
{
    sightline_pair pair = start_pair(scene, a, b);
    if (a == b) {
        return with_answer(pair, SL_BOTH_SEE);
    }
    const sightline_pair_options *options = &matrix->options;
    uint32_t owner = pair.swapped ? a : b;
    uint32_t elder = pair.swapped ? b : a;
    uint32_t answer =
        sl_judge_sight(options, scene, elder, owner, sl_judge_range(options, scene, elder, owner));
    if (options->line_of_sight) {
        sl_batch batch;
        sl_batch_start(&batch, options, scene, worker);
        sl_batch_add(&batch, elder, owner, &answer, NULL);
        sl_batch_flush(&batch);
    }
    return with_answer(pair, answer);
}

typedef struct visitor {
    const sl_roster *roster;
    sl_slot_visitor *visit;
    void *context;
} visitor;

static void visit_shelf(const visitor *to, const sl_shelves *shelves, uint32_t slot, uint32_t bit)
{
    const uint32_t *entries = sl_shelf_entries(shelves, slot);
    for (uint32_t i = 0; i < shelves->shelves[slot].count; i++) {
        if (entries[i] & bit) {
            to->visit(to->context, sl_slot_at(to->roster, sl_entry_seat(entries[i])));
        }
    }
}

static void visit_triangle(const visitor *to, const sl_dense *dense, uint32_t seat, uint32_t bit)
{
    const uint64_t *row = sl_dense_row(dense, seat);
    for (uint32_t word = 0; word < sl_dense_row_words(seat); word++) {
        uint32_t bits = (uint32_t)(row[word] >> (bit == SL_OWNER_SEES ? SL_WORD_PAIRS : 0));
        for (; bits != 0; bits &= bits - 1) {
            to->visit(to->context,
                      sl_slot_at(to->roster, word * SL_WORD_PAIRS + sl_lowest_bit(bits)));
        }
    }
    for (uint32_t owner = seat + 1; owner < to->roster->count; owner++) {
        if (sl_dense_answer(sl_dense_row(dense, owner), seat) & (bit ^ SL_BOTH_SEE)) {
            to->visit(to->context, sl_slot_at(to->roster, owner));
        }
    }
}

void sl_matrix_visit(const sl_matrix *matrix, uint32_t slot, sl_direction direction,
                     sl_slot_visitor *visit, void *context)
{
    uint32_t seat = sl_seat_of(&matrix->roster, slot);
    if (seat == SL_NO_SEAT) {
        return;
    }
    visitor to = {&matrix->roster, visit, context};
    uint32_t as_owner = direction == SL_SEES ? SL_OWNER_SEES : SL_ELDER_SEES;
    if (matrix->schedule.dense) {
        visit_triangle(&to, &matrix->dense, seat, as_owner);
    } else {
        visit_shelf(&to, &matrix->sparse.owned, slot, as_owner);
        visit_shelf(&to, &matrix->sparse.listed, slot, as_owner ^ SL_BOTH_SEE);
    }
}
