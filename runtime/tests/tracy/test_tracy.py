"""Programs that are written for Tracy, built with only tprof's compat folder on the include path."""

import collections
import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from refcodec.tests.test_strict_builds import DIALECTS, INCLUDE, ONE_FOR_EACH_COMPILER, compile_strictly

HERE = Path(__file__).parent
COMPAT = INCLUDE / "tprof/compat"
NOT_CONNECTED = 3

# Each event is its name, or `name=value`; a zone is `name(...)`, a mark is quoted, and a span is in brackets.
EXPECTED = {
    "from_c.c": """game step( "text" "step 0" step=7 shade( ) ) frame
        step( "text" "step 1" step=7 detail( "detailed" shade( ) ) ) frame
        double=0.5 float=1.5 int=-3 "sized" "literal" [audio] carried( bound( main chunk( think( ) ) ) )""",
    "from_cpp.cpp": """game game::Player::Update( game::Player::Update::lambda( ) )
        game::Player::operator<( ) Enemy::Update( )
        step( "load" step=7 inner( "2 left" ) load( load=0 "physics" ) ) frame
        step( "save" step=7 inner( "2 left" ) detail( "detailed" save( save=1 "physics" ) ) ) frame
        int=-3 float=1.5 double=0.5 "sized" "logged" "level 1" main( )""",
}
SPELLING = {
    "zone_start": "{name}(",
    "zone_end": ")",
    "mark": '"{name}"',
    "span": "[{name}]",
    "frame": "frame",
    "thread_name": "{name}",
}


def source_for(dialect):
    return "from_cpp.cpp" if "++" in dialect else "from_c.c"


def compile_for_tracy(dialect, folder, *arguments):
    spare_semicolons = ["-Wno-extra-semi-stmt"] * dialect.startswith("clang")
    compile_strictly(dialect, folder, f"-I{COMPAT}", *spare_semicolons, *arguments)


def record(folder, *arguments):
    """A session reports any loss, such as a stray end, on standard error."""
    environment = {**os.environ, "TPROF_OUTPUT": "-"}
    result = subprocess.run([folder / "a.out", *arguments], env=environment, capture_output=True)
    assert result.stderr == b""
    return result


def rows(tprof, capture, *command):
    return list(map(json.loads, tprof(*command, "--format=jsonl", "-", stdin=capture).stdout.splitlines()))


def spelled(events):
    kept = (event for event in events if event["kind"] not in ("wait", "heartbeat"))
    return " ".join(SPELLING.get(event["kind"], "{name}={value}").format(**event) for event in kept)


@pytest.mark.parametrize(
    "dialect, source",
    [(dialect, source_for(dialect)) for dialect in DIALECTS] + [("g++ -std=c++11 -w", "from_c.c")],
)
def test_a_program_records(build, tprof, tmp_path, dialect, source):
    compile_for_tracy(dialect, tmp_path, "-DTRACY_ENABLE", HERE / source, "-xnone", build / "libtprof.a")
    assert subprocess.run(tmp_path / "a.out").returncode == NOT_CONNECTED
    result = record(tmp_path)
    assert result.returncode == 0
    tprof("validate", "--strict", "-", stdin=result.stdout)
    assert spelled(rows(tprof, result.stdout, "dump")).split() == EXPECTED[source].split()
    step = next(row for row in rows(tprof, result.stdout, "stats") if row["name"] == "step")
    assert '"step"' in Path(step["file"]).read_text().splitlines()[step["line"] - 1]


@pytest.mark.parametrize("options", ["", "-DTRACY_ENABLE -DTPROF_DISABLE"])
@pytest.mark.parametrize("dialect", ONE_FOR_EACH_COMPILER)
def test_it_compiles_out_and_needs_no_library(tmp_path, dialect, options):
    compile_for_tracy(dialect, tmp_path, "-O0", *options.split(), HERE / source_for(dialect))
    result = record(tmp_path)
    assert (result.returncode, result.stdout) == (NOT_CONNECTED, b"")
    assert b"detailed" not in (tmp_path / "a.out").read_bytes()


