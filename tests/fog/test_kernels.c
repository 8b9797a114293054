/* Compares the fog's kernels of every instruction set, the scalar ones included, with the same
 * cell-by-cell reference. So all versions of a kernel are equal to each other too. */
#include "fog/coverage/kernels.h"
#include "fog/reference_tile.h"
#include "support/testing.h"

#include <stdlib.h>

/* The grid is 2 x 2 tiles. */
enum { GRID = 2 * SL_TILE_SIDE, TILES = 4 };

typedef void property(sightline_simd simd, rng *random);

static void check_each_instruction_set(property *test, uint64_t seed, int trials)
{
    rng first = rng_for_test(seed);
    for (sightline_simd simd = SIGHTLINE_SIMD_SCALAR; simd <= SIGHTLINE_SIMD_NEON; simd++) {
        rng random = first;
        for (int i = 0; sightline_simd_available(simd) && i < trials; i++) {
            test(simd, &random);
        }
    }
}

/* Returns random bits, clipped to the grid. The caller frees the words, which have no padding, so
 * that a sanitizer sees a read past them. */
static sl_footprint random_footprint(rng *random, int32_t x, int32_t y, int32_t radius)
{
    uint32_t side = 2 * (uint32_t)radius + 1;
    sl_footprint footprint = {.words = zeroed(sl_footprint_words(side), sizeof(uint32_t)),
                              .x = (int16_t)x,
                              .y = (int16_t)y,
                              .side = (uint16_t)side,
                              .counters_id = 7};
    for (uint32_t row = 0; row < side; row++) {
        uint32_t bits = random_bits(random);
        for (uint32_t column = 0; column < side; column++) {
            bool inside =
                (uint32_t)(x - radius) + column < GRID && (uint32_t)(y - radius) + row < GRID;
            footprint.words[column / 32 * side + row] |= (inside & bits >> column % 31)
                                                         << column % 32;
        }
    }
    return footprint;
}

static sl_footprint random_neighbour(rng *random, const sl_footprint *other, int32_t radius)
{
    int32_t max_step = rng_percent(random, 70) ? 1 : 8;
    int32_t x = sl_min_i32(abs(other->x + rng_between(random, -max_step, max_step)), GRID - 1);
    int32_t y = sl_min_i32(abs(other->y + rng_between(random, -max_step, max_step)), GRID - 1);
    return random_footprint(random, x, y, radius);
}

static sl_footprint footprint_anywhere(rng *random, int32_t max_radius)
{
    int32_t x = rng_between(random, 0, GRID - 1);
    int32_t y = rng_between(random, 0, GRID - 1);
    return random_footprint(random, x, y, rng_between(random, 0, max_radius));
}

static int32_t difference(const sl_footprint *before, const sl_footprint *after, int32_t x,
                          int32_t y)
{
    return sl_footprint_has(after, x, y) - sl_footprint_has(before, x, y);
}

static void assert_diff(sightline_simd simd, const sl_footprint *before, const sl_footprint *after)
{
    uint32_t side = sl_max_u32(before->side, after->side) +
                    (uint32_t)sl_max_i32(abs(before->x - after->x), abs(before->y - after->y));
    sl_block_delta *deltas = zeroed(sl_max_block_deltas(side), sizeof *deltas);
    reference_tile *sums = zeroed(TILES, sizeof *sums);
    size_t count = sl_fog_kernels_for(simd).diff(before, after, deltas);
    for (const sl_block_delta *delta = deltas; delta < deltas + count; delta++) {
        assert_in_range(delta->column, 0, GRID / SL_BLOCK_WIDTH - 1);
        assert_in_range(delta->row, 0, GRID / SL_BLOCK_ROWS - 1);
        assert_int_equal(delta->counters_id, after->counters_id);
        assert_memory_not_equal(delta->cells, (uint32_t[SL_BLOCK_ROWS]){0}, sizeof delta->cells);
        reference_tile_apply(&sums[delta->row / 8 * 2 + delta->column / 2], delta);
    }
    for (int32_t i = 0; i < GRID * GRID; i++) {
        int32_t x = i % GRID;
        int32_t y = i / GRID;
        if (sums[y / 64 * 2 + x / 64].counts[y % 64][x % 64] != difference(before, after, x, y)) {
            fail_msg("set %d, sides %d and %d: cell (%d, %d)", simd, before->side, after->side, x,
                     y);
        }
    }
    free(sums);
    free(deltas);
}

