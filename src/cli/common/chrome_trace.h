/* Writes the library's zones to a stream in the Chrome trace format, which Perfetto opens. Each
 * zone is written as it ends, so a long run takes no more memory than a short one. */
#ifndef CLI_COMMON_CHROME_TRACE_H
#define CLI_COMMON_CHROME_TRACE_H

#include <sightline/profiler.h>

#include <stdio.h>

typedef struct chrome_trace {
    FILE *stream;
    uint64_t start_ns;
} chrome_trace;

/* Starts the file, and returns the profiler that fills it. `trace` must outlive its use. */
sightline_profiler chrome_trace_begin(chrome_trace *trace, FILE *stream);

/* Ends the file. No zone may follow. The caller checks the stream for errors. */
void chrome_trace_end(const chrome_trace *trace);

#endif
