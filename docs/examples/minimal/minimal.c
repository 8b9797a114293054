/* A scout walks past an enemy guard. The scout's client is told only what its team sees. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include <sightline/sightline.h>

static void check(sightline_status status)
{
    if (status != SIGHTLINE_OK) {
        fprintf(stderr, "%s\n", sightline_last_error());
        exit(EXIT_FAILURE);
    }
}

int main(void)
{
    sightline_world_options world_options = sightline_world_defaults(64, 64);
    sightline_view_options view_options = sightline_view_defaults(64, 64, 0);
    sightline_world *world;
    sightline_view *view;
    check(sightline_world_create(&world_options, &world));
    check(sightline_view_create(&view_options, &view));

    sightline_actor_options units[2] = {sightline_actor_defaults(), sightline_actor_defaults()};
    units[0].sight = 8;
    units[1].team = 1;
    units[1].position = (sightline_point){20, 0};
    sightline_actor actors[2];
    check(sightline_actors_spawn(world, units, 2, actors));

    for (int x = 0; x < 40; x++) {
        /* The server steps, and encodes team 0's packet. */
        uint8_t packet[4096];
        size_t size;
        check(sightline_actor_move(world, actors[0], (sightline_point){x, 0}));
        check(sightline_world_step(world));
        check(sightline_wire_encode(world, 0, packet, sizeof packet, &size));

        /* The client applies the packet. */
        sightline_view_state state;
        check(sightline_view_apply(view, packet, size));
        check(sightline_view_get(view, &state));
        for (size_t i = 0; i < state.lost.actor_count; i++) {
            printf("x = %d: hide actor %" PRIu64 "\n", x, state.lost.actors[i].id);
        }
        for (size_t i = 0; i < state.gained.actor_count; i++) {
            printf("x = %d: show actor %" PRIu64 "\n", x, state.gained.actors[i].id);
        }
    }
    sightline_view_destroy(view);
    sightline_world_destroy(world);
}
