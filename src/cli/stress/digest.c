/* Hashes a frame's deltas and the results of some queries. */
#include "cli/stress/digest.h"

#include <string.h>

enum { QUERIED_ACTORS = 96, TARGETS_PER_ACTOR = 3 };

void digest_bytes(uint64_t *digest, const void *bytes, size_t size)
{
    digest_add(digest, size);
    for (size_t offset = 0; offset < size; offset += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + offset,
               size - offset < sizeof word ? size - offset : sizeof word);
        digest_add(digest, word);
    }
}

uint64_t digest_ghost(const sightline_ghost *ghost)
{
    uint64_t digest = ghost->id;
    digest_add(&digest, ghost->frame);
    digest_bytes(&digest, &ghost->position, sizeof ghost->position);
    digest_bytes(&digest, &ghost->cell, sizeof ghost->cell);
    digest_add(&digest, (uint64_t)ghost->team << 32 | (uint64_t)ghost->width << 16 | ghost->height);
    return digest;
}

static void add_actors(uint64_t *digest, const sightline_actor_delta *actors, size_t count)
{
    digest_add(digest, count);
    for (size_t i = 0; i < count; i++) {
        digest_add(digest, actors[i].id);
        digest_add(digest, actors[i].reason);
    }
}

static void add_ghosts(uint64_t *digest, const sightline_ghost *ghosts, size_t count)
{
    digest_add(digest, count);
    for (size_t i = 0; i < count; i++) {
        digest_add(digest, digest_ghost(&ghosts[i]));
    }
}

static void add_pairs(uint64_t *digest, const sightline_pair_delta *pairs, size_t count)
{
    digest_add(digest, count);
    for (size_t i = 0; i < count; i++) {
        digest_add(digest, pairs[i].a_id);
        digest_add(digest, pairs[i].b_id);
    }
}

static void add_sight(uint64_t *digest, const sightline_sight_delta *deltas, size_t count)
{
    digest_add(digest, count);
    for (size_t i = 0; i < count; i++) {
        digest_add(digest, deltas[i].watcher_id);
        digest_add(digest, deltas[i].target_id);
    }
}

uint64_t digest_deltas(const sightline_world *world, uint32_t teams)
{
    uint64_t digest = 0;
    for (uint32_t team = 0; team < teams; team++) {
        sightline_deltas deltas = {0};
        digest_add(&digest, sightline_team_deltas(world, team, &deltas));
        digest_bytes(&digest, deltas.cells, deltas.cell_count * sizeof *deltas.cells);
        digest_bytes(&digest, deltas.explored, deltas.explored_count * sizeof *deltas.explored);
        add_actors(&digest, deltas.hidden, deltas.hidden_count);
        add_actors(&digest, deltas.shown, deltas.shown_count);
        add_actors(&digest, deltas.contacts_lost, deltas.contacts_lost_count);
        add_actors(&digest, deltas.contacts_gained, deltas.contacts_gained_count);
        add_ghosts(&digest, deltas.ghosts_dropped, deltas.ghosts_dropped_count);
        add_ghosts(&digest, deltas.ghosts_added, deltas.ghosts_added_count);
        digest_add(&digest, 2U * deltas.explored_forgotten + deltas.explored_all);
    }
    sightline_pair_deltas pairs = {0};
    digest_add(&digest, sightline_pairs_deltas(world, &pairs));
    add_pairs(&digest, pairs.hidden, pairs.hidden_count);
    add_pairs(&digest, pairs.shown, pairs.shown_count);
    sightline_sight_deltas sight = {0};
    digest_add(&digest, sightline_watchers_deltas(world, &sight));
    add_sight(&digest, sight.lost, sight.lost_count);
    add_sight(&digest, sight.gained, sight.gained_count);
    return digest;
}

static void add_pair(uint64_t *digest, const sightline_world *world, sightline_actor a,
                     sightline_actor b)
{
    sightline_pair pair = {0};
    digest_add(digest, sightline_pair_get(world, a, b, &pair));
    digest_add(digest, pair.age * 8 + 4U * pair.checked + 2U * pair.a_sees_b + pair.b_sees_a);
    /* A record is the one double that stress_world.c stores in it. */
    digest_bytes(digest, pair.record, pair.record != NULL ? sizeof(double) : 0);
}

sightline_status digest_queries(const sightline_world *world, bool has_matrix, uint64_t *digest)
{
    sightline_actor viewers[QUERIED_ACTORS];
    sightline_target targets[QUERIED_ACTORS][TARGETS_PER_ACTOR];
    size_t counts[QUERIED_ACTORS];
    size_t count = 0;
    sightline_status status = sightline_world_actors(world, viewers, QUERIED_ACTORS, &count);
    if (status != SIGHTLINE_OK) {
        return status;
    }
    count = count < QUERIED_ACTORS ? count : QUERIED_ACTORS;
    sightline_eyes eyes = has_matrix ? SIGHTLINE_EYES_OWN : SIGHTLINE_EYES_TEAM;
    status = sightline_actors_nearest_enemies(world, viewers, count, eyes, NULL, targets[0],
                                              TARGETS_PER_ACTOR, counts);
    if (status != SIGHTLINE_OK) {
        return status;
    }
    *digest = 0;
    for (size_t i = 0; i < count; i++) {
        digest_add(digest, counts[i]);
        for (size_t k = 0; k < counts[i]; k++) {
            digest_add(digest, targets[i][k].id);
            add_pair(digest, world, viewers[i], targets[i][k].actor);
        }
    }
    return SIGHTLINE_OK;
}
