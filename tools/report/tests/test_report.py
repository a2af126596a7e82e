"""The HTML report. What a reader does with it is tested in a browser, by page.mjs."""

import base64
import gzip
import json
import re

from tools.report.tests import report_inputs as inputs
from tools.report.tests.test_report_use import run_in_browser

LARGEST_PAGE = 5_000_000


def test_pages_in_browsers(tprof, root, tmp_path):
    def write(name, capture, *options, status=0):
        page = tmp_path / f"{name}.html"
        tprof("report", "-o", page, *options, "-", stdin=capture, status=status)
        assert page.stat().st_size < LARGEST_PAGE, name

    for make in [inputs.game, inputs.tall, inputs.two_threads_of_frames, inputs.large, inputs.noisy,
                 inputs.crowded, inputs.markup, inputs.recorded]:
        write(make.__name__, make())
    write("by_site", inputs.recorded(), "--by-site")
    write("clipped", inputs.game(), "--start=268ms")
    write("drift", (root / "bench/reading/captures/drift.despiker.zst").read_bytes())
    write("deep", inputs.start(b"frame", after=1) * 20000)
    write("damaged", inputs.zone(b"compile", ticks=50) + b"\x42", status=1)
    write("empty", b"")
    # Firefox 140 holds the test's own scripts to the page's policy.
    drift = (tmp_path / "drift.html").read_text()
    (tmp_path / "firefox.html").write_text(drift.replace("script-src", "script-src 'unsafe-eval'", 1))
    run_in_browser("page.mjs", tmp_path)


def summary(page):
    pieces = re.search("data-column='summary'>(.*?)</script>", page.read_text(), re.DOTALL)[1].split()
    return json.loads(b"".join(gzip.decompress(base64.b64decode(piece)) for piece in pieces))


def test_the_page_names_no_folder(tprof, root, tmp_path):
    tprof("report", "-o", tmp_path / "page.html", root / "vectors/captures/game_loop.tprof")
    assert summary(tmp_path / "page.html")["files"] == ["game_loop.tprof"]


def test_a_rule_that_finds_no_frames_leaves_no_page(tprof, tmp_path):
    tprof("report", "-o", tmp_path / "page.html", "--frame=absent", "-", stdin=inputs.game(), status=2)
    assert list(tmp_path.iterdir()) == []


def test_paths_that_never_repeat_are_forgotten_and_long_ones_stay_exact(tprof, tmp_path):
    page = tmp_path / "page.html"
    tprof("report", "-o", page, "-", stdin=inputs.unrepeated_paths(20_000))
    data = summary(page)
    names = dict(zip(data["names"][::2], data["names"][1::2]))
    (_, main, _, _, main_total, _), (_, late, _, _, late_total, _) = data["tree"][1:3]
    assert [(names[main], main_total), (names[late], late_total)] == [("main", 1.064e9), ("late", 1e9)]
    assert any("too many paths" in sentence for sentence in data["omissions"])
