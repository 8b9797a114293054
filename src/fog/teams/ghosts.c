/* Adds and drops ghosts. Each team's ghosts are updated by one job, from that team's deltas. */
#include "fog/teams/ghosts.h"

#include "base/hash.h"

enum { GHOSTS_PER_JOB = 500, FILTER_BITS = 16384 };

sightline_status sl_ghosts_create(sl_ghosts *ghosts, sl_memory *memory, uint32_t team_count)
{
    ghosts->memory = memory;
    ghosts->team_count = team_count;
    return sl_allocate(memory, SL_MEMORY_GRIDS, team_count, sizeof(sl_team_ghosts),
                       &ghosts->by_team);
}

void sl_ghosts_destroy(sl_ghosts *ghosts)
{
    for (uint32_t team = 0; ghosts->by_team && team < ghosts->team_count; team++) {
        sl_output_buffer_destroy(&ghosts->by_team[team].ghosts, ghosts->memory);
        sl_output_buffer_destroy(&ghosts->by_team[team].dropped, ghosts->memory);
    }
    sl_release(ghosts->memory, ghosts->by_team);
}

sightline_status sl_ghosts_plan(sl_ghosts *ghosts, const sl_actor_deltas *actor_deltas,
                                bool coverage_changed)
{
    ghosts->planned_count = 0;
    ghosts->planned_teams = (sl_teams){{0}};
    ghosts->coverage_changed = coverage_changed;
    for (uint32_t team = 0; team < ghosts->team_count; team++) {
        sl_team_ghosts *own = &ghosts->by_team[team];
        size_t candidates = sl_actor_deltas_length(actor_deltas, team, SL_LIST_GHOST_CANDIDATES);
        own->has_candidates = candidates > 0;
        candidates += own->edited ? own->edited_count - own->count : 0;
        if (own->count + candidates > 0 || own->edited) {
            ghosts->planned_count += own->count + candidates + 1;
            sl_teams_add(&ghosts->planned_teams, team);
            SL_TRY(sl_output_buffer_reserve(&own->ghosts, ghosts->memory, own->count + candidates,
                                            sizeof(sightline_ghost)));
            SL_TRY(sl_output_buffer_reserve(&own->dropped, ghosts->memory, own->count,
                                            sizeof(sightline_ghost)));
        }
    }
    return SIGHTLINE_OK;
}

static void release_edited(sl_team_ghosts *own, sl_memory *memory)
{
    sl_release(memory, own->edited);
    own->edited = NULL;
    own->edited_count = 0;
}

void sl_ghosts_roll_back(sl_ghosts *ghosts)
{
    ghosts->planned_count = 0;
    for (uint32_t team = 0; team < ghosts->team_count; team++) {
        release_edited(&ghosts->by_team[team], ghosts->memory);
    }
}

uint64_t sl_ghost_hash(uint32_t team, const sightline_ghost *ghost)
{
    uint64_t place = (uint64_t)team << 32 | (uint64_t)ghost->cell.y << 16 | (uint64_t)ghost->cell.x;
    return sl_mix(sl_mix(ghost->id, ghost->frame), place);
}

typedef struct publish_ctx {
    sl_ghosts *ghosts;
    const sl_actors *actors;
    const sl_actor_visibility *visibility;
    const sl_rules *rules;
    sightline_deltas *deltas;
    uint64_t last_frame;
    uint32_t other_kinds; /* A sense other than sight may show these kinds. */
} publish_ctx;

bool sl_ghost_is_watched(const sl_rules *rules, uint32_t team, const sightline_ghost *ghost)
{
    sl_teams watching = sl_rules_watching(rules, ghost->kinds, sl_ghost_place(&rules->grid, ghost));
    return sl_teams_has(&watching, team);
}

