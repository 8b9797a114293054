#include "recorder.h"

#include <inttypes.h>

/* Each frame is flushed, so the file holds the match up to a crash. A server whose disk may stall
 * would queue the bytes for another thread instead. */
static bool write_to_file(void *file, const void *bytes, size_t size)
{
    return fwrite(bytes, 1, size, file) == size && fflush(file) == 0;
}

static void close_file(recorder *self, const sightline_world *world, sightline_status status)
{
    if (status == SIGHTLINE_OK) {
        printf("recorded up to frame %" PRIu64 ", with the state hash %016" PRIx64 "\n",
               sightline_world_frame(world), sightline_world_hash(world));
    } else {
        printf("not recording: %s\n", sightline_last_error());
    }
    fclose(self->file);
    self->file = NULL;
}

void recorder_start(recorder *self, sightline_world *world, const char *path)
{
    if (path == NULL) {
        return;
    }
    char numbered[FILENAME_MAX];
    snprintf(numbered, sizeof numbered, "%s.%u", path, ++self->count);
    const char *name = self->count > 1 ? numbered : path;
    self->file = fopen(name, "wb");
    if (self->file == NULL) {
        perror(name);
        return;
    }
    sightline_recording_options options = sightline_recording_defaults(write_to_file, self->file);
    sightline_status status = sightline_recording_start(world, &options);
    if (status != SIGHTLINE_OK) {
        close_file(self, world, status);
    }
}

void recorder_check(recorder *self, sightline_world *world)
{
    if (self->file != NULL && sightline_recording_status(world) != SIGHTLINE_OK) {
        recorder_stop(self, world);
    }
}

void recorder_stop(recorder *self, sightline_world *world)
{
    if (self->file != NULL) {
        close_file(self, world, sightline_recording_stop(world, NULL, 0));
    }
}
