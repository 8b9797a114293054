#include "wire/id_lists.h"

#include "base/key_sort.h"

static void release(sl_id_list lists[SL_ROLE_COUNT], sl_memory *memory)
{
    for (size_t role = 0; role < SL_ROLE_COUNT; role++) {
        sl_release(memory, lists[role].entries);
        lists[role] = (sl_id_list){0};
    }
}

void sl_id_lists_release_known(sl_id_lists *lists, sl_memory *memory)
{
    release(lists->known, memory);
    lists->has_known = false;
}

void sl_id_lists_release_changes(sl_id_lists *lists, sl_memory *memory)
{
    release(lists->gained, memory);
    release(lists->lost, memory);
}

/* Makes room in the list of each role that has ids. */
static sightline_status reserve(sl_id_list lists[SL_ROLE_COUNT], const sl_team_ids *ids,
                                const uint32_t counts[SL_ROLE_COUNT])
{
    for (sl_role role = 0; role < (sl_role)SL_ROLE_COUNT; role++) {
        SL_TRY(sl_grow(&ids->world->memory, SL_MEMORY_ACTORS,
                       sl_role_has_ids(ids, role) ? counts[role] : 0, sizeof(sightline_wire_entry),
                       &lists[role].entries));
    }
    return SIGHTLINE_OK;
}

/* Sorts the `count` records whose indices are in `words` by id. A key has only 32 bits, so the
 * sort, which is stable, runs for each half of the ids. */
static void sort_by_id(const sl_team_ids *ids, size_t count)
{
    for (uint32_t shift = 0; shift < 64; shift += 32) {
        for (size_t i = 0; i < count; i++) {
            uint32_t index = sl_word_index(ids->words[i]);
            ids->words[i] =
                sl_sort_word((uint32_t)(ids->table.records[index].wire_id >> shift), index);
        }
        sl_sort_words(ids->words, count, NULL, NULL);
    }
}

/* Appends a record to the list of a role. SL_ROLE_NONE has no list. */
static void append(sl_id_list lists[SL_ROLE_COUNT], const sl_id_record *record, sl_role role,
                   uint32_t value, sightline_reason reason)
{
    if (role != SL_ROLE_NONE) {
        sl_id_list *list = &lists[role];
        SL_ASSERT(list->count < sl_allocation_size(list->entries) / sizeof *list->entries);
        list->entries[list->count++] =
            (sightline_wire_entry){record->actor, record->game_id, record->wire_id,
                                   role == SL_ROLE_CONTACT ? 0 : value, reason};
    }
}

sightline_status sl_id_lists_build_known(sl_id_lists *lists, sl_team_ids *ids)
{
    const sl_id_table *table = &ids->table;
    if (lists->has_known) {
        return SIGHTLINE_OK;
    }
    SL_TRY(reserve(lists->known, ids, table->count_by_role));
    SL_TRY(sl_reserve_words(ids, table->used));
    size_t count = 0;
    for (uint32_t index = 1; index < table->end; index++) {
        if (table->records[index].wire_id != 0) {
            ids->words[count++] = index;
        }
    }
    sort_by_id(ids, count);
    for (size_t i = 0; i < count; i++) {
        const sl_id_record *record = &table->records[sl_word_index(ids->words[i])];
        append(lists->known, record, (sl_role)record->role, record->value,
               SIGHTLINE_REASON_ENTERED);
    }
    lists->has_known = true;
    return SIGHTLINE_OK;
}

