"""A spec's ABNF as regular expressions. Only the constructs that the specs use are understood."""

import re

COUNTED_BYTES = "<one byte N, then exactly N bytes of any value>"
ELEMENT = re.compile(r"(\d*)(\*?)(\d*)([a-z][a-z0-9-]*|\()")


def pattern(spec, start):
    text = re.search(r"```abnf\n(.*?)```", spec, re.DOTALL)[1]
    rules = dict(re.findall(r"^(\S+) *= (.*)", re.sub(r"\n +", " ", text), re.MULTILINE))

    def rule(name):
        if rules[name] == COUNTED_BYTES:
            return "(?:" + "|".join(rf"\x{size:02x}.{{{size}}}" for size in range(256)) + ")"
        return group(iter(rules[name].replace("[", "*1(").replace("]", ")").split()))

    def group(tokens):
        return "(?:" + "".join(element(token, tokens) for token in iter(lambda: next(tokens, ")"), ")")) + ")"

    def element(token, tokens):
        if token in ("/", '""'):
            return "|" if token == "/" else ""
        if token.startswith("%x"):
            return "".join("[\\x" + span.replace("-", "-\\x") + "]" for span in token[2:].split("."))
        least, star, most, name = ELEMENT.fullmatch(token).groups()
        repeat = f"{{{least or 0},{most}}}" if star else f"{{{least or 1}}}"
        return (group(tokens) if name == "(" else rule(name)) + repeat

    return re.compile(rule(start).encode(), re.DOTALL)
