"""Makes the mutants of a C file: each changes one operator, constant, condition or statement.

It relies on the project's formatting, which puts a function's braces in column 0 and spaces around
binary operators.
"""
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

Edit = tuple[int, int, str]  # start, end, replacement

SWAPS = {
    "<": ["<=", ">"], "<=": ["<", ">="], ">": [">=", "<"], ">=": [">", "<="], "==": ["!="], "!=": ["=="],
    "&&": ["||"], "||": ["&&"], "+": ["-"], "-": ["+"], "*": ["+"], "/": ["*"], "%": ["/"],
    "<<": [">>"], ">>": ["<<"], "&": ["|"], "|": ["&"], "^": ["|"],
    "+=": ["-="], "-=": ["+="], "|=": ["&="], "&=": ["|="],
    "++": ["--"], "--": ["++"], "!": [""], "~": [""], "true": ["false"], "false": ["true"],
}
OPERATOR = re.compile(r"(?<= )[-<>=!&|+*/%^]{1,2}(?=\s)|\+\+|--|[!~](?=[\w(])|\btrue\b|\bfalse\b")
NUMBER = re.compile(r"\b(0x[0-9a-f]+|\d+)(?=U?\b)")
NAMED_NUMBER = re.compile(r"\bTPROF2?_(MAX_\w+|\w+_(SIZE|GROUPS|BITS|MASK|MARK)|HEARTBEAT|DOUBLE"
                          r"|CHECKPOINT|ZONE_START|ZONE_END|INFO|VARIABLE|INT|FLOAT)\b(?!\()")
STATEMENT = re.compile(r"^ +(?!return\b|for\b|if\b|while\b|else\b|\w+ +\**\w)([\w*][^;{]*(?:\{[^;]*\})?;)$",
                       re.MULTILINE)
FUNCTION = re.compile(r"(\w+)\([^;{}#]*\)\n\{\n(.*?)\n\}\n", re.DOTALL)
NOT_COMPILED = re.compile(r"/\*.*?\*/|^#else\n.*?^#endif|^#[^\n]*", re.DOTALL | re.MULTILINE)


@dataclass(frozen=True)
class Mutant:
    path: Path
    function: str
    change: str  # the line, with [[old => new]] in it
    source: str

    @property
    def key(self) -> str:
        return f"{self.function}: {self.change}"


def closing_parenthesis(code: str, start: int) -> int:
    depth = 1
    while depth > 0:
        depth += {"(": 1, ")": -1}.get(code[start], 0)
        start += 1
    return start - 1


def edits(code: str) -> Iterator[Edit]:
    for match in OPERATOR.finditer(code):
        yield from ((*match.span(), other) for other in SWAPS.get(match[0], []))
    for match in NUMBER.finditer(code):
        style, number = "#x" if "x" in match[0] else "d", int(match[0], 0)
        yield from ((*match.span(), format(other, style)) for other in (number + 1, number - 1) if other >= 0)
    for match in NAMED_NUMBER.finditer(code):
        yield from ((*match.span(), f"({match[0]} {sign} 1)") for sign in "+-")
    for match in re.finditer(r"\bif \(", code):
        yield from ((match.end(), closing_parenthesis(code, match.end()), way) for way in ("false", "true"))
    for match in STATEMENT.finditer(code):
        yield *match.span(1), ";"


def describe(code: str, edit: Edit) -> str:
    start, end, replacement = edit
    before, after = code[:start].rpartition("\n")[2], code[end:].partition("\n")[0]
    return " ".join(f"{before}[[{code[start:end]} => {replacement}]]{after}".split())


def mutants_of(path: Path) -> Iterator[Mutant]:
    source = path.read_text()
    code = NOT_COMPILED.sub(lambda match: re.sub(r"[^\n]", " ", match[0]), source)
    for function in FUNCTION.finditer(code):
        if function[1].endswith("_inline"):  # the fast loop's callers are no part of the reference
            continue
        base = function.start(2)
        for start, end, replacement in sorted(edits(function[2])):
            yield Mutant(path, function[1], describe(function[2], (start, end, replacement)),
                         source[:base + start] + replacement + source[base + end:])
