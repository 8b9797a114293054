/* Whether a step counts or draws. Both light the same cells. */
#ifndef SL_FOG_METHOD_H
#define SL_FOG_METHOD_H

#include "fog/coverage/stamp_ctx.h"

typedef enum sl_method { SL_COUNT_CHANGES, SL_COUNT_ALL, SL_DRAW_ALL } sl_method;

/* What the choice remembers of the steps in which any footprint was stale. It starts as zero. */
typedef struct sl_tempo {
    uint32_t busy_steps; /* in a row */
    uint32_t patience;   /* the busy steps beyond the first that pass before drawing starts */
} sl_tempo;

/* Once for each such step, when its fields are open. */
sl_method sl_method_choose(sl_tempo *tempo, const sl_site *site);

#endif
