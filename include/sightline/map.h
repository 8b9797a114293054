/* A map: terrain that never changes, and that any number of worlds can stand on. */
#ifndef SIGHTLINE_MAP_H
#define SIGHTLINE_MAP_H

#include <sightline/common.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sightline_map sightline_map;

/* Each array holds width * height cells, row by row, is copied, and may be NULL for all zero. */
typedef struct sightline_map_options {
    uint32_t struct_size;
    uint32_t width, height; /* cells, 1 to SIGHTLINE_MAX_SIDE */
    const uint8_t *walls;   /* above 0 is a wall */
    const uint16_t *heights;
    const uint16_t *wall_tops; /* how far a wall rises above its cell; 0 is without limit */
    const uint16_t *brush;     /* the cell's region of brush; 0 is none */
    sightline_allocator allocator;
} sightline_map_options;

/* [any] */
static inline sightline_map_options sightline_map_defaults(uint32_t width, uint32_t height)
{
    sightline_map_options options = {sizeof options, width, height, NULL,
                                     NULL,           NULL,  NULL,   {NULL, NULL, NULL}};
    return options;
}

/* [any] */
SIGHTLINE_API sightline_status sightline_map_create(const sightline_map_options *options,
                                                    sightline_map **map);

/* [any] Gives up the caller's hold. The map lives on until its last world is destroyed. */
SIGHTLINE_API void sightline_map_release(sightline_map *map);

#ifdef __cplusplus
}
#endif
#endif
