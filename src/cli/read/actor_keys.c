/* The table of an actor's keys, and the parsers for teams, kinds and angles. */
#include "cli/read/actor_keys.h"

#include "cli/common/array.h"
#include "cli/common/numbers.h"
#include "cli/common/unicode.h"
#include "cli/read/line_reader.h"
#include "platform/assert.h"
#include "platform/intrinsics.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#define ACTOR_MEMBER(member) OPTION_MEMBER(sightline_actor_options, member)

/* This table is in the order of actor_key. The size and the kinds are parsed into a temporary
 * value, so their offset is 0; see actor_values_set. */
static const option_spec key_table[] = {
    {"team", NULL, NULL, option_parse_team, ACTOR_MEMBER(team), 0, 0},
    {"x", NULL, NULL, option_parse_real, ACTOR_MEMBER(position.x), 0, 0},
    {"y", NULL, NULL, option_parse_real, ACTOR_MEMBER(position.y), 0, 0},
    {"sight", NULL, NULL, option_parse_distance, ACTOR_MEMBER(sight), 0, 0},
    {"inner-sight", NULL, NULL, option_parse_distance, ACTOR_MEMBER(inner_sight), 0, 0},
    {"eye", NULL, NULL, option_parse_integer, ACTOR_MEMBER(eye), 0, UINT16_MAX},
    {"facing", NULL, NULL, option_parse_facing, ACTOR_MEMBER(facing), 0, 0},
    {"cone", NULL, NULL, option_parse_integer, ACTOR_MEMBER(cone), 1, 360},
    {"size", NULL, NULL, option_parse_extent, 0, sizeof(extent), 1, SIGHTLINE_MAX_ACTOR_SIDE},
    {"kinds", NULL, NULL, option_parse_kinds, 0, sizeof(kind_set), 0, 0},
    {"hide-delay", NULL, NULL, option_parse_integer, ACTOR_MEMBER(hide_delay), 0, UINT16_MAX},
    {"flying", NULL, NULL, option_parse_bool, ACTOR_MEMBER(flying), 0, 0},
    {"stealth", NULL, NULL, option_parse_bool, ACTOR_MEMBER(stealth), 0, 0},
    {"blocks", NULL, NULL, option_parse_bool, ACTOR_MEMBER(blocks), 0, 0},
    {"ghost", NULL, NULL, option_parse_bool, ACTOR_MEMBER(ghost), 0, 0},
    {"always-visible", NULL, NULL, option_parse_bool, ACTOR_MEMBER(always_visible), 0, 0},
    {"passenger", NULL, NULL, option_parse_bool, ACTOR_MEMBER(passenger), 0, 0},
    {"block-top", NULL, NULL, option_parse_integer, ACTOR_MEMBER(block_top), 0, UINT16_MAX},
    {"watcher", NULL, NULL, option_parse_bool, ACTOR_MEMBER(watcher), 0, 0},
    {0}};

_Static_assert(COUNT_OF(key_table) == KEY_FIRST_SENSE + 1,
               "each key before KEY_FIRST_SENSE has an entry");
_Static_assert((int)KEY_COUNT <= MAX_TABLE_OPTIONS, "the keys fit a mask of options");

static const uint32_t set_bit_of_key[KEY_FIRST_SENSE] = {
    SIGHTLINE_SET_TEAM,           SIGHTLINE_SET_POSITION,    SIGHTLINE_SET_POSITION,
    SIGHTLINE_SET_SIGHT,          SIGHTLINE_SET_INNER_SIGHT, SIGHTLINE_SET_EYE,
    SIGHTLINE_SET_FACING,         SIGHTLINE_SET_CONE,        SIGHTLINE_SET_SIZE,
    SIGHTLINE_SET_KINDS,          SIGHTLINE_SET_HIDE_DELAY,  SIGHTLINE_SET_FLYING,
    SIGHTLINE_SET_STEALTH,        SIGHTLINE_SET_BLOCKS,      SIGHTLINE_SET_GHOST,
    SIGHTLINE_SET_ALWAYS_VISIBLE, SIGHTLINE_SET_PASSENGER,   SIGHTLINE_SET_BLOCK_TOP,
    SIGHTLINE_SET_WATCHER};

void known_names_init(known_names *names)
{
    *names = (known_names){.senses = {"sight", "detect", "radar", "jammer", "air-sight", "sonar"},
                           .kinds = {"ground", "air", "underwater"}};
}

static bool names_match_folded(const char *a, const char *b)
{
    char *folded_a = unicode_normalize(a, UNICODE_FOLDED);
    char *folded_b = unicode_normalize(b, UNICODE_FOLDED);
    bool match = folded_a != NULL && folded_b != NULL && names_match(folded_a, folded_b);
    free(folded_a);
    free(folded_b);
    return match;
}

/* A name that is spelled alike wins, since a save may hold two names that fold to one. */
static int find_name(const char names[][MAX_NAME_BYTES + 1], int count, const char *name)
{
    for (int i = 0; i < count && names[i][0] != '\0'; i++) {
        if (names_match(names[i], name)) {
            return i;
        }
    }
    for (int i = 0; i < count && !is_ascii(name); i++) {
        if (names_match_folded(names[i], name)) {
            return i;
        }
    }
    return -1;
}

