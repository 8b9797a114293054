/* Generates the commands of each frame of a random game. */
#include "cli/random_game/random_game.h"

#include "base/integers.h"
#include "cli/random_game/values.h"
#include "platform/assert.h"

/* Appends the command. `actor` is the actor that the command concerns, or NULL. */
static void emit(random_game *game, const game_actor *actor, game_command command)
{
    command.actor = actor != NULL ? actor->spawn_index : GAME_NO_ACTOR;
    command.actor_id = actor != NULL ? actor->id : 0;
    game->out_of_memory |= !game_commands_append(&game->commands, &command);
}

/* The newest actor is favoured, so that several commands concern one actor within a frame. */
static game_actor *pick_actor(random_game *game)
{
    uint32_t count = game->living_count;
    SL_ASSERT(count > 0);
    return &game->actors[chance(game, 20) ? count - 1 : draw_below(game, count)];
}

static void swap_actors(game_actor *a, game_actor *b)
{
    game_actor saved = *a;
    *a = *b;
    *b = saved;
}

/* `parent` is the actor that the source follows, or NULL. */
static void add_source(random_game *game, const game_actor *parent)
{
    game_source *sources = array_reserve(game->sources, &game->source_capacity,
                                         game->source_count + 1, sizeof *sources);
    if (sources == NULL) {
        game->out_of_memory = true;
        return;
    }
    game->sources = sources;
    sightline_source_options options = random_source_options(game);
    if (parent != NULL && chance(game, 75)) {
        options.team = SIGHTLINE_TEAM_OF_ACTOR;
    }
    bool discards_handle = options.frames > 0 && chance(game, 25);
    uint32_t index = (uint32_t)game->source_count++;
    sources[index] =
        (game_source){.parent = parent != NULL ? parent->spawn_index : GAME_NO_ACTOR,
                      .last_frame = options.frames > 0 ? game->frame + options.frames : UINT64_MAX,
                      .removable = !discards_handle};
    emit(game, parent,
         (game_command){GAME_ADD_SOURCE, .add_source = {options, index, discards_handle}});
}

static void generate_source(random_game *game)
{
    add_source(game, chance(game, 60) ? pick_actor(game) : NULL);
}

static bool is_alive(const random_game *game, uint32_t spawn_index)
{
    for (uint32_t i = 0; i < game->living_count; i++) {
        if (game->actors[i].spawn_index == spawn_index) {
            return true;
        }
    }
    return false;
}

/* A source whose last frame may be running is left alone. The library would refuse to remove it,
 * and if that step then failed, the source would still be there when the step is tried again. */
static void generate_source_removal(random_game *game)
{
    if (game->source_count == 0) {
        return;
    }
    uint32_t index = draw_below(game, (uint32_t)game->source_count);
    game_source *source = &game->sources[index];
    bool expired = game->frame > 0 && source->last_frame < game->frame - 1;
    if (source->removable && (expired || source->last_frame > game->frame + 1)) {
        source->removable = false;
        bool orphaned = source->parent != GAME_NO_ACTOR && !is_alive(game, source->parent);
        emit(game, NULL,
             (game_command){GAME_REMOVE_SOURCE, .remove_source = {index, expired || orphaned}});
    }
}

/* Only a source that surely still exists is changed. */
static void generate_source_change(random_game *game)
{
    static const uint32_t all_fields[] = {
        SIGHTLINE_SET_TEAM, SIGHTLINE_SET_SIGHT,    SIGHTLINE_SET_INNER_SIGHT, SIGHTLINE_SET_EYE,
        SIGHTLINE_SET_CONE, SIGHTLINE_SET_POSITION, SIGHTLINE_SET_FACING};
    uint32_t count = (uint32_t)game->source_count;
    uint32_t index = count - 1 - draw_below(game, chance(game, 50) && count > 6 ? 6 : count);
    const game_source *source = count > 0 ? &game->sources[index] : NULL;
    bool follows = source != NULL && source->parent != GAME_NO_ACTOR;
    if (source == NULL || !source->removable || source->last_frame <= game->frame + 1 ||
        (follows && !is_alive(game, source->parent))) {
        return;
    }
    uint32_t fields = 0;
    do {
        fields |= all_fields[draw_below(game, COUNT_OF(all_fields) - (follows ? 2 : 0))];
    } while (chance(game, 50));
    sightline_source_options options = random_source_options(game);
    /* The options are drawn for another sense, so a coarse one must not make the radius too long.
     */
    if (game->world_options.senses[options.sense].coarseness > 0 && chance(game, 80)) {
        fields &= ~SIGHTLINE_SET_SIGHT;
    }
    if (fields != 0) {
        emit(game, NULL, (game_command){GAME_SET_SOURCE, .set_source = {options, index, fields}});
    }
}

