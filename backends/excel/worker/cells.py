"""A sheet's cells as code: their looks, their formulas, and their values as parameters."""

import copy
import datetime
import itertools
from collections import defaultdict
from typing import Any

from openpyxl.cell.cell import Cell
from openpyxl.cell.rich_text import CellRichText
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.formula import ArrayFormula

from ...worker.writing import Code, call
from .objects import Expressions
from .tables import Table

_LOOSE = 1500  # cells outside the table
_ROLES = {
    "font": "text",
    "fill": "fill",
    "border": "border",
    "alignment": "",
    "number_format": "",
    "protection": "",
}


class Cells:
    """`name` is the sheet's variable, and `prefix` begins the names of its parameters."""

    def __init__(
        self, sheet: Any, name: Code, prefix: str, table: Table | None, written: Expressions
    ) -> None:
        self._sheet, self._name, self._prefix, self._table = sheet, name, prefix, table
        self._written, self._writer = written, written.writer
        self._looks: dict[str, Code] = {}
        self._by_style: dict[Any, Any] = {}

    def look(self, styled: Any) -> Any:
        """The variable that holds a cell's, a row's or a column's look."""
        if not styled.has_style:
            return {}
        if styled.style_id not in self._by_style:
            plain = Cell(self._sheet, 1, 1)
            own = {name: copy.copy(getattr(styled, name)) for name in _ROLES}
            look = {
                n: self._written.of(v, _ROLES[n])
                for n, v in own.items()
                if v != copy.copy(getattr(plain, n))
            }
            text = call("dict", **look)
            if look and text not in self._looks:
                self._looks[text] = self._writer.let(self._writer.name("look"), text)
            self._by_style[styled.style_id] = self._looks.get(text, {})
        return self._by_style[styled.style_id]

    def rows_parameter(self) -> Code | None:
        if not (table := self._table):
            return None
        cells = [[self._sheet.cell(row, column) for column in table.columns] for row in table.kept]
        rows = [[_plain(cell.value) for cell in row if cell.data_type != "f"] for row in cells]
        if len(table.kept) < len(table.rows):
            dropped = len(table.rows) - len(table.kept)
            self._writer.omit(f"{dropped} of the {len(table.rows)} rows in {self._sheet.title}")
        return self._writer.parameter(f"{self._prefix}rows", rows, "list[list[object]]")

    def write(self, rows: Code | None) -> None:
        table, everything = self._table, sorted(self._sheet._cells.items())
        dropped = table.rows[len(table.kept) :] if table else range(0)
        loose = [
            c
            for at, c in everything
            if not (table and table.holds(*at))
            and at[0] not in dropped
            and (c.has_style or c.value is not None)
        ]
        if len(loose) > _LOOSE:
            self._writer.omit(
                f"the cells of {self._sheet.title} after the first {_LOOSE} outside its table"
            )
        self._styles(loose[:_LOOSE])
        self._values([cell for cell in loose[:_LOOSE] if cell.value is not None])
        if table and rows:
            self._body(table, rows)

    def _styles(self, cells: list[Any]) -> None:
        areas: dict[Code, list[list[int]]] = defaultdict(list)  # left, top, right, bottom
        for (row, look, _), run in itertools.groupby(
            enumerate(cells), lambda p: (p[1].row, self.look(p[1]), p[1].column - p[0])
        ):
            columns = [cell.column for _, cell in run]
            above = (
                next(
                    (
                        a
                        for a in areas[look]
                        if (a[0], a[2], a[3]) == (columns[0], columns[-1], row - 1)
                    ),
                    None,
                )
                if look
                else None
            )
            if above:
                above[3] = row
            elif look:
                areas[look].append([columns[0], row, columns[-1], row])
        for look, boxes in areas.items():
            corners = [
                dict.fromkeys(f"{get_column_letter(box[at])}{box[at + 1]}" for at in (0, 2))
                for box in boxes
            ]
            self._writer.do(
                "_style", self._name, self._written.locate(" ".join(map(":".join, corners))), look
            )

    def _values(self, cells: list[Any]) -> None:
        writer, locate, table = self._writer, self._written.locate, self._table
        header = (
            [self._sheet.cell(table.rows[0] - 1, column) for column in table.columns]
            if table and table.has_header
            else []
        )
        constants = {}
        for cell in (cell for cell in cells if cell not in header):
            place = f"{self._name}[{call('', locate(cell.coordinate))[1:-1]}]"
            if isinstance(cell.value, ArrayFormula):
                writer.let(
                    place,
                    self._written.new(
                        ArrayFormula, locate(cell.value.ref), locate(cell.value.text or "")
                    ),
                )
            elif cell.data_type == "f" and isinstance(cell.value, str):
                writer.let(place, locate(cell.value))
            elif isinstance(cell.value, CellRichText):
                writer.let(place, self._written.of(cell.value))
            elif (
                cell is cells[0]
                and cell.data_type == "s"
                and not any(c.row == cell.row for c in cells[1:2])
            ):
                writer.do("_put", Code(place), writer.text(f"{self._prefix}title", cell.value))
            else:
                constants[cell.coordinate] = _plain(cell.value)
        if constants:
            writer.words += [value for value in constants.values() if isinstance(value, str)]
            given = writer.parameter(f"{self._prefix}cells", constants, "dict[str, object]")
            with writer.block(f"for address, value in {given}.items()"):
                writer.line(f"_put({self._name}[{self._prefix}at(address)], value)")
        if header:
            given = writer.text(f"{self._prefix}header", [str(cell.value or "") for cell in header])
            row = f"{self._name}['{header[0].coordinate}:{header[-1].coordinate}'][0]"
            with writer.block(f"for cell, value in zip({row}, {given})"):
                writer.line("_put(cell, value)")

    def _body(self, table: Table, rows: Code) -> None:
        cells = [[self._sheet.cell(row, column) for column in table.columns] for row in table.kept]
        pattern = [[self.look(cell) for cell in row] for row in cells]
        period = next(n for n in range(1, len(pattern) + 1) if pattern[n:] == pattern[:-n])
        formulas = {
            c.column_letter: self._written.locate(c.value) for c in cells[0] if c.data_type == "f"
        }
        self._writer.do(
            "_rows", self._name, cells[0][0].coordinate, rows, pattern[:period], formulas
        )


def _plain(value: Any) -> Any:
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, datetime.timedelta):
        return value / datetime.timedelta(days=1)
    return value if value is None or isinstance(value, int | float) else str(value)
