/* Edits, their journal and the coarse grids, against plain arrays. */
#include "support/terrain_fixture.h"

#include "base/bitset.h"
#include "terrain/terrain_state.h"

enum { WIDTH = 70, HEIGHT = 37, CELLS = WIDTH * HEIGHT };

typedef struct plain_terrain {
    uint8_t walls[CELLS];
    uint16_t heights[CELLS], tops[CELLS], brush[CELLS];
    uint32_t blockers[CELLS];
    sightline_rect bodies[400];
    uint32_t body_count;
} plain_terrain;

static bool replace(uint16_t *cell, uint16_t value)
{
    bool changed = *cell != value;
    *cell = value;
    return changed;
}

static bool edit_plain_cell(plain_terrain *plain, const sl_edit *edit, int32_t cell)
{
    switch (edit->kind) {
    case SL_EDIT_HEIGHT: return replace(&plain->heights[cell], edit->value);
    case SL_EDIT_BRUSH: return replace(&plain->brush[cell], edit->value);
    case SL_EDIT_BLOCK: return ++plain->blockers[cell] <= 2;
    case SL_EDIT_UNBLOCK: return plain->blockers[cell]-- <= 2;
    default: break;
    }
    bool wall = edit->kind == SL_EDIT_WALL;
    bool changed = plain->walls[cell] != wall;
    plain->walls[cell] = wall;
    return replace(&plain->tops[cell], wall ? edit->value : 0) || changed;
}

static bool edit_plain(plain_terrain *plain, const sl_edit *edit)
{
    bool changed = false;
    for (int32_t y = edit->rect.y0; y <= edit->rect.y1; y++) {
        for (int32_t x = edit->rect.x0; x <= edit->rect.x1; x++) {
            changed |= edit_plain_cell(plain, edit, y * WIDTH + x);
        }
    }
    return changed;
}

static sl_edit random_edit(rng *random, const stage *scene, plain_terrain *plain)
{
    sl_edit edit = {.rect = random_rect(random, scene, 40)};
    edit.kind = (sl_edit_kind)rng_below(random, SL_EDIT_UNBLOCK + 1);
    edit.value = (uint16_t)rng_below(random, 3);
    if (edit.kind == SL_EDIT_UNBLOCK && plain->body_count > 0) {
        uint32_t body = rng_below(random, plain->body_count--);
        edit.rect = plain->bodies[body];
        plain->bodies[body] = plain->bodies[plain->body_count];
    } else if (edit.kind >= SL_EDIT_BLOCK) {
        edit.kind = SL_EDIT_BLOCK;
        plain->bodies[plain->body_count++] = edit.rect;
    }
    return edit;
}

static void assert_coarse_cell(const sl_layers *coarse, const plain_terrain *plain, int32_t size,
                               int32_t left, int32_t top)
{
    uint32_t height = 0;
    bool wall = true;
    for (int32_t y = top; y < top + size && y < HEIGHT; y++) {
        for (int32_t x = left; x < left + size && x < WIDTH; x++) {
            height = sl_max_u32(height, plain->heights[y * WIDTH + x]);
            wall = wall && plain->walls[y * WIDTH + x] && plain->tops[y * WIDTH + x] == 0;
        }
    }
    assert_int_equal(sl_value_at(coarse, SL_VALUES_HEIGHT, left / size, top / size), height);
    assert_int_equal(sl_bit_at(coarse, SL_BITS_WALL, left / size, top / size), wall);
}

static void assert_same(const sl_terrain *terrain, const plain_terrain *plain)
{
    for (int32_t cell = 0; cell < CELLS; cell++) {
        int32_t x = cell % WIDTH;
        int32_t y = cell / WIDTH;
        sightline_ground ground = sl_terrain_ground(terrain, x, y);
        sightline_ground base = sl_map_ground(sl_terrain_map(terrain), x, y);
        assert_true(ground.wall == plain->walls[cell] && ground.wall_top == plain->tops[cell] &&
                    ground.height == plain->heights[cell] && ground.brush == plain->brush[cell] &&
                    ground.blocked == (plain->blockers[cell] > 0));
        assert_true(sl_bit_at(&terrain->layers, SL_BITS_CROWDED, x, y) ==
                    (plain->blockers[cell] > 1));
        assert_true(sl_terrain_tile_is_edited(terrain, x, y) ||
                    (ground.wall == base.wall && ground.wall_top == base.wall_top &&
                     ground.height == base.height && ground.brush == base.brush));
        for (int32_t level = 1; level <= SIGHTLINE_MAX_COARSENESS; level++) {
            if (terrain->coarse[level] && (x | y) % (1 << level) == 0) {
                assert_coarse_cell(terrain->coarse[level], plain, 1 << level, x, y);
            }
        }
    }
}

/* Some edits and a coarse grid, until the allocator refuses. */
static bool try_frame(rng *random, stage *scene, plain_terrain *plain)
{
    for (int32_t left = rng_between(random, 1, 6); left > 0; left--) {
        sl_edit edit = random_edit(random, scene, plain);
        bool changed = false;
        sightline_status status = sl_terrain_edit(scene->fov.terrain, &edit, &changed);
        if (status != SIGHTLINE_OK) {
            assert_status(status, SIGHTLINE_ERROR_MEMORY);
            return false;
        }
        assert_int_equal(changed, edit_plain(plain, &edit));
    }
    scene->fov.coarseness = rng_below(random, SIGHTLINE_MAX_COARSENESS + 1);
    return sl_fov_prepare(&scene->fov, 5) == SIGHTLINE_OK;
}

