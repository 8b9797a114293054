/* This suite measures what a server spends on its clients and its saves, beside the step. */
#include "harness/fatal.h"
#include "harness/options.h"
#include "harness/report.h"
#include "harness/scenes.h"
#include "platform/clock.h"
#include "suites/suites.h"

#include <stdlib.h>

enum { BUFFER_SIZE = 1 << 22 };

/* A sender encodes the packets of all a world's teams, and keeps the time of each round. */
typedef struct sender {
    uint8_t *buffer;
    frame_stats rounds;
    double bytes;
} sender;

static void send_all(sender *self, sightline_world *world, uint32_t teams, bool with_ids)
{
    uint64_t start = sl_now_ns();
    for (uint32_t team = 0; team < teams; team++) {
        size_t size = 0;
        sightline_wire_state ids;
        must_succeed(sightline_wire_encode(world, team, self->buffer, BUFFER_SIZE, &size),
                     "encoding");
        must_succeed(with_ids ? sightline_wire_get(world, team, &ids) : SIGHTLINE_OK,
                     "listing ids");
        self->bytes += (double)size;
    }
    must_succeed(frame_stats_add(&self->rounds, &(frame_cost){.ns = sl_now_ns() - start}),
                 "keeping times");
}

/* Sends the first packets, which are snapshots and are not counted. */
static sender sender_start(sightline_world *world, uint32_t teams, bool with_ids)
{
    sender first = {.buffer = must_allocate(BUFFER_SIZE, 1)};
    send_all(&first, world, teams, with_ids);
    frame_stats_destroy(&first.rounds);
    return (sender){.buffer = first.buffer};
}

static void sender_free(sender *self)
{
    free(self->buffer);
    frame_stats_destroy(&self->rounds);
}

/* The step is that of a second world without clients, whose cache the packets do not disturb. */
static void measure_match(const bench_map *map, uint32_t units)
{
    enum { TURN = 30 };
    static const struct {
        const char *name;
        uint32_t interval;
        bool with_ids;
    } plans[] = {{"with packets and id lists", 1, true},
                 {"with packets", 1, false},
                 {"with packets in every third", 3, false}};
    bench_scene scene = scene_game(map, WORKLOAD_MATCH, units);
    report_scene(map->name, &scene);
    uint32_t teams = scene.world.teams;
    uint32_t turns = options_frames(7 * TURN) / TURN + 1;
    variant *alone = variant_engine(&scene, "the step, without clients");
    variant *games[COUNT_OF(plans)];
    sender senders[COUNT_OF(plans)];
    for (size_t i = 0; i < COUNT_OF(plans); i++) {
        games[i] = variant_engine(&scene, "the step, %s", plans[i].name);
        variant_start(games[i]);
        senders[i] = sender_start(games[i]->driver.world, teams, plans[i].with_ids);
    }
    for (uint32_t turn = 0; turn < turns; turn++) {
        variants_play_interleaved(&alone, 1, TURN);
        for (size_t i = 0; i < COUNT_OF(plans); i++) {
            for (uint32_t frame = 1; frame <= TURN; frame++) {
                variant_play(games[i]);
                if (frame % plans[i].interval == 0) {
                    send_all(&senders[i], games[i]->driver.world, teams, plans[i].with_ids);
                }
            }
        }
    }
    double step_ns = variant_frame_ns(alone);
    report_figure("ms of the step, without clients", step_ns / 1e6);
    report_figure("ms of the step, between packets and id lists", variant_frame_ns(games[0]) / 1e6);
    report_at_most("packets and id lists of all teams, over the step",
                   frame_stats_median(&senders[0].rounds) / step_ns, 0.5);
    report_figure("the packets alone, over the step",
                  frame_stats_median(&senders[1].rounds) / step_ns);
    report_figure("bytes in a packet", senders[1].bytes / (turns * TURN * teams));
    report_at_most("bytes if every third tick is sent, over each",
                   senders[2].bytes / senders[1].bytes, 1);
    double world_bytes = (double)variant_memory(alone).total;
    report_figure("MB for packets and id lists",
                  ((double)variant_memory(games[0]).total - world_bytes) / 1e6);
    report_figure("MB for packets alone",
                  ((double)variant_memory(games[1]).total - world_bytes) / 1e6);
    for (size_t i = 0; i < COUNT_OF(plans); i++) {
        sender_free(&senders[i]);
    }
    variants_destroy(games, COUNT_OF(plans));
    variants_destroy(&alone, 1);
}

