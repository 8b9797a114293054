/* Compares the explanations of what teams know with the reference, and with the plain list of all
 * lines. */
#include <stdlib.h>

#include "support/compare.h"
#include "support/testing.h"

static int64_t length_of(const sightline_viewer_line *line)
{
    int64_t dx = line->to.x - line->from.x;
    int64_t dy = line->to.y - line->from.y;
    return dx * dx + dy * dy;
}

static int64_t rank_of(const sightline_viewer_line *line)
{
    int64_t group = (line->line.obstacle != SIGHTLINE_OBSTACLE_NONE) +
                    (line->line.obstacle == SIGHTLINE_OBSTACLE_RANGE);
    return group << 32 | length_of(line);
}

static uint32_t senses_with(const comparison *ctx, sightline_effect effect, uint32_t kinds)
{
    uint32_t senses = 0;
    for (uint32_t sense = 0; sense < SIGHTLINE_MAX_SENSES; sense++) {
        const sightline_sense *rules = &ctx->options->senses[sense];
        senses |= (uint32_t)(rules->effect == effect && (rules->finds & kinds) != 0) << sense;
    }
    return senses;
}

static void expect_blocker_in_cell(const comparison *ctx, const sightline_viewer_line *line)
{
    expect_equal(ctx, line->blocker.bits != 0, line->line.obstacle == SIGHTLINE_OBSTACLE_ACTOR);
    if (line->blocker.bits != 0) {
        sightline_actor_options blocker = sightline_actor_defaults();
        expect_ok(ctx, sightline_actor_get(ctx->runner->world, line->blocker, &blocker));
        uint32_t x = (uint32_t)(line->line.cell.x - blocker.cell.x) + blocker.width / 2;
        uint32_t y = (uint32_t)(line->line.cell.y - blocker.cell.y) + blocker.height / 2;
        expect_equal(ctx, blocker.blocks && x < blocker.width && y < blocker.height, true);
    }
}

/* Of the lines of its sense that are as near as it is, the nearest must be the first. */
static void expect_first_of_equals(const comparison *ctx, const sightline_viewer_line *nearest,
                                   const sightline_viewer_line *lines, size_t count)
{
    size_t first = 0;
    while (first < count && rank_of(&lines[first]) != rank_of(nearest)) {
        first++;
    }
    expect_equal(ctx, first < count, true);
    expect_equal(ctx, nearest->actor.bits, lines[first].actor.bits);
    expect_equal(ctx, nearest->source.bits, lines[first].source.bits);
}

/* A sense covers the actor exactly if one of its lines arrives, and `nearest` is the best line. */
static void compare_lines(const comparison *ctx, const sightline_explanation *why, uint32_t kinds)
{
    const sightline_world *world = ctx->runner->world;
    sightline_actor actor = ctx->runner->actors[ctx->actor];
    uint32_t seers = senses_with(ctx, SIGHTLINE_EFFECT_SEE, kinds);
    uint32_t senses = seers | senses_with(ctx, SIGHTLINE_EFFECT_DETECT, kinds) |
                      senses_with(ctx, SIGHTLINE_EFFECT_CONTACT, kinds);
    uint32_t arriving = 0;
    int64_t best = INT64_MAX;
    for (uint32_t sense = 0; sense < SIGHTLINE_MAX_SENSES; sense++) {
        size_t count = 0;
        expect_ok(ctx, sightline_team_lines(world, ctx->team, actor, sense, NULL, 0, &count));
        sightline_viewer_line *lines = calloc(count + 1, sizeof *lines);
        expect_ok(ctx, sightline_team_lines(world, ctx->team, actor, sense, lines, count, &count));
        for (size_t i = 0; i < count; i++) {
            expect_blocker_in_cell(ctx, &lines[i]);
            arriving |= (uint32_t)(lines[i].line.obstacle == SIGHTLINE_OBSTACLE_NONE) << sense;
            if ((seers >> sense & 1) != 0 && rank_of(&lines[i]) < best) {
                best = rank_of(&lines[i]);
            }
        }
        if (why->has_viewer && why->nearest.sense == sense) {
            expect_first_of_equals(ctx, &why->nearest, lines, count);
        }
        free(lines);
    }
    expect_equal(ctx, why->covering, arriving & senses);
    expect_equal(ctx, why->has_viewer ? rank_of(&why->nearest) : INT64_MAX, best);
}

static sightline_rule expected_rule(ref_knowledge knows, uint64_t frame, sightline_rule of_sight)
{
    if (knows.override != SIGHTLINE_OVERRIDE_AUTO) {
        return knows.override == SIGHTLINE_OVERRIDE_SHOW ? SIGHTLINE_RULE_OVERRIDE_SHOW
                                                         : SIGHTLINE_RULE_OVERRIDE_HIDE;
    }
    if (knows.in_sight || !knows.visible) {
        return of_sight;
    }
    return knows.delayed_until > frame ? SIGHTLINE_RULE_HIDE_DELAY : SIGHTLINE_RULE_REVEALED;
}

static void compare_explanation(const comparison *ctx, bool with_lines)
{
    const ref_frame *frame = &ctx->reference->now;
    sightline_actor actor = ctx->runner->actors[ctx->actor];
    sightline_actor_options options = sightline_actor_defaults();
    sightline_explanation why;
    expect_ok(ctx, sightline_actor_get(ctx->runner->world, actor, &options));
    expect_ok(ctx, sightline_team_explain(ctx->runner->world, ctx->team, actor, &why));
    ref_knowledge knows = ref_knows(frame, ctx->team, ctx->actor);
    expect_equal(ctx, why.visible, knows.visible);
    expect_equal(ctx, why.contact, knows.contact);
    expect_equal(ctx, why.rule <= SIGHTLINE_RULE_REVEALED, knows.visible);
    expect_equal(ctx, why.rule, expected_rule(knows, frame->scene.frame, why.rule_of_sight));
    if (knows.override == SIGHTLINE_OVERRIDE_AUTO) {
        expect_equal(ctx, why.rule_of_sight <= SIGHTLINE_RULE_SEEN, knows.in_sight);
        uint32_t sensing =
            why.covering & ~why.jammed & senses_with(ctx, SIGHTLINE_EFFECT_CONTACT, options.kinds);
        expect_equal(ctx, sensing != 0 && !knows.visible, knows.contact);
    }
    if (why.rule == SIGHTLINE_RULE_HIDE_DELAY || why.rule == SIGHTLINE_RULE_REVEALED) {
        uint64_t end =
            knows.delayed_until > knows.revealed_until ? knows.delayed_until : knows.revealed_until;
        expect_equal(ctx, frame->scene.frame + why.frames_left + 1, end);
    }
    if (with_lines &&
        (why.rule_of_sight == SIGHTLINE_RULE_SEEN || why.rule_of_sight >= SIGHTLINE_RULE_KIND)) {
        compare_lines(ctx, &why, options.kinds);
    }
}

void compare_explanations(comparison ctx, rng *random)
{
    const ref_frame *frame = &ctx.reference->now;
    uint32_t questions = ctx.options->teams * (uint32_t)frame->scene.actor_count;
    for (ctx.team = 0; ctx.team < ctx.options->teams; ctx.team++) {
        for (ctx.actor = 0; ctx.actor < frame->scene.actor_count; ctx.actor++) {
            /* The lists of lines are slow, so each frame checks about eight of them. */
            if (ref_alive(frame, ctx.actor)) {
                compare_explanation(&ctx, rng_below(random, questions) < 8);
            }
        }
    }
}
