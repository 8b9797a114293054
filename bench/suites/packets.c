/* This suite measures the size of packets, and the time to encode and to apply them. */
#include "harness/fatal.h"
#include "harness/options.h"
#include "harness/report.h"
#include "harness/scenes.h"
#include "platform/clock.h"
#include "suites/suites.h"

#include <stdlib.h>
#include <string.h>

enum { BUFFER_SIZE = 1 << 22, NAIVE_CELL_BYTES = 4, NAIVE_ACTOR_BYTES = 12, TICKS_PER_SECOND = 30 };

/* A recording holds every packet of a game, each after its size. The clients apply them
 * afterwards, so that their work does not push the server's data out of the cache. */
typedef struct packet_recording {
    sightline_world *world;
    uint32_t teams;
    uint8_t *buffer, *log;
    size_t log_size, log_capacity;
    double bytes, encode_ns;
} packet_recording;

static void record_frame(packet_recording *recording)
{
    for (uint32_t team = 0; team < recording->teams; team++) {
        size_t size = 0;
        uint64_t start = sl_now_ns();
        must_succeed(
            sightline_wire_encode(recording->world, team, recording->buffer, BUFFER_SIZE, &size),
            "encoding");
        recording->encode_ns += (double)(sl_now_ns() - start);
        recording->bytes += (double)size;
        size_t at = recording->log_size;
        recording->log_size += sizeof size + size;
        recording->log =
            must_reserve(recording->log, &recording->log_capacity, recording->log_size, 1);
        memcpy(recording->log + at, &size, sizeof size);
        memcpy(recording->log + at + sizeof size, recording->buffer, size);
    }
}

/* Applies one team's packets to a new view, checks the result, and returns the nanoseconds
 * taken. */
static double replay(const packet_recording *recording, const terrain_data *grid, uint32_t team)
{
    sightline_view_options options = sightline_view_defaults(grid->width, grid->height, team);
    sightline_view *view = NULL;
    must_succeed(sightline_view_create(&options, &view), "making a view");
    uint64_t start = sl_now_ns();
    for (size_t at = 0, size = 0, i = 0; at < recording->log_size; at += sizeof size + size, i++) {
        memcpy(&size, recording->log + at, sizeof size);
        if (i % recording->teams == team) {
            must_succeed(sightline_view_apply(view, recording->log + at + sizeof size, size),
                         "applying");
        }
    }
    double elapsed_ns = (double)(sl_now_ns() - start);
    sightline_view_state state;
    must_succeed(sightline_view_get(view, &state), "reading a view");
    must_succeed(
        sightline_team_visible_cells(recording->world, team, recording->buffer, BUFFER_SIZE),
        "reading the fog");
    if (memcmp(state.visible, recording->buffer, state.stride * grid->height) != 0) {
        fatal("the view of team %u is not the server's", team);
    }
    sightline_view_destroy(view);
    return elapsed_ns;
}

static void measure(const bench_map *map, bench_scene scene, uint32_t frames, bool has_targets)
{
    report_scene(map->name, &scene);
    variant *engine = variant_engine(&scene, "1 thread");
    variant_start(engine);
    packet_recording recording = {.world = engine->driver.world,
                                  .teams = scene.world.teams,
                                  .buffer = must_allocate(BUFFER_SIZE, 1)};
    record_frame(&recording);
    report_figure("bytes in a snapshot of the first frame", recording.bytes / recording.teams);
    recording.bytes = recording.encode_ns = 0;
    for (uint32_t frame = 0; frame < frames; frame++) {
        variant_play(engine);
        record_frame(&recording);
    }
    double apply_ns = 0;
    for (uint32_t team = 0; team < recording.teams; team++) {
        apply_ns += replay(&recording, &map->terrain, team);
    }
    free(recording.buffer);
    free(recording.log);

    double packets = (double)frames * recording.teams;
    double naive_bytes = NAIVE_CELL_BYTES * (double)engine->stats.sum.cells_changed +
                         NAIVE_ACTOR_BYTES * (double)engine->stats.sum.actors_changed;
    double encode_fraction = recording.encode_ns / frames / variant_frame_ns(engine);
    report_time(engine->name, variant_frame_ns(engine), variant_move_ns(engine),
                variant_hash(engine));
    report_figure("bytes in a packet", recording.bytes / packets);
    report_figure("us to encode a packet", recording.encode_ns / packets / 1e3);
    report_figure("us to apply a packet", apply_ns / (packets + recording.teams) / 1e3);
    if (has_targets) {
        report_at_least("times smaller than 4 a cell, 12 an actor", naive_bytes / recording.bytes,
                        3);
        report_at_most("mean encoding over the median frame", encode_fraction, 1.0 / 3);
    } else {
        report_figure("bytes a second for a client, at 30 Hz",
                      recording.bytes / packets * TICKS_PER_SECOND);
    }
    variants_destroy(&engine, 1);
}

void suite_packets(void)
{
    bench_map large = bench_map_large();
    bench_map small = bench_map_plateaus(128);
    if (options_want("dense")) {
        measure(&large, scene_crowd(&large, 100000), options_frames(100), true);
    }
    if (options_want("sparse")) {
        measure(&large, scene_crowd(&large, 8000), options_frames(100), true);
    }
    if (options_want("match")) {
        measure(&small, scene_small_match(&small), options_frames(3000), false);
    }
    terrain_free(&large.terrain);
    terrain_free(&small.terrain);
}
