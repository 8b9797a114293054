/* The first phase of a step, how it is taken back, and how its actors are published. */
#include "actors/sources.h"
#include "world/world.h"

#include <string.h>

enum { APPLY_NS = 20, PUBLISH_NS = 8, PAGE_NS = 300 };

static void survey_page(sightline_world *world, uint32_t page, sl_findings *findings)
{
    sl_actors *actors = &world->actors;
    sl_sources_expire_page(actors, page, world->step.moment.frame);
    sl_page_changes changes;
    sl_survey_page(actors, page, world->fog.verdicts.suspects, world->crossings, &findings->survey,
                   &changes);
    sl_stale_survey_page(&world->stale, &world->footprints, page, &changes, &findings->load);
}

/* Without followers no page touches another, and each is surveyed while it is in the cache. */
static sightline_status apply_job(void *context, uint32_t job, uint32_t worker)
{
    sightline_world *world = context;
    uint32_t page = world->actors.dirty_pages[job];
    sl_queue_apply_page(&world->queue, &world->actors, page, world->step.moment.last);
    if (world->actors.follower_count == 0) {
        survey_page(world, page, &world->findings[worker]);
    }
    return SIGHTLINE_OK;
}

static sightline_status follow_job(void *context, uint32_t job, uint32_t worker)
{
    (void)worker;
    sl_actors *actors = context;
    sl_sources_follow_page(actors, actors->dirty_pages[job]);
    return SIGHTLINE_OK;
}

static sightline_status survey_job(void *context, uint32_t job, uint32_t worker)
{
    sightline_world *world = context;
    survey_page(world, world->actors.dirty_pages[job], &world->findings[worker]);
    return SIGHTLINE_OK;
}

static void apply_to_actors(sightline_world *world)
{
    sl_actors *actors = &world->actors;
    sl_crew *crew = &world->crew;
    sl_sources_mark_due(actors, world->step.moment.frame);
    sl_actors_list_pages(actors);
    if (actors->dirty_page_count == 0) {
        return;
    }
    uint32_t width =
        sl_min_u32(sl_crew_width(crew, (world->queue.taken + actors->dirty_count) * APPLY_NS +
                                           (uint64_t)actors->dirty_page_count * PAGE_NS),
                   actors->dirty_page_count);
    memset(world->findings, 0, width * sizeof *world->findings);
    sl_crew_run(crew, width, actors->dirty_page_count, apply_job, world);
    if (actors->follower_count > 0) {
        sl_crew_run(crew, width, actors->dirty_page_count, follow_job, actors);
        sl_actors_list_pages(actors);
        sl_crew_run(crew, width, actors->dirty_page_count, survey_job, world);
    }
    for (uint32_t i = 0; i < width; i++) {
        sl_survey_add(&world->step.survey, &world->findings[i].survey);
        sl_load_add(&world->stale.load, &world->findings[i].load);
    }
    actors->dirty_count = world->step.survey.dirty;
    actors->ghostly |= world->step.survey.ghosts;
    actors->soonest = sl_sooner(actors->soonest, world->step.survey.soonest);
}

static void cross(sightline_world *world, sl_crew *crew, bool back)
{
    size_t total = world->step.survey.crossings;
    sl_places_cross(&world->places, crew, &world->actors, world->crossings, total, back);
    sl_places_cross(&world->large_places, crew, &world->actors, world->crossings, total, back);
}

static void cross_on_errand(void *context)
{
    sightline_world *world = context;
    cross(world, &world->crossing.crew, false);
}

static sightline_status update_places(sightline_world *world)
{
    const sl_survey *survey = &world->step.survey;
    if (survey->crossings == 0) {
        return SIGHTLINE_OK;
    }
    if (survey->large || world->large_places.heads) {
        SL_TRY(sl_places_reserve(&world->large_places, &world->actors));
    }
    world->step.crossed = true;
    /* Only the search around an edit reads the places before the look phase is over. */
    if (world->taken.edits.count > 0 || survey->blockers) {
        cross(world, &world->crew, false);
    } else {
        sl_crew_send(&world->crew, &world->crossing, (uint64_t)survey->crossings * SL_CROSSING_NS,
                     cross_on_errand, world);
    }
    return SIGHTLINE_OK;
}

static sightline_status edit(sightline_world *world, const sl_edit *wanted)
{
    bool changed = false;
    SL_TRY(sl_terrain_edit(world->terrain, wanted, &changed));
    return sl_list_append(&world->applied, &world->memory, wanted, changed ? 1 : 0, sizeof *wanted);
}

static sightline_status edit_for_body(sightline_world *world, const sl_state *actor,
                                      sl_edit_kind kind)
{
    return sl_is_blocking(actor)
               ? edit(world, &(sl_edit){sl_body(actor, &world->actors.grid), kind, 0})
               : SIGHTLINE_OK;
}

