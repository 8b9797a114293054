#include "matrix/setup.h"
#include "matrix/store.h"

static sightline_status check_pace(uint32_t response, uint64_t budget)
{
    SL_REQUIRE(response > 0 || budget > 0, "response and budget are both 0");
    return SIGHTLINE_OK;
}

sightline_status sl_matrix_create(sl_memory *memory, const sightline_pair_options *options,
                                  sl_matrix **created)
{
    SL_TRY(check_pace(options->response, options->budget));
    SL_TRY(sl_check_range("range", options->range, 0, SIGHTLINE_PAIR_RANGE_ALL));
    SL_TRY(sl_check_range("who", options->who, 0, SIGHTLINE_PAIR_WHO_ENEMIES));
    SL_TRY(sl_check_range("rules", options->rules, 0, SIGHTLINE_PAIR_RULES_GAME));
    SL_TRY(sl_check_limit("record_size", options->record_size, 0, SIGHTLINE_MAX_PAIR_RECORD));
    sl_matrix *matrix = NULL;
    SL_TRY(sl_allocate(memory, SL_MEMORY_PAIRS, 1, sizeof *matrix, &matrix));
    matrix->memory = memory;
    matrix->arena.memory = memory;
    matrix->options = *options;
    matrix->own_line_of_sight = options->line_of_sight != NULL;
    matrix->schedule.response = options->response;
    matrix->schedule.budget = options->budget;
    matrix->schedule.dense = options->range == SIGHTLINE_PAIR_RANGE_ALL;
    matrix->sparse.owned.record_size = options->record_size;
    matrix->sparse.spots.enemies = options->who == SIGHTLINE_PAIR_WHO_ENEMIES;
    matrix->sparse.spots.bodies = options->rules == SIGHTLINE_PAIR_RULES_GAME;
    sl_matrix_sum_up(matrix, 0, 0);
    *created = matrix;
    return SIGHTLINE_OK;
}

void sl_matrix_destroy(sl_matrix *matrix)
{
    if (matrix == NULL) {
        return;
    }
    sl_memory *memory = matrix->memory;
    sl_roster_destroy(&matrix->roster, memory);
    sl_schedule_destroy(&matrix->schedule, memory);
    sl_news_destroy(&matrix->news, memory);
    sl_dense_destroy(&matrix->dense, memory);
    sl_sparse_destroy(&matrix->sparse, memory);
    sl_watch_destroy(&matrix->watch, memory);
    sl_arena_empty(&matrix->arena);
    sl_release(memory, matrix);
}

const sightline_pair_options *sl_matrix_options(const sl_matrix *matrix)
{
    return &matrix->options;
}

static uint64_t response_of(const sl_schedule *schedule)
{
    if (schedule->budget == 0) {
        return schedule->response;
    }
    return schedule->tally.work ? (schedule->tally.work - 1) / schedule->budget + 1 : 1;
}

sightline_status sl_matrix_set_pace(sl_matrix *matrix, uint32_t response, uint64_t budget)
{
    SL_TRY(check_pace(response, budget));
    sl_schedule *schedule = &matrix->schedule;
    if (response != schedule->response || budget != schedule->budget) {
        schedule->carry = (sl_carry){0, 0};
    }
    matrix->options.response = schedule->response = response;
    matrix->options.budget = schedule->budget = budget;
    matrix->stats.response = response_of(schedule);
    return SIGHTLINE_OK;
}

static bool callbacks_fit(const sl_matrix *matrix, sightline_pair_callback *line_of_sight,
                          sightline_pair_callback *refresh_records)
{
    return (line_of_sight != NULL) == matrix->own_line_of_sight &&
           (refresh_records != NULL) == (matrix->options.record_size > 0);
}

