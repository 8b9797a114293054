/* Writing the stream of state.h. Seats are numbered without their gaps, and frames as ages. */
#include "matrix/serialize.h"
#include "matrix/store.h"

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
    put(sink, matrix->own_line_of_sight);
}

static void put_schedule(const sl_matrix *matrix, uint64_t frame, const sl_matrix_sink *sink)
{
    const sl_schedule *schedule = &matrix->schedule;
    const sl_roster *roster = &matrix->roster;
    put(sink, schedule->carry.remainder);
    put(sink, schedule->carry.debt);
    for (uint32_t place = schedule->head; place < schedule->tail; place++) {
        uint32_t seat = schedule->queue[place];
        if (sl_seat_is_gone(roster, seat)) {
            continue;
        }
        const sl_row *row = &schedule->rows[seat];
        put(sink, roster->renumbered[seat]);
        put(sink, frame - sl_row_checked(schedule, seat));
        put(sink, row->is_new && row->checked >= schedule->swept);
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
        put(sink, schedule->cuts[i].seat);
        put(sink, schedule->cuts[i].column);
    }
}

static void put_triangle(const sl_matrix *matrix, const sl_matrix_sink *sink)
{
    uint32_t rows = matrix->roster.count;
    for (size_t word = 0; word < sl_dense_word_offset(rows); word++) {
        put(sink, matrix->dense.words[word]);
    }
    size_t size = sl_dense_pair_offset(rows) * matrix->options.record_size;
    if (size > 0) {
        sink->bytes(sink->context, matrix->dense.records, size);
    }
}

/* Each entry is the seats skipped since the last one, above the answer. */
static void put_row(const sl_matrix *matrix, uint32_t slot, const sl_matrix_sink *sink)
{
    const sl_shelves *owned = &matrix->sparse.owned;
    const uint32_t *entries = sl_shelf_entries(owned, slot);
    uint32_t count = owned->shelves[slot].count;
    for (uint32_t i = 0, next = 0; i < count; i++) {
        uint32_t elder = matrix->roster.renumbered[sl_entry_seat(entries[i])];
        put(sink, (elder - next) << 2 | (entries[i] & SL_ENTRY_ANSWER));
        next = elder + 1;
    }
    if (count > 0 && owned->record_size > 0) {
        sink->bytes(sink->context, sl_shelf_record(owned, slot, 0), count * owned->record_size);
    }
}

static void put_lists(const sl_matrix *matrix, const sl_matrix_sink *sink)
{
    const sl_roster *roster = &matrix->roster;
    for (uint32_t seat = 0; seat < roster->count; seat++) {
        if (!sl_seat_is_gone(roster, seat)) {
            put(sink, matrix->sparse.owned.shelves[sl_slot_at(roster, seat)].count);
        }
    }
    for (uint32_t seat = 0; seat < roster->count; seat++) {
        if (!sl_seat_is_gone(roster, seat)) {
            put_row(matrix, sl_slot_at(roster, seat), sink);
        }
    }
}

void sl_matrix_export(const sl_matrix *matrix, const sl_scene *scene, const sl_matrix_sink *sink)
{
    const sl_roster *roster = &matrix->roster;
    put_options(matrix, sink);
    put(sink, roster->count - roster->vacancies);
    if (roster->count > 0) {
        sl_roster_renumber(roster, roster->renumbered);
    }
    put_schedule(matrix, scene->frame, sink);
    (matrix->schedule.dense ? put_triangle : put_lists)(matrix, sink);
    put(sink, matrix->stats.checked);
}
