/* Counting. A worker counts the difference between two footprints in the tiles that it owns, and
 * mails the rest. */
#ifndef SL_FOG_COVERAGE_COUNT_H
#define SL_FOG_COVERAGE_COUNT_H

#include "fog/coverage/deferred.h"
#include "fog/coverage/stamp_ctx.h"

/* The most footprints that are counted at once. */
enum { SL_BATCH = 16 };

typedef struct sl_abacus {
    sl_block_delta *changes; /* that are not yet counted or mailed */
    size_t change_count;
    sl_mailbox *mailbox; /* NULL if it works alone */
} sl_abacus;

/* Empties it, and makes room for footprints up to that side. */
sightline_status sl_abacus_prepare(sl_abacus *abacus, sl_memory *memory, uint32_t side);
void sl_abacus_destroy(sl_abacus *abacus, sl_memory *memory);

/* Counts each of `after` in the place of its `before`, or of nothing if that array is NULL. Some
 * changes may be left in the abacus. */
sightline_status sl_abacus_count(sl_abacus *abacus, const sl_site *site, sl_claim claim,
                                 sl_footprint *const *before, const sl_footprint *after,
                                 size_t count);

sightline_status sl_abacus_flush(sl_abacus *abacus, const sl_site *site, sl_claim claim);

#endif
