/* The colour of the ground in full light: paler with height, and lit from the top left. */
#ifndef CLI_SHOW_HILLSHADE_H
#define CLI_SHOW_HILLSHADE_H

#include "cli/playback/game_state.h"
#include "cli/show/palette.h"

enum { RELIEF_BANDS = 256 };

typedef struct relief {
    const sightline_world *world;
    sightline_rect grid;
    uint16_t low, high; /* the heights that the colours span */
    double slope;       /* a usual rise across two cells, where there is any */
    /* From 0 to 1, for equal bands of height. It goes by how much ground is lower, so that a deep
     * border or one peak does not leave all plateaus the same colour. */
    double paleness[RELIEF_BANDS];
} relief;

/* Looks at every cell of the last frame. */
relief relief_survey(const game_state *game);

/* A cell outside the grid gives the nearest one inside. */
sightline_ground relief_ground(const relief *self, int32_t x, int32_t y);

/* Depends on the cell and on the four beside it. */
colour relief_colour(const relief *self, int32_t x, int32_t y);

#endif
