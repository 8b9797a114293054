/* Finds targets by testing every actor against the rules of queries.h. It reads the actors, their
 * footprints and what the teams know of them through public calls that do not search. */
#ifndef TESTS_QUERY_BRUTE_FORCE_H
#define TESTS_QUERY_BRUTE_FORCE_H

#include "query/battle.h"

typedef struct actor_facts {
    sightline_actor_options options;
    sightline_rect body; /* The actor covers these cells, if it is on the map. */
    sightline_team_set visible_to, contact_of;
    sightline_rect window;
    uint8_t *footprint;
} actor_facts;

/* This is a copy of a battle's last frame. The facts are in the order of the battle's actors. */
typedef struct brute_force {
    const battle *game;
    actor_facts *facts;
} brute_force;

/* This holds the arguments that the askers of one call share. */
typedef struct target_search {
    sightline_eyes eyes;
    sightline_filter filter;
    size_t k;
} target_search;

brute_force brute_force_open(const battle *game);
void brute_force_close(brute_force *frame);

/* Writes up to `k` targets, and returns their number. `index` is the asker's in the battle. */
size_t brute_force_targets(const brute_force *frame, const target_search *search, size_t index,
                           sightline_asker asker, sightline_target *targets);

#endif
