/* Warns about runs that are valid, but are probably not what the user meant. */
#include "cli/playback/plausibility.h"
#include "cli/playback/replay.h"
#include "cli/run/observers.h"

#include <inttypes.h>

static bool warn(void *state, const game_state *game, cli_error *error)
{
    (void)state;
    (void)error;
    replay_print_warnings(game);
    if (game->unplayed_line != 0) {
        print_warning("%s:%" PRIu64 ": no step follows, so the lines from here on have no effect",
                      game->name, game->unplayed_line);
    } else if (game->steps == 0) {
        print_warning("%s has no frames", game->name);
    }
    if (game->trace != NULL && game->positions.count > 0 && !game->any_sight) {
        print_warning("no unit has any sight: add a column 'sight', or give --sight");
    }
    /* The author of a scenario places each actor on purpose, so only a trace is refused. */
    cli_error misplaced;
    if (game->scenario != NULL && !check_positions(game, &misplaced)) {
        print_warning("%s", misplaced.text);
    }
    return true;
}

const observer warnings_observer = {.end = warn};
