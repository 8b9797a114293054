/* The reference for "The visibility matrix" in docs/rules.md. */
#include "reference/world.h"

bool ref_pair_is_kept(const ref_frame *frame, const sightline_pair_options *options, size_t a,
                      size_t b)
{
    const ref_actor *actors = frame->scene.actors;
    if (options->who == SIGHTLINE_PAIR_WHO_WATCHERS) {
        return actors[a].options.watcher || actors[b].options.watcher;
    }
    return options->who == SIGHTLINE_PAIR_WHO_ALL ||
           ref_are_enemies(&frame->scene, actors[a].options.team, actors[b].options.team);
}

/* Returns whether a's footprint of the sense has one of these cells of the world's grid. */
static bool footprint_holds(const ref_frame *frame, const sightline_pair_options *options, size_t a,
                            uint32_t sense, sightline_rect cells, bool obstructed)
{
    const ref_scene *scene = &frame->scene;
    const sightline_sense *rules = &scene->rules.senses[sense];
    ref_viewer viewer =
        ref_viewer_for_sense(ref_actor_viewer(scene, a), scene->actors[a].options.flying, rules);
    if (options->range == SIGHTLINE_PAIR_RANGE_ALL && viewer.reach != SIGHTLINE_REACH_NONE) {
        viewer.reach = REF_REACH_UNLIMITED;
    }
    if (!obstructed) {
        viewer.model = SIGHTLINE_MODEL_RANGE;
        viewer.cone = 360;
    }
    for (int32_t y = cells.y0; y <= cells.y1; y++) {
        for (int32_t x = cells.x0; x <= cells.x1; x++) {
            sightline_cell cell = {x >> rules->coarseness, y >> rules->coarseness};
            if (ref_sees(&frame->coverage->grids[sense], &viewer, cell)) {
                return true;
            }
        }
    }
    return false;
}

/* This says what a's senses make of b. */
typedef struct sensing {
    bool held;  /* A footprint that counts for b has one of its cells. */
    bool found; /* The sense of such a footprint finds b. */
} sensing;

/* With `rules=game`, any cell that b covers counts, in a's footprint of sense 0 or of a see sense
 * that goes with sight and finds b. With `rules=sight`, only b's own cell and sense 0 do. */
static sensing sense_target(const ref_frame *frame, const sightline_pair_options *options, size_t a,
                            size_t b, bool obstructed)
{
    sensing result = {false, false};
    const ref_scene *scene = &frame->scene;
    if (!ref_alive(frame, a) || !ref_alive(frame, b) || !ref_pair_is_kept(frame, options, a, b)) {
        return result;
    }
    const sightline_actor_options *target = &scene->actors[b].options;
    if (target->passenger || target->cell.x < 0) {
        return result;
    }
    bool game = options->rules == SIGHTLINE_PAIR_RULES_GAME;
    sightline_cell own = target->cell;
    sightline_rect cells =
        game ? ref_body(scene, target) : (sightline_rect){own.x, own.y, own.x, own.y};
    for (uint32_t i = 0; i < SIGHTLINE_MAX_SENSES; i++) {
        const sightline_sense *sense = &scene->rules.senses[i];
        bool finds = (sense->finds & target->kinds) != 0;
        bool counts = i == SIGHTLINE_SENSE_SIGHT ||
                      (game && sense->with_sight && sense->effect == SIGHTLINE_EFFECT_SEE && finds);
        if (counts && footprint_holds(frame, options, a, i, cells, obstructed)) {
            result.held = true;
            result.found |= finds;
        }
    }
    return result;
}

/* With `rules=game`, if b has stealth, or no sense whose footprint holds it finds it, it must also
 * be visible to a's team. */
static bool sees(const ref_frame *frame, const sightline_pair_options *options, size_t a, size_t b,
                 bool obstructed)
{
    sensing sensed = sense_target(frame, options, a, b, obstructed);
    if (!sensed.held || options->rules == SIGHTLINE_PAIR_RULES_SIGHT) {
        return sensed.held;
    }
    uint32_t team = frame->scene.actors[a].options.team;
    return (sensed.found && !frame->scene.actors[b].options.stealth) ||
           (team != SIGHTLINE_TEAM_NONE && ref_knows(frame, team, b).visible);
}

bool ref_pair_in_range(const ref_frame *frame, const sightline_pair_options *options, size_t a,
                       size_t b)
{
    return sense_target(frame, options, a, b, false).held;
}

bool ref_pair_unobstructed(const ref_frame *frame, const sightline_pair_options *options, size_t a,
                           size_t b)
{
    return sees(frame, options, a, b, false);
}

bool ref_pair_sees(const ref_frame *frame, const sightline_pair_options *options, size_t a,
                   size_t b)
{
    return a == b ? ref_alive(frame, a) : sees(frame, options, a, b, true);
}

bool ref_pair_visible(const ref_frame *frame, const sightline_pair_options *options, size_t a,
                      size_t b)
{
    return ref_pair_sees(frame, options, a, b) || ref_pair_sees(frame, options, b, a);
}
