#include "cli/bench/match_rules.h"

#include "cli/common/array.h"
#include "cli/common/random.h"

/* A share is a number of actors in every SHARE_SCALE. */
enum { SHARE_SCALE = 10000, DEATH_SHARE = 5, BUILDING_SIDE = 3 };

static const struct {
    uint8_t trait;
    uint32_t share_of_buildings, share_of_units;
    uint32_t sense;
    double radius; /* The radius is in cells. With 0, the trait has no source. */
} TRAITS[] = {{TRAIT_AIRCRAFT, 0, 500, 0, 0},
              {TRAIT_CLOAKED, 0, 300, 0, 0},
              {TRAIT_DETECTOR, 0, 200, SIGHTLINE_SENSE_DETECT, 10},
              {TRAIT_MOBILE_RADAR, 0, 25, SIGHTLINE_SENSE_RADAR, 40},
              {TRAIT_RADAR_TOWER, 200, 0, SIGHTLINE_SENSE_RADAR, 60},
              {TRAIT_JAMMER, 25, 25, SIGHTLINE_SENSE_JAMMER, 16}};

void match_choose_traits(workload *load)
{
    for (uint32_t i = 0; i < load->scene.units; i++) {
        workload_unit *unit = &load->units[i];
        for (size_t row = 0; row < COUNT_OF(TRAITS); row++) {
            uint32_t share = unit->traits & TRAIT_BUILDING ? TRAITS[row].share_of_buildings
                                                           : TRAITS[row].share_of_units;
            if (random_below(&load->random, SHARE_SCALE) < share) {
                unit->traits |= TRAITS[row].trait;
            }
        }
    }
}

void match_choose_deaths(workload *load)
{
    /* Fractions carry over, so 200 actors have one death in ten frames. */
    uint64_t each = (uint64_t)load->scene.units * DEATH_SHARE;
    uint64_t wanted = each * load->frame / SHARE_SCALE - each * (load->frame - 1) / SHARE_SCALE;
    load->replaced_count = 0;
    for (uint32_t i = 0; load->replaced_count < wanted; i++) {
        if (random_below(&load->random, load->scene.units - i) < wanted - load->replaced_count) {
            load->replaced[load->replaced_count++] = i;
            load->units[i].deaths++;
        }
    }
}

static sightline_sense range_sense(sightline_effect effect, uint32_t finds)
{
    return (sightline_sense){
        .effect = effect, .model = SIGHTLINE_MODEL_RANGE, .finds = finds, .coarseness = 0};
}

/* The senses are spelt out, so that the benchmark does not change with the library's defaults. */
void match_define_senses(sightline_world_options *options)
{
    const uint32_t above_water = SIGHTLINE_KIND_GROUND | SIGHTLINE_KIND_AIR;
    sightline_sense *senses = options->senses;
    senses[SIGHTLINE_SENSE_DETECT] = range_sense(SIGHTLINE_EFFECT_DETECT, SIGHTLINE_KIND_ALL);
    senses[SIGHTLINE_SENSE_RADAR] = range_sense(SIGHTLINE_EFFECT_CONTACT, above_water);
    senses[SIGHTLINE_SENSE_JAMMER] = range_sense(SIGHTLINE_EFFECT_JAM, above_water);
    senses[SIGHTLINE_SENSE_AIR] = range_sense(SIGHTLINE_EFFECT_SEE, SIGHTLINE_KIND_AIR);
    senses[SIGHTLINE_SENSE_AIR].with_sight = true;
}

uint32_t scene_alliance(const bench_scene *scene, uint32_t team)
{
    return scene->workload == WORKLOAD_MATCH ? 2 * team / scene->world.teams : team;
}

sightline_status match_form_alliances(sightline_world *world, const bench_scene *scene)
{
    sightline_status status = SIGHTLINE_OK;
    for (uint32_t from = 0; from < scene->world.teams; from++) {
        for (uint32_t to = 0; to < scene->world.teams && status == SIGHTLINE_OK; to++) {
            if (from != to && scene_alliance(scene, from) == scene_alliance(scene, to)) {
                status = sightline_team_share(world, from, to, true);
            }
        }
    }
    return status;
}

void match_apply_traits(uint32_t traits, sightline_actor_options *options)
{
    if (traits & TRAIT_BUILDING) {
        options->width = BUILDING_SIDE;
        options->height = BUILDING_SIDE;
        options->ghost = true;
    }
    if (traits & TRAIT_AIRCRAFT) {
        options->flying = true;
        options->kinds = SIGHTLINE_KIND_AIR;
    }
    options->stealth = traits & TRAIT_CLOAKED;
}

sightline_status match_add_sources(sightline_world *world, sightline_actor actor, uint32_t traits,
                                   double cell_size)
{
    sightline_status status = SIGHTLINE_OK;
    for (size_t row = 0; row < COUNT_OF(TRAITS) && status == SIGHTLINE_OK; row++) {
        if (traits & TRAITS[row].trait && TRAITS[row].radius > 0) {
            sightline_source_options options = sightline_source_defaults();
            options.sense = TRAITS[row].sense;
            options.follow = actor;
            options.radius = TRAITS[row].radius * cell_size;
            status = sightline_source_add(world, &options, NULL);
        }
    }
    return status;
}
