#include "fog/plots.h"

enum { PLOTS_FOR_EACH_WORKER = 8, BINS_IN_PLOT = 256 };

/* That of the footprints which the option job_size counts. */
enum { TYPICAL_REACH = 144 };

/* A run of bins, and how far the workers have come in it. */
struct sl_plot {
    alignas(SL_CACHE_LINE) uint32_t next; /* ck_pr */
    uint32_t owned;                       /* ck_pr */
    uint32_t end;
    sl_claim claim;
};

typedef struct stamping {
    alignas(SL_CACHE_LINE) uint32_t mail_full; /* ck_pr; written at most once by each job */
    uint32_t width, plot_count, batch;
    sl_plot *plots;
    sl_labourer *labourers;
    sl_mailbox *mailboxes;
} stamping;

/* The atomics here and below are relaxed: they only deal out work whose data the start of the
 * round made visible, and no two jobs get the same. */
static sightline_status work_plot(stamping *work, sl_labourer *self, sl_plot *plot)
{
    while (ck_pr_load_32(&plot->next) < plot->end && ck_pr_load_32(&work->mail_full) == 0) {
        uint32_t begin = ck_pr_faa_32(&plot->next, work->batch);
        SL_TRY(sl_labourer_stamp(
            self, (sl_range){begin, sl_min_u32(begin + work->batch, plot->end)}, plot->end));
        if (self->abacus.mailbox->count >= SL_MAIL_QUOTA) {
            ck_pr_store_32(&work->mail_full, 1);
        }
    }
    return sl_labourer_flush(self);
}

static sightline_status stamp_job(void *context, sl_job job)
{
    stamping *work = context;
    sl_labourer *self = &work->labourers[job.index];
    self->abacus.mailbox = &work->mailboxes[job.index];
    /* Each job starts with the same plots in every frame, whose tiles its cache may still hold. */
    uint32_t first = sl_split_range(work->plot_count, work->width, job.index).begin;
    for (uint32_t i = 0; i < work->plot_count; i++) {
        sl_plot *plot = &work->plots[(first + i) % work->plot_count];
        if (ck_pr_load_32(&plot->owned) == 0 && ck_pr_fas_32(&plot->owned, 1) == 0) {
            self->claim = plot->claim;
            SL_TRY(work_plot(work, self, plot));
        }
    }
    self->claim = (sl_claim){0, 0};
    for (uint32_t i = 0; i < work->plot_count; i++) {
        SL_TRY(work_plot(work, self, &work->plots[(first + i) % work->plot_count]));
    }
    sl_mailbox_sort(self->abacus.mailbox);
    return SIGHTLINE_OK;
}

/* More plots balance the work better, but each cut within a team sends mail across it. */
static uint32_t plots_wanted(const sl_dirty_footprints *stale, uint32_t width)
{
    uint32_t busy = 0;
    for (uint32_t bin = 0; bin < stale->bins.count; bin++) {
        busy += stale->starts[bin + 1] > stale->starts[bin];
    }
    return sl_max_u32(width, sl_min_u32(busy / BINS_IN_PLOT, width * PLOTS_FOR_EACH_WORKER));
}

/* Cuts the bins into at most 2 * wanted + 1 plots of about equal work, between teams if it can. */
static uint32_t lay_out_plots(sl_plot *plots, const sl_dirty_footprints *stale, uint32_t wanted)
{
    const sl_bins *bins = &stale->bins;
    const uint32_t *starts = stale->starts;
    uint32_t half = starts[bins->count] / sl_max_u32(2 * wanted, 1) + 1;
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
            plots[count++] = (sl_plot){starts[first], 0, starts[bin], {first, bin - first}};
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

sightline_status sl_plots_stamp(sl_plot **plots, sl_labourer *labourers, sl_mailbox *mailboxes,
                                sl_dispatcher *dispatcher, uint32_t width, uint32_t job_size)
{
    const sl_site *site = &labourers->site;
    const sl_dirty_footprints *stale = site->stale;
    SL_TRY(sl_grow_exact(site->counters->memory, SL_MEMORY_FRAME,
                         2 * width * PLOTS_FOR_EACH_WORKER + 1, sizeof(sl_plot), plots));
    uint64_t batch = (uint64_t)job_size * TYPICAL_REACH /
                     (stale->cost.reach / stale->cost.count / 2 + TYPICAL_REACH / 2);
    stamping work = {
        .width = width,
        .plot_count = lay_out_plots(*plots, stale, plots_wanted(stale, width)),
        .batch = sl_min_u32((uint32_t)batch, stale->sorted_count / sl_max_u32(2 * width, 1)) + 1,
        .plots = *plots,
        .labourers = labourers,
        .mailboxes = mailboxes};
    while (work.plot_count > 0) {
        work.mail_full = 0;
        uint64_t longest_before = dispatcher->longest_jobs_ns;
        SL_TRY(sl_parallel_for(dispatcher, width, 1, stamp_job, &work));
        /* The workers share the batches, so what more threads could not shorten is one batch. */
        dispatcher->longest_jobs_ns =
            longest_before +
            (dispatcher->longest_jobs_ns - longest_before) / (stale->sorted_count / work.batch + 1);
        SL_TRY(sl_mail_deliver(mailboxes, width, site->counters, site->kernels, dispatcher));
        work.plot_count = drop_finished_plots(*plots, work.plot_count);
    }
    return SIGHTLINE_OK;
}
