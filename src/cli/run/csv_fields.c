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

/* Returns whether a cell that starts with this text needs an apostrophe before it. A spreadsheet
 * may drop leading spaces and quotes. A leading apostrophe gets another, so that the names =a and
 * '=a stay apart. */
static bool needs_apostrophe(const char *cell)
{
    cell += strspn(cell, " \"");
    return *cell != '\0' && strchr("=+-@'", *cell) != NULL;
}

/* Copies a name with apostrophes added, and returns its new length. A spreadsheet that splits at
 * semicolons or tabs does not see the field's quotes, so a cell may start after each of those, and
 * after a line ending. */
static size_t escape_formulas(char *text, const char *name)
{
    char *out = text;
    bool starts_cell = !looks_like_integer(name);
    for (; *name != '\0'; name++) {
        if (starts_cell && needs_apostrophe(name)) {
            *out++ = '\'';
        }
        *out++ = *name;
        starts_cell = *name == ';' || *name == '\t' || *name == '\r' || *name == '\n';
    }
    *out = '\0';
    return (size_t)(out - text);
}

char *csv_put_label(char *out, label id, bool for_terminal)
{
    SL_ASSERT(id.name == NULL || strlen(id.name) <= MAX_NAME_BYTES);
    if (id.name == NULL) {
        return csv_put_unsigned(out, id.number);
    }
    char text[2 * MAX_NAME_BYTES + 1];
    size_t length = for_terminal ? escape_formulas(text, label_printable(id).text)
                                 : escape_formulas(text, id.name);
    if (strpbrk(text, ",;\"\t\r\n") != NULL) {
        return out + csv_write(out, MAX_CSV_FIELD_BYTES, text, length);
    }
    return mempcpy(out, text, length);
}
