/* These tests run the example server and its clients as processes that talk over loopback. The
 * server steps only on a command, and each command waits for the output of the one before it, so no
 * result depends on timing. */
#include <enet/enet.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <sightline/sightline.h>

#include "enet/process.h"
#include "support/testing.h"

enum { MAX_PROCESSES = 12 };

/* These are the example's documented constants. */
enum { MAP_SIZE = 64, UNIT_COUNT = 48, INTERVAL = 3, DELAY = 60, SPECTATORS = 4 };

/* This is one line of a client's `draw`. */
typedef struct entity {
    char symbol;
    uint64_t id, x, y, owner, health;
} entity;

typedef struct drawing {
    const char *map;
    entity entities[3 * UNIT_COUNT];
    size_t count;
} drawing;

typedef struct test_match {
    process processes[MAX_PROCESSES];
    size_t process_count;
    process *server, *player, *spectator;
    char port[8];
    char folder[32]; /* The server records into this temporary folder. */
    unsigned frame;
    unsigned spectator_frame; /* This is the last frame that the spectator may have. */
    unsigned timeline_start;  /* This is the frame of the last restore, or 0. */
    ENetHost *host;           /* With this host, the test plays a client or a server itself. */
} test_match;

typedef struct file_path {
    char text[64];
} file_path;

static int create_match(void **state)
{
    test_match *match = *state = zeroed(1, sizeof(test_match));
    strcpy(match->folder, P_tmpdir "/enet-XXXXXX");
    return mkdtemp(match->folder) == NULL;
}

static file_path path_of(const test_match *match, const char *name)
{
    file_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", match->folder, name);
    return path;
}

static int destroy_match(void **state)
{
    test_match *match = *state;
    for (size_t i = 0; i < match->process_count; i++) {
        destroy_process(&match->processes[i]);
    }
    enet_host_destroy(match->host);
    static const char *const files[] = {"match", "match.2", "page.html", ""};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        remove(path_of(match, files[i]).text);
    }
    free(match);
    return 0;
}

static process *launch(test_match *match, char *const arguments[])
{
    assert_true(match->process_count < MAX_PROCESSES);
    process *child = &match->processes[match->process_count];
    start_process(child, arguments);
    match->process_count++;
    return child;
}

static const char *await_frame(process *client, unsigned frame)
{
    char text[32];
    snprintf(text, sizeof text, " frame %u ", frame);
    return await_text(client, text);
}

static size_t count_of(const char *log, const char *text)
{
    size_t count = 0;
    for (; (log = strstr(log, text)) != NULL; log++) {
        count++;
    }
    return count;
}

/* Returns the number after the label in this line, or UINT64_MAX if the line has no such label. */
static uint64_t field(const char *line, const char *label)
{
    const char *found = memmem(line, strcspn(line, "\n"), label, strlen(label));
    return found ? strtoull(found + strlen(label), NULL, 10) : UINT64_MAX;
}

static void start_server(test_match *match, char *rate, char *frames)
{
    file_path recording = path_of(match, "match");
    match->server = launch(match, (char *[]){"enet-server", "--port", "0", "--threads", "2",
                                             "--console", "--rate", rate, "--frames", frames,
                                             "--record", recording.text, NULL});
    snprintf(match->port, sizeof match->port, "%" PRIu64,
             field(await_text(match->server, "listening on 127.0.0.1"), " port "));
}

/* Starts a client, and waits until it has joined. `flag` and its value may be NULL. */
static process *join(test_match *match, char *team, char *flag, char *value)
{
    process *client = launch(match, (char *[]){"enet-client", "--port", match->port, "--console",
                                               "--team", team, flag, value, NULL});
    await_text(match->server, " joined");
    return client;
}

/* Orders an attack, and returns whether the server accepted it. The answer comes after all that the
 * server had sent to this client. */
static bool attack(process *client, uint64_t attacker, uint64_t target)
{
    assert_true(dprintf(client->console, "attack %" PRIu64 " %" PRIu64 "\n", attacker, target) > 0);
    return strncmp(await_text(client, "order "), "accepted", strlen("accepted")) == 0;
}

static uint64_t last_frame_of(const process *client)
{
    uint64_t frame = 0;
    for (const char *line = client->log; (line = strstr(line, "\nteam ")) != NULL; line++) {
        frame = field(line + 1, " frame ") == UINT64_MAX ? frame : field(line + 1, " frame ");
    }
    return frame;
}

/* Steps the server, and returns the player's summary of the new frame. If there is a spectator, it
 * must be exactly DELAY frames behind, or still be waiting for the first frame after a restore. */
