/* This suite measures what recording adds to a tick of the full match. */
#include "harness/fatal.h"
#include "harness/options.h"
#include "harness/report.h"
#include "harness/scenes.h"
#include "suites/suites.h"

#include <stdlib.h>
#include <string.h>

enum { RING_SIZE = 1 << 24 };

/* A server hands its recording to another thread, so the sink copies it into a ring buffer. */
typedef struct sink {
    uint8_t *ring;
    size_t offset;
    double bytes;
} sink;

static bool copy_to_ring(void *context, const void *bytes, size_t size)
{
    sink *self = context;
    self->bytes += (double)size;
    for (size_t done = 0, part = 0; done < size; done += part) {
        part = size - done < RING_SIZE - self->offset ? size - done : RING_SIZE - self->offset;
        memcpy(self->ring + self->offset, (const uint8_t *)bytes + done, part);
        self->offset = (self->offset + part) % RING_SIZE;
    }
    return true;
}

static void measure_match(const bench_map *map, uint32_t units, uint32_t threads)
{
    bench_scene scene = scene_game(map, WORKLOAD_MATCH, units);
    scene.world.threads = threads;
    report_scene(map->name, &scene);
    variant *games[] = {variant_engine(&scene, "without a recording"),
                        variant_engine(&scene, "with a recording")};
    variant_start(games[0]);
    variant_start(games[1]);
    sink file = {.ring = must_allocate(RING_SIZE, 1)};
    sightline_recording_options options = sightline_recording_defaults(copy_to_ring, &file);
    must_succeed(sightline_recording_start(games[1]->driver.world, &options), "recording");
    double state_bytes = file.bytes;
    uint64_t first_frame = sightline_world_frame(games[1]->driver.world);
    variants_play_interleaved(games, VARIANT_COUNT(games), options_frames(300));
    double frames = (double)(sightline_world_frame(games[1]->driver.world) - first_frame);
    must_succeed(sightline_recording_stop(games[1]->driver.world, NULL, 0), "recording");

    report_figure("ms of the tick, without a recording", variant_frame_ns(games[0]) / 1e6);
    report_figure("ms of the tick, with a recording", variant_frame_ns(games[1]) / 1e6);
    report_at_most("the tick with a recording, over that without",
                   variant_ratio(games[1], games[0]), 1.15);
    report_figure("KB for each tick", (file.bytes - state_bytes) / frames / 1e3);
    report_figure("KB of the first state", state_bytes / 1e3);
    free(file.ring);
    variants_destroy(games, VARIANT_COUNT(games));
}

void suite_recording(void)
{
    bench_map map = bench_map_large();
    for (uint32_t threads = 1; threads <= 2; threads++) {
        if (options_want("threads/%u", threads)) {
            measure_match(&map, 100000, threads);
        }
    }
    terrain_free(&map.terrain);
}
