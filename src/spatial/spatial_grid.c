/* Moves actors between buckets in parallel. Each job owns some of the buckets, so it needs no
 * locks. */
#include "spatial/spatial_grid.h"

enum { NO_BUCKET = -1, HEADS_PER_CACHE_LINE = SL_CACHE_LINE / sizeof(uint32_t) };

sightline_status sl_spatial_reserve(sl_spatial_grid *grid, const sl_actors *actors)
{
    int shift = grid->large ? SL_LARGE_BUCKET_SHIFT : SL_BUCKET_SHIFT;
    if (grid->heads == NULL) {
        grid->columns = (uint32_t)((actors->grid.width - 1) >> shift) + 1;
        grid->rows = (uint32_t)((actors->grid.height - 1) >> shift) + 1;
        SL_TRY(sl_allocate(actors->memory, SL_MEMORY_GRIDS, (size_t)grid->columns * grid->rows,
                           sizeof(uint32_t), &grid->heads));
    }
    return sl_grow_exact(actors->memory, SL_MEMORY_ACTORS, actors->capacity, sizeof(sl_link),
                         &grid->links);
}

void sl_spatial_destroy(sl_spatial_grid *grid, sl_memory *memory)
{
    sl_release(memory, grid->heads);
    sl_release(memory, grid->links);
}

static int32_t bucket_of(const sl_spatial_grid *grid, uint32_t key)
{
    if ((key & (grid->large ? SL_KEY_LARGE : SL_KEY_ON_MAP)) == 0) {
        return NO_BUCKET;
    }
    int shift = grid->large ? SL_LARGE_BUCKET_SHIFT : SL_BUCKET_SHIFT;
    uint32_t row = key >> SL_KEY_Y_SHIFT;
    uint32_t column = (uint16_t)key;
    SL_ASSERT(row >> shift < grid->rows && column >> shift < grid->columns);
    return (int32_t)((row >> shift) * grid->columns + (column >> shift));
}

static void remove_slot(sl_spatial_grid *grid, int32_t bucket, uint32_t slot)
{
    sl_link link = grid->links[slot];
    SL_ASSERT(link.previous != 0 || grid->heads[bucket] == slot + 1);
    *(link.previous ? &grid->links[link.previous - 1].next : &grid->heads[bucket]) = link.next;
    if (link.next) {
        grid->links[link.next - 1].previous = link.previous;
    }
}

static void insert_slot(sl_spatial_grid *grid, int32_t bucket, uint32_t slot)
{
    uint32_t first = grid->heads[bucket];
    grid->links[slot] = (sl_link){first, 0};
    if (first) {
        grid->links[first - 1].previous = slot + 1;
    }
    grid->heads[bucket] = slot + 1;
}

typedef struct update_context {
    sl_spatial_grid *grid;
    const sl_actors *actors;
    const sl_bucket_move *moves;
    uint32_t jobs; /* The number of jobs is a power of two. */
    bool inserting, roll_back;
} update_context;

SL_PREFETCHER prefetch_neighbours(const update_context *work, int32_t bucket, uint32_t slot)
{
    const sl_spatial_grid *grid = work->grid;
    sl_link link = work->inserting ? (sl_link){grid->heads[bucket], slot + 1} : grid->links[slot];
    SL_PREFETCH_FOR_WRITE(&grid->links[link.next - (link.next != 0)]);
    SL_PREFETCH_FOR_WRITE(&grid->links[link.previous - (link.previous != 0)]);
}

/* Every job reads all moves, and applies those for the buckets that it owns. The heads in one cache
 * line have the same owner. */
static sightline_status update_job(void *context, sl_job job)
{
    const update_context *work = context;
    const sl_actors *actors = work->actors;
    for (uint32_t i = 0; i < actors->dirty_page_count; i++) {
        uint32_t page = actors->dirty_pages[i];
        const sl_bucket_move *moves = &work->moves[(size_t)page * SL_PAGE_SLOTS];
        uint16_t owned[SL_PAGE_SLOTS];
        int32_t buckets[SL_PAGE_SLOTS];
        uint32_t count = 0;
        SL_ASSERT(actors->pages[page].bucket_move_count <= SL_PAGE_SLOTS);
        for (uint32_t c = 0; c < actors->pages[page].bucket_move_count; c++) {
            int32_t bucket = bucket_of(
                work->grid, work->inserting != work->roll_back ? moves[c].to : moves[c].from);
            owned[count] = (uint16_t)c;
            buckets[count] = bucket;
            count += (bucket != NO_BUCKET) &
                     (((uint32_t)bucket / HEADS_PER_CACHE_LINE & (work->jobs - 1)) == job.index);
        }
        for (uint32_t c = 0; c < count; c++) {
            prefetch_neighbours(work, buckets[c], moves[owned[c]].slot);
        }
        for (uint32_t c = 0; c < count; c++) {
            (work->inserting ? insert_slot : remove_slot)(work->grid, buckets[c],
                                                          moves[owned[c]].slot);
        }
    }
    return SIGHTLINE_OK;
}

void sl_spatial_apply_moves(sl_spatial_grid *grid, sl_dispatcher *dispatcher,
                            const sl_actors *actors, const sl_bucket_move *moves, size_t total,
                            bool roll_back)
{
    if (total == 0 || grid->heads == NULL) {
        return;
    }
    SL_ASSERT(sl_allocation_size(grid->links) / sizeof(sl_link) >= actors->slots);
    update_context work = {grid, actors, moves, 1, false, roll_back};
    uint32_t workers = sl_workers_for(dispatcher, total, SL_BUCKET_MOVES_PER_JOB);
    while (work.jobs * 2 <= workers) {
        work.jobs *= 2;
    }
    /* All removals come before any insertion, so each loop has only one writer for an actor's
     * links. */
    (void)sl_parallel_for(dispatcher, work.jobs, 1, update_job, &work);
    work.inserting = true;
    (void)sl_parallel_for(dispatcher, work.jobs, 1, update_job, &work);
}
