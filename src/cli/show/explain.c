/* The subcommand `explain`. It plays a game up to a frame, and says why a team does or does not see
 * an actor. */
#include "cli/common/array.h"
#include "cli/common/numbers.h"
#include "cli/playback/playback.h"
#include "cli/playback/replay.h"
#include "cli/show/explain_text.h"
#include "cli/show/game_queries.h"
#include "cli/subcommands.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

static const char usage[] =
    "Usage: sightline explain SCENARIO --team TEAM --actor ID [--frame N] [FLAGS]\n"
    "       sightline explain --trace UNITS.csv --team TEAM --actor ID [--frame N] [FLAGS]\n"
    "       sightline explain --replay RECORDING --team TEAM --actor ID [--frame N] [FLAGS]\n"
    "       sightline explain --load SAVE --team TEAM --actor ID [FLAGS]\n\n"
    "Says why the team does or does not see the actor: who is in range, and which cell or rule\n"
    "stops each.\n";

typedef struct explain_query {
    const char *team_name, *actor_name;
    frame_option frame;

    label id;
    sightline_actor target; /* This is the latest actor to have had the id. */
    bool alive;
    int64_t last_alive;
    sightline_actor_options last_options; /* The target had these options in frame `last_alive`. */
    uint64_t delayed_until; /* The target's hide delay would run until this frame of the world. */
    const char *death;      /* This says what the team learned of the removal, once there is one. */
    target_history history;
} explain_query;

static const option_spec flags[] = {
    {"team", "TEAM", "who looks", option_parse_text, OPTION_MEMBER(explain_query, team_name), 0, 0},
    {"actor", "ID", "who is looked for", option_parse_text,
     OPTION_MEMBER(explain_query, actor_name), 0, 0},
    {"frame", "N", "when (default: the last frame)", option_parse_frame,
     OPTION_MEMBER(explain_query, frame), 0, 0},
    {0}};

static const option_spec stored_game_flags[] = {
    {"replay", "FILE", "a recording, of run --record or of a game's server", option_parse_text,
     OPTION_MEMBER(playback_options, replay), 0, 0},
    {"load", "FILE", "any program's save, or one that the scenario or trace goes on from",
     option_parse_text, OPTION_MEMBER(playback_options, load), 0, 0},
    {0}};

/* A server's ids may use all 64 bits, where those of a file use 63. */
static label parse_id(const char *text)
{
    int64_t number = 0;
    if (parse_integer(text, 0, INT64_MAX, &number, &(cli_error){0})) {
        return (label){(uint64_t)number, NULL};
    }
    errno = 0;
    uint64_t large = strtoull(text, NULL, 10);
    bool is_large = looks_like_integer(text) && text[0] != '-' && errno == 0;
    return is_large ? (label){large, NULL} : (label){0, text};
}

/* Looks the id up as a name first, because a trace may keep an id that looks like a number as a
 * name. */
static const id_entry *find_target(explain_query *query, const game_state *game)
{
    const id_entry *named = id_map_find(&game->actors, (label){0, query->actor_name});
    if (named != NULL) {
        query->id = (label){0, query->actor_name};
        return named;
    }
    return id_map_find(&game->actors, query->id);
}

static explained_target explain_target(const game_state *game, uint32_t team, sightline_actor actor)
{
    explained_target target = {
        .game = game, .team = team, .handle = actor, .options = get_actor(game, actor)};
    (void)sightline_team_explain(game->world, team, actor, &target.why);
    return target;
}

/* Describes the change that has cut an actor's hide delay short. */
static const char *describe_vanishing(const sightline_actor_options *before,
                                      const sightline_actor_options *now)
{
    if (now->stealth && !before->stealth) {
        return "gained stealth";
    }
    if (now->passenger && !before->passenger) {
        return "became a passenger";
    }
    if ((now->cell.x < 0) != (before->cell.x < 0)) {
        return now->cell.x < 0 ? "left the map" : "entered the map";
    }
    return "moved more than 4 cells";
}

static void update_history(explain_query *query, const game_state *game, uint32_t team)
{
    target_history *history = &query->history;
    explained_target target = explain_target(game, team, query->target);
    uint64_t frame = sightline_world_frame(game->world);
    if (target.why.visible) {
        history->was_visible = true;
        history->last_visible = game->frame;
        history->delay_ended_by = NULL;
    } else if (frame <= query->delayed_until && target.why.rule != SIGHTLINE_RULE_OVERRIDE_HIDE) {
        history->delay_ended_by = describe_vanishing(&query->last_options, &target.options);
        history->delay_ended = game->frame;
    }
    if (target.why.rule > SIGHTLINE_RULE_OVERRIDE_SHOW && target.why.rule <= SIGHTLINE_RULE_SEEN) {
        history->was_in_sight = true;
        history->last_in_sight = game->frame;
        uint32_t delay = target.options.hide_delay;
        query->delayed_until = delay > 0 ? frame + delay : 0;
    } else if (target.why.rule != SIGHTLINE_RULE_HIDE_DELAY) {
        query->delayed_until = 0;
    }
    query->last_options = target.options;
}

