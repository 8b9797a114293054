/* This is an authoritative server over ENet. It owns the world, and tells each client only what
 * its team knows. */
#include <enet/enet.h>
#include <getopt.h>
#include <signal.h>
#include <stdio.h>

#include "game.h"

enum { MAX_CLIENTS = 32 };

typedef struct server_flags {
    const char *bind;
    uint32_t port, threads, rate, frames;
} server_flags;

typedef struct client_slot {
    bool connected, wants_snapshot;
    uint32_t team;
} client_slot;

typedef struct game_server {
    ENetHost *host;
    client_slot clients[MAX_CLIENTS]; /* Entry i belongs to host->peers[i]. */
    game match;
} game_server;

static volatile sig_atomic_t stopping;

static void request_stop(int signal_number)
{
    (void)signal_number;
    stopping = 1;
}

static server_flags parse_flags(int argc, char **argv)
{
    static const struct option options[] = {{"bind", 1, NULL, 'b'},    {"port", 1, NULL, 'p'},
                                            {"threads", 1, NULL, 't'}, {"rate", 1, NULL, 'r'},
                                            {"frames", 1, NULL, 'f'},  {0}};
    server_flags flags = {.bind = LOOPBACK, .port = DEFAULT_PORT, .rate = 30, .frames = UINT32_MAX};
    for (;;) {
        int option = getopt_long(argc, argv, "", options, NULL);
        if (option == -1 && optind == argc) {
            return flags;
        }
        switch (option) {
        case 'b': flags.bind = optarg; break;
        case 'p': flags.port = parse_number(optarg, 0, UINT16_MAX); break;
        case 't': flags.threads = parse_number(optarg, 0, SIGHTLINE_MAX_THREADS); break;
        case 'r': flags.rate = parse_number(optarg, 1, 1000); break;
        case 'f': flags.frames = parse_number(optarg, 1, UINT32_MAX); break;
        default:
            die("usage: enet-server [--bind IP] [--port N] [--threads N] [--rate HZ] [--frames N]");
        }
    }
}

static void handle_event(game_server *server, const ENetEvent *event)
{
    client_slot *sender = &server->clients[event->peer - server->host->peers];
    if (event->type == ENET_EVENT_TYPE_RECEIVE) {
        sender->wants_snapshot = true;
        enet_packet_destroy(event->packet);
    } else if (event->type == ENET_EVENT_TYPE_DISCONNECT) {
        sender->connected = false;
    } else if (event->data < TEAM_COUNT) {
        /* A real server takes the team from the player's login, and does not trust the client. */
        *sender = (client_slot){.connected = true, .wants_snapshot = true, .team = event->data};
    } else {
        enet_peer_disconnect_now(event->peer, 0);
    }
}

/* Handles network events until the time has passed. */
static void serve_for(game_server *server, uint32_t milliseconds)
{
    uint32_t start = enet_time_get();
    for (uint32_t elapsed = 0; elapsed < milliseconds; elapsed = enet_time_get() - start) {
        ENetEvent event;
        if (enet_host_service(server->host, &event, milliseconds - elapsed) > 0) {
            handle_event(server, &event);
        }
    }
}

/* Returns a new ENet packet that holds the team's snapshot, or its changes in the last frame. */
static ENetPacket *encode(sightline_world *world, uint32_t team, bool snapshot)
{
    size_t size = 0;
    check(snapshot ? sightline_wire_snapshot_bound(world, team, &size)
                   : sightline_wire_bound(world, team, &size));
    ENetPacket *packet = enet_packet_create(NULL, size, ENET_PACKET_FLAG_RELIABLE);
    if (packet == NULL) {
        die("out of memory");
    }
    check(snapshot ? sightline_wire_snapshot(world, team, packet->data, size, &size)
                   : sightline_wire_encode(world, team, packet->data, size, &size));
    enet_packet_resize(packet, size);
    return packet;
}

/* Encodes one packet, and sends it to each of the team's clients that wants this kind. A client for
 * which sending fails gets a snapshot next. */
static void send_to_team(game_server *server, uint32_t team, bool snapshot)
{
    ENetPacket *packet = NULL;
    for (size_t i = 0; i < MAX_CLIENTS; i++) {
        client_slot *client = &server->clients[i];
        if (client->connected && client->team == team && client->wants_snapshot == snapshot) {
            packet = packet ? packet : encode(server->match.world, team, snapshot);
            client->wants_snapshot = enet_peer_send(&server->host->peers[i], 0, packet) != 0;
        }
    }
    if (packet && packet->referenceCount == 0) {
        enet_packet_destroy(packet);
    }
}

int main(int argc, char **argv)
{
    server_flags flags = parse_flags(argc, argv);
    ENetAddress address = {.port = (uint16_t)flags.port};
    if (enet_initialize() != 0 || enet_address_set_host_ip(&address, flags.bind) != 0) {
        die("--bind needs an IPv4 address");
    }
    game_server server = {.host = enet_host_create(&address, MAX_CLIENTS, 1, 0, 0)};
    if (server.host == NULL) {
        die("cannot listen on that address and port");
    }
    signal(SIGINT, request_stop);
    signal(SIGTERM, request_stop);
    printf("listening on %s port %u\n", flags.bind, server.host->address.port);
    game_start(&server.match, flags.threads);

    for (uint32_t frame = 0; frame < flags.frames && !stopping; frame++) {
        game_tick(&server.match);
        for (uint32_t team = 0; team < TEAM_COUNT; team++) {
            game_print(&server.match, team);
            /* The changes go first, so that a client that gets a snapshot does not get both. */
            send_to_team(&server, team, false);
            send_to_team(&server, team, true);
        }
        serve_for(&server, 1000 / flags.rate);
    }
    for (size_t i = 0; i < MAX_CLIENTS; i++) {
        enet_peer_disconnect_now(&server.host->peers[i], 0);
    }
    enet_host_destroy(server.host);
    enet_deinitialize();
    sightline_world_destroy(server.match.world);
    return 0;
}
