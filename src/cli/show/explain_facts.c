#include "cli/show/explain_facts.h"

#include "cli/show/game_queries.h"
#include "platform/intrinsics.h"

#include <math.h>
#include <stdlib.h>

uint32_t senses_with(const game_state *game, sightline_effect effect)
{
    uint32_t senses = 0;
    for (uint32_t sense = 0; sense < SIGHTLINE_MAX_SENSES; sense++) {
        senses |= (uint32_t)(game->settings.world.senses[sense].effect == effect) << sense;
    }
    return senses;
}

bool serves_team(const evidence *self, uint32_t other)
{
    return other != SIGHTLINE_TEAM_NONE && !game_is_enemy(self->game, self->team, other);
}

static bool in_range(sightline_obstacle obstacle)
{
    return obstacle == SIGHTLINE_OBSTACLE_NONE || obstacle > SIGHTLINE_OBSTACLE_RANGE;
}

bool witness_in_range(const witness *self)
{
    return in_range(self->line.obstacle);
}

static sightline_line line_to(const evidence *self, sightline_actor viewer, sightline_cell cell)
{
    sightline_line line = {SIGHTLINE_OBSTACLE_OFF_MAP, cell};
    (void)sightline_line_from_actor(self->game->world, viewer, cell, &line);
    return line;
}

static uint32_t senses_on(const evidence *self, uint32_t senses, uint32_t team, sightline_cell cell)
{
    uint32_t found = 0;
    for (uint32_t rest = senses; rest != 0; rest &= rest - 1) {
        uint32_t sense = sl_lowest_bit(rest);
        bool covered = false;
        (void)sightline_sense_covers(self->game->world, sense, team, cell, &covered);
        found |= (uint32_t)covered << sense;
    }
    return found;
}

/* The library does not answer for senses that come with sight. One that goes by range alone, on
 * the same grid, is on every cell that is within some viewer's range and cone. */
static uint32_t senses_by_range_alone(const evidence *self)
{
    uint32_t senses = 0;
    for (uint32_t sense = 0; sense < SIGHTLINE_MAX_SENSES; sense++) {
        const sightline_sense *each = &self->game->settings.world.senses[sense];
        bool plain = each->with_sight && each->model == SIGHTLINE_MODEL_RANGE && !each->coarseness;
        senses |= (uint32_t)plain << sense;
    }
    return senses & self->finding;
}

static bool within_range_and_cone(const evidence *self, sightline_cell cell)
{
    const id_map *all = &self->game->actors;
    for (size_t i = 0; i < all->count; i++) {
        const id_entry *each = all->entries[i];
        if (!each->alive || !serves_team(self, actor_now(self->game, each->actor).team)) {
            continue;
        }
        sightline_obstacle obstacle = line_to(self, each->actor, cell).obstacle;
        if (in_range(obstacle) && obstacle != SIGHTLINE_OBSTACLE_CONE) {
            return true;
        }
    }
    return false;
}

static void examine_cell(evidence *self, sightline_cell cell)
{
    uint32_t jammers = senses_with(self->game, SIGHTLINE_EFFECT_JAM);
    uint32_t here = senses_on(self, self->finding & ~jammers, self->team, cell);
    uint32_t by_range = senses_by_range_alone(self);
    if (by_range != 0 &&
        (senses_on(self, 1U, self->team, cell) != 0 || within_range_and_cone(self, cell))) {
        here |= by_range;
    }
    self->covering |= here;
    self->jamming |= senses_on(self, self->finding & jammers, self->target.team, cell);
    self->seen_and_detected |= (here & senses_with(self->game, SIGHTLINE_EFFECT_SEE)) != 0 &&
                               (here & senses_with(self->game, SIGHTLINE_EFFECT_DETECT)) != 0;
}

