/* Checks a large batch of moves and sorts it by page, with one counting sort in each job. */
#include "actors/bulk_moves.h"

#include "jobs/parallel_for.h"

#include <string.h>

/* A job takes MIN_MOVES_PER_JOB moves. In a world of many pages it takes more, so that its runs
 * stay long. */
enum { MIN_MOVES_PER_JOB = 4096, MIN_MEAN_RUN = 16, MIN_JOBS = 4 };

typedef struct enqueue_context {
    const sl_move_batch *moves;
    const sl_handle_pool *handles;
    sl_command *bulk_moves;
    /* For each job and page, this is the end of the run, relative to the job's first move. */
    uint32_t *run_ends;
    size_t grain, pages;
} enqueue_context;

/* Returns the index of the first move from `first` on whose handle or position is invalid, or else
 * the count. The arguments are copies, so that their members stay in registers. */
static size_t find_invalid_move(const sl_move_batch moves, const sl_handle_pool handles,
                                size_t first)
{
    while (first < moves.count &&
           sl_handles_is_valid(&handles, moves.actors[first].bits, SL_SLOT_ACTOR) &&
           (moves.positions == NULL || sl_point_is_finite(moves.positions[first]))) {
        first++;
    }
    return first;
}

sightline_status sl_move_batch_check(const sl_move_batch *moves, const sl_handle_pool *handles)
{
    for (size_t i = 0; (i = find_invalid_move(*moves, *handles, i)) < moves->count; i++) {
        if (!sl_handles_is_skipped(handles, moves->actors[i])) {
            SL_TRY_IN(sl_handles_require(handles, moves->actors[i].bits, SL_SLOT_ACTOR),
                      "actors[%zu]", i);
            return SL_FAIL(SIGHTLINE_ERROR_ARGUMENT, "positions[%zu] is not finite", i);
        }
    }
    return SIGHTLINE_OK;
}

static size_t moves_per_job(const sl_handle_pool *handles)
{
    return sl_max_u32(MIN_MOVES_PER_JOB, MIN_MEAN_RUN * sl_pages_for(handles->slots));
}

static size_t job_count(size_t count, const sl_handle_pool *handles)
{
    return (count + moves_per_job(handles) - 1) / moves_per_job(handles);
}

static sightline_status reserve_buffers(sl_command_queue *queue, size_t count,
                                        const sl_handle_pool *handles)
{
    sl_lane *lane = queue->lanes;
    size_t runs = job_count(count, handles) * sl_pages_for(handles->slots);
    SL_TRY(sl_grow(queue->memory, SL_MEMORY_ACTORS, runs, sizeof(uint32_t), &queue->run_ends));
    SL_TRY(sl_lane_reserve(lane, queue->memory, handles->slots, runs, sizeof(sl_command)));
    size_t needed = lane->filling.bulk_count + count;
    if (needed > sl_allocation_size(lane->filling.bulk_moves) / sizeof(sl_command)) {
        /* Few hosts move an actor twice in a frame, so the slack ends at a move for each slot. */
        bool capped = needed <= handles->slots && 2 * needed > handles->slots;
        SL_TRY(sl_grow_exact(queue->memory, SL_MEMORY_ACTORS, capped ? handles->slots : 2 * needed,
                             sizeof(sl_command), &lane->filling.bulk_moves));
        /* Batches of this size go to `bulk_moves`, so the chunks kept for them can be freed. */
        sl_lane_release_spare(lane, queue->memory,
                              sl_chunks_for(handles->slots, runs, sizeof(sl_command)));
    }
    return SIGHTLINE_OK;
}

bool sl_queue_reserve_bulk(sl_command_queue *queue, size_t count, const sl_handle_pool *handles,
                           const sightline_pool *pool)
{
    return count >= MIN_JOBS * moves_per_job(handles) && count <= UINT32_MAX &&
           sightline_pool_threads(pool) > 1 &&
           reserve_buffers(queue, count, handles) == SIGHTLINE_OK;
}

static size_t page_of(sightline_actor actor)
{
    return sl_handle_slot(actor.bits) >> SL_PAGE_SHIFT;
}

/* Returns the index after the consecutive moves, from `first` on, that are for the same page. */
static size_t end_of_run(const sl_move_batch *moves, size_t first)
{
    size_t end = first + 1;
    while (end < moves->count && page_of(moves->actors[end]) == page_of(moves->actors[first])) {
        end++;
    }
    return end;
}