/* Half of the spawns take the id that was freed last, which is often in the same frame. */
static void generate_spawn(random_game *game)
{
    uint32_t free_ids = game->id_count - game->living_count;
    if (free_ids == 0) {
        return;
    }
    game_actor *actor = &game->actors[game->living_count++];
    swap_actors(actor, actor + (chance(game, 50) ? 0 : draw_below(game, free_ids)));
    actor->spawn_index = game->spawn_count++;
    actor->cell = random_cell(game);
    sightline_actor_options options = random_actor_options(game, actor->cell, 0);
    options.id = actor->id;
    emit(game, actor, (game_command){GAME_SPAWN, .set = {options, UINT32_MAX}});
    while (chance(game, game->attached_source_percent)) {
        add_source(game, actor);
    }
}

static void generate_removal(random_game *game)
{
    game_actor *actor = pick_actor(game);
    emit(game, actor, (game_command){.type = GAME_REMOVE});
    swap_actors(actor, &game->actors[--game->living_count]);
}

/* Several actors get the same fields, so that a runner can set them in one batch. */
static void generate_sets(random_game *game)
{
    uint32_t fields = random_actor_fields(game);
    bool is_one_field = (fields & (fields - 1)) == 0;
    for (int32_t left = draw_between(game, 1, 3); left > 0; left--) {
        game_actor *actor = pick_actor(game);
        sightline_cell cell = random_cell(game);
        if (fields & SIGHTLINE_SET_POSITION) {
            actor->cell = cell;
        }
        uint32_t forced_fields = is_one_field && chance(game, 40) ? fields : 0;
        sightline_actor_options options = random_actor_options(game, cell, forced_fields);
        emit(game, actor, (game_command){GAME_SET, .set = {options, fields}});
    }
}

static void move_actor(random_game *game, game_actor *actor, uint32_t lane, bool in_cells)
{
    if (chance(game, game->shape.teleport_percent)) {
        actor->cell = random_cell(game);
    } else {
        int32_t stride = chance(game, 70) ? 1 : 2;
        actor->cell.x += game->shape.width > 1 ? draw_between(game, -stride, stride) : 0;
        actor->cell.y += game->shape.height > 1 ? draw_between(game, -stride, stride) : 0;
    }
    sightline_point position = random_point_in(game, actor->cell);
    emit(game, actor, (game_command){GAME_MOVE, .move = {position, actor->cell, in_cells, lane}});
}

static uint32_t random_lane(random_game *game)
{
    return chance(game, 30) ? draw_below(game, GAME_LANES) : GAME_NO_LANE;
}

/* Moves about `percent` of all actors. The moves use no lane, one lane, or all of the lanes. */
static void move_many_actors(random_game *game, uint32_t percent)
{
    bool uses_all_lanes = chance(game, 25);
    uint32_t lane = random_lane(game);
    bool in_cells = chance(game, 30);
    for (uint32_t i = 0; i < game->living_count; i++) {
        if (chance(game, percent)) {
            lane = uses_all_lanes ? i * GAME_LANES / game->living_count : lane;
            move_actor(game, &game->actors[i], lane, in_cells);
        }
    }
}

/* These actors have often moved already in this frame, and in another lane. */
static void generate_few_moves(random_game *game)
{
    uint32_t lane = random_lane(game);
    bool in_cells = chance(game, 30);
    for (int32_t left = draw_between(game, 1, 8); left > 0; left--) {
        move_actor(game, pick_actor(game), lane, in_cells);
    }
}

static void generate_edit(random_game *game)
{
    static const game_command_type types[] = {GAME_WALL, GAME_CLEAR, GAME_HEIGHT, GAME_BRUSH};
    bool is_basic = game->shape.rules == GAME_RULES_BASIC;
    game_command_type type = types[draw_below(game, is_basic ? 3 : 4)];
    uint32_t value = 0;
    if (type == GAME_BRUSH) {
        value = draw_below(game, 4);
    } else if (type == GAME_HEIGHT) {
        value = chance(game, 3) ? draw_below(game, UINT16_MAX + 1) : random_height(game);
    } else if (type == GAME_WALL && !is_basic && chance(game, 50)) {
        value = random_height(game);
    }
    emit(game, NULL, (game_command){type, .edit = {random_rect(game), value}});
}

