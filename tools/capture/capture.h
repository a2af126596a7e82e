/* Reads files of any format as one capture, and hands its events to a command in batches.
 *
 *     capture whole = {.options = &options, .view = VIEW_ANALYSIS, .names = &names, .receive = take};
 *     int status = capture_read(&whole);
 *     ... print the result, which is that of the intact part if the status is not EXIT_FINE ...
 *     capture_free(&whole);
 *
 * Each thread's events come in order. Batches of different threads interleave as the input has them. */
#ifndef TOOLS_CAPTURE_CAPTURE_H
#define TOOLS_CAPTURE_CAPTURE_H

#include "zone_stack.h"

#define MAX_DEPTH 1000000
#define MAX_THREADS 100000000

/* A capture with more threads than this probably starts one for each job, and most of them have ended. */
#define USUAL_THREADS 1024

#define ALL_THREADS (-1)
#define NO_END UINT64_MAX

struct input;

typedef struct capture_options {
    char **files;
    size_t file_count;
    const struct input_format *format; /* NULL leaves it to `detect` */
    const struct input_format *(*detect)(struct input *in);
    long thread;                  /* or ALL_THREADS */
    const char *thread_name;      /* if not NULL, find_named_thread must choose `thread` */
    uint64_t start, end;          /* half-open, in nanoseconds */
    const char *argument_keys[8]; /* of the arguments that Chrome JSON's names are to have added */
    size_t argument_key_count;
    bool is_by_site; /* a zone's or span's `name` is from name_id_at; the capture must be given its `names` */
} capture_options;

static inline bool is_chosen_thread(const capture_options *options, size_t index)
{
    return options->thread == ALL_THREADS || (size_t)options->thread == index;
}

typedef enum capture_view {
    /* The events as the input has them. Those outside the time range are left out. */
    VIEW_STORED,
    /* Every start has its end and every end its start, to at most MAX_DEPTH. There is no EVENT_INFO
     * and no unnamed variable. Zones and spans that cross an edge of the time range are clipped to it. */
    VIEW_NESTED,
    /* The same, with the reserved zones of a stream turned into metadata events. */
    VIEW_ANALYSIS
} capture_view;

typedef struct capture_thread {
    unsigned index;         /* what --thread chooses: each file's threads follow those of the file before */
    uint64_t os_id;         /* as a foreign format gives it, or 0 */
    uint32_t stored_number; /* in its file, if that is of version 2 */
    uint8_t *name;          /* the latest, or NULL; kept in VIEW_NESTED and VIEW_ANALYSIS */
    size_t name_size;
    const char *process_name; /* or NULL */
    uint64_t stray_count;     /* ends, Infos and unnamed variables that those two views leave out */
    bool is_stopped;          /* its events stop inside a zone; known by the end */
    void *state;              /* the receiver's own */
    zone_stack open;          /* likewise, but the capture keeps its names and sites true, and frees it */

    /* Private. */
    uint64_t time;
    size_t depth;
    size_t reserved_depth; /* of the open reserved zone, or 0 */
    capture_event span;    /* what that zone stands for, if its kind says so */
    enum { BEFORE_RANGE, IN_RANGE, AFTER_RANGE } place;
    zone_stack before_range; /* the zones open at its start */
    size_t depth_in_range;
} capture_thread;

/* An ID that only counts the threads, from 0 or from 1, says no more than the index does. */
static inline bool has_own_id(const capture_thread *thread)
{
    return thread->os_id != 0 && thread->os_id - thread->index > 1;
}

/* Whether a writer should put out what it holds of a thread with so many zones open, and free that. */
static inline bool may_have_ended(const capture_thread *thread, uint64_t depth)
{
    return thread->index >= USUAL_THREADS && depth == 0;
}

typedef struct capture capture;
typedef void capture_receiver(capture *whole, capture_thread *thread, const capture_event *events,
                              size_t count);

struct capture {
    const capture_options *options;
    capture_view view;
    bool reads_all_threads; /* whichever one the options choose */
    capture_receiver *receive;
    void *context; /* the receiver's own */

    /* May be NULL. It may read a lone file in its own way, with read_halves, and returns whether it did. */
    bool (*read_faster)(capture *whole, struct input *in, const struct input_format *format);

    /* A table of the caller's, empty or used by other captures, keeps every number for good. NULL is replaced
     * by one of the capture's own, whose memory is bounded: its numbers may change between batches. */
    name_table *names;

    /* Known by the first batch. */
    bool has_many_threads;             /* there are several, or may yet be, and --thread chose none */
    bool is_live;                      /* the input is a pipe, which a running program may be writing */
    const struct input_format *format; /* of the file being read */
    struct {
        uint64_t wall_start_ns, monotonic_start_ns, process_id; /* 0 unless the first file says */
        const char *process_name;                               /* or NULL */
    } recording;
    double
        zone_cost; /* the nanoseconds that recording one zone took; 0 unless all files say about the same */

    /* Known by the end. */
    uint64_t time_step;      /* the nanoseconds in a step of the coarsest file's clock */
    size_t other_cost_count; /* the files that give a cost other than `zone_cost` */
    bool is_unfinished;      /* a file lacks the end that its format has */
    uint64_t span_count;     /* at any time; not counted in VIEW_STORED */
    bool measures_waits;     /* if not, the lack of an EVENT_WAIT says nothing */
    struct {
        bool is_known; /* the latest dump mark in the time range, unless in VIEW_STORED */
        bool is_death; /* by a signal or the like */
        unsigned thread;
        uint64_t time;
        size_t cause_size;
        char cause[80];
    } dump;

    /* By index. An entry is NULL if there is no such thread, or --thread chose another. */
    capture_thread **threads;
    size_t thread_count;
    uint64_t event_count; /* read so far, in any thread and at any time */

    /* Private. */
    size_t thread_capacity;
    uint64_t dropped[DROPPED_REASONS]; /* in the file being read */
    name_table process_names;
    name_table own_names;
    size_t own_names_limit;
    name_table sites;     /* each is the bytes of a name_site */
    uint32_t *site_names; /* if `is_by_site`: by site, from the first */
    size_t site_name_capacity;
    struct {
        enum { WHOLE_FILE, FIRST_HALF, SECOND_HALF } kind;
        uint64_t middle; /* an offset */
        bool is_before;  /* the events being sent come before the second half */
    } part;
    bool lacks_end; /* the file being read */
    bool is_stopped;
    int status;
};

/* Faults are reported on standard error. Returns the exit status that they call for. */
int capture_read(capture *whole);

/* thread_name.c: reads the files once to find the one thread that has the options' `thread_name`, if they
 * have that. Standard input is moved to a scratch file. */
void find_named_thread(capture_options *options);

/* Ends the command, for a --thread that chose none. */
_Noreturn void refuse_absent_thread(const capture_options *options);

/* For a receiver that has met a limit or needs no more: no further batch comes, not even ends. */
void capture_stop(capture *whole, int status);

/* Sites are numbered from 1 to this, and equal ones have one number. */
static inline size_t capture_site_count(const capture *whole)
{
    return whole->sites.count;
}

static inline name_site capture_site_of(const capture *whole, uint32_t site)
{
    name_site found;
    memcpy(&found, name_of(&whole->sites, site - 1).bytes, sizeof found);
    return found;
}

void capture_free(capture *whole);

#endif
