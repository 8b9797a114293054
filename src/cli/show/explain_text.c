#include "cli/show/explain_text.h"

#include "cli/show/game_queries.h"
#include "platform/intrinsics.h"

#include <inttypes.h>

static void print_target(const explained_target *target)
{
    const game_state *game = target->game;
    const sightline_actor_options *actor = &target->options;
    label_text name = label_printable(id_map_label(&game->actors, actor->id));
    printf("Frame %" PRId64 ": team %s %s actor %s.\n", game->frame,
           label_printable(game_team_label(game, target->team)).text,
           target->why.visible ? "sees" : "does not see", name.text);
    printf("Actor %s is of team %s, ", name.text,
           label_printable(game_team_label(game, actor->team)).text);
    sightline_ground ground = {0};
    if (sightline_terrain_get(game->world, actor->cell, &ground) != SIGHTLINE_OK) {
        printf("off the map at x=%g y=%g.\n", actor->position.x + game->position_shift.x,
               actor->position.y + game->position_shift.y);
        return;
    }
    printf("at (%d, %d), height %u", actor->cell.x, actor->cell.y, ground.height);
    if (actor->width > 1 || actor->height > 1) {
        sightline_rect body = occupied_cells(game, actor->cell, actor->width, actor->height);
        printf(", and covers (%d, %d) to (%d, %d)", body.x0, body.y0, body.x1, body.y1);
    }
    printf(".\n");
}

static void print_who_sees(const explained_target *target)
{
    const sightline_viewer_line *viewer = &target->why.nearest;
    if ((target->why.covering & senses_finding(target, SIGHTLINE_EFFECT_SEE) &
         1U << SIGHTLINE_SENSE_SIGHT) == 0) {
        printf("The sense %s finds it.\n", sense_name(target->game, viewer->sense).text);
    } else if (viewer->source.bits == 0) {
        printf("It is in the footprint of an actor whose sight the team has.\n");
    } else {
        printf("It is in the footprint of a reveal, or of another source of sight.\n");
    }
}

static void print_rule_of_sight(const explained_target *target)
{
    static const char *const sentences[] = {
        [SIGHTLINE_RULE_OWN] = "A team sees its own actors.",
        [SIGHTLINE_RULE_SHARED] =
            "Its team shares its sight with this one, which shows it wherever it is.",
        [SIGHTLINE_RULE_ALWAYS_VISIBLE] = "It is always visible.",
        [SIGHTLINE_RULE_SPECTATOR] = "The whole map is revealed to the team.",
        [SIGHTLINE_RULE_PASSENGER] = "It is a passenger, and passengers are not seen.",
        [SIGHTLINE_RULE_OFF_MAP] = "Nothing off the map is seen.",
        [SIGHTLINE_RULE_KIND] = "Sight does not find actors of its kinds, wherever they are."};
    sightline_rule rule = target->why.rule_of_sight;
    if (rule == SIGHTLINE_RULE_SEEN) {
        print_who_sees(target);
    } else if (rule == SIGHTLINE_RULE_STEALTH) {
        printf("It has stealth, and %s.\n",
               target->why.covering & senses_finding(target, SIGHTLINE_EFFECT_DETECT)
                   ? "no cell of it is both seen and detected"
                   : "no detector reaches it");
    } else if (rule >= SIGHTLINE_RULE_BLOCKED) {
        printf("No sight that the team has reaches it.%s\n",
               target->options.stealth ? " It has stealth, so a detector must reach it too." : "");
    } else {
        printf("%s\n", sentences[rule]);
    }
}

/* Prints the override or the timer that decides, if there is one. */
static void print_deciding_rule(const sightline_explanation *why, const target_history *history)
{
    const char *start =
        why->visible == (why->rule_of_sight <= SIGHTLINE_RULE_SEEN) ? "Also," : "But";
    switch (why->rule) {
    case SIGHTLINE_RULE_OVERRIDE_SHOW:
        printf("%s an override shows it to the team.\n", start);
        return;
    case SIGHTLINE_RULE_OVERRIDE_HIDE:
        printf("%s an override hides it from the team.\n", start);
        return;
    case SIGHTLINE_RULE_HIDE_DELAY:
        printf("But its hide delay keeps it visible");
        if (history->was_in_sight) {
            printf(": it was last in sight in frame %" PRId64, history->last_in_sight);
        }
        break;
    case SIGHTLINE_RULE_REVEALED:
        printf("But it was revealed to the team, or to one that shares with it, for a time");
        break;
    default: return;
    }
    printf(". Steps left: %u.\n", why->frames_left);
}

/* Prints what the team still knows of a hidden target: a contact, the last sighting, and ghosts. */
static void print_what_is_known(const explained_target *target, const target_history *history)
{
    const game_state *game = target->game;
    const sightline_explanation *why = &target->why;
    if (why->contact) {
        printf("It is a contact: the team senses that something is there.\n");
    }
    for (uint32_t rest = why->jammers; rest != 0 && !why->contact; rest &= rest - 1) {
        uint32_t jams = game->settings.world.senses[sl_lowest_bit(rest)].jams;
        uint32_t stopped = why->jammed & (jams != 0 ? jams : UINT32_MAX);
        if (stopped != 0) {
            printf("It is no contact: its team's %s hides it from %s.\n",
                   sense_name(game, sl_lowest_bit(rest)).text,
                   sense_name(game, sl_lowest_bit(stopped)).text);
        }
    }
    if (history->delay_ended_by != NULL) {
        printf("Its hide delay does not hold it, because it %s in frame %" PRId64 ".\n",
               history->delay_ended_by, history->delay_ended);
    }
    if (history->was_visible) {
        printf("The team last saw it in frame %" PRId64 ".\n", history->last_visible);
    }
    print_ghosts(game, target->team, id_map_label(&game->actors, target->options.id));
}

const sightline_ghost *next_ghost(const game_state *game, uint32_t team, label id,
                                  const sightline_ghost *previous)
{
    const sightline_ghost *ghosts = NULL;
    size_t count = 0;
    (void)sightline_team_ghosts(game->world, team, &ghosts, &count);
    for (size_t i = previous != NULL ? (size_t)(previous - ghosts) + 1 : 0; i < count; i++) {
        if (label_compare(id_map_label(&game->actors, ghosts[i].id), id) == 0) {
            return &ghosts[i];
        }
    }
    return NULL;
}

void print_ghosts(const game_state *game, uint32_t team, label id)
{
    for (const sightline_ghost *ghost = NULL;
         (ghost = next_ghost(game, team, id, ghost)) != NULL;) {
        printf("The team keeps a ghost of it at (%d, %d).\n", ghost->cell.x, ghost->cell.y);
    }
}

bool print_explanation(const explained_target *target, const target_history *history,
                       cli_error *error)
{
    print_target(target);
    print_rule_of_sight(target);
    print_deciding_rule(&target->why, history);
    if (!target->why.visible) {
        print_what_is_known(target, history);
    }
    bool has_lines = target->options.cell.x >= 0 && !target->options.passenger &&
                     target->why.rule_of_sight != SIGHTLINE_RULE_OWN;
    return !has_lines || print_viewers(target, error);
}
