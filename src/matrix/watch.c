#include "matrix/watch.h"

#include "matrix/marks.h"
#include "matrix/work_split.h"

#include <string.h>

enum { NS_PER_SLOT = 5, MOST_STEALTH_JOBS = 256 };

typedef struct reading {
    sl_watch *watch;
    const sl_scene *scene;
    sl_roster *roster;
    bool stealth;
    uint32_t stealth_jobs;
} reading;

void sl_watch_destroy(sl_watch *watch, sl_memory *memory)
{
    sl_release(memory, watch->stances);
    sl_release(memory, watch->pages);
    sl_release(memory, watch->stealthy);
    sl_release(memory, watch->seen);
    sl_release(memory, watch->changed);
}

static uint32_t page_at(const reading *read, uint32_t index)
{
    return read->watch->current ? read->scene->actors->dirty_pages[index] : index;
}

static uint64_t slots_to_read(const reading *read, size_t word)
{
    const sl_actors *actors = read->scene->actors;
    if (word * 64 >= actors->slots) {
        return 0;
    }
    return read->watch->current ? actors->dirty[word] : sl_seats_in_word(word, actors->slots);
}

static void read_word(const reading *read, size_t word, uint64_t *changed, uint64_t *removed)
{
    sl_stance *stances = &read->watch->stances[word * 64];
    const sl_actor_state *states = &read->scene->states[word * 64];
    uint64_t slots = slots_to_read(read, word);
    uint64_t differ = 0;
    uint64_t gone = 0;
    uint64_t stealthy = 0;
    for (uint64_t rest = slots; rest != 0; rest &= rest - 1) {
        uint32_t i = sl_lowest_bit(rest);
        sl_stance stance = sl_stance_of(&states[i]);
        differ |= (uint64_t)(memcmp(&stance, &stances[i], sizeof stance) != 0) << i;
        stealthy |= (uint64_t)((stance.flags & SL_STEALTH) != 0) << i;
        stances[i] = stance;
        if (!sl_is_actor(&states[i]) && read->roster->by_slot[word * 64 + i] != 0) {
            gone |= sl_bit(i);
        }
    }
    if (read->stealth) {
        read->watch->stealthy[word] = (read->watch->stealthy[word] & ~slots) | stealthy;
    }
    *changed = differ;
    *removed = gone;
}

static sightline_status read_page(void *context, uint32_t job, uint32_t worker)
{
    (void)worker;
    const reading *read = context;
    uint32_t page = page_at(read, job);
    sl_page_news news = {0};
    for (uint32_t i = 0; i < SL_PAGE_WORDS; i++) {
        size_t word = (size_t)page * SL_PAGE_WORDS + i;
        if (slots_to_read(read, word) != 0) {
            read_word(read, word, &news.changed[i], &news.removed[i]);
            news.changes += sl_count_bits(news.changed[i]);
            news.removals += news.removed[i] ? sl_count_bits(news.removed[i]) : 0;
        }
    }
    read->watch->pages[job] = news;
    return SIGHTLINE_OK;
}

static void mark_seats(const sl_roster *roster, const uint64_t *slots, uint32_t page,
                       uint64_t *marks)
{
    sl_scan scan = sl_scan_all(slots, SL_PAGE_SLOTS);
    for (uint32_t i = 0; sl_scan_next(&scan, &i);) {
        sl_atomic_bitset_add(marks, sl_seat_of(roster, page << SL_PAGE_SHIFT | i));
    }
}

static sightline_status mark_page(void *context, uint32_t job, uint32_t worker)
{
    (void)worker;
    const reading *read = context;
    const sl_page_news *news = &read->watch->pages[job];
    mark_seats(read->roster, news->removed, page_at(read, job), read->roster->leaving);
    if (!read->watch->many) {
        mark_seats(read->roster, news->changed, page_at(read, job), read->watch->changed);
    }
    return SIGHTLINE_OK;
}

