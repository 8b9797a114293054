/* A recording holds a world's state at one frame, and then the commands and the state hash of each
 * step and refresh. This header writes recordings and replays them. `sightline run --replay` turns
 * one into events, pictures or a page. A recording shows every team's actors, so do not give it to
 * a player while the match lasts. */
#ifndef SIGHTLINE_RECORDING_H
#define SIGHTLINE_RECORDING_H

#include <sightline/actors.h>
#include <sightline/common.h>
#include <sightline/pairs.h>
#include <sightline/senses.h>
#include <sightline/world.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The two callbacks of a recording run on the thread that starts or stops it, or that finishes a
 * step or refresh. With sightline_worlds_step, that may be a worker. They may make [frame] calls,
 * and no others on their world. */

/* This callback takes the next bytes of a recording, and returns false if it could not write them.
 * It gets each frame in one call. */
typedef bool sightline_write_callback(void *context, const void *bytes, size_t size);

/* This callback may point `*attachment` at bytes of the game's own for the frame that was just
 * made, such as the players' input. They must stay valid until `write` is called. */
typedef void sightline_attach_callback(void *context, const void **attachment, size_t *size);

typedef struct sightline_recording_options {
    uint32_t struct_size; /* The defaults function sets this member. Leave it unchanged. */
    sightline_write_callback *write;
    sightline_attach_callback *attach; /* This callback is optional. */
    void *context;                     /* Both callbacks receive this pointer. */
    const void *attachment;            /* These bytes of the game's own go with the first state. */
    size_t attachment_size;
    /* The recorder takes at most this many bytes from the world's allocator. They do not count in
     * the world's own budget. The default is 1 GiB, and 0 means that too. */
    uint64_t memory_budget;
} sightline_recording_options;

/* [any] Returns the options of a recording that has no attachments. */
static inline sightline_recording_options
sightline_recording_defaults(sightline_write_callback *write, void *context)
{
    sightline_recording_options options = {sizeof options, write, NULL, context, NULL, 0, 1U << 30};
    return options;
}

/* [owner] Writes the last frame, and records every step and refresh that succeeds from now on.
 * Commands that are already queued go into the next frame, as usual. A world has one recording at
 * a time. If the call fails, the world has none.
 *
 * Recording never fails or changes a step. If `write` fails or the recorder lacks memory, nothing
 * more is written, and sightline_recording_status and sightline_recording_stop say so. */
SIGHTLINE_API sightline_status
sightline_recording_start(sightline_world *world, const sightline_recording_options *options);

/* [frame] Returns SIGHTLINE_OK while the world records, and SIGHTLINE_ERROR_STATE if it has no
 * recording. If the recording has failed, the call returns the cause: SIGHTLINE_ERROR_WRITE,
 * SIGHTLINE_ERROR_MEMORY or SIGHTLINE_ERROR_BUDGET. */
SIGHTLINE_API sightline_status sightline_recording_status(const sightline_world *world);

/* [owner] Writes the end of the recording, with `attachment` or with NULL and 0, and frees the
 * recorder. If the recording has failed, the call frees it and returns the cause. Destroying a
 * world calls no callback, so a recording that was not stopped first reads as cut off. */
SIGHTLINE_API sightline_status sightline_recording_stop(sightline_world *world,
                                                        const void *attachment,
                                                        size_t attachment_size);

/* Each kind of command stands for the call that its comment names, and uses the members of
 * sightline_command that follow that name. */
typedef enum sightline_command_kind {
    SIGHTLINE_COMMAND_SPAWN = 0,         /* sightline_actor_spawn: actor, actor_options */
    SIGHTLINE_COMMAND_SET = 1,           /* sightline_actor_set: actor, actor_options, fields */
    SIGHTLINE_COMMAND_REMOVE = 2,        /* sightline_actor_remove: actor */
    SIGHTLINE_COMMAND_REVEAL = 3,        /* sightline_actor_reveal: actor, team, value */
    SIGHTLINE_COMMAND_OVERRIDE = 4,      /* sightline_actor_override: actor, team, value */
    SIGHTLINE_COMMAND_ADD_SOURCE = 5,    /* sightline_source_add: source, source_options */
    SIGHTLINE_COMMAND_SET_SOURCE = 6,    /* sightline_source_set: source, source_options, fields */
    SIGHTLINE_COMMAND_REMOVE_SOURCE = 7, /* sightline_source_remove: source */
    SIGHTLINE_COMMAND_WALL = 8,          /* sightline_terrain_wall: rect, value */
    SIGHTLINE_COMMAND_CLEAR = 9,         /* sightline_terrain_clear: rect */
    SIGHTLINE_COMMAND_HEIGHT = 10,       /* sightline_terrain_height: rect, value */
    SIGHTLINE_COMMAND_BRUSH = 11,        /* sightline_terrain_brush: rect, value */
    SIGHTLINE_COMMAND_SHARE = 12,        /* sightline_team_share: from, team, on */
    SIGHTLINE_COMMAND_REVEAL_ALL = 13,   /* sightline_team_reveal_all: team, on */
    SIGHTLINE_COMMAND_EXPLORE_ALL = 14,  /* sightline_team_explore_all: team */
    SIGHTLINE_COMMAND_FORGET = 15,       /* sightline_team_forget: team */
    SIGHTLINE_COMMAND_EXPLORE = 16,      /* sightline_team_explore: team, rect, cells, on */
    SIGHTLINE_COMMAND_DROP_GHOSTS = 17,  /* sightline_team_drop_ghosts: team, rect */
    SIGHTLINE_COMMAND_GIVE_MAP = 18,     /* sightline_team_give_map: from, team */
    SIGHTLINE_COMMAND_ENABLE_PAIRS = 19, /* sightline_pairs_enable: pair_options */
    SIGHTLINE_COMMAND_SET_PACE = 20      /* sightline_pairs_set_pace: pair_options */
} sightline_command_kind;

