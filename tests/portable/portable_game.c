/* Plays one seeded game with every rule, through the public API alone. Every platform and binding
 * must get the same results from it.
 *
 *     portable-game           prints one line of digests for each frame
 *     portable-game script    prints the game's calls with those lines, as script.h describes
 *
 * A line has this form, with one digest for each team in each of the last two lists:
 *
 *     frame 7 hash 0123456789abcdef save 01234567 packets 01234567 ... fog 01234567 ...
 *
 * `hash` is sightline_world_hash. Each other digest is the 32-bit FNV-1a of some bytes, and they
 * are taken in this order: `save` is of sightline_world_save with no attachment, `packets` of
 * sightline_wire_encode, and `fog` of sightline_view_texture for the whole grid, with the shades 0,
 * 1 and 2, after the team's view has applied that packet. */
#include "cli/random_game/runner.h"
#include "portable/script.h"
#include "world/actor_options.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 140, HEIGHT = 90, TEAMS = 4, FRAMES = 120, LOAD_FRAME = 70, LINE_BYTES = 256 };

typedef struct match {
    random_game game;
    game_runner runner;
    sightline_view *views[TEAMS];
    byte_array save, packets[TEAMS];
    bool used_commands[GAME_COMMAND_TYPES];
    uint32_t set_fields, source_senses; /* These masks hold what the commands have used so far. */
    size_t watcher_gains, watcher_losses;
    FILE *script; /* This is NULL if only the digests are printed. */
} match;

static void require(bool condition, const char *failure)
{
    if (!condition) {
        fprintf(stderr, "portable-game: %s\n", failure);
        exit(EXIT_FAILURE);
    }
}

static void check(sightline_status status)
{
    require(status == SIGHTLINE_OK, sightline_last_error());
}

static void resize(byte_array *array, size_t size)
{
    free(array->bytes);
    *array = (byte_array){malloc(size), size};
    require(array->bytes != NULL, "out of memory");
}

/* The ground must be low enough for the heights of eyes and walls to matter. */
static bool has_every_layer(const random_game *game)
{
    const sightline_map_options *map = &game->map_options;
    return map->walls && map->heights && map->wall_tops && map->brush && game->max_height == 40;
}

/* The world and the built-in senses use two of the models, and the last two senses the others. */
static void choose_senses(sightline_sense *senses)
{
    enum { OWN_KIND = 8 };
    senses[SIGHTLINE_SENSE_JAMMER].jams = 1U << SIGHTLINE_SENSE_RADAR;
    senses[SIGHTLINE_SENSE_SONAR + 1] = (sightline_sense){.effect = SIGHTLINE_EFFECT_SEE,
                                                          .model = SIGHTLINE_MODEL_LEVELS,
                                                          .finds = OWN_KIND,
                                                          .with_sight = true,
                                                          .has_target_height = true,
                                                          .target_height = 9};
    senses[SIGHTLINE_SENSE_SONAR + 2] = (sightline_sense){.effect = SIGHTLINE_EFFECT_CONTACT,
                                                          .model = SIGHTLINE_MODEL_OPEN,
                                                          .finds = SIGHTLINE_KIND_ALL,
                                                          .coarseness = 2};
}

/* The cell size and the origin are such that positions need rounding. */
static sightline_world_options choose_world_options(void)
{
    sightline_world_options options = sightline_world_defaults(WIDTH, HEIGHT);
    options.teams = TEAMS;
    options.lanes = GAME_LANES;
    options.cell_size = 0.3;
    options.origin = (sightline_point){3e9, -0.7};
    options.model = SIGHTLINE_MODEL_TERRAIN;
    options.tolerance = 1;
    options.target_height = 4;
    options.tracked_contacts = true;
    options.handle_tag = 7;
    options.timeline = 1;
    choose_senses(options.senses);
    return options;
}

/* The map and the commands are those of the first seed whose map has every layer. The options are
 * not left to the seed, since hardly any seed turns all of them on. */
static void generate_setup(random_game *game)
{
    const game_shape shape = {WIDTH, HEIGHT, TEAMS, .actors = 150, .radius = 36, GAME_RULES_ALL};
    for (uint64_t seed = 1;; seed++) {
        require(random_game_init(game, seed, shape), "out of memory");
        if (has_every_layer(game)) {
            break;
        }
        random_game_free(game);
    }
    game->world_options = choose_world_options();
    game->pair_options = sightline_pair_defaults();
    game->pair_options.who = SIGHTLINE_PAIR_WHO_ENEMIES;
}

static void start(match *played)
{
    generate_setup(&played->game);
    sightline_world_options options = played->game.world_options;
    /* Small jobs spread even this small game over the threads. */
    options.job_size = 4;
    check(sightline_map_create(&played->game.map_options, &options.map));
    check(sightline_world_create(&options, &played->runner.world));
    sightline_map_release(options.map);
    check(sightline_pairs_enable(played->runner.world, &played->game.pair_options));
    for (uint32_t team = 0; team < TEAMS; team++) {
        sightline_view_options view = sightline_view_defaults(WIDTH, HEIGHT, team);
        check(sightline_view_create(&view, &played->views[team]));
    }
    if (played->script != NULL) {
        script_write_setup(played->script, &played->game);
    }
}

