/* This module prints one line about what a team knows in a frame. The server fills the summary from
 * its world, and a client from its scene, so lines that differ show a fault in replication. The
 * game does not need it in order to run. */
#ifndef EXAMPLE_SUMMARY_H
#define EXAMPLE_SUMMARY_H

#include "protocol.h"

/* The hash of a set does not depend on the order in which its items are added. */
typedef struct set_digest {
    uint32_t count, hash;
} set_digest;

typedef struct frame_summary {
    uint64_t frame;
    uint32_t team;
    const uint8_t *fog; /* This holds a sightline_fog for each cell, row by row. */
    set_digest units, ghosts, contacts;
} frame_summary;

void summary_add_unit(frame_summary *summary, const unit_state *state, uint32_t type);
void summary_add_ghost(frame_summary *summary, uint64_t wire_id, sightline_cell cell, uint32_t team,
                       uint32_t type);
void summary_add_contact(frame_summary *summary, uint64_t wire_id, sightline_cell cell);
void summary_print(const frame_summary *summary);

#endif
