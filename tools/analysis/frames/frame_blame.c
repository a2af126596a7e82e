/* Blame goes top down, as a person reads a timeline: into the call that grew most, and on while one call
 * inside it holds most of that growth. */
#include "frames.h"

#include <math.h>

/* If the growths and falls inside a zone come to more than this many times its own, work has moved there. */
#define MOVED_FACTOR 1.5

enum {
    TRIFLE_DIVISOR = 50,   /* of a frame's busy time */
    REAL_WORK_DIVISOR = 10 /* of the time lost: less extra work than this comes of the interruption itself */
};

static int64_t difference(uint64_t now, uint64_t typical)
{
    return (int64_t)(now - typical);
}

static int64_t self_growth(const path_node *node)
{
    return difference(node->of[NOW].self, node->of[TYPICAL].self);
}

static int64_t total_growth(const path_node *node)
{
    return difference(node->of[NOW].total, node->of[TYPICAL].total);
}

static void add_sample(frame_analysis *frames, path_side side, const frame_sample *sample)
{
    frame_paths *paths = &frames->paths;
    size_t count = sample->count;
    for (size_t i = 0; i < count; i++)
        paths_add_frame(paths, side, sample->frames[i],
                        frames->threads[sample->frames[i]->thread].pacing_wait);
    for (size_t path = 0; path < paths->count && count > 1; path++) {
        call_costs *costs = &paths->nodes[path].of[side];
        costs->calls = (costs->calls + count / 2) / count;
        costs->self /= count;
        costs->longest = costs->calls > 0 ? lesser(costs->longest, costs->self / costs->calls) : 0;
    }
}

static uint32_t find_culprit(frame_paths *paths)
{
    path_node *nodes = paths->nodes;
    for (uint32_t path = ROOT_PATH + 1; path < paths->count; path++) {
        uint32_t *most_grown = &nodes[nodes[path].parent].most_grown;
        if (*most_grown == NO_PATH || total_growth(&nodes[path]) > total_growth(&nodes[*most_grown]))
            *most_grown = path;
    }
    uint32_t path = ROOT_PATH;
    for (int64_t least = 0; nodes[path].most_grown != NO_PATH; path = nodes[path].most_grown) {
        int64_t growth = total_growth(&nodes[nodes[path].most_grown]);
        if (growth <= least || growth < self_growth(&nodes[path]))
            break;
        least = path == ROOT_PATH ? growth / 2 : least;
    }
    return path;
}

/* Of the path's own time, or of that with the zones inside it. */
static name_growth growth_of(const frame_paths *paths, uint32_t path, bool is_own_time)
{
    const path_node *node = &paths->nodes[path];
    name_growth grown = {path,
                         node->name,
                         path != ROOT_PATH ? paths->nodes[node->parent].name : NO_NAME,
                         node->most_grown != NO_PATH ? paths->nodes[node->most_grown].name : NO_NAME,
                         node->of[NOW],
                         node->of[TYPICAL],
                         .kind = GROWTH_SLOWER_CALLS};
    call_costs *now = &grown.now, *typical = &grown.typical;
    if (is_own_time) {
        now->total = now->self;
        typical->total = typical->self;
    }
    grown.growth = difference(now->total, typical->total);
    if (typical->calls == 0 && typical->total == 0)
        grown.kind = GROWTH_NEW;
    else if (difference(now->longest, typical->longest) >= grown.growth - grown.growth / 2)
        grown.kind = GROWTH_ONE_CALL;
    else if (2 * (double)excess(now->calls, typical->calls) * (double)typical->total >=
             (double)grown.growth * (double)typical->calls)
        grown.kind = GROWTH_MORE_CALLS;
    return grown;
}

typedef struct sample_means {
    uint64_t off_cpu, recorded_wait;
} sample_means;

static sample_means means_of(const frame_sample *sample, uint64_t elsewhere)
{
    sample_means sums = {0};
    for (size_t i = 0; i < sample->count; i++) {
        sums.off_cpu += excess(sample->frames[i]->wait, sample->frames[i]->slack) / sample->count;
        sums.recorded_wait += sample->frames[i]->recorded_wait / sample->count;
    }
    sums.off_cpu = excess(sums.off_cpu, elsewhere / greater(sample->count, 1));
    return sums;
}

/* Time off the CPU is the cause only if it is most of what was lost, and the rest is less work than a whole
 * typical frame's. A thread that works long on a busy machine is off the CPU for much of that time too. */
static cause_kind kind_of_cause(const frame_analysis *frames, const frame_explanation *found,
                                bool is_elsewhere, sample_means now, sample_means typical)
{
    uint64_t lost = found->lost > 0 ? (uint64_t)found->lost : 0,
             off_cpu = excess(now.off_cpu, typical.off_cpu);
    uint64_t usual_work = frames->paths.nodes[ROOT_PATH].of[TYPICAL].total;
    bool is_session = frames->whole->zone_cost > 0; /* whose only recorded waits are its own stalls */
    if (lost > 0 && is_session && excess(now.recorded_wait, typical.recorded_wait) > lost / 2)
        return CAUSE_RECORDER;
    if (found->culprit.growth <= 0)
        return CAUSE_UNKNOWN;
    bool is_waiting = is_wait(frames, found->culprit.name);
    if (lost == 0 || is_elsewhere || off_cpu <= lost / 2 ||
        (!is_waiting && excess(lost, off_cpu) > greater(usual_work, lost / REAL_WORK_DIVISOR)))
        return is_waiting ? CAUSE_BLOCKED : CAUSE_WORK;
    const tally_list *zones = &frames->intake.evidence.named[FRAMES_ZONES];
    bool is_rare = found->culprit.kind == GROWTH_NEW && found->culprit.name < zones->count &&
                   zones->by_name[found->culprit.name].calls < frame_total(frames) / 2;
    return is_rare || off_cpu > LONGEST_STALL ? CAUSE_BLOCKED : CAUSE_SCHEDULER;
}

