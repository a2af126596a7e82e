#include "frames.h"

#include <inttypes.h>
#include <math.h>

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

static void put_name(output *out, const frame_analysis *frames, uint32_t name)
{
    name_text text = name_label(frames->names, name);
    output_bytes(out, text.bytes, text.size);
    output_text(out, text.size == 0 ? "(unnamed)" : "");
}

/* A name in a frame's costs or its cause: "ai", or "frame itself, outside its zones". */
static void describe_cost_name(output *out, const frame_analysis *frames, const frame *in, uint32_t name)
{
    if (name != NO_NAME) {
        put_name(out, frames, name);
    } else if (frame_window(in).is_zone) {
        put_name(out, frames, in->name);
        output_text(out, " itself, outside its zones");
    } else {
        output_text(out, "time outside any zone");
    }
}

/* Names the thread only where several have frames. */
static void put_frame(output *out, const frame_analysis *frames, const frame *one)
{
    output_format(out, "frame %" PRIu32, one->number);
    if (frames->threads[one->thread].count < frames->durations.count + frames->cut_count)
        output_format(out, " of thread %" PRIu32, one->thread);
}

static void put_growth(output *out, const frame_analysis *frames, const frame *in, const name_growth *grown,
                       const char *other_frame)
{
    const name_cost *now = &grown->now;
    describe_cost_name(out, frames, in, now->name);
    if (now->name != NO_NAME && now->parent != NO_NAME) {
        output_text(out, ", in ");
        put_name(out, frames, now->parent);
    }
    output_format(out, ", +%s", format_duration(grown->growth).text);
    if (now->name == NO_NAME)
        return;
    if (grown->kind == GROWTH_NEW)
        output_format(out, "; %s has none", other_frame);
    else if (grown->kind == GROWTH_MORE_CALLS)
        output_format(out, "; %" PRIu64 " calls, where %s has %" PRIu64, now->calls, other_frame,
                      grown->typical.calls);
    else if (now->calls > 1 && grown->kind == GROWTH_SLOWER_CALLS)
        output_format(out, "; spread over its %" PRIu64 " calls", now->calls);
    else if (now->calls > 1)
        output_format(out, "; one call of %s among %" PRIu64, format_duration(now->longest).text, now->calls);
    if (now->thread != in->thread && (grown->kind == GROWTH_ONE_CALL || now->calls == 1))
        output_format(out, "; on thread %" PRIu32, now->thread);
    else if (now->own == 0)
        output_text(out, "; on other threads");
}

void describe_culprit(output *out, const frame_analysis *frames, const frame *slow,
                      const frame_explanation *found)
{
    if (found->is_not_running)
        output_format(out,
                      "the thread was not running for %s, and used at most %s of CPU. The time shows in ",
                      format_duration(slow->wait).text, format_duration(slow->duration - slow->wait).text);
    put_growth(out, frames, slow, found->grown, "a typical frame");
}

void describe_spike_group(output *out, const frame_analysis *frames, const spike_group *group)
{
    output_format(out, "%" PRIu64 " spike%s from ", group->count, plural(group->count));
    if (group->cause.is_not_running)
        output_text(out,
                    group->cause.name != NO_NAME ? "the thread not running, in " : "the thread not running");
    if (!group->cause.is_not_running || group->cause.name != NO_NAME)
        describe_cost_name(out, frames, group->worst, group->cause.name);
    output_format(out, ": %s lost, %s ", format_duration(group->lost).text,
                  group->count > 1 ? "most in" : "in");
    put_frame(out, frames, group->worst);
}

static void put_factor(output *out, uint64_t before, uint64_t after)
{
    double factor = (double)after / (double)before;
    if (factor >= 3)
        output_format(out, "%.1f times slower", factor);
    else
        output_format(out, "%.0f%% %s", 100 * fabs(factor - 1), after > before ? "slower" : "shorter");
}

void describe_change(output *out, const frame_analysis *frames, const lasting_change *change)
{
    bool is_slower = change->after > change->before;
    output_text(out, change->is_gradual ? "Frames gradually get " : "Frames are ");
    put_factor(out, change->before, change->after);
    output_text(out, " from near ");
    put_frame(out, frames, change->at);
    output_format(out, " (the median goes from %s to %s)", format_duration(change->before).text,
                  format_duration(change->after).text);
    if (is_slower && !change->is_gradual && change->at_last > change->after + change->after / 20) {
        output_text(out, ", and later ");
        put_factor(out, change->before, change->at_last);
    }
    if (change->is_not_running)
        output_text(out, ". The difference is time in which the thread was not running");
    if (change->why.growth == 0)
        return;
    output_text(out, is_slower ? ". Culprit: " : ". Until then: ");
    put_growth(out, frames, change->at, &change->why, is_slower ? "an earlier frame" : "a later frame");
}