/* Returns the first index from `low` up to `high` whose entry has at least that id. */
static size_t lower_bound(const sightline_wire_entry *entries, size_t low, size_t high,
                          uint64_t wire_id)
{
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (entries[middle].wire_id < wire_id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* Few entries change in a frame, so these two functions move whole runs of the others. */
static void remove_entries(sl_id_list *list, const sl_id_list *removed)
{
    sightline_wire_entry *entries = list->entries;
    for (size_t i = 0, begin = 0; removed->count > 0 && i <= removed->count; i++) {
        size_t end = i < removed->count
                         ? lower_bound(entries, begin, list->count, removed->entries[i].wire_id)
                         : list->count;
        if (i > 0) {
            memmove(&entries[begin - i], &entries[begin], (end - begin) * sizeof *entries);
        }
        begin = end + 1;
    }
    list->count -= removed->count;
}

static void insert_entries(sl_id_list *list, const sl_id_list *inserted)
{
    sightline_wire_entry *entries = list->entries;
    for (size_t left = inserted->count, end = list->count; left > 0; left--) {
        sightline_wire_entry entry = inserted->entries[left - 1];
        size_t begin = lower_bound(entries, 0, end, entry.wire_id);
        memmove(&entries[begin + left], &entries[begin], (end - begin) * sizeof *entries);
        entry.reason = SIGHTLINE_REASON_ENTERED;
        entries[begin + left - 1] = entry;
        end = begin;
    }
    list->count += inserted->count;
}

static void change_known(sl_id_lists *lists, const sl_id_list removed[SL_ROLE_COUNT],
                         const sl_id_list inserted[SL_ROLE_COUNT])
{
    for (size_t role = 0; lists->has_known && role < SL_ROLE_COUNT; role++) {
        remove_entries(&lists->known[role], &removed[role]);
        insert_entries(&lists->known[role], &inserted[role]);
    }
}

static void list_change(sl_id_lists *lists, const sl_id_record *record)
{
    bool removed =
        record->reason == SIGHTLINE_REASON_REMOVED && record->sent_role == SL_ROLE_VISIBLE;
    append(lists->lost, record, (sl_role)record->sent_role, record->sent_value,
           removed ? SIGHTLINE_REASON_REMOVED : SIGHTLINE_REASON_LEFT);
    append(lists->gained, record, (sl_role)record->role, record->value,
           record->reason == SIGHTLINE_REASON_SPAWNED ? SIGHTLINE_REASON_SPAWNED
                                                      : SIGHTLINE_REASON_ENTERED);
}

sightline_status sl_id_lists_update(sl_id_lists *lists, sl_team_ids *ids)
{
    const sl_id_table *table = &ids->table;
    SL_TRY(sl_reserve_words(ids, table->unsent_count));
    size_t count = 0;
    uint32_t gains[SL_ROLE_COUNT] = {0};
    uint32_t losses[SL_ROLE_COUNT] = {0};
    sl_scan scan = sl_id_table_scan_unsent(table);
    for (uint32_t index = 0; sl_scan_next(&scan, &index);) {
        const sl_id_record *record = &table->records[index];
        if (record->wire_id != 0 && sl_id_record_differs(record)) {
            ids->words[count++] = index;
            gains[record->role]++;
            losses[record->sent_role]++;
        }
    }
    SL_TRY(reserve(lists->gained, ids, gains));
    SL_TRY(reserve(lists->lost, ids, losses));
    /* On the way, `known` also holds what the last packet left, which is no more than this. */
    uint32_t most_known[SL_ROLE_COUNT];
    for (size_t role = 0; role < SL_ROLE_COUNT; role++) {
        most_known[role] = table->count_by_role[role] + losses[role];
    }
    SL_TRY(lists->has_known ? reserve(lists->known, ids, most_known) : SIGHTLINE_OK);
    /* The changes count from the last packet, so `known` must first go back to that. */
    if (!lists->sent) {
        change_known(lists, lists->gained, lists->lost);
    }
    for (size_t role = 0; role < SL_ROLE_COUNT; role++) {
        lists->gained[role].count = lists->lost[role].count = 0;
    }
    sort_by_id(ids, count);
    for (size_t i = 0; i < count; i++) {
        list_change(lists, &table->records[sl_word_index(ids->words[i])]);
    }
    change_known(lists, lists->lost, lists->gained);
    lists->sent = false;
    return SIGHTLINE_OK;
}
