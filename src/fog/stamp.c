/* The bins are cut into plots. The first worker to claim a plot owns its tiles for the round, and
 * writes them with plain vectors. Counts for any other tile go by mail, and drawings by atomics. A
 * worker that finds no plot left to claim takes footprints from an unfinished one, and owns no
 * tile. So nobody waits, and one battle in one corner splits as well as a whole map. */
#include "fog/stamp.h"

/* Fewer footprints than this are not worth sorting on one thread. */
enum { LEAST_SORTED = 256, PLOTS_FOR_EACH_WORKER = 8, BINS_IN_PLOT = 256 };

/* The unit of sl_crew.job_size, and its rough cost. */
enum { TYPICAL_REACH = 144, FIXED_NS = 100, TERRAIN_NS_FOR_EACH_REACH = 6, WEIGHT_IN_NS = 5 };

/* About what it costs to read one drawn tile, as an sl_weight. */
enum { TILE_WEIGHT = 320 };

/* In steps. */
enum { LEAST_SPELL = 3, MOST_PATIENCE = 30 };

/* Of the weight of all footprints. */
enum { FIRST_PERCENT_DRAWN = 45, LEAST_PERCENT_DRAWN = 33 };

typedef struct stamping {
    alignas(SL_CACHE_LINE) uint32_t mail_full; /* ck_pr; written at most once by each job */
    uint32_t width, plot_count, batch;
    sl_stamper *stamper;
} stamping;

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

/* The atomics here and below are relaxed: they only deal out work whose data the start of the
 * round made visible, and no two jobs get the same. */
static sightline_status work_plot(stamping *work, sl_labourer *self, sl_plot *plot)
{
    while (ck_pr_load_32(&plot->next) < plot->end && ck_pr_load_32(&work->mail_full) == 0) {
        uint32_t begin = ck_pr_faa_32(&plot->next, work->batch);
        SL_TRY(sl_labourer_stamp(self, (sl_span){begin, sl_min_u32(begin + work->batch, plot->end)},
                                 plot->end));
        if (self->abacus.mailbox->count >= SL_MAIL_QUOTA) {
            ck_pr_store_32(&work->mail_full, 1);
        }
    }
    return sl_labourer_flush(self);
}

static sightline_status stamp_job(void *context, uint32_t job, uint32_t worker)
{
    (void)worker;
    stamping *work = context;
    sl_stamper *stamper = work->stamper;
    sl_labourer *self = &stamper->labourers[job];
    self->abacus.mailbox = &stamper->mailboxes[job];
    /* Each job starts with the same plots in every frame, whose tiles its cache may still hold. */
    uint32_t first = sl_share(work->plot_count, work->width, job).begin;
    for (uint32_t i = 0; i < work->plot_count; i++) {
        sl_plot *plot = &stamper->plots[(first + i) % work->plot_count];
        if (ck_pr_load_32(&plot->owned) == 0 && ck_pr_fas_32(&plot->owned, 1) == 0) {
            self->claim = plot->claim;
            SL_TRY(work_plot(work, self, plot));
        }
    }
    self->claim = (sl_claim){0, 0};
    for (uint32_t i = 0; i < work->plot_count; i++) {
        SL_TRY(work_plot(work, self, &stamper->plots[(first + i) % work->plot_count]));
    }
    sl_mailbox_sort(self->abacus.mailbox);
    return SIGHTLINE_OK;
}

/* More plots balance the work better, but each cut within a team sends mail across it. */
static uint32_t plots_wanted(const sl_stale *stale, uint32_t width)
{
    uint32_t busy = 0;
    for (uint32_t bin = 0; bin < stale->bins.count; bin++) {
        busy += stale->starts[bin + 1] > stale->starts[bin];
    }
    return sl_max_u32(width, sl_min_u32(busy / BINS_IN_PLOT, width * PLOTS_FOR_EACH_WORKER));
}

/* Cuts the bins into at most 2 * wanted + 1 plots of about equal work, between teams if it can. */
static uint32_t lay_out_plots(sl_stamper *stamper, uint32_t wanted)
{
    const sl_bins *bins = &stamper->site.stale->bins;
    const uint32_t *starts = stamper->site.stale->starts;
    uint32_t half = starts[bins->count] / (2 * wanted) + 1;
    uint32_t count = 0;
    uint32_t first = 0;
    for (uint32_t team_end = bins->regions, bin = 1; bin <= bins->count; bin++) {
        uint32_t held = starts[bin] - starts[first];
        bool cut = held >= 2 * half && starts[team_end] - starts[bin] >= half;
        if (bin == team_end) {
            cut = held >= half || bin == bins->count;
            team_end += bins->regions;
        }
        if (cut) {
            stamper->plots[count++] =
                (sl_plot){starts[first], 0, starts[bin], {first, bin - first}};
            first = bin;
        }
    }
    return count;
}

