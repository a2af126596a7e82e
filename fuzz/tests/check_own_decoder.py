"""`make fuzz DECODER=...`, as docs/fuzzing.md gives it, finds a wrong decoder under each engine.

`make fuzz-smoke` runs this, since it needs the instrumented build.
"""
import re
import subprocess

import pytest

# No vector has this length, so that the engine has to find it.
RIGHT = "event->text_size = take_byte(in);"
WRONG = "event->text_size = take_byte(in); event->text_size -= event->text_size == LENGTH;"


def shown_input(text, root):
    """A small input is printed, and a large one is saved."""
    use, given = re.search(r"the input, for (.*): (\S+)", text).groups()
    return bytes.fromhex(given) if use.startswith("xxd") else (root / given).read_bytes()


@pytest.mark.parametrize("engine", ["libfuzzer", "afl"])
def test_a_wrong_decoder_is_found_and_can_be_replayed(engine, root, tmp_path):
    source = (root / "fuzz/example_decoder.c").read_text()
    assert RIGHT in source
    decoder = tmp_path / "decoder.c"
    decoder.write_text(source.replace(RIGHT, WRONG))
    result = subprocess.run(
        ["make", "fuzz", f"DECODER={decoder}", "DECODER_FLAGS=-DLENGTH=19", f"FUZZ_ENGINE={engine}",
         "HARNESS=differential", "FUZZ_TIME=120", "FUZZ_ARGS=--seed 1 --fresh"],
        cwd=root, capture_output=True, text=True)
    assert result.returncode != 0
    assert "To see it again: " in result.stdout, result.stdout + result.stderr

    program, finding = result.stdout.partition("To see it again: ")[2].split()[:2]
    replay = subprocess.run([program, finding], cwd=root, capture_output=True, text=True)
    (root / finding).unlink()
    assert replay.returncode != 0
    for shown in (result.stdout, replay.stderr):
        theirs, ours = shown.split("ours, up to there")
        assert "your decoder delivers another event" in theirs
        assert "length 18" in theirs and "length 19" in ours
        offset = int(re.search(r"difference at byte (\d+)", theirs)[1])
        given = shown_input(ours, root)
        assert given[offset + 1] == 19
        assert ("the input, for xxd" in ours) == (len(given) <= 2048)


def test_a_mistake_at_a_limit_is_found_and_its_long_input_saved(root, tmp_path):
    source, right = (root / "fuzz/example_decoder2.c").read_text(), ".file_size = site.file.size,"
    assert right in source
    decoder = tmp_path / "decoder.c"
    decoder.write_text(source.replace(right, ".file_size = site.file.size % (1 << 20),"))
    result = subprocess.run(
        ["make", "fuzz", f"DECODER={decoder}", "HARNESS=differential2", "FUZZ_TIME=120",
         "FUZZ_ARGS=--seed 1 --fresh"], cwd=root, capture_output=True, text=True)
    assert result.returncode != 0 and "file of 1048576 bytes" in result.stdout, result.stdout + result.stderr
    (root / result.stdout.partition("To see it again: ")[2].split()[1]).unlink()
    saved = root / result.stdout.partition("for tprof dump --explain: ")[2].split()[0]
    assert saved.stat().st_size > 1 << 20
    saved.unlink()
