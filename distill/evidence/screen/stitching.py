"""Stitch the views of a script, as it is scrolled and edited, into its final form."""

import difflib
import re
from dataclasses import dataclass

from .glyphs import may_be_confused
from .panes import Pane
from .views import Row, View

_IMPORT = re.compile(r"(import|from) \w")
_OVERLAP = 0.5  # share of the lines that a view has in common with a script that must agree


@dataclass(eq=False)
class Listing:
    pane: Pane  # where it was last seen
    seen: float  # and when
    rows: list[Row | None]  # None for a line that was never shown

    def keys(self) -> set[str]:
        return {row.key for row in self.rows if row}

    def has_imports(self) -> bool:
        return any(row and _IMPORT.match(row.text) for row in self.rows)


def add_view(listings: list[Listing], view: View, beside: list[Pane]) -> None:
    """Merge a view into the script that it shows, or begin a new one.

    A script that one of the panes `beside` it shows is left alone: a log repeats its lines.
    """
    matches = {one: _matches(one, view) for one in listings if one.pane not in beside}
    shown = [one for one in listings if one.pane is view.pane]
    latest = max(shown, key=lambda one: one.seen, default=None)

    def weight(one: Listing) -> tuple[int, bool]:
        return sum(len(view.rows[at].key) for _, at in matches[one]), one is latest

    best = max(matches, key=weight, default=None)
    rows = None
    if best and matches[best]:
        rows = _merged(best.rows, view, matches[best])
        if len(rows) < min(len(best.rows) / 2, len(best.rows) - 3):
            best = rows = None  # the editor was cleared for another script
    elif (best := latest) and not (view.number == 1 or _IMPORT.match(view.rows[0].text)):
        rows = [*_head(best.rows, view.number), *view.rows]
        rows += best.rows[len(rows) :] if view.number and not view.ends else []
    elif best and len(best.rows) == 1:
        rows = list[Row | None](view.rows)  # its only line was still being typed
    if best is None or rows is None:
        listings.append(Listing(view.pane, view.time, [*_head([], view.number), *view.rows]))
    else:
        best.pane, best.seen, best.rows = view.pane, view.time, rows


def _matches(listing: Listing, view: View) -> list[tuple[int, int]]:
    """The places, in the script and in the view, of lines that are the same in both."""
    span = len(view.rows)
    near = range(view.number - 4 - span // 2, view.number + 2 * span) if view.number else None
    old = [
        (at, r.key) for at, r in enumerate(listing.rows) if r and r.key and (not near or at in near)
    ]
    new = [(at, row.key) for at, row in enumerate(view.rows) if row.key]
    matcher = difflib.SequenceMatcher(
        None, [k for _, k in old], [k for _, k in new], autojunk=False
    )
    blocks = [
        [(old[a + n][0], new[b + n][0]) for n in range(size)]
        for a, b, size in matcher.get_matching_blocks()
    ]
    main = max(blocks, key=lambda block: sum(len(view.rows[at].key) for _, at in block))
    if not main:
        return []
    shift = main[0][0] - main[0][1]
    pairs = [(a, b) for block in blocks for a, b in block if abs(a - b - shift) <= span]
    common = min(
        sum(0 <= at - shift < span for at, _ in old),
        sum(0 <= at + shift < len(listing.rows) for at, _ in new),
    )
    return pairs if len(pairs) >= _OVERLAP * common else []


def _merged(old: list[Row | None], view: View, pairs: list[tuple[int, int]]) -> list[Row | None]:
    new = view.rows
    (top, first), (bottom, last) = pairs[0], pairs[-1]
    while top and first and _akin(old[top - 1], new[first - 1]):
        top, first = top - 1, first - 1
    while bottom + 1 < len(old) and last + 1 < len(new) and _akin(old[bottom + 1], new[last + 1]):
        bottom, last = bottom + 1, last + 1
    before = old[top : bottom + 1]
    shown: list[Row | None] = [*new[:first]]
    keys = [row.key if row else None for row in before], [row.key for row in new[first : last + 1]]
    for _, a, a_end, b, b_end in difflib.SequenceMatcher(None, *keys, autojunk=False).get_opcodes():
        earlier = before[a:a_end]
        for row in new[first + b : first + b_end]:
            twin = next((one for one in earlier if _akin(one, row)), None)
            earlier = earlier[earlier.index(twin) + 1 :] if twin else earlier
            shown.append(_better(twin, row) if twin else row)
    head = _head(old[:top], view.number)
    return [*head, *shown, *new[last + 1 :], *([] if view.ends else old[bottom + 1 :])]


def _head(rows: list[Row | None], number: int | None) -> list[Row | None]:
    """The lines above a view: as many as its line numbers say that there are."""
    return [*rows, *[None] * min(number, 10_000)][: number - 1] if number else list(rows)


def _akin(old: Row | None, new: Row) -> bool:
    """Whether they may be one line, edited or misread."""
    if old is None or (new.hidden and not new.key):
        return True
    if not (old.key and new.key):
        return old.key == new.key or old.hidden
    begun = new.key.startswith(old.key) or old.key.startswith(new.key)
    return begun or difflib.SequenceMatcher(None, old.key, new.key).ratio() > 0.6


def _better(old: Row, new: Row) -> Row:
    """The later sight of a line, unless it is a poor one that shows no edit."""
    new.born = old.born if old.key else new.born
    if _is_misread(old, new):
        old.rivals.append(new.key)
        if old.rivals.count(new.key) <= old.sightings:
            return old
    new.sightings += old.sightings * (old.key == new.key)
    if new.sure or not old.sure:
        return old if new.hidden and not old.hidden else new
    same_numbers = re.findall(r"\d", old.key) == re.findall(r"\d", new.key)
    misread = same_numbers and abs(len(old.key) - len(new.key)) <= 2
    return old if new.hidden or (misread and old.key != new.key) else new


def _is_misread(old: Row, new: Row) -> bool:
    """Whether two readings differ in no more than OCR may, in which case the commoner one holds."""
    if not (old.sure and old.reading and new.reading and new.reading.repeats(old.reading)):
        return False
    differing = [pair for pair in zip(old.key, new.key, strict=False) if pair[0] != pair[1]]
    return bool(differing) and all(may_be_confused(*pair) for pair in differing)
