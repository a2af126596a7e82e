"""The recording benchmark runs, checks its recordings and takes a plugin."""

import json
import platform
import re
import subprocess
from pathlib import Path

import pytest


def test_every_case_runs_and_decodes(build):
    result = subprocess.run([build / "bench/recording", "--quick", "--json"], check=True, capture_output=True)
    assert result.stderr == b"", "each of our recorders reports its events"
    cases = {case["name"]: case for case in json.loads(result.stdout)["cases"]}
    assert cases["tprof/literal"]["bytes_each"] < cases["barectf/literal"]["bytes_each"]
    assert cases["tprof-shared/literal"]["worst_ns"] >= cases["tprof-shared/literal"]["p99.9_ns"] > 0
    assert cases["session/literal"]["bytes_each"] < cases["session-despiker/literal"]["bytes_each"]


@pytest.fixture
def run_plugin(root, build, tmp_path):
    """Runs the manual's plugin, or that of 0.2.0, which only counts, after each (old, new) edit."""
    sources = {
        "reports": re.search(r"```c\n(.*?)```", (root / "docs/benchmarks.md").read_text(), re.S)[1],
        "counts": (root / "bench/tests/counting_plugin.c.txt").read_text(),
    }

    def run(kind, edits, workload="*", *options, pace="--quick"):
        source = sources[kind]
        for old, new in edits:
            assert old in source
            source = source.replace(old, new)
        (tmp_path / "mine.c").write_text(PRELUDE + source)
        includes = [f"-I{root}", f"-I{root}/refcodec/include"]
        subprocess.run(["cc", "-O2", "-shared", "-fPIC", *includes, "mine.c", "-omine.so"], cwd=tmp_path,
                       check=True)
        return subprocess.run([build / "bench/recording", pace, f"--filter=mine/{workload}", *options],
                              capture_output=True, text=True, cwd=tmp_path, env={"BENCH_PLUGINS": "mine.so"})

    return run


PRELUDE = """
#include <stdint.h>
#include <time.h>
static _Thread_local uint64_t kept, calls;
static uint64_t read_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * UINT64_C(1000000000) + now.tv_nsec;
}
"""
COUNTER = "bench_counter(bench_get_inputs())"
MONOTONIC = "read_ns(CLOCK_MONOTONIC)"
IN_NS = ("1e9 / bench_get_inputs()->clock.frequency", "1")


def clock(expression):
    return (COUNTER, f"({expression})")


def cached(reading):
    return clock(f"calls++ % 16 ? kept : (kept = {reading})")


def once_a_zone(reading):
    return clock(f"name ? (kept = {reading}) : kept")


def end(body):
    return ("BENCH_END(state) add(state, NULL)", f"BENCH_END(state) {body}")


def macro(definition):
    """It may call repeat(), which adds an event at the time of the one before."""
    return ("#define BENCH_RECORDER", f"""
static void repeat(event_log *to, const char *name)
{{
    to->entries[to->count] = (struct entry){{to->entries[to->count - 1].counter, name}};
    to->count++;
}}
static void end_scope(void **state) {{ add(*state, NULL); }}
#define {definition}
#define BENCH_RECORDER""")


NEXT = macro("BENCH_NEXT(state, name) (add(state, NULL), repeat(state, name))")
SCOPE = macro("BENCH_SCOPE(state, name) "
              "__attribute__((cleanup(end_scope))) void *scope = (add(state, name), state)")
SET_BY_OURS = clock(f"calls++ % 1000 ? 0 : {COUNTER}, {MONOTONIC}")


