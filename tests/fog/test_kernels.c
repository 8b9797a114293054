/* The fog's kernels of each instruction set, the plain ones included, against the same plain
 * integers. So each equals its twin. */
#include "fog/coverage/kernels.h"
#include "fog/reference_tile.h"
#include "support/testing.h"

#include <stdlib.h>

/* The grid is 2 x 2 tiles. */
enum { GRID = 2 * TILE_SIDE, TILES = 4 };

typedef void property(sightline_simd simd, rng *random);

static void hold_for_each_set(property *test, uint64_t seed, int rounds)
{
    rng first = rng_for_test(seed);
    for (sightline_simd simd = SIGHTLINE_SIMD_SCALAR; simd <= SIGHTLINE_SIMD_NEON; simd++) {
        rng random = first;
        for (int i = 0; sightline_simd_available(simd) && i < rounds; i++) {
            test(simd, &random);
        }
    }
}

/* Cut to the grid. Its words have no slack, so that a sanitizer sees a read past them. */
static sl_footprint random_footprint(rng *random, int32_t x, int32_t y, int32_t radius)
{
    uint32_t side = 2 * (uint32_t)radius + 1;
    sl_footprint made = {zeroed(sl_footprint_words(side), sizeof(uint32_t)),
                         (int16_t)x,
                         (int16_t)y,
                         (uint16_t)side,
                         7,
                         0,
                         0};
    for (uint32_t row = 0; row < side; row++) {
        uint32_t bits = random_bits(random);
        for (uint32_t column = 0; column < side; column++) {
            bool inside =
                (uint32_t)(x - radius) + column < GRID && (uint32_t)(y - radius) + row < GRID;
            made.words[column / 32 * side + row] |= (inside & bits >> column % 31) << column % 32;
        }
    }
    return made;
}

static sl_footprint random_neighbour(rng *random, const sl_footprint *of, int32_t radius)
{
    int32_t far = rng_percent(random, 70) ? 1 : 8;
    int32_t x = sl_min_i32(abs(of->x + rng_between(random, -far, far)), GRID - 1);
    int32_t y = sl_min_i32(abs(of->y + rng_between(random, -far, far)), GRID - 1);
    return random_footprint(random, x, y, radius);
}

