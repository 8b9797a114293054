/* Feeds packets to a client's view, and compares the view with the server. */
#include "cli/stress/client.h"

#include "cli/common/array.h"
#include "cli/stress/digest.h"
#include "platform/assert.h"

#include <string.h>

typedef sightline_status encode_function(sightline_world *world, uint32_t team, void *packet,
                                         size_t capacity, size_t *size);

/* Encodes a packet into the client's buffer, which grows if it is too small. */
static bool encode_packet(stress_client *self, sightline_world *world, encode_function *encode,
                          size_t *size, cli_error *error)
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

static bool same_bitmap(const delta_checker *checker, const uint8_t *server_bits,
                        const uint8_t *view_bits, size_t stride)
{
    for (uint32_t y = 0; y < checker->height; y++) {
        if (memcmp(server_bits + y * checker->stride, view_bits + y * stride, checker->stride) !=
            0) {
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

/* Returns the name of the first thing in which the view differs from the server, or NULL. */
static const char *find_difference(const stress_client *self, sightline_world *world,
                                   const delta_checker *checker)
{
    sightline_view_state state;
    if (sightline_view_get(self->view, &state) != SIGHTLINE_OK ||
        state.frame != sightline_world_frame(world)) {
        return "frame";
    }
    size_t start = self->team * checker->bitmap_size;
    if (!same_bitmap(checker, checker->visible + start, state.visible, state.stride) ||
        !same_bitmap(checker, checker->explored + start, state.explored, state.stride)) {
        return "cells";
    }
    const sightline_ghost *ghosts = NULL;
    size_t count = 0;
    if (sightline_team_ghosts(world, self->team, &ghosts, &count) != SIGHTLINE_OK ||
        count != state.known.ghost_count) {
        return "ghosts";
    }
    if (sightline_team_contacts(world, self->team, NULL, 0, &count) != SIGHTLINE_OK ||
        count != state.known.contact_count + state.known.tracked_count) {
        return "contacts";
    }
    return same_actors(world, self->team, &state.known) ? NULL : "actors";
}

static bool create_view(stress_client *self, const delta_checker *checker, cli_error *error)
{
    sightline_view_options options =
        sightline_view_defaults(checker->width, checker->height, self->team);
    sightline_view_destroy(self->view);
    self->view = NULL;
    return check_status(sightline_view_create(&options, &self->view), "create a view", error);
}

bool stress_client_update(stress_client *self, sightline_world *world, const delta_checker *checker,
                          bool rejoins, uint64_t *digest, cli_error *error)
{
    SL_ASSERT(self->team < checker->teams);
    size_t size = 0;
    if (!encode_packet(self, world, sightline_wire_encode, &size, error)) {
        return false;
    }
    digest_bytes(digest, self->packet, size);
    if ((rejoins && !encode_packet(self, world, sightline_wire_snapshot, &size, error)) ||
        ((rejoins || self->view == NULL) && !create_view(self, checker, error)) ||
        !check_status(sightline_view_apply(self->view, self->packet, size), "apply a packet",
                      error)) {
        return false;
    }
    const char *difference = find_difference(self, world, checker);
    return difference == NULL ||
           error_failure(error, "the client of team %u and the server differ in their %s",
                         self->team, difference);
}

void stress_client_close(stress_client *self)
{
    sightline_view_destroy(self->view);
    free(self->packet);
}
