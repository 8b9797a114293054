#include "matrix/schedule.h"

#include "matrix/work_split.h"

#include <string.h>

/* A long slice is read, and sent to the back, in stretches of the queue that are a job each. */
enum { MOST_STRETCHES = 64, SHORTEST_STRETCH = 256, NS_PER_ROW = 3 };

typedef struct stretch {
    uint64_t sum;
    uint32_t living; /* rows */
    uint32_t last;   /* the seat of the last of those */
} stretch;

typedef struct survey {
    const sl_schedule *schedule;
    const sl_roster *roster;
    const uint32_t *pairs; /* by seat, in place of the rows' own; or NULL */
    uint64_t frame;
    uint32_t first, places, jobs;
    stretch stretches[MOST_STRETCHES];
} survey;

void sl_schedule_destroy(sl_schedule *schedule, sl_memory *memory)
{
    sl_release(memory, schedule->rows);
    sl_release(memory, schedule->queue);
    sl_release(memory, schedule->cuts);
}

/* Once what has been dropped outweighs what is left, the rest moves down. */
static void rewind_queue(sl_schedule *schedule)
{
    uint32_t waiting = schedule->tail - schedule->head;
    if (schedule->head > waiting) {
        memmove(schedule->queue, schedule->queue + schedule->head, waiting * sizeof(uint32_t));
        schedule->head = 0;
        schedule->tail = waiting;
    }
    size_t cuts = schedule->end_cut - schedule->first_cut;
    if (schedule->first_cut > cuts) {
        memmove(schedule->cuts, schedule->cuts + schedule->first_cut, cuts * sizeof(sl_cut));
        schedule->first_cut = 0;
        schedule->end_cut = cuts;
    }
}

sightline_status sl_schedule_admit(sl_schedule *schedule, sl_memory *memory,
                                   const sl_roster *roster, uint64_t last_frame, size_t cuts)
{
    rewind_queue(schedule);
    /* What was dropped, what waits, and what goes to the back: each is at most every seat. */
    size_t places = 3 * (size_t)roster->count;
    SL_TRY(sl_grow(memory, SL_MEMORY_PAIRS, roster->count, sizeof(sl_row), &schedule->rows));
    SL_TRY(sl_grow(memory, SL_MEMORY_PAIRS, places, sizeof(uint32_t), &schedule->queue));
    if (schedule->dense) {
        /* A lap has a cut a frame, and a row a few at most unless the pace is very slow. */
        size_t usual = 2 * (size_t)sl_min_u32(schedule->response, roster->count) + 2;
        size_t needed = schedule->end_cut + cuts;
        SL_TRY(sl_grow(memory, SL_MEMORY_PAIRS, needed > usual ? needed : usual, sizeof(sl_cut),
                       &schedule->cuts));
    }
    for (uint32_t seat = roster->settled; seat < roster->count; seat++) {
        schedule->rows[seat] = (sl_row){last_frame, schedule->dense ? seat : 0, true};
        schedule->queue[schedule->tail + seat - roster->settled] = seat;
    }
    return SIGHTLINE_OK;
}

static sl_tally next_tally(const sl_schedule *schedule, const sl_roster *roster)
{
    sl_tally tally = schedule->tally;
    for (uint32_t seat = roster->settled; seat < roster->count; seat++) {
        tally.pairs += schedule->rows[seat].pairs;
        tally.work += sl_row_work(schedule, schedule->rows[seat].pairs);
    }
    for (uint32_t seat = sl_next_leaver(roster, 0); seat < roster->count;
         seat = sl_next_leaver(roster, seat + 1)) {
        tally.pairs -= schedule->rows[seat].pairs;
        tally.work -= sl_row_work(schedule, schedule->rows[seat].pairs);
    }
    return tally;
}

static bool is_due(const sl_schedule *schedule, uint64_t checked, uint64_t frame)
{
    return schedule->budget == 0 && frame - checked >= schedule->response;
}

static const sl_cut *last_due_cut(const sl_schedule *schedule, uint64_t frame)
{
    size_t end = schedule->first_cut;
    while (end < schedule->end_cut && is_due(schedule, schedule->cuts[end].frame, frame)) {
        end++;
    }
    return end > schedule->first_cut ? &schedule->cuts[end - 1] : NULL;
}

static uint64_t take_quota(const sl_schedule *schedule, sl_slice *slice)
{
    if (schedule->budget > 0) {
        return schedule->budget;
    }
    uint64_t owed = slice->tally.work + slice->carry.remainder;
    uint64_t share = owed / schedule->response;
    uint32_t repaid = share < slice->carry.debt ? (uint32_t)share : slice->carry.debt;
    slice->carry = (sl_carry){(uint32_t)(owed % schedule->response), slice->carry.debt - repaid};
    return share - repaid;
}

