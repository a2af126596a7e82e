"""Runs every command and code sample in the manual, and follows every link.

A `sh` fence runs in a scratch copy of the checkout, after those before it on its page. A `c` fence is
compiled, and run if it has a main. A first line such as `/* mine.c */` also saves it under that name.
"""

import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
FOLDERS = ["docs", "refcodec", "spec", "vectors", "conformance", "fuzz", "bench"]
PAGES = sorted([*ROOT.glob("*.md"), *(page for folder in FOLDERS for page in (ROOT / folder).rglob("*.md"))])
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
MAKE_VARIABLES = ("MAKEFLAGS", "MAKELEVEL", "MFLAGS")

# A test must install nothing, and `make test` is what runs this one.
MAKE_IN_CHECKOUT = """
make() {
    if [ "$1" = -C ]; then shift 2; fi
    if [ "$1" = setup ]; then shift; fi
    if [ "$1" != test ]; then command make -C "$CHECKOUT" BUILD="$TPROF_BUILD" "$@"; fi
}
"""


def page_name(page):
    return str(page.relative_to(ROOT))


def run(command, folder, build):
    environment = {name: text for name, text in os.environ.items() if name not in MAKE_VARIABLES}
    environment.update(PATH=f"{build}:{os.environ['PATH']}", CHECKOUT=str(ROOT), TPROF_BUILD=str(build))
    result = subprocess.run(command, cwd=folder, env=environment, capture_output=True, timeout=600)
    assert result.returncode == 0, f"{command[-1]}\n{result.stderr.decode(errors='replace')}"


def check_program(code, folder, build):
    named = re.match(r"/\* (\w+\.c)\b", code)
    source = folder / (named[1] if named else "sample.c")
    source.write_text(code)
    compiler = ["cc", "-Wall", "-Wextra", "-Werror", "-I.", "-Irefcodec/include", source]
    if "int main(" in code:
        run([*compiler, "build/libtprof.a", "-pthread", "-o", "sample"], folder, build)
        run(["./sample"], folder, build)
    else:
        run([*compiler, "-fsyntax-only"], folder, build)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if re.search("^```(sh|c)$", page.read_text(), re.M)], ids=page_name
)
def test_samples(page, build, tmp_path):
    for entry in ROOT.iterdir():
        if entry.name != "build":
            (tmp_path / entry.name).symlink_to(entry)
    (tmp_path / "build").symlink_to(build)
    # What the manual takes the reader's own project to have.
    (tmp_path / "tprof").symlink_to(".")
    (tmp_path / "my-adapter").symlink_to(build / "tprof-adapter")
    (tmp_path / "known-failures.txt").touch()
    for language, code in FENCE.findall(page.read_text()):
        if language == "sh":
            run(["bash", "-e", "-o", "pipefail", "-c", MAKE_IN_CHECKOUT + code], tmp_path, build)
        elif language == "c":
            check_program(code, tmp_path, build)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=page_name)
def test_links(page):
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", FENCE.sub("", page.read_text())):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), anchor


def test_every_make_goal_in_the_manual_exists():
    rules = "".join(
        path.read_text() for path in [ROOT / "Makefile", *ROOT.glob("*/*.mk"), *ROOT.glob("*/*/*.mk")]
    )
    goals = set(re.findall(r"^([a-z-]+):", rules, re.MULTILINE))
    for page in PAGES:
        for arguments in re.findall(
            r"(?:^|`)make (?:-C \S+ )?((?:[a-z-]+(?: |\b))+)", page.read_text(), re.MULTILINE
        ):
            assert set(arguments.split()) <= goals, page


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme] == []
