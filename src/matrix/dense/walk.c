/* One step of the triangle: new rows are made beside the old, and replace them when published. */
#include "footprints/viewer.h"
#include "matrix/peers.h"
#include "matrix/store.h"
#include "matrix/work_split.h"

#include <string.h>

enum { NS_PER_PAIR = 120, NS_PER_WORD = 2, NS_PER_BUNDLE = 40000 };

static void stir_changed(sl_matrix *matrix, const sl_scene *scene)
{
    for (uint32_t seat = matrix->roster.settled; seat < matrix->roster.count; seat++) {
        matrix->dense.stirred[seat] = matrix->stamp;
    }
    /* A sweep starts the first row anew, whose answers are then not in order of age. */
    if (matrix->watch.many || sl_has_callbacks(&matrix->options) || scene->edit_count > 0 ||
        (matrix->slice.whole && matrix->schedule.cursor > 0)) {
        matrix->dense.all_stirred = matrix->any_stirred = matrix->stamp;
    } else if (matrix->watch.changed_count > 0) {
        sl_scan scan = sl_scan_all(matrix->watch.changed, matrix->roster.count);
        for (uint32_t seat = 0; sl_scan_next(&scan, &seat);) {
            matrix->dense.stirred[seat] = matrix->stamp;
        }
        matrix->any_stirred = matrix->stamp;
    }
}

static void mark_slice(sl_matrix *matrix)
{
    const sl_schedule *schedule = &matrix->schedule;
    const sl_slice *slice = &matrix->slice;
    bool all = slice->whole && matrix->any_stirred > schedule->swept;
    memset(matrix->dense.taken, all ? 0xFF : 0,
           sl_words_for(matrix->roster.count) * sizeof(uint64_t));
    for (uint32_t place = schedule->head; place < slice->end + (slice->column > 0); place++) {
        sl_bitset_add(matrix->dense.taken, schedule->queue[place]);
    }
}

/* Finds the columns that may change in the rows of actors that have not. */
static void list_busy(sl_matrix *matrix, uint64_t frame)
{
    sl_dense *dense = &matrix->dense;
    const sl_roster *roster = &matrix->roster;
    uint64_t oldest = frame - sl_schedule_oldest(&matrix->schedule, frame);
    dense->recent_count = dense->busy_count = 0;
    if ((matrix->any_stirred <= oldest || dense->all_stirred == matrix->stamp) &&
        roster->leavers == 0) {
        return;
    }
    memset(dense->recent, 0, sl_words_for(roster->count) * sizeof(uint64_t));
    for (uint32_t seat = 0; seat < roster->count; seat++) {
        if (dense->stirred[seat] > oldest) {
            sl_bitset_add(dense->recent, seat);
            dense->recent_count++;
        }
    }
    for (uint32_t word = 0; word < sl_dense_row_words(roster->count); word++) {
        dense->busy[dense->busy_count] = word;
        dense->busy_count +=
            (sl_dense_columns(dense->recent, word) | sl_dense_columns(roster->leaving, word)) != 0;
    }
}

/* The place in its row of one of the words that a piece may change. */
static uint32_t word_of(const sl_dense *dense, const sl_piece *piece, uint32_t index)
{
    return piece->whole ? index : dense->busy[index];
}

static sl_piece piece_of(const sl_matrix *matrix, uint32_t seat)
{
    const sl_schedule *schedule = &matrix->schedule;
    const sl_slice *slice = &matrix->slice;
    sl_piece piece = {.seat = seat, .whole = sl_seat_is_gone(&matrix->roster, seat)};
    if (!sl_bitset_has(matrix->dense.taken, seat) || piece.whole) {
        return piece;
    }
    piece.from = !slice->whole && seat == schedule->queue[schedule->head] ? schedule->cursor : 0;
    piece.to = slice->column > 0 && seat == schedule->queue[slice->end] ? slice->column : seat;
    sl_schedule_when(schedule, seat, piece.from, &piece.since);
    if (matrix->any_stirred <= piece.since) {
        piece.to = piece.from;
    }
    piece.whole =
        matrix->dense.all_stirred > piece.since || matrix->dense.stirred[seat] > piece.since;
    return piece;
}

