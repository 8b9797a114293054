/* The lines of a scenario that are settings. */
#ifndef CLI_READ_SETTINGS_PARSER_H
#define CLI_READ_SETTINGS_PARSER_H

#include "cli/common/settings.h"
#include "cli/read/input_command.h"
#include "cli/read/tokenizer.h"

typedef struct settings_parser {
    world_settings settings;
    known_names names;
    const char *file;                      /* which paths are relative to */
    char *paths[SETTING_HEIGHTMAP + 1];    /* what the settings point to */
    uint64_t lines[SETTING_HEIGHTMAP + 1]; /* where the grid, the map and the heightmap stand */
} settings_parser;

void settings_parser_init(settings_parser *self, const char *file);
void settings_parser_free(settings_parser *self);

bool is_setting(const char *command);
bool is_terrain_setting(const char *command);

/* `line` and `rest` are as tokenize_command left them. */
bool settings_parser_parse_line(settings_parser *self, line_tokens *line, char *rest,
                                uint64_t number, cli_error *error);

/* A `pairs` line after the settings, which may only change the pace. */
bool parse_pace(const line_tokens *line, input_command *parsed, cli_error *error);

#endif
