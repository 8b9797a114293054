#include "game.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WEAPON_RANGE = 4, RADAR_RADIUS = 22 };

/* Speed and damage are for one tick. A type without speed is a building. */
static const struct {
    double sight, speed;
    int32_t health, damage;
} unit_types[TYPE_COUNT] = {[TYPE_SCOUT] = {7, 0.5, 40, 1},
                            [TYPE_TANK] = {5, 0.25, 100, 3},
                            [TYPE_FACTORY] = {6, 0, 300, 0},
                            [TYPE_RADAR] = {4, 0, 150, 0}};

static uint32_t alliance_of(uint32_t team)
{
    return team / 2;
}

static sightline_map *create_map(void)
{
    uint8_t walls[MAP_SIZE][MAP_SIZE] = {{0}};
    for (size_t y = 24; y < 40; y++) {
        walls[y][MAP_SIZE / 2] = 1;
    }
    sightline_map_options options = sightline_map_defaults(MAP_SIZE, MAP_SIZE);
    options.walls = &walls[0][0];
    sightline_map *map = NULL;
    check(sightline_map_create(&options, &map));
    return map;
}

/* Spawns one unit. Each team has a factory and a radar, and the rest are scouts and tanks. The
 * first alliance starts in the west, and the second in the east. */
static void spawn(game *match, uint32_t index)
{
    uint32_t team = index % PLAYER_COUNT;
    uint32_t rank = index / PLAYER_COUNT;
    unit_type type = rank % 2 ? TYPE_TANK : TYPE_SCOUT;
    if (rank == 4 || rank == 7) {
        type = rank == 4 ? TYPE_FACTORY : TYPE_RADAR;
    }
    bool west = alliance_of(team) == 0;
    double from_edge = 4.5 + rank * 5 % 12;
    game_unit *unit = &match->units[index];
    *unit = (game_unit){
        .team = team,
        .type = type,
        .health = unit_types[type].health,
        .position = {west ? from_edge : MAP_SIZE - from_edge, 4.5 + team % 2 * 32 + rank * 2},
        .direction = west ? 1 : -1};

    sightline_actor_options options = sightline_actor_defaults();
    options.id = index;
    options.team = team;
    options.type = type;
    options.position = unit->position;
    options.sight = unit_types[type].sight;
    options.ghost = unit_types[type].speed == 0;
    check(sightline_actor_spawn(match->world, &options, &unit->actor));
    if (type == TYPE_RADAR) {
        sightline_source_options radar = sightline_source_defaults();
        radar.follow = unit->actor;
        radar.sense = SIGHTLINE_SENSE_RADAR;
        radar.radius = RADAR_RADIUS;
        check(sightline_source_add(match->world, &radar, NULL));
    }
}

void game_start(game *match, uint32_t threads)
{
    *match = (game){.map = create_map()};
    sightline_world_options options = sightline_world_defaults(MAP_SIZE, MAP_SIZE);
    options.map = match->map;
    options.teams = TEAM_COUNT;
    options.tracked_contacts = true;
    options.threads = threads;
    check(sightline_world_create(&options, &match->world));
    check(sightline_teams_ally(match->world, (uint32_t[]){0, 1}, 2, true));
    check(sightline_teams_ally(match->world, (uint32_t[]){2, 3}, 2, true));
    check(sightline_team_reveal_all(match->world, SPECTATOR_TEAM, true));
    for (uint32_t index = 0; index < UNIT_COUNT; index++) {
        spawn(match, index);
    }
    /* The refresh makes frame 0, so that the game can be saved before its first tick. */
    check(sightline_world_refresh(match->world));
}

void game_destroy(game *match)
{
    sightline_world_destroy(match->world);
    sightline_map_release(match->map);
    free(match->save);
}

/* Returns the living unit that the team sees or has on radar under this wire id, or NULL. */
static game_unit *find_unit(game *match, uint32_t team, uint64_t wire_id)
{
    sightline_actor actor;
    sightline_status status = sightline_wire_actor(match->world, team, wire_id, &actor, NULL);
    if (status == SIGHTLINE_ERROR_HANDLE) {
        return NULL;
    }
    check(status);
    sightline_actor_options options = sightline_actor_defaults();
    check(sightline_actor_get(match->world, actor, &options));
    game_unit *unit = &match->units[options.id];
    return unit->health > 0 ? unit : NULL;
}

