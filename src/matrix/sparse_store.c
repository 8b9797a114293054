#include "matrix/sparse_store.h"

#include "base/key_sort.h"
#include "platform/atomic.h"

#include <string.h>

enum { PAGE_ENTRIES = 1024, MIN_LONGEST_ROW = 128 };

/* A job counts a row as ROW_WORK pairs more than it has. */
enum { PAIRS_PER_JOB = 400, LINKED_PER_JOB = 2000, ROW_WORK = 8 };

/* An entry's `bits` has the answer, these flags, and above them the exclusive or of its two slots.
 * Whoever reads an entry knows one of the slots, and so gets the other. */
enum {
    DELETED = 1 << 2,     /* The earlier actor has been removed. */
    OLD_ANSWER_SHIFT = 3, /* These two bits have the answer before the step that wrote the entry. */
    SLOTS_SHIFT = 32 - SL_SLOT_BITS
};

/* A page has PAGE_ENTRIES entries, and then as many records. */
typedef struct entry {
    uint32_t bits;
    int32_t next; /* The next entry of the list is this many positions away. 0 ends the list. */
} entry;

static char **page_slot(const sl_sparse_store *store, uint64_t page)
{
    return &store->pages[page & (store->table_size - 1)];
}

static entry *entry_at(const sl_sparse_store *store, uint64_t position)
{
    SL_ASSERT(position > store->begin && position / PAGE_ENTRIES < store->end_page);
    return (entry *)*page_slot(store, position / PAGE_ENTRIES) + position % PAGE_ENTRIES;
}

static void *record_at(const sl_sparse_store *store, uint64_t position)
{
    return store->record_size == 0
               ? NULL
               : *page_slot(store, position / PAGE_ENTRIES) + PAGE_ENTRIES * sizeof(entry) +
                     position % PAGE_ENTRIES * store->record_size;
}

static uint32_t other_slot(const entry *pair, uint32_t slot)
{
    return pair->bits >> SLOTS_SHIFT ^ slot;
}

/* Returns the position after this one in its list, which has ended if that is not above `begin`. */
static uint64_t next_in_list(const sl_sparse_store *store, uint64_t position)
{
    int32_t distance = entry_at(store, position)->next;
    return distance == 0 ? 0 : position + (uint64_t)(int64_t)distance;
}

/* Jobs may link different entries at once, because nobody reads a list meanwhile. */
static void link_entry(const sl_sparse_store *store, uint64_t position, uint32_t later)
{
    entry *pair = entry_at(store, position);
    uint64_t next = ck_pr_fas_64(&store->rows[other_slot(pair, later)].list, position);
    pair->next = next > store->begin ? (int32_t)((int64_t)next - (int64_t)position) : 0;
}

static void release_pages(sl_sparse_store *store, uint64_t end_page)
{
    while (store->end_page > end_page) {
        sl_release(store->memory, *page_slot(store, --store->end_page));
    }
}

void sl_sparse_destroy(sl_sparse_store *store)
{
    release_pages(store, store->first_page);
    sl_release(store->memory, store->pages);
    sl_release(store->memory, store->rows);
    sl_release(store->memory, store->scratch);
}

/* Allocates pages until the log can hold `count` entries, wherever in a page they begin. */
static sightline_status reserve_entries(sl_sparse_store *store, uint64_t count)
{
    size_t entry_size = sizeof(entry) + store->record_size;
    uint64_t pages = count > 0 ? count / PAGE_ENTRIES + 2 : 0;
    uint64_t held = store->end_page - store->first_page;
    if (pages <= held) {
        return SIGHTLINE_OK;
    }
    if (count > INT32_MAX ||
        (pages - held) * PAGE_ENTRIES * entry_size > sl_memory_left(store->memory)) {
        return sl_memory_refuse(store->memory, "the pairs in range");
    }
    if (pages > store->table_size) {
        uint64_t size = sl_bit(sl_highest_bit(pages) + 1);
        char **table = NULL;
        SL_TRY(sl_allocate(store->memory, SL_MEMORY_PAIRS, size, sizeof *table, &table));
        for (uint64_t page = store->first_page; page < store->end_page; page++) {
            table[page & (size - 1)] = *page_slot(store, page);
        }
        sl_release(store->memory, store->pages);
        store->pages = table;
        store->table_size = size;
    }
    for (; store->end_page < store->first_page + pages; store->end_page++) {
        SL_TRY(sl_allocate(store->memory, SL_MEMORY_PAIRS, PAGE_ENTRIES, entry_size,
                           page_slot(store, store->end_page)));
    }
    return SIGHTLINE_OK;
}

