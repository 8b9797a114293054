/* This example is interest management for one zone of an MMO. There are no teams. Each player is a
 * watcher, and the server tells its client of the actors that enter and leave its own sight. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include <sightline/sightline.h>

enum { ANNA, BORIS, PLAYER_COUNT, MERCHANT = PLAYER_COUNT, WOLF, ENTITY_COUNT };
enum { PLAYER_SIGHT = 30, TICK_COUNT = 50, LOGOUT_TICK = 45 };

typedef struct entity {
    const char *name;
    sightline_point position;
    double speed; /* The entity walks east by this many cells in a tick. */
    sightline_actor actor;
} entity;

/* An entity's index is the id of its actor. */
static entity entities[ENTITY_COUNT] = {[ANNA] = {"Anna", {10, 50}, 1, {0}},
                                        [BORIS] = {"Boris", {100, 50}, -1, {0}},
                                        [MERCHANT] = {"the merchant", {5, 50}, 0, {0}},
                                        [WOLF] = {"the wolf", {60, 50}, 0, {0}}};

static void check(sightline_status status)
{
    if (status != SIGHTLINE_OK) {
        fprintf(stderr, "zone: %s\n", sightline_last_error());
        exit(EXIT_FAILURE);
    }
}

static sightline_world *create_zone(void)
{
    sightline_world_options options = sightline_world_defaults(128, 128);
    sightline_world *world = NULL;
    check(sightline_world_create(&options, &world));
    /* The matrix then spends no time on the pairs of two monsters. */
    sightline_pair_options pairs = sightline_pair_defaults();
    pairs.who = SIGHTLINE_PAIR_WHO_WATCHERS;
    check(sightline_pairs_enable(world, &pairs));
    return world;
}

/* An actor without sight has no footprint to compute, so only the players get any. */
static void spawn(sightline_world *world, uint64_t id)
{
    sightline_actor_options options = sightline_actor_defaults();
    options.id = id;
    options.team = SIGHTLINE_TEAM_NONE;
    options.position = entities[id].position;
    options.watcher = id < PLAYER_COUNT;
    options.sight = options.watcher ? PLAYER_SIGHT : 0;
    check(sightline_actor_spawn(world, &options, &entities[id].actor));
}

/* A real server would write packets here, and could serve its players on several threads. */
static void update_client(const sightline_world *world, const entity *player)
{
    uint64_t tick = sightline_world_frame(world);
    sightline_sight_deltas deltas;
    check(sightline_watcher_deltas(world, player->actor, &deltas));
    for (size_t i = 0; i < deltas.lost_count; i++) {
        printf("tick %" PRIu64 ": %s loses %s\n", tick, player->name,
               entities[deltas.lost[i].target_id].name);
    }
    for (size_t i = 0; i < deltas.gained_count; i++) {
        printf("tick %" PRIu64 ": %s sees %s\n", tick, player->name,
               entities[deltas.gained[i].target_id].name);
    }
}

int main(void)
{
    sightline_world *world = create_zone();
    for (uint64_t id = 0; id < ENTITY_COUNT; id++) {
        spawn(world, id);
    }
    /* Boris is the last player, so he is left out once this count falls. */
    size_t online = PLAYER_COUNT;
    for (int tick = 1; tick <= TICK_COUNT; tick++) {
        if (tick == LOGOUT_TICK) {
            check(sightline_actor_remove(world, entities[--online].actor));
        }
        for (entity *player = entities; player < entities + online; player++) {
            player->position.x += player->speed;
            check(sightline_actor_move(world, player->actor, player->position));
        }
        check(sightline_world_step(world));
        for (const entity *player = entities; player < entities + online; player++) {
            update_client(world, player);
        }
    }
    sightline_world_destroy(world);
    return EXIT_SUCCESS;
}
