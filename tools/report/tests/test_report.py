"""The HTML report, opened in headless Chromium."""

import json
import re
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.skip(reason="the page does not yet draw the new analysis of frames")

MARKUP = [b"</script><img id=injected src=x onerror=alert(1)>", b"<!--<script>", b"__proto__", b'"\\\xff\x1b']
MS = 10000


def start(time, name):
    return f"{time}\tzone_start\n{time}\tinfo\t{name.hex()}\n"


def zone(time, length, name, inside=""):
    return f"{start(time, name)}{inside}{time + length}\tzone_end\n"


def variable(time, name, kind, payload):
    return f"{time}\t{kind}\t{payload}\n{time}\tinfo\t{name.hex()}\n"


def game(frame_count, slow):
    """Frames of 2 ms. The slow one takes 9 ms, for it loads 8 times in place of once."""
    lines = []
    for number in range(1, frame_count + 1):
        time, loads = number * 10 * MS, 8 if number == slow else 1
        inside = variable(time, b"queue", "uint", loads) + "".join(
            zone(time + i * MS, MS, b"load") for i in range(loads)
        )
        lines.append(zone(time, (loads + 1) * MS, b"frame", inside))
    return "".join(lines)


def crowded():
    """Fills every section with the names that take the most room in a page."""
    lines = []
    for number in range(21):
        time = number * MS
        names = [b"%d.%d" % (number, i) + b"<" * 245 for i in range(100)]
        inside = [zone(time + i, 1, name, variable(time + i, name, "int", i)) for i, name in enumerate(names)]
        lines.append(zone(time, 500, b"frame", "".join(inside)))
    return "".join(lines)


LISTINGS = {
    "small": lambda: game(30, 17),
    "large": lambda: game(75000, 61234),
    "crowded": crowded,
    "markup": lambda: zone(
        0,
        9,
        b"frame",
        "".join(zone(i, 1, name, variable(i, name, "float", "7fc00000")) for i, name in enumerate(MARKUP)),
    ),
    "frameless": lambda: zone(5, 10 * MS, b"compile"),
    "deep": lambda: "".join(start(i, b"frame") for i in range(20000)),
    "empty": lambda: "",
}


def check_small(page):
    assert [title.split(" took ") for title in page["titles"]] == [
        ["Frame 17", "9.00 ms"],
        ["Frame 18", "2.00 ms"],
        ["Frame 17", "9.00 ms"],
        ["Frame 16", "2.00 ms"],
        ["Frame 17", "9.00 ms"],
    ]
    assert "load took 7.00 ms more than is typical, in 8 calls against 1" in page["verdict"]
    assert page["figures"] == ["30", "2.00 ms", "9.00 ms", "9.00 ms", "1"]
    assert page["frameValues"][:2] == ["queue", "8"]
    assert page["tooltip"][:2] == ["frame", "9.00 ms, from 170 ms"]
    assert page["spans"][1] < page["spans"][0] == page["spans"][2]
    assert page["painted"] == 3
    assert (page["byTotal"], page["byCalls"]) == (["frame", "load"], ["load", "frame"])
    assert (page["tree"], page["foldedTree"]) == (["▾Thread 0", "▾frame", "load"], ["▸Thread 0"])
    assert page["omissions"][0].startswith("Nothing")


def check_large(page):
    assert page["titles"][0] == "Frame 61,234 took 9.00 ms"
    assert page["tooltip"][0] == "frame"
    assert any("for 75000 frames" in sentence for sentence in page["omissions"])
    assert any("have a timeline" in sentence for sentence in page["omissions"])


def check_markup(page):
    shown = [name.decode() for name in MARKUP[:3]] + ['"\\\\xff\\x1b']
    assert set(page["byTotal"]) == {"frame", *shown}
    assert page["variables"] == shown
    assert "infinite or NaN: 4" in page["omissions"][0]


def test_pages_in_a_browser(tprof, tmp_path):
    paths = [tmp_path / f"{name}.html" for name in LISTINGS]
    for path, listing in zip(paths, LISTINGS.values()):
        tprof("report", "-o", path, "-", stdin=tprof("encode", "-", stdin=listing().encode()).stdout)
        assert path.stat().st_size < 5_000_000
    visit = subprocess.run(
        ["node", Path(__file__).with_name("visit.mjs"), *paths], stdout=subprocess.PIPE, check=True
    )
    pages = dict(zip(LISTINGS, json.loads(visit.stdout)))
    for name, page in pages.items():
        assert (page["errors"], page["requests"], page["injected"]) == ([], [], 0), name
    check_small(pages["small"])
    check_large(pages["large"])
    check_markup(pages["markup"])
    assert all(
        part in " ".join(pages["crowded"]["omissions"]) for part in ["statistics", "tree", "variables"]
    )
    assert pages["frameless"]["titles"][0] == "The whole capture"
    assert pages["frameless"]["tooltip"][0] == "compile"
    assert pages["deep"]["titles"][0].startswith("Frame 1 took at least")


def document(path):
    return json.loads(re.search("application/json'>(.*?)</script>", path.read_text())[1])


def test_merged_points_keep_the_extremes(tprof, tmp_path):
    stream = tprof("encode", "-", stdin=game(20000, 12345).encode()).stdout
    tprof("report", "-o", tmp_path / "page.html", "-", stdin=stream)
    data = document(tmp_path / "page.html")
    assert sum(point[4] for point in data["frames"]["points"]) == 20000
    assert [point[1:3] for point in data["frames"]["points"] if point[1] > 2e6] == [[9e6, 12345]]
    assert [point[1:] for point in data["variables"][0]["points"] if point[1] > 1] == [[8, 1]]


def test_a_damaged_capture_gives_a_page_that_says_so(tprof, root, tmp_path):
    cut = tmp_path / "cut.tprof"
    cut.write_bytes((root / "vectors/captures/game_loop.tprof").read_bytes() + b"\x42")
    tprof("report", "-o", tmp_path / "page.html", cut, status=1)
    data = document(tmp_path / "page.html")
    assert data["isDamaged"] and data["frames"]["count"] > 0
    assert data["files"] == ["cut.tprof"]