static bool fits_budget(const sl_schedule *schedule, uint64_t spent, uint32_t work)
{
    return spent == 0 || spent + work <= schedule->budget;
}

static void start_survey(survey *read, const sl_schedule *schedule, const sl_roster *roster,
                         uint64_t frame, const uint32_t *pairs)
{
    read->schedule = schedule;
    read->roster = roster;
    read->pairs = pairs;
    read->frame = frame;
}

static void run_survey(survey *read, sl_dispatcher *dispatcher, uint32_t first, uint32_t places,
                       sl_part_function *job)
{
    read->first = first;
    read->places = places;
    read->jobs = sl_min_u32((places + SHORTEST_STRETCH - 1) / SHORTEST_STRETCH, MOST_STRETCHES);
    (void)sl_run_parts(dispatcher, (uint64_t)places * NS_PER_ROW, read->jobs, job, read);
}

static uint32_t work_of(const survey *read, uint32_t seat)
{
    return sl_row_work(read->schedule,
                       read->pairs ? read->pairs[seat] : read->schedule->rows[seat].pairs);
}

static sightline_status sum_work(void *context, uint32_t job, uint32_t worker)
{
    (void)worker;
    survey *read = context;
    const uint32_t *queue = read->schedule->queue + read->first;
    sl_range places = sl_split_range(read->places, read->jobs, job);
    stretch own = {0, 0, 0};
    for (uint32_t place = places.begin; place < places.end; place++) {
        if (!sl_seat_is_gone(read->roster, queue[place])) {
            own = (stretch){own.sum + work_of(read, queue[place]), own.living + 1, queue[place]};
        }
    }
    read->stretches[job] = own;
    return SIGHTLINE_OK;
}

/* Whether taking rows one by one would take all of these. The queue is in order of age. */
static bool takes_stretch(const survey *read, const stretch *rows, uint64_t spent, uint64_t quota)
{
    return rows->living == 0 || spent + rows->sum < quota ||
           is_due(read->schedule, sl_row_checked(read->schedule, rows->last), read->frame);
}

/* Takes whole stretches before `end` while it can. Returns the work of the last row taken. */
static uint32_t take_stretches(survey *read, sl_dispatcher *dispatcher, uint64_t quota,
                               uint32_t end, sl_slice *slice)
{
    uint64_t waiting = slice->tail - slice->end;
    uint64_t likely =
        quota < slice->tally.work ? waiting * 9 / 8 / (slice->tally.work / (quota + 1)) : waiting;
    uint32_t last = 0;
    while (likely > SHORTEST_STRETCH && slice->end < end) {
        run_survey(read, dispatcher, slice->end, sl_min_u32((uint32_t)likely, end - slice->end),
                   sum_work);
        for (uint32_t job = 0; job < read->jobs; job++) {
            const stretch *rows = &read->stretches[job];
            if (!takes_stretch(read, rows, slice->work, quota)) {
                return last;
            }
            slice->end = read->first + sl_split_range(read->places, read->jobs, job).end;
            slice->work += rows->sum;
            last = rows->living ? work_of(read, rows->last) : last;
        }
    }
    return last;
}

static void take_rows(survey *read, sl_dispatcher *dispatcher, uint32_t end, sl_slice *slice)
{
    const sl_schedule *schedule = read->schedule;
    uint64_t quota = take_quota(schedule, slice);
    uint32_t last = take_stretches(read, dispatcher, quota, end, slice);
    for (; slice->end < end; slice->end++) {
        uint32_t seat = schedule->queue[slice->end];
        if (sl_seat_is_gone(read->roster, seat)) {
            continue;
        }
        uint32_t work = work_of(read, seat);
        bool fits =
            schedule->budget ? fits_budget(schedule, slice->work, work) : slice->work < quota;
        if (!fits && !is_due(schedule, sl_row_checked(schedule, seat), read->frame)) {
            break;
        }
        slice->work += work;
        last = work;
    }
    /* Only rounding is a debt. If all that was due counted, a spike would return every lap. */
    if (schedule->budget == 0 && slice->work > quota) {
        uint64_t debt = slice->carry.debt + slice->work - quota;
        slice->carry.debt = debt < last ? (uint32_t)debt : last;
    }
}

