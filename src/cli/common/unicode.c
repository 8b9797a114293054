#include "cli/common/unicode.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <utf8proc.h>

bool is_ascii(const char *text)
{
    while (*text != '\0' && (unsigned char)*text < 0x80) {
        text++;
    }
    return *text == '\0';
}

/* Decodes the first character, and returns its length in bytes, or 0 if it is not UTF-8. */
static size_t decode_character(const char *text, utf8proc_int32_t *character)
{
    utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)text,
                                               (utf8proc_ssize_t)strnlen(text, 4), character);
    return length > 0 ? (size_t)length : 0;
}

bool is_utf8(const char *text)
{
    utf8proc_int32_t character = 0;
    for (size_t length = 1; length > 0 && *text != '\0'; text += length) {
        length = decode_character(text, &character);
    }
    return *text == '\0';
}

char *unicode_normalize(const char *text, unicode_form form)
{
    static const unsigned options[] = {[UNICODE_COMPOSED] = UTF8PROC_COMPOSE,
                                       [UNICODE_DECOMPOSED] = UTF8PROC_DECOMPOSE,
                                       [UNICODE_FOLDED] =
                                           UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD};
    utf8proc_uint8_t *result = NULL;
    (void)utf8proc_map((const utf8proc_uint8_t *)text, 0, &result,
                       (utf8proc_option_t)(options[form] | UTF8PROC_NULLTERM | UTF8PROC_STABLE));
    return (char *)result;
}

bool unicode_equal_folded(const char *a, const char *b)
{
    if (is_ascii(a) && is_ascii(b)) {
        return strcasecmp(a, b) == 0;
    }
    char *folded_a = unicode_normalize(a, UNICODE_FOLDED);
    char *folded_b = unicode_normalize(b, UNICODE_FOLDED);
    bool equal = folded_a != NULL && folded_b != NULL && strcmp(folded_a, folded_b) == 0;
    free(folded_a);
    free(folded_b);
    return equal;
}

/* The overrides and isolates of text direction count too, since they reorder the rest of a line. */
static bool is_control(utf8proc_int32_t character)
{
    return utf8proc_category(character) == UTF8PROC_CATEGORY_CC ||
           (character >= 0x202A && character <= 0x202E) ||
           (character >= 0x2066 && character <= 0x2069);
}

void replace_control_characters(char *text)
{
    char *out = text;
    while (*text != '\0') {
        utf8proc_int32_t character = 0;
        size_t length = decode_character(text, &character);
        if (length == 0 || is_control(character)) {
            *out++ = '?';
        } else {
            memmove(out, text, length);
            out += length;
        }
        text += length > 0 ? length : 1;
    }
    *out = '\0';
}
