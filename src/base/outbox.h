/* An array that the caller may be reading while a step finds out how large it must become. */
#ifndef SL_BASE_OUTBOX_H
#define SL_BASE_OUTBOX_H

#include "base/memory.h"

typedef struct sl_outbox {
    void *items;
    void *fresh;    /* replaces `items` at the next opening */
    bool oversized; /* by a frame unlike the others: the next reservation starts afresh */
} sl_outbox;

/* Leaves `items` alone. */
sightline_status sl_outbox_reserve(sl_outbox *outbox, sl_memory *memory, size_t count,
                                   size_t item_size);

/* Once nobody reads: the room that was reserved, starting with the first `kept` old bytes. */
void *sl_outbox_open(sl_outbox *outbox, sl_memory *memory, size_t kept);

void sl_outbox_destroy(sl_outbox *outbox, sl_memory *memory);

#endif