/* Returns the entries that the log needs to go on refreshing that many pairs. Beside them, it holds
 * the replaced rows of its oldest segment, and the segment that a step is writing. */
static uint64_t entries_for_cycle(const sl_schedule *schedule, uint64_t pairs)
{
    uint64_t per_step = schedule->budget > 0 ? schedule->budget : pairs / schedule->response;
    return pairs + (per_step < pairs / 2 ? 2 * per_step : pairs) + pairs / 16;
}

/* Returns the most pairs that the rows can show, if they hold `counted` pairs by their last counts.
 * A count still includes the actors that have been removed since. */
static uint64_t possible_pairs(const sl_schedule *schedule, uint64_t counted)
{
    uint64_t actors = schedule->row_count - schedule->removed_count;
    uint64_t all = actors * (actors - (actors > 0)) / 2;
    return counted < all ? counted : all;
}

uint64_t sl_sparse_possible_deltas(const sl_schedule *schedule, uint64_t counted, uint32_t watchers)
{
    uint64_t pairs = possible_pairs(schedule, counted);
    uint64_t sightings = (uint64_t)watchers * (schedule->row_count - schedule->removed_count);
    return pairs + (sightings < 2 * pairs ? sightings : 2 * pairs);
}

/* This is a search for the pairs in range of some rows. */
typedef struct row_search {
    sl_sparse_store *store;
    const sl_walk *walk;
    sl_row_part *parts;
    bool writes; /* The search writes each row that fits. Otherwise it only counts. */
    /* These two are atomic. `longest` is set only by rows that do not fit in the scratch. */
    uint64_t total;
    uint32_t longest;
} row_search;

/* These are the pairs of one row, as words for sl_sort_words. */
typedef struct found_pairs {
    const sl_walk *walk;
    uint32_t slot, count, capacity;
    uint64_t *words;
} found_pairs;

static void add_if_in_range(void *context, uint32_t other)
{
    found_pairs *found = context;
    const sl_walk *walk = found->walk;
    const uint32_t *spawn_index = walk->scene->actors->spawn_index;
    if (spawn_index[other] < spawn_index[found->slot] &&
        sl_pair_in_range(walk->options, walk->scene, other, found->slot) != 0) {
        if (found->count < found->capacity) {
            found->words[found->count] = sl_sort_word(spawn_index[other], other);
        }
        found->count++;
    }
}

static void write_draft(sl_sparse_store *store, const found_pairs *found, uint64_t position)
{
    sl_sort_words(found->words, found->count, NULL, NULL);
    store->rows[found->slot].draft = position;
    for (uint32_t i = 0; i < found->count; i++) {
        uint32_t slots = sl_word_index(found->words[i]) ^ found->slot;
        *entry_at(store, position + i) = (entry){slots << SLOTS_SHIFT, 0};
    }
}

static bool segment_fits(const sl_sparse_store *store, uint64_t size)
{
    return size == 0 || (store->end + size) / PAGE_ENTRIES < store->end_page;
}

