/* Data passes between threads at three places, each with a channel of its own:
 *   used    from a slot's last owner to its next
 *   job     from the owner to the helpers, when the gate opens
 *   shares  from the helpers to the owner, when they leave
 * Every other atomic here is relaxed: it hands out a number, or is only a hint. */
#include "jobs/rounds.h"

#include "base/scan.h"
#include "jobs/handover.h"

enum { SEAT = 1 << 16, INSIDE = SEAT - 1 };

static sl_round *take_slot(sl_rounds *rounds)
{
    uint64_t used = ck_pr_load_64(&rounds->used);
    while (used != UINT64_MAX) {
        uint32_t slot = sl_lowest_bit(~used);
        if (ck_pr_cas_64_value(&rounds->used, used, used | sl_bit(slot), &used)) {
            sl_take_over(&rounds->used);
            return &rounds->slots[slot];
        }
    }
    return NULL;
}

sl_round *sl_rounds_open(sl_rounds *rounds, sl_job_share shares[SL_MAX_SHARES], uint32_t width,
                         uint32_t count, sl_job *job, void *context)
{
    sl_round *round = take_slot(rounds);
    if (round == NULL) {
        return NULL;
    }
    uint64_t serial = ck_pr_faa_64(&rounds->serials, 1) + 1;
    round->job = job;
    round->context = context;
    round->count = count;
    round->width = width;
    round->salt = SL_SHAKEN ? (uint32_t)sl_shake_random() : 0;
    round->shares = shares;
    for (uint32_t i = 0, parts = sl_min_u32(width, SL_MAX_SHARES); i < parts; i++) {
        sl_span span = sl_share(count, parts, i);
        ck_pr_store_64(&shares[i].next, span.begin);
        shares[i].end = span.end;
    }
    ck_pr_store_64(&round->serial, serial);
    sl_hand_over(&round->job);
    ck_pr_store_32(&round->gate, (width - 1) * SEAT);
    return round;
}

void sl_rounds_close(sl_rounds *rounds, sl_round *round)
{
    sl_take_over(&round->shares);
    sl_hand_over(&rounds->used);
    ck_pr_and_64(&rounds->used, ~sl_bit((size_t)(round - rounds->slots)));
}

uint32_t sl_rounds_seats(const sl_rounds *rounds)
{
    uint32_t seats = 0;
    for (uint64_t used = ck_pr_load_64(&rounds->used); used != 0; used &= used - 1) {
        seats += ck_pr_load_32(&rounds->slots[sl_lowest_bit(used)].gate) / SEAT;
    }
    return seats;
}

/* The slot may hold another round by the time of the exchange. That does no harm: the seat is
 * then one of that round, and nothing else was read before it. */
static bool take_seat(sl_round *round, uint32_t *worker)
{
    uint32_t gate = ck_pr_load_32(&round->gate);
    while (gate >= SEAT) {
        if (ck_pr_cas_32_value(&round->gate, gate, gate - SEAT + 1, &gate)) {
            sl_take_over(&round->job);
            *worker = round->width - gate / SEAT;
            return true;
        }
    }
    return false;
}

sl_round *sl_rounds_join(sl_rounds *rounds, uint64_t after, uint32_t *worker)
{
    for (uint64_t used = ck_pr_load_64(&rounds->used); used != 0; used &= used - 1) {
        sl_round *round = &rounds->slots[sl_lowest_bit(used)];
        if ((after == 0 || ck_pr_load_64(&round->serial) > after) && take_seat(round, worker)) {
            return round;
        }
    }
    return NULL;
}

void sl_round_work(sl_round *round, uint32_t worker, const uint32_t *while_set)
{
    /* Copied, because every seat that is taken or left takes their cache line away. */
    sl_job *job = round->job;
    void *context = round->context;
    sl_job_share *shares = round->shares;
    uint32_t parts = sl_min_u32(round->width, SL_MAX_SHARES);
    uint32_t count = round->count;
    uint32_t salt = round->salt;
    for (uint32_t done = 0; done < parts;) {
        if (while_set != NULL && ck_pr_load_32(while_set) == 0) {
            return;
        }
        sl_job_share *share = &shares[(worker + done) % parts];
        uint64_t claim = ck_pr_load_64(&share->next);
        if (claim < share->end && (claim = ck_pr_faa_64(&share->next, 1)) < share->end) {
            sl_shake();
            job(context, sl_shake_order((uint32_t)claim, count, salt), worker);
        } else {
            done++;
        }
    }
    ck_pr_and_32(&round->gate, INSIDE);
}

bool sl_round_leave(sl_round *round)
{
    sl_hand_over(&round->shares);
    return ck_pr_faa_32(&round->gate, UINT32_MAX) == 1;
}
