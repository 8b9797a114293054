/* This is the main loop of the ENet server's client. It passes updates to the scene, and sends the
 * orders that its player types. */
#include <getopt.h>
#include <stdio.h>

#include "scene.h"

enum {
    CONNECT_TIMEOUT_MS = 10000,
    /* The client asks for a snapshot again after this many more updates that it cannot apply. */
    REQUEST_INTERVAL = 10
};

typedef struct client_flags {
    const char *server;
    uint32_t port, team, frames;
    /* These two simulate network faults. Updates count from 1, and 0 means never. */
    uint32_t lose;      /* The client ignores this update. */
    uint32_t reconnect; /* The client disconnects after this update, and connects again. */
    bool console;
} client_flags;

typedef struct game_client {
    client_flags flags;
    ENetAddress address;
    ENetHost *host;
    ENetPeer *server;
    client_scene scene;
    uint32_t received, applied; /* These count updates. */
    uint32_t refused;           /* This counts the updates since the last one that was applied. */
    bool done;
} game_client;

static client_flags parse_flags(int argc, char **argv)
{
    static const struct option options[] = {{"server", 1, NULL, 's'},  {"port", 1, NULL, 'p'},
                                            {"team", 1, NULL, 't'},    {"frames", 1, NULL, 'f'},
                                            {"lose", 1, NULL, 'l'},    {"reconnect", 1, NULL, 'r'},
                                            {"console", 0, NULL, 'c'}, {0}};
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
        case 'l': flags.lose = parse_number(optarg, 1, UINT32_MAX); break;
        case 'r': flags.reconnect = parse_number(optarg, 1, UINT32_MAX); break;
        case 'c': flags.console = true; break;
        default:
            die("usage: enet-client [--server IP] [--port N] [--team N] [--frames N] [--lose N] "
                "[--reconnect N] [--console]");
        }
    }
}

/* The server starts each connection with a snapshot, so a reconnection keeps the scene. */
static void connect_to_server(game_client *client)
{
    client->server = enet_host_connect(client->host, &client->address, 1, client->flags.team);
    if (client->server == NULL) {
        die("cannot connect");
    }
    enet_peer_timeout(client->server, 0, CONNECT_TIMEOUT_MS, CONNECT_TIMEOUT_MS);
    puts("connecting");
}

/* Applies an update. If one is missing or damaged, the client asks for a snapshot. */
static void apply_update(game_client *client, const update_message *update)
{
    sightline_status status = scene_apply(&client->scene, update);
    if (status == SIGHTLINE_OK) {
        client->refused = 0;
        client->done = ++client->applied == client->flags.frames;
    } else if (status != SIGHTLINE_ERROR_SEQUENCE && status != SIGHTLINE_ERROR_DAMAGED) {
        die(sightline_last_error());
    } else if (client->refused++ % REQUEST_INTERVAL == 0) {
        printf("asking for a snapshot: %s\n", sightline_last_error());
        message_send(client->server, &(game_message){.kind = MESSAGE_SNAPSHOT_REQUEST});
    }
}

static void receive(game_client *client, const ENetPacket *packet)
{
    game_message message;
    if (!message_read(packet->data, packet->dataLength, &message)) {
        /* If this was an update, the view refuses the next one, which leads to a snapshot. */
        puts("ignoring a malformed message");
    } else if (message.kind == MESSAGE_ORDER_RESULT) {
        puts(message.accepted ? "order accepted" : "order refused");
    } else if (message.kind == MESSAGE_UPDATE) {
        if (++client->received != client->flags.lose) {
            apply_update(client, &message.update);
        }
        if (client->received == client->flags.reconnect) {
            enet_peer_disconnect_now(client->server, 0);
            connect_to_server(client);
        }
    }
}

static void poll_network(game_client *client)
{
    ENetEvent event;
    if (enet_host_service(client->host, &event, POLL_MS) <= 0) {
        return;
    }
    if (event.type == ENET_EVENT_TYPE_CONNECT) {
        enet_peer_timeout(event.peer, 0, PEER_TIMEOUT_MS, PEER_TIMEOUT_MS);
    } else if (event.type == ENET_EVENT_TYPE_RECEIVE) {
        receive(client, event.packet);
        enet_packet_destroy(event.packet);
    } else if (event.type == ENET_EVENT_TYPE_DISCONNECT) {
        if (event.data != DISCONNECT_MATCH_OVER) {
            die("the server does not answer, or has closed the connection");
        }
        client->done = true;
    }
}

static void run_command(game_client *client, const char *line)
{
    uint64_t ids[2];
    if (parse_command(line, "attack", ids, 2)) {
        game_message order = {.kind = MESSAGE_ATTACK, .attack = {ids[0], ids[1]}};
        message_send(client->server, &order);
    } else if (parse_command(line, "draw", NULL, 0)) {
        scene_draw(&client->scene);
    } else if (parse_command(line, "quit", NULL, 0)) {
        client->done = true;
    } else {
        puts("the commands are: draw, attack ATTACKER TARGET, quit");
    }
}

int main(int argc, char **argv)
{
    game_client client = {.flags = parse_flags(argc, argv)};
    setvbuf(stdout, NULL, _IOLBF, 0);
    client.address.port = (uint16_t)client.flags.port;
    if (enet_initialize() != 0 ||
        enet_address_set_host_ip(&client.address, client.flags.server) != 0) {
        die("--server needs an IPv4 address");
    }
    client.host = enet_host_create(NULL, 1, 1, 0, 0);
    if (client.host == NULL) {
        die("cannot open a socket");
    }
    client.host->maximumPacketSize = MAX_MESSAGE_SIZE;
    scene_create(&client.scene, client.flags.team);

    connect_to_server(&client);
    while (!client.done) {
        poll_network(&client);
        const char *line = client.flags.console ? read_console() : NULL;
        if (line) {
            run_command(&client, line);
        }
    }
    enet_peer_disconnect_now(client.server, 0);
    enet_host_destroy(client.host);
    enet_deinitialize();
    scene_destroy(&client.scene);
    return 0;
}
