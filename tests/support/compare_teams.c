/* Compares what each team knows, and its deltas, with the reference. */
#include <stdlib.h>
#include <string.h>

#include "support/compare.h"
#include "support/testing.h"

static sightline_cell_delta expected_patch(const comparison *ctx, int32_t x, int32_t y)
{
    const ref_grid *grid = &ctx->reference->now.scene.grid;
    const bool *now = ctx->reference->now.teams[ctx->team].visible;
    const bool *before = ctx->reference->before.teams[ctx->team].visible;
    const bool *explored = ctx->reference->before.teams[ctx->team].explored;
    sightline_cell_delta patch = {x, y, 0, 0, 0};
    for (int32_t j = 0; j < 8 && y + j < grid->height; j++) {
        size_t index = ref_grid_index(grid, (sightline_cell){x, y + j});
        for (int32_t i = 0; i < 8 && x + i < grid->width; i++, index++) {
            patch.shown |= (uint64_t)(now[index] && !before[index]) << (8 * j + i);
            patch.explored |= (uint64_t)(now[index] && !explored[index]) << (8 * j + i);
            patch.hidden |= (uint64_t)(before[index] && !now[index]) << (8 * j + i);
        }
    }
    return patch;
}

static void compare_cell_deltas(comparison *ctx, const sightline_deltas *deltas)
{
    const ref_scene *scene = &ctx->reference->now.scene;
    size_t count = 0;
    for (int32_t y = 0; y < scene->grid.height; y += 8) {
        for (int32_t x = 0; x < scene->grid.width; x += 8) {
            sightline_cell_delta expected = expected_patch(ctx, x, y);
            if ((expected.shown | expected.hidden) != 0 && count++ < deltas->cell_count) {
                const sightline_cell_delta *patch = &deltas->cells[count - 1];
                ctx->cell = (sightline_cell){x, y};
                expect_equal(ctx, patch->y, y);
                expect_equal(ctx, patch->x, x);
                expect_equal(ctx, patch->shown, expected.shown);
                expect_equal(ctx, patch->hidden, expected.hidden);
                expect_equal(ctx, patch->explored, expected.explored);
            }
        }
    }
    expect_equal(ctx, deltas->cell_count, count);
    expect_equal(ctx, deltas->explored_all, ctx->reference->now.teams[ctx->team].explored_all);
    expect_equal(ctx, deltas->explored_forgotten,
                 ctx->reference->now.teams[ctx->team].explored_forgotten);
}

static sightline_explored_delta expected_edits(const comparison *ctx, int32_t x, int32_t y)
{
    const ref_grid *grid = &ctx->reference->now.scene.grid;
    const ref_team *team = &ctx->reference->now.teams[ctx->team];
    sightline_explored_delta patch = {x, y, 0, 0};
    for (int32_t j = 0; j < 8 && y + j < grid->height; j++) {
        size_t index = ref_grid_index(grid, (sightline_cell){x, y + j});
        for (int32_t i = 0; i < 8 && x + i < grid->width; i++, index++) {
            bool unedited = team->explored_without_edits[index];
            patch.explored |= (uint64_t)(team->explored[index] && !unedited) << (8 * j + i);
            patch.forgotten |= (uint64_t)(unedited && !team->explored[index]) << (8 * j + i);
        }
    }
    return patch;
}

static void compare_explored_deltas(comparison *ctx, const sightline_deltas *deltas)
{
    const ref_grid *grid = &ctx->reference->now.scene.grid;
    size_t count = 0;
    for (int32_t y = 0; y < grid->height; y += 8) {
        for (int32_t x = 0; x < grid->width; x += 8) {
            sightline_explored_delta expected = expected_edits(ctx, x, y);
            if ((expected.explored | expected.forgotten) != 0 && count++ < deltas->explored_count) {
                ctx->cell = (sightline_cell){x, y};
                expect_equal(ctx, memcmp(&deltas->explored[count - 1], &expected, sizeof expected),
                             0);
            }
        }
    }
    expect_equal(ctx, deltas->explored_count, count);
}

typedef enum knowledge_type { AS_VISIBLE, AS_CONTACT } knowledge_type;

static bool is_known(const ref_frame *frame, uint32_t team, size_t actor, knowledge_type type)
{
    ref_knowledge knows = ref_knows(frame, team, actor);
    return type == AS_VISIBLE ? knows.visible : knows.contact;
}

