/* Compares terrain edits, their roll back and the coarse grids with a reference made of simple
 * arrays. */
#include "support/terrain_fixture.h"

#include "base/bitset.h"
#include "terrain/terrain.h"

enum { WIDTH = 70, HEIGHT = 37, CELLS = WIDTH * HEIGHT, TOPS = 6, NO_BLOCKER = -1 };

typedef struct reference_terrain {
    uint8_t walls[CELLS];
    uint16_t heights[CELLS], tops[CELLS], brush[CELLS];
    uint8_t blockers[CELLS][TOPS]; /* This counts each cell's blockers by their top. */
    sl_edit bodies[400];
    uint32_t body_count;
} reference_terrain;

static bool replace(uint16_t *cell, uint16_t value)
{
    bool changed = *cell != value;
    *cell = value;
    return changed;
}

/* Returns the top of the cell's highest blocker if `rank` is 0, and of the next if it is 1. */
static int32_t blocker_top(const reference_terrain *reference, int32_t cell, int32_t rank)
{
    for (int32_t i = TOPS; i > 0; i--) {
        rank -= reference->blockers[cell][i % TOPS];
        if (rank < 0) {
            return i % TOPS;
        }
    }
    return NO_BLOCKER;
}

static bool edit_blockers(reference_terrain *reference, const sl_edit *edit, int32_t cell)
{
    int32_t highest = blocker_top(reference, cell, 0);
    int32_t second = blocker_top(reference, cell, 1);
    uint8_t *count = &reference->blockers[cell][edit->value];
    *count = (uint8_t)(edit->kind == SL_EDIT_BLOCK ? *count + 1 : *count - 1);
    return highest != blocker_top(reference, cell, 0) || second != blocker_top(reference, cell, 1);
}

static bool edit_reference_cell(reference_terrain *reference, const sl_edit *edit, int32_t cell)
{
    switch (edit->kind) {
    case SL_EDIT_HEIGHT: return replace(&reference->heights[cell], edit->value);
    case SL_EDIT_BRUSH: return replace(&reference->brush[cell], edit->value);
    case SL_EDIT_BLOCK:
    case SL_EDIT_UNBLOCK: return edit_blockers(reference, edit, cell);
    default: break;
    }
    bool wall = edit->kind == SL_EDIT_WALL;
    bool changed = reference->walls[cell] != wall;
    reference->walls[cell] = wall;
    return replace(&reference->tops[cell], wall ? edit->value : 0) || changed;
}

static bool edit_reference(reference_terrain *reference, const sl_edit *edit)
{
    bool changed = false;
    for (int32_t y = edit->rect.y0; y <= edit->rect.y1; y++) {
        for (int32_t x = edit->rect.x0; x <= edit->rect.x1; x++) {
            changed |= edit_reference_cell(reference, edit, y * WIDTH + x);
        }
    }
    return changed;
}

static sl_edit random_edit(rng *random, const terrain_fixture *fixture,
                           reference_terrain *reference)
{
    sl_edit edit = {.rect = random_map_rect(random, fixture, 40)};
    edit.kind = (sl_edit_kind)rng_below(random, SL_EDIT_UNBLOCK + 1);
    edit.value = (uint16_t)rng_below(random, 3);
    if (edit.kind == SL_EDIT_UNBLOCK && reference->body_count > 0) {
        uint32_t body = rng_below(random, reference->body_count--);
        edit.rect = reference->bodies[body].rect;
        edit.value = reference->bodies[body].value;
        reference->bodies[body] = reference->bodies[reference->body_count];
    } else if (edit.kind >= SL_EDIT_BLOCK) {
        edit.kind = SL_EDIT_BLOCK;
        edit.value = (uint16_t)rng_below(random, TOPS);
        reference->bodies[reference->body_count++] = edit;
    }
    return edit;
}