frame_explanation explain_difference(frame_analysis *frames, const frame_sample *now,
                                     const frame_sample *typical)
{
    frame_paths *paths = &frames->paths;
    paths_clear(paths);
    add_sample(frames, NOW, now);
    add_sample(frames, TYPICAL, typical);
    paths_sum(paths);
    uint32_t path = find_culprit(paths);
    const path_node *node = &paths->nodes[path];
    frame_explanation found = {.typical = typical->count > 0 ? typical->frames[0] : NULL,
                               .lost = total_growth(&paths->nodes[ROOT_PATH]),
                               .culprit = growth_of(paths, path, path == ROOT_PATH)};
    sample_means means = means_of(now, paths->elsewhere[NOW]);
    found.off_cpu = means.off_cpu;
    found.cause =
        (frame_cause){node->name, kind_of_cause(frames, &found, ran_elsewhere(&node->of[NOW], now->frames[0]),
                                                means, means_of(typical, paths->elsewhere[TYPICAL]))};
    return found;
}

frame_explanation explain_frame(frame_analysis *frames, const frame *one)
{
    const frame *typical = typical_frame(&frames->threads[one->thread], one);
    return explain_difference(frames, &(frame_sample){{one}, 1}, &(frame_sample){{typical}, typical != NULL});
}

static int by_growth(const void *left, const void *right)
{
    const name_growth *a = left, *b = right;
    if (a->growth != b->growth)
        return COMPARE(b->growth, a->growth);
    return COMPARE(a->path, b->path);
}

typedef struct path_parts {
    double movement; /* the growths and the falls inside it */
    bool is_split;
} path_parts;

/* The zones on the way to the culprit are split into their parts, and so is any whose parts do not cancel. */
static path_parts *split_paths(const frame_paths *paths, uint32_t culprit)
{
    const path_node *nodes = paths->nodes;
    path_parts *parts = allocate(paths->count, sizeof *parts);
    for (size_t path = paths->count; path-- > ROOT_PATH + 1;) {
        parts[path].movement += fabs((double)self_growth(&nodes[path]));
        parts[path].is_split = path != culprit && parts[path].movement <=
                                                      MOVED_FACTOR * fabs((double)total_growth(&nodes[path]));
        parts[nodes[path].parent].movement += fabs((double)total_growth(&nodes[path]));
    }
    for (uint32_t path = culprit; path != ROOT_PATH; path = nodes[path].parent)
        parts[nodes[path].parent].is_split = true;
    parts[ROOT_PATH].is_split = true;
    return parts;
}

const name_growth *explain_names(frame_analysis *frames, const frame_explanation *found, size_t *count)
{
    const frame_paths *paths = &frames->paths;
    size_t first = *count = found->culprit.growth > 0;
    uint32_t culprit = first > 0 ? found->culprit.path : ROOT_PATH;
    path_parts *parts = split_paths(paths, culprit);
    RESERVE(frames->growths, frames->growth_capacity, paths->count + 1);
    frames->growths[0] = found->culprit;
    for (uint32_t path = 0; path < paths->count; path++) {
        bool is_row = path == ROOT_PATH || parts[paths->nodes[path].parent].is_split;
        parts[path].is_split &= is_row;
        if (is_row && (path != culprit || first == 0)) {
            frames->growths[*count] = growth_of(paths, path, parts[path].is_split);
            *count += frames->growths[*count].growth != 0;
        }
    }
    free(parts);
    SORT(frames->growths + first, *count - first, by_growth);
    return frames->growths;
}

const name_growth *explain_notable_names(frame_analysis *frames, const frame *one,
                                         const frame_explanation *found, size_t most, size_t *count,
                                         int64_t *rest)
{
    size_t all, grown = found->culprit.growth > 0, shrunk = 0;
    explain_names(frames, found, &all);
    name_growth *names = frames->growths;
    int64_t trifle = (int64_t)(busy_time(one) / TRIFLE_DIVISOR);
    while (grown + shrunk < lesser(all, most)) {
        int64_t growth = names[grown].growth, fall = -names[all - 1 - shrunk].growth;
        if (growth <= trifle && fall <= trifle)
            break;
        *(growth >= fall ? &grown : &shrunk) += 1;
    }
    memmove(names + grown, names + all - shrunk, shrunk * sizeof *names);
    *count = grown + shrunk;
    *rest = found->lost;
    for (size_t i = 0; i < *count; i++)
        *rest -= names[i].growth;
    return names;
}
