"""The library as part of a CMake project, and the static command. `make install-test` runs this."""

import os
import shutil

from install.tests.consumers import check_cmake_project, run


def test_fetch_content(root, build, tmp_path):
    commit = run("git", "rev-parse", "HEAD", cwd=root).strip()
    check_cmake_project(
        tmp_path, build / "static/tprof", f"-DTPROF_GIT={root.as_uri()}", f"-DTPROF_COMMIT={commit}"
    )


def test_add_subdirectory(root, build, tmp_path):
    check_cmake_project(tmp_path, build / "static/tprof", f"-DTPROF_FOLDER={root}")


def test_the_static_command_runs_the_suite_in_an_empty_root(build, tmp_path):
    for program in ("tprof", "tprof-adapter"):
        shutil.copy(build / "static" / program, tmp_path)
    as_root = [] if os.geteuid() == 0 else ["unshare", "--map-root-user"]
    chroot = shutil.which("chroot", path="/usr/sbin:/usr/bin")
    assert "PASSED" in run(*as_root, chroot, tmp_path, "/tprof", "conform", "--", "/tprof-adapter")
