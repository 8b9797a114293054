/* Evaluates many actors at once. Most actors are plain (see plain_batch), and this file applies the
 * rules to them in batches. The others go through rules.c one at a time. The self-check holds both
 * ways to the same answers.
 *
 * The functions that take `words` are inlined for a constant 1, as those of rules.c are. */
#include "fog/teams/rules.h"

#include <string.h>

enum { BATCH = 64 };

/* Prefetches the coverage of sight at a cell, for the first group of coalitions. */
SL_PREFETCHER prefetch_coverage(const sl_rules *rules, sl_cell16 cell)
{
    const sl_sense_grid *grid = &rules->counters->senses[SIGHTLINE_SENSE_SIGHT];
    const sl_coverage *coverage =
        cell.x >= 0
            ? *sl_tile_coverage(rules->counters, grid, sl_cell_tile_index(grid, cell.x, cell.y))
            : NULL;
    if (coverage) {
        SL_PREFETCH(coverage->patches[sl_cell_patch(cell.x, cell.y)]);
    }
}

/* A plain actor has a team and one cell, which is on the map. It is not stealthy, always visible or
 * a passenger, and no sense that goes with sight matters to it. */
typedef struct plain_batch {
    uint32_t slots[BATCH];
    sl_cell16 cells[BATCH];
    uint32_t kinds[BATCH];
    uint16_t teams[BATCH];
    size_t count;
} plain_batch;

/* Adds to each actor's set the teams for which a sense covers its body, if the sense finds it. The
 * loops are short and have no branch to mispredict, so their cache misses overlap. */
SL_INLINE void add_covering_batch(const sl_rules *rules, uint32_t words, uint32_t sense,
                                  const plain_batch *batch, uint64_t *sets)
{
    static const uint64_t none[SL_GROUP_MEMBERS];
    const sl_sense_grid grid = rules->counters->senses[sense];
    const uint32_t coarseness = rules->senses[sense].coarseness;
    const uint32_t finds = rules->senses[sense].finds;
    const size_t stride = rules->counters->group_count;
    sl_coverage_probe probes[BATCH];
    uint8_t members[BATCH];
    for (uint32_t groups = rules->sharing->groups; groups != 0; groups &= groups - 1) {
        uint32_t group = sl_lowest_bit(groups);
        for (size_t i = 0; i < batch->count; i++) {
            int32_t x = batch->cells[i].x >> coarseness;
            int32_t y = batch->cells[i].y >> coarseness;
            const sl_coverage *coverage =
                grid.coverage[sl_cell_tile_index(&grid, x, y) * stride + group];
            probes[i] = (sl_coverage_probe){
                coverage ? coverage->patches[sl_cell_patch(x, y)] : none,
                (uint64_t)((batch->kinds[i] & finds) != 0) << sl_cell_bit(x, y)};
            SL_PREFETCH(probes[i].covered);
        }
        rules->kernels->covering_members(probes, batch->count, members);
        for (size_t i = 0; i < batch->count; i++) {
            sl_teams_store(
                sets, words, i,
                sl_teams_or(sl_teams_load(sets, words, i),
                            sl_sharing_receivers(rules->sharing, words, group, members[i])));
        }
    }
}

SL_INLINE void add_covering_by_effect(const sl_rules *rules, uint32_t words,
                                      sightline_effect effect, const plain_batch *batch,
                                      uint64_t *sets)
{
    uint32_t senses = rules->footprints->senses & rules->with_effect[effect];
    for (; senses != 0; senses &= senses - 1) {
        add_covering_batch(rules, words, sl_lowest_bit(senses), batch, sets);
    }
}

