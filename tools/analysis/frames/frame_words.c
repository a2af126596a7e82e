#include "frame_words.h"

#include <inttypes.h>

/* Of a frame: less slack is not told, and a thread that works for less is idle. */
enum { TRIFLE_DIVISOR = 50 };

void describe_choice(output *out, const frame_choice *choice)
{
    static const char *const sources[] = {"the zones", "the spans", "the times between the marks",
                                          "the times between frame boundaries", "nothing"};
    output_text(out, sources[choice->source]);
    if (choice->source < FRAMES_BOUNDARIES && (choice->rule.pattern != NULL || choice->rule.level == 0))
        output_format(out, " '%s'", choice->rule.pattern != NULL ? choice->rule.pattern : DEFAULT_FRAME_NAME);
    if (choice->rule.level != 0)
        output_format(out, " at level %zu", choice->rule.level);
}

void describe_thread(output *out, const capture *whole, unsigned thread)
{
    const capture_thread *known = whole->threads[thread];
    output_format(out, known->name_size > 0 ? "thread %u (" : "thread %u", thread);
    output_bytes(out, known->name, known->name_size);
    output_text(out, known->name_size > 0 ? ")" : "");
}

void describe_dump(output *out, const capture *whole)
{
    output_text(out, "Dumped because of ");
    output_bytes(out, whole->dump.cause, whole->dump.cause_size);
    output_text(out, ", on ");
    describe_thread(out, whole, whole->dump.thread);
    output_format(out, ", at %s", format_time(whole->dump.time).text);
}

void describe_name(output *out, const frame_analysis *frames, uint32_t name)
{
    name_text text = name_label(frames->whole->names, name);
    output_bytes(out, text.bytes, text.size);
    output_text(out, text.size == 0 ? "(unnamed)" : "");
}

void describe_cost_name(output *out, const frame_analysis *frames, const frame *in, uint32_t name)
{
    if (name != NO_NAME) {
        describe_name(out, frames, name);
    } else if (frame_window(in).is_zone) {
        describe_name(out, frames, in->name);
        output_text(out, " itself, outside its zones");
    } else {
        output_text(out, "code that has no zone");
    }
}

void describe_frame_times(output *out, frame_analysis *frames)
{
    uint64_t count = frames->durations.count;
    output_format(out, "%" PRIu64 " frame%s: median %s, p90 %s, p99 %s, max %s", count, plural(count),
                  format_duration(frames_percentile(frames, 50)).text,
                  format_duration(frames_percentile(frames, 90)).text,
                  format_duration(frames_percentile(frames, 99)).text, format_duration(frames->max).text);
}

void describe_length(output *out, const frame *one)
{
    output_format(out, "took %s%s", one->flags != 0 ? "at least " : "", format_duration(one->duration).text);
    if (one->slack > one->duration / TRIFLE_DIVISOR)
        output_format(out, " and was busy for %s", format_duration(busy_time(one)).text);
    if (one->typical > 0)
        output_format(out, ", %.1f x the median around it", (double)busy_time(one) / (double)one->typical);
    if (one->is_missed)
        output_text(out, ", and missed the budget");
    if (one->flags != 0)
        output_text(out, one->flags & EVENT_UNFINISHED ? " (unfinished)" : " (clipped)");
}

static void describe_spread(output *out, const frame_analysis *frames, const name_growth *grown)
{
    output_text(out, "; spread over the zones inside it, most in ");
    describe_name(out, frames, grown->child);
}

static void describe_calls(output *out, const frame_analysis *frames, const name_growth *grown,
                           const char *other_frame)
{
    const call_costs *now = &grown->now;
    if (grown->kind == GROWTH_NEW)
        output_format(out, "; %s has none", other_frame);
    else if (grown->kind == GROWTH_MORE_CALLS)
        output_format(out, "; %" PRIu64 " calls, where %s has %" PRIu64, now->calls, other_frame,
                      grown->typical.calls);
    else if (excess(now->self, grown->typical.self) < (uint64_t)grown->growth / 2)
        describe_spread(out, frames, grown);
    else if (now->calls > 1 && grown->kind == GROWTH_SLOWER_CALLS)
        output_format(out, "; spread over its %" PRIu64 " calls", now->calls);
    else if (now->calls > 1)
        output_format(out, "; one call of %s among %" PRIu64, format_duration(now->longest).text, now->calls);
}

