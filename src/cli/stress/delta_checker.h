/* Accumulates a world's deltas, as a game would, and checks that the result equals what the world's
 * queries return. The checker owns its arrays, and only reads the world. */
#ifndef CLI_STRESS_DELTA_CHECKER_H
#define CLI_STRESS_DELTA_CHECKER_H

#include "cli/common/error.h"

#include <sightline/sightline.h>

/* What the deltas have said about the actor with one id. */
typedef struct tracked_actor {
    sightline_team_set seen_by, contact_of;
    uint64_t partner_sum; /* This sums a hash of each actor with which it forms a visible pair. */
    uint64_t target_sum;  /* This sums a hash of each actor that it sees as a watcher. */
} tracked_actor;

typedef struct delta_checker {
    uint32_t width, height, teams;
    uint64_t first_id;
    uint32_t id_count;
    size_t stride, bitmap_size;  /* These are the bytes in a row and in a whole bitmap. */
    uint8_t *visible, *explored; /* Each holds one bitmap for every team. */
    tracked_actor *tracked;      /* The index is the actor's id minus `first_id`. */
    uint64_t known_count;        /* This counts the bits in all team sets of `tracked`. */
    uint64_t ghost_sums[SIGHTLINE_MAX_TEAMS]; /* Each sums a hash of each of a team's ghosts. */

    /* These buffers receive the results of queries. */
    uint8_t *bitmap;
    sightline_actor *actors;
} delta_checker;

/* The world must not have made a frame yet, and its actors must have the `id_count` ids from
 * `first_id` up. Call delta_checker_close afterwards, even if this fails. */
bool delta_checker_open(delta_checker *self, const sightline_world *world, uint64_t first_id,
                        uint32_t id_count, cli_error *error);
void delta_checker_close(delta_checker *self);

/* Accumulates the latest deltas. Call it once after every step and refresh. It fails if a delta
 * reports something that was already the case. */
bool delta_checker_add_frame(delta_checker *self, const sightline_world *world, cli_error *error);

/* Compares the accumulated state with the world's last frame. */
bool delta_checker_verify(delta_checker *self, const sightline_world *world, cli_error *error);

#endif