evidence evidence_gather(const game_state *game, uint32_t team, sightline_actor target)
{
    evidence self = {
        .game = game, .team = team, .handle = target, .target = actor_now(game, target)};
    sightline_team_set visible = {0};
    sightline_team_set contact = {0};
    (void)sightline_actor_known_to(game->world, target, &visible, &contact);
    self.visible = team_set_has(&visible, team);
    self.contact = team_set_has(&contact, team);
    self.own = self.target.team == team;
    self.shared = !self.own && serves_team(&self, self.target.team);
    self.spectator = game->sees_all[team];
    for (uint32_t sense = 0; sense < SIGHTLINE_MAX_SENSES; sense++) {
        bool finds = (game->settings.world.senses[sense].finds & self.target.kinds) != 0;
        self.finding |= (uint32_t)finds << sense;
    }
    if (self.target.cell.x < 0) {
        return self;
    }
    self.covered = covered_cells(game, self.target.cell, self.target.width, self.target.height);
    for (int32_t y = self.covered.y0; y <= self.covered.y1; y++) {
        for (int32_t x = self.covered.x0; x <= self.covered.x1; x++) {
            examine_cell(&self, (sightline_cell){x, y});
        }
    }
    return self;
}

bool evidence_in_sight(const evidence *self)
{
    const sightline_actor_options *target = &self->target;
    bool sensed = target->stealth
                      ? self->seen_and_detected
                      : (self->covering & senses_with(self->game, SIGHTLINE_EFFECT_SEE)) != 0;
    bool on_map = target->cell.x >= 0;
    return self->own || self->shared ||
           (!target->passenger &&
            (target->always_visible || (on_map && (self->spectator || sensed))));
}

static void take_aim(const evidence *self, sightline_actor viewer, sightline_cell cell, witness *it)
{
    it->aim = cell;
    it->line = line_to(self, viewer, cell);
    it->distance = hypot(cell.x - it->viewer.cell.x, cell.y - it->viewer.cell.y);
}

/* The nearest cell of the target speaks for all, unless another is seen. */
static void find_best_line(const evidence *self, sightline_actor viewer, witness *it)
{
    take_aim(self, viewer, nearest_cell(self->covered, it->viewer.cell), it);
    if (it->line.obstacle == SIGHTLINE_OBSTACLE_NONE || !witness_in_range(it)) {
        return;
    }
    for (int32_t y = self->covered.y0; y <= self->covered.y1; y++) {
        for (int32_t x = self->covered.x0; x <= self->covered.x1; x++) {
            if (line_to(self, viewer, (sightline_cell){x, y}).obstacle == SIGHTLINE_OBSTACLE_NONE) {
                take_aim(self, viewer, (sightline_cell){x, y}, it);
                return;
            }
        }
    }
}

static int rank(const witness *self)
{
    return (self->line.obstacle != SIGHTLINE_OBSTACLE_NONE) + !witness_in_range(self);
}

static int compare_witnesses(const void *first, const void *second)
{
    const witness *a = first;
    const witness *b = second;
    if (rank(a) != rank(b)) {
        return rank(a) - rank(b);
    }
    if (a->distance != b->distance) {
        return a->distance < b->distance ? -1 : 1;
    }
    return (a->order > b->order) - (a->order < b->order);
}

witness *evidence_witnesses(const evidence *self, size_t *count, cli_error *error)
{
    size_t living = 0;
    sightline_actor *actors = list_actors(self->game, &living, error);
    witness *all = actors != NULL ? calloc(living + 1, sizeof *all) : NULL;
    if (all == NULL) {
        free(actors);
        error_out_of_memory(error);
        return NULL;
    }
    *count = 0;
    for (size_t i = 0; i < living; i++) {
        witness it = {.viewer = actor_now(self->game, actors[i]), .order = i};
        if (actors[i].bits != self->handle.bits && serves_team(self, it.viewer.team)) {
            find_best_line(self, actors[i], &it);
            all[(*count)++] = it;
        }
    }
    free(actors);
    qsort(all, *count, sizeof *all, compare_witnesses);
    return all;
}
