#include "frame_paths.h"

enum {
    LONGEST_CHAIN = 4,     /* of threads that wait for each other */
    TRIFLE_DIVISOR = 1000, /* of a frame: shorter waits are not followed */
    UNNAMED_DIVISOR = 50,  /* likewise, for stretches outside the waits */
    NEAR_DIVISOR = 2,      /* of a wait: work that stopped earlier than this before its end did not end it */
    PROMPT_DIVISOR = 20,   /* likewise: work that stopped later plainly did */
    MOST_KEPT_PAIRS = 1 << 18
};

/* The parent of the nodes that pool a name. */
#define POOLED (NO_PATH - 1)

/* A thread that goes on working may only have been busy with its own affairs. */
#define WEIGHT_IF_STILL_WORKING 0.75

static uint32_t add_node(frame_paths *paths, uint32_t parent, uint32_t name, uint32_t key)
{
    EXTEND(paths->places, paths->place_count, paths->place_capacity, key + (size_t)1);
    APPEND(paths->nodes, paths->count, paths->capacity,
           (path_node){name, parent, .most_grown = NO_PATH, .pair = key});
    return paths->places[key] = (uint32_t)paths->count - 1;
}

TPROF_INLINE uint32_t node_of(frame_paths *paths, uint32_t parent, uint32_t name)
{
    uint32_t key = pair_id(&paths->pairs, parent < POOLED ? paths->nodes[parent].pair : parent, name);
    uint32_t place = key < paths->place_count ? paths->places[key] : NO_PATH;
    return place < paths->count && paths->nodes[place].pair == key ? place
                                                                   : add_node(paths, parent, name, key);
}

void paths_clear(frame_paths *paths)
{
    if (paths->place_count > MOST_KEPT_PAIRS) {
        pair_table_free(&paths->pairs);
        paths->place_count = 0;
    }
    paths->count = paths->elsewhere[NOW] = paths->elsewhere[TYPICAL] = 0;
    node_of(paths, NO_PATH, NO_NAME);
}

/* ---- Whose work ended a wait ---- */

typedef struct thread_work {
    unsigned thread;
    uint64_t time, stop; /* its work in the wait, as far as the last zone that ended there */
    uint32_t name;       /* of that zone */
    bool goes_on;
} thread_work;

static thread_work work_during(frame_paths *paths, unsigned thread, const log_window *wait)
{
    thread_work work = {thread, .stop = wait->start};
    log_reader reader = log_open(paths->log, thread, wait);
    uint64_t time = wait->start, worked = 0;
    size_t depth = 0;
    for (capture_event event; log_read(&reader, &event); time = event.time, paths->log->work++) {
        worked += work.goes_on ? event.time - time : 0;
        depth += (size_t)depth_step(&event);
        if (event.kind == EVENT_ZONE_END && work.goes_on)
            work = (thread_work){thread, worked, event.time, event.name, false};
        work.goes_on = depth > 0 && !paths->is_wait[reader.running + 1];
    }
    return work;
}

/* The most work that stopped near the wait's end, on a thread outside the chain. Its time is 0 if none did.
 */
static thread_work work_ending(frame_paths *paths, const unsigned *chain, size_t length,
                               const log_window *wait)
{
    thread_work most = {0};
    double most_score = 0;
    for (unsigned thread = 0;
         (thread = zone_log_next_thread(paths->log, thread, wait, false)) < paths->log->thread_count;
         thread++) {
        bool is_excluded = paths->apart != NULL && paths->apart[thread].count > 0;
        for (size_t i = 0; i < length; i++)
            is_excluded |= chain[i] == thread;
        if (is_excluded)
            continue;
        thread_work work = work_during(paths, thread, wait);
        double score = (double)work.time * (work.goes_on ? WEIGHT_IF_STILL_WORKING : 1);
        if (score > most_score && wait->end - work.stop <= (wait->end - wait->start) / NEAR_DIVISOR) {
            most = work;
            most_score = score;
        }
    }
    return most;
}