void describe_culprit(output *out, const frame_analysis *frames, const frame *one,
                      const frame_explanation *found, const char *other_frame)
{
    const name_growth *grown = &found->culprit;
    if (found->cause.kind == CAUSE_RECORDER) {
        output_format(out, "the recorder, whose output was too slow, held the thread up for %s",
                      format_duration(one->recorded_wait).text);
        return;
    }
    if (found->cause.kind == CAUSE_SCHEDULER)
        output_format(out, "the thread was not running for %s, mostly during ",
                      format_duration(found->off_cpu).text);
    describe_cost_name(out, frames, one, grown->name);
    if (found->cause.kind == CAUSE_SCHEDULER)
        return;
    if (grown->parent != NO_NAME) {
        output_text(out, ", in ");
        describe_name(out, frames, grown->parent);
    }
    output_format(out, ", +%s", format_duration((uint64_t)grown->growth).text);
    /* A typical frame may have the same job, and not wait for it. */
    bool is_elsewhere = ran_elsewhere(&grown->now, one);
    if (grown->name != NO_NAME && found->typical != NULL && !(is_elsewhere && grown->kind == GROWTH_NEW))
        describe_calls(out, frames, grown, other_frame);
    if (is_elsewhere) {
        output_text(out, grown->now.calls > 1 ? "; the longest ran on " : "; it ran on ");
        describe_thread(out, frames->whole, grown->now.thread);
        output_text(out, " while the frame waited in ");
        describe_cost_name(out, frames, one, grown->now.waited_in);
    } else if (found->cause.kind == CAUSE_BLOCKED) {
        output_text(out, is_wait(frames, grown->name) ? "; no other thread's work ended the wait"
                                                      : "; the thread was blocked or asleep there");
    }
}

/* Adds up each thread's work, under the name with the most. Idle threads come last. */
static other_work *work_by_thread(frame_analysis *frames, const frame *one, size_t *count)
{
    size_t name_count;
    other_work *work = frame_other_work(frames, one, &name_count);
    name_table places = {0};
    other_work *threads = allocate(name_count, sizeof *threads);
    for (size_t i = 0; i < name_count; i++) {
        const other_work *part = &work[i];
        other_work *sum = &threads[name_id_unpadded(&places, &part->thread, sizeof part->thread)];
        bool is_work = part->name != NO_NAME && !is_wait(frames, part->name);
        sum->thread = part->thread;
        sum->name = sum->self == 0 ? part->name : sum->name;
        sum->self += is_work ? part->self : 0;
    }
    *count = places.count;
    sort_other_work(threads, *count);
    name_table_free(&places);
    free(work);
    return threads;
}

void describe_other_threads(output *out, frame_analysis *frames, const frame *one, size_t most)
{
    size_t count, working = 0;
    other_work *threads = work_by_thread(frames, one, &count);
    while (working < count && threads[working].self > busy_time(one) / TRIFLE_DIVISOR)
        working++;
    for (size_t i = 0; i < working && i < most; i++) {
        output_text(out, i > 0 ? "; " : "");
        describe_thread(out, frames->whole, threads[i].thread);
        output_format(out, " worked for %s, most in ", format_duration(threads[i].self).text);
        describe_name(out, frames, threads[i].name);
    }
    if (working > most)
        output_format(out, "; %zu more worked for less", working - most);
    for (size_t i = working; i < count && i < working + most; i++) {
        output_text(out, i == working ? (i > 0 ? "; " : "") : i + 1 < count ? ", " : " and ");
        describe_thread(out, frames->whole, threads[i].thread);
    }
    if (count > working + most)
        output_format(out, " and %zu more", count - working - most);
    output_text(out, count == working ? "" : count == working + 1 ? " was idle" : " were idle");
    free(threads);
}
