#include "cli/run/csv_fields.h"

#include "cli/common/numbers.h"
#include "platform/assert.h"

#include <csv.h>
#include <string.h>

/* A run can write millions of rows, and snprintf would take most of its time. */
char *csv_put_unsigned(char *out, uint64_t number)
{
    char *end = out + 1;
    for (uint64_t rest = number; rest >= 10; rest /= 10) {
        end++;
    }
    for (char *digit = end; digit > out; number /= 10) {
        *--digit = (char)('0' + number % 10);
    }
    return end;
}

char *csv_put_signed(char *out, int64_t number)
{
    if (number >= 0) {
        return csv_put_unsigned(out, (uint64_t)number);
    }
    *out = '-';
    return csv_put_unsigned(out + 1, 0 - (uint64_t)number);
}

char *csv_put_label(char *out, label id)
{
    SL_ASSERT(id.name == NULL || strlen(id.name) <= MAX_NAME_BYTES);
    if (id.name == NULL) {
        return csv_put_unsigned(out, id.number);
    }
    char text[MAX_NAME_BYTES + 2] = "'";
    bool formula = strchr("=+-@\t\r\n", id.name[0]) != NULL && !looks_like_integer(id.name);
    size_t length = (size_t)(stpcpy(text + formula, id.name) - text);
    /* Spreadsheets in much of the world split at semicolons and tabs too. */
    if (strpbrk(text, ",;\"\t\r\n") != NULL) {
        return out + csv_write(out, MAX_CSV_FIELD_BYTES, text, length);
    }
    return mempcpy(out, text, length);
}
