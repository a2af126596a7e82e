"""The page says what `tprof frames` says. findings.mjs reads the pages that this writes."""

import json

from tools.report.tests.test_report_use import run_in_browser
from tools.tests.analysis_model import NS, Zone, lay_out, leave_unfinished, raw, version2
from tools.tests.test_frame_waits import MS, every_tenth, joined, paced, with_cpu_time
from vectors.generator.v2.model import Header

USUAL = ("frame", 10, ("update", MS), ("draw", MS))
STALL = (60 * MS, "wait", None, 50 * MS * NS)


def crash():
    zones = lay_out([USUAL] * 9 + [(*USUAL, ("save", 9 * MS))] + [USUAL] * 9)
    leave_unfinished(zones)
    return raw([*zones[:-1], Zone("tprof:mark=tprof dump: SIGSEGV", *[zones[-1].start] * 2), zones[-1]])


def many_workers():
    """The job's thread is the last of 17, and the main thread's zones fill the timeline."""
    main, jobs, _ = joined()
    for frame in main:
        zone = frame.children[0]
        for level in range(30):
            zone.children = [Zone(f"level {level}", zone.start, zone.end)]
            zone = zone.children[0]
    return version2([main, *[[Zone("idle", 0, main[-1].end)] for _ in range(15)], jobs])


CAPTURES = {
    "crash": crash,
    "hang": lambda: raw(lay_out([("load", 50 * MS), *[USUAL] * 20, ("autosave", 2000 * MS), *[USUAL] * 20])),
    "missed": lambda: raw(paced(every_tenth)),
    "slope": lambda: raw(paced(lambda number: [("think", number * 600)])),
    "causes": lambda: raw(lay_out([(*USUAL, *[(f"job {n}", n * MS)] * (n % 9 == 0)) for n in range(1, 70)])),
    "scheduler": lambda: with_cpu_time([("solve", 80 * MS)], MS),
    "recorder": lambda: with_cpu_time([("solve", 55 * MS)], MS, [STALL], Header(zone_cost=1)),
    "shrank": lambda: raw(lay_out([USUAL] * 9 + [("frame", 15, ("update", 5 * MS), ("draw", MS // 2))])),
    "workers": many_workers,
}


def test_the_page_says_what_frames_says(tprof, tmp_path):
    said = {}
    for name, make in CAPTURES.items():
        said[name] = tprof("frames", "--worst=1", "-", stdin=make()).stdout.decode()
        tprof("report", "-o", tmp_path / f"{name}.html", "-", stdin=make())
    (tmp_path / "said.json").write_text(json.dumps(said))
    run_in_browser("findings.mjs", tmp_path)
