#include "matrix/schedule.h"

#include "platform/atomic.h"

#include <string.h>

enum { DIRTY_WORDS_PER_JOB = 64 };

sl_schedule sl_schedule_create(sl_memory *memory, bool dense)
{
    return (sl_schedule){.memory = memory, .dense = dense, .first = SL_NO_SLOT, .last = SL_NO_SLOT};
}

void sl_schedule_destroy(sl_schedule *schedule)
{
    sl_release(schedule->memory, schedule->rows);
    sl_release(schedule->memory, schedule->cuts);
    sl_release(schedule->memory, schedule->spawned);
    sl_release(schedule->memory, schedule->removed);
    sl_release(schedule->memory, schedule->slice.parts);
}

void sl_schedule_set_pace(sl_schedule *schedule, uint32_t response, uint64_t budget)
{
    if (response != schedule->response || budget != schedule->budget) {
        schedule->carry = (sl_carry){0, 0};
    }
    schedule->response = response;
    schedule->budget = budget;
}

uint64_t sl_schedule_response(const sl_schedule *schedule)
{
    if (schedule->budget == 0) {
        return schedule->response;
    }
    return schedule->totals.work > 0 ? (schedule->totals.work - 1) / schedule->budget + 1 : 1;
}

static void push_back(sl_schedule *schedule, uint32_t slot)
{
    sl_row *rows = schedule->rows;
    rows[slot].previous = schedule->last;
    rows[slot].next = SL_NO_SLOT;
    *(schedule->last == SL_NO_SLOT ? &schedule->first : &rows[schedule->last].next) = slot;
    schedule->last = slot;
}

static void unlink_row(sl_schedule *schedule, uint32_t slot)
{
    sl_row *rows = schedule->rows;
    sl_row row = rows[slot];
    *(row.previous == SL_NO_SLOT ? &schedule->first : &rows[row.previous].next) = row.next;
    *(row.next == SL_NO_SLOT ? &schedule->last : &rows[row.next].previous) = row.previous;
}

static void delete_row(sl_schedule *schedule, uint32_t slot)
{
    unlink_row(schedule, slot);
    schedule->rows[slot] = (sl_row){0};
    schedule->row_count--;
}

static uint32_t work_of(const sl_schedule *schedule, uint32_t pairs)
{
    return pairs == 0 && !schedule->dense ? 1 : pairs;
}

static void add_to_totals(const sl_schedule *schedule, sl_row_totals *totals, uint32_t pairs)
{
    totals->pairs += pairs;
    totals->work += work_of(schedule, pairs);
}

static void subtract_from_totals(const sl_schedule *schedule, sl_row_totals *totals, uint32_t pairs)
{
    totals->pairs -= pairs;
    totals->work -= work_of(schedule, pairs);
}

sightline_status sl_schedule_reserve_cuts(sl_schedule *schedule, size_t count)
{
    size_t kept = schedule->end_cut - schedule->first_cut;
    if (schedule->first_cut > kept) {
        memmove(schedule->cuts, schedule->cuts + schedule->first_cut, kept * sizeof(sl_cut));
        schedule->first_cut = 0;
        schedule->end_cut = kept;
    }
    /* A cycle has at most one cut a frame, and as many passed ones may wait to be overwritten. */
    size_t usual = 2 * (size_t)sl_min_u32(schedule->response, schedule->row_count) + 2;
    size_t needed = schedule->end_cut + count;
    return sl_grow(schedule->memory, SL_MEMORY_PAIRS, needed > usual ? needed : usual,
                   sizeof(sl_cut), &schedule->cuts);
}

static bool is_living_actor(const sl_scene *scene, uint32_t slot)
{
    sl_actor_state actor = sl_scene_actor(scene, slot);
    return sl_is_actor(&actor);
}

