"""Regenerates vectors/golden/ and vectors/manifest.json: python3 -m vectors.generator"""

from pathlib import Path

from .manifest import write

write(Path(__file__).resolve().parents[1])
