/* These functions decode the part of a packet that lists actors, ghosts and contacts. The bytes
 * are untrusted. The result goes into a second sl_view_lists, so that a bad packet leaves the view
 * as it was. The view owns both. */
#ifndef SL_VIEW_DECODE_ACTORS_H
#define SL_VIEW_DECODE_ACTORS_H

#include "base/byte_reader.h"
#include "view/packet_format.h"
#include "view/sorted_set.h"

#include <sightline/view.h>

typedef struct sl_view_lists {
    sl_sorted_set actors, ghosts, contacts, tracked;
    uint64_t last_id; /* In version 1, shown actors take the ids after this one. */
} sl_view_lists;

/* A decoder borrows all that it points to, for one packet. */
typedef struct sl_list_decoder {
    sl_reader *reader;
    const sightline_view_options *options;
    const sl_packet_header *header;
    const sl_view_lists *before;
    sl_view_lists *after;
} sl_list_decoder;

void sl_view_lists_destroy(sl_view_lists *lists, const sightline_allocator *allocator);

/* Fills in `after`. It is valid only if the call returns SIGHTLINE_OK and the reader has not
 * failed. */
sightline_status sl_view_lists_read(const sl_list_decoder *decoder);

#endif
