/* These sections of a save hold the state of the teams. The first has the lasting effects of
 * team commands, which the loader's refresh applies again. The second has explored cells and
 * ghosts, and is loaded directly. */
#include "save/sections.h"

enum { SPECTATOR = 1, ALL_EXPLORED = 2, MIN_GHOST_BYTES = 25 };

enum {
    MAX_TEAM_BYTES = 2,
    MAX_HOLD_BYTES = 12,
    MAX_GHOST_BYTES = 64,
    MAX_TILE_BYTES = 3 + (2 + SL_TILE_PATCHES) * sizeof(uint64_t)
};

/* Writes each running hold as its slot, its team, its remaining frames and its kind. An override
 * has no end. */
static void write_actor_holds(sl_writer *out, const sightline_world *world, uint32_t slot)
{
    for (uint32_t team = 0; team < world->options.teams; team++) {
        for (uint32_t kind = 0; kind < SL_HOLD_KINDS; kind++) {
            uint64_t end =
                sl_holds_end(&world->fog.visibility.holds, slot, team, (sl_hold_kind)kind);
            if (end > world->frame) {
                sl_put_number(out, slot + 1);
                sl_put_number(out, team);
                sl_put_number(out, end == UINT64_MAX ? 0 : end - world->frame - 1);
                sl_put_number(out, kind);
            }
        }
    }
}

static void write_holds(sl_writer *out, const sightline_world *world)
{
    const sl_holds *holds = &world->fog.visibility.holds;
    for (uint32_t page = 0; page < holds->page_count; page++) {
        uint32_t written = SL_NO_SLOT;
        const sl_hold *hold = NULL;
        for (size_t i = 0; (hold = sl_holds_at(holds, page, i)) != NULL; i++) {
            if (hold->slot != written) {
                written = hold->slot;
                write_actor_holds(out, world, written);
            }
        }
    }
    sl_put_number(out, 0);
}

/* Format 1 has no kinds, and each of its holds counts as a reveal. */
static sightline_status read_hold(sl_reader *in, uint32_t format, sightline_world *world,
                                  uint32_t slot)
{
    sl_teams teams = {{0}};
    sl_teams_add(&teams, sl_read_u32(in, world->options.teams - 1));
    uint64_t end = world->frame + sl_read_u32(in, UINT32_MAX) + 1;
    uint32_t kind = format > 1 ? sl_read_u32(in, SL_HOLD_KINDS - 1) : SL_HOLD_REVEAL;
    sl_reader_require(in, sl_slot_is_actor(&world->actors.next, slot));
    SL_TRY(sl_reader_status(in));

    sl_holds *holds = &world->fog.visibility.holds;
    world->wants_holds = true;
    SL_TRY(sl_holds_reserve(holds, &world->actors));
    return sl_holds_request(holds, slot, teams, (sl_hold_kind)kind,
                            kind < SL_HOLD_SHOW ? end : UINT64_MAX);
}

uint64_t sl_team_commands_bound(const sightline_world *world)
{
    uint64_t teams = world->options.teams;
    return teams * (teams + 1) * MAX_TEAM_BYTES +
           world->fog.visibility.holds.count * teams * MAX_HOLD_BYTES + 1;
}

void sl_save_team_commands(sl_writer *out, const sightline_world *world)
{
    const sl_sharing *sharing = world->fog.last.sharing;
    for (uint32_t team = 0; team < world->options.teams; team++) {
        sl_put_number(out, (sl_teams_has(&sharing->spectators, team) ? SPECTATOR : 0) |
                               (world->fog.cells.by_team[team].all_explored ? ALL_EXPLORED : 0));
        sl_teams receivers = sharing->by_team[team].gives_to;
        sl_teams_set(&receivers, team, false);
        for (uint32_t receiver = 0; sl_teams_pop(&receivers, &receiver);) {
            sl_put_number(out, receiver + 1);
        }
        sl_put_number(out, 0);
    }
    write_holds(out, world);
}

