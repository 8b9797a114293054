/* Converts a stream from the encoding that --encoding names to UTF-8, with iconv. Without
 * that flag nothing is converted, and the readers check each name with the functions here. */
#ifndef CLI_READ_TEXT_DECODER_H
#define CLI_READ_TEXT_DECODER_H

#include "cli/common/error.h"

#include <stdio.h>

/* Returns a stream of the text in `source` as UTF-8, or NULL after a failure. A read fails with
 * EILSEQ when it reaches bytes that the encoding does not allow. The caller closes both streams. */
FILE *text_decoder_open(FILE *source, const char *encoding, cli_error *error);

/* Converts one text to UTF-8. Returns false if it is not in the encoding, or does not fit in `size`
 * bytes with its terminator. */
bool text_decode(const char *text, const char *encoding, char *utf8, size_t size);

/* Refuses a name that is not UTF-8, with a message that names --encoding. */
bool check_utf8(const char *name, cli_error *error);

/* Works like check_utf8, and also refuses a name that is longer than MAX_NAME_BYTES. */
bool check_name(const char *name, cli_error *error);

#endif
