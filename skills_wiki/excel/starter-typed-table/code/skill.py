import datetime
import re
from xml.sax.saxutils import quoteattr

from openpyxl import Workbook
from openpyxl.styles import Alignment, Border, Font, NamedStyle, PatternFill, Side
from openpyxl.styles.colors import Color
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.table import Table, TableStyleInfo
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


def _typed(value):
    return (
        datetime.date.fromisoformat(value)
        if isinstance(value, str) and re.fullmatch(r"\d{4}-\d\d-\d\d", value)
        else value
    )


def _width(value):
    shown = f"{value:,.2f}" if isinstance(value, int | float) else str(value)
    return sum(2 if ord(letter) > 0x2E7F else 1.1 for letter in shown)


def apply(
    workbook: Workbook,
    *,
    sheet_name: str = "Orders",
    title: str = "Orders by customer",
    rows: list[list[object]] = [
        ["Customer", "Ordered", "Units", "Revenue", "Margin"],
        ["Harbour Cafe", "2025-03-04", 120, 4380.5, 0.34],
        ["Mill Street Deli", "2025-03-11", 85, 2975.0, 0.29],
        ["Station Kiosk", "2025-03-18", 240, 7440.0, 0.22],
        ["Park Bakery", "2025-03-25", 64, 2464.75, 0.38],
        ["Campus Canteen", "2025-04-01", 310, 8990.0, 0.18],
    ],
    totals: bool = True,
) -> dict:
    """Adds a sheet with a real Excel table, with true dates and numbers, fitted columns, filters and totals."""
    _count(rows, "rows", 2, 100_000)
    _count(rows[0], "the header", 1, 200)
    names = [str(name or "Column") for name in rows[0]]
    names = [
        f"{name} {at + 1}" if name.lower() in [one.lower() for one in names[:at]] else name
        for at, name in enumerate(names)
    ]
    if any(len(row) > len(names) for row in rows):
        raise ValueError("A row has more cells than the header.")
    columns = [
        [_typed(row[at]) if at < len(row) else None for row in rows[1:]] for at in range(len(names))
    ]
    sheet = _new_sheet(
        workbook,
        sheet_name,
        title,
        [
            min(48, 5 + max(map(_width, [name, *column])))
            for name, column in zip(names, columns, strict=True)
        ],
    )
    texts = [
        at for at, column in enumerate(columns) if any(isinstance(value, str) for value in column)
    ]
    _header(sheet, 3, names, texts)
    last = len(rows) + 2
    for at, (name, column) in enumerate(zip(names, columns, strict=True), 1):
        numbers = [value for value in column if isinstance(value, int | float)]
        is_share = (
            numbers
            and re.search("%|rate|margin|share|growth", name, re.I)
            and max(map(abs, numbers)) <= 1
        )
        shown = (
            "0.0%"
            if is_share
            else "0"
            if re.search(r"year|\bid\b", name, re.I)
            else "#,##0.00"
            if any(value % 1 for value in numbers)
            else "#,##0"
        )
        for row, value in enumerate(column, 4):
            cell = _put(
                sheet,
                row,
                at,
                value,
                number_format="d mmm yyyy"
                if isinstance(value, datetime.date)
                else shown
                if numbers
                else None,
            )
            if at - 1 in texts:
                cell.alignment = Alignment(
                    "left", "center", wrap_text=_width(value) > 44, indent=int(at > 1)
                )
        letter, sums = get_column_letter(at), numbers and shown.startswith("#") and at > 1
        if totals:
            _formula(
                sheet,
                last + 1,
                at,
                f"=SUBTOTAL(109,{letter}4:{letter}{last})"
                if sums
                else "Total"
                if at == 1
                else None,
                "Table total",
                shown,
            )
    taken = {name for one in workbook.worksheets for name in one.tables}
    name = next(f"Data_{n}" for n in range(1, len(taken) + 2) if f"Data_{n}" not in taken)
    sheet.add_table(
        Table(
            displayName=name,
            ref=f"A3:{get_column_letter(len(names))}{last}",
            tableStyleInfo=TableStyleInfo("TableStyleLight1"),
        )
    )
    sheet.freeze_panes = "A4"
    return {"sheet": sheet.title}
