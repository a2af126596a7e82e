/* Counts instructions by single steps, which needs no performance counter and so works in a virtual machine:
 * while the CPU's trap flag is set, each instruction is followed by a SIGTRAP. */
#include "instructions.h"

#include "inputs.h"

#include <math.h>

#if defined(__x86_64__) && defined(__linux__)
#include <signal.h>
#include <sys/syscall.h>

#define TRAP_FLAG 0x100
#define OPCODE_ESCAPE 0x0f
#define OPCODE_RDTSC 0x31
#define OPCODE_SYSCALL 0x05
#define COUNTS_BETWEEN_READINGS 32
#define WARM_UP_ROUNDS ((size_t)64)
#define TRIES 3

static volatile struct {
    double steps;
    const uint8_t *next_instruction;
    bool is_reading_counter;
    uint64_t counter;
} stepping;

static void count_step(int signal, siginfo_t *info, void *context)
{
    (void)signal, (void)info;
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    const uint8_t *next = (const uint8_t *)registers[REG_RIP]; /* NOLINT(performance-no-int-to-ptr) */
    stepping.steps += next != stepping.next_instruction;       /* a `rep` traps at each repetition */
    stepping.next_instruction = next;

    /* Steps are slow, and a recorder may take another path after a long gap. So it is shown short ones. */
    if (stepping.is_reading_counter) {
        stepping.counter += COUNTS_BETWEEN_READINGS;
        registers[REG_RAX] = (greg_t)(stepping.counter & UINT32_MAX);
        registers[REG_RDX] = (greg_t)(stepping.counter >> 32);
    }
    stepping.is_reading_counter = next[0] == OPCODE_ESCAPE && next[1] == OPCODE_RDTSC;

    /* A step with SIGTRAP blocked would end the process, so this try is given up. */
    if (next[0] == OPCODE_ESCAPE && next[1] == OPCODE_SYSCALL && registers[REG_RAX] == SYS_rt_sigprocmask) {
        registers[REG_EFL] &= ~TRAP_FLAG;
        stepping.steps = NAN;
    }
}

/* The compiler may keep data in the 128 bytes below the stack pointer. */
#define CHANGE_FLAGS(operation, mask)                                                                        \
    __asm__ __volatile__("lea -128(%%rsp), %%rsp; pushfq; " operation " %0, (%%rsp); popfq;"                 \
                         "lea 128(%%rsp), %%rsp"                                                             \
                         :                                                                                   \
                         : "i"(mask)                                                                         \
                         : "cc", "memory")

/* The least of a few tries leaves out a rare slow call. Never inlined, so its own steps are always the same.
 */
__attribute__((noinline)) static double least_steps(bench_workload_function *run, void *state, size_t rounds)
{
    double least = NAN;
    for (int i = 0; i < TRIES; i++) {
        stepping.steps = 0;
        CHANGE_FLAGS("orq", TRAP_FLAG);
        run(state, rounds, NULL);
        CHANGE_FLAGS("andq", ~TRAP_FLAG);
        least = fmin(least, stepping.steps);
    }
    return least > 0 ? least : NAN; /* an emulator may ignore the flag */
}

double count_instructions(const recording_case *of)
{
    void *state = of->recorder->open((WARM_UP_ROUNDS + (size_t)TRIES * (1 + 2)) * BENCH_ROUND_ROOM);
    of->run(state, WARM_UP_ROUNDS, NULL);

    struct sigaction before;
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = count_step, .sa_flags = SA_SIGINFO}, &before);
    stepping.counter = tprof_cpu_counter();
    /* The difference leaves out the way into the workload's loop, and out of it. */
    double once = least_steps(of->run, state, 1), twice = least_steps(of->run, state, 2);
    sigaction(SIGTRAP, &before, NULL);

    of->recorder->stop(state);
    of->recorder->close(state);
    bench_release_buffers();
    return (twice - once) / BENCH_ROUND;
}
#else
double count_instructions(const recording_case *of)
{
    (void)of;
    return NAN;
}
#endif
