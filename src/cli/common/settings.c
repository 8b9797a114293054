#include "cli/common/settings.h"

#define MEBIBYTE (UINT64_C(1) << 20)

static bool field_simd(const field *self, const char *text, void *member, problem *why)
{
    return field_word(self, text, member, why) &&
           (sightline_simd_available(*(sightline_simd *)member) ||
            problem_input(why, "this processor cannot run %s", text));
}

static bool field_mebibytes(const field *self, const char *text, void *member, problem *why)
{
    if (!field_whole(self, text, member, why)) {
        return false;
    }
    *(uint64_t *)member *= MEBIBYTE;
    return true;
}

const field setting_fields[] = {
    {"grid", "WxH", "an empty, flat grid of that many cells", field_extent, MEMBER(settings, grid),
     1, SIGHTLINE_MAX_SIDE},
    {"map", "FILE", "walls: a Moving AI map, or a grey PNG", field_text, MEMBER(settings, map), 0,
     0},
    {"heightmap", "FILE", "heights: a grey PNG, or 16-bit .raw or .r16", field_text,
     MEMBER(settings, heightmap), 0, 0},
    {"byte-order", "little|big", "of a raw heightmap (default little)", field_word,
     MEMBER(settings, raw_order), 0, 0},
    {"model", "open|levels|terrain", "the rule of sight (default levels)", field_word,
     MEMBER(settings, world.model), 0, 0},
    {"cell-size", "UNITS", "world units to a cell (default 1)", field_positive,
     MEMBER(settings, world.cell_size), 0, 0},
    {"tolerance", "N", "how much higher ground is still seen (default 0)", field_whole,
     MEMBER(settings, world.tolerance), 0, UINT16_MAX},
    {"target-height", "N", "of what is looked at, in the terrain model (default 0)", field_whole,
     MEMBER(settings, world.target_height), 0, UINT16_MAX},
    {"teams", "N", "the number of teams", field_whole, MEMBER(settings, world.teams), 1,
     SIGHTLINE_MAX_TEAMS},
    {"response", "K", "turn the matrix on; no answer is older than K frames", field_whole,
     MEMBER(settings, pairs.response), 1, UINT32_MAX},
    {"pair-budget", "N", "check N pairs a frame, in place of --response", field_whole,
     MEMBER(settings, pairs.budget), 1, INT64_MAX},
    {"pair-range", "sight|all", "whether range limits pairs (default sight)", field_word,
     MEMBER(settings, pairs.range), 0, 0},
    {"pair-who", "all|enemies", "which pairs are kept (default all)", field_word,
     MEMBER(settings, pairs.who), 0, 0},
    {"pair-rules", "sight|game", "with game, size and stealth count (default sight)", field_word,
     MEMBER(settings, pairs.rules), 0, 0},
    {"threads", "N", "default: one for each processor that may be used", field_whole,
     MEMBER(settings, world.threads), 1, SIGHTLINE_MAX_THREADS},
    {"simd", "auto|scalar|avx2|neon", "the instruction set (default auto)", field_simd,
     MEMBER(settings, world.simd), 0, 0},
    {"job-size", "N", "footprints of radius 12 in one job (default 64)", field_whole,
     MEMBER(settings, world.job_size), 1, UINT16_MAX},
    {"memory-budget", "MIB", "the most that the world may take (default 4096)", field_mebibytes,
     MEMBER(settings, world.memory_budget), 1, UINT32_MAX},
    {0}};

settings settings_defaults(void)
{
    return (settings){.world = sightline_world_defaults(0, 0), .pairs = sightline_pair_defaults()};
}

flag_group settings_flags(settings *self)
{
    return (flag_group){"The world", setting_fields, self, &self->given, 0};
}

bool settings_want_pairs(const settings *self)
{
    return (self->given & SETTINGS_OF_PAIRS) != 0;
}

void settings_override(settings *self, const settings *overrides)
{
    /* A budget takes the place of a response, so it would outlive the override of one. */
    if (overrides->given & GIVEN(SETTING_RESPONSE)) {
        self->pairs.budget = 0;
    }
    fields_copy(setting_fields, overrides->given, overrides, self);
    self->given |= overrides->given;
}

bool settings_create_world(const settings *self, sightline_map *map, sightline_world **world,
                           problem *why)
{
    sightline_world_options options = self->world;
    options.map = map;
    *world = NULL;
    if (!succeeded(sightline_world_create(&options, world), "create the world", why)) {
        return false;
    }
    if (settings_want_pairs(self) &&
        !succeeded(sightline_pairs_enable(*world, &self->pairs), "turn the matrix on", why)) {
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