/* Returns an estimate of the nanoseconds that the pieces will take. */
static uint64_t list_pieces(sl_matrix *matrix)
{
    sl_dense *dense = &matrix->dense;
    uint32_t end = matrix->roster.count;
    uint32_t first_leaver = sl_next_leaver(&matrix->roster, 0);
    uint32_t count = 0;
    uint32_t busy = 0;
    uint64_t total = 0;
    uint64_t bundle_end = 0;
    dense->bundle_count = 0;
    dense->nanoseconds = 0;
    for (uint32_t seat = sl_next_set(dense->taken, 0, first_leaver); seat < end;
         seat = sl_next_set(dense->taken, seat + 1, sl_max_u32(first_leaver, seat + 1))) {
        sl_piece piece = piece_of(matrix, seat);
        while (busy < dense->busy_count && dense->busy[busy] < sl_dense_row_words(seat)) {
            busy++;
        }
        piece.count = piece.whole ? sl_dense_row_words(seat) : busy;
        if (piece.count == 0 || (piece.from == piece.to && seat < first_leaver)) {
            continue;
        }
        if (total >= bundle_end) {
            dense->bundles[dense->bundle_count++].first = count;
            bundle_end = total + NS_PER_BUNDLE;
        }
        dense->pieces[count++] = piece;
        dense->bundles[dense->bundle_count - 1].end = count;
        uint32_t pairs =
            sl_min_u32(piece.to - piece.from, piece.whole ? seat : dense->recent_count);
        dense->nanoseconds += (uint64_t)piece.count * NS_PER_WORD;
        total += pairs * NS_PER_PAIR + piece.count * NS_PER_WORD;
    }
    return total;
}

static uint32_t judge(const sl_walk *walk, uint32_t elder, uint32_t owner)
{
    const sightline_pair_options *options = &walk->matrix->options;
    uint32_t in_range = sl_judge_range(options, walk->scene, elder, owner);
    return in_range ? sl_judge_sight(options, walk->scene, elder, owner, in_range) : 0;
}

/* What a row's owner needs to answer its peers with one look each. */
typedef struct lookout {
    const sl_stance *stance;
    uint32_t peerage;
    sl_viewer viewer;
} lookout;

static lookout lookout_of(const sl_walk *walk, uint32_t owner)
{
    const sl_scene *scene = walk->scene;
    lookout own = {&walk->matrix->watch.stances[owner], SL_PEERLESS, {0}};
    if (walk->matrix->options.rules == SIGHTLINE_PAIR_RULES_SIGHT &&
        sl_has_footprint(&scene->states[owner])) {
        own.peerage = sl_peerage(scene->fov, own.stance);
        own.viewer = sl_viewer_of(scene->states, owner, &scene->actors->grid, 0);
        own.viewer.reach = INT32_MAX;
    }
    return own;
}

static uint32_t judge_from(const sl_walk *walk, const lookout *own, uint32_t elder, uint32_t owner)
{
    const sl_scene *scene = walk->scene;
    const sl_stance *other = &walk->matrix->watch.stances[elder];
    if (own->peerage == SL_PEERLESS || other->flags == 0 ||
        sl_peerage(scene->fov, other) != own->peerage) {
        return judge(walk, elder, owner);
    }
    if (walk->matrix->options.who == SIGHTLINE_PAIR_WHO_ENEMIES &&
        !sl_are_enemies(own->stance->team, other->team)) {
        return 0;
    }
    int32_t dx = other->x - own->stance->x;
    int32_t dy = other->y - own->stance->y;
    bool clear = dx * dx + dy * dy <= own->stance->reach
                     ? sl_footprint_has(&scene->footprints[owner], other->x, other->y)
                     : sl_fov_sees_cell(scene->fov, &own->viewer, other->x, other->y);
    return (uint32_t)clear * (other->reach >= 0 ? SL_BOTH_SEE : SL_OWNER_SEES);
}

/* The columns of a word that the piece refreshes, as bits. */
static uint32_t columns_in(const sl_piece *piece, uint32_t word)
{
    uint32_t first = word * SL_WORD_PAIRS;
    uint32_t from = sl_min_u32(sl_max_u32(piece->from, first) - first, SL_WORD_PAIRS);
    uint32_t to = sl_min_u32(sl_max_u32(piece->to, first) - first, SL_WORD_PAIRS);
    return (uint32_t)(sl_bit(to) - sl_bit(from));
}

