#include "cli/show/game_queries.h"

#include "cli/common/numbers.h"
#include "cli/common/unicode.h"
#include "platform/assert.h"

#include <inttypes.h>
#include <string.h>

bool option_parse_frame(const option_spec *self, const char *text, void *member, cli_error *error)
{
    (void)self;
    frame_option *frame = member;
    frame->given = true;
    return parse_integer(text, INT64_MIN, INT64_MAX, &frame->number, error);
}

bool frame_reached(const game_state *game, frame_option wanted)
{
    const trace_reader *file = game->trace;
    return wanted.given && (game->frame >= wanted.number || (file != NULL && file->row_pending &&
                                                             file->next_frame > wanted.number));
}

bool check_frame(const game_state *game, frame_option wanted, cli_error *error)
{
    bool early = game->frame > wanted.number;
    if (!wanted.given || (!early && frame_reached(game, wanted))) {
        return true;
    }
    return error_bad_input(error, "there is no frame %" PRId64 ": the %s of %s is %" PRId64,
                           wanted.number, early ? "first" : "last", game->name, game->frame);
}

/* An exact match comes first, because a save may hold two teams whose names differ only in case. */
uint32_t team_by_name(const game_state *game, const char *name)
{
    uint32_t found = SIGHTLINE_TEAM_NONE;
    for (uint32_t team = 0; team < game->teams; team++) {
        label_text team_name = label_format(game_team_label(game, team));
        if (strcmp(team_name.text, name) == 0) {
            return team;
        }
        found = unicode_equal_folded(team_name.text, name) ? team : found;
    }
    return found;
}

bool find_team(const game_state *game, const char *name, uint32_t *team, cli_error *error)
{
    enum { MAX_LISTED = 8 };
    *team = team_by_name(game, name);
    if (*team != SIGHTLINE_TEAM_NONE) {
        return true;
    }
    char known[MAX_LISTED * 64] = "still to come";
    size_t length = 0;
    for (uint32_t listed = 0; listed < game->teams && listed < MAX_LISTED; listed++) {
        length += (size_t)snprintf(known + length, sizeof known - length, "%s%.60s",
                                   listed > 0 ? ", " : "",
                                   label_format(game_team_label(game, listed)).text);
    }
    return error_bad_input(error,
                           "there is no team '%.60s' in frame %" PRId64 "; the teams are %s%s",
                           name, game->frame, known, game->teams > MAX_LISTED ? " and more" : "");
}

label_text sense_name(const game_state *game, uint32_t sense)
{
    SL_ASSERT(sense < SIGHTLINE_MAX_SENSES);
    return label_printable((label){0, game->names->senses[sense]});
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

sightline_cell nearest_cell(sightline_rect rect, sightline_cell cell)
{
    return (sightline_cell){clamp(cell.x, rect.x0, rect.x1), clamp(cell.y, rect.y0, rect.y1)};
}

sightline_rect occupied_cells(const game_state *game, sightline_cell cell, uint32_t width,
                              uint32_t height)
{
    sightline_cell first = {cell.x - (int32_t)(width / 2), cell.y - (int32_t)(height / 2)};
    sightline_cell last = {first.x + (int32_t)width - 1, first.y + (int32_t)height - 1};
    first = nearest_cell(whole_grid(game), first);
    last = nearest_cell(whole_grid(game), last);
    return (sightline_rect){first.x, first.y, last.x, last.y};
}

/* An integer coordinate means the whole cell, as in a game on a grid, so it is drawn in the middle
 * of the cell. */
static double coordinate_in_cell(double cells, int32_t cell)
{
    double fraction = cells - cell;
    return cell + (fraction > 1e-5 && fraction < 1 - 1e-5 ? fraction : 0.5);
}

sightline_point drawing_position(const game_state *game, sightline_point position,
                                 sightline_cell cell)
{
    sightline_point in_cells = game_point_in_cells(game, position);
    return (sightline_point){coordinate_in_cell(in_cells.x, cell.x),
                             coordinate_in_cell(in_cells.y, cell.y)};
}
