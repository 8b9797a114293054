/* What a client would know from a file of events, to be held against the reference. */
#ifndef TESTS_CLI_EVENT_CHECKER_H
#define TESTS_CLI_EVENT_CHECKER_H

#include "reference/world.h"

#include <stdio.h>

enum { REPLAY_IDS = 4096, REPLAY_PAIR_IDS = 64 };

typedef struct event_checker {
    FILE *events;
    char line[128]; /* read but not yet taken; empty at the end */
    uint32_t width, height, teams;
    bool *cells, *actors; /* by team */
    bool pairs[REPLAY_PAIR_IDS][REPLAY_PAIR_IDS];
    size_t taken;
} event_checker;

void event_checker_open(event_checker *self, const char *path, const ref_world *truth);

/* Takes the events up to and with that frame. Each must change what is known. */
void event_checker_advance(event_checker *self, long frame);

/* Compares with the reference's last frame, and the pairs too unless `pairs` is NULL. */
void event_checker_compare(const event_checker *self, const ref_world *truth,
                    const sightline_pair_options *pairs);

/* Fails if there were no events, or if some are left. */
void event_checker_close(event_checker *self);

#endif
