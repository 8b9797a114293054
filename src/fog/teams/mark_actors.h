/* Finds the actors that stand where the lit cells have changed. */
#ifndef SL_FOG_TEAMS_MARK_ACTORS_H
#define SL_FOG_TEAMS_MARK_ACTORS_H

#include "fog/coverage/counters.h"
#include "spatial/spatial_grid.h"

/* What changed in one tile_index. */
typedef struct sl_stir {
    uint32_t sense, tile_index;
    uint64_t patches;
    uint64_t cells[SL_TILE_PATCHES];
} sl_stir;

typedef struct sl_manhunt {
    uint64_t *marked; /* bits by slot; NULL if every actor is one already */
    const sl_actors *actors;
    const sl_spatial_grid *places, *large_places;
} sl_manhunt;

/* From any job. */
void sl_suspect(const sl_manhunt *hunt, const sl_sense_grid *field, const sightline_sense *sense,
                const sl_stir *stir);

#endif