static sightline_status search_job(void *context, sl_job job)
{
    row_search *search = context;
    sl_sparse_store *store = search->store;
    const sl_scene *scene = search->walk->scene;
    /* A crowd that cannot fit is refused before the search has gone through all of its pairs. */
    uint64_t limit =
        store->memory->budget / (sizeof(entry) + store->record_size + SL_PAIR_DELTA_BYTES);
    for (uint32_t i = job.range.begin; i < job.range.end; i++) {
        found_pairs found = {search->walk, search->parts[i].slot, 0, store->longest_row,
                             store->scratch + (size_t)job.worker * 2 * store->longest_row};
        sl_pair_visit_candidates(search->walk->options, scene, found.slot, add_if_in_range, &found);
        search->parts[i].end = found.count;
        uint64_t before = ck_pr_faa_64(&search->total, found.count);
        if (before + found.count > limit) {
            return sl_memory_refuse(store->memory, "the pairs in range");
        }
        if (found.count > found.capacity) {
            uint32_t longest = ck_pr_load_32(&search->longest);
            while (found.count > longest &&
                   !ck_pr_cas_32_value(&search->longest, longest, found.count, &longest)) {
            }
        } else if (search->writes && segment_fits(store, before + found.count)) {
            write_draft(store, &found, store->end + 1 + before);
        }
    }
    return SIGHTLINE_OK;
}

/* Returns the grain for a loop over that many rows of the average size. */
static uint32_t grain_for_rows(const sl_walk *walk, uint32_t rows, uint32_t pairs_per_job)
{
    uint64_t average = walk->schedule->totals.pairs / (walk->schedule->row_count + 1);
    return sl_grain_for(walk->dispatcher, rows, rows * (average + ROW_WORK), pairs_per_job);
}

static sightline_status run_search(row_search *search, uint32_t rows)
{
    sl_sparse_store *store = search->store;
    sl_dispatcher *dispatcher = search->walk->dispatcher;
    store->longest_row = sl_max_u32(store->longest_row, MIN_LONGEST_ROW);
    SL_TRY(sl_grow_exact(store->memory, SL_MEMORY_PAIRS, (size_t)dispatcher->threads * 2,
                         store->longest_row * sizeof(uint64_t), &store->scratch));
    search->total = 0;
    search->longest = 0;
    return sl_parallel_for(dispatcher, "find pairs in range", rows,
                           grain_for_rows(search->walk, rows, PAIRS_PER_JOB), search_job, search);
}

static sightline_status count_rows(sl_sparse_store *store, const sl_walk *walk, sl_row_part *parts,
                                   uint32_t count)
{
    return run_search(&(row_search){.store = store, .walk = walk, .parts = parts}, count);
}

/* The schedule must know the sizes of the new rows, or their first cycle would be uneven. */
static sightline_status plan_slice(sl_sparse_store *store, const sl_walk *walk)
{
    sl_schedule *schedule = walk->schedule;
    if (!(walk->advance && sl_schedule_is_exact(schedule))) {
        SL_TRY(count_rows(store, walk, schedule->spawned, schedule->spawned_count));
    }
    sl_schedule_plan(schedule, walk->scene->frame, walk->advance);
    if (schedule->budget > 0) {
        SL_TRY(count_rows(store, walk, schedule->slice.parts, schedule->slice.count));
        sl_schedule_trim(schedule);
    }
    return SIGHTLINE_OK;
}

/* Writes the slice's pairs in range as a segment. The jobs allocate nothing, so if the segment or a
 * row does not fit, the search runs again with more room. */
static sightline_status search_slice(sl_sparse_store *store, const sl_walk *walk)
{
    const sl_slice *slice = &walk->schedule->slice;
    row_search search = {.store = store, .walk = walk, .parts = slice->parts, .writes = true};
    SL_TRY(run_search(&search, slice->count));
    if (search.longest > 0 || !segment_fits(store, search.total)) {
        store->longest_row = sl_max_u32(store->longest_row, search.longest + search.longest / 2);
        SL_TRY(reserve_entries(store, store->end - store->begin + search.total));
        SL_TRY(run_search(&search, slice->count));
    }
    SL_ASSERT(search.longest == 0 && segment_fits(store, search.total));
    store->segment_size = search.total;
    return SIGHTLINE_OK;
}

/* This reads the old entries of a row, in step with its new ones. */
typedef struct old_row {
    const sl_sparse_store *store;
    const sl_walk *walk;
    uint32_t slot, worker, cursor;
    bool has_pair;
    sl_sparse_pair pair;
} old_row;

