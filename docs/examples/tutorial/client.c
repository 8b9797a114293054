/* The client reads messages from standard input. */
#include "common.h"

int main(void)
{
    sightline_view_options options = sightline_view_defaults(MAP_SIZE, MAP_SIZE, PLAYER_TEAM);
    sightline_view *view;
    check(sightline_view_create(&options, &view));
    frame_message message;
    while (fread(&message, sizeof message, 1, stdin) == 1) {
        if (message.packet_size > sizeof message.packet || message.unit_count > UNIT_COUNT) {
            check(SIGHTLINE_ERROR_DAMAGED);
        }
        sightline_view_state state;
        check(sightline_view_apply(view, message.packet, message.packet_size));
        check(sightline_view_get(view, &state));
        printf("frame %" PRIu64 ":", state.frame);
        for (size_t i = 0; i < state.lost.actor_count; i++) {
            printf(" hide %" PRIu64, state.lost.actors[i].id);
        }
        for (size_t i = 0; i < message.unit_count; i++) {
            printf(" draw %" PRIu64 " at x=%g", message.wire_ids[i], message.positions[i].x);
        }
        putchar('\n');
    }
    sightline_view_destroy(view);
}