static void compare_actor_deltas(comparison *ctx, const sightline_actor_delta *deltas, size_t count,
                                 knowledge_type type, bool gained)
{
    const ref_world *reference = ctx->reference;
    sightline_reason contact_reason = gained ? SIGHTLINE_REASON_ENTERED : SIGHTLINE_REASON_LEFT;
    size_t expected = 0;
    for (size_t actor = 0; actor < reference->now.scene.actor_count; actor++) {
        if (is_known(&reference->now, ctx->team, actor, type) == gained &&
            is_known(&reference->before, ctx->team, actor, type) != gained && expected++ < count) {
            const sightline_actor_delta *delta = &deltas[expected - 1];
            ctx->actor = actor;
            expect_equal(ctx, delta->id, reference->now.scene.actors[actor].options.id);
            expect_equal(ctx, delta->actor.bits, ctx->runner->actors[actor].bits);
            expect_equal(ctx, delta->reason,
                         type == AS_VISIBLE ? ref_reason(reference, ctx->team, actor)
                                            : contact_reason);
        }
    }
    expect_equal(ctx, count, expected);
}

static void compare_ghosts(comparison *ctx, const sightline_ghost *ghosts, size_t count,
                           const ref_ghosts *expected)
{
    expect_equal(ctx, count, expected->count);
    for (size_t i = 0; i < count; i++) {
        const sightline_actor_options *last_seen = &expected->items[i].options;
        ctx->actor = expected->items[i].actor;
        expect_equal(ctx, ghosts[i].id, last_seen->id);
        expect_equal(ctx, ghosts[i].actor.bits, ctx->runner->actors[ctx->actor].bits);
        expect_equal(ctx, ghosts[i].frame, expected->items[i].frame);
        expect_equal(ctx, ghosts[i].position.x == last_seen->position.x, true);
        expect_equal(ctx, ghosts[i].position.y == last_seen->position.y, true);
        expect_equal(ctx, ghosts[i].cell.x, last_seen->cell.x);
        expect_equal(ctx, ghosts[i].cell.y, last_seen->cell.y);
        expect_equal(ctx, ghosts[i].team, last_seen->team);
        expect_equal(ctx, ghosts[i].width, last_seen->width);
        expect_equal(ctx, ghosts[i].height, last_seen->height);
        expect_equal(ctx, ghosts[i].kinds, last_seen->kinds);
        expect_equal(ctx, ghosts[i].type, last_seen->type);
    }
}

static void compare_deltas(comparison *ctx)
{
    const ref_team *team = &ctx->reference->now.teams[ctx->team];
    sightline_deltas deltas;
    expect_ok(ctx, sightline_team_deltas(ctx->runner->world, ctx->team, &deltas));
    compare_cell_deltas(ctx, &deltas);
    compare_explored_deltas(ctx, &deltas);
    compare_actor_deltas(ctx, deltas.shown, deltas.shown_count, AS_VISIBLE, true);
    compare_actor_deltas(ctx, deltas.hidden, deltas.hidden_count, AS_VISIBLE, false);
    compare_actor_deltas(ctx, deltas.contacts_gained, deltas.contacts_gained_count, AS_CONTACT,
                         true);
    compare_actor_deltas(ctx, deltas.contacts_lost, deltas.contacts_lost_count, AS_CONTACT, false);
    compare_ghosts(ctx, deltas.ghosts_added, deltas.ghosts_added_count, &team->ghosts_added);
    compare_ghosts(ctx, deltas.ghosts_dropped, deltas.ghosts_dropped_count, &team->ghosts_dropped);

    const sightline_ghost *ghosts = NULL;
    size_t count = 0;
    expect_ok(ctx, sightline_team_ghosts(ctx->runner->world, ctx->team, &ghosts, &count));
    compare_ghosts(ctx, ghosts, count, &team->ghosts);
}

typedef sightline_status bitmap_call(const sightline_world *world, uint32_t team, uint8_t *bits,
                                     size_t size);

