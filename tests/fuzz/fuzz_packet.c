/* Fuzzes a client's view. The input is a series of packets, each after its size in two bytes. Each
 * packet is applied as it is, and then with a valid checksum. A refused packet must change nothing,
 * and an accepted one must leave the view consistent. */
#include <stdlib.h>

#include <sightline/view.h>

#include "wire/packets.h"

enum { WIDTH = 45, HEIGHT = 21, CHECKSUM_BYTES = 4 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool condition)
{
    if (!condition) {
        abort();
    }
}

static bool in_grid(sightline_cell cell)
{
    return cell.x >= 0 && cell.x < WIDTH && cell.y >= 0 && cell.y < HEIGHT;
}

static void check_lists(sightline_view_lists lists)
{
    for (size_t i = 0; i < lists.actor_count; i++) {
        require(lists.actors[i].id > (i > 0 ? lists.actors[i - 1].id : 0));
    }
    for (size_t i = 0; i < lists.ghost_count; i++) {
        require(lists.ghosts[i].id > (i > 0 ? lists.ghosts[i - 1].id : 0));
        require(in_grid(lists.ghosts[i].cell) && lists.ghosts[i].width > 0);
    }
    for (size_t i = 0; i < lists.tracked_count; i++) {
        require(lists.tracked[i].id > (i > 0 ? lists.tracked[i - 1].id : 0));
        require(in_grid(lists.tracked[i].cell) && lists.tracked[i].id >> 53 == 0);
    }
    for (size_t i = 0; i < lists.contact_count; i++) {
        require(in_grid(lists.contacts[i]));
    }
}

static void check_view(const sightline_view *view)
{
    sightline_view_state state = state_of(view);
    for (size_t offset = 0; offset < state.stride * HEIGHT; offset++) {
        require((state.visible[offset] & ~state.explored[offset]) == 0);
        require(offset % state.stride < WIDTH / 8 || state.explored[offset] >> WIDTH % 8 == 0);
    }
    for (size_t i = 0; i < state.patch_count; i++) {
        sightline_rect rect = state.patches[i];
        require(in_grid((sightline_cell){rect.x0, rect.y0}) &&
                in_grid((sightline_cell){rect.x1, rect.y1}));
    }
    check_lists(state.known);
    check_lists(state.gained);
    check_lists(state.lost);
}

static void try_packet(sightline_view *view, const uint8_t *bytes, size_t size)
{
    uint64_t before = view_hash(view, HEIGHT);
    if (sightline_view_apply(view, bytes, size) == SIGHTLINE_OK) {
        check_view(view);
    } else {
        require(view_hash(view, HEIGHT) == before);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sightline_view_options options = sightline_view_defaults(WIDTH, HEIGHT, 0);
    sightline_view *view = NULL;
    require(sightline_view_create(&options, &view) == SIGHTLINE_OK);
    for (size_t offset = 0; size - offset >= 2;) {
        size_t length = data[offset] + 256U * data[offset + 1];
        offset += 2;
        length = length < size - offset ? length : size - offset;
        try_packet(view, data + offset, length);
        if (length >= CHECKSUM_BYTES) {
            packet fixed = packet_sealed(data + offset, length - CHECKSUM_BYTES);
            try_packet(view, fixed.bytes, fixed.size);
            free(fixed.bytes);
        }
        offset += length;
    }
    sightline_view_destroy(view);
    return 0;
}
