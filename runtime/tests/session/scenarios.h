/* Small programs that put a session through something. The tests beside them run them and read the result. */
#ifndef TPROF_TESTS_SCENARIOS_H
#define TPROF_TESTS_SCENARIOS_H

#include <pthread.h>
#include <tprof/tprof.h>

TPROF_BEGIN_DECLS

typedef struct scenario {
    const char *name;
    void (*run)(void);
} scenario;

/* Each is ended by one with no name. The last three are for POSIX. */
extern const scenario call_scenarios[], thread_scenarios[], flight_scenarios[], plugin_scenarios[];
extern const scenario process_scenarios[], signal_scenarios[], coroutine_scenarios[];

/* The program's own path, and the words that follow the scenario's name. */
extern const char *own_path;
extern char **arguments;

#define CHECK(condition) ((condition) ? (void)0 : check_failed(__FILE__, __LINE__, #condition))
__attribute__((noreturn)) void check_failed(const char *file, int line, const char *condition);

/* Starts a session, to TPROF_OUTPUT if the options have no path. */
void start_with(tprof_session_options options);

/* Prints the result as two numbers on standard error. */
void stop_and_report(void);

/* Zones named 0, 1, 2 and so on, padded to many lengths. */
void record_numbered(unsigned count);

/* A clock that counts milliseconds, and moves only when it is told to. */
tprof_clock set_clock(void);
void set_clock_to(uint64_t ms);
void pass_ms(uint64_t ms);

pthread_t spawn(void *(*run)(void *), void *argument);
void run_on_thread(void *(*run)(void *), void *argument);

/* Runs this program with a scenario, and waits for it to succeed. */
void run_helper(const char *name);

void say(const char *line);
void wait_for_input(void);

TPROF_END_DECLS

#endif
