/* A JavaScript function has no address in WebAssembly until C code takes it. This file takes the
 * address of the one callback that the module imports. */
#include <sightline/pairs.h>

/* lib/world-library.js supplies this function. */
extern sightline_pair_callback js_line_of_sight;

sightline_pair_callback *sightline_js_line_of_sight_address(void)
{
    return js_line_of_sight;
}
