/* Computes the stale footprints, and brings the counters up to date with them. */
#ifndef SL_FOG_STAMP_H
#define SL_FOG_STAMP_H

#include "fog/mail.h"

typedef struct sl_hand {
    alignas(SL_CACHE_LINE) sl_eyepiece eyepiece;
} sl_hand;

/* A run of bins, and how far the workers have come in it. */
typedef struct sl_plot {
    alignas(SL_CACHE_LINE) uint32_t next; /* ck_pr */
    uint32_t end;
    uint32_t first_bin, bins;
} sl_plot;

typedef struct sl_stamper {
    sl_footprints *store;
    sl_stale *stale;
    sl_counters *counters;
    const sl_fog_kernels *kernels;
    sl_hand *hands;        /* by job */
    sl_mailbox *mailboxes; /* by job */
    uint32_t hand_count;
    sl_plot *plots;
    bool began; /* this step may have changed footprints and counters */
} sl_stamper;

void sl_stamper_destroy(sl_stamper *stamper);

sightline_status sl_stamper_run(sl_stamper *stamper, sl_crew *crew);

/* After a failure, with the last frame's terrain and demand back in place: restores its footprints
 * and counts them all afresh. That needs no memory that the last frame did not have. */
void sl_stamper_restore(sl_stamper *stamper);

#endif
