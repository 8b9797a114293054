#include "cli/run/ascii_map.h"

#include <math.h>
#include <string.h>

enum { MAX_COLUMNS = 76, MAX_ROWS = 20, SAMPLES = 8 };

typedef struct sketch {
    uint32_t columns, rows;
    char at[MAX_ROWS][MAX_COLUMNS + 1];
} sketch;

/* A character is about twice as high as it is wide. */
static void choose_size(sketch *self, const terrain_data *ground, size_t count)
{
    double room = count == 1 ? MAX_COLUMNS : (MAX_COLUMNS - 4) / 2.0;
    double scale = fmin(2, fmin(room / ground->width, 2.0 * MAX_ROWS / ground->height));
    self->columns = (uint32_t)fmax(1, floor(ground->width * scale));
    self->rows = (uint32_t)fmax(1, floor(ground->height * scale / 2));
}

static int32_t sample_at(uint32_t block, uint32_t sample, uint32_t blocks, uint32_t cells)
{
    return (int32_t)((2 * (block * SAMPLES + sample) + 1) * cells / (2 * SAMPLES * blocks));
}

/* What a third of the block is. Sight lights only the face of a wall, so one known cell will do. */
static char ground_mark(const sketch *self, const game_state *game, uint32_t team, uint32_t column,
                        uint32_t row)
{
    uint32_t votes[SIGHTLINE_FOG_VISIBLE + 1] = {0};
    uint32_t walls = 0;
    bool wall_known = false;
    for (uint32_t i = 0; i < SAMPLES * SAMPLES; i++) {
        sightline_cell cell = {sample_at(column, i % SAMPLES, self->columns, game->terrain.width),
                               sample_at(row, i / SAMPLES, self->rows, game->terrain.height)};
        sightline_fog fog = SIGHTLINE_FOG_UNSEEN;
        sightline_ground ground = {0};
        (void)sightline_team_fog(game->world, team, cell, &fog);
        (void)sightline_terrain_get(game->world, cell, &ground);
        walls += ground.wall;
        wall_known |= ground.wall && fog != SIGHTLINE_FOG_UNSEEN;
        votes[fog]++;
    }
    if (wall_known && 3 * walls >= SAMPLES * SAMPLES) {
        return '#';
    }
    if (3 * votes[SIGHTLINE_FOG_VISIBLE] >= SAMPLES * SAMPLES) {
        return ':';
    }
    return 3 * votes[SIGHTLINE_FOG_UNSEEN] > 2 * SAMPLES * SAMPLES ? ' ' : '.';
}

static void draw_actor(sketch *self, const game_state *game, uint32_t team, sightline_actor actor)
{
    bool visible = false;
    sightline_actor_options options = sightline_actor_defaults();
    if (sightline_team_sees_actor(game->world, team, actor, &visible) != SIGHTLINE_OK || !visible ||
        sightline_actor_get(game->world, actor, &options) != SIGHTLINE_OK || options.cell.x < 0) {
        return;
    }
    char *mark = &self->at[(uint32_t)options.cell.y * self->rows / game->terrain.height]
                          [(uint32_t)options.cell.x * self->columns / game->terrain.width];
    if (game_is_enemy(game, team, options.team)) {
        *mark = 'X';
    } else if (options.team != SIGHTLINE_TEAM_NONE && *mark != 'X') {
        *mark = 'o';
    } else if (*mark != 'X' && *mark != 'o') {
        *mark = '$';
    }
}

static void draw(sketch *self, const game_state *game, uint32_t team, size_t count)
{
    *self = (sketch){0};
    choose_size(self, &game->terrain, count);
    for (uint32_t row = 0; row < self->rows; row++) {
        for (uint32_t column = 0; column < self->columns; column++) {
            self->at[row][column] = ground_mark(self, game, team, column, row);
        }
    }
    for (size_t i = 0; i < game->actors.count; i++) {
        draw_actor(self, game, team, game->actors.entries[i]->actor);
    }
}

static void print_edge(const char *title, uint32_t columns, bool last)
{
    char edge[MAX_COLUMNS];
    size_t length = strnlen(title, columns);
    memset(edge, '-', columns);
    memcpy(edge, title, length);
    printf("+%.*s+%s", (int)columns, edge, last ? "\n" : "  ");
}

void print_sketches(const game_state *game, const uint32_t *teams, size_t count)
{
    sketch sketches[MAX_SKETCHES] = {0};
    for (size_t i = 0; i < count; i++) {
        draw(&sketches[i], game, teams[i], count);
        char title[MAX_NAME_BYTES + 16];
        (void)snprintf(title, sizeof title, " team %s ",
                       label_printable(game_team_label(game, teams[i])).text);
        print_edge(title, sketches[i].columns, i + 1 == count);
    }
    for (uint32_t row = 0; row < sketches[0].rows; row++) {
        for (size_t i = 0; i < count; i++) {
            printf("|%s|%s", sketches[i].at[row], i + 1 == count ? "\n" : "  ");
        }
    }
    for (size_t i = 0; i < count; i++) {
        print_edge("", sketches[i].columns, i + 1 == count);
    }
    printf("  : visible   . explored   # wall   o own or allied   X enemy   $ no team\n");
}
