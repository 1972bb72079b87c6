"""An editor's text as ink on a grid of rows and character cells."""

from dataclasses import dataclass

import cv2
import numpy as np

from ..video.pictures import Pixels

INKED = 30  # of 255: what stands out from compression noise


@dataclass(frozen=True)
class Ruler:
    """Evenly spaced cells. `clarity` is 0 for ink that does not repeat at all, and at most 1."""

    step: float
    middle: float  # of the first cell
    clarity: float

    def middles(self, length: int) -> Pixels:
        return np.arange(self.middle, length, self.step)


def fit_ruler(profile: Pixels, shortest: float, longest: float) -> Ruler:
    """The spacing at which ink repeats most strongly, and its phase."""
    size = 64 * max(len(profile), 512)
    spectrum = np.fft.rfft(profile.astype(float), size)
    low, high = int(size / longest), int(size / shortest)
    best = low + int(np.abs(spectrum[low : high + 1]).argmax())
    step = size / best
    middle = -np.angle(spectrum[best]) / (2 * np.pi) * step % step
    return Ruler(step, float(middle), float(abs(spectrum[best]) / max(1, profile.sum())))


def ink_of(colours: Pixels, shade: int, advance: float) -> Pixels:
    """How far each pixel of a stroke stands out from what is behind it, in any theme."""
    gray = cv2.cvtColor(colours, cv2.COLOR_BGR2GRAY)
    if shade >= 128:
        gray, colours = cv2.bitwise_not(gray), cv2.bitwise_not(colours)
    blue, green, red = cv2.split(colours)
    # Luma is sharp, but red and blue have little of it.
    light = cv2.addWeighted(gray, 0.7, cv2.max(blue, cv2.max(green, red)), 0.3, 0)
    side = max(5, round(0.9 * advance)) | 1
    return cv2.morphologyEx(light, cv2.MORPH_TOPHAT, np.ones((side, side), np.uint8))


def without_rules(ink: Pixels, across: float, down: float) -> Pixels:
    """Erase straight lines that no letter has: the caret, indent guides, borders."""
    marked = cv2.threshold(ink, INKED // 2, 255, cv2.THRESH_BINARY)[1]
    ink = ink.copy()
    for shape in ((round(down) | 1, 1), (1, round(across) | 1)):
        lines = np.ones(shape, np.uint8)
        ink[cv2.morphologyEx(marked, cv2.MORPH_OPEN, lines, borderValue=(0,)) > 0] = 0
    return ink


def inked_cells(row: Pixels, columns: Ruler) -> list[int]:
    """The cells of a row that hold a character. Neighbours reach only into a cell's edges."""
    heights = row.max(axis=0)
    least, reach = max(INKED, 0.2 * int(heights.max())), 0.27 * columns.step
    return [
        cell
        for cell, x in enumerate(columns.middles(len(heights)))
        if heights[max(0, round(x - reach)) : round(x + reach) + 1].max(initial=0) >= least
    ]
