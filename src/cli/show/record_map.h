/* Records the terrain, and each team's fog and ghosts, for the HTML page. An entry of the recording
 * has only the changes since the entry before, so the recorder keeps a copy of what it has
 * recorded. */
#ifndef CLI_SHOW_RECORD_MAP_H
#define CLI_SHOW_RECORD_MAP_H

#include "cli/show/hillshade.h"
#include "cli/show/recording.h"

typedef struct recorded_team {
    /* This is the visible bitmap followed by the explored one, or NULL until the team is first
     * recorded. */
    uint8_t *bitmaps;
    byte_buffer ghosts;
    bool changed; /* The team has had deltas since the last entry. */
} recorded_team;

/* A recorder starts as all zero, and ends with map_recorder_free. */
typedef struct map_recorder {
    hillshade shading;
    /* These hold the encoded terrain as of the last entry and as of this frame, in one
     * allocation. */
    uint8_t *recorded_cells, *current_cells;
    uint8_t *current_bits; /* This is scratch space for one bitmap. */
    bool edited;           /* The terrain was edited since the last entry, within `edited_area`. */
    sightline_rect edited_area;
    recorded_team teams[SIGHTLINE_MAX_TEAMS];
    byte_buffer scratch;
} map_recorder;

/* Notes what the current frame changed. Call it after every frame, even one that is not
 * recorded. */
void map_recorder_note_changes(map_recorder *recorder, const game_state *game);

/* These append their part of an entry, and report a failure as the entry's error. */
void record_terrain(map_recorder *recorder, const game_state *game, byte_buffer *entry);
void record_teams(map_recorder *recorder, const game_state *game, byte_buffer *entry);
void map_recorder_free(map_recorder *recorder);

#endif
