/* Fuzzes the loading of a world. The input gets a valid checksum, so that a mutation reaches the
 * parser. A world that loads must pass its self-check and save again, and the world loaded from
 * that save must step identically, and give a client packets that it can apply. */
#include "fuzz/harness.h"

#include <stdlib.h>

enum { STEPS = 3, MAX_VIEWED_CELLS = 1 << 20, BLANK_WIDTH = 40 };

static sightline_status load(const uint8_t *save, size_t size, uint64_t budget, sightline_map *map,
                             sightline_world **world)
{
    sightline_world_options options = sightline_world_defaults(0, 0);
    options.threads = 1;
    options.memory_budget = budget;
    options.map = map;
    sightline_status status = sightline_world_load(save, size, &options, world);
    require((status == SIGHTLINE_OK) == (*world != NULL), "only a success makes a world");
    return status;
}

static sightline_world_options options_of(const sightline_world *world)
{
    sightline_world_options options = sightline_world_defaults(0, 0);
    require(sightline_world_get_options(world, &options) == SIGHTLINE_OK, "it has options");
    return options;
}

static sightline_world *copy_through_save(sightline_world *world, bool omit_map)
{
    sightline_save_options options = sightline_save_defaults();
    options.omit_map = omit_map;
    size_t size = 0;
    size_t bound = 0;
    require(sightline_world_save_with(world, &options, NULL, 0, &size) == SIGHTLINE_ERROR_BUFFER,
            "a loaded world reports the size of its save");
    require(sightline_world_save_bound(world, &options, &bound) == SIGHTLINE_OK && size <= bound,
            "the bound is enough");
    uint8_t *save = malloc(size);
    require(sightline_world_save_with(world, &options, save, size, &size) == SIGHTLINE_OK,
            "a loaded world saves");
    sightline_world *copy = NULL;
    require(load(save, size, UINT32_MAX, omit_map ? options_of(world).map : NULL, &copy) ==
                SIGHTLINE_OK,
            "its save loads");
    free(save);
    return copy;
}

/* Returns a view for team 0, or NULL if the grid is so large that it would be slow. */
static sightline_view *create_view(const sightline_world *world)
{
    sightline_world_options grid = options_of(world);
    sightline_view_options options = sightline_view_defaults(grid.width, grid.height, 0);
    sightline_view *view = NULL;
    require(grid.width * grid.height > MAX_VIEWED_CELLS ||
                sightline_view_create(&options, &view) == SIGHTLINE_OK,
            "a view is created");
    return view;
}

static void send_packet(sightline_world *world, sightline_view *view)
{
    size_t size = 0;
    require(sightline_wire_bound(world, 0, &size) == SIGHTLINE_OK, "a packet has a bound");
    uint8_t *packet = malloc(size);
    require(sightline_wire_encode(world, 0, packet, size, &size) == SIGHTLINE_OK, "it encodes");
    require(view == NULL || sightline_view_apply(view, packet, size) == SIGHTLINE_OK,
            "the packet applies");
    free(packet);
}

static void step_and_compare(sightline_world *world)
{
    require(sightline_world_set_budget(world, UINT32_MAX) == SIGHTLINE_OK, "the budget is lifted");
    require_consistent(world);
    sightline_world *copy = copy_through_save(world, false);
    sightline_view *view = create_view(world);
    for (int i = 0; i < STEPS; i++) {
        require(sightline_world_hash(world) == sightline_world_hash(copy),
                "the copy has the same hash");
        sightline_status status = sightline_world_step(world);
        /* A world whose matrix was saved with callbacks refuses to step until they are set
         * again. */
        require(status == SIGHTLINE_OK || status == SIGHTLINE_ERROR_STATE, "a loaded world steps");
        require(sightline_world_step(copy) == status, "the copy steps with the same status");
        if (i == 0 || status == SIGHTLINE_OK) {
            send_packet(world, view);
        }
    }
    require_consistent(world);
    sightline_world_destroy(copy);
    sightline_view_destroy(view);
    sightline_world_destroy(copy_through_save(world, true));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint8_t *save = copy_with_checksum(data, size);
    sightline_world *world = NULL;
    sightline_status status = load(save, size, FUZZ_BUDGET, NULL, &world);
    if (status == SIGHTLINE_ERROR_ARGUMENT) {
        /* The save omits its map. One of the seeds names this one. */
        sightline_map_options blank = sightline_map_defaults(BLANK_WIDTH, 1);
        sightline_map *map = NULL;
        require(sightline_map_create(&blank, &map) == SIGHTLINE_OK, "a map is created");
        status = load(save, size, FUZZ_BUDGET, map, &world);
        sightline_map_release(map);
    }
    if (status == SIGHTLINE_OK) {
        step_and_compare(world);
    }
    sightline_world_destroy(world);
    free(save);
    return 0;
}
