#include <stdlib.h>
#include <string.h>

#include "support/seat.h"
#include "support/testing.h"

static sightline_cell_delta expected_patch(const comparison *at, int32_t x, int32_t y)
{
    const ref_grid *grid = &at->reference->now.scene.grid;
    const bool *now = at->reference->now.teams[at->team].visible;
    const bool *before = at->reference->before.teams[at->team].visible;
    sightline_cell_delta patch = {x, y, 0, 0};
    for (int32_t j = 0; j < 8 && y + j < grid->height; j++) {
        size_t index = ref_grid_index(grid, (sightline_cell){x, y + j});
        for (int32_t i = 0; i < 8 && x + i < grid->width; i++, index++) {
            patch.shown |= (uint64_t)(now[index] && !before[index]) << (8 * j + i);
            patch.hidden |= (uint64_t)(before[index] && !now[index]) << (8 * j + i);
        }
    }
    return patch;
}

static void compare_cell_deltas(comparison *at, const sightline_deltas *deltas)
{
    const ref_scene *scene = &at->reference->now.scene;
    size_t count = 0;
    for (int32_t y = 0; y < scene->grid.height; y += 8) {
        for (int32_t x = 0; x < scene->grid.width; x += 8) {
            sightline_cell_delta expected = expected_patch(at, x, y);
            if ((expected.shown | expected.hidden) != 0 && count++ < deltas->cell_count) {
                const sightline_cell_delta *patch = &deltas->cells[count - 1];
                at->cell = (sightline_cell){x, y};
                expect_equal(at, patch->y, y);
                expect_equal(at, patch->x, x);
                expect_equal(at, patch->shown, expected.shown);
                expect_equal(at, patch->hidden, expected.hidden);
            }
        }
    }
    expect_equal(at, deltas->cell_count, count);
    ref_exploring exploring = scene->teams[at->team].exploring;
    expect_equal(at, deltas->explored_all, exploring == REF_EXPLORE_ALL);
    expect_equal(at, deltas->explored_forgotten, exploring == REF_FORGET);
}

typedef enum knowing { AS_VISIBLE, AS_CONTACT } knowing;

static bool known(const ref_frame *frame, uint32_t team, size_t actor, knowing how)
{
    ref_knowledge knows = ref_knows(frame, team, actor);
    return how == AS_VISIBLE ? knows.visible : knows.contact;
}

static void compare_actor_deltas(comparison *at, const sightline_actor_delta *deltas, size_t count,
                                 knowing how, bool gained)
{
    const ref_world *reference = at->reference;
    sightline_reason plain_reason = gained ? SIGHTLINE_REASON_ENTERED : SIGHTLINE_REASON_LEFT;
    size_t expected = 0;
    for (size_t actor = 0; actor < reference->now.scene.actor_count; actor++) {
        if (known(&reference->now, at->team, actor, how) == gained &&
            known(&reference->before, at->team, actor, how) != gained && expected++ < count) {
            const sightline_actor_delta *delta = &deltas[expected - 1];
            at->actor = actor;
            expect_equal(at, delta->id, SCRIPT_FIRST_ID + actor);
            expect_equal(at, delta->actor.bits, at->seat->actors[actor].bits);
            expect_equal(at, delta->reason,
                         how == AS_VISIBLE ? ref_reason(reference, at->team, actor) : plain_reason);
        }
    }
    expect_equal(at, count, expected);
}

static void compare_ghosts(comparison *at, const sightline_ghost *ghosts, size_t count,
                           const ref_ghosts *expected)
{
    expect_equal(at, count, expected->count);
    for (size_t i = 0; i < count; i++) {
        const sightline_actor_options *was = &expected->items[i].was;
        at->actor = expected->items[i].actor;
        expect_equal(at, ghosts[i].id, was->id);
        expect_equal(at, ghosts[i].actor.bits, at->seat->actors[at->actor].bits);
        expect_equal(at, ghosts[i].frame, expected->items[i].frame);
        expect_equal(at, ghosts[i].position.x == was->position.x, true);
        expect_equal(at, ghosts[i].position.y == was->position.y, true);
        expect_equal(at, ghosts[i].cell.x, was->cell.x);
        expect_equal(at, ghosts[i].cell.y, was->cell.y);
        expect_equal(at, ghosts[i].team, was->team);
        expect_equal(at, ghosts[i].width, was->width);
        expect_equal(at, ghosts[i].height, was->height);
    }
}

