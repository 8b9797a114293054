/* Parses the lines of a scenario that are settings, such as grid, map, pairs and sense. The parser
 * owns the paths that its settings point to, until settings_parser_free. */
#ifndef CLI_READ_SETTINGS_PARSER_H
#define CLI_READ_SETTINGS_PARSER_H

#include "cli/common/settings.h"
#include "cli/read/input_command.h"
#include "cli/read/tokenizer.h"

typedef struct settings_parser {
    world_settings settings;
    known_names names;
    const char *file; /* A relative path starts from the folder of this scenario file. */
    /* These arrays are indexed by SETTING_GRID, SETTING_MAP and SETTING_HEIGHTMAP. They hold the
     * path that each setting gave, and the number of its line, or 0. */
    char *paths[SETTING_HEIGHTMAP + 1];
    uint64_t lines[SETTING_HEIGHTMAP + 1];
} settings_parser;

/* Starts from the default settings and the built-in names. `file` must outlive the parser. */
void settings_parser_init(settings_parser *parser, const char *file);
void settings_parser_free(settings_parser *parser);

/* Returns whether a command word is a setting. */
bool is_setting(const char *command);

/* Returns whether a command word is grid, map or heightmap. */
bool is_terrain_setting(const char *command);

/* Parses one line whose command is a setting. `tokens` and `arguments` come from
 * tokenize_command. */
bool settings_parser_parse_line(settings_parser *parser, line_tokens *tokens, char *arguments,
                                uint64_t line_number, cli_error *error);

/* Parses a `pairs` line that comes after the settings into an INPUT_PACE command. Such a line may
 * change only the response or the budget. */
bool parse_pace(const line_tokens *tokens, input_command *command, cli_error *error);

#endif
