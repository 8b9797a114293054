/* Plans the look phase, and splits it among the workers. */
#include "fog/coverage/stamp.h"
#include "jobs/zone.h"

/* On one thread, fewer footprints than this are not worth sorting. */
enum { MIN_SORTED = 256 };

/* The work of a footprint is counted in units of reach, which is the square of its radius. Each
 * footprint also has a fixed cost, and the `terrain` model multiplies the cost of its reach. */
enum { WORK_PER_JOB = 40000, FIXED_WORK = 200, TERRAIN_FACTOR = 12 };

enum { MAX_PARTITIONS_PER_WORKER = 8, BINS_PER_PARTITION = 256 };

/* The option `job_size` counts footprints of this reach. */
enum { TYPICAL_REACH = 144 };

/* A partition is a range of bins, and with it a range of the sorted footprints. Its atomics are
 * relaxed. They only hand out work, whose data the start of the parallel-for made visible, and no
 * two jobs get the same work. */
struct sl_partition {
    alignas(SL_CACHE_LINE) uint32_t next; /* Workers take footprints from here, atomically. */
    uint32_t claimed;                     /* The worker that swaps in a 1 owns the tiles. */
    uint32_t end;
    sl_owned_bins bins;
};

typedef struct stamp_loop {
    uint32_t worker_count, partition_count;
    uint32_t batch_size; /* A worker takes this many footprints at a time. */
    sl_stamper *stamper;
    const sightline_pool *pool;
} stamp_loop;

void sl_stamper_destroy(sl_stamper *stamper)
{
    sl_memory *memory = stamper->ctx.counters->memory;
    for (uint32_t i = 0; i < stamper->worker_capacity; i++) {
        sl_stamp_worker_destroy(&stamper->workers[i], memory);
        sl_deferred_destroy(&stamper->deferred[i], memory);
    }
    sl_release(memory, stamper->workers);
    sl_release(memory, stamper->deferred);
    sl_release(memory, stamper->partitions);
}

/* More partitions balance the work better, but a boundary within a coalition's bins defers the
 * deltas that cross it. */
static uint32_t wanted_partition_count(const sl_dirty_footprints *dirty, uint32_t worker_count)
{
    uint32_t used_bins = 0;
    for (uint32_t bin = 0; bin < dirty->bins.count; bin++) {
        used_bins += dirty->bin_starts[bin + 1] > dirty->bin_starts[bin];
    }
    return sl_max_u32(worker_count, sl_min_u32(used_bins / BINS_PER_PARTITION,
                                               worker_count * MAX_PARTITIONS_PER_WORKER));
}

/* Cuts the bins into partitions of about equal work, between two coalitions where it can, and
 * returns their number. Each partition but the last has at least half of the wanted size. */
static uint32_t cut_partitions(sl_partition *partitions, const sl_dirty_footprints *dirty,
                               uint32_t wanted)
{
    const sl_bins *bins = &dirty->bins;
    const uint32_t *starts = dirty->bin_starts;
    uint32_t half_size = starts[bins->count] / sl_max_u32(2 * wanted, 1) + 1;
    uint32_t count = 0;
    uint32_t first = 0;
    for (uint32_t coalition_end = bins->regions, bin = 1; bin <= bins->count; bin++) {
        uint32_t size = starts[bin] - starts[first];
        bool cut = size >= 2 * half_size && starts[coalition_end] - starts[bin] >= half_size;
        if (bin == coalition_end) {
            cut = size >= half_size || bin == bins->count;
            coalition_end += bins->regions;
        }
        if (cut) {
            SL_ASSERT(count < 2 * wanted + 1);
            partitions[count++] = (sl_partition){
                .next = starts[first], .end = starts[bin], .bins = {first, bin - first}};
            first = bin;
        }
    }
    return count;
}

/* Keeps the partitions that have footprints left, as unclaimed, and returns their number. */
static uint32_t drop_finished_partitions(sl_partition *partitions, uint32_t count)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (partitions[i].next < partitions[i].end) {
            partitions[i].claimed = 0;
            partitions[kept++] = partitions[i];
        }
    }
    return kept;
}

static bool is_full(const sl_stamp_worker *worker)
{
    return worker->count_batch.deferred->count >= SL_DEFERRED_LIMIT;
}

