"""A harness, as the opening comment of its source describes it; see fuzz/harness.h."""
import hashlib
import re
import shutil
import subprocess
from pathlib import Path

FUZZ = Path("fuzz")
SMALL_CAPTURES = ("var_outside_zone.tprof", "full_mid_zone.tprof", "extreme_values.tprof", "names.tprof")


class Harness:
    def __init__(self, name: str, build: Path) -> None:
        self.name = name
        self.build = build
        self.source = FUZZ / "harnesses" / (f"v2/{name[:-1]}.c" if name.endswith("2") else f"{name}.c")
        self.corpus = FUZZ / "corpus" / name
        self.work = build / "fuzz" / "work" / name
        self.findings = build / "fuzz" / "findings" / name
        self.comment = self.source.read_text().partition("*/")[0]
        self.longest = int(self.setting("Longest", "512"))
        self.dictionary = FUZZ / "dictionaries" / f"{self.setting('Dictionary', 'stream')}.dict"

    def settings(self, key: str) -> list[list[str]]:
        return [line.split() for line in re.findall(rf"^ \* {key}: (.+)", self.comment, re.MULTILINE)]

    def setting(self, key: str, default: str) -> str:
        return next((words[0] for words in self.settings(key)), default)

    def program(self, engine: str) -> str:
        return str(self.build / "fuzz" / engine / self.name)

    def empty_folder(self, name: str) -> Path:
        folder = self.work / name
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        return folder

    def declared_seeds(self) -> list[Path]:
        seeds = []
        for place, *ends in self.settings("Seeds"):
            below = [Path(place), *sorted(Path(place).rglob("*"))]
            found = [path for path in below if path.name.endswith(tuple(ends or [""])) and path.is_file()]
            if not found:
                raise SystemExit(f"{self.source}: no seed matches {' '.join([place, *ends])}")
            seeds += found
        return seeds

    def converted_seeds(self) -> list[Path]:
        folder = self.empty_folder("converted")
        for format_name in (word for words in self.settings("Converted") for word in words):
            for capture in SMALL_CAPTURES:
                command = [str(self.build / "tprof"), "convert", f"--to={format_name}",
                           "-o", str(folder / f"{capture}.{format_name}"), f"vectors/captures/{capture}"]
                result = subprocess.run(command, capture_output=True, text=True)
                if result.returncode != 0:
                    raise SystemExit(f"{self.source}: cannot make a seed: {result.stderr}")
        return sorted(folder.iterdir())

    def seeds(self) -> list[Path]:
        """Never none, which AFL++ cannot start from."""
        return self.declared_seeds() + self.converted_seeds() + sorted(self.corpus.glob("*")) or [self.source]

    def seed_folder(self) -> Path:
        """The seeds, cut to the longest input."""
        folder = self.empty_folder("seeds")
        for content in {seed.read_bytes()[:self.longest] for seed in self.seeds()} - {b""}:
            store(content, folder)
        return folder


def store(content: bytes, folder: Path) -> Path:
    """Names the input as libFuzzer would."""
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / hashlib.sha1(content).hexdigest()
    path.write_bytes(content)
    return path