/* Team 0's radar covers 100,000 blind units of team 1, of which 100 change cell in each frame. */
static void measure_radar(bool tracked)
{
    enum { SIDE = 1024, UNITS = 100000, MOVERS = 100 };
    sightline_world_options options = sightline_world_defaults(SIDE, SIDE);
    options.threads = 1;
    options.tracked_contacts = tracked;
    sightline_world *world = NULL;
    must_succeed(sightline_world_create(&options, &world), "creating a world");
    sightline_source_options radar = sightline_source_defaults();
    radar.team = 0;
    radar.sense = SIGHTLINE_SENSE_RADAR;
    radar.position = (sightline_point){SIDE / 2.0, SIDE / 2.0};
    radar.radius = SIDE;
    must_succeed(sightline_source_add(world, &radar, NULL), "adding the radar");
    sightline_actor *units = must_allocate(UNITS, sizeof *units);
    for (uint32_t i = 0; i < UNITS; i++) {
        sightline_actor_options unit = sightline_actor_defaults();
        unit.team = 1;
        unit.position = (sightline_point){i % SIDE, i * 37 % 1009};
        must_succeed(sightline_actor_spawn(world, &unit, &units[i]), "spawning");
    }
    must_succeed(sightline_world_step(world), "stepping");
    uint64_t start = sl_now_ns();
    sender packets = sender_start(world, 1, false);
    double snapshot_ns = (double)(sl_now_ns() - start);
    for (uint32_t frame = 1, next = 0; frame <= options_frames(300); frame++) {
        for (uint32_t i = 0; i < MOVERS; i++, next = (next + 7919) % UNITS) {
            sightline_point to = {(next + 1) % SIDE, next * 37 % 1009};
            must_succeed(sightline_actor_move(world, units[next], to), "moving");
        }
        must_succeed(sightline_world_step(world), "stepping");
        send_all(&packets, world, 1, false);
    }
    report_figure(tracked ? "100 of 100,000 tracked contacts move: us to encode"
                          : "100 of 100,000 contacts move: us to encode",
                  frame_stats_median(&packets.rounds) / 1e3);
    report_at_most("that over the team's first snapshot",
                   frame_stats_median(&packets.rounds) / snapshot_ns, 0.01);
    sender_free(&packets);
    free(units);
    sightline_world_destroy(world);
}

/* Times a whole save: finding its size, allocating, and writing. */
static void time_save(sightline_world *world, bool omit_map, frame_stats *times, size_t *size)
{
    sightline_save_options options = sightline_save_defaults();
    options.omit_map = omit_map;
    uint64_t start = sl_now_ns();
    size_t bound = 0;
    must_succeed(sightline_world_save_bound(world, &options, &bound), "bounding a save");
    void *save = malloc(bound);
    must_succeed(sightline_world_save_with(world, &options, save, bound, size), "saving");
    free(save);
    must_succeed(frame_stats_add(times, &(frame_cost){.ns = sl_now_ns() - start}), "keeping times");
}

static void measure_saves(void)
{
    bench_map map = bench_map_plateaus(1280);
    bench_scene scene = scene_small_match(&map);
    report_scene(map.name, &scene);
    variant *game = variant_engine(&scene, "the match");
    variant_warm(game, 1000);
    frame_stats times[2] = {0};
    size_t sizes[2] = {0};
    for (uint32_t i = 0; i < 2 * options_frames(50); i++) {
        variant_play(game);
        time_save(game->driver.world, i % 2, &times[i % 2], &sizes[i % 2]);
    }
    report_figure("us to save with the map", frame_stats_median(&times[0]) / 1e3);
    report_figure("us to save without it", frame_stats_median(&times[1]) / 1e3);
    report_figure("KB with the map", (double)sizes[0] / 1e3);
    report_figure("KB without it", (double)sizes[1] / 1e3);
    frame_stats_destroy(&times[0]);
    frame_stats_destroy(&times[1]);
    variants_destroy(&game, 1);
    terrain_free(&map.terrain);
}

void suite_replication(void)
{
    bench_map map = bench_map_large();
    for (uint32_t units = 20000; units <= 100000; units *= 5) {
        if (options_want("match/%uk", units / 1000)) {
            measure_match(&map, units);
        }
    }
    terrain_free(&map.terrain);
    if (options_want("radar")) {
        measure_radar(false);
        measure_radar(true);
    }
    if (options_want("saves")) {
        measure_saves();
    }
}
