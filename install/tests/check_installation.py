"""Installs the last commit from its source archive, removes the sources, and uses what is left.

`make install-test` runs this, as it takes more builds.
"""

import re
import shlex
import shutil
import subprocess

import pytest

from install.tests.consumers import CONSUMER, check_cmake_project, check_records, check_records_functions, run

# Unoptimised, which shows that CFLAGS is honoured and makes another build affordable.
BUILD_VARIABLES = ["CC=clang", "CFLAGS=-O0 -frecord-command-line"]


def unpacked(build, pattern, folder):
    run("tar", "-xf", max(build.glob(pattern), key=lambda path: path.stat().st_mtime), "-C", folder)
    return next(folder.glob("tprof-*"))


@pytest.fixture(scope="module")
def prefix(build, tmp_path_factory):
    folder = tmp_path_factory.mktemp("installation")
    sources = unpacked(build, "tprof-[0-9]*.tar.gz", folder)
    run("make", "install", *BUILD_VARIABLES, f"PREFIX={folder}/a prefix", cwd=sources)

    staging = [*BUILD_VARIABLES, "PREFIX=/opt/tprof", f"DESTDIR={folder}/stage"]
    run("make", "install", *staging, cwd=sources)
    assert "prefix=/opt/tprof\n" in (folder / "stage/opt/tprof/lib/pkgconfig/tprof.pc").read_text()
    run("make", "uninstall", *staging, cwd=sources)
    assert [path for path in (folder / "stage").rglob("*") if not path.is_dir()] == []
    shutil.rmtree(sources)
    return folder / "a prefix"


def broken_links(folder):
    return [
        (page.name, target)
        for page in folder.rglob("*.md")
        for target in re.findall(r"\]\((?!https:)([^)#]+)", page.read_text())
        if not (page.parent / target).exists()
    ]


def test_files(prefix, root):
    assert "-O0" in run("readelf", "-p", ".GCC.command.line", prefix / "bin/tprof")
    assert "--explain" in run("man", "--warnings", "-M", prefix / "share/man", "tprof")
    for part in ("docs", "spec", "vectors"):
        run("diff", "-r", "-x", "tests", root / part, prefix / "share/tprof" / part)
    assert broken_links(prefix / "share/tprof") == []


def test_the_archive_of_the_spec_and_vectors(root, build, tmp_path):
    folder = unpacked(build, "tprof-vectors-*.tar.gz", tmp_path)
    assert sorted(path.name for path in folder.iterdir()) == ["LICENSE", "spec", "vectors"]
    for part in ("spec", "vectors"):
        run("diff", "-r", "-x", "tests", "-x", "build.mk", "-x", "generator", root / part, folder / part)


@pytest.mark.parametrize("folder", ["golden", "golden2", "captures"])
def test_copied_vectors_survive_a_repository_that_converts_line_endings(prefix, tmp_path, folder):
    source = prefix / "share/tprof/vectors" / folder
    shutil.copytree(source, tmp_path / folder)
    for command in ("init", "add .", "checkout-index --all --prefix=out/"):
        run("git", "-c", "core.autocrlf=true", *command.split(), cwd=tmp_path)
    run("diff", "-r", source, tmp_path / "out" / folder)


def test_shared_library(prefix):
    library = prefix / "lib/libtprof.so"
    dynamic = run("readelf", "-d", library)
    assert (prefix / "lib" / re.search(r"soname: \[(.*)\]", dynamic)[1]).is_file()
    assert all(
        re.match(r"libc\.|ld-linux", needed) for needed in re.findall(r"Shared library: \[(.*)\]", dynamic)
    )
    exported = set(run("nm", "-D", "--defined-only", "--format=just-symbols", library).split())
    public = set(
        re.findall(r"\btprof2?_\w+", "".join(path.read_text() for path in prefix.glob("include/**/*.h")))
    )
    assert "tprof_decode" in exported and exported <= public


def test_pkg_config(prefix, tmp_path):
    flags = shlex.split(
        run("pkg-config", "--cflags", "--libs", "tprof", PKG_CONFIG_PATH=prefix / "lib/pkgconfig")
    )
    for compiler, language in [("cc", "c"), ("c++", "c++")]:
        run(compiler, "-x", language, CONSUMER / "record.c", *flags, "-o", tmp_path / "record")
        check_records(tmp_path / "record", prefix / "bin/tprof", LD_LIBRARY_PATH=prefix / "lib")


def test_the_object_that_records_functions(prefix, tmp_path):
    objects = [prefix / "lib/tprof-functions.o", f"-L{prefix}/lib", "-ltprof"]
    run("cc", "-finstrument-functions", CONSUMER / "functions.c", *objects, "-o", tmp_path / "functions")
    check_records_functions(tmp_path / "functions", prefix / "bin/tprof", LD_LIBRARY_PATH=prefix / "lib")


