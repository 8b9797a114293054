/* A tour is a short match that makes the public calls that compute, of the server and of the view.
 * The tests in this folder play it in unusual hosts. A tour does no floating-point arithmetic of
 * its own and asserts nothing, so it can run under any trap, on any thread, and in a child process.
 */
#ifndef TESTS_HOST_TOUR_H
#define TESTS_HOST_TOUR_H

#include <sightline/sightline.h>

typedef struct tour_plan {
    /* The variant chooses the model, the instruction set, and the matrix's range and callbacks. */
    uint32_t variant;
    uint32_t threads;
    sightline_job_system job_system;
} tour_plan;

enum { TOUR_VARIANTS = 6 };

typedef struct tour_result {
    int failed_line; /* This is the line in tour.c of the first unexpected status, or 0. */
    uint64_t digest; /* This is a hash of the answers, state hashes, packets and saves. */
} tour_result;

/* Computes the positions that tours use. Call it once, in the default floating-point modes. */
void tour_prepare(void);

tour_result tour_play(tour_plan plan);

#endif
