"""What one frame shows of a script: its rows, their indentation, and their line numbers."""

from collections import Counter
from dataclasses import dataclass, field

import cv2
import numpy as np

from ..video.pictures import Box, Pixels, blobs
from .grid import INKED, Ruler, fit_ruler, ink_of, inked_cells, without_rules
from .lines import LineReader, Reading
from .panes import Pane

_GUTTER = 6  # cells to the left of a pane in which line numbers may stand
_CLEAR = 0.04  # the least clarity of fixed-width text
_STRAY = 10  # empty cells after which a mark or two is a widget, not code
_END = 3  # empty rows that show where a script ends


@dataclass
class Row:
    born: float  # when this line first appeared, even if it has been edited since
    origins: dict[bool, float]  # its pane's, which later frames may correct
    numbered: bool
    advance: float
    reading: Reading | None = None  # None if it is blank
    left: float = 0
    hidden: bool = False  # in part, by the pointer, an inset or the pane's edge
    continuation: str = ""  # of a line that the editor wraps
    sightings: int = 1
    rivals: list[str] = field(default_factory=list)  # what other frames read it as

    @property
    def text(self) -> str:
        return self.reading.text + self.continuation if self.reading else ""

    @property
    def key(self) -> str:
        return self.text.replace(" ", "")

    @property
    def sure(self) -> bool:
        return not self.hidden and (self.reading is None or self.reading.sure)

    @property
    def indent(self) -> int:
        return round(max(0, self.left - self.origins.get(self.numbered, self.left)) / self.advance)


@dataclass
class View:
    pane: Pane
    box: Box
    time: float
    rows: list[Row]  # from the first that has text to the last
    number: int | None  # of the first row, if the editor shows it
    ends: bool  # nothing follows the last row


