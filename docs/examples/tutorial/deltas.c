/* This program prints which actors the player's team loses and gains. */
#include "game.h"

int main(void)
{
    sightline_world *world = start_game();
    for (int frame = 1; frame <= FRAME_COUNT; frame++) {
        tick_game(world);
        sightline_deltas deltas;
        check(sightline_team_deltas(world, PLAYER_TEAM, &deltas));
        for (size_t i = 0; i < deltas.hidden_count; i++) {
            printf("frame %d: %" PRIu64 " hidden\n", frame, deltas.hidden[i].id);
        }
        for (size_t i = 0; i < deltas.shown_count; i++) {
            printf("frame %d: %" PRIu64 " shown\n", frame, deltas.shown[i].id);
        }
    }
    sightline_world_destroy(world);
}
