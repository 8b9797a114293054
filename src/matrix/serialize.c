/* The stream has the options and, from format 2 on, a `contents` value. A stored matrix then has
 * the number of rows, the schedule and the pairs. The last step's count of checks ends the stream.
 * It names an actor by its index in order of spawning, and a frame by its age. */
#include "matrix/serialize.h"

#include "base/leb128.h"
#include "matrix/matrix_state.h"

/* A matrix without a store saves no pairs, because they follow from the rest of the save. */
typedef enum contents { STORED_PAIRS, NO_PAIRS_YET, EXACT_PAIRS } contents;

static void put(const sl_matrix_sink *sink, uint64_t value)
{
    sink->number(sink->context, value);
}

static void put_options(const sl_matrix *matrix, const sl_matrix_sink *sink)
{
    const sightline_pair_options *options = &matrix->options;
    put(sink, options->response);
    put(sink, options->budget);
    put(sink, options->range);
    put(sink, options->who);
    put(sink, options->rules);
    put(sink, options->record_size);
    put(sink, options->overlap);
    put(sink, matrix->has_line_of_sight);
}

static void put_schedule(const sl_schedule *schedule, uint64_t frame, const sl_matrix_sink *sink)
{
    put(sink, schedule->carry.remainder);
    put(sink, schedule->carry.debt);
    for (uint32_t slot = schedule->first; slot != SL_NO_SLOT; slot = schedule->rows[slot].next) {
        const sl_row *row = &schedule->rows[slot];
        put(sink, row->scratch_index);
        put(sink, frame - row->checked);
        put(sink, row->is_new);
        if (!schedule->dense) {
            put(sink, row->pairs);
        }
    }
    if (schedule->dense) {
        put(sink, schedule->cursor);
        put(sink, schedule->end_cut - schedule->first_cut);
    }
    for (size_t i = schedule->first_cut; i < schedule->end_cut; i++) {
        put(sink, frame - schedule->cuts[i].frame);
        put(sink, schedule->rows[schedule->cuts[i].slot].scratch_index);
        put(sink, schedule->cuts[i].column);
    }
}

static void put_triangle(const sl_triangle *triangle, uint32_t rows, const sl_matrix_sink *sink)
{
    for (size_t word = 0; word < sl_triangle_words_before(rows); word++) {
        put(sink, triangle->words[word]);
    }
    size_t size = sl_triangle_pairs_before(rows) * triangle->record_size;
    if (size > 0) {
        sink->bytes(sink->context, triangle->records, size);
    }
}

static void put_row_length(const sl_matrix *matrix, uint32_t slot, const sl_matrix_sink *sink)
{
    uint32_t count = 0;
    sl_sparse_pair pair;
    for (uint32_t cursor = 0; sl_sparse_next(&matrix->sparse, slot, &cursor, &pair);) {
        count++;
    }
    put(sink, count);
}

/* Each pair is the number of actors skipped since the last one, above the answer. The row's records
 * follow its pairs. */
static void put_row(const sl_matrix *matrix, uint32_t slot, const sl_matrix_sink *sink)
{
    const sl_sparse_store *store = &matrix->sparse;
    sl_sparse_pair pair;
    for (uint32_t cursor = 0, next = 0; sl_sparse_next(store, slot, &cursor, &pair);) {
        uint32_t index = matrix->schedule.rows[pair.earlier].scratch_index;
        put(sink, (index - next) << 2 | pair.answer);
        next = index + 1;
    }
    for (uint32_t cursor = 0;
         store->record_size > 0 && sl_sparse_next(store, slot, &cursor, &pair);) {
        sink->bytes(sink->context, pair.record, store->record_size);
    }
}

static void put_each_row(const sl_matrix *matrix, const sl_actors *actors,
                         void (*put_one)(const sl_matrix *, uint32_t, const sl_matrix_sink *),
                         const sl_matrix_sink *sink)
{
    for (uint32_t i = 0; i < actors->spawn_index_count; i++) {
        if (sl_schedule_has_row(&matrix->schedule, actors->by_spawn_index[i])) {
            put_one(matrix, actors->by_spawn_index[i], sink);
        }
    }
}

static void put_store(const sl_matrix *matrix, const sl_scene *scene, const sl_matrix_sink *sink)
{
    const sl_schedule *schedule = &matrix->schedule;
    const sl_actors *actors = scene->actors;
    for (uint32_t i = 0, index = 0; i < actors->spawn_index_count; i++) {
        if (sl_schedule_has_row(schedule, actors->by_spawn_index[i])) {
            schedule->rows[actors->by_spawn_index[i]].scratch_index = index++;
        }
    }
    put(sink, schedule->row_count);
    put_schedule(schedule, scene->frame, sink);
    if (schedule->dense) {
        put_triangle(&matrix->dense.triangle, schedule->row_count, sink);
    } else {
        put_each_row(matrix, actors, put_row_length, sink);
        put_each_row(matrix, actors, put_row, sink);
    }
}

