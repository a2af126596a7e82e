"""The recording benchmark runs, checks its recordings and takes a plugin. No time is judged."""

import json
import re
import subprocess


def test_every_case_runs_and_decodes(build):
    result = subprocess.run([build / "bench/recording", "--quick", "--json"], check=True, capture_output=True)
    cases = {case["name"]: case for case in json.loads(result.stdout)["cases"]}
    assert cases["tprof/literal"]["bytes_each"] < cases["barectf/literal"]["bytes_each"]
    assert cases["tprof-shared/literal"]["worst_ns"] >= cases["tprof-shared/literal"]["p99.9_ns"] > 0
    assert cases["session/literal"]["bytes_each"] < cases["session-despiker/literal"]["bytes_each"]


def test_a_plugin_that_loses_zones_is_caught(root, build, tmp_path):
    sample = re.search(r"```c\n(.*?)```", (root / "docs/benchmarks.md").read_text(), re.S)[1]
    faulty = sample.replace("tally.zones++", "tally.zones += i > 0")
    assert faulty != sample
    for source, status in ((sample, 0), (faulty, 2)):
        (tmp_path / "mine.c").write_text(source)
        includes = [f"-I{root}", f"-I{root}/refcodec/include"]
        subprocess.run(["cc", "-shared", "-fPIC", *includes, "mine.c", "-omine.so"], cwd=tmp_path, check=True)
        result = subprocess.run([build / "bench/recording", "--quick", "--filter=mine/literal"],
                                capture_output=True, cwd=tmp_path, env={"BENCH_PLUGINS": "mine.so"})
        assert result.returncode == status
        assert re.search(rb"mine is left out of .* dynamic .* next", result.stderr)
    found, expected = re.search(rb"holds (\d+) zones, but (\d+) were recorded", result.stderr).groups()
    assert int(found) == int(expected) - 1
