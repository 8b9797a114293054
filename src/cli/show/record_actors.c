#include "cli/show/record_actors.h"

#include "cli/common/array.h"
#include "cli/show/game_queries.h"
#include "platform/assert.h"
#include "platform/intrinsics.h"

#include <inttypes.h>

enum { MAX_PAGE_ACTORS = 65536 };

/* ACTOR_PARTS in page/replay.js decodes the parts in this order. */
typedef enum actor_part {
    PART_NAME,
    PART_TRAITS,
    PART_POSITION,
    PART_KNOWN_TO,
    PART_WINDOW,
    PART_FOOTPRINT,
    PART_SEES,
    PART_COUNT
} actor_part;

struct recorded_actor {
    sightline_actor handle;
    uint64_t serial;
    sightline_actor_options options;
    bool is_new, view_changed;
    /* This mask has a bit for each part that changed since the last entry. */
    unsigned changed;
    byte_buffer parts[PART_COUNT];
};

struct handle_serial {
    uint64_t handle, serial;
};

static void free_parts(recorded_actor *actor)
{
    for (size_t i = 0; i < PART_COUNT; i++) {
        free(actor->parts[i].bytes);
    }
}

/* Records and drops the actors that are not in `living`. Both lists are in spawn order, so `living`
 * has the surviving actors first and the new actors after them. */
static void record_removals(actor_recorder *recorder, const sightline_actor *living, size_t count,
                            byte_buffer *entry)
{
    size_t kept = 0;
    for (size_t i = 0; i < recorder->count; i++) {
        recorded_actor *actor = &recorder->actors[i];
        if (kept < count && living[kept].bits == actor->handle.bits) {
            recorder->actors[kept++] = *actor;
            continue;
        }
        recorder->obstacles_changed |= actor->options.blocks;
        buffer_put_number(entry, actor->serial);
        free_parts(actor);
    }
    buffer_put_number(entry, 0);
    recorder->count = kept;
}

static int compare_handles(const void *a, const void *b)
{
    uint64_t first = ((const handle_serial *)a)->handle;
    uint64_t second = ((const handle_serial *)b)->handle;
    return (first > second) - (first < second);
}

static bool sort_by_handle(actor_recorder *recorder)
{
    free(recorder->by_handle);
    free(recorder->seen);
    recorder->by_handle = calloc(recorder->count + 1, sizeof *recorder->by_handle);
    recorder->seen = calloc(recorder->count + 1, sizeof *recorder->seen);
    if (recorder->by_handle == NULL || recorder->seen == NULL) {
        return false;
    }
    for (size_t i = 0; i < recorder->count; i++) {
        recorder->by_handle[i] =
            (handle_serial){recorder->actors[i].handle.bits, recorder->actors[i].serial};
    }
    qsort(recorder->by_handle, recorder->count, sizeof *recorder->by_handle, compare_handles);
    return true;
}

/* Makes the recorder's actors match `living`. Returns false if memory runs out. */
static bool update_actor_list(actor_recorder *recorder, const game_state *game,
                              const sightline_actor *living, size_t count, byte_buffer *entry)
{
    recorded_actor *actors =
        array_reserve(recorder->actors, &recorder->capacity, count, sizeof *actors);
    if (actors == NULL) {
        return false;
    }
    recorder->actors = actors;
    size_t before = recorder->count;
    record_removals(recorder, living, count, entry);
    bool same = recorder->count == before && count == before;
    for (; recorder->count < count; recorder->count++) {
        actors[recorder->count] = (recorded_actor){
            .handle = living[recorder->count], .serial = ++recorder->last_serial, .is_new = true};
    }
    return same || !settings_want_pairs(&game->settings) || sort_by_handle(recorder);
}

/* Returns whether the options agree in everything that can change a footprint. */
static bool same_view(const sightline_actor_options *a, const sightline_actor_options *b)
{
    return a->cell.x == b->cell.x && a->cell.y == b->cell.y && a->reach == b->reach &&
           a->inner_reach == b->inner_reach && a->eye == b->eye && a->facing == b->facing &&
           a->cone == b->cone && a->width == b->width && a->height == b->height &&
           a->flying == b->flying && a->blocks == b->blocks && a->passenger == b->passenger;
}