/* The actors without a row are those after the last one that has a row. */
sightline_status sl_schedule_add_rows(sl_schedule *schedule, const sl_scene *scene,
                                      uint64_t last_frame)
{
    const sl_actors *actors = scene->actors;
    sl_memory *memory = schedule->memory;
    uint32_t index = actors->spawn_index_count;
    size_t count = 0;
    for (; index > 0 && !sl_schedule_has_row(schedule, actors->by_spawn_index[index - 1]);
         index--) {
        uint32_t slot = actors->by_spawn_index[index - 1];
        count += slot != SL_NO_SLOT && is_living_actor(scene, slot);
    }
    if (count == 0) {
        return SIGHTLINE_OK;
    }
    size_t rows = schedule->row_count + count;
    SL_TRY(sl_grow(memory, SL_MEMORY_PAIRS, actors->slots, sizeof(sl_row), &schedule->rows));
    SL_TRY(sl_grow(memory, SL_MEMORY_PAIRS, count, sizeof(sl_row_part), &schedule->spawned));
    SL_TRY(sl_grow(memory, SL_MEMORY_PAIRS, rows, sizeof(uint32_t), &schedule->removed));
    SL_TRY(sl_grow(memory, SL_MEMORY_PAIRS, rows, sizeof(sl_row_part), &schedule->slice.parts));
    schedule->slots = actors->slots;
    for (; index < actors->spawn_index_count; index++) {
        uint32_t slot = actors->by_spawn_index[index];
        if (slot != SL_NO_SLOT && is_living_actor(scene, slot)) {
            uint32_t pairs = schedule->dense ? schedule->row_count : 0;
            schedule->rows[slot] =
                (sl_row){.checked = last_frame, .pairs = pairs, .exists = true, .is_new = true};
            push_back(schedule, slot);
            schedule->row_count++;
            schedule->spawned[schedule->spawned_count++] = (sl_row_part){slot, 0, pairs};
        }
    }
    return SIGHTLINE_OK;
}

typedef struct removal_search {
    sl_schedule *schedule;
    const sl_scene *scene;
} removal_search;

static sightline_status find_removed_job(void *context, sl_job job)
{
    const removal_search *search = context;
    sl_schedule *schedule = search->schedule;
    sl_scan scan = sl_scan_words(search->scene->actors->edited, job.range);
    for (uint32_t slot = 0; sl_scan_next(&scan, &slot);) {
        if (!is_living_actor(search->scene, slot) && sl_schedule_has_row(schedule, slot)) {
            schedule->rows[slot].removed = true;
            schedule->removed[ck_pr_faa_32(&schedule->removed_count, 1)] = slot;
        }
    }
    return SIGHTLINE_OK;
}

sightline_status sl_schedule_begin(sl_schedule *schedule, sl_dispatcher *dispatcher,
                                   const sl_scene *scene, uint64_t last_frame)
{
    SL_ASSERT(schedule->spawned_count == 0 && schedule->removed_count == 0);
    SL_TRY(sl_schedule_add_rows(schedule, scene, last_frame));
    SL_TRY(schedule->dense ? sl_schedule_reserve_cuts(schedule, 1) : SIGHTLINE_OK);
    uint32_t words = (uint32_t)sl_words_for(schedule->slots);
    uint32_t dirty_words = 0;
    for (uint32_t word = 0; word < words; word++) {
        dirty_words += scene->actors->edited[word] != 0;
    }
    return sl_parallel_for(dispatcher, "find removed rows", dirty_words > 0 ? words : 0,
                           sl_grain_for(dispatcher, words, dirty_words, DIRTY_WORDS_PER_JOB),
                           find_removed_job, &(removal_search){schedule, scene});
}

static bool is_due(const sl_schedule *schedule, uint64_t checked, uint64_t frame)
{
    return schedule->budget == 0 && frame - checked >= schedule->response;
}

/* Returns this frame's share of the work, and updates the slice's carry. */
static uint64_t take_quota(sl_schedule *schedule, uint64_t total_work)
{
    if (schedule->budget > 0) {
        return schedule->budget;
    }
    sl_carry *carry = &schedule->slice.carry;
    uint64_t owed = total_work + carry->remainder;
    uint64_t share = owed / schedule->response;
    uint32_t repaid = share < carry->debt ? (uint32_t)share : carry->debt;
    *carry = (sl_carry){(uint32_t)(owed % schedule->response), carry->debt - repaid};
    return share - repaid;
}

