/* Fuzzes the loading of a world. The input gets a valid checksum, so that a mutation reaches the
 * parser. A world that loads must pass its self-check and save again, and the world loaded from
 * that save must step identically. */
#include "fuzz/harness.h"

#include <stdlib.h>

enum { STEPS = 3 };

static sightline_status load(const uint8_t *save, size_t size, uint64_t budget,
                             sightline_world **world)
{
    sightline_world_options options = sightline_world_defaults(0, 0);
    options.threads = 1;
    options.memory_budget = budget;
    sightline_status status = sightline_world_load(save, size, &options, world);
    require((status == SIGHTLINE_OK) == (*world != NULL), "only a success makes a world");
    return status;
}

static sightline_world *copy_through_save(sightline_world *world)
{
    size_t size = 0;
    require(sightline_world_save(world, NULL, 0, NULL, 0, &size) == SIGHTLINE_ERROR_BUFFER,
            "a loaded world reports the size of its save");
    uint8_t *save = malloc(size);
    require(sightline_world_save(world, NULL, 0, save, size, &size) == SIGHTLINE_OK,
            "a loaded world saves");
    sightline_world *copy = NULL;
    require(load(save, size, UINT32_MAX, &copy) == SIGHTLINE_OK, "its save loads");
    free(save);
    return copy;
}

static void step_and_compare(sightline_world *world)
{
    require(sightline_world_set_budget(world, UINT32_MAX) == SIGHTLINE_OK, "the budget is lifted");
    require_consistent(world);
    sightline_world *copy = copy_through_save(world);
    for (int i = 0; i < STEPS; i++) {
        require(sightline_world_hash(world) == sightline_world_hash(copy),
                "the copy has the same hash");
        sightline_status status = sightline_world_step(world);
        /* A world whose matrix was saved with callbacks refuses to step until they are set
         * again. */
        require(status == SIGHTLINE_OK || status == SIGHTLINE_ERROR_STATE, "a loaded world steps");
        require(sightline_world_step(copy) == status, "the copy steps with the same status");
    }
    require_consistent(world);
    sightline_world_destroy(copy);
    sightline_world_destroy(copy_through_save(world));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint8_t *save = copy_with_checksum(data, size);
    sightline_world *world = NULL;
    if (load(save, size, FUZZ_BUDGET, &world) == SIGHTLINE_OK) {
        step_and_compare(world);
    }
    sightline_world_destroy(world);
    free(save);
    return 0;
}