bool game_order_attack(game *match, uint32_t team, uint64_t attacker_id, uint64_t target_id)
{
    game_unit *attacker = find_unit(match, team, attacker_id);
    const game_unit *target = find_unit(match, team, target_id);
    /* A team also has ids for its ally's and its enemies' units, so the owner must be checked. */
    if (attacker == NULL || attacker->team != team || unit_types[attacker->type].damage == 0 ||
        target == NULL || alliance_of(target->team) == alliance_of(team)) {
        return false;
    }
    attacker->target = target_id;
    return true;
}

/* Returns the unit's target. The order ends once the target dies or the team loses track of it, so
 * that no unit follows an enemy through the fog. */
static game_unit *current_target(game *match, game_unit *unit)
{
    game_unit *target = unit->target ? find_unit(match, unit->team, unit->target) : NULL;
    if (target == NULL) {
        unit->target = 0;
    }
    return target;
}

static double distance(const game_unit *a, const game_unit *b)
{
    return hypot(b->position.x - a->position.x, b->position.y - a->position.y);
}

static void fire(game *match, game_unit *unit)
{
    game_unit *target = current_target(match, unit);
    if (target == NULL || distance(unit, target) > WEAPON_RANGE) {
        return;
    }
    target->health -= unit_types[unit->type].damage;
    if (target->health <= 0) {
        target->health = 0;
        check(sightline_actor_remove(match->world, target->actor));
    }
}

/* Moves the unit until its target is in range. Without a target, the unit patrols. */
static void move(game *match, game_unit *unit)
{
    double speed = unit_types[unit->type].speed;
    const game_unit *target = current_target(match, unit);
    if (target == NULL) {
        double x = unit->position.x + unit->direction * speed;
        if (x < 0 || x >= MAP_SIZE) {
            unit->direction = -unit->direction;
        }
        unit->position.x += unit->direction * speed;
    } else if (distance(unit, target) > WEAPON_RANGE) {
        double share = speed / distance(unit, target);
        unit->position.x += (target->position.x - unit->position.x) * share;
        unit->position.y += (target->position.y - unit->position.y) * share;
    }
    check(sightline_actor_move(match->world, unit->actor, unit->position));
}

void game_tick(game *match)
{
    /* All units fire before any moves, so a unit dies where the last frame showed it. */
    for (size_t i = 0; i < UNIT_COUNT; i++) {
        if (match->units[i].health > 0) {
            fire(match, &match->units[i]);
        }
    }
    for (size_t i = 0; i < UNIT_COUNT; i++) {
        if (match->units[i].health > 0) {
            move(match, &match->units[i]);
        }
    }
    check(sightline_world_step(match->world));
}

void game_save(game *match)
{
    /* The units are copied as they are, since their handles and wire ids stay valid after a load.
     * A save that leaves this process needs a defined layout for them, as the messages have. */
    sightline_save_options options = sightline_save_defaults();
    options.omit_map = true;
    options.attachment = match->units;
    options.attachment_size = sizeof match->units;
    size_t bound = 0;
    check(sightline_world_save_bound(match->world, &options, &bound));
    free(match->save);
    match->save = allocated(malloc(bound));
    check(sightline_world_save_with(match->world, &options, match->save, bound, &match->save_size));
}

void game_restore(game *match)
{
    const void *units = NULL;
    size_t size = 0;
    check(sightline_save_attachment(match->save, match->save_size, &units, &size));
    if (size != sizeof match->units) {
        die("the save is of another game");
    }
    /* The new world takes the shared map and the thread count from the options of the old one. */
    sightline_world_options options = sightline_world_defaults(MAP_SIZE, MAP_SIZE);
    check(sightline_world_get_options(match->world, &options));
    sightline_world *loaded = NULL;
    check(sightline_world_load(match->save, match->save_size, &options, &loaded));
    sightline_world_destroy(match->world);
    match->world = loaded;
    memcpy(match->units, units, size);
}
