#include "cli/diff/frame_text.h"

#include "base/team_set.h"
#include "cli/common/array.h"
#include "cli/playback/replay.h"
#include "cli/playback/team_counts.h"
#include "cli/stress/digest.h"

#include <inttypes.h>

static label_text team_text(const game_state *game, uint32_t team)
{
    return label_printable(team == SIGHTLINE_TEAM_OF_ACTOR ? (label){0, "its actor's"}
                                                           : game_team_label(game, team));
}

static label_text actor_text(const game_state *game, sightline_actor actor)
{
    return label_printable(replay_actor_label(game, actor));
}

/* Prints the fewest digits that read back as the same number. */
static void print_real(FILE *out, const char *key, double value)
{
    char text[32];
    for (int digits = 15; digits <= 17; digits++) {
        (void)snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtod(text, NULL) == value) {
            break;
        }
    }
    (void)fprintf(out, " %s=%s", key, text);
}

static void print_position(FILE *out, sightline_point position)
{
    print_real(out, "x", position.x);
    print_real(out, "y", position.y);
}

/* Prints the options of `fields`, and with `skips_defaults` only those that differ from a new
 * actor's. */
static void print_options(const game_state *game, const sightline_actor_options *options,
                          uint32_t fields, bool skips_defaults, FILE *out)
{
    const sightline_actor_options defaults = sightline_actor_defaults();
#define NUMBER(field, key, member)                                   \
    {                                                                \
        SIGHTLINE_SET_##field, key, options->member, defaults.member \
    }
    const struct {
        uint32_t field;
        const char *key;
        double value, usual;
    } numbers[] = {NUMBER(SIGHT, "sight", sight),
                   NUMBER(INNER_SIGHT, "inner-sight", inner_sight),
                   NUMBER(EYE, "eye", eye),
                   NUMBER(FACING, "facing", facing),
                   NUMBER(CONE, "cone", cone),
                   NUMBER(SIZE, "width", width),
                   NUMBER(SIZE, "height", height),
                   NUMBER(KINDS, "kinds", kinds),
                   NUMBER(HIDE_DELAY, "hide-delay", hide_delay),
                   NUMBER(FLYING, "flying", flying),
                   NUMBER(STEALTH, "stealth", stealth),
                   NUMBER(BLOCKS, "blocks", blocks),
                   NUMBER(GHOST, "ghost", ghost),
                   NUMBER(ALWAYS_VISIBLE, "always-visible", always_visible),
                   NUMBER(PASSENGER, "passenger", passenger),
                   NUMBER(TYPE, "type", type),
                   NUMBER(BLOCK_TOP, "block-top", block_top),
                   NUMBER(WATCHER, "watcher", watcher)};
#undef NUMBER
    if (fields & SIGHTLINE_SET_TEAM) {
        (void)fprintf(out, " team=%s", team_text(game, options->team).text);
    }
    if (fields & SIGHTLINE_SET_POSITION) {
        print_position(out, options->position);
    }
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        if ((fields & numbers[i].field) &&
            !(skips_defaults && numbers[i].value == numbers[i].usual)) {
            print_real(out, numbers[i].key, numbers[i].value);
        }
    }
}

/* A source has no id, so its sense and the actor that it follows describe it, while it lasts. */
static void print_source(const game_state *game, const sightline_command *command, FILE *out)
{
    sightline_source_options now = sightline_source_defaults();
    if (sightline_source_get(game->world, command->source, &now) == SIGHTLINE_OK) {
        (void)fprintf(out, " %s", label_printable((label){0, game->names->senses[now.sense]}).text);
    }
    if (now.follow.bits != 0) {
        (void)fprintf(out, " of %s", actor_text(game, now.follow).text);
    }
    (void)fputc(':', out);
    if (command->kind == SIGHTLINE_COMMAND_REMOVE_SOURCE) {
        return;
    }
    const sightline_source_options *source = &command->source_options;
    sightline_actor_options options = {.team = source->team,
                                       .position = source->position,
                                       .sight = source->radius,
                                       .inner_sight = source->inner_radius,
                                       .eye = source->eye,
                                       .facing = source->facing,
                                       .cone = source->cone,
                                       .flying = source->flying};
    print_options(game, &options, command->fields | (source->flying ? SIGHTLINE_SET_FLYING : 0),
                  false, out);
    if (source->frames > 0) {
        (void)fprintf(out, " frames=%u", source->frames);
    }
}

