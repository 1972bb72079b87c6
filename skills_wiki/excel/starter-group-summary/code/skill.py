import re
from xml.sax.saxutils import quoteattr

from openpyxl import Workbook
from openpyxl.styles import Alignment, Border, Font, NamedStyle, PatternFill, Side
from openpyxl.styles.colors import Color
from openpyxl.utils import get_column_letter, quote_sheetname, range_boundaries
from openpyxl.writer.theme import theme_xml


def _set_theme(workbook, accent="#34627D", second="#E08A2B", font="Calibri"):
    xml = workbook.loaded_theme.decode() if workbook.loaded_theme else theme_xml
    slots = {"dk2": "17222E", "lt2": "F1F4F6"} | {
        f"accent{n}": value
        for n, value in enumerate([accent, second, "5B9A6B", "8A6BB0", "C85A54", "7C8896"], 1)
    }
    for slot, value in slots.items():
        if not re.fullmatch("#?[0-9A-Fa-f]{6}", value):
            raise ValueError(f"{value!r} is not a colour such as #0F6E84.")
        xml = re.sub(
            f"<a:{slot}>.*?</a:{slot}>",
            f'<a:{slot}><a:srgbClr val="{value.lstrip("#")}"/></a:{slot}>',
            xml,
            flags=re.S,
        )
    xml = re.sub(
        r'(<a:m..orFont>\s*<a:latin typeface=)"[^"]*"',
        lambda found: found[1] + quoteattr(font),
        xml,
    )
    workbook.loaded_theme = xml.encode()


def _styles(workbook):
    """Shared looks. A workbook that has a style of one of these names keeps its own."""
    if b"4F81BD" in (workbook.loaded_theme or theme_xml.encode()):  # the theme that nobody chose
        _set_theme(workbook)

    def font(size=11, theme=3, **more):
        return Font(name="Calibri", scheme="minor", size=size, color=Color(theme=theme), **more)

    def fill(theme, tint=0.0):
        return PatternFill("solid", fgColor=Color(theme=theme, tint=tint))

    rule, middle = (
        Border(bottom=Side("thin", color=Color(theme=0, tint=-0.12))),
        Alignment(vertical="center"),
    )
    for style in (
        NamedStyle("Sheet title", font(20, bold=True), alignment=middle),
        NamedStyle("Sheet note", font(10, italic=True), alignment=middle),
        NamedStyle(
            "Table header",
            font(theme=0, bold=True),
            fill(4),
            alignment=Alignment(vertical="center", wrap_text=True),
        ),
        NamedStyle("Table cell", font(), border=rule, alignment=middle),
        NamedStyle(
            "Table total",
            font(bold=True),
            fill(2),
            Border(top=Side("thin", color=Color(theme=3))),
            middle,
        ),
        NamedStyle(
            "Input cell",
            Font(name="Calibri", scheme="minor", size=11, color="1F3FBF"),
            fill(5, 0.85),
            rule,
            middle,
        ),
        NamedStyle(
            "Card label",
            font(11),
            fill(2),
            Border(top=Side("thick", color=Color(theme=4))),
            Alignment("left", "bottom", indent=1, shrink_to_fit=True),
        ),
        NamedStyle(
            "Card value",
            font(24, 4, bold=True),
            fill(2),
            alignment=Alignment("left", "center", indent=1, shrink_to_fit=True),
        ),
    ):
        if style.name not in workbook.named_styles:
            workbook.add_named_style(style)


def _put(sheet, row, column, value, style="Table cell", number_format=None):
    """Text stays text, whatever it begins with."""
    cell = _formula(sheet, row, column, value, style, number_format)
    if isinstance(value, str):
        cell.data_type = "s"
    return cell


def _formula(sheet, row, column, value, style="Table cell", number_format=None):
    cell = sheet.cell(row, column, value)
    cell.style = style
    cell.number_format = number_format or cell.number_format
    return cell


def _new_sheet(workbook, name, title, widths):
    _styles(workbook)
    sheet = workbook.create_sheet(re.sub(r"[\\/*?:\[\]]", " ", name)[:28].strip("' ") or "Sheet")
    sheet.sheet_view.showGridLines = False
    _put(sheet, 1, 1, title, "Sheet title")
    sheet.row_dimensions[1].height = 36
    for column, width in enumerate(widths, 1):
        sheet.column_dimensions[get_column_letter(column)].width = width
    return sheet


