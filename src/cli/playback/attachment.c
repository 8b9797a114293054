#include "cli/playback/attachment.h"

#include "base/byte_reader.h"
#include "cli/playback/replay.h"
#include "platform/assert.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char MAGIC[] = "sightline run";

enum { FORMAT_VERSION = 1 };

/* Each entry of an id map starts with one of these stored values. A removed entry has only a name,
 * which ghosts still need. */
typedef enum entry_tag { ENTRY_FREE, ENTRY_REMOVED, ENTRY_NUMBERED, ENTRY_NAMED } entry_tag;

typedef char name_text[MAX_NAME_BYTES + 1];

/* An attachment has three kinds of value. A number is unsigned LEB128, a real is the number that
 * has the bits of the double, and a text is its bytes followed by a zero byte. */

static void write_number(FILE *out, uint64_t number)
{
    uint8_t bytes[SL_LEB128_MAX_BYTES];
    (void)fwrite(bytes, 1, (size_t)(sl_leb128_write(bytes, number) - bytes), out);
}

static void write_real(FILE *out, double real)
{
    uint64_t bits = 0;
    memcpy(&bits, &real, sizeof bits);
    write_number(out, bits);
}

/* Fails the reader unless the value is finite. */
static double read_real(sl_reader *in)
{
    uint64_t bits = sl_read_number(in, UINT64_MAX);
    double real = 0;
    memcpy(&real, &bits, sizeof real);
    return sl_reader_require(in, isfinite(real)) ? real : 0;
}

static void write_text(FILE *out, const char *text)
{
    (void)fwrite(text, 1, strlen(text) + 1, out);
}

/* Returns a pointer into the reader's bytes, or "" if the reader fails. */
static const char *read_text(sl_reader *in, size_t max_length)
{
    const char *text = (const char *)in->at;
    size_t length = strnlen(text, sl_reader_left(in));
    if (!sl_reader_require(in, length < sl_reader_left(in) && length <= max_length)) {
        return "";
    }
    in->at += length + 1;
    return text;
}

static void write_point(FILE *out, sightline_point point)
{
    write_real(out, point.x);
    write_real(out, point.y);
}

static sightline_point read_point(sl_reader *in)
{
    double x = read_real(in);
    return (sightline_point){x, read_real(in)};
}

static void write_names(FILE *out, const name_text *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        write_text(out, names[i]);
    }
}

static void read_names(sl_reader *in, name_text *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const char *name = read_text(in, MAX_NAME_BYTES);
        memcpy(names[i], name, strlen(name) + 1);
    }
}

static void write_trace(FILE *out, const game_state *game)
{
    const trace_reader *file = game->trace;
    write_number(out, (uint64_t)game->frame);
    write_number(out, game->teams);
    write_number(out, file->teams.count);
    write_names(out, file->teams.names, file->teams.count);
    write_text(out, file->options.neutral != NULL ? file->options.neutral : "");
    write_real(out, file->options.defaults.sight);
    write_number(out, file->options.defaults.eye);
    write_number(out, file->options.snapshots);
    write_point(out, game->position_shift);
    write_number(out, file->options.flip_y);
    write_number(out, (uint8_t)file->decimals.delimiter);
    write_number(out, (uint8_t)file->decimals.mark);
    write_number(out, file->decimals.set_by_flag);
}

static void read_trace(sl_reader *in, game_state *game)
{
    trace_resume_state *file = &game->loaded->trace;
    file->has_frame = game->frame > 0;
    file->frame = game->frame = (int64_t)sl_read_number(in, UINT64_MAX);
    game->teams = (uint32_t)sl_read_number(in, game->teams);
    file->team_count = (uint32_t)sl_read_number(in, game->teams);
    read_names(in, file->team_names, file->team_count);

    file->options = trace_defaults();
    const char *neutral = read_text(in, SIZE_MAX);
    file->options.neutral = *neutral != '\0' ? neutral : NULL;
    file->options.defaults.sight = read_real(in);
    file->options.defaults.eye = (uint32_t)sl_read_number(in, UINT16_MAX);
    file->options.snapshots = sl_read_number(in, 1);
    game->position_shift = read_point(in);
    sightline_point *origin = &game->loaded->settings.world.origin;
    *origin =
        (sightline_point){origin->x + game->position_shift.x, origin->y + game->position_shift.y};
    file->options.flip_y = sl_read_number(in, 1);
    file->decimals.delimiter = (char)sl_read_number(in, INT8_MAX);
    char mark = file->decimals.mark = (char)sl_read_number(in, INT8_MAX);
    file->decimals.set_by_flag = sl_read_number(in, mark != 0);
    sl_reader_require(in, file->options.defaults.sight >= 0 &&
                              (mark == 0 || mark == '.' || mark == ','));
}