static void diff_once(sightline_simd simd, rng *random)
{
    sl_footprint before = footprint_anywhere(random, 70);
    int32_t radius = rng_percent(random, 60) ? before.side / 2 : rng_between(random, 0, 70);
    sl_footprint after = random_neighbour(random, &before, radius);
    sl_footprint empty = before;
    empty.side = 0;
    assert_diff(simd, &before, &after);
    assert_diff(simd, &before, &empty);
    assert_diff(simd, &empty, &before);
    free(before.words);
    free(after.words);
}

static void a_diff_lists_just_the_cells_that_differ(void **state)
{
    (void)state;
    check_each_instruction_set(diff_once, 1, 100);
}

/* Returns the first count that needs another plane group, or the count just below it. */
static int32_t count_next_to_a_carry(rng *random, uint32_t plane_groups)
{
    int32_t carry_value = 1 << SL_GROUP_PLANES * (1 + rng_below(random, plane_groups));
    return carry_value - rng_between(random, 0, 1);
}

static void count_once(sightline_simd simd, rng *random)
{
    enum { BATCH = 14 };
    sl_memory memory = unlimited_memory();
    reference_tile reference;
    reference_tile_create(&reference, &memory, count_next_to_a_carry(random, SL_PLANE_GROUPS - 1));
    sl_block_delta deltas[BATCH];
    const sl_block_delta *batch[BATCH];
    for (size_t i = 0; i < BATCH; i++) {
        deltas[i] =
            (sl_block_delta){.tile = reference.tile, .column = (uint16_t)rng_below(random, 9)};
        deltas[i].row = (uint16_t)rng_below(random, 20);
        for (size_t row = 0; row < SL_BLOCK_ROWS; row++) {
            deltas[i].cells[row] = random_bits(random);
            deltas[i].subtract[row] = random_bits(random);
        }
        batch[i] = &deltas[i];
        reference_tile_apply(&reference, &deltas[i]);
    }
    assert_ok(sl_fog_kernels_for(simd).count(batch, BATCH, &memory));
    assert_tile_counts(&reference);
    reference_tile_destroy(&reference, &memory);
}

static void counting_carries_and_borrows_through_every_plane_group(void **state)
{
    (void)state;
    check_each_instruction_set(count_once, 2, 40);
}

/* Completes the move, and returns whether it has the shape that sl_short_move requires. */
static bool plan_short_move(sl_short_move *move, const reference_tile tiles[TILES])
{
    sightline_rect blocks = sl_blocks_around(move->before, move->after);
    blocks.x1 = sl_min_i32(blocks.x1, GRID / SL_BLOCK_WIDTH - 1);
    blocks.y1 = sl_min_i32(blocks.y1, GRID / SL_BLOCK_ROWS - 1);
    move->blocks = blocks;
    for (int32_t corner = 0; corner < 4; corner++) {
        int32_t row = (corner / 2 ? blocks.y1 : blocks.y0) / 8;
        int32_t column = (corner % 2 ? blocks.x1 : blocks.x0) / 2;
        move->tiles[corner / 2][corner % 2] = tiles[row * 2 + column].tile;
    }
    int32_t edge = blocks.x0 * SL_BLOCK_WIDTH;
    return (uint32_t)(sl_footprint_left(move->before) - edge) <= SL_BLOCK_WIDTH &&
           (uint32_t)(sl_footprint_left(move->after) - edge) <= SL_BLOCK_WIDTH &&
           (uint32_t)(blocks.x1 - blocks.x0 + 1) >= sl_footprint_strips(move->after->side);
}

