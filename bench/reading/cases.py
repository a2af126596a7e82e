"""The cases of three benchmarks, as docs/benchmarks.md describes them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from . import inputs
from .inputs import Input, capture, in_form, scaled, workload
from .trials import Trial, bare_write, checked_stats, command, library, packing, writing

MB = 10**6
CHECKPOINTS = "--zones-per-checkpoint=2000"


@dataclass
class Case:
    """See bench/trial.h."""

    name: str
    run: Callable[[], Trial]
    baseline: str = "-"
    max_ratio: float = 0
    min_speedup: float = 0
    max_trials: int = 0
    unit: str = "event"


def baseline(name: str, read: Input) -> Case:
    return Case(f"baseline/{name}", partial(library, "baseline-0 baseline-16 baseline-32 baseline-48", read))


def library_cases(name: str, read: Input, decoder: float = 0, zones: float = 0) -> Iterator[Case]:
    yield baseline(name, read)
    for job, speedup in {"decoder": decoder, "zones": zones, "validator": 0}.items():
        yield Case(f"{job}/{name}", partial(library, job, read), f"baseline/{name}", min_speedup=speedup)
    if name in ("lua", "irregular", "no_checkpoints"):
        yield Case(f"validator-2-threads/{name}", partial(library, "parallel", read), f"baseline/{name}")


def over(other: str, arguments: str, name: str, read: Input, ratio: float = 0) -> Case:
    return Case(f"tprof-{arguments.split()[0]}/{name}", partial(command, arguments, read), other, ratio)


def real_program(name: str, file: str, form: str, frames: str, reader2: float = 0) -> Iterator[Case]:
    """The targets for size: 6 bytes a zone on lua, and half of its utrace_bytes after zstd; 7.5 on box2d."""
    first, second, floor = capture(file, form), capture(file, "tprof2"), f"baseline/{name}"
    yield from library_cases(name, capture(file, "despiker"), decoder=1.25, zones=1)
    yield over(floor, "validate", name, first)
    yield over(floor, "stats", name, first, 2)
    yield over(f"tprof-stats/{name}", f"frames {frames}", name, first, 1.5)
    yield over(f"tprof-stats/{name}", f"report -o - {frames}", name, first, 3)
    yield Case(f"reader/{name}2", partial(library, "reader2", second), floor, min_speedup=reader2)
    yield Case(f"zones/{name}2", partial(library, "zones2", second), floor)
    yield over(floor, "stats", f"{name}2", second, 1.2)
    yield Case(f"size/{name}2", partial(packing, second, capture(file, "utrace")), max_trials=1, unit="zone")


def large_files() -> Iterator[Case]:
    """The target on a pipe is a peak of 64 MiB."""
    gigabyte, lua, copies = workload(1000 * MB, CHECKPOINTS), capture("lua-sort.utrace", "tprof2"), 90
    gigabyte2 = replace(lua.through("workload --repeat=$SIZE"), size=copies)

    def millisecond() -> Trial:
        start = (2 * (scaled(copies) // 2) + 1) * lua.count("last_time") // 2
        return command(f"stats --start={start}ticks --end={start + 10000}ticks", gigabyte2, per_run=True)

    def on_pipe(arguments: str, read: Input) -> Trial:
        trial = command(arguments, read, has_peak=True, is_piped=True)
        return replace(trial, units=trial.units * (scaled(copies) if read == gigabyte2 else 1))

    long = partial(Case, max_trials=3, unit="run")
    yield long("tprof-validate/gigabyte", partial(command, "validate", gigabyte, per_run=True))
    yield long("tprof-stats/gigabyte2", partial(command, "stats", gigabyte2, per_run=True))
    yield long("tprof-stats-1ms/gigabyte2", millisecond, "tprof-stats/gigabyte2", 0.05)
    for words in ("validate", "dump --format=listing", "zones --format=listing", "stats"):
        yield Case(f"tprof-{words.split()[0]}/gigabyte-pipe", partial(on_pipe, words, gigabyte), max_trials=1)
    yield Case("tprof-stats/gigabyte2-pipe", partial(on_pipe, "stats", gigabyte2), max_trials=1)


def reading() -> Iterator[Case]:
    yield from real_program("lua", "lua-sort.utrace", "tprof", "--level=20", reader2=1.8)
    yield from real_program("box2d", "box2d-rain.despiker", "despiker", "--frame=Step")
    yield from real_program("drift", "drift.despiker", "despiker", "--frame=frame")
    yield from real_program("truetype", "stb-truetype.despiker", "despiker", "--frame=frame")

    # Made-up streams, as guards. The small ones are many, or the processor would learn their branches.
    variables = partial(workload, 25 * MB, "--zones-per-checkpoint=20 --zones-per-variable=4")
    made_up = {"irregular": workload(100 * MB, CHECKPOINTS), "no_checkpoints": workload(100 * MB),
               "with_variables": variables()}
    for name, read in made_up.items():
        yield from library_cases(name, read, decoder=1 if name == "irregular" else 0)
        yield over(f"baseline/{name}", "stats", name, read)
    yield over("baseline/irregular", "validate", "irregular", made_up["irregular"])
    for job in ("validate", "stats"):
        yield over("baseline/with_variables", job, "framing", variables(4))
    yield from library_cases("small", workload(10000, CHECKPOINTS, 1000))
    yield Case("tprof-stats/small", partial(command, "stats", workload(10000, CHECKPOINTS), True), unit="run")

    # The targets: 500 MB/s for a listing, or else twice the time of a bare write; 300 MB/s for Chrome's JSON.
    yield Case("bare-write", bare_write, max_trials=3, unit="byte")
    for job, name in {"dump --format=listing": "irregular", "dump --format=text": "with_variables",
                      "zones --format=listing": "with_variables", "zones --format=csv": "with_variables",
                      "zones --format=jsonl": "with_variables", "convert --to=chrome": "irregular"}.items():
        yield Case(f"tprof-{job.split()[0]}-{job.split('=')[1]}/{name}", partial(writing, job, made_up[name]),
                   "bare-write", max_trials=3, unit="byte")
    yield from large_files()


def foreign() -> Iterator[Case]:
    size = 138_200_000  # five million zones
    for name, native in {"one_thread": workload(size, CHECKPOINTS),
                         "many_threads": workload(size // 16, CHECKPOINTS, 16)}.items():
        yield baseline(name, native)
        case = partial(Case, baseline=f"baseline/{name}", max_trials=5)
        for form in ("prof",) if native.is_framed else ("prof", "utrace"):
            for suffix in ("", "-pipe"):
                run = partial(checked_stats, in_form(native, form), is_piped=bool(suffix))
                yield case(f"{form}-stats{suffix}/{name}", run, max_ratio=4 if form == "prof" else 0)
        if not native.is_framed:
            run = partial(command, "convert --to=utrace", in_form(native, "utrace"), has_peak=True)
            yield case(f"utrace-to-utrace/{name}", run)


FRAMES = "--zones-per-frame=200 --zones-per-checkpoint=200 --zones-per-variable=20"
SHAPES = {  # the larger size of each thread, and the options
    "frames": (28 * MB, FRAMES), "pipe": (28 * MB, FRAMES), "irregular": (28 * MB, CHECKPOINTS),
    "no-checkpoints": (28 * MB, ""), "long-names": (228 * MB, f"{FRAMES} --name-prefix=200"),
    "distinct": (30 * MB, f"{FRAMES} --distinct"), "deep": (26 * MB, f"{CHECKPOINTS} --deep"),
    "variables": (32 * MB, f"{CHECKPOINTS} --only-variables"), "threads": (28000, FRAMES),
    "tiny": (2000, FRAMES),
}
LIBRARY_JOBS = """decoder zones variables classifier validator parallel slices seek listing encoder recorder
                  session framing""".split()
FOR_ONE_THREAD = ("listing", "encode", "to-tprof", "from-csv")


def scaling_jobs() -> Iterator[tuple[str, str, str]]:
    """Each job's name, its arguments, and the form that it reads."""
    for job in ("dump", "zones", "vars", "stats", "tree", "frames"):
        lists = ["listing"] * (job in ("dump", "zones", "vars"))
        for form in ("text", "csv", "jsonl", *lists):
            yield f"{job}-{form}", f"{job} --format={form}", ""
        yield f"{job}-v2", job, "tprof2"
    for words in ("validate", "recover -o /dev/null", "report -o /dev/null"):
        yield words.split()[0], words, ""
        yield f"{words.split()[0]}-v2", words, "tprof2"
    yield from ((f"stats-{scope}", f"stats --scope={scope}", "") for scope in ("thread", "parent", "frame"))
    yield from (("stats-site-v2", "stats --by-site", "tprof2"), ("encode", "encode", "listing"))
    yield "diff", "diff {}", ""
    for form in ("tprof", "despiker", "chrome", "folded", "utrace", "tprof2"):
        yield f"to-{form}", f"convert --to={form}", ""
    yield from ((f"from-{form}", "stats", form) for form in ("chrome", "utrace", "prof", "csv"))
    yield from ((f"lib-{job}", job, "") for job in LIBRARY_JOBS)