static void compare_deltas(comparison *at)
{
    const ref_team *team = &at->reference->now.teams[at->team];
    sightline_deltas it;
    expect_ok(at, sightline_team_deltas(at->seat->world, at->team, &it));
    compare_cell_deltas(at, &it);
    compare_actor_deltas(at, it.shown, it.shown_count, AS_VISIBLE, true);
    compare_actor_deltas(at, it.hidden, it.hidden_count, AS_VISIBLE, false);
    compare_actor_deltas(at, it.contacts_gained, it.contacts_gained_count, AS_CONTACT, true);
    compare_actor_deltas(at, it.contacts_lost, it.contacts_lost_count, AS_CONTACT, false);
    compare_ghosts(at, it.ghosts_added, it.ghosts_added_count, &team->ghosts_added);
    compare_ghosts(at, it.ghosts_dropped, it.ghosts_dropped_count, &team->ghosts_dropped);

    const sightline_ghost *ghosts = NULL;
    size_t count = 0;
    expect_ok(at, sightline_team_ghosts(at->seat->world, at->team, &ghosts, &count));
    compare_ghosts(at, ghosts, count, &team->ghosts);
}

typedef sightline_status bitmap_call(const sightline_world *world, uint32_t team, uint8_t *bits,
                                     size_t size);

static void compare_bitmap(comparison *at, bitmap_call *call, const bool *cells)
{
    const ref_grid *grid = &at->reference->now.scene.grid;
    size_t size = (size_t)((grid->width + 7) / 8) * (size_t)grid->height;
    uint8_t *bits = memset(zeroed(size, 1), 0xA5, size);
    expect_ok(at, call(at->seat->world, at->team, bits, size));
    const uint8_t *byte = bits;
    for (int32_t y = 0; y < grid->height; y++) {
        for (int32_t x = 0; x < grid->width; x += 8) {
            unsigned expected = 0;
            for (int32_t i = 0; i < 8 && x + i < grid->width; i++) {
                expected |= (unsigned)*cells++ << i;
            }
            at->cell = (sightline_cell){x, y};
            expect_equal(at, *byte++, expected);
        }
    }
    free(bits);
}

static void compare_known_actors(comparison *at, knowing how)
{
    const ref_frame *now = &at->reference->now;
    size_t room = now->scene.actor_count;
    bool *listed = zeroed(room, sizeof *listed);
    for (size_t actor = 0; actor < room; actor++) {
        listed[actor] = known(now, at->team, actor, how);
    }
    sightline_actor *actors = zeroed(room, sizeof *actors);
    size_t count = 0;
    expect_ok(at, how == AS_VISIBLE
                      ? sightline_team_actors(at->seat->world, at->team, actors, room, &count)
                      : sightline_team_contacts(at->seat->world, at->team, actors, room, &count));
    expect_list(at, actors, count, listed);
    free(actors);
    free(listed);
}

static void compare_knowers(comparison *at)
{
    const ref_frame *now = &at->reference->now;
    sightline_actor actor = at->seat->actors[at->actor];
    sightline_team_set visible;
    sightline_team_set contact;
    sightline_status status = sightline_actor_known_to(at->seat->world, actor, &visible, &contact);
    expect_equal(at, status, ref_alive(now, at->actor) ? SIGHTLINE_OK : SIGHTLINE_ERROR_HANDLE);
    if (status != SIGHTLINE_OK) {
        return;
    }
    sightline_team_set seers = {{0}};
    sightline_team_set sensers = {{0}};
    for (at->team = 0; at->team < now->scene.rules.teams; at->team++) {
        ref_knowledge knows = ref_knows(now, at->team, at->actor);
        bool sees = !knows.visible;
        expect_ok(at, sightline_team_sees_actor(at->seat->world, at->team, actor, &sees));
        expect_equal(at, sees, knows.visible);
        seers.words[at->team / 64] |= (uint64_t)knows.visible << (at->team % 64);
        sensers.words[at->team / 64] |= (uint64_t)knows.contact << (at->team % 64);
    }
    for (size_t i = 0; i < COUNT_OF(seers.words); i++) {
        expect_equal(at, visible.words[i], seers.words[i]);
        expect_equal(at, contact.words[i], sensers.words[i]);
    }
}

void compare_teams(comparison at)
{
    const ref_frame *now = &at.reference->now;
    expect_equal(&at, sightline_world_frame(at.seat->world), now->scene.frame);
    for (at.team = 0; at.team < now->scene.rules.teams; at.team++) {
        compare_bitmap(&at, sightline_team_visible_cells, now->teams[at.team].visible);
        compare_bitmap(&at, sightline_team_explored_cells, now->teams[at.team].explored);
    }
    for (at.actor = 0; at.actor < now->scene.actor_count; at.actor++) {
        compare_knowers(&at);
    }
    for (at.team = 0; at.team < now->scene.rules.teams; at.team++) {
        compare_deltas(&at);
        compare_known_actors(&at, AS_VISIBLE);
        compare_known_actors(&at, AS_CONTACT);
    }
}