static void assert_coarse_cell(const sl_layers *coarse, const reference_terrain *reference,
                               int32_t size, int32_t remaining, int32_t top)
{
    uint32_t height = 0;
    bool wall = true;
    for (int32_t y = top; y < top + size && y < HEIGHT; y++) {
        for (int32_t x = remaining; x < remaining + size && x < WIDTH; x++) {
            height = sl_max_u32(height, reference->heights[y * WIDTH + x]);
            wall = wall && reference->walls[y * WIDTH + x] && reference->tops[y * WIDTH + x] == 0;
        }
    }
    assert_int_equal(sl_value_at(coarse, SL_VALUES_HEIGHT, remaining / size, top / size), height);
    assert_int_equal(sl_bit_at(coarse, SL_BITS_WALL, remaining / size, top / size), wall);
}

static void assert_same_blockers(const sl_terrain *terrain, const reference_terrain *reference,
                                 int32_t x, int32_t y)
{
    const sl_layers *layers = &terrain->layers;
    int32_t highest = sl_terrain_ground(terrain, x, y).blocked
                          ? sl_blockers_highest_top(&terrain->blockers, layers, x, y)
                          : NO_BLOCKER;
    int32_t second = sl_bit_at(layers, SL_BITS_BLOCKED_TWICE, x, y)
                         ? sl_blockers_second_top(&terrain->blockers, layers, x, y)
                         : NO_BLOCKER;
    assert_true(highest == blocker_top(reference, y * WIDTH + x, 0));
    assert_true(second == blocker_top(reference, y * WIDTH + x, 1));
}

static void assert_same(const sl_terrain *terrain, const reference_terrain *reference)
{
    for (int32_t cell = 0; cell < CELLS; cell++) {
        int32_t x = cell % WIDTH;
        int32_t y = cell / WIDTH;
        sightline_ground ground = sl_terrain_ground(terrain, x, y);
        sightline_ground base = sl_map_ground(terrain->map, x, y);
        assert_true(
            ground.wall == reference->walls[cell] && ground.wall_top == reference->tops[cell] &&
            ground.height == reference->heights[cell] && ground.brush == reference->brush[cell]);
        assert_same_blockers(terrain, reference, x, y);
        assert_true(sl_terrain_tile_is_edited(terrain, x, y) ||
                    (ground.wall == base.wall && ground.wall_top == base.wall_top &&
                     ground.height == base.height && ground.brush == base.brush));
        for (int32_t coarseness = 1; coarseness <= SIGHTLINE_MAX_COARSENESS; coarseness++) {
            if (terrain->coarse[coarseness] && (x | y) % (1 << coarseness) == 0) {
                assert_coarse_cell(terrain->coarse[coarseness], reference, 1 << coarseness, x, y);
            }
        }
    }
}

/* Makes some edits and builds a coarse grid. Returns false if the allocator refused. */
static bool try_frame(rng *random, terrain_fixture *fixture, reference_terrain *reference)
{
    for (int32_t remaining = rng_between(random, 1, 6); remaining > 0; remaining--) {
        sl_edit edit = random_edit(random, fixture, reference);
        bool changed = false;
        sightline_status status = sl_terrain_edit(fixture->fov.terrain, &edit, &changed);
        if (status != SIGHTLINE_OK) {
            assert_status(status, SIGHTLINE_ERROR_MEMORY);
            return false;
        }
        assert_int_equal(changed, edit_reference(reference, &edit));
    }
    fixture->fov.coarseness = rng_below(random, SIGHTLINE_MAX_COARSENESS + 1);
    return sl_fov_prepare(&fixture->fov, 5) == SIGHTLINE_OK;
}

