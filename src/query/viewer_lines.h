/* The lines from a team's viewers to one target actor, for explanations. A viewer is an actor or a
 * source that has a footprint. The code favours plainness over speed, since no step runs it. */
#ifndef SL_QUERY_VIEWER_LINES_H
#define SL_QUERY_VIEWER_LINES_H

#include "matrix/scene.h"

#include <sightline/explain.h>

typedef struct sl_line_query {
    const sl_scene *scene;
    sl_teams teams;      /* The viewers of these teams count. */
    uint32_t target;     /* This is the slot of an actor on the map. */
    sightline_rect body; /* The target occupies these cells. */
} sl_line_query;

/* Returns the query for the viewers whose senses the team has. */
sl_line_query sl_line_query_for(const sl_scene *scene, uint32_t team, uint32_t target);

/* Does the work of sightline_team_lines, and returns the count. */
size_t sl_list_viewer_lines(const sl_line_query *query, uint32_t sense,
                            sightline_viewer_line *lines, size_t capacity);

/* Finds the line that sightline_explanation calls `nearest`, among the viewers with any of these
 * senses. Returns false if there is no such viewer. `covered` says whether one of them senses the
 * target, which lets the search skip most lines. */
bool sl_find_nearest_viewer(const sl_line_query *query, uint32_t senses, bool covered,
                            sightline_viewer_line *nearest);

#endif
