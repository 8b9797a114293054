/* Compares `sightline run` with the reference implementation on maps and matches from real games.
 * The reference gets its input from the simple readers in this file, which share no code with the
 * command's. */
#include "cli/event_checker.h"
#include "cli/shell.h"
#include "support/random.h"

#include <sightline/sightline.h>

#include <spng.h>
#include <stdlib.h>
#include <string.h>

/* This struct holds the samples of a grey PNG, and the walls of a PNG or a Moving AI map. */
typedef struct layer {
    uint32_t width, height;
    uint16_t *samples;
    uint8_t *walls;
} layer;

static layer load_png(const char *path)
{
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    spng_ctx *decoder = spng_ctx_new(0);
    struct spng_ihdr header;
    assert_int_equal(spng_set_png_file(decoder, file), 0);
    assert_int_equal(spng_get_ihdr(decoder, &header), 0);
    size_t cells = (size_t)header.width * header.height;
    layer result = {header.width, header.height, zeroed(cells, 2), zeroed(cells, 1)};
    uint16_t *pixels = zeroed(cells, 8);
    assert_int_equal(spng_decode_image(decoder, pixels, cells * 8, SPNG_FMT_RGBA16, 0), 0);
    for (size_t i = 0; i < cells; i++) {
        result.samples[i] = header.bit_depth == 8 ? pixels[4 * i] / 257 : pixels[4 * i];
        result.walls[i] = pixels[4 * i] > 0;
    }
    free(pixels);
    spng_ctx_free(decoder);
    fclose(file);
    return result;
}

static layer load_map(const char *path)
{
    char *text = read_text(path);
    layer result = {(uint32_t)strtoul(strstr(text, "width") + 5, NULL, 10),
                    (uint32_t)strtoul(strstr(text, "height") + 6, NULL, 10), NULL, NULL};
    result.walls = zeroed((size_t)result.width * result.height, 1);
    size_t cell = 0;
    for (const char *c = strstr(text, "map") + 3; *c != '\0'; c++) {
        if (*c > ' ') {
            result.walls[cell++] = strchr("@OT", *c) != NULL;
        }
    }
    free(text);
    return result;
}

static ref_world *create_reference(const char *name, bool as_heights,
                                   sightline_world_options world_options)
{
    const char *path = data_path(name);
    layer terrain = strstr(name, ".png") != NULL ? load_png(path) : load_map(path);
    sightline_map_options map = sightline_map_defaults(terrain.width, terrain.height);
    map.walls = as_heights ? NULL : terrain.walls;
    map.heights = as_heights ? terrain.samples : NULL;
    ref_world *reference = ref_world_create(&world_options, &map);
    free(terrain.samples);
    free(terrain.walls);
    return reference;
}

enum { ACTORS = 24, FRAMES = 3 };

/* Half of the actors stand near the centre, so that they see each other. The rest stand
 * anywhere. */
static sightline_point random_position(rng *random, const ref_world *reference, size_t actor)
{
    int32_t width = (int32_t)reference->scene.grid.width;
    int32_t height = (int32_t)reference->scene.grid.height;
    int32_t spread = actor % 2 == 0 ? 20 : width / 2 + 2;
    sightline_point position = {width / 2.0, height / 2.0};
    position.x += rng_between(random, -4 * spread, 4 * spread) / 4.0;
    position.y += rng_between(random, -4 * spread, 4 * spread) / 4.0;
    return position;
}

/* Gives one frame's commands to the reference, and writes them to the scenario if there is one. */
static void play_frame(rng *random, ref_world *reference, uint32_t eye, FILE *scenario)
{
    for (size_t actor = 0; actor < ACTORS; actor++) {
        sightline_actor_options options = sightline_actor_defaults();
        options.position = random_position(random, reference, actor);
        options.id = actor;
        options.team = actor / 2 % 2;
        options.sight = rng_between(random, 4, 50) / 2.0;
        options.eye = eye;
        bool is_new = actor == reference->scene.actor_count;
        if (is_new) {
            ref_spawn(&reference->scene, &options);
        } else {
            ref_set(&reference->scene, actor, &options,
                    SIGHTLINE_SET_POSITION | SIGHTLINE_SET_SIGHT);
        }
        if (scenario != NULL) {
            fprintf(scenario, "%s %zu team=%u x=%g y=%g sight=%g eye=%u\n%s",
                    is_new ? "spawn" : "set", actor, options.team, options.position.x,
                    options.position.y, options.sight, eye, actor + 1 == ACTORS ? "step\n" : "");
        }
    }
}

