import json
import subprocess


def run_scaling(build, *patterns):
    command = [build / "bench" / "scaling", "--quick", "--json", *(f"--filter={glob}" for glob in patterns)]
    result = subprocess.run(command, capture_output=True)
    assert result.returncode == 0, result.stderr
    return {case["name"]: case for case in json.loads(result.stdout)["cases"]}


def test_every_job_and_every_shape_runs(build):
    cases = run_scaling(build, "*/frames", "lib-*", "report/*", "from-prof/*", "diff/*")
    assert len({name.split("/")[1] for name in cases}) == 10
    assert all(case["growth"] > 0 for case in cases.values())
    assert all(("peak_MiB" in case) != name.startswith("lib-") for name, case in cases.items())