uint64_t sl_matrix_export_bound(const sl_matrix *matrix)
{
    enum { FIXED_NUMBERS = 15, ROW_NUMBERS = 5, CUT_NUMBERS = 3, SPARSE_PAIR_BYTES = 4 };
    const sl_schedule *schedule = &matrix->schedule;
    uint64_t numbers = FIXED_NUMBERS + (uint64_t)schedule->row_count * ROW_NUMBERS +
                       (uint64_t)(schedule->end_cut - schedule->first_cut) * CUT_NUMBERS;
    uint64_t record_size = matrix->options.record_size;
    if (schedule->dense) {
        return (numbers + sl_triangle_words_before(schedule->row_count)) * SL_LEB128_MAX_BYTES +
               sl_triangle_pairs_before(schedule->row_count) * record_size;
    }
    return numbers * SL_LEB128_MAX_BYTES +
           (matrix->sparse.end - matrix->sparse.begin) * (SPARSE_PAIR_BYTES + record_size);
}

void sl_matrix_export(const sl_matrix *matrix, const sl_scene *scene, const sl_matrix_sink *sink)
{
    put_options(matrix, sink);
    put(sink, matrix->stored ? STORED_PAIRS : matrix->started ? EXACT_PAIRS : NO_PAIRS_YET);
    if (matrix->stored) {
        put_store(matrix, scene, sink);
    }
    put(sink, matrix->stats.checked);
}

typedef struct reader {
    const sl_matrix_source *source;
    const sl_scene *scene;
    bool damaged;
    sl_row_part *actors;   /* The schedule's list of new rows gives each index its slot. */
    sl_pair_totals totals; /* These sum the pairs that have been read. */
} reader;

/* Reads a number up to `max`. After any fault, every number is 0. */
static uint64_t get(reader *in, uint64_t max)
{
    uint64_t value = 0;
    in->damaged = in->damaged || !in->source->number(in->source->context, &value) || value > max;
    return in->damaged ? 0 : value;
}

static uint32_t get_u32(reader *in, uint32_t max)
{
    return (uint32_t)get(in, max);
}

static void get_bytes(reader *in, void *bytes, size_t size)
{
    in->damaged = in->damaged || !in->source->bytes(in->source->context, bytes, size);
}

static sightline_status expect(const reader *in, bool condition)
{
    return condition && !in->damaged
               ? SIGHTLINE_OK
               : SL_FAIL(SIGHTLINE_ERROR_DAMAGED, "the bytes are cut short or invalid");
}

static void count_visible(reader *in, uint32_t earlier_index, uint32_t later_index, uint32_t answer)
{
    const sl_actor_columns *columns = &in->scene->columns;
    uint32_t a = in->actors[earlier_index].slot;
    uint32_t b = in->actors[later_index].slot;
    in->totals.hash += sl_pair_hash(columns->identity[a].id, columns->identity[b].id);
    in->totals.visible++;
    in->totals.sightings += (answer & SL_A_SEES_B) != 0 && sl_slot_is_watcher(columns, a);
    in->totals.sightings += (answer & SL_B_SEES_A) != 0 && sl_slot_is_watcher(columns, b);
}

static sightline_status get_options(reader *in, sl_memory *memory, sl_matrix **matrix)
{
    sightline_pair_options options = {.struct_size = sizeof options};
    options.response = get_u32(in, UINT32_MAX);
    options.budget = get(in, UINT64_MAX);
    options.range = (sightline_pair_range)get(in, SIGHTLINE_PAIR_RANGE_ALL);
    options.who = (sightline_pair_who)get(in, SIGHTLINE_PAIR_WHO_WATCHERS);
    options.rules = (sightline_pair_rules)get(in, SIGHTLINE_PAIR_RULES_GAME);
    options.record_size = get_u32(in, SIGHTLINE_MAX_PAIR_RECORD);
    options.overlap = get(in, 1) != 0;
    bool has_line_of_sight = get(in, 1) != 0;
    SL_TRY(expect(in, options.response > 0 || options.budget > 0));
    SL_TRY(sl_matrix_create(memory, &options, in->scene, matrix));
    (*matrix)->needs_no_store &= !has_line_of_sight;
    (*matrix)->has_line_of_sight = has_line_of_sight;
    return SIGHTLINE_OK;
}

