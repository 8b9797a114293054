#include "cli/run/csv_fields.h"

#include "cli/common/numbers.h"

#include <csv.h>
#include <string.h>

char *put_unsigned(char *to, uint64_t number)
{
    char *end = to + 1;
    for (uint64_t rest = number; rest >= 10; rest /= 10) {
        end++;
    }
    for (char *digit = end; digit > to; number /= 10) {
        *--digit = (char)('0' + number % 10);
    }
    return end;
}

char *put_signed(char *to, int64_t number)
{
    if (number >= 0) {
        return put_unsigned(to, (uint64_t)number);
    }
    *to = '-';
    return put_unsigned(to + 1, 0 - (uint64_t)number);
}

char *put_label(char *to, label id)
{
    if (id.name == NULL) {
        return put_unsigned(to, id.number);
    }
    char text[MAX_NAME_BYTES + 2] = "'";
    bool formula = strchr("=+-@\t\r\n", id.name[0]) != NULL && !looks_like_integer(id.name);
    size_t length = (size_t)(stpcpy(text + formula, id.name) - text);
    /* Spreadsheets in much of the world split at semicolons and tabs too. */
    if (strpbrk(text, ",;\"\t\r\n") != NULL) {
        return to + csv_write(to, MAX_CELL_BYTES, text, length);
    }
    return mempcpy(to, text, length);
}