int known_names_find_sense(const known_names *names, const char *name)
{
    return find_name(names->senses, SIGHTLINE_MAX_SENSES, name);
}

int known_names_find_kind(const known_names *names, const char *name)
{
    return find_name(names->kinds, KIND_COUNT, name);
}

/* The extra byte keeps a name that is too long from matching once it is cut. */
typedef struct listed_name {
    char text[MAX_NAME_BYTES + 2];
} listed_name;

/* Returns the name at `*rest`, in a list joined by '+' or ','. `*rest` then points at the next
 * name, or is NULL after the last. */
static const char *next_name(const char **rest, listed_name *buffer)
{
    int length = (int)strcspn(*rest, "+,");
    (void)snprintf(buffer->text, sizeof buffer->text, "%.*s", length, *rest);
    *rest = (*rest)[length] == '\0' ? NULL : *rest + length + 1;
    return trim(buffer->text);
}

bool option_parse_kinds(const option_spec *option, const char *text, void *member, cli_error *error)
{
    (void)option;
    kind_set *set = member;
    set->bits = 0;
    for (listed_name buffer; text != NULL;) {
        const char *name = next_name(&text, &buffer);
        int kind = known_names_find_kind(set->names, name);
        if (kind >= 0) {
            set->bits |= 1U << kind;
        } else if (names_match(name, "all")) {
            set->bits = SIGHTLINE_KIND_ALL;
        } else if (!names_match(name, "none")) {
            return error_bad_input(error, "unknown kind '%.60s'", name);
        }
    }
    return true;
}

bool option_parse_senses(const option_spec *option, const char *text, void *member,
                         cli_error *error)
{
    (void)option;
    sense_set *set = member;
    set->bits = 0;
    bool all = false;
    for (listed_name buffer; text != NULL;) {
        const char *name = next_name(&text, &buffer);
        int sense = known_names_find_sense(set->names, name);
        all |= names_match(name, "all");
        if (sense < 0 && !names_match(name, "all")) {
            return error_bad_input(error, "unknown sense '%.60s'; define it in an earlier line",
                                   name);
        }
        set->bits = all ? 0 : set->bits | 1U << sense;
    }
    return true;
}

bool option_parse_team(const option_spec *option, const char *text, void *member, cli_error *error)
{
    (void)option;
    int64_t team = SIGHTLINE_TEAM_NONE;
    if (strcasecmp(text, "none") != 0 &&
        !parse_integer(text, 0, SIGHTLINE_MAX_TEAMS - 1, &team, error)) {
        return false;
    }
    *(uint32_t *)member = (uint32_t)team;
    return true;
}

bool option_parse_facing(const option_spec *option, const char *text, void *member,
                         cli_error *error)
{
    (void)option;
    double degrees = 0;
    if (!parse_real(text, &degrees, error)) {
        return false;
    }
    *(uint32_t *)member = (uint32_t)(fmod(round(degrees), 360) + 360) % 360;
    return true;
}

int actor_key_find(const known_names *names, const char *name)
{
    int key = option_find(key_table, name);
    if (key >= 0 && key < KEY_BLOCK_TOP) {
        return key;
    }
    int sense = known_names_find_sense(names, name);
    return sense >= 0 ? KEY_FIRST_SENSE + sense : key;
}

const char *actor_key_name(const known_names *names, int key)
{
    SL_ASSERT(key >= 0 && key < KEY_COUNT);
    return key < KEY_FIRST_SENSE ? key_table[key].name : names->senses[key - KEY_FIRST_SENSE];
}

bool actor_values_set(actor_values *values, int key, const char *text, const known_names *names,
                      cli_error *error)
{
    SL_ASSERT(key >= 0 && key < KEY_COUNT);
    values->given |= OPTION_BIT(key);
    if (key >= KEY_FIRST_SENSE) {
        return option_parse_distance(&key_table[KEY_SIGHT], text,
                                     &values->ranges[key - KEY_FIRST_SENSE], error);
    }
    if (key == KEY_SIZE) {
        extent size = {1, 1};
        bool ok = option_set(&key_table[key], text, &size, error);
        values->options.width = size.width;
        values->options.height = size.height;
        return ok;
    }
    if (key == KEY_KINDS) {
        kind_set kinds = {names, 0};
        bool ok = option_set(&key_table[key], text, &kinds, error);
        values->options.kinds = kinds.bits;
        return ok;
    }
    return option_set(&key_table[key], text, &values->options, error);
}

uint32_t actor_values_field_mask(const actor_values *values)
{
    uint32_t mask = 0;
    for (uint64_t remaining = values->given & (OPTION_BIT(KEY_FIRST_SENSE) - 1); remaining != 0;
         remaining &= remaining - 1) {
        mask |= set_bit_of_key[sl_lowest_bit(remaining)];
    }
    return mask;
}
