/* This is the main loop of an authoritative server over ENet. It runs the game at a fixed rate, and
 * obeys its operator's console. Each client is told only what its team knows. */
#include <getopt.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>

#include "connections.h"
#include "recorder.h"

typedef struct server_flags {
    const char *bind;
    const char *record; /* This is the path of the first recording, or NULL. */
    uint32_t port, threads, frames;
    uint32_t rate; /* At a rate of 0, only the console's `step` advances the game. */
    bool console;
} server_flags;

typedef struct game_server {
    server_flags flags;
    connections network;
    game match;
    recorder recording;
    uint32_t ticks; /* Unlike the frame number, this count does not go back at a restore. */
} game_server;

static volatile sig_atomic_t stopping;

/* The first signal ends the match. A second one ends the program without waiting for clients. */
static void request_stop(int signal_number)
{
    signal(signal_number, SIG_DFL);
    stopping = 1;
}

static server_flags parse_flags(int argc, char **argv)
{
    static const struct option options[] = {{"bind", 1, NULL, 'b'},    {"port", 1, NULL, 'p'},
                                            {"threads", 1, NULL, 't'}, {"rate", 1, NULL, 'r'},
                                            {"frames", 1, NULL, 'f'},  {"console", 0, NULL, 'c'},
                                            {"record", 1, NULL, 'R'},  {0}};
    server_flags flags = {.bind = LOOPBACK, .port = DEFAULT_PORT, .rate = 30, .frames = UINT32_MAX};
    for (;;) {
        int option = getopt_long(argc, argv, "", options, NULL);
        if (option == -1 && optind == argc) {
            if (flags.rate == 0 && !flags.console) {
                die("--rate 0 needs --console");
            }
            return flags;
        }
        switch (option) {
        case 'b': flags.bind = optarg; break;
        case 'p': flags.port = parse_number(optarg, 0, UINT16_MAX); break;
        case 't': flags.threads = parse_number(optarg, 0, SIGHTLINE_MAX_THREADS); break;
        case 'r': flags.rate = parse_number(optarg, 0, 1000); break;
        case 'f': flags.frames = parse_number(optarg, 1, UINT32_MAX); break;
        case 'c': flags.console = true; break;
        case 'R': flags.record = optarg; break;
        default:
            die("usage: enet-server [--bind IP] [--port N] [--threads N] [--rate HZ] [--frames N] "
                "[--console] [--record FILE]");
        }
    }
}

static bool is_running(const game_server *server)
{
    return !stopping && server->ticks < server->flags.frames;
}

static bool is_update_frame(const game *match)
{
    return sightline_world_frame(match->world) % UPDATE_INTERVAL == 0;
}

static void tick(game_server *server)
{
    game_tick(&server->match);
    recorder_check(&server->recording, server->match.world);
    server->ticks++;
    if (is_update_frame(&server->match)) {
        connections_send_updates(&server->network, &server->match);
    }
}

static void run_command(game_server *server, const char *line)
{
    game *match = &server->match;
    uint64_t count = 0;
    if (parse_command(line, "step", &count, 1)) {
        for (; count > 0 && is_running(server); count--) {
            tick(server);
        }
        printf("stepped to frame %" PRIu64 "\n", sightline_world_frame(match->world));
    } else if (parse_command(line, "save", NULL, 0)) {
        game_save(match);
        printf("saved frame %" PRIu64 "\n", sightline_world_frame(match->world));
    } else if (parse_command(line, "restore", NULL, 0)) {
        if (match->save == NULL) {
            puts("there is no save");
            return;
        }
        /* A recording belongs to one world, so the restored world gets the next one. */
        recorder_stop(&server->recording, match->world);
        game_restore(match);
        recorder_start(&server->recording, match->world, server->flags.record);
        /* The clients need no notice, because each team's next packet is a snapshot. It is sent at
         * once, since a snapshot would not tell of the deaths before it. */
        connections_drop_delayed(&server->network);
        connections_send_updates(&server->network, match);
        printf("restored frame %" PRIu64 "\n", sightline_world_frame(match->world));
    } else if (parse_command(line, "quit", NULL, 0)) {
        stopping = 1;
    } else {
        puts("the commands are: save, restore, step N, quit");
    }
}

/* Handles the network and the console for that long. */
static void serve_for(game_server *server, uint32_t milliseconds)
{
    uint32_t start = enet_time_get();
    for (uint32_t elapsed = 0; elapsed < milliseconds; elapsed = enet_time_get() - start) {
        connections_poll(&server->network, &server->match, milliseconds - elapsed);
        const char *line = server->flags.console && is_running(server) ? read_console() : NULL;
        if (line) {
            run_command(server, line);
        }
    }
}

int main(int argc, char **argv)
{
    game_server server = {.flags = parse_flags(argc, argv)};
    setvbuf(stdout, NULL, _IOLBF, 0);
    signal(SIGINT, request_stop);
    signal(SIGTERM, request_stop);
    if (enet_initialize() != 0) {
        die("cannot initialize ENet");
    }
    game_start(&server.match, server.flags.threads);
    recorder_start(&server.recording, server.match.world, server.flags.record);
    connections_open(&server.network, server.flags.bind, (uint16_t)server.flags.port);

    while (is_running(&server)) {
        if (server.flags.rate > 0) {
            tick(&server);
        }
        serve_for(&server, server.flags.rate > 0 ? 1000 / server.flags.rate : POLL_MS);
    }
    /* The clients get the last frame, even if it falls between two updates. */
    if (!is_update_frame(&server.match)) {
        connections_send_updates(&server.network, &server.match);
    }
    connections_close(&server.network);
    recorder_stop(&server.recording, server.match.world);
    game_destroy(&server.match);
    enet_deinitialize();
    return 0;
}