/* Takes batches from the partition until it is empty, or the worker's deferred list is full. */
static sightline_status stamp_partition(stamp_loop *loop, sl_stamp_worker *worker,
                                        sl_partition *partition)
{
    while (ck_pr_load_32(&partition->next) < partition->end && !is_full(worker)) {
        sl_zone zone = sl_zone_begin(sl_pool_profiler(loop->pool), "batch of footprints",
                                     SIGHTLINE_ZONE_BATCH, loop->worker_count);
        uint32_t begin = ck_pr_faa_32(&partition->next, loop->batch_size);
        sl_range range = {begin, sl_min_u32(begin + loop->batch_size, partition->end)};
        sightline_status status = sl_stamp_worker_run(worker, range, partition->end);
        sl_zone_end(&zone);
        SL_TRY(status);
    }
    return sl_stamp_worker_flush(worker);
}

static sightline_status stamp_job(void *context, sl_job job)
{
    stamp_loop *loop = context;
    sl_partition *partitions = loop->stamper->partitions;
    sl_stamp_worker *worker = &loop->stamper->workers[job.index];
    sl_deferred_deltas *deferred = &loop->stamper->deferred[job.index];
    SL_ASSERT(deferred->count == 0);
    worker->count_batch.deferred = deferred;
    /* A job starts at the same partition in every frame, whose tiles may still be in its cache. */
    uint32_t first = sl_split_range(loop->partition_count, loop->worker_count, job.index).begin;
    for (uint32_t i = 0; i < loop->partition_count && !is_full(worker); i++) {
        sl_partition *partition = &partitions[(first + i) % loop->partition_count];
        if (ck_pr_load_32(&partition->claimed) == 0 && ck_pr_fas_32(&partition->claimed, 1) == 0) {
            worker->owned = partition->bins;
            SL_TRY(stamp_partition(loop, worker, partition));
        }
    }
    /* Every partition has an owner by now, so this worker helps the others. */
    worker->owned = (sl_owned_bins){0, 0};
    for (uint32_t i = 0; i < loop->partition_count; i++) {
        SL_TRY(stamp_partition(loop, worker, &partitions[(first + i) % loop->partition_count]));
    }
    sl_deferred_sort(deferred);
    return SIGHTLINE_OK;
}

/* Scales `job_size` to the mean reach, and leaves each worker at least about two batches. */
static uint32_t batch_size_for(const sl_dirty_footprints *dirty, uint32_t worker_count,
                               uint32_t job_size)
{
    uint64_t mean_reach = dirty->cost.reach / dirty->cost.count;
    uint64_t size = (uint64_t)job_size * TYPICAL_REACH / (mean_reach / 2 + TYPICAL_REACH / 2);
    return sl_min_u32((uint32_t)size, dirty->sorted_count / sl_max_u32(2 * worker_count, 1)) + 1;
}

/* Alternates between stamping and flushing the deferred deltas, until no footprint is left. */
static sightline_status stamp_in_parallel(sl_stamper *stamper, sl_dispatcher *dispatcher,
                                          uint32_t worker_count, uint32_t job_size)
{
    const sl_stamp_ctx *ctx = &stamper->ctx;
    const sl_dirty_footprints *dirty = ctx->dirty;
    SL_TRY(sl_grow_exact(ctx->counters->memory, SL_MEMORY_FRAME,
                         2 * worker_count * MAX_PARTITIONS_PER_WORKER + 1, sizeof(sl_partition),
                         &stamper->partitions));
    uint32_t wanted = wanted_partition_count(dirty, worker_count);
    stamp_loop loop = {.worker_count = worker_count,
                       .partition_count = cut_partitions(stamper->partitions, dirty, wanted),
                       .batch_size = batch_size_for(dirty, worker_count, job_size),
                       .stamper = stamper,
                       .pool = dispatcher->pool};
    while (loop.partition_count > 0) {
        SL_TRY(
            sl_parallel_for(dispatcher, "compute footprints", worker_count, 1, stamp_job, &loop));
        SL_TRY(sl_deferred_flush(stamper->deferred, worker_count, ctx->counters, ctx->kernels,
                                 dispatcher));
        loop.partition_count = drop_finished_partitions(stamper->partitions, loop.partition_count);
    }
    return SIGHTLINE_OK;
}

static sightline_status stamp_alone_job(void *context, sl_job job)
{
    (void)job;
    sl_stamp_worker *worker = context;
    uint32_t count = worker->ctx.dirty->sorted_count;
    SL_TRY(sl_stamp_worker_run(worker, (sl_range){0, count}, count));
    return sl_stamp_worker_flush(worker);
}

