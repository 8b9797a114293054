#include "cli/playback/resume.h"

#include "cli/common/array.h"
#include "cli/common/unicode.h"
#include "cli/playback/attachment.h"
#include "cli/read/text_decoder.h"
#include "platform/assert.h"
#include "platform/intrinsics.h"

#include <errno.h>
#include <string.h>

/* A save fixes these settings, so a resumed game may repeat them but not change them. */
#define SETTINGS_OF_RULES                                                                   \
    (OPTION_BIT(SETTING_GRID) | OPTION_BIT(SETTING_MODEL) | OPTION_BIT(SETTING_CELL_SIZE) | \
     OPTION_BIT(SETTING_ORIGIN) | OPTION_BIT(SETTING_TOLERANCE) |                           \
     OPTION_BIT(SETTING_TARGET_HEIGHT) | OPTION_BIT(SETTING_TEAMS) |                        \
     (PAIR_SETTINGS & ~PACE_SETTINGS))

/* Reads the whole stream. If the first bytes show that it is not a save, the function stops there,
 * because the stream may be endless. */
static bool read_bytes(loaded_save *saved, FILE *stream, cli_error *error)
{
    enum { READ_SIZE = 65536 };
    static const char magic[] = "SLSAVE";
    size_t capacity = 0;
    do {
        uint8_t *bytes = array_reserve(saved->bytes, &capacity, saved->size + READ_SIZE, 1);
        if (bytes == NULL) {
            return error_out_of_memory(error);
        }
        saved->bytes = bytes;
        saved->size += fread(bytes + saved->size, 1, READ_SIZE, stream);
        if (ferror(stream)) {
            return error_failure(error, "cannot read: %s", strerror(errno));
        }
        if (memcmp(bytes, magic, saved->size < strlen(magic) ? saved->size : strlen(magic)) != 0) {
            return error_bad_input(error, "not a save; run --save writes one");
        }
    } while (!feof(stream));
    return true;
}

static bool read_file(loaded_save *saved, const playback_options *options, cli_error *error)
{
    FILE *stream = options->load_stream;
    if (stream == NULL && strcmp(options->load, "-") == 0) {
        saved->name = "standard input";
        stream = stdin;
    }
    FILE *opened = stream == NULL ? input_open(options->load, error) : NULL;
    if (stream == NULL && opened == NULL) {
        return false;
    }
    bool ok = read_bytes(saved, opened != NULL ? opened : stream, error);
    if (opened != NULL) {
        (void)fclose(opened);
    }
    return ok || error_add_location(error, saved->name, 0);
}

static bool load_world(game_state *game, const sightline_world_options *options, cli_error *error)
{
    sightline_status status =
        sightline_world_load(game->loaded->bytes, game->loaded->size, options, &game->world);
    if (status == SIGHTLINE_ERROR_DAMAGED) {
        return error_bad_input(error, "the save is cut short or damaged");
    }
    if (status == SIGHTLINE_ERROR_VERSION) {
        return error_bad_input(error, "the save is of a newer format: it needs a newer sightline");
    }
    if (status == SIGHTLINE_ERROR_ARGUMENT && options->map != NULL) {
        return error_bad_input(error, "the game began on other terrain; name the same map and "
                                      "heightmap as then, or neither");
    }
    return check_status(status, "load", error);
}

world_settings resume_settings_of(const sightline_world *world)
{
    world_settings rules = settings_defaults();
    world_settings found = settings_defaults();
    (void)sightline_world_get_options(world, &found.world);
    found.grid = (extent){found.world.width, found.world.height};
    bool has_matrix = sightline_pairs_get_options(world, &found.pairs) == SIGHTLINE_OK;
    rules.given = SETTINGS_OF_RULES & ~(has_matrix ? 0 : PAIR_SETTINGS);
    options_copy(settings_table, rules.given, &found, &rules);
    memcpy(rules.world.senses, found.world.senses, sizeof rules.world.senses);
    return rules;
}

/* Converts each name that is not UTF-8, unless it is not in the encoding either. */
static void decode_names(char names[][MAX_NAME_BYTES + 1], size_t count, const char *encoding)
{
    for (size_t i = 0; i < count; i++) {
        char utf8[MAX_NAME_BYTES + 1];
        if (!is_utf8(names[i]) && text_decode(names[i], encoding, utf8, sizeof utf8)) {
            memcpy(names[i], utf8, strlen(utf8) + 1);
        }
    }
}

/* A save may hold names as the bytes of a file that was not UTF-8. They are converted as the file
 * that continues the game is, so that its rows find their units and teams. */
static bool decode_saved_names(game_state *game, const char *encoding, cli_error *error)
{
    loaded_save *saved = game->loaded;
    decode_names(saved->trace.team_names, saved->trace.team_count, encoding);
    decode_names(saved->names.senses, SIGHTLINE_MAX_SENSES, encoding);
    decode_names(saved->names.kinds, KIND_COUNT, encoding);
    for (size_t i = 0; i < game->actors.count; i++) {
        id_entry *entry = game->actors.entries[i];
        char utf8[MAX_NAME_BYTES + 1];
        if (entry->name != NULL && !is_utf8(entry->name) &&
            text_decode(entry->name, encoding, utf8, sizeof utf8) &&
            (!entry->alive || id_map_find(&game->actors, (label){0, utf8}) == NULL) &&
            !id_map_rename(&game->actors, entry, utf8)) {
            return error_out_of_memory(error);
        }
    }
    return true;
}

