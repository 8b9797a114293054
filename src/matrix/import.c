/* Reading what export.c wrote, and trusting none of it. */
#include "matrix/serialize.h"
#include "matrix/setup.h"
#include "matrix/store.h"

enum { UNREAD = SIGHTLINE_MAX_ACTORS + 1 };

typedef struct reader {
    const sl_matrix_source *source;
    uint64_t frame;
    bool damaged;
} reader;

/* After any fault, every number is 0. */
static uint64_t get(reader *in, uint64_t most)
{
    uint64_t value = 0;
    in->damaged = in->damaged || !in->source->number(in->source->context, &value) || value > most;
    return in->damaged ? 0 : value;
}

static uint32_t get_small(reader *in, uint32_t most)
{
    return (uint32_t)get(in, most);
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

static sightline_status get_options(reader *in, sl_memory *memory, sl_matrix **matrix)
{
    sightline_pair_options options = {.struct_size = sizeof options};
    options.response = get_small(in, UINT32_MAX);
    options.budget = get(in, UINT64_MAX);
    options.range = (sightline_pair_range)get(in, SIGHTLINE_PAIR_RANGE_ALL);
    options.who = (sightline_pair_who)get(in, SIGHTLINE_PAIR_WHO_ENEMIES);
    options.rules = (sightline_pair_rules)get(in, SIGHTLINE_PAIR_RULES_GAME);
    options.record_size = get_small(in, SIGHTLINE_MAX_PAIR_RECORD);
    options.overlap = get(in, 1) != 0;
    bool own_line_of_sight = get(in, 1) != 0;
    SL_TRY(expect(in, options.response > 0 || options.budget > 0));
    SL_TRY(sl_matrix_create(memory, &options, matrix));
    (*matrix)->own_line_of_sight = own_line_of_sight;
    return SIGHTLINE_OK;
}

/* A matrix that has not yet walked has seated nobody. */
static sightline_status get_roster(reader *in, sl_matrix *matrix, const sl_scene *scene)
{
    uint32_t rows = get_small(in, sl_matrix_actor_limit(matrix));
    if (rows > 0) {
        SL_TRY(sl_roster_admit(&matrix->roster, matrix->memory, scene->actors, scene->states));
    }
    SL_TRY(expect(in, rows == matrix->roster.count &&
                          scene->actors->spawn_index_count - scene->actors->spawn_index_gaps <=
                              sl_matrix_actor_limit(matrix)));
    SL_TRY(sl_schedule_admit(&matrix->schedule, matrix->memory, &matrix->roster, in->frame, 0));
    sl_roster_settle(&matrix->roster);
    return SIGHTLINE_OK;
}

static sightline_status get_queue(reader *in, sl_schedule *schedule, uint32_t rows)
{
    schedule->carry.remainder = get_small(in, UINT32_MAX);
    schedule->carry.debt = get_small(in, SIGHTLINE_MAX_ACTORS);
    for (uint32_t seat = 0; seat < rows; seat++) {
        schedule->rows[seat].pairs = UNREAD;
    }
    uint64_t age = in->frame;
    for (; schedule->tail < rows; schedule->tail++) {
        uint32_t seat = get_small(in, rows - 1);
        sl_row *row = &schedule->rows[seat];
        SL_TRY(expect(in, row->pairs == UNREAD));
        age = get(in, age);
        row->checked = in->frame - age;
        row->is_new = get(in, 1) != 0;
        row->pairs = schedule->dense ? seat : get_small(in, SIGHTLINE_MAX_ACTORS);
        schedule->queue[schedule->tail] = seat;
        schedule->tally.pairs += row->pairs;
        schedule->tally.work += sl_row_work(schedule, row->pairs);
    }
    return expect(in, true);
}

static sightline_status get_cuts(reader *in, sl_matrix *matrix)
{
    sl_schedule *schedule = &matrix->schedule;
    uint32_t rows = matrix->roster.count;
    schedule->cursor = get_small(in, rows > 0 ? schedule->queue[0] : 0);
    size_t cuts = get(in, rows > 0 ? in->source->most : 0);
    SL_TRY(sl_schedule_admit(schedule, matrix->memory, &matrix->roster, in->frame, cuts));
    for (uint64_t last = 0; schedule->end_cut < cuts; schedule->end_cut++) {
        sl_cut *cut = &schedule->cuts[schedule->end_cut];
        cut->frame = in->frame - get(in, in->frame);
        cut->seat = get_small(in, rows - 1);
        cut->column = get_small(in, cut->seat);
        SL_TRY(expect(in, cut->frame > last && cut->column > 0));
        last = cut->frame;
    }
    return expect(in, true);
}

static sightline_status get_triangle(reader *in, sl_matrix *matrix)
{
    const sl_seat *seats = matrix->roster.seats;
    uint32_t rows = matrix->roster.count;
    size_t size = sl_dense_pair_offset(rows) * matrix->options.record_size;
    SL_TRY(get_cuts(in, matrix));
    SL_TRY(expect(in, sl_dense_word_offset(rows) + size <= in->source->most));
    SL_TRY(sl_dense_reserve(&matrix->dense, matrix->memory, rows, matrix->options.record_size));
    for (uint32_t owner = 0; owner < rows; owner++) {
        uint64_t *row = sl_dense_row(&matrix->dense, owner);
        for (uint32_t word = 0; word < sl_dense_row_words(owner); word++) {
            row[word] = get(in, UINT64_MAX);
            for (uint32_t bits = sl_dense_visible(row[word]); bits != 0; bits &= bits - 1) {
                uint32_t elder = word * SL_WORD_PAIRS + sl_lowest_bit(bits);
                SL_TRY(expect(in, elder < owner));
                matrix->news.hash += sl_pair_hash(&seats[elder], &seats[owner]);
            }
        }
    }
    if (size > 0) {
        get_bytes(in, matrix->dense.records, size);
    }
    return expect(in, true);
}

static sightline_status keep_promises(sl_shelves *shelves, sl_memory *memory)
{
    for (uint32_t rack = 0; rack < shelves->rack_count; rack++) {
        SL_TRY(sl_shelves_make_room(shelves, memory, rack));
    }
    return SIGHTLINE_OK;
}

static sightline_status get_row(reader *in, sl_matrix *matrix, uint32_t owner)
{
    const sl_roster *roster = &matrix->roster;
    sl_shelves *owned = &matrix->sparse.owned;
    uint32_t slot = sl_slot_at(roster, owner);
    sl_shelf *shelf = &owned->shelves[slot];
    for (uint32_t next = 0; shelf->promised > 0; shelf->promised--) {
        uint32_t value = get_small(in, UINT32_MAX);
        uint32_t elder = next + (value >> 2);
        uint32_t answer = value & SL_ENTRY_ANSWER;
        SL_TRY(expect(in, elder < owner && (answer != 0 || owned->record_size > 0)));
        sl_shelf_entries(owned, slot)[shelf->count++] = sl_entry(elder, answer);
        sl_shelf_promise(&matrix->sparse.listed, sl_slot_at(roster, elder), 1);
        matrix->news.hash +=
            answer ? sl_pair_hash(&roster->seats[elder], &roster->seats[owner]) : 0;
        next = elder + 1;
    }
    if (shelf->count > 0 && owned->record_size > 0) {
        get_bytes(in, sl_shelf_record(owned, slot, 0), shelf->count * owned->record_size);
    }
    return expect(in, true);
}

static sightline_status get_lists(reader *in, sl_matrix *matrix)
{
    const sl_roster *roster = &matrix->roster;
    sl_sparse *sparse = &matrix->sparse;
    SL_TRY(sl_shelves_cover(&sparse->owned, matrix->memory, roster->slots));
    SL_TRY(sl_shelves_cover(&sparse->listed, matrix->memory, roster->slots));
    uint64_t total = 0;
    for (uint32_t seat = 0; seat < roster->count; seat++) {
        uint32_t count = get_small(in, matrix->schedule.rows[seat].is_new ? 0 : seat);
        sl_shelf_promise(&sparse->owned, sl_slot_at(roster, seat), count);
        total += count;
    }
    SL_TRY(expect(in, total * (1 + sparse->owned.record_size) <= in->source->most));
    SL_TRY(keep_promises(&sparse->owned, matrix->memory));
    for (uint32_t seat = 0; seat < roster->count; seat++) {
        SL_TRY(get_row(in, matrix, seat));
    }
    SL_TRY(keep_promises(&sparse->listed, matrix->memory));
    sl_sparse_list_all(sparse, roster);
    return SIGHTLINE_OK;
}

static sightline_status get_state(reader *in, sl_matrix *matrix, const sl_scene *scene)
{
    SL_TRY(get_roster(in, matrix, scene));
    SL_TRY(get_queue(in, &matrix->schedule, matrix->roster.count));
    SL_TRY((matrix->schedule.dense ? get_triangle : get_lists)(in, matrix));
    sl_matrix_sum_up(matrix, scene->frame, get(in, UINT64_MAX));
    return expect(in, true);
}

sightline_status sl_matrix_import(sl_memory *memory, const sl_scene *scene,
                                  const sl_matrix_source *source, sl_matrix **imported)
{
    reader in = {source, scene->frame, false};
    sl_matrix *matrix = NULL;
    SL_TRY(get_options(&in, memory, &matrix));
    sightline_status status = get_state(&in, matrix, scene);
    if (status != SIGHTLINE_OK) {
        sl_matrix_destroy(matrix);
        return status;
    }
    *imported = matrix;
    return SIGHTLINE_OK;
}
