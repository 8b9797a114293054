/* Adds up a world's deltas, as a game would, and holds the sums against what the world says. */
#ifndef CLI_STRESS_LEDGER_H
#define CLI_STRESS_LEDGER_H

#include "cli/common/error.h"

#include <sightline/sightline.h>

/* Of one id. */
typedef struct account {
    sightline_team_set seen_by, contact_of;
    uint64_t partners; /* the sum of a hash of each actor that it forms a visible pair with */
} account;

typedef struct ledger {
    uint32_t width, height, teams, ids;
    size_t stride, bitmap_size;
    uint8_t *visible, *explored; /* a bitmap for each team */
    uint8_t *scratch;            /* one more */
    account *accounts;
    uint64_t sightings;                   /* the bits that are set in all accounts */
    uint64_t ghosts[SIGHTLINE_MAX_TEAMS]; /* the sum of a hash of each */
    sightline_actor *actors, *partners;   /* room for lists */
} ledger;

/* For a world without a frame, whose actors will have ids below `ids`. Always end with
 * ledger_close. */
bool ledger_open(ledger *self, const sightline_world *world, uint32_t ids, cli_error *error);
void ledger_close(ledger *self);

/* After every step and refresh. */
bool ledger_enter(ledger *self, const sightline_world *world, cli_error *error);

/* At any time after that. */
bool ledger_audit(ledger *self, const sightline_world *world, cli_error *error);

#endif
