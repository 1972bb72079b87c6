"""Read a line of code. OCR gives the characters, and the grid of cells gives the spaces."""

import unicodedata
from collections import Counter, OrderedDict
from dataclasses import dataclass, field

import cv2
import numpy as np

from ....runtime.ocr import Letter, read_line
from ..video.pictures import Pixels

_CONFIDENT = 0.9
_HEIGHT = 48  # what the model reads at
# Width of a cell and the margin above and below, at that height: each is another try at a line.
_SETTINGS = ((22, 2), (27, 5), (18, 6))
_SIGHTINGS = 3  # frames in which a hard line is read
_SAME = 22  # strict enough to tell one digit from another
_ALTERED = 110
_REMEMBERED = 2000
_PLAIN = str.maketrans("“”‘’–—−。×", "\"\"''---.x")


@dataclass(eq=False)
class Reading:
    """What one picture of a line was read as, in every frame that showed it."""

    ink: Pixels
    cells: list[int]
    advance: float
    votes: Counter[str] = field(default_factory=Counter)
    certain: dict[str, list[bool]] = field(default_factory=dict)  # each letter of each vote
    sure: bool = False
    sightings: int = 0

    def repeats(self, other: "Reading") -> bool:
        """Whether it may be the same line, as compression and highlights have altered it."""
        return self.cells == other.cells and _step(other.ink, self.ink, self.advance) < _ALTERED

    @property
    def text(self) -> str:
        return self.votes.most_common(1)[0][0] if self.votes else ""


class LineReader:
    """A line that looks as it did before, wherever it has scrolled to, is not read again."""

    def __init__(self) -> None:
        self._known: OrderedDict[tuple[int, ...], list[Reading]] = OrderedDict()

    def read(self, ink: Pixels, cells: list[int], advance: float) -> Reading:
        """`ink` begins one cell before the first of `cells`, which is cell 0."""
        alike = self._known.setdefault(tuple(cells), [])
        reading = next((one for one in alike if _step(one.ink, ink, advance) < _SAME), None)
        if reading is None:
            alike[:] = [reading := Reading(ink, cells, advance), *alike[:40]]
        if not reading.sure and reading.sightings < _SIGHTINGS:
            reading.sightings += 1
            _vote(reading, ink)
        if len(self._known) > _REMEMBERED:
            self._known.popitem(last=False)
        return reading


def _vote(reading: Reading, ink: Pixels) -> None:
    cells, advance, earlier = reading.cells, reading.advance, None
    for cell_width, margin in _SETTINGS:
        text, letters = read_line(_printed(ink, advance, cell_width, margin))
        if not letters:
            continue
        fits = len(letters) == len(cells)
        spaced = _on_cells(letters, cells, ink.shape[1] / advance) or text
        spaced = unicodedata.normalize("NFKC", spaced).translate(_PLAIN)
        confidence = min(letter.confidence for letter in letters)
        reading.votes[spaced] += round((100 if fits else 10) * (1 + confidence))
        reading.certain.setdefault(spaced, [letter.confidence >= 0.98 for letter in letters])
        agreed = (
            spaced == reading.text and reading.votes[spaced] > 0.7 * reading.votes.total() > 200
        )
        if fits and (confidence >= _CONFIDENT or agreed):
            reading.sure = spaced == reading.text
        if reading.sure or (not fits and confidence >= _CONFIDENT and spaced == earlier):
            return
        earlier = spaced


def _printed(ink: Pixels, advance: float, cell_width: int, margin: int) -> Pixels:
    """Black on white, with dim and bright words equally dark."""
    peaks = cv2.dilate(ink.max(axis=0, keepdims=True), np.ones((1, round(advance) | 1), np.uint8))
    level = np.clip((ink / np.maximum(peaks, 60) - 0.1) / 0.8, 0, 1)
    size = (round(ink.shape[1] / advance * cell_width), _HEIGHT - 2 * margin)
    page = cv2.resize((255 - 255 * level).astype(np.uint8), size, interpolation=cv2.INTER_CUBIC)
    return cv2.cvtColor(
        np.pad(page, ((margin, margin), (0, 0)), constant_values=255), cv2.COLOR_GRAY2BGR
    )


def _on_cells(letters: list[Letter], cells: list[int], width: float) -> str | None:
    """None if the letters and the cells are too unlike for the font to be a fixed-width one."""
    if abs(len(letters) - len(cells)) > 1 + len(cells) // 10:
        return None
    places = cells
    if len(letters) != len(cells):
        wanted = [letter.place * width - 1.5 for letter in letters]
        places = [min(cells, key=lambda cell: abs(cell - place)) for place in wanted]
    text, inked = "", set(cells)
    for letter, before, place in zip(letters, [0, *places], places, strict=False):
        text += " " * len(set(range(before, place)) - inked) + letter.text
    return text


def _step(known: Pixels, ink: Pixels, advance: float) -> int:
    """The greatest difference in any stroke-sized spot."""
    if max(abs(np.subtract(known.shape, ink.shape))) > 2:
        return 255
    padded = np.pad(ink, 3)
    _, _, (x, y), _ = cv2.minMaxLoc(cv2.matchTemplate(padded, known, cv2.TM_SQDIFF))
    step = cv2.absdiff(known, padded[y : y + known.shape[0], x : x + known.shape[1]])
    side = max(2, round(advance / 4))
    return int(cv2.blur(step, (side, side)).max())