/* A matrix has a row for every actor, or none at all if it has not walked yet. */
static sightline_status get_rows(reader *in, sl_matrix *matrix)
{
    sl_schedule *schedule = &matrix->schedule;
    const sl_actors *actors = in->scene->actors;
    uint32_t limit = sl_matrix_actor_limit(matrix);
    uint32_t rows = get_u32(in, limit);
    SL_TRY(expect(in, actors->actor_count <= limit && (rows == 0 || rows == actors->actor_count)));
    if (rows > 0) {
        SL_TRY(sl_schedule_add_rows(schedule, in->scene, in->scene->frame));
    }
    SL_ASSERT(schedule->row_count == rows);
    in->actors = schedule->spawned;
    return SIGHTLINE_OK;
}

static sightline_status get_queue(reader *in, sl_schedule *schedule)
{
    schedule->carry.remainder = get_u32(in, UINT32_MAX);
    schedule->carry.debt = get_u32(in, SIGHTLINE_MAX_ACTORS);
    uint64_t age = in->scene->frame;
    for (uint32_t i = 0; i < schedule->row_count; i++) {
        uint32_t index = get_u32(in, schedule->row_count - 1);
        uint32_t slot = in->actors[index].slot;
        /* The scratch counts how often the row has come, which must be once. */
        SL_TRY(expect(in, schedule->rows[slot].scratch_index++ == 0));
        age = get(in, age);
        bool is_new = get(in, 1) != 0;
        uint32_t pairs = schedule->dense ? index : get_u32(in, SIGHTLINE_MAX_ACTORS);
        sl_schedule_restore_row(schedule, slot, in->scene->frame - age, is_new, pairs);
    }
    return expect(in, true);
}

static sightline_status get_cuts(reader *in, sl_schedule *schedule)
{
    uint32_t rows = schedule->row_count;
    schedule->cursor = get_u32(in, rows > 0 ? schedule->rows[schedule->first].pairs : 0);
    size_t cuts = (size_t)get(in, rows > 0 ? in->source->most : 0);
    SL_TRY(sl_schedule_reserve_cuts(schedule, cuts));
    for (uint64_t last = 0; schedule->end_cut < cuts; schedule->end_cut++) {
        sl_cut *cut = &schedule->cuts[schedule->end_cut];
        cut->frame = in->scene->frame - get(in, in->scene->frame);
        uint32_t index = get_u32(in, rows - 1);
        cut->slot = in->actors[index].slot;
        cut->column = get_u32(in, index);
        SL_TRY(expect(in, cut->frame > last && cut->column > 0));
        last = cut->frame;
    }
    return expect(in, true);
}

static sightline_status get_triangle(reader *in, sl_matrix *matrix)
{
    const sl_triangle *triangle = &matrix->dense.triangle;
    uint32_t rows = matrix->schedule.row_count;
    uint64_t size = (uint64_t)sl_triangle_pairs_before(rows) * triangle->record_size;
    SL_TRY(get_cuts(in, &matrix->schedule));
    SL_TRY(expect(in, sl_triangle_words_before(rows) + size <= in->source->most));
    SL_TRY(sl_dense_add_rows(&matrix->dense, &matrix->schedule));
    for (uint32_t row = 0; row < rows; row++) {
        uint64_t *words = sl_triangle_row(triangle, row);
        for (uint32_t word = 0; word < sl_triangle_row_words(row); word++) {
            words[word] = get(in, UINT64_MAX);
            for (uint32_t bits = sl_triangle_visible(words[word]); bits != 0; bits &= bits - 1) {
                uint32_t column = word * SL_WORD_PAIRS + sl_lowest_bit(bits);
                SL_TRY(expect(in, column < row));
                count_visible(in, column, row, sl_triangle_get(words, column));
            }
        }
    }
    if (size > 0) {
        get_bytes(in, triangle->records, (size_t)size);
    }
    return expect(in, true);
}

static sightline_status get_sparse_row(reader *in, sl_sparse_store *store, uint32_t index)
{
    uint32_t slot = in->actors[index].slot;
    for (uint32_t i = 0, next = 0; i < in->actors[index].end; i++) {
        uint32_t value = get_u32(in, UINT32_MAX);
        uint32_t earlier = next + (value >> 2);
        uint32_t answer = value & SL_BOTH_SEE;
        SL_TRY(expect(in, earlier < index && (answer != 0 || store->record_size > 0)));
        sl_sparse_append(store, in->actors[earlier].slot, slot, answer);
        if (answer != 0) {
            count_visible(in, earlier, index, answer);
        }
        next = earlier + 1;
    }
    sl_sparse_pair pair;
    for (uint32_t cursor = 0;
         store->record_size > 0 && sl_sparse_next(store, slot, &cursor, &pair);) {
        get_bytes(in, pair.record, store->record_size);
    }
    return expect(in, true);
}