sightline_status sl_load_team_commands(sl_reader *in, uint32_t format, sightline_world *world)
{
    for (uint32_t team = 0; team < world->options.teams; team++) {
        uint32_t flags = sl_read_u32(in, SPECTATOR | ALL_EXPLORED);
        if (flags & SPECTATOR) {
            SL_TRY(sightline_team_reveal_all(world, team, true));
        }
        if (flags & ALL_EXPLORED) {
            SL_TRY(sightline_team_explore_all(world, team));
        }
        for (uint32_t number = 0; (number = sl_read_u32(in, world->options.teams)) != 0;) {
            SL_TRY(sightline_team_share(world, team, number - 1, true));
        }
    }
    for (uint32_t number = 0; (number = sl_read_u32(in, world->actors.slots)) != 0;) {
        SL_TRY(read_hold(in, format, world, number - 1));
    }
    return sl_reader_status(in);
}

/* Writes each tile that has explored cells. Two masks mark its fully and partly explored
 * patches, and only the partly explored ones are written out. */
static void write_explored(sl_writer *out, const sl_cell_visibility *cells, uint32_t team,
                           uint32_t tile_count)
{
    for (uint32_t tile_index = 0; tile_index < tile_count; tile_index++) {
        const sl_fog_tile *tile = sl_cells_find_tile(cells, team, tile_index);
        uint64_t full_patches = 0;
        uint64_t partial_patches = 0;
        for (uint32_t patch = 0; tile && patch < SL_TILE_PATCHES; patch++) {
            uint64_t explored = tile->patches[patch].explored;
            full_patches |= (uint64_t)(explored == UINT64_MAX) << patch;
            partial_patches |= (uint64_t)(explored != UINT64_MAX && explored != 0) << patch;
        }
        if ((full_patches | partial_patches) != 0) {
            sl_put_number(out, tile_index + 1);
            sl_put_word(out, full_patches, sizeof full_patches);
            sl_put_word(out, partial_patches, sizeof partial_patches);
        }
        for (; partial_patches != 0; partial_patches &= partial_patches - 1) {
            sl_put_word(out, tile->patches[sl_lowest_bit(partial_patches)].explored,
                        sizeof(uint64_t));
        }
    }
    sl_put_number(out, 0);
}

static sightline_status read_explored(sl_reader *in, sl_cell_visibility *cells, uint32_t team,
                                      uint32_t tile_count)
{
    for (uint32_t number = 0; (number = sl_read_u32(in, tile_count)) != 0;) {
        sl_fog_tile *tile = NULL;
        SL_TRY(sl_cells_ensure_tile(cells, team, number - 1, &tile));
        uint64_t full_patches = sl_read_word(in, sizeof full_patches);
        uint64_t partial_patches = sl_read_word(in, sizeof partial_patches);
        for (uint32_t patch = 0; patch < SL_TILE_PATCHES; patch++) {
            uint64_t explored = full_patches & sl_bit(patch) ? UINT64_MAX : 0;
            explored |= sl_read_word(in, partial_patches & sl_bit(patch) ? sizeof explored : 0);
            sl_reader_require(in, (explored & ~sl_cells_in_grid(cells, number - 1, patch)) == 0 &&
                                      !cells->by_team[team].all_explored);
            tile->patches[patch].explored |= explored;
        }
    }
    return sl_reader_status(in);
}

static void write_ghosts(sl_writer *out, const sl_team_ghosts *team_ghosts)
{
    const sightline_ghost *ghosts = team_ghosts->ghosts.items;
    sl_put_number(out, team_ghosts->count);
    for (size_t i = 0; i < team_ghosts->count; i++) {
        const sightline_ghost *ghost = &ghosts[i];
        const uint64_t numbers[] = {sl_handle_slot(ghost->actor.bits),
                                    sl_handle_generation(ghost->actor.bits),
                                    ghost->id,
                                    ghost->frame,
                                    (uint32_t)ghost->cell.x,
                                    (uint32_t)ghost->cell.y,
                                    ghost->width,
                                    ghost->height};
        for (size_t n = 0; n < sizeof numbers / sizeof numbers[0]; n++) {
            sl_put_number(out, numbers[n]);
        }
        sl_save_team(out, ghost->team);
        sl_put_real(out, ghost->position.x);
        sl_put_real(out, ghost->position.y);
        sl_put_number(out, ghost->kinds);
        sl_put_number(out, ghost->type);
    }
}