static void write_scenario(FILE *out, const game_state *game)
{
    write_names(out, game->names->senses, SIGHTLINE_MAX_SENSES);
    write_names(out, game->names->kinds, KIND_COUNT);
    for (uint32_t team = 0; team < game->teams; team++) {
        write_number(out, game->sees_all[team]);
        for (uint32_t word = 0; 64 * word < game->teams; word++) {
            write_number(out, game->shares_with[team].words[word]);
        }
    }
}

static void read_scenario(sl_reader *in, game_state *game)
{
    read_names(in, game->loaded->names.senses, SIGHTLINE_MAX_SENSES);
    read_names(in, game->loaded->names.kinds, KIND_COUNT);
    for (uint32_t team = 0; team < game->teams; team++) {
        game->sees_all[team] = sl_read_number(in, 1);
        for (uint32_t word = 0; 64 * word < game->teams; word++) {
            uint32_t rest = game->teams - 64 * word;
            game->shares_with[team].words[word] =
                sl_read_number(in, rest < 64 ? (UINT64_C(1) << rest) - 1 : UINT64_MAX);
        }
    }
}

static void write_attached_sources(FILE *out, const attached_sources *attached)
{
    for (uint32_t sense = 0; attached != NULL && sense < SIGHTLINE_MAX_SENSES; sense++) {
        if (attached->radii[sense] > 0) {
            write_number(out, sense + 1);
            write_real(out, attached->radii[sense]);
            write_number(out, attached->handles[sense].bits);
        }
    }
    write_number(out, 0);
}

/* This function and the readers below it return false only if memory runs out. Damaged input fails
 * the reader instead. */
static bool read_attached_sources(sl_reader *in, id_entry *entry)
{
    for (uint64_t sense; (sense = sl_read_number(in, SIGHTLINE_MAX_SENSES)) != 0;) {
        if (entry->attached == NULL) {
            entry->attached = calloc(1, sizeof *entry->attached);
        }
        if (entry->attached == NULL) {
            return false;
        }
        entry->attached->radii[sense - 1] = read_real(in);
        entry->attached->handles[sense - 1].bits = sl_read_number(in, UINT64_MAX);
        sl_reader_require(in, entry->attached->radii[sense - 1] > 0);
    }
    return true;
}

static void write_entry(FILE *out, const id_entry *entry)
{
    if (entry->name != NULL) {
        write_number(out, entry->alive ? ENTRY_NAMED : ENTRY_REMOVED);
        write_text(out, entry->name);
    } else if (entry->alive) {
        write_number(out, ENTRY_NUMBERED);
        write_number(out, entry->world_id);
    } else {
        write_number(out, ENTRY_FREE);
    }
    if (entry->alive) {
        write_number(out, entry->actor.bits);
        write_point(out, entry->position);
        write_attached_sources(out, entry->attached);
    }
}

static bool read_entry(sl_reader *in, id_map *map, bool is_trace)
{
    entry_tag tag = (entry_tag)sl_read_number(in, ENTRY_NAMED);
    label id = {0};
    if (tag == ENTRY_NAMED || tag == ENTRY_REMOVED) {
        id.name = read_text(in, MAX_NAME_BYTES);
        sl_reader_require(in, is_trace && *id.name != '\0');
    } else if (tag == ENTRY_NUMBERED) {
        id.number = sl_read_number(in, INT64_MAX);
    }
    if (tag == ENTRY_FREE || tag == ENTRY_REMOVED) {
        return id_map_append_removed(map, id.name);
    }
    if (!sl_reader_require(in, id_map_find(map, id) == NULL)) {
        return true;
    }
    id_entry *added = id_map_add(map, id);
    if (added == NULL) {
        return false;
    }
    added->actor.bits = sl_read_number(in, UINT64_MAX);
    added->position = read_point(in);
    return read_attached_sources(in, added);
}

/* A named actor's world id contains the index of its entry. So a save keeps every entry at its
 * index, and also keeps the order of the free list. Lists store 1 + an index, and end with 0. */
static void write_id_map(FILE *out, const id_map *map)
{
    SL_ASSERT(map->removed == NULL);
    write_number(out, map->count);
    for (size_t i = 0; i < map->count; i++) {
        write_entry(out, map->entries[i]);
    }
    for (const id_entry *entry = map->free_list; entry != NULL; entry = entry->next) {
        write_number(out, entry->index + 1);
    }
    write_number(out, 0);
}