static void generate_actor_reveal(random_game *game)
{
    const game_actor *actor = pick_actor(game);
    uint32_t team = random_team(game);
    uint32_t frames = 1 + draw_below(game, 5);
    emit(game, actor, (game_command){GAME_REVEAL_ACTOR, .reveal = {team, frames}});
}

/* The first few actors are favoured, so that their overrides and reveals meet. */
static void generate_overrides(random_game *game)
{
    const game_actor *actor = chance(game, 50)
                                  ? pick_actor(game)
                                  : &game->actors[draw_below(game, 3) % game->living_count];
    uint32_t team = random_team(game);
    do {
        sightline_override value =
            (sightline_override)draw_below(game, SIGHTLINE_OVERRIDE_HIDE + 1);
        emit(game, actor, (game_command){GAME_OVERRIDE, .override = {team, value}});
        if (chance(game, 25)) {
            emit(game, actor, (game_command){GAME_REVEAL_ACTOR, .reveal = {team, 3}});
        }
    } while (chance(game, 25));
}

static void generate_map_commands(random_game *game)
{
    static const game_command_type types[] = {GAME_EXPLORE, GAME_DROP_GHOSTS, GAME_GIVE_MAP};
    uint32_t team = random_team(game);
    do {
        game_command command = {DRAW_FROM(game, types),
                                .area = {.team = team, .rect = random_rect(game)}};
        if (chance(game, 25)) {
            command.area.rect.x1 =
                (int32_t)sl_min_u32((uint32_t)command.area.rect.x0 + 150, game->shape.width - 1);
            command.area.rect.y0 = sl_max_i32(command.area.rect.y0 - 80, 0);
        } else if (chance(game, 50)) {
            command.area.pattern = draw_below(game, UINT32_MAX) * UINT64_C(0x9E3779B97F4A7C15);
        }
        command.area.on = chance(game, 50);
        if (command.type == GAME_GIVE_MAP) {
            command = (game_command){GAME_GIVE_MAP, .team = {random_team(game), team, false}};
        }
        emit(game, NULL, command);
    } while (chance(game, 40));
}

static void generate_team_command(random_game *game)
{
    static const game_command_type types[] = {GAME_SHARE,      GAME_SHARE,       GAME_SHARE,
                                              GAME_REVEAL_ALL, GAME_EXPLORE_ALL, GAME_FORGET};
    game_command_type type = DRAW_FROM(game, types);
    uint32_t team = random_team(game);
    uint32_t receiver = random_team(game);
    bool on = chance(game, type == GAME_SHARE ? 40 : 25);
    emit(game, NULL, (game_command){type, .team = {team, receiver, on}});
}

static void generate_alliance(random_game *game)
{
    game_command command = {.type = GAME_ALLY};
    for (size_t i = 0; i < GAME_ALLIANCE_TEAMS; i++) {
        command.ally.teams[i] = random_team(game);
    }
    command.ally.on = chance(game, 30);
    emit(game, NULL, command);
}

/* A generator is chosen with a probability in proportion to its weight. It may assume that at least
 * one actor is alive. */
typedef struct command_generator {
    void (*generate)(random_game *game);
    uint32_t basic_weight; /* This weight applies under GAME_RULES_BASIC. */
    uint32_t weight;       /* This weight applies in all other games. */
} command_generator;

static const command_generator command_generators[] = {
    {generate_spawn, 1, 1},          /* GAME_SPAWN */
    {generate_removal, 1, 1},        /* GAME_REMOVE */
    {generate_few_moves, 1, 1},      /* GAME_MOVE */
    {generate_sets, 2, 3},           /* GAME_SET */
    {generate_edit, 1, 1},           /* GAME_WALL to GAME_BRUSH */
    {generate_actor_reveal, 0, 1},   /* GAME_REVEAL_ACTOR */
    {generate_source, 0, 2},         /* GAME_ADD_SOURCE */
    {generate_source_removal, 0, 1}, /* GAME_REMOVE_SOURCE */
    {generate_team_command, 0, 2},   /* GAME_SHARE, and GAME_REVEAL_ALL to GAME_FORGET */
    {generate_alliance, 0, 1},       /* GAME_ALLY */
    {generate_source_change, 0, 1},  /* GAME_SET_SOURCE */
    {generate_overrides, 0, 1},      /* GAME_OVERRIDE */
    {generate_map_commands, 0, 1},   /* GAME_GIVE_MAP to GAME_DROP_GHOSTS */
};