static void advance_old_row(old_row *old)
{
    old->has_pair = sl_sparse_next(old->store, old->slot, &old->cursor, &old->pair);
}

/* Passes the old pairs with actors before that spawn index, which are no longer in range. */
static sightline_status hide_old_pairs(old_row *old, uint32_t end_index)
{
    const uint32_t *spawn_index = old->walk->scene->actors->spawn_index;
    for (; old->has_pair && spawn_index[old->pair.earlier] < end_index; advance_old_row(old)) {
        if (old->pair.answer != 0 && !old->walk->schedule->rows[old->pair.earlier].removed) {
            SL_TRY(sl_walk_report(old->walk, old->worker, old->pair.earlier, old->slot,
                                  old->pair.answer, 0));
        }
    }
    return SIGHTLINE_OK;
}

/* Answers the pairs of a draft. A pair that stays in range keeps its record, and any other starts
 * from zero. */
static sightline_status answer_draft(const sl_sparse_store *store, const sl_walk *walk,
                                     sl_row_part part, sl_pair_batch *batch)
{
    old_row old = {.store = store, .walk = walk, .slot = part.slot, .worker = batch->worker};
    advance_old_row(&old);
    uint64_t draft = store->rows[part.slot].draft;
    for (uint64_t position = draft; position < draft + part.end; position++) {
        entry *pair = entry_at(store, position);
        void *record = record_at(store, position);
        uint32_t earlier = other_slot(pair, part.slot);
        SL_TRY(hide_old_pairs(&old, walk->scene->actors->spawn_index[earlier]));
        if (old.has_pair && old.pair.earlier == earlier) {
            pair->bits |= old.pair.answer << OLD_ANSWER_SHIFT;
            if (record) {
                memcpy(record, old.pair.record, store->record_size);
            }
            advance_old_row(&old);
        } else if (record) {
            memset(record, 0, store->record_size);
        }
        pair->bits |=
            sl_pair_answer_before_callbacks(walk->options, walk->scene, earlier, part.slot);
        sl_pair_batch_add(batch, earlier, part.slot, &pair->bits, record);
    }
    return hide_old_pairs(&old, UINT32_MAX);
}

static sightline_status add_draft_deltas(const sl_sparse_store *store, const sl_walk *walk,
                                         sl_row_part part, uint32_t worker)
{
    uint64_t draft = store->rows[part.slot].draft;
    for (uint64_t position = draft; position < draft + part.end; position++) {
        const entry *pair = entry_at(store, position);
        SL_TRY(sl_walk_report(walk, worker, other_slot(pair, part.slot), part.slot,
                              pair->bits >> OLD_ANSWER_SHIFT & SL_BOTH_SEE,
                              pair->bits & SL_BOTH_SEE));
    }
    return SIGHTLINE_OK;
}

typedef struct store_walk {
    sl_sparse_store *store;
    const sl_walk *walk;
} store_walk;

/* A batch spans rows, so their answers are final only once it has been flushed. */
static sightline_status answer_job(void *context, sl_job job)
{
    const store_walk *ctx = context;
    const sl_row_part *parts = ctx->walk->schedule->slice.parts;
    sl_pair_batch batch;
    sl_pair_batch_start(&batch, ctx->walk->options, ctx->walk->scene, job.worker);
    for (uint32_t i = job.range.begin; i < job.range.end; i++) {
        SL_TRY(answer_draft(ctx->store, ctx->walk, parts[i], &batch));
    }
    sl_pair_batch_flush(&batch);
    for (uint32_t i = job.range.begin; i < job.range.end; i++) {
        SL_TRY(add_draft_deltas(ctx->store, ctx->walk, parts[i], job.worker));
    }
    return SIGHTLINE_OK;
}

static sightline_status reserve_rows(sl_sparse_store *store, const sl_schedule *schedule)
{
    uint32_t slots = schedule->spawned_count > 0 ? schedule->slots : 0;
    return sl_grow(store->memory, SL_MEMORY_PAIRS, slots, sizeof(sl_sparse_row), &store->rows);
}

