/* The table of a world's settings, and the creation of a world from them. */
#include "cli/common/settings.h"

#include "cli/common/array.h"
#include "platform/assert.h"

#define MEBIBYTE (UINT64_C(1) << 20)

static bool option_parse_simd(const option_spec *option, const char *text, void *member,
                              cli_error *error)
{
    return option_parse_choice(option, text, member, error) &&
           (sightline_simd_available(*(sightline_simd *)member) ||
            error_bad_input(error, "this processor cannot run %s", text));
}

/* Parses a number of mebibytes, and stores it as bytes in a uint64_t. */
static bool option_parse_mebibytes(const option_spec *option, const char *text, void *member,
                                   cli_error *error)
{
    if (!option_parse_integer(option, text, member, error)) {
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
    {"heightmap", "FILE", "heights: a grey PNG, 16-bit .raw or .r16, or SRTM .hgt",
     option_parse_text, OPTION_MEMBER(world_settings, heightmap), 0, 0},
    {"byte-order", "little|big", "the byte order of a raw heightmap (default little)",
     option_parse_choice, OPTION_MEMBER(world_settings, raw_byte_order), 0, 0},
    {"model", "open|levels|terrain", "the rule of sight (default levels)", option_parse_choice,
     OPTION_MEMBER(world_settings, world.model), 0, 0},
    {"cell-size", "UNITS", "world units to a cell (default 1)", option_parse_positive,
     OPTION_MEMBER(world_settings, world.cell_size), 0, 0},
    {"origin", "X,Y", "the least x and y of the map, in world units (default 0,0)",
     option_parse_point, OPTION_MEMBER(world_settings, world.origin), 0, 0},
    {"tolerance", "N", "how much higher ground is still seen (default 0)", option_parse_integer,
     OPTION_MEMBER(world_settings, world.tolerance), 0, UINT16_MAX},
    {"target-height", "N", "a target's height in the terrain model (default 0)",
     option_parse_integer, OPTION_MEMBER(world_settings, world.target_height), 0, UINT16_MAX},
    {"teams", "N", "the number of teams", option_parse_integer,
     OPTION_MEMBER(world_settings, world.teams), 1, SIGHTLINE_MAX_TEAMS},
    {"response", "K", "turn the matrix on; no answer is older than K frames", option_parse_integer,
     OPTION_MEMBER(world_settings, pairs.response), 1, UINT32_MAX},
    {"pair-budget", "N", "check N pairs a frame, in place of --response", option_parse_integer,
     OPTION_MEMBER(world_settings, pairs.budget), 1, INT64_MAX},
    {"pair-range", "sight|all", "whether range limits pairs (default sight)", option_parse_choice,
     OPTION_MEMBER(world_settings, pairs.range), 0, 0},
    {"pair-who", "all|enemies|watchers", "which pairs are kept (default all)", option_parse_choice,
     OPTION_MEMBER(world_settings, pairs.who), 0, 0},
    {"pair-rules", "sight|game", "with game, size, stealth and kinds count (default game)",
     option_parse_choice, OPTION_MEMBER(world_settings, pairs.rules), 0, 0},
    {"threads", "N", "default: one for each processor that may be used", option_parse_integer,
     OPTION_MEMBER(world_settings, world.threads), 1, SIGHTLINE_MAX_THREADS},
    {"simd", "auto|scalar|avx2|neon", "the instruction set (default auto)", option_parse_simd,
     OPTION_MEMBER(world_settings, world.simd), 0, 0},
    {"job-size", "N", "footprints of radius 12 in one job (default 64)", option_parse_integer,
     OPTION_MEMBER(world_settings, world.job_size), 1, UINT16_MAX},
    {"memory-budget", "MIB", "the most that the world may take (default 4096)",
     option_parse_mebibytes, OPTION_MEMBER(world_settings, world.memory_budget), 1, UINT32_MAX},
    {"encoding", "NAME", "of the scenario or trace, as iconv names it (default UTF-8)",
     option_parse_text, OPTION_MEMBER(world_settings, encoding), 0, 0},
    {"ignore-alpha", NULL, "accept a map whose cells differ only in transparency",
     option_parse_bool, OPTION_MEMBER(world_settings, ignore_alpha), 0, 0},
    {0}};

world_settings settings_defaults(void)
{
    return (world_settings){.world = sightline_world_defaults(0, 0),
                            .pairs = sightline_pair_defaults()};
}

flag_group settings_flags(world_settings *settings)
{
    return (flag_group){"The world", settings_table, settings, &settings->given, 0};
}

bool settings_want_pairs(const world_settings *settings)
{
    return (settings->given & PAIR_SETTINGS) != 0;
}

void settings_override(world_settings *settings, const world_settings *overrides)
{
    /* The library prefers a budget to a response, so a new response must clear the old budget. */
    if (overrides->given & OPTION_BIT(SETTING_RESPONSE)) {
        settings->pairs.budget = 0;
    }
    options_copy(settings_table, overrides->given, overrides, settings);
    settings->given |= overrides->given;
}

bool settings_create_world(const world_settings *settings, sightline_map *map,
                           sightline_world **world, cli_error *error)
{
    sightline_world_options options = settings->world;
    options.map = map;
    *world = NULL;
    if (!check_status(sightline_world_create(&options, world), "create the world", error)) {
        return false;
    }
    if (settings_want_pairs(settings) &&
        !check_status(sightline_pairs_enable(*world, &settings->pairs), "turn the matrix on",
                      error)) {
        sightline_world_destroy(*world);
        *world = NULL;
        return false;
    }
    return true;
}

const char *simd_name(sightline_simd simd)
{
    static const char *const names[] = {"auto", "scalar", "avx2", "neon"};
    SL_ASSERT((size_t)simd < COUNT_OF(names));
    return names[simd];
}

const char *model_name(sightline_model model)
{
    static const char *const names[] = {"open", "levels", "terrain", "range", "world"};
    SL_ASSERT((size_t)model < COUNT_OF(names));
    return names[model];
}
