"""Settle reading errors by the parser and by real names. No number is ever made up."""

import ast
import builtins
import contextlib
import io
import keyword
import math
import random
import re
import sys
import tokenize
import warnings
from collections import defaultdict
from collections.abc import Iterator

from .glyphs import harmonised
from .lines import Reading
from .stitching import Listing
from .views import Row

_PUNCTUATION = ("()[]{}", "'\"`", ":;", ".,", "-_=")
_ALIKE = str.maketrans("I1|0", "lllo")
_PYTHON = {
    *keyword.kwlist,
    *sys.stdlib_module_names,
    *(name for owner in (builtins, math, random, str, list, dict) for name in dir(owner)),
}
_NEVER_SHOWN = "# (This line was never on screen.)"


def settle(listing: Listing, real_names: set[str]) -> tuple[list[str], dict[int, str]]:
    """The script's lines, and what is doubtful about some of them, by line number."""
    rows = listing.rows
    readings = [row.reading for row in rows if row and row.reading]
    texts = dict(zip(readings, harmonised(readings), strict=True))
    lines, others = [], []
    for row in rows:
        first, *rest = _spellings(row, texts)
        lines.append(first)
        others.append(rest)
    while (error := _error_line(lines)) is not None and _parse_further(lines, others, error):
        pass
    _mend_dots(lines, real_names | _PYTHON)
    _mend_names(lines, real_names | _PYTHON)
    _mend_constants(lines, real_names)
    doubts = {}
    for number, (row, line) in enumerate(zip(rows, lines, strict=True), 1):
        if row is None:
            doubts[number] = "was never on screen"
        elif row.hidden and line and not line.endswith((")", "]", ":")):
            doubts[number] = "was never shown whole"
        elif not row.sure and any(_digits(other) != _digits(line) for other in others[number - 1]):
            doubts[number] = "has a number that was hard to read"
    return lines, doubts


def _spellings(row: Row | None, texts: dict[Reading, str]) -> list[str]:
    """The likeliest first."""
    if row is None or row.reading is None:
        return ["" if row else _NEVER_SHOWN]
    read = dict.fromkeys([texts[row.reading], *dict(row.reading.votes.most_common())])
    return [" " * row.indent + text + row.continuation for text in read]


def language_of(lines: list[str]) -> str:
    """Python, unless its lines end as those of another language do."""
    written = [line for line in lines if line.strip()]
    if sum(line.endswith((";", "{", "}")) for line in written) > len(written) / 2:
        return "javascript"
    return (
        "lua" if any(re.fullmatch(r"\s*(end|local \w.*)", line) for line in written) else "python"
    )


def _digits(text: str) -> list[str]:
    return re.findall(r"-?\.?\d[\d.]*", text)


def _error_line(lines: list[str]) -> int | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse("\n".join(lines))
    except SyntaxError as error:
        return min(error.lineno or 1, len(lines)) - 1
    return None


def _parse_further(lines: list[str], others: list[list[str]], error: int) -> bool:
    """Take another reading of the line or, if only one look-alike mark gets past it, that mark."""

    def helps(line: str) -> bool:
        later = _error_line([*lines[:error], line, *lines[error + 1 :]])
        return later is None or later > error

    fixes = [line for line in others[error] if helps(line)][:1]
    swaps = (line for line in _swaps(lines[error]) if _digits(line) == _digits(lines[error]))
    fixes = fixes or list(filter(helps, swaps))
    if len({re.sub(r"[][(){}]", "", fix) for fix in fixes}) == 1:
        fixes = fixes[-1:]  # brackets that do not match: it is the closing one that a caret spoils
    if len(fixes) == 1:
        lines[error] = fixes[0]
    return len(fixes) == 1


def _swaps(line: str) -> Iterator[str]:
    for at, mark in enumerate(line):
        for other in next((group for group in _PUNCTUATION if mark in group), "").replace(mark, ""):
            yield line[:at] + other + line[at + 1 :]


def _mend_dots(lines: list[str], known: set[str]) -> None:
    """Where an author puts a space after commas, `scene,world` is a misread `scene.world`."""
    code = "\n".join(lines)
    if code.count(", ") >= max(4, 3 * len(re.findall(r",\S", code))):
        tight = re.compile(r"""("[^"]*"|'[^']*'|#.*)|(?<=[\w)\]]),([A-Za-z_]\w{2,})""")
        lines[:] = [
            tight.sub(lambda m: f".{m[2]}" if m[2] in known else m[0], line) for line in lines
        ]


def _mend_names(lines: list[str], known: set[str]) -> None:
    """A name that is used once and is not real becomes the one real name that looks like it."""
    tokens = []
    with contextlib.suppress(tokenize.TokenError, SyntaxError):
        tokens.extend(tokenize.generate_tokens(io.StringIO("\n".join(lines)).readline))
    names = [token for token in tokens if token.type == tokenize.NAME]
    words = [token.string for token in names]
    assigned = set(
        re.findall(r"(?:^\s*|def |for |as )(\w+)\s*(?:=|\(|in\b|:)", "\n".join(lines), re.M)
    )
    known = known | {word for word in words if words.count(word) > 1}
    looks: dict[str, set[str]] = defaultdict(set)
    for name in known | assigned:
        looks[_look(name)].add(name)
    for token in reversed(names):
        twins = looks[_look(token.string)] - {token.string}
        is_new = token.string in assigned and token.line[token.end[1] :].lstrip()[:1] == "="
        if token.string not in known and not is_new and len(twins) == 1 and len(token.string) > 2:
            at, line = token.start[0] - 1, lines[token.start[0] - 1]
            lines[at] = line[: token.start[1]] + twins.pop() + line[token.end[1] :]


def _mend_constants(lines: list[str], known: set[str]) -> None:
    """The same for a string such as "TRACK_T0", which is one of the application's constants."""
    looks = {_look(name): name for name in sorted(known) if name.isupper() and len(name) > 2}

    def real(match: re.Match[str]) -> str:
        mostly_capitals = sum(map(str.islower, match[0])) <= len(match[0]) // 3
        return (
            looks.get(_look(match[0]), match[0])
            if mostly_capitals and match[0] not in known
            else match[0]
        )

    lines[:] = [re.sub(r"""(?<=["'])\w*[A-Z]{2}\w*(?=["'])""", real, line) for line in lines]


def _look(name: str) -> str:
    """The same for names that OCR mistakes for each other."""
    return re.sub("_+", "_", name).translate(_ALIKE).lower().replace("rn", "m")
