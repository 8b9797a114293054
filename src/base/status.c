/* The public calls that name a status and the version. The view library has them too. */
#include "base/status.h"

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
    case SIGHTLINE_ERROR_SEQUENCE: return "a packet is missing, repeated or out of order";
    }
    return "unknown status";
}

const char *sightline_version(void)
{
    return SIGHTLINE_VERSION;
}