sightline_status sl_sparse_walk(sl_sparse_store *store, const sl_walk *walk)
{
    const sl_schedule *schedule = walk->schedule;
    SL_TRY(reserve_rows(store, schedule));
    SL_TRY(plan_slice(store, walk));
    SL_TRY(search_slice(store, walk));
    /* The step that adds pairs makes room to refresh them, so that no later step needs more. */
    uint64_t pairs = sl_schedule_next_totals(schedule).pairs;
    if (pairs > schedule->totals.pairs) {
        SL_TRY(
            reserve_entries(store, entries_for_cycle(schedule, possible_pairs(schedule, pairs))));
    }
    uint32_t rows = schedule->slice.count;
    uint32_t grain =
        sl_grain_for(walk->dispatcher, rows, store->segment_size + rows, PAIRS_PER_JOB);
    return sl_parallel_for(walk->dispatcher, "check pairs", rows, grain, answer_job,
                           &(store_walk){store, walk});
}

static sightline_status delete_job(void *context, sl_job job)
{
    const store_walk *ctx = context;
    const sl_sparse_store *store = ctx->store;
    for (uint32_t i = job.range.begin; i < job.range.end; i++) {
        sl_sparse_row *row = &store->rows[ctx->walk->schedule->removed[i]];
        for (uint64_t at = row->list; at > store->begin; at = next_in_list(store, at)) {
            entry_at(store, at)->bits |= DELETED;
        }
        *row = (sl_sparse_row){0};
    }
    return SIGHTLINE_OK;
}

/* Makes each draft its row. Without records, the pairs that are not visible are left out. */
static sightline_status link_job(void *context, sl_job job)
{
    const store_walk *ctx = context;
    const sl_sparse_store *store = ctx->store;
    for (uint32_t i = job.range.begin; i < job.range.end; i++) {
        sl_row_part part = ctx->walk->schedule->slice.parts[i];
        sl_sparse_row *row = &store->rows[part.slot];
        uint64_t end = row->draft;
        for (uint64_t position = end; position < row->draft + part.end; position++) {
            entry pair = *entry_at(store, position);
            if ((pair.bits & SL_BOTH_SEE) != 0 || store->record_size > 0) {
                *entry_at(store, end) = pair;
                link_entry(store, end++, part.slot);
            }
        }
        row->position = row->draft;
        row->count = end - row->draft;
        row->segment = store->end;
    }
    return SIGHTLINE_OK;
}

/* Drops the segments that no row uses. Their pages move to the back of the log, which then frees
 * those that it will not need. */
static void trim_log(sl_sparse_store *store, const sl_schedule *schedule)
{
    store->begin =
        schedule->first == SL_NO_SLOT ? store->end : store->rows[schedule->first].segment;
    while (store->first_page < store->begin / PAGE_ENTRIES) {
        char *page = *page_slot(store, store->first_page++);
        *page_slot(store, store->end_page++) = page;
    }
    uint64_t pairs = possible_pairs(schedule, schedule->totals.pairs);
    uint64_t for_cycle = entries_for_cycle(schedule, pairs);
    uint64_t for_step = store->end - store->begin + store->segment_size;
    uint64_t kept = for_cycle > for_step ? for_cycle : for_step;
    release_pages(store, store->first_page + (kept + kept / 4) / PAGE_ENTRIES + 4);
    store->old_end_page = store->end_page;
    if (store->longest_row > MIN_LONGEST_ROW && pairs < store->longest_row / 2) {
        sl_release(store->memory, store->scratch);
        store->scratch = NULL;
        store->longest_row = 0;
    }
    store->old_longest_row = store->longest_row;
}

