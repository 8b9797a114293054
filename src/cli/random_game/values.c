/* The random values of a game, and the table of the rules that an actor can have. */
#include "cli/random_game/values.h"

#include "platform/assert.h"

/* A source reaches at most this many cells. */
enum { MAX_SOURCE_RADIUS = 200 };

uint32_t random_height(random_game *game)
{
    return draw_below(game, chance(game, 50) ? game->max_height + 1 : 5);
}

/* In a game of many teams, four teams with distant numbers are favoured so that they meet. */
uint32_t random_team(random_game *game)
{
    uint32_t teams = game->shape.teams;
    if (teams > 4 && chance(game, 60)) {
        return (teams - 1) * draw_below(game, 4) / 3;
    }
    return draw_below(game, teams);
}

/* The set is made of the three built-in kinds and one of the game's own, or holds all kinds. */
uint32_t random_kinds(random_game *game)
{
    return chance(game, 10) ? SIGHTLINE_KIND_ALL : draw_below(game, 16);
}

static int32_t random_span_end(random_game *game, int32_t start, uint32_t side)
{
    static const int32_t max_lengths[] = {2, 2, 2, 9, 15};
    int32_t end = start + draw_between(game, 0, DRAW_FROM(game, max_lengths));
    return end < (int32_t)side ? end : (int32_t)side - 1;
}

sightline_rect random_rect(random_game *game)
{
    sightline_rect rect;
    rect.x0 = (int32_t)draw_below(game, game->shape.width);
    rect.y0 = (int32_t)draw_below(game, game->shape.height);
    rect.x1 = random_span_end(game, rect.x0, game->shape.width);
    rect.y1 = random_span_end(game, rect.y0, game->shape.height);
    return rect;
}

static int32_t random_coordinate(random_game *game, uint32_t side, int32_t crowd_start)
{
    if (game->shape.crowd_side > 0) {
        return crowd_start + (int32_t)draw_below(game, game->shape.crowd_side);
    }
    if (chance(game, 95)) {
        return (int32_t)draw_below(game, side);
    }
    int32_t outside = draw_between(game, 1, chance(game, 70) ? 2 : 1000000000);
    return chance(game, 50) ? -outside : (int32_t)side - 1 + outside;
}

sightline_cell random_cell(random_game *game)
{
    sightline_cell cell;
    cell.x = random_coordinate(game, game->shape.width, game->crowd_corner.x);
    cell.y = random_coordinate(game, game->shape.height, game->crowd_corner.y);
    return cell;
}

sightline_point random_point_in(random_game *game, sightline_cell cell)
{
    sightline_point point;
    point.x = game->world_options.origin.x +
              (cell.x + draw_below(game, 4) / 4.0) * game->world_options.cell_size;
    point.y = game->world_options.origin.y +
              (cell.y + draw_below(game, 4) / 4.0) * game->world_options.cell_size;
    return point;
}

void random_pace(random_game *game, uint32_t *response, uint64_t *budget)
{
    *response = 1;
    *budget = 0;
    if (chance(game, 15)) {
        *budget = (uint64_t)game->shape.actors * (1 + draw_below(game, 20));
    } else if (chance(game, 50)) {
        *response = 2 + draw_below(game, 6);
    }
}

/* The radius and the reach differ a little, so that a library which reads the wrong one for
 * `in_cells` gives a wrong result. */
static void random_range(random_game *game, uint32_t max_cells, double *radius, int32_t *reach)
{
    uint32_t cells = chance(game, 25) ? max_cells : draw_below(game, max_cells + 1);
    double fraction = chance(game, 50) ? draw_below(game, 10) / 10.0 : 0;
    *radius = (cells + fraction) * game->world_options.cell_size;
    *reach = (int32_t)(cells * cells) + draw_between(game, SIGHTLINE_REACH_NONE, (int32_t)cells);
}

static void random_inner_range(random_game *game, double *radius, int32_t *reach)
{
    random_range(game, chance(game, 75) ? 4 : game->shape.radius, radius, reach);
}

/* Facings and cones are often multiples of 45 and 90 degrees, so that the edges of a cone pass
 * exactly through the centres of cells. */
