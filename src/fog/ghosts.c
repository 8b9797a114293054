#include "fog/ghosts.h"

enum { GHOST_NS = 10 };

static uint32_t team_count(const sl_ghosts *ghosts)
{
    return ghosts->reports->verdicts->rules->counters->teams;
}

void sl_ghosts_destroy(sl_ghosts *ghosts)
{
    sl_memory *memory = ghosts->reports->verdicts->actors->memory;
    for (uint32_t team = 0; ghosts->haunts && team < team_count(ghosts); team++) {
        sl_outbox_destroy(&ghosts->haunts[team].ghosts, memory);
        sl_outbox_destroy(&ghosts->haunts[team].dropped, memory);
    }
    sl_release(memory, ghosts->haunts);
}

sightline_status sl_ghosts_plan(sl_ghosts *ghosts)
{
    sl_memory *memory = ghosts->reports->verdicts->actors->memory;
    ghosts->total = 0;
    for (uint32_t team = 0; team < team_count(ghosts); team++) {
        sl_haunt *haunt = &ghosts->haunts[team];
        size_t more = sl_reports_total(ghosts->reports, team, SL_LIST_HAUNTING);
        haunt->growing = more > 0;
        if (haunt->count + more > 0) {
            ghosts->total += haunt->count + more;
            SL_TRY(sl_outbox_reserve(&haunt->ghosts, memory, haunt->count + more,
                                     sizeof(sightline_ghost)));
            SL_TRY(
                sl_outbox_reserve(&haunt->dropped, memory, haunt->count, sizeof(sightline_ghost)));
        }
    }
    return SIGHTLINE_OK;
}

uint64_t sl_ghost_hash(uint32_t team, const sightline_ghost *ghost)
{
    uint64_t place = (uint64_t)team << 32 | (uint64_t)ghost->cell.y << 16 | (uint64_t)ghost->cell.x;
    return sl_mix(sl_mix(ghost->id, ghost->frame), place);
}

static bool place_is_visible(const sl_reports *reports, uint32_t team, const sightline_ghost *ghost)
{
    sl_state body = {.x = (int16_t)ghost->cell.x,
                     .y = (int16_t)ghost->cell.y,
                     .width = (uint8_t)ghost->width,
                     .height = (uint8_t)ghost->height};
    return sl_cells_any_visible(reports->cells, team,
                                sl_body(&body, &reports->verdicts->rules->grid));
}

static bool actor_is_visible(const sl_verdicts *verdicts, uint32_t team, sightline_actor actor)
{
    uint32_t slot = sl_handle_slot(actor.bits);
    return sl_bitset_has(&verdicts->seen.now[(size_t)slot * verdicts->words], team) &&
           verdicts->actors->next[slot].generation == sl_handle_generation(actor.bits);
}

/* Both return what they add to the hash. */
static uint64_t drop(const sl_reports *reports, uint32_t team, sl_haunt *haunt,
                     sightline_deltas *deltas)
{
    sightline_ghost *all = haunt->ghosts.items;
    sightline_ghost *dropped = haunt->dropped.items;
    uint64_t hash = 0;
    size_t kept = 0;
    for (size_t i = 0; i < haunt->count; i++) {
        if (actor_is_visible(reports->verdicts, team, all[i].actor) ||
            place_is_visible(reports, team, &all[i])) {
            hash -= sl_ghost_hash(team, &all[i]);
            deltas->ghosts_dropped = dropped;
            dropped[deltas->ghosts_dropped_count++] = all[i];
        } else {
            all[kept++] = all[i];
        }
    }
    haunt->count = kept;
    return hash;
}

static uint64_t add(const sl_reports *reports, uint32_t team, sl_haunt *haunt,
                    sightline_deltas *deltas, uint64_t last)
{
    sightline_ghost *added = (sightline_ghost *)haunt->ghosts.items + haunt->count;
    uint64_t hash = 0;
    for (size_t i = 0; i < deltas->hidden_count; i++) {
        sightline_actor handle = deltas->hidden[i].actor;
        const sl_state *actor = &reports->verdicts->actors->now[sl_handle_slot(handle.bits)];
        sightline_ghost ghost = {
            handle,       actor->id,     last, actor->position, {actor->x, actor->y}, actor->team,
            actor->width, actor->height, 0};
        if ((actor->flags & SL_GHOST) != 0 && actor->x >= 0 &&
            !place_is_visible(reports, team, &ghost)) {
            hash += sl_ghost_hash(team, &ghost);
            deltas->ghosts_added = added;
            added[deltas->ghosts_added_count++] = ghost;
        }
    }
    haunt->count += deltas->ghosts_added_count;
    return hash;
}

typedef struct seance {
    sl_ghosts *ghosts;
    sightline_deltas *deltas;
    uint64_t last;
} seance;

static sightline_status team_job(void *context, uint32_t team, uint32_t worker)
{
    (void)worker;
    const seance *work = context;
    const sl_reports *reports = work->ghosts->reports;
    sl_memory *memory = reports->verdicts->actors->memory;
    sl_haunt *haunt = &work->ghosts->haunts[team];
    sightline_deltas *deltas = &work->deltas[team];
    sl_outbox_open(&haunt->ghosts, memory, haunt->count * sizeof(sightline_ghost));
    sl_outbox_open(&haunt->dropped, memory, 0);
    uint64_t hash = 0;
    if (deltas->cell_count > 0 || deltas->shown_count > 0) {
        hash += drop(reports, team, haunt, deltas);
    }
    if (haunt->growing) {
        hash += add(reports, team, haunt, deltas, work->last);
    }
    ck_pr_add_64(&work->ghosts->hash, hash); /* a relaxed sum: the end of the round orders it */
    return SIGHTLINE_OK;
}

void sl_ghosts_publish(sl_ghosts *ghosts, sl_crew *crew, sightline_deltas *deltas, uint64_t last)
{
    if (ghosts->total > 0) {
        seance work = {ghosts, deltas, last};
        sl_crew_run(crew, sl_crew_width(crew, ghosts->total * GHOST_NS), team_count(ghosts),
                    team_job, &work);
        ghosts->total = 0;
    }
}
