/* An authoritative server: it alone has the world, and tells each client what its team knows. */
#include <enet/enet.h>
#include <getopt.h>
#include <signal.h>
#include <stdio.h>

#include "game.h"

enum { MOST_CLIENTS = 32 };

typedef struct settings {
    const char *bind;
    uint32_t port, threads, rate, frames;
} settings;

typedef struct client {
    bool playing, wants_snapshot;
    uint32_t team;
} client;

typedef struct server {
    ENetHost *host;
    client clients[MOST_CLIENTS]; /* as host->peers */
    game match;
} server;

static volatile sig_atomic_t stopping;

static void stop(int number)
{
    (void)number;
    stopping = 1;
}

static settings read_settings(int argc, char **argv)
{
    static const struct option options[] = {{"bind", 1, NULL, 'b'},    {"port", 1, NULL, 'p'},
                                            {"threads", 1, NULL, 't'}, {"rate", 1, NULL, 'r'},
                                            {"frames", 1, NULL, 'f'},  {0}};
    settings chosen = {.bind = LOOPBACK, .port = DEFAULT_PORT, .rate = 30, .frames = UINT32_MAX};
    for (;;) {
        int option = getopt_long(argc, argv, "", options, NULL);
        if (option == -1 && optind == argc) {
            return chosen;
        }
        switch (option) {
        case 'b': chosen.bind = optarg; break;
        case 'p': chosen.port = number_of(optarg, 0, UINT16_MAX); break;
        case 't': chosen.threads = number_of(optarg, 0, SIGHTLINE_MAX_THREADS); break;
        case 'r': chosen.rate = number_of(optarg, 1, 1000); break;
        case 'f': chosen.frames = number_of(optarg, 1, UINT32_MAX); break;
        default:
            die("usage: enet-server [--bind IP] [--port N] [--threads N] [--rate HZ] [--frames N]");
        }
    }
}

static void handle(server *self, const ENetEvent *event)
{
    client *sender = &self->clients[event->peer - self->host->peers];
    if (event->type == ENET_EVENT_TYPE_RECEIVE) {
        sender->wants_snapshot = true;
        enet_packet_destroy(event->packet);
    } else if (event->type == ENET_EVENT_TYPE_DISCONNECT) {
        sender->playing = false;
    } else if (event->data < TEAMS) {
        /* A real server takes the team from the player's login, never from the client's word. */
        *sender = (client){.playing = true, .wants_snapshot = true, .team = event->data};
    } else {
        enet_peer_disconnect_now(event->peer, 0);
    }
}

static void serve_for(server *self, uint32_t milliseconds)
{
    uint32_t start = enet_time_get();
    for (uint32_t spent = 0; spent < milliseconds; spent = enet_time_get() - start) {
        ENetEvent event;
        if (enet_host_service(self->host, &event, milliseconds - spent) > 0) {
            handle(self, &event);
        }
    }
}

static ENetPacket *encode(sightline_world *world, uint32_t team, bool snapshot)
{
    size_t size = 0;
    must(snapshot ? sightline_wire_snapshot_bound(world, team, &size)
                  : sightline_wire_bound(world, team, &size));
    ENetPacket *packet = enet_packet_create(NULL, size, ENET_PACKET_FLAG_RELIABLE);
    if (packet == NULL) {
        die("out of memory");
    }
    must(snapshot ? sightline_wire_snapshot(world, team, packet->data, size, &size)
                  : sightline_wire_encode(world, team, packet->data, size, &size));
    enet_packet_resize(packet, size);
    return packet;
}

/* Encodes once for all of the team's clients that want this kind of packet. */
static void send_to_team(server *self, uint32_t team, bool snapshot)
{
    ENetPacket *packet = NULL;
    for (size_t i = 0; i < MOST_CLIENTS; i++) {
        client *to = &self->clients[i];
        if (to->playing && to->team == team && to->wants_snapshot == snapshot) {
            packet = packet ? packet : encode(self->match.world, team, snapshot);
            to->wants_snapshot = enet_peer_send(&self->host->peers[i], 0, packet) != 0;
        }
    }
    if (packet && packet->referenceCount == 0) {
        enet_packet_destroy(packet);
    }
}

int main(int argc, char **argv)
{
    settings chosen = read_settings(argc, argv);
    ENetAddress address = {.port = (uint16_t)chosen.port};
    if (enet_initialize() != 0 || enet_address_set_host_ip(&address, chosen.bind) != 0) {
        die("--bind needs an IPv4 address");
    }
    server self = {.host = enet_host_create(&address, MOST_CLIENTS, 1, 0, 0)};
    if (self.host == NULL) {
        die("cannot listen on that address and port");
    }
    signal(SIGINT, stop);
    signal(SIGTERM, stop);
    printf("listening on %s port %u\n", chosen.bind, self.host->address.port);
    game_start(&self.match, chosen.threads);

    for (uint32_t frame = 0; frame < chosen.frames && !stopping; frame++) {
        game_tick(&self.match);
        for (uint32_t team = 0; team < TEAMS; team++) {
            game_print(&self.match, team);
            send_to_team(&self, team, false);
            send_to_team(&self, team, true);
        }
        serve_for(&self, 1000 / chosen.rate);
    }
    for (size_t i = 0; i < MOST_CLIENTS; i++) {
        enet_peer_disconnect_now(&self.host->peers[i], 0);
    }
    enet_host_destroy(self.host);
    enet_deinitialize();
    sightline_world_destroy(self.match.world);
    return 0;
}
