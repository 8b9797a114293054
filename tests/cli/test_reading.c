/* The quick ways to read a number or a row, against the libraries' own. */
#include "cli/common/numbers.h"
#include "cli/read/csv_reader.h"
#include "support/random.h"
#include "support/testing.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static char *put_digits(rng *random, char *to, uint32_t most)
{
    for (uint32_t count = rng_below(random, most + 1); count > 0; count--) {
        *to++ = (char)('0' + rng_below(random, 10));
    }
    *to = '\0';
    return to;
}

static void reals_have_the_bits_that_strtod_gives(void **state)
{
    (void)state;
    rng random = rng_for_test(1);
    for (int i = 0; i < 100000; i++) {
        char text[32] = "-";
        char *end = put_digits(&random, text + rng_below(&random, 2), 9);
        *end = '.';
        put_digits(&random, end + rng_percent(&random, 90), 12);
        double expected = strtod(text, &end);
        double value = 0;
        cli_error error;
        assert_int_equal(parse_real(text, &value, &error), end != text);
        assert_memory_equal(&value, &expected, sizeof value);
    }
}

static void whole_numbers_are_those_of_strtoll(void **state)
{
    (void)state;
    rng random = rng_for_test(2);
    for (int i = 0; i < 20000; i++) {
        char text[32] = "-";
        char *end = NULL;
        put_digits(&random, text + rng_below(&random, 2), 22);
        errno = 0;
        int64_t expected = strtoll(text, &end, 10);
        bool valid = errno == 0 && end != text;
        int64_t value = 0;
        cli_error error;
        assert_int_equal(parse_integer(text, INT64_MIN, INT64_MAX, &value, &error), valid);
        assert_true(!valid || value == expected);
    }
}

/* A quoted last cell sends the same row through libcsv. */
static void a_row_without_quotes_splits_as_libcsv_splits_it(void **state)
{
    (void)state;
    static const char *const pieces[] = {",", ";", "\t", " ", "a", "1", "\xC2\xA0", "\xC3\xA9"};
    rng random = rng_for_test(3);
    csv_reader *table = zeroed(1, sizeof *table);
    for (int i = 0; i < 5000; i++) {
        char row[64] = "";
        char *end = row;
        for (uint32_t count = rng_below(&random, 16); count > 0; count--) {
            end = stpcpy(end, pieces[rng_below(&random, COUNT_OF(pieces))]);
        }
        char delimiter = *pieces[i % 3];
        char text[160];
        int size =
            snprintf(text, sizeof text, "%s%cz\n%s%c\"z\"\n", row, delimiter, row, delimiter);
        FILE *stream = fmemopen(text, (size_t)size, "r");
        cli_error error;
        csv_reader_init(table, stream);
        assert_true(csv_reader_split_line(table, delimiter, &error));
        char joined[2][160] = {""};
        for (size_t line = 0; line < 2; line++) {
            assert_int_equal(csv_reader_next(table, &error), READ_OK);
            end = joined[line];
            for (size_t cell = 0; cell < table->count; cell++) {
                end = stpcpy(stpcpy(end, table->cells[cell]), "|");
            }
        }
        assert_string_equal(joined[0], joined[1]);
        csv_reader_free(table);
        fclose(stream);
    }
    free(table);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reals_have_the_bits_that_strtod_gives),
        cmocka_unit_test(whole_numbers_are_those_of_strtoll),
        cmocka_unit_test(a_row_without_quotes_splits_as_libcsv_splits_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
