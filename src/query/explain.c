#include "query/explain.h"

#include "query/viewer_lines.h"

static bool is_member(sl_teams teams, uint32_t team)
{
    return team != SIGHTLINE_TEAM_NONE && sl_teams_has(&teams, team);
}

/* Returns the senses that may cover some cell, and find any of these kinds. */
static uint32_t senses_finding(const sl_rules *rules, uint32_t kinds)
{
    uint32_t found = 0;
    for (uint32_t sense = 0; sense < SIGHTLINE_MAX_SENSES; sense++) {
        found |= (uint32_t)((rules->senses[sense].finds & kinds) != 0) << sense;
    }
    return found & (1U << SIGHTLINE_SENSE_SIGHT | rules->footprints->senses | rules->with_sight);
}

/* Returns those of `senses` with which the team covers any of these cells. */
static uint32_t senses_covering(const sl_rules *rules, uint32_t senses, uint32_t team,
                                sightline_rect cells)
{
    uint32_t found = 0;
    for (; senses != 0; senses &= senses - 1) {
        if (is_member(sl_rules_covering(rules, sl_lowest_bit(senses), cells), team)) {
            found |= senses & -senses;
        }
    }
    return found;
}

/* Fills in the masks of senses. Returns whether some cell of the body is both seen and detected. */
static bool examine_body(const sl_rules *rules, uint32_t team, const sl_actor_state *actor,
                         sightline_explanation *result)
{
    const uint32_t *with_effect = rules->with_effect;
    sightline_rect body = sl_body_rect(actor, &rules->grid);
    uint32_t senses = senses_finding(rules, actor->kinds);
    uint32_t jammers = senses & with_effect[SIGHTLINE_EFFECT_JAM];
    result->covering = senses_covering(rules, senses & ~jammers, team, body);
    result->jammers = senses_covering(rules, jammers, actor->team, body);
    if (result->jammers == 0 && (actor->flags & SL_STEALTH) == 0) {
        return false;
    }
    bool detected = false;
    uint32_t unjammed = 0;
    for (int32_t y = body.y0; y <= body.y1; y++) {
        for (int32_t x = body.x0; x <= body.x1; x++) {
            sightline_rect cell = {x, y, x, y};
            uint32_t here = senses_covering(rules, result->covering, team, cell);
            detected |= (here & with_effect[SIGHTLINE_EFFECT_SEE]) != 0 &&
                        (here & with_effect[SIGHTLINE_EFFECT_DETECT]) != 0;
            uint32_t rest = senses_covering(rules, result->jammers, actor->team, cell);
            for (; rest != 0; rest &= rest - 1) {
                here &= ~sl_senses_jammed_by(&rules->senses[sl_lowest_bit(rest)]);
            }
            unjammed |= here;
        }
    }
    result->jammed = result->covering & with_effect[SIGHTLINE_EFFECT_CONTACT] & ~unjammed;
    return detected;
}

/* Returns the rule for an actor that only a viewer can show, and fills in the nearest viewer. */
static sightline_rule rule_of_viewers(const sl_scene *scene, uint32_t team, uint32_t slot,
                                      bool hidden_by_stealth, sightline_explanation *result)
{
    uint32_t seers = senses_finding(scene->rules, scene->columns.hot[slot].kinds) &
                     scene->rules->with_effect[SIGHTLINE_EFFECT_SEE];
    if (seers == 0) {
        return SIGHTLINE_RULE_KIND;
    }
    sl_line_query query = sl_line_query_for(scene, team, slot);
    result->has_viewer =
        sl_find_nearest_viewer(&query, seers, (result->covering & seers) != 0, &result->nearest);
    if (!result->has_viewer) {
        return SIGHTLINE_RULE_NO_VIEWER;
    }
    switch (result->nearest.line.obstacle) {
    case SIGHTLINE_OBSTACLE_NONE:
        return hidden_by_stealth ? SIGHTLINE_RULE_STEALTH : SIGHTLINE_RULE_SEEN;
    case SIGHTLINE_OBSTACLE_RANGE: return SIGHTLINE_RULE_OUT_OF_RANGE;
    default: return SIGHTLINE_RULE_BLOCKED;
    }
}

static sightline_rule rule_of_sight(const sl_scene *scene, uint32_t team, uint32_t slot,
                                    sightline_explanation *result)
{
    const sl_sharing *sharing = scene->rules->sharing;
    sl_actor_state actor = sl_actor_at(&scene->columns, slot);
    bool passenger = (actor.flags & SL_PASSENGER) != 0;
    bool detected = !passenger && actor.x >= 0 && examine_body(scene->rules, team, &actor, result);
    if (actor.team == team) {
        return SIGHTLINE_RULE_OWN;
    }
    if (is_member(sharing->by_team[team].takes_from, actor.team)) {
        return SIGHTLINE_RULE_SHARED;
    }
    if (passenger) {
        return SIGHTLINE_RULE_PASSENGER;
    }
    if (actor.flags & SL_ALWAYS_VISIBLE) {
        return SIGHTLINE_RULE_ALWAYS_VISIBLE;
    }
    if (actor.x < 0) {
        return SIGHTLINE_RULE_OFF_MAP;
    }
    if (is_member(sharing->spectators, team)) {
        return SIGHTLINE_RULE_SPECTATOR;
    }
    return rule_of_viewers(scene, team, slot, (actor.flags & SL_STEALTH) != 0 && !detected, result);
}

/* Lets overrides and timers replace the rule of sight. */
static void apply_holds(const sl_holds *holds, uint64_t frame, uint32_t team, uint32_t slot,
                        sightline_explanation *result)
{
    uint64_t delay_end = sl_holds_end(holds, slot, team, SL_HOLD_HIDE_DELAY);
    uint64_t reveal_end = sl_holds_end(holds, slot, team, SL_HOLD_REVEAL);
    uint64_t end = delay_end > reveal_end ? delay_end : reveal_end;
    if (sl_holds_end(holds, slot, team, SL_HOLD_SHOW) != 0) {
        result->rule = SIGHTLINE_RULE_OVERRIDE_SHOW;
    } else if (sl_holds_end(holds, slot, team, SL_HOLD_HIDE) != 0) {
        result->rule = SIGHTLINE_RULE_OVERRIDE_HIDE;
    } else if (result->rule > SIGHTLINE_RULE_SEEN && end > frame) {
        result->rule = delay_end > frame ? SIGHTLINE_RULE_HIDE_DELAY : SIGHTLINE_RULE_REVEALED;
        result->frames_left = (uint32_t)(end - frame - 1);
    }
}

sightline_explanation sl_explain(const sl_scene *scene, const sl_holds *holds, uint32_t team,
                                 uint32_t slot)
{
    sightline_explanation result = {
        .visible = is_member(sl_teams_load(scene->seen, scene->team_words, slot), team),
        .contact = scene->contact &&
                   is_member(sl_teams_load(scene->contact, scene->team_words, slot), team)};
    result.rule_of_sight = rule_of_sight(scene, team, slot, &result);
    result.rule = result.rule_of_sight;
    apply_holds(holds, scene->frame, team, slot, &result);
    return result;
}
