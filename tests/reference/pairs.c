/* The reference for "The visibility matrix" in docs/rules.md. */
#include "reference/world.h"

/* With `who=enemies`, a pair counts only if its actors are of two different teams, neither of them
 * none. */
static bool who_includes(const sightline_pair_options *options, uint32_t team_a, uint32_t team_b)
{
    return options->who == SIGHTLINE_PAIR_WHO_ALL ||
           (team_a != team_b && team_a != SIGHTLINE_TEAM_NONE && team_b != SIGHTLINE_TEAM_NONE);
}

static bool sees_any_cell(const ref_grid *grid, const ref_viewer *viewer, sightline_rect cells)
{
    for (int32_t y = cells.y0; y <= cells.y1; y++) {
        for (int32_t x = cells.x0; x <= cells.x1; x++) {
            if (ref_sees(grid, viewer, (sightline_cell){x, y})) {
                return true;
            }
        }
    }
    return false;
}

/* Actor a sees actor b when b's own cell is in a's footprint. With `rules=game`, any cell that b
 * covers counts, and if b has stealth it must also be visible to a's team. A passenger is never
 * seen. */
bool ref_pair_sees(const ref_frame *frame, const sightline_pair_options *options, size_t a,
                   size_t b)
{
    if (!ref_alive(frame, a) || !ref_alive(frame, b)) {
        return false;
    }
    if (a == b) {
        return true;
    }
    const ref_scene *scene = &frame->scene;
    const sightline_actor_options *target = &scene->actors[b].options;
    uint32_t team = scene->actors[a].options.team;
    if (!who_includes(options, team, target->team) || target->passenger) {
        return false;
    }
    ref_viewer viewer = ref_actor_viewer(scene, a);
    if (options->range == SIGHTLINE_PAIR_RANGE_ALL && viewer.reach != SIGHTLINE_REACH_NONE) {
        viewer.reach = REF_REACH_UNLIMITED;
    }
    if (options->rules == SIGHTLINE_PAIR_RULES_SIGHT) {
        return ref_sees(&scene->grid, &viewer, target->cell);
    }
    if (target->stealth && (team == SIGHTLINE_TEAM_NONE || !ref_knows(frame, team, b).visible)) {
        return false;
    }
    return sees_any_cell(&scene->grid, &viewer, ref_body(scene, target));
}

bool ref_pair_visible(const ref_frame *frame, const sightline_pair_options *options, size_t a,
                      size_t b)
{
    return ref_pair_sees(frame, options, a, b) || ref_pair_sees(frame, options, b, a);
}
