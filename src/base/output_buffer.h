/* An array of results that the host may still be reading while the next step works out how large it
 * must become. The step reserves a larger array beside the old one, which can fail, and swaps it in
 * when it publishes, which cannot. A zeroed struct is an empty buffer. */
#ifndef SL_BASE_OUTPUT_BUFFER_H
#define SL_BASE_OUTPUT_BUFFER_H

#include "base/memory.h"

typedef struct sl_output_buffer {
    void *items;
    void *replacement; /* This array, if there is one, replaces `items` at the next commit. */
    /* The owner sets this after an unusually large frame, so that the next reservation allocates a
     * smaller array even though the old one would do. */
    bool oversized;
} sl_output_buffer;

/* Makes sure that the buffer holds `count` items after the next commit. `items` is not touched. */
sightline_status sl_output_buffer_reserve(sl_output_buffer *buffer, sl_memory *memory,
                                          uint64_t count, size_t item_size);

/* Frees the reserved array, if there is one. */
void sl_output_buffer_cancel(sl_output_buffer *buffer, sl_memory *memory);

/* Swaps the reserved array in, with the first `kept_bytes` of the old one, and returns `items`.
 * Nobody may be reading the buffer. */
void *sl_output_buffer_commit(sl_output_buffer *buffer, sl_memory *memory, size_t kept_bytes);

/* Takes the place of the commit in a frame that has no items. It frees an oversized array. */
void sl_output_buffer_skip(sl_output_buffer *buffer, sl_memory *memory);

void sl_output_buffer_destroy(sl_output_buffer *buffer, sl_memory *memory);

#endif
