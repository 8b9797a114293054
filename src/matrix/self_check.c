/* Checks the matrix's rows, pairs and hash against each other, and against the scene. */
#include "matrix/matrix_state.h"

static const char *check_schedule(const sl_schedule *schedule, const sl_scene *scene)
{
    uint64_t pairs = 0;
    uint64_t checked = 0;
    uint32_t rows = 0;
    for (uint32_t slot = schedule->first; slot != SL_NO_SLOT; slot = schedule->rows[slot].next) {
        sl_actor_state actor = sl_scene_actor(scene, slot);
        const sl_row *row = &schedule->rows[slot];
        if (!row->exists || !sl_is_actor(&actor) || ++rows > schedule->row_count) {
            return "the matrix's rows are not those of the actors";
        }
        if (row->checked < checked) {
            return "the matrix's queue is not in order of age";
        }
        checked = row->checked;
        pairs += row->pairs;
    }
    bool adds_up = rows == schedule->row_count && pairs == schedule->totals.pairs &&
                   (rows == 0 || rows == scene->actors->actor_count);
    return adds_up ? NULL : "the matrix's queue does not add up";
}

typedef struct pair_check {
    const sl_matrix *matrix;
    const sl_scene *scene;
    uint32_t slot;
    uint64_t hash, visible, sightings, in_range;
    uint64_t balance; /* Each pair adds a term from one side, and subtracts it from the other. */
    const char *fault;
} pair_check;

/* Returns whether the last step checked the pair, by the library's own rules. */
static bool is_fresh(const pair_check *check, uint32_t earlier)
{
    const sl_matrix *matrix = check->matrix;
    uint32_t column = matrix->schedule.rows[earlier].pairs;
    uint64_t frame = 0;
    return matrix->advanced && !matrix->has_line_of_sight &&
           sl_schedule_when(&matrix->schedule, check->slot, column, &frame) &&
           frame == check->scene->frame;
}

static void check_pair(void *context, uint32_t other, uint32_t answer)
{
    pair_check *check = context;
    const sl_scene *scene = check->scene;
    uint32_t slot = check->slot;
    check->sightings += (answer & SL_A_SEES_B) != 0 && sl_slot_is_watcher(&scene->columns, slot);
    if (!sl_schedule_has_row(&check->matrix->schedule, other) || other == slot) {
        check->fault = "a pair of the matrix names a removed actor";
    } else if (scene->actors->spawn_index[other] > scene->actors->spawn_index[slot]) {
        check->balance -= sl_mix(other, slot << 2 | sl_pair_reversed(answer));
    } else {
        check->balance += sl_mix(slot, other << 2 | answer);
        check->hash +=
            sl_pair_hash(sl_scene_actor(scene, other).id, sl_scene_actor(scene, slot).id);
        check->visible++;
        if (is_fresh(check, other) &&
            answer != sl_pair_answer(&check->matrix->options, scene, slot, other)) {
            check->fault = "a fresh answer of the matrix is wrong";
        }
    }
}

static void add_by_rules(void *context, uint32_t other)
{
    pair_check *check = context;
    const sl_scene *scene = check->scene;
    const sightline_pair_options *options = &check->matrix->options;
    check->sightings +=
        other != check->slot && sl_pair_is_sighting(options, scene, check->slot, other);
    if (scene->actors->spawn_index[other] < scene->actors->spawn_index[check->slot]) {
        check->in_range += sl_pair_in_range(options, scene, other, check->slot) != 0;
        if (sl_pair_answer(options, scene, other, check->slot) != 0) {
            check->hash += sl_pair_hash(sl_scene_actor(scene, other).id,
                                        sl_scene_actor(scene, check->slot).id);
            check->visible++;
        }
    }
}

static bool totals_agree(const pair_check *check)
{
    const sl_pair_deltas *deltas = &check->matrix->deltas;
    return check->hash == deltas->hash && check->visible == deltas->visible &&
           check->sightings == deltas->sightings;
}

/* Compares the running sums of a matrix without a store with those of all pairs. */
static const char *check_sums(const sl_matrix *matrix, const sl_scene *scene)
{
    pair_check check = {.matrix = matrix, .scene = scene};
    for (; matrix->started && check.slot < scene->actors->slots; check.slot++) {
        sl_pair_visit_candidates(&matrix->options, scene, check.slot, add_by_rules, &check);
    }
    return totals_agree(&check) && check.in_range == matrix->stats.pairs
               ? NULL
               : "the matrix's deltas do not add up to the pairs that the rules give";
}

const char *sl_matrix_check(const sl_matrix *matrix, const sl_scene *scene)
{
    if (!sl_watchers_check(&matrix->watchers, scene)) {
        return "the matrix's watchers are not those of the actors";
    }
    if (!matrix->stored) {
        return check_sums(matrix, scene);
    }
    const sl_schedule *schedule = &matrix->schedule;
    pair_check check = {.matrix = matrix, .scene = scene, .fault = check_schedule(schedule, scene)};
    for (check.slot = schedule->first; check.slot != SL_NO_SLOT && check.fault == NULL;
         check.slot = schedule->rows[check.slot].next) {
        sl_matrix_visit_pairs(matrix, check.slot, check_pair, &check);
    }
    if (check.fault) {
        return check.fault;
    }
    if (check.balance != 0) {
        return "the two actors of a pair of the matrix disagree";
    }
    return totals_agree(&check) ? NULL : "the matrix's hash or counts are not those of its pairs";
}
