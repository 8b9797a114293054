/* Encodes the actors for the HTML page. Each actor is encoded in several parts, and an entry of the
 * page data has only the parts that changed since the entry before. */
#ifndef CLI_SHOW_PAGE_ACTORS_H
#define CLI_SHOW_PAGE_ACTORS_H

#include "cli/show/page_serials.h"

typedef struct page_actor page_actor;

/* An encoder starts as all zero, and ends with actor_encoder_free. */
typedef struct actor_encoder {
    page_actor *actors; /* The actors are in spawn order. */
    size_t count, capacity;
    serial_table serials;
    uint64_t edit_count; /* This was the game's count of edits at the last entry. */
    /* Terrain or a blocking actor changed, so any footprint may have changed. */
    bool obstacles_changed;
    uint8_t *footprint_cells; /* This is scratch space for one footprint. */
    size_t footprint_capacity;
    sightline_actor *seen; /* This is scratch space for the actors that one actor sees. */
    size_t seen_capacity;
    /* `scratch` takes one part at a time, and `changes` collects the changed parts of one actor. */
    byte_buffer scratch, changes;
    bool teams_used[SIGHTLINE_MAX_TEAMS];
} actor_encoder;

/* Appends three lists to the entry: the serials of the removed actors, the actors that are new or
 * known to other teams than before, and the actors with changed parts. The page reads the first two
 * of every entry when it opens, for its search and timelines. */
bool encode_actors(actor_encoder *encoder, const game_state *game, byte_buffer *entry,
                   cli_error *error);
void actor_encoder_free(actor_encoder *encoder);

#endif
