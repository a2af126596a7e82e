"""Writes the pages for calls.mjs and use.mjs, and runs them."""

import json
import subprocess
from pathlib import Path

from tools.report.tests import report_inputs as inputs
from tools.report.tests.report_inputs import MS, variable, zone
from tools.tests.analysis_model import all_zones, callers_and_callees, random_capture, records


def run_in_browser(script, folder):
    command = ["node", Path(__file__).with_name(script), folder]
    result = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, result.stdout + result.stderr


def test_the_page_the_command_and_the_model_agree_on_calls(tprof, tmp_path):
    threads, data = random_capture(5)
    zones, answers = all_zones(threads), {}
    assert any(outer.name == each.name for each in zones for outer in each.ancestors[:-1])
    for name in ["frame", "a", "b", "update physics"]:
        rows = answers[name] = records(tprof("tree", f"--calls={name}", "--format=jsonl", "-", stdin=data))
        figures = {(row["role"], row["name"]): [row["calls"] or 0, row["time_ns"]] for row in rows}
        assert figures == callers_and_callees(zones, name)
    (tmp_path / "answers.json").write_text(json.dumps(answers))
    wide = zone(b"main", b"".join(zone(b"%d" % i, ticks=1) for i in range(20_000)))
    pages = {"random": data, "game": inputs.game(), "wide": wide, "paths": inputs.unrepeated_paths(20_000)}
    for name, capture in pages.items():
        tprof("report", "-o", tmp_path / f"{name}.html", "-", stdin=capture)
    run_in_browser("calls.mjs", tmp_path)


def busy():
    """60 frames back to back, with spikes at 20 and 40, and more names and variables than show at first."""

    def frame(number):
        jobs = b"".join(zone(b"job %d" % i, ticks=10) for i in range(105))
        work = zone(b"update", jobs) + zone(b"draw", zone(b"sort", ticks=MS), ticks=MS)
        slow = zone(b"save", ticks=number * MS) if number in (20, 40) else b""
        return zone(b"frame", variable(b"first", number) + work + slow) + variable(b"after", number)

    return b"".join(variable(b"v%d" % i, i) for i in range(23)) + b"".join(map(frame, range(1, 61)))


def test_keys_clicks_and_accessibility(tprof, tmp_path):
    for make in [busy, inputs.game, inputs.recorded]:
        tprof("report", "-o", tmp_path / f"{make.__name__}.html", "-", stdin=make())
    run_in_browser("use.mjs", tmp_path)
