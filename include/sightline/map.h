/* A map is terrain that never changes, and that any number of worlds can share. It is reference
 * counted: its creator has one reference, and so has each world that uses it. No world's memory
 * budget counts a shared map. terrain.h edits the terrain of a single world. */
#ifndef SIGHTLINE_MAP_H
#define SIGHTLINE_MAP_H

#include <sightline/common.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sightline_map sightline_map;

/* Each array holds width * height cells, row by row, or is NULL to mean all zero. The map copies
 * the arrays, so the caller may free them after sightline_map_create. */
typedef struct sightline_map_options {
    uint32_t struct_size;      /* The defaults function sets this member. Leave it unchanged. */
    uint32_t width, height;    /* Each side has 1 to SIGHTLINE_MAX_SIDE cells. */
    const uint8_t *walls;      /* A value above 0 makes the cell a wall. */
    const uint16_t *heights;   /* These are the heights of the ground. */
    const uint16_t *wall_tops; /* A wall rises this far above its cell; 0 means no limit. */
    const uint16_t *brush;     /* A value above 0 is the cell's region of brush. */
    sightline_allocator allocator;
} sightline_map_options;

/* [any] Returns the options of a flat, empty map. */
static inline sightline_map_options sightline_map_defaults(uint32_t width, uint32_t height)
{
    sightline_map_options options = {sizeof options, width, height, NULL,
                                     NULL,           NULL,  NULL,   {NULL, NULL, NULL}};
    return options;
}

/* [any] Creates a map, which the caller must release with sightline_map_release. */
SIGHTLINE_API sightline_status sightline_map_create(const sightline_map_options *options,
                                                    sightline_map **map);

/* [any] Releases the caller's reference. The map is freed once its last world is destroyed too.
 * `map` may be NULL. */
SIGHTLINE_API void sightline_map_release(sightline_map *map);

#ifdef __cplusplus
}
#endif
#endif