static void print_rect(sightline_rect rect, FILE *out)
{
    (void)fprintf(out, " %d %d %d %d", rect.x0, rect.y0, rect.x1, rect.y1);
}

static void print_command(const game_state *game, const sightline_command *command, FILE *out)
{
    static const char *const verbs[] = {
        "spawn",         "set",    "remove",  "reveal",      "override", "source", "set-source",
        "remove-source", "wall",   "clear",   "height",      "brush",    "share",  "reveal-all",
        "explore-all",   "forget", "explore", "drop-ghosts", "give-map", "pairs",  "pace"};
    static const char *const overrides[] = {"auto", "show", "hide"};
    _Static_assert(COUNT_OF(verbs) == SIGHTLINE_COMMAND_SET_PACE + 1, "each kind has a verb");
    const sightline_pair_options *pairs = &command->pair_options;
    label_text team = team_text(game, command->team);
    const char *on = command->on ? "on" : "off";
    (void)fputs(verbs[command->kind], out);
    if (command->actor.bits != 0) {
        (void)fprintf(out, " %s:", actor_text(game, command->actor).text);
    }
    switch (command->kind) {
    case SIGHTLINE_COMMAND_SPAWN:
        print_options(game, &command->actor_options, UINT32_MAX, true, out);
        break;
    case SIGHTLINE_COMMAND_SET:
        print_options(game, &command->actor_options, command->fields, false, out);
        break;
    case SIGHTLINE_COMMAND_REMOVE: break;
    case SIGHTLINE_COMMAND_REVEAL:
        (void)fprintf(out, " team=%s frames=%u", team.text, command->value);
        break;
    case SIGHTLINE_COMMAND_OVERRIDE:
        (void)fprintf(out, " team=%s %s", team.text, overrides[command->value]);
        break;
    case SIGHTLINE_COMMAND_ADD_SOURCE:
    case SIGHTLINE_COMMAND_SET_SOURCE:
    case SIGHTLINE_COMMAND_REMOVE_SOURCE: print_source(game, command, out); break;
    case SIGHTLINE_COMMAND_WALL:
    case SIGHTLINE_COMMAND_CLEAR:
    case SIGHTLINE_COMMAND_HEIGHT:
    case SIGHTLINE_COMMAND_BRUSH:
        (void)fputc(':', out);
        print_rect(command->rect, out);
        if (command->value > 0 || command->kind > SIGHTLINE_COMMAND_CLEAR) {
            (void)fprintf(out, " %u", command->value);
        }
        break;
    case SIGHTLINE_COMMAND_SHARE:
        (void)fprintf(out, " %s %s: %s", team_text(game, command->from).text, team.text, on);
        break;
    case SIGHTLINE_COMMAND_GIVE_MAP:
        (void)fprintf(out, " %s: %s", team_text(game, command->from).text, team.text);
        break;
    case SIGHTLINE_COMMAND_REVEAL_ALL: (void)fprintf(out, " %s: %s", team.text, on); break;
    case SIGHTLINE_COMMAND_EXPLORE_ALL:
    case SIGHTLINE_COMMAND_FORGET: (void)fprintf(out, ": %s", team.text); break;
    case SIGHTLINE_COMMAND_EXPLORE:
    case SIGHTLINE_COMMAND_DROP_GHOSTS:
        (void)fprintf(out, " %s:", team.text);
        print_rect(command->rect, out);
        if (command->kind == SIGHTLINE_COMMAND_EXPLORE) {
            (void)fprintf(out, " %s", on);
        }
        if (command->cells != 0) {
            (void)fprintf(out, " cells=%016" PRIx64, command->cells);
        }
        break;
    case SIGHTLINE_COMMAND_ENABLE_PAIRS:
    case SIGHTLINE_COMMAND_SET_PACE:
        (void)fprintf(out, ": response=%u budget=%" PRIu64, pairs->response, pairs->budget);
        for (int i = SETTING_PAIR_RANGE;
             command->kind == SIGHTLINE_COMMAND_ENABLE_PAIRS && i <= SETTING_PAIR_RULES; i++) {
            (void)fprintf(out, " %s=%s", settings_table[i].name,
                          option_format(&settings_table[i], &game->settings).text);
        }
        break;
    }
    (void)fputc('\n', out);
}

