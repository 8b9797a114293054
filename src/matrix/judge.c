#include "matrix/judge.h"

#include "footprints/viewer.h"
#include "matrix/peers.h"

/* The cells by which an actor on the map can be seen. */
static sightline_rect outline(const sightline_pair_options *options, const sl_scene *scene,
                              const sl_actor_state *state)
{
    if (options->rules == SIGHTLINE_PAIR_RULES_GAME) {
        return sl_body_rect(state, &scene->actors->grid);
    }
    return (sightline_rect){state->x, state->y, state->x, state->y};
}

static bool reaches(const sl_actor_state *viewer, sightline_rect cells)
{
    int32_t dx = sl_max_i32(sl_max_i32(cells.x0 - viewer->x, viewer->x - cells.x1), 0);
    int32_t dy = sl_max_i32(sl_max_i32(cells.y0 - viewer->y, viewer->y - cells.y1), 0);
    return dx * dx + dy * dy <= viewer->reach;
}

static bool can_be_seen(const sl_actor_state *state)
{
    return sl_is_actor_on_map(state) && !(state->flags & SL_PASSENGER);
}

uint32_t sl_judge_states(const sightline_pair_options *options, const sl_scene *scene,
                         const sl_actor_state *a, const sl_actor_state *b)
{
    if (!can_be_seen(a) || !can_be_seen(b) || !sl_pair_is_kept(options, a, b)) {
        return 0;
    }
    if (options->range == SIGHTLINE_PAIR_RANGE_ALL) {
        return (a->reach >= 0 ? SL_ELDER_SEES : 0U) | (b->reach >= 0 ? SL_OWNER_SEES : 0U);
    }
    return (reaches(a, outline(options, scene, b)) ? SL_ELDER_SEES : 0U) |
           (reaches(b, outline(options, scene, a)) ? SL_OWNER_SEES : 0U);
}

/* Within the viewer's own reach the footprint has the answer. Only beyond it is a ray cast. */
static bool sees_cell(const sightline_pair_options *options, const sl_scene *scene, uint32_t slot,
                      int32_t x, int32_t y)
{
    if (options->range == SIGHTLINE_PAIR_RANGE_SIGHT ||
        reaches(&scene->states[slot], (sightline_rect){x, y, x, y})) {
        return sl_footprint_has(&scene->footprints[slot], x, y);
    }
    sl_viewer viewer = sl_viewer_of(scene->states, slot, &scene->actors->grid, 0);
    viewer.reach = INT32_MAX;
    return sl_fov_sees_cell(scene->fov, &viewer, x, y);
}

static bool sees_actor(const sightline_pair_options *options, const sl_scene *scene,
                       uint32_t viewer, uint32_t target)
{
    sightline_rect cells = outline(options, scene, &scene->states[target]);
    for (int32_t y = cells.y0; y <= cells.y1; y++) {
        for (int32_t x = cells.x0; x <= cells.x1; x++) {
            if (sees_cell(options, scene, viewer, x, y)) {
                return true;
            }
        }
    }
    return false;
}

static bool is_cloaked(const sl_scene *scene, uint32_t viewer, uint32_t target)
{
    return (scene->states[target].flags & SL_STEALTH) &&
           !sl_scene_team_sees(scene, scene->states[viewer].team, target);
}

static bool are_peers(const sl_scene *scene, const sl_actor_state *a, const sl_actor_state *b)
{
    sl_stance one = sl_stance_of(a);
    sl_stance other = sl_stance_of(b);
    uint32_t peerage = sl_peerage(scene->fov, &one);
    return peerage != SL_PEERLESS && peerage == sl_peerage(scene->fov, &other);
}

