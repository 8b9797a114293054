/* The inner loops of the sparse store. Each has a portable form, which says what it computes. */
#ifndef SL_MATRIX_SPARSE_KERNELS_H
#define SL_MATRIX_SPARSE_KERNELS_H

#include "sight/footprint.h"

#include <sightline/world.h>

/* Kernels may read this many items past the end of any array, and write as many past a result. */
enum { SL_KERNEL_SLACK = 8, SL_KERNEL_SORT_LIMIT = 128, SL_ANY_TEAM = 256 };

/* Actors, as columns. */
typedef struct sl_spot_columns {
    uint32_t *cells; /* y above x, in 16 bits each */
    int32_t *reaches;
    uint32_t *seats;
    uint32_t *who; /* a team in the top 8 bits, above the slot */
} sl_spot_columns;

static inline uint32_t sl_pack_cell(int32_t x, int32_t y)
{
    return (uint32_t)y << 16 | (uint32_t)x;
}

static inline uint32_t sl_who_slot(uint32_t who)
{
    return who & 0xFFFFFF;
}

static inline uint32_t sl_who_team(uint32_t who)
{
    return who >> 24;
}

/* Keeps the actors within `reach` of `cell` or that have it within theirs, whose seat is from
 * `first_seat` up to `end_seat`, and whose team is not `friends`. */
typedef struct sl_sieve {
    uint32_t cell;
    int32_t reach;
    uint32_t first_seat, end_seat;
    uint32_t friends; /* or SL_ANY_TEAM */
} sl_sieve;

typedef struct sl_pair_kernels {
    /* Writes the indices from `begin` up to `end` that the sieve keeps, and returns their number.
     */
    uint32_t (*sift)(const sl_spot_columns *spots, const sl_sieve *sieve, uint32_t begin,
                     uint32_t end, uint32_t *kept);
    /* Turns indices of spots into entries, by the footprints of their slots and the owner's, and
     * drops those in which neither sees the other. Returns how many are left. */
    uint32_t (*answer)(const sl_spot_columns *spots, const sl_footprint *footprints, uint32_t owner,
                       uint32_t *items, uint32_t count);
    /* Sorts at most SL_KERNEL_SORT_LIMIT different values below 2^31. Writes nothing past them. */
    void (*sort)(const uint32_t *values, uint32_t count, uint32_t *sorted);
    /* The index of a value that is among the `count` values once. */
    uint32_t (*find)(const uint32_t *values, uint32_t count, uint32_t value);
} sl_pair_kernels;

sl_pair_kernels sl_pair_kernels_for(sightline_simd simd);
void sl_pair_kernels_use_avx2(sl_pair_kernels *kernels);

/* Sorts any number of entries, and spoils `entries`. */
void sl_sort_entries(const sl_pair_kernels *kernels, uint32_t *entries, uint32_t count,
                     uint32_t *sorted);

#endif
