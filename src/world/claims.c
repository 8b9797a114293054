/* Estimates the memory that queued commands will need. A step may be running meanwhile, so this
 * file reads only what changes between steps. */
#include "world/world.h"

/* A step usually finds this much in buffers that the world already has. So a smaller claim is never
 * refused, and a steady game can run at its budget. */
enum { MIN_REFUSED_BYTES = 1 << 16 };

/* Returns the bytes for one tile that a source covers, as if nobody had covered it before. */
static uint64_t bytes_per_tile(const sightline_world *world, const sl_actor_state *source)
{
    uint64_t bytes = sizeof(sl_tile) + sizeof(sl_coverage) + 3 * (size_t)SL_MAX_BLOCK_OVERHEAD;
    /* As many cells may be hidden as are shown, and the array of deltas grows with slack. */
    uint64_t deltas = 3 * sizeof(sightline_cell_delta) * SL_TILE_PATCHES;
    sl_teams viewers = sl_teams_and(world->fog.last.sharing->by_team[source->team].gives_to,
                                    world->fog.cells.leaders);
    for (uint32_t team = 0;
         source->sense == SIGHTLINE_SENSE_SIGHT && sl_teams_pop(&viewers, &team);) {
        bytes += sizeof(sl_fog_tile) + deltas;
    }
    return bytes;
}

static uint64_t tiles_in(sightline_rect cells, uint32_t coarseness)
{
    uint32_t shift = SL_TILE_SHIFT + coarseness;
    return (uint64_t)((cells.x1 >> shift) - (cells.x0 >> shift) + 1) *
           (uint64_t)((cells.y1 >> shift) - (cells.y0 >> shift) + 1);
}

static void add_standing_source(sl_claim *claim, const sightline_world *world,
                                const sl_actor_state *source)
{
    const sl_grid *grid = &world->actors.grid;
    const sl_fov_params *fov = &world->footprints.fov[source->sense];
    int32_t radius = sl_reach_radius(sl_coarse_reach(source->reach, fov->coarseness));
    uint64_t scratch = sl_footprints_scratch_bytes(&world->footprints, source->sense, radius);
    claim->scratch_bytes = scratch > claim->scratch_bytes ? scratch : claim->scratch_bytes;
    if (source->team == SIGHTLINE_TEAM_NONE) {
        return;
    }
    uint64_t per_tile = bytes_per_tile(world, source);
    sightline_rect window = sl_grid_window(grid, source->x, source->y, radius << fov->coarseness);
    claim->window_bytes += per_tile * tiles_in(window, fov->coarseness);
    if (!sl_teams_has(&claim->teams_by_sense[source->sense], source->team)) {
        sl_teams_add(&claim->teams_by_sense[source->sense], source->team);
        sightline_rect map = {0, 0, grid->width - 1, grid->height - 1};
        claim->map_bytes += per_tile * tiles_in(map, fov->coarseness);
    }
}

void sl_claim_add_spawn(sl_claim *claim, const sightline_world *world, const sl_actor_state *state)
{
    bool attached = state->parent != SL_NO_SLOT;
    /* A bucket of the spatial index has up to half as many spare entries as it has entries. */
    claim->bytes += sizeof(sl_entry) * 3 / 2;
    claim->attachments |= attached;
    claim->contacts |= world->options.senses[state->sense].effect == SIGHTLINE_EFFECT_CONTACT;
    if (attached || sl_has_footprint(state)) {
        claim->bytes += sl_footprints_bytes_for(&world->footprints, state->sense, state->reach);
    }
    if (!attached && (state->flags & SL_SOURCE) != 0 && sl_has_footprint(state)) {
        add_standing_source(claim, world, state);
    }
}

uint64_t sl_claim_total(const sl_claim *claim)
{
    return claim->bytes + claim->scratch_bytes +
           (claim->window_bytes < claim->map_bytes ? claim->window_bytes : claim->map_bytes);
}

static uint64_t bytes_per_slot(const sightline_world *world, bool contacts, bool attachments)
{
    /* The two spawn indices, the spatial index, the sort of dirty footprints and all the bitsets
     * take this much together. */
    enum { INDEX_BYTES = 32 };
    uint64_t state = sizeof(sightline_point) + sizeof(sl_cell16) + sizeof(sl_hot_fields) +
                     sizeof(sl_identity) + sizeof(sl_cold_fields);
    uint64_t team_set = sizeof(uint64_t) * world->fog.visibility.words;
    return 2 * state + INDEX_BYTES + team_set * (contacts ? 5 : 3) +
           sizeof(sl_footprint) * (world->footprints.keeps_previous ? 2 : 1) +
           (attachments ? sizeof(sl_link) : 0) +
           (world->matrix ? sl_matrix_bytes_per_slot(world->matrix) : 0);
}

uint64_t sl_claim_columns(const sl_claim *claim, const sightline_world *world, size_t slots)
{
    uint64_t capacity = world->actors.capacity;
    bool has_contacts = world->fog.visibility.contact.now != NULL;
    bool has_attachments = world->actors.attachments != NULL;
    uint64_t before = bytes_per_slot(world, has_contacts, has_attachments);
    uint64_t after = bytes_per_slot(world, has_contacts || world->wants_contacts || claim->contacts,
                                    has_attachments || claim->attachments);
    /* The columns are copied one at a time, so the peak includes one old copy of the widest. */
    return slots > capacity ? slots * after - capacity * (before - sizeof(sl_identity))
                            : capacity * (after - before);
}

sightline_status sl_claim_check(const sl_claim *claim, sightline_world *world, size_t spawns,
                                const char *cause)
{
    uint64_t bytes = sl_claim_total(claim) + spawns * SL_STATE_COMMAND_BYTES;
    uint64_t needed =
        (bytes < MIN_REFUSED_BYTES ? 0 : bytes + world->claimed_by_step) +
        sl_claim_columns(claim, world, sl_handles_slots_after(&world->handles, spawns));
    if (needed <= sl_memory_left(&world->memory)) {
        return SIGHTLINE_OK;
    }
    world->wants_trim = true;
    return sl_memory_refuse(&world->memory, cause);
}
