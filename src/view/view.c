/* This file implements <sightline/view.h>. A packet is untrusted, so it is checked to its end
 * before any of it changes the view. docs/network.md defines the bytes. */
#include <sightline/view.h>

#include "base/bitset.h"
#include "base/hash.h"
#include "base/little_endian.h"
#include "base/options.h"
#include "view/decode_actors.h"
#include "view/decode_cells.h"
#include "view/packet_format.h"

#include <stdlib.h>
#include <string.h>

struct sightline_view {
    sightline_view_options options;
    bool started;          /* The view has applied a snapshot. */
    sl_packet_header last; /* This is the header of the last packet. */
    /* A packet is decoded into the spare lists and patches, which are then swapped in. */
    sl_view_lists lists, spare;
    sl_array patches, spare_patches;
    sl_bitmaps bitmaps;
    uint8_t bits[]; /* This is the memory of both bitmaps. */
};

static void *allocate_from_libc(void *context, size_t size)
{
    (void)context;
    return malloc(size);
}

static void release_to_libc(void *context, void *memory, size_t size)
{
    (void)context;
    (void)size;
    free(memory);
}

void sightline_view_options_init(sightline_view_options *options, size_t struct_size)
{
    const sightline_view_options defaults = {.struct_size = sizeof defaults};
    sl_options_init(options, struct_size, &defaults, sizeof defaults);
}

static sightline_status check_options(const sightline_view_options *options)
{
    SL_TRY(sl_check_limit("width", options->width, 1, SIGHTLINE_MAX_SIDE));
    SL_TRY(sl_check_limit("height", options->height, 1, SIGHTLINE_MAX_SIDE));
    SL_TRY(sl_check_range("team", options->team, 0, SIGHTLINE_MAX_TEAMS - 1));
    return sl_check_allocator(options->allocator);
}

static size_t view_size(const sl_bitmaps *bitmaps)
{
    return sizeof(sightline_view) + 2 * sl_bitmaps_size(bitmaps);
}

sightline_status sightline_view_create(const sightline_view_options *options, sightline_view **view)
{
    SL_REQUIRE_POINTER(view);
    *view = NULL;
    SL_TRY(sl_options_check(options, sizeof *options, "view"));
    sightline_view_options chosen = *options;
    SL_TRY(check_options(&chosen));
    if (chosen.allocator.allocate == NULL) {
        chosen.allocator = (sightline_allocator){allocate_from_libc, release_to_libc, NULL};
    }
    sl_bitmaps bitmaps = {.width = chosen.width,
                          .height = chosen.height,
                          .stride = sl_patches_across(chosen.width),
                          .changed = {0, 0, -1, -1}};
    sightline_view *created =
        chosen.allocator.allocate(chosen.allocator.context, view_size(&bitmaps));
    if (created == NULL) {
        return SL_FAIL(SIGHTLINE_ERROR_MEMORY, "the allocator refused %zu bytes",
                       view_size(&bitmaps));
    }
    memset(created, 0, view_size(&bitmaps));
    bitmaps.visible = created->bits;
    bitmaps.explored = created->bits + sl_bitmaps_size(&bitmaps);
    created->options = chosen;
    created->bitmaps = bitmaps;
    *view = created;
    return SIGHTLINE_OK;
}

void sightline_view_destroy(sightline_view *view)
{
    if (view) {
        sightline_allocator allocator = view->options.allocator;
        sl_view_lists_destroy(&view->lists, &allocator);
        sl_view_lists_destroy(&view->spare, &allocator);
        sl_array_release(&view->patches, &allocator);
        sl_array_release(&view->spare_patches, &allocator);
        allocator.release(allocator.context, view, view_size(&view->bitmaps));
    }
}

/* Checks the version byte and the checksum, which every version of the format has. Sets the
 * reader to the bytes before the checksum. */
