#include "matrix/matrix_state.h"

static sightline_status check_pace(uint32_t response, uint64_t budget)
{
    SL_REQUIRE(response > 0 || budget > 0, "response and budget are both 0");
    return SIGHTLINE_OK;
}

sightline_status sl_matrix_create(sl_memory *memory, const sightline_pair_options *options,
                                  const sl_scene *scene, sl_matrix **created)
{
    SL_TRY(check_pace(options->response, options->budget));
    SL_TRY(sl_check_range("range", options->range, 0, SIGHTLINE_PAIR_RANGE_ALL));
    SL_TRY(sl_check_range("who", options->who, 0, SIGHTLINE_PAIR_WHO_WATCHERS));
    SL_TRY(sl_check_range("rules", options->rules, 0, SIGHTLINE_PAIR_RULES_GAME));
    SL_TRY(sl_check_limit("record_size", options->record_size, 0, SIGHTLINE_MAX_PAIR_RECORD));
    sl_matrix *matrix = NULL;
    SL_TRY(sl_allocate(memory, SL_MEMORY_PAIRS, 1, sizeof *matrix, &matrix));
    matrix->memory = memory;
    matrix->options = *options;
    matrix->has_line_of_sight = options->line_of_sight != NULL;
    matrix->needs_no_store =
        sl_pairs_need_no_store(options, options->line_of_sight || options->record_size > 0, scene);
    matrix->stored = !matrix->needs_no_store;
    matrix->deltas.memory = memory;
    matrix->watchers.memory = memory;
    matrix->schedule = sl_schedule_create(memory, options->range == SIGHTLINE_PAIR_RANGE_ALL);
    sl_schedule_set_pace(&matrix->schedule, options->response, options->budget);
    matrix->dense.triangle = (sl_triangle){.memory = memory, .record_size = options->record_size};
    matrix->sparse = (sl_sparse_store){.memory = memory, .record_size = options->record_size};
    sl_matrix_update_stats(matrix, 0, 0);
    *created = matrix;
    return SIGHTLINE_OK;
}

static void destroy_stores(sl_matrix *matrix)
{
    if (matrix->stored) {
        sl_schedule_destroy(&matrix->schedule);
        sl_dense_destroy(&matrix->dense);
        sl_sparse_destroy(&matrix->sparse);
        matrix->stored = false;
    }
}

void sl_matrix_destroy(sl_matrix *matrix)
{
    if (matrix) {
        sl_pair_deltas_destroy(&matrix->deltas);
        sl_watchers_destroy(&matrix->watchers);
        destroy_stores(matrix);
        sl_release(matrix->memory, matrix);
    }
}

const sightline_pair_options *sl_matrix_options(const sl_matrix *matrix)
{
    return &matrix->options;
}

bool sl_matrix_follows_changes(const sl_matrix *matrix)
{
    return matrix->needs_no_store;
}

bool sl_matrix_is_stored(const sl_matrix *matrix)
{
    return matrix->stored;
}

bool sl_matrix_has_line_of_sight(const sl_matrix *matrix)
{
    return matrix->has_line_of_sight;
}

/* An exact answer serves any response, and takes one frame under any budget. */
static uint64_t response_of(const sl_matrix *matrix)
{
    if (matrix->stored) {
        return sl_schedule_response(&matrix->schedule);
    }
    return matrix->options.budget > 0 ? 1 : matrix->options.response;
}

sightline_status sl_matrix_set_pace(sl_matrix *matrix, uint32_t response, uint64_t budget)
{
    SL_TRY(check_pace(response, budget));
    matrix->options.response = response;
    matrix->options.budget = budget;
    sl_schedule_set_pace(&matrix->schedule, response, budget);
    matrix->stats.response = response_of(matrix);
    return SIGHTLINE_OK;
}

static bool callbacks_fit(const sl_matrix *matrix, sightline_pair_callback *line_of_sight,
                          sightline_pair_callback *refresh_records)
{
    return (line_of_sight != NULL) == matrix->has_line_of_sight &&
           (refresh_records != NULL) == (matrix->options.record_size > 0);
}

sightline_status sl_matrix_set_callbacks(sl_matrix *matrix, sightline_pair_callback *line_of_sight,
                                         sightline_pair_callback *refresh_records, void *context)
{
    SL_REQUIRE(callbacks_fit(matrix, line_of_sight, refresh_records),
               "the matrix was enabled %s line_of_sight and %s refresh_records",
               matrix->has_line_of_sight ? "with" : "without",
               matrix->options.record_size > 0 ? "with" : "without");
    matrix->options.line_of_sight = line_of_sight;
    matrix->options.refresh_records = refresh_records;
    matrix->options.context = context;
    return SIGHTLINE_OK;
}

sightline_status sl_matrix_require_callbacks(const sl_matrix *matrix)
{
    return callbacks_fit(matrix, matrix->options.line_of_sight, matrix->options.refresh_records)
               ? SIGHTLINE_OK
               : SL_FAIL(SIGHTLINE_ERROR_STATE, "the loaded matrix needs its callbacks again: call "
                                                "sightline_pairs_set_callbacks");
}

bool sl_matrix_forbids_overlap(const sl_matrix *matrix)
{
    return sl_has_pair_callbacks(&matrix->options) && !matrix->options.overlap;
}

