"""Regenerates both versions' vectors and manifests: python3 -m vectors.generator"""

from pathlib import Path

from .manifest import write

write(Path(__file__).resolve().parents[1])
