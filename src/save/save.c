/* A save as a whole: its envelope, the rules of its world, and the order of its parts. */
#include "base/hash.h"
#include "base/options.h"
#include "matrix/serialize.h"
#include "save/sections.h"
#include "wire/saved_ids.h"

#include <string.h>

static const char MAGIC[8] = {'S', 'L', 'S', 'A', 'V', 'E', '\r', '\n'};

enum { FORMAT = 1, FORMAT_SIZE = 4, WORD = 8, HAS_MATRIX = 1, ALL_EXTRAS = HAS_MATRIX };

static void put_rules(sl_scribe *out, const sightline_world_options *options)
{
    const uint32_t numbers[] = {options->width,     options->height,    options->teams,
                                options->model,     options->tolerance, options->target_height,
                                options->handle_tag};
    for (size_t i = 0; i < sizeof numbers / sizeof numbers[0]; i++) {
        sl_put_number(out, numbers[i]);
    }
    sl_put_real(out, options->cell_size);
    for (const sightline_sense *sense = options->senses;
         sense < options->senses + SIGHTLINE_MAX_SENSES; sense++) {
        sl_put_number(out, sense->effect);
        sl_put_number(out, sense->model);
        sl_put_number(out, sense->finds);
        sl_put_number(out, sense->coarseness);
        sl_put_number(out, sense->with_sight);
    }
}

static sightline_status get_rules(sl_reading *in, sightline_world_options *options)
{
    uint32_t model = 0;
    uint32_t *numbers[] = {
        &options->width,     &options->height,        &options->teams,     &model,
        &options->tolerance, &options->target_height, &options->handle_tag};
    for (size_t i = 0; i < sizeof numbers / sizeof numbers[0]; i++) {
        *numbers[i] = sl_get_u32(in, UINT16_MAX);
    }
    options->model = (sightline_model)model;
    options->cell_size = sl_get_real(in);
    for (sightline_sense *sense = options->senses; sense < options->senses + SIGHTLINE_MAX_SENSES;
         sense++) {
        *sense = (sightline_sense){.effect = (sightline_effect)sl_get_u32(in, UINT16_MAX)};
        sense->model = (sightline_model)sl_get_u32(in, UINT16_MAX);
        sense->finds = sl_get_u32(in, UINT32_MAX);
        sense->coarseness = sl_get_u32(in, UINT16_MAX);
        sense->with_sight = sl_get_u32(in, 1) != 0;
    }
    sl_get_assured(in, options->handle_tag != 0 && sl_world_check_rules(options) == SIGHTLINE_OK);
    return sl_get_status(in);
}

static void sink_number(void *out, uint64_t value)
{
    sl_put_number(out, value);
}

static void sink_bytes(void *out, const void *bytes, size_t size)
{
    sl_put_bytes(out, bytes, size);
}

static bool source_number(void *in, uint64_t *value)
{
    *value = sl_get_number(in, UINT64_MAX);
    return sl_get_assured(in, true);
}

static bool source_bytes(void *in, void *bytes, size_t size)
{
    const uint8_t *found = sl_get_bytes(in, size);
    if (found && size > 0) {
        memcpy(bytes, found, size);
    }
    return found != NULL;
}

/* The parts that a world has only if it uses them. */
static sightline_status put_extras(sl_scribe *out, const sightline_world *world)
{
    sl_matrix_sink sink = {sink_number, sink_bytes, out};
    sl_put_number(out, world->matrix ? HAS_MATRIX : 0);
    if (world->matrix) {
        sl_scene scene = sl_world_scene(world);
        sl_matrix_export(world->matrix, &scene, &sink);
    }
    return sl_wire_export(world, &sink);
}

static sightline_status get_extras(sl_reading *in, sightline_world *world)
{
    uint32_t extras = sl_get_u32(in, ALL_EXTRAS);
    sl_matrix_source source = {source_number, source_bytes, in, in->left};
    if (extras & HAS_MATRIX) {
        sl_scene scene = sl_world_scene(world);
        SL_TRY(sl_matrix_import(&world->memory, &scene, &source, &world->matrix));
    }
    SL_TRY(sl_wire_import(world, &source));
    return sl_get_status(in);
}