static const char *step(test_match *match, unsigned frames)
{
    assert_true(dprintf(match->server->console, "step %u\n", frames) > 0);
    match->frame += frames;
    assert_int_equal(field(await_text(match->server, "stepped to"), " frame "), match->frame);
    if (match->spectator) {
        if (match->frame >= match->timeline_start + DELAY) {
            match->spectator_frame = match->frame - DELAY;
        }
        assert_false(attack(match->spectator, 1, UNIT_COUNT));
        assert_int_equal(last_frame_of(match->spectator), match->spectator_frame);
    }
    return await_frame(match->player, match->frame);
}

static drawing draw(process *client)
{
    size_t start = client->cursor;
    tell(client, "draw");
    await_text(client, " entities");
    drawing scene = {.map = strchr(client->log + start, '|')};
    const char *line = scene.map + MAP_SIZE * (MAP_SIZE + 3);
    for (; field(line, " id ") != UINT64_MAX; line = strchr(line, '\n') + 1) {
        assert_true(scene.count < COUNT_OF(scene.entities));
        scene.entities[scene.count++] = (entity){line[0],
                                                 field(line, " id "),
                                                 field(line, " x "),
                                                 field(line, " y "),
                                                 field(line, " owner "),
                                                 field(line, " health ")};
    }
    return scene;
}

/* Returns the entity with this symbol and owner that has the greatest id. */
static entity pick(const drawing *scene, char symbol, uint64_t owner)
{
    entity best = {0};
    for (size_t i = 0; i < scene->count; i++) {
        entity next = scene->entities[i];
        if (next.symbol == symbol && next.owner == owner && next.id > best.id) {
            best = next;
        }
    }
    assert_int_not_equal(best.id, 0);
    return best;
}

/* Returns the health of the unit with this id, or 0 if the scene does not have it. */
static uint64_t health_of(const drawing *scene, uint64_t id)
{
    for (size_t i = 0; i < scene->count; i++) {
        if (scene->entities[i].id == id && scene->entities[i].health != UINT64_MAX) {
            return scene->entities[i].health;
        }
    }
    return 0;
}

/* Checks that the client printed the server's lines for its team, in order, and returns how many
 * it missed. The lines name each death, and hash the fog and the ids, types, positions and health
 * of units, ghosts and contacts. */
static size_t lines_missed(const test_match *match, const process *client, unsigned team)
{
    char prefix[16];
    snprintf(prefix, sizeof prefix, "\nteam %u ", team);
    const char *rest = match->server->log;
    for (const char *line = client->log; (line = strstr(line, "\nteam ")) != NULL; line++) {
        int length = (int)strcspn(line + 1, "\n") + 2;
        const char *found = memmem(rest, strlen(rest), line, (size_t)length);
        if (found == NULL) {
            fail_msg("the server did not print this line of a client:%.*s", length, line);
            return 0;
        }
        rest = found + 1;
    }
    assert_null(strstr(rest, prefix));
    return count_of(match->server->log, prefix) - count_of(client->log, prefix);
}

static void end_match(test_match *match)
{
    tell(match->server, "quit");
    for (size_t i = 0; i < match->process_count; i++) {
        await_exit(&match->processes[i], EXIT_SUCCESS);
    }
}

static void refuse_invalid_orders(test_match *match)
{
    process *player = match->player;
    drawing scene = draw(player);
    entity ghost = pick(&scene, 'r', UINT64_MAX);
    assert_int_equal(scene.map[ghost.y * (MAP_SIZE + 3) + 1 + ghost.x], 'r');
    uint64_t own = pick(&scene, 'T', 0).id;
    uint64_t ally = pick(&scene, 'T', 1).id;
    uint64_t enemy = pick(&scene, 'F', 2).id;
    uint64_t contact = pick(&scene, '?', UINT64_MAX).id;
    const uint64_t orders[][2] = {{own, 0},          {own, 100000},
                                  {own, UINT64_MAX}, {0, enemy},
                                  {ally, enemy},     {pick(&scene, 'S', 3).id, enemy},
                                  {contact, enemy},  {pick(&scene, 'F', 0).id, enemy},
                                  {own, ally},       {own, own},
                                  {own, ghost.id}};
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        assert_false(attack(player, orders[i][0], orders[i][1]));
    }
    /* The map is symmetric, so the two tanks stay level unless an order has turned one of them. */
    step(match, 9);
    scene = draw(player);
    assert_int_equal(pick(&scene, 'T', 0).x, pick(&scene, 'T', 1).x);
    assert_int_equal(pick(&scene, 'T', 0).y + MAP_SIZE / 2, pick(&scene, 'T', 1).y);
}

