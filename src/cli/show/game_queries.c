#include "cli/show/game_queries.h"

#include "cli/common/numbers.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

bool field_frame(const option_spec *self, const char *text, void *member, cli_error *error)
{
    (void)self;
    chosen_frame *frame = member;
    frame->given = true;
    return parse_integer(text, INT64_MIN, INT64_MAX, &frame->number, error);
}

bool frame_reached(const game_state *game, chosen_frame wanted)
{
    const trace_reader *rows = game->trace;
    return wanted.given && (game->frame >= wanted.number || (rows != NULL && rows->row_pending &&
                                                             rows->next_frame > wanted.number));
}

bool check_frame(const game_state *game, chosen_frame wanted, cli_error *error)
{
    bool early = game->frame > wanted.number;
    if (!wanted.given || (!early && frame_reached(game, wanted))) {
        return true;
    }
    return error_bad_input(error, "there is no frame %" PRId64 ": the %s of %s is %" PRId64,
                           wanted.number, early ? "first" : "last", game->name, game->frame);
}

uint32_t team_called(const game_state *game, const char *name)
{
    for (uint32_t team = 0; team < game->teams; team++) {
        if (strcmp(label_format(game_team_label(game, team)).text, name) == 0) {
            return team;
        }
    }
    return SIGHTLINE_TEAM_NONE;
}

bool find_team(const game_state *game, const char *name, uint32_t *team, cli_error *error)
{
    enum { MOST_LISTED = 8 };
    *team = team_called(game, name);
    if (*team != SIGHTLINE_TEAM_NONE) {
        return true;
    }
    char known[MOST_LISTED * 64] = "still to come";
    size_t length = 0;
    for (uint32_t each = 0; each < game->teams && each < MOST_LISTED; each++) {
        length +=
            (size_t)snprintf(known + length, sizeof known - length, "%s%.60s", each > 0 ? ", " : "",
                             label_format(game_team_label(game, each)).text);
    }
    return error_bad_input(error,
                           "there is no team '%.60s' in frame %" PRId64 "; the teams are %s%s",
                           name, game->frame, known, game->teams > MOST_LISTED ? " and more" : "");
}

label_text sense_name(const game_state *game, uint32_t sense)
{
    return label_printable((label){0, game->names->senses[sense]});
}

sightline_actor *list_actors(const game_state *game, size_t *count, cli_error *error)
{
    if (!check_status(sightline_world_actors(game->world, NULL, 0, count), "list the actors",
                      error)) {
        return NULL;
    }
    sightline_actor *actors = calloc(*count + 1, sizeof *actors);
    if (actors == NULL) {
        error_out_of_memory(error);
        return NULL;
    }
    (void)sightline_world_actors(game->world, actors, *count, count);
    return actors;
}

sightline_actor_options actor_now(const game_state *game, sightline_actor actor)
{
    sightline_actor_options options = sightline_actor_defaults();
    (void)sightline_actor_get(game->world, actor, &options);
    return options;
}

bool team_set_has(const sightline_team_set *set, uint32_t team)
{
    return team < SIGHTLINE_MAX_TEAMS && (set->words[team / 64] >> team % 64 & 1);
}

sightline_rect whole_grid(const game_state *game)
{
    return (sightline_rect){0, 0, (int32_t)game->terrain.width - 1,
                            (int32_t)game->terrain.height - 1};
}

static int32_t clamp(int32_t value, int32_t low, int32_t high)
{
    if (value < low) {
        return low;
    }
    return value > high ? high : value;
}

sightline_cell nearest_cell(sightline_rect rect, sightline_cell to)
{
    return (sightline_cell){clamp(to.x, rect.x0, rect.x1), clamp(to.y, rect.y0, rect.y1)};
}

sightline_rect covered_cells(const game_state *game, sightline_cell cell, uint32_t width,
                             uint32_t height)
{
    sightline_cell first = {cell.x - (int32_t)(width / 2), cell.y - (int32_t)(height / 2)};
    sightline_cell last = {first.x + (int32_t)width - 1, first.y + (int32_t)height - 1};
    first = nearest_cell(whole_grid(game), first);
    last = nearest_cell(whole_grid(game), last);
    return (sightline_rect){first.x, first.y, last.x, last.y};
}

/* A whole coordinate means the cell, as in a game of tiles, and is drawn in its middle. */
static double within(double cells, int32_t cell)
{
    double part = cells - cell;
    return cell + (part > 1e-5 && part < 1 - 1e-5 ? part : 0.5);
}

sightline_point place_in_cell(const game_state *game, sightline_point position, sightline_cell cell)
{
    double size = game->settings.world.cell_size;
    return (sightline_point){within(position.x / size, cell.x), within(position.y / size, cell.y)};
}