bool is_ended_by_work(frame_paths *paths, unsigned thread, uint64_t start, uint64_t end, uint32_t own_name)
{
    thread_work work = work_ending(paths, &thread, 1, &(log_window){.start = start, .end = end});
    return work.time > (end - start) / 2 && end - work.stop <= (end - start) / PROMPT_DIVISOR &&
           !work.goes_on && work.name != own_name;
}

/* ---- Sharing out the time ---- */

typedef struct open_call {
    uint64_t self;
    uint32_t path;
    uint32_t inner_path;  /* where the calls inside it go, and the work that it waits for */
    uint32_t inner_waits; /* open directly inside a wait, of which they are just a part */
    bool is_wait, has_children;
} open_call;

/* The frame's thread, and those that it is waiting for in turn. */
typedef struct wait_chain {
    path_side side;
    unsigned threads[LONGEST_CHAIN];
    size_t length;
    uint32_t pacing_wait, waited_in;
    uint64_t slack_left;
    uint64_t least_wait, least_unnamed, least_in_leaf; /* the stretches that are followed */
} wait_chain;

static void add_calls(frame_paths *paths, wait_chain *chain, const log_window *window, uint32_t root);

/* Returns how much of the wait went to other threads. */
static uint64_t follow(frame_paths *paths, wait_chain chain, const open_call *call, log_window wait)
{
    if (wait.end - wait.start <= chain.least_wait || chain.length == LONGEST_CHAIN)
        return 0;
    thread_work work = work_ending(paths, chain.threads, chain.length, &wait);
    if (work.time == 0)
        return 0;
    uint64_t before = paths->elsewhere[chain.side];
    chain.waited_in = chain.length == 1 ? paths->nodes[call->path].name : chain.waited_in;
    chain.threads[chain.length++] = work.thread;
    chain.slack_left = 0;
    wait.end = work.stop;
    add_calls(paths, &chain, &wait, call->inner_path);
    return paths->elsewhere[chain.side] - before;
}

/* Returns how much of a stretch is slack, or goes to other threads. */
static uint64_t time_given_away(frame_paths *paths, wait_chain *chain, open_call call, uint64_t start,
                                uint64_t end)
{
    uint32_t name = paths->nodes[call.path].name;
    if (!call.is_wait && (chain->length > 1 || (!call.has_children && end - start <= chain->least_in_leaf) ||
                          !is_ended_by_work(paths, chain->threads[0], start, end, name)))
        return 0;
    uint64_t slack = call.is_wait && name == chain->pacing_wait ? lesser(end - start, chain->slack_left) : 0;
    chain->slack_left -= slack;
    return slack + follow(paths, *chain, &call, (log_window){.start = start + slack, .end = end});
}

TPROF_INLINE void spend(frame_paths *paths, wait_chain *chain, open_call *call, uint64_t start, uint64_t end)
{
    if (TPROF_UNLIKELY(call->is_wait || end - start > chain->least_unnamed))
        start += time_given_away(paths, chain, *call, start, end);
    call->self += end - start;
}

TPROF_INLINE open_call open_path(frame_paths *paths, uint32_t parent, uint32_t name)
{
    uint32_t path = name != NO_NAME ? node_of(paths, parent, name) : parent;
    bool is_wait = paths->is_wait[name + 1];
    return (open_call){0, path, is_wait ? parent : path, 0, is_wait, false};
}

TPROF_INLINE void close_call(frame_paths *paths, const wait_chain *chain, const open_call *call)
{
    call_costs *costs = &paths->nodes[call->path].of[chain->side];
    costs->calls++;
    add_to(&costs->self, call->self);
    if (chain->length > 1)
        add_to(&paths->elsewhere[chain->side], call->self);
    if (call->self >= costs->longest) {
        costs->longest = call->self;
        costs->thread = chain->threads[chain->length - 1];
        costs->waited_in = chain->waited_in;
    }
}