static void read_options(actor_recorder *recorder, const game_state *game, recorded_actor *actor)
{
    sightline_actor_options options = get_actor(game, actor->handle);
    actor->view_changed = actor->is_new || !same_view(&options, &actor->options);
    recorder->obstacles_changed |= actor->view_changed && (options.blocks || actor->options.blocks);
    actor->options = options;
    if (options.team != SIGHTLINE_TEAM_NONE) {
        recorder->teams_used[options.team] = true;
    }
}

/* Takes the scratch buffer as the part's new encoding, and marks the part if it changed. */
static void update_part(actor_recorder *recorder, recorded_actor *actor, actor_part which)
{
    actor->changed |= (unsigned)buffer_update(&actor->parts[which], &recorder->scratch) << which;
}

static void encode_traits(const sightline_actor_options *options, byte_buffer *out)
{
    const bool flags[] = {options->flying, options->stealth,        options->blocks,
                          options->ghost,  options->always_visible, options->passenger};
    uint64_t bits = 0;
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        bits |= (uint64_t)flags[i] << i;
    }
    buffer_put_number(out, options->team);
    buffer_put_number(out, bits);
    buffer_put_number(out, options->reach > 0 ? (uint64_t)options->reach : 0);
    buffer_put_number(out, options->eye);
    buffer_put_number(out, options->cone);
    buffer_put_number(out, options->facing);
}

static void encode_team_set(const sightline_team_set *set, byte_buffer *out)
{
    for (size_t word = 0; word < COUNT_OF(set->words); word++) {
        for (uint64_t rest = set->words[word]; rest != 0; rest &= rest - 1) {
            buffer_put_number(out, 64 * word + sl_lowest_bit(rest) + 1);
        }
    }
    buffer_put_number(out, 0);
}

/* The footprint's window and its bits are separate parts, because a move over open ground changes
 * only the window. */
static void update_footprint(actor_recorder *recorder, const game_state *game,
                             recorded_actor *actor)
{
    sightline_rect window = {0, 0, -1, -1};
    (void)sightline_actor_footprint(game->world, actor->handle, &window, NULL, 0);
    size_t count = (size_t)(window.x1 - window.x0 + 1) * (size_t)(window.y1 - window.y0 + 1);
    uint8_t *footprint_cells =
        array_reserve(recorder->footprint_cells, &recorder->footprint_capacity, count, 1);
    if (footprint_cells == NULL) {
        recorder->scratch.error = BUFFER_NO_MEMORY;
    } else {
        recorder->footprint_cells = footprint_cells;
        (void)sightline_actor_footprint(game->world, actor->handle, &window, footprint_cells,
                                        count);
        /* The cells are packed into bits in place. Byte i / 8 is always read before it is
         * overwritten. */
        for (size_t i = 0; i < count; i++) {
            footprint_cells[i / 8] =
                (uint8_t)((i % 8 == 0 ? 0 : footprint_cells[i / 8]) | footprint_cells[i] << i % 8);
        }
    }
    buffer_put_rect(&recorder->scratch, window);
    update_part(recorder, actor, PART_WINDOW);
    buffer_put_number(&recorder->scratch, (count + 7) / 8);
    buffer_put_bytes(&recorder->scratch, footprint_cells, (count + 7) / 8);
    update_part(recorder, actor, PART_FOOTPRINT);
}

/* Encodes the actors that the matrix says this actor sees, as differences between ascending
 * serials. */
