/* Splits a batch of queries into jobs. Each asker has its own part of the output.
 *
 * A search for targets first sorts the askers by place, so that those near each other can search as
 * a group. A query allocates nothing, so the array of counts holds that order until the searches
 * are over. Meanwhile, a null handle marks the end of each asker's results. */
#include "query/batch.h"

#include "platform/atomic.h"
#include "query/list.h"
#include "query/nearest.h"
#include "query/nearest_group.h"

enum { LISTS_PER_JOB = 40, SEARCHES_PER_JOB = 200, SORTED_PER_JOB = 2000 };

/* A batch of fewer askers than MIN_SORTED is not sorted. The sort has one bin for several buckets.
 * A job takes its askers a RUN at a time, and groups those through a table of CHAINS lists. */
enum { MIN_SORTED = 32, MAX_BINS = 2048, RUN = 128, CHAINS = 64 };

static void run_loop(const sl_batch *batch, uint32_t per_job, sl_job_function *run, void *context)
{
    /* The batch has a dispatcher of its own, since other threads may be running batches too. */
    sl_dispatcher dispatcher = sl_dispatcher_for(batch->pool);
    SL_ASSERT(batch->count <= UINT32_MAX);
    uint32_t count = (uint32_t)batch->count;
    (void)sl_parallel_for(&dispatcher, count, sl_grain_for(&dispatcher, count, count, per_job), run,
                          context);
}

typedef struct check_ctx {
    const sl_batch *batch;
    const sl_actors *actors;
    uint32_t invalid; /* This flag is relaxed, because the join of the parallel-for orders it. */
} check_ctx;

static sightline_status check_job(void *context, sl_job job)
{
    check_ctx *ctx = context;
    for (uint32_t i = job.range.begin; i < job.range.end; i++) {
        sightline_asker asker = sl_batch_asker(ctx->batch, i);
        if (!sl_actors_has(ctx->actors, asker.actor) || isnan(asker.range) || asker.range < 0) {
            ck_pr_store_32(&ctx->invalid, 1);
        }
    }
    return SIGHTLINE_OK;
}

bool sl_batch_is_valid(const sl_batch *batch, const sl_actors *actors)
{
    check_ctx ctx = {batch, actors, 0};
    run_loop(batch, 2 * SORTED_PER_JOB, check_job, &ctx);
    return ctx.invalid == 0;
}

typedef struct list_ctx {
    const sl_batch *batch;
    const sl_query *query;
    sl_direction direction;
    sightline_actor *results;
    size_t capacity;
} list_ctx;

static sightline_status list_job(void *context, sl_job job)
{
    const list_ctx *ctx = context;
    for (uint32_t i = job.range.begin; i < job.range.end; i++) {
        /* With a capacity of 0 the output may be NULL, and C does not allow adding even 0 to NULL.
         */
        sightline_actor *results = ctx->capacity > 0 ? &ctx->results[i * ctx->capacity] : NULL;
        ctx->batch->counts[i] =
            sl_query_list_pairs(ctx->query, sl_handle_slot(ctx->batch->handles[i].bits),
                                ctx->direction, results, ctx->capacity);
    }
    return SIGHTLINE_OK;
}

void sl_batch_list_pairs(const sl_batch *batch, const sl_query *query, sl_direction direction,
                         sightline_actor *results, size_t capacity)
{
    run_loop(batch, LISTS_PER_JOB, list_job,
             &(list_ctx){batch, query, direction, results, capacity});
}

typedef struct target_ctx {
    sl_batch batch;
    const sl_target_query *targets;
    sightline_target *results;
    /* A bin holds 2^shift buckets that follow each other in the spatial index. */
    uint32_t shift;
    uint32_t *bins; /* These are first the bins' sizes, and then their cursors. */
} target_ctx;

/* Numbers the buckets as the spatial index lays them out. Askers off the map get that of cell (0,
 * 0). */
