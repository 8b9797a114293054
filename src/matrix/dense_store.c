#include "matrix/dense_store.h"

#include <string.h>

enum { PAIRS_PER_JOB = 300, COPIED_PER_JOB = 20000, MIN_FREED_BYTES = 1 << 16 };

/* A draft has the next answers of a part of a row. If any of them may have changed, its items are
 * the columns. Otherwise its items are the entries of the store's list of changed actors. */
struct sl_dense_draft {
    uint32_t row;
    sl_range items;
    bool all_columns;
    uint64_t since;    /* The oldest of the answers is from this frame. */
    size_t first_word; /* The draft's words are laid out as a row of items, less its first words. */
    size_t first_record;
};

typedef struct store_walk {
    sl_dense_store *store;
    const sl_walk *walk;
} store_walk;

static void release_drafts(sl_dense_store *store)
{
    sl_release(store->triangle.memory, store->draft_words);
    sl_release(store->triangle.memory, store->draft_records);
    store->draft_words = NULL;
    store->draft_records = NULL;
}

void sl_dense_destroy(sl_dense_store *store)
{
    void *arrays[] = {store->actors, store->changed, store->removed, store->new_index,
                      store->drafts};
    for (size_t i = 0; i < sizeof arrays / sizeof arrays[0]; i++) {
        sl_release(store->triangle.memory, arrays[i]);
    }
    release_drafts(store);
    sl_triangle_destroy(&store->triangle);
}

sightline_status sl_dense_add_rows(sl_dense_store *store, const sl_schedule *schedule)
{
    sl_memory *memory = store->triangle.memory;
    SL_TRY(sl_triangle_reserve(&store->triangle, schedule->row_count));
    if (schedule->spawned_count == 0) {
        return SIGHTLINE_OK;
    }
    size_t rows = store->triangle.capacity;
    SL_TRY(sl_grow_exact(memory, SL_MEMORY_PAIRS, rows, sizeof(sl_dense_actor), &store->actors));
    SL_TRY(sl_grow_exact(memory, SL_MEMORY_PAIRS, rows, sizeof(uint32_t), &store->changed));
    SL_TRY(sl_grow_exact(memory, SL_MEMORY_PAIRS, rows + 1, sizeof(uint32_t), &store->new_index));
    SL_TRY(sl_grow_exact(memory, SL_MEMORY_PAIRS, rows, sizeof(sl_dense_draft), &store->drafts));
    SL_TRY(sl_grow_exact(memory, SL_MEMORY_PAIRS, sl_words_for(rows), sizeof(uint64_t),
                         &store->removed));
    for (uint32_t i = 0; i < schedule->spawned_count; i++) {
        sl_row_part part = schedule->spawned[i];
        store->actors[part.end] = (sl_dense_actor){.slot = part.slot};
    }
    return SIGHTLINE_OK;
}

static sl_pair_inputs inputs_of(const sl_actor_state *actor)
{
    if (!sl_pair_takes_part(actor)) {
        return (sl_pair_inputs){0};
    }
    return (sl_pair_inputs){.x = actor->x,
                            .y = actor->y,
                            .reach = actor->reach,
                            .inner_reach = actor->inner_reach,
                            .kinds = actor->kinds,
                            .team = actor->team,
                            .flags = actor->flags &
                                     (SL_ALIVE | SL_FLYING | SL_STEALTH | SL_OPAQUE | SL_WATCHER),
                            .eye = actor->eye,
                            .facing = actor->cone < SL_FULL_CIRCLE ? actor->facing : 0,
                            .cone = actor->cone,
                            .width = actor->width,
                            .height = actor->height};
}

/* Reads an actor from the scene. Returns true if it has changed, or if `force` is set. */
static bool update_actor(sl_dense_actor *known, const sl_walk *walk, bool force)
{
    const sl_scene *scene = walk->scene;
    bool changed = force;
    if (force || sl_bitset_has(scene->actors->dirty, known->slot)) {
        sl_actor_state actor = sl_scene_actor(scene, known->slot);
        sl_pair_inputs inputs = inputs_of(&actor);
        if (force || memcmp(&inputs, &known->inputs, sizeof inputs) != 0) {
            known->inputs = inputs;
            known->symmetry_class = sl_pair_symmetry_class(walk->options, scene, known->slot);
            known->depends_on_team = sl_pair_depends_on_team(walk->options, &actor);
            changed = true;
        }
    }
    if (known->depends_on_team) {
        sl_teams seen_by = sl_teams_load(scene->seen, scene->team_words, known->slot);
        changed |= !sl_teams_equal(seen_by, known->seen_by);
        known->seen_by = seen_by;
    }
    return changed;
}