static void play_frames(rng *random, bool blank)
{
    terrain_fixture fixture = {.width = WIDTH, .height = HEIGHT};
    reference_terrain reference = {0};
    for (int i = 0; !blank && i < 20; i++) {
        sightline_rect rect = random_map_rect(random, &fixture, 30);
        edit_reference(&reference, &(sl_edit){rect, (sl_edit_kind)(i % 4), (uint16_t)(i % 3)});
    }
    sightline_map_options options = sightline_map_defaults(WIDTH, HEIGHT);
    options.walls = reference.walls;
    options.heights = reference.heights;
    options.wall_tops = reference.tops;
    options.brush = reference.brush;
    terrain_fixture_open(&fixture, options);
    assert_int_equal(sl_map_is_blank(fixture.fov.terrain->map), blank);
    const reference_terrain original = reference;
    for (int frame = 0; frame < 20; frame++) {
        reference_terrain next = reference;
        counting_allocator_refuse(&fixture.counter, rng_below(random, 5), 1);
        if (try_frame(random, &fixture, &next) && rng_percent(random, 70)) {
            sl_terrain_commit(fixture.fov.terrain);
            reference = next;
        } else {
            sl_terrain_roll_back(fixture.fov.terrain);
        }
        if (frame % 4 == 0) {
            sl_terrain_trim(fixture.fov.terrain);
        }
        assert_same(fixture.fov.terrain, &reference);
    }
    sl_terrain *other = NULL;
    counting_allocator_refuse(&fixture.counter, 0, 0);
    assert_ok(sl_terrain_create(fixture.fov.terrain->map, &fixture.memory, &other));
    assert_same(other, &original);
    sl_terrain_destroy(other);
    terrain_fixture_close(&fixture);
}

static void edits_commit_or_roll_back_whole_and_never_change_the_map(void **state)
{
    (void)state;
    rng random = rng_for_test(1);
    for (int trial = 0; trial < 24; trial++) {
        play_frames(&random, trial % 2);
    }
}

static void a_cell_is_blocked_until_the_last_of_70000_blockers_leaves(void **state)
{
    (void)state;
    terrain_fixture fixture = {0};
    terrain_fixture_open(&fixture, sightline_map_defaults(8, 8));
    for (int i = 0; i < 70000; i++) {
        apply_edit(&fixture, SL_EDIT_BLOCK, one_cell(3, 4), 0);
    }
    for (int i = 0; i < 70000; i++) {
        assert_true(sl_terrain_ground(fixture.fov.terrain, 3, 4).blocked);
        apply_edit(&fixture, SL_EDIT_UNBLOCK, one_cell(3, 4), 0);
    }
    assert_false(sl_terrain_ground(fixture.fov.terrain, 3, 4).blocked);
    terrain_fixture_close(&fixture);
}

static void a_cell_keeps_its_two_highest_among_every_top(void **state)
{
    (void)state;
    /* Multiplying by an odd number permutes the 16-bit numbers, and leaves 0 in its place. */
    enum { ADDING_ORDER = 40503, REMOVING_ORDER = 25173 };
    terrain_fixture fixture = {0};
    terrain_fixture_open(&fixture, sightline_map_defaults(8, 8));
    const sl_terrain *terrain = fixture.fov.terrain;
    for (uint32_t i = 1; i <= UINT16_MAX; i++) {
        apply_edit(&fixture, SL_EDIT_BLOCK, one_cell(3, 4), (uint16_t)(i * ADDING_ORDER));
    }
    /* The odd tops leave in a scattered order, and then the even ones from the highest down. */
    for (uint32_t i = 1; i <= UINT16_MAX; i += 2) {
        apply_edit(&fixture, SL_EDIT_UNBLOCK, one_cell(3, 4), (uint16_t)(i * REMOVING_ORDER));
    }
    for (uint16_t top = UINT16_MAX - 1; top > 2; top -= 2) {
        assert_int_equal(sl_blockers_highest_top(&terrain->blockers, &terrain->layers, 3, 4), top);
        assert_int_equal(sl_blockers_second_top(&terrain->blockers, &terrain->layers, 3, 4),
                         top - 2);
        assert_true(apply_edit(&fixture, SL_EDIT_UNBLOCK, one_cell(3, 4), top));
    }
    assert_false(sl_bit_at(&terrain->layers, SL_BITS_BLOCKED_TWICE, 3, 4));
    terrain_fixture_close(&fixture);
}

