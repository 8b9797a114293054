/* Changing one band of the spots. Jobs may change different bands at once. */
#ifndef SL_MATRIX_SPARSE_BANDS_H
#define SL_MATRIX_SPARSE_BANDS_H

#include "matrix/sparse/spots.h"

static inline uint32_t sl_band_room_for(uint32_t count)
{
    return count > 0 ? count + count / 8 + 2 : 0;
}

/* Makes the band anew from these spots, for which it must have room. */
void sl_band_fill(const sl_spots *spots, sl_band *band, const sl_pair_spot *all, uint32_t count);

/* Carries out the moves of the `changed` seats. If the band outgrows the columns, it is left unfit
 * for use and `spots->taken` says so. */
sightline_status sl_band_change(sl_spots *spots, sl_band *band, const sl_move *moves,
                                uint32_t count, const uint64_t *changed, sl_purse *purse);

#endif
