/* Decides which words in the event column of a trace remove their unit, and remembers the others
 * for the summary. The caller owns the structs, and none of them owns memory. */
#ifndef CLI_READ_TRACE_EVENTS_H
#define CLI_READ_TRACE_EVENTS_H

#include "cli/common/option_table.h"
#include "cli/read/limits.h"

enum { MAX_EVENT_WORDS = 32 };

/* These are the words that --remove-event gave. */
typedef struct event_words {
    const char *words[MAX_EVENT_WORDS];
    size_t count;
} event_words;

/* Adds the text to an event_words, which then points to it. */
option_parser option_parse_event_word;

/* These are the first words that only updated a unit. The struct starts as all zero. */
typedef struct update_words {
    char words[MAX_EVENT_WORDS][MAX_NAME_BYTES + 1];
    size_t count;
    bool has_more;
} update_words;

/* Returns whether the word is a built-in word of removal, or one of `extra`, in any letter case. */
bool event_removes(const char *word, const event_words *extra);

/* Adds a word, unless it is already there. */
void update_words_add(update_words *seen, const char *word);

#endif
