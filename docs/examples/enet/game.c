#include "game.h"

#include <math.h>

static void spawn(game *match, uint32_t unit)
{
    uint32_t team = unit % TEAMS;
    bool building = unit % 20 < TEAMS;
    double speed = building ? 0 : 0.4;
    match->positions[unit] = (sightline_point){team * 68 + unit * 7 % 59, unit * 37 % SIDE};
    match->velocities[unit] = (sightline_point){speed * cos(unit), speed * sin(unit)};

    sightline_actor_options options = sightline_actor_defaults();
    options.id = unit;
    options.team = team;
    options.position = match->positions[unit];
    options.sight = 7;
    options.ghost = building;
    must(sightline_actor_spawn(match->world, &options, &match->units[unit]));
    if (building) {
        sightline_source_options radar = sightline_source_defaults();
        radar.follow = match->units[unit];
        radar.sense = SIGHTLINE_SENSE_RADAR;
        radar.radius = 24;
        must(sightline_source_add(match->world, &radar, NULL));
    }
}

void game_start(game *match, uint32_t threads)
{
    sightline_world_options options = sightline_world_defaults(SIDE, SIDE);
    options.teams = TEAMS;
    options.threads = threads;
    must(sightline_world_create(&options, &match->world));
    must(sightline_terrain_wall(match->world, (sightline_rect){62, 40, 65, 87}, 0));
    for (uint32_t unit = 0; unit < UNITS; unit++) {
        spawn(match, unit);
    }
}

static void advance(double *position, double *velocity)
{
    if (*position + *velocity < 0 || *position + *velocity >= SIDE) {
        *velocity = -*velocity;
    }
    *position += *velocity;
}

void game_tick(game *match)
{
    for (uint32_t unit = 0; unit < UNITS; unit++) {
        advance(&match->positions[unit].x, &match->velocities[unit].x);
        advance(&match->positions[unit].y, &match->velocities[unit].y);
    }
    must(sightline_actors_move(match->world, match->units, match->positions, UNITS));
    must(sightline_world_step(match->world));
}

void game_print(const game *match, uint32_t team)
{
    sightline_world *world = match->world;
    uint8_t visible[BITMAP_BYTES];
    uint8_t explored[BITMAP_BYTES];
    sightline_actor seen[UNITS];
    const sightline_ghost *ghosts = NULL;
    summary known = {.frame = sightline_world_frame(world),
                     .team = team,
                     .visible = visible,
                     .explored = explored};
    must(sightline_team_visible_cells(world, team, visible, sizeof visible));
    must(sightline_team_explored_cells(world, team, explored, sizeof explored));
    must(sightline_team_actors(world, team, seen, UNITS, &known.actors));
    must(sightline_team_ghosts(world, team, &ghosts, &known.ghosts));
    must(sightline_team_contacts(world, team, NULL, 0, &known.contacts));
    for (size_t i = 0; i < known.actors; i++) {
        /* A real game sends the actor's own state under this id. */
        uint64_t id = 0;
        must(sightline_wire_id(world, team, seen[i], &id));
        known.sum_of_ids += id;
    }
    print_summary(&known);
}
