/* The visibility matrix tells, for each pair of actors, whether each sees the other, and which
 * pairs changed in a step. This header enables the matrix and reads single pairs. queries.h has the
 * searches, which also work without it. The world owns the matrix and its records. Pairs reveal
 * hidden actors, so never send them to a client.
 *
 * By default the matrix is exact: every answer is true in every frame and after a refresh, whatever
 * the response or budget. It keeps its answers in a store instead if they are costly: with a
 * callback, with RANGE_ALL, or with RULES_GAME and a see sense that is `with_sight`, finds some
 * kind and has a model other than RANGE. Each step then updates some of the pairs, in a pass called
 * the walk, and a refresh only hides the pairs of removed actors. */
#ifndef SIGHTLINE_PAIRS_H
#define SIGHTLINE_PAIRS_H

#include <sightline/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/* This chooses whether an actor's sight radius limits its pairs. */
typedef enum sightline_pair_range {
    SIGHTLINE_PAIR_RANGE_SIGHT = 0, /* The matrix keeps the pairs in range of either actor. */
    SIGHTLINE_PAIR_RANGE_ALL = 1    /* An actor that has any sight has unlimited range. */
} sightline_pair_range;

/* This chooses which pairs the matrix keeps. */
typedef enum sightline_pair_who {
    /* The matrix keeps pairs of any teams. */
    SIGHTLINE_PAIR_WHO_ALL = 0,
    /* The matrix keeps pairs of enemies: two different teams, neither of them SIGHTLINE_TEAM_NONE,
     * that are not allies. */
    SIGHTLINE_PAIR_WHO_ENEMIES = 1,
    /* The matrix keeps the pairs that have at least one actor with `watcher`. */
    SIGHTLINE_PAIR_WHO_WATCHERS = 2
} sightline_pair_who;

/* This chooses what it means for actor a to see actor b. */
typedef enum sightline_pair_rules {
    /* Actor b's own cell is in a's footprint of sight. */
    SIGHTLINE_PAIR_RULES_SIGHT = 0,
    /* A cell that b covers is in a's footprint of sight, or of a see sense that goes with sight and
     * finds b. If b has stealth, or none of the senses that hold it finds it, a's team must see it
     * too. */
    SIGHTLINE_PAIR_RULES_GAME = 1
} sightline_pair_rules;

/* A callback receives this description of an actor in the frame that is being computed. */
typedef struct sightline_pair_actor {
    sightline_actor actor;
    uint64_t id;
    sightline_point position;
    sightline_cell cell; /* The cell is (-1, -1) if the actor is off the map. */
    uint16_t team, eye, facing, cone;
} sightline_pair_actor;

/* A callback receives one check for each pair. */
typedef struct sightline_pair_check {
    sightline_pair_actor a, b; /* Actor a was spawned first. */
    double distance;           /* This is in world units, between the exact positions. */
    void *record;              /* The record is NULL except in `refresh_records`. */
    bool a_sees_b, b_sees_a;
} sightline_pair_check;

/* Worker threads call a pair callback during a step, several at a time, with batches of at most 64
 * checks. Each has its own `worker` index below the pool's thread count, which can select scratch
 * memory. Worlds that step at the same time use the same indices.
 *
 * The division of pairs into batches may vary. If a step fails and is tried again, the callback
 * gets its pairs again. The library rolls the records back for that, but not the game's own side
 * effects.
 *
 * Queries return SIGHTLINE_ERROR_BUSY inside a callback. A callback must not queue commands, end
 * the step or destroy the world. With `overlap`, the library cannot detect that mistake, because it
 * cannot tell those calls from the game's own. */
typedef void sightline_pair_callback(void *context, sightline_pair_check *checks, size_t count,
                                     uint32_t worker);

/* A pair's record has at most this many bytes. */
#define SIGHTLINE_MAX_PAIR_RECORD 256