static void note_use(match *played, const game_command *command)
{
    played->used_commands[command->type] = true;
    if (command->type == GAME_SET) {
        played->set_fields |= command->set.fields;
    } else if (command->type == GAME_ADD_SOURCE) {
        played->source_senses |= 1U << command->add_source.options.sense;
    }
}

static void queue_commands(match *played, uint32_t last_frame)
{
    game_command_list *commands = &played->game.commands;
    require(random_game_generate_frame(&played->game, last_frame) &&
                random_game_generate_pace(&played->game),
            "out of memory");
    for (size_t i = 0; i < commands->count; i++) {
        note_use(played, &commands->items[i]);
        if (played->script != NULL) {
            script_write_command(played->script, &commands->items[i]);
        }
    }
    size_t applied = 0;
    check(game_runner_apply(&played->runner, commands, &applied));
    game_commands_drop(commands, applied);
}

static void step(match *played)
{
    sightline_sight_deltas deltas;
    check(sightline_world_step(played->runner.world));
    check(sightline_watchers_deltas(played->runner.world, &deltas));
    played->watcher_gains += deltas.gained_count;
    played->watcher_losses += deltas.lost_count;
}

static void save_and_encode(match *played)
{
    sightline_world *world = played->runner.world;
    sightline_save_options options = sightline_save_defaults();
    size_t bound = 0;
    check(sightline_world_save_bound(world, &options, &bound));
    resize(&played->save, bound);
    check(sightline_world_save(world, NULL, 0, played->save.bytes, bound, &played->save.size));
    for (uint32_t team = 0; team < TEAMS; team++) {
        byte_array *packet = &played->packets[team];
        check(sightline_wire_bound(world, team, &bound));
        resize(packet, bound);
        check(sightline_wire_encode(world, team, packet->bytes, bound, &packet->size));
        check(sightline_view_apply(played->views[team], packet->bytes, packet->size));
    }
}

/* Appends `label`, a space and the digest of the bytes to the line. */
static void append_digest(char *line, const char *label, byte_array array)
{
    uint32_t digest = 0x811C9DC5;
    for (size_t i = 0; i < array.size; i++) {
        digest = (digest ^ array.bytes[i]) * 0x01000193;
    }
    size_t length = strlen(line);
    snprintf(line + length, LINE_BYTES - length, "%s %08" PRIx32, label, digest);
}

static void report(const match *played, uint32_t frame)
{
    char line[LINE_BYTES];
    snprintf(line, sizeof line, "frame %u hash %016" PRIx64, frame,
             sightline_world_hash(played->runner.world));
    append_digest(line, " save", played->save);
    for (uint32_t team = 0; team < TEAMS; team++) {
        append_digest(line, team == 0 ? " packets" : "", played->packets[team]);
    }
    for (uint32_t team = 0; team < TEAMS; team++) {
        static uint8_t fog[WIDTH * HEIGHT];
        check(sightline_view_texture(played->views[team],
                                     (sightline_rect){0, 0, WIDTH - 1, HEIGHT - 1},
                                     (const uint8_t[]){0, 1, 2}, fog, WIDTH, sizeof fog));
        append_digest(line, team == 0 ? " fog" : "", (byte_array){fog, sizeof fog});
    }
    if (played->script != NULL) {
        script_write_step(played->script, line, played->packets, TEAMS);
    } else {
        puts(line);
    }
}

static void load_last_save(match *played)
{
    sightline_world_options options = sightline_world_defaults(WIDTH, HEIGHT);
    options.lanes = GAME_LANES;
    options.timeline = 2;
    sightline_world_destroy(played->runner.world);
    check(sightline_world_load(played->save.bytes, played->save.size, &options,
                               &played->runner.world));
    if (played->script != NULL) {
        script_write_load(played->script, &options);
    }
}

static void require_every_rule(const match *played)
{
    for (size_t type = 0; type < GAME_COMMAND_TYPES; type++) {
        require(played->used_commands[type], "the game lacks a type of command: raise FRAMES");
    }
    require(played->set_fields == SL_ALL_FIELDS, "the game lacks an option of actors");
    require(played->source_senses == (1U << SIGHTLINE_MAX_SENSES) - 1, "the game lacks a sense");
    require(played->watcher_gains > 0 && played->watcher_losses > 0, "the game lacks watchers");
}

static void finish(match *played)
{
    for (uint32_t team = 0; team < TEAMS; team++) {
        sightline_view_destroy(played->views[team]);
        free(played->packets[team].bytes);
    }
    free(played->save.bytes);
    sightline_world_destroy(played->runner.world);
    game_runner_free(&played->runner);
    random_game_free(&played->game);
    require(fflush(stdout) == 0 && !ferror(stdout), "the output could not be written");
}

int main(int argc, char **argv)
{
    require(argc == 1 || (argc == 2 && strcmp(argv[1], "script") == 0),
            "usage: portable-game [script]");
    match played = {.script = argc == 2 ? stdout : NULL};
    start(&played);
    for (uint32_t frame = 1; frame <= FRAMES; frame++) {
        queue_commands(&played, frame - 1);
        step(&played);
        save_and_encode(&played);
        report(&played, frame);
        if (frame == LOAD_FRAME) {
            load_last_save(&played);
        }
    }
    require_every_rule(&played);
    finish(&played);
    return EXIT_SUCCESS;
}
