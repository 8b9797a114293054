/* The settings of a world, which come from command-line flags and from scenario files. A
 * world_settings is a plain value that owns no memory. */
#ifndef CLI_COMMON_SETTINGS_H
#define CLI_COMMON_SETTINGS_H

#include "cli/common/flags.h"

#include <sightline/sightline.h>

/* These constants are the indices of settings_table, in its order. */
enum {
    SETTING_GRID,
    SETTING_MAP,
    SETTING_HEIGHTMAP,
    SETTING_BYTE_ORDER,
    SETTING_MODEL,
    SETTING_CELL_SIZE,
    SETTING_ORIGIN,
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
    SETTING_MEMORY_BUDGET,
    SETTING_ENCODING,
    SETTING_IGNORE_ALPHA
};

/* These masks group the settings. The pace is how fast the visibility matrix is refreshed, given as
 * a response in frames or as a budget of pairs for each frame. */
#define TERRAIN_SETTINGS \
    (OPTION_BIT(SETTING_GRID) | OPTION_BIT(SETTING_MAP) | OPTION_BIT(SETTING_HEIGHTMAP))
#define PACE_SETTINGS (OPTION_BIT(SETTING_RESPONSE) | OPTION_BIT(SETTING_BUDGET))
#define PAIR_SETTINGS                                                                \
    (PACE_SETTINGS | OPTION_BIT(SETTING_PAIR_RANGE) | OPTION_BIT(SETTING_PAIR_WHO) | \
     OPTION_BIT(SETTING_PAIR_RULES))

/* These settings say how a world runs. They change no result. */
#define SETTINGS_OF_RUNNING                                                                  \
    (OPTION_BIT(SETTING_THREADS) | OPTION_BIT(SETTING_SIMD) | OPTION_BIT(SETTING_JOB_SIZE) | \
     OPTION_BIT(SETTING_MEMORY_BUDGET))

typedef enum byte_order { BYTE_ORDER_LITTLE, BYTE_ORDER_BIG } byte_order;

typedef struct world_settings {
    uint64_t given; /* This mask has the OPTION_BIT of each setting that the user gave. */
    extent grid;
    const char *map, *heightmap; /* These paths are borrowed, and may be NULL. */
    byte_order raw_byte_order;
    bool ignore_alpha;
    const char *encoding;          /* The scenario or trace has this encoding. NULL means UTF-8. */
    sightline_world_options world; /* The size and the map are not set here. */
    sightline_pair_options pairs;
} world_settings;

extern const option_spec settings_table[];

world_settings settings_defaults(void);

/* Returns the flag group that stores its values in `settings`. */
flag_group settings_flags(world_settings *settings);

/* Returns whether the user gave any setting of the visibility matrix, which turns the matrix on. */
bool settings_want_pairs(const world_settings *settings);

/* Copies the settings that were given in `overrides` into `settings`. */
void settings_override(world_settings *settings, const world_settings *overrides);

/* Creates a world on `map`, and turns its matrix on if the settings ask for it. The caller owns
 * `*world`, which is NULL after a failure. */
bool settings_create_world(const world_settings *settings, sightline_map *map,
                           sightline_world **world, cli_error *error);

/* These functions return the name of a value as flags and scenario files spell it. */
const char *simd_name(sightline_simd simd);
const char *model_name(sightline_model model);

#endif
