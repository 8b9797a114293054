/* The grounds of grounds.h that come from files where they can. */
#include "harness/maps.h"

#include "harness/fatal.h"
#include "harness/options.h"

#include <glob.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

static named_terrain read_ground(const char *path, bool heights)
{
    world_settings files = settings_defaults();
    files.map = heights ? NULL : path;
    files.heightmap = heights ? path : NULL;
    named_terrain ground = {0};
    cli_error error = {0};
    if (!terrain_load_tiled(&ground.cells, &files, 1, &error)) {
        give_up("%s", error.text);
    }
    const char *name = basename(path);
    snprintf(ground.name, sizeof ground.name, "%.*s", (int)strcspn(name, "."), name);
    return ground;
}

/* Returns `path`, or NULL if there is no such file. */
static const char *find_data(char path[PATH_MAX], const char *name)
{
    snprintf(path, PATH_MAX, "%s/%s", options.data, name);
    return access(path, R_OK) == 0 ? path : NULL;
}

named_terrain ground_large(void)
{
    char path[PATH_MAX];
    const char *map = options.given.map;
    map = map ? map : find_data(path, "maps/TheFrozenSea.map");
    return map ? read_ground(map, false) : ground_islands(1024);
}

named_terrain ground_hilly(void)
{
    char path[PATH_MAX];
    const char *heightmap = options.given.heightmap;
    heightmap = heightmap ? heightmap : find_data(path, "heightmaps/0ad_masada_513_16bit.png");
    if (heightmap) {
        return read_ground(heightmap, true);
    }
    named_terrain ground = ground_empty(513);
    ground_add_hills(&ground);
    snprintf(ground.name, sizeof ground.name, "hills");
    return ground;
}

static void visit_once(void (*visit)(const named_terrain *ground), named_terrain ground)
{
    visit(&ground);
    terrain_free(&ground.cells);
}

void grounds_each(void (*visit)(const named_terrain *ground))
{
    if (options.given.map) {
        visit_once(visit, ground_large());
        return;
    }
    char pattern[PATH_MAX];
    snprintf(pattern, sizeof pattern, "%s/maps/*.map", options.data);
    glob_t found = {0};
    if (glob(pattern, 0, NULL, &found) != 0) {
        visit_once(visit, ground_islands(512));
        visit_once(visit, ground_maze(512));
        visit_once(visit, ground_random(512));
    }
    for (size_t i = 0; i < found.gl_pathc; i++) {
        visit_once(visit, read_ground(found.gl_pathv[i], false));
    }
    globfree(&found);
}

named_terrain ground_tiled(const named_terrain *source, uint32_t times)
{
    named_terrain ground = {0};
    snprintf(ground.name, sizeof ground.name, "%.30s tiled", source->name);
    must(terrain_tile(&ground.cells, &source->cells, times), "tiling the map");
    return ground;
}
