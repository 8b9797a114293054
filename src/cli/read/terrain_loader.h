/* Loads the terrain that a world's settings name. The caller owns the result. */
#ifndef CLI_READ_TERRAIN_LOADER_H
#define CLI_READ_TERRAIN_LOADER_H

#include "cli/common/settings.h"
#include "cli/read/terrain_data.h"

/* Loads the grid size, the map and the heightmap, which must agree in size. After a failure,
 * `*failed_setting` is the SETTING_ index that was being loaded; the pointer may be NULL. The
 * caller must call terrain_free in either case. */
bool terrain_load(terrain_data *terrain, const world_settings *settings, int *failed_setting,
                  cli_error *error);

#endif