static uint32_t weight_of(const random_game *game, const command_generator *generator)
{
    return game->shape.rules == GAME_RULES_BASIC ? generator->basic_weight : generator->weight;
}

static void generate_any_command(random_game *game)
{
    if (game->living_count == 0) {
        generate_spawn(game);
        return;
    }
    uint32_t total_weight = 0;
    for (size_t i = 0; i < COUNT_OF(command_generators); i++) {
        total_weight += weight_of(game, &command_generators[i]);
    }
    uint32_t rest = draw_below(game, total_weight);
    for (size_t i = 0; i < COUNT_OF(command_generators); i++) {
        uint32_t weight = weight_of(game, &command_generators[i]);
        if (rest < weight) {
            command_generators[i].generate(game);
            return;
        }
        rest -= weight;
    }
}

/* Any game sometimes loses a large part of its actors at once, and later fills up again. */
static void generate_removals_and_spawns(random_game *game)
{
    uint32_t churn = game->shape.churn_percent;
    uint32_t percent = chance(game, 20) ? churn : draw_below(game, churn / 2 + 1);
    uint32_t removals = chance(game, 6) ? 1 + draw_below(game, game->living_count)
                                        : game->living_count * percent / 100;
    for (; removals > 0 && game->living_count > 0; removals--) {
        generate_removal(game);
    }
    if (game->spawn_count == 0 || chance(game, churn > 0 ? 70 : 40)) {
        while (game->living_count < game->shape.actors) {
            generate_spawn(game);
        }
    }
}

/* The crowd drifts by up to two cells in a frame, and stays on the map if it fits there. */
static int32_t drift_crowd(random_game *game, int32_t start, uint32_t side)
{
    int32_t next = start + draw_between(game, -2, 2);
    return next >= 0 && (uint32_t)next + game->shape.crowd_side <= side ? next : start;
}

/* The library treats frames in which all actors move differently from frames in which few do, so
 * both must be common. */
static uint32_t random_moving_percent(random_game *game)
{
    static const uint32_t percents[] = {0, 5, 15, 30, 45, 100, 100, 100};
    if (game->shape.mostly_moving) {
        return game->frame % 3 == 2 ? 10 : 100;
    }
    return DRAW_FROM(game, percents);
}

static void generate_busy_frame(random_game *game)
{
    const game_shape *shape = &game->shape;
    game->crowd_corner.x = drift_crowd(game, game->crowd_corner.x, shape->width);
    game->crowd_corner.y = drift_crowd(game, game->crowd_corner.y, shape->height);
    generate_removals_and_spawns(game);
    move_many_actors(game, random_moving_percent(game));
    uint32_t extra_commands = shape->teams / 8 + (shape->actors < 4096 ? shape->actors : 4096) / 64;
    for (uint32_t left = draw_below(game, 14 + extra_commands); left > 0; left--) {
        generate_any_command(game);
    }
    for (uint32_t left = draw_below(game, game->living_count / 40); left > 0; left--) {
        generate_sets(game);
    }
}

bool random_game_generate_frame(random_game *game, uint64_t frame)
{
    SL_ASSERT(frame >= game->frame);
    game->frame = frame;
    uint32_t edits = game->shape.edits > 0 ? 1 + draw_below(game, game->shape.edits) : 0;
    for (; edits > 0; edits--) {
        generate_edit(game);
    }
    /* A quiet frame has one command or none, so no other change can hide a missed update. */
    bool is_quiet = game->spawn_count > 0 && !game->shape.mostly_moving && chance(game, 22);
    if (!is_quiet) {
        generate_busy_frame(game);
    } else if (chance(game, 70)) {
        generate_any_command(game);
    }
    return !game->out_of_memory;
}

bool random_game_generate_pace(random_game *game)
{
    if (chance(game, 10)) {
        game_command command = {.type = GAME_SET_PACE};
        random_pace(game, &command.pace.response, &command.pace.budget);
        emit(game, NULL, command);
    }
    return !game->out_of_memory;
}
