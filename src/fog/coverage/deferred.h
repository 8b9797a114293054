/* Changes to tiles that their worker does not own wait in its mailbox. A later round delivers
 * them, dealt by block, so that each block has one job again. */
#ifndef SL_FOG_COVERAGE_DEFERRED_H
#define SL_FOG_COVERAGE_DEFERRED_H

#include "fog/coverage/kernels.h"

/* Looking pauses for a delivery once a mailbox holds the quota, which bounds their memory. */
enum { SL_MAIL_QUOTA = 4096, SL_MAIL_ROUTES = 64 };

typedef struct sl_mailbox {
    alignas(SL_CACHE_LINE) sl_block_delta *changes;
    const sl_block_delta **sorted; /* by route */
    uint32_t count, capacity;
    uint32_t starts[SL_MAIL_ROUTES + 1];
} sl_mailbox;

void sl_mailbox_destroy(sl_mailbox *mailbox, sl_memory *memory);

/* Makes room for `count` more. */
sightline_status sl_mailbox_reserve(sl_mailbox *mailbox, sl_memory *memory, size_t count);

/* Fills in `sorted` and `starts`. */
void sl_mailbox_sort(sl_mailbox *mailbox);

/* Counts what the sorted mailboxes hold, and empties them. */
sightline_status sl_mail_deliver(sl_mailbox *mailboxes, uint32_t count, const sl_counters *counters,
                                 const sl_fog_kernels *kernels, sl_dispatcher *dispatcher);

#endif