bool sl_leaves_ghost(const sl_actors *actors, const sl_rules *rules, uint32_t team,
                     sightline_actor handle, sightline_ghost *ghost)
{
    if ((actors->now.hot[sl_handle_slot(handle.bits)].flags & SL_GHOST) == 0) {
        return false;
    }
    sl_actor_state actor = sl_actor_at(&actors->now, sl_handle_slot(handle.bits));
    *ghost = (sightline_ghost){.actor = handle,
                               .id = actor.id,
                               .position = actor.position,
                               .cell = {actor.x, actor.y},
                               .team = actor.team,
                               .width = actor.width,
                               .height = actor.height,
                               .kinds = actor.kinds,
                               .type = actor.type};
    return actor.x >= 0 && actor.team != team && !sl_ghost_is_watched(rules, team, ghost);
}

static bool actor_is_visible(const publish_ctx *ctx, uint32_t team, sightline_actor actor)
{
    const sl_actor_visibility *visibility = ctx->visibility;
    uint32_t slot = sl_handle_slot(actor.bits);
    return sl_bitset_has(&visibility->seen.now[(size_t)slot * visibility->words], team) &&
           ctx->actors->next.identity[slot].generation == sl_handle_generation(actor.bits);
}

/* In the last frame the team saw neither the actor nor the place of any of its ghosts. So a ghost
 * that only sight finds can be dropped only if this frame shows one of them. These two Bloom
 * filters, each with one hash function, hold the shown patches and slots, and rule out most ghosts
 * quickly. */
typedef struct shown_filter {
    uint64_t patches[FILTER_BITS / 64], slots[FILTER_BITS / 64];
} shown_filter;

static size_t patch_hash(int32_t x, int32_t y)
{
    return (uint32_t)((y >> 3) * 131 + (x >> 3)) % FILTER_BITS;
}

static void build_filter(const sightline_deltas *deltas, shown_filter *filter)
{
    *filter = (shown_filter){{0}, {0}};
    for (size_t i = 0; i < deltas->cell_count; i++) {
        if (deltas->cells[i].shown != 0) {
            sl_bitset_add(filter->patches, patch_hash(deltas->cells[i].x, deltas->cells[i].y));
        }
    }
    for (size_t i = 0; i < deltas->shown_count; i++) {
        sl_bitset_add(filter->slots, sl_handle_slot(deltas->shown[i].actor.bits) % FILTER_BITS);
    }
}

static bool may_be_shown(const shown_filter *shown, sightline_rect cells)
{
    for (int32_t y = cells.y0 & ~7; y <= cells.y1; y += 8) {
        for (int32_t x = cells.x0 & ~7; x <= cells.x1; x += 8) {
            if (sl_bitset_has(shown->patches, patch_hash(x, y))) {
                return true;
            }
        }
    }
    return false;
}

static bool should_drop(const publish_ctx *ctx, uint32_t team, const shown_filter *shown,
                        const sightline_ghost *ghost)
{
    if (sl_bitset_has(shown->slots, sl_handle_slot(ghost->actor.bits) % FILTER_BITS) &&
        actor_is_visible(ctx, team, ghost->actor)) {
        return true;
    }
    /* If sight does not find a ghost, a new spectator drops it even in cells that were visible. */
    bool only_sight_finds = (ghost->kinds & ctx->other_kinds) == 0 &&
                            (ghost->kinds & ctx->rules->senses[SIGHTLINE_SENSE_SIGHT].finds) != 0;
    return ctx->ghosts->coverage_changed &&
           (!only_sight_finds || may_be_shown(shown, sl_ghost_place(&ctx->rules->grid, ghost))) &&
           sl_ghost_is_watched(ctx->rules, team, ghost);
}

/* Drops the ghosts whose actor or place the team sees, or that a command drops, and returns the
 * change in the hash. */
static uint64_t drop_ghosts(const publish_ctx *ctx, uint32_t team, sl_team_ghosts *own,
                            sightline_deltas *deltas)
{
    shown_filter shown;
    build_filter(deltas, &shown);
    sightline_ghost *ghosts = own->ghosts.items;
    sightline_ghost *dropped = own->dropped.items;
    SL_ASSERT(own->count * sizeof *dropped <= sl_allocation_size(dropped));
    uint64_t hash = 0;
    size_t dropped_count = 0;
    for (size_t i = 0, end = own->count; i < end; i++) {
        if ((own->edited && !own->edited[i].kept) || should_drop(ctx, team, &shown, &ghosts[i])) {
            hash -= sl_ghost_hash(team, &ghosts[i]);
            dropped[dropped_count++] = ghosts[i];
        } else if (dropped_count > 0) {
            ghosts[i - dropped_count] = ghosts[i];
        }
    }
    deltas->ghosts_dropped = dropped_count > 0 ? dropped : NULL;
    deltas->ghosts_dropped_count = dropped_count;
    own->count -= dropped_count;
    return hash;
}

