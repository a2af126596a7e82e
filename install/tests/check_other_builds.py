"""The library as part of a CMake project, and the static command. `make install-test` runs this."""

import json
import os
import re
import shutil

import pytest

from install.tests.consumers import check_cmake_project, check_records, run


@pytest.mark.parametrize("way", ["add_subdirectory", "FetchContent"])
def test_a_library_that_links_tprof_is_installed_and_used(root, build, tmp_path, way):
    tprof = build / "static/tprof"
    commit = run("git", "rev-parse", "HEAD", cwd=root).strip()
    source = {
        "add_subdirectory": [f"-DTPROF_FOLDER={root}"],
        "FetchContent": [f"-DTPROF_GIT={root.as_uri()}", f"-DTPROF_COMMIT={commit}"],
    }[way]
    check_cmake_project(tmp_path / "engine", tprof, *source, "-DHAS_ENGINE=1")
    run("cmake", "--install", tmp_path / "engine", "--prefix", tmp_path / "prefix")
    shutil.rmtree(tmp_path / "engine")
    prefix = (tmp_path / "prefix").rename(tmp_path / "moved prefix")
    assert len(list(prefix.rglob("libtprof.a"))) == 1
    source_path = re.compile(r"(?<![\w}/])" + re.escape(str(root)))  # a path's start: the root may be /tprof
    assert not any(source_path.search(path.read_text()) for path in prefix.rglob("*.cmake"))

    check_cmake_project(tmp_path / "game", tprof, f"-DCMAKE_PREFIX_PATH={prefix}", "-DUSES_ENGINE=1")
    check_records(tmp_path / "game/game", tprof)


def configure_around_tprof(root, folder, setting):
    lines = ["cmake_minimum_required(VERSION 3.16)", "project(around C)", f"set({setting})"]
    (folder / "CMakeLists.txt").write_text("\n".join([*lines, f'add_subdirectory("{root}" tprof)']))
    run("cmake", "-S", folder, "-B", folder / "build", "-DCMAKE_EXPORT_COMPILE_COMMANDS=1")
    return folder / "build"


def test_a_project_may_install_nothing_of_tprof(root, tmp_path):
    project = configure_around_tprof(root, tmp_path, "TPROF_INSTALL OFF")
    run("cmake", "--build", project)
    run("cmake", "--install", project, "--prefix", tmp_path / "prefix")
    assert list(tmp_path.rglob("libtprof*")) == [] and not (tmp_path / "prefix").exists()


def test_a_compiler_called_msvc_is_asked_for_atomics(root, tmp_path):
    project = configure_around_tprof(root, tmp_path, "CMAKE_C_COMPILER_ID MSVC")
    commands = json.loads((project / "compile_commands.json").read_text())
    assert commands and all("/experimental:c11atomics" in entry["command"] for entry in commands)


def test_the_static_command_runs_the_suite_in_an_empty_root(build, tmp_path):
    for program in ("tprof", "tprof-adapter"):
        shutil.copy(build / "static" / program, tmp_path)
    as_root = [] if os.geteuid() == 0 else ["unshare", "--map-root-user"]
    chroot = shutil.which("chroot", path="/usr/sbin:/usr/bin")
    assert "PASSED" in run(*as_root, chroot, tmp_path, "/tprof", "conform", "--", "/tprof-adapter")


def test_the_library_calls_none_of_a_projects_hooks(root, tmp_path):
    project = configure_around_tprof(root, tmp_path, 'CMAKE_C_FLAGS "-finstrument-functions -DKEPT"')
    commands = [entry["command"] for entry in json.loads((project / "compile_commands.json").read_text())]
    assert commands and all("-DKEPT" in command and "-finstrument" not in command for command in commands)
