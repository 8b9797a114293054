/* One world's terrain: edits, which leave the shared map as it is, and lines of sight. */
#ifndef SIGHTLINE_TERRAIN_H
#define SIGHTLINE_TERRAIN_H

#include <sightline/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/* [command] Edits. The rectangle must lie within the grid, and values are 0 to 65535.
 * A wall rises `top` above its cell; 0 is without limit. Clearing removes walls and keeps heights.
 * Brush can be seen into only from the same region; region 0 removes it.
 * A world's first change to heights, tops or brush takes 2 bytes a cell for the whole grid. */
SIGHTLINE_API sightline_status sightline_terrain_wall(sightline_world *world, sightline_rect rect,
                                                      uint32_t top);
SIGHTLINE_API sightline_status sightline_terrain_clear(sightline_world *world, sightline_rect rect);
SIGHTLINE_API sightline_status sightline_terrain_height(sightline_world *world, sightline_rect rect,
                                                        uint32_t height);
SIGHTLINE_API sightline_status sightline_terrain_brush(sightline_world *world, sightline_rect rect,
                                                       uint32_t region);

typedef struct sightline_ground {
    uint16_t height, wall_top, brush;
    bool wall;
    bool blocked; /* by an actor */
} sightline_ground;

/* [query] */
SIGHTLINE_API sightline_status sightline_terrain_get(const sightline_world *world,
                                                     sightline_cell cell, sightline_ground *ground);

/* The first rule, in this order, that hides a cell. */
typedef enum sightline_obstacle {
    SIGHTLINE_OBSTACLE_NONE = 0,
    SIGHTLINE_OBSTACLE_OFF_MAP = 1,  /* either end */
    SIGHTLINE_OBSTACLE_NO_SIGHT = 2, /* the viewer has none, or is a passenger */
    SIGHTLINE_OBSTACLE_RANGE = 3,
    SIGHTLINE_OBSTACLE_CONE = 4,
    SIGHTLINE_OBSTACLE_BRUSH = 5,
    SIGHTLINE_OBSTACLE_TOO_HIGH = 6, /* the target, or a cell on the line */
    SIGHTLINE_OBSTACLE_WALL = 7,
    SIGHTLINE_OBSTACLE_ACTOR = 8, /* one that blocks */
    SIGHTLINE_OBSTACLE_GROUND = 9 /* the line passes below it */
} sightline_obstacle;

typedef struct sightline_line {
    sightline_obstacle obstacle;
    sightline_cell cell; /* that stops the line, nearest the viewer; otherwise the target */
} sightline_line;

/* [query] Whether a viewer at `from` with that eye and no limit of range would see `to`. */
SIGHTLINE_API sightline_status sightline_line_between(const sightline_world *world,
                                                      sightline_point from, uint32_t eye,
                                                      sightline_point to, sightline_line *line);

/* [query] Why the cell is, or is not, in the actor's footprint. */
SIGHTLINE_API sightline_status sightline_line_from_actor(const sightline_world *world,
                                                         sightline_actor actor, sightline_cell to,
                                                         sightline_line *line);

#ifdef __cplusplus
}
#endif
#endif