def _header(sheet, row, names, left=(0,)):
    for at, name in enumerate(names):
        cell = _put(sheet, row, at + 1, name, "Table header")
        cell.alignment = Alignment(
            "left" if at in left else "right",
            "center",
            wrap_text=True,
            indent=int(at in left and at > 0),
        )
    sheet.row_dimensions[row].height = 24 if max(len(str(name)) for name in names) < 38 else 48


def _count(items, name, least, most):
    if not least <= len(items) <= most:
        raise ValueError(f"`{name}` takes {least} to {most} items, and has {len(items)}.")


def _data(workbook, target):
    """A sheet, and the columns of its table: for each header, its cells. A totals row is left out."""
    if target and target not in workbook.sheetnames:
        raise ValueError(f"There is no sheet {target!r}. It has: {', '.join(workbook.sheetnames)}.")
    for sheet in [workbook[target]] if target else [workbook.active, *workbook.worksheets]:
        table = next(iter(sheet.tables.values()), None)
        left, top, right, bottom = range_boundaries(table.ref if table else sheet.dimensions)
        rows = list(
            sheet.iter_rows(top, bottom - bool(table and table.totalsRowCount), left, right)
        )
        rows = [row for row in rows if sum(cell.value is not None for cell in row) > 1]
        rows = rows[: -1 if rows and str(rows[-1][0].value).lower() == "total" else None]
        if len(rows) > 1 and not sheet.merged_cells.ranges:
            _styles(workbook)
            return sheet, [
                column for column in zip(*rows, strict=True) if column[0].value is not None
            ]
    raise ValueError("There is no table here: a header, with rows under it.")


def _is_numeric(column):
    return any(cell.data_type in "nf" and cell.value is not None for cell in column[1:])


def _column(columns, which):
    """By its header, or its number from 1."""
    names = [str(column[0].value) for column in columns]
    if str(which) in names:
        return columns[names.index(str(which))]
    if str(which).isdigit() and 0 < int(which) <= len(columns):
        return columns[int(which) - 1]
    raise ValueError(f"There is no column {which!r}. It has: {', '.join(names)}.")


def _span(column):
    return f"${column[1].column_letter}${column[1].row}:${column[1].column_letter}${column[-1].row}"


def _range(column):
    return f"{quote_sheetname(column[0].parent.title)}!{_span(column)}"


def _format_of(column):
    return "#,##0" if column[1].number_format == "General" else column[1].number_format


def apply(
    workbook: Workbook,
    *,
    target: str = "",
    sheet_name: str = "Summary",
    title: str = "Totals by group",
    group: int | str = 1,
    values: list[int | str] = [],
) -> dict:
    """Adds a sheet that totals a table by one of its columns, with each group's share, on live formulas."""
    _, columns = _data(workbook, target)
    keys = _column(columns, group)
    chosen = [_column(columns, one) for one in values] or [
        one
        for one in columns
        if one is not keys and _is_numeric(one) and "%" not in _format_of(one)
    ]
    _count(chosen, "values", 1, 50)
    sums = {}
    for key, amount in zip(keys[1:], chosen[0][1:], strict=True):
        sums[key.value] = sums.get(key.value, 0) + (
            amount.value if isinstance(amount.value, int | float) else 0
        )
    sheet = _new_sheet(workbook, sheet_name, title, [26, *[15] * (len(chosen) + 1)])
    _header(sheet, 3, [keys[0].value, *(one[0].value for one in chosen), "Share"])
    end = len(sums) + 4
    for row, key in enumerate([*sorted(sums, key=sums.get, reverse=True), "Total"], 4):
        style = "Table total" if row == end else "Table cell"
        _put(sheet, row, 1, key, style, keys[1].number_format)
        for at, column in enumerate(chosen, 2):
            letter = get_column_letter(at)
            text = (
                f"=SUM({letter}4:{letter}{end - 1})"
                if row == end
                else f"=SUMIFS({_range(column)},{_range(keys)},$A{row})"
            )
            _formula(sheet, row, at, text, style, _format_of(column))
        _formula(sheet, row, len(chosen) + 2, f"=IF($B${end}=0,0,B{row}/$B${end})", style, "0.0%")
    _formula(
        sheet,
        end + 1,
        1,
        f'=IF(ROUND(B{end}-SUM({_range(chosen[0])}),6)=0,"Agrees with the data","A group is missing")',
        "Sheet note",
    )
    return {"sheet": sheet.title}
