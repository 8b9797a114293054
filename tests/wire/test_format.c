/* These tests pin the bytes of packets: the example in docs/network.md, the stored packets, the
 * patches and the checksum. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "base/leb128.h"
#include "support/random.h"
#include "support/testing.h"
#include "wire/encode_cells.h"
#include "wire/packets.h"

/* Each of these files holds packets for team 0 on the grid below. Each packet follows its size,
 * which is two bytes, little-endian. The fuzzer starts from the same files. Every release must read
 * them, so one of a released format must never be written again. */
#define STORED_1 "tests/fuzz/seeds/packet/format-1"
#define STORED_2 "tests/fuzz/seeds/packet/format-2"
#define STORED_2_TRACKED "tests/fuzz/seeds/packet/format-2-tracked"
enum { WIDTH = 45, HEIGHT = 21, STORED_PACKETS = 8, BUFFER_SIZE = 4096 };

static sightline_world *create_world(uint32_t width, uint32_t height, bool tracked)
{
    sightline_world_options options = sightline_world_defaults(width, height);
    options.threads = 1;
    options.tracked_contacts = tracked;
    options.timeline = tracked ? 77 : 0;
    sightline_world *world = NULL;
    assert_ok(sightline_world_create(&options, &world));
    return world;
}

static sightline_actor spawn(sightline_world *world, uint32_t team, sightline_point at,
                             double sight)
{
    sightline_actor_options options = sightline_actor_defaults();
    options.team = team;
    options.position = at;
    options.sight = sight;
    options.type = team == SIGHTLINE_TEAM_NONE ? 1000 : 7 + team;
    options.ghost = team == SIGHTLINE_TEAM_NONE;
    options.width = team == SIGHTLINE_TEAM_NONE ? 2 : 1;
    sightline_actor actor;
    assert_ok(sightline_actor_spawn(world, &options, &actor));
    return actor;
}

static void the_server_writes_the_example_packet_of_the_docs(void **state)
{
    (void)state;
    static const uint8_t expected[] = {0x02, 0x00, 0x00, 0x00, 0x02, 0x01, 0x02, 0x00, 0x07, 0x80,
                                       0xC0, 0x80, 0x01, 0x08, 0x00, 0x00, 0x00, 0x00, 0x02, 0x01,
                                       0x07, 0x00, 0x08, 0x00, 0x00, 0xAC, 0xCC, 0x7D, 0x03};
    sightline_world *world = create_world(16, 8, false);
    free(packet_of(world, 0).bytes);
    spawn(world, 1, (sightline_point){8.5, 1.5}, 0);
    spawn(world, 0, (sightline_point){7.5, 1.5}, 1);
    assert_ok(sightline_world_step(world));
    packet written = packet_of(world, 0);
    assert_int_equal(written.size, sizeof expected);
    assert_memory_equal(written.bytes, expected, sizeof expected);
    free(written.bytes);
    sightline_world_destroy(world);
}

/* Plays one turn of the game from which the stored packets came. Together they use every
 * field. */
static packet play_stored_game(sightline_world *world, sightline_actor actors[3], int turn)
{
    sightline_source_options radar = sightline_source_defaults();
    switch (turn) {
    case 0: return packet_of(world, 0);
    case 1:
        actors[0] = spawn(world, 0, (sightline_point){11, 11}, 9);
        actors[1] = spawn(world, SIGHTLINE_TEAM_NONE, (sightline_point){5.25, 9.5}, 0);
        actors[2] = spawn(world, 1, (sightline_point){40, 18}, 3);
        radar.follow = actors[0];
        radar.sense = SIGHTLINE_SENSE_RADAR;
        radar.radius = 50;
        assert_ok(sightline_source_add(world, &radar, NULL));
        break;
    case 2:
        assert_ok(sightline_actor_move(world, actors[0], (sightline_point){25, 8}));
        assert_ok(sightline_actor_move(world, actors[2], (sightline_point){41, 18}));
        assert_ok(sightline_world_refresh(world));
        return packet_of(world, 0);
    case 3:
        assert_ok(sightline_world_step(world));
        free(packet_of(world, 0).bytes);
        return snapshot_of(world, 0);
    case 4: assert_ok(sightline_team_explore_all(world, 0)); break;
    case 5: assert_ok(sightline_actor_move(world, actors[0], (sightline_point){8, 8})); break;
    case 6: assert_ok(sightline_actor_remove(world, actors[1])); break;
    case 7: assert_ok(sightline_team_forget(world, 0)); break;
    default: /* Format 1 has no such packet, with cells that were visible only in between. */
        assert_ok(sightline_actor_move(world, actors[0], (sightline_point){30, 12}));
        assert_ok(sightline_world_step(world));
        assert_ok(sightline_actor_move(world, actors[0], (sightline_point){8, 8}));
    }
    assert_ok(sightline_world_step(world));
    return packet_of(world, 0);
}

