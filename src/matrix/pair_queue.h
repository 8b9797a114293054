/* One job's queue of the pairs that wait for a neighbour's footprints, and of the pairs that have
 * changed. Reading a footprint takes two cache misses, one after the other, and reporting a pair
 * takes a third. The queue prefetches for each of them, and lets the job go on meanwhile. */
#ifndef SL_MATRIX_PAIR_QUEUE_H
#define SL_MATRIX_PAIR_QUEUE_H

#include "matrix/pair_deltas.h"

/* A pair waits for SL_PAIR_LAG later ones at each stage. The job adds up to SL_PAIR_BURST pairs
 * between two calls of sl_pair_queue_advance. */
enum { SL_PAIR_LAG = 32, SL_PAIR_BURST = 64, SL_WAITING_PAIRS = 2 * SL_PAIR_LAG + SL_PAIR_BURST };

typedef struct sl_changed_pair {
    uint32_t own, other; /* These are slots, until they are reported as spawn indices. */
    bool shown;
} sl_changed_pair;

/* Each array has an element for the last frame, and one for the next. */
typedef struct sl_waiting_pair {
    union {
        struct {
            const sl_footprint *footprint; /* This is the other actor's. Its side is not 0. */
            sl_cell16 cell;                /* This is the searching actor's. */
        } test;
        sl_footprint_bit bit; /* Locating the bit replaces the test by this. */
    } frames[2];
    uint32_t own, other;
    bool visible[2]; /* The pair is visible whatever that footprint says. */
} sl_waiting_pair;

typedef struct sl_pair_queue {
    sl_pair_deltas *deltas;
    const uint32_t *spawn_indices;
    uint32_t worker;
    sightline_status status; /* After a failure, the queue drops all pairs. */
    /* `waiting` is a ring. These count the pairs that have passed each stage. */
    uint32_t added, located, decided;
    uint32_t changed_count;
    sl_waiting_pair waiting[SL_WAITING_PAIRS];
    sl_changed_pair changed[SL_PAIR_LAG + SL_WAITING_PAIRS];
} sl_pair_queue;

void sl_pair_queue_init(sl_pair_queue *queue, sl_pair_deltas *deltas, const sl_actors *actors,
                        uint32_t worker);

/* Returns the place for a waiting pair. The caller fills it in, and prefetches its footprints. */
static inline sl_waiting_pair *sl_pair_queue_add(sl_pair_queue *queue)
{
    SL_ASSERT(queue->added - queue->decided < SL_WAITING_PAIRS);
    return &queue->waiting[queue->added++ % SL_WAITING_PAIRS];
}

static inline void sl_pair_queue_add_changed(sl_pair_queue *queue, sl_changed_pair pair)
{
    SL_ASSERT(queue->changed_count < SL_PAIR_BURST + SL_PAIR_LAG);
    queue->changed[queue->changed_count++] = pair;
}

/* Advances the pairs that have waited long enough to their next stage. */
void sl_pair_queue_advance(sl_pair_queue *queue);

/* Reports all pairs that have changed, and returns the queue's status. */
sightline_status sl_pair_queue_finish(sl_pair_queue *queue);

#endif
