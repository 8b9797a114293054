#include "record/command_codec.h"

#include "world/actor_options.h"

_Static_assert(SL_ALL_FIELDS == 2 * SIGHTLINE_SET_WATCHER - 1,
               "a new option needs a row in `members`, and a new format of recordings");
_Static_assert(sizeof(sightline_pair_range) == sizeof(uint32_t), "enums are copied as uint32_t");

enum { KIND_COUNT = SIGHTLINE_COMMAND_SET_PACE + 1 };

#define KIND(name) (1U << SIGHTLINE_COMMAND_##name)

/* These are sets of kinds. */
enum {
    ACTOR_OPTIONS = KIND(SPAWN) | KIND(SET),
    SOURCE_OPTIONS = KIND(ADD_SOURCE) | KIND(SET_SOURCE),
    PAIR_OPTIONS = KIND(ENABLE_PAIRS) | KIND(SET_PACE),
    HOLDS = KIND(REVEAL) | KIND(OVERRIDE),
    EDITS_WITH_VALUE = KIND(WALL) | KIND(HEIGHT) | KIND(BRUSH),
    WITH_RECT = EDITS_WITH_VALUE | KIND(CLEAR) | KIND(EXPLORE) | KIND(DROP_GHOSTS),
    WITH_TEAM = HOLDS | KIND(SHARE) | KIND(REVEAL_ALL) | KIND(EXPLORE_ALL) | KIND(FORGET) |
                KIND(EXPLORE) | KIND(DROP_GHOSTS) | KIND(GIVE_MAP)
};

typedef enum member_type { MEMBER_BOOL, MEMBER_32_BITS, MEMBER_64_BITS, MEMBER_REAL } member_type;

typedef struct member {
    uint32_t kinds; /* The commands of these kinds have the member. */
    uint32_t field; /* If this is not 0, they have it only with this SIGHTLINE_SET_ bit. */
    uint32_t offset;
    member_type type;
} member;

#define MEMBER(kinds, field, name)                           \
    {                                                        \
        (kinds), (field), offsetof(sightline_command, name), \
            _Generic(((sightline_command *)NULL)->name, bool \
                     : MEMBER_BOOL, uint64_t                 \
                     : MEMBER_64_BITS, double                \
                     : MEMBER_REAL, default                  \
                     : MEMBER_32_BITS)                       \
    }
#define OF_ACTOR(field, name) MEMBER(ACTOR_OPTIONS, SIGHTLINE_SET_##field, actor_options.name)
#define OF_SOURCE(field, name) MEMBER(SOURCE_OPTIONS, SIGHTLINE_SET_##field, source_options.name)

/* The order of the rows is that of the bytes, so it must not change. */
static const member members[] = {
    MEMBER(ACTOR_OPTIONS | KIND(REMOVE) | HOLDS, 0, actor.bits),
    MEMBER(SOURCE_OPTIONS | KIND(REMOVE_SOURCE), 0, source.bits),
    MEMBER(ACTOR_OPTIONS | SOURCE_OPTIONS, 0, fields),
    MEMBER(KIND(SHARE) | KIND(GIVE_MAP), 0, from),
    MEMBER(WITH_TEAM, 0, team),
    MEMBER(HOLDS | EDITS_WITH_VALUE, 0, value),
    MEMBER(KIND(SHARE) | KIND(REVEAL_ALL) | KIND(EXPLORE), 0, on),
    MEMBER(WITH_RECT, 0, rect.x0),
    MEMBER(WITH_RECT, 0, rect.y0),
    MEMBER(WITH_RECT, 0, rect.x1),
    MEMBER(WITH_RECT, 0, rect.y1),
    MEMBER(KIND(EXPLORE), 0, cells),

    MEMBER(KIND(SPAWN), 0, actor_options.id),
    OF_ACTOR(TEAM, team),
    OF_ACTOR(POSITION, position.x),
    OF_ACTOR(POSITION, position.y),
    OF_ACTOR(SIGHT, sight),
    OF_ACTOR(INNER_SIGHT, inner_sight),
    OF_ACTOR(EYE, eye),
    OF_ACTOR(FACING, facing),
    OF_ACTOR(CONE, cone),
    OF_ACTOR(SIZE, width),
    OF_ACTOR(SIZE, height),
    OF_ACTOR(KINDS, kinds),
    OF_ACTOR(HIDE_DELAY, hide_delay),
    OF_ACTOR(FLYING, flying),
    OF_ACTOR(STEALTH, stealth),
    OF_ACTOR(BLOCKS, blocks),
    OF_ACTOR(GHOST, ghost),
    OF_ACTOR(ALWAYS_VISIBLE, always_visible),
    OF_ACTOR(PASSENGER, passenger),
    OF_ACTOR(TYPE, type),
    OF_ACTOR(BLOCK_TOP, block_top),
    OF_ACTOR(WATCHER, watcher),

    MEMBER(KIND(ADD_SOURCE), 0, source_options.sense),
    MEMBER(KIND(ADD_SOURCE), 0, source_options.follow.bits),
    MEMBER(KIND(ADD_SOURCE), 0, source_options.frames),
    MEMBER(KIND(ADD_SOURCE), 0, source_options.flying),
    OF_SOURCE(TEAM, team),
    OF_SOURCE(POSITION, position.x),
    OF_SOURCE(POSITION, position.y),
    OF_SOURCE(SIGHT, radius),
    OF_SOURCE(INNER_SIGHT, inner_radius),
    OF_SOURCE(EYE, eye),
    OF_SOURCE(EYE, own_eye),
    OF_SOURCE(FACING, facing),
    OF_SOURCE(CONE, cone),

    MEMBER(PAIR_OPTIONS, 0, pair_options.response),
    MEMBER(PAIR_OPTIONS, 0, pair_options.budget),
    MEMBER(KIND(ENABLE_PAIRS), 0, pair_options.range),
    MEMBER(KIND(ENABLE_PAIRS), 0, pair_options.who),
    MEMBER(KIND(ENABLE_PAIRS), 0, pair_options.rules),
    MEMBER(KIND(ENABLE_PAIRS), 0, pair_options.record_size),
};