/* Orders all of team 0's scouts and tanks to attack the victim, and steps until it has died. */
static void kill_unit(test_match *match, const drawing *before, entity victim)
{
    for (size_t i = 0; i < before->count; i++) {
        if (strchr("ST", before->entities[i].symbol) && before->entities[i].owner == 0) {
            assert_true(attack(match->player, before->entities[i].id, victim.id));
        }
    }
    char death[48];
    snprintf(death, sizeof death, "team 0 saw %" PRIu64 " die\n", victim.id);
    bool wounded = false;
    for (int updates = 0; strstr(match->player->log, death) == NULL; updates++) {
        assert_true(updates < 40);
        drawing scene = draw(match->player);
        uint64_t health = health_of(&scene, victim.id);
        wounded |= health > 0 && health < victim.health;
        step(match, INTERVAL);
    }
    assert_true(wounded);
    drawing after = draw(match->player);
    assert_int_equal(health_of(&after, victim.id), 0);
}

static void save_fight_and_restore(test_match *match)
{
    process *player = match->player;
    unsigned saved_frame = match->frame;
    tell(match->server, "save");
    const char *first_summary = step(match, INTERVAL);
    drawing early = draw(player);
    entity victim = pick(&early, 'F', 2);
    uint64_t scout = pick(&early, 'S', 0).id;
    assert_true(attack(player, scout, pick(&early, '?', UINT64_MAX).id));
    kill_unit(match, &early, victim);
    step(match, DELAY);

    /* Ids count up, so this enemy got its id after the save. */
    drawing late = draw(player);
    uint64_t abandoned = pick(&late, 'S', 3).id;
    for (size_t i = 0; i < early.count; i++) {
        assert_true(early.entities[i].id < abandoned);
    }
    assert_true(attack(player, scout, abandoned));
    unsigned frames_played = match->frame - saved_frame;

    tell(match->server, "restore");
    assert_int_equal(field(await_text(match->server, "restored"), " frame "), saved_frame);
    match->frame = match->timeline_start = saved_frame;
    assert_false(attack(player, scout, abandoned));
    assert_memory_equal(step(match, INTERVAL), first_summary, strlen("fog 01234567 units 00"));
    drawing restored = draw(player);
    assert_int_equal(health_of(&restored, victim.id), victim.health);

    /* The id must still name nobody while the new timeline gives out ids of its own. */
    while (match->frame < saved_frame + frames_played) {
        step(match, INTERVAL);
        assert_false(attack(player, scout, abandoned));
    }
    restored = draw(player);
    assert_true(attack(player, scout, pick(&restored, 'S', 3).id));
    assert_true(match->spectator_frame > saved_frame);
}

/* A replay checks the hash of every frame, and prints the last, which the server has logged too. */
static void replay_both_recordings(test_match *match)
{
    file_path page = path_of(match, "page.html");
    const char *logged = match->server->log;
    for (size_t i = 0; i < 2; i++) {
        logged = strstr(logged, "the state hash ");
        assert_non_null(logged);
        logged += strlen("the state hash ");
        file_path recording = path_of(match, i == 0 ? "match" : "match.2");
        for (size_t threads = 0; threads < 2; threads++) {
            remove(page.text);
            process *replay = launch(
                match, (char *[]){"sightline", "run", "--replay", recording.text, "--threads",
                                  threads == 0 ? "1" : "8", "--html", page.text, NULL});
            await_exit(replay, EXIT_SUCCESS);
            assert_memory_equal(await_text(replay, "state hash: "), logged, 16);
            assert_null(strstr(replay->log, "warning"));
            assert_int_equal(access(page.text, R_OK), 0);
        }
    }
}

