/* The bins are cut into plots. The first worker to claim a plot owns its tiles for the round, and
 * writes them with plain vectors. Counts for any other tile go by mail, and drawings by atomics. A
 * worker that finds no plot left to claim takes footprints from an unfinished one, and owns no
 * tile. So nobody waits, and one battle in one corner splits as well as a whole map. */
#ifndef SL_FOG_PLOTS_H
#define SL_FOG_PLOTS_H

#include "fog/coverage/stamp_worker.h"

typedef struct sl_plot sl_plot;

/* Stamps the sorted footprints with `width` prepared labourers, and as many empty mailboxes.
 * `*plots` is scratch that it grows. */
sightline_status sl_plots_stamp(sl_plot **plots, sl_labourer *labourers, sl_mailbox *mailboxes,
                                sl_dispatcher *dispatcher, uint32_t width, uint32_t job_size);

#endif
