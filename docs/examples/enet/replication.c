#include "replication.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "summary.h"

static unit_state state_of(const game_unit *unit, uint64_t wire_id)
{
    return (unit_state){.wire_id = wire_id,
                        .x = (uint16_t)(unit->position.x * POSITION_SCALE),
                        .y = (uint16_t)(unit->position.y * POSITION_SCALE),
                        .health = (uint16_t)unit->health,
                        .team = (uint8_t)unit->team};
}

/* Lists the units that the team sees, and those that it saw die since its last update. Ghosts and
 * contacts get no state, because the team must not learn more of them than the packet says. */
static void list_states(const game *match, uint32_t team, const sightline_wire_state *wire,
                        update_message *update)
{
    for (size_t i = 0; i < wire->known.actor_count; i++) {
        const sightline_wire_entry *entry = &wire->known.actors[i];
        update->states[update->state_count++] =
            state_of(&match->units[entry->game_id], entry->wire_id);
    }
    for (size_t i = 0; i < wire->lost.actor_count; i++) {
        /* The reason must decide, and not the health: a unit that LEFT may have died in the fog. */
        const sightline_wire_entry *entry = &wire->lost.actors[i];
        if (entry->reason == SIGHTLINE_REASON_REMOVED) {
            update->states[update->state_count++] =
                state_of(&match->units[entry->game_id], entry->wire_id);
            printf("team %" PRIu32 " saw %" PRIu64 " die\n", team, entry->wire_id);
        }
    }
}

/* Completes the message with the team's packet or snapshot, and returns it as an ENet packet. */
static ENetPacket *encode(sightline_world *world, uint32_t team, bool snapshot,
                          game_message message)
{
    size_t bound = 0;
    check(snapshot ? sightline_wire_snapshot_bound(world, team, &bound)
                   : sightline_wire_bound(world, team, &bound));
    uint8_t *bytes = allocated(malloc(bound));
    size_t *size = &message.update.packet_size;
    check(snapshot ? sightline_wire_snapshot(world, team, bytes, bound, size)
                   : sightline_wire_encode(world, team, bytes, bound, size));
    message.update.packet = bytes;
    ENetPacket *packet = message_write(&message);
    free(bytes);
    return packet;
}

/* Prints what the team knows according to the world and the game, and not to the message. */
static void print_summary(const game *match, uint32_t team, const sightline_wire_lists *known)
{
    uint8_t fog[MAP_SIZE * MAP_SIZE];
    for (int32_t i = 0; i < MAP_SIZE * MAP_SIZE; i++) {
        sightline_cell cell = {i % MAP_SIZE, i / MAP_SIZE};
        sightline_fog state = SIGHTLINE_FOG_UNSEEN;
        check(sightline_team_fog(match->world, team, cell, &state));
        fog[i] = (uint8_t)state;
    }
    frame_summary summary = {sightline_world_frame(match->world), team, .fog = fog};
    for (size_t i = 0; i < known->actor_count; i++) {
        const game_unit *unit = &match->units[known->actors[i].game_id];
        unit_state state = state_of(unit, known->actors[i].wire_id);
        summary_add_unit(&summary, &state, unit->type);
    }
    for (size_t i = 0; i < known->ghost_count; i++) {
        /* Only buildings leave ghosts, so a ghost is where its unit is. */
        const game_unit *unit = &match->units[known->ghosts[i].game_id];
        sightline_cell cell = {(int32_t)unit->position.x, (int32_t)unit->position.y};
        summary_add_ghost(&summary, known->ghosts[i].wire_id, cell, unit->team, unit->type);
    }
    for (size_t i = 0; i < known->tracked_count; i++) {
        const game_unit *unit = &match->units[known->tracked[i].game_id];
        sightline_cell cell = {(int32_t)unit->position.x, (int32_t)unit->position.y};
        summary_add_contact(&summary, known->tracked[i].wire_id, cell);
    }
    summary_print(&summary);
}

team_update replication_encode(const game *match, uint32_t team, bool with_snapshot)
{
    sightline_wire_state wire;
    check(sightline_wire_get(match->world, team, &wire));
    game_message message = {.kind = MESSAGE_UPDATE};
    list_states(match, team, &wire, &message.update);
    print_summary(match, team, &wire.known);

    /* A snapshot in the same frame as the team's packet does not affect the other clients. */
    team_update update = {.changes = encode(match->world, team, false, message)};
    if (with_snapshot) {
        update.snapshot = encode(match->world, team, true, message);
    }
    return update;
}
