/* Finds the changed pairs and sightings of one entry of the spatial index, among a list of its
 * neighbours. Each job has one finder. */
#ifndef SL_MATRIX_PAIR_FINDER_H
#define SL_MATRIX_PAIR_FINDER_H

#include "footprints/cell_test.h"
#include "matrix/neighbours.h"
#include "matrix/pair_changes.h"
#include "matrix/pair_queue.h"

typedef struct sl_pair_finder {
    sl_pair_search search;
    sl_neighbour_kernels kernels;
    sl_cell_test_kernel *test_cells;
    bool game_rules; /* The option `rules` is GAME, so size, stealth and kinds count. */
    /* These are the searching actor's entries in the last frame and in the next. */
    sl_entry own_last, own_next;
    sl_pair_totals totals;
    sl_pair_queue queue;
} sl_pair_finder;

void sl_pair_finder_init(sl_pair_finder *finder, const sl_pair_search *search, uint32_t worker);

/* Reports the pairs that differ between the frames. Neither `entry` nor any in `list` may have
 * arrived or departed. */
void sl_find_changed_pairs(sl_pair_finder *finder, sl_entry entry, const sl_entry_list *list);

/* Reports the pairs that were visible and no longer are. None of the entries may have arrived. */
void sl_find_hidden_pairs(sl_pair_finder *finder, sl_entry entry, const sl_entry_list *list);

/* Reports the pairs that are visible and were not. None of the entries may have departed. */
void sl_find_shown_pairs(sl_pair_finder *finder, sl_entry entry, const sl_entry_list *list);

/* A search compares two entries that are in both frames for either change. If one is only in the
 * last frame, it looks for what has ended, and if one is only in the next, for what has started. */
typedef enum sl_change_kind { SL_EITHER_CHANGE, SL_ENDED, SL_STARTED } sl_change_kind;

/* Reports the actors in `list` that a watcher gains or loses. The list may include the watcher. */
void sl_find_sight_changes(sl_pair_finder *finder, sl_change_kind change, sl_entry watcher,
                           const sl_entry_list *list);

#endif