static sightline_ghost read_ghost(sl_reader *in, uint32_t format, const sightline_world *world)
{
    sightline_ghost ghost = {0};
    uint32_t slot = sl_read_u32(in, UINT32_MAX);
    uint32_t generation = sl_read_u32(in, SL_LAST_GENERATION);
    ghost.actor.bits = sl_handle(world->actors.tag, generation, slot);
    ghost.id = sl_read_number(in, UINT64_MAX);
    ghost.frame = sl_read_number(in, world->frame);
    ghost.cell.x = (int32_t)sl_read_u32(in, world->options.width - 1);
    ghost.cell.y = (int32_t)sl_read_u32(in, world->options.height - 1);
    ghost.width = (uint16_t)sl_read_u32(in, SIGHTLINE_MAX_ACTOR_SIDE);
    ghost.height = (uint16_t)sl_read_u32(in, SIGHTLINE_MAX_ACTOR_SIDE);
    ghost.team = sl_load_team(in, world);
    ghost.position.x = sl_read_real(in);
    ghost.position.y = sl_read_real(in);
    ghost.kinds = format > 1 ? sl_read_u32(in, UINT32_MAX) : SIGHTLINE_KIND_GROUND;
    ghost.type = format > 1 ? sl_read_u32(in, UINT32_MAX) : 0;
    sl_reader_require(in, slot < world->actors.slots && generation > 0 &&
                              generation <= world->actors.now.identity[slot].generation &&
                              ghost.width > 0 && ghost.height > 0);
    return ghost;
}

static sightline_status read_ghosts(sl_reader *in, uint32_t format, sightline_world *world,
                                    uint32_t team)
{
    sl_team_ghosts *team_ghosts = &world->fog.ghosts.by_team[team];
    size_t count = sl_read_count(in, MIN_GHOST_BYTES);
    SL_TRY(sl_output_buffer_reserve(&team_ghosts->ghosts, &world->memory, count,
                                    sizeof(sightline_ghost)));
    sightline_ghost *ghosts = sl_output_buffer_commit(&team_ghosts->ghosts, &world->memory, 0);
    for (; team_ghosts->count < count && !in->failed; team_ghosts->count++) {
        ghosts[team_ghosts->count] = read_ghost(in, format, world);
        world->fog.ghosts.hash += sl_ghost_hash(team, &ghosts[team_ghosts->count]);
    }
    return sl_reader_status(in);
}

uint64_t sl_team_knowledge_bound(const sightline_world *world)
{
    const sl_fog *fog = &world->fog;
    uint64_t bytes = 0;
    for (uint32_t team = 0; team < world->options.teams; team++) {
        bytes += (fog->ghosts.by_team[team].count + UINT64_C(1)) * MAX_GHOST_BYTES;
        for (uint32_t tile_index = 0; tile_index < fog->cells.sight->tile_count; tile_index++) {
            bytes += sl_cells_find_tile(&fog->cells, team, tile_index) ? MAX_TILE_BYTES : 0;
        }
    }
    return bytes;
}

void sl_save_team_knowledge(sl_writer *out, const sightline_world *world)
{
    const sl_fog *fog = &world->fog;
    for (uint32_t team = 0; team < world->options.teams; team++) {
        write_explored(out, &fog->cells, team, fog->counters.senses[0].tile_count);
        write_ghosts(out, &fog->ghosts.by_team[team]);
    }
}

sightline_status sl_load_team_knowledge(sl_reader *in, uint32_t format, sightline_world *world)
{
    sl_fog *fog = &world->fog;
    SL_TRY(sl_cells_separate(&fog->cells));
    fog->cells.hash = 0;
    for (uint32_t team = 0; team < world->options.teams; team++) {
        SL_TRY(read_explored(in, &fog->cells, team, fog->counters.senses[0].tile_count));
        SL_TRY(read_ghosts(in, format, world, team));
        fog->cells.hash += sl_cells_hash_team(&fog->cells, team);
        /* A loaded world reports no deltas, so those of the loader's refresh are discarded. */
        fog->deltas[team] = (sightline_deltas){0};
    }
    return SIGHTLINE_OK;
}