bool describe_commands(const game_state *game, FILE *out)
{
    const sightline_replay_frame *frame = &game->replay->frame;
    for (size_t i = 0; i < frame->command_count; i++) {
        print_command(game, &frame->commands[i], out);
    }
    for (size_t i = 0; i < frame->move_count; i++) {
        (void)fprintf(out, "move %s:", actor_text(game, frame->moved[i]).text);
        print_position(out, frame->positions[i]);
        (void)fputc('\n', out);
    }
    return true;
}

bool describe_ordered_commands(const game_state *game, FILE *out)
{
    const sightline_replay_frame *frame = &game->replay->frame;
    for (size_t i = 0; i < frame->command_count; i++) {
        const sightline_command *command = &frame->commands[i];
        if (command->source.bits == 0 && command->kind != SIGHTLINE_COMMAND_SET &&
            command->kind != SIGHTLINE_COMMAND_REMOVE) {
            print_command(game, command, out);
        }
    }
    return true;
}

static void print_teams(const game_state *game, const char *key, sightline_team_set teams,
                        FILE *out)
{
    const char *before = key;
    for (uint32_t team = 0; sl_teams_pop(&teams, &team) && team < game->teams; before = "+") {
        (void)fprintf(out, "%s%s", before, team_text(game, team).text);
    }
}

bool describe_actors(const game_state *game, FILE *out)
{
    size_t count = 0;
    cli_error unused = {0};
    sightline_actor *actors = list_actors(game, &count, &unused);
    if (actors == NULL) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        sightline_actor_options options = get_actor(game, actors[i]);
        sightline_team_set visible = {0};
        sightline_team_set contact = {0};
        (void)sightline_actor_known_to(game->world, actors[i], &visible, &contact);
        (void)fprintf(out, "actor %s: cell=%d,%d", actor_text(game, actors[i]).text, options.cell.x,
                      options.cell.y);
        print_options(game, &options, ~SIGHTLINE_SET_POSITION, true, out);
        print_teams(game, " seen-by=", visible, out);
        print_teams(game, " contact-of=", contact, out);
        (void)fputc('\n', out);
    }
    free(actors);
    return true;
}

static void print_count(const char *what, label_text team, uint64_t count, uint64_t digest,
                        FILE *out)
{
    (void)fprintf(out, "%s of team %s: %" PRIu64 ", with the hash %016" PRIx64 "\n", what,
                  team.text, count, digest);
}

static uint64_t digest_bitmap(const game_state *game, const uint8_t *bits)
{
    uint64_t digest = 0;
    digest_bytes(&digest, bits, bitmap_bytes(game));
    return digest;
}

bool describe_teams(const game_state *game, FILE *out)
{
    uint8_t *bits = malloc(bitmap_bytes(game));
    if (bits == NULL) {
        return false;
    }
    for (uint32_t team = 0; team < game->teams; team++) {
        label_text name = team_text(game, team);
        uint64_t cells = count_visible(game, team, bits);
        print_count("visible cells", name, cells, digest_bitmap(game, bits), out);
        cells = count_explored(game, team, bits);
        print_count("explored cells", name, cells, digest_bitmap(game, bits), out);
        const sightline_ghost *ghosts = NULL;
        size_t count = 0;
        uint64_t digest = 0;
        (void)sightline_team_ghosts(game->world, team, &ghosts, &count);
        for (size_t i = 0; i < count; i++) {
            digest += digest_ghost(&ghosts[i]);
        }
        print_count("ghosts", name, count, digest, out);
    }
    free(bits);
    return true;
}
