/* The settings of a world, as flags and scenario files give them. */
#ifndef CLI_COMMON_SETTINGS_H
#define CLI_COMMON_SETTINGS_H

#include "cli/common/flags.h"

#include <sightline/sightline.h>

/* Indices into setting_fields, for GIVEN. */
enum {
    SETTING_GRID,
    SETTING_MAP,
    SETTING_HEIGHTMAP,
    SETTING_BYTE_ORDER,
    SETTING_MODEL,
    SETTING_CELL_SIZE,
    SETTING_TOLERANCE,
    SETTING_TARGET_HEIGHT,
    SETTING_TEAMS,
    SETTING_RESPONSE,
    SETTING_BUDGET,
    SETTING_PAIR_RANGE,
    SETTING_PAIR_WHO,
    SETTING_PAIR_RULES,
    SETTING_THREADS,
    SETTING_SIMD,
    SETTING_JOB_SIZE,
    SETTING_MEMORY_BUDGET
};

#define SETTINGS_OF_TERRAIN (GIVEN(SETTING_GRID) | GIVEN(SETTING_MAP) | GIVEN(SETTING_HEIGHTMAP))
#define SETTINGS_OF_PACE (GIVEN(SETTING_RESPONSE) | GIVEN(SETTING_BUDGET))
#define SETTINGS_OF_PAIRS                                                     \
    (SETTINGS_OF_PACE | GIVEN(SETTING_PAIR_RANGE) | GIVEN(SETTING_PAIR_WHO) | \
     GIVEN(SETTING_PAIR_RULES))

typedef enum byte_order { BYTE_ORDER_LITTLE, BYTE_ORDER_BIG } byte_order;

typedef struct settings {
    uint64_t given;
    extent grid;
    const char *map, *heightmap; /* paths, or NULL; not owned */
    byte_order raw_order;
    sightline_world_options world; /* all but the size and the map */
    sightline_pair_options pairs;
} settings;

extern const field setting_fields[];

settings settings_defaults(void);

/* The flags that fill in `self`. */
flag_group settings_flags(settings *self);

/* Whether any setting of the matrix was given, which turns it on. */
bool settings_want_pairs(const settings *self);

/* Replaces the settings that `overrides` was given. */
void settings_override(settings *self, const settings *overrides);

/* A world on `map`, with the matrix on if it is wanted. `*world` is NULL after a failure. */
bool settings_create_world(const settings *self, sightline_map *map, sightline_world **world,
                           problem *why);

/* As the flags spell them. */
const char *simd_name(sightline_simd simd);
const char *model_name(sightline_model model);

#endif