static inline uint32_t bucket_number(const sl_scene *scene, uint32_t slot)
{
    int32_t column = sl_max_i32(scene->columns.cell[slot].x, 0) >> SL_BUCKET_SHIFT;
    int32_t row = sl_max_i32(scene->columns.cell[slot].y, 0) >> SL_BUCKET_SHIFT;
    uint32_t tile = (uint32_t)row / SL_BUCKETS_ACROSS * scene->index->columns +
                    (uint32_t)column / SL_BUCKETS_ACROSS;
    return tile * SL_TILE_BUCKETS + sl_bucket_in_tile(column, row);
}

/* Adds one to the asker's bin, and returns its old value. The atomic is relaxed, because the join
 * of the parallel-for orders it. A job that is alone needs none. */
static inline uint32_t advance_bin(const target_ctx *ctx, uint32_t index, bool alone)
{
    uint32_t slot = sl_handle_slot(sl_batch_asker(&ctx->batch, index).actor.bits);
    uint32_t *bin = &ctx->bins[bucket_number(&ctx->targets->query.scene, slot) >> ctx->shift];
    return alone ? (*bin)++ : ck_pr_faa_32(bin, 1);
}

static sightline_status count_job(void *context, sl_job job)
{
    const target_ctx ctx = *(const target_ctx *)context;
    bool alone = job.range.end - job.range.begin == ctx.batch.count;
    for (uint32_t i = job.range.begin; i < job.range.end; i++) {
        advance_bin(&ctx, i, alone);
    }
    return SIGHTLINE_OK;
}

static sightline_status scatter_job(void *context, sl_job job)
{
    const target_ctx ctx = *(const target_ctx *)context;
    bool alone = job.range.end - job.range.begin == ctx.batch.count;
    for (uint32_t i = job.range.begin; i < job.range.end; i++) {
        ctx.batch.counts[advance_bin(&ctx, i, alone)] = i;
    }
    return SIGHTLINE_OK;
}

/* This is not inlined, so that the bins leave the stack before the searches need it. */
SL_NOINLINE static void sort_askers(target_ctx *ctx)
{
    const sl_spatial_index *index = ctx->targets->query.scene.index;
    uint32_t last_bucket = index->columns * index->rows * SL_TILE_BUCKETS - 1;
    while (last_bucket >> ctx->shift >= sl_min_u32(MAX_BINS, (uint32_t)ctx->batch.count)) {
        ctx->shift++;
    }
    uint32_t bins[MAX_BINS];
    uint32_t bin_count = (last_bucket >> ctx->shift) + 1;
    memset(bins, 0, bin_count * sizeof *bins);
    ctx->bins = bins;
    run_loop(&ctx->batch, SORTED_PER_JOB, count_job, ctx);
    for (uint32_t bin = 0, start = 0; bin < bin_count; bin++) {
        uint32_t size = bins[bin];
        bins[bin] = start;
        start += size;
    }
    run_loop(&ctx->batch, SORTED_PER_JOB, scatter_job, ctx);
    ctx->bins = NULL;
}

static sl_target_search start_search(const target_ctx *ctx, size_t index)
{
    return sl_target_search_for(ctx->targets, sl_batch_asker(&ctx->batch, index),
                                &ctx->results[index * ctx->targets->k]);
}

static void mark_end(const target_ctx *ctx, const sl_target_search *search)
{
    if (search->count < ctx->targets->k) {
        search->heap[search->count].actor.bits = 0;
    }
}

/* These are some askers, in lists by a hash of their bucket and team. A link is an index plus one.
 */
typedef struct asker_run {
    uint32_t keys[RUN];
    uint8_t next[RUN], heads[CHAINS];
} asker_run;

