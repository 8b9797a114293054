/* The lines of a scenario that are settings. */
#ifndef CLI_READ_PREAMBLE_H
#define CLI_READ_PREAMBLE_H

#include "cli/common/settings.h"
#include "cli/read/order.h"
#include "cli/read/words.h"

typedef struct preamble {
    settings settings;
    vocabulary names;
    const char *file;                      /* which paths are relative to */
    char *paths[SETTING_HEIGHTMAP + 1];    /* what the settings point to */
    uint64_t lines[SETTING_HEIGHTMAP + 1]; /* where the grid, the map and the heightmap stand */
} preamble;

void preamble_start(preamble *self, const char *file);
void preamble_free(preamble *self);

bool is_setting(const char *command);
bool is_terrain_setting(const char *command);

/* `line` and `rest` are as words_start left them. */
bool preamble_take(preamble *self, words *line, char *rest, uint64_t number, problem *why);

/* A `pairs` line after the settings, which may only change the pace. */
bool parse_pace(const words *line, order *parsed, problem *why);

#endif
