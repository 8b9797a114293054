/* This file implements <sightline/save.h>. It writes and reads the envelope of a save (magic,
 * format, attachment and checksum) and the world's rules, and calls the other sections in order. */
#include "base/hash.h"
#include "base/little_endian.h"
#include "base/options.h"
#include "matrix/serialize.h"
#include "save/sections.h"
#include "save/snapshot.h"

#include <string.h>

static const char MAGIC[8] = {'S', 'L', 'S', 'A', 'V', 'E', '\r', '\n'};

enum { FORMAT_SIZE = 4, CHECKSUM_SIZE = 8 };

/* The envelope, the rules and the time take fewer bytes than this, apart from the attachment. */
enum { MAX_FIXED_BYTES = 256 };

static void write_rules(sl_writer *out, const sightline_world_options *options)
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
        sl_put_number(out, sense->has_target_height ? sense->target_height + 1 : 0);
        sl_put_number(out, sense->jams);
    }
    sl_put_number(out, options->tracked_contacts);
    sl_put_real(out, options->origin.x);
    sl_put_real(out, options->origin.y);
}

static sightline_status read_rules(sl_reader *in, uint32_t format, sightline_world_options *options)
{
    uint32_t model = 0;
    uint32_t *numbers[] = {
        &options->width,     &options->height,        &options->teams,     &model,
        &options->tolerance, &options->target_height, &options->handle_tag};
    for (size_t i = 0; i < sizeof numbers / sizeof numbers[0]; i++) {
        *numbers[i] = sl_read_u32(in, UINT16_MAX);
    }
    options->model = (sightline_model)model;
    options->cell_size = sl_read_real(in);
    for (sightline_sense *sense = options->senses; sense < options->senses + SIGHTLINE_MAX_SENSES;
         sense++) {
        *sense = (sightline_sense){.effect = (sightline_effect)sl_read_u32(in, UINT16_MAX)};
        sense->model = (sightline_model)sl_read_u32(in, UINT16_MAX);
        sense->finds = sl_read_u32(in, UINT32_MAX);
        sense->coarseness = sl_read_u32(in, UINT16_MAX);
        sense->with_sight = sl_read_u32(in, 1) != 0;
        if (format > 1) {
            uint32_t height_plus_one = sl_read_u32(in, UINT32_MAX);
            sense->has_target_height = height_plus_one > 0;
            sense->target_height = height_plus_one - sense->has_target_height;
            sense->jams = sl_read_u32(in, UINT32_MAX);
        }
    }
    options->tracked_contacts = format > 1 && sl_read_u32(in, 1) != 0;
    options->origin.x = format > 1 ? sl_read_real(in) : 0;
    options->origin.y = format > 1 ? sl_read_real(in) : 0;
    sl_reader_require(in, options->handle_tag != 0 &&
                              sl_world_check_saved_options(options) == SIGHTLINE_OK);
    return sl_reader_status(in);
}

/* These four functions adapt the writer and the reader to the callbacks of
 * matrix/serialize.h. */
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
    *value = sl_read_number(in, UINT64_MAX);
    return sl_reader_status(in) == SIGHTLINE_OK;
}

static bool source_bytes(void *in, void *bytes, size_t size)
{
    const uint8_t *found = sl_read_bytes(in, size);
    if (found && size > 0) {
        memcpy(bytes, found, size);
    }
    return found != NULL;
}

/* Writes whether the world has a visibility matrix, and then the matrix. */
static void write_matrix(sl_writer *out, const sightline_world *world, const sl_matrix *matrix)
{
    sl_matrix_sink sink = {sink_number, sink_bytes, out};
    sl_put_number(out, matrix != NULL);
    if (matrix) {
        sl_scene scene = sl_world_scene(world);
        sl_matrix_export(matrix, &scene, &sink);
    }
}

static sightline_status read_matrix(sl_reader *in, uint32_t format, sightline_world *world)
{
    bool has_matrix = sl_read_u32(in, 1) != 0;
    sl_matrix_source source = {source_number, source_bytes, in, sl_reader_left(in), format};
    if (has_matrix) {
        sl_scene scene = sl_world_scene(world);
        sl_matrix *matrix = NULL;
        SL_TRY(sl_matrix_import(&world->memory, &world->dispatcher, &scene, &source, &matrix));
        SL_TRY(sl_world_adopt_matrix(world, matrix));
    }
    return sl_reader_status(in);
}

