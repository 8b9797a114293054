/* Makes up a game from a seed: its rules, its terrain and the commands of each frame. */
#ifndef TESTS_SUPPORT_SCRIPT_H
#define TESTS_SUPPORT_SCRIPT_H

#include "reference/scene.h"
#include "support/random.h"

#define SCRIPT_LANES 3
#define SCRIPT_NO_LANE SCRIPT_LANES

/* An actor's id is this plus its number. */
#define SCRIPT_FIRST_ID 0x7000000000000000U

typedef struct script_shape {
    uint32_t width, height, teams;
    uint32_t actors;     /* the number that the game starts with, and stays near */
    uint32_t radius;     /* the greatest, in cells */
    uint32_t crowd_side; /* if not 0, everything happens in a corner of this many cells a side */
    bool tidal;          /* all move, but few in every third frame; else the share is random */
    bool all_rules;      /* else only teams, sight, eyes, flying, walls and heights */
} script_shape;

typedef enum command_kind {
    COMMAND_SPAWN,
    COMMAND_MOVE,
    COMMAND_SET,
    COMMAND_REMOVE,
    COMMAND_REVEAL,
    COMMAND_ADD_SOURCE,
    COMMAND_REMOVE_SOURCE,
    COMMAND_EDIT,
    COMMAND_SHARE,
    COMMAND_REVEAL_ALL,
    COMMAND_EXPLORE_ALL,
    COMMAND_FORGET
} command_kind;

/* Actors and sources are named by their numbers, as in the reference. */
typedef struct command {
    command_kind kind;
    size_t actor, source;
    sightline_actor_options options;
    sightline_source_options source_options;
    uint32_t fields, lane;
    uint32_t team, other_team;
    uint32_t value; /* frames, a value of the terrain, or 1 for on */
    ref_edit edit;
    sightline_rect rect;
} command;

typedef struct script_actor {
    size_t number;
    sightline_cell cell;
} script_actor;

typedef struct script_source {
    size_t leader;
    uint64_t last_frame; /* at the least; 0 once it has gone */
} script_source;

typedef struct script {
    rng random;
    script_shape shape;
    sightline_world_options rules;
    sightline_map_options map;
    uint32_t relief; /* the greatest height */
    script_actor *living;
    script_source *sources;
    command *commands; /* those written and not yet dropped */
    size_t living_count, actor_count, source_count, command_count;
} script;

script script_create(uint64_t seed, script_shape shape);
void script_destroy(script *it);

/* Appends a frame's worth of commands. `frame` is the last one that was finished. */
void script_write(script *it, uint64_t frame);

/* Drops the first `count` commands. */
void script_drop(script *it, size_t count);

/* Values that suit the game, shared by the files that make it up. */
uint32_t script_height(script *it);
sightline_rect script_rect(script *it);
uint32_t script_team(script *it);
sightline_cell script_place(script *it);
sightline_point script_point_in(script *it, sightline_cell cell);
sightline_actor_options script_actor_options(script *it, sightline_cell cell);
sightline_source_options script_source_options(script *it);

#endif
