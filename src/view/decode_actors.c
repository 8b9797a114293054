#include "view/decode_actors.h"

#include "view/packet_format.h"

/* A ghost has seven numbers and two reals. */
enum { MIN_GHOST_BYTES = 23 };

/* Returns the id of an actor or a ghost, which is the first member of both. */
static uint64_t id_key(const void *item)
{
    return *(const uint64_t *)item;
}

static uint64_t cell_key(const void *item)
{
    const sightline_cell *cell = item;
    return (uint64_t)cell->y << 32 | (uint64_t)cell->x;
}

void sl_view_lists_destroy(sl_view_lists *lists, const sightline_allocator *allocator)
{
    sl_sorted_set_destroy(&lists->actors, allocator);
    sl_sorted_set_destroy(&lists->ghosts, allocator);
    sl_sorted_set_destroy(&lists->contacts, allocator);
}

/* Reads the length of a list, and gives the array that many items. An item takes at least
 * `item_bytes` in the packet, and `item_size` in the array. */
static sightline_status read_list_length(const sl_list_decoder *decoder, sl_array *array,
                                         size_t item_bytes, size_t item_size)
{
    size_t count = sl_read_count(decoder->reader, item_bytes);
    return sl_array_reset(array, &decoder->options->allocator, count, item_size);
}

/* Advances `*id` over a gap to the next id of a list, and returns it. The reader fails if the
 * team has not been given that id. */
static uint64_t skip_ids(const sl_list_decoder *decoder, uint64_t *id, uint64_t gap)
{
    if (sl_reader_require(decoder->reader, gap < decoder->after->last_id - *id)) {
        *id += gap + 1;
    }
    return *id;
}

static uint64_t read_id(const sl_list_decoder *decoder, uint64_t *id)
{
    return skip_ids(decoder, id, sl_read_number(decoder->reader, UINT64_MAX));
}

static sightline_status read_actors(const sl_list_decoder *decoder, sl_array *array)
{
    SL_TRY(read_list_length(decoder, array, 1, sizeof(sightline_view_actor)));
    sightline_view_actor *actors = array->items;
    uint64_t id = 0;
    for (size_t i = 0; i < array->count; i++) {
        actors[i] = (sightline_view_actor){read_id(decoder, &id), SIGHTLINE_REASON_ENTERED};
    }
    return SIGHTLINE_OK;
}

static sightline_status read_hidden(const sl_list_decoder *decoder, sl_array *array)
{
    SL_TRY(read_list_length(decoder, array, 1, sizeof(sightline_view_actor)));
    sightline_view_actor *actors = array->items;
    uint64_t id = 0;
    for (size_t i = 0; i < array->count; i++) {
        uint64_t code = sl_read_number(decoder->reader, UINT64_MAX);
        sightline_reason reason = code & 1 ? SIGHTLINE_REASON_REMOVED : SIGHTLINE_REASON_LEFT;
        actors[i] = (sightline_view_actor){skip_ids(decoder, &id, code >> 1), reason};
    }
    return SIGHTLINE_OK;
}

/* Shown actors take the next ids in turn, so the packet has only one bit for each, for its
 * reason. */
static sightline_status read_shown(const sl_list_decoder *decoder, sl_array *array)
{
    sl_reader *reader = decoder->reader;
    uint64_t *last_id = &decoder->after->last_id;
    size_t count = (size_t)sl_read_number(reader, SIGHTLINE_MAX_ACTORS);
    if ((count + 7) / 8 > sl_reader_left(reader) || count >= SL_ID_LIMIT - *last_id) {
        return SL_FAIL(SIGHTLINE_ERROR_DAMAGED,
                       "the packet's lists are invalid, or contradict the view");
    }
    SL_TRY(
        sl_array_reset(array, &decoder->options->allocator, count, sizeof(sightline_view_actor)));
    sightline_view_actor *actors = array->items;
    uint32_t bits = 0;
    for (size_t i = 0; i < count; i++, bits >>= 1) {
        bits = i % 8 == 0 ? sl_read_byte(reader) : bits;
        sightline_reason reason = bits & 1 ? SIGHTLINE_REASON_SPAWNED : SIGHTLINE_REASON_ENTERED;
        actors[i] = (sightline_view_actor){++*last_id, reason};
    }
    sl_reader_require(reader, bits == 0);
    return SIGHTLINE_OK;
}

static double read_coordinate(sl_reader *reader)
{
    double value = sl_read_real(reader);
    sl_reader_require(reader, sl_is_finite(value));
    return value;
}

static void read_ghost(const sl_list_decoder *decoder, sightline_view_ghost *ghost)
{
    sl_reader *reader = decoder->reader;
    ghost->frame = decoder->frame - sl_read_number(reader, decoder->frame);
    ghost->cell.x = (int32_t)sl_read_number(reader, decoder->options->width - 1);
    ghost->cell.y = (int32_t)sl_read_number(reader, decoder->options->height - 1);
    ghost->team = (uint16_t)(sl_read_number(reader, SIGHTLINE_MAX_TEAMS) - 1);
    ghost->width = (uint16_t)(sl_read_number(reader, SIGHTLINE_MAX_ACTOR_SIDE - 1) + 1);
    ghost->height = (uint16_t)(sl_read_number(reader, SIGHTLINE_MAX_ACTOR_SIDE - 1) + 1);
    ghost->position.x = read_coordinate(reader);
    ghost->position.y = read_coordinate(reader);
}

