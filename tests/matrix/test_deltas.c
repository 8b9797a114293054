/* Tests the sort of pair deltas against qsort, for sizes that take each of its paths. */
#include "matrix/matrix_fixture.h"
#include "matrix/pair_deltas.h"
#include "support/testing.h"
#include "world/world.h"

#include <stdlib.h>
#include <string.h>

enum { ACTORS = 5000 };

/* A key is the later index above the earlier. An actor's id is its spawn index. */
typedef struct key_list {
    sl_pair_deltas *deltas;
    uint64_t *keys;
    size_t hidden_count; /* The keys before this one are hidden, and the rest are shown. */
} key_list;

static sightline_status add_job(void *context, sl_job job)
{
    const key_list *list = context;
    for (uint32_t i = job.range.begin; i < job.range.end; i++) {
        SL_TRY(sl_pair_deltas_add(list->deltas, job.worker, (uint32_t)(list->keys[i] >> 32),
                                  (uint32_t)list->keys[i], i >= list->hidden_count));
    }
    return SIGHTLINE_OK;
}

static int compare_keys(const void *a, const void *b)
{
    uint64_t one = *(const uint64_t *)a;
    uint64_t other = *(const uint64_t *)b;
    return (one > other) - (one < other);
}

/* Returns the sum of the pairs' hashes. */
static uint64_t assert_sorted_copy(const sightline_pair_delta *deltas, const uint64_t *keys,
                                   size_t count, const sightline_actor *actors)
{
    uint64_t *sorted = memcpy(zeroed(count + 1, sizeof *keys), keys, count * sizeof *keys);
    qsort(sorted, count, sizeof *sorted, compare_keys);
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(deltas[i].b_id << 32 | deltas[i].a_id, sorted[i]);
        assert_int_equal(deltas[i].a.bits, actors[deltas[i].a_id].bits);
        assert_int_equal(deltas[i].b.bits, actors[deltas[i].b_id].bits);
        hash += sl_pair_hash(deltas[i].a_id, deltas[i].b_id);
    }
    free(sorted);
    return hash;
}

static void deltas_come_out_sorted_at_any_size_and_thread_count(void **state)
{
    (void)state;
    static const size_t counts[] = {1, 0, 31, 1000, 1001, 70000, 3000, 600000, 5};
    for (uint32_t threads = 1; threads <= 5; threads += 4) {
        sightline_world *world = open_field(8, threads, NULL);
        sightline_actor actors[ACTORS];
        sightline_actor_options options = sightline_actor_defaults();
        for (; options.id < ACTORS; options.id++) {
            assert_ok(sightline_actor_spawn(world, &options, &actors[options.id]));
        }
        assert_ok(sightline_world_step(world));
        sl_scene scene = sl_world_scene(world);
        sl_pair_deltas deltas = {.memory = &world->memory};
        key_list list = {&deltas, zeroed(610000, sizeof(uint64_t)), 0};
        rng random = rng_for_test(threads);

        /* Each step hides what the last one showed. Every third has a single later actor. */
        for (size_t step = 0; step < COUNT_OF(counts); step++) {
            size_t count = list.hidden_count + counts[step];
            for (size_t i = list.hidden_count; i < count; i++) {
                uint32_t later = step % 3 == 0 ? ACTORS - 1 : 1 + rng_below(&random, ACTORS - 1);
                list.keys[i] = (uint64_t)later << 32 | rng_below(&random, later);
            }
            assert_ok(sl_pair_deltas_begin(&deltas, &world->dispatcher));
            assert_ok(
                sl_parallel_for(&world->dispatcher, "test", (uint32_t)count, 700, add_job, &list));
            assert_ok(sl_pair_deltas_plan(&deltas, &world->dispatcher, &scene, 0));
            sl_pair_deltas_publish(&deltas, &world->dispatcher, &scene);

            const uint64_t *shown = list.keys + list.hidden_count;
            assert_int_equal(deltas.published.hidden_count, list.hidden_count);
            assert_int_equal(deltas.published.shown_count, counts[step]);
            assert_int_equal(deltas.visible, counts[step]);
            (void)assert_sorted_copy(deltas.published.hidden, list.keys, list.hidden_count, actors);
            assert_int_equal(deltas.hash, assert_sorted_copy(deltas.published.shown, shown,
                                                             counts[step], actors));
            memmove(list.keys, shown, counts[step] * sizeof *shown);
            list.hidden_count = counts[step];
        }
        free(list.keys);
        sl_pair_deltas_destroy(&deltas);
        sightline_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(deltas_come_out_sorted_at_any_size_and_thread_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
