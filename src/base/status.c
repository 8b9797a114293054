/* The public calls that describe a failure and name the version. The view library has them too. */
#include "base/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { ERROR_BYTES = 256 };

/* The last error is a string constant, or else the text in the buffer. */
static _Thread_local const char *last_error = "no call has failed on this thread";
static _Thread_local char error_buffer[ERROR_BYTES];

void sl_set_error(const char *format, ...)
{
    last_error = format;
    if (strchr(format, '%')) {
        va_list arguments;
        va_start(arguments, format);
        (void)vsnprintf(error_buffer, sizeof error_buffer, format, arguments);
        va_end(arguments);
        last_error = error_buffer;
    }
}

void sl_prefix_error(const char *format, ...)
{
    char text[ERROR_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    size_t length = strlen(text);
    (void)snprintf(text + length, sizeof text - length, ": %s", last_error);
    sl_set_error("%s", text);
}

const char *sightline_last_error(void)
{
    return last_error;
}

const char *sightline_status_text(sightline_status status)
{
    switch (status) {
    case SIGHTLINE_OK: return "success";
    case SIGHTLINE_ERROR_ARGUMENT: return "an argument is missing, not finite or out of range";
    case SIGHTLINE_ERROR_HANDLE: return "the handle is null, removed or of another world";
    case SIGHTLINE_ERROR_PENDING: return "the actor is in no frame until the next step";
    case SIGHTLINE_ERROR_LIMIT: return "a limit of the library would be passed";
    case SIGHTLINE_ERROR_MEMORY: return "out of memory";
    case SIGHTLINE_ERROR_BUDGET: return "the world's memory budget would be passed";
    case SIGHTLINE_ERROR_THREAD: return "a thread could not be started";
    case SIGHTLINE_ERROR_BUSY: return "the world is busy with a step";
    case SIGHTLINE_ERROR_STATE: return "what the call needs was not begun or turned on";
    case SIGHTLINE_ERROR_BUFFER: return "the buffer is too small";
    case SIGHTLINE_ERROR_UNSUPPORTED: return "this processor lacks the instruction set";
    case SIGHTLINE_ERROR_DAMAGED: return "the data is cut short or damaged";
    case SIGHTLINE_ERROR_VERSION: return "the data is from a newer release";
    case SIGHTLINE_ERROR_WRITE: return "the write callback failed";
    case SIGHTLINE_ERROR_DIVERGED: return "the replay differs from the recorded game";
    case SIGHTLINE_ERROR_SEQUENCE: return "a packet is missing, repeated or out of order";
    }
    return "unknown status";
}

const char *sightline_version(void)
{
    return SIGHTLINE_VERSION;
}