static sightline_status read_ghosts(const sl_list_decoder *decoder, sl_array *array, bool only_ids)
{
    SL_TRY(read_list_length(decoder, array, only_ids ? 1 : MIN_GHOST_BYTES,
                            sizeof(sightline_view_ghost)));
    sightline_view_ghost *ghosts = array->items;
    uint64_t id = 0;
    for (size_t i = 0; i < array->count; i++) {
        ghosts[i] = (sightline_view_ghost){.id = read_id(decoder, &id)};
        if (!only_ids) {
            read_ghost(decoder, &ghosts[i]);
        }
    }
    return SIGHTLINE_OK;
}

static sightline_status read_contacts(const sl_list_decoder *decoder, sl_array *array)
{
    SL_TRY(read_list_length(decoder, array, 1, sizeof(sightline_cell)));
    sightline_cell *cells = array->items;
    uint32_t width = decoder->options->width;
    uint32_t last = width * decoder->options->height - 1;
    uint32_t index = 0;
    for (size_t i = 0; i < array->count; i++) {
        index += (uint32_t)sl_read_number(decoder->reader, last - index);
        cells[i] = (sightline_cell){(int32_t)(index % width), (int32_t)(index / width)};
    }
    return SIGHTLINE_OK;
}

/* Returns how many ids are in both of the sorted arrays. */
static size_t count_shared_ids(const sl_array *ghost_array, const sl_array *actor_array)
{
    const sightline_view_ghost *ghosts = ghost_array->items;
    const sightline_view_actor *actors = actor_array->items;
    size_t shared = 0;
    for (size_t ghost = 0, actor = 0; ghost < ghost_array->count && actor < actor_array->count;) {
        shared += ghosts[ghost].id == actors[actor].id;
        if (ghosts[ghost].id < actors[actor].id) {
            ghost++;
        } else {
            actor++;
        }
    }
    return shared;
}

typedef sightline_status set_operation(sl_sorted_set *set, const sl_array *before,
                                       const sl_item_type *type,
                                       const sightline_allocator *allocator);

/* Computes the part of each set that the packet does not hold: `known` after changes, or
 * `gained` and `lost` after a snapshot. */
static sightline_status complete_sets(const sl_list_decoder *decoder, set_operation *operation)
{
    const sl_item_type actors = {sizeof(sightline_view_actor), id_key, false};
    const sl_item_type ghosts = {sizeof(sightline_view_ghost), id_key, true};
    const sl_item_type contacts = {sizeof(sightline_cell), cell_key, false};
    const sightline_allocator *allocator = &decoder->options->allocator;
    const sl_view_lists *before = decoder->before;
    sl_view_lists *after = decoder->after;
    SL_TRY(operation(&after->actors, &before->actors.known, &actors, allocator));
    SL_TRY(operation(&after->ghosts, &before->ghosts.known, &ghosts, allocator));
    SL_TRY(operation(&after->contacts, &before->contacts.known, &contacts, allocator));
    sl_reader_require(decoder->reader, after->actors.known.count + after->contacts.known.count <=
                                           SIGHTLINE_MAX_ACTORS);
    return SIGHTLINE_OK;
}

sightline_status sl_view_lists_read_changes(const sl_list_decoder *decoder)
{
    SL_ASSERT(decoder->after != decoder->before);
    sl_view_lists *after = decoder->after;
    after->last_id = decoder->before->last_id;
    SL_TRY(read_ghosts(decoder, &after->ghosts.lost, true));
    SL_TRY(read_ghosts(decoder, &after->ghosts.gained, false));
    SL_TRY(read_hidden(decoder, &after->actors.lost));
    SL_TRY(read_shown(decoder, &after->actors.gained));
    SL_TRY(read_contacts(decoder, &after->contacts.lost));
    SL_TRY(read_contacts(decoder, &after->contacts.gained));
    /* Each added ghost must take the id of an actor that this packet hides. */
    if (decoder->reader->failed ||
        count_shared_ids(&after->ghosts.gained, &after->actors.lost) < after->ghosts.gained.count) {
        return SL_FAIL(SIGHTLINE_ERROR_DAMAGED,
                       "the packet's lists are invalid, or contradict the view");
    }
    return complete_sets(decoder, sl_sorted_set_apply);
}

sightline_status sl_view_lists_read_snapshot(const sl_list_decoder *decoder)
{
    SL_ASSERT(decoder->after != decoder->before);
    sl_view_lists *after = decoder->after;
    after->last_id = sl_read_number(decoder->reader, SL_ID_LIMIT - 1);
    SL_TRY(read_actors(decoder, &after->actors.known));
    SL_TRY(read_ghosts(decoder, &after->ghosts.known, false));
    SL_TRY(read_contacts(decoder, &after->contacts.known));
    /* No id may belong to both an actor and a ghost. */
    if (decoder->reader->failed ||
        count_shared_ids(&after->ghosts.known, &after->actors.known) > 0) {
        return SL_FAIL(SIGHTLINE_ERROR_DAMAGED,
                       "the packet's lists are invalid, or contradict the view");
    }
    SL_TRY(complete_sets(decoder, sl_sorted_set_diff));
    sightline_view_actor *lost = after->actors.lost.items;
    for (size_t i = 0; i < after->actors.lost.count; i++) {
        lost[i].reason = SIGHTLINE_REASON_LEFT;
    }
    return SIGHTLINE_OK;
}
