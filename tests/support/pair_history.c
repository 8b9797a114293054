/* Records the true answers for all pairs, and checks a matrix against them. */
#include "support/pair_history.h"

#include "support/testing.h"

/* The spawn index `a` must be lower than `b`. */
static size_t entry_index(size_t a, size_t b)
{
    return b * (b - 1) / 2 + a;
}

/* Returns the actor's spawn index. Its id would not do, because ids are used again. */
static size_t find_actor(const comparison *ctx, sightline_actor actor, uint64_t id)
{
    const ref_scene *scene = &ctx->reference->now.scene;
    size_t index = 0;
    while (index < scene->actor_count && ctx->runner->actors[index].bits != actor.bits) {
        index++;
    }
    expect_equal(ctx, index < scene->actor_count && scene->actors[index].options.id == id, true);
    return index;
}

static void record_deltas(pair_history *history, const comparison *ctx,
                          const sightline_pair_delta *deltas, size_t count, bool shown)
{
    for (size_t i = 0; i < count; i++) {
        size_t a = find_actor(ctx, deltas[i].a, deltas[i].a_id);
        size_t b = find_actor(ctx, deltas[i].b, deltas[i].b_id);
        expect_equal(ctx, a < b, true);
        pair_entry *entry = &history->entries[entry_index(a, b)];
        expect_equal(ctx, entry->was_visible, !shown);
        expect_equal(ctx, entry->visible, !shown);
        entry->visible = shown;
    }
}

void pair_history_update(pair_history *history, comparison ctx)
{
    const ref_frame *now = &ctx.reference->now;
    uint64_t previous_frame = ctx.reference->before.scene.frame;
    const sightline_pair_options *options = &history->options;
    /* A new pace applies from the next step on, and a refresh is not a step. */
    if (now->scene.frame > previous_frame || history->response == 0) {
        history->response = options->budget > 0 ? UINT32_MAX : options->response;
    }
    for (size_t b = 1; b < now->scene.actor_count; b++) {
        for (size_t a = 0; a < b; a++) {
            if (entry_index(a, b) == history->count) {
                /* A pair counts as not visible in the frames before it existed. */
                history->entries =
                    room_for_one_more(history->entries, history->count, sizeof(pair_entry));
                history->entries[history->count++] =
                    (pair_entry){.true_until = {previous_frame + 1}};
            }
            pair_entry *entry = &history->entries[entry_index(a, b)];
            int answer = ref_pair_sees(now, options, a, b) + 2 * ref_pair_sees(now, options, b, a);
            entry->true_until[answer] = now->scene.frame + 1;
            entry->was_visible = entry->visible;
        }
    }
    sightline_pair_deltas deltas;
    expect_ok(&ctx, sightline_pairs_deltas(ctx.runner->world, &deltas));
    record_deltas(history, &ctx, deltas.hidden, deltas.hidden_count, false);
    record_deltas(history, &ctx, deltas.shown, deltas.shown_count, true);
}

static void compare_pair(const pair_history *history, const comparison *ctx, size_t a, size_t b)
{
    const pair_entry *entry = &history->entries[entry_index(a, b)];
    const ref_frame *now = &ctx->reference->now;
    if (!ref_alive(now, a) || !ref_alive(now, b)) {
        expect_equal(ctx, entry->visible, false);
        return;
    }
    const sightline_world *world = ctx->runner->world;
    const sightline_actor *actors = ctx->runner->actors;
    bool a_sees_b = false;
    bool b_sees_a = false;
    bool visible = false;
    expect_ok(ctx, sightline_pair_sees(world, actors[a], actors[b], &a_sees_b));
    expect_ok(ctx, sightline_pair_sees(world, actors[b], actors[a], &b_sees_a));
    expect_ok(ctx, sightline_pair_visible(world, actors[b], actors[a], &visible));
    uint64_t true_until = entry->true_until[a_sees_b + 2 * b_sees_a];
    bool is_recent = true_until > 0 && now->scene.frame + 1 - true_until < history->response;
    expect_equal(ctx, is_recent, true);
    expect_equal(ctx, visible, a_sees_b || b_sees_a);
    expect_equal(ctx, visible, entry->visible);
}

static void compare_deltas(const pair_history *history, const comparison *ctx,
                           const sightline_pair_delta *deltas, const sightline_pair_delta *expected,
                           size_t count, bool shown)
{
    for (size_t i = 0; i < count; i++) {
        const sightline_pair_delta *delta = &deltas[i];
        expect_equal(ctx, delta->a_id, expected[i].a_id);
        expect_equal(ctx, delta->b_id, expected[i].b_id);
        size_t a = find_actor(ctx, delta->a, delta->a_id);
        size_t b = find_actor(ctx, delta->b, delta->b_id);
        expect_equal(ctx, a < b, true);
        const pair_entry *entry = &history->entries[entry_index(a, b)];
        expect_equal(ctx, entry->visible, shown);
        expect_equal(ctx, entry->was_visible, !shown);
    }
}

void compare_pairs(const pair_history *history, comparison ctx, const sightline_world *first_world)
{
    for (ctx.actor = 1; ctx.actor < ctx.reference->now.scene.actor_count; ctx.actor++) {
        for (size_t a = 0; a < ctx.actor; a++) {
            compare_pair(history, &ctx, a, ctx.actor);
        }
    }
    sightline_pair_deltas deltas;
    sightline_pair_deltas expected;
    expect_ok(&ctx, sightline_pairs_deltas(ctx.runner->world, &deltas));
    expect_ok(&ctx, sightline_pairs_deltas(first_world, &expected));
    expect_equal(&ctx, deltas.shown_count, expected.shown_count);
    expect_equal(&ctx, deltas.hidden_count, expected.hidden_count);
    compare_deltas(history, &ctx, deltas.shown, expected.shown, deltas.shown_count, true);
    compare_deltas(history, &ctx, deltas.hidden, expected.hidden, deltas.hidden_count, false);
}
