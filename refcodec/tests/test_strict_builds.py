"""The public headers in other people's builds: each compiler and standard, under the strictest warnings."""

import json
import re
import subprocess
from pathlib import Path

import pytest

INCLUDE = Path(__file__).parents[1] / "include"
PROGRAM = Path(__file__).parent / "programs/every_call.c"
NAMES = ["input", "physics", "before", "render", "sized", "sibling"]

GCC = """-Wall -Wextra -Wshadow -Wconversion -Wsign-conversion -Wdouble-promotion -Wfloat-equal -Wcast-qual
    -Wcast-align=strict -Wundef -Wformat=2 -Wnull-dereference -Wduplicated-cond -Wduplicated-branches
    -Wlogical-op -Wredundant-decls -Wmissing-declarations -Wswitch-enum -Wswitch-default -Wvla -Walloca
    -Wwrite-strings -Wunused-const-variable=2 -Wtrampolines"""
# All but those against newer standards, against padding, and against any arithmetic on pointers.
CLANG = """-Weverything -Wno-unknown-warning-option -Wno-c++98-compat-pedantic -Wno-pre-c23-compat -Wno-padded
    -Wno-unsafe-buffer-usage"""
CXX = "-xc++ -fno-exceptions -fno-rtti"
COMPILERS = {
    "gcc": f"""{GCC} -Wdeclaration-after-statement -Wstrict-prototypes -Wmissing-prototypes -Wnested-externs
        -Wold-style-definition -Wbad-function-cast -Wc++-compat -Wjump-misses-init""",
    "g++": f"""{GCC} {CXX} -Weffc++ -Wzero-as-null-pointer-constant -Wuseless-cast -Wold-style-cast
        -Wextra-semi -Wnon-virtual-dtor -Wctor-dtor-privacy -Wnoexcept -Wsign-promo""",
    "clang": CLANG,
    "clang++": f"{CLANG} {CXX}",
}
# Standards take turns at the levels of optimisation, which change what a compiler inlines and can see.
C_STANDARDS = ["c99 -O0", "gnu99 -O3", "c11 -O2", "c17 -Os", "c2x -O2"]
CXX_STANDARDS = ["c++11 -O0", "c++14 -O3", "c++17 -Os", "c++20 -O2"]
DIALECTS = [
    f"{compiler} -std={standard}"
    for compiler in COMPILERS
    for standard in (CXX_STANDARDS if "++" in compiler else C_STANDARDS)
]
ONE_FOR_EACH_COMPILER = [dialect for dialect in DIALECTS if re.search(r"c11|c\+\+17", dialect)]

# How the headers are written, which is not for programs to use.
PRIVATE_MACROS = {
    f"TPROF_{name}"
    for name in """BEGIN_DECLS END_DECLS CAST ADDRESS NULL INLINE EXTERN_INLINE INLINES_ARE_EXTERN
        NO_HOOKS RESTRICT LIKELY UNLIKELY""".split()
}


def defined_in(pattern, name):
    text = "".join(path.read_text() for path in INCLUDE.glob(pattern))
    return set(re.findall(rf"^#define ({name})", text, re.M)) - PRIVATE_MACROS


def compile_strictly(dialect, folder, *arguments):
    compiler, *options = dialect.split()
    command = [compiler, *options, *COMPILERS[compiler].split(), "-pedantic-errors", "-Werror", *arguments]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, ""), result.stderr


def compile_and_run(dialect, folder, *arguments):
    compile_strictly(dialect, folder, PROGRAM, *arguments)
    return subprocess.run([folder / "a.out"], cwd=folder, check=True, capture_output=True)


def check_every_call(tprof, folder, result):
    assert result.stderr == b"1 14"
    session = (folder / "session").read_bytes()
    for capture in (result.stdout, session):
        tprof("validate", "--strict", "-", stdin=capture)
        zones = map(json.loads, tprof("zones", "--format=jsonl", "-", stdin=capture).stdout.splitlines())
        assert [zone["name"] for zone in zones if not re.search("tprof:|span|lua", zone["name"])] == NAMES
        assert b"scoped span" in capture and b"movable span" in capture
    assert PROGRAM.name.encode() in session and b"game.lua" in session