/* Returns what the team learned in the frame that removed the target. */
static const char *describe_death(const explain_query *query, const game_state *game, uint32_t team)
{
    sightline_deltas deltas = {0};
    if (sightline_team_deltas(game->world, team, &deltas) == SIGHTLINE_OK) {
        for (size_t i = 0; i < deltas.hidden_count; i++) {
            if (deltas.hidden[i].actor.bits == query->target.bits) {
                return deltas.hidden[i].reason == SIGHTLINE_REASON_REMOVED
                           ? "The team watched that, so it gained no ghost."
                           : "It got out of sight first, so the team knows only that it left.";
            }
        }
    }
    return "The team did not see it then.";
}

static void track_target(explain_query *query, const game_state *game)
{
    const id_entry *target = find_target(query, game);
    uint32_t team = team_by_name(game, query->team_name);
    if (query->alive && target == NULL) {
        query->death = describe_death(query, game, team);
    }
    query->alive = target != NULL;
    if (target == NULL) {
        return;
    }
    /* An id that is reused belongs to a new actor, whose history starts empty. */
    if (target->actor.bits != query->target.bits) {
        query->history = (target_history){0};
        query->delayed_until = 0;
    }
    query->target = target->actor;
    query->last_alive = game->frame;
    if (team != SIGHTLINE_TEAM_NONE) {
        update_history(query, game, team);
    }
}

/* The library lets a game give one id to several actors, and the question then has no one answer.
 */
static bool check_id_is_unique(const explain_query *query, const game_state *game, cli_error *error)
{
    size_t sharing = 0;
    for (size_t i = 0; i < game->actors.count; i++) {
        const id_entry *entry = game->actors.entries[i];
        sharing += entry->alive && entry->world_id == query->last_options.id;
    }
    return sharing <= 1 || error_bad_input(error,
                                           "%zu actors have the id %.60s in frame %" PRId64
                                           " of %s: the game must give each its own `id`",
                                           sharing, query->actor_name, game->frame, game->name);
}

/* A save or a recording may start after an actor's removal, while a team still has its ghost. */
static bool answer_for_unknown_actor(const explain_query *query, const game_state *game,
                                     uint32_t team, cli_error *error)
{
    label id = query->id;
    if (next_ghost(game, team, id, NULL) == NULL) {
        id = (label){0, query->actor_name};
    }
    if (next_ghost(game, team, id, NULL) == NULL) {
        return error_bad_input(error, "no actor '%.60s' has been in %s up to frame %" PRId64,
                               query->actor_name, game->name, game->frame);
    }
    printf(
        "Frame %" PRId64 ": team %s does not see actor %s.\nIt was removed in an earlier frame.\n",
        game->frame, label_printable(game_team_label(game, team)).text, label_printable(id).text);
    print_ghosts(game, team, id);
    return true;
}

static bool answer(const explain_query *query, const game_state *game, cli_error *error)
{
    uint32_t team = 0;
    if (!check_frame(game, query->frame, error) ||
        !find_team(game, query->team_name, &team, error)) {
        return false;
    }
    if (query->alive) {
        explained_target target = explain_target(game, team, query->target);
        return check_id_is_unique(query, game, error) &&
               print_explanation(&target, &query->history, error);
    }
    if (query->target.bits == 0) {
        return answer_for_unknown_actor(query, game, team, error);
    }
    printf("Frame %" PRId64 ": team %s does not see actor %s.\n"
           "It was removed: its last frame was %" PRId64 ".\n%s\n",
           game->frame, label_printable(game_team_label(game, team)).text,
           label_printable(query->id).text, query->last_alive, query->death);
    print_ghosts(game, team, query->id);
    return true;
}

static bool play_to_frame(explain_query *query, game_state *game, cli_error *error)
{
    query->id = parse_id(query->actor_name);
    read_result result;
    while ((result = playback_next(game, error)) == READ_OK) {
        track_target(query, game);
        if (frame_reached(game, query->frame)) {
            return playback_stop_early(game, error);
        }
    }
    return result == READ_END;
}

void subcommand_explain(int argc, char **argv, cli_error *error)
{
    explain_query query = {0};
    playback_options options = playback_defaults();
    options.allows_lone_save = true;
    flag_group groups[] = {{"The question", flags, &query, NULL, 0},
                           {"A stored game", stored_game_flags, &options, NULL, 0},
                           settings_flags(&options.settings),
                           trace_flags(&options.trace)};
    command_line line = {usage, groups, COUNT_OF(groups), &options.scenario};
    if (!flags_parse(&line, argc, argv, error)) {
        return;
    }
    if (query.team_name == NULL || query.actor_name == NULL) {
        error_bad_input(error, "give --team TEAM and --actor ID; see 'sightline explain --help'");
        return;
    }
    game_state game;
    if (playback_open(&game, &options, error) && play_to_frame(&query, &game, error)) {
        replay_print_warnings(&game);
        answer(&query, &game, error);
    }
    playback_close(&game);
}
