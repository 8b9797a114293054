/* Reads the part of a packet that tells of actors, ghosts and contacts. */
#ifndef SL_VIEW_DECODE_ACTORS_H
#define SL_VIEW_DECODE_ACTORS_H

#include "base/byte_reader.h"
#include "view/sorted_set.h"

#include <sightline/view.h>

typedef struct sl_view_lists {
    sl_ledger actors, ghosts, contacts;
    uint64_t last_id; /* the greatest that the team has been given */
} sl_view_lists;

typedef struct sl_list_reading {
    sl_reader *reader;
    const sightline_view_options *options;
    uint64_t frame;
    const sl_view_lists *before;
    sl_view_lists *after;
} sl_list_reading;

void sl_view_lists_destroy(sl_view_lists *lists, const sightline_allocator *allocator);

/* Both fill in `after`, which is good only if they succeed and the reader has not failed. */
sightline_status sl_view_lists_read_changes(const sl_list_reading *reading);
sightline_status sl_view_lists_read_snapshot(const sl_list_reading *reading);

#endif