uint32_t sl_matrix_actor_limit(const sl_matrix *matrix)
{
    return matrix->schedule.dense ? SIGHTLINE_MAX_DENSE_ACTORS : SIGHTLINE_MAX_ACTORS;
}

size_t sl_matrix_bytes_per_slot(const sl_matrix *matrix)
{
    /* These arrays grow with slack. */
    return matrix->stored ? (sizeof(sl_row) + sizeof(sl_sparse_row)) * 3 / 2 : 0;
}

void sl_matrix_expect_removals(sl_matrix *matrix)
{
    sl_pair_deltas_release_margin(&matrix->deltas);
}

static sl_walk walk_of(sl_matrix *matrix, sl_dispatcher *dispatcher, const sl_scene *scene,
                       bool advance)
{
    return (sl_walk){.options = &matrix->options,
                     .scene = scene,
                     .dispatcher = dispatcher,
                     .schedule = &matrix->schedule,
                     .deltas = &matrix->deltas,
                     .advance = advance,
                     .has_watchers = sl_watchers_any(&matrix->watchers)};
}

static sightline_status walk_store(sl_matrix *matrix, sl_dispatcher *dispatcher,
                                   const sl_scene *scene, bool advance)
{
    sl_schedule *schedule = &matrix->schedule;
    sl_walk walk = walk_of(matrix, dispatcher, scene, advance);
    if (matrix->needs_no_store && advance) {
        sl_schedule_set_pace(schedule, 1, 0);
    }
    SL_TRY(sl_schedule_begin(schedule, dispatcher, scene, scene->frame - advance));
    uint64_t possible = 0;
    if (schedule->dense) {
        SL_TRY(sl_dense_walk(&matrix->dense, &walk));
    } else {
        SL_TRY(sl_sparse_walk(&matrix->sparse, &walk));
        possible = sl_sparse_possible_deltas(schedule, sl_schedule_next_totals(schedule).pairs,
                                             matrix->watchers.next.count);
    }
    SL_TRY(sl_matrix_report_unscheduled(matrix, &walk));
    return sl_pair_deltas_plan(&matrix->deltas, dispatcher, scene, possible);
}

sightline_status sl_matrix_walk(sl_matrix *matrix, sl_dispatcher *dispatcher, const sl_scene *last,
                                const sl_scene *scene, uint64_t changed_actors, bool advance)
{
    SL_TRY(sl_watchers_begin(&matrix->watchers, scene));
    SL_TRY(sl_pair_deltas_begin(&matrix->deltas, dispatcher));
    if (matrix->stored) {
        return walk_store(matrix, dispatcher, scene, advance);
    }
    SL_ASSERT(!matrix->started || !scene->rules_changed);
    sl_pair_search search = {
        .options = &matrix->options,
        .last = matrix->started ? last : NULL,
        .next = scene,
        .deltas = &matrix->deltas,
        .expected = changed_actors,
        .watchers = sl_max_u32(matrix->watchers.now.count, matrix->watchers.next.count)};
    SL_TRY(sl_pair_changes_find(&search, dispatcher, &matrix->change));
    return sl_pair_deltas_plan(&matrix->deltas, dispatcher, scene, 0);
}

void sl_matrix_update_stats(sl_matrix *matrix, uint64_t frame, uint64_t checked)
{
    const sl_schedule *schedule = &matrix->schedule;
    matrix->stats.pairs = matrix->stored ? schedule->totals.pairs : matrix->stats.pairs;
    matrix->stats.checked = checked;
    matrix->stats.response = response_of(matrix);
    matrix->stats.oldest = matrix->stored ? frame - sl_schedule_oldest(schedule, frame) : 0;
}

void sl_matrix_publish(sl_matrix *matrix, sl_dispatcher *dispatcher, const sl_scene *scene,
                       bool advance)
{
    uint64_t checked = 0;
    if (matrix->stored) {
        sl_walk walk = walk_of(matrix, dispatcher, scene, advance);
        checked = matrix->schedule.dense ? sl_dense_publish(&matrix->dense, &walk)
                                         : sl_sparse_publish(&matrix->sparse, &walk);
        matrix->stats.pairs = matrix->schedule.totals.pairs;
    } else {
        checked = matrix->stats.pairs += matrix->change.in_range;
    }
    if (matrix->needs_no_store && (advance || !matrix->stored)) {
        destroy_stores(matrix);
        matrix->started = true;
    }
    sl_pair_deltas_publish(&matrix->deltas, dispatcher, scene);
    sl_watchers_publish(&matrix->watchers, dispatcher, matrix->deltas.published_sight);
    sl_matrix_update_stats(matrix, scene->frame, checked);
    matrix->advanced = advance;
}

void sl_matrix_roll_back(sl_matrix *matrix)
{
    if (matrix->stored) {
        sl_dense_roll_back(&matrix->dense);
        sl_sparse_roll_back(&matrix->sparse);
        sl_schedule_roll_back(&matrix->schedule);
    }
    sl_watchers_roll_back(&matrix->watchers);
    sl_pair_deltas_roll_back(&matrix->deltas);
}

uint64_t sl_matrix_hash(const sl_matrix *matrix)
{
    return matrix->deltas.hash + matrix->watchers.now.hash;
}

uint64_t sl_matrix_pairs_checked(const sl_matrix *matrix)
{
    return matrix->stats.checked;
}