static uint32_t random_facing(random_game *game)
{
    return chance(game, 60) ? 45 * draw_below(game, 8) : draw_below(game, 360);
}

static uint32_t random_cone(random_game *game)
{
    return chance(game, 60) ? 90 + 90 * draw_below(game, 3) : 1 + draw_below(game, 360);
}

static uint32_t random_actor_side(random_game *game)
{
    return 1 + draw_below(game, chance(game, 97) ? 4 : SIGHTLINE_MAX_ACTOR_SIDE);
}

static void add_eye(random_game *game, sightline_actor_options *options)
{
    options->eye = random_height(game);
}

static void add_facing(random_game *game, sightline_actor_options *options)
{
    options->facing = random_facing(game);
}

static void add_cone(random_game *game, sightline_actor_options *options)
{
    options->cone = random_cone(game);
}

static void add_inner_sight(random_game *game, sightline_actor_options *options)
{
    random_inner_range(game, &options->inner_sight, &options->inner_reach);
}

static void add_size(random_game *game, sightline_actor_options *options)
{
    options->width = random_actor_side(game);
    options->height = random_actor_side(game);
}

static void add_kinds(random_game *game, sightline_actor_options *options)
{
    options->kinds = random_kinds(game);
}

static void add_hide_delay(random_game *game, sightline_actor_options *options)
{
    options->hide_delay = draw_below(game, 5);
}

/* Few types are drawn, so that an actor often returns to one. They are of all lengths. */
static void add_type(random_game *game, sightline_actor_options *options)
{
    options->type = UINT32_MAX >> 10 * draw_below(game, 4);
}

static void add_block_top(random_game *game, sightline_actor_options *options)
{
    options->block_top = random_height(game);
}

/* An option in which an actor can differ from the defaults. */
typedef struct actor_rule {
    uint32_t field;        /* This is the rule's SIGHTLINE_SET_ bit. */
    uint8_t basic_percent; /* This percentage of actors have the rule under GAME_RULES_BASIC. */
    uint8_t all_percent;   /* This percentage of actors have the rule under GAME_RULES_ALL. */
    /* `add` gives the option a random value. If it is NULL, the option is the bool at `flag`. */
    void (*add)(random_game *game, sightline_actor_options *options);
    size_t flag;
} actor_rule;

#define FLAG(member) .flag = offsetof(sightline_actor_options, member)

static const actor_rule actor_rules[] = {
    {SIGHTLINE_SET_EYE, 100, 100, .add = add_eye},
    {SIGHTLINE_SET_FLYING, 10, 10, FLAG(flying)},
    {SIGHTLINE_SET_FACING, 0, 100, .add = add_facing},
    {SIGHTLINE_SET_CONE, 0, 35, .add = add_cone},
    {SIGHTLINE_SET_INNER_SIGHT, 0, 40, .add = add_inner_sight},
    {SIGHTLINE_SET_SIZE, 0, 25, .add = add_size},
    {SIGHTLINE_SET_KINDS, 0, 30, .add = add_kinds},
    {SIGHTLINE_SET_HIDE_DELAY, 0, 25, .add = add_hide_delay},
    {SIGHTLINE_SET_STEALTH, 0, 20, FLAG(stealth)},
    {SIGHTLINE_SET_BLOCKS, 0, 15, FLAG(blocks)},
    {SIGHTLINE_SET_GHOST, 0, 40, FLAG(ghost)},
    {SIGHTLINE_SET_ALWAYS_VISIBLE, 0, 5, FLAG(always_visible)},
    {SIGHTLINE_SET_PASSENGER, 0, 8, FLAG(passenger)},
    {SIGHTLINE_SET_TYPE, 0, 70, .add = add_type},
    {SIGHTLINE_SET_BLOCK_TOP, 0, 60, .add = add_block_top},
    {SIGHTLINE_SET_WATCHER, 0, 25, FLAG(watcher)},
};

_Static_assert(COUNT_OF(actor_rules) <= GAME_MAX_ACTOR_RULES, "random_game needs a longer array");

