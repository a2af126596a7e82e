"""The recorder as programs meet it: through their compilers, as a writer under test, and in the example."""

import json
import shutil
import subprocess

import pytest

WARNINGS = ["-Wall", "-Wextra", "-pedantic", "-Wshadow", "-Wconversion", "-Werror"]
NAMES = ["input", "physics", "before", "render", "sized"]
DIALECTS = ["cc -std=c11 -O0", "cc -std=gnu17 -O2", "c++ -xc++ -std=c++11 -O0 -Wold-style-cast",
            "c++ -xc++ -std=c++20 -O2 -Wold-style-cast"]
# GCC does not look for old casts inside extern "C".
DIALECTS += ["clang++ -xc++ -std=c++17 -Wold-style-cast"] if shutil.which("clang++") else []


def zone_names(tprof, capture):
    tprof("validate", "--strict", "-", stdin=capture)
    lines = tprof("zones", "--format=jsonl", "-", stdin=capture).stdout.splitlines()
    names = (json.loads(line)["name"] for line in lines)
    return [name for name in names if not name.startswith("tprof:") and "span" not in name]


def compile_and_run(root, folder, dialect, *arguments):
    source = root / "refcodec/tests/programs/every_call.c"
    subprocess.run([*dialect.split(), *WARNINGS, source, "-xnone", *arguments], cwd=folder, check=True)
    return subprocess.run([folder / "a.out"], cwd=folder, check=True, capture_output=True)


@pytest.mark.parametrize("dialect", DIALECTS)
def test_every_call_works(root, build, tprof, tmp_path, dialect):
    result = compile_and_run(root, tmp_path, dialect, f"-I{root}/refcodec/include", build / "libtprof.a")
    assert result.stderr == b"1 10"
    assert zone_names(tprof, result.stdout) == zone_names(tprof, (tmp_path / "session").read_bytes()) == NAMES
    for capture in (result.stdout, (tmp_path / "session").read_bytes()):
        assert b"scoped span" in capture and b"movable span" in capture


@pytest.mark.parametrize("dialect", DIALECTS)
def test_one_macro_compiles_it_out(root, tmp_path, dialect):
    result = compile_and_run(root, tmp_path, dialect, f"-I{root}/refcodec/include", "-DTPROF_DISABLE")
    assert (result.stdout, result.stderr) == (b"", b"0 0")
    assert b"physics" not in (tmp_path / "a.out").read_bytes()


def test_the_single_header_compiles_it_out_too(root, build, tmp_path):
    (tmp_path / "tprof").symlink_to(build / "single")
    result = compile_and_run(root, tmp_path, "cc", "-I.", "-DTPROF_DISABLE", "-DTPROF_IMPLEMENTATION")
    assert (result.stdout, result.stderr) == (b"", b"0 0")


def test_the_recorder_is_a_conforming_writer(build, tprof, tmp_path):
    report = tprof("conform", "--mode=write", "--", build / "tprof-recorder-adapter", cwd=tmp_path).stdout
    row = next(line.split() for line in report.decode().splitlines() if line.startswith("writes"))
    assert int(row[1]) > 0 and row[2:] == ["0", "0", "0", "met"]


def test_the_example_has_its_slow_frame(build, tprof, tmp_path):
    capture = tmp_path / "game.tprof"
    subprocess.run([build / "examples/game_loop"], env={"TPROF_OUTPUT": str(capture)}, check=True)
    names = zone_names(tprof, capture.read_bytes())
    assert [names.count(name) for name in ("frame", "physics", "mix audio")] == [120] * 3
    assert b"Frame 87 of thread 0 (main)" in tprof("frames", capture).stdout