static const member *const members_end = members + sizeof members / sizeof members[0];

static bool kind_has(const member *row, sightline_command_kind kind)
{
    return (row->kinds >> kind & 1) != 0;
}

static bool is_stored(const member *row, const sightline_command *command)
{
    return kind_has(row, command->kind) && (row->field == 0 || (command->fields & row->field) != 0);
}

static uint64_t get_bits(const member *row, const sightline_command *command)
{
    const void *place = (const char *)command + row->offset;
    switch (row->type) {
    case MEMBER_BOOL: return *(const bool *)place;
    case MEMBER_32_BITS: return *(const uint32_t *)place;
    case MEMBER_64_BITS: return *(const uint64_t *)place;
    default: return sl_real_bits(*(const double *)place);
    }
}

static void read_member(sl_reader *in, const member *row, sightline_command *command)
{
    void *place = (char *)command + row->offset;
    switch (row->type) {
    case MEMBER_BOOL: *(bool *)place = sl_read_u32(in, 1) != 0; break;
    case MEMBER_32_BITS: *(uint32_t *)place = sl_read_u32(in, UINT32_MAX); break;
    case MEMBER_64_BITS: *(uint64_t *)place = sl_read_number(in, UINT64_MAX); break;
    default: *(double *)place = sl_read_real(in); break;
    }
}

sightline_command sl_command_of_kind(sightline_command_kind kind)
{
    sightline_command command;
    memset(&command, 0, sizeof command);
    command.kind = kind;
    if (ACTOR_OPTIONS >> kind & 1) {
        command.actor_options = sightline_actor_defaults();
    } else if (SOURCE_OPTIONS >> kind & 1) {
        command.source_options = sightline_source_defaults();
    } else if (PAIR_OPTIONS >> kind & 1) {
        command.pair_options = sightline_pair_defaults();
    }
    return command;
}

uint32_t sl_commands_differing_fields(const sightline_command *a, const sightline_command *b)
{
    SL_ASSERT(a->kind == b->kind);
    uint32_t fields = 0;
    for (const member *row = members; row < members_end; row++) {
        if (kind_has(row, a->kind) && get_bits(row, a) != get_bits(row, b)) {
            fields |= row->field;
        }
    }
    return fields;
}

void sl_command_write(sl_writer *out, const sightline_command *command)
{
    sl_put_number(out, command->kind + 1U);
    for (const member *row = members; row < members_end; row++) {
        if (!is_stored(row, command)) {
            continue;
        }
        if (row->type == MEMBER_REAL) {
            sl_put_word(out, get_bits(row, command), sizeof(double));
        } else {
            sl_put_number(out, get_bits(row, command));
        }
    }
}

bool sl_command_read(sl_reader *in, sightline_command *command)
{
    uint32_t kind_plus_one = sl_read_u32(in, KIND_COUNT);
    if (kind_plus_one == 0) {
        return false;
    }
    *command = sl_command_of_kind((sightline_command_kind)(kind_plus_one - 1));
    for (const member *row = members; row < members_end; row++) {
        if (is_stored(row, command)) {
            read_member(in, row, command);
        }
    }
    return !in->failed;
}