static void refresh_by_rules(const sl_walk *walk, const sl_piece *piece)
{
    const sl_matrix *matrix = walk->matrix;
    const sl_dense *dense = &matrix->dense;
    uint32_t owner = sl_slot_at(&matrix->roster, piece->seat);
    lookout own = lookout_of(walk, owner);
    for (uint32_t i = 0; i < piece->count; i++) {
        uint32_t word = word_of(dense, piece, i);
        uint32_t bits = piece->whole ? UINT32_MAX : sl_dense_columns(dense->recent, word);
        for (bits &= columns_in(piece, word); bits != 0; bits &= bits - 1) {
            uint32_t column = word * SL_WORD_PAIRS + sl_lowest_bit(bits);
            if (piece->whole || dense->stirred[column] > piece->since) {
                sl_dense_put(&piece->words[i], sl_lowest_bit(bits),
                             judge_from(walk, &own, sl_slot_at(&matrix->roster, column), owner));
            }
        }
    }
}

/* With callbacks every piece is whole. */
static void refresh_by_callbacks(const sl_walk *walk, const sl_piece *piece, uint32_t worker)
{
    const sl_matrix *matrix = walk->matrix;
    const sl_actor_state *states = walk->scene->states;
    size_t size = matrix->options.record_size;
    uint32_t owner = sl_slot_at(&matrix->roster, piece->seat);
    sl_batch batch;
    sl_batch_start(&batch, &matrix->options, walk->scene, worker);
    for (uint32_t first = piece->from; first < piece->to; first += SL_BATCH_PAIRS) {
        uint32_t answers[SL_BATCH_PAIRS] = {0};
        uint32_t count = sl_min_u32(piece->to - first, SL_BATCH_PAIRS);
        for (uint32_t i = 0; i < count; i++) {
            uint32_t elder = sl_slot_at(&matrix->roster, first + i);
            char *record = size ? piece->records + (first + i - piece->from) * size : NULL;
            if (sl_is_actor(&states[elder]) &&
                sl_pair_is_kept(&matrix->options, &states[elder], &states[owner])) {
                answers[i] = judge(walk, elder, owner);
                sl_batch_add(&batch, elder, owner, &answers[i], record);
            } else if (record) {
                memset(record, 0, size);
            }
        }
        sl_batch_flush(&batch);
        for (uint32_t i = 0; i < count; i++) {
            sl_dense_put(piece->words, first + i, answers[i]);
        }
    }
}

static sightline_status refresh(const sl_walk *walk, sl_piece *piece, sl_purse *purse,
                                uint32_t worker)
{
    const sl_matrix *matrix = walk->matrix;
    size_t size = matrix->options.record_size;
    const uint64_t *old = sl_dense_row(&matrix->dense, piece->seat);
    void *copy = NULL;
    SL_TRY(sl_purse_take(purse, piece->count * sizeof(uint64_t), &copy));
    piece->words = copy;
    for (uint32_t i = 0; i < piece->count; i++) {
        piece->words[i] = old[word_of(&matrix->dense, piece, i)];
    }
    if (size > 0) {
        size_t bytes = (piece->to - piece->from) * size;
        SL_TRY(sl_purse_take(purse, bytes, &copy));
        piece->records =
            memcpy(copy, sl_dense_record(&matrix->dense, size, piece->seat, piece->from), bytes);
    }
    if (sl_has_callbacks(&matrix->options)) {
        refresh_by_callbacks(walk, piece, worker);
    } else {
        refresh_by_rules(walk, piece);
    }
    return SIGHTLINE_OK;
}

/* Which pairs of a word become visible, and which cease to be. */
typedef struct flips {
    uint32_t shown, hidden;
} flips;

static flips flips_of(const sl_roster *roster, const sl_piece *piece, const uint64_t *old,
                      uint32_t index, uint32_t word)
{
    uint32_t before = sl_dense_visible(old[word]);
    uint32_t after = piece->words ? sl_dense_visible(piece->words[index]) : before;
    after &= sl_seat_is_gone(roster, piece->seat) ? 0 : ~sl_dense_columns(roster->leaving, word);
    return (flips){after & ~before, before & ~after};
}