static uint32_t drop_finished_plots(sl_plot *plots, uint32_t count)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (plots[i].next < plots[i].end) {
            plots[i].owned = 0;
            plots[kept++] = plots[i];
        }
    }
    return kept;
}

static sightline_status stamp_together(sl_stamper *stamper, sl_crew *crew, uint32_t width)
{
    const sl_load *load = &stamper->site.stale->load;
    uint32_t count = stamper->site.stale->sorted_count;
    uint32_t most = 2 * width * PLOTS_FOR_EACH_WORKER;
    SL_TRY(sl_resize(stamper->site.counters->memory, SL_ACCOUNT_FRAME, most + 1, sizeof(sl_plot),
                     &stamper->plots));
    stamping work = {.stamper = stamper,
                     .width = width,
                     .plot_count =
                         lay_out_plots(stamper, plots_wanted(stamper->site.stale, width))};
    uint64_t batch = (uint64_t)crew->job_size * TYPICAL_REACH /
                     (load->reach / load->count / 2 + TYPICAL_REACH / 2);
    work.batch = sl_min_u32((uint32_t)batch, count / (2 * width)) + 1;
    while (work.plot_count > 0) {
        work.mail_full = 0;
        SL_TRY(sl_crew_share(crew, width, count / work.batch + 1, stamp_job, &work));
        SL_TRY(sl_mail_deliver(stamper->mailboxes, width, stamper->site.counters,
                               stamper->site.kernels, crew));
        work.plot_count = drop_finished_plots(stamper->plots, work.plot_count);
    }
    return SIGHTLINE_OK;
}

static sightline_status stamp_alone_job(void *context, uint32_t job, uint32_t worker)
{
    (void)job;
    (void)worker;
    sl_labourer *self = context;
    uint32_t count = self->site.stale->sorted_count;
    SL_TRY(sl_labourer_stamp(self, (sl_span){0, count}, count));
    return sl_labourer_flush(self);
}

static sightline_status hire(sl_stamper *stamper, uint32_t width, sl_method method)
{
    sl_memory *memory = stamper->site.counters->memory;
    SL_TRY(sl_resize(memory, SL_ACCOUNT_FRAME, width, sizeof(sl_labourer), &stamper->labourers));
    SL_TRY(sl_resize(memory, SL_ACCOUNT_FRAME, width, sizeof(sl_mailbox), &stamper->mailboxes));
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
    for (uint32_t senses = store->demand.senses; senses != 0; senses &= senses - 1) {
        uint32_t sense = sl_lowest_bit(senses);
        SL_TRY(sl_counters_open(site->counters, sense, &store->actors->grid,
                                store->optics[sense].coarseness));
    }
    return SIGHTLINE_OK;
}

/* Drawing a footprint costs about a third of counting its change, but all must be drawn, every tile
 * read, and all counted once more when the steps grow calm. So it never starts in a lone busy step,
 * such as a mass spawn, it ends at a lower share than it starts at, and after a spell too short to
 * repay that count it waits longer. */
static sl_method choose_method(sl_stamper *stamper)
{
    const sl_site *site = &stamper->site;
    const sl_load *load = &site->stale->load;
    bool drawn = site->counters->drawn;
    uint64_t percent = drawn ? LEAST_PERCENT_DRAWN : FIRST_PERCENT_DRAWN;
    uint64_t weight = sl_weight(load->count, load->reach);
    if (weight >= TILE_WEIGHT * sl_counters_most_tiles(site->counters) &&
        100 * weight >= percent * (site->store->weight + load->weight_gained)) {
        stamper->busy_steps += stamper->busy_steps < UINT32_MAX;
        return drawn || stamper->busy_steps > 1 + stamper->patience ? SL_DRAW_ALL
                                                                    : SL_COUNT_CHANGES;
    }
    if (drawn) {
        bool repaid = stamper->busy_steps > stamper->patience + LEAST_SPELL;
        stamper->patience =
            repaid ? 0 : sl_min_u32(2 * stamper->patience + LEAST_SPELL, MOST_PATIENCE);
    }
    stamper->busy_steps = 0;
    return drawn ? SL_COUNT_ALL : SL_COUNT_CHANGES;
}

