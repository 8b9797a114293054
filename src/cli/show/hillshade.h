/* Computes the colour of the ground before fog is applied. Higher ground is brighter, and slopes
 * are lit from the top left. A hillshade borrows the world, and owns no memory. */
#ifndef CLI_SHOW_HILLSHADE_H
#define CLI_SHOW_HILLSHADE_H

#include "cli/playback/game_state.h"
#include "cli/show/palette.h"

enum { HEIGHT_BINS = 256 };

typedef struct hillshade {
    const sightline_world *world;
    sightline_rect grid;
    uint16_t low, high; /* These are the lowest and the highest ground. */
    double slope;       /* This is a typical rise across two cells of sloping ground. */
    /* Each equal range of heights has a brightness from 0 to 1. It is the fraction of the map that
     * is lower (histogram equalisation), so that one peak or a deep border does not give all
     * plateaus the same colour. */
    double brightness[HEIGHT_BINS];
} hillshade;

/* Measures the terrain of the current frame. This reads every cell. */
hillshade hillshade_measure(const game_state *game);

/* Returns a cell's terrain. Coordinates outside the grid are clamped to it. */
sightline_ground hillshade_ground(const hillshade *self, int32_t x, int32_t y);

/* Returns a cell's colour, which also depends on its four neighbours. */
colour hillshade_colour(const hillshade *self, int32_t x, int32_t y);

#endif