static bool try_short_move(sl_fog_kernels kernels, reference_tile tiles[TILES], sl_memory *memory,
                           rng *random)
{
    sl_footprint before = footprint_anywhere(random, SL_SHORT_MOVE_STRIPS * 16 - 1);
    sl_footprint after = random_neighbour(random, &before, before.side / 2);
    sl_short_move move = {.before = &before, .after = &after};
    bool is_short = plan_short_move(&move, tiles);
    if (is_short) {
        assert_ok(kernels.count_short_move(&move, memory));
        for (int32_t i = 0; i < GRID * GRID; i++) {
            int32_t x = i % GRID;
            int32_t y = i / GRID;
            tiles[y / 64 * 2 + x / 64].counts[y % 64][x % 64] += difference(&before, &after, x, y);
        }
    }
    free(before.words);
    free(after.words);
    return is_short;
}

static void short_move_once(sightline_simd simd, rng *random)
{
    sl_fog_kernels kernels = sl_fog_kernels_for(simd);
    if (kernels.count_short_move == NULL) {
        return;
    }
    sl_memory memory = unlimited_memory();
    reference_tile *tiles = zeroed(TILES, sizeof *tiles);
    for (size_t i = 0; i < TILES; i++) {
        reference_tile_create(&tiles[i], &memory, count_next_to_a_carry(random, 3));
    }
    for (int moves = 0; moves < 12;) {
        moves += try_short_move(kernels, tiles, &memory, random);
    }
    for (size_t i = 0; i < TILES; i++) {
        assert_tile_counts(&tiles[i]);
        reference_tile_destroy(&tiles[i], &memory);
    }
    free(tiles);
}

static void a_short_move_counts_the_cells_that_differ(void **state)
{
    (void)state;
    bool any = false;
    for (sightline_simd simd = SIGHTLINE_SIMD_SCALAR; simd <= SIGHTLINE_SIMD_NEON; simd++) {
        any |= sightline_simd_available(simd) && sl_fog_kernels_for(simd).count_short_move != NULL;
    }
    if (!any) {
        skip();
    }
    check_each_instruction_set(short_move_once, 3, 25);
}

static void resolve_counters_once(sightline_simd simd, rng *random)
{
    const uint64_t untouched = 0x0123456789ABCDEF;
    sl_memory memory = unlimited_memory();
    reference_tile reference;
    reference_tile_create(&reference, &memory, 0);
    uint32_t planes = SL_GROUP_PLANES * (1 + rng_below(random, SL_PLANE_GROUPS));
    uint64_t expected[SL_TILE_PATCHES] = {0};
    for (int32_t i = 0; i < SL_TILE_SIDE * SL_TILE_SIDE; i++) {
        int32_t x = i % SL_TILE_SIDE;
        int32_t y = i / SL_TILE_SIDE;
        if (rng_percent(random, 40)) {
            reference_tile_set(&reference, &memory, x, y, 1 << rng_below(random, planes));
            expected[y / 8 * 8 + x / 8] |= UINT64_C(1) << (y % 8 * 8 + x % 8);
        }
    }
    uint32_t blocks = random_bits(random) % (1U << SL_TILE_BLOCKS);
    uint64_t patches[SL_TILE_PATCHES];
    for (size_t i = 0; i < SL_TILE_PATCHES; i++) {
        patches[i] = untouched;
        expected[i] = blocks >> i / SL_BLOCK_PATCHES & 1 ? expected[i] : untouched;
    }
    sl_fog_kernels_for(simd).resolve_counters(reference.tile, blocks, patches);
    assert_memory_equal(patches, expected, sizeof patches);
    reference_tile_destroy(&reference, &memory);
}

static void a_bit_in_any_plane_covers_a_cell_of_a_dirty_block(void **state)
{
    (void)state;
    check_each_instruction_set(resolve_counters_once, 4, 60);
}

