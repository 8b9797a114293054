/* States the rules of targeting for a world with the default senses and no cones. */
#include "query/brute_force.h"

#include <math.h>
#include <stdlib.h>

#include "base/integers.h"
#include "support/testing.h"

static sightline_rect body_of(const sightline_actor_options *actor, const battle_shape *shape)
{
    int32_t x = actor->cell.x - (int32_t)actor->width / 2;
    int32_t y = actor->cell.y - (int32_t)actor->height / 2;
    return (sightline_rect){sl_max_i32(x, 0), sl_max_i32(y, 0),
                            sl_min_i32(x + (int32_t)actor->width, (int32_t)shape->width) - 1,
                            sl_min_i32(y + (int32_t)actor->height, (int32_t)shape->height) - 1};
}

brute_force brute_force_open(const battle *game)
{
    brute_force frame = {game, zeroed(game->shape.actors, sizeof(actor_facts))};
    const sightline_world *world = game->worlds[0];
    for (size_t i = 0; i < game->shape.actors; i++) {
        actor_facts *facts = &frame.facts[i];
        sightline_actor actor = game->actors[i];
        facts->options = sightline_actor_defaults();
        assert_ok(sightline_actor_get(world, actor, &facts->options));
        assert_ok(sightline_actor_known_to(world, actor, &facts->visible_to, &facts->contact_of));
        facts->body = body_of(&facts->options, &game->shape);
        size_t side = 2 * (size_t)sqrt(sl_max_i32(facts->options.reach, 0)) + 1;
        facts->footprint = zeroed(side, side);
        assert_ok(
            sightline_actor_footprint(world, actor, &facts->window, facts->footprint, side * side));
    }
    return frame;
}

void brute_force_close(brute_force *frame)
{
    for (size_t i = 0; i < frame->game->shape.actors; i++) {
        free(frame->facts[i].footprint);
    }
    free(frame->facts);
}

static bool footprint_holds(const actor_facts *viewer, sightline_rect cells)
{
    sightline_rect window = viewer->window;
    for (int32_t y = sl_max_i32(cells.y0, window.y0); y <= sl_min_i32(cells.y1, window.y1); y++) {
        for (int32_t x = sl_max_i32(cells.x0, window.x0); x <= sl_min_i32(cells.x1, window.x1);
             x++) {
            if (viewer->footprint[(y - window.y0) * (window.x1 - window.x0 + 1) + x - window.x0]) {
                return true;
            }
        }
    }
    return false;
}

/* Returns how far `from` is outside the interval, on a grid of that coarseness. */
static int32_t coarse_gap(int32_t from, int32_t first, int32_t last, uint32_t coarseness)
{
    from >>= coarseness;
    return sl_max_i32(sl_max_i32((first >> coarseness) - from, from - (last >> coarseness)), 0);
}

static bool air_sense_holds(const actor_facts *viewer, sightline_rect cells, uint32_t coarseness)
{
    if (viewer->window.x1 < 0) {
        return false;
    }
    int32_t dx = coarse_gap(viewer->options.cell.x, cells.x0, cells.x1, coarseness);
    int32_t dy = coarse_gap(viewer->options.cell.y, cells.y0, cells.y1, coarseness);
    return dx * dx + dy * dy <= viewer->options.reach >> 2 * coarseness;
}

static bool sees(const battle *game, const actor_facts *viewer, const actor_facts *other)
{
    uint32_t kinds = other->options.kinds;
    bool by_air = (kinds & SIGHTLINE_KIND_AIR) != 0 &&
                  air_sense_holds(viewer, other->body, game->shape.air_coarseness);
    bool found = by_air || (kinds & ~SIGHTLINE_KIND_UNDERWATER) != 0;
    return (by_air || footprint_holds(viewer, other->body)) &&
           ((found && !other->options.stealth) ||
            team_set_has(&other->visible_to, viewer->options.team));
}

static bool are_enemies(const battle *game, uint32_t a, uint32_t b)
{
    return a != b && a != SIGHTLINE_TEAM_NONE && b != SIGHTLINE_TEAM_NONE &&
           !(team_set_has(&game->shares_with[a], b) && team_set_has(&game->shares_with[b], a));
}

static bool has_kinds(const actor_facts *actor, uint32_t kinds)
{
    return kinds == 0 || (actor->options.kinds & kinds) != 0;
}

static double distance_to(const battle *game, sightline_point from, const actor_facts *other,
                          bool to_edge)
{
    sightline_point to = other->options.position;
    if (to_edge && other->options.width * other->options.height > 1) {
        double size = game->shape.cell_size;
        to.x = fmin(fmax(from.x, other->body.x0 * size), (other->body.x1 + 1) * size);
        to.y = fmin(fmax(from.y, other->body.y0 * size), (other->body.y1 + 1) * size);
    }
    return sqrt((to.x - from.x) * (to.x - from.x) + (to.y - from.y) * (to.y - from.y));
}

/* Inserts a target into a sorted list, after those at the same distance. Returns the new length. */
static size_t insert(sightline_target *targets, size_t count, size_t k, sightline_target target)
{
    size_t place = count;
    for (; place > 0 && targets[place - 1].distance > target.distance; place--) {
        if (place < k) {
            targets[place] = targets[place - 1];
        }
    }
    if (place < k) {
        targets[place] = target;
    }
    return count < k ? count + 1 : k;
}

size_t brute_force_targets(const brute_force *frame, const target_search *search, size_t index,
                           sightline_asker asker, sightline_target *targets)
{
    const battle *game = frame->game;
    const sightline_filter *filter = &search->filter;
    const actor_facts *own = &frame->facts[index];
    uint32_t team = own->options.team;
    size_t count = 0;
    for (size_t i = 0; i < game->shape.actors; i++) {
        const actor_facts *other = &frame->facts[i];
        if (!are_enemies(game, team, other->options.team) || other->options.passenger ||
            other->options.cell.x < 0 || team_set_has(&filter->skip_teams, other->options.team) ||
            !has_kinds(other, filter->kinds) || !has_kinds(other, asker.kinds)) {
            continue;
        }
        double distance = distance_to(game, own->options.position, other, filter->to_edge);
        if (distance > asker.range || (filter->within > 0 && distance > filter->within)) {
            continue;
        }
        bool contact = filter->contacts && team_set_has(&other->contact_of, team);
        if (contact || ((filter->unseen_too || team_set_has(&other->visible_to, team)) &&
                        (search->eyes == SIGHTLINE_EYES_TEAM || sees(game, own, other)))) {
            count =
                insert(targets, count, search->k,
                       (sightline_target){game->actors[i], other->options.id, distance, contact});
        }
    }
    return count;
}