typedef struct sightline_pair_options {
    uint32_t struct_size; /* The defaults function sets this member. Leave it unchanged. */
    /* Every answer was true at the end of one of the last `response` frames. The default is 1.
     * Only a matrix with a store gives answers older than the last frame. */
    uint32_t response;
    /* A budget above 0 replaces `response`: each step checks this many pairs of a store.
     * sightline_pairs_stats gives the response that results. */
    uint64_t budget;
    sightline_pair_range range; /* The default is SIGHTLINE_PAIR_RANGE_SIGHT. */
    sightline_pair_who who;     /* The default is SIGHTLINE_PAIR_WHO_ALL. */
    sightline_pair_rules rules; /* The default is SIGHTLINE_PAIR_RULES_GAME. */
    /* The matrix keeps this many bytes of the game's own for each pair. That requires
     * `refresh_records`. */
    uint32_t record_size;

    /* This optional callback replaces terrain, blocking actors and cones for the matrix. It
     * receives the pairs that would be visible without those three, with each direction that would
     * hold set to true, and clears the directions that are blocked. No pair is skipped as
     * unchanged. The fog still uses the world's terrain, so in a world without any, a team sees all
     * that is in range. */
    sightline_pair_callback *line_of_sight;
    /* This optional callback updates each pair's `record` whenever the walk checks the pair. It
     * receives the pairs in range, visible or not, with their new answers. With RANGE_ALL, every
     * pair is in range. A record starts as zero, and does so again after the walk has found its
     * pair out of range or excluded by `who`. */
    sightline_pair_callback *refresh_records;
    void *context; /* Both callbacks receive this pointer. */
    /* Set this if the callbacks may run beside the game's own code, between sightline_world_begin
     * and sightline_world_end. Otherwise a matrix with callbacks makes sightline_world_begin
     * compute the whole step, fog included, before it returns. */
    bool overlap;
} sightline_pair_options;

/* [any] Fills `*options` with the defaults, for languages that cannot call the inline
 * sightline_pair_defaults. `struct_size` must be sizeof *options; any other size gives options that
 * every call refuses. */
SIGHTLINE_API void sightline_pair_options_init(sightline_pair_options *options, size_t struct_size);

/* [any] Returns the options of an exact matrix of all pairs in range. */
static inline sightline_pair_options sightline_pair_defaults(void)
{
    sightline_pair_options options;
    sightline_pair_options_init(&options, sizeof options);
    return options;
}

/* [owner] Turns the matrix on, which can be done only once. Until then, the calls below return
 * SIGHTLINE_ERROR_STATE. Only the response, the budget and the callbacks can be changed later. The
 * matrix reserves enough of the memory budget to report every visible pair as hidden, and all that
 * watchers see as lost.
 *
 * The matrix has no pairs until the next step or refresh, and one with a store gains them only as
 * the walk reaches them. Until then, sightline_pair_sees and sightline_pair_visible give false for
 * two different actors, and sightline_pair.checked is false. sightline_pair_check_now answers at
 * once. So do the calls of queries.h, such as sightline_actor_sees, if there is no store. */
SIGHTLINE_API sightline_status sightline_pairs_enable(sightline_world *world,
                                                      const sightline_pair_options *options);

/* [frame] Gets the options in force. `*options` must come from sightline_pair_defaults. */
SIGHTLINE_API sightline_status sightline_pairs_get_options(const sightline_world *world,
                                                           sightline_pair_options *options);

/* [owner] Sets the callbacks again, as is needed after a load. Give a function for exactly those
 * callbacks that the matrix was enabled with. Until then, a step of the loaded world returns
 * SIGHTLINE_ERROR_STATE. */
SIGHTLINE_API sightline_status
sightline_pairs_set_callbacks(sightline_world *world, sightline_pair_callback *line_of_sight,
                              sightline_pair_callback *refresh_records, void *context);

/* [owner] Changes `response` and `budget` from the next step on. After a lower response, that step
 * checks every pair of a store that has become overdue. */
SIGHTLINE_API sightline_status sightline_pairs_set_pace(sightline_world *world, uint32_t response,
                                                        uint64_t budget);

/* These statistics describe the progress of the walk. An exact matrix counts every pair in range as
 * checked in each step and refresh, and its `oldest` is 0. */
typedef struct sightline_pair_stats {
    uint64_t pairs;    /* One cycle of the walk has this many pairs: those in range, or all. */
    uint64_t checked;  /* The last step brought this many pairs up to date. */
    uint64_t response; /* This is the option or, with a budget, the frames that one cycle takes. */
    uint64_t oldest;   /* This is the greatest age of any answer, in frames. */
} sightline_pair_stats;

/* [frame] Gets the progress of the walk. */
SIGHTLINE_API sightline_status sightline_pairs_stats(const sightline_world *world,
                                                     sightline_pair_stats *stats);

