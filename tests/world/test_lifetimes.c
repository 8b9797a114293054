/* What outlives a world or a release: handles, and the option structs of a compiled program. */
#include "world/stage.h"

#define NEWER SIGHTLINE_ERROR_VERSION

/* Hands out the same addresses to each world in turn, as malloc often does. */
typedef struct shelf {
    _Alignas(max_align_t) char bytes[1 << 18];
    size_t used;
} shelf;

static void *take_from_shelf(void *context, size_t size)
{
    shelf *it = context;
    size_t start = it->used;
    it->used += (size / sizeof(max_align_t) + 1) * sizeof(max_align_t);
    return it->used <= sizeof it->bytes ? &it->bytes[start] : NULL;
}

static void leave_on_shelf(void *context, void *memory, size_t size)
{
    (void)context;
    (void)memory;
    (void)size;
}

static void a_world_at_the_address_of_the_last_refuses_its_handles(void **state)
{
    (void)state;
    static shelf memory;
    sightline_world_options options = sightline_world_defaults(8, 8);
    options.threads = 1;
    options.allocator = (sightline_allocator){take_from_shelf, leave_on_shelf, &memory};
    sightline_actor last = {0};
    uint32_t accepted = 0;
    for (int match = 0; match < 10; match++) {
        memory.used = 0;
        sightline_world *world = world_of(options);
        sightline_actor own = spawn(world, target(0, 1, 1));
        accepted += sightline_actor_remove(world, last) == SIGHTLINE_OK;
        last = own;
        sightline_world_destroy(world);
    }
    assert_in_range(accepted, 0, 2); /* two tags may be the same by chance */
}

static void an_option_in_reserved_bytes_is_of_a_newer_release(void **state)
{
    (void)state;
    sightline_world *world = NULL;
    sightline_world_options rules = sightline_world_defaults(8, 8);
    rules.reserved[1] = 1;
    assert_status(sightline_world_create(&rules, &world), NEWER);
    rules.reserved[1] = 0;
    rules.senses[SIGHTLINE_MAX_SENSES - 1].reserved[6] = 1;
    assert_status(sightline_world_create(&rules, &world), NEWER);

    world = flat_world(8, 8);
    sightline_actor_options actor = target(0, 1, 1);
    sightline_actor handle = spawn(world, actor);
    step(world);
    actor.reserved[4] = 1;
    assert_status(sightline_actor_set(world, handle, &actor, SIGHTLINE_SET_EYE), NEWER);
    assert_status(sightline_actor_spawn(world, &actor, &handle), NEWER);
    sightline_source_options source = carried(SIGHTLINE_SENSE_RADAR, handle, 9);
    source.reserved[1] = 1;
    assert_status(sightline_source_add(world, &source, NULL), NEWER);
    sightline_pair_options pairs = sightline_pair_defaults();
    pairs.reserved[6] = 1;
    assert_status(sightline_pairs_enable(world, &pairs), NEWER);
    sightline_filter filter = sightline_filter_defaults();
    filter.reserved[5] = 1;
    size_t count = 0;
    assert_status(sightline_team_actors_in_rect(world, 0, one_cell(1, 1), &filter, NULL, 0, &count),
                  NEWER);
    sightline_world_destroy(world);
}

/* The sizes are those of release 0.1, and stay as they are when a struct grows. */
static void structs_of_the_first_release_are_read_and_filled(void **state)
{
    (void)state;
    sightline_world_options rules = sightline_world_defaults(8, 8);
    sightline_pool_options pool = sightline_pool_defaults();
    sightline_map_options map = sightline_map_defaults(8, 8);
    sightline_view_options client = sightline_view_defaults(8, 8, 0);
    sightline_actor_options actor = target(0, 1, 1);
    sightline_source_options source = beacon(SIGHTLINE_SENSE_RADAR, 0, actor.cell, 9);
    sightline_pair_options pairs = sightline_pair_defaults();
    sightline_filter filter = sightline_filter_defaults();
    rules.struct_size = 304;
    pool.struct_size = 48;
    map.struct_size = 72;
    client.struct_size = 40;
    actor.struct_size = 104;
    source.struct_size = 88;
    pairs.struct_size = 64;
    filter.struct_size = 56;

    sightline_view *view = NULL;
    size_t count = 0;
    assert_ok(sightline_view_create(&client, &view));
    assert_ok(sightline_pool_create(&pool, &rules.pool));
    assert_ok(sightline_map_create(&map, &rules.map));
    sightline_world *world = world_of(rules);
    sightline_actor handle = spawn(world, actor);
    add_source(world, source);
    assert_ok(sightline_pairs_enable(world, &pairs));
    step(world);
    assert_ok(sightline_actor_sees(world, handle, &filter, NULL, 0, &count));
    assert_ok(sightline_actor_get(world, handle, &actor));
    assert_ok(sightline_pairs_get_options(world, &pairs));
    assert_ok(sightline_world_get_options(world, &rules));
    sightline_world_destroy(world);
    sightline_map_release(rules.map);
    sightline_pool_destroy(rules.pool);
    sightline_view_destroy(view);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_world_at_the_address_of_the_last_refuses_its_handles),
        cmocka_unit_test(an_option_in_reserved_bytes_is_of_a_newer_release),
        cmocka_unit_test(structs_of_the_first_release_are_read_and_filled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
