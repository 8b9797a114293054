#include "base/outbox.h"

#include <string.h>

sightline_status sl_outbox_reserve(sl_outbox *outbox, sl_memory *memory, size_t count,
                                   size_t item_size)
{
    if (count * item_size <= sl_block_size(outbox->items) && !outbox->oversized) {
        return SIGHTLINE_OK;
    }
    return sl_reserve(memory, SL_ACCOUNT_FRAME, count, item_size, &outbox->fresh);
}

void *sl_outbox_open(sl_outbox *outbox, sl_memory *memory, size_t kept)
{
    if (outbox->fresh) {
        if (kept > 0) {
            memcpy(outbox->fresh, outbox->items, kept);
        }
        sl_release(memory, outbox->items);
        *outbox = (sl_outbox){outbox->fresh, NULL, false};
    }
    return outbox->items;
}

void sl_outbox_destroy(sl_outbox *outbox, sl_memory *memory)
{
    sl_release(memory, outbox->items);
    sl_release(memory, outbox->fresh);
}
