/* The size of packets, and what encoding them adds to a frame. */
#include "harness/fatal.h"
#include "harness/options.h"
#include "harness/report.h"
#include "harness/scenes.h"
#include "platform/clock.h"
#include "suites/suites.h"

#include <stdlib.h>
#include <string.h>

enum { ROOM = 1 << 22, PLAIN_CELL_BYTES = 4, PLAIN_ACTOR_BYTES = 12, TICKS = 30 };

/* Every packet of a game, each after its size. The clients read them afterwards, so that their work
 * does not push the server's data out of the cache. */
typedef struct recording {
    sightline_world *world;
    uint32_t teams;
    uint8_t *buffer, *log;
    size_t log_size, log_capacity;
    double bytes, encode_ns;
} recording;

static void record_frame(recording *all)
{
    for (uint32_t team = 0; team < all->teams; team++) {
        size_t size = 0;
        uint64_t start = sl_now_ns();
        must(sightline_wire_encode(all->world, team, all->buffer, ROOM, &size), "encoding");
        all->encode_ns += (double)(sl_now_ns() - start);
        all->bytes += (double)size;
        size_t at = all->log_size;
        all->log_size += sizeof size + size;
        all->log = must_reserve(all->log, &all->log_capacity, all->log_size, 1);
        memcpy(all->log + at, &size, sizeof size);
        memcpy(all->log + at + sizeof size, all->buffer, size);
    }
}

/* Returns the nanoseconds that one client took. */
static double replay(const recording *all, const terrain_data *grid, uint32_t team)
{
    sightline_view_options options = sightline_view_defaults(grid->width, grid->height, team);
    sightline_view *view = NULL;
    must(sightline_view_create(&options, &view), "making a view");
    uint64_t start = sl_now_ns();
    for (size_t at = 0, size = 0, i = 0; at < all->log_size; at += sizeof size + size, i++) {
        memcpy(&size, all->log + at, sizeof size);
        if (i % all->teams == team) {
            must(sightline_view_apply(view, all->log + at + sizeof size, size), "applying");
        }
    }
    double took = (double)(sl_now_ns() - start);
    sightline_view_state state;
    must(sightline_view_get(view, &state), "reading a view");
    must(sightline_team_visible_cells(all->world, team, all->buffer, ROOM), "reading the fog");
    if (memcmp(state.visible, all->buffer, state.stride * grid->height) != 0) {
        give_up("the view of team %u is not the server's", team);
    }
    sightline_view_destroy(view);
    return took;
}

static void measure(const named_terrain *ground, scene played, uint32_t frames, bool has_targets)
{
    report_scene(ground->name, &played);
    contender *engine = contender_engine(&played, "1 thread");
    contender_start(engine);
    recording all = {.world = engine->engine.world,
                     .teams = played.world.teams,
                     .buffer = must_allocate(ROOM, 1)};
    record_frame(&all);
    report_figure("bytes in a snapshot of the first frame", all.bytes / all.teams);
    all.bytes = all.encode_ns = 0;
    for (uint32_t frame = 0; frame < frames; frame++) {
        contender_play(engine);
        record_frame(&all);
    }
    double apply_ns = 0;
    for (uint32_t team = 0; team < all.teams; team++) {
        apply_ns += replay(&all, &ground->cells, team);
    }
    free(all.buffer);
    free(all.log);

    double packets = (double)frames * all.teams;
    double plain = PLAIN_CELL_BYTES * (double)engine->costs.sum.cells_changed +
                   PLAIN_ACTOR_BYTES * (double)engine->costs.sum.actors_changed;
    double share = all.encode_ns / frames / contender_frame_ns(engine);
    report_time(engine->name, contender_frame_ns(engine), contender_move_ns(engine),
                contender_hash(engine));
    report_figure("bytes in a packet", all.bytes / packets);
    report_figure("us to encode a packet", all.encode_ns / packets / 1e3);
    report_figure("us to apply a packet", apply_ns / (packets + all.teams) / 1e3);
    if (has_targets) {
        report_at_least("times smaller than 4 a cell, 12 an actor", plain / all.bytes, 3);
        report_at_most("mean encoding over the median frame", share, 1.0 / 3);
    } else {
        report_figure("bytes a second for a client, at 30 Hz", all.bytes / packets * TICKS);
    }
    contenders_destroy(&engine, 1);
}

void suite_packets(void)
{
    named_terrain large = ground_large();
    named_terrain small = ground_plateaus(128);
    if (options_want("dense")) {
        measure(&large, scene_crowd(&large, 100000), options_frames(100), true);
    }
    if (options_want("sparse")) {
        measure(&large, scene_crowd(&large, 8000), options_frames(100), true);
    }
    if (options_want("match")) {
        measure(&small, scene_match(&small), options_frames(3000), false);
    }
    terrain_free(&large.cells);
    terrain_free(&small.cells);
}
