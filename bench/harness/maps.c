/* This file has the maps of maps.h that are read from files, if those files exist. */
#include "harness/maps.h"

#include "harness/fatal.h"
#include "harness/options.h"

#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static bench_map read_map(const char *path, bool is_heightmap)
{
    world_settings files = settings_defaults();
    files.map = is_heightmap ? NULL : path;
    files.heightmap = is_heightmap ? path : NULL;
    bench_map map = {0};
    cli_error error = {0};
    if (!terrain_load_tiled(&map.terrain, &files, 1, &error)) {
        fatal("%s", error.text);
    }
    const char *name = basename(path);
    snprintf(map.name, sizeof map.name, "%.*s", (int)strcspn(name, "."), name);
    return map;
}

/* Writes the path of a file in the data folder to `path`. Returns `path`, or NULL if the file
 * cannot be read. */
static const char *find_data(char path[PATH_MAX], const char *name)
{
    snprintf(path, PATH_MAX, "%s/%s", options.data, name);
    return access(path, R_OK) == 0 ? path : NULL;
}

bench_map bench_map_large(void)
{
    char path[PATH_MAX];
    const char *file = options.given.map;
    file = file ? file : find_data(path, "maps/TheFrozenSea.map");
    return file ? read_map(file, false) : bench_map_islands(1024);
}

bench_map bench_map_hilly(void)
{
    char path[PATH_MAX];
    const char *heightmap = options.given.heightmap;
    heightmap = heightmap ? heightmap : find_data(path, "heightmaps/0ad_masada_513_16bit.png");
    if (heightmap) {
        return read_map(heightmap, true);
    }
    bench_map map = bench_map_empty(513);
    bench_map_add_hills(&map);
    snprintf(map.name, sizeof map.name, "hills");
    return map;
}

static void visit_and_free(void (*visit)(const bench_map *map), bench_map map)
{
    visit(&map);
    terrain_free(&map.terrain);
}

void bench_maps_for_each(void (*visit)(const bench_map *map))
{
    if (options.given.map) {
        visit_and_free(visit, bench_map_large());
        return;
    }
    char pattern[PATH_MAX];
    snprintf(pattern, sizeof pattern, "%s/maps/*.map", options.data);
    glob_t found = {0};
    if (glob(pattern, 0, NULL, &found) != 0) {
        visit_and_free(visit, bench_map_islands(512));
        visit_and_free(visit, bench_map_maze(512));
        visit_and_free(visit, bench_map_random(512));
    }
    for (size_t i = 0; i < found.gl_pathc; i++) {
        visit_and_free(visit, read_map(found.gl_pathv[i], false));
    }
    globfree(&found);
}

bench_map bench_map_tiled(const bench_map *source, uint32_t times)
{
    bench_map map = {0};
    snprintf(map.name, sizeof map.name, "%.30s tiled", source->name);
    must_succeed(terrain_tile(&map.terrain, &source->terrain, times), "tiling the map");
    return map;
}
