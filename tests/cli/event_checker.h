/* Applies a file of events as a client would, and compares what the client then knows with the
 * reference implementation. */
#ifndef TESTS_CLI_EVENT_CHECKER_H
#define TESTS_CLI_EVENT_CHECKER_H

#include "reference/world.h"

#include <stdio.h>

enum { MAX_CHECKED_IDS = 4096, MAX_CHECKED_PAIR_IDS = 64 };

typedef struct event_checker {
    FILE *events;
    /* This row is read but not yet applied. It is empty at the end of the file. */
    char line[128];
    uint32_t width, height, teams;
    bool *cells, *actors; /* These say, team by team, which cells and actors are visible. */
    bool pairs[MAX_CHECKED_PAIR_IDS][MAX_CHECKED_PAIR_IDS];
    size_t event_count;
} event_checker;

void event_checker_open(event_checker *checker, const char *path, const ref_world *reference);

/* Applies the events up to and including that frame. The test fails if an event changes nothing. */
void event_checker_advance(event_checker *checker, long frame);

/* Fails the test unless the cells and the actors match the reference's last frame. The pairs must
 * match too, unless `pairs` is NULL. */
void event_checker_compare(const event_checker *checker, const ref_world *reference,
                           const sightline_pair_options *pairs);

/* Fails the test if there were no events, or if some were not applied. */
void event_checker_close(event_checker *checker);

#endif
