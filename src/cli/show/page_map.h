/* Encodes the terrain, and each team's fog and ghosts, for the HTML page. An entry of the page data
 * has only the changes since the entry before, so the encoder keeps a copy of what it has
 * written. */
#ifndef CLI_SHOW_PAGE_MAP_H
#define CLI_SHOW_PAGE_MAP_H

#include "cli/show/hillshade.h"
#include "cli/show/page_serials.h"

typedef struct page_team {
    /* This is the visible bitmap followed by the explored one, or NULL until the team is first
     * encoded. */
    uint8_t *bitmaps;
    byte_buffer ghosts;
    bool changed; /* The team has had deltas since the last entry. */
} page_team;

/* An encoder starts as all zero, and ends with map_encoder_free. */
typedef struct map_encoder {
    hillshade shading;
    /* These hold the encoded terrain as of the last entry and as of this frame, in one
     * allocation. */
    uint8_t *previous_cells, *current_cells;
    uint8_t *current_bits; /* This is scratch space for one bitmap. */
    bool edited;           /* The terrain was edited since the last entry, within `edited_area`. */
    sightline_rect edited_area;
    page_team teams[SIGHTLINE_MAX_TEAMS];
    byte_buffer scratch;
} map_encoder;

/* Notes what the current frame changed. Call it after every frame, even one that gets no
 * entry. */
void map_encoder_note_changes(map_encoder *encoder, const game_state *game);

/* These append their part of an entry, and report a failure as the entry's error. */
void encode_terrain(map_encoder *encoder, const game_state *game, byte_buffer *entry);
void encode_teams(map_encoder *encoder, const game_state *game, serial_table *serials,
                  byte_buffer *entry);
void map_encoder_free(map_encoder *encoder);

#endif