static sightline_status apply_to_terrain(sightline_world *world)
{
    const sl_edit *edits = world->taken.edits.items;
    for (size_t i = 0; i < world->taken.edits.count; i++) {
        SL_TRY(edit(world, &edits[i]));
    }
    const sl_actors *actors = &world->actors;
    for (uint32_t i = 0; world->step.survey.blockers && i < actors->dirty_page_count; i++) {
        uint32_t page = actors->dirty_pages[i];
        sl_scan scan = sl_scan_page(actors->dirty, page);
        for (uint32_t slot = 0; actors->pages[page].blockers && sl_scan_next(&scan, &slot);) {
            if (sl_blocking_differs(&actors->now[slot], &actors->next[slot])) {
                SL_TRY(edit_for_body(world, &actors->now[slot], SL_EDIT_UNBLOCK));
                SL_TRY(edit_for_body(world, &actors->next[slot], SL_EDIT_BLOCK));
            }
        }
    }
    return SIGHTLINE_OK;
}

/* A sense that goes with sight is first stamped when there is an actor for it to find. */
static sightline_status raise_demand(sightline_world *world)
{
    sl_demand *demand = &world->footprints.demand;
    sl_demand_add(demand, &world->stale.load.demand);
    uint32_t columns = demand->columns;
    for (uint32_t i = 0; i < SIGHTLINE_MAX_SENSES; i++) {
        const sightline_sense *sense = &world->options.senses[i];
        if (sense->with_sight && (sense->finds & world->step.survey.kinds) != 0) {
            demand->columns |= 1U << i;
            demand->senses |= 1U << i;
        }
    }
    if (demand->columns != columns) {
        SL_TRY(sl_footprints_reserve(&world->footprints));
        sl_stale_mark_all(&world->stale, &world->footprints);
    }
    return SIGHTLINE_OK;
}

sightline_status sl_world_apply(sightline_world *world)
{
    world->step.demand_before = world->footprints.demand;
    apply_to_actors(world);
    SL_TRY(update_places(world));
    SL_TRY(apply_to_terrain(world));
    SL_TRY(raise_demand(world));
    return sl_stale_mark_edited(&world->stale, &world->footprints, &world->places, &world->crew,
                                world->applied.items, world->applied.count);
}

void sl_world_unapply(sightline_world *world)
{
    sl_footprints *store = &world->footprints;
    uint32_t new_columns = store->demand.columns & ~world->step.demand_before.columns;
    for (uint32_t slot = 0; new_columns != 0 && slot < world->actors.slots; slot++) {
        sl_footprints_forget(store, slot, new_columns);
    }
    store->demand = world->step.demand_before;
    sl_terrain_undo(world->terrain);
    sl_crew_await(&world->crew, &world->crossing);
    if (world->step.crossed) {
        cross(world, &world->crew, true);
    }
    sl_sources_revive(&world->actors);
    sl_actors_distrust_briefs(&world->actors);
}

static sightline_status publish_job(void *context, uint32_t job, uint32_t worker)
{
    (void)worker;
    sl_actors *actors = context;
    sl_actors_publish_page(actors, actors->dirty_pages[job]);
    return SIGHTLINE_OK;
}

static void bury_page(sightline_world *world, uint32_t page)
{
    sl_actors *actors = &world->actors;
    sl_scan scan = sl_scan_page(actors->dirty, page);
    for (uint32_t slot = 0; sl_scan_next(&scan, &slot);) {
        if ((actors->next[slot].flags & SL_ALIVE) == 0) {
            sl_footprints_forget(&world->footprints, slot, world->footprints.demand.columns);
            sl_actors_bury(actors, slot);
            sl_registry_free(&world->registry, slot);
        }
    }
}

void sl_world_publish_actors(sightline_world *world)
{
    sl_actors *actors = &world->actors;
    sl_crew_run(&world->crew,
                sl_crew_width(&world->crew, (uint64_t)actors->dirty_count * PUBLISH_NS),
                actors->dirty_page_count, publish_job, actors);
    for (uint32_t i = 0; i < actors->dirty_page_count; i++) {
        if (actors->pages[actors->dirty_pages[i]].deaths) {
            bury_page(world, actors->dirty_pages[i]);
        }
    }
    actors->hash += world->step.survey.hash;
    actors->actor_count += (uint32_t)world->step.survey.actors_gained;
    actors->source_count += (uint32_t)world->step.survey.sources_gained;
    sl_actors_settle(actors);
    world->footprints.weight += world->stale.load.weight_gained;
    sl_footprints_narrow(&world->footprints, world->stale.load.reach_lost);
}
