#include "fog/teams/ghosts.h"

#include "base/hash.h"

enum { GHOSTS_PER_JOB = 4000, SIEVE_BITS = 16384 };

static uint32_t team_count(const sl_ghosts *ghosts)
{
    return ghosts->reports->visibility->rules->counters->teams;
}

void sl_ghosts_destroy(sl_ghosts *ghosts)
{
    sl_memory *memory = ghosts->reports->visibility->actors->memory;
    for (uint32_t team = 0; ghosts->by_team && team < team_count(ghosts); team++) {
        sl_output_buffer_destroy(&ghosts->by_team[team].ghosts, memory);
        sl_output_buffer_destroy(&ghosts->by_team[team].dropped, memory);
    }
    sl_release(memory, ghosts->by_team);
}

sightline_status sl_ghosts_plan(sl_ghosts *ghosts)
{
    sl_memory *memory = ghosts->reports->visibility->actors->memory;
    ghosts->total = 0;
    for (uint32_t team = 0; team < team_count(ghosts); team++) {
        sl_team_ghosts *team_ghosts = &ghosts->by_team[team];
        size_t more = sl_reports_total(ghosts->reports, team, SL_LIST_HAUNTING);
        team_ghosts->growing = more > 0;
        if (team_ghosts->count + more > 0) {
            ghosts->total += team_ghosts->count + more;
            SL_TRY(sl_output_buffer_reserve(&team_ghosts->ghosts, memory, team_ghosts->count + more,
                                            sizeof(sightline_ghost)));
            SL_TRY(sl_output_buffer_reserve(&team_ghosts->dropped, memory, team_ghosts->count,
                                            sizeof(sightline_ghost)));
        }
    }
    return SIGHTLINE_OK;
}

uint64_t sl_ghost_hash(uint32_t team, const sightline_ghost *ghost)
{
    uint64_t place = (uint64_t)team << 32 | (uint64_t)ghost->cell.y << 16 | (uint64_t)ghost->cell.x;
    return sl_mix(sl_mix(ghost->id, ghost->frame), place);
}

static bool place_is_visible(const sl_actor_deltas *reports, uint32_t team,
                             const sightline_ghost *ghost)
{
    sl_actor_state body = {.x = (int16_t)ghost->cell.x,
                           .y = (int16_t)ghost->cell.y,
                           .width = (uint8_t)ghost->width,
                           .height = (uint8_t)ghost->height};
    return sl_cells_any_visible(reports->cells, team,
                                sl_body_rect(&body, &reports->visibility->rules->grid));
}

static bool actor_is_visible(const sl_actor_visibility *visibility, uint32_t team,
                             sightline_actor actor)
{
    uint32_t slot = sl_handle_slot(actor.bits);
    return sl_bitset_has(&visibility->seen.now[(size_t)slot * visibility->words], team) &&
           visibility->actors->next[slot].generation == sl_handle_generation(actor.bits);
}

/* No ghost's actor or place was visible in the last frame, so only those need a look that may be
 * among this frame's shown. These are hashes of the shown patches and slots. */
typedef struct sieve {
    uint64_t patches[SIEVE_BITS / 64], slots[SIEVE_BITS / 64];
} sieve;

static size_t patch_hash(int32_t x, int32_t y)
{
    return (uint32_t)((y >> 3) * 131 + (x >> 3)) % SIEVE_BITS;
}

/* False if nothing was shown. */
static bool make_sieve(const sightline_deltas *deltas, sieve *made)
{
    bool any = deltas->shown_count > 0;
    *made = (sieve){{0}, {0}};
    for (size_t i = 0; i < deltas->cell_count; i++) {
        if (deltas->cells[i].shown != 0) {
            sl_bitset_add(made->patches, patch_hash(deltas->cells[i].x, deltas->cells[i].y));
            any = true;
        }
    }
    for (size_t i = 0; i < deltas->shown_count; i++) {
        sl_bitset_add(made->slots, sl_handle_slot(deltas->shown[i].actor.bits) % SIEVE_BITS);
    }
    return any;
}

