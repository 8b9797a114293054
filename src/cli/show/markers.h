/* What a picture draws on top of the ground: actors, ghosts and contacts. */
#ifndef CLI_SHOW_MARKERS_H
#define CLI_SHOW_MARKERS_H

#include "cli/playback/game_state.h"
#include "cli/show/palette.h"

/* In the place of a team: the whole truth, as the server has it. */
#define ALL_SIDES UINT32_MAX

typedef enum mark_kind { MARK_GHOST, MARK_ACTOR, MARK_CONTACT } mark_kind;

typedef struct mark {
    mark_kind kind;
    uint32_t team;
    sightline_point place; /* in cells */
    sightline_rect covered;
} mark;

/* Start from all zero, and free `items`. */
typedef struct marks {
    mark *items;
    size_t count, capacity;
} marks;

/* Some whole rows of a picture. */
typedef struct band {
    colour *pixels;
    int32_t width, top, rows; /* pixels */
    int32_t scale;            /* pixels to a cell */
} band;

/* What `side` knows of in the last frame. */
bool marks_collect(marks *self, const game_state *game, uint32_t side, cli_error *error);

void marks_draw(const marks *self, const band *onto);

#endif
