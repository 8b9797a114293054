/* A world that plays a script: hands in its commands, in any of the ways that must not matter. */
#ifndef CLI_STRESS_SEAT_H
#define CLI_STRESS_SEAT_H

#include "cli/playback/playback.h"
#include "cli/stress/script.h"

enum { SEAT_LANES = 4 };

typedef enum handing { HAND_SINGLY, HAND_BATCH, HAND_LANES, HANDING_COUNT } handing;

typedef struct seat {
    const script *script;
    FILE *text;
    game_state game; /* reads and applies the commands; the seat makes and steps its world */
    world_settings settings;
    uint32_t queued; /* turns so far */
    bool refreshes;  /* the last of those ends in a refresh */
    sightline_actor *movers;
    sightline_point *positions;
    sightline_cell *cells;
} seat;

/* Takes from `running` how a world runs. Its map is made if NULL, for other seats to share, and is
 * the caller's to release. Always end with seat_close. */
bool seat_open(seat *self, const script *plot, sightline_world_options *running, cli_error *error);
void seat_close(seat *self);

/* Queues the next turn. */
bool seat_queue(seat *self, handing how, cli_error *error);

/* Replaces the world by a load of its save. */
bool seat_reload(seat *self, cli_error *error);

#endif