static uint32_t width_for(const sl_site *site, const sl_crew *crew, sl_method method)
{
    const sl_load *load = &site->stale->load;
    bool terrain = site->store->optics[0].model == SIGHTLINE_MODEL_TERRAIN;
    uint64_t ns = (uint64_t)load->count * FIXED_NS +
                  (terrain ? load->reach * TERRAIN_NS_FOR_EACH_REACH : load->reach / 2);
    if (method == SL_COUNT_ALL) {
        return sl_crew_width(crew, ns + site->store->weight / WEIGHT_IN_NS);
    }
    return sl_min_u32(sl_crew_width(crew, ns), load->count);
}

static sightline_status order_work(const sl_site *site, sl_crew *crew, sl_method method,
                                   uint32_t width)
{
    sl_stale *stale = site->stale;
    if (method != SL_COUNT_CHANGES) {
        return sl_stale_sort_all(stale, site->store, crew);
    }
    if (width > 1 || stale->load.count >= LEAST_SORTED + stale->bins.count / 4) {
        return sl_stale_sort(stale, site->store, crew);
    }
    sl_stale_list(stale, site->store->actors);
    return SIGHTLINE_OK;
}

static void restart(sl_counters *counters, sl_crew *crew, bool drawn)
{
    if (drawn != counters->drawn) {
        sl_counters_wipe(counters, crew, drawn);
    }
    for (size_t sense = 0; sense < SIGHTLINE_MAX_SENSES; sense++) {
        sl_field_touch_all(&counters->fields[sense]);
    }
}

static sightline_status stamp_by(sl_stamper *stamper, sl_crew *crew, sl_method method)
{
    const sl_site *site = &stamper->site;
    uint32_t width = width_for(site, crew, method);
    SL_TRY(hire(stamper, width, method));
    SL_TRY(order_work(site, crew, method, width));
    stamper->began = true;
    if (method != SL_COUNT_CHANGES) {
        restart(site->counters, crew, method == SL_DRAW_ALL);
    }
    return width > 1 ? stamp_together(stamper, crew, width)
                     : sl_crew_run(crew, 1, 1, stamp_alone_job, stamper->labourers);
}

sightline_status sl_stamper_run(sl_stamper *stamper, sl_crew *crew)
{
    const sl_site *site = &stamper->site;
    const sl_footprints *store = site->store;
    const sl_load *load = &site->stale->load;
    if (load->count == 0) {
        return SIGHTLINE_OK;
    }
    /* Refused before any of it is taken, so that the world is left with room to go on. */
    if (load->growth >
        sl_memory_left(store->actors->memory) + store->slab->idle_size + store->slab->fresh_size) {
        return SIGHTLINE_ERROR_BUDGET;
    }
    SL_TRY(sl_slab_expect(store->slab, load->slab_growth));
    SL_TRY(open_fields(site));
    SL_TRY(sl_footprints_prepare(store));
    sl_method method = choose_method(stamper);
    sightline_status status = stamp_by(stamper, crew, method);
    /* A crowd that gathered while the tiles were drawn has no digits yet. Drawing needs none. */
    return status != SIGHTLINE_OK && method == SL_COUNT_ALL ? stamp_by(stamper, crew, SL_DRAW_ALL)
                                                            : status;
}

void sl_stamper_restore(sl_stamper *stamper, sl_crew *crew)
{
    const sl_site *site = &stamper->site;
    sl_footprints *store = site->store;
    sl_labourer *self = stamper->labourers;
    (void)sl_labourer_prepare(self, site, SL_DRAW_ALL);
    sl_counters_wipe(site->counters, crew, true);
    for (uint32_t slot = 0; slot < store->actors->slots; slot++) {
        if ((store->actors->now[slot].flags & SL_ALIVE) == 0) {
            sl_footprints_forget(store, slot, store->demand.columns);
            continue;
        }
        for (uint32_t columns = store->demand.columns; columns != 0; columns &= columns - 1) {
            uint32_t column = sl_lowest_bit(columns);
            sl_footprint *kept = &store->columns[column][slot];
            if (sl_bitset_has(site->stale->slots, slot)) {
                sl_footprint before =
                    sl_eyepiece_look_once(&self->eyepiece, store, store->actors->now, slot, column);
                (void)sl_footprints_keep(store, kept, &before);
            }
            (void)sl_canvas_draw(&self->canvas, site, self->claim, kept, 1);
        }
    }
    (void)sl_labourer_flush(self);
}
