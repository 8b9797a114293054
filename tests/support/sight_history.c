#include "support/sight_history.h"

#include <stdlib.h>

#include "support/testing.h"

static void append(sighting_list *list, sighting item)
{
    list->items = room_for_one_more(list->items, list->count, sizeof item);
    list->items[list->count++] = item;
}

static bool precedes(sighting a, sighting b)
{
    return a.watcher != b.watcher ? a.watcher < b.watcher : a.target < b.target;
}

/* Returns the sightings of `list` that are not in `other`. */
static sighting_list difference(sighting_list list, sighting_list other)
{
    sighting_list result = {0};
    for (size_t i = 0, at = 0; i < list.count; i++) {
        while (at < other.count && precedes(other.items[at], list.items[i])) {
            at++;
        }
        if (at == other.count || precedes(list.items[i], other.items[at])) {
            append(&result, list.items[i]);
        }
    }
    return result;
}

static void add_targets(sighting_list *list, const comparison *ctx, size_t watcher)
{
    const ref_frame *now = &ctx->reference->now;
    const sightline_actor *actors = ctx->runner->actors;
    for (size_t target = 0; target < now->scene.actor_count; target++) {
        bool sees = false;
        if (target != watcher && ref_alive(now, target)) {
            expect_ok(ctx, sightline_pair_sees(ctx->runner->world, actors[watcher], actors[target],
                                               &sees));
        }
        if (sees) {
            append(list, (sighting){watcher, target});
        }
    }
}

void sight_history_update(sight_history *history, comparison ctx)
{
    const ref_frame *now = &ctx.reference->now;
    sighting_list present = {0};
    for (ctx.actor = 0; ctx.actor < now->scene.actor_count; ctx.actor++) {
        if (ref_alive(now, ctx.actor) && now->scene.actors[ctx.actor].options.watcher) {
            add_targets(&present, &ctx, ctx.actor);
        }
    }
    sight_history next = {present, difference(present, history->present),
                          difference(history->present, present)};
    sight_history_free(history);
    *history = next;
}

static void compare_list(comparison ctx, const sightline_sight_delta *deltas, size_t count,
                         sighting_list expected)
{
    const ref_actor *actors = ctx.reference->now.scene.actors;
    expect_equal(&ctx, count, expected.count);
    for (size_t i = 0; i < count; i++) {
        sighting item = expected.items[i];
        ctx.actor = item.watcher;
        expect_equal(&ctx, deltas[i].watcher.bits, ctx.runner->actors[item.watcher].bits);
        expect_equal(&ctx, deltas[i].target.bits, ctx.runner->actors[item.target].bits);
        expect_equal(&ctx, deltas[i].watcher_id, actors[item.watcher].options.id);
        expect_equal(&ctx, deltas[i].target_id, actors[item.target].options.id);
    }
}

/* Expects a slice to be the run of the comparison's actor that starts at `*at` in the whole list,
 * and moves `*at` past that run. */
static void compare_slice(const comparison *ctx, const sightline_sight_delta *slice, size_t count,
                          const sightline_sight_delta *whole, sighting_list expected, size_t *at)
{
    size_t first = *at;
    while (*at < expected.count && expected.items[*at].watcher == ctx->actor) {
        ++*at;
    }
    expect_equal(ctx, count, *at - first);
    expect_equal(ctx, count == 0 || slice == whole + first, true);
}

void compare_sight(const sight_history *history, comparison ctx)
{
    const sightline_world *world = ctx.runner->world;
    sightline_sight_deltas all;
    expect_ok(&ctx, sightline_watchers_deltas(world, &all));
    compare_list(ctx, all.gained, all.gained_count, history->gained);
    compare_list(ctx, all.lost, all.lost_count, history->lost);
    size_t gained = 0;
    size_t lost = 0;
    for (ctx.actor = 0; ctx.actor < ctx.reference->now.scene.actor_count; ctx.actor++) {
        sightline_sight_deltas own;
        expect_ok(&ctx, sightline_watcher_deltas(world, ctx.runner->actors[ctx.actor], &own));
        compare_slice(&ctx, own.gained, own.gained_count, all.gained, history->gained, &gained);
        compare_slice(&ctx, own.lost, own.lost_count, all.lost, history->lost, &lost);
    }
}

void sight_history_free(sight_history *history)
{
    free(history->present.items);
    free(history->gained.items);
    free(history->lost.items);
}