def test_cmake(prefix, tmp_path):
    check_cmake_project(tmp_path, prefix / "bin/tprof", f"-DCMAKE_PREFIX_PATH={prefix}")


def test_cmake_honours_version_ranges_and_pointer_size(prefix, tmp_path):
    version = run(prefix / "bin/tprof", "--version").split()[-1]
    requests = {
        "0.1": True,
        f"{version} EXACT": True,
        "99": False,
        f"0.0.1...{version}": True,
        f"0.0.1...<{version}": False,
        "0.0.1...0.0.2": False,
        "0.0.1...<99": True,
    }
    lines = ["cmake_minimum_required(VERSION 3.19)", "project(versions NONE)"]
    for request in [*requests, "0.1"]:
        lines += ["unset(tprof_DIR CACHE)", f"find_package(tprof {request} QUIET)"]
        lines += ['message(STATUS "found=${tprof_FOUND}")']
    lines.insert(-3, "set(CMAKE_SIZEOF_VOID_P 2)")
    (tmp_path / "CMakeLists.txt").write_text("\n".join(lines))
    printed = run("cmake", "-S", tmp_path, "-B", tmp_path / "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    assert [found == "1" for found in re.findall(r"found=(.*)", printed)] == [*requests.values(), False]


def test_the_reference_and_example_adapters_conform(prefix, tmp_path):
    conform = [prefix / "bin/tprof", "conform", "--vectors-only", "--serve"]
    adapters = prefix / "share/tprof/conformance/adapters"
    run(*conform, "--", prefix / "bin/tprof-adapter", cwd=tmp_path)
    run(*conform, "--mode=events", "--", "python3", adapters / "python/adapter.py", cwd=tmp_path)


@pytest.fixture
def project(prefix, tmp_path):
    """A user's repository, with all that docs/ci.md asks of it."""
    kit = prefix / "share/tprof"
    shutil.copy(kit / "fuzz/example_decoder.c", tmp_path / "decoder.c")
    (tmp_path / "glue.c").write_text('#include "fuzz/candidate.h"\n')
    recorder = re.search(r"```c\n(/\* mine\.c.*?)```", (kit / "docs/benchmarks.md").read_text(), re.DOTALL)
    (tmp_path / "mine.c").write_text(recorder[1])
    (tmp_path / "my-adapter").symlink_to(prefix / "bin/tprof-adapter")
    (tmp_path / "known-failures.txt").touch()
    return tmp_path


def in_project(command, project, prefix):
    environment = {"PATH": f"{prefix}/bin:/usr/bin:/bin"}
    return subprocess.run(command, shell=True, cwd=project, env=environment, capture_output=True, text=True)


def workflow(root):
    return re.search(r"```yaml\n(.*?)```", (root / "docs/ci.md").read_text(), re.DOTALL)[1]


def test_the_workflow_passes_actionlint(root):
    actionlint = root / ".conda/actionlint/bin/actionlint"
    if not actionlint.exists():
        pytest.skip("actionlint is absent; `make setup install-test` installs it if micromamba is on PATH")
    subprocess.run([actionlint, "-"], input=workflow(root), text=True, check=True)


@pytest.mark.parametrize("job", range(4))
def test_the_workflows_commands(root, prefix, project, job):
    command = re.findall(r"^ +command: (.*)", workflow(root), re.MULTILINE)[job]
    # Shorter, and with a threshold that no busy machine misses.
    command = command.replace("--time=60", "--time=1").replace("=1.5", "=1000 --quick")
    command = command.replace("=60s", "=1s").replace("--known", "--serve --vectors-only --known")
    result = in_project(command, project, prefix)
    assert result.returncode == 0, result.stdout + result.stderr
    assert ["PASSED", "inputs passed", "no difference", "mine/literal"][job] in result.stdout


def test_a_wrong_decoder_fails_with_its_difference(prefix, project):
    decoder = project / "decoder.c"
    right = "event->text_size = take_byte(in);"
    decoder.write_text(
        decoder.read_text().replace(right, right + "event->text_size -= event->text_size == N;")
    )
    result = in_project("tprof-fuzz --time=120 --seed=1 decoder.c -DN=19", project, prefix)
    assert result.returncode == 1
    theirs, ours = result.stderr.split("ours, up to there")
    assert "length 18" in theirs and "length 19" in ours
    again = in_project(result.stderr.partition("To see it again: ")[2], project, prefix)
    assert again.returncode != 0 and "your decoder delivers another event" in again.stderr


def test_a_slow_recorder_fails(prefix, project):
    options = "--quick --filter=mine/literal --threshold=mine/literal:tprof-shared/literal=0.001"
    result = in_project(f"tprof-bench {options} mine.c", project, prefix)
    assert result.returncode == 1 and "tprof-shared/literal" in result.stdout
