#include "fog/teams/ghost_edits.h"

/* An editor applies one team's commands. It has one entry for each actor of which a ghost has been
 * met, in a hash table with linear probing. */
typedef struct actor_entry {
    sightline_actor actor;
    /* These are the places in `edited`, plus one, of the team's own ghost and of its latest. */
    uint32_t own, latest;
} actor_entry;

typedef struct ghost_editor {
    const sl_actor_visibility *visibility;
    const sl_rules *rules;
    uint32_t team;
    sl_team_ghosts *ghosts;
    actor_entry *entries;
    size_t entry_count;
} ghost_editor;

static actor_entry *entry_of(const ghost_editor *editor, sightline_actor actor)
{
    size_t at = (size_t)(sl_mix(actor.bits, 0) % editor->entry_count);
    while (editor->entries[at].actor.bits != 0 && editor->entries[at].actor.bits != actor.bits) {
        at = (at + 1) % editor->entry_count;
    }
    editor->entries[at].actor = actor;
    return &editor->entries[at];
}

/* Appends a ghost to `edited`, and returns its place plus one. */
static uint32_t append(const ghost_editor *editor, const sightline_ghost *ghost)
{
    editor->ghosts->edited[editor->ghosts->edited_count++] = (sl_edited_ghost){*ghost, true};
    return (uint32_t)editor->ghosts->edited_count;
}

static void drop_in(const ghost_editor *editor, sightline_rect rect)
{
    for (size_t i = 0; i < editor->ghosts->edited_count; i++) {
        sl_edited_ghost *edited = &editor->ghosts->edited[i];
        sightline_rect place = sl_ghost_place(&editor->rules->grid, &edited->ghost);
        edited->kept &=
            place.x1 < rect.x0 || place.x0 > rect.x1 || place.y1 < rect.y0 || place.y0 > rect.y1;
    }
}

static bool has_team(const ghost_editor *editor, const uint64_t *column, uint32_t slot)
{
    return sl_bitset_has(&column[(size_t)slot * editor->visibility->words], editor->team);
}

/* Returns whether the team knows better than a given ghost of the actor: it sees the actor, has
 * just watched it die, had it as its own, or gains a newer ghost of it in this frame. */
static bool knows_of_actor(const ghost_editor *editor, sightline_actor actor)
{
    const sl_actor_visibility *visibility = editor->visibility;
    const sl_actors *actors = visibility->actors;
    uint32_t slot = sl_handle_slot(actor.bits);
    if (!sl_actors_has(actors, actor)) {
        return false;
    }
    if (has_team(editor, visibility->seen.next, slot) ||
        actors->now.hot[slot].team == editor->team) {
        return true;
    }
    bool watched_death = !sl_slot_is_actor(&actors->next, slot) &&
                         has_team(editor, visibility->death_witnesses, slot);
    sightline_ghost newer;
    return has_team(editor, visibility->seen.now, slot) &&
           (watched_death || sl_leaves_ghost(actors, editor->rules, editor->team, actor, &newer));
}

static bool same_sighting(const sightline_ghost *a, const sightline_ghost *b)
{
    return a->frame == b->frame && a->cell.x == b->cell.x && a->cell.y == b->cell.y;
}

static void give(const ghost_editor *editor, const sightline_ghost *given)
{
    if (given->team == editor->team || knows_of_actor(editor, given->actor) ||
        sl_ghost_is_watched(editor->rules, editor->team, given)) {
        return;
    }
    sl_edited_ghost *edited = editor->ghosts->edited;
    actor_entry *entry = entry_of(editor, given->actor);
    if (entry->latest != 0 && edited[entry->latest - 1].kept) {
        if (edited[entry->latest - 1].ghost.frame >= given->frame) {
            return;
        }
        edited[entry->latest - 1].kept = false;
    }
    /* A ghost that is dropped and given back in one step has not changed. */
    bool returns = entry->own != 0 && same_sighting(&edited[entry->own - 1].ghost, given);
    entry->latest = returns ? entry->own : append(editor, given);
    edited[entry->latest - 1].kept = true;
}

static void apply_commands(const ghost_editor *editor, const sl_ghosts *all,
                           sl_team_commands commands)
{
    const sightline_ghost *own = editor->ghosts->ghosts.items;
    for (size_t i = 0; i < editor->ghosts->count; i++) {
        actor_entry *entry = entry_of(editor, own[i].actor);
        entry->own = entry->latest = append(editor, &own[i]);
    }
    for (const sl_team_command *command = commands.items; command < commands.items + commands.count;
         command++) {
        if (command->team == editor->team && command->kind == SL_TEAM_COMMAND_DROP_GHOSTS) {
            drop_in(editor, command->rect);
        } else if (command->team == editor->team && command->kind == SL_TEAM_COMMAND_GIVE_MAP) {
            const sl_team_ghosts *giver = &all->by_team[command->giver];
            for (size_t i = 0; i < giver->count; i++) {
                give(editor, (const sightline_ghost *)giver->ghosts.items + i);
            }
        }
    }
}

static sightline_status plan_team(sl_ghosts *all, ghost_editor editor, sl_team_commands commands)
{
    size_t most = editor.ghosts->count;
    for (const sl_team_command *command = commands.items; command < commands.items + commands.count;
         command++) {
        bool gives = command->team == editor.team && command->kind == SL_TEAM_COMMAND_GIVE_MAP;
        most += gives ? all->by_team[command->giver].count : 0;
    }
    if (most == 0) {
        return SIGHTLINE_OK;
    }
    editor.entry_count = 2 * most;
    SL_TRY(sl_allocate(all->memory, SL_MEMORY_FRAME, most, sizeof(sl_edited_ghost),
                       &editor.ghosts->edited));
    SL_TRY(sl_allocate(all->memory, SL_MEMORY_FRAME, editor.entry_count, sizeof(actor_entry),
                       &editor.entries));
    apply_commands(&editor, all, commands);
    sl_release(all->memory, editor.entries);
    return SIGHTLINE_OK;
}

sightline_status sl_ghost_edits_plan(sl_ghosts *ghosts, const sl_actor_visibility *visibility,
                                     const sl_rules *rules, sl_team_commands commands)
{
    sl_teams teams =
        sl_teams_with_commands(commands, SL_TEAM_COMMAND_DROP_GHOSTS, SL_TEAM_COMMAND_GIVE_MAP);
    for (uint32_t team = 0; sl_teams_pop(&teams, &team);) {
        SL_TRY(plan_team(ghosts,
                         (ghost_editor){visibility, rules, team, &ghosts->by_team[team], NULL, 0},
                         commands));
    }
    return SIGHTLINE_OK;
}