static bool fits_budget(const sl_schedule *schedule, uint64_t spent, uint32_t work)
{
    return spent == 0 || spent + work <= schedule->budget;
}

static void take(sl_schedule *schedule, uint32_t slot, uint32_t begin, uint32_t end)
{
    schedule->slice.parts[schedule->slice.count++] = (sl_row_part){slot, begin, end};
}

static void take_all(sl_schedule *schedule)
{
    schedule->slice.whole = true;
    for (uint32_t slot = schedule->first; slot != SL_NO_SLOT; slot = schedule->rows[slot].next) {
        if (!schedule->rows[slot].removed) {
            take(schedule, slot, 0, schedule->rows[slot].pairs);
        }
    }
}

static void take_sparse_rows(sl_schedule *schedule, uint64_t frame, uint64_t total_work)
{
    uint64_t quota = take_quota(schedule, total_work);
    uint64_t spent = 0;
    uint32_t last_work = 0;
    for (uint32_t slot = schedule->first; slot != SL_NO_SLOT; slot = schedule->rows[slot].next) {
        const sl_row *row = &schedule->rows[slot];
        if (row->removed) {
            continue;
        }
        uint32_t work = work_of(schedule, row->pairs);
        bool fits = schedule->budget > 0 ? fits_budget(schedule, spent, work) : spent < quota;
        if (!fits && !is_due(schedule, row->checked, frame)) {
            break;
        }
        take(schedule, slot, 0, row->pairs);
        spent += work;
        last_work = work;
    }
    /* Only the overshoot of one row is a debt. If all that was due counted, one busy frame would
     * return in every cycle. */
    if (schedule->budget == 0 && spent > quota) {
        uint64_t debt = schedule->slice.carry.debt + spent - quota;
        schedule->slice.carry.debt = debt < last_work ? (uint32_t)debt : last_work;
    }
}

static const sl_cut *last_due_cut(const sl_schedule *schedule, uint64_t frame)
{
    size_t end = schedule->first_cut;
    while (end < schedule->end_cut && is_due(schedule, schedule->cuts[end].frame, frame)) {
        end++;
    }
    return end > schedule->first_cut ? &schedule->cuts[end - 1] : NULL;
}

/* The slice goes at least as far as the last cut that is due. */
static void take_dense_columns(sl_schedule *schedule, uint64_t frame, uint64_t total_work)
{
    const sl_cut *due = last_due_cut(schedule, frame);
    if (due && due->frame > schedule->rows[due->slot].checked) {
        /* The start of the first row is due again, and its end has not been reached yet. */
        take_all(schedule);
        return;
    }
    uint64_t left = take_quota(schedule, total_work);
    for (uint32_t slot = schedule->first; slot != SL_NO_SLOT; slot = schedule->rows[slot].next) {
        const sl_row *row = &schedule->rows[slot];
        uint32_t begin = slot == schedule->first ? schedule->cursor : 0;
        uint32_t least = due ? row->pairs : 0;
        if (due && due->slot == slot) {
            least = due->column;
            due = NULL;
        }
        if (row->removed) {
            continue;
        }
        uint32_t end = row->pairs;
        if (left < end - begin && !is_due(schedule, row->checked, frame)) {
            end = sl_max_u32(begin + (uint32_t)left, least);
        }
        if (end > begin || end == row->pairs) {
            take(schedule, slot, begin, end);
            schedule->slice.stops_in_row = end < row->pairs;
        }
        if (end < row->pairs) {
            return;
        }
        left -= left < end - begin ? left : end - begin;
    }
}

