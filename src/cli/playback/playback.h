/* Plays a scenario or a trace on a world, a frame at a time. It prints nothing.
 *
 *     game_state game;
 *     if (playback_open(&game, &options, why))
 *         while (playback_next(&game, why) == READ_OK)
 *             look_at(game.world, game.frame);
 *     playback_close(&game);
 */
#ifndef CLI_PLAYBACK_PLAYBACK_H
#define CLI_PLAYBACK_PLAYBACK_H

#include "cli/playback/id_map.h"
#include "cli/read/scenario.h"
#include "cli/read/terrain.h"
#include "cli/read/trace.h"

typedef struct playback_options {
    const char *scenario; /* a path, or "-"; give this or trace.path */
    trace_options trace;
    settings settings; /* the flags, which override the file */
    FILE *stream;      /* if set, it is read in place of the path, and stays the caller's */
    const char *load;  /* the path of a save to go on from, "-" or NULL */
    FILE *load_stream; /* as `stream`, for that save */
    bool needs_pairs;  /* turns the matrix on even if no setting does */
} playback_options;

playback_options playback_defaults(void);

/* An actor on its way, by `walk`. */
typedef struct walk {
    uint32_t member; /* its index in the roster */
    uint32_t done, frames;
    sightline_point from, by;
} walk;

/* Every position that the file has given, as it gave them. */
typedef struct placings {
    uint64_t count, off_map;
    sightline_point least, most;
} placings;

/* The save that a game goes on from. */
typedef struct past {
    const char *name; /* for messages */
    uint8_t *bytes;
    size_t size;
    settings settings; /* its rules */
    bool of_trace;
    vocabulary names; /* of a scenario */
    trace_past trace;
} past;

/* Read any field between calls, and change none. */
typedef struct game_state {
    sightline_world *world;
    const char *name;  /* of the file, for messages */
    settings settings; /* in force */
    terrain terrain;   /* as loaded; ask the world for what edits have made of it */
    const vocabulary *names;
    roster actors;
    past *past; /* or NULL; with one, the world had a state before its first deltas */

    int64_t frame;     /* the number that this frame's events carry */
    uint64_t steps;    /* so far, in this file */
    bool refreshed;    /* the deltas are a refresh's, and the frame has not advanced */
    uint64_t step_ns;  /* of the library's step alone */
    uint64_t edits;    /* of terrain, so far */
    bool frame_edited; /* this frame had some, all within `edited` */
    sightline_rect edited;
    /* The teams in play. A trace without --teams gains them as it names them, in a world that has
     * room for all; those from `teams_before` on are new in this frame. */
    uint32_t teams, teams_before;
    sightline_team_set shares_with[SIGHTLINE_MAX_TEAMS]; /* by the team that gives its sight */
    bool sees_all[SIGHTLINE_MAX_TEAMS];                  /* by reveal-all */

    placings placings;
    bool any_sight, any_ghost; /* some actor or source has had it */
    uint64_t unplayed_line;    /* of the first order since the last frame, or 0 */
    uint64_t file_bytes;       /* 0 if it is not known */

    FILE *own_stream;
    scenario *scenario; /* one of these two is set */
    trace *trace;
    roster sources;
    walk *walks;
    size_t walk_count, walk_capacity;
    size_t listed; /* living units that the trace has listed for this frame */
    order pending; /* the last that was read; a step counts down in it */
} game_state;

/* Reads the settings, loads the terrain and makes the world. Always end with playback_close. */
bool playback_open(game_state *self, const playback_options *options, problem *why);

/* Plays up to the end of the next step or refresh. */
read_result playback_next(game_state *self, problem *why);

void playback_close(game_state *self);

/* A team as the file has it; the name "none" for SIGHTLINE_TEAM_NONE. */
label game_team_label(const game_state *self, uint32_t team);

/* Whether `other` is a team, is not `team`, and does not share its sight with it. */
bool player_is_enemy(const game_state *self, uint32_t team, uint32_t other);

uint64_t player_bytes_read(const game_state *self);

#endif
