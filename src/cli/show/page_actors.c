#include "cli/show/page_actors.h"

#include "cli/common/array.h"
#include "cli/show/game_queries.h"
#include "cli/show/page_explanations.h"
#include "cli/show/page_pairs.h"
#include "platform/intrinsics.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_PAGE_ACTORS = 65536 };

/* ACTOR_PARTS in page/replay.js decodes the parts in this order. */
typedef enum actor_part {
    PART_TRAITS,
    PART_POSITION,
    PART_WINDOW,
    PART_FOOTPRINT,
    PART_UNCHECKED,
    PART_EXPLANATIONS,
    PART_SEES,
    PART_COUNT
} actor_part;

struct page_actor {
    sightline_actor handle;
    uint32_t serial;
    sightline_actor_options options;
    bool is_new, view_changed;
    /* This mask has a bit for each part that changed since the last entry. */
    unsigned changed;
    /* These are the parts as of the last entry. PART_SEES holds an array of handles. */
    byte_buffer parts[PART_COUNT];
    byte_buffer known_to;
};

static void free_parts(page_actor *actor)
{
    for (size_t i = 0; i < PART_COUNT; i++) {
        free(actor->parts[i].bytes);
    }
    free(actor->known_to.bytes);
}

/* Encodes and drops the actors that are not in `living`. Both lists are in spawn order, so `living`
 * has the surviving actors first and the new actors after them. */
static void encode_removals(actor_encoder *encoder, const sightline_actor *living, size_t count,
                            byte_buffer *entry)
{
    size_t kept = 0;
    for (size_t i = 0; i < encoder->count; i++) {
        page_actor *actor = &encoder->actors[i];
        if (kept < count && living[kept].bits == actor->handle.bits) {
            encoder->actors[kept++] = *actor;
            continue;
        }
        encoder->obstacles_changed |= actor->options.blocks;
        buffer_put_number(entry, actor->serial);
        free_parts(actor);
    }
    buffer_put_number(entry, 0);
    encoder->count = kept;
}

/* Makes the encoder's actors match `living`. Returns false if memory runs out. */
static bool update_actor_list(actor_encoder *encoder, const sightline_actor *living, size_t count,
                              byte_buffer *entry)
{
    encode_removals(encoder, living, count, entry);
    page_actor *actors = array_reserve(encoder->actors, &encoder->capacity, count, sizeof *actors);
    if (actors == NULL) {
        return false;
    }
    encoder->actors = actors;
    sightline_actor *seen =
        array_reserve(encoder->seen, &encoder->seen_capacity, count, sizeof *seen);
    if (seen == NULL) {
        return false;
    }
    encoder->seen = seen;
    for (; encoder->count < count; encoder->count++) {
        actors[encoder->count] = (page_actor){.handle = living[encoder->count], .is_new = true};
    }
    return true;
}

/* Returns whether the options agree in everything that can change the actor's footprint or, if
 * it blocks, those of others. */
static bool same_view(const sightline_actor_options *a, const sightline_actor_options *b)
{
    return a->cell.x == b->cell.x && a->cell.y == b->cell.y && a->reach == b->reach &&
           a->inner_reach == b->inner_reach && a->eye == b->eye && a->facing == b->facing &&
           a->cone == b->cone && a->width == b->width && a->height == b->height &&
           a->flying == b->flying && a->blocks == b->blocks && a->passenger == b->passenger &&
           a->block_top == b->block_top && a->stealth == b->stealth && a->kinds == b->kinds;
}

static void read_options(actor_encoder *encoder, const game_state *game, page_actor *actor)
{
    sightline_actor_options options = get_actor(game, actor->handle);
    actor->view_changed = actor->is_new || !same_view(&options, &actor->options);
    encoder->obstacles_changed |= actor->view_changed && (options.blocks || actor->options.blocks);
    actor->options = options;
    if (actor->is_new) {
        actor->serial = serial_add(&encoder->serials, actor->handle,
                                   id_map_label(&game->actors, options.id), options.team);
    }
    if (options.team != SIGHTLINE_TEAM_NONE) {
        encoder->teams_used[options.team] = true;
    }
}

