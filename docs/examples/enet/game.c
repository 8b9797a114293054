#include "game.h"

#include <math.h>

/* Spawns one unit. One in ten is a building, which stands still, has a radar and leaves a ghost. */
static void spawn(game *match, uint32_t unit)
{
    uint32_t team = unit % TEAM_COUNT;
    bool building = unit % 20 < TEAM_COUNT;
    double speed = building ? 0 : 0.4;
    match->positions[unit] = (sightline_point){team * 68 + unit * 7 % 59, unit * 37 % MAP_SIZE};
    match->velocities[unit] = (sightline_point){speed * cos(unit), speed * sin(unit)};

    sightline_actor_options options = sightline_actor_defaults();
    options.id = unit;
    options.team = team;
    options.position = match->positions[unit];
    options.sight = 7;
    options.ghost = building;
    check(sightline_actor_spawn(match->world, &options, &match->units[unit]));
    if (building) {
        sightline_source_options radar = sightline_source_defaults();
        radar.follow = match->units[unit];
        radar.sense = SIGHTLINE_SENSE_RADAR;
        radar.radius = 24;
        check(sightline_source_add(match->world, &radar, NULL));
    }
}

void game_start(game *match, uint32_t threads)
{
    sightline_world_options options = sightline_world_defaults(MAP_SIZE, MAP_SIZE);
    options.teams = TEAM_COUNT;
    options.threads = threads;
    check(sightline_world_create(&options, &match->world));
    check(sightline_terrain_wall(match->world, (sightline_rect){62, 40, 65, 87}, 0));
    for (uint32_t unit = 0; unit < UNIT_COUNT; unit++) {
        spawn(match, unit);
    }
}

/* Moves a unit along one axis, and turns it back at the edge of the map. */
static void advance(double *position, double *velocity)
{
    if (*position + *velocity < 0 || *position + *velocity >= MAP_SIZE) {
        *velocity = -*velocity;
    }
    *position += *velocity;
}

void game_tick(game *match)
{
    for (uint32_t unit = 0; unit < UNIT_COUNT; unit++) {
        advance(&match->positions[unit].x, &match->velocities[unit].x);
        advance(&match->positions[unit].y, &match->velocities[unit].y);
    }
    check(sightline_actors_move(match->world, match->units, match->positions, UNIT_COUNT));
    check(sightline_world_step(match->world));
}

void game_print(const game *match, uint32_t team)
{
    sightline_world *world = match->world;
    uint8_t visible[BITMAP_BYTES];
    uint8_t explored[BITMAP_BYTES];
    sightline_actor seen[UNIT_COUNT];
    const sightline_ghost *ghosts = NULL;
    frame_summary known = {.frame = sightline_world_frame(world),
                           .team = team,
                           .visible = visible,
                           .explored = explored};
    check(sightline_team_visible_cells(world, team, visible, sizeof visible));
    check(sightline_team_explored_cells(world, team, explored, sizeof explored));
    check(sightline_team_actors(world, team, seen, UNIT_COUNT, &known.actor_count));
    check(sightline_team_ghosts(world, team, &ghosts, &known.ghost_count));
    check(sightline_team_contacts(world, team, NULL, 0, &known.contact_count));
    for (size_t i = 0; i < known.actor_count; i++) {
        /* A real game sends the actor's own state under this id. */
        uint64_t id = 0;
        check(sightline_wire_id(world, team, seen[i], &id));
        known.wire_id_sum += id;
    }
    print_summary(&known);
}