/* Copies the moves, stably sorted by page. Each cursor is left at the end of its page's run. */
static void copy_by_page(const sl_move_batch moves, size_t pages, uint32_t *cursors,
                         sl_command *bulk_moves)
{
    memset(cursors, 0, pages * sizeof *cursors);
    for (size_t i = 0, end = 0; i < moves.count; i = end) {
        end = end_of_run(&moves, i);
        cursors[page_of(moves.actors[i])] += (uint32_t)(end - i);
    }
    for (uint32_t page = 0, offset = 0; page < pages; page++) {
        uint32_t count = cursors[page];
        cursors[page] = offset;
        offset += count;
    }
    for (size_t i = 0; i < moves.count;) {
        size_t page = page_of(moves.actors[i]);
        sl_command *command = &bulk_moves[cursors[page]];
        do {
            sl_command_init(command, moves.positions ? SL_COMMAND_MOVE : SL_COMMAND_MOVE_TO_CELL,
                            moves.actors[i].bits);
            if (moves.positions) {
                command->position = moves.positions[i];
            } else {
                command->cell = moves.cells[i];
            }
            command++;
        } while (++i < moves.count && page_of(moves.actors[i]) == page);
        cursors[page] = (uint32_t)(command - bulk_moves);
    }
}

static sightline_status enqueue_job(void *context, sl_job job)
{
    enqueue_context *work = context;
    const sl_move_batch *all = work->moves;
    size_t first = job.index * work->grain;
    sl_move_batch range = {all->actors + first, all->positions ? all->positions + first : NULL,
                           all->positions ? NULL : all->cells + first,
                           all->count - first < work->grain ? all->count - first : work->grain};
    SL_TRY(sl_move_batch_check(&range, work->handles));
    copy_by_page(range, work->pages, &work->run_ends[job.index * work->pages],
                 &work->bulk_moves[first]);
    return SIGHTLINE_OK;
}

static void push_runs(sl_lane *lane, const enqueue_context *work, size_t jobs)
{
    for (size_t job = 0; job < jobs; job++) {
        const uint32_t *run_ends = &work->run_ends[job * work->pages];
        for (uint32_t page = 0, begin = 0; page < work->pages; begin = run_ends[page++]) {
            if (run_ends[page] > begin) {
                sl_command *command =
                    sl_lane_push(lane, SL_COMMAND_BULK_RUN, (uint64_t)page * SL_PAGE_SLOTS);
                command->run.first = lane->filling.bulk_count + job * work->grain + begin;
                command->run.count = run_ends[page] - begin;
            }
        }
    }
    lane->filling.bulk_count += work->moves->count;
    lane->filling.commands += work->moves->count;
}

sightline_status sl_queue_push_bulk(sl_command_queue *queue, const sl_move_batch *moves,
                                    const sl_handle_pool *handles, sightline_pool *pool)
{
    enqueue_context work = {.moves = moves,
                            .handles = handles,
                            .grain = moves_per_job(handles),
                            .pages = sl_pages_for(handles->slots)};
    uint32_t jobs = (uint32_t)job_count(moves->count, handles);
    sl_lane *lane = queue->lanes;
    SL_ASSERT(lane->filling.bulk_count + moves->count <=
              sl_allocation_size(lane->filling.bulk_moves) / sizeof(sl_command));
    SL_ASSERT(jobs * work.pages <= sl_allocation_size(queue->run_ends) / sizeof(uint32_t));
    work.bulk_moves = &lane->filling.bulk_moves[lane->filling.bulk_count];
    work.run_ends = queue->run_ends;
    /* The caller must not run other work while it waits. A job of another world's step might call
     * back into the host, which a command never does. */
    sl_dispatcher dispatcher = sl_dispatcher_for(pool);
    dispatcher.wait_mode = SL_WAIT_IDLE;
    if (sl_parallel_for(&dispatcher, "queue moves", jobs, 1, enqueue_job, &work) != SIGHTLINE_OK) {
        /* This finds the first invalid move of the whole batch, and describes it on this thread. */
        return sl_move_batch_check(moves, handles);
    }
    push_runs(lane, &work, jobs);
    return SIGHTLINE_OK;
}
