/* The inner loops of the sparse store. Each has a portable form, which says what it computes. */
#ifndef SL_MATRIX_SPARSE_KERNELS_H
#define SL_MATRIX_SPARSE_KERNELS_H

#include <sightline/world.h>

/* Kernels may read this many items past the end of any array, and write as many past a result. */
enum { SL_KERNEL_SLACK = 8, SL_KERNEL_SORT_LIMIT = 1024, SL_ANY_TEAM = 256 };

/* A lens is a footprint of one or two strips, each with empty rows above and below, so that any
 * band of eight rows is one vector of it. */
enum { SL_LENS_MARGIN = 40, SL_LENS_ROWS = 2 * SL_LENS_MARGIN };

#define SL_NO_PEERS UINT32_MAX
#define SL_NO_CELL UINT32_MAX

/* Actors, as columns. */
typedef struct sl_spot_columns {
    uint32_t *cells; /* y above x, in 16 bits each */
    int32_t *reaches;
    uint32_t *seats;
    uint32_t *peerages;
    uint32_t *who; /* a team in the top 8 bits, above the slot */
} sl_spot_columns;

static inline uint32_t sl_pack_cell(int32_t x, int32_t y)
{
    return (uint32_t)y << 16 | (uint32_t)x;
}

static inline int32_t sl_cell_x(uint32_t cell)
{
    return (int32_t)(cell & 0xFFFF);
}

static inline int32_t sl_cell_y(uint32_t cell)
{
    return (int32_t)(cell >> 16);
}

static inline int32_t sl_squared_distance(uint32_t cell, uint32_t other)
{
    int32_t dx = sl_cell_x(cell) - sl_cell_x(other);
    int32_t dy = sl_cell_y(cell) - sl_cell_y(other);
    return dx * dx + dy * dy;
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
    bool juniors;     /* `end_seat` is the viewer's, and those above it are kept too */
    uint32_t stepped; /* with `juniors`: the cell that the viewer has come from, or SL_NO_CELL */
    uint32_t friends; /* or SL_ANY_TEAM */
    /* Those of this peerage within `reach` are answered at once. Cell (x, y) is seen if the run's
     * rows[y % 8] has bit x - left. If the sieve is `wide`, bits from 32 on are SL_LENS_ROWS
     * further. */
    uint32_t peerage; /* or SL_NO_PEERS */
    int32_t left;
    bool wide;
} sl_sieve;

/* Spots that lie side by side. */
typedef struct sl_run {
    uint32_t begin, end;
    const uint32_t *rows;
} sl_run;

/* What sieves have kept. */
typedef struct sl_catch {
    uint32_t *spots;    /* indices of those that are not answered */
    uint32_t *entries;  /* of the peers that are seen, but for juniors */
    uint32_t *juniors;  /* the entries of those, with the viewer as the elder */
    uint32_t *crossers; /* indices of the juniors that the step brought into range, or out of it */
    uint32_t spot_count, entry_count, junior_count, crosser_count;
    uint32_t pairs; /* all that were kept, seen or not, but for juniors */
} sl_catch;

static inline void sl_catch_empty(sl_catch *caught)
{
    caught->spot_count = caught->entry_count = caught->junior_count = 0;
    caught->crosser_count = caught->pairs = 0;
}

/* A row's entries, ascending. */
typedef struct sl_entries {
    const uint32_t *items;
    uint32_t count;
} sl_entries;

typedef struct sl_difference {
    uint32_t added, dropped;
} sl_difference;

typedef struct sl_pair_kernels {
    /* Adds to the catch what the sieve keeps of the runs. */
    void (*sift)(const sl_spot_columns *spots, const sl_sieve *sieve, const sl_run *runs,
                 uint32_t run_count, sl_catch *caught);
    /* Writes what is only in the fresh row and what is only in the old, neither of them empty. An
     * entry whose answer changed is both dropped and added. It reads nothing past the rows. */
    sl_difference (*subtract)(sl_entries fresh, sl_entries old, uint32_t *added, uint32_t *dropped);
    /* Sorts at most SL_KERNEL_SORT_LIMIT different values below 2^31. */
    void (*sort)(const uint32_t *values, uint32_t count, uint32_t *sorted);
    /* The index of a value that is among the `count` values once. It reads whole vectors of 8. */
    uint32_t (*find)(const uint32_t *values, uint32_t count, uint32_t value);
} sl_pair_kernels;

sl_pair_kernels sl_pair_kernels_for(sightline_simd simd);
void sl_pair_kernels_use_avx2(sl_pair_kernels *kernels);

/* As `subtract`, but either row may be empty. */
sl_difference sl_subtract_entries(const sl_pair_kernels *kernels, sl_entries fresh, sl_entries old,
                                  uint32_t *added, uint32_t *dropped);

/* Sorts any number of entries, and spoils `entries`. */
void sl_sort_entries(const sl_pair_kernels *kernels, uint32_t *entries, uint32_t count,
                     uint32_t *sorted);

#endif
