#include "base/output_buffer.h"

#include <string.h>

sightline_status sl_output_buffer_reserve(sl_output_buffer *buffer, sl_memory *memory,
                                          uint64_t count, size_t item_size)
{
    bool fits = sl_block_holds(buffer->items, count, item_size);
    if (fits && !buffer->oversized) {
        return SIGHTLINE_OK;
    }
    sightline_status status =
        sl_grow(memory, SL_MEMORY_FRAME, count, item_size, &buffer->replacement);
    if (fits && status == SIGHTLINE_ERROR_BUDGET) {
        /* The budget has no room for a smaller array beside the old one, which will do. */
        sl_output_buffer_cancel(buffer, memory);
        return SIGHTLINE_OK;
    }
    return status;
}

void sl_output_buffer_cancel(sl_output_buffer *buffer, sl_memory *memory)
{
    sl_release(memory, buffer->replacement);
    buffer->replacement = NULL;
}

void *sl_output_buffer_commit(sl_output_buffer *buffer, sl_memory *memory, size_t kept_bytes)
{
    if (buffer->replacement) {
        if (kept_bytes > 0) {
            SL_ASSERT(kept_bytes <= sl_allocation_size(buffer->items));
            SL_ASSERT(kept_bytes <= sl_allocation_size(buffer->replacement));
            memcpy(buffer->replacement, buffer->items, kept_bytes);
        }
        sl_release(memory, buffer->items);
        *buffer = (sl_output_buffer){buffer->replacement, NULL, false};
    }
    return buffer->items;
}

void sl_output_buffer_skip(sl_output_buffer *buffer, sl_memory *memory)
{
    if (buffer->oversized) {
        sl_output_buffer_destroy(buffer, memory);
        *buffer = (sl_output_buffer){0};
    }
}

void sl_output_buffer_destroy(sl_output_buffer *buffer, sl_memory *memory)
{
    sl_release(memory, buffer->items);
    sl_release(memory, buffer->replacement);
}
