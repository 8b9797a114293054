#include "cli/common/settings.h"

#define MEBIBYTE (UINT64_C(1) << 20)

static bool option_parse_simd(const option_spec *self, const char *text, void *member,
                              cli_error *error)
{
    return option_parse_choice(self, text, member, error) &&
           (sightline_simd_available(*(sightline_simd *)member) ||
            error_bad_input(error, "this processor cannot run %s", text));
}

static bool option_parse_mebibytes(const option_spec *self, const char *text, void *member,
                                   cli_error *error)
{
    if (!option_parse_integer(self, text, member, error)) {
        return false;
    }
    *(uint64_t *)member *= MEBIBYTE;
    return true;
}

const option_spec settings_table[] = {
    {"grid", "WxH", "an empty, flat grid of that many cells", option_parse_extent,
     OPTION_MEMBER(world_settings, grid), 1, SIGHTLINE_MAX_SIDE},
    {"map", "FILE", "walls: a Moving AI map, or a grey PNG", option_parse_text,
     OPTION_MEMBER(world_settings, map), 0, 0},
    {"heightmap", "FILE", "heights: a grey PNG, or 16-bit .raw or .r16", option_parse_text,
     OPTION_MEMBER(world_settings, heightmap), 0, 0},
    {"byte-order", "little|big", "of a raw heightmap (default little)", option_parse_choice,
     OPTION_MEMBER(world_settings, raw_byte_order), 0, 0},
    {"model", "open|levels|terrain", "the rule of sight (default levels)", option_parse_choice,
     OPTION_MEMBER(world_settings, world.model), 0, 0},
    {"cell-size", "UNITS", "world units to a cell (default 1)", option_parse_positive,
     OPTION_MEMBER(world_settings, world.cell_size), 0, 0},
    {"tolerance", "N", "how much higher ground is still seen (default 0)", option_parse_integer,
     OPTION_MEMBER(world_settings, world.tolerance), 0, UINT16_MAX},
    {"target-height", "N", "of what is looked at, in the terrain model (default 0)",
     option_parse_integer, OPTION_MEMBER(world_settings, world.target_height), 0, UINT16_MAX},
    {"teams", "N", "the number of teams", option_parse_integer,
     OPTION_MEMBER(world_settings, world.teams), 1, SIGHTLINE_MAX_TEAMS},
    {"response", "K", "turn the matrix on; no answer is older than K frames", option_parse_integer,
     OPTION_MEMBER(world_settings, pairs.response), 1, UINT32_MAX},
    {"pair-budget", "N", "check N pairs a frame, in place of --response", option_parse_integer,
     OPTION_MEMBER(world_settings, pairs.budget), 1, INT64_MAX},
    {"pair-range", "sight|all", "whether range limits pairs (default sight)", option_parse_choice,
     OPTION_MEMBER(world_settings, pairs.range), 0, 0},
    {"pair-who", "all|enemies", "which pairs are kept (default all)", option_parse_choice,
     OPTION_MEMBER(world_settings, pairs.who), 0, 0},
    {"pair-rules", "sight|game", "with game, size and stealth count (default sight)",
     option_parse_choice, OPTION_MEMBER(world_settings, pairs.rules), 0, 0},
    {"threads", "N", "default: one for each processor that may be used", option_parse_integer,
     OPTION_MEMBER(world_settings, world.threads), 1, SIGHTLINE_MAX_THREADS},
    {"simd", "auto|scalar|avx2|neon", "the instruction set (default auto)", option_parse_simd,
     OPTION_MEMBER(world_settings, world.simd), 0, 0},
    {"job-size", "N", "footprints of radius 12 in one job (default 64)", option_parse_integer,
     OPTION_MEMBER(world_settings, world.job_size), 1, UINT16_MAX},
    {"memory-budget", "MIB", "the most that the world may take (default 4096)",
     option_parse_mebibytes, OPTION_MEMBER(world_settings, world.memory_budget), 1, UINT32_MAX},
    {0}};

world_settings settings_defaults(void)
{
    return (world_settings){.world = sightline_world_defaults(0, 0),
                            .pairs = sightline_pair_defaults()};
}

flag_group settings_flags(world_settings *self)
{
    return (flag_group){"The world", settings_table, self, &self->given, 0};
}

bool settings_want_pairs(const world_settings *self)
{
    return (self->given & PAIR_SETTINGS) != 0;
}

void settings_override(world_settings *self, const world_settings *overrides)
{
    /* A budget takes the place of a response, so it would outlive the override of one. */
    if (overrides->given & OPTION_BIT(SETTING_RESPONSE)) {
        self->pairs.budget = 0;
    }
    options_copy(settings_table, overrides->given, overrides, self);
    self->given |= overrides->given;
}

bool settings_create_world(const world_settings *self, sightline_map *map, sightline_world **world,
                           cli_error *error)
{
    sightline_world_options options = self->world;
    options.map = map;
    *world = NULL;
    if (!check_status(sightline_world_create(&options, world), "create the world", error)) {
        return false;
    }
    if (settings_want_pairs(self) &&
        !check_status(sightline_pairs_enable(*world, &self->pairs), "turn the matrix on", error)) {
        sightline_world_destroy(*world);
        *world = NULL;
        return false;
    }
    return true;
}

const char *simd_name(sightline_simd simd)
{
    static const char *const names[] = {"auto", "scalar", "avx2", "neon"};
    return names[simd];
}

const char *model_name(sightline_model model)
{
    static const char *const names[] = {"open", "levels", "terrain", "range", "world"};
    return names[model];
}