static packet read_stored(FILE *file)
{
    uint8_t size[2];
    assert_int_equal(fread(size, 1, 2, file), 2);
    packet stored = {zeroed(BUFFER_SIZE, 1), size[0] + 256U * size[1]};
    assert_in_range(stored.size, 1, BUFFER_SIZE);
    assert_int_equal(fread(stored.bytes, 1, stored.size, file), stored.size);
    return stored;
}

/* Format 1 has no types, and gave a new id to an actor that had a ghost. */
static void assert_same_but_for_ids_and_types(sightline_view_lists old, sightline_view_lists today)
{
    assert_int_equal(old.actor_count, today.actor_count);
    assert_int_equal(old.ghost_count, today.ghost_count);
    assert_int_equal(old.contact_count, today.contact_count);
    for (size_t i = 0; i < old.actor_count; i++) {
        assert_int_equal(old.actors[i].reason, today.actors[i].reason);
        assert_int_equal(old.actors[i].type, 0);
    }
    for (size_t i = 0; i < old.ghost_count; i++) {
        sightline_view_ghost expected = today.ghosts[i];
        expected.type = 0;
        assert_ghost_equal(sightline_view_ghost, &old.ghosts[i], &expected);
    }
    for (size_t i = 0; i < old.contact_count; i++) {
        assert_memory_equal(&old.contacts[i], &today.contacts[i], sizeof(sightline_cell));
    }
}

static void stored_packets_of_format_1_still_open(void **state)
{
    (void)state;
    static const uint64_t greatest_ids[STORED_PACKETS] = {0, 2, 2, 2, 2, 3, 2, 2};
    FILE *file = fopen(STORED_1, "rb");
    assert_non_null(file);
    sightline_world *world = create_world(WIDTH, HEIGHT, false);
    sightline_view *views[] = {view_for(world, 0), view_for(world, 0)};
    sightline_actor actors[3] = {{0}};
    for (int turn = 0; turn < STORED_PACKETS; turn++) {
        deliver(views[0], read_stored(file));
        deliver(views[1], play_stored_game(world, actors, turn));
        assert_view_is_the_servers(views[1], world, 0);
        sightline_view_state old = state_of(views[0]);
        sightline_view_state today = state_of(views[1]);
        assert_int_equal(old.frame, today.frame);
        assert_int_equal(old.revision, turn);
        assert_memory_equal(old.visible, today.visible, old.stride * HEIGHT);
        assert_memory_equal(old.explored, today.explored, old.stride * HEIGHT);
        assert_same_but_for_ids_and_types(old.known, today.known);
        assert_same_but_for_ids_and_types(old.gained, today.gained);
        assert_same_but_for_ids_and_types(old.lost, today.lost);
        size_t count = old.known.actor_count;
        assert_int_equal(count > 0 ? old.known.actors[count - 1].id : 0, greatest_ids[turn]);
    }
    assert_int_equal(fgetc(file), EOF);
    fclose(file);
    sightline_view_destroy(views[0]);
    sightline_view_destroy(views[1]);
    sightline_world_destroy(world);
}