static void take_columns(const sl_schedule *schedule, const sl_roster *roster, uint64_t frame,
                         sl_slice *slice)
{
    const sl_cut *due = last_due_cut(schedule, frame);
    if (due && due->frame > sl_row_checked(schedule, due->seat)) {
        slice->whole = true; /* the start of the first row is due before its end was reached */
        return;
    }
    uint64_t quota = take_quota(schedule, slice);
    for (; slice->end < slice->tail; slice->end++, slice->column = 0) {
        uint32_t seat = schedule->queue[slice->end];
        uint32_t pairs = schedule->rows[seat].pairs;
        uint32_t least = due ? pairs : 0;
        if (due && due->seat == seat) {
            least = due->column;
            due = NULL;
        }
        if (sl_seat_is_gone(roster, seat)) {
            continue;
        }
        uint64_t left = quota > slice->work ? quota - slice->work : 0;
        uint32_t stop = pairs;
        if (left < pairs - slice->column &&
            !is_due(schedule, sl_row_checked(schedule, seat), frame)) {
            stop = sl_max_u32(slice->column + (uint32_t)left, least);
        }
        slice->work += stop - slice->column;
        if (stop < pairs) {
            slice->column = stop;
            return;
        }
    }
}

sl_slice sl_schedule_plan(const sl_schedule *schedule, sl_dispatcher *dispatcher,
                          const sl_roster *roster, uint64_t frame, bool advance)
{
    sl_slice slice = {
        .whole = advance && sl_schedule_is_exact(schedule),
        .end = schedule->head,
        .column = schedule->cursor,
        .tail = schedule->tail + roster->count - roster->settled,
        .tally = next_tally(schedule, roster),
        .carry = schedule->carry,
    };
    while (slice.end < slice.tail && sl_seat_is_gone(roster, schedule->queue[slice.end])) {
        slice.end++;
        slice.column = 0;
    }
    if (advance && !slice.whole && schedule->dense) {
        take_columns(schedule, roster, frame, &slice);
    } else if (advance && !slice.whole) {
        survey read;
        start_survey(&read, schedule, roster, frame, NULL);
        take_rows(&read, dispatcher, slice.tail, &slice);
    }
    if (slice.whole) {
        slice.column = 0;
        slice.work = slice.tally.work;
    }
    return slice;
}

void sl_schedule_trim(const sl_schedule *schedule, sl_dispatcher *dispatcher,
                      const sl_roster *roster, const uint32_t *pairs, sl_slice *slice)
{
    survey read;
    start_survey(&read, schedule, roster, 0, pairs);
    uint32_t end = slice->end;
    slice->end = schedule->head;
    slice->work = 0;
    take_rows(&read, dispatcher, end, slice);
}

/* Drops the cuts that an earlier lap made in this row, up to `column`. */
static void pass_cuts(sl_schedule *schedule, uint32_t seat, uint32_t column)
{
    while (schedule->first_cut < schedule->end_cut) {
        const sl_cut *cut = &schedule->cuts[schedule->first_cut];
        if (cut->seat != seat || cut->column > column ||
            cut->frame > sl_row_checked(schedule, seat)) {
            return;
        }
        schedule->first_cut++;
    }
}

/* Each stretch goes as far behind the tail as it is behind the head. */
static sightline_status finish_rows(void *context, uint32_t job, uint32_t worker)
{
    (void)worker;
    survey *read = context;
    const sl_schedule *schedule = read->schedule;
    const uint32_t *queue = schedule->queue + read->first;
    sl_range places = sl_split_range(read->places, read->jobs, job);
    uint32_t *back = schedule->queue + schedule->tail + places.begin;
    stretch own = {0, 0, 0};
    for (uint32_t place = places.begin; place < places.end; place++) {
        uint32_t seat = queue[place];
        if (!sl_seat_is_gone(read->roster, seat)) {
            sl_row *row = &schedule->rows[seat];
            own.sum += row->pairs;
            row->checked = read->frame;
            row->is_new = false;
            back[own.living++] = seat;
        }
    }
    read->stretches[job] = own;
    return SIGHTLINE_OK;
}

/* Returns the pairs that were left in the rows before `end`. */
static uint64_t send_back(sl_schedule *schedule, sl_dispatcher *dispatcher, const sl_roster *roster,
                          uint32_t end, uint64_t frame)
{
    for (uint32_t place = schedule->head; place < end && schedule->dense; place++) {
        pass_cuts(schedule, schedule->queue[place], UINT32_MAX);
    }
    survey read;
    start_survey(&read, schedule, roster, frame, NULL);
    run_survey(&read, dispatcher, schedule->head, end - schedule->head, finish_rows);
    const uint32_t *back = schedule->queue + schedule->tail;
    uint64_t pairs = 0;
    for (uint32_t job = 0; job < read.jobs; job++) {
        const uint32_t *seats = back + sl_split_range(read.places, read.jobs, job).begin;
        memmove(schedule->queue + schedule->tail, seats,
                read.stretches[job].living * sizeof *seats);
        schedule->tail += read.stretches[job].living;
        pairs += read.stretches[job].sum;
    }
    pairs -= sl_seat_is_gone(roster, schedule->queue[schedule->head]) ? 0 : schedule->cursor;
    schedule->head = end;
    schedule->cursor = 0;
    return pairs;
}