static sightline_status check_save(const sightline_world *world,
                                   const sightline_save_options *options)
{
    SL_TRY(sl_world_require_idle(world));
    SL_TRY(sl_options_check(options, sizeof *options, "save"));
    const void *attachment = options->attachment;
    size_t attachment_size = options->attachment_size;
    SL_REQUIRE_ARRAY(attachment, attachment_size);
    SL_REQUIRE(attachment_size < SIZE_MAX / 2, "attachment_size is too large");
    return SIGHTLINE_OK;
}

sightline_status sightline_world_save_bound(sightline_world *world,
                                            const sightline_save_options *options, size_t *bound)
{
    SL_TRY(check_save(world, options));
    SL_REQUIRE_POINTER(bound);
    uint64_t bytes = MAX_FIXED_BYTES + (uint64_t)options->attachment_size +
                     sl_map_bound(world->options.map, options->omit_map) + sl_edits_bound(world) +
                     sl_actors_bound(world) + sl_team_commands_bound(world) +
                     sl_team_knowledge_bound(world) + sl_wire_ids_bound(world) +
                     (world->matrix ? sl_matrix_export_bound(world->matrix) : 0);
    *bound = bytes < SIZE_MAX ? (size_t)bytes : SIZE_MAX;
    return SIGHTLINE_OK;
}

/* Writes all that comes before the wire ids. */
static void write_sections(sl_writer *out, const sightline_world *world,
                           const sightline_save_options *options, const sl_matrix *matrix)
{
    sl_put_bytes(out, MAGIC, sizeof MAGIC);
    sl_put_word(out, SL_SAVE_FORMAT, FORMAT_SIZE);
    sl_put_number(out, options->attachment_size);
    sl_put_bytes(out, options->attachment, options->attachment_size);
    write_rules(out, &world->options);
    sl_save_map(out, world->options.map, options->omit_map);
    sl_put_number(out, world->frame);
    sl_put_number(out, sl_world_has_format_1_rules(world));
    sl_save_edits(out, world);
    sl_save_actors(out, world);
    sl_save_team_commands(out, world);
    sl_save_team_knowledge(out, world);
    write_matrix(out, world, matrix);
}

static void write_checksum(sl_writer *out)
{
    bool fits = out->size <= out->capacity && CHECKSUM_SIZE <= out->capacity - out->size;
    sl_put_word(out, fits ? sl_checksum(out->bytes, out->size) : 0, CHECKSUM_SIZE);
}

void sl_save_snapshot(sl_writer *out, const sightline_world *world, bool with_matrix)
{
    SL_ASSERT(out->size == 0);
    sightline_save_options options = sightline_save_defaults();
    write_sections(out, world, &options, with_matrix ? world->matrix : NULL);
    sl_put_number(out, 0); /* The list of teams with wire ids is empty. */
    write_checksum(out);
}

sightline_status sightline_world_save_with(sightline_world *world,
                                           const sightline_save_options *options, void *buffer,
                                           size_t capacity, size_t *size)
{
    SL_DEFAULT_FLOAT_ENV(host_env);
    SL_TRY(check_save(world, options));
    SL_REQUIRE_POINTER(size);
    SL_REQUIRE_ARRAY(buffer, capacity);
    if (sl_world_has_commands(world)) {
        return SL_FAIL(SIGHTLINE_ERROR_STATE,
                       "commands are queued, and a save would lose them: step or refresh first");
    }
    sl_writer out = {buffer, capacity, 0};
    write_sections(&out, world, options, world->matrix);
    SL_TRY(sl_save_wire_ids(&out, world));
    write_checksum(&out);
    *size = out.size;
    return *size <= capacity ? SIGHTLINE_OK
                             : SL_FAIL(SIGHTLINE_ERROR_BUFFER,
                                       "capacity is %zu, and the save needs %zu", capacity, *size);
}

sightline_status sightline_world_save(sightline_world *world, const void *attachment,
                                      size_t attachment_size, void *buffer, size_t capacity,
                                      size_t *size)
{
    sightline_save_options options = sightline_save_defaults();
    options.attachment = attachment;
    options.attachment_size = attachment_size;
    return sightline_world_save_with(world, &options, buffer, capacity, size);
}

typedef struct envelope {
    uint32_t format;
    const void *attachment;
    size_t attachment_size;
    sl_reader body; /* This reads the bytes between the attachment and the checksum. */
} envelope;

