/* The server writes the player's messages to standard output. */
#include "game.h"

int main(void)
{
    sightline_world *world = start_game();
    for (int frame = 1; frame <= FRAME_COUNT; frame++) {
        tick_game(world);
        frame_message message = {0};
        check(sightline_wire_encode(world, PLAYER_TEAM, message.packet, sizeof message.packet,
                                    &message.packet_size));
        sightline_wire_state ids;
        check(sightline_wire_get(world, PLAYER_TEAM, &ids));
        for (size_t i = 0; i < ids.known.actor_count; i++) {
            message.wire_ids[i] = ids.known.actors[i].wire_id;
            message.positions[i] = positions[ids.known.actors[i].game_id - FIRST_ID];
        }
        message.unit_count = ids.known.actor_count;
        fwrite(&message, sizeof message, 1, stdout);
    }
    sightline_world_destroy(world);
}