@pytest.mark.parametrize("kind, edits, workload", [
    pytest.param(kind, edits, workload, id=f"{kind}-{name}")
    for kind in ("reports", "counts")
    for in_ns in [[IN_NS] if kind == "reports" else []]
    for name, edits, workload in [
        ("unchanged", [], "*"),
        ("next shares a reading", [NEXT], "next"),
        ("next reads twice", [macro("BENCH_NEXT(state, name) (add(state, NULL), add(state, name))")], "next"),
        ("scope", [SCOPE], "scoped"),
        ("cheap coarse clock", [clock("read_ns(CLOCK_MONOTONIC_COARSE)"), *in_ns], "literal"),
        ("own clock set by ours", [SET_BY_OURS, *in_ns], "literal"),
    ]
    if (kind, name) != ("counts", "cheap coarse clock")
])
def test_an_honest_plugin_passes(run_plugin, kind, edits, workload):
    result = run_plugin(kind, edits, workload)
    assert result.returncode == 0, result.stderr
    assert "mine/" in result.stdout
    assert re.search(r"mine is left out of .* dynamic .* variable", result.stderr)
    assert result.stderr.count("mine's ends, nesting and times are not checked") == (kind == "counts")


TOO_FEW_READINGS = "skips readings of the clock.* it took {}, where its starts and ends need 1024"
MISSED_PAUSE = "the times miss a pause"
FAULTS = {
    "zone lost": ("counts", [("tally.zones++", "tally.zones += i > 0")], "holds 1023 zones, but 1024"),
    "no ends, in counts": ("counts", [end("")], TOO_FEW_READINGS.format(512)),
    "one reading a zone, in counts": ("counts", [once_a_zone(COUNTER)], TOO_FEW_READINGS.format(512)),
    "cached clock, in counts": ("counts", [cached(COUNTER)], TOO_FEW_READINGS.format(64)),
    "no ends": ("reports", [end("")], "holds 0 ends of zones, but 1024"),
    "one end lost": ("reports", [end("if (++calls != 900) add(state, NULL)")], "holds 1023 ends of zones"),
    "ends doubled": ("reports", [end("(add(state, NULL), add(state, NULL))")], "holds 2048 ends of zones"),
    "flat zones": ("reports", [end(""), ("name) add(state, name)", "name) add(state, name), add(state, 0)")],
                   "nest wrongly: event 2 ends a zone, but should start one"),
    "names dropped": ("reports", [("add(state, name)", 'add(state, "")')], "holds 0 bytes of zone names"),
    "names mixed up": ("reports", [("add(state, name)", 'add(state, name[8] ? name : "whatever")')],
                       "event 15 is named 'whatever', but should be 'present_'"),
    "constant clock": ("reports", [clock("7")], MISSED_PAUSE),
    "a count for a clock": ("reports", [clock("++calls"), IN_NS], MISSED_PAUSE),
    "cached clock": ("reports", [cached(MONOTONIC), IN_NS], MISSED_PAUSE),
    "one reading a zone": ("reports", [once_a_zone(MONOTONIC), IN_NS], MISSED_PAUSE),
    "clock runs backwards": ("reports", [clock(f"INT64_MAX - {MONOTONIC}"), IN_NS], "times go backwards"),
}


@pytest.mark.parametrize("kind, edits, complaint", FAULTS.values(), ids=FAULTS)
def test_a_broken_plugin_fails_with_the_cause_and_no_figures(run_plugin, kind, edits, complaint):
    result = run_plugin(kind, edits, "literal")
    assert (result.returncode, result.stdout) == (2, "")
    assert re.search(f"mine/literal: .*{complaint}", result.stderr), result.stderr


def test_a_plugin_that_only_counts_cannot_beat_the_clock(run_plugin):
    """With no clock at all it is some ten times too fast, in each of the trials."""
    if "tsc" not in Path("/sys/devices/system/clocksource/clocksource0/current_clocksource").read_text():
        pytest.skip("the benchmark's clock is not the CPU's counter")
    result = run_plugin("counts", [clock("7")], "literal", pace="--trials=9")
    assert result.returncode == 2 and "less than its readings of a clock would take" in result.stderr


