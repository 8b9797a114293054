/* Collects the pairs that a step shows and hides, and publishes them in order. It also keeps the
 * hash and the number of the visible pairs. It knows nothing of how the pairs are found or stored.
 *
 * A step calls sl_pair_deltas_begin, lets its jobs call sl_pair_deltas_add in any order, and calls
 * sl_pair_deltas_plan. It ends with sl_pair_deltas_publish or sl_pair_deltas_roll_back. Until then,
 * other threads may still read `published` and `hash`.
 *
 * Removing actors must always be possible, and it hides their pairs. So this module reserves enough
 * of the memory budget to report every visible pair as hidden, and refuses a step that would need a
 * greater reserve than the budget has. Only this module allocates from the reserve. A step should
 * therefore allocate all else before it adds its first delta. */
#ifndef SL_MATRIX_PAIR_DELTAS_H
#define SL_MATRIX_PAIR_DELTAS_H

#include "jobs/parallel_for.h"
#include "matrix/scene.h"

#include <sightline/pairs.h>

#include <stdalign.h>

/* A delta takes about this many bytes on its way to the game. */
enum { SL_PAIR_DELTA_BYTES = sizeof(sightline_pair_delta) + sizeof(uint64_t) };

typedef struct sl_key_chunk sl_key_chunk;

/* Each worker appends its deltas to chunks through a writer of its own. */
typedef struct sl_delta_writer {
    alignas(SL_CACHE_LINE) uint64_t *next;
    uint64_t *end;
    uint64_t shown;
    sl_key_chunk *chunk;
    sl_key_chunk *allocated; /* The worker allocated this list of chunks in the running step. */
} sl_delta_writer;

/* A zeroed struct with `memory` set has no visible pairs. */
typedef struct sl_pair_deltas {
    sl_memory *memory;

    /* These members describe the last frame. */
    sightline_pair_deltas published;
    sightline_pair_delta *output; /* The array has the hidden pairs, and then the shown. */
    uint64_t hash, visible;
    uint64_t reserved_pairs; /* The reserve is for this many pairs, which is at least `visible`. */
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
    uint64_t count, shown, next_reserved_pairs;
} sl_pair_deltas;

/* Returns a visible pair's term in the hash, which is a sum. */
static inline uint64_t sl_pair_hash(uint64_t earlier_id, uint64_t later_id)
{
    return sl_mix(later_id, earlier_id);
}

void sl_pair_deltas_destroy(sl_pair_deltas *deltas);

/* Sets the totals of a loaded frame, which has no deltas. */
void sl_pair_deltas_restore(sl_pair_deltas *deltas, const sl_scene *scene, uint64_t hash,
                            uint64_t visible, uint64_t possible);

sightline_status sl_pair_deltas_begin(sl_pair_deltas *deltas, const sl_dispatcher *dispatcher);

/* Gives a writer whose chunk is full another one. Only sl_pair_deltas_add calls it. */
sightline_status sl_pair_deltas_take_chunk(sl_pair_deltas *deltas, sl_delta_writer *writer);

/* Reports that a pair became visible or hidden. `later` and `earlier` are spawn indices, and a step
 * reports a pair at most once. Jobs with different workers may call it at once. */
static inline sightline_status sl_pair_deltas_add(sl_pair_deltas *deltas, uint32_t worker,
                                                  uint32_t later, uint32_t earlier, bool shown)
{
    SL_ASSERT(worker < deltas->writer_count && earlier < later);
    sl_delta_writer *writer = &deltas->writers[worker];
    if (SL_UNLIKELY(writer->next == writer->end)) {
        SL_TRY(sl_pair_deltas_take_chunk(deltas, writer));
    }
    *writer->next++ = (uint64_t)shown << 63 | (uint64_t)later << 32 | earlier;
    writer->shown += shown;
    return SIGHTLINE_OK;
}

/* Allocates all that publishing needs, and checks the reserve. It must be the step's last call that
 * allocates. A caller that knows of pairs which may become visible with no further command gives
 * their number, the visible ones included, as `possible`. Others give 0. */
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
