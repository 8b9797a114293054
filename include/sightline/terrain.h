/* This header edits and reads one world's terrain, and tests single lines of sight. Edits belong to
 * the world, and never change a map that it shares with others.
 *
 * The rectangle of an edit must lie within the grid, and its value is 0 to 65535. A world's first
 * edit of a layer charges that whole layer to its memory budget: 1 bit a cell for walls, and about
 * 2 bytes a cell for heights, wall tops or brush. Put terrain that never changes in the map. Actors
 * with a `block_top` cost 2 bytes a cell in the parts of the map where they stand. */
#ifndef SIGHTLINE_TERRAIN_H
#define SIGHTLINE_TERRAIN_H

#include <sightline/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/* [command] Makes the cells walls that rise `top` above their ground. A top of 0 means no limit, so
 * that only flying viewers see over the wall. */
SIGHTLINE_API sightline_status sightline_terrain_wall(sightline_world *world, sightline_rect rect,
                                                      uint32_t top);

/* [command] Removes the walls from the cells, and keeps their heights. */
SIGHTLINE_API sightline_status sightline_terrain_clear(sightline_world *world, sightline_rect rect);

/* [command] Sets the height of the ground. */
SIGHTLINE_API sightline_status sightline_terrain_height(sightline_world *world, sightline_rect rect,
                                                        uint32_t height);

/* [command] Puts the cells in a region of brush, which a viewer can see into only from the same
 * region. Region 0 removes the brush. */
SIGHTLINE_API sightline_status sightline_terrain_brush(sightline_world *world, sightline_rect rect,
                                                       uint32_t region);

/* This is the terrain of one cell. */
typedef struct sightline_ground {
    uint16_t height, wall_top, brush;
    bool wall;
    bool blocked; /* An actor that blocks sight covers the cell. */
} sightline_ground;

/* [query] Gets the terrain of one cell, with the edits up to the last frame. */
SIGHTLINE_API sightline_status sightline_terrain_get(const sightline_world *world,
                                                     sightline_cell cell, sightline_ground *ground);

/* An obstacle is the reason why a cell is hidden. If several apply, the first in this list is
 * reported. */
typedef enum sightline_obstacle {
    SIGHTLINE_OBSTACLE_NONE = 0,     /* The cell is seen. */
    SIGHTLINE_OBSTACLE_OFF_MAP = 1,  /* One end of the line is off the map. */
    SIGHTLINE_OBSTACLE_NO_SIGHT = 2, /* The viewer has no sight, or is a passenger. */
    SIGHTLINE_OBSTACLE_RANGE = 3,    /* The cell is out of range. */
    SIGHTLINE_OBSTACLE_CONE = 4,     /* The cell is outside the viewer's cone. */
    SIGHTLINE_OBSTACLE_BRUSH = 5,    /* The cell is in brush that the viewer is not in. */
    SIGHTLINE_OBSTACLE_TOO_HIGH = 6, /* The cell, or one on the line, is too high. */
    SIGHTLINE_OBSTACLE_WALL = 7,     /* A wall is in the way. */
    SIGHTLINE_OBSTACLE_ACTOR = 8,    /* An actor that blocks sight is in the way. */
    SIGHTLINE_OBSTACLE_GROUND = 9    /* The line passes below the ground. */
} sightline_obstacle;

/* This is the result of testing one line of sight. */
typedef struct sightline_line {
    sightline_obstacle obstacle;
    /* If cells stop the line, this is the one nearest the viewer. Otherwise it is the target. */
    sightline_cell cell;
} sightline_line;

/* [query] Tests whether a viewer at `from`, with that eye height and unlimited range, would see
 * `to`. */
SIGHTLINE_API sightline_status sightline_line_between(const sightline_world *world,
                                                      sightline_point from, uint32_t eye,
                                                      sightline_point to, sightline_line *line);

/* [query] Tells whether the cell is in the actor's footprint, and if not, why. */
SIGHTLINE_API sightline_status sightline_line_from_actor(const sightline_world *world,
                                                         sightline_actor actor, sightline_cell to,
                                                         sightline_line *line);

#ifdef __cplusplus
}
#endif
#endif
