/* `explain`: plays up to a frame, and says why a team does or does not see an actor. */
#include "cli/common/array.h"
#include "cli/common/numbers.h"
#include "cli/playback/playback.h"
#include "cli/show/explain_text.h"
#include "cli/show/game_queries.h"
#include "cli/subcommands.h"

#include <inttypes.h>

static const char usage[] =
    "Usage: sightline explain SCENARIO --team TEAM --actor ID [--frame N] [FLAGS]\n"
    "       sightline explain --trace UNITS.csv --team TEAM --actor ID [--frame N] [FLAGS]\n\n"
    "Says why the team does or does not see the actor: who is in range, and which cell or rule\n"
    "stops each.\n";

typedef struct inquiry {
    const char *team_name, *actor_name;
    chosen_frame frame;

    label id;
    sightline_actor target; /* the last that has had the id */
    bool alive;
    int64_t last_alive;
    history past;
} inquiry;

static const option_spec flags[] = {
    {"team", "TEAM", "who looks", option_parse_text, OPTION_MEMBER(inquiry, team_name), 0, 0},
    {"actor", "ID", "who is looked for", option_parse_text, OPTION_MEMBER(inquiry, actor_name), 0,
     0},
    {"frame", "N", "when (default: the last frame)", field_frame, OPTION_MEMBER(inquiry, frame), 0,
     0},
    {0}};

/* A trace may keep an id that looks like a number as a name. */
static const id_entry *find_target(inquiry *self, const game_state *game)
{
    const id_entry *named = id_map_find(&game->actors, (label){0, self->actor_name});
    if (named != NULL) {
        self->id = (label){0, self->actor_name};
        return named;
    }
    return id_map_find(&game->actors, self->id);
}

static void follow_sight(inquiry *self, const game_state *game, uint32_t team)
{
    history *past = &self->past;
    bool visible = false;
    (void)sightline_team_sees_actor(game->world, team, self->target, &visible);
    if (!visible) {
        return;
    }
    past->was_visible = true;
    past->last_visible = game->frame;
    uint32_t delay = actor_now(game, self->target).hide_delay;
    if (delay == 0) {
        return;
    }
    evidence facts = evidence_gather(game, team, self->target);
    if (evidence_in_sight(&facts)) {
        past->was_in_sight = true;
        past->last_in_sight = game->frame;
        past->delayed_until = sightline_world_frame(game->world) + delay;
    }
}

static void follow(inquiry *self, const game_state *game)
{
    const id_entry *target = find_target(self, game);
    self->alive = target != NULL;
    if (target == NULL) {
        return;
    }
    if (target->actor.bits != self->target.bits) {
        self->past = (history){0};
    }
    self->target = target->actor;
    self->last_alive = game->frame;
    uint32_t team = team_called(game, self->team_name);
    if (team != SIGHTLINE_TEAM_NONE) {
        follow_sight(self, game, team);
    }
}

static bool answer(const inquiry *self, const game_state *game, cli_error *error)
{
    uint32_t team = 0;
    if (!check_frame(game, self->frame, error) || !find_team(game, self->team_name, &team, error)) {
        return false;
    }
    if (self->alive) {
        evidence facts = evidence_gather(game, team, self->target);
        return print_account(&facts, &self->past, error);
    }
    if (self->target.bits == 0) {
        return error_bad_input(error, "no actor '%.60s' has been in %s up to frame %" PRId64,
                               self->actor_name, game->name, game->frame);
    }
    printf("Frame %" PRId64 ": team %s does not see actor %s.\n"
           "It was removed: its last frame was %" PRId64 ".\n",
           game->frame, label_printable(game_team_label(game, team)).text,
           label_printable(self->id).text, self->last_alive);
    print_ghosts(game, team, self->id);
    return true;
}

static bool play(inquiry *self, game_state *game, cli_error *error)
{
    int64_t number = 0;
    self->id = parse_integer(self->actor_name, 0, INT64_MAX, &number, &(cli_error){0})
                   ? (label){(uint64_t)number, NULL}
                   : (label){0, self->actor_name};
    read_result result;
    while ((result = playback_next(game, error)) == READ_OK) {
        follow(self, game);
        if (frame_reached(game, self->frame)) {
            return true;
        }
    }
    return result == READ_END;
}

void subcommand_explain(int argc, char **argv, cli_error *error)
{
    inquiry self = {0};
    playback_options options = playback_defaults();
    flag_group groups[] = {{"The question", flags, &self, NULL, 0},
                           settings_flags(&options.settings),
                           trace_flags(&options.trace)};
    command_line line = {usage, groups, COUNT_OF(groups), &options.scenario};
    if (!flags_parse(&line, argc, argv, error)) {
        return;
    }
    if (self.team_name == NULL || self.actor_name == NULL) {
        error_bad_input(error, "give --team TEAM and --actor ID; see 'sightline explain --help'");
        return;
    }
    game_state game;
    if (playback_open(&game, &options, error) && play(&self, &game, error)) {
        answer(&self, &game, error);
    }
    playback_close(&game);
}
