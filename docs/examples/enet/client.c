/* This is the client of the ENet server. It keeps its team's view, and prints a line for each
 * packet that it applies. */
#include <enet/enet.h>
#include <getopt.h>
#include <stdio.h>

#include <sightline/view.h>

#include "common.h"

enum { TIMEOUT_MS = 10000 };

typedef struct client_flags {
    const char *server;
    uint32_t port, team, frames;
    /* These two simulate network faults. Packets count from 1, and 0 means never. */
    uint32_t lose;      /* The client ignores this packet. */
    uint32_t reconnect; /* The client disconnects after this packet, and connects again. */
} client_flags;

typedef struct game_client {
    client_flags flags;
    ENetAddress address;
    ENetHost *host;
    ENetPeer *server;
    sightline_view *view;
    uint32_t received, applied;
    bool awaits_snapshot;
} game_client;

static client_flags parse_flags(int argc, char **argv)
{
    static const struct option options[] = {{"server", 1, NULL, 's'},
                                            {"port", 1, NULL, 'p'},
                                            {"team", 1, NULL, 't'},
                                            {"frames", 1, NULL, 'f'},
                                            {"lose", 1, NULL, 'l'},
                                            {"reconnect", 1, NULL, 'r'},
                                            {0}};
    client_flags flags = {.server = LOOPBACK, .port = DEFAULT_PORT, .frames = UINT32_MAX};
    for (;;) {
        int option = getopt_long(argc, argv, "", options, NULL);
        if (option == -1 && optind == argc) {
            return flags;
        }
        switch (option) {
        case 's': flags.server = optarg; break;
        case 'p': flags.port = parse_number(optarg, 1, UINT16_MAX); break;
        case 't': flags.team = parse_number(optarg, 0, TEAM_COUNT - 1); break;
        case 'f': flags.frames = parse_number(optarg, 1, UINT32_MAX); break;
        case 'l': flags.lose = parse_number(optarg, 2, UINT32_MAX); break;
        case 'r': flags.reconnect = parse_number(optarg, 1, UINT32_MAX); break;
        default:
            die("usage: enet-client [--server IP] [--port N] [--team N] [--frames N] [--lose N] "
                "[--reconnect N]");
        }
    }
}

static void connect_to_server(game_client *client)
{
    client->server = enet_host_connect(client->host, &client->address, 1, client->flags.team);
    if (client->server == NULL) {
        die("cannot connect");
    }
    client->awaits_snapshot = true;
    puts("connecting");
}

static void print_view(const game_client *client)
{
    sightline_view_state state;
    check(sightline_view_get(client->view, &state));
    frame_summary known = {.frame = state.frame,
                           .team = client->flags.team,
                           .visible = state.visible,
                           .explored = state.explored,
                           .actor_count = state.known.actor_count,
                           .ghost_count = state.known.ghost_count,
                           .contact_count = state.known.contact_count};
    for (size_t i = 0; i < state.known.actor_count; i++) {
        known.wire_id_sum += state.known.actors[i].id;
    }
    print_summary(&known);
}

/* Applies a packet to the view. If one is missing or damaged, asks once for a snapshot. */
static void apply_packet(game_client *client, const ENetPacket *packet)
{
    sightline_status status = sightline_view_apply(client->view, packet->data, packet->dataLength);
    if (status == SIGHTLINE_OK) {
        client->awaits_snapshot = false;
        client->applied++;
        print_view(client);
    } else if (status != SIGHTLINE_ERROR_SEQUENCE && status != SIGHTLINE_ERROR_DAMAGED) {
        die(sightline_last_error());
    } else if (!client->awaits_snapshot) {
        printf("asking for a snapshot: %s\n", sightline_last_error());
        ENetPacket *request = enet_packet_create("?", 1, ENET_PACKET_FLAG_RELIABLE);
        if (request == NULL || enet_peer_send(client->server, 0, request) != 0) {
            die("cannot send");
        }
        client->awaits_snapshot = true;
    }
}

/* Waits for one network event and handles it. Returns false once the server has disconnected. */
static bool wait_for_event(game_client *client)
{
    ENetEvent event;
    if (enet_host_service(client->host, &event, TIMEOUT_MS) <= 0 ||
        (event.type == ENET_EVENT_TYPE_DISCONNECT && client->applied == 0)) {
        die("the server does not answer");
    }
    if (event.type == ENET_EVENT_TYPE_RECEIVE) {
        if (++client->received != client->flags.lose) {
            apply_packet(client, event.packet);
        }
        enet_packet_destroy(event.packet);
        if (client->received == client->flags.reconnect) {
            enet_peer_disconnect_now(client->server, 0);
            connect_to_server(client);
        }
    }
    return event.type != ENET_EVENT_TYPE_DISCONNECT;
}

int main(int argc, char **argv)
{
    game_client client = {.flags = parse_flags(argc, argv)};
    client.address.port = (uint16_t)client.flags.port;
    if (enet_initialize() != 0 ||
        enet_address_set_host_ip(&client.address, client.flags.server) != 0) {
        die("--server needs an IPv4 address");
    }
    client.host = enet_host_create(NULL, 1, 1, 0, 0);
    if (client.host == NULL) {
        die("cannot open a socket");
    }
    sightline_view_options options = sightline_view_defaults(MAP_SIZE, MAP_SIZE, client.flags.team);
    check(sightline_view_create(&options, &client.view));

    connect_to_server(&client);
    while (client.applied < client.flags.frames && wait_for_event(&client)) {
    }
    enet_peer_disconnect_now(client.server, 0);
    enet_host_destroy(client.host);
    enet_deinitialize();
    sightline_view_destroy(client.view);
    return 0;
}
