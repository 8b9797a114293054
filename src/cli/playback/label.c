#include "cli/playback/label.h"

#include "cli/common/unicode.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

int label_compare(label a, label b)
{
    if (a.name != NULL && b.name != NULL) {
        return strcmp(a.name, b.name);
    }
    if (a.name != NULL || b.name != NULL) {
        return a.name != NULL ? 1 : -1;
    }
    return (a.number > b.number) - (a.number < b.number);
}

label_text label_format(label id)
{
    label_text result;
    if (id.name != NULL) {
        (void)snprintf(result.text, sizeof result.text, "%s", id.name);
    } else {
        (void)snprintf(result.text, sizeof result.text, "%" PRIu64, id.number);
    }
    return result;
}

label_text label_printable(label id)
{
    label_text result = label_format(id);
    replace_control_characters(result.text);
    return result;
}
