/* These tests load damaged saves, and load with a wrong map or too little memory. */
#include <stdlib.h>
#include <string.h>

#include "save/golden_world.h"
#include "support/allocator.h"
#include "support/random.h"
#include "support/testing.h"

enum { FORMAT_AT = 8, FORMAT_END = 12 };

static int make_save(void **state)
{
    sightline_world *world = golden_world_create();
    save_bytes *save = zeroed(1, sizeof *save);
    *save = save_of(world);
    sightline_world_destroy(world);
    *state = save;
    return 0;
}

static int free_save(void **state)
{
    free(((save_bytes *)*state)->data);
    free(*state);
    return 0;
}

/* Returns the status of a load. A world that loads must also step, and pass its self-check. */
static sightline_status try_load(save_bytes save, sightline_world_options options)
{
    options.threads = 1;
    sightline_world *world = NULL;
    sightline_status status = sightline_world_load(save.data, save.size, &options, &world);
    assert_int_equal(world != NULL, status == SIGHTLINE_OK);
    if (world && options.allocator.allocate == NULL) {
        (void)sightline_world_step(world);
        assert_ok(sightline_world_check(world, NULL));
    }
    sightline_world_destroy(world);
    return status;
}

static void every_truncation_and_every_changed_byte_is_refused(void **state)
{
    save_bytes save = *(save_bytes *)*state;
    sightline_world_options options = sightline_world_defaults(0, 0);
    for (size_t i = 0; i < save.size; i++) {
        assert_status(try_load((save_bytes){save.data, i}, options), SIGHTLINE_ERROR_DAMAGED);
        save.data[i] ^= 0x10;
        assert_status(try_load(save, options), i >= FORMAT_AT && i < FORMAT_END
                                                   ? SIGHTLINE_ERROR_VERSION
                                                   : SIGHTLINE_ERROR_DAMAGED);
        save.data[i] ^= 0x10;
    }
    assert_ok(try_load(save, options));
    assert_status(try_load((save_bytes){NULL, 5}, options), SIGHTLINE_ERROR_ARGUMENT);
}

static void a_changed_byte_with_a_correct_checksum_is_refused_or_gives_a_valid_world(void **state)
{
    save_bytes save = *(save_bytes *)*state;
    rng random = rng_for_test(4200);
    save_bytes changed = {zeroed(save.size, 1), save.size};
    uint32_t refused = 0;
    for (int attempt = 0; attempt < 600; attempt++) {
        memcpy(changed.data, save.data, save.size);
        changed.data[FORMAT_END + rng_below(&random, (uint32_t)save.size - FORMAT_END)] =
            (uint8_t)rng_below(&random, 140);
        recompute_checksum(changed);
        sightline_status status = try_load(changed, sightline_world_defaults(0, 0));
        assert_true(status == SIGHTLINE_OK || status == SIGHTLINE_ERROR_DAMAGED ||
                    strstr(sightline_last_error(), "omits its map"));
        refused += status != SIGHTLINE_OK;
    }
    assert_in_range(refused, 50, 550);
    free(changed.data);
}

/* Variant 0 is the golden world's map. So is variant 1, whose differences have no meaning. */
static sightline_map *create_map_variant(int variant)
{
    uint8_t walls[12][70] = {{0}};
    uint16_t heights[12][70] = {{0}};
    uint16_t tops[12][70] = {{0}};
    uint16_t brush[12][70] = {{0}};
    walls[5][66] = variant == 1 ? 9 : 1;
    tops[0][1] = variant == 1;
    heights[2][68] = variant == 2 ? 39999 : 40000;
    walls[11][69] = variant == 3;
    tops[5][66] = variant == 4;
    brush[11][69] = variant == 5;
    sightline_map_options ground = sightline_map_defaults(70, variant == 6 ? 11 : 12);
    ground.walls = walls[0];
    ground.heights = heights[0];
    ground.wall_tops = tops[0];
    ground.brush = brush[0];
    sightline_map *map = NULL;
    assert_ok(sightline_map_create(&ground, &map));
    return map;
}

static void assert_needs_the_golden_map(save_bytes save)
{
    for (int variant = 0; variant <= 6; variant++) {
        sightline_world_options options = sightline_world_defaults(0, 0);
        options.map = create_map_variant(variant);
        assert_status(try_load(save, options),
                      variant <= 1 ? SIGHTLINE_OK : SIGHTLINE_ERROR_ARGUMENT);
        sightline_map_release(options.map);
    }
}

static void a_map_that_is_not_the_saved_one_is_refused(void **state)
{
    assert_needs_the_golden_map(*(save_bytes *)*state);
}

static void a_save_that_omits_its_map_loads_only_on_that_map(void **state)
{
    static const char path[] = "tests/save/format-2-without-map.save";
    sightline_world *world = golden_world_create();
    sightline_save_options options = sightline_save_defaults();
    options.omit_map = true;
    uint8_t bytes[4096];
    save_bytes fresh = {bytes, 0};
    assert_ok(sightline_world_save_with(world, &options, bytes, sizeof bytes, &fresh.size));
    sightline_world_destroy(world);
    assert_true(fresh.size + 100 < ((save_bytes *)*state)->size);
    store_save_if_asked(fresh, path);
    save_bytes stored = read_save(path);
    assert_needs_the_golden_map(fresh);
    assert_needs_the_golden_map(stored);
    assert_status(try_load(stored, sightline_world_defaults(0, 0)), SIGHTLINE_ERROR_ARGUMENT);
    assert_non_null(strstr(sightline_last_error(), "omits its map"));
    free(stored.data);
}

static void a_load_that_runs_out_of_memory_says_so_and_leaks_nothing(void **state)
{
    sightline_status status = SIGHTLINE_ERROR_MEMORY;
    uint64_t granted = 0;
    for (; status == SIGHTLINE_ERROR_MEMORY; granted++) {
        counting_allocator counter = {0};
        sightline_world_options options = sightline_world_defaults(0, 0);
        options.allocator = counting_allocator_use(&counter);
        counting_allocator_refuse(&counter, granted, 1);
        status = try_load(*(save_bytes *)*state, options);
        assert_all_released(&counter);
    }
    assert_ok(status);
    assert_true(granted > 50);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_truncation_and_every_changed_byte_is_refused),
        cmocka_unit_test(a_changed_byte_with_a_correct_checksum_is_refused_or_gives_a_valid_world),
        cmocka_unit_test(a_map_that_is_not_the_saved_one_is_refused),
        cmocka_unit_test(a_save_that_omits_its_map_loads_only_on_that_map),
        cmocka_unit_test(a_load_that_runs_out_of_memory_says_so_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, make_save, free_save);
}
