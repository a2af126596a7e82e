"""Programs that are built with -finstrument-functions and linked with tprof-functions.o."""

import re
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from runtime.tests.session.scenarios import LEFT_OPEN, LOST, STRAY_ENDS, Scenarios

HERE = Path(__file__).parent
CALLS = "main(calls(inlined(leaf) recurse(recurse(recurse(leaf) leaf) leaf) by hand(leaf)))"


@pytest.fixture
def compile_to(root, tmp_path_factory):
    """An argument that has a line break is source text."""
    folder = tmp_path_factory.mktemp("programs")

    def run(output, compiler, *arguments):
        command = [*compiler.split(), "-finstrument-functions", "-D_GNU_SOURCE", f"-I{root}/refcodec/include"]
        for number, argument in enumerate(map(str, arguments)):
            if "\n" in argument:
                (folder / f"source{number}.c").write_text(argument)
            command.append(f"source{number}.c" if "\n" in argument else argument)
        subprocess.run([*command, "-o", output], cwd=folder, check=True)
        return folder / output

    return run


@pytest.fixture
def program(build, tprof, tmp_path, compile_to):
    def link(compiler, *arguments, library=build / "libtprof.a"):
        built = Scenarios(build, tprof, tmp_path)
        built.program = compile_to("program", compiler, *arguments, build / "tprof-functions.o", library)
        return built

    return link


def outline(capture):
    """As in `main(a(b) c)`."""
    marks = {"zone_start": "<{}", "zone_end": ">"}
    text = "".join(marks.get(event.kind, "").format(event.name) for event in capture.events)
    return text.replace("><", " ").replace("<", "(").replace(">", ")")[1:-1]


def sites(capture):
    return [(event.name, event.file) for event in capture.of_kind("zone_start")]


@pytest.mark.parametrize(
    "compiler", ["gcc -O0", "gcc -O2", "gcc -O3 -flto -no-pie", "clang -O2", "gcc -O2 -static"]
)
def test_zones_nest_as_the_calls_did(program, compiler):
    built = program(compiler, HERE / "program.c")
    for name, expected in {
        "calls": CALLS,
        "exits": "main(exits(quit(leaf)))",
        "jumps": "main(jumps(attempt(fail(jump)) leaf fail(jump) fail(jump) fail(jump)))",
        "signal_stack": "main(signal_stack(handle(leaf) inlined(leaf)))",
    }.items():
        assert built.run(name, TPROF_OUTPUT=name) == ""
        assert outline(built.capture(name)) == expected


def test_the_shared_library_serves_too(build, program):
    folder = build / "shared"
    built = program("cc -O2", HERE / "program.c", f"-Wl,-rpath,{folder}", library=folder / "libtprof.so")
    assert built.run("exits") == built.run("threads", TPROF_OUTPUT="threads") == ""
    assert outline(built.capture()) == "main(exits(quit(leaf)))"


def test_calls_from_outside_a_session_leave_no_trace_in_it(program):
    built = program("cc -O2", HERE / "program.c")
    assert built.run("late", TPROF_OUTPUT="") == ""
    assert built.files() == ["first", "second"]
    assert outline(built.capture("first")) == "inlined(leaf) stop_session"
    assert outline(built.capture("second")) == "leaf"


@pytest.mark.parametrize("compiler", ["cc -O0", "cc -O2 -fno-inline"])
def test_calls_that_are_too_deep_are_left_out(program, compiler):
    built = program(compiler, HERE / "program.c")
    assert built.run("deep") == ""
    zones = built.capture().zones
    assert max(zone.level for zone in zones) == 65536
    assert [zone.level for zone in zones if zone.name == "leaf"] == [*range(65536, 3, -1), 3]


@pytest.mark.parametrize("allocator", [[], [HERE / "allocator.c"], [HERE / "allocator.c", "-s"]],
                         ids=["libc", "own malloc", "own malloc, stripped"])
def test_threads_and_fork(program, allocator):
    built = program("cc -O2 -fno-builtin", HERE / "program.c", *allocator)
    assert re.fullmatch(r"tprof: .* is taken, .*\n", built.run("forks"))
    parent, child = built.contents()
    assert built.run("threads", TPROF_OUTPUT="threads") == ""
    calls = Counter(built.capture("threads").names)
    assert calls.most_common(1)[0][1] == 8000
    if "-s" not in allocator:
        assert "forks" in parent and child[-2:] == ["leaf", "inlined"]
        assert (calls["work"], "carve" in calls) == (8, bool(allocator))