uint64_t sl_sparse_publish(sl_sparse_store *store, const sl_walk *walk)
{
    sl_schedule *schedule = walk->schedule;
    store_walk ctx = {store, walk};
    for (uint32_t i = 0; i < schedule->spawned_count; i++) {
        store->rows[schedule->spawned[i].slot].segment = store->end;
    }
    (void)sl_parallel_for(walk->dispatcher, "delete rows", schedule->removed_count,
                          grain_for_rows(walk, schedule->removed_count, LINKED_PER_JOB), delete_job,
                          &ctx);
    (void)sl_parallel_for(walk->dispatcher, "link rows", schedule->slice.count,
                          grain_for_rows(walk, schedule->slice.count, LINKED_PER_JOB), link_job,
                          &ctx);
    store->end += store->segment_size;
    uint64_t checked = sl_schedule_commit(schedule, walk->scene->frame);
    trim_log(store, schedule);
    return checked;
}

void sl_sparse_roll_back(sl_sparse_store *store)
{
    release_pages(store, store->old_end_page);
    store->longest_row = store->old_longest_row;
}

uint32_t sl_sparse_find(const sl_sparse_store *store, const sl_actors *actors, uint32_t earlier,
                        uint32_t later, const void **record)
{
    uint64_t low = store->rows[later].position;
    uint64_t high = low + store->rows[later].count;
    while (low < high) {
        /* A deleted entry has no spawn index, so the binary search probes the next one instead. */
        uint64_t middle = low + (high - low) / 2;
        uint64_t probe = middle;
        while (probe < high && (entry_at(store, probe)->bits & DELETED) != 0) {
            probe++;
        }
        uint32_t found = probe < high ? other_slot(entry_at(store, probe), later) : later;
        if (found == earlier) {
            *record = record_at(store, probe);
            return entry_at(store, probe)->bits & SL_BOTH_SEE;
        }
        if (actors->spawn_index[found] < actors->spawn_index[earlier]) {
            low = probe + 1;
        } else {
            high = middle;
        }
    }
    return 0;
}

bool sl_sparse_next(const sl_sparse_store *store, uint32_t slot, uint32_t *cursor,
                    sl_sparse_pair *pair)
{
    const sl_sparse_row *row = &store->rows[slot];
    while (*cursor < row->count) {
        uint64_t position = row->position + (*cursor)++;
        const entry *found = entry_at(store, position);
        if ((found->bits & DELETED) == 0) {
            *pair = (sl_sparse_pair){other_slot(found, slot), found->bits & SL_BOTH_SEE,
                                     record_at(store, position)};
            return true;
        }
    }
    return false;
}

void sl_sparse_visit(const sl_sparse_store *store, uint32_t slot, sl_pair_visitor *visit,
                     void *context)
{
    sl_sparse_pair pair;
    for (uint32_t cursor = 0; sl_sparse_next(store, slot, &cursor, &pair);) {
        if (pair.answer != 0) {
            visit(context, pair.earlier, sl_pair_reversed(pair.answer));
        }
    }
    for (uint64_t at = store->rows[slot].list; at > store->begin; at = next_in_list(store, at)) {
        const entry *found = entry_at(store, at);
        uint32_t later = other_slot(found, slot);
        bool is_current = at - store->rows[later].position < store->rows[later].count;
        if (is_current && (found->bits & SL_BOTH_SEE) != 0) {
            visit(context, later, found->bits & SL_BOTH_SEE);
        }
    }
}

sightline_status sl_sparse_reserve(sl_sparse_store *store, const sl_schedule *schedule,
                                   uint64_t count)
{
    SL_ASSERT(store->end == 0);
    SL_TRY(reserve_rows(store, schedule));
    /* The loaded rows are one segment, which stays whole until all of them have been replaced. */
    SL_TRY(reserve_entries(store, 2 * count));
    store->old_end_page = store->end_page;
    return SIGHTLINE_OK;
}

void sl_sparse_append(sl_sparse_store *store, uint32_t earlier, uint32_t later, uint32_t answer)
{
    sl_sparse_row *row = &store->rows[later];
    uint64_t position = ++store->end;
    row->position = position - row->count++;
    entry_at(store, position)->bits = (earlier ^ later) << SLOTS_SHIFT | answer;
    link_entry(store, position, later);
}
