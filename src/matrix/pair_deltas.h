/* Collects the pairs that a step shows and hides, and the sightings that it gains and loses, and
 * publishes them in order. A sighting is a watcher and an actor that it sees. The module also keeps
 * the totals of both. It knows nothing of how the pairs are found or stored.
 *
 * A step calls sl_pair_deltas_begin, lets its jobs add deltas in any order, and calls
 * sl_pair_deltas_plan. It ends with sl_pair_deltas_publish or sl_pair_deltas_roll_back. Until then,
 * other threads may still read `published`, `published_sight` and `hash`.
 *
 * Removing actors must always be possible, and it ends their pairs and sightings. So this module
 * reserves enough of the memory budget to report the end of them all, and refuses a step that would
 * need a greater reserve than the budget has. Only this module allocates from the reserve. A step
 * should therefore allocate all else before it adds its first delta. */
#ifndef SL_MATRIX_PAIR_DELTAS_H
#define SL_MATRIX_PAIR_DELTAS_H

#include "matrix/delta_sort.h"

#include <stdalign.h>

/* A delta takes about this many bytes on its way to the game. */
enum { SL_PAIR_DELTA_BYTES = sizeof(sightline_pair_delta) + sizeof(uint64_t) };

/* Each worker appends its deltas to chunks through a writer of its own. */
typedef struct sl_delta_writer {
    alignas(SL_CACHE_LINE) uint64_t *next;
    uint64_t *end;
    uint64_t counts[SL_DELTA_LISTS];
    sl_key_chunk *chunk;
    sl_key_chunk *allocated; /* The worker allocated this list of chunks in the running step. */
} sl_delta_writer;

/* Each member is a sum over pairs, or a step's change to that sum, modulo 2^64. */
typedef struct sl_pair_totals {
    uint64_t in_range, visible, sightings, hash;
} sl_pair_totals;

/* A zeroed struct with `memory` set has no visible pairs. */
typedef struct sl_pair_deltas {
    sl_memory *memory;

    /* These members describe the last frame. */
    sightline_pair_deltas published;
    sightline_sight_deltas published_sight;
    sightline_pair_delta *output; /* The array has the four lists, one after another. */
    uint64_t hash, visible, sightings;
    /* The reserve is for this many deltas, which is at least `visible` plus `sightings`. */
    uint64_t reserved_count;
    uint64_t reserved_bytes; /* This is the reserve without its margin. */
    uint64_t margin;         /* This part is for the commands and actor deltas of removals. */
    uint64_t recent_count;   /* This decaying maximum of the deltas in a step sizes the buffers. */

    /* These members belong to the running step, but keep their memory from step to step. */
    sl_delta_writer *writers;
    uint32_t writer_count;
    sl_key_chunk **chunks;
    uint32_t chunk_count;
    uint32_t chunks_taken; /* This counter is atomic. It passes `chunk_count` if they run out. */
    size_t *offsets;       /* The sort has one for each job and bucket. */
    sightline_pair_delta *replacement; /* This array replaces `output` if it is not NULL. */
    uint64_t count, counts[SL_DELTA_LISTS], next_reserved_count;
} sl_pair_deltas;

void sl_pair_deltas_destroy(sl_pair_deltas *deltas);

/* Sets the totals of a loaded frame, which has no deltas. `possible` is as for
 * sl_pair_deltas_plan. */
void sl_pair_deltas_restore(sl_pair_deltas *deltas, const sl_scene *scene, sl_pair_totals totals,
                            uint64_t possible);

sightline_status sl_pair_deltas_begin(sl_pair_deltas *deltas, const sl_dispatcher *dispatcher);

/* Gives a writer whose chunk is full another one. Only sl_pair_deltas_append calls it. */
sightline_status sl_pair_deltas_take_chunk(sl_pair_deltas *deltas, sl_delta_writer *writer);

/* Appends a delta that the step has not reported yet. The last two arguments are those of
 * sl_delta_key. Jobs with different workers may call this, and the two functions below, at once. */
static inline sightline_status sl_pair_deltas_append(sl_pair_deltas *deltas, uint32_t worker,
                                                     sl_delta_list list, uint32_t major,
                                                     uint32_t minor)
{
    SL_ASSERT(worker < deltas->writer_count && major != minor);
    sl_delta_writer *writer = &deltas->writers[worker];
    if (SL_UNLIKELY(writer->next == writer->end)) {
        SL_TRY(sl_pair_deltas_take_chunk(deltas, writer));
    }
    *writer->next++ = sl_delta_key(list, major, minor);
    writer->counts[list]++;
    return SIGHTLINE_OK;
}

/* Reports that the pair of these two spawn indices became visible or hidden. */
static inline sightline_status sl_pair_deltas_add(sl_pair_deltas *deltas, uint32_t worker,
                                                  uint32_t later, uint32_t earlier, bool shown)
{
    SL_ASSERT(earlier < later);
    return sl_pair_deltas_append(deltas, worker, shown ? SL_SHOWN : SL_HIDDEN, later, earlier);
}

/* Reports that a watcher gained or lost a target. Both are spawn indices. */
static inline sightline_status sl_pair_deltas_add_sight(sl_pair_deltas *deltas, uint32_t worker,
                                                        uint32_t watcher, uint32_t target,
                                                        bool gained)
{
    return sl_pair_deltas_append(deltas, worker, gained ? SL_GAINED : SL_LOST, watcher, target);
}

/* Allocates all that publishing needs, and checks the reserve. It must be the step's last call that
 * allocates. A caller that knows of pairs and sightings which may appear with no further command
 * gives their number, the present ones included, as `possible`. Others give 0. */
sightline_status sl_pair_deltas_plan(sl_pair_deltas *deltas, const sl_dispatcher *dispatcher,
                                     const sl_scene *scene, uint64_t possible);

/* Sorts and writes the deltas, and cannot fail. The scene must still have the spawn indices,
 * handles and ids of the actors that the step removes. */
void sl_pair_deltas_publish(sl_pair_deltas *deltas, sl_dispatcher *dispatcher,
                            const sl_scene *scene);

/* Discards the step's deltas and frees their memory. The step need not have begun. */
void sl_pair_deltas_roll_back(sl_pair_deltas *deltas);

/* Opens the reserve's margin to all allocations, until the next step is published. The host's
 * thread may call it while a step runs. */
void sl_pair_deltas_release_margin(sl_pair_deltas *deltas);

#endif
