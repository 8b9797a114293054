/* Numbers the actors of an HTML page. The page knows an actor by its serial, which counts up from 1
 * and is never reused. The table keeps removed actors too, because a ghost outlasts its actor. */
#ifndef CLI_SHOW_PAGE_SERIALS_H
#define CLI_SHOW_PAGE_SERIALS_H

#include "cli/show/page_data.h"

typedef struct serial_entry serial_entry;

/* A table starts as all zero, and ends with serial_table_free. */
typedef struct serial_table {
    serial_entry *by_handle;
    uint32_t count;
    /* This has the name and the first team of each actor, in order of serials. Its error is also
     * set if the table runs out of memory. */
    byte_buffer names;
} serial_table;

/* Returns the actor's serial, or 0 for the null handle or an actor that was never added. */
uint32_t serial_find(const serial_table *table, sightline_actor actor);

/* Returns the actor's serial, and gives it the next one if it has none. */
uint32_t serial_add(serial_table *table, sightline_actor actor, label name, uint32_t team);

void serial_table_free(serial_table *table);

#endif
