#include "cli/run/bytes.h"

#include <math.h>
#include <string.h>

enum { MORE = 0x80, DIGIT_BITS = 7 };

void bytes_put_number(FILE *out, uint64_t number)
{
    for (; number >= MORE; number >>= DIGIT_BITS) {
        (void)putc((int)(number % MORE) | MORE, out);
    }
    (void)putc((int)number, out);
}

void bytes_put_real(FILE *out, double real)
{
    uint64_t bits = 0;
    memcpy(&bits, &real, sizeof bits);
    bytes_put_number(out, bits);
}

void bytes_put_text(FILE *out, const char *text)
{
    (void)fwrite(text, 1, strlen(text) + 1, out);
}

bool bytes_expect(bytes *in, bool holds)
{
    in->damaged |= !holds;
    return !in->damaged;
}

uint64_t bytes_number(bytes *in, uint64_t most)
{
    uint64_t number = 0;
    for (unsigned shift = 0; bytes_expect(in, in->left > 0 && shift < 64); shift += DIGIT_BITS) {
        uint64_t byte = *in->next++;
        in->left--;
        number |= byte % MORE << shift;
        if (byte < MORE) {
            return bytes_expect(in, number >> shift == byte && number <= most) ? number : 0;
        }
    }
    return 0;
}

double bytes_real(bytes *in)
{
    uint64_t bits = bytes_number(in, UINT64_MAX);
    double real = 0;
    memcpy(&real, &bits, sizeof real);
    return bytes_expect(in, isfinite(real)) ? real : 0;
}

const char *bytes_text(bytes *in, size_t longest)
{
    const char *text = (const char *)in->next;
    size_t length = strnlen(text, in->left);
    if (!bytes_expect(in, length < in->left && length <= longest)) {
        return "";
    }
    in->next += length + 1;
    in->left -= length + 1;
    return text;
}
