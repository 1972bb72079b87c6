"""Find an editor's pane: the plain area around a line that reads as code."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import cv2
import numpy as np

from ....runtime.ocr import read_line
from ..video.pictures import Box, Pixels, around, blobs

_CODE = re.compile(
    r"""^[\d\s]*( import\s*[a-z_][\w.]*(\s+as\s+\w+|(,\s*\w+)*)$ | from\s*[\w.]+\s*import\b
    | (def|class|function)\s+\w+\s*[(:] | (for|if|while|with)\b.*[:{]$
    | [A-Za-z_][\w.]*(\[.*\][\w.]*)?\s*[-+*/]?=\s*\S | [a-z_]\w*(\.\w+)*\(.*[,()];?$ )""",
    re.VERBOSE,
)
_TRIED = 8  # new lines of text that are read in one frame, longest first
_SAME_SHADE = 4
_PLAIN = 0.25  # share of a row or column of a pane that shows its background


def looks_like_code(text: str) -> bool:
    return bool(_CODE.match(text))


@dataclass(eq=False)
class Pane:
    seed: Box  # where a line of code was seen
    shade: int  # of its background
    advance: float  # from one character to the next
    # Where lines without indentation begin: after the line numbers, or in the frame if it has none.
    origins: dict[bool, float] = field(default_factory=dict)
    gutter: int | None = None  # where its line numbers last ended

    def locate(self, gray: Pixels) -> Box | None:
        """Its bounds in this frame, if it is still there."""
        plain = cv2.inRange(gray, self.shade - _SAME_SHADE, self.shade + _SAME_SHADE) > 0  # type: ignore
        near = self.seed.grown(0, 3 * self.seed.height)
        if not near.of(plain).size or near.of(plain).mean() < _PLAIN:
            return None
        top, bottom, left, right = near.top, near.bottom, 0, 0
        middle = (self.seed.top + self.seed.bottom) // 2
        highlight = range(int(1.4 * self.advance), int(3.4 * self.advance))
        for _ in range(2):
            columns = plain[top:bottom].mean(axis=0) >= _PLAIN
            left, right = _extent(columns, (self.seed.left + self.seed.right) // 2, range(0))
            rows = plain[:, left:right].mean(axis=1) >= _PLAIN
            top, bottom = _extent(rows, middle, highlight)
        return Box(left, top, right, bottom) if right - left > 8 * self.advance else None


class PaneFinder:
    def __init__(self) -> None:
        self._advances: dict[Box, float | None] = {}  # of the lines that were read, if code
        self._idle = 0

    def find(self, colours: Pixels, gray: Pixels, known: list[Box]) -> Iterator[Pane]:
        """Panes that may hold code, outside the known ones. It looks less often as none turns up."""
        self._idle += 1
        allowance = _TRIED if self._idle < 6 or self._idle % 4 == 0 else 0
        offered = 0
        for box in _text_lines(gray):
            if offered == 3 or any(map(box.meets, known)):
                continue
            key = Box(*(edge // 3 for edge in box))
            if key not in self._advances and allowance:
                allowance -= 1
                self._advances[key] = _advance(colours, box)
            if advance := self._advances.get(key):
                self._idle, offered = 0, offered + 1
                shade = np.bincount(box.grown(0, 3 * box.height).of(gray).ravel()).argmax()
                yield Pane(box, int(shade), advance)
        if len(self._advances) > 5000:
            self._advances.clear()


def _text_lines(gray: Pixels) -> list[Box]:
    """Long, low runs of sharp strokes, longest first."""
    edges = cv2.morphologyEx(gray, cv2.MORPH_GRADIENT, np.ones((1, 3), np.uint8))
    strokes = cv2.threshold(edges, 45, 255, cv2.THRESH_BINARY)[1]
    tall = len(gray) // 10
    strokes -= cv2.morphologyEx(strokes, cv2.MORPH_OPEN, np.ones((tall, 1), np.uint8))
    runs = cv2.morphologyEx(strokes, cv2.MORPH_CLOSE, np.ones((1, len(gray) // 60 + 8), np.uint8))
    # This parts lines that touch.
    runs = cv2.morphologyEx(runs, cv2.MORPH_OPEN, np.ones((4, 24), np.uint8))
    lines: list[Box] = []
    for word in sorted(box for box in blobs(runs) if 5 <= box.height <= tall):
        middle, reach = (word.top + word.bottom) // 2, word.left - 3.5 * word.height
        begun = [
            at
            for at, one in enumerate(lines)
            if one.top < middle < one.bottom and one.right > reach
        ]
        if begun:
            lines[begun[0]] = around([lines[begun[0]], word])
        else:
            lines.append(word)
    return sorted((box for box in lines if box.width >= 5 * box.height), key=lambda box: -box.width)


def _advance(colours: Pixels, box: Box) -> float | None:
    padded = box.grown(2 * box.height, box.height // 2).of(colours)
    text, letters = read_line(padded)
    if len(letters) < 6 or not looks_like_code(text):
        return None
    steps = np.diff([letter.place for letter in letters]) * padded.shape[1]
    return float(steps[steps < 1.5 * np.median(steps)].mean())


def _extent(plain: Pixels, start: int, bridged: range) -> tuple[int, int]:
    """The run of True around `start`. Thin rules, and gaps of a `bridged` length, do not end it."""
    runs = np.flatnonzero(np.diff(plain, prepend=False, append=False)).reshape(-1, 2).tolist()
    joined: list[list[int]] = []
    for first, last in runs:
        gap = first - joined[-1][1] if joined else len(plain)
        inside = gap in bridged and min(last - first, joined[-1][1] - joined[-1][0]) >= gap
        if gap <= 2 or inside or (gap in bridged and first - gap <= start < first):
            joined[-1][1] = last
        else:
            joined.append([first, last])
    first, last = min(joined, key=lambda run: max(run[0] - start, start - run[1]), default=(0, 1))
    return first, last
