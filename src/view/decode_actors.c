#include "view/decode_actors.h"

#include "base/memory.h"
#include "view/packet_format.h"

#include <math.h>
#include <string.h>

enum { LEAST_GHOST_BYTES = 23 };

static uint64_t id_of(const void *item)
{
    return *(const uint64_t *)item;
}

static uint64_t place_of(const void *item)
{
    const sightline_cell *cell = item;
    return (uint64_t)cell->y << 32 | (uint64_t)cell->x;
}

void sl_view_lists_destroy(sl_view_lists *lists, const sightline_allocator *allocator)
{
    sl_ledger_destroy(&lists->actors, allocator);
    sl_ledger_destroy(&lists->ghosts, allocator);
    sl_ledger_destroy(&lists->contacts, allocator);
}

static sightline_status open_list(const sl_list_reading *reading, sl_shelf *shelf,
                                  size_t item_bytes, size_t item_size)
{
    size_t count = sl_read_count(reading->reader, item_bytes);
    return sl_shelf_prepare(shelf, &reading->options->allocator, count, item_size);
}

/* The id that lies `gap` ids past `*id`, to which it also moves `*id`. */
static uint64_t skip_ids(const sl_list_reading *reading, uint64_t *id, uint64_t gap)
{
    if (sl_reader_require(reading->reader, gap < reading->after->last_id - *id)) {
        *id += gap + 1;
    }
    return *id;
}

static uint64_t read_id(const sl_list_reading *reading, uint64_t *id)
{
    return skip_ids(reading, id, sl_read_number(reading->reader, UINT64_MAX));
}

static sightline_status read_actors(const sl_list_reading *reading, sl_shelf *shelf)
{
    SL_TRY(open_list(reading, shelf, 1, sizeof(sightline_view_actor)));
    sightline_view_actor *actors = shelf->items;
    uint64_t id = 0;
    for (size_t i = 0; i < shelf->count; i++) {
        actors[i] = (sightline_view_actor){read_id(reading, &id), SIGHTLINE_REASON_ENTERED};
    }
    return SIGHTLINE_OK;
}

static sightline_status read_hidden(const sl_list_reading *reading, sl_shelf *shelf)
{
    SL_TRY(open_list(reading, shelf, 1, sizeof(sightline_view_actor)));
    sightline_view_actor *actors = shelf->items;
    uint64_t id = 0;
    for (size_t i = 0; i < shelf->count; i++) {
        uint64_t code = sl_read_number(reading->reader, UINT64_MAX);
        sightline_reason reason = code & 1 ? SIGHTLINE_REASON_REMOVED : SIGHTLINE_REASON_LEFT;
        actors[i] = (sightline_view_actor){skip_ids(reading, &id, code >> 1), reason};
    }
    return SIGHTLINE_OK;
}

static sightline_status read_shown(const sl_list_reading *reading, sl_shelf *shelf)
{
    sl_reader *reader = reading->reader;
    uint64_t *last_id = &reading->after->last_id;
    size_t count = (size_t)sl_read_number(reader, SIGHTLINE_MAX_ACTORS);
    if ((count + 7) / 8 > sl_reader_left(reader) || count >= SL_ID_LIMIT - *last_id) {
        return SIGHTLINE_ERROR_DAMAGED;
    }
    SL_TRY(
        sl_shelf_prepare(shelf, &reading->options->allocator, count, sizeof(sightline_view_actor)));
    sightline_view_actor *actors = shelf->items;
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
    uint64_t bits = 0;
    for (uint32_t shift = 0; shift < 64; shift += 8) {
        bits |= (uint64_t)sl_read_byte(reader) << shift;
    }
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    sl_reader_require(reader, isfinite(value));
    return value;
}

static void read_ghost(const sl_list_reading *reading, sightline_view_ghost *ghost)
{
    sl_reader *reader = reading->reader;
    ghost->frame = reading->frame - sl_read_number(reader, reading->frame);
    ghost->cell.x = (int32_t)sl_read_number(reader, reading->options->width - 1);
    ghost->cell.y = (int32_t)sl_read_number(reader, reading->options->height - 1);
    ghost->team = (uint16_t)(sl_read_number(reader, SIGHTLINE_MAX_TEAMS) - 1);
    ghost->width = (uint16_t)(sl_read_number(reader, SIGHTLINE_MAX_ACTOR_SIDE - 1) + 1);
    ghost->height = (uint16_t)(sl_read_number(reader, SIGHTLINE_MAX_ACTOR_SIDE - 1) + 1);
    ghost->position.x = read_coordinate(reader);
    ghost->position.y = read_coordinate(reader);
}

