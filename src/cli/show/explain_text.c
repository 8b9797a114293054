#include "cli/show/explain_text.h"

#include "cli/show/game_queries.h"
#include "cli/show/viewers.h"
#include "platform/intrinsics.h"

#include <inttypes.h>
#include <stdlib.h>

static label_text first_sense(const evidence *facts, uint32_t senses)
{
    return sense_name(facts->game, sl_lowest_bit(senses));
}

static uint32_t covering_with(const evidence *facts, sightline_effect effect)
{
    return facts->covering & senses_with(facts->game, effect);
}

static void print_target(const evidence *facts)
{
    const game_state *game = facts->game;
    const sightline_actor_options *target = &facts->target;
    label_text name = label_printable(id_map_label(&game->actors, target->id));
    printf("Actor %s is of team %s, ", name.text,
           label_printable(game_team_label(game, target->team)).text);
    sightline_ground ground = {0};
    if (sightline_terrain_get(game->world, target->cell, &ground) != SIGHTLINE_OK) {
        printf("off the map at x=%g y=%g.\n", target->position.x, target->position.y);
        return;
    }
    printf("at (%d, %d), height %u", target->cell.x, target->cell.y, ground.height);
    if (target->width > 1 || target->height > 1) {
        printf(", and covers (%d, %d) to (%d, %d)", facts->covered.x0, facts->covered.y0,
               facts->covered.x1, facts->covered.y1);
    }
    printf(".\n");
}

static void print_why_in_sight(const evidence *facts, bool has_viewer)
{
    uint32_t seeing = covering_with(facts, SIGHTLINE_EFFECT_SEE);
    if (facts->own) {
        printf("A team always sees its own actors.\n");
    } else if (facts->shared) {
        printf("Its team shares its sight with this one, which shows it wherever it is.\n");
    } else if (facts->target.always_visible) {
        printf("It is always visible.\n");
    } else if (facts->spectator) {
        printf("The whole map is revealed to the team.\n");
    } else if (!(seeing & 1U)) {
        printf("The sense %s finds it.\n", first_sense(facts, seeing).text);
    } else if (has_viewer) {
        printf("It is in the footprint of an actor whose sight the team has.\n");
    } else {
        printf("It is in the footprint of a reveal, or of another source of sight.\n");
    }
}

static void print_why_out_of_sight(const evidence *facts)
{
    const sightline_actor_options *target = &facts->target;
    if (target->passenger) {
        printf("It is a passenger, and passengers are not seen.\n");
    } else if (target->cell.x < 0) {
        printf("Nothing off the map is seen.\n");
    } else if (covering_with(facts, SIGHTLINE_EFFECT_SEE) != 0) {
        printf("It has stealth, and %s.\n", covering_with(facts, SIGHTLINE_EFFECT_DETECT) != 0
                                                ? "no cell of it is both seen and detected"
                                                : "no detector reaches it");
    } else if (!(facts->finding & 1U)) {
        printf("Sight does not find actors of its kinds, wherever they are.\n");
    } else {
        printf("No sight that the team has reaches it.%s\n",
               target->stealth ? " It has stealth, so a detector must reach it too." : "");
    }
}

/* Whether a sense could find it that the evidence cannot speak for. */
static bool has_unknown_sense(const evidence *facts)
{
    for (uint32_t sense = 0; sense < SIGHTLINE_MAX_SENSES; sense++) {
        const sightline_sense *each = &facts->game->settings.world.senses[sense];
        if (each->with_sight && facts->finding >> sense & 1) {
            return true;
        }
    }
    return false;
}

static void print_hold(const evidence *facts, const history *past)
{
    if (past->was_in_sight && sightline_world_frame(facts->game->world) <= past->delayed_until) {
        printf("But its hide delay holds it: it was last in sight in frame %" PRId64 ".\n",
               past->last_in_sight);
    } else if (has_unknown_sense(facts)) {
        printf("But it was revealed to the team for a time, or a sense that comes with sight "
               "finds it.\n");
    } else {
        printf("But it was revealed to the team for a time, which holds it.\n");
    }
}

static void print_what_is_known(const evidence *facts, const history *past)
{
    uint32_t sensing = covering_with(facts, SIGHTLINE_EFFECT_CONTACT);
    if (facts->contact) {
        printf("It is a contact: the team senses that something is there.\n");
    } else if (sensing != 0 && facts->jamming != 0 && !facts->target.passenger) {
        printf("It is no contact: its team's %s hides it from %s.\n",
               first_sense(facts, facts->jamming).text, first_sense(facts, sensing).text);
    }
    if (past->was_visible) {
        printf("The team last saw it in frame %" PRId64 ".\n", past->last_visible);
    }
    print_ghosts(facts->game, facts->team, id_map_label(&facts->game->actors, facts->target.id));
}

void print_ghosts(const game_state *game, uint32_t team, label id)
{
    const sightline_ghost *ghosts = NULL;
    size_t count = 0;
    (void)sightline_team_ghosts(game->world, team, &ghosts, &count);
    for (size_t i = 0; i < count; i++) {
        if (label_compare(id_map_label(&game->actors, ghosts[i].id), id) == 0) {
            printf("The team keeps a ghost of it at (%d, %d).\n", ghosts[i].cell.x,
                   ghosts[i].cell.y);
        }
    }
}

bool print_account(const evidence *facts, const history *past, cli_error *error)
{
    const game_state *game = facts->game;
    bool can_be_looked_at = facts->target.cell.x >= 0 && !facts->target.passenger && !facts->own;
    size_t count = 0;
    witness *all = can_be_looked_at ? evidence_witnesses(facts, &count, error) : NULL;
    if (can_be_looked_at && all == NULL) {
        return false;
    }
    printf("Frame %" PRId64 ": team %s %s actor %s.\n", game->frame,
           label_printable(game_team_label(game, facts->team)).text,
           facts->visible ? "sees" : "does not see",
           label_printable(id_map_label(&game->actors, facts->target.id)).text);
    print_target(facts);

    if (evidence_in_sight(facts)) {
        print_why_in_sight(facts, count > 0 && all[0].line.obstacle == SIGHTLINE_OBSTACLE_NONE);
    } else {
        print_why_out_of_sight(facts);
        if (facts->visible) {
            print_hold(facts, past);
        } else {
            print_what_is_known(facts, past);
        }
    }
    if (can_be_looked_at) {
        print_viewers(facts, all, count);
        print_other_senses(facts);
    }
    free(all);
    return true;
}