static sightline_status get_sparse_rows(reader *in, sl_matrix *matrix)
{
    const sl_schedule *schedule = &matrix->schedule;
    uint64_t total = 0;
    for (uint32_t index = 0; index < schedule->row_count; index++) {
        sl_row_part *part = &in->actors[index];
        part->end = get_u32(in, schedule->rows[part->slot].is_new ? 0 : index);
        total += part->end;
    }
    SL_TRY(expect(in, total * (1 + matrix->sparse.record_size) <= in->source->most));
    SL_TRY(sl_sparse_reserve(&matrix->sparse, schedule, total));
    for (uint32_t index = 0; index < schedule->row_count; index++) {
        SL_TRY(get_sparse_row(in, &matrix->sparse, index));
    }
    return SIGHTLINE_OK;
}

/* A matrix knows the watchers once it has walked, and not before. */
static sightline_status count_watchers(const sl_scene *scene, sl_dispatcher *dispatcher,
                                       sl_matrix *matrix)
{
    SL_TRY(sl_watchers_begin(&matrix->watchers, scene));
    sl_watchers_publish(&matrix->watchers, dispatcher, (sightline_sight_deltas){0});
    return SIGHTLINE_OK;
}

static sightline_status get_store(reader *in, sl_dispatcher *dispatcher, sl_matrix *matrix)
{
    matrix->stored = true;
    sl_schedule *schedule = &matrix->schedule;
    SL_TRY(get_rows(in, matrix));
    SL_TRY(get_queue(in, schedule));
    SL_TRY(schedule->dense ? get_triangle(in, matrix) : get_sparse_rows(in, matrix));
    schedule->spawned_count = 0;
    SL_TRY(schedule->row_count > 0 ? count_watchers(in->scene, dispatcher, matrix) : SIGHTLINE_OK);
    uint64_t possible = schedule->dense
                            ? 0
                            : sl_sparse_possible_deltas(schedule, schedule->totals.pairs,
                                                        matrix->watchers.now.count);
    sl_pair_deltas_restore(&matrix->deltas, in->scene, in->totals, possible);
    return SIGHTLINE_OK;
}

static sightline_status sum_pairs(const sl_scene *scene, sl_dispatcher *dispatcher,
                                  sl_matrix *matrix)
{
    SL_TRY(count_watchers(scene, dispatcher, matrix));
    sl_pair_search search = {
        .options = &matrix->options, .next = scene, .watchers = matrix->watchers.now.count};
    sl_pair_totals totals;
    SL_TRY(sl_pair_changes_find(&search, dispatcher, &totals));
    sl_pair_deltas_restore(&matrix->deltas, scene, totals, 0);
    matrix->stats.pairs = totals.in_range;
    matrix->started = true;
    return SIGHTLINE_OK;
}

static sightline_status get_state(reader *in, sl_dispatcher *dispatcher, sl_matrix *matrix)
{
    uint64_t saved = in->source->format > 1
                         ? get(in, matrix->needs_no_store ? EXACT_PAIRS : STORED_PAIRS)
                         : STORED_PAIRS;
    SL_TRY(expect(in, saved != EXACT_PAIRS || !in->scene->fov->format_1_rules));
    if (saved != NO_PAIRS_YET) {
        SL_TRY(saved == STORED_PAIRS ? get_store(in, dispatcher, matrix)
                                     : sum_pairs(in->scene, dispatcher, matrix));
    }
    sl_matrix_update_stats(matrix, in->scene->frame, get(in, UINT64_MAX));
    return expect(in, true);
}

sightline_status sl_matrix_import(sl_memory *memory, sl_dispatcher *dispatcher,
                                  const sl_scene *scene, const sl_matrix_source *source,
                                  sl_matrix **imported)
{
    reader in = {.source = source, .scene = scene};
    sl_matrix *matrix = NULL;
    SL_TRY(get_options(&in, memory, &matrix));
    sightline_status status = get_state(&in, dispatcher, matrix);
    if (status != SIGHTLINE_OK) {
        sl_matrix_destroy(matrix);
        return status;
    }
    *imported = matrix;
    return SIGHTLINE_OK;
}