static void assert_agrees_on(const char *name, sightline_model model, uint32_t tolerance)
{
    static const char *const models[] = {"open", "levels", "terrain"};
    bool as_heights = strstr(name, "heightmaps") != NULL;
    sightline_world_options world_options = sightline_world_defaults(0, 0);
    world_options.model = model;
    world_options.tolerance = tolerance;
    uint32_t eye = as_heights ? 400 : 1;
    ref_world *reference = create_reference(name, as_heights, world_options);

    rng random = rng_for_test(7);
    rng replay_random = random;
    FILE *scenario = create_file("real.scenario");
    fprintf(scenario, "%s %s\nmodel %s\ntolerance %u\npairs\n", as_heights ? "heightmap" : "map",
            data_path(name), models[model], tolerance);
    for (int frame = 1; frame <= FRAMES; frame++) {
        play_frame(&random, reference, eye, scenario);
    }
    fclose(scenario);
    output_of("sightline run real.scenario --threads 1 --events real.csv && "
              "sightline run real.scenario --threads 2 --job-size 1 --simd scalar --events - "
              "| cmp - real.csv && "
              "sightline run real.scenario --threads 7 --job-size 1 --events - | cmp - real.csv");

    event_checker checker;
    event_checker_open(&checker, "real.csv", reference);
    sightline_pair_options pairs = sightline_pair_defaults();
    for (int frame = 1; frame <= FRAMES; frame++) {
        play_frame(&replay_random, reference, eye, NULL);
        ref_step(reference);
        event_checker_advance(&checker, frame);
        event_checker_compare(&checker, reference, &pairs);
    }
    event_checker_close(&checker);
    ref_world_destroy(reference);
}

static void agrees_with_the_reference_on_every_map(void **state)
{
    (void)state;
    static const char *const maps[] = {
        "maps/arena.map",         "maps/den520d.map",        "maps/Berlin_0_256.map",
        "maps/Berlin_0_1024.map", "maps/BigGameHunters.map", "maps/TheFrozenSea.map",
        "maps/losttemple512.map", "maps/maze512-8-0.map",    "maps/random512-10-0.map"};
    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        assert_agrees_on(maps[i], SIGHTLINE_MODEL_LEVELS, 0);
    }
}

static void agrees_with_the_reference_on_real_heights(void **state)
{
    (void)state;
    assert_agrees_on("heightmaps/0ad_masada_513_16bit.png", SIGHTLINE_MODEL_TERRAIN, 0);
    assert_agrees_on("heightmaps/0ad_masada_513_16bit.png", SIGHTLINE_MODEL_LEVELS, 300);
    assert_agrees_on("heightmaps/mont_blanc_647_16bit.png", SIGHTLINE_MODEL_TERRAIN, 0);
    assert_agrees_on("heightmaps/mont_blanc_647_16bit.png", SIGHTLINE_MODEL_OPEN, 900);
    assert_agrees_on("heightmaps/0ad_jammys_despair_512_rgba.png", SIGHTLINE_MODEL_LEVELS, 3);
}

typedef struct match_replay {
    ref_world *reference;
    event_checker checker;
    size_t actor_of[MAX_CHECKED_IDS]; /* Each unit has its index in the reference plus 1, or 0. */
    long last_listed_frame[MAX_CHECKED_IDS];
    bool snapshots;
    uint64_t frames, check_interval;
} match_replay;

static void remove_unit(match_replay *replay, size_t unit)
{
    if (replay->actor_of[unit] != 0) {
        ref_remove(&replay->reference->scene, replay->actor_of[unit] - 1);
    }
    replay->actor_of[unit] = 0;
}

static void end_frame(match_replay *replay, long frame, bool last)
{
    for (size_t unit = 0; replay->snapshots && unit < MAX_CHECKED_IDS; unit++) {
        if (replay->last_listed_frame[unit] != frame) {
            remove_unit(replay, unit);
        }
    }
    if (replay->frames++ % replay->check_interval != 0 && !last) {
        return;
    }
    ref_step(replay->reference);
    event_checker_advance(&replay->checker, frame);
    event_checker_compare(&replay->checker, replay->reference, NULL);
}

static void parse_optional_number(char **rest, double *value)
{
    const char *text = strsep(rest, ",\r\n");
    if (*text != '\0') {
        *value = strtod(text, NULL);
    }
}

/* Applies one row, whose columns after the frame are [event,]unit,owner,type,x,y,sight. In the
 * traces that have events, owner 0 is neutral. */
static void apply_row(match_replay *replay, char *rest, long frame)
{
    bool died = !replay->snapshots && strcmp(strsep(&rest, ","), "died") == 0;
    size_t unit = strtoul(strsep(&rest, ","), NULL, 10);
    assert_true(unit < MAX_CHECKED_IDS);
    ref_scene *scene = &replay->reference->scene;
    size_t actor = replay->actor_of[unit];
    sightline_actor_options options =
        actor != 0 ? scene->actors[actor - 1].options : sightline_actor_defaults();
    double owner = options.team;
    parse_optional_number(&rest, &owner);
    bool neutral = owner < 0 || (owner == 0 && !replay->snapshots);
    options.team = neutral ? SIGHTLINE_TEAM_NONE : (uint32_t)owner;
    options.id = unit;
    strsep(&rest, ",");
    parse_optional_number(&rest, &options.position.x);
    parse_optional_number(&rest, &options.position.y);
    parse_optional_number(&rest, &options.sight);
    replay->last_listed_frame[unit] = frame;
    if (died) {
        remove_unit(replay, unit);
    } else if (actor == 0) {
        replay->actor_of[unit] = 1 + ref_spawn(scene, &options);
    } else {
        ref_set(scene, actor - 1, &options,
                SIGHTLINE_SET_TEAM | SIGHTLINE_SET_POSITION | SIGHTLINE_SET_SIGHT);
    }
}