def test_the_program_uses_every_macro_that_is_a_call():
    calls = defined_in("tprof/*.h", r"\w+(?=\()") | defined_in("tprof/**/*.h", r"tprof\w+")
    library_only = defined_in("tprof/internal/compiler.h", r"\w+")
    assert {"TPROF_ZONE", "tprof_decode"} <= calls
    assert calls - library_only - set(re.findall(r"(\w+)\(", PROGRAM.read_text())) == set()


@pytest.mark.parametrize("dialect", DIALECTS)
def test_every_call_works(build, tprof, tmp_path, dialect):
    result = compile_and_run(dialect, tmp_path, f"-I{INCLUDE}", "-xnone", build / "libtprof.a")
    check_every_call(tprof, tmp_path, result)


@pytest.mark.parametrize("dialect", DIALECTS)
def test_one_macro_compiles_it_out(tmp_path, dialect):
    result = compile_and_run(dialect, tmp_path, f"-I{INCLUDE}", "-DTPROF_DISABLE")
    assert (result.stdout, result.stderr) == (b"", b"0 0")
    assert b"physics" not in (tmp_path / "a.out").read_bytes()


@pytest.mark.parametrize("dialect", DIALECTS)
def test_every_constant(tmp_path, dialect):
    constants = sorted(defined_in("tprof/*.h", r"TPROF\w+(?= )"))
    assert "TPROF_MAX_GAP" in constants
    uses = "".join(f"(void)({name});\n" for name in constants)
    (tmp_path / "constants.c").write_text(f"#include <tprof/tprof.h>\nint main(void) {{\n{uses}}}\n")
    compile_strictly(dialect, tmp_path, f"-I{INCLUDE}", "-fsyntax-only", "constants.c")


@pytest.mark.parametrize(
    "options",
    [
        "-DTPROF_SMALL_CODE",
        "-ffreestanding -Wno-missing-declarations",
        "-save-temps -Wno-gnu-line-marker",
        "-fno-inline",
    ],
)
@pytest.mark.parametrize("dialect", ONE_FOR_EACH_COMPILER)
def test_other_options(tmp_path, dialect, options):
    compile_strictly(dialect, tmp_path, f"-I{INCLUDE}", *options.split(), "-c", PROGRAM)


@pytest.mark.parametrize("dialect", ["gcc -std=c11 -O0", "clang -std=c11 -O0"])
def test_the_single_header(build, tprof, tmp_path, dialect):
    (tmp_path / "tprof").symlink_to(build / "single")
    check_every_call(tprof, tmp_path, compile_and_run(dialect, tmp_path, "-I.", "-DTPROF_IMPLEMENTATION"))
    result = compile_and_run(dialect, tmp_path, "-I.", "-DTPROF_IMPLEMENTATION", "-DTPROF_DISABLE")
    assert (result.stdout, result.stderr) == (b"", b"0 0")


@pytest.mark.parametrize("target", ["i686-linux-gnu", "armv6m-none-eabi", "x86_64-pc-windows-msvc"])
@pytest.mark.parametrize("dialect", ["clang -std=c11", "clang++ -std=c++14"])
def test_other_targets(tmp_path, dialect, target):
    (tmp_path / "header.c").write_text("#include <tprof/tprof.h>\n")
    options = [f"--target={target}", "-nostdlibinc", "-Wno-language-extension-token", "-fsyntax-only"]
    compile_strictly(dialect, tmp_path, f"-I{INCLUDE}", *options, "header.c")


def test_a_line_number_that_is_no_constant(tmp_path):
    """As under MSVC's /ZI. Clang stands in for that compiler."""
    (tmp_path / "edited.cpp").write_text(
        "#include <tprof/tprof.h>\n"
        "extern long first_line;\n"
        "#define __LINE__ (first_line + 1)\n"
        'int main() { TPROF_ZONE(tprof_thread(), "edited"); }\n'
    )
    options = ["--target=x86_64-pc-windows-msvc", "-nostdlibinc", "-w", "-fsyntax-only"]
    compile_strictly("clang++ -std=c++14", tmp_path, f"-I{INCLUDE}", *options, "edited.cpp")
