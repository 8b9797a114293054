#include "matrix/lookup.h"

#include "matrix/matrix_state.h"

_Static_assert((int)SL_SEES == SL_A_SEES_B && (int)SL_IS_SEEN_BY == SL_B_SEES_A,
               "directions are an answer");

sightline_pair_deltas sl_matrix_deltas(const sl_matrix *matrix)
{
    return matrix->deltas.published;
}

sightline_sight_deltas sl_matrix_sight_deltas(const sl_matrix *matrix)
{
    return matrix->deltas.published_sight;
}

sightline_sight_deltas sl_matrix_watcher_deltas(const sl_matrix *matrix, sightline_actor watcher)
{
    return sl_watchers_slices(&matrix->watchers, matrix->deltas.published_sight, watcher);
}

sightline_pair_stats sl_matrix_stats(const sl_matrix *matrix)
{
    return matrix->stats;
}

/* These are the slots of a pair, in order of spawning. */
typedef struct ordered_pair {
    uint32_t earlier, later;
    bool swapped; /* The caller gave the later one first. */
} ordered_pair;

static ordered_pair in_spawn_order(const sl_actors *actors, uint32_t a, uint32_t b)
{
    bool swapped = actors->spawn_index[b] < actors->spawn_index[a];
    return (ordered_pair){swapped ? b : a, swapped ? a : b, swapped};
}

static sightline_pair unchecked_pair(const sl_scene *scene, ordered_pair slots)
{
    return (sightline_pair){.distance = sl_distance(sl_scene_actor(scene, slots.earlier).position,
                                                    sl_scene_actor(scene, slots.later).position),
                            .swapped = slots.swapped};
}

static sightline_pair with_answer(sightline_pair pair, uint32_t answer)
{
    answer = pair.swapped ? sl_pair_reversed(answer) : answer;
    pair.checked = true;
    pair.visible = answer != 0;
    pair.a_sees_b = (answer & SL_A_SEES_B) != 0;
    pair.b_sees_a = (answer & SL_B_SEES_A) != 0;
    return pair;
}

static uint32_t stored_answer(const sl_matrix *matrix, const sl_actors *actors, ordered_pair slots,
                              const void **record)
{
    return matrix->schedule.dense
               ? sl_dense_find(&matrix->dense, &matrix->schedule, slots.earlier, slots.later,
                               record)
               : sl_sparse_find(&matrix->sparse, actors, slots.earlier, slots.later, record);
}

/* A matrix that was turned on after the last frame has no pairs yet. */
static bool has_walked(const sl_matrix *matrix, uint32_t slot)
{
    return matrix->stored ? sl_schedule_has_row(&matrix->schedule, slot) : matrix->started;
}

uint32_t sl_matrix_directions(const sl_matrix *matrix, const sl_scene *scene, uint32_t a,
                              uint32_t b)
{
    if (a == b || !has_walked(matrix, a)) {
        return a == b ? SL_BOTH_SEE : 0;
    }
    if (!matrix->stored) {
        return sl_pair_answer(&matrix->options, scene, a, b);
    }
    ordered_pair slots = in_spawn_order(scene->actors, a, b);
    const void *record = NULL;
    uint32_t answer = stored_answer(matrix, scene->actors, slots, &record);
    return slots.swapped ? sl_pair_reversed(answer) : answer;
}

sightline_pair sl_matrix_pair(const sl_matrix *matrix, const sl_scene *scene, uint32_t a,
                              uint32_t b)
{
    const sl_schedule *schedule = &matrix->schedule;
    ordered_pair slots = in_spawn_order(scene->actors, a, b);
    sightline_pair pair = unchecked_pair(scene, slots);
    if (a == b) {
        return with_answer(pair, SL_BOTH_SEE);
    }
    if (!has_walked(matrix, a)) {
        return pair;
    }
    if (!matrix->stored) {
        return with_answer(pair,
                           sl_pair_answer(&matrix->options, scene, slots.earlier, slots.later));
    }
    uint64_t frame = 0;
    bool checked =
        sl_schedule_when(schedule, slots.later, schedule->rows[slots.earlier].pairs, &frame);
    pair.age = scene->frame - frame;
    if (!checked) {
        return pair;
    }
    const void *record = NULL;
    pair = with_answer(pair, stored_answer(matrix, scene->actors, slots, &record));
    pair.record = sl_pair_is_kept(&matrix->options, scene, a, b) ? record : NULL;
    return pair;
}

sightline_pair sl_matrix_test_pair(const sl_matrix *matrix, const sl_scene *scene, uint32_t a,
                                   uint32_t b, uint32_t worker)
{
    ordered_pair slots = in_spawn_order(scene->actors, a, b);
    uint32_t answer = SL_BOTH_SEE;
    if (a != b) {
        const sightline_pair_options *options = &matrix->options;
        answer = sl_pair_answer_before_callbacks(options, scene, slots.earlier, slots.later);
        sl_pair_batch batch;
        sl_pair_batch_start(&batch, options, scene, worker);
        sl_pair_batch_add(&batch, slots.earlier, slots.later, &answer, NULL);
        sl_pair_batch_flush(&batch);
    }
    return with_answer(unchecked_pair(scene, slots), answer);
}

typedef struct direction_filter {
    sl_direction direction;
    sl_slot_visitor *visit;
    void *context;
} direction_filter;

static void visit_if_in_direction(void *context, uint32_t other, uint32_t answer)
{
    const direction_filter *filter = context;
    if (answer & filter->direction) {
        filter->visit(filter->context, other);
    }
}

void sl_matrix_visit(const sl_matrix *matrix, uint32_t slot, sl_direction direction,
                     sl_slot_visitor *visit, void *context)
{
    SL_ASSERT(matrix->stored);
    if (has_walked(matrix, slot)) {
        sl_matrix_visit_pairs(matrix, slot, visit_if_in_direction,
                              &(direction_filter){direction, visit, context});
    }
}
