"""Find the block of like rows that holds a sheet's data."""

import itertools
from dataclasses import dataclass
from typing import Any

from openpyxl.cell.cell import MergedCell
from openpyxl.formula.translate import Translator, TranslatorError

WHOLE = 60  # rows up to which a table is kept whole
SAMPLE = 12  # rows that are kept of a longer one

_FAR = 1_048_576


@dataclass(frozen=True)
class Table:
    rows: range  # of its body
    columns: range
    has_header: bool

    @property
    def kept(self) -> range:
        return self.rows if len(self.rows) <= WHOLE else self.rows[:SAMPLE]

    def holds(self, row: int, column: int) -> bool:
        return row in self.rows and column in self.columns


def find_table(sheet: Any) -> Table | None:
    cells = getattr(sheet, "_cells", {})
    filled = {at for at, cell in cells.items() if cell.value is not None}
    if not (region := max(_regions(filled), key=len, default=None)):
        return None
    rows, columns = (range(min(axis), max(axis) + 1) for axis in zip(*region, strict=True))

    def kind(row: int) -> object:
        """Rows are alike if they have the same formulas, and nothing merged or marked up."""
        own = [cells.get((row, column)) for column in columns]
        plain = all(
            c is None or not (isinstance(c, MergedCell) or c.hyperlink or isinstance(c.value, list))
            for c in own
        )
        return tuple(map(_formula, own)) if plain else row

    def looks(row: int) -> list[int]:
        return [cell.style_id if (cell := cells.get((row, column))) else 0 for column in columns]

    def words(row: int) -> int:
        return sum(
            (row, column) in filled and cells[row, column].data_type == "s" for column in columns
        )

    body = max((list(run) for _, run in itertools.groupby(rows, kind)), key=len)
    while (
        len(body) > 2
        and words(body[0]) == 1 == sum((body[0], c) in filled for c in columns) < len(columns) - 1
    ):
        body.pop(0)  # a title
    if (
        len(body) > 2
        and words(body[0]) >= len(columns) - 1
        and (looks(body[0]) != looks(body[1]) or words(body[1]) < words(body[0]))
    ):
        body.pop(0)
    if len(body) > 3 and looks(body[-1]) not in (looks(body[-2]), looks(body[-3])):
        body.pop()  # totals
    if len(body) < 2 or all(_formula(cells.get((body[0], column))) for column in columns):
        return None
    above = body[0] - 1
    has_header = words(above) >= max(1, len(columns) - 1) and kind(above) == (None,) * len(columns)
    return Table(range(body[0], body[-1] + 1), columns, has_header)


def _formula(cell: Any) -> object:
    """The same for a formula wherever in its column it is copied to."""
    if cell is None or cell.data_type != "f":
        return None
    try:
        return Translator(cell.value, cell.coordinate).translate_formula(row_delta=_FAR - cell.row)
    except (TranslatorError, AttributeError, TypeError):  # an array formula
        return cell.coordinate


def _regions(filled: set[tuple[int, int]]) -> list[list[tuple[int, int]]]:
    """Cells that touch. A single empty row does not part a long table."""
    left, regions = set(filled), []
    for start in sorted(filled):
        if start not in left:
            continue
        left.remove(start)
        region = [start]
        for row, column in region:
            steps = (-1, 0, 1, 2) if row - start[0] > WHOLE else (-1, 0, 1)
            near = left.intersection(
                (row + down, column + across) for down in steps for across in (-1, 0, 1)
            )
            left -= near
            region += near
        regions.append(region)
    return regions