static void encode_seen_actors(actor_recorder *recorder, const game_state *game,
                               const recorded_actor *actor)
{
    sightline_filter filter = sightline_filter_defaults();
    sightline_pair_options pairs = sightline_pair_defaults();
    filter.unseen_too = true;
    filter.enemies_only = sightline_pairs_get_options(game->world, &pairs) == SIGHTLINE_OK &&
                          pairs.who == SIGHTLINE_PAIR_WHO_ENEMIES;
    size_t count = 0;
    (void)sightline_actor_sees(game->world, actor->handle, &filter, recorder->seen, recorder->count,
                               &count);
    uint64_t last = 0;
    for (size_t i = 0; i < count; i++) {
        handle_serial key = {recorder->seen[i].bits, 0};
        const handle_serial *found =
            bsearch(&key, recorder->by_handle, recorder->count, sizeof key, compare_handles);
        SL_ASSERT(found != NULL && found->serial > last);
        buffer_put_number(&recorder->scratch, found->serial - last);
        last = found->serial;
    }
    buffer_put_number(&recorder->scratch, 0);
}

static void update_parts(actor_recorder *recorder, const game_state *game, recorded_actor *actor)
{
    const sightline_actor_options *options = &actor->options;
    byte_buffer *out = &recorder->scratch;
    if (actor->is_new) {
        buffer_put_text(out, label_format(id_map_label(&game->actors, options->id)).text);
        update_part(recorder, actor, PART_NAME);
    }
    encode_traits(options, out);
    update_part(recorder, actor, PART_TRAITS);

    buffer_put_number(out, options->cell.x >= 0);
    if (options->cell.x >= 0) {
        buffer_put_position(out, game, options->position, options->cell,
                            (extent){options->width, options->height});
    }
    update_part(recorder, actor, PART_POSITION);

    sightline_team_set visible = {0};
    sightline_team_set contact = {0};
    (void)sightline_actor_known_to(game->world, actor->handle, &visible, &contact);
    encode_team_set(&visible, out);
    encode_team_set(&contact, out);
    update_part(recorder, actor, PART_KNOWN_TO);

    if (actor->view_changed || recorder->obstacles_changed) {
        update_footprint(recorder, game, actor);
    }
    if (settings_want_pairs(&game->settings)) {
        encode_seen_actors(recorder, game, actor);
        update_part(recorder, actor, PART_SEES);
    }
}

static void record_changes(recorded_actor *actor, byte_buffer *entry)
{
    if (actor->changed != 0) {
        buffer_put_number(entry, actor->serial);
        buffer_put_number(entry, actor->changed);
    }
    for (unsigned rest = actor->changed; rest != 0; rest &= rest - 1) {
        buffer_append(entry, &actor->parts[sl_lowest_bit(rest)]);
    }
    actor->changed = 0;
    actor->is_new = false;
}

bool record_actors(actor_recorder *recorder, const game_state *game, byte_buffer *entry,
                   cli_error *error)
{
    size_t count = 0;
    sightline_actor *living = list_actors(game, &count, error);
    if (living == NULL) {
        return false;
    }
    recorder->obstacles_changed = recorder->edit_count != game->edit_count;
    recorder->edit_count = game->edit_count;
    bool ok =
        count <= MAX_PAGE_ACTORS
            ? update_actor_list(recorder, game, living, count, entry) || error_out_of_memory(error)
            : error_bad_input(error,
                              "--html: frame %" PRId64 " has %zu actors, and a page holds at "
                              "most %d at once; --png can draw it",
                              game->frame, count, MAX_PAGE_ACTORS);
    free(living);

    for (size_t i = 0; ok && i < recorder->count; i++) {
        read_options(recorder, game, &recorder->actors[i]);
    }
    for (size_t i = 0; ok && i < recorder->count && entry->error == BUFFER_OK; i++) {
        update_parts(recorder, game, &recorder->actors[i]);
        record_changes(&recorder->actors[i], entry);
    }
    buffer_put_number(entry, 0);
    return ok;
}

void actor_recorder_free(actor_recorder *recorder)
{
    for (size_t i = 0; i < recorder->count; i++) {
        free_parts(&recorder->actors[i]);
    }
    free(recorder->actors);
    free(recorder->by_handle);
    free(recorder->footprint_cells);
    free(recorder->seen);
    free(recorder->scratch.bytes);
}
