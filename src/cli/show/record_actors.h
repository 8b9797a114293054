/* Records the actors for the HTML page. Each actor is encoded in several parts, and an entry of the
 * recording has only the parts that changed since the entry before. The page knows an actor by its
 * serial, a number that counts up from 1 and is never reused. */
#ifndef CLI_SHOW_RECORD_ACTORS_H
#define CLI_SHOW_RECORD_ACTORS_H

#include "cli/show/recording.h"

typedef struct recorded_actor recorded_actor;
typedef struct handle_serial handle_serial;

/* A recorder starts as all zero, and ends with actor_recorder_free. */
typedef struct actor_recorder {
    recorded_actor *actors; /* The actors are in spawn order. */
    size_t count, capacity;
    /* This array is sorted by handle, and exists only if the matrix is on. */
    handle_serial *by_handle;
    uint64_t last_serial;
    uint64_t edit_count; /* This was the game's count of edits at the last entry. */
    /* Terrain or a blocking actor changed, so any footprint may have changed. */
    bool obstacles_changed;
    uint8_t *footprint_cells; /* This is scratch space for one footprint. */
    size_t footprint_capacity;
    sightline_actor *seen; /* This is scratch space for the actors that one actor sees. */
    byte_buffer scratch;
    bool teams_used[SIGHTLINE_MAX_TEAMS];
} actor_recorder;

/* Appends the serials of the removed actors to the entry, and then the actors that changed. */
bool record_actors(actor_recorder *recorder, const game_state *game, byte_buffer *entry,
                   cli_error *error);
void actor_recorder_free(actor_recorder *recorder);

#endif