/* Set SIGHTLINE_STORE_PACKETS to write the samples of a format that is not released yet. */
static void assert_opens_and_is_written(const char *path, bool tracked)
{
    bool stores = getenv("SIGHTLINE_STORE_PACKETS") != NULL;
    FILE *file = fopen(path, stores ? "wb" : "rb");
    assert_non_null(file);
    sightline_world *world = create_world(WIDTH, HEIGHT, tracked);
    sightline_view *view = view_for(world, 0);
    sightline_actor actors[3] = {{0}};
    for (int turn = 0; turn <= STORED_PACKETS; turn++) {
        packet written = play_stored_game(world, actors, turn);
        assert_ok(sightline_view_apply(view, written.bytes, written.size));
        assert_view_is_the_servers(view, world, 0);
        if (stores) {
            fwrite((uint8_t[]){(uint8_t)written.size, (uint8_t)(written.size >> 8)}, 1, 2, file);
            fwrite(written.bytes, 1, written.size, file);
            free(written.bytes);
        } else {
            assert_same_packets(written, read_stored(file));
        }
    }
    assert_true(stores || fgetc(file) == EOF);
    assert_int_equal(fclose(file), 0);
    sightline_view_destroy(view);
    sightline_world_destroy(world);
}

static void stored_packets_of_format_2_open_and_are_still_written(void **state)
{
    (void)state;
    assert_opens_and_is_written(STORED_2, false);
    assert_opens_and_is_written(STORED_2_TRACKED, true);
}

/* Writes a patch exactly as docs/network.md describes it, as the reference for the fast
 * encoder. */
static uint8_t *write_reference_patch(uint8_t *out, uint32_t gap, uint64_t cells)
{
    out = sl_leb128_write(out, 2 * gap + (sl_count_bits(cells) == 1));
    if (sl_count_bits(cells) == 1 || cells == UINT64_MAX) {
        *out = (uint8_t)sl_lowest_bit(cells);
        return out + 1;
    }
    uint8_t *rows = out++;
    *rows = 0;
    for (uint32_t row = 0; row < 8; row++) {
        if ((uint8_t)(cells >> 8 * row) != 0) {
            *rows |= (uint8_t)(1U << row);
            *out++ = (uint8_t)(cells >> 8 * row);
        }
    }
    return out;
}

static uint64_t random_patch(rng *random)
{
    uint64_t cells = UINT64_MAX;
    for (uint32_t thinnings = rng_below(random, 8); thinnings > 0; thinnings--) {
        cells &= rng_next(random);
    }
    return cells | sl_bit(rng_below(random, 64));
}

static void patches_of_any_shape_equal_the_reference_encoding(void **state)
{
    (void)state;
    rng random = rng_for_test(1);
    for (int attempt = 0; attempt < 60000; attempt++) {
        uint8_t fast[32];
        uint8_t reference[32];
        uint32_t gap = rng_below(&random, 1U << rng_below(&random, 23));
        uint64_t cells = random_patch(&random);
        size_t size = (size_t)(write_reference_patch(reference, gap, cells) - reference);
        assert_int_equal(sl_write_patch(fast, gap, cells) - fast, size);
        assert_memory_equal(fast, reference, size);
    }
}

/* The values are those of libxxhash, for the bytes 0, 1, 2 and so on. */
static void the_checksum_is_xxh64(void **state)
{
    (void)state;
    static const struct {
        size_t size;
        uint64_t hash;
    } cases[] = {{0, 0xEF46DB3751D8E999U},  {3, 0xE5C7BB4533BC65DDU},  {4, 0xFFCED8604453CC1EU},
                 {31, 0xC346D2B59B4D8EE1U}, {32, 0xCBF59C5116FF32B4U}, {255, 0x0F7D97507CAAD693U}};
    uint8_t bytes[256];
    for (size_t i = 0; i < sizeof bytes; i++) {
        bytes[i] = (uint8_t)i;
    }
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(sl_checksum(bytes, cases[i].size), cases[i].hash);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_server_writes_the_example_packet_of_the_docs),
        cmocka_unit_test(stored_packets_of_format_1_still_open),
        cmocka_unit_test(stored_packets_of_format_2_open_and_are_still_written),
        cmocka_unit_test(patches_of_any_shape_equal_the_reference_encoding),
        cmocka_unit_test(the_checksum_is_xxh64),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