static sightline_status open_envelope(const void *save, size_t size, envelope *opened)
{
    SL_REQUIRE_ARRAY(save, size);
    if (size < sizeof MAGIC + FORMAT_SIZE + CHECKSUM_SIZE ||
        memcmp(save, MAGIC, sizeof MAGIC) != 0) {
        return SL_FAIL(SIGHTLINE_ERROR_DAMAGED, "the bytes are not a save, or are cut short");
    }
    const uint8_t *checksum = (const uint8_t *)save + size - CHECKSUM_SIZE;
    sl_reader *in = &opened->body;
    *in = (sl_reader){(const uint8_t *)save + sizeof MAGIC, checksum, false};
    opened->format = (uint32_t)sl_read_word(in, FORMAT_SIZE);
    if (opened->format > SL_SAVE_FORMAT) {
        return SL_FAIL(SIGHTLINE_ERROR_VERSION,
                       "the save has format %u, and this release reads up to %d", opened->format,
                       SL_SAVE_FORMAT);
    }
    if (opened->format == 0 || sl_load_64(checksum) != sl_checksum(save, size - CHECKSUM_SIZE)) {
        return SL_FAIL(SIGHTLINE_ERROR_DAMAGED,
                       "the save is cut short or corrupt: its checksum is wrong");
    }
    opened->attachment_size = sl_read_count(in, 1);
    opened->attachment = sl_read_bytes(in, opened->attachment_size);
    return sl_reader_status(in);
}

sightline_status sightline_save_attachment(const void *save, size_t size, const void **attachment,
                                           size_t *attachment_size)
{
    envelope opened;
    SL_REQUIRE_POINTER(attachment);
    SL_REQUIRE_POINTER(attachment_size);
    SL_TRY(open_envelope(save, size, &opened));
    *attachment = opened.attachment;
    *attachment_size = opened.attachment_size;
    return SIGHTLINE_OK;
}

/* Creates an empty world with the saved rules and map. */
static sightline_status create_world(sl_reader *in, uint32_t format,
                                     sightline_world_options *options, sightline_world **world)
{
    sightline_map *created_map = NULL;
    SL_TRY_IN(read_rules(in, format, options), "the save's rules");
    SL_TRY_IN(sl_load_map(in, format, options, &created_map), "the save's map");
    options->map = created_map ? created_map : options->map;
    sightline_status status = sightline_world_create(options, world);
    sightline_map_release(created_map);
    return status;
}

static sightline_status load_sections(sl_reader *in, uint32_t format, sightline_world *world)
{
    world->frame = sl_read_number(in, SL_LAST_FRAME);
    /* In this place, format 1 has a count of steps and refreshes that nothing needs. */
    bool has_format_1_rules = sl_read_number(in, format > 1 ? 1 : UINT64_MAX) != 0;
    sl_world_set_format_1_rules(world, format == 1 || has_format_1_rules);
    SL_TRY_IN(sl_load_edits(in, world), "the save's edits");
    SL_TRY_IN(sl_load_actors(in, format, world), "the save's actors");
    SL_TRY_IN(sl_load_team_commands(in, format, world), "the save's teams and holds");
    /* The refresh computes what is not saved: footprints, counters and visibility. */
    SL_TRY(sl_world_rebuild(world));
    SL_TRY_IN(sl_load_team_knowledge(in, format, world), "the save's explored cells and ghosts");
    SL_TRY_IN(read_matrix(in, format, world), "the save's matrix");
    SL_TRY_IN(sl_load_wire_ids(in, format, world), "the save's wire ids");
    sl_world_rehash(world);
    sl_reader_require(in, sl_reader_left(in) == 0);
    return sl_reader_status(in);
}

sightline_status sightline_world_load(const void *save, size_t size,
                                      const sightline_world_options *options,
                                      sightline_world **world)
{
    SL_DEFAULT_FLOAT_ENV(host_env);
    SL_REQUIRE_POINTER(world);
    *world = NULL;
    sightline_world_options chosen = sightline_world_defaults(0, 0);
    if (options) {
        SL_TRY(sl_options_check(options, sizeof *options, "world"));
        chosen = *options;
    }
    envelope opened;
    sightline_world *loaded = NULL;
    SL_TRY(open_envelope(save, size, &opened));
    SL_TRY(create_world(&opened.body, opened.format, &chosen, &loaded));
    sightline_status status = load_sections(&opened.body, opened.format, loaded);
    if (status != SIGHTLINE_OK) {
        sightline_world_destroy(loaded);
        return status;
    }
    if (loaded->timeline == 0) {
        loaded->timeline = (uint32_t)(sl_world_draw_number(loaded) % UINT32_MAX) + 1;
    }
    *world = loaded;
    return SIGHTLINE_OK;
}
