#include "actors/bulk_moves.h"

#include "jobs/parallel_for.h"
#include "platform/atomic.h"

#include <string.h>

/* A share has so many moves; in a world of many pages more, so that its runs stay long. */
enum { LEAST_SHARE = 4096, LEAST_MEAN_RUN = 16, LEAST_SHARES = 4 };

typedef struct filing {
    const sl_move_batch *moves;
    const sl_handle_pool *handles;
    sl_command *bulk;
    uint32_t *ends; /* by share and page: where its run ends, within the share */
    size_t share, pages;
    uint32_t failures; /* ck_pr; a bit for each status. Relaxed: the end of the round orders it */
} filing;

sightline_status sl_move_batch_check(const sl_move_batch *moves, const sl_handle_pool *handles)
{
    SL_TRY(sl_handles_require_actors(handles, moves->actors, moves->count));
    bool finite = true;
    for (size_t i = 0; moves->positions && i < moves->count; i++) {
        finite &= sl_point_is_finite(moves->positions[i]);
    }
    return finite ? SIGHTLINE_OK : SIGHTLINE_ERROR_ARGUMENT;
}

static size_t share_for(const sl_handle_pool *handles)
{
    return sl_max_u32(LEAST_SHARE, LEAST_MEAN_RUN * sl_pages_for(handles->slots));
}

static size_t shares_for(size_t count, const sl_handle_pool *handles)
{
    return (count + share_for(handles) - 1) / share_for(handles);
}

static sightline_status make_room(sl_command_queue *queue, size_t count,
                                  const sl_handle_pool *handles)
{
    sl_lane *lane = queue->lanes;
    size_t runs = shares_for(count, handles) * sl_pages_for(handles->slots);
    SL_TRY(sl_grow(queue->memory, SL_MEMORY_ACTORS, runs, sizeof(uint32_t), &queue->run_ends));
    SL_TRY(sl_lane_reserve(lane, queue->memory, handles->slots, runs, sizeof(sl_command)));
    size_t needed = lane->filling.bulk_count + count;
    if (needed > sl_allocation_size(lane->filling.bulk) / sizeof(sl_command)) {
        /* Few hosts move an actor twice in a frame, so the slack ends at a move for each slot. */
        bool capped = needed <= handles->slots && 2 * needed > handles->slots;
        SL_TRY(sl_grow_exact(queue->memory, SL_MEMORY_ACTORS, capped ? handles->slots : 2 * needed,
                             sizeof(sl_command), &lane->filling.bulk));
        /* The others were for such batches. */
        sl_lane_release_spare(lane, queue->memory,
                              sl_chunks_for(handles->slots, runs, sizeof(sl_command)));
    }
    return SIGHTLINE_OK;
}

bool sl_queue_reserve_bulk(sl_command_queue *queue, size_t count, const sl_handle_pool *handles,
                           const sightline_pool *pool)
{
    return count >= LEAST_SHARES * share_for(handles) && count <= UINT32_MAX &&
           sightline_pool_threads(pool) > 1 && make_room(queue, count, handles) == SIGHTLINE_OK;
}

static size_t page_of(sightline_actor actor)
{
    return sl_handle_slot(actor.bits) >> SL_PAGE_SHIFT;
}

/* The end of the run of one page that starts at `first`. */
static size_t end_of_run(const sl_move_batch *moves, size_t first)
{
    size_t end = first + 1;
    while (end < moves->count && page_of(moves->actors[end]) == page_of(moves->actors[first])) {
        end++;
    }
    return end;
}

static void copy_by_page(const sl_move_batch moves, size_t pages, uint32_t *cursors,
                         sl_command *bulk)
{
    memset(cursors, 0, pages * sizeof *cursors);
    for (size_t i = 0, end = 0; i < moves.count; i = end) {
        end = end_of_run(&moves, i);
        cursors[page_of(moves.actors[i])] += (uint32_t)(end - i);
    }
    for (uint32_t page = 0, at = 0; page < pages; page++) {
        uint32_t count = cursors[page];
        cursors[page] = at;
        at += count;
    }
    for (size_t i = 0; i < moves.count;) {
        size_t page = page_of(moves.actors[i]);
        sl_command *to = &bulk[cursors[page]];
        do {
            sl_command_init(to, moves.positions ? SL_COMMAND_MOVE : SL_COMMAND_MOVE_TO_CELL,
                            moves.actors[i].bits);
            if (moves.positions) {
                to->position = moves.positions[i];
            } else {
                to->cell = moves.cells[i];
            }
            to++;
        } while (++i < moves.count && page_of(moves.actors[i]) == page);
        cursors[page] = (uint32_t)(to - bulk);
    }
}

static sightline_status file_job(void *context, sl_job job)
{
    filing *work = context;
    const sl_move_batch *all = work->moves;
    size_t first = job.index * work->share;
    sl_move_batch own = {all->actors + first, all->positions ? all->positions + first : NULL,
                         all->positions ? NULL : all->cells + first,
                         all->count - first < work->share ? all->count - first : work->share};
    sightline_status status = sl_move_batch_check(&own, work->handles);
    if (status == SIGHTLINE_OK) {
        copy_by_page(own, work->pages, &work->ends[job.index * work->pages], &work->bulk[first]);
    } else {
        ck_pr_or_32(&work->failures, 1U << status);
    }
    return SIGHTLINE_OK;
}

static void push_runs(sl_lane *lane, const filing *work, size_t shares)
{
    for (size_t share = 0; share < shares; share++) {
        const uint32_t *ends = &work->ends[share * work->pages];
        for (uint32_t page = 0, begin = 0; page < work->pages; begin = ends[page++]) {
            if (ends[page] > begin) {
                sl_command *command =
                    sl_lane_push(lane, SL_COMMAND_BULK_RUN, (uint64_t)page * SL_PAGE_SLOTS);
                command->run.first = lane->filling.bulk_count + share * work->share + begin;
                command->run.count = ends[page] - begin;
            }
        }
    }
    lane->filling.bulk_count += work->moves->count;
    lane->filling.commands += work->moves->count;
}

sightline_status sl_queue_push_bulk(sl_command_queue *queue, const sl_move_batch *moves,
                                    const sl_handle_pool *handles, sightline_pool *pool)
{
    filing work = {.moves = moves,
                   .handles = handles,
                   .share = share_for(handles),
                   .pages = sl_pages_for(handles->slots)};
    uint32_t shares = (uint32_t)shares_for(moves->count, handles);
    sl_lane *lane = queue->lanes;
    work.bulk = &lane->filling.bulk[lane->filling.bulk_count];
    work.ends = queue->run_ends;
    /* A command must not call back into the host, as the jobs of another world's step might. */
    sl_dispatcher dispatcher = sl_dispatcher_for(pool);
    dispatcher.wait_mode = SL_WAIT_IDLE;
    sl_parallel_for(&dispatcher, shares, 1, file_job, &work);
    if (work.failures != 0) {
        return work.failures >> SIGHTLINE_ERROR_HANDLE & 1 ? SIGHTLINE_ERROR_HANDLE
                                                           : SIGHTLINE_ERROR_ARGUMENT;
    }
    push_runs(lane, &work, shares);
    return SIGHTLINE_OK;
}
