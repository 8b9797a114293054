/* Builds terrains for tests, and compares the fast paths of src/fov with its reference. */
#include "support/terrain_fixture.h"

#include "base/bitset.h"
#include "fov/explain.h"
#include "terrain/coarse.h"

#include <stdlib.h>
#include <string.h>

void terrain_fixture_open(terrain_fixture *fixture, sightline_map_options options)
{
    sightline_map *map = NULL;
    options.allocator = counting_allocator_use(&fixture->counter);
    assert_ok(sightline_map_create(&options, &map));
    assert_ok(sl_memory_init(&fixture->memory, options.allocator, UINT64_MAX));
    assert_ok(sl_terrain_create(map, &fixture->memory, &fixture->fov.terrain));
    sightline_map_release(map);
    fixture->fov.model = SIGHTLINE_MODEL_LEVELS;
    fixture->fov.simd = SIGHTLINE_SIMD_SCALAR;
    fixture->width = (int32_t)options.width;
    fixture->height = (int32_t)options.height;
}

void terrain_fixture_close(terrain_fixture *fixture)
{
    sl_terrain_destroy(fixture->fov.terrain);
    assert_all_released(&fixture->counter);
}

bool apply_edit(terrain_fixture *fixture, sl_edit_kind kind, sightline_rect rect, uint16_t value)
{
    bool changed = false;
    assert_ok(sl_terrain_edit(fixture->fov.terrain, &(sl_edit){rect, kind, value}, &changed));
    return changed;
}

sightline_rect one_cell(int32_t x, int32_t y)
{
    return (sightline_rect){x, y, x, y};
}

sightline_rect random_map_rect(rng *random, const terrain_fixture *fixture, int32_t longest)
{
    sightline_rect rect;
    rect.x0 = rng_between(random, 0, fixture->width - 1);
    rect.y0 = rng_between(random, 0, fixture->height - 1);
    rect.x1 = rng_between(random, rect.x0, sl_min_i32(rect.x0 + longest, fixture->width) - 1);
    rect.y1 = rng_between(random, rect.y0, sl_min_i32(rect.y0 + longest, fixture->height) - 1);
    return rect;
}

sl_viewer viewer_at(int32_t x, int32_t y, int32_t reach)
{
    return (sl_viewer){
        .x = x, .y = y, .reach = reach, .inner_reach = SIGHTLINE_REACH_NONE, .eye = 1, .cone = 360};
}

/* Builds the footprint from sl_fov_explain, and checks each cell against the single ray on the
 * way. */
static size_t reference_footprint(const sl_fov_params *fov, const sl_viewer *viewer,
                                  const terrain_fixture *fixture, uint32_t *words)
{
    int32_t radius = sl_reach_radius(viewer->reach);
    int32_t left = viewer->x - radius;
    int32_t top = viewer->y - radius;
    int32_t side = 2 * radius + 1;
    int32_t right = sl_min_i32(left + side, sl_coarse_side(fixture->width, fov->coarseness));
    int32_t bottom = sl_min_i32(top + side, sl_coarse_side(fixture->height, fov->coarseness));
    size_t count = 0;
    for (int32_t y = sl_max_i32(top, 0); y < bottom; y++) {
        for (int32_t x = sl_max_i32(left, 0); x < right; x++) {
            bool seen = sl_fov_explain(fov, viewer, x, y).obstacle == SIGHTLINE_OBSTACLE_NONE;
            if (sl_fov_sees_cell(fov, viewer, x, y) != seen) {
                fail_msg("the ray from (%d, %d) to (%d, %d) is wrong", viewer->x, viewer->y, x, y);
            }
            words[(x - left) / 32 * side + y - top] |= (uint32_t)seen << (x - left) % 32;
            count += seen;
        }
    }
    return count;
}

/* The block has exactly that size, so that AddressSanitizer reports any access beyond it. */
#if defined(_WIN32)
#define allocate_cache_lines(size) _aligned_malloc(size, SL_CACHE_LINE)
#define free_cache_lines _aligned_free
#else
static void *allocate_cache_lines(size_t size)
{
    void *block = NULL;
    assert_int_equal(posix_memalign(&block, SL_CACHE_LINE, size), 0);
    return block;
}
#define free_cache_lines free
#endif

static void assert_footprint(const sl_fov_params *fov, const sl_viewer *viewer,
                             const uint32_t *expected, size_t count)
{
    int32_t radius = sl_reach_radius(viewer->reach);
    assert_ok(sl_fov_prepare(fov, radius));
    size_t size = sl_fov_scratch_bytes(fov, radius);
    void *scratch = allocate_cache_lines(size);
    uint32_t *words = zeroed(count + SL_FOV_PADDING_WORDS, sizeof *words);
    /* What an earlier call left in the buffers must not matter. */
    memset(scratch, viewer->x * 37 + viewer->y, size);
    memset(words, viewer->y * 37 + viewer->x, count * sizeof *words);
    sl_fov_compute(fov, viewer, scratch, words);
    for (size_t i = 0; i < count; i++) {
        if (words[i] != expected[i]) {
            fail_msg("model %d, simd %d, at (%d, %d), reach %d: word %zu is %08x, not %08x",
                     fov->model, fov->simd, viewer->x, viewer->y, viewer->reach, i, words[i],
                     expected[i]);
        }
    }
    free(words);
    free_cache_lines(scratch);
}

size_t assert_kernels_agree(const terrain_fixture *fixture, const sl_viewer *viewer)
{
    sl_fov_params fov = fixture->fov;
    size_t count = sl_footprint_words(2 * (uint32_t)sl_reach_radius(viewer->reach) + 1);
    uint32_t *expected = zeroed(count, sizeof *expected);
    assert_ok(sl_fov_prepare(&fov, 0));
    size_t seen = reference_footprint(&fov, viewer, fixture, expected);
    for (fov.simd = SIGHTLINE_SIMD_SCALAR; fov.simd <= SIGHTLINE_SIMD_NEON; fov.simd++) {
        if (sightline_simd_available(fov.simd)) {
            assert_footprint(&fov, viewer, expected, count);
        }
    }
    free(expected);
    return seen;
}