/* The members that a command does not use are 0. Options are in world units, and those that it does
 * not change have their defaults. */
SIGHTLINE_EXTENSION typedef struct sightline_command {
    sightline_command_kind kind;
    uint32_t fields; /* These are SIGHTLINE_SET_ bits. */
    sightline_actor actor;
    sightline_source source;
    uint32_t from, team, value;
    bool on;
    sightline_rect rect;
    /* With 0, the command explores the whole rectangle. Otherwise it explores each cell (x0 + i,
     * y0 + j) for which bit 8 * j + i is set. */
    uint64_t cells;
    union {
        sightline_actor_options actor_options;
        sightline_source_options source_options;
        sightline_pair_options pair_options;
    };
} sightline_command;

typedef enum sightline_replay_event {
    SIGHTLINE_REPLAY_START = 0, /* This is the state with which the recording starts. */
    SIGHTLINE_REPLAY_STEP = 1,
    SIGHTLINE_REPLAY_REFRESH = 2,
    SIGHTLINE_REPLAY_END = 3,    /* The recording was stopped, and has no more frames. */
    SIGHTLINE_REPLAY_CUT_OFF = 4 /* The bytes end early, and hold no more whole frames. */
} sightline_replay_event;

/* A recorded frame has the net effect of the game's commands, however they were batched or put into
 * lanes. So an actor has at most one move and one set, and a command that was discarded, or that
 * changed no option, is left out. The arrays are valid until the next sightline_replay_read. */
typedef struct sightline_replay_frame {
    sightline_replay_event event;
    /* The game's `line_of_sight` decides its pairs, so the replay has no matrix, and `hash` is the
     * one that the game's world would have without a matrix. */
    bool pairs_left_out;
    uint64_t number, hash; /* The recorded world had this frame number and state hash. */
    /* The moves are applied first. They are the arguments of sightline_actors_move. */
    const sightline_actor *moved;
    const sightline_point *positions;
    size_t move_count;
    const sightline_command *commands;
    size_t command_count;
    const void *attachment;
    size_t attachment_size;
} sightline_replay_frame;

/* A replay reads a recording one frame at a time, and owns the world on which it plays. */
typedef struct sightline_replay sightline_replay;

/* This callback stores up to `capacity` of the next bytes, and returns their count, or 0 at the
 * end. It should return 0 after an error too, and the recording then reads as cut off. */
typedef size_t sightline_read_callback(void *context, void *buffer, size_t capacity);

/* [any] Reads the start of a recording, and creates a replay, which the caller must close. The
 * world is loaded as by sightline_world_load, with these `options`, which may be NULL. It has the
 * handles of the recorded world, and no wire ids.
 *
 * Untrusted bytes are safe in all the calls of a replay. Its world stays within the memory budget
 * of `options`, and so, separately, do its buffers, which hold one frame. Corrupt bytes return
 * SIGHTLINE_ERROR_DAMAGED, and a newer format returns SIGHTLINE_ERROR_VERSION. */
SIGHTLINE_API sightline_status sightline_replay_open(sightline_read_callback *read, void *context,
                                                     const sightline_world_options *options,
                                                     sightline_replay **replay);

/* [any] Returns the replay's world, or NULL for NULL. Read or save it, but do not queue commands,
 * step it or destroy it. */
SIGHTLINE_API sightline_world *sightline_replay_world(const sightline_replay *replay);

/* [owner] Reads the next frame, without changing the world. The first is SIGHTLINE_REPLAY_START.
 * After a step or a refresh, the caller must call sightline_replay_step before it reads on. */
SIGHTLINE_API sightline_status sightline_replay_read(sightline_replay *replay,
                                                     sightline_replay_frame *frame);

/* [owner] Applies the commands that were just read, and steps or refreshes the world. If its hash
 * is then not the recorded one, the call returns SIGHTLINE_ERROR_DIVERGED, and the replay can go
 * on. After any other failure of a step or a read, the replay can only be closed. */
SIGHTLINE_API sightline_status sightline_replay_step(sightline_replay *replay);

/* [owner] Frees the replay and its world. `replay` may be NULL. */
SIGHTLINE_API void sightline_replay_close(sightline_replay *replay);

#ifdef __cplusplus
}
#endif
#endif
