#include "fog/coverage/stamp.h"

/* Fewer footprints than this are not worth sorting on one thread. */
enum { LEAST_SORTED = 256 };

/* The work of a footprint is counted in units of reach, which is the square of its radius. Each
 * footprint also has a fixed cost, and the `terrain` model multiplies the cost of its reach. */
enum { WORK_PER_JOB = 40000, FIXED_WORK = 200, TERRAIN_FACTOR = 12 };

void sl_stamper_destroy(sl_stamper *stamper)
{
    sl_memory *memory = stamper->site.counters->memory;
    for (uint32_t i = 0; i < stamper->labourer_count; i++) {
        sl_labourer_destroy(&stamper->labourers[i], memory);
        sl_mailbox_destroy(&stamper->mailboxes[i], memory);
    }
    sl_release(memory, stamper->labourers);
    sl_release(memory, stamper->mailboxes);
    sl_release(memory, stamper->plots);
}

static sightline_status stamp_alone_job(void *context, sl_job job)
{
    (void)job;
    sl_labourer *self = context;
    uint32_t count = self->site.stale->sorted_count;
    SL_TRY(sl_labourer_stamp(self, (sl_range){0, count}, count));
    return sl_labourer_flush(self);
}

static sightline_status hire(sl_stamper *stamper, uint32_t width, sl_method method)
{
    sl_memory *memory = stamper->site.counters->memory;
    SL_TRY(sl_grow_exact(memory, SL_MEMORY_FRAME, width, sizeof(sl_labourer), &stamper->labourers));
    SL_TRY(sl_grow_exact(memory, SL_MEMORY_FRAME, width, sizeof(sl_mailbox), &stamper->mailboxes));
    stamper->labourer_count = sl_max_u32(stamper->labourer_count, width);
    for (uint32_t i = 0; i < width; i++) {
        SL_TRY(sl_labourer_prepare(&stamper->labourers[i], &stamper->site, method));
        stamper->mailboxes[i].count = 0;
        SL_TRY(sl_mailbox_reserve(&stamper->mailboxes[i], memory, width > 1 ? SL_MAIL_QUOTA : 0));
    }
    return SIGHTLINE_OK;
}

static sightline_status open_fields(const sl_site *site)
{
    const sl_footprints *store = site->store;
    for (uint32_t senses = store->in_use.senses; senses != 0; senses &= senses - 1) {
        uint32_t sense = sl_lowest_bit(senses);
        SL_TRY(sl_counters_open(site->counters, sense, &store->actors->grid,
                                store->fov[sense].coarseness));
    }
    return SIGHTLINE_OK;
}

static uint32_t width_for(const sl_site *site, const sl_dispatcher *dispatcher, sl_method method)
{
    const sl_dirty_cost *load = &site->stale->cost;
    bool terrain = site->store->fov[0].model == SIGHTLINE_MODEL_TERRAIN;
    uint64_t work =
        (uint64_t)load->count * FIXED_WORK + load->reach * (terrain ? TERRAIN_FACTOR : 1);
    if (method == SL_COUNT_ALL) {
        return sl_workers_for(dispatcher, work + site->store->weight / 2, WORK_PER_JOB);
    }
    return sl_min_u32(sl_workers_for(dispatcher, work, WORK_PER_JOB), load->count);
}

static sightline_status order_work(const sl_site *site, sl_dispatcher *dispatcher, sl_method method,
                                   uint32_t width)
{
    sl_dirty_footprints *stale = site->stale;
    if (method != SL_COUNT_CHANGES) {
        return sl_dirty_sort_with_clean(stale, site->store, dispatcher);
    }
    if (width > 1 || stale->cost.count >= LEAST_SORTED + stale->bins.count / 4) {
        return sl_dirty_sort(stale, site->store, dispatcher);
    }
    sl_dirty_list_unsorted(stale, site->store->actors);
    return SIGHTLINE_OK;
}

static void restart(sl_counters *counters, sl_dispatcher *dispatcher, bool drawn)
{
    if (drawn != counters->redraw_mode) {
        sl_counters_wipe(counters, dispatcher, drawn);
    }
    for (size_t sense = 0; sense < SIGHTLINE_MAX_SENSES; sense++) {
        sl_field_touch_all(&counters->senses[sense]);
    }
}

static sightline_status stamp_by(sl_stamper *stamper, sl_dispatcher *dispatcher, uint32_t job_size,
                                 sl_method method)
{
    const sl_site *site = &stamper->site;
    uint32_t width = width_for(site, dispatcher, method);
    SL_TRY(hire(stamper, width, method));
    SL_TRY(order_work(site, dispatcher, method, width));
    stamper->began = true;
    if (method != SL_COUNT_CHANGES) {
        restart(site->counters, dispatcher, method == SL_DRAW_ALL);
    }
    return width > 1 ? sl_plots_stamp(&stamper->plots, stamper->labourers, stamper->mailboxes,
                                      dispatcher, width, job_size)
                     : sl_parallel_for(dispatcher, 1, 1, stamp_alone_job, stamper->labourers);
}

sightline_status sl_stamper_run(sl_stamper *stamper, sl_dispatcher *dispatcher, uint32_t job_size)
{
    const sl_site *site = &stamper->site;
    const sl_footprints *store = site->store;
    const sl_dirty_cost *load = &site->stale->cost;
    if (load->count == 0) {
        return SIGHTLINE_OK;
    }
    /* Refused before any of it is taken, so that the world is left with room to go on. */
    if (load->growth > sl_memory_left(store->actors->memory) + sl_slab_spare_bytes(store->slab)) {
        return SIGHTLINE_ERROR_BUDGET;
    }
    SL_TRY(sl_slab_reserve(store->slab, load->slab_growth));
    SL_TRY(open_fields(site));
    SL_TRY(sl_footprints_prepare(store));
    sl_method method = sl_method_choose(&stamper->tempo, site);
    sightline_status status = stamp_by(stamper, dispatcher, job_size, method);
    /* A crowd that gathered while the tiles were drawn has no digits yet. Drawing needs none. */
    return status != SIGHTLINE_OK && method == SL_COUNT_ALL
               ? stamp_by(stamper, dispatcher, job_size, SL_DRAW_ALL)
               : status;
}

void sl_stamper_restore(sl_stamper *stamper, sl_dispatcher *dispatcher)
{
    const sl_site *site = &stamper->site;
    sl_footprints *store = site->store;
    sl_labourer *self = stamper->labourers;
    (void)sl_labourer_prepare(self, site, SL_DRAW_ALL);
    sl_counters_wipe(site->counters, dispatcher, true);
    for (uint32_t slot = 0; slot < store->actors->slots; slot++) {
        if ((store->actors->now[slot].flags & SL_ALIVE) == 0) {
            sl_footprints_clear_slot(store, slot, store->in_use.columns);
            continue;
        }
        for (uint32_t columns = store->in_use.columns; columns != 0; columns &= columns - 1) {
            uint32_t column = sl_lowest_bit(columns);
            sl_footprint *kept = &store->columns[column][slot];
            if (sl_bitset_has(site->stale->slots, slot)) {
                sl_footprint before =
                    sl_eyepiece_look_once(&self->eyepiece, store, store->actors->now, slot, column);
                (void)sl_footprints_store(store, kept, &before);
            }
            (void)sl_canvas_draw(&self->canvas, site, self->claim, kept, 1);
        }
    }
    (void)sl_labourer_flush(self);
}