static uint32_t worker_count_for(const sl_footprints *store, const sl_dirty_cost *cost,
                                 const sl_dispatcher *dispatcher, sl_stamp_mode mode)
{
    bool terrain = store->fov[SIGHTLINE_SENSE_SIGHT].model == SIGHTLINE_MODEL_TERRAIN;
    uint64_t work =
        (uint64_t)cost->count * FIXED_WORK + cost->reach * (terrain ? TERRAIN_FACTOR : 1);
    if (mode == SL_COUNT_ALL) {
        return sl_workers_for(dispatcher, work + store->redraw_cost / 2, WORK_PER_JOB);
    }
    return sl_min_u32(sl_workers_for(dispatcher, work, WORK_PER_JOB), cost->count);
}

/* Each worker of a parallel step has large buffers. A step near the budget uses fewer workers
 * rather than fail for them, and leaves at least as much memory as they take. */
static uint32_t affordable_workers(const sl_stamper *stamper, uint32_t wanted)
{
    const sl_footprints *store = stamper->ctx.store;
    int32_t radius = 0;
    for (uint32_t senses = store->senses; senses != 0; senses &= senses - 1) {
        radius = sl_max_i32(radius, sl_footprints_max_radius(store, sl_lowest_bit(senses)));
    }
    uint64_t worker_bytes = 2 * SL_DEFERRED_LIMIT * (sizeof(sl_block_delta) + sizeof(void *)) +
                            2 * sl_footprints_scratch_bytes(store, SIGHTLINE_SENSE_SIGHT, radius);
    bool have_buffers =
        stamper->worker_capacity > 1 && stamper->workers[1].builder.max_side > 2 * (uint32_t)radius;
    uint64_t count = (have_buffers ? stamper->worker_capacity : 0) +
                     sl_memory_left(stamper->ctx.counters->memory) / 2 / worker_bytes;
    return count < wanted ? sl_max_u32((uint32_t)count, 1) : wanted;
}

static sightline_status prepare_workers(sl_stamper *stamper, uint32_t count, sl_stamp_mode mode)
{
    SL_ASSERT(count > 0);
    sl_memory *memory = stamper->ctx.counters->memory;
    SL_TRY(
        sl_grow_exact(memory, SL_MEMORY_FRAME, count, sizeof(sl_stamp_worker), &stamper->workers));
    SL_TRY(sl_grow_exact(memory, SL_MEMORY_FRAME, count, sizeof(sl_deferred_deltas),
                         &stamper->deferred));
    stamper->worker_capacity = sl_max_u32(stamper->worker_capacity, count);
    for (uint32_t i = 0; i < count; i++) {
        SL_TRY(sl_stamp_worker_prepare(&stamper->workers[i], &stamper->ctx, mode));
        stamper->deferred[i].count = 0;
        SL_TRY(
            sl_deferred_reserve(&stamper->deferred[i], memory, count > 1 ? SL_DEFERRED_LIMIT : 0));
    }
    return SIGHTLINE_OK;
}

void sl_stamper_trim(sl_stamper *stamper)
{
    if (stamper->worker_capacity > 0) {
        sl_stamper_destroy(stamper);
        *stamper = (sl_stamper){.ctx = stamper->ctx, .strategy = stamper->strategy};
        /* If this fails, the next step tries again. */
        (void)prepare_workers(stamper, 1, SL_COUNT_CHANGES);
    }
}

static sightline_status list_footprints(const sl_stamp_ctx *ctx, sl_dispatcher *dispatcher,
                                        sl_stamp_mode mode, uint32_t worker_count)
{
    sl_dirty_footprints *dirty = ctx->dirty;
    if (mode != SL_COUNT_CHANGES) {
        return sl_dirty_sort_with_clean(dirty, ctx->store, dispatcher);
    }
    if (worker_count > 1 || dirty->cost.count >= MIN_SORTED + dirty->bins.count / 4) {
        return sl_dirty_sort(dirty, ctx->store, dispatcher);
    }
    sl_dirty_list_by_slot(dirty, ctx->store->actors);
    return SIGHTLINE_OK;
}

/* Makes sure that every tile is empty and will be resolved. After a step in redraw mode, the tiles
 * are empty already. */
static void start_from_empty_tiles(sl_counters *counters, sl_dispatcher *dispatcher,
                                   bool redraw_mode)
{
    SL_ASSERT(redraw_mode || counters->redraw_mode);
    if (redraw_mode != counters->redraw_mode) {
        sl_counters_reset(counters, dispatcher, redraw_mode);
    }
    for (size_t sense = 0; sense < SIGHTLINE_MAX_SENSES; sense++) {
        sl_sense_grid_mark_all(&counters->senses[sense]);
    }
}

