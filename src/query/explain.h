/* Finds the rule that decides what one team knows of one actor. fog/teams/rules.c applies the same
 * rules to all teams at once, and random games hold the two equal. */
#ifndef SL_QUERY_EXPLAIN_H
#define SL_QUERY_EXPLAIN_H

#include "fog/teams/holds.h"
#include "matrix/scene.h"

#include <sightline/explain.h>

sightline_explanation sl_explain(const sl_scene *scene, const sl_holds *holds, uint32_t team,
                                 uint32_t slot);

#endif