/* Takes a group out of a list: its first asker, and those after it that have the same key. */
static void search_next_group(const target_ctx *ctx, const size_t *indices, asker_run *run,
                              uint8_t *link)
{
    sl_target_search searches[SL_MAX_GROUP];
    size_t count = 0;
    for (uint32_t key = run->keys[*link - 1]; *link != 0 && count < SL_MAX_GROUP;) {
        size_t i = *link - 1U;
        if (run->keys[i] == key) {
            searches[count++] = start_search(ctx, indices[i]);
            *link = run->next[i];
        } else {
            link = &run->next[i];
        }
    }
    sl_find_nearest_for_group(ctx->targets, searches, count);
    for (size_t i = 0; i < count; i++) {
        mark_end(ctx, &searches[i]);
    }
}

static void search_run(const target_ctx *ctx, const size_t *indices, uint32_t count)
{
    const sl_scene *scene = &ctx->targets->query.scene;
    asker_run run;
    memset(run.heads, 0, sizeof run.heads);
    uint32_t slots[RUN];
    for (uint32_t i = 0; i < count; i++) {
        slots[i] = sl_handle_slot(sl_batch_asker(&ctx->batch, indices[i]).actor.bits);
        SL_PREFETCH(&scene->columns.hot[slots[i]]);
        SL_PREFETCH(&scene->columns.cell[slots[i]]);
        SL_PREFETCH(&scene->columns.position[slots[i]]);
        SL_PREFETCH_FOR_WRITE(&ctx->results[indices[i] * ctx->targets->k]);
        if (ctx->targets->own_eyes) {
            SL_PREFETCH(&scene->footprints[slots[i]]);
        }
    }
    uint64_t used_chains = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t team = scene->columns.hot[slots[i]].team;
        if (SL_UNLIKELY(team == SIGHTLINE_TEAM_NONE || scene->columns.cell[slots[i]].x < 0)) {
            sl_target_search search = start_search(ctx, indices[i]);
            sl_find_nearest(ctx->targets, &search);
            mark_end(ctx, &search);
            continue;
        }
        uint32_t bucket = bucket_number(scene, slots[i]);
        uint32_t chain = (bucket * 8 + bucket / 8 + team) % CHAINS;
        run.keys[i] = bucket * SIGHTLINE_MAX_TEAMS + team;
        run.next[i] = run.heads[chain];
        run.heads[chain] = (uint8_t)(i + 1);
        used_chains |= sl_bit(chain);
    }
    for (; used_chains != 0; used_chains &= used_chains - 1) {
        for (uint8_t *head = &run.heads[sl_lowest_bit(used_chains)]; *head != 0;) {
            search_next_group(ctx, indices, &run, head);
        }
    }
}

static sightline_status search_job(void *context, sl_job job)
{
    const target_ctx *ctx = context;
    for (uint32_t first = job.range.begin; first < job.range.end; first += RUN) {
        search_run(ctx, &ctx->batch.counts[first], sl_min_u32(job.range.end - first, RUN));
    }
    return SIGHTLINE_OK;
}

static sightline_status count_results_job(void *context, sl_job job)
{
    const target_ctx *ctx = context;
    const size_t k = ctx->targets->k;
    for (size_t i = job.range.begin; i < job.range.end; i++) {
        const sightline_target *results = &ctx->results[i * k];
        size_t count = results[0].actor.bits != 0;
        while (k > 1 && count > 0 && count < k && results[count].actor.bits != 0) {
            count++;
        }
        ctx->batch.counts[i] = count;
    }
    return SIGHTLINE_OK;
}

void sl_batch_find_targets(const sl_batch *batch, const sl_target_query *targets,
                           sightline_target *results)
{
    target_ctx ctx = {*batch, targets, results, 0, NULL};
    if (batch->count < MIN_SORTED) {
        for (size_t i = 0; i < batch->count; i++) {
            sl_target_search search = start_search(&ctx, i);
            sl_find_nearest(targets, &search);
            batch->counts[i] = search.count;
        }
        return;
    }
    sort_askers(&ctx);
    run_loop(batch, SEARCHES_PER_JOB, search_job, &ctx);
    run_loop(batch, 2 * SORTED_PER_JOB, count_results_job, &ctx);
}
