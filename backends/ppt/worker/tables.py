"""A table as code, with its cells as a parameter."""

from typing import Any

from lxml import etree  # pyright: ignore[reportAttributeAccessIssue]

from ...worker.writing import Code, call
from .looks import FILLS, find, first, is_on, points, tag
from .painter import Painter
from .typography import Typography

_LAYOUT = ("marL", "marR", "marT", "marB", "anchor", "vert")


def write(shape: Any, box: tuple[float, ...], painter: Painter, typography: Typography) -> None:
    writer, table = painter.writer, first(shape.element, ".//a:tbl")
    style = str(first(table, "a:tblPr/a:tableStyleId/text()", ""))
    flags = [one.attrname for one in find(table, "a:tblPr/@*") if is_on(one)]
    styling = _Styling(shape, style, flags, painter)
    rows, looks, pattern, merged = [], [], [], []
    for down, row in enumerate(find(table, "a:tr")):
        rows.append([])
        pattern.append([])
        for across, cell in enumerate(find(row, "a:tc")):
            paragraphs = typography.paragraphs(first(cell, "a:txBody"), shape.part) or [("", {})]
            base, own = styling.look(down, across), _look(first(cell, "a:tcPr"), painter)
            borders = dict(
                sorted(
                    (base.get("borders", {}) | own.get("borders", {})).items(),
                    key=lambda pair: "LRTB".index(pair[0]),
                )
            )
            look = base | paragraphs[0][1] | own | ({"borders": borders} if borders else {})
            looks += [look] * (look not in looks)
            rows[-1].append("\n".join(text for text, _ in paragraphs))
            pattern[-1].append(looks.index(look))
            last = (
                down + int(cell.get("rowSpan", 1)) - 1,
                across + int(cell.get("gridSpan", 1)) - 1,
            )
            if last != (down, across) and not (cell.get("hMerge") or cell.get("vMerge")):
                merged.append(((down, across), last))
    writer.words += [text for row in rows for text in row]
    name = writer.parameter("rows", rows, "list[list[object]]")
    sizes = [
        [points(size) for size in find(table, path)] for path in (".//a:gridCol/@w", "a:tr/@h")
    ]
    writer.let("table", call("_table", Code("slide"), name, box, *sizes, style, *flags))
    for start, end in merged:
        with writer.block(f"if len(table.rows) > {end[0]} and len(table.columns) > {end[1]}"):
            writer.line(f"table.cell{start}.merge(table.cell{end})")
    writer.do("_cells", Code("table"), name, painter.lifted(looks, "table"), pattern)


class _Styling:
    """A table style is defined in its deck, so what it does to each cell is spelt out."""

    def __init__(self, shape: Any, style: str, flags: list[str], painter: Painter) -> None:
        relations = shape.part.package.presentation_part.rels.values()
        lists = [
            etree.fromstring(one.target_part.blob)
            for one in relations
            if one.reltype.endswith("tableStyles")
        ]
        self._style = next(
            (one for found in lists for one in found if one.get("styleId") == style), None
        )
        self._flags, self._theme = flags, painter.theme
        self._last = (len(shape.table.rows) - 1, len(shape.table.columns) - 1)

    def look(self, row: int, column: int) -> dict[str, Any]:
        look: dict[str, Any] = {"borders": {}}
        for name, top, left, bottom, right in self._regions(row, column):
            part = first(self._style, f"a:{name}")
            text = first(part, "a:tcTxStyle")
            own = {
                "bold": first(text, "@b") == "on" or None,
                "italic": first(text, "@i") == "on" or None,
                "color": self._theme.color(text),
                "fill": self._theme.paint(first(part, "a:tcStyle/a:fill/*")),
            }
            look |= {key: value for key, value in own.items() if value}
            sides = (
                ("left", column == left, "V"),
                ("right", column == right, "V"),
                ("top", row == top, "H"),
                ("bottom", row == bottom, "H"),
            )
            for side, is_edge, way in sides:
                line = self._theme.line(
                    find(part, f".//a:{side if is_edge else 'inside' + way}/a:ln")
                )
                if isinstance(line.get("paint"), str):
                    look["borders"][side[0].upper()] = (line["paint"], line.get("width", 1))
        return {key: value for key, value in look.items() if value}

    def _regions(self, row: int, column: int) -> list[tuple[str, int, int, int, int]]:
        """The parts of the style that reach a cell, weakest first, each with its extent."""
        flags, (rows, columns) = self._flags, self._last
        ends = {
            "lastCol": column == columns,
            "firstCol": not column,
            "lastRow": row == rows,
            "firstRow": not row,
        }
        ends = [name for name, holds in ends.items() if holds and name in flags]
        names = [f"band{(column - ('firstCol' in flags)) % 2 + 1}V"] * (
            "bandCol" in flags and not ends
        )
        names += [f"band{(row - ('firstRow' in flags)) % 2 + 1}H"] * (
            "bandRow" in flags and not ends
        )
        return [("wholeTbl", 0, 0, rows, columns)] + [
            (name, row, 0, row, columns)
            if name.endswith(("H", "Row"))
            else (name, 0, column, rows, column)
            for name in names + ends
        ]


def _look(cell: Any, painter: Painter) -> dict[str, Any]:
    borders = {}
    for border in find(cell, "a:lnL | a:lnR | a:lnT | a:lnB"):
        line = painter.theme.line([border])
        if isinstance(line.get("paint"), str):
            borders[tag(border)[-1]] = (line["paint"], line.get("width", 1))
    look = {
        "layout": {name: cell.get(name) for name in _LAYOUT if cell is not None and cell.get(name)},
        "fill": painter.theme.paint(first(cell, FILLS)),
        "borders": borders,
    }
    return {key: value for key, value in look.items() if value}
