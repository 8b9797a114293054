/* Packets for one view, each after its size in two bytes. Each is tried as it is, and then with its
 * checksum made right. A refusal must change nothing, and a success must leave a sound view. */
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
    for (size_t i = 0; i < lists.contact_count; i++) {
        require(in_grid(lists.contacts[i]));
    }
}

static void check_view(const sightline_view *view)
{
    sightline_view_state state = state_of(view);
    for (size_t at = 0; at < state.stride * HEIGHT; at++) {
        require((state.visible[at] & ~state.explored[at]) == 0);
        require(at % state.stride < WIDTH / 8 || state.explored[at] >> WIDTH % 8 == 0);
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
    for (size_t at = 0; size - at >= 2;) {
        size_t length = data[at] + 256U * data[at + 1];
        at += 2;
        length = length < size - at ? length : size - at;
        try_packet(view, data + at, length);
        if (length >= CHECKSUM_BYTES) {
            packet sealed = packet_sealed(data + at, length - CHECKSUM_BYTES);
            try_packet(view, sealed.bytes, sealed.size);
            free(sealed.bytes);
        }
        at += length;
    }
    sightline_view_destroy(view);
    return 0;
}
