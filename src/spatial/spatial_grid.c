#include "spatial/spatial_grid.h"

enum { NO_LIST = -1, HEADS_IN_LINE = SL_CACHE_LINE / sizeof(uint32_t) };

sightline_status sl_spatial_reserve(sl_spatial_grid *places, const sl_actors *actors)
{
    int shift = places->large ? SL_LARGE_BUCKET_SHIFT : SL_BUCKET_SHIFT;
    if (places->heads == NULL) {
        places->columns = (uint32_t)((actors->grid.width - 1) >> shift) + 1;
        places->rows = (uint32_t)((actors->grid.height - 1) >> shift) + 1;
        SL_TRY(sl_allocate(actors->memory, SL_MEMORY_GRIDS, (size_t)places->columns * places->rows,
                           sizeof(uint32_t), &places->heads));
    }
    return sl_grow_exact(actors->memory, SL_MEMORY_ACTORS, actors->capacity, sizeof(sl_link),
                         &places->links);
}

void sl_spatial_destroy(sl_spatial_grid *places, sl_memory *memory)
{
    sl_release(memory, places->heads);
    sl_release(memory, places->links);
}

static int32_t list_of(const sl_spatial_grid *places, uint32_t place)
{
    if ((place & (places->large ? SL_KEY_LARGE : SL_KEY_ON_MAP)) == 0) {
        return NO_LIST;
    }
    int shift = places->large ? SL_LARGE_BUCKET_SHIFT : SL_BUCKET_SHIFT;
    uint32_t row = place >> SL_KEY_Y_SHIFT;
    uint32_t column = (uint16_t)place;
    return (int32_t)((row >> shift) * places->columns + (column >> shift));
}

static void leave(sl_spatial_grid *places, int32_t list, uint32_t slot)
{
    sl_link link = places->links[slot];
    *(link.previous ? &places->links[link.previous - 1].next : &places->heads[list]) = link.next;
    if (link.next) {
        places->links[link.next - 1].previous = link.previous;
    }
}

static void enter(sl_spatial_grid *places, int32_t list, uint32_t slot)
{
    uint32_t first = places->heads[list];
    places->links[slot] = (sl_link){first, 0};
    if (first) {
        places->links[first - 1].previous = slot + 1;
    }
    places->heads[list] = slot + 1;
}

typedef struct crossing_round {
    sl_spatial_grid *places;
    const sl_actors *actors;
    const sl_bucket_move *crossings;
    uint32_t jobs; /* a power of two */
    bool entering, back;
} crossing_round;

SL_PREFETCHER prefetch_neighbours(const crossing_round *work, int32_t list, uint32_t slot)
{
    const sl_spatial_grid *places = work->places;
    sl_link link = work->entering ? (sl_link){places->heads[list], slot + 1} : places->links[slot];
    SL_PREFETCH_FOR_WRITE(&places->links[link.next - (link.next != 0)]);
    SL_PREFETCH_FOR_WRITE(&places->links[link.previous - (link.previous != 0)]);
}

/* Every job reads all crossings, and takes those of the lists that it owns. */
static sightline_status cross_job(void *context, sl_job job)
{
    const crossing_round *work = context;
    const sl_actors *actors = work->actors;
    for (uint32_t i = 0; i < actors->dirty_page_count; i++) {
        uint32_t page = actors->dirty_pages[i];
        const sl_bucket_move *crossings = &work->crossings[(size_t)page * SL_PAGE_SLOTS];
        uint16_t owned[SL_PAGE_SLOTS];
        int32_t lists[SL_PAGE_SLOTS];
        uint32_t count = 0;
        for (uint32_t c = 0; c < actors->pages[page].crossings; c++) {
            int32_t list = list_of(work->places, work->entering != work->back ? crossings[c].to
                                                                              : crossings[c].from);
            owned[count] = (uint16_t)c;
            lists[count] = list;
            count += (list != NO_LIST) &
                     (((uint32_t)list / HEADS_IN_LINE & (work->jobs - 1)) == job.index);
        }
        for (uint32_t c = 0; c < count; c++) {
            prefetch_neighbours(work, lists[c], crossings[owned[c]].slot);
        }
        for (uint32_t c = 0; c < count; c++) {
            (work->entering ? enter : leave)(work->places, lists[c], crossings[owned[c]].slot);
        }
    }
    return SIGHTLINE_OK;
}

void sl_spatial_apply_moves(sl_spatial_grid *places, sl_dispatcher *dispatcher,
                            const sl_actors *actors, const sl_bucket_move *crossings, size_t total,
                            bool back)
{
    if (total == 0 || places->heads == NULL) {
        return;
    }
    crossing_round work = {places, actors, crossings, 1, false, back};
    uint32_t width = sl_workers_for(dispatcher, total, SL_BUCKET_MOVES_PER_JOB);
    while (work.jobs * 2 <= width) {
        work.jobs *= 2;
    }
    /* All leave before any enters, so an actor's links have one owner in each round. */
    sl_parallel_for(dispatcher, work.jobs, 1, cross_job, &work);
    work.entering = true;
    sl_parallel_for(dispatcher, work.jobs, 1, cross_job, &work);
}
