#include "cli/playback/resume.h"

#include "cli/common/array.h"
#include "cli/playback/attachment.h"
#include "platform/intrinsics.h"

#include <errno.h>
#include <string.h>

#define SETTINGS_OF_RULES                                                             \
    (GIVEN(SETTING_GRID) | GIVEN(SETTING_MODEL) | GIVEN(SETTING_CELL_SIZE) |          \
     GIVEN(SETTING_TOLERANCE) | GIVEN(SETTING_TARGET_HEIGHT) | GIVEN(SETTING_TEAMS) | \
     (SETTINGS_OF_PAIRS & ~SETTINGS_OF_PACE))

/* Stops at the first bytes of a file that is no save, however long it is. */
static bool read_bytes(past *saved, FILE *stream, problem *why)
{
    enum { BYTES_A_READ = 65536 };
    static const char magic[] = "SLSAVE";
    size_t capacity = 0;
    do {
        uint8_t *bytes = array_reserve(saved->bytes, &capacity, saved->size + BYTES_A_READ, 1);
        if (bytes == NULL) {
            return problem_memory(why);
        }
        saved->bytes = bytes;
        saved->size += fread(bytes + saved->size, 1, BYTES_A_READ, stream);
        if (ferror(stream)) {
            return problem_failure(why, "cannot read: %s", strerror(errno));
        }
        if (memcmp(bytes, magic, saved->size < strlen(magic) ? saved->size : strlen(magic)) != 0) {
            return problem_input(why, "not a save; run --save writes one");
        }
    } while (!feof(stream));
    return true;
}

static bool read_file(past *saved, const playback_options *options, problem *why)
{
    FILE *stream = options->load_stream;
    if (stream == NULL && strcmp(options->load, "-") == 0) {
        saved->name = "standard input";
        stream = stdin;
    }
    FILE *own = stream == NULL ? input_open(options->load, why) : NULL;
    if (stream == NULL && own == NULL) {
        return false;
    }
    bool ok = read_bytes(saved, own != NULL ? own : stream, why);
    if (own != NULL) {
        (void)fclose(own);
    }
    return ok || problem_at(why, saved->name, 0);
}

static bool load_world(game_state *game, const sightline_world_options *options, problem *why)
{
    sightline_status status =
        sightline_world_load(game->past->bytes, game->past->size, options, &game->world);
    if (status == SIGHTLINE_ERROR_DAMAGED) {
        return problem_input(why, "the save is cut short or damaged");
    }
    if (status == SIGHTLINE_ERROR_VERSION) {
        return problem_input(why, "the save is of a newer format: it needs a newer sightline");
    }
    if (status == SIGHTLINE_ERROR_ARGUMENT && options->map != NULL) {
        return problem_input(why, "the game began on other terrain; name the same map and "
                                  "heightmap as then, or neither");
    }
    return succeeded(status, "load", why);
}

/* The pace is left at its default, so that one that is given anew shows. */
static settings rules_of(const sightline_world *world)
{
    settings rules = settings_defaults();
    settings found = settings_defaults();
    (void)sightline_world_get_options(world, &found.world);
    found.grid = (extent){found.world.width, found.world.height};
    bool has_matrix = sightline_pairs_get_options(world, &found.pairs) == SIGHTLINE_OK;
    rules.given = SETTINGS_OF_RULES & ~(has_matrix ? 0 : SETTINGS_OF_PAIRS);
    fields_copy(setting_fields, rules.given, &found, &rules);
    memcpy(rules.world.senses, found.world.senses, sizeof rules.world.senses);
    return rules;
}

static bool open_save(game_state *game, const playback_options *options, problem *why)
{
    past *saved = game->past;
    if (!load_world(game, &options->settings.world, why)) {
        return false;
    }
    saved->settings = rules_of(game->world);
    const void *attachment = NULL;
    size_t size = 0;
    (void)sightline_save_attachment(saved->bytes, saved->size, &attachment, &size);
    if (!attachment_read(game, attachment, size, why)) {
        return false;
    }
    return saved->of_trace == (options->scenario == NULL) ||
           problem_input(why, "it was saved from a %s, and only another can go on from it",
                         saved->of_trace ? "trace" : "scenario");
}

