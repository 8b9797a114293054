#include "base/outbox.h"

#include <string.h>

sightline_status sl_outbox_reserve(sl_outbox *outbox, sl_memory *memory, size_t count,
                                   size_t item_size)
{
    if (count * item_size <= sl_block_size(outbox->items)) {
        return SIGHTLINE_OK;
    }
    return sl_reserve(memory, SL_ACCOUNT_FRAME, count, item_size, &outbox->larger);
}

void *sl_outbox_open(sl_outbox *outbox, sl_memory *memory, size_t kept)
{
    if (outbox->larger) {
        if (kept > 0) {
            memcpy(outbox->larger, outbox->items, kept);
        }
        sl_release(memory, outbox->items);
        *outbox = (sl_outbox){outbox->larger, NULL};
    }
    return outbox->items;
}

void sl_outbox_destroy(sl_outbox *outbox, sl_memory *memory)
{
    sl_release(memory, outbox->items);
    sl_release(memory, outbox->larger);
}