void sl_schedule_plan(sl_schedule *schedule, uint64_t frame, bool advance)
{
    schedule->slice = (sl_slice){.parts = schedule->slice.parts, .carry = schedule->carry};
    for (uint32_t i = 0; i < schedule->spawned_count; i++) {
        schedule->rows[schedule->spawned[i].slot].pairs = schedule->spawned[i].end;
    }
    if (!advance) {
        return;
    }
    if (sl_schedule_is_exact(schedule)) {
        take_all(schedule);
    } else if (schedule->dense) {
        take_dense_columns(schedule, frame, sl_schedule_next_totals(schedule).work);
    } else {
        take_sparse_rows(schedule, frame, sl_schedule_next_totals(schedule).work);
    }
}

void sl_schedule_trim(sl_schedule *schedule)
{
    SL_ASSERT(!schedule->dense && schedule->budget > 0);
    sl_slice *slice = &schedule->slice;
    uint64_t spent = 0;
    for (uint32_t i = 0; i < slice->count; i++) {
        uint32_t work = work_of(schedule, slice->parts[i].end);
        if (!fits_budget(schedule, spent, work)) {
            slice->count = i;
            return;
        }
        spent += work;
    }
}

void sl_schedule_index_slice(sl_schedule *schedule)
{
    for (uint32_t i = 0; i < schedule->slice.count; i++) {
        schedule->rows[schedule->slice.parts[i].slot].scratch_index = i;
    }
}

/* A row outside the slice has any index, so the part's slot must confirm it. */
bool sl_schedule_slice_has(const sl_schedule *schedule, uint32_t slot, uint32_t column)
{
    uint32_t index = schedule->rows[slot].scratch_index;
    if (index >= schedule->slice.count || schedule->slice.parts[index].slot != slot) {
        return false;
    }
    sl_row_part part = schedule->slice.parts[index];
    return !schedule->dense || (column >= part.begin && column < part.end);
}

sl_row_totals sl_schedule_next_totals(const sl_schedule *schedule)
{
    sl_row_totals totals = schedule->totals;
    for (uint32_t i = 0; i < schedule->spawned_count; i++) {
        add_to_totals(schedule, &totals, schedule->rows[schedule->spawned[i].slot].pairs);
    }
    for (uint32_t i = 0; i < schedule->removed_count; i++) {
        subtract_from_totals(schedule, &totals, schedule->rows[schedule->removed[i]].pairs);
    }
    for (uint32_t i = 0; i < schedule->slice.count && !schedule->dense; i++) {
        sl_row_part part = schedule->slice.parts[i];
        subtract_from_totals(schedule, &totals, schedule->rows[part.slot].pairs);
        add_to_totals(schedule, &totals, part.end);
    }
    return totals;
}

static void delete_removed_rows(sl_schedule *schedule)
{
    size_t kept = schedule->first_cut;
    for (size_t i = kept; i < schedule->end_cut; i++) {
        if (!schedule->rows[schedule->cuts[i].slot].removed) {
            schedule->cuts[kept++] = schedule->cuts[i];
        }
    }
    schedule->end_cut = kept;
    schedule->cursor = schedule->rows[schedule->first].removed ? 0 : schedule->cursor;
    for (uint32_t i = 0; i < schedule->removed_count; i++) {
        delete_row(schedule, schedule->removed[i]);
    }
}

/* Drops the cuts that the last cycle made in this row, up to that column. */
static void pass_cuts(sl_schedule *schedule, uint32_t slot, uint32_t column)
{
    for (; schedule->first_cut < schedule->end_cut; schedule->first_cut++) {
        const sl_cut *cut = &schedule->cuts[schedule->first_cut];
        if (cut->slot != slot || cut->column > column ||
            cut->frame > schedule->rows[slot].checked) {
            return;
        }
    }
}