def read_view(
    colours: Pixels, box: Box, pane: Pane, time: float, pointer: Box | None, reader: LineReader
) -> View | None:
    area = box._replace(left=max(0, box.left - round(_GUTTER * pane.advance)))
    inner = box.left - area.left
    ink = ink_of(area.of(colours), pane.shade, pane.advance)
    ink = without_rules(ink, 12 * pane.advance, 3.2 * pane.advance)
    covers = _covers(area, inner, colours, pane, pointer)
    for cover in covers:
        cover.of(ink)[:] = 0
    lines = fit_ruler((ink[:, inner:] >= INKED).sum(axis=1), 1.6 * pane.advance, 3.2 * pane.advance)
    ink = without_rules(ink, 12 * pane.advance, max(0.9 * lines.step, 1.85 * pane.advance))
    reach = min(lines.step / 2, 1.15 * pane.advance)
    bands = [
        slice(max(0, round(y - reach)), round(y + reach) + 1)
        for y in lines.middles(len(ink))
        if 0.7 * reach <= y <= len(ink) - 0.8 * reach
    ]
    if not bands:
        return None
    end, numbers = _gutter(ink, inner, bands, pane.advance, reader) or (None, None)
    pane.gutter = area.left + end if end else pane.gutter
    start = max(0, pane.gutter - area.left) if pane.gutter else inner
    ink[:, :start] = 0
    columns = fit_ruler((ink >= INKED // 2).sum(axis=0), 0.88 * pane.advance, 1.14 * pane.advance)
    if columns.clarity < _CLEAR:
        return None
    if abs(columns.step / pane.advance - 1) > 0.04:
        pane.origins = {}
    pane.advance = columns.step
    every: list[Row] = []
    rows: list[tuple[int | None, Row]] = []
    for at, band in enumerate(bands):
        near = [
            cover for cover in covers if cover.top < band.stop - 2 and band.start + 2 < cover.bottom
        ]
        row = Row(time, pane.origins, bool(pane.gutter), columns.step)
        row = _row(ink[band], columns, near, start, row, reader)
        every.append(row)
        if not numbers or at in numbers:
            rows.append((numbers[at] if numbers else None, row))
        elif rows and row.text and at < max(numbers) + 3:
            rows[-1][1].continuation += " " * rows[-1][1].text.endswith((",", "=")) + row.text
            rows[-1][1].hidden = False
        if row.reading:
            row.left += -start if pane.gutter else area.left
    written = [at for at, (_, row) in enumerate(rows) if row.text]
    if not written:
        return None
    shown = [row for _, row in rows[written[0] : written[-1] + 1]]
    for row in shown:
        if row.sure and (row.text[:1].isalpha() or row.text[:1] in ("#", "_", "@")):
            pane.origins[row.numbered] = min(pane.origins.get(row.numbered, row.left), row.left)
    below = every[next(at for at, row in enumerate(every) if row is shown[-1]) + 1 :]
    ends = len(below) >= _END and all(row.sure and not row.text for row in below[:_END])
    return View(pane, box, time, shown, rows[written[0]][0], ends)


def _covers(area: Box, inner: int, colours: Pixels, pane: Pane, pointer: Box | None) -> list[Box]:
    """The pointer, and solid things that lie over the pane, relative to `area`."""
    gray = cv2.cvtColor(area.of(colours), cv2.COLOR_BGR2GRAY)
    unlike = cv2.absdiff(gray, np.full_like(gray, pane.shade))
    unlike[:, :inner] = 0
    side = round(0.7 * pane.advance) | 1
    solid = cv2.morphologyEx(unlike, cv2.MORPH_OPEN, np.ones((side, side), np.uint8))
    covers = [
        one.grown(2)
        for one in blobs((solid > 24).astype(np.uint8))
        if one.height > 3.4 * pane.advance or one.of(solid).max() > 140  # a highlight is neither
    ]
    if pointer and pointer.meets(area):
        covers.append(pointer.moved(-area.left, -area.top).grown(2))
    return covers


def _row(
    ink: Pixels, columns: Ruler, covers: list[Box], start: int, row: Row, reader: LineReader
) -> Row:
    cells, step = inked_cells(ink, columns), columns.step
    words = np.split(cells, np.flatnonzero(np.diff(cells) > _STRAY) + 1)
    far = start / step + 2.5 * _STRAY
    cells = [
        int(cell)
        for word in words
        for cell in word
        if len(word) > 2 or (word is words[0] and cell < far)
    ]
    end = columns.middle + cells[-1] * step if cells else start + 8 * step
    row.hidden = (
        any(cover.left < end + 2.5 * step for cover in covers) or end > ink.shape[1] - 1.5 * step
    )
    if cells:
        row.left = columns.middle + cells[0] * step
        row.reading = _read_cells(ink, columns, cells, reader)
    return row


def _read_cells(ink: Pixels, columns: Ruler, cells: list[int], reader: LineReader) -> Reading:
    step, margin = columns.step, round(2 * columns.step)
    nearest = np.round((np.arange(ink.shape[1]) - columns.middle) / step)
    ink = np.pad(ink * np.isin(nearest, cells), ((0, 0), (margin, margin)))
    left = margin + round(columns.middle + (cells[0] - 1.5) * step)
    picture = ink[:, left : left + round((cells[-1] - cells[0] + 3) * step)].copy()
    return reader.read(picture, [cell - cells[0] for cell in cells], step)


def _gutter(
    ink: Pixels, inner: int, bands: list[slice], advance: float, reader: LineReader
) -> tuple[int, dict[int, int | None]] | None:
    """Where the line numbers end, and the number of each band that has one."""
    marks = np.array([ink[band].max(axis=0) >= INKED for band in bands])
    inked = (marks.sum(axis=0) > (marks.any(axis=1).sum() > 5)).astype(np.uint8)[
        None
    ]  # not a pointer
    closed = cv2.morphologyEx(
        inked, cv2.MORPH_CLOSE, np.ones((1, round(0.6 * advance) | 1), np.uint8)
    )
    for run in sorted(blobs(closed)):
        if not 0.3 * advance <= run.width <= 4.3 * advance or run.left > inner + _GUTTER * advance:
            continue
        strip = np.pad(ink[:, run.left : run.right], ((0, 0), (round(advance),) * 2))
        filled = [at for at, band in enumerate(bands) if strip[band][2:-2].max(initial=0) >= INKED]
        written = [at for at, band in enumerate(bands) if ink[band, run.left :].max() >= INKED]
        blocks = np.split(written, np.flatnonzero(np.diff(written) > 1) + 1)
        filled = max(([at for at in filled if at in block] for block in blocks), key=len)
        starts: Counter[int] = Counter()
        for place in sorted({0, len(filled) // 2, len(filled) - 1}) if filled else ():
            picture = strip[bands[filled[place]]]
            digits = round(np.ptp(np.flatnonzero(picture.max(axis=0) >= INKED)) / advance + 0.35)
            text = reader.read(picture.copy(), list(range(max(1, digits))), advance).text
            if text.isascii() and text.isdigit():
                starts[int(text) - place] += 1
        if starts.total() >= min(2, len(filled)) > 0:
            first, votes = starts.most_common(1)[0]
            known = first > 0 and votes >= min(2, len(filled))
            return run.right + 1, {at: first + n if known else None for n, at in enumerate(filled)}
    return None