uint64_t sl_schedule_commit(sl_schedule *schedule, sl_dispatcher *dispatcher,
                            const sl_roster *roster, const sl_slice *slice, uint64_t frame)
{
    uint64_t pairs = 0;
    schedule->tail = slice->tail;
    schedule->tally = slice->tally;
    schedule->carry = slice->carry;
    if (schedule->head < slice->end) {
        pairs = send_back(schedule, dispatcher, roster, slice->end, frame);
    }
    if (slice->column > schedule->cursor) {
        uint32_t seat = schedule->queue[schedule->head];
        pairs += slice->column - schedule->cursor;
        pass_cuts(schedule, seat, slice->column);
        schedule->cuts[schedule->end_cut++] = (sl_cut){frame, seat, slice->column};
    }
    schedule->cursor = slice->column;
    if (slice->whole) {
        schedule->swept = frame;
        schedule->first_cut = schedule->end_cut;
        return schedule->tally.pairs;
    }
    return pairs;
}

static void close_cuts(sl_schedule *schedule, const sl_roster *roster)
{
    size_t kept = 0;
    for (size_t i = schedule->first_cut; i < schedule->end_cut; i++) {
        sl_cut cut = schedule->cuts[i];
        if (!sl_seat_is_gone(roster, cut.seat) && roster->renumbered[cut.column] > 0) {
            schedule->cuts[kept++] =
                (sl_cut){cut.frame, roster->renumbered[cut.seat], roster->renumbered[cut.column]};
        }
    }
    schedule->first_cut = 0;
    schedule->end_cut = kept;
}

void sl_schedule_close(sl_schedule *schedule, const sl_roster *roster)
{
    close_cuts(schedule, roster);
    schedule->cursor = roster->renumbered[schedule->cursor];
    uint32_t kept = 0;
    for (uint32_t place = schedule->head; place < schedule->tail; place++) {
        uint32_t seat = schedule->queue[place];
        if (!sl_seat_is_gone(roster, seat)) {
            schedule->queue[kept++] = roster->renumbered[seat];
        }
    }
    schedule->head = 0;
    schedule->tail = kept;
    for (uint32_t seat = 0; seat < roster->count; seat++) {
        if (!sl_seat_is_gone(roster, seat)) {
            schedule->rows[roster->renumbered[seat]] = schedule->rows[seat];
        }
    }
    if (schedule->dense) {
        uint64_t pairs = 0;
        for (uint32_t seat = 0; seat < kept; seat++) {
            schedule->rows[seat].pairs = seat;
            pairs += seat;
        }
        schedule->tally = (sl_tally){pairs, pairs};
    }
}

/* The end of the cuts made before `frame`. */
static size_t cuts_before(const sl_schedule *schedule, uint64_t frame)
{
    size_t low = schedule->first_cut;
    size_t high = schedule->end_cut;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (schedule->cuts[middle].frame < frame) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

bool sl_schedule_when(const sl_schedule *schedule, uint32_t owner, uint32_t elder, uint64_t *frame)
{
    const sl_row *row = &schedule->rows[owner];
    uint64_t finished = sl_row_checked(schedule, owner);
    bool in_this_lap = elder < schedule->cursor && owner == schedule->queue[schedule->head];
    *frame = finished;
    /* The earliest cut of the lap that lies past the pair is the frame that refreshed it. */
    for (size_t end = in_this_lap ? schedule->end_cut : cuts_before(schedule, finished);
         end > schedule->first_cut; end--) {
        const sl_cut *cut = &schedule->cuts[end - 1];
        if (cut->seat != owner || cut->column <= elder || (in_this_lap && cut->frame < finished)) {
            break;
        }
        *frame = cut->frame;
    }
    return in_this_lap || !row->is_new || finished > row->checked;
}

uint64_t sl_schedule_oldest(const sl_schedule *schedule, uint64_t frame)
{
    if (schedule->head == schedule->tail) {
        return 0;
    }
    uint64_t oldest = sl_row_checked(schedule, schedule->queue[schedule->head]);
    if (schedule->first_cut < schedule->end_cut &&
        schedule->cuts[schedule->first_cut].frame < oldest) {
        oldest = schedule->cuts[schedule->first_cut].frame;
    }
    return frame - oldest;
}
