"""What the library asks of the C library: which functions, which of them in a signal handler, and what
happens when each fails."""

import errno
import os
import re
import signal
import subprocess
from collections import defaultdict
from pathlib import Path

import pytest

from runtime.tests.session.scenarios import LOST, Capture, native_only

pytestmark = native_only


def failing(result, error, names):
    return {name: (result, error) for name in names.split()}


# How each reports a failure: its result, and errno.
MAY_FAIL = {
    **failing(-1, errno.ENOMEM, "mmap64 munmap madvise poll pselect sigaltstack"),
    **failing(-1, errno.EIO, """open64 read write close ftruncate64 lseek64 fstat64 stat64 lstat64 rename
        unlink"""),
    **failing(-1, errno.EPERM, """fcntl64 clock_gettime clock_getres sched_getaffinity sched_get_priority_max
        sched_get_priority_min sem_init sem_post sem_clockwait sigaction"""),
    **failing(0, errno.ENOMEM, "getcwd realpath"),
    **failing(errno.EAGAIN, 0, """pthread_atfork pthread_create pthread_key_create pthread_setspecific
        pthread_setaffinity_np pthread_setschedparam"""),
}
# Given what the library gives them. The last four are not the session's: they serve validation on threads,
# and tprof_site_new.
CANNOT_FAIL = """getpid getppid memchr memcmp memcpy memmove memset pthread_getspecific pthread_join
    pthread_key_delete pthread_self pthread_setcancelstate pthread_sigmask raise secure_getenv sigaddset
    sigdelset sigemptyset sigfillset sigismember signal sigpending snprintf strcmp strerror strlen strncmp
    strchr strspn strstr strtol vsnprintf program_invocation_short_name dl_iterate_phdr getauxval
    malloc calloc free sysconf""".split()
# From the list in POSIX.1-2024, System Interfaces, 2.4.3.
SAFE_IN_A_HANDLER = """clock_gettime close fcntl fstat ftruncate getpid lseek lstat memchr memcmp memcpy
    memmove memset open poll pselect pthread_self pthread_setcancelstate pthread_sigmask raise rename sem_post
    sigaction sigaddset sigdelset sigemptyset sigfillset sigismember signal sigpending stat strchr strcmp
    strlen strncmp strspn unlink write""".split()
COMPILERS_OWN = re.compile(r"_GLOBAL_OFFSET_TABLE_|__(cpu_|errno_|tls_get_|tsan_|stack_chk_|aarch64_)")