/* The reference is slow, so it checks every 100th frame. SIGHTLINE_EVERY=1 checks them all. */
static void assert_match_agrees(const char *trace, const char *terrain, bool snapshots)
{
    sightline_world_options world_options = sightline_world_defaults(0, 0);
    world_options.teams = 3;
    world_options.tolerance = snapshots ? 0 : 8;
    ref_world *reference = create_reference(terrain, !snapshots, world_options);
    match_replay *replay = zeroed(1, sizeof *replay);
    *replay = (match_replay){.reference = reference,
                             .snapshots = snapshots,
                             .check_interval = number_from_environment("SIGHTLINE_EVERY", 100)};
    output_of("sightline run --events match.csv --trace \"$DATA/%s\" %s \"$DATA/%s\"", trace,
              snapshots ? "--snapshots --map" : "--neutral 0 --tolerance 8 --heightmap", terrain);
    event_checker_open(&replay->checker, "match.csv", reference);

    char *text = read_text(data_path(trace));
    char *lines = strchr(text, '\n') + 1;
    long frame = strtol(lines, NULL, 10);
    for (char *row = strsep(&lines, "\n"); row != NULL && *row != '\0';
         row = strsep(&lines, "\n")) {
        long next = strtol(strsep(&row, ","), NULL, 10);
        if (next != frame) {
            end_frame(replay, frame, false);
        }
        frame = next;
        apply_row(replay, row, frame);
    }
    end_frame(replay, frame, true);
    event_checker_close(&replay->checker);
    ref_world_destroy(reference);
    free(text);
    free(replay);
}

static void real_matches_replay_as_the_reference_plays_them(void **state)
{
    (void)state;
    assert_match_agrees("traces/sc2_everdream_1v1.csv", "sc2/EverDream506.height.png", false);
    assert_match_agrees("traces/sc2_honorgrounds_1v1.csv", "sc2/HonorgroundsLE.height.png", false);
    assert_match_agrees("traces/microrts_garden64.csv", "traces/microrts_garden64.walls.png", true);
}

/* Plays the units of player 1, and compares the visible cells with the fog that StarCraft II
 * recorded. A sample of 2 in that image means visible. */
static void assert_fog_matches_the_game(const char *map)
{
    char name[64];
    snprintf(name, sizeof name, "sc2/%s.visibility.png", map);
    layer fog = load_png(data_path(name));
    output_of("cd \"$DATA/sc2\" && sightline run --trace %s.units.csv --heightmap %s.height.png && "
              "awk -F, -v OFS=, 'NR == 1 { print } $3 == 1 { $2 = 0; $9 += 0.5; print }' "
              "%s.units.csv | sightline run --trace - --heightmap %s.height.png "
              "--events \"$OLDPWD/fog.csv\"",
              map, map, map, map);
    sightline_world_options world_options = sightline_world_defaults(fog.width, fog.height);
    ref_world *empty_world = ref_world_create(&world_options, NULL);
    event_checker checker;
    event_checker_open(&checker, "fog.csv", empty_world);
    event_checker_advance(&checker, 0);
    for (size_t cell = 0; cell < (size_t)fog.width * fog.height; cell++) {
        assert_int_equal(checker.cells[cell], fog.samples[cell] == 2);
    }
    event_checker_close(&checker);
    ref_world_destroy(empty_world);
    free(fog.samples);
    free(fog.walls);
}

static void the_fog_matches_starcraft_2_in_every_cell(void **state)
{
    (void)state;
    assert_fog_matches_the_game("EverDream506");
    assert_fog_matches_the_game("HonorgroundsLE");
}

static void every_png_loads_except_the_one_in_colour(void **state)
{
    (void)state;
    data_path("");
    write_text("empty.scenario", "step\n");
    outcome result = shell("for file in \"$DATA\"/*/*.png; do sightline run empty.scenario "
                           "--heightmap \"$file\" --events /dev/null || basename \"$file\"; done");
    assert_string_equal(result.out, "fuji_512_terrain_rgb.png\n");
    assert_contains(result.err, "the PNG is in colour");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_the_reference_on_every_map),
        cmocka_unit_test(agrees_with_the_reference_on_real_heights),
        cmocka_unit_test(real_matches_replay_as_the_reference_plays_them),
        cmocka_unit_test(the_fog_matches_starcraft_2_in_every_cell),
        cmocka_unit_test(every_png_loads_except_the_one_in_colour),
    };
    return RUN_IN_SCRATCH(tests);
}
