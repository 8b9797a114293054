/* A save gets its right checksum, so that a change reaches the parts behind it. A world that loads
 * must be sound, save again, and go on in step with the world that loads from that. */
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

static sightline_world *twin_of(sightline_world *world)
{
    size_t size = 0;
    require(sightline_world_save(world, NULL, 0, NULL, 0, &size) == SIGHTLINE_ERROR_BUFFER,
            "a loaded world has a length");
    uint8_t *save = malloc(size);
    require(sightline_world_save(world, NULL, 0, save, size, &size) == SIGHTLINE_OK,
            "a loaded world saves");
    sightline_world *twin = NULL;
    require(load(save, size, UINT32_MAX, &twin) == SIGHTLINE_OK, "its save loads");
    free(save);
    return twin;
}

static void go_on(sightline_world *world)
{
    require(sightline_world_set_budget(world, UINT32_MAX) == SIGHTLINE_OK, "the budget is lifted");
    require_sound(world);
    sightline_world *twin = twin_of(world);
    for (int i = 0; i < STEPS; i++) {
        require(sightline_world_hash(world) == sightline_world_hash(twin), "the twins agree");
        sightline_status status = sightline_world_step(world);
        /* A matrix that was saved with callbacks waits for them. */
        require(status == SIGHTLINE_OK || status == SIGHTLINE_ERROR_STATE, "a loaded world steps");
        require(sightline_world_step(twin) == status, "the twins step alike");
    }
    require_sound(world);
    sightline_world_destroy(twin);
    sightline_world_destroy(twin_of(world));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint8_t *save = sealed_copy_of(data, size);
    sightline_world *world = NULL;
    if (load(save, size, FUZZ_BUDGET, &world) == SIGHTLINE_OK) {
        go_on(world);
    }
    sightline_world_destroy(world);
    free(save);
    return 0;
}
