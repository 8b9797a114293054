/* The size of packets, and what encoding them adds to a frame. */
#include "cli/common/clock.h"
#include "harness/must.h"
#include "harness/options.h"
#include "harness/report.h"
#include "harness/scenes.h"
#include "suites/suites.h"

#include <stdlib.h>
#include <string.h>

enum { ROOM = 1 << 22, PLAIN_CELL_BYTES = 4, PLAIN_ACTOR_BYTES = 12, TICKS = 30 };

/* A client for each team, and the totals of all their frames. */
typedef struct audience {
    sightline_world *world;
    uint32_t teams;
    sightline_view *views[SIGHTLINE_MAX_TEAMS];
    uint8_t *buffer;
    double bytes, encode_ns, apply_ns;
} audience;

static void send_packets(audience *all)
{
    for (uint32_t team = 0; team < all->teams; team++) {
        size_t size = 0;
        uint64_t start = clock_ns();
        must(sightline_wire_encode(all->world, team, all->buffer, ROOM, &size), "encoding");
        uint64_t encoded = clock_ns();
        must(sightline_view_apply(all->views[team], all->buffer, size), "applying a packet");
        all->apply_ns += (double)(clock_ns() - encoded);
        all->encode_ns += (double)(encoded - start);
        all->bytes += (double)size;
    }
}

static audience audience_of(sightline_world *world)
{
    sightline_world_options grid = sightline_world_defaults(0, 0);
    must(sightline_world_get_options(world, &grid), "reading the options");
    audience all = {.world = world, .teams = grid.teams, .buffer = must_allocate(ROOM, 1)};
    for (uint32_t team = 0; team < all.teams; team++) {
        sightline_view_options options = sightline_view_defaults(grid.width, grid.height, team);
        must(sightline_view_create(&options, &all.views[team]), "making a view");
    }
    return all;
}

static void check_and_dismiss(audience *all, uint32_t height)
{
    for (uint32_t team = 0; team < all->teams; team++) {
        sightline_view_state state;
        must(sightline_view_get(all->views[team], &state), "reading a view");
        must(sightline_team_visible_cells(all->world, team, all->buffer, ROOM), "reading the fog");
        if (memcmp(state.visible, all->buffer, state.stride * height) != 0) {
            give_up("the view of team %u is not the server's", team);
        }
        sightline_view_destroy(all->views[team]);
    }
    free(all->buffer);
}

static void measure(const named_terrain *ground, scene played, uint32_t frames, bool has_targets)
{
    report_scene(ground->name, &played);
    contender *engine = contender_engine(&played, "1 thread");
    contender_start(engine);
    audience all = audience_of(engine->engine.world);
    send_packets(&all);
    report_figure("bytes in a snapshot", all.bytes / all.teams);
    all.bytes = all.encode_ns = all.apply_ns = 0;
    for (uint32_t frame = 0; frame < frames; frame++) {
        contender_play(engine);
        send_packets(&all);
    }
    check_and_dismiss(&all, ground->cells.height);

    double packets = (double)frames * all.teams;
    double plain = PLAIN_CELL_BYTES * (double)engine->costs.sum.cells_changed +
                   PLAIN_ACTOR_BYTES * (double)engine->costs.sum.actors_changed;
    double share = all.encode_ns / frames / contender_frame_ns(engine);
    report_time(engine->name, contender_frame_ns(engine), contender_move_ns(engine),
                contender_hash(engine));
    report_figure("bytes in a packet", all.bytes / packets);
    report_figure("us to encode a packet", all.encode_ns / packets / 1e3);
    report_figure("us to apply a packet", all.apply_ns / packets / 1e3);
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
