/* Reports a zone of work to the host's profiler, if there is one. */
#ifndef SL_JOBS_ZONE_H
#define SL_JOBS_ZONE_H

#include "platform/compiler.h"

#include <sightline/profiler.h>

typedef struct sl_zone {
    const sightline_profiler *profiler;
    sightline_zone zone;
    uint64_t value;
} sl_zone;

/* `profiler` may be NULL. The same thread must end the zone, on every path. */
static inline sl_zone sl_zone_begin(const sightline_profiler *profiler, const char *name,
                                    sightline_zone_kind kind, uint32_t jobs)
{
    sl_zone open = {profiler, {name, kind, jobs}, 0};
    if (SL_UNLIKELY(profiler != NULL)) {
        open.value = profiler->begin(profiler->context, &open.zone);
    }
    return open;
}

static inline void sl_zone_end(const sl_zone *open)
{
    if (SL_UNLIKELY(open->profiler != NULL)) {
        open->profiler->end(open->profiler->context, &open->zone, open->value);
    }
}

#endif
