#include "view/decode_actors.h"

/* A ghost has at least seven numbers and two reals. */
enum { MIN_GHOST_BYTES = 23 };

/* Returns the id of an actor, a ghost or a tracked contact, which is the first member of each. */
static uint64_t id_key(const void *item)
{
    return *(const uint64_t *)item;
}

static uint64_t cell_key(const void *item)
{
    const sightline_cell *cell = item;
    return (uint64_t)cell->y << 32 | (uint64_t)cell->x;
}

static bool same_actor(const void *first, const void *second)
{
    return ((const sightline_view_actor *)first)->type ==
           ((const sightline_view_actor *)second)->type;
}

static bool same_ghost(const void *first, const void *second)
{
    const sightline_view_ghost *a = first;
    const sightline_view_ghost *b = second;
    return a->frame == b->frame &&
           sl_real_sort_key(a->position.x) == sl_real_sort_key(b->position.x) &&
           sl_real_sort_key(a->position.y) == sl_real_sort_key(b->position.y) &&
           cell_key(&a->cell) == cell_key(&b->cell) && a->team == b->team && a->width == b->width &&
           a->height == b->height && a->type == b->type;
}

static bool same_tracked(const void *first, const void *second)
{
    return cell_key(&((const sightline_view_contact *)first)->cell) ==
           cell_key(&((const sightline_view_contact *)second)->cell);
}

static void complete_actor(void *lost, const void *known)
{
    ((sightline_view_actor *)lost)->type = ((const sightline_view_actor *)known)->type;
}

static void complete_ghost(void *lost, const void *known)
{
    *(sightline_view_ghost *)lost = *(const sightline_view_ghost *)known;
}

static void complete_tracked(void *lost, const void *known)
{
    *(sightline_view_contact *)lost = *(const sightline_view_contact *)known;
}

static const sl_item_type ACTOR = {sizeof(sightline_view_actor), id_key, same_actor,
                                   complete_actor};
static const sl_item_type GHOST = {sizeof(sightline_view_ghost), id_key, same_ghost,
                                   complete_ghost};
static const sl_item_type TRACKED = {sizeof(sightline_view_contact), id_key, same_tracked,
                                     complete_tracked};
static const sl_item_type CONTACT = {sizeof(sightline_cell), cell_key, NULL, NULL};

void sl_view_lists_destroy(sl_view_lists *lists, const sightline_allocator *allocator)
{
    sl_sorted_set_destroy(&lists->actors, allocator);
    sl_sorted_set_destroy(&lists->ghosts, allocator);
    sl_sorted_set_destroy(&lists->contacts, allocator);
    sl_sorted_set_destroy(&lists->tracked, allocator);
}

/* Reads the length of a list, and gives the array that many items. An item takes at least
 * `item_bytes` in the packet, and `item_size` in the array. */
static sightline_status read_list_length(const sl_list_decoder *decoder, sl_array *array,
                                         size_t item_bytes, size_t item_size)
{
    size_t count = sl_read_count(decoder->reader, item_bytes);
    return sl_array_reset(array, &decoder->options->allocator, count, item_size);
}

/* Advances `*id` over a gap to the next id of a list, and returns it. */
static uint64_t skip_ids(const sl_list_decoder *decoder, uint64_t *id, uint64_t gap)
{
    if (sl_reader_require(decoder->reader, gap < SL_MAX_WIRE_ID - *id)) {
        *id += gap + 1;
    }
    return *id;
}

static uint64_t read_id(const sl_list_decoder *decoder, uint64_t *id)
{
    return skip_ids(decoder, id, sl_read_number(decoder->reader, UINT64_MAX));
}

static uint32_t read_type(const sl_list_decoder *decoder)
{
    return decoder->header->version > 1 ? sl_read_u32(decoder->reader, UINT32_MAX) : 0;
}

/* A snapshot of version 1 is the only list of actors that has no reasons. */
static sightline_status read_actors(const sl_list_decoder *decoder, sl_array *array, bool gained)
{
    static const sightline_reason reasons[2][2] = {
        {SIGHTLINE_REASON_LEFT, SIGHTLINE_REASON_REMOVED},
        {SIGHTLINE_REASON_ENTERED, SIGHTLINE_REASON_SPAWNED}};
    SL_TRY(read_list_length(decoder, array, 1, sizeof(sightline_view_actor)));
    sightline_view_actor *actors = array->items;
    uint64_t reason_bits = decoder->header->version > 1 || !gained;
    uint64_t id = 0;
    for (size_t i = 0; i < array->count; i++) {
        uint64_t code = sl_read_number(decoder->reader, UINT64_MAX);
        actors[i] = (sightline_view_actor){skip_ids(decoder, &id, code >> reason_bits),
                                           reasons[gained][code & reason_bits], 0};
        actors[i].type = gained ? read_type(decoder) : 0;
    }
    return SIGHTLINE_OK;
}