static void tops_take_memory_only_where_blockers_stand(void **state)
{
    (void)state;
    terrain_fixture fixture = {0};
    terrain_fixture_open(&fixture, sightline_map_defaults(1024, 1024));
    sl_terrain *terrain = fixture.fov.terrain;
    apply_edit(&fixture, SL_EDIT_BLOCK, one_cell(500, 500), 0);
    assert_false(sl_blockers_have_tops(&terrain->blockers));
    uint64_t without_tops = fixture.memory.total;
    for (int32_t x = 0; x < 1024; x++) {
        apply_edit(&fixture, SL_EDIT_BLOCK, one_cell(x, x), 7);
        apply_edit(&fixture, SL_EDIT_UNBLOCK, one_cell(x, x), 7);
    }
    sl_terrain_commit(terrain);
    sl_terrain_trim(terrain);
    /* The blockers overlapped once, which needs a second bit layer. */
    uint64_t for_tops = fixture.memory.total - without_tops - sl_bit_layer_bytes(&terrain->layers);
    assert_in_range(for_tops, 1, 16384);
    terrain_fixture_close(&fixture);
}

static void the_largest_map_takes_no_memory_until_a_cell_changes(void **state)
{
    (void)state;
    enum { LAST = SIGHTLINE_MAX_SIDE - 1 };
    terrain_fixture fixture = {0};
    terrain_fixture_open(&fixture, sightline_map_defaults(SIGHTLINE_MAX_SIDE, SIGHTLINE_MAX_SIDE));
    assert_in_range(fixture.memory.total, 1, 512);
    assert_false(apply_edit(&fixture, SL_EDIT_CLEAR, (sightline_rect){0, 0, LAST, LAST}, 0));
    assert_false(apply_edit(&fixture, SL_EDIT_HEIGHT, (sightline_rect){0, 0, LAST, LAST}, 0));
    sl_viewer viewer = viewer_at(LAST, LAST, 25);
    assert_int_equal(assert_kernels_agree(&fixture, &viewer), 26);
    assert_in_range(fixture.counter.live_bytes, 1, 2048);
    terrain_fixture_close(&fixture);
}

static void edits_allocate_nothing_once_warm(void **state)
{
    (void)state;
    terrain_fixture fixture = {0};
    terrain_fixture_open(&fixture, sightline_map_defaults(300, 300));
    uint64_t warm = 0;
    for (uint16_t frame = 1; frame < 200; frame++) {
        sightline_rect rect = {frame, frame, frame + 3, frame + 3};
        assert_true(apply_edit(&fixture, SL_EDIT_HEIGHT, rect, frame));
        assert_true(apply_edit(&fixture, SL_EDIT_BLOCK, rect, 0));
        assert_true(apply_edit(&fixture, SL_EDIT_BLOCK, rect, 0));
        assert_true(apply_edit(&fixture, SL_EDIT_UNBLOCK, rect, 0));
        assert_true(apply_edit(&fixture, SL_EDIT_UNBLOCK, rect, 0));
        sl_terrain_commit(fixture.fov.terrain);
        warm = frame == 1 ? fixture.counter.calls : warm;
    }
    assert_int_equal(fixture.counter.calls, warm);
    terrain_fixture_close(&fixture);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edits_commit_or_roll_back_whole_and_never_change_the_map),
        cmocka_unit_test(a_cell_is_blocked_until_the_last_of_70000_blockers_leaves),
        cmocka_unit_test(a_cell_keeps_its_two_highest_among_every_top),
        cmocka_unit_test(tops_take_memory_only_where_blockers_stand),
        cmocka_unit_test(the_largest_map_takes_no_memory_until_a_cell_changes),
        cmocka_unit_test(edits_allocate_nothing_once_warm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