def test_a_signal_may_come_at_any_point(program):
    built = program("cc -O2", HERE / "program.c")
    assert re.fullmatch(r"(tprof: \d+ events were dropped: a signal handler .*\n)?", built.run("signals"))
    capture = built.capture()
    assert capture.dropped(STRAY_ENDS) == capture.dropped(LEFT_OPEN) == 0
    assert {zone.level for zone in capture.zones if zone.name == "inlined"} == {3}
    assert capture.names.count("handle") + capture.dropped(LOST) // 4 >= 100, "each is kept or counted"


THROWS = """
namespace game { struct World { void step(int); }; }
__attribute__((noinline)) static void fail(int number) { throw number; }
__attribute__((noinline)) void game::World::step(int number) { fail(number); }
int main() { for (int i = 0; i < 2; i++) try { game::World().step(i); } catch (int) {} }
"""


@pytest.mark.parametrize("compiler", ["g++ -O2", "clang++ -O2 -Wno-deprecated"])
def test_cxx_names_and_exceptions(program, compiler):
    built = program(compiler, THROWS)
    assert built.run() == ""
    step = "game::World::step(int)(fail(int))"
    assert outline(built.capture()) == f"main({step} {step})"


def test_static_functions_of_one_name_are_apart(program):
    first = "static void init(void) {}\nvoid other(void);\nint main(void) { init(); other(); }"
    built = program("cc", first, "static void init(void) {}\nvoid other(void) { init(); }")
    assert built.run() == ""
    expected = [("main", "program"), ("init", "source0.c"), ("other", "program"), ("init", "source1.c")]
    assert sites(built.capture()) == expected


def plugin(compile_to, name, *options):
    source = f"static void {name}(void) {{}}\nvoid entry(void) {{ {name}(); }}"
    return compile_to(f"{name}.so", "cc -shared -fPIC -Wl,--build-id", source, *options)


def test_a_plugin_may_take_the_addresses_of_one_that_was_closed(program, compile_to):
    built = program("cc -O2", HERE / "program.c")
    assert built.run("plugins", plugin(compile_to, "old"), plugin(compile_to, "new")) == ""
    expected = [("entry", "old.so"), ("old", "source0.c"), ("entry", "new.so"), ("new", "source0.c")]
    assert sites(built.capture())[2:] == expected


def offset_of(name, path):
    return re.search(rf"0*(\w+) . {name}$", subprocess.check_output(["nm", path], text=True), re.M)[1]


@pytest.mark.parametrize("harm", ["stripped", "bad section table", "replaced"])
def test_a_function_with_no_symbol_is_named_by_its_offset(program, compile_to, harm):
    built, path = program("cc -O2", HERE / "program.c"), plugin(compile_to, "old")
    entry, inner = (f"old.so+0x{offset_of(name, path)}" for name in ("entry", "old"))
    if harm == "stripped":
        subprocess.run(["strip", path], check=True)
        entry = "entry"
    elif harm == "bad section table":
        path.write_bytes(path.read_bytes()[:-100])
    replacement = [f"+{plugin(compile_to, 'new', '-O1')}"] if harm == "replaced" else []
    assert built.run("plugins", path, *replacement) == ""
    assert outline(built.capture()) == f"main(plugins({entry}({inner})))"


def test_many_functions(program):
    names = [f"f{number}" for number in range(50000)]
    assembly = "".join(f".type {name}, %function; {name}: nop\\n" for name in names)
    hooks = "void __cyg_profile_func_enter(void *, void *), __cyg_profile_func_exit(void *, void *);"
    main = f"""__asm__(".text\\n{assembly} last:"); extern char f0[], f1[], last[]; {hooks}
    __attribute__((no_instrument_function)) int main(void) {{
        for (char *f = f0; f < last; f += f1 - f0)
            __cyg_profile_func_enter(f, 0), __cyg_profile_func_exit(f, 0);
    }}"""
    built = program("cc -w", main)
    assert built.run() == ""
    assert built.capture().names == names
