/* Validates, normalises and compares UTF-8 text with utf8proc, and makes it safe to print. */
#ifndef CLI_COMMON_UNICODE_H
#define CLI_COMMON_UNICODE_H

#include <stdbool.h>

bool is_ascii(const char *text);
bool is_utf8(const char *text);

/* A folded text is case-folded and in NFKC, which also unifies full-width letters. Two names are
 * the same if their folded texts are. */
typedef enum unicode_form { UNICODE_COMPOSED, UNICODE_DECOMPOSED, UNICODE_FOLDED } unicode_form;

/* Returns the text in that form, which the caller frees. The result is NULL if the text is not
 * UTF-8 or memory runs out. */
char *unicode_normalize(const char *text, unicode_form form);

/* Returns whether two texts differ at most in letter case and in Unicode form. */
bool unicode_equal_folded(const char *a, const char *b);

/* Puts '?' in place of each control character and each byte that is not UTF-8, so that a user's
 * text cannot send escape sequences to a terminal. The text never grows. */
void replace_control_characters(char *text);

#endif
