/* The places, ranges and options of a made-up game. */
#include "support/script.h"

uint32_t script_height(script *it)
{
    return rng_below(&it->random, rng_percent(&it->random, 50) ? it->relief + 1 : 5);
}

static int32_t span(script *it, int32_t first, uint32_t side)
{
    int32_t last = first + rng_between(&it->random, 0, rng_percent(&it->random, 60) ? 2 : 9);
    return last < (int32_t)side ? last : (int32_t)side - 1;
}

sightline_rect script_rect(script *it)
{
    sightline_rect rect;
    rect.x0 = (int32_t)rng_below(&it->random, it->shape.width);
    rect.y0 = (int32_t)rng_below(&it->random, it->shape.height);
    rect.x1 = span(it, rect.x0, it->shape.width);
    rect.y1 = span(it, rect.y0, it->shape.height);
    return rect;
}

/* Of many teams, four that lie far apart get most of the turns, so that they meet. */
uint32_t script_team(script *it)
{
    uint32_t teams = it->shape.teams;
    if (teams > 4 && rng_percent(&it->random, 60)) {
        return (teams - 1) * rng_below(&it->random, 4) / 3;
    }
    return rng_below(&it->random, teams);
}

static int32_t coordinate(script *it, uint32_t side)
{
    if (it->shape.crowd_side > 0) {
        return (int32_t)rng_below(&it->random, it->shape.crowd_side);
    }
    if (rng_percent(&it->random, 95)) {
        return (int32_t)rng_below(&it->random, side);
    }
    int32_t outside = rng_between(&it->random, 1, rng_percent(&it->random, 70) ? 2 : 1000000000);
    return rng_percent(&it->random, 50) ? -outside : (int32_t)side - 1 + outside;
}

sightline_cell script_place(script *it)
{
    sightline_cell cell;
    cell.x = coordinate(it, it->shape.width);
    cell.y = coordinate(it, it->shape.height);
    return cell;
}

/* Often on the cell's very edge, where rounding decides. */
sightline_point script_point_in(script *it, sightline_cell cell)
{
    sightline_point point;
    point.x = (cell.x + rng_below(&it->random, 4) / 4.0) * it->rules.cell_size;
    point.y = (cell.y + rng_below(&it->random, 4) / 4.0) * it->rules.cell_size;
    return point;
}

/* Gives two unrelated ranges, so that reading the one that `in_cells` rules out shows. */
static void make_up_range(script *it, uint32_t most, double *radius, int32_t *reach)
{
    rng *random = &it->random;
    uint32_t cells = rng_percent(random, 25) ? most : rng_below(random, most + 1);
    double fraction = rng_percent(random, 50) ? rng_below(random, 10) / 10.0 : 0;
    *radius = (cells + fraction) * it->rules.cell_size;
    *reach = (int32_t)(cells * cells) + rng_between(random, SIGHTLINE_REACH_NONE, (int32_t)cells);
}

static void make_up_cone(rng *random, uint32_t *facing, uint32_t *cone)
{
    bool on_axes = rng_percent(random, 50);
    *facing = on_axes ? 45 * rng_below(random, 8) : rng_below(random, 360);
    *cone = on_axes ? 90 + 90 * rng_below(random, 3) : 1 + rng_below(random, 360);
    if (rng_percent(random, 65)) {
        *cone = 360;
    }
}

static uint32_t make_up_side(rng *random)
{
    return 1 + rng_below(random, rng_percent(random, 97) ? 4 : SIGHTLINE_MAX_ACTOR_SIDE);
}

static void make_up_traits(script *it, sightline_actor_options *options)
{
    rng *random = &it->random;
    make_up_cone(random, &options->facing, &options->cone);
    if (rng_percent(random, 40)) {
        make_up_range(it, 3, &options->inner_sight, &options->inner_reach);
    }
    if (rng_percent(random, 25)) {
        options->width = make_up_side(random);
        options->height = make_up_side(random);
    }
    options->kinds = rng_percent(random, 30) ? rng_below(random, 16) : options->kinds;
    options->hide_delay = rng_percent(random, 25) ? rng_below(random, 5) : 0;
    options->stealth = rng_percent(random, 20);
    options->blocks = rng_percent(random, 15);
    options->ghost = rng_percent(random, 40);
    options->always_visible = rng_percent(random, 5);
    options->passenger = rng_percent(random, 8);
}

sightline_actor_options script_actor_options(script *it, sightline_cell cell)
{
    sightline_actor_options options = sightline_actor_defaults();
    options.team = rng_percent(&it->random, 10) ? SIGHTLINE_TEAM_NONE : script_team(it);
    options.in_cells = rng_percent(&it->random, 30);
    options.cell = options.in_cells ? cell : options.cell;
    options.position = options.in_cells ? options.position : script_point_in(it, cell);
    make_up_range(it, it->shape.radius, &options.sight, &options.reach);
    options.eye = script_height(it);
    options.flying = rng_percent(&it->random, 10);
    if (it->shape.all_rules) {
        make_up_traits(it, &options);
    }
    return options;
}

sightline_source_options script_source_options(script *it)
{
    rng *random = &it->random;
    sightline_source_options options = sightline_source_defaults();
    options.sense = rng_below(random, rng_percent(random, 50) ? 4 : SIGHTLINE_MAX_SENSES);
    options.in_cells = rng_percent(random, 30);
    options.cell = script_place(it);
    options.position = script_point_in(it, script_place(it));
    uint32_t most = it->shape.radius << it->rules.senses[options.sense].coarseness;
    make_up_range(it, most < 200 ? most : 200, &options.radius, &options.reach);
    make_up_range(it, 4, &options.inner_radius, &options.inner_reach);
    make_up_cone(random, &options.facing, &options.cone);
    options.team = script_team(it);
    options.frames = rng_percent(random, 50) ? rng_below(random, 7) : 0;
    options.eye = script_height(it);
    options.flying = rng_percent(random, 30);
    return options;
}
