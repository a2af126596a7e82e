/* The section of the document with the frame times. */
#include "document.h"

void put_frames(document *data, report *page)
{
    frame_analysis *frames = &page->frames;
    frames_finish(frames);
    put_object(data, "frames");
    put_count(data, "count", frames->durations.count + frames->cut_count);
    put_count(data, "median", frames_percentile(frames, 50));
    put_count(data, "p99", frames_percentile(frames, 99));
    put_count(data, "spikeCount", frames->spike_count);
    end_object(data);
}