uint32_t sl_judge_sight(const sightline_pair_options *options, const sl_scene *scene,
                        uint32_t elder, uint32_t owner, uint32_t in_range)
{
    uint32_t answer = in_range;
    if (options->rules == SIGHTLINE_PAIR_RULES_GAME) {
        answer &= (is_cloaked(scene, elder, owner) ? 0U : SL_ELDER_SEES) |
                  (is_cloaked(scene, owner, elder) ? 0U : SL_OWNER_SEES);
    }
    if (options->line_of_sight) {
        return answer;
    }
    const sl_actor_state *a = &scene->states[elder];
    const sl_actor_state *b = &scene->states[owner];
    bool by_own_cells = options->rules == SIGHTLINE_PAIR_RULES_SIGHT ||
                        a->width * a->height * b->width * b->height == 1;
    if (answer == SL_BOTH_SEE && by_own_cells && are_peers(scene, a, b)) {
        return sees_cell(options, scene, owner, a->x, a->y) ? SL_BOTH_SEE : 0;
    }
    bool elder_sees = (answer & SL_ELDER_SEES) && sees_actor(options, scene, elder, owner);
    bool owner_sees = (answer & SL_OWNER_SEES) && sees_actor(options, scene, owner, elder);
    return (elder_sees ? SL_ELDER_SEES : 0U) | (owner_sees ? SL_OWNER_SEES : 0U);
}

void sl_batch_start(sl_batch *batch, const sightline_pair_options *options, const sl_scene *scene,
                    uint32_t worker)
{
    batch->options = options;
    batch->scene = scene;
    batch->worker = worker;
    batch->count = 0;
    batch->unseen = 0;
}

static sightline_pair_actor describe(const sl_scene *scene, uint32_t slot)
{
    const sl_actor_state *state = &scene->states[slot];
    return (sightline_pair_actor){
        .actor = sl_actor_handle(scene->actors, scene->states, slot),
        .id = state->id,
        .position = state->position,
        .cell = {state->x, state->y},
        .team = state->team,
        .eye = state->eye,
        .facing = state->facing,
        .cone = state->cone,
    };
}

void sl_batch_add(sl_batch *batch, uint32_t elder, uint32_t owner, uint32_t *answer, void *record)
{
    bool seen = (*answer & SL_BOTH_SEE) != 0;
    if (!seen && record == NULL) {
        return;
    }
    uint32_t place = seen ? batch->count++ : SL_BATCH_PAIRS - ++batch->unseen;
    const sl_actor_state *states = batch->scene->states;
    batch->answers[place] = answer;
    batch->records[place] = record;
    batch->checks[place] = (sightline_pair_check){
        .a = describe(batch->scene, elder),
        .b = describe(batch->scene, owner),
        .distance = sl_distance(states[elder].position, states[owner].position),
        .a_sees_b = (*answer & SL_ELDER_SEES) != 0,
        .b_sees_a = (*answer & SL_OWNER_SEES) != 0,
    };
    if (batch->count + batch->unseen == SL_BATCH_PAIRS) {
        sl_batch_flush(batch);
    }
}

static void ask_line_of_sight(sl_batch *batch)
{
    batch->options->line_of_sight(batch->options->context, batch->checks, batch->count,
                                  batch->worker);
    for (uint32_t i = 0; i < batch->count; i++) {
        sightline_pair_check *check = &batch->checks[i];
        uint32_t *answer = batch->answers[i];
        *answer &=
            ~((check->a_sees_b ? 0U : SL_ELDER_SEES) | (check->b_sees_a ? 0U : SL_OWNER_SEES));
        check->a_sees_b = (*answer & SL_ELDER_SEES) != 0;
        check->b_sees_a = (*answer & SL_OWNER_SEES) != 0;
    }
}

static void refresh_records(sl_batch *batch, uint32_t first, uint32_t count)
{
    if (count == 0 || batch->records[first] == NULL) {
        return;
    }
    for (uint32_t i = first; i < first + count; i++) {
        batch->checks[i].record = batch->records[i];
    }
    batch->options->refresh_records(batch->options->context, &batch->checks[first], count,
                                    batch->worker);
}

void sl_batch_flush(sl_batch *batch)
{
    if (batch->count + batch->unseen == 0) {
        return;
    }
    SL_ASSERT(batch->scene->host_env != NULL);
    sl_float_env own_env = sl_float_env_swap(batch->scene->host_env);
    if (batch->count > 0 && batch->options->line_of_sight) {
        ask_line_of_sight(batch);
    }
    refresh_records(batch, 0, batch->count);
    refresh_records(batch, SL_BATCH_PAIRS - batch->unseen, batch->unseen);
    sl_float_env_swap(&own_env);
    batch->count = 0;
    batch->unseen = 0;
}
