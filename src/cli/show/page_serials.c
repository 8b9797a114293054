#include "cli/show/page_serials.h"

#include <stdlib.h>

struct serial_entry {
    UT_hash_handle hh; /* uthash keeps its links here. */
    uint64_t handle;
    uint32_t serial;
};

uint32_t serial_find(const serial_table *table, sightline_actor actor)
{
    serial_entry *found = NULL;
    HASH_FIND(hh, table->by_handle, &actor.bits, sizeof actor.bits, found);
    return found != NULL ? found->serial : 0;
}

uint32_t serial_add(serial_table *table, sightline_actor actor, label name, uint32_t team)
{
    uint32_t known = serial_find(table, actor);
    if (known != 0) {
        return known;
    }
    serial_entry *entry = malloc(sizeof *entry);
    if (entry != NULL) {
        *entry = (serial_entry){.handle = actor.bits, .serial = table->count + 1};
        HASH_ADD(hh, table->by_handle, handle, sizeof entry->handle, entry);
    }
    if (entry == NULL || entry->hh.tbl == NULL) {
        free(entry);
        table->names.error = BUFFER_NO_MEMORY;
        return 0;
    }
    buffer_put_text(&table->names, label_format(name).text);
    buffer_put_number(&table->names, team);
    return ++table->count;
}

void serial_table_free(serial_table *table)
{
    serial_entry *entry = table->by_handle;
    HASH_CLEAR(hh, table->by_handle);
    while (entry != NULL) {
        serial_entry *next = entry->hh.next;
        free(entry);
        entry = next;
    }
    free(table->names.bytes);
}
