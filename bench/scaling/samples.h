/* One shape of capture at one size, in each form that some job reads. */
#ifndef BENCH_SCALING_SAMPLES_H
#define BENCH_SCALING_SAMPLES_H

#include "bench/reading/inputs.h"

typedef enum form { NATIVE, VERSION2, LISTING, CHROME, UTRACE, EASY_PROFILER, CSV, FORM_COUNT } form;

typedef struct sample {
    workload stream;  /* of each thread */
    unsigned threads; /* more than one make the native form a framing */
    input_file files[FORM_COUNT];
} sample;

/* Writes the file on first use. Its events are counted as in the native form. */
input_file *sample_file(sample *of, form wanted);

/* Gives back the memory and the files. They are made again if they are asked for. */
void sample_release(sample *of);

#endif