def suits(job: str, shape: str) -> bool:
    if job.startswith("lib-"):
        return shape not in ("pipe", "tiny") and (job == "lib-framing") == (shape == "threads")
    if shape == "variables":  # our writer of .prof files has no values, and diff needs zones
        return job not in ("from-prof", "diff")
    return shape != "threads" or not job.endswith(FOR_ONE_THREAD)


def scaling() -> Iterator[Case]:
    kept_shape = ""

    def run(job: str, arguments: str, form: str, shape: str, fraction: int) -> Trial:
        size, options = SHAPES[shape]
        read = in_form(workload(size // fraction, options, 1000 if shape == "threads" else 0), form)
        if job.startswith("lib-"):
            return library(arguments, read, counts_cpu=True)
        return command(arguments, read, per_run=shape == "tiny", has_peak=True, is_piped=shape == "pipe",
                       counts_cpu=True)

    def grow(job: str, arguments: str, form: str, shape: str) -> Trial:
        nonlocal kept_shape
        if shape != kept_shape:  # all shapes at once would take several gigabytes
            inputs.forget_all()
        kept_shape = shape
        small, large = (run(job, arguments, form, shape, fraction) for fraction in (10, 1))
        if small.figures:
            large.figures["MiB_growth"] = large.figures["peak_MiB"] / small.figures["peak_MiB"]
        large.figures["growth"] = large.ns / small.ns
        return large

    for shape in SHAPES:
        for job in scaling_jobs():
            if suits(job[0], shape):
                unit = "run" if shape == "tiny" else "event"
                yield Case(f"{job[0]}/{shape}", partial(grow, *job, shape), max_trials=1, unit=unit)


BENCHMARKS = {"reading": reading, "foreign": foreign, "scaling": scaling}