static bool read_id_map(sl_reader *in, id_map *map, bool is_trace)
{
    for (uint64_t count = sl_read_number(in, INT32_MAX); count > 0 && !in->failed; count--) {
        if (!read_entry(in, map, is_trace)) {
            return false;
        }
    }
    id_entry **link = &map->free_list;
    for (uint32_t number; (number = (uint32_t)sl_read_number(in, map->count)) != 0;) {
        id_entry *entry = map->entries[number - 1];
        /* An entry that is listed twice would make the free list a cycle. */
        bool linked = entry->next != NULL || link == &entry->next;
        if (sl_reader_require(in, !entry->alive && entry->name == NULL && !linked)) {
            *link = entry;
            link = &entry->next;
        }
    }
    return true;
}

static void write_walks(FILE *out, const game_state *game)
{
    for (size_t i = 0; i < game->walk_count; i++) {
        const walk *move = &game->walks[i];
        write_number(out, move->actor->index + 1);
        write_number(out, move->frames);
        write_number(out, move->frames_done);
        write_point(out, move->start);
        write_point(out, move->displacement);
    }
    write_number(out, 0);
}

static bool read_walks(sl_reader *in, game_state *game)
{
    for (uint32_t number; (number = (uint32_t)sl_read_number(in, game->actors.count)) != 0;) {
        walk move = {.actor = game->actors.entries[number - 1]};
        move.frames = (uint32_t)sl_read_number(in, MAX_STEPS_PER_LINE);
        move.frames_done = (uint32_t)sl_read_number(in, MAX_STEPS_PER_LINE);
        move.start = read_point(in);
        move.displacement = read_point(in);
        bool valid = move.actor->alive && move.actor->scripted_move_number == 0 &&
                     move.frames_done < move.frames;
        if (sl_reader_require(in, valid) && !game_add_walk(game, move)) {
            return false;
        }
    }
    return true;
}

static void write_game(const game_state *game, FILE *out)
{
    write_text(out, MAGIC);
    write_number(out, FORMAT_VERSION);
    write_number(out, game->trace != NULL);
    if (game->trace != NULL) {
        write_trace(out, game);
    } else {
        write_scenario(out, game);
    }
    write_id_map(out, &game->actors);
    write_id_map(out, &game->sources);
    write_walks(out, game);
}

static FILE *open_bytes(attachment_bytes *bytes)
{
    free(bytes->data);
    *bytes = (attachment_bytes){0};
    return open_memstream(&bytes->data, &bytes->size);
}

static bool close_bytes(FILE *out)
{
    bool written = !ferror(out);
    return fclose(out) == 0 && written;
}

/* A scenario needs ids that are distinct, and that are below those of names. */
static bool has_scenario_ids(const game_state *game)
{
    bool valid = game->trace == NULL;
    for (size_t i = 0; valid && i < game->actors.count; i++) {
        const id_entry *entry = game->actors.entries[i];
        valid =
            !entry->alive || (entry->world_id < NAMED_ID &&
                              id_map_find(&game->actors, (label){entry->world_id, NULL}) == entry);
    }
    return valid;
}

bool attachment_make(const game_state *game, attachment_bytes *bytes)
{
    FILE *out = open_bytes(bytes);
    if (out == NULL) {
        return false;
    }
    const sightline_replay_frame *end = game->replay != NULL ? &game->replay->frame : NULL;
    if (end != NULL && attachment_is_own(end->attachment, end->attachment_size)) {
        (void)fwrite(end->attachment, 1, end->attachment_size, out);
    } else if (end == NULL || has_scenario_ids(game)) {
        write_game(game, out);
    }
    return close_bytes(out);
}

bool attachment_is_own(const void *attachment, size_t size)
{
    return size >= sizeof MAGIC && memcmp(attachment, MAGIC, sizeof MAGIC) == 0;
}

/* Returns whether the living entries are exactly the world's actors. Their ids all differ, so it is
 * enough that each entry matches an actor and that the counts are equal. */
static bool ids_match_world(const game_state *game)
{
    for (size_t i = 0; i < game->actors.count; i++) {
        const id_entry *entry = game->actors.entries[i];
        sightline_actor_options options = sightline_actor_defaults();
        if (entry->alive &&
            (sightline_actor_get(game->world, entry->actor, &options) != SIGHTLINE_OK ||
             options.id != entry->world_id)) {
            return false;
        }
    }
    size_t count = 0;
    (void)sightline_world_actors(game->world, NULL, 0, &count);
    return count == game->actors.alive_count;
}