static void find_changes(sl_dense_store *store, const sl_walk *walk)
{
    const sl_scene *scene = walk->scene;
    const sl_schedule *schedule = walk->schedule;
    /* What a refresh changes is first checked by the step after it. */
    uint64_t frame = walk->advance ? scene->frame : scene->frame + 1;
    uint64_t oldest = sl_schedule_oldest(schedule, frame);
    bool all = !store->tracks_changes || scene->edit_count > 0 || scene->rules_changed ||
               (scene->sharing_changed && walk->options->who == SIGHTLINE_PAIR_WHO_ENEMIES);
    uint32_t first_forced = all ? 0 : schedule->row_count - schedule->spawned_count;
    store->changed_count = 0;
    for (uint32_t index = 0; index < schedule->row_count; index++) {
        sl_dense_actor *actor = &store->actors[index];
        if (update_actor(actor, walk, index >= first_forced)) {
            actor->changed = frame;
        }
        store->changed[store->changed_count] = index;
        store->changed_count += actor->changed > oldest;
    }
    store->tracks_changes = true;
}

/* Returns how many of the changed actors come before that index. */
static uint32_t changed_before(const sl_dense_store *store, uint32_t index)
{
    uint32_t low = 0;
    uint32_t high = store->changed_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (store->changed[middle] < index) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static uint32_t word_count_of(const sl_dense_draft *draft)
{
    return sl_triangle_row_words(draft->items.end) - draft->items.begin / SL_WORD_PAIRS;
}

/* Lists the parts of the slice in which a pair needs a check, and makes room for their drafts. */
static sightline_status plan_drafts(sl_dense_store *store, const sl_walk *walk)
{
    const sl_schedule *schedule = walk->schedule;
    bool has_callbacks = sl_has_pair_callbacks(walk->options);
    size_t words = 0;
    store->draft_count = 0;
    store->draft_pairs = 0;
    for (uint32_t i = 0; i < schedule->slice.count; i++) {
        sl_row_part part = schedule->slice.parts[i];
        sl_dense_draft draft = {.row = schedule->rows[part.slot].pairs,
                                .items = {part.begin, part.end},
                                .first_word = words,
                                .first_record = (size_t)store->draft_pairs};
        (void)sl_schedule_when(schedule, part.slot, part.begin, &draft.since);
        /* If the first row is started again, its first answer is not its oldest. */
        bool restarts = part.slot == schedule->first && part.begin < schedule->cursor;
        draft.all_columns =
            has_callbacks || restarts || store->actors[draft.row].changed > draft.since;
        if (!draft.all_columns) {
            draft.items =
                (sl_range){changed_before(store, part.begin), changed_before(store, part.end)};
        }
        if (draft.items.begin < draft.items.end) {
            store->drafts[store->draft_count++] = draft;
            store->draft_pairs += draft.items.end - draft.items.begin;
            words += word_count_of(&draft);
        }
    }
    sl_memory *memory = store->triangle.memory;
    SL_TRY(sl_grow(memory, SL_MEMORY_PAIRS, words, sizeof(uint64_t), &store->draft_words));
    return sl_grow(memory, SL_MEMORY_PAIRS, store->draft_pairs, store->triangle.record_size,
                   &store->draft_records);
}

/* This is what the pairs of one row share. */
typedef struct row_context {
    const sl_walk *walk;
    const sl_dense_actor *later;
    uint32_t symmetry_class;
    sl_viewer viewer; /* The viewer has no limit of range. Only a symmetric row has it. */
} row_context;

static row_context row_context_of(const sl_walk *walk, const sl_dense_actor *later)
{
    row_context row = {.walk = walk, .later = later, .symmetry_class = SL_ASYMMETRIC};
    if (later->symmetry_class != SL_ASYMMETRIC && walk->options->line_of_sight == NULL) {
        row.symmetry_class = later->symmetry_class;
        row.viewer = sl_scene_viewer(walk->scene, later->slot, 0);
        row.viewer.reach = INT32_MAX;
    }
    return row;
}

/* This is sl_pair_answer_before_callbacks, with one ray for both directions where possible. */
SL_INLINE uint32_t answer_pair(const row_context *row, const sl_dense_actor *earlier)
{
    const sightline_pair_options *options = row->walk->options;
    const sl_scene *scene = row->walk->scene;
    uint32_t later = row->later->slot;
    if (row->symmetry_class == SL_ASYMMETRIC || earlier->symmetry_class != row->symmetry_class) {
        return sl_pair_answer_before_callbacks(options, scene, earlier->slot, later);
    }
    if (!sl_pair_is_kept(options, scene, earlier->slot, later)) {
        return 0;
    }
    int32_t x = earlier->inputs.x;
    int32_t y = earlier->inputs.y;
    int32_t dx = x - row->viewer.x;
    int32_t dy = y - row->viewer.y;
    bool clear = dx * dx + dy * dy <= row->later->inputs.reach
                     ? sl_footprint_has(&scene->footprints[later], x, y)
                     : sl_fov_sees_cell(scene->fov, &row->viewer, x, y);
    return clear ? SL_BOTH_SEE : 0;
}

static bool is_removed(const sl_walk *walk, const sl_dense_actor *actor)
{
    return walk->schedule->removed_count > 0 && walk->schedule->rows[actor->slot].removed;
}

/* Passes the pairs of these columns to the callbacks. `answers` has one entry for each. */
static void run_callbacks(const sl_dense_store *store, const sl_dense_draft *draft,
                          sl_range columns, uint32_t *answers, sl_pair_batch *batch)
{
    size_t size = store->triangle.record_size;
    uint32_t later = store->actors[draft->row].slot;
    for (uint32_t column = columns.begin; column < columns.end; column++) {
        uint32_t earlier = store->actors[column].slot;
        char *record = NULL;
        if (size > 0) {
            record =
                store->draft_records + (draft->first_record + column - draft->items.begin) * size;
            memcpy(record, sl_triangle_record(&store->triangle, draft->row, column), size);
        }
        sl_actor_state actor = sl_scene_actor(batch->scene, earlier);
        if (sl_is_actor(&actor) && sl_pair_is_kept(batch->options, batch->scene, earlier, later)) {
            sl_pair_batch_add(batch, earlier, later, &answers[column - columns.begin], record);
        } else if (record) {
            memset(record, 0, size);
        }
    }
    sl_pair_batch_flush(batch);
}

static uint32_t column_of(const sl_dense_store *store, const sl_dense_draft *draft, uint32_t item)
{
    return draft->all_columns ? item : store->changed[item];
}

/* Computes a draft in runs of one batch, and adds its deltas. */
static sightline_status compute_draft(const sl_dense_store *store, const sl_walk *walk,
                                      const sl_dense_draft *draft, sl_pair_batch *batch)
{
    const uint64_t *old = sl_triangle_row(&store->triangle, draft->row);
    uint64_t *words = store->draft_words + draft->first_word;
    uint32_t first_item = draft->items.begin / SL_WORD_PAIRS * SL_WORD_PAIRS;
    if (draft->all_columns) {
        memcpy(words, old + first_item / SL_WORD_PAIRS, word_count_of(draft) * sizeof *words);
    }
    row_context row = row_context_of(walk, &store->actors[draft->row]);
    for (uint32_t begin = draft->items.begin; begin < draft->items.end; begin += SL_BATCH_PAIRS) {
        sl_range run = {begin, sl_min_u32(begin + SL_BATCH_PAIRS, draft->items.end)};
        uint32_t answers[SL_BATCH_PAIRS];
        for (uint32_t item = run.begin; item < run.end; item++) {
            uint32_t column = column_of(store, draft, item);
            const sl_dense_actor *earlier = &store->actors[column];
            answers[item - begin] = draft->all_columns || earlier->changed > draft->since
                                        ? answer_pair(&row, earlier)
                                        : sl_triangle_get(old, column);
        }
        if (sl_has_pair_callbacks(walk->options)) {
            run_callbacks(store, draft, run, answers, batch);
        }
        for (uint32_t item = run.begin; item < run.end; item++) {
            uint32_t column = column_of(store, draft, item);
            uint32_t answer = answers[item - begin];
            uint32_t old_answer = sl_triangle_get(old, column);
            if (answer != old_answer || !draft->all_columns) {
                sl_triangle_put(words, item - first_item, answer);
            }
            const sl_dense_actor *earlier = &store->actors[column];
            if ((answer != old_answer || walk->scene->watchers_changed) &&
                !is_removed(walk, earlier)) {
                SL_TRY(sl_walk_report(walk, batch->worker, earlier->slot, row.later->slot,
                                      old_answer, answer));
            }
        }
    }
    return SIGHTLINE_OK;
}

static sightline_status compute_job(void *context, sl_job job)
{
    const store_walk *ctx = context;
    sl_pair_batch batch;
    sl_pair_batch_start(&batch, ctx->walk->options, ctx->walk->scene, job.worker);
    for (uint32_t i = job.range.begin; i < job.range.end; i++) {
        SL_TRY(compute_draft(ctx->store, ctx->walk, &ctx->store->drafts[i], &batch));
    }
    return SIGHTLINE_OK;
}

static sightline_status run_over_drafts(sl_dense_store *store, const sl_walk *walk,
                                        const char *name, uint32_t pairs_per_job,
                                        sl_job_function *run)
{
    uint32_t grain =
        sl_grain_for(walk->dispatcher, store->draft_count, store->draft_pairs, pairs_per_job);
    return sl_parallel_for(walk->dispatcher, name, store->draft_count, grain, run,
                           &(store_walk){store, walk});
}

sightline_status sl_dense_walk(sl_dense_store *store, const sl_walk *walk)
{
    SL_TRY(sl_dense_add_rows(store, walk->schedule));
    sl_schedule_plan(walk->schedule, walk->scene->frame, walk->advance);
    find_changes(store, walk);
    SL_TRY(plan_drafts(store, walk));
    return run_over_drafts(store, walk, "check pairs", PAIRS_PER_JOB, compute_job);
}

static void store_draft(const sl_dense_store *store, const sl_dense_draft *draft)
{
    uint64_t *row = sl_triangle_row(&store->triangle, draft->row);
    const uint64_t *words = store->draft_words + draft->first_word;
    sl_range items = draft->items;
    uint32_t first_item = items.begin / SL_WORD_PAIRS * SL_WORD_PAIRS;
    if (!draft->all_columns) {
        for (uint32_t item = items.begin; item < items.end; item++) {
            sl_triangle_put(row, store->changed[item], sl_triangle_get(words, item - first_item));
        }
        return;
    }
    memcpy(row + first_item / SL_WORD_PAIRS, words, word_count_of(draft) * sizeof *words);
    size_t size = store->triangle.record_size;
    if (size > 0) {
        memcpy(sl_triangle_record(&store->triangle, draft->row, items.begin),
               store->draft_records + draft->first_record * size, (items.end - items.begin) * size);
    }
}

static sightline_status store_job(void *context, sl_job job)
{
    const store_walk *ctx = context;
    for (uint32_t i = job.range.begin; i < job.range.end; i++) {
        store_draft(ctx->store, &ctx->store->drafts[i]);
    }
    return SIGHTLINE_OK;
}

static void delete_removed(sl_dense_store *store, const sl_walk *walk)
{
    uint32_t rows = walk->schedule->row_count;
    memset(store->removed, 0, sl_words_for(rows) * sizeof(uint64_t));
    uint32_t kept = 0;
    for (uint32_t index = 0; index < rows; index++) {
        store->new_index[index] = kept;
        if (is_removed(walk, &store->actors[index])) {
            sl_bitset_add(store->removed, index);
        } else {
            store->actors[kept++] = store->actors[index];
        }
    }
    store->new_index[rows] = kept;
    sl_triangle_delete(&store->triangle, walk->dispatcher, rows, store->removed, store->new_index);

    /* No step needs drafts that are much larger than the triangle. */
    uint64_t size = sl_triangle_words_before(kept) * sizeof(uint64_t) +
                    sl_triangle_pairs_before(kept) * store->triangle.record_size;
    if (sl_allocation_size(store->draft_words) + sl_allocation_size(store->draft_records) >
        4 * size + MIN_FREED_BYTES) {
        release_drafts(store);
    }
}

uint64_t sl_dense_publish(sl_dense_store *store, const sl_walk *walk)
{
    (void)run_over_drafts(store, walk, "store rows", COPIED_PER_JOB, store_job);
    bool removes = walk->schedule->removed_count > 0;
    if (removes) {
        delete_removed(store, walk);
    }
    uint64_t checked = sl_schedule_commit(walk->schedule, walk->scene->frame);
    if (removes) {
        sl_schedule_close_gaps(walk->schedule, store->new_index);
    }
    return checked;
}

void sl_dense_roll_back(sl_dense_store *store)
{
    store->tracks_changes = false;
}

uint32_t sl_dense_find(const sl_dense_store *store, const sl_schedule *schedule, uint32_t earlier,
                       uint32_t later, const void **record)
{
    uint32_t row = schedule->rows[later].pairs;
    uint32_t column = schedule->rows[earlier].pairs;
    SL_ASSERT(column < row);
    if (store->triangle.record_size > 0) {
        *record = sl_triangle_record(&store->triangle, row, column);
    }
    return sl_triangle_get(sl_triangle_row(&store->triangle, row), column);
}

void sl_dense_visit(const sl_dense_store *store, const sl_schedule *schedule, uint32_t slot,
                    sl_pair_visitor *visit, void *context)
{
    uint32_t index = schedule->rows[slot].pairs;
    const uint64_t *words = sl_triangle_row(&store->triangle, index);
    for (uint32_t word = 0; word < sl_triangle_row_words(index); word++) {
        for (uint32_t bits = sl_triangle_visible(words[word]); bits != 0; bits &= bits - 1) {
            uint32_t column = word * SL_WORD_PAIRS + sl_lowest_bit(bits);
            visit(context, store->actors[column].slot,
                  sl_pair_reversed(sl_triangle_get(words, column)));
        }
    }
    for (uint32_t row = index + 1; row < schedule->row_count; row++) {
        uint32_t answer = sl_triangle_get(sl_triangle_row(&store->triangle, row), index);
        if (answer != 0) {
            visit(context, store->actors[row].slot, answer);
        }
    }
}
