#include "cli/read/trace_events.h"

#include "cli/common/array.h"
#include "cli/common/unicode.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

bool option_parse_event_word(const option_spec *option, const char *text, void *member,
                             cli_error *error)
{
    event_words *list = member;
    if (list->count == MAX_EVENT_WORDS) {
        return error_bad_input(error, "more than the limit of %d words", MAX_EVENT_WORDS);
    }
    return option_parse_text(option, text, (void *)&list->words[list->count++], error);
}

bool event_removes(const char *word, const event_words *extra)
{
    static const char *const built_in[] = {"died",      "dead",   "death",  "killed",
                                           "destroyed", "remove", "removed"};
    for (size_t i = 0; i < COUNT_OF(built_in); i++) {
        if (strcasecmp(word, built_in[i]) == 0) {
            return true;
        }
    }
    for (size_t i = 0; i < extra->count; i++) {
        if (unicode_equal_folded(word, extra->words[i])) {
            return true;
        }
    }
    return false;
}

void update_words_add(update_words *seen, const char *word)
{
    for (size_t i = 0; i < seen->count; i++) {
        if (strncasecmp(seen->words[i], word, MAX_NAME_BYTES) == 0) {
            return;
        }
    }
    if (seen->count == MAX_EVENT_WORDS) {
        seen->has_more = true;
    } else {
        (void)snprintf(seen->words[seen->count++], sizeof *seen->words, "%s", word);
    }
}