static sl_footprint footprint_anywhere(rng *random, int32_t most_radius)
{
    int32_t x = rng_between(random, 0, GRID - 1);
    int32_t y = rng_between(random, 0, GRID - 1);
    return random_footprint(random, x, y, rng_between(random, 0, most_radius));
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
    sl_block_delta *changes = zeroed(sl_changes_bound(side), sizeof *changes);
    counted_tile *sums = zeroed(TILES, sizeof *sums);
    size_t count = sl_diff_kernel_for(simd)(before, after, changes);
    for (const sl_block_delta *change = changes; change < changes + count; change++) {
        assert_in_range(change->column, 0, GRID / SL_BLOCK_WIDTH - 1);
        assert_in_range(change->row, 0, GRID / SL_BLOCK_ROWS - 1);
        assert_int_equal(change->team_sense, after->team_sense);
        assert_memory_not_equal(change->cells, (uint32_t[SL_BLOCK_ROWS]){0}, sizeof change->cells);
        tile_expect(&sums[change->row / 8 * 2 + change->column / 2], change);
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
    free(changes);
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
    hold_for_each_set(diff_once, 1, 100);
}

/* One below a carry out of some digit, or on it. */
static int32_t count_at_a_brink(rng *random, uint32_t digits)
{
    int32_t brink = 1 << SL_GROUP_PLANES * (1 + rng_below(random, digits));
    return brink - rng_between(random, 0, 1);
}

static void count_once(sightline_simd simd, rng *random)
{
    enum { BATCH = 14 };
    sl_memory memory = unlimited_memory();
    counted_tile counted;
    tile_open(&counted, &memory, count_at_a_brink(random, SL_PLANE_GROUPS - 1));
    sl_block_delta changes[BATCH];
    const sl_block_delta *batch[BATCH];
    for (size_t i = 0; i < BATCH; i++) {
        changes[i] =
            (sl_block_delta){.tile = counted.tile, .column = (uint16_t)rng_below(random, 9)};
        changes[i].row = (uint16_t)rng_below(random, 20);
        for (size_t row = 0; row < SL_BLOCK_ROWS; row++) {
            changes[i].cells[row] = random_bits(random);
            changes[i].down[row] = random_bits(random);
        }
        batch[i] = &changes[i];
        tile_expect(&counted, &changes[i]);
    }
    assert_ok(sl_fog_kernels_for(simd).count(batch, BATCH, &memory));
    assert_tile_counts(&counted);
    tile_close(&counted, &memory);
}

static void counting_carries_and_borrows_through_every_digit(void **state)
{
    (void)state;
    hold_for_each_set(count_once, 2, 40);
}

/* Whether the move has the shape that kernels.h asks for. */
static bool lay_slide(sl_slide *move, const counted_tile tiles[TILES])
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

static bool try_slide(sl_fog_kernels kernels, counted_tile tiles[TILES], sl_memory *memory,
                      rng *random)
{
    sl_footprint before = footprint_anywhere(random, SL_SLIDE_STRIPS * 16 - 1);
    sl_footprint after = random_neighbour(random, &before, before.side / 2);
    sl_slide move = {.before = &before, .after = &after};
    bool slides = lay_slide(&move, tiles);
    if (slides) {
        assert_ok(kernels.slide(&move, memory));
        for (int32_t i = 0; i < GRID * GRID; i++) {
            int32_t x = i % GRID;
            int32_t y = i / GRID;
            tiles[y / 64 * 2 + x / 64].counts[y % 64][x % 64] += difference(&before, &after, x, y);
        }
    }
    free(before.words);
    free(after.words);
    return slides;
}

static void slide_once(sightline_simd simd, rng *random)
{
    sl_fog_kernels kernels = sl_fog_kernels_for(simd);
    if (kernels.slide == NULL) {
        return;
    }
    sl_memory memory = unlimited_memory();
    counted_tile *tiles = zeroed(TILES, sizeof *tiles);
    for (size_t i = 0; i < TILES; i++) {
        tile_open(&tiles[i], &memory, count_at_a_brink(random, 3));
    }
    for (int slides = 0; slides < 12;) {
        slides += try_slide(kernels, tiles, &memory, random);
    }
    for (size_t i = 0; i < TILES; i++) {
        assert_tile_counts(&tiles[i]);
        tile_close(&tiles[i], &memory);
    }
    free(tiles);
}

static void a_slide_counts_the_cells_that_differ(void **state)
{
    (void)state;
    bool any = false;
    for (sightline_simd simd = SIGHTLINE_SIMD_SCALAR; simd <= SIGHTLINE_SIMD_NEON; simd++) {
        any |= sightline_simd_available(simd) && sl_fog_kernels_for(simd).slide != NULL;
    }
    if (!any) {
        skip();
    }
    hold_for_each_set(slide_once, 3, 25);
}

static void light_once(sightline_simd simd, rng *random)
{
    const uint64_t untouched = 0x0123456789ABCDEF;
    sl_memory memory = unlimited_memory();
    counted_tile counted;
    tile_open(&counted, &memory, 0);
    uint32_t planes = SL_GROUP_PLANES * (1 + rng_below(random, SL_PLANE_GROUPS));
    uint64_t expected[SL_TILE_PATCHES] = {0};
    for (int32_t i = 0; i < TILE_SIDE * TILE_SIDE; i++) {
        int32_t x = i % TILE_SIDE;
        int32_t y = i / TILE_SIDE;
        if (rng_percent(random, 40)) {
            tile_set(&counted, &memory, x, y, 1 << rng_below(random, planes));
            expected[y / 8 * 8 + x / 8] |= UINT64_C(1) << (y % 8 * 8 + x % 8);
        }
    }
    uint32_t blocks = random_bits(random) % (1U << SL_TILE_BLOCKS);
    uint64_t patches[SL_TILE_PATCHES];
    for (size_t i = 0; i < SL_TILE_PATCHES; i++) {
        patches[i] = untouched;
        expected[i] = blocks >> i / SL_BLOCK_PATCHES & 1 ? expected[i] : untouched;
    }
    sl_fog_kernels_for(simd).light(counted.tile, blocks, patches);
    assert_memory_equal(patches, expected, sizeof patches);
    tile_close(&counted, &memory);
}

static void a_bit_in_any_plane_lights_a_cell_of_a_touched_block(void **state)
{
    (void)state;
    hold_for_each_set(light_once, 4, 60);
}

static void draw_once(sightline_simd simd, rng *random)
{
    enum { COUNT = 3, MOST_RADIUS = 70, MARGIN = 96, SPAN = GRID + 2 * MARGIN };
    enum { STRIDE = SPAN + SL_BLOCK_ROWS, STRIPS = SPAN / SL_BLOCK_WIDTH + 1 };
    alignas(SL_CACHE_LINE) uint32_t words[STRIPS][STRIDE] = {{0}};
    uint32_t expected[STRIPS][STRIDE] = {{0}};
    sl_footprint footprints[COUNT];
    for (sl_footprint *made = footprints; made < footprints + COUNT; made++) {
        *made = footprint_anywhere(random, rng_percent(random, 50) ? 20 : MOST_RADIUS);
        for (int32_t i = 0; i < made->side * made->side; i++) {
            int32_t x = sl_footprint_left(made) + i % made->side;
            int32_t y = sl_footprint_top(made) + i / made->side;
            expected[(x + MARGIN) / 32][y + MARGIN] |= (uint32_t)sl_footprint_has(made, x, y)
                                                       << (x & 31);
        }
    }
    sl_canvas_bits bits = {words[0], STRIDE, -MARGIN, -MARGIN};
    sl_fog_kernels_for(simd).draw(&bits, footprints, COUNT);
    assert_memory_equal(words, expected, sizeof words);
    for (size_t i = 0; i < COUNT; i++) {
        free(footprints[i].words);
    }
}

static void drawing_sets_just_the_cells_of_the_footprints(void **state)
{
    (void)state;
    hold_for_each_set(draw_once, 6, 60);
}

static void develop_once(sightline_simd simd, rng *random)
{
    alignas(SL_CACHE_LINE) sl_drawing drawing = {{{0}}, {{0}}};
    uint64_t expected[SL_TILE_PATCHES] = {0};
    for (int32_t i = 0; i < TILE_SIDE * TILE_SIDE; i++) {
        int32_t x = i % TILE_SIDE;
        int32_t y = i / TILE_SIDE;
        if (rng_percent(random, 40)) {
            drawing.own[y / 8 * 2 + x / 32][y % 8] |= 1U << x % 32;
            expected[y / 8 * 8 + x / 8] |= UINT64_C(1) << (y % 8 * 8 + x % 8);
        }
    }
    uint64_t patches[SL_TILE_PATCHES];
    sl_fog_kernels_for(simd).develop(&drawing, patches);
    assert_memory_equal(patches, expected, sizeof patches);
    assert_memory_equal(&drawing, &(sl_drawing){0}, sizeof drawing);
}

static void a_drawing_becomes_patches_and_is_left_empty(void **state)
{
    (void)state;
    hold_for_each_set(develop_once, 7, 10);
}

static void who_once(sightline_simd simd, rng *random)
{
    uint64_t cells = UINT64_C(1) << rng_below(random, 64);
    cells |= rng_percent(random, 50) ? rng_next(random) : 0;
    uint32_t expected = rng_below(random, 1U << SL_COVERAGE_TEAMS);
    uint64_t teams[SL_COVERAGE_TEAMS];
    for (size_t i = 0; i < SL_COVERAGE_TEAMS; i++) {
        teams[i] = rng_next(random) & ~cells;
        while ((expected >> i & 1) != 0 && (teams[i] & cells) == 0) {
            teams[i] |= UINT64_C(1) << rng_below(random, 64);
        }
    }
    assert_int_equal(sl_fog_kernels_for(simd).who(teams, cells), expected);
}

static void one_lit_cell_is_enough_to_name_a_team(void **state)
{
    (void)state;
    hold_for_each_set(who_once, 5, 2000);
}

static void who_each_once(sightline_simd simd, rng *random)
{
    enum { SPOTS = 20 };
    sl_coverage lit;
    for (size_t i = 0; i < (size_t)SL_TILE_PATCHES * SL_COVERAGE_TEAMS; i++) {
        lit.patches[i / SL_COVERAGE_TEAMS][i % SL_COVERAGE_TEAMS] = rng_next(random);
    }
    sl_coverage *groups[] = {NULL, &lit};
    uint32_t shift = SL_COVERAGE_TEAMS * rng_below(random, 64 / SL_COVERAGE_TEAMS);
    sl_spot spots[SPOTS];
    uint64_t teams[SPOTS];
    uint64_t expected[SPOTS];
    for (size_t i = 0; i < SPOTS; i++) {
        spots[i].lit = rng_below(random, 2);
        spots[i].patch = (uint16_t)rng_below(random, SL_TILE_PATCHES);
        spots[i].bit = (uint16_t)rng_below(random, 64);
        teams[i] = expected[i] = sl_bit(rng_below(random, 64));
        for (uint32_t team = 0; groups[spots[i].lit] && team < SL_COVERAGE_TEAMS; team++) {
            expected[i] |= (lit.patches[spots[i].patch][team] >> spots[i].bit & 1)
                           << (shift + team);
        }
    }
    sl_fog_kernels_for(simd).who_each(groups, spots, SPOTS, shift, teams);
    assert_memory_equal(teams, expected, sizeof teams);
}

static void each_spot_gains_the_teams_that_have_lit_it(void **state)
{
    (void)state;
    hold_for_each_set(who_each_once, 8, 50);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_diff_lists_just_the_cells_that_differ),
        cmocka_unit_test(counting_carries_and_borrows_through_every_digit),
        cmocka_unit_test(a_slide_counts_the_cells_that_differ),
        cmocka_unit_test(a_bit_in_any_plane_lights_a_cell_of_a_touched_block),
        cmocka_unit_test(drawing_sets_just_the_cells_of_the_footprints),
        cmocka_unit_test(a_drawing_becomes_patches_and_is_left_empty),
        cmocka_unit_test(one_lit_cell_is_enough_to_name_a_team),
        cmocka_unit_test(each_spot_gains_the_teams_that_have_lit_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
