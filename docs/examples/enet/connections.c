#include "connections.h"

#include <inttypes.h>
#include <stdio.h>

void connections_open(connections *network, const char *ip, uint16_t port)
{
    ENetAddress address = {.port = port};
    if (enet_address_set_host_ip(&address, ip) != 0) {
        die("--bind needs an IPv4 address");
    }
    *network = (connections){.host = enet_host_create(&address, MAX_CLIENTS, 1, 0, 0)};
    if (network->host == NULL) {
        die("cannot listen on that address and port");
    }
    network->host->maximumPacketSize = MAX_MESSAGE_SIZE;
    network->host->maximumWaitingData = MAX_MESSAGE_SIZE;
    printf("listening on %s port %u\n", ip, network->host->address.port);
}

/* A real server takes the team from the player's login, and does not trust the client. */
static void accept_client(client_slot *client, ENetPeer *peer, uint32_t team)
{
    if (team >= TEAM_COUNT) {
        enet_peer_disconnect_now(peer, 0);
        return;
    }
    *client = (client_slot){.connected = true, .needs_snapshot = true, .team = team};
    enet_peer_timeout(peer, 0, PEER_TIMEOUT_MS, PEER_TIMEOUT_MS);
    printf("a client of team %" PRIu32 " joined\n", team);
}

/* Handles a client's message. It ignores one that is malformed or that only a server sends. */
static void receive(client_slot *client, ENetPeer *peer, const ENetPacket *packet, game *match)
{
    game_message message;
    if (!message_read(packet->data, packet->dataLength, &message)) {
        return;
    }
    if (message.kind == MESSAGE_ATTACK) {
        bool accepted =
            game_order_attack(match, client->team, message.attack.attacker, message.attack.target);
        message_send(peer, &(game_message){.kind = MESSAGE_ORDER_RESULT, .accepted = accepted});
    } else if (message.kind == MESSAGE_SNAPSHOT_REQUEST && !client->needs_snapshot) {
        client->needs_snapshot = true;
        printf("a client of team %" PRIu32 " asked for a snapshot\n", client->team);
    }
}

void connections_poll(connections *network, game *match, uint32_t milliseconds)
{
    ENetEvent event;
    if (enet_host_service(network->host, &event, milliseconds) <= 0) {
        return;
    }
    client_slot *client = &network->clients[event.peer - network->host->peers];
    if (event.type == ENET_EVENT_TYPE_CONNECT) {
        accept_client(client, event.peer, event.data);
    } else if (event.type == ENET_EVENT_TYPE_RECEIVE) {
        receive(client, event.peer, event.packet, match);
        enet_packet_destroy(event.packet);
    } else {
        client->connected = false;
    }
}

/* Frees the packets that no peer has queued. ENet frees the others once they are delivered. */
static void release_update(team_update update)
{
    if (update.changes && update.changes->referenceCount == 0) {
        enet_packet_destroy(update.changes);
    }
    if (update.snapshot && update.snapshot->referenceCount == 0) {
        enet_packet_destroy(update.snapshot);
    }
}

/* Sends each of the team's clients the form of the update that it needs, and releases the update.
 * A client for which sending fails gets a snapshot next. */
static void send_to_team(connections *network, uint32_t team, team_update update)
{
    for (size_t i = 0; i < MAX_CLIENTS; i++) {
        client_slot *client = &network->clients[i];
        ENetPacket *packet = client->needs_snapshot ? update.snapshot : update.changes;
        if (client->connected && client->team == team && packet) {
            client->needs_snapshot = enet_peer_send(&network->host->peers[i], 0, packet) != 0;
        }
    }
    release_update(update);
}

static bool team_needs_snapshot(const connections *network, uint32_t team)
{
    for (size_t i = 0; i < MAX_CLIENTS; i++) {
        const client_slot *client = &network->clients[i];
        if (client->connected && client->team == team && client->needs_snapshot) {
            return true;
        }
    }
    return false;
}

/* Puts an update into the ring buffer, and returns the oldest one, which it replaces. */
static team_update exchange_delayed(connections *network, team_update newest)
{
    team_update oldest = network->delayed[network->oldest_delayed];
    network->delayed[network->oldest_delayed] = newest;
    network->oldest_delayed = (network->oldest_delayed + 1) % DELAYED_UPDATES;
    return oldest;
}

void connections_send_updates(connections *network, const game *match)
{
    for (uint32_t team = 0; team < PLAYER_COUNT; team++) {
        bool with_snapshot = team_needs_snapshot(network, team);
        send_to_team(network, team, replication_encode(match, team, with_snapshot));
    }
    /* The world cannot make a snapshot of a past frame, so each delayed update has one, in case a
     * spectator joins before it is due. */
    team_update newest = replication_encode(match, SPECTATOR_TEAM, true);
    send_to_team(network, SPECTATOR_TEAM, exchange_delayed(network, newest));
    enet_host_flush(network->host);
}

void connections_drop_delayed(connections *network)
{
    for (size_t i = 0; i < DELAYED_UPDATES; i++) {
        release_update(exchange_delayed(network, (team_update){0}));
    }
}

static bool has_peers(const ENetHost *host)
{
    for (size_t i = 0; i < host->peerCount; i++) {
        if (host->peers[i].state != ENET_PEER_STATE_DISCONNECTED) {
            return true;
        }
    }
    return false;
}

void connections_close(connections *network)
{
    for (size_t i = 0; i < DELAYED_UPDATES; i++) {
        send_to_team(network, SPECTATOR_TEAM, exchange_delayed(network, (team_update){0}));
    }
    /* enet_peer_disconnect and enet_peer_disconnect_now would drop the undelivered messages. */
    ENetHost *host = network->host;
    for (size_t i = 0; i < MAX_CLIENTS; i++) {
        enet_peer_disconnect_later(&host->peers[i], DISCONNECT_MATCH_OVER);
    }
    puts("the match is over");
    uint32_t start = enet_time_get();
    while (has_peers(host) && enet_time_get() - start < PEER_TIMEOUT_MS) {
        ENetEvent event;
        if (enet_host_service(host, &event, POLL_MS) <= 0) {
            continue;
        }
        if (event.type == ENET_EVENT_TYPE_CONNECT) {
            enet_peer_disconnect_now(event.peer, 0);
        } else if (event.type == ENET_EVENT_TYPE_RECEIVE) {
            enet_packet_destroy(event.packet);
        }
    }
    enet_host_destroy(host);
}