/* Takes the scratch buffer as the part's new encoding, and adds it to the changes if it
 * differs. */
static void update_part(actor_encoder *encoder, page_actor *actor, actor_part which)
{
    if (buffer_update(&actor->parts[which], &encoder->scratch)) {
        actor->changed |= 1U << which;
        buffer_append(&encoder->changes, &actor->parts[which]);
    }
}

static void encode_traits(const sightline_actor_options *options, byte_buffer *out)
{
    const bool flags[] = {options->flying, options->stealth,        options->blocks,
                          options->ghost,  options->always_visible, options->passenger,
                          options->watcher};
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
    buffer_put_number(out, options->kinds);
    buffer_put_number(out, options->hide_delay);
    buffer_put_number(out, options->block_top);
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
static void update_footprint(actor_encoder *encoder, const game_state *game, page_actor *actor)
{
    sightline_rect window = {0, 0, -1, -1};
    (void)sightline_actor_footprint(game->world, actor->handle, &window, NULL, 0);
    size_t count = (size_t)(window.x1 - window.x0 + 1) * (size_t)(window.y1 - window.y0 + 1);
    uint8_t *footprint_cells =
        array_reserve(encoder->footprint_cells, &encoder->footprint_capacity, count, 1);
    if (footprint_cells == NULL) {
        encoder->scratch.error = BUFFER_NO_MEMORY;
    } else {
        encoder->footprint_cells = footprint_cells;
        (void)sightline_actor_footprint(game->world, actor->handle, &window, footprint_cells,
                                        count);
        /* The cells are packed into bits in place. Byte i / 8 is always read before it is
         * overwritten. */
        for (size_t i = 0; i < count; i++) {
            footprint_cells[i / 8] =
                (uint8_t)((i % 8 == 0 ? 0 : footprint_cells[i / 8]) | footprint_cells[i] << i % 8);
        }
    }
    buffer_put_rect(&encoder->scratch, window);
    update_part(encoder, actor, PART_WINDOW);
    buffer_put_number(&encoder->scratch, (count + 7) / 8);
    buffer_put_bytes(&encoder->scratch, footprint_cells, (count + 7) / 8);
    update_part(encoder, actor, PART_FOOTPRINT);
}

static void update_explanations(actor_encoder *encoder, const game_state *game, page_actor *actor)
{
    byte_buffer *previous = &actor->parts[PART_EXPLANATIONS];
    encode_explanations(game, &encoder->serials,
                        (explained_actor){actor->handle, actor->options.cell}, &encoder->scratch);
    if (!buffer_equal(previous, &encoder->scratch)) {
        actor->changed |= 1U << PART_EXPLANATIONS;
        encode_changed_explanations(previous, &encoder->scratch, &encoder->changes);
    }
    (void)buffer_update(previous, &encoder->scratch);
    buffer_take_error(&encoder->changes, previous);
}

static void update_seen_actors(actor_encoder *encoder, const game_state *game, page_actor *actor)
{
    sightline_filter filter = sightline_filter_defaults();
    filter.unseen_too = true;
    actor_span current = {encoder->seen, 0};
    (void)sightline_actor_sees(game->world, actor->handle, &filter, encoder->seen, encoder->count,
                               &current.count);
    byte_buffer *stored = &actor->parts[PART_SEES];
    size_t size = current.count * sizeof *current.actors;
    if (size != stored->size || (size > 0 && memcmp(stored->bytes, current.actors, size) != 0)) {
        actor_span previous = {(const void *)stored->bytes, stored->size / sizeof *current.actors};
        actor->changed |= 1U << PART_SEES;
        encode_toggled_actors(&encoder->serials, previous, current, &encoder->changes);
        stored->size = 0;
        buffer_put_bytes(stored, current.actors, size);
        buffer_take_error(&encoder->changes, stored);
    }
}

static void encode_known_to(actor_encoder *encoder, const game_state *game, page_actor *actor,
                            byte_buffer *entry)
{
    sightline_team_set visible = {0};
    sightline_team_set contact = {0};
    (void)sightline_actor_known_to(game->world, actor->handle, &visible, &contact);
    encode_team_set(&visible, &encoder->scratch);
    encode_team_set(&contact, &encoder->scratch);
    if (buffer_update(&actor->known_to, &encoder->scratch)) {
        buffer_put_number(entry, actor->serial);
        buffer_append(entry, &actor->known_to);
    }
}

/* `earlier` lists the living actors that were spawned before this one. */
static void update_parts(actor_encoder *encoder, const game_state *game, page_actor *actor,
                         actor_span earlier)
{
    const sightline_actor_options *options = &actor->options;
    byte_buffer *out = &encoder->scratch;
    encode_traits(options, out);
    update_part(encoder, actor, PART_TRAITS);

    buffer_put_number(out, options->cell.x >= 0);
    if (options->cell.x >= 0) {
        buffer_put_position(out, game, options->position, options->cell,
                            (extent){options->width, options->height});
    }
    update_part(encoder, actor, PART_POSITION);

    if (actor->view_changed || encoder->obstacles_changed) {
        update_footprint(encoder, game, actor);
    }
    sightline_actor unchecked = first_unchecked_partner(game, actor->handle, earlier);
    buffer_put_number(out, serial_find(&encoder->serials, unchecked));
    update_part(encoder, actor, PART_UNCHECKED);

    update_explanations(encoder, game, actor);
    update_seen_actors(encoder, game, actor);
}

/* Appends the actors that have changed parts. Each starts with the difference between its serial
 * and that of the one before, which compresses far better than the serial itself. */
static void encode_changes(actor_encoder *encoder, const game_state *game,
                           const sightline_actor *living, byte_buffer *entry)
{
    uint32_t last_serial = 0;
    for (size_t i = 0; i < encoder->count && entry->error == BUFFER_OK; i++) {
        page_actor *actor = &encoder->actors[i];
        update_parts(encoder, game, actor, (actor_span){living, i});
        if (actor->changed != 0) {
            buffer_put_number(entry, actor->serial - last_serial);
            buffer_put_number(entry, actor->changed);
            buffer_append(entry, &encoder->changes);
            last_serial = actor->serial;
        }
        encoder->changes.size = 0;
        actor->changed = 0;
        actor->is_new = false;
    }
    buffer_put_number(entry, 0);
}

bool encode_actors(actor_encoder *encoder, const game_state *game, byte_buffer *entry,
                   cli_error *error)
{
    size_t count = 0;
    sightline_actor *living = list_actors(game, &count, error);
    if (living == NULL) {
        return false;
    }
    encoder->obstacles_changed = encoder->edit_count != game->edit_count;
    encoder->edit_count = game->edit_count;
    bool ok = count <= MAX_PAGE_ACTORS
                  ? update_actor_list(encoder, living, count, entry) || error_out_of_memory(error)
                  : error_bad_input(error,
                                    "--html: frame %" PRId64 " has %zu actors, and a page holds at "
                                    "most %d at once; --png can draw it",
                                    game->frame, count, MAX_PAGE_ACTORS);
    if (ok) {
        for (size_t i = 0; i < encoder->count; i++) {
            read_options(encoder, game, &encoder->actors[i]);
            encode_known_to(encoder, game, &encoder->actors[i], entry);
        }
        buffer_put_number(entry, 0);
        buffer_take_error(entry, &encoder->serials.names);
        encode_changes(encoder, game, living, entry);
    }
    free(living);
    return ok;
}

void actor_encoder_free(actor_encoder *encoder)
{
    for (size_t i = 0; i < encoder->count; i++) {
        free_parts(&encoder->actors[i]);
    }
    free(encoder->actors);
    serial_table_free(&encoder->serials);
    free(encoder->footprint_cells);
    free(encoder->seen);
    free(encoder->scratch.bytes);
    free(encoder->changes.bytes);
}