/* Returns false if one of the team's ghosts refers to a name that the id map lacks. */
static bool retain_ghost_names(game_state *game, uint32_t team)
{
    const sightline_ghost *ghosts = NULL;
    size_t count = 0;
    (void)sightline_team_ghosts(game->world, team, &ghosts, &count);
    for (size_t i = 0; i < count; i++) {
        uint64_t index = ghosts[i].id & ~NAMED_ID;
        if (index != ghosts[i].id &&
            (index >= game->actors.count || game->actors.entries[index]->name == NULL)) {
            return false;
        }
        id_map_retain(&game->actors, ghosts[i].id);
    }
    return true;
}

bool attachment_read(game_state *game, const void *attachment, size_t size, cli_error *error)
{
    SL_ASSERT(game->world != NULL && game->loaded != NULL);
    SL_ASSERT(game->actors.count == 0 && game->sources.count == 0);
    if (!attachment_is_own(attachment, size)) {
        return error_bad_input(error,
                               "another program saved this world, so it has no ids to go on by");
    }
    const uint8_t *bytes = attachment;
    sl_reader in = {.at = bytes + sizeof MAGIC, .end = bytes + size};
    uint64_t format = sl_read_number(&in, UINT64_MAX);
    if (format > FORMAT_VERSION) {
        return error_bad_input(error, "the save is of a newer format: it needs a newer sightline");
    }
    uint32_t teams = game->teams = game->loaded->settings.world.teams;
    game->frame = (int64_t)sightline_world_frame(game->world);
    bool is_trace = game->loaded->is_trace = sl_read_number(&in, 1);
    if (is_trace) {
        read_trace(&in, game);
    } else {
        read_scenario(&in, game);
    }
    if (!read_id_map(&in, &game->actors, is_trace) || !read_id_map(&in, &game->sources, false) ||
        !read_walks(&in, game)) {
        return error_out_of_memory(error);
    }
    bool valid =
        sl_reader_require(&in, format > 0 && sl_reader_left(&in) == 0) && ids_match_world(game);
    for (uint32_t team = 0; valid && team < teams; team++) {
        valid = retain_ghost_names(game, team);
    }
    return valid || error_bad_input(error, "the save is damaged: its ids do not fit its world");
}

bool frame_attachment_make(const game_state *game, uint32_t named_teams, attachment_bytes *bytes)
{
    const trace_reader *file = game->trace;
    FILE *out = open_bytes(bytes);
    if (out == NULL) {
        return false;
    }
    write_number(out, (uint64_t)game->frame);
    write_number(out, (uint64_t)(file->row_pending ? file->next_frame : game->frame));
    write_number(out, file->teams.count - named_teams);
    write_names(out, file->teams.names + named_teams, file->teams.count - named_teams);
    for (size_t i = 0; i < game->spawned.count; i++) {
        sightline_actor_options options = sightline_actor_defaults();
        if (sightline_actor_get(game->world, game->spawned.items[i], &options) == SIGHTLINE_OK &&
            options.id >= NAMED_ID) {
            write_number(out, options.id - NAMED_ID + 1);
            write_text(out, id_map_label(&game->actors, options.id).name);
        }
    }
    write_number(out, 0);
    return close_bytes(out);
}

bool frame_attachment_read(game_state *game, const void *attachment, size_t size, cli_error *error)
{
    trace_reader *file = game->trace;
    sl_reader in = {.at = attachment, .end = (const uint8_t *)attachment + size};
    game->frame = (int64_t)sl_read_number(&in, UINT64_MAX);
    file->next_frame = (int64_t)sl_read_number(&in, UINT64_MAX);
    file->row_pending = file->next_frame > game->frame;
    uint32_t new_teams = sl_read_u32(&in, game->settings.world.teams - file->teams.count);
    read_names(&in, file->teams.names + file->teams.count, new_teams);
    file->teams.count += new_teams;
    game->teams = file->teams.count > game->teams ? file->teams.count : game->teams;
    for (uint64_t number; (number = sl_read_number(&in, INT32_MAX)) != 0;) {
        if (!id_map_give_name(&game->actors, NAMED_ID + number - 1,
                              read_text(&in, MAX_NAME_BYTES))) {
            return error_out_of_memory(error);
        }
    }
    return sl_reader_require(&in, sl_reader_left(&in) == 0) ||
           error_bad_input(error, "the recording is damaged: a frame's names are invalid");
}
