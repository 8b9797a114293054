/* Tests that a world refuses handles from an earlier world, and option structs from another version
 * of the header. */
#include "world/helpers.h"

/* This allocator gives each world in turn the same addresses, as malloc often does. */
typedef struct bump_allocator {
    _Alignas(max_align_t) char bytes[1 << 18];
    size_t used;
} bump_allocator;

static void *bump_allocate(void *context, size_t size)
{
    bump_allocator *allocator = context;
    size_t start = allocator->used;
    allocator->used += (size / sizeof(max_align_t) + 1) * sizeof(max_align_t);
    return allocator->used <= sizeof allocator->bytes ? &allocator->bytes[start] : NULL;
}

static void bump_release(void *context, void *memory, size_t size)
{
    (void)context;
    (void)memory;
    (void)size;
}

static void a_world_at_the_address_of_the_last_refuses_its_handles(void **state)
{
    (void)state;
    static bump_allocator memory;
    sightline_world_options options = sightline_world_defaults(8, 8);
    options.threads = 1;
    options.allocator = (sightline_allocator){bump_allocate, bump_release, &memory};
    sightline_actor last = {0};
    uint32_t accepted = 0;
    for (int match = 0; match < 10; match++) {
        memory.used = 0;
        sightline_world *world = create_world(options);
        sightline_actor own = spawn(world, target(0, 1, 1));
        accepted += sightline_actor_remove(world, last) == SIGHTLINE_OK;
        last = own;
        sightline_world_destroy(world);
    }
    assert_in_range(accepted, 0, 2); /* Two tags may be equal by chance. */
}

static void options_that_state_another_size_are_refused(void **state)
{
    (void)state;
    const int size_errors[] = {-8, -1, 1, 8};
    for (size_t i = 0; i < COUNT_OF(size_errors); i++) {
        sightline_world *world = flat_world(8, 8);
        sightline_actor_options actor = target(0, 1, 1);
        sightline_actor handle = spawn(world, actor);
        step(world);
        sightline_world_options world_options = sightline_world_defaults(8, 8);
        sightline_pool_options pool = sightline_pool_defaults();
        sightline_map_options map = sightline_map_defaults(8, 8);
        sightline_view_options client = sightline_view_defaults(8, 8, 0);
        sightline_source_options source = attached_source(SIGHTLINE_SENSE_RADAR, handle, 9);
        sightline_pair_options pairs = sightline_pair_defaults();
        sightline_filter filter = sightline_filter_defaults();
        uint32_t *sizes[] = {&world_options.struct_size, &pool.struct_size,  &map.struct_size,
                             &client.struct_size,        &actor.struct_size, &source.struct_size,
                             &pairs.struct_size,         &filter.struct_size};
        for (size_t j = 0; j < COUNT_OF(sizes); j++) {
            *sizes[j] += (uint32_t)size_errors[i];
        }

        const sightline_status refused = SIGHTLINE_ERROR_ARGUMENT;
        sightline_world *other = NULL;
        sightline_view *view = NULL;
        size_t count = 0;
        assert_status(sightline_world_create(&world_options, &other), refused);
        assert_status(sightline_world_get_options(world, &world_options), refused);
        assert_status(sightline_pool_create(&pool, &world_options.pool), refused);
        assert_status(sightline_map_create(&map, &world_options.map), refused);
        assert_status(sightline_view_create(&client, &view), refused);
        assert_status(sightline_actor_get(world, handle, &actor), refused);
        assert_status(sightline_actor_set(world, handle, &actor, SIGHTLINE_SET_EYE), refused);
        assert_status(sightline_actor_spawn(world, &actor, &handle), refused);
        assert_status(sightline_source_add(world, &source, NULL), refused);
        assert_status(sightline_pairs_enable(world, &pairs), refused);
        assert_status(
            sightline_team_actors_in_rect(world, 0, one_cell(1, 1), &filter, NULL, 0, &count),
            refused);
        sightline_world_destroy(world);
    }
}

static void init_writes_no_defaults_into_a_struct_of_another_size(void **state)
{
    (void)state;
    sightline_actor_options actor = sightline_actor_defaults();
    actor.eye = 77;
    sightline_actor_options_init(&actor, sizeof actor - 8);
    assert_int_equal(actor.struct_size, 0);
    assert_int_equal(actor.eye, 77);
    sightline_actor_options_init(&actor, sizeof actor);
    assert_int_equal(actor.struct_size, sizeof actor);
    assert_int_equal(actor.eye, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_world_at_the_address_of_the_last_refuses_its_handles),
        cmocka_unit_test(options_that_state_another_size_are_refused),
        cmocka_unit_test(init_writes_no_defaults_into_a_struct_of_another_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
