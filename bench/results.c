#include "results.h"

#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_COLUMNS 16

static int compare_doubles(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static bench_spread spread_of(double *values, size_t count)
{
    if (count == 0)
        return (bench_spread){NAN, NAN, NAN};
    qsort(values, count, sizeof *values, compare_doubles);
    double median = (values[(count - 1) / 2] + values[count / 2]) / 2;
    return (bench_spread){values[count / 4], median, values[count - 1 - count / 4]};
}

bench_spread bench_time_of(const bench_result *result)
{
    double values[BENCH_MAX_TRIALS];
    for (size_t i = 0; i < result->trial_count; i++)
        values[i] = bench_ns_per_unit(&result->trials[i]);
    return spread_of(values, result->trial_count);
}

double bench_ratio_of(const bench_result *result, const bench_result *baseline)
{
    double values[BENCH_MAX_TRIALS];
    size_t count = result->trial_count < baseline->trial_count ? result->trial_count : baseline->trial_count;
    for (size_t i = 0; i < count; i++)
        values[i] = bench_ns_per_unit(&result->trials[i]) / bench_ns_per_unit(&baseline->trials[i]);
    return spread_of(values, count).median;
}

double bench_target_of(const bench_case *of)
{
    return of->min_speedup > 0 ? 1 / of->min_speedup : of->max_ratio;
}

/* NAN if the case has no such figure. */
static double figure_of(const bench_result *result, const char *name)
{
    double values[BENCH_MAX_TRIALS];
    size_t count = 0;
    for (size_t i = 0; i < result->trial_count; i++) {
        const bench_trial *trial = &result->trials[i];
        for (size_t j = 0; j < trial->figure_count; j++)
            if (strcmp(trial->figure_names[j], name) == 0)
                values[count++] = trial->figures[j];
    }
    return spread_of(values, count).median;
}

static size_t list_columns(const bench_result *results, size_t count, const char *columns[MAX_COLUMNS])
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; results[i].trial_count > 0 && j < results[i].trials->figure_count; j++) {
            const char *name = results[i].trials->figure_names[j];
            size_t place = 0;
            while (place < found && strcmp(columns[place], name) != 0)
                place++;
            bench_require(place < MAX_COLUMNS, "too many kinds of figure");
            columns[place] = name;
            found += place == found;
        }
    }
    return found;
}

static int width_of(const char *column)
{
    return strlen(column) < 9 ? 9 : (int)strlen(column);
}

static void print_comparison(const bench_result *result)
{
    const bench_case *of = result->of;
    double ratio = bench_ratio_of(result, result->baseline);
    if (of->min_speedup > 0)
        printf("  %.3f x the speed of %s; at least %g", 1 / ratio, of->baseline, of->min_speedup);
    else
        printf("  %.3f x %s", ratio, of->baseline);
    if (of->max_ratio > 0)
        printf("; at most %g", of->max_ratio);
    if (bench_target_of(of) > 0)
        printf(": %s", ratio <= bench_target_of(of) ? "met" : "MISSED");
}

static void print_row(const bench_result *result, const char *const *columns, size_t column_count)
{
    bench_spread time = bench_time_of(result);
    printf("%-30s %12.2f %-7s %5.1f%%", result->of->name, time.median, result->of->unit,
           100 * (time.upper_quartile - time.lower_quartile) / time.median);
    for (size_t i = 0; i < column_count; i++) {
        double figure = figure_of(result, columns[i]);
        if (isnan(figure))
            printf(" %*s", width_of(columns[i]), "-");
        else
            printf(" %*.*f", width_of(columns[i]), figure < 1000 ? 2 : 0, figure);
    }
    if (result->baseline)
        print_comparison(result);
    putchar('\n');
}

void bench_print_table(const char *title, const bench_result *results, size_t count)
{
    const char *columns[MAX_COLUMNS];
    size_t column_count = list_columns(results, count, columns);
    printf("%-30s %12s %-7s %6s", title, "median ns", "per", "spread");
    for (size_t i = 0; i < column_count; i++)
        printf(" %*s", width_of(columns[i]), columns[i]);
    puts("  ratio and target");
    for (size_t i = 0; i < count; i++)
        if (results[i].trial_count > 0)
            print_row(&results[i], columns, column_count);
}

static json_t *result_as_json(const bench_result *result)
{
    const bench_case *of = result->of;
    bench_spread time = bench_time_of(result);
    json_t *object = json_pack("{ss ss si sf sf sf}", "name", of->name, "unit", of->unit, "trials",
                               (int)result->trial_count, "median_ns", time.median, "lower_quartile_ns",
                               time.lower_quartile, "upper_quartile_ns", time.upper_quartile);
    for (size_t i = 0; i < result->trials->figure_count; i++) {
        const char *name = result->trials->figure_names[i];
        json_object_set_new(object, name, json_real(figure_of(result, name)));
    }
    if (!result->baseline)
        return object;
    double ratio = bench_ratio_of(result, result->baseline), target = bench_target_of(of);
    json_object_update_new(object, json_pack("{ss sf}", "baseline", of->baseline, "ratio", ratio));
    if (target > 0)
        json_object_update_new(object, json_pack("{sf sb}", "max_ratio", target, "met", ratio <= target));
    return object;
}

void bench_print_json(const char *title, const bench_result *results, size_t count)
{
    json_t *cases = json_array();
    for (size_t i = 0; i < count; i++)
        if (results[i].trial_count > 0)
            json_array_append_new(cases, result_as_json(&results[i]));
    json_t *report = json_pack("{ss so}", "benchmark", title, "cases", cases);
    json_dumpf(report, stdout, JSON_REAL_PRECISION(6));
    putchar('\n');
    json_decref(report);
}
