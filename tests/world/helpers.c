/* Implements the helpers for the tests of worlds. */
#include "world/helpers.h"

#include <stdlib.h>
#include <string.h>

#define MAX_PICTURE_LENGTH 256

sightline_world *create_world(sightline_world_options options)
{
    sightline_world *world = NULL;
    assert_ok(sightline_world_create(&options, &world));
    return world;
}

sightline_world *flat_world(uint32_t width, uint32_t height)
{
    return create_world(sightline_world_defaults(width, height));
}

sightline_world *picture_world_with(sightline_world_options options, const char *picture)
{
    assert_true(strlen(picture) <= MAX_PICTURE_LENGTH);
    uint8_t walls[MAX_PICTURE_LENGTH];
    uint16_t heights[MAX_PICTURE_LENGTH];
    uint16_t tops[MAX_PICTURE_LENGTH];
    uint16_t brush[MAX_PICTURE_LENGTH];
    uint32_t count = 0;
    for (const char *symbol = picture; *symbol != '\0'; symbol++) {
        if (*symbol != ' ') {
            walls[count] = *symbol == '#' || *symbol == 't';
            tops[count] = *symbol == 't' ? 3 : 0;
            heights[count] = (uint16_t)(*symbol >= '0' && *symbol <= '9' ? *symbol - '0' : 0);
            brush[count++] = (uint16_t)(*symbol == 'a' || *symbol == 'b' ? *symbol : 0);
        }
    }
    uint32_t width = (uint32_t)strcspn(picture, " ");
    sightline_map_options map = sightline_map_defaults(width, count / width);
    map.walls = walls;
    map.heights = heights;
    map.wall_tops = tops;
    map.brush = brush;
    assert_ok(sightline_map_create(&map, &options.map));
    sightline_world *world = create_world(options);
    sightline_map_release(options.map);
    return world;
}

sightline_world *picture_world(const char *picture)
{
    return picture_world_with(sightline_world_defaults(0, 0), picture);
}

sightline_actor_options unit(uint32_t team, int32_t x, int32_t y, int32_t reach)
{
    sightline_actor_options options = sightline_actor_defaults();
    options.team = team;
    options.in_cells = true;
    options.cell = (sightline_cell){x, y};
    options.reach = reach;
    return options;
}

sightline_actor_options target(uint32_t team, int32_t x, int32_t y)
{
    return unit(team, x, y, SIGHTLINE_REACH_NONE);
}

sightline_actor spawn(sightline_world *world, sightline_actor_options options)
{
    sightline_actor actor;
    assert_ok(sightline_actor_spawn(world, &options, &actor));
    return actor;
}

void move_to(sightline_world *world, sightline_actor actor, int32_t x, int32_t y)
{
    assert_ok(sightline_actors_move_to_cells(world, &actor, &(sightline_cell){x, y}, 1));
}

sightline_rect one_cell(int32_t x, int32_t y)
{
    return (sightline_rect){x, y, x, y};
}

sightline_source_options fixed_source(uint32_t sense, uint32_t team, sightline_cell cell,
                                      int32_t reach)
{
    sightline_source_options options = sightline_source_defaults();
    options.sense = sense;
    options.team = team;
    options.in_cells = true;
    options.cell = cell;
    options.reach = reach;
    return options;
}

sightline_source_options attached_source(uint32_t sense, sightline_actor actor, int32_t reach)
{
    sightline_source_options options =
        fixed_source(sense, SIGHTLINE_TEAM_OF_ACTOR, (sightline_cell){0, 0}, reach);
    options.follow = actor;
    return options;
}

sightline_source add_source(sightline_world *world, sightline_source_options options)
{
    sightline_source source;
    assert_ok(sightline_source_add(world, &options, &source));
    return source;
}

void step(sightline_world *world)
{
    assert_ok(sightline_world_step(world));
    const char *fault = "no memory";
    if (sightline_world_check(world, &fault) != SIGHTLINE_OK) {
        fail_msg("self-check: %s", fault);
    }
}

sightline_deltas deltas_of(const sightline_world *world, uint32_t team)
{
    sightline_deltas deltas;
    assert_ok(sightline_team_deltas(world, team, &deltas));
    return deltas;
}

sightline_stats stats_of(const sightline_world *world)
{
    sightline_stats stats;
    assert_ok(sightline_world_stats(world, &stats));
    return stats;
}

sightline_memory memory_of(const sightline_world *world)
{
    sightline_memory memory;
    assert_ok(sightline_world_memory(world, &memory));
    return memory;
}

sightline_fog fog_at(const sightline_world *world, uint32_t team, int32_t x, int32_t y)
{
    sightline_fog fog;
    assert_ok(sightline_team_fog(world, team, (sightline_cell){x, y}, &fog));
    return fog;
}

bool sees(const sightline_world *world, uint32_t team, sightline_actor actor)
{
    bool visible = false;
    assert_ok(sightline_team_sees_actor(world, team, actor, &visible));
    return visible;
}

bool has_contact(const sightline_world *world, uint32_t team, sightline_actor actor)
{
    sightline_team_set contact;
    assert_ok(sightline_actor_known_to(world, actor, NULL, &contact));
    return (contact.words[team / 64] >> (team % 64)) & 1;
}

void assert_fog(const sightline_world *world, uint32_t team, const char *picture)
{
    sightline_world_options options = sightline_world_defaults(0, 0);
    assert_ok(sightline_world_get_options(world, &options));
    char *actual = zeroed(options.width + 1, options.height);
    char *next = actual;
    for (int32_t y = 0; y < (int32_t)options.height; y++) {
        for (int32_t x = 0; x < (int32_t)options.width; x++) {
            *next++ = ".-o"[fog_at(world, team, x, y)];
        }
        *next++ = y + 1 < (int32_t)options.height ? ' ' : '\0';
    }
    assert_string_equal(actual, picture);
    free(actual);
}

void assert_only_actor_delta(const sightline_world *world, uint32_t team, sightline_actor actor,
                             sightline_reason reason)
{
    sightline_deltas deltas = deltas_of(world, team);
    bool shown = reason == SIGHTLINE_REASON_ENTERED || reason == SIGHTLINE_REASON_SPAWNED;
    assert_int_equal(deltas.shown_count, shown);
    assert_int_equal(deltas.hidden_count, !shown);
    const sightline_actor_delta *delta = shown ? deltas.shown : deltas.hidden;
    assert_int_equal(delta->actor.bits, actor.bits);
    assert_int_equal(delta->reason, reason);
}

void assert_no_deltas(const sightline_world *world, uint32_t team)
{
    sightline_deltas deltas = deltas_of(world, team);
    assert_int_equal(deltas.cell_count, 0);
    assert_int_equal(deltas.shown_count + deltas.hidden_count, 0);
    assert_int_equal(deltas.contacts_gained_count + deltas.contacts_lost_count, 0);
    assert_int_equal(deltas.ghosts_added_count + deltas.ghosts_dropped_count, 0);
}
