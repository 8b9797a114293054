/* These tests pin the bytes of packets: the example in docs/network.md, the stored packets, the
 * patches and the checksum. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "support/random.h"
#include "support/testing.h"
#include "wire/encode_cells.h"
#include "wire/packets.h"

/* This file holds packets for team 0 on the grid below. Each follows its size, which is two
 * bytes, little-endian. The fuzzer starts from the same file. Every release must read it, so it
 * must never be regenerated. */
#define STORED "tests/fuzz/seeds/packet/format-1"
enum { WIDTH = 45, HEIGHT = 21, STORED_PACKETS = 8, BUFFER_SIZE = 4096 };

static sightline_world *create_world(uint32_t width, uint32_t height)
{
    sightline_world_options options = sightline_world_defaults(width, height);
    options.threads = 1;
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
    options.ghost = team == SIGHTLINE_TEAM_NONE;
    options.width = team == SIGHTLINE_TEAM_NONE ? 2 : 1;
    sightline_actor actor;
    assert_ok(sightline_actor_spawn(world, &options, &actor));
    return actor;
}

static void the_server_writes_the_example_packet_of_the_docs(void **state)
{
    (void)state;
    static const uint8_t expected[] = {0x01, 0x00, 0x00, 0x01, 0x00, 0x02, 0x00, 0x07,
                                       0x80, 0xC0, 0x80, 0x01, 0x08, 0x00, 0x00, 0x00,
                                       0x02, 0x01, 0x00, 0x00, 0x96, 0x44, 0xDA, 0x9D};
    sightline_world *world = create_world(16, 8);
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
    case 3: assert_ok(sightline_world_step(world)); return snapshot_of(world, 0);
    case 4: assert_ok(sightline_team_explore_all(world, 0)); break;
    case 5: assert_ok(sightline_actor_move(world, actors[0], (sightline_point){8, 8})); break;
    case 6: assert_ok(sightline_actor_remove(world, actors[1])); break;
    default: assert_ok(sightline_team_forget(world, 0)); break;
    }
    assert_ok(sightline_world_step(world));
    return packet_of(world, 0);
}

static void stored_packets_of_format_1_still_open_and_are_still_written(void **state)
{
    (void)state;
    FILE *file = fopen(STORED, "rb");
    assert_non_null(file);
    sightline_world *world = create_world(WIDTH, HEIGHT);
    sightline_view *view = view_for(world, 0);
    sightline_actor actors[3] = {{0}};
    for (int turn = 0; turn < STORED_PACKETS; turn++) {
        packet written = play_stored_game(world, actors, turn);
        uint8_t size[2];
        assert_int_equal(fread(size, 1, 2, file), 2);
        packet stored = {zeroed(BUFFER_SIZE, 1), size[0] + 256U * size[1]};
        assert_in_range(stored.size, 1, BUFFER_SIZE);
        assert_int_equal(fread(stored.bytes, 1, stored.size, file), stored.size);
        assert_ok(sightline_view_apply(view, stored.bytes, stored.size));
        assert_view_is_the_servers(view, world, 0);
        assert_same_packets(written, stored);
    }
    assert_int_equal(fgetc(file), EOF);
    fclose(file);
    sightline_view_destroy(view);
    sightline_world_destroy(world);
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
    enum { COUNT = 30, ACROSS = SIGHTLINE_MAX_SIDE / 8 };
    rng random = rng_for_test(1);
    for (int attempt = 0; attempt < 2000; attempt++) {
        sightline_cell_delta patches[COUNT];
        uint8_t fast[BUFFER_SIZE];
        uint8_t reference[BUFFER_SIZE] = {COUNT};
        uint8_t *end = reference + 1;
        for (uint32_t i = 0, next = 0; i < COUNT; i++) {
            uint32_t gap = rng_below(&random, 1U << rng_below(&random, i == 0 ? 22 : 16));
            uint64_t cells = random_patch(&random);
            uint64_t shown = cells & rng_next(&random);
            next += gap;
            patches[i] = (sightline_cell_delta){(int32_t)(next % ACROSS * 8),
                                                (int32_t)(next / ACROSS * 8), shown, cells ^ shown};
            next++;
            end = write_reference_patch(end, gap, cells);
        }
        sightline_deltas deltas = {.cells = patches, .cell_count = COUNT};
        assert_int_equal(sl_write_changed_patches(fast, &deltas, SIGHTLINE_MAX_SIDE) - fast,
                         end - reference);
        assert_memory_equal(fast, reference, (size_t)(end - reference));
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
        cmocka_unit_test(stored_packets_of_format_1_still_open_and_are_still_written),
        cmocka_unit_test(patches_of_any_shape_equal_the_reference_encoding),
        cmocka_unit_test(the_checksum_is_xxh64),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