/* A pair delta names one pair that became visible or hidden. */
typedef struct sightline_pair_delta {
    sightline_actor a, b; /* Actor a was spawned first. A removed actor's handle is stale. */
    uint64_t a_id, b_id;
} sightline_pair_delta;

/* Handle `hidden` before `shown`. Both lists are ordered by the spawning of b, and then of a. The
 * arrays are valid until the next step, end or refresh that succeeds. */
typedef struct sightline_pair_deltas {
    const sightline_pair_delta *shown, *hidden;
    size_t shown_count, hidden_count;
} sightline_pair_deltas;

/* [frame] Gets the pairs that became visible or hidden in the last step or refresh. */
SIGHTLINE_API sightline_status sightline_pairs_deltas(const sightline_world *world,
                                                      sightline_pair_deltas *deltas);

/* A sight delta names one actor that came into, or left, a watcher's own sight. */
typedef struct sightline_sight_delta {
    sightline_actor watcher, target; /* A removed actor's handle is stale. */
    uint64_t watcher_id, target_id;
} sightline_sight_delta;

/* These are the net changes of sightline_pair_sees(watcher, target). An actor that becomes a
 * watcher gains all that it sees, and one that is removed or stops being a watcher loses all that
 * it saw. A watcher never gains itself. Handle `lost` before `gained`. Both lists are ordered by
 * the spawning of the watcher, and then of the target. The arrays are valid until the next step,
 * end or refresh that succeeds. */
typedef struct sightline_sight_deltas {
    const sightline_sight_delta *gained, *lost;
    size_t gained_count, lost_count;
} sightline_sight_deltas;

/* [frame] Gets what all watchers gained and lost in the last step or refresh. */
SIGHTLINE_API sightline_status sightline_watchers_deltas(const sightline_world *world,
                                                         sightline_sight_deltas *deltas);

/* [frame] Gets one actor's slices of those arrays, without a search. They are empty for an actor
 * that is no watcher, and was none in the frame before. The call also accepts the stale handle of a
 * removed actor, so that a watcher's last losses can be read. */
SIGHTLINE_API sightline_status sightline_watcher_deltas(const sightline_world *world,
                                                        sightline_actor watcher,
                                                        sightline_sight_deltas *deltas);

/* [query] Gets the matrix's answer to whether either actor sees the other. */
SIGHTLINE_API sightline_status sightline_pair_visible(const sightline_world *world,
                                                      sightline_actor a, sightline_actor b,
                                                      bool *visible);

/* [query] Gets the matrix's answer to whether a sees b. */
SIGHTLINE_API sightline_status sightline_pair_sees(const sightline_world *world, sightline_actor a,
                                                   sightline_actor b, bool *sees);

/* This describes a pair, with `a` and `b` in the order in which the caller passed them. */
typedef struct sightline_pair {
    double distance; /* This is in world units, between the exact positions in the last frame. */
    uint64_t age;    /* The answer was true this many frames ago. 0 means the last frame. */
    /* The record is valid until the next step or refresh. It is NULL if the matrix has no records,
     * or if the pair is not yet checked, out of range or excluded by `who`. */
    const void *record;
    /* A pair is unchecked, and not visible, until the first step or refresh after
     * sightline_pairs_enable. In a store, a new pair is so until the walk reaches it. */
    bool checked;
    bool visible, a_sees_b, b_sees_a;
    /* If this is set, b was spawned first, so `refresh_records` had the two actors in the other
     * order. A record that holds a difference, such as a's health minus b's, must then be
     * negated. */
    bool swapped;
} sightline_pair;

/* [query] Gets all that the matrix has on the pair. An actor sees itself, with an age of 0. */
SIGHTLINE_API sightline_status sightline_pair_get(const sightline_world *world, sightline_actor a,
                                                  sightline_actor b, sightline_pair *pair);

/* [query] Computes the pair's answer for the last frame, however old a stored one is. It stores
 * nothing and gives no record. If `line_of_sight` is set, it is called on this thread with this
 * `worker`. */
SIGHTLINE_API sightline_status sightline_pair_check_now(const sightline_world *world,
                                                        sightline_actor a, sightline_actor b,
                                                        uint32_t worker, sightline_pair *pair);

#ifdef __cplusplus
}
#endif
#endif
