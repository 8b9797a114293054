/* Describes the current frame of a replay as lines of text, which two recordings can be compared
 * by. The lines name actors by id, since two peers of one game may have different handles. Each
 * line is "SUBJECT: VALUES", and has no control character. */
#ifndef CLI_DIFF_FRAME_TEXT_H
#define CLI_DIFF_FRAME_TEXT_H

#include "cli/playback/game_state.h"

/* Each of these functions returns false if memory runs out. */
typedef bool frame_describer(const game_state *game, FILE *out);

/* Writes a line for each recorded command and move. */
frame_describer describe_commands;

/* Writes the lines of only those commands that a recording keeps in the game's order: spawns, edits
 * and the commands for teams. The order of the others follows their handles. */
frame_describer describe_ordered_commands;

/* Writes a line for each actor, with its cell, its options and the teams that know it. */
frame_describer describe_actors;

/* Writes a line for each team's visible cells, explored cells and ghosts. */
frame_describer describe_teams;

#endif
