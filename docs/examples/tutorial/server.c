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
        for (int i = 0; i < UNIT_COUNT; i++) {
            uint64_t wire_id;
            sightline_status status = sightline_wire_id(world, PLAYER_TEAM, actors[i], &wire_id);
            if (status == SIGHTLINE_ERROR_HANDLE) {
                continue; /* The team does not see this unit. */
            }
            check(status);
            message.wire_ids[message.unit_count] = wire_id;
            message.positions[message.unit_count++] = positions[i];
        }
        fwrite(&message, sizeof message, 1, stdout);
    }
    sightline_world_destroy(world);
}