bool resume_load(game_state *game, const playback_options *options, problem *why)
{
    game->past = calloc(1, sizeof *game->past);
    if (game->past == NULL) {
        return problem_memory(why);
    }
    game->past->name = options->load;
    game->any_sight = game->any_ghost = true;
    return read_file(game->past, options, why) &&
           (open_save(game, options, why) || problem_at(why, game->past->name, 0));
}

static bool same_sense(const sightline_sense *a, const sightline_sense *b)
{
    return a->effect == b->effect && a->model == b->model && a->finds == b->finds &&
           a->coarseness == b->coarseness && a->with_sight == b->with_sight;
}

static bool check_senses(const game_state *game, problem *why)
{
    const past *saved = game->past;
    for (size_t i = 0; game->scenario != NULL && i < SIGHTLINE_MAX_SENSES; i++) {
        const char *name = game->names->senses[i];
        if (strcmp(name, saved->names.senses[i]) != 0 ||
            !same_sense(&game->settings.world.senses[i], &saved->settings.world.senses[i])) {
            return problem_input(why, "%s: sense %s contradicts the save %s, which %s", game->name,
                                 name, saved->name,
                                 saved->names.senses[i][0] != '\0' ? "defines it otherwise"
                                                                   : "has no such sense");
        }
    }
    return true;
}

/* `flags` are those of `among` that the command line gave; the others are the file's. */
static bool check_fields(const game_state *game, const field *table, uint64_t among, uint64_t flags,
                         const void *now, const void *then, problem *why)
{
    for (; among != 0; among &= among - 1) {
        int index = (int)sl_lowest_bit(among);
        field_value asked = field_format(&table[index], now);
        field_value saved = field_format(&table[index], then);
        if (strcmp(asked.text, saved.text) != 0) {
            bool flag = (flags & GIVEN(index)) != 0;
            problem_input(why, "%s%s %s contradicts the save %s, which has %s", flag ? "--" : "",
                          table[index].name, asked.text, game->past->name, saved.text);
            return flag ? false : problem_at(why, game->name, 0);
        }
    }
    return true;
}

bool resume_check_settings(const game_state *game, const playback_options *options, problem *why)
{
    const past *saved = game->past;
    if ((settings_want_pairs(&game->settings) || options->needs_pairs) &&
        !settings_want_pairs(&saved->settings)) {
        return problem_input(why, "the matrix is asked for, but the save %s was played without it",
                             saved->name);
    }
    uint64_t of_trace = game->trace != NULL ? options->trace.given & TRACE_FLAGS_OF_GAME : 0;
    return check_fields(game, setting_fields, SETTINGS_OF_RULES, options->settings.given,
                        &game->settings, &saved->settings, why) &&
           check_fields(game, trace_flags(&(trace_options){0}).fields, of_trace, of_trace,
                        &options->trace, &saved->trace.options, why) &&
           check_senses(game, why);
}

/* Loading onto a map is how the library compares it with the saved one. */
static bool check_terrain(game_state *game, problem *why)
{
    if (game->settings.map == NULL && game->settings.heightmap == NULL) {
        return true;
    }
    sightline_world_destroy(game->world);
    game->world = NULL;
    sightline_world_options options = game->settings.world;
    bool ok =
        terrain_create_map(&game->terrain, &options.map, why) && load_world(game, &options, why);
    sightline_map_release(options.map);
    return ok || problem_at(why, game->past->name, 0);
}

bool resume_finish(game_state *game, problem *why)
{
    const sightline_pair_options *pace = &game->settings.pairs;
    return check_terrain(game, why) &&
           ((game->settings.given & SETTINGS_OF_PACE) == 0 ||
            succeeded(sightline_pairs_set_pace(game->world, pace->response, pace->budget),
                      "change the pace of the matrix", why));
}