static void every_client_equals_the_server_throughout_a_match(void **state)
{
    test_match *match = *state;
    start_server(match, "0", "10000");
    match->player = join(match, "0", NULL, NULL);
    process *reconnecting = join(match, "0", "--reconnect", "10");
    process *lossy = join(match, "1", "--lose", "20");
    process *enemies[] = {join(match, "2", NULL, NULL), join(match, "3", NULL, NULL)};

    /* One client leaves after frame 30, and is back for frame 48. */
    pause_process(reconnecting);
    step(match, 45);
    assert_int_equal(kill(reconnecting->id, SIGCONT), 0);
    await_text(match->server, "a client of team 0 joined");

    /* Another loses frame 60, cannot apply frame 63, and gets a snapshot of frame 66. */
    step(match, 18);
    await_text(match->server, "a client of team 1 asked for a snapshot");
    step(match, 54);

    match->spectator = join(match, "4", NULL, NULL);
    unsigned spectator_start = match->frame + INTERVAL - DELAY;
    step(match, INTERVAL);
    assert_int_equal(draw(match->spectator).count, UNIT_COUNT);
    refuse_invalid_orders(match);
    save_fight_and_restore(match);
    end_match(match);

    assert_int_equal(lines_missed(match, match->player, 0), 0);
    assert_int_equal(lines_missed(match, reconnecting, 0), 5);
    assert_int_equal(count_of(reconnecting->log, "connecting"), 2);
    assert_int_equal(lines_missed(match, lossy, 1), 2);
    assert_int_equal(lines_missed(match, enemies[0], 2), 0);
    assert_int_equal(lines_missed(match, enemies[1], 3), 0);
    /* The spectator misses the frames before its first, and those that the restore dropped. */
    assert_int_equal(lines_missed(match, match->spectator, SPECTATORS),
                     spectator_start / INTERVAL - 1 + DELAY / INTERVAL);
    for (process *client = match->player; client <= match->spectator; client++) {
        assert_int_equal(count_of(client->log, "asking for a snapshot"), client == lossy);
        assert_int_equal(count_of(client->log, " die\n"), 1);
    }
    replay_both_recordings(match);
}

static void a_paused_client_gets_every_update_after_the_match_ends(void **state)
{
    test_match *match = *state;
    start_server(match, "0", "601");
    process *clients[] = {join(match, "0", NULL, NULL), join(match, "4", NULL, NULL)};
    pause_process(clients[0]);
    pause_process(clients[1]);
    tell(match->server, "step 1000");
    await_text(match->server, "the match is over");
    for (size_t i = 0; i < COUNT_OF(clients); i++) {
        assert_int_equal(kill(clients[i]->id, SIGCONT), 0);
        await_exit(clients[i], EXIT_SUCCESS);
        assert_int_equal(count_of(clients[i]->log, " frame "), 201);
        assert_int_equal(last_frame_of(clients[i]), 601);
    }
    await_exit(match->server, EXIT_SUCCESS);
    assert_int_equal(lines_missed(match, clients[0], 0), 0);
    assert_int_equal(lines_missed(match, clients[1], SPECTATORS), 0);
}

static void a_server_runs_at_its_rate_until_a_signal(void **state)
{
    test_match *match = *state;
    start_server(match, "200", "100000");
    process *leaving = join(match, "1", "--frames", "10");
    await_exit(leaving, EXIT_SUCCESS);
    assert_int_equal(count_of(leaving->log, " frame "), 10);
    process *staying = join(match, "1", NULL, NULL);
    await_text(staying, " frame ");
    assert_int_equal(kill(match->server->id, SIGTERM), 0);
    await_exit(staying, EXIT_SUCCESS);
    await_exit(match->server, EXIT_SUCCESS);
    assert_true(lines_missed(match, staying, 1) >= 10);
}

static ENetAddress loopback(uint16_t port)
{
    ENetAddress address = {.port = port};
    assert_int_equal(enet_address_set_host_ip(&address, "127.0.0.1"), 0);
    return address;
}

static ENetEvent await_event(ENetHost *host, ENetEventType type)
{
    ENetEvent event;
    assert_int_equal(enet_host_service(host, &event, TIMEOUT_MS), 1);
    assert_int_equal(event.type, type);
    return event;
}

static void send_bytes(ENetPeer *peer, const uint8_t *bytes, size_t size)
{
    ENetPacket *packet = enet_packet_create(bytes, size, ENET_PACKET_FLAG_RELIABLE);
    assert_int_equal(enet_peer_send(peer, 0, packet), 0);
}

static void await_bytes(ENetHost *host, const uint8_t *bytes, size_t size)
{
    ENetPacket *packet = await_event(host, ENET_EVENT_TYPE_RECEIVE).packet;
    assert_int_equal(packet->dataLength, size);
    assert_memory_equal(packet->data, bytes, size);
    enet_packet_destroy(packet);
}

