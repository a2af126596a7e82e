/* Small programs that put a session through something. test_session.py runs them and reads the result. */
#ifndef TPROF_TESTS_SCENARIOS_H
#define TPROF_TESTS_SCENARIOS_H

#include <pthread.h>
#include <tprof/tprof.h>

typedef struct scenario {
    const char *name;
    void (*run)(void);
} scenario;

/* Each is ended by one with no name. */
extern const scenario thread_scenarios[], process_scenarios[], flight_scenarios[];

#define CHECK(condition) ((condition) ? (void)0 : check_failed(__FILE__, __LINE__, #condition))
_Noreturn void check_failed(const char *file, int line, const char *condition);

/* Starts a session, to TPROF_OUTPUT if the options have no path. */
void start_with(tprof_session_options options);

/* Prints the result as two numbers on standard error. */
void stop_and_report(void);

/* Zones named 0, 1, 2 and so on, padded to many lengths. */
void record_numbered(unsigned count);

pthread_t spawn(void *(*run)(void *), void *argument);
void wait_for_input(void);

#endif
