#include "matrix/watch.h"

#include "matrix/rounds.h"

#include <string.h>

enum { NS_PER_SLOT = 5 };

typedef struct reading {
    sl_watch *watch;
    const sl_scene *scene;
    const sl_roster *roster;
    bool stealth;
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
    if (read->watch->current) {
        return actors->dirty[word];
    }
    return word == actors->slots / 64 ? sl_bit(actors->slots) - 1 : UINT64_MAX;
}

static void read_word(const reading *read, size_t word, uint64_t *changed, uint64_t *removed)
{
    sl_stance *stances = &read->watch->stances[word * 64];
    const sl_state *states = &read->scene->states[word * 64];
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

static void gather_page(sl_watch *watch, sl_roster *roster, const sl_page_news *news, uint32_t page,
                        uint32_t most)
{
    uint32_t first = page << SL_PAGE_SHIFT;
    for (uint32_t i = 0, left = news->removals; left > 0; i++, left--) {
        i = sl_next_set(news->removed, i, SL_PAGE_SLOTS);
        sl_roster_dismiss(roster, sl_seat_of(roster, first + i));
    }
    watch->many = watch->many || watch->changed_count + news->changes > most;
    for (uint32_t i = 0, left = watch->many ? 0 : news->changes; left > 0; i++, left--) {
        i = sl_next_set(news->changed, i, SL_PAGE_SLOTS);
        watch->changed[watch->changed_count++] = first + i;
    }
}

static void gather_stealthy(sl_watch *watch, const sl_scene *scene, uint32_t most)
{
    uint32_t end = scene->actors->slots;
    size_t size = scene->team_words * sizeof(uint64_t);
    for (uint32_t slot = sl_next_set(watch->stealthy, 0, end); slot < end;
         slot = sl_next_set(watch->stealthy, slot + 1, end)) {
        size_t word = (size_t)slot * scene->team_words;
        if (memcmp(&watch->seen[word], &scene->seen[word], size) == 0) {
            continue;
        }
        memcpy(&watch->seen[word], &scene->seen[word], size);
        watch->many = watch->many || watch->changed_count >= most;
        if (!watch->many) {
            watch->changed[watch->changed_count++] = slot;
        }
    }
}

static sightline_status reserve(sl_watch *watch, sl_memory *memory, const sl_scene *scene,
                                bool stealth, uint32_t most)
{
    size_t slots = scene->actors->slots;
    size_t pages = (slots + SL_PAGE_SLOTS - 1) / SL_PAGE_SLOTS;
    SL_TRY(sl_reserve(memory, SL_ACCOUNT_PAIRS, slots, sizeof(sl_stance), &watch->stances));
    SL_TRY(sl_resize(memory, SL_ACCOUNT_PAIRS, pages, sizeof(sl_page_news), &watch->pages));
    if (stealth) {
        SL_TRY(sl_reserve(memory, SL_ACCOUNT_PAIRS, sl_words_for(slots), sizeof(uint64_t),
                          &watch->stealthy));
        SL_TRY(sl_reserve(memory, SL_ACCOUNT_PAIRS, slots * scene->team_words, sizeof(uint64_t),
                          &watch->seen));
    }
    return sl_reserve(memory, SL_ACCOUNT_PAIRS, most, sizeof(uint32_t), &watch->changed);
}

sightline_status sl_watch_update(sl_watch *watch, sl_memory *memory, sl_crew *crew,
                                 const sl_scene *scene, sl_roster *roster, bool stealth,
                                 uint32_t most)
{
    SL_TRY(reserve(watch, memory, scene, stealth, most));
    const sl_actors *actors = scene->actors;
    reading read = {watch, scene, roster, stealth};
    uint32_t slots = watch->current ? actors->dirty_count : actors->slots;
    uint32_t pages =
        watch->current ? actors->dirty_page_count : (slots + SL_PAGE_SLOTS - 1) / SL_PAGE_SLOTS;
    SL_TRY(sl_share_out(crew, (uint64_t)slots * NS_PER_SLOT, pages, read_page, &read));

    watch->changed_count = 0;
    watch->many = !watch->current;
    for (uint32_t i = 0; i < pages; i++) {
        gather_page(watch, roster, &watch->pages[i], page_at(&read, i), most);
    }
    if (stealth) {
        gather_stealthy(watch, scene, most);
    }
    watch->current = true;
    return SIGHTLINE_OK;
}