/* This is the fast path of sl_rules_evaluate. It applies one sense at a time to the whole batch. */
SL_INLINE void evaluate_batch(const sl_rules *rules, uint32_t words, plain_batch *batch,
                              uint64_t *restrict in_sight, uint64_t *restrict contact)
{
    const sl_sharing *sharing = rules->sharing;
    uint64_t sets[BATCH * SL_TEAM_WORDS];
    for (size_t i = 0; i < batch->count; i++) {
        sl_teams_store(
            sets, words, i,
            sl_teams_or(sharing->by_team[batch->teams[i]].gives_to, sharing->spectators));
    }
    add_covering_by_effect(rules, words, SIGHTLINE_EFFECT_SEE, batch, sets);
    size_t unseen = 0;
    for (size_t i = 0; i < batch->count; i++) {
        sl_teams seeing = sl_teams_load(sets, words, i);
        sl_teams_store(in_sight, words, batch->slots[i], seeing);
        if (contact) {
            /* Only the actors that some team does not see stay in the batch. */
            sl_teams_store(contact, words, batch->slots[i], (sl_teams){{0}});
            batch->slots[unseen] = batch->slots[i];
            batch->cells[unseen] = batch->cells[i];
            batch->kinds[unseen] = batch->kinds[i];
            batch->teams[unseen] = batch->teams[i];
            unseen += !sl_teams_equal(seeing, sl_teams_narrowed(sharing->all_teams, words));
        }
    }
    batch->count = unseen;
    if (unseen > 0) {
        uint64_t jamming[BATCH * SL_TEAM_WORDS];
        memset(sets, 0, unseen * words * sizeof *sets);
        memset(jamming, 0, unseen * words * sizeof *jamming);
        add_covering_by_effect(rules, words, SIGHTLINE_EFFECT_CONTACT, batch, sets);
        add_covering_by_effect(rules, words, SIGHTLINE_EFFECT_JAM, batch, jamming);
        for (size_t i = 0; i < unseen; i++) {
            if (!sl_bitset_has(&jamming[i * words], batch->teams[i])) {
                sl_teams_store(contact, words, batch->slots[i],
                               sl_teams_minus(sl_teams_load(sets, words, i),
                                              sl_teams_load(in_sight, words, batch->slots[i])));
            } else if (SL_UNLIKELY(rules->jams_selectively)) {
                const sl_hot_fields *actor = &rules->frame->hot[batch->slots[i]];
                sl_teams_store(contact, words, batch->slots[i],
                               sl_rules_evaluate(rules, actor, batch->cells[i]).sensed);
            }
        }
    }
}

static inline bool is_plain(const sl_hot_fields *actor, sl_cell16 cell)
{
    const uint32_t flags =
        SL_ALIVE | SL_SOURCE | SL_STEALTH | SL_ALWAYS_VISIBLE | SL_PASSENGER | SL_RAY_TARGET;
    return ((actor->flags & flags) == SL_ALIVE) & ((actor->width | actor->height) == 1) &
           (actor->team != SIGHTLINE_TEAM_NONE) & (cell.x >= 0);
}

SL_INLINE void evaluate_slots(const sl_rules *rules, uint32_t words, const uint32_t *slots,
                              size_t count, uint64_t *restrict in_sight, uint64_t *restrict contact)
{
    const sl_actor_columns frame = *rules->frame;
    plain_batch batch;
    uint32_t others[BATCH];
    for (size_t first = 0; first < count; first += BATCH) {
        size_t plain_count = 0;
        size_t other_count = 0;
        for (size_t i = first; i < first + BATCH && i < count; i++) {
            const sl_hot_fields *actor = &frame.hot[slots[i]];
            SL_PREFETCH(&frame.hot[slots[i + BATCH < count ? i + BATCH : i]]);
            batch.slots[plain_count] = others[other_count] = slots[i];
            batch.cells[plain_count] = frame.cell[slots[i]];
            batch.kinds[plain_count] = actor->kinds;
            batch.teams[plain_count] = actor->team;
            bool plain = is_plain(actor, frame.cell[slots[i]]);
            plain_count += plain;
            other_count += !plain;
        }
        for (size_t i = 0; i < other_count; i++) {
            prefetch_coverage(rules, frame.cell[others[i]]);
        }
        batch.count = plain_count;
        evaluate_batch(rules, words, &batch, in_sight, contact);
        for (size_t i = 0; i < other_count; i++) {
            uint32_t slot = others[i];
            sl_knowledge known = {{{0}}, {{0}}};
            if (sl_slot_is_actor(&frame, slot)) {
                known = sl_rules_evaluate(rules, &frame.hot[slot], frame.cell[slot]);
            }
            sl_teams_store(in_sight, words, slot, known.in_sight);
            if (contact) {
                sl_teams_store(contact, words, slot, known.sensed);
            }
        }
    }
}

void sl_rules_evaluate_slots(const sl_rules *rules, const uint32_t *slots, size_t count,
                             uint64_t *in_sight, uint64_t *contact)
{
    if (rules->sharing->words == 1) {
        evaluate_slots(rules, 1, slots, count, in_sight, contact);
    } else {
        evaluate_slots(rules, rules->sharing->words, slots, count, in_sight, contact);
    }
}
