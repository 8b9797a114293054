/* The entries of one bucket of the spatial index, and the kernel that searches them. An entry
 * copies the few fields of an actor that rule it out of most searches. The entries of a bucket are
 * stored as four arrays, so that a kernel tests a whole vector of them at a time. */
#ifndef SL_SPATIAL_ENTRIES_H
#define SL_SPATIAL_ENTRIES_H

#include "actors/actor_columns.h"
#include "base/team_set.h"

#include <sightline/world.h>

/* An entry's traits are its team, these flags, its width and its height, from the low byte up. */
enum {
    SL_ENTRY_NO_TEAM = 1 << 8, /* The team's byte is then 0. */
    SL_ENTRY_SOURCE = 1 << 9,
    SL_ENTRY_PASSENGER = 1 << 10,
    SL_ENTRY_SPECIAL = 1 << 11, /* Stealth or the actor's kinds change how it is seen. */

    /* The next three flags describe the running step. Only an index that tracks changes sets them.
     *
     *   stepped    The actor has moved by at most one cell along each axis, and the entry is
     *              otherwise the same. sl_spatial_flag_change sets this flag too.
     *   arrived    The entry is new. The actor may also have a departed one.
     *   departed   The entry describes the last frame, and is removed when the step publishes. */
    SL_ENTRY_STEPPED = 1 << 12,
    SL_ENTRY_ARRIVED = 1 << 13,
    SL_ENTRY_DEPARTED = 1 << 14,
    SL_ENTRY_CHANGED = SL_ENTRY_STEPPED | SL_ENTRY_ARRIVED | SL_ENTRY_DEPARTED,

    SL_ENTRY_WATCHER = 1 << 15,

    /* These are the bits of the width, which is never 0. So this mask selects all entries. */
    SL_ENTRY_ANY = 0xFF << 16,
    /* These bits are a width and a height of 1. An actor with any other size is large. */
    SL_ENTRY_ONE_CELL = 0x01010000
};

static inline uint32_t sl_entry_team(uint32_t traits)
{
    return traits & SL_ENTRY_NO_TEAM ? SIGHTLINE_TEAM_NONE : traits & 0xFF;
}

static inline int32_t sl_entry_width(uint32_t traits)
{
    return (int32_t)(traits >> 16 & 0xFF);
}

static inline int32_t sl_entry_height(uint32_t traits)
{
    return (int32_t)(traits >> 24);
}

static inline bool sl_entry_is_large(uint32_t traits)
{
    return traits >> 16 != SL_ENTRY_ONE_CELL >> 16;
}

/* An ordinary entry is neither large nor special, so a viewer sees its actor exactly if the
 * viewer's footprint has the entry's cell. */
static inline bool sl_entry_is_ordinary(uint32_t traits)
{
    return (traits & (0xFFFF0000 | SL_ENTRY_SPECIAL)) == SL_ENTRY_ONE_CELL;
}

/* Returns the cells of an entry's body, which are not clipped to the map. */
static inline sightline_rect sl_entry_body(sl_cell16 cell, uint32_t traits)
{
    int32_t x = cell.x - sl_entry_width(traits) / 2;
    int32_t y = cell.y - sl_entry_height(traits) / 2;
    return (sightline_rect){x, y, x + sl_entry_width(traits) - 1, y + sl_entry_height(traits) - 1};
}

typedef struct sl_entry {
    sl_cell16 cell;
    uint32_t traits;
    int32_t reach;
    uint32_t slot;
} sl_entry;

/* Each array may be read up to a whole number of SL_ENTRY_VECTOR entries. */
typedef struct sl_entries {
    sl_cell16 *cells;
    uint32_t *traits;
    int32_t *reaches; /* A reach is that of sight, or SIGHTLINE_REACH_NONE. */
    uint32_t *slots;
    uint32_t count;
} sl_entries;

static inline sl_entry sl_entry_at(const sl_entries *entries, uint32_t i)
{
    return (sl_entry){entries->cells[i], entries->traits[i], entries->reaches[i],
                      entries->slots[i]};
}

enum { SL_ENTRY_VECTOR = 8, SL_ENTRIES_PER_MASK = 64, SL_LIST_ENTRIES = 256 };

/* A search copies the entries that it finds into a list. */
typedef struct sl_entry_list {
    sl_cell16 cells[SL_LIST_ENTRIES];
    uint32_t traits[SL_LIST_ENTRIES];
    int32_t reaches[SL_LIST_ENTRIES];
    uint32_t slots[SL_LIST_ENTRIES];
    uint32_t count;
} sl_entry_list;

/* An entry matches a filter if its team is in the set, it has none of the excluded flags, and its
 * squared distance from `cell` is at most `reach`, or with `mutual` at most its own reach.
 *
 * Along each axis, the distance is first reduced by `slack`, by half of the entry's size, and by
 * one if the entry has stepped. So the matches include every actor that has, or had in the last
 * frame, a cell in range. */
typedef struct sl_entry_filter {
    sl_teams teams;
    uint32_t excluded;
    uint32_t required; /* Unless this is 0, an entry must have at least one of these flags. */
    /* An entry that has a flag of `ordered` matches only if its slot is above `slot`. That lets two
     * actors that both search find their pair only once. */
    uint32_t ordered, slot;
    sl_cell16 cell, slack;
    int32_t reach;
    bool mutual;
} sl_entry_filter;

/* Returns a filter for the entries within a reach of a rectangle. It accepts no team yet. */
static inline sl_entry_filter sl_entry_filter_around(sightline_rect cells, int32_t reach)
{
    sl_cell16 slack = {(int16_t)((cells.x1 - cells.x0 + 1) / 2),
                       (int16_t)((cells.y1 - cells.y0 + 1) / 2)};
    return (sl_entry_filter){.cell = {(int16_t)(cells.x0 + slack.x), (int16_t)(cells.y0 + slack.y)},
                             .slack = slack,
                             .reach = reach};
}

/* Appends the matching entries from `first` on to the list, a whole vector at a time. It stops at
 * the last entry, or when the list has no room for a vector. Returns the first entry that it has
 * not tested, which may be past the count. */
typedef uint32_t sl_match_kernel(const sl_entries *entries, uint32_t first,
                                 const sl_entry_filter *filter, sl_entry_list *list);

sl_match_kernel *sl_match_kernel_for(sightline_simd simd);
sl_match_kernel sl_match_avx2;

static inline bool sl_entry_list_has_room(uint32_t count)
{
    return count <= SL_LIST_ENTRIES - SL_ENTRY_VECTOR;
}

#endif
