/* The visibility matrix: a stored answer for each pair of actors, refreshed a slice a frame. */
#ifndef SIGHTLINE_PAIRS_H
#define SIGHTLINE_PAIRS_H

#include <sightline/common.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum sightline_pair_range {
    SIGHTLINE_PAIR_RANGE_SIGHT = 0,
    SIGHTLINE_PAIR_RANGE_ALL = 1 /* an actor with any sight has no limit of range */
} sightline_pair_range;

typedef enum sightline_pair_who {
    SIGHTLINE_PAIR_WHO_ALL = 0,
    SIGHTLINE_PAIR_WHO_ENEMIES = 1 /* two different teams, neither of them none */
} sightline_pair_who;

typedef enum sightline_pair_rules {
    SIGHTLINE_PAIR_RULES_SIGHT = 0, /* a sees b if b's own cell is in a's footprint */
    SIGHTLINE_PAIR_RULES_GAME = 1   /* size and stealth count too */
} sightline_pair_rules;

/* An actor in the frame being made. */
typedef struct sightline_pair_actor {
    sightline_actor actor;
    uint64_t id;
    sightline_point position;
    sightline_cell cell; /* (-1, -1) off the map */
    uint16_t team, eye, facing, cone;
} sightline_pair_actor;

/* One pair, as a callback gets it. */
typedef struct sightline_pair_check {
    sightline_pair_actor a, b; /* a was spawned first */
    double distance;           /* world units, between the exact positions */
    void *record;              /* for `refresh_records`; otherwise NULL */
    bool a_sees_b, b_sees_a;
} sightline_pair_check;

/* Workers call it during a step, several at once, each with its own `worker` below the pool's
 * thread count. Worlds that step at the same time use the same numbers. How pairs fall into batches
 * is not fixed, and a step that fails and is tried again repeats them. Queries give
 * SIGHTLINE_ERROR_BUSY meanwhile. It must not queue commands, end the step or destroy the world:
 * with `overlap`, nothing can tell those calls from the host's. */
typedef void sightline_pair_callback(void *context, sightline_pair_check *checks, size_t count,
                                     uint32_t worker);

#define SIGHTLINE_MAX_PAIR_RECORD 256 /* bytes */

typedef struct sightline_pair_options {
    uint32_t struct_size;
    uint32_t response; /* frames; no answer is older. Default 1, which is exact */
    uint64_t budget;   /* checks a frame, in place of `response`; 0 is none */
    sightline_pair_range range;
    sightline_pair_who who;
    sightline_pair_rules rules;
    uint32_t record_size; /* bytes of the game's own for each pair; needs `refresh_records` */

    /* Replaces terrain, blockers and cones. It gets the pairs in range, with each direction that is
     * in range set to true, and clears those that are blocked. */
    sightline_pair_callback *line_of_sight;
    /* Gets the pairs in range (with RANGE_ALL, all pairs) and their new answers, and updates each
     * `record`. A record is zero when its pair is new, or has come back into range. */
    sightline_pair_callback *refresh_records;
    void *context; /* for both */
    bool overlap;  /* the callbacks are safe while the host runs, between begin and end */
} sightline_pair_options;

/* [any] Use sightline_pair_defaults; this is for languages that cannot call inline C. */
SIGHTLINE_API void sightline_pair_options_init(sightline_pair_options *options, size_t struct_size);

/* [any] */
static inline sightline_pair_options sightline_pair_defaults(void)
{
    sightline_pair_options options;
    sightline_pair_options_init(&options, sizeof options);
    return options;
}

/* [owner] Turns the matrix on, once. Until then the calls below give SIGHTLINE_ERROR_STATE. */
SIGHTLINE_API sightline_status sightline_pairs_enable(sightline_world *world,
                                                      const sightline_pair_options *options);

/* [frame] The options in force. `options` must come from sightline_pair_defaults. */
SIGHTLINE_API sightline_status sightline_pairs_get_options(const sightline_world *world,
                                                           sightline_pair_options *options);

/* [owner] Gives the callbacks anew, as after a load. Exactly those that the matrix was turned on
 * with must be set. A step of a loaded world that lacks them is SIGHTLINE_ERROR_STATE. */
SIGHTLINE_API sightline_status
sightline_pairs_set_callbacks(sightline_world *world, sightline_pair_callback *line_of_sight,
                              sightline_pair_callback *refresh_records, void *context);

/* [owner] Changes `response` and `budget`, from the next step on. */
SIGHTLINE_API sightline_status sightline_pairs_set_pace(sightline_world *world, uint32_t response,
                                                        uint64_t budget);

typedef struct sightline_pair_stats {
    uint64_t pairs;    /* in one lap of the walk: those in range, or all with RANGE_ALL */
    uint64_t checked;  /* brought up to date by the last step */
    uint64_t response; /* frames: the option, or the length of a lap under the budget */
    uint64_t oldest;   /* the greatest age of any answer */
} sightline_pair_stats;

/* [frame] */
SIGHTLINE_API sightline_status sightline_pairs_stats(const sightline_world *world,
                                                     sightline_pair_stats *stats);

typedef struct sightline_pair_delta {
    sightline_actor a, b; /* a was spawned first; stale if removed */
    uint64_t a_id, b_id;
} sightline_pair_delta;

/* Take `hidden` before `shown`. Both are in order of the spawning of b, and then of a. The arrays
 * last as a team's deltas do. */
typedef struct sightline_pair_deltas {
    const sightline_pair_delta *shown, *hidden;
    size_t shown_count, hidden_count;
} sightline_pair_deltas;

/* [frame] */
SIGHTLINE_API sightline_status sightline_pairs_deltas(const sightline_world *world,
                                                      sightline_pair_deltas *deltas);

/* [query] The stored answers: whether either sees the other, and whether a sees b. */
SIGHTLINE_API sightline_status sightline_pair_visible(const sightline_world *world,
                                                      sightline_actor a, sightline_actor b,
                                                      bool *visible);
SIGHTLINE_API sightline_status sightline_pair_sees(const sightline_world *world, sightline_actor a,
                                                   sightline_actor b, bool *sees);

/* A pair from the side of the `a` that was asked about. */
typedef struct sightline_pair {
    double distance; /* world units, between the exact positions of the last frame */
    uint64_t age;    /* frames since the answer was true; 0 is the last frame */
    /* Lasts until the next step or refresh. NULL without records, and for a pair that is not
     * checked, not in range or left out by `who`. */
    const void *record;
    bool checked; /* false for a new pair that the walk has not reached: it is not visible */
    bool visible, a_sees_b, b_sees_a;
    bool swapped; /* b was spawned first, and so was the `a` of the record's callback */
} sightline_pair;

/* [query] All that is stored. An actor sees itself, at age 0. */
SIGHTLINE_API sightline_status sightline_pair_get(const sightline_world *world, sightline_actor a,
                                                  sightline_actor b, sightline_pair *pair);

/* [query] What the walk would answer in the last frame. It stores nothing and gives no record.
 * `line_of_sight`, if set, is called on this thread with this `worker`. */
SIGHTLINE_API sightline_status sightline_pair_check_now(const sightline_world *world,
                                                        sightline_actor a, sightline_actor b,
                                                        uint32_t worker, sightline_pair *pair);

#ifdef __cplusplus
}
#endif
#endif
