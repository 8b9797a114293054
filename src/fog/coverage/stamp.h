/* Computes the stale footprints, and brings the tiles up to date with them. */
#ifndef SL_FOG_COVERAGE_STAMP_H
#define SL_FOG_COVERAGE_STAMP_H

#include "fog/plots.h"

typedef struct sl_stamper {
    sl_site site;
    sl_labourer *labourers; /* by job */
    sl_mailbox *mailboxes;  /* by job */
    uint32_t labourer_count;
    sl_plot *plots;
    sl_tempo tempo;
    bool began; /* this step may have changed footprints and counters */
} sl_stamper;

void sl_stamper_destroy(sl_stamper *stamper);

sightline_status sl_stamper_run(sl_stamper *stamper, sl_dispatcher *dispatcher, uint32_t job_size);

/* After a failure, with the last frame's terrain and demand back in place: restores its footprints
 * and draws them all. That needs no memory that the last frame did not have. */
void sl_stamper_restore(sl_stamper *stamper, sl_dispatcher *dispatcher);

#endif