/* A thread that is waited for has only its calls added: between them, it is waiting too. */
static void add_calls(frame_paths *paths, wait_chain *chain, const log_window *window, uint32_t root)
{
    log_reader reader = log_open(paths->log, chain->threads[chain->length - 1], window);
    open_call call = chain->length > 1 ? (open_call){.path = root, .is_wait = true}
                                       : open_path(paths, root, window->is_zone ? NO_NAME : reader.around);
    call.inner_path = root;
    size_t floor = paths->depth;
    uint64_t time = window->start;
    for (capture_event event; log_read(&reader, &event); paths->log->work++) {
        if (event.kind == EVENT_ZONE_START) {
            if (call.is_wait && paths->is_wait[event.name + 1] && event.name != chain->pacing_wait) {
                call.inner_waits++;
                continue;
            }
            call.has_children = true;
            spend(paths, chain, &call, time, event.time);
            APPEND(paths->calls, paths->depth, paths->call_capacity, call);
            call = open_path(paths, call.inner_path, event.name);
            time = event.time;
        } else if (event.kind == EVENT_ZONE_END && call.inner_waits > 0) {
            call.inner_waits--;
        } else if (event.kind == EVENT_ZONE_END) {
            spend(paths, chain, &call, time, event.time);
            close_call(paths, chain, &call);
            call = paths->calls[--paths->depth];
            time = event.time;
        } else if (event.kind == EVENT_SPAN && paths->counts_spans) {
            close_call(paths, chain,
                       &(open_call){event.value.as_uint, .path = node_of(paths, root, event.name)});
        }
    }
    spend(paths, chain, &call, time, window->end);
    for (; paths->depth > floor; call = paths->calls[--paths->depth])
        close_call(paths, chain, &call);
    if (chain->length == 1 && call.self > 0)
        close_call(paths, chain, &call);
}

/* A zone with no others inside is most likely work, and may end with another thread's by chance. */
void paths_add_frame(frame_paths *paths, path_side side, const frame *one, uint32_t pacing_wait)
{
    wait_chain chain = {side,
                        {one->thread},
                        1,
                        pacing_wait,
                        NO_NAME,
                        one->slack,
                        .least_wait = busy_time(one) / TRIFLE_DIVISOR,
                        .least_unnamed = busy_time(one) / UNNAMED_DIVISOR,
                        .least_in_leaf = one->typical};
    log_window window = frame_window(one);
    add_calls(paths, &chain, &window, ROOT_PATH);
}

void paths_add_window(frame_paths *paths, unsigned thread, const log_window *window)
{
    add_calls(paths, &(wait_chain){NOW, {thread}, 1, NO_NAME, NO_NAME, 0, UINT64_MAX, UINT64_MAX, UINT64_MAX},
              window, ROOT_PATH);
}

void paths_sum(frame_paths *paths)
{
    for (size_t path = paths->count; path-- > 0;)
        for (path_side side = 0; side < SIDES; side++) {
            path_node *node = &paths->nodes[path];
            add_to(&node->of[side].total, node->of[side].self);
            if (path != ROOT_PATH)
                add_to(&paths->nodes[node->parent].of[side].total, node->of[side].total);
        }
}

path_node *paths_pool_by_name(frame_paths *paths)
{
    size_t first = paths->count;
    for (size_t path = 0; path < first; path++) {
        uint32_t pooled = node_of(paths, POOLED, paths->nodes[path].name);
        call_costs *sum = &paths->nodes[pooled].of[NOW], *part = &paths->nodes[path].of[NOW];
        sum->calls += part->calls;
        add_to(&sum->self, part->self);
        add_to(&sum->total, part->total);
        sum->longest = greater(sum->longest, part->longest);
    }
    return paths->nodes + first;
}

void paths_free(frame_paths *paths)
{
    pair_table_free(&paths->pairs);
    free(paths->nodes);
    free(paths->places);
    free(paths->calls);
}
