"""A signal at each instruction of a zone, for each way that a call can find its thread."""

import re
import subprocess
from pathlib import Path

import pytest

from runtime.tests.session.scenarios import LOST, native_only

CLOCK = Path("/sys/devices/system/clocksource/clocksource0/current_clocksource")
pytestmark = [native_only, pytest.mark.skipif(not CLOCK.exists() or CLOCK.read_text() != "tsc\n",
                                              reason="it steps through the fast path of x86-64")]

LINKED = "int interrupt_everywhere(int); int main(int argc, char **v) { return interrupt_everywhere(argc); }"
LOADING = """
#include <dlfcn.h>
int main(int argc, char **v)
{
    return ((int (*)(int))dlsym(dlopen("%s", RTLD_NOW), "interrupt_everywhere"))(argc);
}
"""
WAYS = ["archive", "shared", "plugin"]


@pytest.fixture(scope="module")
def programs(build, root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("interrupted")
    source, archive = Path(__file__).parent / "programs/interrupted.c", build / "libtprof.a"
    for name, main, *rest in [
            ("archive", LINKED, source, archive),
            ("shared", LINKED, source, f"-L{build}/shared", "-ltprof", f"-Wl,-rpath,{build}/shared"),
            ("plugin.so", "", source, archive, "-shared", "-fPIC"),
            ("plugin", LOADING % (folder / "plugin.so"), "-ldl")]:
        subprocess.run(["cc", "-O2", f"-I{root}/refcodec/include", "-o", folder / name, "-xc", "-", "-xnone",
                        *rest, "-pthread"], input=main, text=True, check=True)
    return folder


def steps_of(scenarios, programs, way, *arguments):
    scenarios.programs, scenarios.program = programs, way
    return int(re.search(r"^steps (\d+)$", scenarios.run(*arguments), re.M).group(1))


@pytest.mark.parametrize("way", WAYS)
def test_every_event_is_recorded_or_counted(scenarios, programs, way):
    steps = steps_of(scenarios, programs, way)
    capture = scenarios.capture()
    assert capture.names.count("interrupted") == 2 * (steps + 1) and capture.all_zones_end
    assert 0 < capture.dropped(LOST) == 2 * (steps - capture.names.count("handler")) < 2 * steps


@pytest.mark.parametrize("way", WAYS)
def test_the_handler_may_join_a_new_session(scenarios, programs, way):
    assert steps_of(scenarios, programs, way, "restarts") > 40


def test_a_library_that_is_loaded_with_the_program_takes_the_short_way(scenarios, programs):
    archive, shared, plugin = (steps_of(scenarios, programs, way) for way in WAYS)
    assert archive == shared < plugin
