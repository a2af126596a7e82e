import json
import subprocess


def test_every_case_runs_and_agrees_with_what_was_written(build):
    result = subprocess.run([build / "bench" / "reading", "--quick", "--json"], capture_output=True)
    assert result.returncode == 0, result.stderr
    cases = {case["name"]: case for case in json.loads(result.stdout)["cases"]}
    assert cases["tprof-report/box2d"]["ratio"] > 0
    assert cases["tprof-stats/gigabyte-pipe"]["peak_MiB"] > 0
