/* The state of a game that is played from a scenario, a trace or a recording: the world, the file's
 * reader, and what the command must remember beside them. playback.h opens, advances and closes it,
 * and it owns everything that it points to. Code outside playback/ only reads it, between frames.
 */
#ifndef CLI_PLAYBACK_GAME_STATE_H
#define CLI_PLAYBACK_GAME_STATE_H

#include "cli/playback/id_map.h"
#include "cli/read/scenario.h"
#include "cli/read/terrain_loader.h"
#include "cli/read/trace.h"

/* These options say what to play. They must outlive the game. */
typedef struct playback_options {
    const char *scenario; /* This is a path or "-". Set it, trace.path or `replay`. */
    trace_options trace;
    const char *replay;      /* This is the path of a recording, or "-". */
    world_settings settings; /* These come from the flags, and override the file's. */
    FILE *stream;            /* If set, this is read instead of the path. The caller closes it. */
    const char *load;        /* This is the path of a save to resume from, or "-", or NULL. */
    FILE *load_stream;       /* If set, this is read instead of `load`. The caller closes it. */
    bool needs_pairs;        /* This turns the visibility matrix on even if no setting does. */
    bool allows_lone_save;   /* With nothing to play, `load` may be any save. It gives one frame. */
    bool allows_divergence;  /* A replay goes on after a frame that lacks its recorded hash. */
} playback_options;

/* Returns the path of the scenario, trace or recording, or NULL if there is none. */
static inline const char *playback_input(const playback_options *options)
{
    const char *text = options->scenario != NULL ? options->scenario : options->trace.path;
    return text != NULL ? text : options->replay;
}

/* A `walk` command moves an actor in a straight line, by an equal distance in each frame. */
typedef struct walk {
    id_entry *actor;
    uint32_t frames_done, frames;
    sightline_point start, displacement;
} walk;

/* These statistics cover every position in the file, and reveal a wrong scale or map. */
typedef struct position_stats {
    uint64_t count, off_map, in_walls;
    sightline_point min, max; /* The bounds are in the file's own coordinates. */
} position_stats;

/* This is the save that a game was resumed from. */
typedef struct loaded_save {
    const char *name; /* Messages call the file by this name. */
    uint8_t *bytes;
    size_t size;
    world_settings settings; /* These are the rules of the saved world. */
    bool is_trace;
    known_names names;        /* A saved scenario has these names of senses and kinds. */
    trace_resume_state trace; /* A saved trace has this state instead. */
} loaded_save;

typedef struct actor_list {
    sightline_actor *items;
    size_t count, capacity;
} actor_list;

typedef struct replay_state replay_state;

typedef struct game_state {
    sightline_world *world;
    const char *name;        /* Messages call the input file by this name. */
    world_settings settings; /* These are the file's settings with the flags applied. */
    terrain_data terrain;    /* This is the terrain as loaded. Only the world has later edits. */
    const known_names *names;
    id_map actors, sources;
    /* This is NULL unless the game was resumed or is replayed. Its teams may then already know
     * things that no delta has reported. */
    loaded_save *loaded;

    int64_t frame;       /* Events of the current frame carry this number. */
    uint64_t steps;      /* This counts the steps played from this file. */
    bool refreshed;      /* The deltas come from a refresh, and `frame` has not advanced. */
    uint64_t step_ns;    /* This is the time that the library's last step or refresh took. */
    uint64_t edit_count; /* This counts the terrain edits so far. */
    bool frame_edited;   /* The current frame edited the terrain, within `edited_area`. */
    sightline_rect edited_area;
    /* `teams` counts the teams in play. A trace without --teams gains a team when it first names
     * it, so the teams from `previous_teams` up are new in the current frame. */
    uint32_t teams, previous_teams;
    /* Commands of the current frame set the team of these actors, perhaps to the one that they had.
     * An actor may be listed twice, or have been removed since. */
    actor_list given_team;
    actor_list spawned; /* The file spawned these actors for the current frame. */
    /* Element t is the set of teams to which team t gives its sight. */
    sightline_team_set shares_with[SIGHTLINE_MAX_TEAMS];
    bool sees_all[SIGHTLINE_MAX_TEAMS]; /* The team is a spectator, through reveal-all. */

    /* A trace in a save of format 1 has its origin here, and a world whose own is (0, 0). This
     * point is then taken from every position. `settings` has the origin in either case. */
    sightline_point position_shift;
    position_stats positions;
    bool any_sight;         /* Some actor or source has had sight. */
    bool any_ghost;         /* Some actor has been set to leave a ghost. */
    bool slopes_checked;    /* The heightmap has been checked against the model. */
    uint64_t unplayed_line; /* This is the line of the first command since the last frame, or 0. */
    uint64_t file_bytes;    /* This is the size of the input file, or 0 if that is unknown. */

    FILE *stream;              /* This is the input file. */
    FILE *decoded_stream;      /* With --encoding, this is the input file as UTF-8. */
    FILE *opened_stream;       /* This is the input file, if playback opened it. */
    scenario_reader *scenario; /* A game that is read from text has `scenario` or `trace`. */
    trace_reader *trace;
    /* A recording, or a save by itself, has this state. It also has `trace` if it was made from
     * one. Of its terrain, `terrain` has only the size. */
    replay_state *replay;
    walk *walks;
    size_t walk_count, walk_capacity;
    size_t listed_count;   /* The trace has listed this many living actors for the next step. */
    input_command pending; /* This is the last command read. A step command counts down in it. */
} game_state;

/* Returns the file's label for a team. SIGHTLINE_TEAM_NONE has the name "none". */
label game_team_label(const game_state *game, uint32_t team);

/* Returns whether team `from`, which may be SIGHTLINE_TEAM_NONE, is team `to` or shares with it. */
bool game_gives_sight(const game_state *game, uint32_t from, uint32_t to);

/* Returns whether `other` is a real team, and neither `team` nor its ally. */
bool game_is_enemy(const game_state *game, uint32_t team, uint32_t other);

/* Converts a position of the world to cells, with their fractions. */
sightline_point game_point_in_cells(const game_state *game, sightline_point position);

/* Returns how much of the input file has been read, or 0 if its size is unknown. */
uint64_t game_bytes_read(const game_state *game);

/* Returns the living actors in spawn order, or NULL after a failure. The caller frees the array. */
sightline_actor *list_actors(const game_state *game, size_t *count, cli_error *error);

/* Returns the actor's options, or the default options if the handle is stale. */
sightline_actor_options get_actor(const game_state *game, sightline_actor actor);

/* Returns false if memory runs out. */
bool actor_list_add(actor_list *list, sightline_actor actor);

/* Counts an edit of the terrain in the current frame. */
void game_note_edit(game_state *game, sightline_rect rect);

/* Appends a walk for an actor that has none. Returns false if memory runs out. */
bool game_add_walk(game_state *game, walk added);

/* The next three functions check a command before the library sees it, so that the message can use
 * the file's own terms. game_find_actor returns NULL if the id is not alive. */
id_entry *game_find_actor(const game_state *game, label id, cli_error *error);
bool game_check_team(const game_state *game, uint32_t team, cli_error *error);
bool game_check_radius(const game_state *game, const char *key, double radius, cli_error *error);

#endif
