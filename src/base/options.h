/* Every public option struct starts with a `struct_size` member, which its `_defaults` call sets.
 * The library accepts only its own size. That catches options that were never initialised, and
 * programs that were compiled against the headers of another minor version. */
#ifndef SL_BASE_OPTIONS_H
#define SL_BASE_OPTIONS_H

#include "base/status.h"

#include <string.h>

/* Returns SIGHTLINE_ERROR_ARGUMENT unless `options` points to a struct that states `size`. `kind`
 * is the middle of the name of its `_defaults` call, such as "actor". */
static inline sightline_status sl_options_check(const void *options, size_t size, const char *kind)
{
    SL_REQUIRE_POINTER(options);
    uint32_t struct_size = *(const uint32_t *)options;
    SL_REQUIRE(struct_size == size,
               "struct_size is %u, not %zu: start from sightline_%s_defaults(), then set members",
               struct_size, size, kind);
    return SIGHTLINE_OK;
}

/* Implements the public `_options_init` calls: copies `defaults` to the caller's struct. A struct
 * of any other size only has its `struct_size` cleared, so that every call refuses it. */
static inline void sl_options_init(void *options, size_t caller_size, const void *defaults,
                                   size_t size)
{
    if (options != NULL && caller_size == size) {
        memcpy(options, defaults, size);
    } else if (options != NULL && caller_size >= sizeof(uint32_t)) {
        memset(options, 0, sizeof(uint32_t));
    }
}

#endif
