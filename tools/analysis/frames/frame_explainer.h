/* Why a frame took longer than those around it. */
#ifndef TOOLS_ANALYSIS_FRAMES_FRAME_EXPLAINER_H
#define TOOLS_ANALYSIS_FRAMES_FRAME_EXPLAINER_H

#include "frame_track.h"

/* A typical figure is the median of up to so many frames. */
enum { MOST_SAMPLES = 15 };

typedef struct frame_sample {
    const frame *frames[MOST_SAMPLES];
    size_t count;
} frame_sample;

/* Zero it, and call explainer_point_at before use and whenever the log or the frames have changed. */
typedef struct frame_explainer {
    const name_table *names;
    zone_log *log;
    frame_track *tracks;
    size_t track_count;

    /* Private. */
    bool parts_tracks;
    uint64_t work_limit;
    const frame *typical_of; /* the first of the frames that share `typical` */
    uint64_t typical_wait;
    cost_sheet now, typical;
    struct sampled_cost *sampled;
    name_growth *grown;
    size_t sampled_capacity, grown_capacity;
} frame_explainer;

void explainer_point_at(frame_explainer *explainer, const name_table *names, zone_log *log,
                        frame_track *tracks, size_t track_count);

/* False once explanations have read the log many times over, as masses of overlapping frames make them. */
bool can_explain(const frame_explainer *explainer);

/* The nearest whole frames that are no spikes. Neighbours share them. */
frame_sample frames_around(const frame_explainer *explainer, const frame *one);

/* The result of each lasts until the next call of either. The first is quickest on frames in their order. */
frame_explanation explain_frame(frame_explainer *explainer, const frame *one);
frame_explanation explain_difference(frame_explainer *explainer, const frame_sample *slower,
                                     const frame_sample *faster, uint64_t difference);

void explainer_free(frame_explainer *explainer);

#endif
