"""Programs that are built in unusual ways."""

import shutil
import subprocess

import pytest

from runtime.tests.session.scenarios import LEFT_OPEN, native_only

pytestmark = native_only

HOOKS = """
#include <tprof/tprof.h>
#ifdef __cplusplus
#define HOOK extern "C" __attribute__((no_instrument_function))
#else
#define HOOK __attribute__((no_instrument_function))
#endif
HOOK void __cyg_profile_func_enter(void *function, void *from) { TPROF_BEGIN(tprof_thread(), "call"); }
HOOK void __cyg_profile_func_exit(void *function, void *from) { TPROF_END(tprof_thread()); }
int main(void)
{
    TPROF_ZONE(tprof_thread(), "zone");
#ifdef __cplusplus
    TPROF_SPAN(tprof_thread(), "span");
#endif
}
"""

THREADS = """
#include <tprof/tprof.h>
#include <pthread.h>
static void *leave_open(void *unused) { TPROF_BEGIN(tprof_thread(), "left open"); return unused; }
int main(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, leave_open, NULL);
    pthread_join(thread, NULL);
    TPROF_MARK(tprof_thread(), "later");
}
"""


@pytest.fixture
def compile_program(build, scenarios, tmp_path_factory):
    """Builds it with the single header, and makes it the program that `scenarios` runs."""
    folder = tmp_path_factory.mktemp("program")
    (folder / "tprof").mkdir()
    shutil.copy(build / "single/tprof.h", folder / "tprof")
    scenarios.programs, scenarios.program = folder, "a.out"

    def run(source, compiler, *options):
        (folder / "main.c").write_text(source)
        return subprocess.run([compiler, "-I.", "main.c", *options, "-pthread"], cwd=folder, text=True,
                              capture_output=True)

    return run


@pytest.mark.parametrize("compiler", ["gcc", "clang", "g++", "clang++"])
def test_hooks_for_every_function_may_record(build, scenarios, compile_program, compiler):
    library = build / "libtprof.a" if "++" in compiler else "-DTPROF_IMPLEMENTATION"
    assert compile_program(HOOKS, compiler, "-finstrument-functions", library).returncode == 0
    assert scenarios.run() == ""
    names = scenarios.capture().names
    assert names[-2:] == ["zone", "call"] and (len(names) == 2 or compiler == "clang++")  # it hooks lambdas


@pytest.mark.parametrize("compiler", ["gcc", "clang", "g++"])
@pytest.mark.parametrize("body", ["if (n) goto out; ZONE out:;", "switch (n) { case 0:; ZONE default:; }"])
def test_a_jump_past_a_zone_does_not_compile(compile_program, compiler, body):
    def errors(zone):
        source = f"#include <tprof/tprof.h>\nvoid run(int n) {{ {body.replace('ZONE', zone)} }}"
        return compile_program(source, compiler, "-w", "-fsyntax-only").stderr

    assert "jump" in errors('TPROF_ZONE(tprof_thread(), "zone");')
    assert errors('{ TPROF_ZONE(tprof_thread(), "zone"); }') == ""


def test_a_thread_ends_its_zones_though_its_variables_are_freed_first(scenarios, compile_program):
    """As on macOS."""
    assert compile_program(THREADS, "clang", "-femulated-tls", "-DTPROF_IMPLEMENTATION").returncode == 0
    scenarios.run()
    capture = scenarios.capture()
    (zone,), (mark,) = capture.zones, capture.of_kind("mark")
    assert zone.start + zone.duration <= mark.time and capture.dropped(LEFT_OPEN) == 1
