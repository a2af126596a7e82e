#include "trial.h"

#include <err.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/resource.h>
#include <time.h>

bool bench_is_quick;
static const char *running_case = "setup";

void bench_fail(const char *format, ...)
{
    char complaint[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(complaint, sizeof complaint, format, arguments);
    va_end(arguments);
    errx(2, "%s: %s", running_case, complaint);
}

void bench_require(bool condition, const char *complaint)
{
    if (!condition)
        bench_fail("%s", complaint);
}

size_t bench_scaled(size_t amount)
{
    return bench_is_quick ? (amount + 99) / 100 : amount;
}

static double now_ns(bool counts_cpu_time)
{
    struct rusage children = {0};
    if (counts_cpu_time)
        getrusage(RUSAGE_CHILDREN, &children);
    struct timespec now;
    clock_gettime(counts_cpu_time ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_MONOTONIC, &now);
    return 1e9 * (double)(now.tv_sec + children.ru_utime.tv_sec + children.ru_stime.tv_sec) +
           1e3 * (double)(children.ru_utime.tv_usec + children.ru_stime.tv_usec) + (double)now.tv_nsec;
}

void bench_start(bench_trial *trial)
{
    trial->started = now_ns(trial->counts_cpu_time);
}

void bench_stop(bench_trial *trial, double units)
{
    bench_add(trial, now_ns(trial->counts_cpu_time) - trial->started, units);
}

void bench_add(bench_trial *trial, double ns, double units)
{
    trial->ns += ns;
    trial->units += units;
}

double bench_ns_per_unit(const bench_trial *trial)
{
    return trial->ns / trial->units;
}

void bench_figure(bench_trial *trial, const char *name, double value)
{
    bench_require(trial->figure_count < BENCH_MAX_FIGURES, "too many figures");
    trial->figure_names[trial->figure_count] = name;
    trial->figures[trial->figure_count++] = value;
}

bench_trial bench_run_trial(const bench_case *of)
{
    bench_trial trial = {.counts_cpu_time = of->counts_cpu_time};
    running_case = of->name;
    of->run(&trial, of->context);
    bench_require(trial.units > 0, "nothing was timed");
    return trial;
}
