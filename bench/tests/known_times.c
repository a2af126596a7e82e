/* A benchmark whose trials report fixed times, so that the harness's arithmetic can be checked. */
#include "bench/measure.h"

static void take_ten(bench_trial *trial, void *context)
{
    (void)context;
    bench_add(trial, 1000, 100);
}

/* After the warm-up: 20, 30, 40, 50, 60 and so on. */
static void take_more_each_time(bench_trial *trial, void *context)
{
    double *ns = context;
    *ns += 10;
    bench_add(trial, *ns, 1);
    bench_figure(trial, "twice", 2 * bench_ns_per_unit(trial));
}

int main(int argc, char **argv)
{
    double ns = 0;
    const bench_case cases[] = {
        {.name = "base", .unit = "item", .run = take_ten},
        {"rising", "item", take_more_each_time, &ns, .baseline = "base", .max_ratio = 3},
        {"same", "item", take_ten, .baseline = "base", .min_speedup = 0.5, .max_trials = 2},
    };
    return bench_main(argc, argv, "known", cases, sizeof cases / sizeof *cases);
}
