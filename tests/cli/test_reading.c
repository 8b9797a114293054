/* Tests the command's low-level parsers: numbers against the C library, rows of CSV, and flags. */
#include "cli/common/flags.h"
#include "cli/common/numbers.h"
#include "cli/read/csv_reader.h"
#include "support/random.h"
#include "support/testing.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static char *write_random_digits(rng *random, char *to, uint32_t max_count)
{
    for (uint32_t count = rng_below(random, max_count + 1); count > 0; count--) {
        *to++ = (char)('0' + rng_below(random, 10));
    }
    *to = '\0';
    return to;
}

static void reals_equal_those_of_strtod_bit_for_bit(void **state)
{
    (void)state;
    rng random = rng_for_test(1);
    for (int i = 0; i < 100000; i++) {
        char text[32] = "-";
        char *end = write_random_digits(&random, text + rng_below(&random, 2), 9);
        *end = '.';
        write_random_digits(&random, end + rng_percent(&random, 90), 12);
        double expected = strtod(text, &end);
        double value = 0;
        cli_error error;
        assert_int_equal(parse_real(text, &value, &error), end != text);
        assert_memory_equal(&value, &expected, sizeof value);
    }
}

static void integers_equal_those_of_strtoll(void **state)
{
    (void)state;
    rng random = rng_for_test(2);
    for (int i = 0; i < 20000; i++) {
        char text[32] = "-";
        char *end = NULL;
        write_random_digits(&random, text + rng_below(&random, 2), 22);
        errno = 0;
        int64_t expected = strtoll(text, &end, 10);
        bool valid = errno == 0 && end != text;
        int64_t value = 0;
        cli_error error;
        assert_int_equal(parse_integer(text, INT64_MIN, INT64_MAX, &value, &error), valid);
        assert_true(!valid || value == expected);
    }
}

/* Each row has random cells, some of them in quotes. A cell that is not in quotes may still hold a
 * quote, though not at its start. */
static void a_row_splits_into_the_cells_that_were_written(void **state)
{
    (void)state;
    static const char *const pieces[] = {"a", "\"", "b c", "\xC3\xA9", ",", ";", "\t", "\n"};
    enum { CELLS = 4, PIECES_WITHOUT_QUOTES = 4 };
    rng random = rng_for_test(3);
    csv_reader *csv = zeroed(1, sizeof *csv);
    for (int i = 0; i < 5000; i++) {
        char delimiter = ",;\t"[i % 3];
        char cells[CELLS][32];
        char text[CELLS * 72];
        char *out = text;
        for (size_t cell = 0; cell < CELLS; cell++) {
            bool quoted = rng_percent(&random, 50);
            char *end = stpcpy(cells[cell], "<");
            for (uint32_t count = rng_below(&random, 8); count > 0; count--) {
                uint32_t choices = quoted ? COUNT_OF(pieces) : PIECES_WITHOUT_QUOTES;
                end = stpcpy(end, pieces[rng_below(&random, choices)]);
            }
            size_t length = (size_t)(stpcpy(end, ">") - cells[cell]);
            out = quoted ? out + csv_write(out, 70, cells[cell], length) : stpcpy(out, cells[cell]);
            *out++ = (char)(cell + 1 < CELLS ? delimiter : '\n');
        }
        FILE *stream = fmemopen(text, (size_t)(out - text), "r");
        cli_error error;
        csv_reader_init(csv, stream, false);
        assert_int_equal(csv_reader_split(csv, "", delimiter, &error), CSV_ROW_COMPLETE);
        assert_int_equal(csv_reader_next(csv, &error), READ_OK);
        assert_int_equal(csv->cell_count, CELLS);
        for (size_t cell = 0; cell < CELLS; cell++) {
            assert_string_equal(csv->cells[cell], cells[cell]);
        }
        csv_reader_free(csv);
        fclose(stream);
    }
    free(csv);
}

typedef struct parsed_flags {
    double cell_size;
    bool flip;
    const char *name, *operand;
    bool ok;
    cli_error error;
} parsed_flags;

/* Parses a command line whose arguments are separated by spaces. The texts in the result are valid
 * until the next call. */
static parsed_flags parse_flags(const char *arguments)
{
    static const option_spec table[] = {
        {"cell-size", "N", "", option_parse_real, OPTION_MEMBER(parsed_flags, cell_size), 0, 0},
        {"flip", NULL, "", option_parse_bool, OPTION_MEMBER(parsed_flags, flip), 0, 0},
        {"name", "TEXT", "", option_parse_text, OPTION_MEMBER(parsed_flags, name), 0, 0},
        {"omitted", NULL, "", option_parse_bool, OPTION_MEMBER(parsed_flags, flip), 0, 0},
        {0}};
    static char text[128];
    snprintf(text, sizeof text, "run %s", arguments);
    char *argv[16] = {0};
    int argc = 0;
    for (char *rest = text; rest != NULL;) {
        argv[argc++] = strsep(&rest, " ");
    }
    parsed_flags result = {0};
    flag_group group = {NULL, table, &result, NULL, OPTION_BIT(3)};
    result.ok =
        flags_parse(&(command_line){"", &group, 1, &result.operand}, argc, argv, &result.error);
    return result;
}

static void flags_are_accepted_in_each_spelling(void **state)
{
    (void)state;
    static const char *const lines[] = {"--cell-size -2 --flip --name A_b file",
                                        "file --Cell_Size=-2 --FLIP=yes --name=A_b",
                                        "--name A_b --flip file --cell-size 9 --cell_size -2",
                                        "--flip --name=A_b --cell-size -2 -- file"};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        parsed_flags flags = parse_flags(lines[i]);
        assert_true(flags.ok && flags.flip && flags.cell_size == -2);
        assert_string_equal(flags.name, "A_b");
        assert_string_equal(flags.operand, "file");
    }
    assert_false(parse_flags("--flip --flip=off").flip);
    assert_string_equal(parse_flags("--name=--A_b").name, "--A_b");
    assert_string_equal(parse_flags("-- --A_b").operand, "--A_b");
    assert_string_equal(parse_flags("-").operand, "-");
}

static void a_wrong_flag_is_named(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"--flip --cell 2", "unknown flag --cell; see 'sightline run --help'"},
        {"--cell", "unknown flag --cell; see 'sightline run --help'"},
        {"--hel", "unknown flag --hel; see 'sightline run --help'"},
        {"--omitted=1", "unknown flag --omitted; see 'sightline run --help'"},
        {"file -height 2", "unknown flag -height; see 'sightline run --help'"},
        {"--name", "--name needs a value: TEXT"},
        {"--name --flip", "--name needs a value: TEXT"},
        {"--name=", "--name: the value is empty"},
        {"--cell-size two", "--cell-size: 'two' is not a number"},
        {"one -- two", "unexpected argument 'two'; see 'sightline run --help'"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        parsed_flags flags = parse_flags(cases[i][0]);
        assert_false(flags.ok);
        assert_string_equal(flags.error.text, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reals_equal_those_of_strtod_bit_for_bit),
        cmocka_unit_test(integers_equal_those_of_strtoll),
        cmocka_unit_test(a_row_splits_into_the_cells_that_were_written),
        cmocka_unit_test(flags_are_accepted_in_each_spelling),
        cmocka_unit_test(a_wrong_flag_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
