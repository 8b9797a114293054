#include "cli/run/ascii_map.h"
#include "platform/assert.h"

#include <math.h>
#include <string.h>

/* Each character stands for an area of the grid, which is sampled at SAMPLES x SAMPLES cells. */
enum { MAX_COLUMNS = 76, MAX_ROWS = 20, SAMPLES = 8 };

typedef struct ascii_map {
    uint32_t columns, rows;
    char text[MAX_ROWS][MAX_COLUMNS + 1];
} ascii_map;

/* Fits `count` maps side by side. A character is about twice as high as it is wide. */
static void choose_size(ascii_map *map, const terrain_data *grid, size_t count)
{
    double max_columns = count == 1 ? MAX_COLUMNS : (MAX_COLUMNS - 4) / 2.0;
    double scale = fmin(2, fmin(max_columns / grid->width, 2.0 * MAX_ROWS / grid->height));
    map->columns = (uint32_t)fmax(1, floor(grid->width * scale));
    map->rows = (uint32_t)fmax(1, floor(grid->height * scale / 2));
}

/* Returns the cell, along one axis, of one of a character's samples. */
static int32_t sample_coordinate(uint32_t character, uint32_t sample, uint32_t characters,
                                 uint32_t cells)
{
    return (int32_t)((2 * (character * SAMPLES + sample) + 1) * cells / (2 * SAMPLES * characters));
}

/* Returns the symbol of whatever fills a third of the character's area, with walls first. A team
 * sees only the face of a thick wall, so one known wall cell is enough to show the wall. */
static char ground_symbol(const ascii_map *map, const game_state *game, uint32_t team,
                          uint32_t column, uint32_t row)
{
    uint32_t fog_counts[SIGHTLINE_FOG_VISIBLE + 1] = {0};
    uint32_t walls = 0;
    bool wall_known = false;
    for (uint32_t i = 0; i < SAMPLES * SAMPLES; i++) {
        sightline_cell cell = {
            sample_coordinate(column, i % SAMPLES, map->columns, game->terrain.width),
            sample_coordinate(row, i / SAMPLES, map->rows, game->terrain.height)};
        sightline_fog fog = SIGHTLINE_FOG_UNSEEN;
        sightline_ground ground = {0};
        (void)sightline_team_fog(game->world, team, cell, &fog);
        (void)sightline_terrain_get(game->world, cell, &ground);
        walls += ground.wall;
        wall_known |= ground.wall && fog != SIGHTLINE_FOG_UNSEEN;
        fog_counts[fog]++;
    }
    if (wall_known && 3 * walls >= SAMPLES * SAMPLES) {
        return '#';
    }
    if (3 * fog_counts[SIGHTLINE_FOG_VISIBLE] >= SAMPLES * SAMPLES) {
        return ':';
    }
    return 3 * fog_counts[SIGHTLINE_FOG_UNSEEN] > 2 * SAMPLES * SAMPLES ? ' ' : '.';
}

/* Where actors share a character, an enemy hides a friend, and a friend hides a neutral actor. */
static void draw_actor(ascii_map *map, const game_state *game, uint32_t team, sightline_actor actor)
{
    bool visible = false;
    sightline_actor_options options = sightline_actor_defaults();
    if (sightline_team_sees_actor(game->world, team, actor, &visible) != SIGHTLINE_OK || !visible ||
        sightline_actor_get(game->world, actor, &options) != SIGHTLINE_OK || options.cell.x < 0) {
        return;
    }
    char *symbol = &map->text[(uint32_t)options.cell.y * map->rows / game->terrain.height]
                             [(uint32_t)options.cell.x * map->columns / game->terrain.width];
    if (game_is_enemy(game, team, options.team)) {
        *symbol = 'X';
    } else if (options.team != SIGHTLINE_TEAM_NONE && *symbol != 'X') {
        *symbol = 'o';
    } else if (*symbol != 'X' && *symbol != 'o') {
        *symbol = '$';
    }
}

static void draw(ascii_map *map, const game_state *game, uint32_t team, size_t count)
{
    *map = (ascii_map){0};
    choose_size(map, &game->terrain, count);
    for (uint32_t row = 0; row < map->rows; row++) {
        for (uint32_t column = 0; column < map->columns; column++) {
            map->text[row][column] = ground_symbol(map, game, team, column, row);
        }
    }
    for (size_t i = 0; i < game->actors.count; i++) {
        draw_actor(map, game, team, game->actors.entries[i]->actor);
    }
}

static void print_border(const char *title, uint32_t columns, bool last)
{
    SL_ASSERT(columns <= MAX_COLUMNS);
    char border[MAX_COLUMNS];
    size_t length = strnlen(title, columns);
    memset(border, '-', columns);
    memcpy(border, title, length);
    printf("+%.*s+%s", (int)columns, border, last ? "\n" : "  ");
}

void print_ascii_maps(const game_state *game, const uint32_t *teams, size_t count)
{
    SL_ASSERT(count >= 1 && count <= MAX_ASCII_MAPS);
    ascii_map maps[MAX_ASCII_MAPS] = {0};
    for (size_t i = 0; i < count; i++) {
        draw(&maps[i], game, teams[i], count);
        char title[MAX_NAME_BYTES + 16];
        (void)snprintf(title, sizeof title, " team %s ",
                       label_printable(game_team_label(game, teams[i])).text);
        print_border(title, maps[i].columns, i + 1 == count);
    }
    for (uint32_t row = 0; row < maps[0].rows; row++) {
        for (size_t i = 0; i < count; i++) {
            printf("|%s|%s", maps[i].text[row], i + 1 == count ? "\n" : "  ");
        }
    }
    for (size_t i = 0; i < count; i++) {
        print_border("", maps[i].columns, i + 1 == count);
    }
    printf("  : visible   . explored   # wall   o own or allied   X enemy   $ no team\n");
}