static sightline_status read_ghosts(const sl_list_reading *reading, sl_shelf *shelf, bool only_ids)
{
    SL_TRY(
        open_list(reading, shelf, only_ids ? 1 : LEAST_GHOST_BYTES, sizeof(sightline_view_ghost)));
    sightline_view_ghost *ghosts = shelf->items;
    uint64_t id = 0;
    for (size_t i = 0; i < shelf->count; i++) {
        ghosts[i] = (sightline_view_ghost){.id = read_id(reading, &id)};
        if (!only_ids) {
            read_ghost(reading, &ghosts[i]);
        }
    }
    return SIGHTLINE_OK;
}

static sightline_status read_contacts(const sl_list_reading *reading, sl_shelf *shelf)
{
    SL_TRY(open_list(reading, shelf, 1, sizeof(sightline_cell)));
    sightline_cell *cells = shelf->items;
    uint32_t width = reading->options->width;
    uint32_t last = width * reading->options->height - 1;
    uint32_t index = 0;
    for (size_t i = 0; i < shelf->count; i++) {
        index += (uint32_t)sl_read_number(reading->reader, last - index);
        cells[i] = (sightline_cell){(int32_t)(index % width), (int32_t)(index / width)};
    }
    return SIGHTLINE_OK;
}

static size_t count_shared_ids(const sl_shelf *ghost_shelf, const sl_shelf *actor_shelf)
{
    const sightline_view_ghost *ghosts = ghost_shelf->items;
    const sightline_view_actor *actors = actor_shelf->items;
    size_t shared = 0;
    for (size_t ghost = 0, actor = 0; ghost < ghost_shelf->count && actor < actor_shelf->count;) {
        shared += ghosts[ghost].id == actors[actor].id;
        if (ghosts[ghost].id < actors[actor].id) {
            ghost++;
        } else {
            actor++;
        }
    }
    return shared;
}

typedef sightline_status ledger_step(sl_ledger *ledger, const sl_shelf *before,
                                     const sl_ledger_kind *kind,
                                     const sightline_allocator *allocator);

static sightline_status complete(const sl_list_reading *reading, ledger_step *step)
{
    const sl_ledger_kind actors = {sizeof(sightline_view_actor), id_of, false};
    const sl_ledger_kind ghosts = {sizeof(sightline_view_ghost), id_of, true};
    const sl_ledger_kind contacts = {sizeof(sightline_cell), place_of, false};
    const sightline_allocator *allocator = &reading->options->allocator;
    const sl_view_lists *before = reading->before;
    sl_view_lists *after = reading->after;
    SL_TRY(step(&after->actors, &before->actors.known, &actors, allocator));
    SL_TRY(step(&after->ghosts, &before->ghosts.known, &ghosts, allocator));
    SL_TRY(step(&after->contacts, &before->contacts.known, &contacts, allocator));
    sl_reader_require(reading->reader, after->actors.known.count + after->contacts.known.count <=
                                           SIGHTLINE_MAX_ACTORS);
    return SIGHTLINE_OK;
}

sightline_status sl_view_lists_read_changes(const sl_list_reading *reading)
{
    sl_view_lists *after = reading->after;
    after->last_id = reading->before->last_id;
    SL_TRY(read_ghosts(reading, &after->ghosts.lost, true));
    SL_TRY(read_ghosts(reading, &after->ghosts.gained, false));
    SL_TRY(read_hidden(reading, &after->actors.lost));
    SL_TRY(read_shown(reading, &after->actors.gained));
    SL_TRY(read_contacts(reading, &after->contacts.lost));
    SL_TRY(read_contacts(reading, &after->contacts.gained));
    if (reading->reader->failed ||
        count_shared_ids(&after->ghosts.gained, &after->actors.lost) < after->ghosts.gained.count) {
        return SIGHTLINE_ERROR_DAMAGED;
    }
    return complete(reading, sl_ledger_merge);
}

sightline_status sl_view_lists_read_snapshot(const sl_list_reading *reading)
{
    sl_view_lists *after = reading->after;
    after->last_id = sl_read_number(reading->reader, SL_ID_LIMIT - 1);
    SL_TRY(read_actors(reading, &after->actors.known));
    SL_TRY(read_ghosts(reading, &after->ghosts.known, false));
    SL_TRY(read_contacts(reading, &after->contacts.known));
    if (reading->reader->failed ||
        count_shared_ids(&after->ghosts.known, &after->actors.known) > 0) {
        return SIGHTLINE_ERROR_DAMAGED;
    }
    SL_TRY(complete(reading, sl_ledger_compare));
    sightline_view_actor *lost = after->actors.lost.items;
    for (size_t i = 0; i < after->actors.lost.count; i++) {
        lost[i].reason = SIGHTLINE_REASON_LEFT;
    }
    return SIGHTLINE_OK;
}