static sightline_status walk_bundle(void *context, uint32_t job, uint32_t worker)
{
    const sl_walk *walk = context;
    sl_matrix *matrix = walk->matrix;
    sl_bundle *bundle = &matrix->dense.bundles[job];
    sl_purse purse = {.arena = &matrix->arena};
    sl_news_count count = {0, 0};
    for (uint32_t i = bundle->first; i < bundle->end; i++) {
        sl_piece *piece = &matrix->dense.pieces[i];
        if (piece->from < piece->to) {
            SL_TRY(refresh(walk, piece, &purse, worker));
        }
        const uint64_t *old = sl_dense_row(&matrix->dense, piece->seat);
        for (uint32_t j = 0; j < piece->count; j++) {
            flips flipped =
                flips_of(&matrix->roster, piece, old, j, word_of(&matrix->dense, piece, j));
            if ((flipped.shown | flipped.hidden) != 0) {
                count.shown += sl_count_bits(flipped.shown);
                count.hidden += sl_count_bits(flipped.hidden);
            }
        }
    }
    bundle->count = count;
    return SIGHTLINE_OK;
}

sightline_status sl_dense_walk(sl_walk *walk, bool advance)
{
    sl_matrix *matrix = walk->matrix;
    sl_dense *dense = &matrix->dense;
    SL_TRY(sl_dense_reserve(dense, matrix->memory, matrix->roster.count + 1,
                            matrix->options.record_size));
    matrix->slice = sl_schedule_plan(&matrix->schedule, walk->dispatcher, &matrix->roster,
                                     walk->scene->frame, advance);
    stir_changed(matrix, walk->scene);
    mark_slice(matrix);
    list_busy(matrix, matrix->stamp - 1);
    uint64_t nanoseconds = list_pieces(matrix);
    SL_TRY(sl_run_parts(walk->dispatcher, nanoseconds, dense->bundle_count, walk_bundle, walk));
    for (uint32_t i = 0; i < dense->bundle_count; i++) {
        dense->bundles[i].before = sl_news_add(&matrix->news, dense->bundles[i].count);
    }
    return sl_news_reserve(&matrix->news, matrix->memory);
}

static void publish_piece(const sl_matrix *matrix, const sl_piece *piece, sl_pen *pen)
{
    const sl_seat *owner = &matrix->roster.seats[piece->seat];
    uint64_t *row = sl_dense_row(&matrix->dense, piece->seat);
    for (uint32_t i = 0; i < piece->count; i++) {
        uint32_t word = word_of(&matrix->dense, piece, i);
        const sl_seat *elders = &matrix->roster.seats[word * SL_WORD_PAIRS];
        flips flipped = flips_of(&matrix->roster, piece, row, i, word);
        for (; flipped.shown != 0; flipped.shown &= flipped.shown - 1) {
            sl_pen_show(pen, &elders[sl_lowest_bit(flipped.shown)], owner);
        }
        for (; flipped.hidden != 0; flipped.hidden &= flipped.hidden - 1) {
            sl_pen_hide(pen, &elders[sl_lowest_bit(flipped.hidden)], owner);
        }
        if (piece->words) {
            row[word] = piece->words[i];
        }
    }
    if (piece->records) {
        size_t size = matrix->options.record_size;
        memcpy(sl_dense_record(&matrix->dense, size, piece->seat, piece->from), piece->records,
               (piece->to - piece->from) * size);
    }
}

static sightline_status publish_bundle(void *context, uint32_t job, uint32_t worker)
{
    (void)worker;
    sl_matrix *matrix = context;
    const sl_bundle *bundle = &matrix->dense.bundles[job];
    sl_pen pen = sl_news_pen(&matrix->news, bundle->before);
    for (uint32_t i = bundle->first; i < bundle->end; i++) {
        publish_piece(matrix, &matrix->dense.pieces[i], &pen);
    }
    sl_news_return(&matrix->news, &pen);
    return SIGHTLINE_OK;
}

void sl_dense_publish(sl_walk *walk)
{
    sl_matrix *matrix = walk->matrix;
    uint64_t deltas = matrix->news.count.shown + matrix->news.count.hidden;
    (void)sl_run_parts(walk->dispatcher, matrix->dense.nanoseconds + deltas * 5,
                       matrix->dense.bundle_count, publish_bundle, matrix);
}
