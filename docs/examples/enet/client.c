/* A client: it keeps its team's view, and prints a line for each frame that it has. */
#include <enet/enet.h>
#include <getopt.h>
#include <stdio.h>

#include <sightline/view.h>

#include "common.h"

enum { PATIENCE_MS = 10000 };

typedef struct settings {
    const char *server;
    uint32_t port, team, frames;
    uint32_t lose, reconnect; /* the packet, from 1, at which to play that mishap; 0 for never */
} settings;

typedef struct client {
    settings chosen;
    ENetAddress address;
    ENetHost *host;
    ENetPeer *server;
    sightline_view *view;
    uint32_t received, applied;
    bool awaits_snapshot;
} client;

static settings read_settings(int argc, char **argv)
{
    static const struct option options[] = {{"server", 1, NULL, 's'},
                                            {"port", 1, NULL, 'p'},
                                            {"team", 1, NULL, 't'},
                                            {"frames", 1, NULL, 'f'},
                                            {"lose", 1, NULL, 'l'},
                                            {"reconnect", 1, NULL, 'r'},
                                            {0}};
    settings chosen = {.server = LOOPBACK, .port = DEFAULT_PORT, .frames = UINT32_MAX};
    for (;;) {
        int option = getopt_long(argc, argv, "", options, NULL);
        if (option == -1 && optind == argc) {
            return chosen;
        }
        switch (option) {
        case 's': chosen.server = optarg; break;
        case 'p': chosen.port = number_of(optarg, 1, UINT16_MAX); break;
        case 't': chosen.team = number_of(optarg, 0, TEAMS - 1); break;
        case 'f': chosen.frames = number_of(optarg, 1, UINT32_MAX); break;
        case 'l': chosen.lose = number_of(optarg, 2, UINT32_MAX); break;
        case 'r': chosen.reconnect = number_of(optarg, 1, UINT32_MAX); break;
        default:
            die("usage: enet-client [--server IP] [--port N] [--team N] [--frames N] [--lose N] "
                "[--reconnect N]");
        }
    }
}

static void join(client *self)
{
    self->server = enet_host_connect(self->host, &self->address, 1, self->chosen.team);
    if (self->server == NULL) {
        die("cannot connect");
    }
    self->awaits_snapshot = true;
    puts("connecting");
}

static void print_view(const client *self)
{
    sightline_view_state state;
    must(sightline_view_get(self->view, &state));
    summary known = {.frame = state.frame,
                     .team = self->chosen.team,
                     .visible = state.visible,
                     .explored = state.explored,
                     .actors = state.known.actor_count,
                     .ghosts = state.known.ghost_count,
                     .contacts = state.known.contact_count};
    for (size_t i = 0; i < state.known.actor_count; i++) {
        known.sum_of_ids += state.known.actors[i].id;
    }
    print_summary(&known);
}

static void take(client *self, const ENetPacket *packet)
{
    sightline_status status = sightline_view_apply(self->view, packet->data, packet->dataLength);
    if (status == SIGHTLINE_OK) {
        self->awaits_snapshot = false;
        self->applied++;
        print_view(self);
    } else if (status != SIGHTLINE_ERROR_SEQUENCE && status != SIGHTLINE_ERROR_DAMAGED) {
        die(sightline_status_text(status));
    } else if (!self->awaits_snapshot) {
        printf("asking for a snapshot: %s\n", sightline_status_text(status));
        ENetPacket *request = enet_packet_create("?", 1, ENET_PACKET_FLAG_RELIABLE);
        if (request == NULL || enet_peer_send(self->server, 0, request) != 0) {
            die("cannot send");
        }
        self->awaits_snapshot = true;
    }
}

/* Returns false once the server has hung up. */
static bool wait_for_event(client *self)
{
    ENetEvent event;
    if (enet_host_service(self->host, &event, PATIENCE_MS) <= 0 ||
        (event.type == ENET_EVENT_TYPE_DISCONNECT && self->applied == 0)) {
        die("the server does not answer");
    }
    if (event.type == ENET_EVENT_TYPE_RECEIVE) {
        if (++self->received != self->chosen.lose) {
            take(self, event.packet);
        }
        enet_packet_destroy(event.packet);
        if (self->received == self->chosen.reconnect) {
            enet_peer_disconnect_now(self->server, 0);
            join(self);
        }
    }
    return event.type != ENET_EVENT_TYPE_DISCONNECT;
}

int main(int argc, char **argv)
{
    client self = {.chosen = read_settings(argc, argv)};
    self.address.port = (uint16_t)self.chosen.port;
    if (enet_initialize() != 0 ||
        enet_address_set_host_ip(&self.address, self.chosen.server) != 0) {
        die("--server needs an IPv4 address");
    }
    self.host = enet_host_create(NULL, 1, 1, 0, 0);
    if (self.host == NULL) {
        die("cannot open a socket");
    }
    sightline_view_options options = sightline_view_defaults(SIDE, SIDE, self.chosen.team);
    must(sightline_view_create(&options, &self.view));

    join(&self);
    while (self.applied < self.chosen.frames && wait_for_event(&self)) {
    }
    enet_peer_disconnect_now(self.server, 0);
    enet_host_destroy(self.host);
    enet_deinitialize();
    sightline_view_destroy(self.view);
    return 0;
}