/* Gives the sorted footprints their buffers. Their order is worth a pass only if many are new. */
static sightline_status prepare_store(const sl_stamp_ctx *ctx, sl_dispatcher *dispatcher)
{
    sl_dirty_footprints *dirty = ctx->dirty;
    if (dirty->cost.resized > 0) {
        bool many = dirty->cost.resized > dirty->sorted_count / 16;
        SL_TRY(sl_footprints_grow(ctx->store, dirty->sorted, many ? dirty->sorted_count : 0));
    }
    if (ctx->store->keeps_previous) {
        sl_dirty_keep_previous(dirty, ctx->store, dispatcher);
    }
    return SIGHTLINE_OK;
}

static sightline_status stamp_in_mode(sl_stamper *stamper, sl_dispatcher *dispatcher,
                                      uint32_t job_size, sl_stamp_mode mode)
{
    const sl_stamp_ctx *ctx = &stamper->ctx;
    uint32_t worker_count = affordable_workers(
        stamper, worker_count_for(ctx->store, &ctx->dirty->cost, dispatcher, mode));
    SL_TRY(prepare_workers(stamper, worker_count, mode));
    SL_TRY(list_footprints(ctx, dispatcher, mode, worker_count));
    SL_TRY(stamper->stamped ? SIGHTLINE_OK : prepare_store(ctx, dispatcher));
    stamper->stamped = true;
    if (mode != SL_COUNT_CHANGES) {
        start_from_empty_tiles(ctx->counters, dispatcher, mode == SL_REDRAW_ALL);
    }
    return worker_count > 1 ? stamp_in_parallel(stamper, dispatcher, worker_count, job_size)
                            : sl_parallel_for(dispatcher, "compute footprints", 1, 1,
                                              stamp_alone_job, stamper->workers);
}

static sightline_status allocate_sense_grids(sl_counters *counters, const sl_footprints *store)
{
    for (uint32_t senses = store->senses; senses != 0; senses &= senses - 1) {
        uint32_t sense = sl_lowest_bit(senses);
        SL_TRY(sl_counters_ensure_sense(counters, sense, &store->actors->grid,
                                        store->fov[sense].coarseness));
    }
    return SIGHTLINE_OK;
}

sightline_status sl_stamper_run(sl_stamper *stamper, sl_dispatcher *dispatcher, uint32_t job_size)
{
    SL_ASSERT(!stamper->stamped);
    const sl_stamp_ctx *ctx = &stamper->ctx;
    const sl_footprints *store = ctx->store;
    const sl_dirty_cost *cost = &ctx->dirty->cost;
    if (cost->count == 0) {
        return SIGHTLINE_OK;
    }
    SL_TRY(allocate_sense_grids(ctx->counters, store));
    SL_TRY(sl_footprints_prepare(store));
    sl_stamp_mode mode = sl_choose_stamp_mode(&stamper->strategy, ctx);
    sightline_status status = stamp_in_mode(stamper, dispatcher, job_size, mode);
    /* A crowd that gathered during redraw mode needs new plane groups when it is counted. If there
     * is no memory for them, the step can still redraw. */
    return status != SIGHTLINE_OK && mode == SL_COUNT_ALL
               ? stamp_in_mode(stamper, dispatcher, job_size, SL_REDRAW_ALL)
               : status;
}

/* Takes the status of a call that finds all its memory allocated already. */
static void expect_ok(sightline_status status)
{
    SL_ASSERT(status == SIGHTLINE_OK);
}

void sl_stamper_roll_back(sl_stamper *stamper, sl_dispatcher *dispatcher)
{
    SL_ASSERT(stamper->stamped);
    const sl_stamp_ctx *ctx = &stamper->ctx;
    sl_footprints *store = ctx->store;
    const sl_actors *actors = store->actors;
    sl_stamp_worker *worker = &stamper->workers[0];
    expect_ok(sl_stamp_worker_prepare(worker, ctx, SL_REDRAW_ALL));
    sl_counters_reset(ctx->counters, dispatcher, true);
    for (uint32_t slot = 0; slot < actors->slots; slot++) {
        sl_footprint *stored = &store->by_slot[slot];
        if (sl_bitset_has(ctx->dirty->slots, slot)) {
            sl_footprint before =
                sl_builder_compute_one(&worker->builder, store, &actors->now, slot);
            sl_footprint_assign(stored, &before);
        }
        expect_ok(sl_canvas_draw(&worker->canvas, ctx, worker->owned, stored, 1));
    }
    expect_ok(sl_stamp_worker_flush(worker));
}