static sightline_status refuse_lists(void)
{
    return SL_FAIL(SIGHTLINE_ERROR_DAMAGED,
                   "the packet's lists are invalid, or contradict the view");
}

/* In version 1, shown actors take the next ids in turn, and each has only a bit for its reason. */
static sightline_status read_shown_of_version_1(const sl_list_decoder *decoder, sl_array *array)
{
    sl_reader *reader = decoder->reader;
    uint64_t *last_id = &decoder->after->last_id;
    size_t count = (size_t)sl_read_number(reader, SIGHTLINE_MAX_ACTORS);
    if ((count + 7) / 8 > sl_reader_left(reader) || count > SL_MAX_WIRE_ID - *last_id) {
        return refuse_lists();
    }
    SL_TRY(
        sl_array_reset(array, &decoder->options->allocator, count, sizeof(sightline_view_actor)));
    sightline_view_actor *actors = array->items;
    uint32_t bits = 0;
    for (size_t i = 0; i < count; i++, bits >>= 1) {
        bits = i % 8 == 0 ? sl_read_byte(reader) : bits;
        sightline_reason reason = bits & 1 ? SIGHTLINE_REASON_SPAWNED : SIGHTLINE_REASON_ENTERED;
        actors[i] = (sightline_view_actor){++*last_id, reason, 0};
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
    ghost->frame = decoder->header->frame - sl_read_number(reader, decoder->header->frame);
    ghost->cell.x = (int32_t)sl_read_number(reader, decoder->options->width - 1);
    ghost->cell.y = (int32_t)sl_read_number(reader, decoder->options->height - 1);
    ghost->team = (uint16_t)(sl_read_number(reader, SIGHTLINE_MAX_TEAMS) - 1);
    ghost->width = (uint16_t)(sl_read_number(reader, SIGHTLINE_MAX_ACTOR_SIDE - 1) + 1);
    ghost->height = (uint16_t)(sl_read_number(reader, SIGHTLINE_MAX_ACTOR_SIDE - 1) + 1);
    ghost->position.x = read_coordinate(reader);
    ghost->position.y = read_coordinate(reader);
    ghost->type = read_type(decoder);
}

static sightline_status read_ghosts(const sl_list_decoder *decoder, sl_array *array, bool gained)
{
    SL_TRY(read_list_length(decoder, array, gained ? MIN_GHOST_BYTES : 1,
                            sizeof(sightline_view_ghost)));
    sightline_view_ghost *ghosts = array->items;
    uint64_t id = 0;
    for (size_t i = 0; i < array->count; i++) {
        ghosts[i] = (sightline_view_ghost){.id = read_id(decoder, &id)};
        if (gained) {
            read_ghost(decoder, &ghosts[i]);
        }
    }
    return SIGHTLINE_OK;
}

/* Reads a step from the cell at `*index`, which then advances to the cell that is returned. */
static sightline_cell read_cell(const sl_list_decoder *decoder, uint32_t *index)
{
    uint32_t width = decoder->options->width;
    *index += sl_read_u32(decoder->reader, width * decoder->options->height - 1 - *index);
    return (sightline_cell){(int32_t)(*index % width), (int32_t)(*index / width)};
}

static sightline_status read_anonymous(const sl_list_decoder *decoder, sl_array *array)
{
    SL_TRY(read_list_length(decoder, array, 1, sizeof(sightline_cell)));
    sightline_cell *cells = array->items;
    uint32_t index = 0;
    for (size_t i = 0; i < array->count; i++) {
        cells[i] = read_cell(decoder, &index);
    }
    return SIGHTLINE_OK;
}

static sightline_status read_tracked(const sl_list_decoder *decoder, sl_array *array, bool gained)
{
    SL_TRY(read_list_length(decoder, array, 1, sizeof(sightline_view_contact)));
    sightline_view_contact *contacts = array->items;
    uint64_t id = 0;
    for (size_t i = 0; i < array->count; i++) {
        contacts[i] = (sightline_view_contact){.id = read_id(decoder, &id)};
        if (gained) {
            contacts[i].cell = read_cell(decoder, &(uint32_t){0});
        }
    }
    return SIGHTLINE_OK;
}

/* Reads a list of contacts into the array of the packet's kind, and empties the other. */
static sightline_status read_contacts(const sl_list_decoder *decoder, sl_array *anonymous,
                                      sl_array *tracked, bool gained)
{
    anonymous->count = tracked->count = 0;
    return decoder->header->flags & SL_PACKET_TRACKED_CONTACTS
               ? read_tracked(decoder, tracked, gained)
               : read_anonymous(decoder, anonymous);
}

static sightline_status read_changes(const sl_list_decoder *decoder)
{
    sl_view_lists *after = decoder->after;
    after->last_id = decoder->before->last_id;
    SL_TRY(read_ghosts(decoder, &after->ghosts.lost, false));
    SL_TRY(read_ghosts(decoder, &after->ghosts.gained, true));
    SL_TRY(read_actors(decoder, &after->actors.lost, false));
    SL_TRY(decoder->header->version > 1 ? read_actors(decoder, &after->actors.gained, true)
                                        : read_shown_of_version_1(decoder, &after->actors.gained));
    SL_TRY(read_contacts(decoder, &after->contacts.lost, &after->tracked.lost, false));
    return read_contacts(decoder, &after->contacts.gained, &after->tracked.gained, true);
}

static sightline_status read_snapshot(const sl_list_decoder *decoder)
{
    sl_view_lists *after = decoder->after;
    if (decoder->header->version > 1) {
        SL_TRY(read_ghosts(decoder, &after->ghosts.known, true));
        SL_TRY(read_actors(decoder, &after->actors.known, true));
    } else {
        after->last_id = sl_read_number(decoder->reader, SL_MAX_WIRE_ID);
        SL_TRY(read_actors(decoder, &after->actors.known, true));
        SL_TRY(read_ghosts(decoder, &after->ghosts.known, true));
    }
    return read_contacts(decoder, &after->contacts.known, &after->tracked.known, true);
}

/* Returns whether each id that a set gains now names only that one item. */
static bool gains_are_unique(const sl_view_lists *after, const sl_sorted_set *set,
                             const sl_array *before, const sl_item_type *type)
{
    bool unique = true;
    for (size_t i = 0; unique && i < set->gained.count; i++) {
        uint64_t id = id_key((const char *)set->gained.items + i * type->item_size);
        unique = sl_array_has_key(before, type, id) == sl_array_has_key(&set->lost, type, id) &&
                 sl_array_has_key(&after->actors.known, &ACTOR, id) +
                         sl_array_has_key(&after->ghosts.known, &GHOST, id) +
                         sl_array_has_key(&after->tracked.known, &TRACKED, id) ==
                     1;
    }
    return unique;
}

/* Computes the part of each set that the packet does not hold: `known` after changes, or
 * `gained` and `lost` after a snapshot. */
static sightline_status complete_sets(const sl_list_decoder *decoder, bool snapshot)
{
    sightline_status (*complete)(sl_sorted_set *, const sl_array *, const sl_item_type *,
                                 const sightline_allocator *) =
        snapshot ? sl_sorted_set_diff : sl_sorted_set_apply;
    const sightline_allocator *allocator = &decoder->options->allocator;
    const sl_view_lists *before = decoder->before;
    sl_view_lists *after = decoder->after;
    SL_TRY(complete(&after->actors, &before->actors.known, &ACTOR, allocator));
    SL_TRY(complete(&after->ghosts, &before->ghosts.known, &GHOST, allocator));
    SL_TRY(complete(&after->tracked, &before->tracked.known, &TRACKED, allocator));
    SL_TRY(complete(&after->contacts, &before->contacts.known, &CONTACT, allocator));
    sightline_view_actor *lost = after->actors.lost.items;
    for (size_t i = 0; snapshot && i < after->actors.lost.count; i++) {
        lost[i].reason = SIGHTLINE_REASON_LEFT;
    }
    return SIGHTLINE_OK;
}

sightline_status sl_view_lists_read(const sl_list_decoder *decoder)
{
    const sl_view_lists *before = decoder->before;
    const sl_view_lists *after = decoder->after;
    SL_ASSERT(after != before);
    bool snapshot = (decoder->header->flags & SL_PACKET_SNAPSHOT) != 0;
    SL_TRY(snapshot ? read_snapshot(decoder) : read_changes(decoder));
    SL_TRY(decoder->reader->failed ? refuse_lists() : complete_sets(decoder, snapshot));
    size_t living =
        after->actors.known.count + after->contacts.known.count + after->tracked.known.count;
    bool valid = living <= SIGHTLINE_MAX_ACTORS &&
                 gains_are_unique(after, &after->actors, &before->actors.known, &ACTOR) &&
                 gains_are_unique(after, &after->ghosts, &before->ghosts.known, &GHOST) &&
                 gains_are_unique(after, &after->tracked, &before->tracked.known, &TRACKED);
    return valid ? SIGHTLINE_OK : refuse_lists();
}