static sightline_status open_packet(const uint8_t *packet, size_t size, sl_reader *reader)
{
    if (size <= SL_PACKET_CHECKSUM_BYTES) {
        return SL_FAIL(SIGHTLINE_ERROR_DAMAGED, "a packet of %zu bytes is too short", size);
    }
    size -= SL_PACKET_CHECKSUM_BYTES;
    if ((uint32_t)sl_checksum(packet, size) != sl_load_32(packet + size) || packet[0] == 0) {
        return SL_FAIL(SIGHTLINE_ERROR_DAMAGED,
                       "the packet is cut short or corrupt: its checksum is wrong");
    }
    *reader = (sl_reader){packet, packet + size, false};
    return packet[0] <= SL_PACKET_VERSION
               ? SIGHTLINE_OK
               : SL_FAIL(SIGHTLINE_ERROR_VERSION,
                         "the packet has format %u, and this release reads up to %d", packet[0],
                         SL_PACKET_VERSION);
}

/* Reads the header, and checks that the packet is for this view. */
static sightline_status read_header(const sightline_view *view, sl_reader *reader,
                                    sl_packet_header *header)
{
    header->version = sl_read_byte(reader);
    uint32_t optional_flags = header->version > 1 ? SL_PACKET_TRACKED_CONTACTS : 0;
    header->flags = sl_read_byte(reader);
    sl_reader_require(reader, (header->flags & ~optional_flags) <= SL_PACKET_FORGOTTEN);
    bool for_this_view = sl_read_byte(reader) == view->options.team;
    if (header->version > 1) {
        header->timeline = sl_read_u32(reader, UINT32_MAX);
        header->sequence = sl_read_number(reader, UINT64_MAX);
        header->frame = sl_read_number(reader, UINT64_MAX);
    } else {
        header->timeline = SL_TIMELINE_OF_VERSION_1;
        header->sequence = sl_read_number(reader, UINT64_MAX);
        header->frame = header->sequence - sl_read_number(reader, header->sequence);
    }
    if (header->flags & SL_PACKET_SNAPSHOT) {
        for_this_view &= sl_read_number(reader, SIGHTLINE_MAX_SIDE) == view->options.width;
        for_this_view &= sl_read_number(reader, SIGHTLINE_MAX_SIDE) == view->options.height;
    }
    SL_TRY_IN(sl_reader_status(reader), "the packet's header");
    SL_REQUIRE(for_this_view, "the packet is not for team %u on a grid of %u x %u",
               view->options.team, view->options.width, view->options.height);
    return SIGHTLINE_OK;
}

static sightline_status check_sequence(const sightline_view *view, const sl_packet_header *header)
{
    bool snapshot = (header->flags & SL_PACKET_SNAPSHOT) != 0;
    if (!view->started || header->timeline != view->last.timeline) {
        return snapshot ? SIGHTLINE_OK
                        : SL_FAIL(SIGHTLINE_ERROR_SEQUENCE, "the view needs a snapshot of %s",
                                  view->started ? "the server's new timeline" : "the team first");
    }
    uint64_t last = view->last.sequence;
    return header->sequence > last && (snapshot || header->sequence - last == 1)
               ? SIGHTLINE_OK
               : SL_FAIL(SIGHTLINE_ERROR_SEQUENCE,
                         "the packet is number %" PRIu64 ", and the view has had %" PRIu64,
                         header->sequence, last);
}

