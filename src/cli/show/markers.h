/* Collects and draws the markers of a PNG picture, which stand for actors, ghosts and contacts. */
#ifndef CLI_SHOW_MARKERS_H
#define CLI_SHOW_MARKERS_H

#include "cli/playback/game_state.h"
#include "cli/show/palette.h"

/* This value, in place of a team, asks for everything that the server knows. */
#define ALL_TEAMS UINT32_MAX

typedef enum marker_kind { MARKER_GHOST, MARKER_ACTOR, MARKER_CONTACT } marker_kind;

typedef struct marker {
    marker_kind kind;
    uint32_t team;
    sightline_point position; /* The position is measured in cells. */
    sightline_rect occupied;
} marker;

/* An all-zero list is empty. The caller frees `items`. */
typedef struct marker_list {
    marker *items;
    size_t count, capacity;
} marker_list;

/* A strip is a run of whole rows of the picture. It borrows its pixels. */
typedef struct image_strip {
    colour *pixels;
    int32_t width, top, rows; /* These are measured in pixels. */
    int32_t scale;            /* A cell is this many pixels wide. */
} image_strip;

/* Appends a marker for everything that the team knows of in the current frame. */
bool markers_collect(marker_list *markers, const game_state *game, uint32_t team, cli_error *error);

/* Draws the parts of the markers that lie within the strip. */
void markers_draw(const marker_list *markers, const image_strip *strip);

#endif