static void play_frames(rng *random, bool blank)
{
    stage scene = {.width = WIDTH, .height = HEIGHT};
    plain_terrain plain = {0};
    for (int i = 0; !blank && i < 20; i++) {
        sightline_rect rect = random_rect(random, &scene, 30);
        edit_plain(&plain, &(sl_edit){rect, (sl_edit_kind)(i % 4), (uint16_t)(i % 3)});
    }
    sightline_map_options options = sightline_map_defaults(WIDTH, HEIGHT);
    options.walls = plain.walls;
    options.heights = plain.heights;
    options.wall_tops = plain.tops;
    options.brush = plain.brush;
    stage_open(&scene, options);
    assert_int_equal(sl_map_is_blank(sl_terrain_map(scene.fov.terrain)), blank);
    const plain_terrain first = plain;
    for (int frame = 0; frame < 20; frame++) {
        plain_terrain next = plain;
        counting_allocator_refuse(&scene.counter, rng_below(random, 5), 1);
        if (try_frame(random, &scene, &next) && rng_percent(random, 70)) {
            sl_terrain_commit(scene.fov.terrain);
            plain = next;
        } else {
            sl_terrain_roll_back(scene.fov.terrain);
        }
        assert_same(scene.fov.terrain, &plain);
    }
    sl_terrain *other = NULL;
    counting_allocator_refuse(&scene.counter, 0, 0);
    assert_ok(sl_terrain_create(sl_terrain_map(scene.fov.terrain), &scene.memory, &other));
    assert_same(other, &first);
    sl_terrain_destroy(other);
    stage_close(&scene);
}

static void edits_are_kept_or_undone_whole_and_leave_the_map_alone(void **state)
{
    (void)state;
    rng random = rng_for_test(1);
    for (int round = 0; round < 24; round++) {
        play_frames(&random, round % 2);
    }
}

static void a_cell_is_blocked_until_the_last_of_70000_leaves(void **state)
{
    (void)state;
    stage scene = {0};
    stage_open(&scene, sightline_map_defaults(8, 8));
    for (int i = 0; i < 70000; i++) {
        stage_edit(&scene, SL_EDIT_BLOCK, one_cell(3, 4), 0);
    }
    for (int i = 0; i < 70000; i++) {
        assert_true(sl_terrain_ground(scene.fov.terrain, 3, 4).blocked);
        stage_edit(&scene, SL_EDIT_UNBLOCK, one_cell(3, 4), 0);
    }
    assert_false(sl_terrain_ground(scene.fov.terrain, 3, 4).blocked);
    stage_close(&scene);
}

static void the_largest_map_takes_no_memory_until_a_cell_changes(void **state)
{
    (void)state;
    enum { LAST = SIGHTLINE_MAX_SIDE - 1 };
    stage scene = {0};
    stage_open(&scene, sightline_map_defaults(SIGHTLINE_MAX_SIDE, SIGHTLINE_MAX_SIDE));
    assert_in_range(scene.memory.total, 1, 512);
    assert_false(stage_edit(&scene, SL_EDIT_CLEAR, (sightline_rect){0, 0, LAST, LAST}, 0));
    assert_false(stage_edit(&scene, SL_EDIT_HEIGHT, (sightline_rect){0, 0, LAST, LAST}, 0));
    sl_viewer viewer = viewer_at(LAST, LAST, 25);
    assert_int_equal(assert_kernels_agree(&scene, &viewer), 26);
    assert_in_range(scene.counter.live_bytes, 1, 2048);
    stage_close(&scene);
}

static void edits_allocate_nothing_once_warm(void **state)
{
    (void)state;
    stage scene = {0};
    stage_open(&scene, sightline_map_defaults(300, 300));
    uint64_t warm = 0;
    for (uint16_t frame = 1; frame < 200; frame++) {
        sightline_rect rect = {frame, frame, frame + 3, frame + 3};
        assert_true(stage_edit(&scene, SL_EDIT_HEIGHT, rect, frame));
        assert_true(stage_edit(&scene, SL_EDIT_BLOCK, rect, 0));
        assert_true(stage_edit(&scene, SL_EDIT_BLOCK, rect, 0));
        assert_true(stage_edit(&scene, SL_EDIT_UNBLOCK, rect, 0));
        assert_true(stage_edit(&scene, SL_EDIT_UNBLOCK, rect, 0));
        sl_terrain_commit(scene.fov.terrain);
        warm = frame == 1 ? scene.counter.calls : warm;
    }
    assert_int_equal(scene.counter.calls, warm);
    stage_close(&scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edits_are_kept_or_undone_whole_and_leave_the_map_alone),
        cmocka_unit_test(a_cell_is_blocked_until_the_last_of_70000_leaves),
        cmocka_unit_test(the_largest_map_takes_no_memory_until_a_cell_changes),
        cmocka_unit_test(edits_allocate_nothing_once_warm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