sightline_status sl_matrix_set_callbacks(sl_matrix *matrix, sightline_pair_callback *line_of_sight,
                                         sightline_pair_callback *refresh_records, void *context)
{
    SL_REQUIRE(callbacks_fit(matrix, line_of_sight, refresh_records),
               "the matrix was enabled %s line_of_sight and %s refresh_records",
               matrix->own_line_of_sight ? "with" : "without",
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

bool sl_matrix_needs_fog(const sl_matrix *matrix)
{
    return matrix->options.rules == SIGHTLINE_PAIR_RULES_GAME;
}

bool sl_matrix_forbids_overlap(const sl_matrix *matrix)
{
    return sl_has_callbacks(&matrix->options) && !matrix->options.overlap;
}

uint32_t sl_matrix_actor_limit(const sl_matrix *matrix)
{
    return matrix->schedule.dense ? SIGHTLINE_MAX_DENSE_ACTORS : SIGHTLINE_MAX_ACTORS;
}

/* Takes in who came, went and changed. */
static sightline_status catch_up(sl_matrix *matrix, sl_dispatcher *dispatcher,
                                 const sl_scene *scene)
{
    sl_roster *roster = &matrix->roster;
    if (!matrix->watch.current || scene->actors->dirty_count > 0) {
        SL_TRY(sl_roster_admit(roster, matrix->memory, scene->actors, scene->states));
    }
    SL_TRY(sl_schedule_admit(&matrix->schedule, matrix->memory, roster, matrix->stamp - 1, 1));
    /* Past this share, following up each change costs more than it can save. */
    uint32_t most = roster->count / (matrix->schedule.dense ? 2 : 3) + 4;
    SL_TRY(sl_watch_update(&matrix->watch, matrix->memory, dispatcher, scene, roster,
                           sl_matrix_needs_fog(matrix), most));
    if (roster->count > roster->settled) {
        matrix->any_stirred = matrix->stamp;
    }
    return SIGHTLINE_OK;
}

sightline_status sl_matrix_walk(sl_matrix *matrix, sl_dispatcher *dispatcher, const sl_scene *scene,
                                bool advance)
{
    matrix->stamp = advance ? scene->frame : scene->frame + 1;
    matrix->watch.current &= !scene->rules_changed;
    SL_TRY(sl_arena_restart(&matrix->arena));
    SL_TRY(catch_up(matrix, dispatcher, scene));
    sl_walk walk = {matrix, dispatcher, scene};
    return matrix->schedule.dense ? sl_dense_walk(&walk, advance) : sl_sparse_walk(&walk, advance);
}

/* The triangle has no gaps. Lists can bear them, so they are renumbered only now and then. */
static void close_gaps(sl_walk *walk)
{
    sl_matrix *matrix = walk->matrix;
    sl_roster *roster = &matrix->roster;
    if (roster->vacancies <= (matrix->schedule.dense ? 0 : roster->count / 4)) {
        return;
    }
    sl_roster_renumber(roster, roster->renumbered);
    (matrix->schedule.dense ? sl_dense_close : sl_sparse_close)(walk);
    sl_schedule_close(&matrix->schedule, roster);
    sl_roster_close(roster);
}

void sl_matrix_sum_up(sl_matrix *matrix, uint64_t frame, uint64_t checked)
{
    matrix->stats = (sightline_pair_stats){
        .pairs = matrix->schedule.tally.pairs,
        .checked = checked,
        .response = response_of(&matrix->schedule),
        .oldest = sl_schedule_oldest(&matrix->schedule, frame),
    };
}

void sl_matrix_publish(sl_matrix *matrix, sl_dispatcher *dispatcher, const sl_scene *scene)
{
    sl_walk walk = {matrix, dispatcher, scene};
    sl_news_turn(&matrix->news, matrix->memory);
    (matrix->schedule.dense ? sl_dense_publish : sl_sparse_publish)(&walk);
    uint64_t checked = sl_schedule_commit(&matrix->schedule, dispatcher, &matrix->roster,
                                          &matrix->slice, scene->frame);
    sl_roster_settle(&matrix->roster);
    close_gaps(&walk);
    sl_matrix_sum_up(matrix, scene->frame, checked);
}

void sl_matrix_roll_back(sl_matrix *matrix)
{
    sl_sparse_abandon(&matrix->sparse, &matrix->roster);
    sl_roster_undo(&matrix->roster);
    sl_news_undo(&matrix->news, matrix->memory);
    sl_arena_empty(&matrix->arena);
    matrix->watch.current = false;
}

uint64_t sl_matrix_hash(const sl_matrix *matrix)
{
    return matrix->news.hash;
}

uint64_t sl_matrix_pairs_checked(const sl_matrix *matrix)
{
    return matrix->stats.checked;
}