static uint8_t choose_percent(random_game *game, uint8_t basic_percent, uint8_t all_percent)
{
    static const uint8_t percents[] = {0, 0, 3, 10, 40};
    if (game->shape.rules == GAME_RULES_SOME) {
        return DRAW_FROM(game, percents);
    }
    return game->shape.rules == GAME_RULES_ALL ? all_percent : basic_percent;
}

void choose_actor_rules(random_game *game)
{
    bool has_no_rules = game->shape.rules == GAME_RULES_SOME && chance(game, 25);
    if (has_no_rules) {
        return;
    }
    for (size_t i = 0; i < COUNT_OF(actor_rules); i++) {
        game->rule_percent[i] =
            choose_percent(game, actor_rules[i].basic_percent, actor_rules[i].all_percent);
    }
    game->attached_source_percent = choose_percent(game, 0, 10);
}

uint32_t random_actor_fields(random_game *game)
{
    uint32_t usable[3 + COUNT_OF(actor_rules)] = {SIGHTLINE_SET_TEAM, SIGHTLINE_SET_POSITION,
                                                  SIGHTLINE_SET_SIGHT};
    uint32_t usable_count = 3;
    for (size_t i = 0; i < COUNT_OF(actor_rules); i++) {
        if (game->rule_percent[i] > 0) {
            usable[usable_count++] = actor_rules[i].field;
        }
    }
    uint32_t fields = usable[draw_below(game, usable_count)];
    uint32_t extra_percent = chance(game, 50) ? 50 : 0;
    for (uint32_t i = 0; i < usable_count; i++) {
        fields |= chance(game, extra_percent) ? usable[i] : 0;
    }
    SL_ASSERT(fields != 0);
    return fields;
}

sightline_actor_options random_actor_options(random_game *game, sightline_cell cell,
                                             uint32_t forced_fields)
{
    sightline_actor_options options = sightline_actor_defaults();
    options.team = chance(game, 8) ? SIGHTLINE_TEAM_NONE : random_team(game);
    options.in_cells = chance(game, 30);
    if (options.in_cells) {
        options.cell = cell;
    } else {
        options.position = random_point_in(game, cell);
    }
    random_range(game, game->shape.radius, &options.sight, &options.reach);
    /* The library refuses an actor that has a range only in the units that it is not to read. */
    if (options.in_cells && options.reach == SIGHTLINE_REACH_NONE) {
        options.sight = 0;
    }
    for (size_t i = 0; i < COUNT_OF(actor_rules); i++) {
        const actor_rule *rule = &actor_rules[i];
        if ((forced_fields & rule->field) == 0 && !chance(game, game->rule_percent[i])) {
            continue;
        }
        if (rule->add != NULL) {
            rule->add(game, &options);
        } else {
            *(bool *)((char *)&options + rule->flag) = true;
        }
    }
    return options;
}

sightline_source_options random_source_options(random_game *game)
{
    sightline_source_options options = sightline_source_defaults();
    /* Sight, detection, radar and jamming are favoured over the other senses. */
    options.sense = draw_below(game, chance(game, 50) ? 4 : SIGHTLINE_MAX_SENSES);
    options.in_cells = chance(game, 30);
    options.cell = random_cell(game);
    options.position = random_point_in(game, random_cell(game));
    uint32_t max_cells = game->shape.radius << game->world_options.senses[options.sense].coarseness;
    random_range(game, max_cells < MAX_SOURCE_RADIUS ? max_cells : MAX_SOURCE_RADIUS,
                 &options.radius, &options.reach);
    /* The library refuses a source that has a range only in the units that it is not to read. */
    if (options.in_cells && options.reach == SIGHTLINE_REACH_NONE) {
        options.radius = 0;
        options.position = (sightline_point){0, 0};
    } else if (!options.in_cells && options.radius == 0) {
        options.cell = (sightline_cell){0, 0};
    }
    random_inner_range(game, &options.inner_radius, &options.inner_reach);
    options.facing = random_facing(game);
    options.cone = chance(game, 35) ? random_cone(game) : 360;
    options.team = random_team(game);
    options.frames = chance(game, 50) ? draw_below(game, 7) : 0;
    options.eye = random_height(game);
    options.flying = chance(game, 30);
    options.own_eye = chance(game, 30);
    return options;
}