static void the_server_ignores_malformed_messages_and_unknown_teams(void **state)
{
    test_match *match = *state;
    start_server(match, "0", "10000");
    match->player = join(match, "0", NULL, NULL);
    step(match, 120);
    drawing scene = draw(match->player);
    ENetAddress local = loopback(0);
    ENetAddress server = loopback((uint16_t)strtoul(match->port, NULL, 10));
    match->host = enet_host_create(&local, 1, 1, 0, 0);
    enet_host_connect(match->host, &server, 1, SPECTATORS + 1);
    await_event(match->host, ENET_EVENT_TYPE_CONNECT);
    await_event(match->host, ENET_EVENT_TYPE_DISCONNECT);
    ENetPeer *peer = enet_host_connect(match->host, &server, 1, 0);
    await_event(match->host, ENET_EVENT_TYPE_CONNECT);

    /* A valid order is sent at every wrong length and as every other kind, and gets no answer. */
    uint8_t order[18] = {3,
                         (uint8_t)pick(&scene, 'T', 0).id, [9] = (uint8_t)pick(&scene, 'F', 2).id};
    for (size_t size = 0; size <= sizeof order; size++) {
        if (size != 17) {
            send_bytes(peer, order, size);
        }
    }
    for (order[0] = 4; order[0] != 3; order[0]++) {
        send_bytes(peer, order, 17);
    }
    send_bytes(peer, (uint8_t[17]){3}, 17);
    send_bytes(peer, order, 17);
    await_bytes(match->host, (uint8_t[]){2, 0}, 2);
    await_bytes(match->host, (uint8_t[]){2, 1}, 2);
    enet_peer_disconnect(peer, 0);
    await_event(match->host, ENET_EVENT_TYPE_DISCONNECT);
    step(match, INTERVAL);
    end_match(match);
    assert_int_equal(lines_missed(match, match->player, 0), 0);
}

/* Sends an update without states, whose packet is valid but shows a unit of an unknown type. */
static void send_unknown_type(ENetPeer *peer)
{
    sightline_world_options options = sightline_world_defaults(MAP_SIZE, MAP_SIZE);
    options.threads = 1;
    sightline_world *world = NULL;
    assert_ok(sightline_world_create(&options, &world));
    sightline_actor_options unit = sightline_actor_defaults();
    unit.type = 4;
    sightline_actor actor;
    assert_ok(sightline_actor_spawn(world, &unit, &actor));
    assert_ok(sightline_world_step(world));
    uint8_t update[4096] = {1};
    size_t size = 0;
    assert_ok(sightline_wire_encode(world, 0, update + 3, sizeof update - 3, &size));
    sightline_world_destroy(world);
    send_bytes(peer, update, 3 + size);
}

static void the_client_refuses_malformed_messages(void **state)
{
    test_match *match = *state;
    ENetAddress local = loopback(0);
    match->host = enet_host_create(&local, 1, 1, 0, 0);
    snprintf(match->port, sizeof match->port, "%u", match->host->address.port);
    process *client = launch(match, (char *[]){"enet-client", "--port", match->port, NULL});
    ENetPeer *peer = await_event(match->host, ENET_EVENT_TYPE_CONNECT).peer;

    uint8_t update[1000] = {1, 1};
    for (size_t size = 0; size < 18; size++) {
        send_bytes(peer, update, size); /* The update ends before its one state does. */
    }
    send_bytes(peer, (uint8_t[1000]){1, UNIT_COUNT + 1}, 1000);
    send_bytes(peer, (uint8_t[30]){1, 1, [12] = MAP_SIZE}, 30); /* The unit's x is off the map. */
    send_bytes(peer, (uint8_t[30]){1, 1, [14] = MAP_SIZE}, 30); /* Its y is off the map. */
    send_bytes(peer, (uint8_t[30]){1, 1, [17] = SPECTATORS}, 30);
    send_bytes(peer, update, sizeof update); /* Only the Sightline packet is damaged. */
    await_bytes(match->host, (uint8_t[]){4}, 1);
    send_unknown_type(peer);
    enet_host_flush(match->host);
    await_exit(client, EXIT_FAILURE);
    assert_int_equal(count_of(client->log, "ignoring a malformed message"), 18 + 4);
    assert_int_equal(count_of(client->log, "unknown type"), 1);
    assert_int_equal(count_of(client->log, " frame "), 0);
}

#define MATCH_TEST(test) cmocka_unit_test_setup_teardown(test, create_match, destroy_match)

int main(void)
{
    /* A write to the console of a process that has ended must fail only its own test. */
    signal(SIGPIPE, SIG_IGN);
    if (enet_initialize() != 0) {
        return EXIT_FAILURE;
    }
    const struct CMUnitTest tests[] = {
        MATCH_TEST(every_client_equals_the_server_throughout_a_match),
        MATCH_TEST(a_paused_client_gets_every_update_after_the_match_ends),
        MATCH_TEST(a_server_runs_at_its_rate_until_a_signal),
        MATCH_TEST(the_server_ignores_malformed_messages_and_unknown_teams),
        MATCH_TEST(the_client_refuses_malformed_messages),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