@pytest.mark.parametrize("options", ["-DTRACY_ENABLE", "-DTRACY_ENABLE -DTPROF_DISABLE", ""])
def test_every_macro_compiles(tmp_path, options):
    """Each parameter's name is a variable of a fitting type. An alias takes the parameters of its target."""
    text = "".join(path.read_text() for path in COMPAT.glob("tracy/*")).replace("\\\n", "")
    macros = dict(reversed(re.findall(r"^#define ((?:Zone|Tracy|Frame|Lock)\w*)(.*)", text, re.M)))
    calls = []
    for name, rest in macros.items():
        while rest.strip() in macros:
            rest = macros[rest.strip()]
        parameters, takes_any = re.match(r"\((.*?)\)", rest), rest.endswith("SKIP")
        arguments = parameters[0].replace("...", '"%d", 1') if parameters else "(name)" * takes_any
        if arguments:
            zone = "TracyCZone(zone, 1)" if name.startswith("TracyC") else "ZoneNamed(zone, true);"
            calls += [f"{{ {zone} {{ {name}{arguments}; }} }}"] * (not re.search("Lockable|LogStr", name))
    assert len(calls) > 170
    (tmp_path / "all.cpp").write_text(
        "".join(f'#include "{path.name}"\n' for path in COMPAT.glob("tracy/*"))
        + "void f(const char *name, const char *text, size_t size, uint32_t color, int depth, bool active,"
        + " int64_t value, int category, int group, int context, TracyCLockCtx lock) { ZoneScoped;\n"
        + "\n".join(calls)
        + "}"
    )
    command = ["g++", f"-I{COMPAT}/tracy", *options.split(), "-fsyntax-only", "all.cpp"]
    subprocess.run(command, cwd=tmp_path, check=True)


def test_a_program_may_give_the_function_file_and_line(build, tprof, tmp_path):
    places = ['-DTracyFunction="void __cdecl A::f(int)"', '-DTracyFile="a.h"', "-DTracyLine=12"]
    (tmp_path / "main.cpp").write_text("#include <tracy/Tracy.hpp>\nint main() { ZoneScoped }\n")
    compile_for_tracy("g++", tmp_path, "-DTRACY_ENABLE", *places, "main.cpp", "-xnone", build / "libtprof.a")
    [row] = rows(tprof, record(tmp_path).stdout, "stats")
    assert (row["name"], row["file"], row["line"]) == ("A::f", "a.h", 12)


def test_a_compiler_that_is_not_gnu(tmp_path):
    """Clang stands in for MSVC."""
    options = ["--target=x86_64-pc-windows-msvc", "-nostdlibinc", "-w", "-fsyntax-only", "-DTRACY_ENABLE"]
    compile_for_tracy("clang -std=c11", tmp_path, *options, HERE / "from_c.c")


def test_a_plugin_gets_no_unique_symbol(tmp_path):
    options = ["-DTRACY_ENABLE", "-fPIC", "-fkeep-inline-functions", "-c", "-oplugin.o"]
    (tmp_path / "plugin.cpp").write_text(
        '#include <tracy/Tracy.hpp>\ninline void f() { ZoneScoped; TracyCZone(c, 1); TracyPlot("p", 1.0); }\n'
    )
    subprocess.run(["g++", f"-I{COMPAT}", *options, "plugin.cpp"], cwd=tmp_path, check=True)
    symbols = subprocess.check_output(["nm", tmp_path / "plugin.o"], text=True)
    assert "tprof_thread_and_place" in symbols and " u " not in symbols


@pytest.fixture(scope="module")
def threads(build, tmp_path_factory):
    folder = tmp_path_factory.mktemp("threads")
    command = ["g++", f"-I{COMPAT}", "-DTRACY_ENABLE", HERE / "threads.cpp", build / "libtprof.a", "-pthread"]
    subprocess.run(command, cwd=folder, check=True)
    return folder


def test_fibers_carry_zones_between_threads(threads, tprof):
    events = sorted(rows(tprof, record(threads).stdout, "dump"), key=lambda event: event["thread"])
    assert spelled(events) == (
        'schedule( a( "begun" ) ) schedule( b( "begun" ) ) a( [first] ) b( [brief] [second] ) [loading]'
    )
    starts = {event["name"]: event["time_ns"] - event["value"] for event in events if event["kind"] == "span"}
    entered = [event["time_ns"] for event in events if event["name"] in ("a", "b")]
    begun = [event["time_ns"] for event in events if event["name"] == "begun"]
    times = [starts["loading"], entered[0], starts["first"], begun[0], entered[1], starts["second"], begun[1]]
    assert times == sorted(times)


def test_names_outlast_the_table_of_sites(threads, tprof):
    result = record(threads, "flood")
    assert result.returncode == 0
    stats = {row["name"]: row for row in rows(tprof, result.stdout, "stats")}
    assert collections.Counter(stats[f"job {number}"]["calls"] for number in range(30000)) == {4: 30000}
    assert stats["job 0"]["line"] and stats["late"]["line"] and not stats["job 29999"]["line"]
    assert [stats[name]["kind"] for name in ("first", "second", "loading")] == ["span"] * 3
