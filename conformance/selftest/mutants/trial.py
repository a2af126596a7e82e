"""Builds one mutant in a scratch folder, and runs the golden vectors or a unit test against it."""
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from .mutations import Mutant

# Memory errors and variables with no value must show every time, and not by luck.
COMPILER = ["gcc", "-std=c11", "-w", "-D_GNU_SOURCE", "-pipe", "-ftrivial-auto-var-init=pattern"]
SANITIZERS = ["-fsanitize=address,undefined,bounds-strict", "-fno-sanitize-recover=all"]
ENVIRONMENT = {**os.environ, "ASAN_OPTIONS": "detect_leaks=0:symbolize=0:malloc_context_size=0"}
# A limit on CPU time ends an endless loop; one on real time would also end a sound mutant on a busy machine.
LIMITED = ["prlimit", "--cpu=2", "--core=0"]
HEADERS = Path("refcodec/include")
MODES = {1: ["events", "zones", "vars", "write", "threads", "seek"], 2: ["events2", "write2"]}


def versions_of(path: Path) -> list[int]:
    return [1, 2] if path.name == "groups.h" else [2] if path.parent.name == "v2" else [1]


def succeeds(*command: object) -> bool:
    """Each command used here says "no" with status 1. Any other failure is no verdict on the mutant."""
    result = subprocess.run(list(map(str, command)), env=ENVIRONMENT, capture_output=True)
    if result.returncode not in (0, 1):
        raise SystemExit(f"{command[0]} ended with {result.returncode}: {result.stderr.decode()}")
    return result.returncode == 0


@dataclass
class Trial:
    folder: Path
    tprof: Path
    archive: Path  # the adapter, the tests' helpers and the library, of which a mutant replaces some members
    mutant: Mutant

    def write(self, sources: list[Path]) -> None:
        """A header's mutant goes into all the sources of its version."""
        path = self.mutant.path
        users = [path] if path.suffix == ".c" else [
            source for source in sources if versions_of(source)[0] in versions_of(path)]
        for folder in {HEADERS, Path("refcodec/codec"), *(user.parent for user in users)}:
            shutil.copytree(folder, self.folder / folder, dirs_exist_ok=True)
        (self.folder / path).write_text(self.mutant.source)
        (self.folder / "all.c").write_text("".join(f'#include "{user}"\n' for user in users))

    def compile(self, flags: list[str]) -> bool:
        return succeeds(*COMPILER, *flags, "-I", self.folder / HEADERS, "-I.", "-c", self.folder / "all.c",
                        "-o", self.folder / "all.o")

    def link(self, *arguments: object) -> Path:
        program = self.folder / "program"
        command = [*COMPILER, *SANITIZERS, "-I", self.folder / HEADERS, "-fuse-ld=lld", *arguments,
                   self.folder / "all.o", self.archive, "-o", program]
        subprocess.run(list(map(str, command)), check=True)
        return program

    def passes_vectors(self, is_terse: bool) -> bool:
        modes = [f"--mode={mode}" for version in versions_of(self.mutant.path) for mode in MODES[version]]
        return succeeds(self.tprof, "conform", *modes, "--vectors-only", "--serve", "--fail-fast", "--jobs=1",
                        "--shrink-time=0", "--timeout=2min", f"--failures={self.folder}/failures",
                        "--", "env", *["TERSE=1"] * is_terse, *LIMITED,
                        self.link("-Wl,--wrap=run_mode,--wrap=tprof_write_event"))

    def passes_test(self, test: str) -> bool:
        """A test that does not exist passes."""
        file, _, name = test.partition("::")
        program = self.link("-I.", f"refcodec/tests/{file}", "-lcriterion")
        return succeeds(*LIMITED, program, "--filter", f"*/{name}")
