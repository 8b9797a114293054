/* The commands of a random game, as plain data. Each command stands for one call of the library.
 * A command refers to an actor by its spawn index and to a vision source by its index in order of
 * creation, so the same commands can be applied to any number of worlds. */
#ifndef CLI_RANDOM_GAME_COMMAND_H
#define CLI_RANDOM_GAME_COMMAND_H

#include <sightline/sightline.h>

/* A world that plays a random game needs this many lanes, which are the queues of
 * sightline_lane_move. */
#define GAME_LANES 4U
#define GAME_NO_LANE GAME_LANES
#define GAME_NO_ACTOR UINT32_MAX

/* The switches over this type have no default case, so the compiler reports each place that does
 * not handle a new command. */
typedef enum game_command_type {
    GAME_SPAWN,
    GAME_MOVE,
    GAME_SET,
    GAME_REMOVE,
    GAME_REVEAL_ACTOR,
    GAME_OVERRIDE,
    GAME_ADD_SOURCE,
    GAME_SET_SOURCE,
    GAME_REMOVE_SOURCE,
    GAME_WALL,
    GAME_CLEAR,
    GAME_HEIGHT,
    GAME_BRUSH,
    GAME_SHARE,
    GAME_ALLY,
    GAME_REVEAL_ALL,
    GAME_EXPLORE_ALL,
    GAME_FORGET,
    GAME_GIVE_MAP,
    GAME_EXPLORE,
    GAME_DROP_GHOSTS,
    GAME_SET_PACE
} game_command_type;

enum { GAME_COMMAND_TYPES = GAME_SET_PACE + 1, GAME_ALLIANCE_TEAMS = 3 };

typedef struct game_command {
    game_command_type type;
    /* `actor` is the spawn index of the actor that the command concerns, or GAME_NO_ACTOR. For
     * GAME_ADD_SOURCE it is the actor that the source follows. `actor_id` is that actor's id. */
    uint32_t actor;
    uint64_t actor_id;
    union {
        /* GAME_SPAWN and GAME_SET use this member. A spawn has every bit of `fields` set. */
        struct {
            sightline_actor_options options;
            uint32_t fields;
        } set;
        struct {
            sightline_point position;
            sightline_cell cell;
            bool in_cells; /* If this is set, `cell` is used in place of `position`. */
            uint32_t lane; /* GAME_NO_LANE queues the move with the other commands. */
        } move;
        struct {
            uint32_t team, frames;
        } reveal;
        struct {
            uint32_t team;
            sightline_override value;
        } override;
        struct {
            sightline_source_options options; /* The runner fills in `follow`. */
            uint32_t index;
            bool discards_handle; /* The game asks for no handle, and never removes the source. */
        } add_source;
        struct {
            sightline_source_options options;
            uint32_t index, fields;
        } set_source;
        struct {
            uint32_t index;
            bool may_be_gone; /* The source may have expired, or gone with its actor. */
        } remove_source;
        /* The four terrain edits use this member. `value` is the wall's top, the ground's height or
         * the region of brush. */
        struct {
            sightline_rect rect;
            uint32_t value;
        } edit;
        /* GAME_SHARE, and GAME_REVEAL_ALL to GAME_GIVE_MAP, use this member. Only the first and
         * the last read `receiver`. */
        struct {
            uint32_t index, receiver;
            bool on;
        } team;
        /* GAME_EXPLORE and GAME_DROP_GHOSTS use this member. Exploring takes the cells of the
         * rectangle for which game_area_has holds. */
        struct {
            uint32_t team;
            sightline_rect rect;
            uint64_t pattern; /* With 0, the command has no bitmap. */
            bool on;
        } area;
        struct {
            uint32_t teams[GAME_ALLIANCE_TEAMS]; /* A team may be named more than once. */
            bool on;
        } ally;
        /* GAME_SET_PACE sets how fast the visibility matrix is refreshed: the greatest age of an
         * answer in frames, or the pairs to check in each frame. */
        struct {
            uint32_t response;
            uint64_t budget;
        } pace;
    };
} game_command;

/* A growing array of commands. It starts as all zero, and its owner frees `items`. */
typedef struct game_command_list {
    game_command *items;
    size_t count, capacity;
} game_command_list;

static inline bool game_command_uses_lane(const game_command *command)
{
    return command->type == GAME_MOVE && command->move.lane != GAME_NO_LANE;
}

static inline bool game_area_has(const game_command *command, int32_t x, int32_t y)
{
    return command->area.pattern == 0 || (command->area.pattern >> (x * 7 + y * 11) % 64 & 1) != 0;
}

/* Returns the bitmap of a GAME_EXPLORE for sightline_team_explore, which the caller frees. It is
 * NULL if `*size` is 0, or if there is no memory. */
uint8_t *game_area_bitmap(const game_command *command, size_t *size);

/* Appends a copy of the command. Returns false if there is no memory. */
bool game_commands_append(game_command_list *list, const game_command *command);

/* Removes the first `count` commands. */
void game_commands_drop(game_command_list *list, size_t count);

/* Rewrites the commands of one frame so that they give the same frame without using a lane. Every
 * spawn index in them must be below `spawn_count`. Returns false, and leaves the list as it was, if
 * there is no memory. */
bool game_commands_flatten_lanes(game_command_list *list, uint32_t spawn_count);

#endif