/* Appends a ghost to the team's, and to its deltas. Returns the change in the hash. */
static uint64_t add_ghost(uint32_t team, sl_team_ghosts *own, sightline_deltas *deltas,
                          const sightline_ghost *ghost)
{
    sightline_ghost *ghosts = own->ghosts.items;
    SL_ASSERT(own->count < sl_allocation_size(ghosts) / sizeof *ghosts);
    ghosts[own->count++] = *ghost;
    deltas->ghosts_added = &ghosts[own->count - ++deltas->ghosts_added_count];
    return sl_ghost_hash(team, ghost);
}

/* Adds a ghost for each hidden actor that leaves one, unless the team watched its death. Returns
 * the change in the hash. */
static uint64_t add_hidden(const publish_ctx *ctx, uint32_t team, sl_team_ghosts *own,
                           sightline_deltas *deltas)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < deltas->hidden_count; i++) {
        sightline_ghost ghost;
        if (deltas->hidden[i].reason != SIGHTLINE_REASON_REMOVED &&
            sl_leaves_ghost(ctx->actors, ctx->rules, team, deltas->hidden[i].actor, &ghost)) {
            ghost.frame = ctx->last_frame;
            hash += add_ghost(team, own, deltas, &ghost);
        }
    }
    return hash;
}

static void publish_team(const publish_ctx *ctx, uint32_t team)
{
    sl_ghosts *ghosts = ctx->ghosts;
    sl_team_ghosts *own = &ghosts->by_team[team];
    sightline_deltas *deltas = &ctx->deltas[team];
    sl_output_buffer_commit(&own->ghosts, ghosts->memory, own->count * sizeof(sightline_ghost));
    sl_output_buffer_commit(&own->dropped, ghosts->memory, 0);
    uint64_t hash = 0;
    size_t first_given = own->count;
    if (own->count > 0 && (ghosts->coverage_changed || deltas->shown_count > 0 || own->edited)) {
        hash += drop_ghosts(ctx, team, own, deltas);
    }
    for (size_t i = first_given; own->edited && i < own->edited_count; i++) {
        hash += own->edited[i].kept ? add_ghost(team, own, deltas, &own->edited[i].ghost) : 0;
    }
    release_edited(own, ghosts->memory);
    if (own->has_candidates) {
        hash += add_hidden(ctx, team, own, deltas);
    }
    /* This sum is relaxed, because the join of the parallel-for orders it. */
    ck_pr_add_64(&ghosts->hash, hash);
}

static sightline_status publish_job(void *context, sl_job job)
{
    for (uint32_t team = job.range.begin; team < job.range.end; team++) {
        publish_team(context, team);
    }
    return SIGHTLINE_OK;
}

void sl_ghosts_publish(sl_ghosts *ghosts, sl_dispatcher *dispatcher,
                       const sl_actor_visibility *visibility, const sl_rules *rules,
                       sightline_deltas *deltas, sl_teams *teams_with_deltas, uint64_t last_frame)
{
    if (ghosts->planned_count == 0) {
        return;
    }
    *teams_with_deltas = sl_teams_or(*teams_with_deltas, ghosts->planned_teams);
    publish_ctx ctx = {ghosts,
                       visibility->actors,
                       visibility,
                       rules,
                       deltas,
                       last_frame,
                       sl_rules_kinds_shown_by_others(rules)};
    uint32_t grain =
        sl_grain_for(dispatcher, ghosts->team_count, ghosts->planned_count, GHOSTS_PER_JOB);
    (void)sl_parallel_for(dispatcher, "publish ghosts", ghosts->team_count, grain, publish_job,
                          &ctx);
    ghosts->planned_count = 0;
}