/* An attachment need not have the positions of its sources, so they are taken from the world. */
static void read_source_positions(const game_state *game)
{
    for (size_t i = 0; i < game->sources.count; i++) {
        id_entry *entry = game->sources.entries[i];
        sightline_source_options options = sightline_source_defaults();
        if (entry->alive &&
            sightline_source_get(game->world, entry->source, &options) == SIGHTLINE_OK &&
            options.follow.bits == 0) {
            entry->position = options.position;
        }
    }
}

static bool open_save(game_state *game, const playback_options *options, cli_error *error)
{
    loaded_save *saved = game->loaded;
    const void *attachment = NULL;
    size_t size = 0;
    (void)sightline_save_attachment(saved->bytes, saved->size, &attachment, &size);
    const char *encoding = options->settings.encoding;
    if (!attachment_read(game, attachment, size, error) ||
        (encoding != NULL && !decode_saved_names(game, encoding, error))) {
        return false;
    }
    read_source_positions(game);
    return saved->is_trace == (options->scenario == NULL) ||
           error_bad_input(error, "it was saved from a %s, and only another can go on from it",
                           saved->is_trace ? "trace" : "scenario");
}

bool resume_load_world(game_state *game, const playback_options *options, cli_error *error)
{
    game->loaded = calloc(1, sizeof *game->loaded);
    if (game->loaded == NULL) {
        return error_out_of_memory(error);
    }
    game->loaded->name = options->load;
    game->any_sight = game->any_ghost = true;
    if (!read_file(game->loaded, options, error)) {
        return false;
    }
    if (!load_world(game, &options->settings.world, error)) {
        return error_add_location(error, game->loaded->name, 0);
    }
    game->loaded->settings = resume_settings_of(game->world);
    return true;
}

bool resume_load(game_state *game, const playback_options *options, cli_error *error)
{
    return resume_load_world(game, options, error) &&
           (open_save(game, options, error) || error_add_location(error, game->loaded->name, 0));
}

static bool same_sense(const sightline_sense *a, const sightline_sense *b)
{
    return a->effect == b->effect && a->model == b->model && a->finds == b->finds &&
           a->coarseness == b->coarseness && a->with_sight == b->with_sight &&
           a->has_target_height == b->has_target_height && a->target_height == b->target_height &&
           a->jams == b->jams;
}

static bool check_senses(const game_state *game, cli_error *error)
{
    const loaded_save *saved = game->loaded;
    for (size_t i = 0; game->scenario != NULL && i < SIGHTLINE_MAX_SENSES; i++) {
        const char *name = game->names->senses[i];
        if (strcmp(name, saved->names.senses[i]) != 0 ||
            !same_sense(&game->settings.world.senses[i], &saved->settings.world.senses[i])) {
            return error_bad_input(error, "%s: sense %s contradicts the save %s, which %s",
                                   game->name, name, saved->name,
                                   saved->names.senses[i][0] != '\0' ? "defines it otherwise"
                                                                     : "has no such sense");
        }
    }
    return true;
}

/* Compares the fields in the mask `compared` between two structs. The mask `from_flags` tells which
 * came from the command line, so that the message can name the flag or the file. */
static bool check_fields(const game_state *game, const option_spec *table, uint64_t compared,
                         uint64_t from_flags, const void *requested, const void *in_save,
                         cli_error *error)
{
    for (; compared != 0; compared &= compared - 1) {
        int index = (int)sl_lowest_bit(compared);
        option_text asked = option_format(&table[index], requested);
        option_text saved = option_format(&table[index], in_save);
        if (strcmp(asked.text, saved.text) != 0) {
            bool is_flag = (from_flags & OPTION_BIT(index)) != 0;
            error_bad_input(error, "%s%s %s contradicts the save %s, which has %s",
                            is_flag ? "--" : "", table[index].name, asked.text, game->loaded->name,
                            saved.text);
            return is_flag ? false : error_add_location(error, game->name, 0);
        }
    }
    return true;
}

bool resume_check_settings(const game_state *game, const playback_options *options,
                           cli_error *error)
{
    SL_ASSERT(game->loaded != NULL);
    const loaded_save *saved = game->loaded;
    if ((settings_want_pairs(&game->settings) || options->needs_pairs) &&
        !settings_want_pairs(&saved->settings)) {
        return error_bad_input(
            error, "the matrix is asked for, but the save %s was played without it", saved->name);
    }
    uint64_t trace_given = game->trace != NULL ? options->trace.given & TRACE_GAME_FLAGS : 0;
    return check_fields(game, settings_table, SETTINGS_OF_RULES, options->settings.given,
                        &game->settings, &saved->settings, error) &&
           check_fields(game, trace_flags(&(trace_options){0}).table, trace_given, trace_given,
                        &options->trace, &saved->trace.options, error) &&
           check_senses(game, error);
}

/* The library compares a map with the saved one only while it loads a save onto that map. So this
 * function loads the world a second time. */
static bool check_terrain(game_state *game, cli_error *error)
{
    if (game->settings.map == NULL && game->settings.heightmap == NULL) {
        return true;
    }
    sightline_world_destroy(game->world);
    game->world = NULL;
    sightline_world_options options = game->settings.world;
    bool ok = terrain_create_map(&game->terrain, &options.map, error) &&
              load_world(game, &options, error);
    sightline_map_release(options.map);
    return ok || error_add_location(error, game->loaded->name, 0);
}

bool resume_finish(game_state *game, cli_error *error)
{
    SL_ASSERT(game->loaded != NULL && game->world != NULL);
    const sightline_pair_options *pairs = &game->settings.pairs;
    return check_terrain(game, error) &&
           ((game->settings.given & PACE_SETTINGS) == 0 ||
            check_status(sightline_pairs_set_pace(game->world, pairs->response, pairs->budget),
                         "change the pace of the matrix", error));
}