static void draw_once(sightline_simd simd, rng *random)
{
    enum { COUNT = 3, MAX_RADIUS = 70, MARGIN = 96, SPAN = GRID + 2 * MARGIN };
    enum { STRIDE = SPAN + SL_BLOCK_ROWS, STRIPS = SPAN / SL_BLOCK_WIDTH + 1 };
    alignas(SL_CACHE_LINE) uint32_t words[STRIPS][STRIDE] = {{0}};
    uint32_t expected[STRIPS][STRIDE] = {{0}};
    sl_footprint footprints[COUNT];
    for (sl_footprint *footprint = footprints; footprint < footprints + COUNT; footprint++) {
        *footprint = footprint_anywhere(random, rng_percent(random, 50) ? 20 : MAX_RADIUS);
        for (int32_t i = 0; i < footprint->side * footprint->side; i++) {
            int32_t x = sl_footprint_left(footprint) + i % footprint->side;
            int32_t y = sl_footprint_top(footprint) + i / footprint->side;
            expected[(x + MARGIN) / 32][y + MARGIN] |= (uint32_t)sl_footprint_has(footprint, x, y)
                                                       << (x & 31);
        }
    }
    sl_strip_bitmap bitmap = {words[0], STRIDE, -MARGIN, -MARGIN};
    sl_fog_kernels_for(simd).draw(&bitmap, footprints, COUNT);
    assert_memory_equal(words, expected, sizeof words);
    for (size_t i = 0; i < COUNT; i++) {
        free(footprints[i].words);
    }
}

static void the_draw_kernel_sets_just_the_cells_of_the_footprints(void **state)
{
    (void)state;
    check_each_instruction_set(draw_once, 6, 60);
}

static void resolve_redrawn_once(sightline_simd simd, rng *random)
{
    alignas(SL_CACHE_LINE) sl_redrawn_cells redrawn = {{{0}}, {{0}}};
    uint64_t expected[SL_TILE_PATCHES] = {0};
    for (int32_t i = 0; i < SL_TILE_SIDE * SL_TILE_SIDE; i++) {
        int32_t x = i % SL_TILE_SIDE;
        int32_t y = i / SL_TILE_SIDE;
        if (rng_percent(random, 40)) {
            redrawn.by_owner[y / 8 * 2 + x / 32][y % 8] |= 1U << x % 32;
            expected[y / 8 * 8 + x / 8] |= UINT64_C(1) << (y % 8 * 8 + x % 8);
        }
    }
    uint64_t patches[SL_TILE_PATCHES];
    sl_fog_kernels_for(simd).resolve_redrawn(&redrawn, patches);
    assert_memory_equal(patches, expected, sizeof patches);
    assert_memory_equal(&redrawn, &(sl_redrawn_cells){0}, sizeof redrawn);
}

static void redrawn_cells_become_patches_and_are_zeroed(void **state)
{
    (void)state;
    check_each_instruction_set(resolve_redrawn_once, 7, 10);
}

static void covering_members_once(sightline_simd simd, rng *random)
{
    uint64_t cells = UINT64_C(1) << rng_below(random, 64);
    cells |= rng_percent(random, 50) ? rng_next(random) : 0;
    uint32_t expected = rng_below(random, 1U << SL_GROUP_MEMBERS);
    uint64_t teams[SL_GROUP_MEMBERS];
    for (size_t i = 0; i < SL_GROUP_MEMBERS; i++) {
        teams[i] = rng_next(random) & ~cells;
        while ((expected >> i & 1) != 0 && (teams[i] & cells) == 0) {
            teams[i] |= UINT64_C(1) << rng_below(random, 64);
        }
    }
    uint8_t members[2];
    sl_fog_kernels_for(simd).covering_members((sl_coverage_probe[]){{teams, 0}, {teams, cells}}, 2,
                                              members);
    assert_int_equal(members[0], 0);
    assert_int_equal(members[1], expected);
}

static void one_covered_cell_is_enough_to_name_a_coalition(void **state)
{
    (void)state;
    check_each_instruction_set(covering_members_once, 5, 2000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_diff_lists_just_the_cells_that_differ),
        cmocka_unit_test(counting_carries_and_borrows_through_every_plane_group),
        cmocka_unit_test(a_short_move_counts_the_cells_that_differ),
        cmocka_unit_test(a_bit_in_any_plane_covers_a_cell_of_a_dirty_block),
        cmocka_unit_test(the_draw_kernel_sets_just_the_cells_of_the_footprints),
        cmocka_unit_test(redrawn_cells_become_patches_and_are_zeroed),
        cmocka_unit_test(one_covered_cell_is_enough_to_name_a_coalition),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