static bool is_laid(const sl_actor_deltas *reports, uint32_t team, const sieve *shown,
                    const sightline_ghost *ghost)
{
    if (sl_bitset_has(shown->slots, sl_handle_slot(ghost->actor.bits) % SIEVE_BITS) &&
        actor_is_visible(reports->visibility, team, ghost->actor)) {
        return true;
    }
    return ((ghost->width | ghost->height) > 1 ||
            sl_bitset_has(shown->patches, patch_hash(ghost->cell.x, ghost->cell.y))) &&
           place_is_visible(reports, team, ghost);
}

/* Both return what they add to the hash. */
static uint64_t drop(const sl_actor_deltas *reports, uint32_t team, sl_team_ghosts *team_ghosts,
                     sightline_deltas *deltas)
{
    sieve shown;
    if (team_ghosts->count == 0 || !make_sieve(deltas, &shown)) {
        return 0;
    }
    sightline_ghost *all = team_ghosts->ghosts.items;
    sightline_ghost *dropped = team_ghosts->dropped.items;
    uint64_t hash = 0;
    size_t count = 0;
    for (size_t i = 0, end = team_ghosts->count; i < end; i++) {
        if (is_laid(reports, team, &shown, &all[i])) {
            hash -= sl_ghost_hash(team, &all[i]);
            dropped[count++] = all[i];
        } else if (count > 0) {
            all[i - count] = all[i];
        }
    }
    deltas->ghosts_dropped = count > 0 ? dropped : NULL;
    deltas->ghosts_dropped_count = count;
    team_ghosts->count -= count;
    return hash;
}

static uint64_t add(const sl_actor_deltas *reports, uint32_t team, sl_team_ghosts *team_ghosts,
                    sightline_deltas *deltas, uint64_t last)
{
    sightline_ghost *added = (sightline_ghost *)team_ghosts->ghosts.items + team_ghosts->count;
    uint64_t hash = 0;
    for (size_t i = 0; i < deltas->hidden_count; i++) {
        sightline_actor handle = deltas->hidden[i].actor;
        const sl_actor_state *actor =
            &reports->visibility->actors->now[sl_handle_slot(handle.bits)];
        sightline_ghost ghost = {
            handle,      actor->id,    last,         actor->position, {actor->x, actor->y},
            actor->team, actor->width, actor->height};
        if ((actor->flags & SL_GHOST) != 0 && actor->x >= 0 &&
            !place_is_visible(reports, team, &ghost)) {
            hash += sl_ghost_hash(team, &ghost);
            deltas->ghosts_added = added;
            added[deltas->ghosts_added_count++] = ghost;
        }
    }
    team_ghosts->count += deltas->ghosts_added_count;
    return hash;
}

typedef struct seance {
    sl_ghosts *ghosts;
    sightline_deltas *deltas;
    uint64_t last;
} seance;

static void publish_team(const seance *work, uint32_t team)
{
    const sl_actor_deltas *reports = work->ghosts->reports;
    sl_memory *memory = reports->visibility->actors->memory;
    sl_team_ghosts *team_ghosts = &work->ghosts->by_team[team];
    sightline_deltas *deltas = &work->deltas[team];
    sl_output_buffer_commit(&team_ghosts->ghosts, memory,
                            team_ghosts->count * sizeof(sightline_ghost));
    sl_output_buffer_commit(&team_ghosts->dropped, memory, 0);
    uint64_t hash = 0;
    if (deltas->cell_count > 0 || deltas->shown_count > 0) {
        hash += drop(reports, team, team_ghosts, deltas);
    }
    if (team_ghosts->growing) {
        hash += add(reports, team, team_ghosts, deltas, work->last);
    }
    ck_pr_add_64(&work->ghosts->hash, hash); /* a relaxed sum: the end of the round orders it */
}

static sightline_status team_job(void *context, sl_job job)
{
    for (uint32_t i = job.range.begin; i < job.range.end; i++) {
        publish_team(context, i);
    }
    return SIGHTLINE_OK;
}

void sl_ghosts_publish(sl_ghosts *ghosts, sl_dispatcher *dispatcher, sightline_deltas *deltas,
                       uint64_t last)
{
    if (ghosts->total > 0) {
        seance work = {ghosts, deltas, last};
        uint32_t teams = team_count(ghosts);
        sl_parallel_for(dispatcher, teams,
                        sl_grain_for(dispatcher, teams, ghosts->total, GHOSTS_PER_JOB), team_job,
                        &work);
        ghosts->total = 0;
    }
}
