#include "cli/stress/client.h"

#include "cli/common/array.h"
#include "cli/stress/digest.h"

#include <string.h>

typedef sightline_status encoder(sightline_world *world, uint32_t team, void *packet,
                                 size_t capacity, size_t *size);

static bool receive(client *self, sightline_world *world, encoder *encode, size_t *size,
                    cli_error *error)
{
    sightline_status status = encode(world, self->team, self->packet, self->capacity, size);
    if (status == SIGHTLINE_ERROR_BUFFER) {
        uint8_t *grown = array_reserve(self->packet, &self->capacity, *size, 1);
        if (grown == NULL) {
            return error_out_of_memory(error);
        }
        self->packet = grown;
        status = encode(world, self->team, self->packet, self->capacity, size);
    }
    return check_status(status, "encode a packet", error);
}

static bool same_bitmap(const ledger *books, const uint8_t *of_server, const uint8_t *of_view,
                        size_t stride)
{
    for (uint32_t y = 0; y < books->height; y++) {
        if (memcmp(of_server + y * books->stride, of_view + y * stride, books->stride) != 0) {
            return false;
        }
    }
    return true;
}

static bool same_actors(sightline_world *world, uint32_t team, const sightline_view_lists *known)
{
    size_t count = 0;
    bool same = sightline_team_actors(world, team, NULL, 0, &count) == SIGHTLINE_OK &&
                count == known->actor_count;
    for (size_t i = 0; same && i < count; i++) {
        sightline_actor actor;
        same =
            sightline_wire_actor(world, team, known->actors[i].id, &actor, NULL) == SIGHTLINE_OK &&
            sightline_team_sees_actor(world, team, actor, &same) == SIGHTLINE_OK && same;
    }
    return same;
}

/* What differs, or NULL. */
static const char *compare(const client *self, sightline_world *world, const ledger *books)
{
    sightline_view_state state;
    if (sightline_view_get(self->view, &state) != SIGHTLINE_OK ||
        state.frame != sightline_world_frame(world)) {
        return "frame";
    }
    size_t start = self->team * books->bitmap_size;
    if (!same_bitmap(books, books->visible + start, state.visible, state.stride) ||
        !same_bitmap(books, books->explored + start, state.explored, state.stride)) {
        return "cells";
    }
    const sightline_ghost *ghosts = NULL;
    size_t count = 0;
    if (sightline_team_ghosts(world, self->team, &ghosts, &count) != SIGHTLINE_OK ||
        count != state.known.ghost_count) {
        return "ghosts";
    }
    if (sightline_team_contacts(world, self->team, NULL, 0, &count) != SIGHTLINE_OK ||
        count != state.known.contact_count) {
        return "contacts";
    }
    return same_actors(world, self->team, &state.known) ? NULL : "actors";
}

static bool join(client *self, const ledger *books, cli_error *error)
{
    sightline_view_options options =
        sightline_view_defaults(books->width, books->height, self->team);
    sightline_view_destroy(self->view);
    self->view = NULL;
    return check_status(sightline_view_create(&options, &self->view), "create a view", error);
}

bool client_follow(client *self, sightline_world *world, const ledger *books, bool rejoins,
                   uint64_t *digest, cli_error *error)
{
    size_t size = 0;
    if (!receive(self, world, sightline_wire_encode, &size, error)) {
        return false;
    }
    digest_bytes(digest, self->packet, size);
    if ((rejoins && !receive(self, world, sightline_wire_snapshot, &size, error)) ||
        ((rejoins || self->view == NULL) && !join(self, books, error)) ||
        !check_status(sightline_view_apply(self->view, self->packet, size), "apply a packet",
                      error)) {
        return false;
    }
    const char *wrong = compare(self, world, books);
    return wrong == NULL ||
           error_failure(error, "the client of team %u and the server differ in their %s",
                         self->team, wrong);
}

void client_close(client *self)
{
    sightline_view_destroy(self->view);
    free(self->packet);
}
