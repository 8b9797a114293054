/* A save of the command, with its right checksum, is loaded as by --load. What then goes on from it
 * uses the ids and names that the seeds have. */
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

static void go_on(playback_options options, const char *text, const uint8_t *save, size_t size)
{
    options.stream = stream_of(text, strlen(text));
    options.load = "fuzzed.save";
    options.load_stream = stream_of(save, size);
    play_briefly(&options);
    (void)fclose(options.stream);
    (void)fclose(options.load_stream);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char head_of_trace[] = "sightline run\0\1\1";
    uint8_t *save = sealed_copy_of(data, size);
    playback_options options = frugal_options();
    bool of_trace = memmem(save, size, head_of_trace, sizeof head_of_trace - 1) != NULL;
    *(of_trace ? &options.trace.path : &options.scenario) = "rest";
    go_on(options, of_trace ? TRACE : SCENARIO, save, size);
    free(save);
    return 0;
}
