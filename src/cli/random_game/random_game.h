/* The random game generator, which `sightline stress` and the tests share. From a seed and a shape
 * it generates a world's options, a map and the commands of each frame. A seed gives the same game
 * on every machine. The generator never reads a world, and owns all memory that it points to.
 *
 * To add a rule of sight:
 * - for an option of actors, add a function and a row to `actor_rules` in values.c;
 * - for an option of sources, extend random_source_options in values.c;
 * - for an option of the world, the map or the matrix, extend setup.c;
 * - for a command, add its type to command.h, a function and a row to `command_generators` in
 *   random_game.c, and a case to runner.c and to tests/support/reference_runner.c.
 * Then write the rule in scenario_writer.c, and state it in tests/reference. */
#ifndef CLI_RANDOM_GAME_RANDOM_GAME_H
#define CLI_RANDOM_GAME_RANDOM_GAME_H

#include "cli/random_game/command.h"

/* Ids start here so that they need all 64 bits. The id of a removed actor is used again. */
#define GAME_FIRST_ID UINT64_C(0x7000000000000000)

/* The table of actor rules in values.c has at most this many rows. */
enum { GAME_MAX_ACTOR_RULES = 64 };

typedef enum game_rules {
    /* The game has only teams, sight, eye heights, flying, walls and heights. */
    GAME_RULES_BASIC,
    /* The game uses every rule. */
    GAME_RULES_ALL,
    /* The game uses every command, but the seed decides how common each actor rule is. Some rules
     * are left out, and sometimes all, because the library has fast paths for those cases. */
    GAME_RULES_SOME
} game_rules;

/* The size and character of a game. The members after `radius` may be left at zero. */
typedef struct game_shape {
    uint32_t width, height, teams;
    uint32_t actors; /* The game starts with this many actors, and keeps returning to that count. */
    uint32_t radius; /* This is the longest sight, in cells. */
    game_rules rules;
    /* If this is not 0, actors are placed in a square of this side, which drifts over the map. */
    uint32_t crowd_side;
    /* This percentage of the moves go to a new place. 0 means 12, or 100 in a crowd. */
    uint32_t teleport_percent;
    uint32_t churn_percent; /* Up to this percentage of the actors are replaced in a frame. */
    uint32_t edits;         /* If this is not 0, each frame has from 1 to this many extra edits. */
    /* If this is set, all actors move in two frames of three, and few move in the third. */
    bool mostly_moving;
} game_shape;

typedef struct game_actor {
    uint64_t id;
    uint32_t spawn_index;
    sightline_cell cell;
} game_actor;

typedef struct game_source {
    uint32_t parent;     /* This is the spawn index of the actor followed, or GAME_NO_ACTOR. */
    uint64_t last_frame; /* The source lasts through this frame or the next one. */
    bool removable;      /* The game has the source's handle, and has not yet removed it. */
} game_source;

typedef struct random_game {
    game_shape shape;
    uint64_t random; /* This is the state for cli/common/random.h. */

    /* The caller creates its world from these options. It may leave the matrix off. */
    sightline_world_options world_options;
    sightline_map_options map_options;
    sightline_pair_options pair_options;

    /* Commands stay in this list until the caller drops them. */
    game_command_list commands;

    /* The members below are the generator's own state. */
    uint32_t max_height;
    uint8_t rule_percent[GAME_MAX_ACTOR_RULES]; /* This percentage of actors have each rule. */
    uint32_t attached_source_percent;           /* This percentage spawn with a source. */
    sightline_cell crowd_corner;
    /* `actors` has one entry for each id. The first `living_count` entries are alive. */
    game_actor *actors;
    uint32_t id_count, living_count, spawn_count;
    game_source *sources;
    size_t source_count, source_capacity;
    uint64_t frame; /* This is the frame that the caller last passed in. */
    bool out_of_memory;
} random_game;

/* The functions that return bool return false if memory ran out. The game can then only be freed.
 * Call random_game_free after random_game_init, even if that failed. */
bool random_game_init(random_game *game, uint64_t seed, game_shape shape);
void random_game_free(random_game *game);

/* Appends one frame's commands to `game->commands`. `frame` is the number of the last frame that
 * the world has finished. The commands may be applied while the next step is running. */
bool random_game_generate_frame(random_game *game, uint64_t frame);

/* Sometimes appends a GAME_SET_PACE. That command is generated separately because it needs the
 * matrix to be on, and cannot be applied while a step is running. */
bool random_game_generate_pace(random_game *game);

#endif
