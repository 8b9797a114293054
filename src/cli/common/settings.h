/* The settings of a world, as flags and scenario files give them. */
#ifndef CLI_COMMON_SETTINGS_H
#define CLI_COMMON_SETTINGS_H

#include "cli/common/flags.h"

#include <sightline/sightline.h>

/* Indices into settings_table, for OPTION_BIT. */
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

#define TERRAIN_SETTINGS \
    (OPTION_BIT(SETTING_GRID) | OPTION_BIT(SETTING_MAP) | OPTION_BIT(SETTING_HEIGHTMAP))
#define PACE_SETTINGS (OPTION_BIT(SETTING_RESPONSE) | OPTION_BIT(SETTING_BUDGET))
#define PAIR_SETTINGS                                                                \
    (PACE_SETTINGS | OPTION_BIT(SETTING_PAIR_RANGE) | OPTION_BIT(SETTING_PAIR_WHO) | \
     OPTION_BIT(SETTING_PAIR_RULES))

typedef enum byte_order { BYTE_ORDER_LITTLE, BYTE_ORDER_BIG } byte_order;

typedef struct world_settings {
    uint64_t given;
    extent grid;
    const char *map, *heightmap; /* paths, or NULL; not owned */
    byte_order raw_byte_order;
    sightline_world_options world; /* all but the size and the map */
    sightline_pair_options pairs;
} world_settings;

extern const option_spec settings_table[];

world_settings settings_defaults(void);

/* The flags that fill in `self`. */
flag_group settings_flags(world_settings *self);

/* Whether any setting of the matrix was given, which turns it on. */
bool settings_want_pairs(const world_settings *self);

/* Replaces the settings that `overrides` was given. */
void settings_override(world_settings *self, const world_settings *overrides);

/* A world on `map`, with the matrix on if it is wanted. `*world` is NULL after a failure. */
bool settings_create_world(const world_settings *self, sightline_map *map, sightline_world **world,
                           cli_error *error);

/* As the flags spell them. */
const char *simd_name(sightline_simd simd);
const char *model_name(sightline_model model);

#endif
