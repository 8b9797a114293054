/* The actors in a recording. Each is described in parts, and an entry holds the parts that differ
 * from the last entry's. */
#ifndef CLI_SHOW_RECORD_ACTORS_H
#define CLI_SHOW_RECORD_ACTORS_H

#include "cli/show/recording.h"

typedef struct recorded_actor recorded_actor;
typedef struct serial_of_handle serial_of_handle;

/* Start from all zero, and end with recorded_actors_free. */
typedef struct recorded_actors {
    recorded_actor *actors; /* in order of spawning */
    size_t count, capacity;
    serial_of_handle *index; /* by handle; only with the matrix */
    uint64_t serials;        /* given so far; the first is 1 */
    uint64_t edits;          /* the player's count at the last entry */
    bool obstacles_changed;  /* in this entry, so that any footprint may have */
    uint8_t *cells;          /* room for a footprint */
    size_t cells_capacity;
    sightline_actor *seen; /* room for every actor */
    tape scratch;
    bool teams_used[SIGHTLINE_MAX_TEAMS];
} recorded_actors;

bool record_actors(recorded_actors *self, const game_state *game, tape *entry, cli_error *error);
void recorded_actors_free(recorded_actors *self);

#endif
