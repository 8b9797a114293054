/* A waiting pair passes two stages, each of which reads what the one before it has prefetched. Both
 * leave the newest `lag` pairs for a later call. */
#include "matrix/pair_queue.h"

void sl_pair_queue_init(sl_pair_queue *queue, sl_pair_deltas *deltas, const sl_actors *actors,
                        uint32_t worker)
{
    queue->deltas = deltas;
    queue->spawn_indices = actors->spawn_index;
    queue->worker = worker;
    queue->status = SIGHTLINE_OK;
    queue->added = queue->located = queue->decided = queue->changed_count = 0;
}

/* Reads each footprint's header, and prefetches the word that has the cell's bit. */
static void locate_bits(sl_pair_queue *queue, uint32_t lag)
{
    uint32_t at = queue->located;
    for (uint32_t end = queue->added - sl_min_u32(lag, queue->added - at); at != end; at++) {
        sl_waiting_pair *pair = &queue->waiting[at % SL_WAITING_PAIRS];
        SL_UNROLL(2)
        for (size_t i = 0; i < 2; i++) {
            sl_cell16 cell = pair->frames[i].test.cell;
            pair->frames[i].bit =
                sl_footprint_locate(pair->frames[i].test.footprint, cell.x, cell.y);
            SL_PREFETCH(pair->frames[i].bit.word);
        }
    }
    queue->located = at;
}

static inline bool is_visible(const sl_waiting_pair *pair, size_t frame)
{
    return pair->visible[frame] |
           ((*pair->frames[frame].bit.word & pair->frames[frame].bit.mask) != 0);
}

/* Reads the bits, and keeps the pairs that differ between the frames. */
static void decide_pairs(sl_pair_queue *queue, uint32_t lag)
{
    uint32_t count = queue->changed_count;
    uint32_t at = queue->decided;
    for (uint32_t end = queue->located - sl_min_u32(lag, queue->located - at); at != end; at++) {
        const sl_waiting_pair *pair = &queue->waiting[at % SL_WAITING_PAIRS];
        bool before = is_visible(pair, 0);
        bool after = is_visible(pair, 1);
        queue->changed[count] = (sl_changed_pair){pair->own, pair->other, after};
        count += before != after;
    }
    queue->decided = at;
    queue->changed_count = count;
}

/* Hands the changed pairs to the deltas. The first loop's cache misses overlap. */
static void report_changed(sl_pair_queue *queue)
{
    uint32_t count = queue->changed_count;
    for (sl_changed_pair *pair = queue->changed; pair < queue->changed + count; pair++) {
        pair->own = queue->spawn_indices[pair->own];
        pair->other = queue->spawn_indices[pair->other];
    }
    for (uint32_t i = 0; i < count && queue->status == SIGHTLINE_OK; i++) {
        sl_changed_pair pair = queue->changed[i];
        queue->status =
            sl_pair_deltas_add(queue->deltas, queue->worker, sl_max_u32(pair.own, pair.other),
                               sl_min_u32(pair.own, pair.other), pair.shown);
    }
    queue->changed_count = 0;
}

void sl_pair_queue_advance(sl_pair_queue *queue)
{
    locate_bits(queue, SL_PAIR_LAG);
    decide_pairs(queue, SL_PAIR_LAG);
    if (queue->changed_count >= SL_PAIR_LAG) {
        report_changed(queue);
    }
}

sightline_status sl_pair_queue_finish(sl_pair_queue *queue)
{
    locate_bits(queue, 0);
    decide_pairs(queue, 0);
    report_changed(queue);
    return queue->status;
}
