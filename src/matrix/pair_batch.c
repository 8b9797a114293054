#include "matrix/pair_batch.h"

void sl_pair_batch_start(sl_pair_batch *batch, const sightline_pair_options *options,
                         const sl_scene *scene, uint32_t worker)
{
    batch->options = options;
    batch->scene = scene;
    batch->worker = worker;
    batch->front_count = 0;
    batch->back_count = 0;
}

static void describe(const sl_scene *scene, uint32_t slot, sightline_pair_actor *description)
{
    sl_actor_state actor = sl_scene_actor(scene, slot);
    *description = (sightline_pair_actor){.actor = sl_scene_handle(scene, slot),
                                          .id = actor.id,
                                          .position = actor.position,
                                          .cell = {actor.x, actor.y},
                                          .team = actor.team,
                                          .eye = actor.eye,
                                          .facing = actor.facing,
                                          .cone = actor.cone};
}

static void set_directions(sightline_pair_check *check, uint32_t answer)
{
    check->a_sees_b = (answer & SL_A_SEES_B) != 0;
    check->b_sees_a = (answer & SL_B_SEES_A) != 0;
}

void sl_pair_batch_add(sl_pair_batch *batch, uint32_t earlier, uint32_t later, uint32_t *answer,
                       void *record)
{
    bool may_be_visible = (*answer & SL_BOTH_SEE) != 0;
    if (record == NULL && !(may_be_visible && batch->options->line_of_sight)) {
        return;
    }
    uint32_t index = may_be_visible ? batch->front_count++ : SL_BATCH_PAIRS - ++batch->back_count;
    batch->answers[index] = answer;
    batch->records[index] = record;
    sightline_pair_check *check = &batch->checks[index];
    describe(batch->scene, earlier, &check->a);
    describe(batch->scene, later, &check->b);
    check->distance = sl_distance(check->a.position, check->b.position);
    check->record = NULL;
    set_directions(check, *answer);
    if (batch->front_count + batch->back_count == SL_BATCH_PAIRS) {
        sl_pair_batch_flush(batch);
    }
}

/* The game may only clear directions, so any that it sets are cleared again. */
static void call_line_of_sight(sl_pair_batch *batch)
{
    batch->options->line_of_sight(batch->options->context, batch->checks, batch->front_count,
                                  batch->worker);
    for (uint32_t i = 0; i < batch->front_count; i++) {
        sightline_pair_check *check = &batch->checks[i];
        *batch->answers[i] &=
            ~((check->a_sees_b ? 0U : SL_A_SEES_B) | (check->b_sees_a ? 0U : SL_B_SEES_A));
        set_directions(check, *batch->answers[i]);
    }
}

static void call_refresh_records(sl_pair_batch *batch, uint32_t first, uint32_t count)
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

void sl_pair_batch_flush(sl_pair_batch *batch)
{
    if (batch->front_count + batch->back_count == 0) {
        return;
    }
    SL_ASSERT(batch->scene->host_env != NULL);
    sl_float_env own_env = sl_float_env_swap(batch->scene->host_env);
    if (batch->front_count > 0 && batch->options->line_of_sight) {
        call_line_of_sight(batch);
    }
    call_refresh_records(batch, 0, batch->front_count);
    call_refresh_records(batch, SL_BATCH_PAIRS - batch->back_count, batch->back_count);
    sl_float_env_swap(&own_env);
    batch->front_count = 0;
    batch->back_count = 0;
}
