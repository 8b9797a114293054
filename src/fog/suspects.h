/* Finds the actors that stand where the lit cells have changed. */
#ifndef SL_FOG_SUSPECTS_H
#define SL_FOG_SUSPECTS_H

#include "fog/counters.h"
#include "spatial/spatial_grid.h"

/* What changed in one sector. */
typedef struct sl_stir {
    uint32_t sense, sector;
    uint64_t patches;
    uint64_t cells[SL_TILE_PATCHES];
} sl_stir;

typedef struct sl_manhunt {
    uint64_t *suspects; /* bits by slot; NULL if every actor is one already */
    const sl_actors *actors;
    const sl_spatial_grid *places, *large_places;
} sl_manhunt;

/* From any job. */
void sl_suspect(const sl_manhunt *hunt, const sl_field *field, const sightline_sense *sense,
                const sl_stir *stir);

#endif