static sightline_status mark_stealthy(void *context, uint32_t job, uint32_t worker)
{
    (void)worker;
    const reading *read = context;
    const sl_scene *scene = read->scene;
    sl_watch *watch = read->watch;
    size_t size = scene->team_words * sizeof(uint64_t);
    sl_scan scan = sl_scan_marks(watch->stealthy, scene->actors->slots, read->stealth_jobs, job);
    for (uint32_t slot = 0; sl_scan_next(&scan, &slot);) {
        size_t word = (size_t)slot * scene->team_words;
        if (memcmp(&watch->seen[word], &scene->seen[word], size) != 0) {
            memcpy(&watch->seen[word], &scene->seen[word], size);
            sl_atomic_bitset_add(watch->changed, sl_seat_of(read->roster, slot));
        }
    }
    return SIGHTLINE_OK;
}

static sightline_status reserve(sl_watch *watch, sl_memory *memory, const sl_scene *scene,
                                bool stealth, uint32_t seats)
{
    size_t slots = scene->actors->slots;
    size_t pages = (slots + SL_PAGE_SLOTS - 1) / SL_PAGE_SLOTS;
    SL_TRY(sl_grow(memory, SL_MEMORY_PAIRS, slots, sizeof(sl_stance), &watch->stances));
    SL_TRY(sl_grow_exact(memory, SL_MEMORY_PAIRS, pages, sizeof(sl_page_news), &watch->pages));
    if (stealth) {
        SL_TRY(sl_grow(memory, SL_MEMORY_PAIRS, sl_words_for(slots), sizeof(uint64_t),
                       &watch->stealthy));
        SL_TRY(sl_grow(memory, SL_MEMORY_PAIRS, slots * scene->team_words, sizeof(uint64_t),
                       &watch->seen));
    }
    return sl_grow(memory, SL_MEMORY_PAIRS, sl_words_for(seats) + 1, sizeof(uint64_t),
                   &watch->changed);
}

sightline_status sl_watch_update(sl_watch *watch, sl_memory *memory, sl_dispatcher *dispatcher,
                                 const sl_scene *scene, sl_roster *roster, bool stealth,
                                 uint32_t most)
{
    SL_TRY(reserve(watch, memory, scene, stealth, roster->count));
    if (watch->changed_count > 0 || !watch->current) {
        memset(watch->changed, 0, sl_allocation_size(watch->changed));
    }
    const sl_actors *actors = scene->actors;
    reading read = {watch, scene, roster, stealth, 0};
    uint32_t slots = watch->current ? actors->dirty_count : actors->slots;
    uint32_t pages =
        watch->current ? actors->dirty_page_count : (slots + SL_PAGE_SLOTS - 1) / SL_PAGE_SLOTS;
    SL_TRY(sl_run_parts(dispatcher, (uint64_t)slots * NS_PER_SLOT, pages, read_page, &read));

    uint32_t changes = 0;
    for (uint32_t i = 0; i < pages; i++) {
        changes += watch->pages[i].changes;
        roster->leavers += watch->pages[i].removals;
    }
    watch->many = !watch->current || changes > most;
    uint64_t marks = roster->leavers + (watch->many ? 0 : changes);
    SL_TRY(sl_run_parts(dispatcher, marks * NS_PER_SLOT, marks ? pages : 0, mark_page, &read));

    uint64_t stealthy = stealth ? sl_count_marks(watch->stealthy, actors->slots) : 0;
    read.stealth_jobs = stealthy ? sl_parts_for(stealthy * NS_PER_SLOT, MOST_STEALTH_JOBS) : 0;
    SL_TRY(
        sl_run_parts(dispatcher, stealthy * NS_PER_SLOT, read.stealth_jobs, mark_stealthy, &read));
    watch->changed_count = marks + stealthy ? sl_count_marks(watch->changed, roster->count) : 0;
    watch->current = true;
    return SIGHTLINE_OK;
}