uint64_t sl_schedule_commit(sl_schedule *schedule, uint64_t frame)
{
    const sl_slice *slice = &schedule->slice;
    schedule->totals = sl_schedule_next_totals(schedule);
    schedule->carry = slice->carry;
    if (schedule->removed_count > 0) {
        delete_removed_rows(schedule);
    }
    uint64_t pairs = 0;
    for (uint32_t i = 0; i < slice->count; i++) {
        sl_row_part part = slice->parts[i];
        SL_ASSERT(part.slot == schedule->first);
        pairs += part.end - part.begin;
        pass_cuts(schedule, part.slot, part.end);
        if (slice->stops_in_row && i + 1 == slice->count) {
            schedule->cuts[schedule->end_cut++] = (sl_cut){frame, part.slot, part.end};
            schedule->cursor = part.end;
        } else {
            sl_row *row = &schedule->rows[part.slot];
            row->checked = frame;
            row->pairs = part.end;
            row->is_new = false;
            unlink_row(schedule, part.slot);
            push_back(schedule, part.slot);
            schedule->cursor = 0;
        }
    }
    schedule->first_cut = slice->whole ? schedule->end_cut : schedule->first_cut;
    schedule->spawned_count = 0;
    schedule->removed_count = 0;
    return pairs;
}

void sl_schedule_roll_back(sl_schedule *schedule)
{
    while (schedule->spawned_count > 0) {
        delete_row(schedule, schedule->spawned[--schedule->spawned_count].slot);
    }
    while (schedule->removed_count > 0) {
        schedule->rows[schedule->removed[--schedule->removed_count]].removed = false;
    }
}

void sl_schedule_close_gaps(sl_schedule *schedule, const uint32_t *new_index)
{
    SL_ASSERT(schedule->dense);
    size_t kept = schedule->first_cut;
    for (size_t i = kept; i < schedule->end_cut; i++) {
        sl_cut cut = schedule->cuts[i];
        if (new_index[cut.column] > 0) {
            schedule->cuts[kept++] = (sl_cut){cut.frame, cut.slot, new_index[cut.column]};
        }
    }
    schedule->end_cut = kept;
    schedule->cursor = new_index[schedule->cursor];
    schedule->totals = (sl_row_totals){0, 0};
    for (uint32_t slot = schedule->first; slot != SL_NO_SLOT; slot = schedule->rows[slot].next) {
        sl_row *row = &schedule->rows[slot];
        row->pairs = new_index[row->pairs];
        add_to_totals(schedule, &schedule->totals, row->pairs);
    }
}

void sl_schedule_restore_row(sl_schedule *schedule, uint32_t slot, uint64_t checked, bool is_new,
                             uint32_t pairs)
{
    sl_row *row = &schedule->rows[slot];
    row->checked = checked;
    row->is_new = is_new;
    row->pairs = pairs;
    unlink_row(schedule, slot);
    push_back(schedule, slot);
    add_to_totals(schedule, &schedule->totals, pairs);
}

/* Returns the end of the cuts that were made before that frame. */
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

bool sl_schedule_when(const sl_schedule *schedule, uint32_t slot, uint32_t column, uint64_t *frame)
{
    const sl_row *row = &schedule->rows[slot];
    bool in_this_cycle = column < schedule->cursor && slot == schedule->first;
    *frame = row->checked;
    /* The earliest cut of the cycle that lies past the pair has the frame that refreshed it. */
    for (size_t end = in_this_cycle ? schedule->end_cut : cuts_before(schedule, row->checked);
         end > schedule->first_cut; end--) {
        const sl_cut *cut = &schedule->cuts[end - 1];
        if (cut->slot != slot || cut->column <= column ||
            (in_this_cycle && cut->frame < row->checked)) {
            break;
        }
        *frame = cut->frame;
    }
    return in_this_cycle || !row->is_new;
}

uint64_t sl_schedule_oldest(const sl_schedule *schedule, uint64_t frame)
{
    if (schedule->first == SL_NO_SLOT) {
        return frame;
    }
    uint64_t oldest = schedule->rows[schedule->first].checked;
    if (schedule->first_cut < schedule->end_cut &&
        schedule->cuts[schedule->first_cut].frame < oldest) {
        oldest = schedule->cuts[schedule->first_cut].frame;
    }
    return oldest;
}
