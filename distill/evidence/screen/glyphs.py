"""Tell look-alike characters apart by how the same video draws them elsewhere."""

from collections import defaultdict

import cv2
import numpy as np

from ..video.pictures import Pixels
from .lines import Reading

_ALIKE = (
    ".,",
    ":;",
    "0oO",
    "1lI|i)]",
    ")]}j",
    "([{",
    "'`\"",
    "-=_~",
    "cC",
    "sS5",
    "wW",
    "vV",
    "xX",
    "zZ2",
)
_SIZE = (14, 28)
_SLACK = 2  # pixels by which a glyph may sit elsewhere in its cell
_EXAMPLES = 2
_MARGIN = 0.6  # another character must be this much nearer than the one that was read


def may_be_confused(one: str, other: str) -> bool:
    return any(one in group and other in group for group in _ALIKE)


def harmonised(readings: list[Reading]) -> list[str]:
    """The text of each reading, with a character changed where its ink is plainly another's."""
    glyphs = [_glyphs(reading) for reading in readings]
    examples: dict[tuple[int, str], list[Pixels]] = defaultdict(list)
    for reading, found in zip(readings, glyphs, strict=True):
        for at, glyph in found.items():
            examples[round(reading.advance), reading.text[at]].append(glyph)
    texts = []
    for reading, found in zip(readings, glyphs, strict=True):
        letters = list(reading.text)
        certain = reading.certain.get(reading.text, [])
        for (at, glyph), is_certain in zip(found.items(), certain, strict=False):
            size, read = round(reading.advance), letters[at]
            rivals = sorted(
                {other for group in _ALIKE if read in group for other in group} - {read}
            )
            distances = {other: _distance(glyph, examples[size, other]) for other in rivals}
            best = min(rivals, key=distances.__getitem__, default=None)
            if (
                best
                and not is_certain
                and distances[best] < _bar(glyph, examples[size, read], examples[size, best])
            ):
                letters[at] = best
        texts.append("".join(letters))
    return texts


def _glyphs(reading: Reading) -> dict[int, Pixels]:
    """Each character's cell, at one size and strength. None if text and cells do not pair up."""
    places = [at for at, letter in enumerate(reading.text) if letter != " "]
    if places != reading.cells:
        return {}
    width = round(reading.ink.shape[1] / reading.advance) * _SIZE[0]
    row = cv2.resize(reading.ink, (width, _SIZE[1]), interpolation=cv2.INTER_CUBIC)
    cells = {
        at: row[:, (at + 1) * _SIZE[0] : (at + 2) * _SIZE[0]].astype(np.float32) for at in places
    }
    return {at: cell / max(1.0, float(np.linalg.norm(cell))) for at, cell in cells.items()}


def _bar(glyph: Pixels, own: list[Pixels], rival: list[Pixels]) -> float:
    """How near it must be to the rival. With no others of its own kind, as near as the rival's are."""
    if len(own) > _EXAMPLES:
        return _MARGIN * _distance(glyph, own)
    spreads = [_distance(one, rival) for one in rival[:8]] if len(rival) > _EXAMPLES else [0]
    return 1.2 * float(np.median(spreads)) + 0.01


def _distance(glyph: Pixels, examples: list[Pixels]) -> float:
    """To a typical one of the other examples, some of which may be misread themselves."""
    others = [one for one in examples if one is not glyph][:15]
    if len(others) < _EXAMPLES:
        return np.inf
    padded = np.pad(glyph, _SLACK)
    return float(np.median([cv2.matchTemplate(padded, one, cv2.TM_SQDIFF).min() for one in others]))
