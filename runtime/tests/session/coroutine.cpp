#include "scenarios.h"

#include <coroutine>
#include <string>
#include <utility>

namespace
{

struct job {
    struct promise_type {
        job get_return_object()
        {
            return {std::coroutine_handle<promise_type>::from_promise(*this)};
        }
        std::suspend_always initial_suspend()
        {
            return {};
        }
        std::suspend_never final_suspend() noexcept
        {
            return {};
        }
        void return_void()
        {
        }
        void unhandled_exception()
        {
        }
    };
    std::coroutine_handle<promise_type> handle;
};

job load()
{
    TPROF_SPAN(tprof_thread(), std::string("a span with a temporary name").c_str());
    TPROF_ZONE(tprof_thread(), "held");
    co_await std::suspend_always();
}

void *resume_in_a_zone(void *suspended)
{
    TPROF_ZONE(tprof_thread(), "worker");
    pass_ms(1);
    static_cast<job *>(suspended)->handle.resume();
    pass_ms(1);
    return nullptr;
}

/* The first thread has gone by the time that the second resumes it. */
void move_a_coroutine()
{
    tprof_session_options options = {};
    options.clock = set_clock();
    start_with(options);
    job loading = load();
    run_on_thread(resume_in_a_zone, &loading);
    run_on_thread(resume_in_a_zone, &loading);
    tprof_scoped_span first(tprof_thread(), "moved");
    tprof_scoped_span second(std::move(first));
    for (const char *last : {"a", "b"})
        const tprof_scoped_span named_at_length(tprof_thread(), (std::string(300, 'x') + last).c_str());
}

} // namespace

extern "C" const scenario coroutine_scenarios[] = {{"coroutine", move_a_coroutine}, {nullptr, nullptr}};
