/* The open rounds of a pool. Threads take seats in them and claim their jobs without a lock.
 * Nothing here waits or wakes. */
#ifndef SL_JOBS_ROUNDS_H
#define SL_JOBS_ROUNDS_H

#include "base/memory.h"

/* `worker` is below the round's width, and no two threads in a round have the same one. */
typedef void sl_job(void *context, uint32_t job, uint32_t worker);

/* The jobs of a round are cut into shares. Each worker starts with its own, and then goes on to the
 * others. So claims seldom contend, and from one round to the next, and from frame to frame, a
 * worker mostly gets the data that its cache already holds. */
typedef struct sl_job_share {
    _Alignas(SL_CACHE_LINE) uint64_t next; /* ck_pr */
    uint32_t end;
} sl_job_share;

enum { SL_MAX_SHARES = 32 };

typedef struct sl_round {
    /* ck_pr. The free seats in the high half, and the helpers inside in the low half. Once the
     * owner has worked, 0 means that every job is done. */
    _Alignas(SL_CACHE_LINE) uint32_t gate;
    uint64_t serial; /* ck_pr; greater for a round that opened later */
    /* Written before the gate opens, and read only from a seat. */
    sl_job *job;
    void *context;
    sl_job_share *shares;
    uint32_t count, width, salt;
} sl_round;

enum { SL_MAX_ROUNDS = 64 };

/* All zero is empty. */
typedef struct sl_rounds {
    uint64_t used;    /* ck_pr; one bit for each slot */
    uint64_t serials; /* ck_pr */
    sl_round slots[SL_MAX_ROUNDS];
} sl_rounds;

/* With width - 1 seats; the caller is its owner and worker 0. NULL if every slot is used.
 * `shares` must last until the round is closed. */
sl_round *sl_rounds_open(sl_rounds *rounds, sl_job_share shares[SL_MAX_SHARES], uint32_t width,
                         uint32_t count, sl_job *job, void *context);

/* By the owner, once it has worked and then seen the gate at 0. */
void sl_rounds_close(sl_rounds *rounds, sl_round *round);

/* The free seats of all rounds, which may have changed by the time it returns. */
uint32_t sl_rounds_seats(const sl_rounds *rounds);

/* Takes a seat in a round whose serial is above `after`. NULL if there is none. */
sl_round *sl_rounds_join(sl_rounds *rounds, uint64_t after, uint32_t *worker);

/* Runs jobs until none is left to claim, and then withdraws the free seats. If `while_set` is not
 * NULL, it also stops when that ck_pr word is 0. */
void sl_round_work(sl_round *round, uint32_t worker, const uint32_t *while_set);

/* Gives up a seat. True if that brought the gate to 0. */
bool sl_round_leave(sl_round *round);

#endif
