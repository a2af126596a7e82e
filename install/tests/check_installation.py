"""Installs the last commit, from the source archive and from a git URL, and uses it.

`make install-test` runs this, as it takes two more builds.
"""

import re
import shlex
import shutil

import pytest

from install.tests.consumers import CONSUMER, check_records, run

# Unoptimised, which shows that CFLAGS is honoured and makes two more builds affordable.
BUILD_VARIABLES = ["CC=clang", "CFLAGS=-O0 -frecord-command-line"]


def obtain_sources(origin, root, build, folder):
    if origin == "git":
        run("git", "clone", "--quiet", root.as_uri(), folder / "tprof-git")
    else:
        run(
            "tar",
            "-xf",
            max(build.glob("tprof-*.tar.gz"), key=lambda path: path.stat().st_mtime),
            "-C",
            folder,
        )
    return next(folder.glob("tprof-*"))


def check_files(prefix, root):
    assert "-O0" in run("readelf", "-p", ".GCC.command.line", prefix / "bin/tprof")
    assert "--explain" in run("man", "--warnings", "-M", prefix / "share/man", "tprof")
    assert (prefix / "share/tprof/spec/tharsis-prof.md").is_file()
    run(
        "diff",
        "-r",
        "-x",
        "generator",
        "-x",
        "tests",
        "-x",
        "build.mk",
        root / "vectors",
        prefix / "share/tprof/vectors",
    )


def check_shared_library(prefix):
    library = prefix / "lib/libtprof.so"
    dynamic = run("readelf", "-d", library)
    assert (prefix / "lib" / re.search(r"soname: \[(.*)\]", dynamic)[1]).is_file()
    assert all(
        re.match(r"libc\.|ld-linux", needed) for needed in re.findall(r"Shared library: \[(.*)\]", dynamic)
    )
    exported = set(run("nm", "-D", "--defined-only", "--format=just-symbols", library).split())
    public = set(
        re.findall(r"\btprof2?_\w+", "".join(path.read_text() for path in prefix.glob("include/tprof/*.h")))
    )
    assert "tprof_decode" in exported and exported <= public


def check_pkg_config(prefix, folder):
    flags = shlex.split(
        run("pkg-config", "--cflags", "--libs", "tprof", PKG_CONFIG_PATH=prefix / "lib/pkgconfig")
    )
    for compiler, language in [("cc", "c"), ("c++", "c++")]:
        run(compiler, "-x", language, CONSUMER / "record.c", *flags, "-o", folder / "record")
        check_records(folder / "record", prefix / "bin/tprof", LD_LIBRARY_PATH=prefix / "lib")


def check_cmake(prefix, folder):
    run("cmake", "-S", CONSUMER, "-B", folder, f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", folder)
    for program in ["c_tprof", "c_static", "cxx_tprof", "cxx_static"]:
        check_records(folder / program, prefix / "bin/tprof")


@pytest.mark.parametrize("origin", ["archive", "git"])
def test_installation(root, build, tmp_path, origin):
    sources = obtain_sources(origin, root, build, tmp_path)
    prefix, stage = tmp_path / "a prefix", tmp_path / "stage"
    run("make", "install", *BUILD_VARIABLES, f"PREFIX={prefix}", cwd=sources)

    staging = [*BUILD_VARIABLES, "PREFIX=/opt/tprof", f"DESTDIR={stage}"]
    run("make", "install", *staging, cwd=sources)
    assert "prefix=/opt/tprof\n" in (stage / "opt/tprof/lib/pkgconfig/tprof.pc").read_text()
    run("make", "uninstall", *staging, cwd=sources)
    assert [path for path in stage.rglob("*") if not path.is_dir()] == []

    adapter = shutil.copy(sources / "build/tprof-adapter", tmp_path)
    shutil.rmtree(sources)
    check_files(prefix, root)
    check_shared_library(prefix)
    check_pkg_config(prefix, tmp_path)
    check_cmake(prefix, tmp_path / "cmake")
    run(prefix / "bin/tprof", "conform", "--vectors-only", "--serve", "--", adapter, cwd=tmp_path)