@pytest.mark.parametrize("definition, workload", [
    ("BENCH_NEXT(state, name) (repeat(state, NULL), repeat(state, name))", "next"),
    ("BENCH_SCOPE(state, name) add(state, name), repeat(state, NULL)", "scoped"),
])
def test_an_optional_macro_must_read_the_clock_too(run_plugin, definition, workload):
    result = run_plugin("reports", [clock(MONOTONIC), IN_NS, macro(definition)], workload)
    assert result.returncode == 2 and f"mine/{workload}: {MISSED_PAUSE}" in result.stderr


counts_instructions = pytest.mark.skipif(platform.machine() != "x86_64", reason="only x86-64 is counted")


def instructions(result):
    assert result.returncode == 0, result.stderr
    return {case["name"]: case.get("instructions") for case in json.loads(result.stdout)["cases"]}


def only_assembly(begin):
    """A recorder that keeps nothing. Its start is `begin`, where %0 is a variable, and its end is one nop."""
    clobbers = '"rax", "rcx", "rdx", "rsi", "rdi", "r10", "r11", "cc"'
    return [
        ("#define BENCH_RECORDER", "static uint64_t variable;\n#define BENCH_KEEPS_NOTHING 1\n"
                                   "#define BENCH_RECORDER"),
        ("name) add(state, name)", f'name) __asm__ volatile("{begin}" : "+m"(variable) : : {clobbers})'),
        end('__asm__ volatile("nop")'),
    ]


BLOCK_SIGNALS = ("pushq $-1; mov $14, %%eax; mov $2, %%edi; mov %%rsp, %%rsi; xor %%edx, %%edx;"
                 "mov $8, %%r10d; syscall; movq $0, (%%rsp); mov $14, %%eax; syscall; pop %%rax;")
KNOWN_COUNTS = {
    "straight": (".rept 20; nop; .endr", 20),
    "repeated store": ("lea %0, %%rdi; mov $8, %%ecx; rep stosb", 3),
    "rare slow call": ("incq %0; testq $63, %0; jnz 1f; .rept 99; nop; .endr; 1:", 3),
    "rare call that blocks signals": (f"incq %0; testq $63, %0; jnz 1f; {BLOCK_SIGNALS} 1:", 3),
    "slow after a long gap": ("rdtsc; mov %%eax, %%ecx; sub %0, %%ecx; mov %%eax, %0; cmp $999, %%ecx; jb 1f;"
                              ".rept 99; nop; .endr; 1:", 6),
}


@counts_instructions
@pytest.mark.parametrize("begin, count", KNOWN_COUNTS.values(), ids=KNOWN_COUNTS)
def test_instructions_are_those_of_the_usual_path(run_plugin, begin, count):
    found = instructions(run_plugin("reports", only_assembly(begin), "literal", "--json"))["mine/literal"]
    share_of_loop = found - (count + 1)
    assert 0 < share_of_loop < 1


@counts_instructions
def test_a_recorder_that_always_blocks_signals_has_no_count(run_plugin):
    result = run_plugin("reports", only_assembly(BLOCK_SIGNALS), "literal", "--json")
    assert instructions(result)["mine/literal"] is None


@counts_instructions
def test_our_counts_are_the_same_in_each_run(build):
    if "tsc" not in Path("/sys/devices/system/clocksource/clocksource0/current_clocksource").read_text():
        pytest.skip("the benchmark's clock is not the CPU's counter")
    filters = [f"--filter=*/{workload}" for workload in ("literal", "scoped", "next")]
    command = [build / "bench/recording", "--quick", "--json", *filters]
    first, second = (instructions(subprocess.run(command, capture_output=True)) for _ in range(2))
    assert first == second and all(first.values())
    assert {f"session{way}/scoped" for way in ("", "-c++", "-single", "-plugin", "-shared")} <= set(first)
    assert first["session-plugin/literal"] > first["session/literal"], "the plugin uses its own copy"