sightline_status sightline_world_save(sightline_world *world, const void *attachment,
                                      size_t attachment_size, void *buffer, size_t capacity,
                                      size_t *size)
{
    SL_TRY(sl_world_require_idle(world));
    SL_TRY(sl_require(size != NULL && (buffer != NULL || capacity == 0) &&
                      (attachment != NULL || attachment_size == 0) &&
                      attachment_size < SIZE_MAX / 2));
    if (sl_world_has_commands(world)) {
        return SIGHTLINE_ERROR_STATE;
    }
    sl_scribe out = {buffer, capacity, 0};
    sl_put_bytes(&out, MAGIC, sizeof MAGIC);
    sl_put_word(&out, FORMAT, FORMAT_SIZE);
    sl_put_number(&out, attachment_size);
    sl_put_bytes(&out, attachment, attachment_size);
    put_rules(&out, &world->options);
    sl_save_map(&out, world->options.map);
    sl_put_number(&out, world->frame);
    sl_put_number(&out, world->revision);
    sl_save_edits(&out, world);
    sl_save_actors(&out, world);
    sl_save_orders(&out, world);
    sl_save_memories(&out, world);
    SL_TRY(put_extras(&out, world));
    *size = out.size + WORD;
    if (*size > capacity) {
        return SIGHTLINE_ERROR_BUFFER;
    }
    sl_put_word(&out, sl_checksum(buffer, out.size), WORD);
    return SIGHTLINE_OK;
}

/* Checks the envelope, and leaves `in` with what lies between the attachment and the checksum. */
static sightline_status open_envelope(const void *save, size_t size, sl_reading *in,
                                      const void **attachment, size_t *attachment_size)
{
    SL_TRY(sl_require(save != NULL || size == 0));
    if (size < sizeof MAGIC + FORMAT_SIZE + WORD || memcmp(save, MAGIC, sizeof MAGIC) != 0) {
        return SIGHTLINE_ERROR_DAMAGED;
    }
    *in = (sl_reading){(const uint8_t *)save + sizeof MAGIC, size - sizeof MAGIC - WORD, false};
    sl_reading end = {in->bytes + in->left, WORD, false};
    uint64_t format = sl_get_word(in, FORMAT_SIZE);
    if (format > FORMAT) {
        return SIGHTLINE_ERROR_VERSION;
    }
    sl_get_assured(in, format > 0 && sl_get_word(&end, WORD) == sl_checksum(save, size - WORD));
    size_t length = sl_get_count(in, 1);
    const void *start = sl_get_bytes(in, length);
    SL_TRY(sl_get_status(in));
    *attachment = start;
    *attachment_size = length;
    return SIGHTLINE_OK;
}

sightline_status sightline_save_attachment(const void *save, size_t size, const void **attachment,
                                           size_t *attachment_size)
{
    sl_reading in;
    SL_TRY(sl_require(attachment != NULL && attachment_size != NULL));
    return open_envelope(save, size, &in, attachment, attachment_size);
}

static sightline_status create_world(sl_reading *in, sightline_world_options *options,
                                     sightline_world **world)
{
    sightline_map *own = NULL;
    SL_TRY(get_rules(in, options));
    SL_TRY(sl_load_map(in, options, &own));
    options->map = own ? own : options->map;
    sightline_status status = sightline_world_create(options, world);
    sightline_map_release(own);
    return status;
}

static sightline_status fill_world(sl_reading *in, sightline_world *world)
{
    world->frame = sl_get_number(in, SL_LAST_FRAME);
    uint64_t revision = sl_get_number(in, SL_LAST_FRAME);
    SL_TRY(sl_load_edits(in, world));
    SL_TRY(sl_load_actors(in, world));
    SL_TRY(sl_load_orders(in, world));
    SL_TRY(sightline_world_refresh(world));
    world->revision = revision;
    SL_TRY(sl_load_memories(in, world));
    SL_TRY(get_extras(in, world));
    sl_world_rehash(world);
    sl_get_assured(in, in->left == 0);
    return sl_get_status(in);
}

sightline_status sightline_world_load(const void *save, size_t size,
                                      const sightline_world_options *options,
                                      sightline_world **world)
{
    SL_TRY(sl_require(world != NULL));
    *world = NULL;
    sightline_world_options chosen = sightline_world_defaults(0, 0);
    if (options) {
        SL_TRY(sl_options_check(options, sizeof *options));
        chosen = *options;
    }
    sl_reading in;
    const void *attachment = NULL;
    size_t attachment_size = 0;
    sightline_world *loaded = NULL;
    SL_TRY(open_envelope(save, size, &in, &attachment, &attachment_size));
    SL_TRY(create_world(&in, &chosen, &loaded));
    sightline_status status = fill_world(&in, loaded);
    if (status != SIGHTLINE_OK) {
        sightline_world_destroy(loaded);
        return status;
    }
    *world = loaded;
    return SIGHTLINE_OK;
}