def output_of(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


def symbols(file, *options):
    return set(re.findall(r"^\w+$", output_of("nm", "--format=just-symbols", *options, file), re.M))


def outside_symbols(file):
    needed = symbols(file, "--undefined-only") - symbols(file, "--defined-only")
    return {name for name in needed if not COMPILERS_OWN.match(name)}


def plain(name):
    """Without the marks of large files, of a newer standard, or of _FORTIFY_SOURCE."""
    return re.sub(r"^__(isoc\d+_)?|(64|_chk)$", "", name)


def test_it_calls_only_these_and_so_never_writes_the_environment(build):
    known = set(map(plain, [*MAY_FAIL, *CANNOT_FAIL]))
    assert set(map(plain, outside_symbols(build / "libtprof.a"))) <= known


def test_what_runs_in_a_signal_handler_is_safe_there(build, tmp_path):
    output_of("cc", "-O0", "-ffunction-sections", "-DTPROF_IMPLEMENTATION", "-xc", "-c", "-olibrary.o",
              build / "single/tprof.h", cwd=tmp_path)
    uses = defaultdict(set)
    for section in output_of("objdump", "-r", tmp_path / "library.o").split("RECORDS FOR [.text.")[1:]:
        name, relocations = section.split("RELOCATION")[0].split("]", 1)
        uses[name] = set(re.findall(r"R_\w+ +(?:\.text\.)?(\w+)", relocations))

    def reached(*roots):
        seen, waiting = set(), list(roots)
        assert set(roots) <= set(uses)
        while waiting:
            seen.add(name := waiting.pop())
            waiting += uses[name] - seen - {"tprof_join_session"}  # a handler's thread has joined already
        return set(map(plain, seen & outside))

    outside = outside_symbols(tmp_path / "library.o")
    calls = [f"{call}_{where}" for call in "begin next begin_scope end end_scope record copy".split()
             for where in ["in_session", "at_offset"]]
    called_by_pointer = ["dump_at_death", "read_monotonic_clock", "read_clock_of_session", *calls]
    assert {"write", "rename"} <= reached("on_deadly_signal", *called_by_pointer) <= set(SAFE_IN_A_HANDLER)
    assert "strerror" in reached("tprof_session_start")


@pytest.fixture(scope="module")
def program(build, root, tmp_path_factory):
    """The workload, with a copy of the library whose calls pass through its should_fail."""
    folder = tmp_path_factory.mktemp("failing")
    output_of("objcopy", *(f"--redefine-sym={name}=failing_{name}" for name in MAY_FAIL),
              build / "libtprof.a", folder / "library.a")
    (folder / "wrappers.c").write_text("int should_fail(const char *name, int error);\n" + "".join(
        f'long real_{name}(long, long, long, long, long, long) __asm__("{name}");\n'
        f"long failing_{name}(long a, long b, long c, long d, long e, long f)\n"
        f'{{ return should_fail("{name}", {error}) ? {result} : real_{name}(a, b, c, d, e, f); }}\n'
        for name, (result, error) in MAY_FAIL.items()))
    output_of("cc", f"-I{root}/refcodec/include", Path(__file__).parent / "programs/failing_calls.c",
              "wrappers.c", "library.a", "-pthread", "-oprogram", cwd=folder)
    return folder / "program"


def survives(tprof, program, folder, settings, failure):
    """Runs the workload with one failure, and returns whether it came about."""
    folder.mkdir()
    (folder / "out").write_bytes(b"older")
    ending = signal.SIGTERM if list(settings) == ["TPROF_FLIGHT_MIB"] else 0
    result = subprocess.run([program, str(int(ending))], cwd=folder, capture_output=True, timeout=60,
                            env={"TPROF_OUTPUT": "out", "FAIL": failure, **settings})
    errors = result.stderr.decode()
    assert result.returncode == -ending and "worked\n" in errors, errors

    assert b"older" in [path.read_bytes() for path in folder.iterdir()]
    is_mute = failure.startswith(("write", "poll")) and failure.endswith("+")  # messages need these too
    if result.stdout and "cannot write to -" not in errors and not is_mute:  # a pipe cannot be cut back
        (folder / "piped").write_bytes(result.stdout)
    captures = [Capture(tprof, path) for path in folder.iterdir() if path.read_bytes() not in (b"", b"older")]
    is_whole = any(capture.is_whole and capture.names.count("work") == 600 for capture in captures)
    is_noted = any(capture.dropped(LOST) for capture in captures)
    is_told = re.search("^tprof: (?!what was in|.* is taken)", errors, re.M)
    assert is_whole or is_noted or is_told or is_mute, errors
    return "failed\n" in errors


# Each of these is called without end, for the same few purposes.
ENOUGH_TURNS = {"clock_gettime": 3, "pselect": 3, "sem_clockwait": 3}
SETTINGS = [{}, {"TPROF_OUTPUT": "-"}, {"TPROF_FLIGHT_MIB": "1"},
            {"TPROF_OUTPUT": "new", "TPROF_FLIGHT_MIB": "1", "TPROF_SLOW_FRAME_MS": "1000"}]


@pytest.mark.parametrize("name", MAY_FAIL)
def test_each_call_fails_in_turn_and_costs_only_events(tprof, program, tmp_path, name):
    for index, settings in enumerate(SETTINGS):
        for lasting in ("", "+"):
            for turn in range(1, ENOUGH_TURNS.get(name, 1000) + 1):
                failure = f"{name}:{turn}{lasting}"
                print(failure, settings)
                if not survives(tprof, program, tmp_path / f"{index}-{failure}", settings, failure):
                    break
    assert len(os.listdir(tmp_path)) > 2 * len(SETTINGS) or name in ("pselect", "lseek64"), "it never failed"
