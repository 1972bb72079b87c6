"""Faults in a deck, from where its shapes are and where LibreOffice drew their text."""

import itertools
from collections import defaultdict
from collections.abc import Iterator

from pydantic import BaseModel

from ...render.pages import Box, Page, TextRun, area, shared_area, within
from ..base import Finding
from ..text_faults import faint_or_covered, left_over, low_contrast, quoted

_SLACK = 4  # points by which text may pass an edge
_BACKDROP = 0.4  # share of the slide from which a picture is its background
_OVERLAP = 0.1  # share of the smaller of two things
# Fonts whose letters have the same widths, so that no line breaks differently.
_SAME_METRICS = {
    "calibri": "carlito",
    "cambria": "caladea",
    "arial": "liberation sans",
    "helvetica": "liberation sans",
    "times new roman": "liberation serif",
    "courier new": "liberation mono",
}


class Shape(BaseModel):
    name: str
    kind: str
    box: Box
    text: str
    asks: bool  # it is a placeholder that nothing fills
    loose: bool  # its text is meant to pass its box

    @property
    def is_block(self) -> bool:
        return self.kind.endswith(("chart", "table", "picture"))


class Slide(BaseModel):
    shapes: list[Shape]
    art: list[Shape]  # from its layout and master
    motion: list[str]


class Outline(BaseModel):
    size: tuple[float, float]
    slides: list[Slide]
    fonts: dict[str, int]  # with the first slide that uses each


def findings(
    outline: Outline, pages: list[Page], stand_ins: dict[str, list[str]]
) -> Iterator[Finding]:
    if not outline.slides:
        yield Finding(kind="empty_deck", where="deck", message="The deck has no slides.")
    for number, (slide, page) in enumerate(zip(outline.slides, pages, strict=False), 1):
        yield from _Inspector(f"slide {number}", slide, page, (0, 0, *outline.size)).findings()
    for font, number in outline.fonts.items():
        drawn = [name.lower() for name in stand_ins[font]]
        if font.lower() not in drawn and _SAME_METRICS.get(font.lower()) not in drawn:
            message = f"{font} is not installed. It is drawn in {stand_ins[font][0]}, so lines may differ."
            yield Finding(kind="substituted_font", where=f"slide {number}", message=message)


class _Inspector:
    def __init__(self, where: str, slide: Slide, page: Page, bounds: Box) -> None:
        self._where, self._slide, self._page, self._bounds = where, slide, page, bounds
        self._drawn: dict[int, list[Box]] = defaultdict(list)  # by the shape's place in the list
        self._owners: dict[int, Shape] = {}
        for run in page.runs:
            if (at := self._owner(run)) is not None:
                self._drawn[at].append(self._box(run))
                self._owners[id(run)] = slide.shapes[at]

    def findings(self) -> Iterator[Finding]:
        for at, shape in enumerate(self._slide.shapes):
            yield from self._alone(shape, self._drawn[at])
        for (i, one), (j, other) in itertools.combinations(enumerate(self._slide.shapes), 2):
            if self._collide(one, self._drawn[i], other, self._drawn[j]):
                yield self._finding("overlap", one, f"It overlaps {other.name}.")
        for run, ratio in faint_or_covered(self._page):
            shape = self._owners.get(id(run))
            if ratio is not None:
                yield low_contrast(
                    run, ratio, f"{self._where}, {shape.name}" if shape else self._where
                )
            elif shape and within(self._box(run), self._bounds):
                yield self._finding("overlap", shape, "Its text is hidden behind another shape.")

    def _finding(self, kind: str, shape: Shape, message: str) -> Finding:
        return Finding(kind=kind, where=f"{self._where}, {shape.name}", message=message)

    def _box(self, run: TextRun) -> Box:
        left, top, right, bottom = (edge / self._page.scale for edge in run.box)
        return left, top, right, bottom

    def _owner(self, run: TextRun) -> int | None:
        """The nearest shape that has these words, unless a chart or the master drew them there."""
        words, box = _squeezed(run.text), self._box(run)
        shapes = [*self._slide.shapes, *self._slide.art]

        def gap(at: int) -> tuple[float, float]:
            own = shapes[at].box
            across, down = (max(0, own[i] - box[i], box[i + 2] - own[i + 2]) for i in (0, 1))
            return max(0, 3 * across + down - _SLACK), area(own)

        having = [at for at, shape in enumerate(shapes) if words in _squeezed(shape.text)]
        at = min(having, key=gap, default=None)
        if at is None or at >= len(self._slide.shapes) or not any(map(str.isalnum, words)):
            return None
        in_chart = any(one.kind.endswith("chart") and within(box, one.box) for one in shapes)
        return None if gap(at)[0] and (in_chart or len(words) < 4) else at

    def _alone(self, shape: Shape, drawn: list[Box]) -> Iterator[Finding]:
        if shape.asks:
            yield self._finding(
                "placeholder_text", shape, "The placeholder is empty. Fill it, or remove it."
            )
        for line in shape.text.split("\n"):
            yield from left_over(line, f"{self._where}, {shape.name}")
        matters = shape.kind.endswith(("chart", "table")) or (
            shape.text.strip() and not shape.loose
        )
        shown = shared_area(shape.box, self._bounds) / area(shape.box) if area(shape.box) else 1
        if not within(shape.box, self._bounds, _SLACK) and (
            matters or shown < (0.8 if shape.is_block else 0.05)
        ):
            yield self._finding("off_slide", shape, "It reaches past the edge of the slide.")
        elif any(not within(box, self._bounds, 1) for box in drawn) or self._is_cut(shape, drawn):
            yield self._finding("text_overflow", shape, f"{quoted(shape.text)} runs off the slide.")
        elif not shape.loose and any(not within(box, shape.box, _SLACK) for box in drawn):
            yield self._finding(
                "text_overflow", shape, f"{quoted(shape.text)} does not fit its box."
            )

    def _is_cut(self, shape: Shape, drawn: list[Box]) -> bool:
        """What lies wholly off the slide is not in the PDF at all."""
        ending = _squeezed(shape.text)[-12:]
        is_plain = bool(ending) and ending.isascii() and not ending.isdigit()
        at_edge = not drawn or max(box[3] for box in drawn) > self._bounds[3] - 40
        return (
            is_plain
            and at_edge
            and bool(drawn)
            and ending not in _squeezed("".join(r.text for r in self._page.runs))
        )

    def _collide(self, one: Shape, its: list[Box], other: Shape, theirs: list[Box]) -> bool:
        """Text on a shape or a picture is meant to be there. Text on text, a chart or a table is not."""
        kinds = {one.kind, other.kind}
        if "picture" in kinds and not (one.is_block and other.is_block):
            return False
        if any(
            s.kind == "picture" and area(s.box) > _BACKDROP * area(self._bounds)
            for s in (one, other)
        ):
            return False
        if any(
            within(a.box, b.box) and not a.is_block and b.kind.endswith("chart")
            for a, b in ((one, other), (other, one))
        ):
            return False  # a label on a chart
        first, second = (
            [shape.box] if shape.is_block else boxes
            for shape, boxes in ((one, its), (other, theirs))
        )
        return any(
            shared_area(a, b) > _OVERLAP * min(area(a), area(b)) for a in first for b in second
        )


def _squeezed(text: str) -> str:
    return "".join(text.split()).casefold()
