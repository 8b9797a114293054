/* Fuzzes the command's own data in a save. The input gets a valid checksum and is loaded as --load
 * does. Play then continues with a fixed scenario or trace, which uses the ids and names of the
 * seed files. */
#include "fuzz/harness.h"

#include <stdlib.h>
#include <string.h>

static const char SCENARIO[] = "step\n"
                               "spawn 90 team=0 x=3 y=3 sight=40 ghost=1\n"
                               "source 1 sight team=0 follow=90 radius=2\n"
                               "walk 0..99 dx=1 dy=1 frames=2\n"
                               "step 2\n"
                               "set 1 detect=3 radar=0\n"
                               "remove 1\n"
                               "step\n";

static const char TRACE[] = "frame,id,team,x,y,sight,detect,event\n"
                            "100,new,red,3,3,40,2,\n"
                            "100,scout,green,4,4,,1,\n"
                            "101,new,,,,,,died\n"
                            "101,7,blue,9,9,,,\n"
                            "102,newer,0,1,1,40,,\n"
                            "102,newest,0,2,1,0,,\n";

static void resume_and_play(playback_options options, const char *text, const uint8_t *save,
                            size_t size)
{
    options.stream = stream_of(text, strlen(text));
    options.load = "fuzzed.save";
    options.load_stream = stream_of(save, size);
    play_first_frames(&options);
    (void)fclose(options.stream);
    (void)fclose(options.load_stream);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char trace_save_marker[] = "sightline run\0\1\1";
    uint8_t *save = copy_with_checksum(data, size);
    playback_options options = limited_options();
    bool is_trace_save =
        memmem(save, size, trace_save_marker, sizeof trace_save_marker - 1) != NULL;
    *(is_trace_save ? &options.trace.path : &options.scenario) = "rest";
    resume_and_play(options, is_trace_save ? TRACE : SCENARIO, save, size);
    free(save);
    return 0;
}