sightline_status sightline_view_apply(sightline_view *view, const void *packet, size_t size)
{
    SL_REQUIRE_POINTER(view);
    SL_REQUIRE_ARRAY(packet, size);
    sl_reader reader;
    sl_packet_header header;
    SL_TRY(open_packet(packet, size, &reader));
    SL_TRY(read_header(view, &reader, &header));
    SL_TRY(check_sequence(view, &header));
    sl_patch_lists cells = sl_bitmaps_check(&view->bitmaps, &reader, &header);
    SL_TRY(sl_view_lists_read(
        &(sl_list_decoder){&reader, &view->options, &header, &view->lists, &view->spare}));
    sl_reader_require(&reader, sl_reader_left(&reader) == 0);
    SL_TRY_IN(sl_reader_status(&reader), "the packet");
    sl_array *patches = &view->spare_patches;
    SL_TRY(sl_array_reset(patches, &view->options.allocator,
                          cells.flipped_count + cells.explored_count + 1, sizeof(sightline_rect)));

    /* The packet is valid, and nothing below can fail. */
    view->bitmaps.patches = patches->items;
    sl_bitmaps_apply(&view->bitmaps, cells, header.flags);
    sl_view_lists lists_before = view->lists;
    view->lists = view->spare;
    view->spare = lists_before;
    sl_array patches_before = view->patches;
    view->patches = *patches;
    view->spare_patches = patches_before;
    view->started = true;
    view->last = header;
    return SIGHTLINE_OK;
}

static sightline_view_lists lists_of(sl_array actors, sl_array ghosts, sl_array contacts,
                                     sl_array tracked)
{
    return (sightline_view_lists){actors.items, ghosts.items,   contacts.items, actors.count,
                                  ghosts.count, contacts.count, tracked.items,  tracked.count};
}

sightline_status sightline_view_get(const sightline_view *view, sightline_view_state *state)
{
    SL_REQUIRE_POINTER(view);
    SL_REQUIRE_POINTER(state);
    const sl_view_lists *lists = &view->lists;
    *state =
        (sightline_view_state){.frame = view->last.frame,
                               .revision = view->last.sequence,
                               .visible = view->bitmaps.visible,
                               .explored = view->bitmaps.explored,
                               .stride = view->bitmaps.stride,
                               .known = lists_of(lists->actors.known, lists->ghosts.known,
                                                 lists->contacts.known, lists->tracked.known),
                               .gained = lists_of(lists->actors.gained, lists->ghosts.gained,
                                                  lists->contacts.gained, lists->tracked.gained),
                               .lost = lists_of(lists->actors.lost, lists->ghosts.lost,
                                                lists->contacts.lost, lists->tracked.lost),
                               .patches = view->bitmaps.patches,
                               .patch_count = view->bitmaps.patch_count,
                               .changed = view->bitmaps.changed};
    return SIGHTLINE_OK;
}

sightline_status sightline_view_texture(const sightline_view *view, sightline_rect rect,
                                        const uint8_t shades[3], uint8_t *texture, size_t pitch,
                                        size_t size)
{
    SL_REQUIRE_POINTER(view);
    SL_REQUIRE_POINTER(shades);
    SL_REQUIRE_POINTER(texture);
    SL_REQUIRE(pitch >= view->options.width,
               "pitch is %zu, which is less than the grid's width of %u", pitch,
               view->options.width);
    const sl_bitmaps *bitmaps = &view->bitmaps;
    if (size < bitmaps->width || (size - bitmaps->width) / pitch < bitmaps->height - 1) {
        return SL_FAIL(SIGHTLINE_ERROR_BUFFER, "size is %zu, which is too small for %u rows", size,
                       bitmaps->height);
    }
    int32_t right = sl_min_i32(rect.x1, (int32_t)bitmaps->width - 1);
    int32_t bottom = sl_min_i32(rect.y1, (int32_t)bitmaps->height - 1);
    for (int32_t y = sl_max_i32(rect.y0, 0); y <= bottom; y++) {
        const uint8_t *visible = bitmaps->visible + (size_t)y * bitmaps->stride;
        const uint8_t *explored = bitmaps->explored + (size_t)y * bitmaps->stride;
        uint8_t *row = texture + (size_t)y * pitch;
        for (int32_t x = sl_max_i32(rect.x0, 0); x <= right; x++) {
            /* A visible cell is also explored, so the sum of the two bits is the shade's
             * index. */
            row[x] = shades[(visible[x >> 3] >> (x & 7) & 1) + (explored[x >> 3] >> (x & 7) & 1)];
        }
    }
    return SIGHTLINE_OK;
}
