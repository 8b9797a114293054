/* Builds the lookup tables that the kernels need, and chooses the kernels for the instruction
 * set. */
#include "fov/fov.h"

#include "fov/kernels/compute.h"
#include "fov/scratch.h"
#include "fov/shadow_tables.h"
#include "platform/cpu_features.h"

/* Returns whether the grid can hold a cell that is a blocker in this model. */
static bool casts_shadows(const sl_fov_params *fov)
{
    const sl_layers *layers = fov->terrain->coarse[fov->coarseness];
    SL_ASSERT(layers != NULL);
    bool walls = layers->bits[SL_BITS_WALL] || layers->bits[SL_BITS_BLOCKED];
    return fov->model == SIGHTLINE_MODEL_LEVELS ? walls || layers->values[SL_VALUES_HEIGHT]
                                                : walls && fov->model == SIGHTLINE_MODEL_TERRAIN;
}

typedef struct table_needs {
    bool r16, r32_masks, r32_nibbles;
    size_t ray_table_count;
} table_needs;

/* Returns the tables that kernels/pipeline.h can use for viewers up to this radius. */
static table_needs tables_needed(const sl_fov_params *fov, int32_t radius)
{
    const sl_layers *layers = fov->terrain->coarse[fov->coarseness];
    bool avx2 = fov->simd == SIGHTLINE_SIMD_AVX2;
    bool viewshed = fov->model == SIGHTLINE_MODEL_TERRAIN && layers->values[SL_VALUES_HEIGHT];
    bool beyond_r16 = radius >= SL_R16_SIDE;
    table_needs needs = {0};
    if (viewshed && avx2) {
        int32_t extent = sl_folded_extent(radius, sl_max_i32(layers->width, layers->height));
        needs.ray_table_count = 2 * (size_t)sl_min_i32(extent, SL_RAY_TABLE_RADIUS);
    }
    if (casts_shadows(fov)) {
        needs.r16 = true;
        needs.r32_masks = beyond_r16 || viewshed;
        needs.r32_nibbles = beyond_r16 && avx2 && fov->model == SIGHTLINE_MODEL_LEVELS;
    }
    return needs;
}

static bool has_tables(const sl_fov_tables *tables, table_needs needs)
{
    return (!needs.r16 || tables->r16) && (!needs.r32_masks || tables->r32_masks) &&
           (!needs.r32_nibbles || tables->r32_nibbles) &&
           needs.ray_table_count <= tables->ray_table_count;
}

/* Builds the missing tables. The caller has locked the map that owns them. */
static sightline_status build_tables(sl_fov_tables *tables, table_needs needs, sl_memory *memory)
{
    if (needs.r16 && tables->r16 == NULL) {
        SL_TRY(sl_allocate(memory, SL_MEMORY_TERRAIN, 1, sizeof(sl_r16_tables), &tables->r16));
        sl_r16_tables_fill(tables->r16);
    }
    if (needs.r32_masks && tables->r32_masks == NULL) {
        SL_TRY(sl_allocate(memory, SL_MEMORY_TERRAIN, 1, sizeof(sl_r32_masks), &tables->r32_masks));
        sl_r32_masks_fill(tables->r32_masks);
    }
    if (needs.r32_nibbles && tables->r32_nibbles == NULL) {
        SL_TRY(sl_allocate(memory, SL_MEMORY_TERRAIN, 1, sizeof(sl_r32_nibbles),
                           &tables->r32_nibbles));
        sl_r32_nibbles_fill(tables->r32_nibbles);
    }
    if (needs.ray_table_count > 0 && tables->ray_tables == NULL) {
        SL_TRY(sl_allocate(memory, SL_MEMORY_TERRAIN, SL_RAY_TABLE_COUNT, sizeof(sl_ray_table *),
                           &tables->ray_tables));
    }
    for (size_t index = tables->ray_table_count; index < needs.ray_table_count; index++) {
        SL_TRY(sl_ray_table_create(index, memory, &tables->ray_tables[index]));
        tables->ray_table_count++;
    }
    return SIGHTLINE_OK;
}

sightline_status sl_fov_prepare(const sl_fov_params *fov, int32_t radius)
{
    SL_ASSERT(fov->model != SIGHTLINE_MODEL_OF_WORLD && fov->simd != SIGHTLINE_SIMD_AUTO);
    SL_ASSERT(radius >= 0 && radius <= SIGHTLINE_MAX_RADIUS);
    if (fov->model == SIGHTLINE_MODEL_RANGE) {
        return SIGHTLINE_OK;
    }
    sl_terrain *terrain = fov->terrain;
    SL_TRY(sl_terrain_build_coarse(terrain, fov->coarseness));
    table_needs needs = tables_needed(fov, radius);
    if (has_tables(&terrain->tables, needs)) {
        return SIGHTLINE_OK;
    }
    sightline_map *map = terrain->map;
    sl_mutex_lock(&map->lock);
    sightline_status status = build_tables(&map->tables, needs, &map->memory);
    terrain->tables = map->tables;
    sl_mutex_unlock(&map->lock);
    return status;
}

bool sl_fov_is_unobstructed(const sl_fov_params *fov)
{
    if (fov->model == SIGHTLINE_MODEL_RANGE) {
        return true;
    }
    const sl_layers *layers = fov->terrain->coarse[fov->coarseness];
    return !casts_shadows(fov) && !layers->values[SL_VALUES_HEIGHT] && !layers->bits[SL_BITS_BRUSH];
}

size_t sl_fov_scratch_bytes(const sl_fov_params *fov, int32_t radius)
{
    if (fov->model == SIGHTLINE_MODEL_RANGE) {
        return SL_CACHE_LINE;
    }
    size_t size = sl_scratch_common_bytes(radius);
    if (fov->model == SIGHTLINE_MODEL_TERRAIN) {
        const sl_layers *layers = &fov->terrain->layers;
        /* The extent is how many rows and columns of heights the viewshed copies for each quadrant.
         * It is rounded up where the ray tables apply, so a smaller window can need more scratch
         * than a larger one. The scratch must fit both. */
        int32_t longest = sl_max_i32(layers->width, layers->height);
        int32_t extent =
            sl_max_i32(sl_folded_extent(radius, longest),
                       sl_folded_extent(radius, sl_min_i32(longest, SL_RAY_TABLE_RADIUS)));
        size += sl_viewshed_layout_for(extent).size;
    }
    return size;
}

void sl_fov_compute(const sl_fov_params *fov, const sl_viewer *viewer, void *scratch,
                    uint32_t *words)
{
    SL_ASSERT(sl_in_sense_grid(fov, viewer->x, viewer->y));
    SL_ASSERT(sl_reach_radius(viewer->reach) <= SIGHTLINE_MAX_RADIUS);
    SL_ASSERT((uintptr_t)scratch % SL_CACHE_LINE == 0);
#if defined(SL_HAS_AVX2_KERNELS)
    if (fov->simd == SIGHTLINE_SIMD_AVX2) {
        sl_fov_compute_avx2(fov, viewer, scratch, words);
        return;
    }
#elif defined(SL_HAS_NEON_KERNELS)
    if (fov->simd == SIGHTLINE_SIMD_NEON) {
        sl_fov_compute_neon(fov, viewer, scratch, words);
        return;
    }
#endif
    sl_fov_compute_scalar(fov, viewer, scratch, words);
}
