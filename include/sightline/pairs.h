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

typedef struct sightline_pair_options {
    uint32_t struct_size;
    uint32_t response; /* frames; no answer is older. Default 1, which is exact */
    uint64_t budget;   /* checks a frame, in place of `response`; 0 is none */
    sightline_pair_range range;
    sightline_pair_who who;
    sightline_pair_rules rules;
    uint32_t reserved;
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

/* [owner] Changes `response` and `budget`. */
SIGHTLINE_API sightline_status sightline_pairs_set_pace(sightline_world *world, uint32_t response,
                                                        uint64_t budget);

typedef struct sightline_pair_delta {
    sightline_actor a, b; /* a was spawned first; stale if removed */
    uint64_t a_id, b_id;
} sightline_pair_delta;

/* Take `hidden` before `shown`. The arrays last as a team's deltas do. */
typedef struct sightline_pair_deltas {
    const sightline_pair_delta *shown, *hidden;
    size_t shown_count, hidden_count;
    uint64_t reserved[4];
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

#ifdef __cplusplus
}
#endif
#endif
