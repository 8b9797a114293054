#include "cli/stress/digest.h"

#include <string.h>

enum { ASKERS = 96, TARGETS = 3 };

void digest_bytes(uint64_t *digest, const void *bytes, size_t size)
{
    digest_add(digest, size);
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at, size - at < sizeof word ? size - at : sizeof word);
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
        digest_add(digest, actors[i].id << 8 | actors[i].reason);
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
        digest_add(digest, pairs[i].a_id << 32 | pairs[i].b_id);
    }
}

uint64_t digest_deltas(const sightline_world *world, uint32_t teams)
{
    uint64_t digest = 0;
    for (uint32_t team = 0; team < teams; team++) {
        sightline_deltas news = {0};
        digest_add(&digest, sightline_team_deltas(world, team, &news));
        digest_bytes(&digest, news.cells, news.cell_count * sizeof *news.cells);
        add_actors(&digest, news.hidden, news.hidden_count);
        add_actors(&digest, news.shown, news.shown_count);
        add_actors(&digest, news.contacts_lost, news.contacts_lost_count);
        add_actors(&digest, news.contacts_gained, news.contacts_gained_count);
        add_ghosts(&digest, news.ghosts_dropped, news.ghosts_dropped_count);
        add_ghosts(&digest, news.ghosts_added, news.ghosts_added_count);
        digest_add(&digest, 2U * news.explored_forgotten + news.explored_all);
    }
    sightline_pair_deltas pairs = {0};
    digest_add(&digest, sightline_pairs_deltas(world, &pairs));
    add_pairs(&digest, pairs.hidden, pairs.hidden_count);
    add_pairs(&digest, pairs.shown, pairs.shown_count);
    return digest;
}

static void add_pair(uint64_t *digest, const sightline_world *world, sightline_actor a,
                     sightline_actor b)
{
    sightline_pair pair = {0};
    digest_add(digest, sightline_pair_get(world, a, b, &pair));
    digest_add(digest, pair.age * 8 + 4U * pair.checked + 2U * pair.a_sees_b + pair.b_sees_a);
    digest_bytes(digest, pair.record, pair.record != NULL ? sizeof(double) : 0);
}

bool digest_queries(const sightline_world *world, bool pairs, uint64_t *digest, cli_error *error)
{
    sightline_actor askers[ASKERS];
    sightline_target targets[ASKERS][TARGETS];
    size_t counts[ASKERS];
    size_t count = 0;
    if (!check_status(sightline_world_actors(world, askers, ASKERS, &count), "list actors",
                      error)) {
        return false;
    }
    count = count < ASKERS ? count : ASKERS;
    sightline_eyes eyes = pairs ? SIGHTLINE_EYES_OWN : SIGHTLINE_EYES_TEAM;
    if (!check_status(sightline_actors_nearest_enemies(world, askers, count, eyes, NULL, targets[0],
                                                       TARGETS, counts),
                      "find the nearest enemies", error)) {
        return false;
    }
    *digest = 0;
    for (size_t i = 0; i < count; i++) {
        digest_add(digest, counts[i]);
        for (size_t k = 0; k < counts[i]; k++) {
            digest_add(digest, targets[i][k].id);
            add_pair(digest, world, askers[i], targets[i][k].actor);
        }
    }
    return true;
}
