#include "cli/read/actor_keys.h"

#include "cli/common/numbers.h"
#include "cli/read/line_reader.h"
#include "platform/intrinsics.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#define OPTION(member) OPTION_MEMBER(sightline_actor_options, member)

/* In the order of actor_key. Size and kinds are not one plain member, and are set by hand. */
static const option_spec keys[] = {
    {"team", NULL, NULL, option_parse_team, OPTION(team), 0, 0},
    {"x", NULL, NULL, option_parse_real, OPTION(position.x), 0, 0},
    {"y", NULL, NULL, option_parse_real, OPTION(position.y), 0, 0},
    {"sight", NULL, NULL, option_parse_distance, OPTION(sight), 0, 0},
    {"inner-sight", NULL, NULL, option_parse_distance, OPTION(inner_sight), 0, 0},
    {"eye", NULL, NULL, option_parse_integer, OPTION(eye), 0, UINT16_MAX},
    {"facing", NULL, NULL, option_parse_facing, OPTION(facing), 0, 0},
    {"cone", NULL, NULL, option_parse_integer, OPTION(cone), 1, 360},
    {"size", NULL, NULL, option_parse_extent, 0, sizeof(extent), 1, SIGHTLINE_MAX_ACTOR_SIDE},
    {"kinds", NULL, NULL, option_parse_kinds, 0, sizeof(kind_set), 0, 0},
    {"hide-delay", NULL, NULL, option_parse_integer, OPTION(hide_delay), 0, UINT16_MAX},
    {"flying", NULL, NULL, option_parse_bool, OPTION(flying), 0, 0},
    {"stealth", NULL, NULL, option_parse_bool, OPTION(stealth), 0, 0},
    {"blocks", NULL, NULL, option_parse_bool, OPTION(blocks), 0, 0},
    {"ghost", NULL, NULL, option_parse_bool, OPTION(ghost), 0, 0},
    {"always-visible", NULL, NULL, option_parse_bool, OPTION(always_visible), 0, 0},
    {"passenger", NULL, NULL, option_parse_bool, OPTION(passenger), 0, 0},
    {0}};

static const uint32_t field_of_key[KEY_RANGE] = {
    SIGHTLINE_SET_TEAM,           SIGHTLINE_SET_POSITION,    SIGHTLINE_SET_POSITION,
    SIGHTLINE_SET_SIGHT,          SIGHTLINE_SET_INNER_SIGHT, SIGHTLINE_SET_EYE,
    SIGHTLINE_SET_FACING,         SIGHTLINE_SET_CONE,        SIGHTLINE_SET_SIZE,
    SIGHTLINE_SET_KINDS,          SIGHTLINE_SET_HIDE_DELAY,  SIGHTLINE_SET_FLYING,
    SIGHTLINE_SET_STEALTH,        SIGHTLINE_SET_BLOCKS,      SIGHTLINE_SET_GHOST,
    SIGHTLINE_SET_ALWAYS_VISIBLE, SIGHTLINE_SET_PASSENGER};

void known_names_init(known_names *self)
{
    *self = (known_names){.senses = {"sight", "detect", "radar", "jammer", "air-sight", "sonar"},
                          .kinds = {"ground", "air", "underwater"}};
}

static int find_name(const char names[][MAX_NAME_BYTES + 1], int count, const char *name)
{
    for (int i = 0; i < count && names[i][0] != '\0'; i++) {
        if (names_match(names[i], name)) {
            return i;
        }
    }
    return -1;
}

int known_names_find_sense(const known_names *self, const char *name)
{
    return find_name(self->senses, SIGHTLINE_MAX_SENSES, name);
}

int known_names_find_kind(const known_names *self, const char *name)
{
    return find_name(self->kinds, KIND_COUNT, name);
}

bool option_parse_kinds(const option_spec *self, const char *text, void *member, cli_error *error)
{
    (void)self;
    kind_set *set = member;
    set->bits = 0;
    do {
        char word[MAX_NAME_BYTES + 2];
        int length = (int)strcspn(text, "+,");
        (void)snprintf(word, sizeof word, "%.*s", length, text);
        const char *name = trim(word);
        int kind = known_names_find_kind(set->names, name);
        if (kind >= 0) {
            set->bits |= 1U << kind;
        } else if (names_match(name, "all")) {
            set->bits = SIGHTLINE_KIND_ALL;
        } else if (!names_match(name, "none")) {
            return error_bad_input(error, "unknown kind '%.60s'", name);
        }
        text += length;
    } while (*text++ != '\0');
    return true;
}

bool option_parse_team(const option_spec *self, const char *text, void *member, cli_error *error)
{
    (void)self;
    int64_t team = SIGHTLINE_TEAM_NONE;
    if (strcasecmp(text, "none") != 0 &&
        !parse_integer(text, 0, SIGHTLINE_MAX_TEAMS - 1, &team, error)) {
        return false;
    }
    *(uint32_t *)member = (uint32_t)team;
    return true;
}

bool option_parse_facing(const option_spec *self, const char *text, void *member, cli_error *error)
{
    (void)self;
    double degrees = 0;
    if (!parse_real(text, &degrees, error)) {
        return false;
    }
    *(uint32_t *)member = (uint32_t)(fmod(round(degrees), 360) + 360) % 360;
    return true;
}

int actor_key_find(const known_names *names, const char *name)
{
    int key = option_find(keys, name);
    if (key >= 0) {
        return key;
    }
    int sense = known_names_find_sense(names, name);
    return sense >= 0 ? KEY_RANGE + sense : -1;
}

const char *actor_key_name(const known_names *names, int key)
{
    return key < KEY_RANGE ? keys[key].name : names->senses[key - KEY_RANGE];
}

bool actor_values_set(actor_values *self, int key, const char *text, const known_names *names,
                      cli_error *error)
{
    self->given |= OPTION_BIT(key);
    if (key >= KEY_RANGE) {
        return option_parse_distance(&keys[KEY_SIGHT], text, &self->ranges[key - KEY_RANGE], error);
    }
    if (key == KEY_SIZE) {
        extent size = {1, 1};
        bool ok = option_set(&keys[key], text, &size, error);
        self->options.width = size.width;
        self->options.height = size.height;
        return ok;
    }
    if (key == KEY_KINDS) {
        kind_set kinds = {names, 0};
        bool ok = option_set(&keys[key], text, &kinds, error);
        self->options.kinds = kinds.bits;
        return ok;
    }
    return option_set(&keys[key], text, &self->options, error);
}

uint32_t actor_values_set_mask(const actor_values *self)
{
    uint32_t fields = 0;
    for (uint64_t rest = self->given & (OPTION_BIT(KEY_RANGE) - 1); rest != 0; rest &= rest - 1) {
        fields |= field_of_key[sl_lowest_bit(rest)];
    }
    return fields;
}
