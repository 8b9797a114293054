#include "cli/common/chrome_trace.h"

#include "platform/clock.h"

#include <unistd.h>

static uint64_t begin_zone(void *context, const sightline_zone *zone)
{
    (void)context;
    (void)zone;
    return sl_now_ns();
}

/* One call writes the whole event, so the stream's own lock keeps the threads' events apart. The
 * library's names need no escaping. */
static void end_zone(void *context, const sightline_zone *zone, uint64_t begin_ns)
{
    static const char *const categories[] = {[SIGHTLINE_ZONE_PHASE] = "phase",
                                             [SIGHTLINE_ZONE_LOOP] = "loop",
                                             [SIGHTLINE_ZONE_JOB] = "job",
                                             [SIGHTLINE_ZONE_BATCH] = "batch"};
    const chrome_trace *trace = context;
    uint64_t end_ns = sl_now_ns();
    (void)fprintf(trace->stream,
                  ",\n{\"name\":\"%s\",\"cat\":\"%s\",\"ph\":\"X\",\"pid\":1,\"tid\":%d,"
                  "\"ts\":%.3f,\"dur\":%.3f}",
                  zone->name, categories[zone->kind], gettid(),
                  (double)(begin_ns - trace->start_ns) / 1e3, (double)(end_ns - begin_ns) / 1e3);
}

sightline_profiler chrome_trace_begin(chrome_trace *trace, FILE *stream)
{
    *trace = (chrome_trace){stream, sl_now_ns()};
    (void)fputs(
        "{\"traceEvents\":[\n"
        "{\"name\":\"process_name\",\"ph\":\"M\",\"pid\":1,\"args\":{\"name\":\"sightline\"}}",
        stream);
    return (sightline_profiler){begin_zone, end_zone, trace};
}

void chrome_trace_end(const chrome_trace *trace)
{
    (void)fputs("\n]}\n", trace->stream);
}