static void compare_bitmap(comparison *ctx, bitmap_call *call, const bool *cells)
{
    const ref_grid *grid = &ctx->reference->now.scene.grid;
    size_t size = (size_t)((grid->width + 7) / 8) * (size_t)grid->height;
    /* The buffer starts as junk, to show that the call writes every byte. */
    uint8_t *bits = memset(zeroed(size, 1), 0xA5, size);
    expect_ok(ctx, call(ctx->runner->world, ctx->team, bits, size));
    const uint8_t *byte = bits;
    for (int32_t y = 0; y < grid->height; y++) {
        for (int32_t x = 0; x < grid->width; x += 8) {
            unsigned expected = 0;
            for (int32_t i = 0; i < 8 && x + i < grid->width; i++) {
                expected |= (unsigned)*cells++ << i;
            }
            ctx->cell = (sightline_cell){x, y};
            expect_equal(ctx, *byte++, expected);
        }
    }
    free(bits);
}

static void compare_known_actors(comparison *ctx, knowledge_type type)
{
    const ref_frame *now = &ctx->reference->now;
    size_t capacity = now->scene.actor_count;
    bool *listed = zeroed(capacity, sizeof *listed);
    for (size_t actor = 0; actor < capacity; actor++) {
        listed[actor] = is_known(now, ctx->team, actor, type);
    }
    sightline_actor *actors = zeroed(capacity, sizeof *actors);
    size_t count = 0;
    expect_ok(ctx, type == AS_VISIBLE ? sightline_team_actors(ctx->runner->world, ctx->team, actors,
                                                              capacity, &count)
                                      : sightline_team_contacts(ctx->runner->world, ctx->team,
                                                                actors, capacity, &count));
    expect_list(ctx, actors, count, listed);
    free(actors);
    free(listed);
}

static void compare_knowing_teams(comparison *ctx)
{
    const ref_frame *now = &ctx->reference->now;
    sightline_actor actor = ctx->runner->actors[ctx->actor];
    sightline_team_set visible;
    sightline_team_set contact;
    sightline_status status =
        sightline_actor_known_to(ctx->runner->world, actor, &visible, &contact);
    expect_equal(ctx, status, ref_alive(now, ctx->actor) ? SIGHTLINE_OK : SIGHTLINE_ERROR_HANDLE);
    if (status != SIGHTLINE_OK) {
        return;
    }
    sightline_team_set expected_visible = {{0}};
    sightline_team_set expected_contact = {{0}};
    for (ctx->team = 0; ctx->team < now->scene.rules.teams; ctx->team++) {
        ref_knowledge knows = ref_knows(now, ctx->team, ctx->actor);
        bool sees = !knows.visible; /* The call must overwrite this wrong answer. */
        expect_ok(ctx, sightline_team_sees_actor(ctx->runner->world, ctx->team, actor, &sees));
        expect_equal(ctx, sees, knows.visible);
        expected_visible.words[ctx->team / 64] |= (uint64_t)knows.visible << (ctx->team % 64);
        expected_contact.words[ctx->team / 64] |= (uint64_t)knows.contact << (ctx->team % 64);
    }
    for (size_t i = 0; i < COUNT_OF(expected_visible.words); i++) {
        expect_equal(ctx, visible.words[i], expected_visible.words[i]);
        expect_equal(ctx, contact.words[i], expected_contact.words[i]);
    }
}

void compare_teams(comparison ctx)
{
    const ref_frame *now = &ctx.reference->now;
    expect_equal(&ctx, sightline_world_frame(ctx.runner->world), now->scene.frame);
    for (ctx.team = 0; ctx.team < now->scene.rules.teams; ctx.team++) {
        compare_bitmap(&ctx, sightline_team_visible_cells, now->teams[ctx.team].visible);
        compare_bitmap(&ctx, sightline_team_explored_cells, now->teams[ctx.team].explored);
    }
    uint64_t off_map = 0;
    for (ctx.actor = 0; ctx.actor < now->scene.actor_count; ctx.actor++) {
        compare_knowing_teams(&ctx);
        off_map += ref_alive(now, ctx.actor) && now->scene.actors[ctx.actor].options.cell.x < 0;
    }
    sightline_stats stats;
    expect_ok(&ctx, sightline_world_stats(ctx.runner->world, &stats));
    expect_equal(&ctx, stats.actors_off_map, off_map);
    for (ctx.team = 0; ctx.team < now->scene.rules.teams; ctx.team++) {
        compare_deltas(&ctx);
        compare_known_actors(&ctx, AS_VISIBLE);
        compare_known_actors(&ctx, AS_CONTACT);
    }
}
