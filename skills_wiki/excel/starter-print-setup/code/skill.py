import contextlib
import re
from typing import Literal
from xml.sax.saxutils import quoteattr

from openpyxl import Workbook
from openpyxl.styles import Alignment, Border, Font, NamedStyle, PatternFill, Side
from openpyxl.styles.colors import Color
from openpyxl.utils import range_boundaries
from openpyxl.worksheet.page import PageMargins
from openpyxl.worksheet.properties import PageSetupProperties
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


def _dress(sheet, columns):
    """A table that nobody has formatted gets the shared styles."""
    for column in (one for one in columns if not any(cell.has_style for cell in one)):
        for cell in column:
            cell.style = "Table header" if cell is column[0] else "Table cell"
        column[0].alignment = Alignment("right" if _is_numeric(column) else "left", "center")
        sheet.column_dimensions[column[0].column_letter].width = min(
            48, 9 + max(len(str(cell.value)) for cell in column)
        )


def apply(
    workbook: Workbook, *, footer: str = "Internal", paper: Literal["A4", "Letter"] = "A4"
) -> None:
    """Fits every sheet to the page's width, repeats its header on each page, and numbers the pages."""
    for sheet in workbook.worksheets:
        width = sum(
            sheet.column_dimensions[cell.column_letter].width
            for cell in sheet[1]
            if hasattr(cell, "column_letter")
        )
        setup = sheet.page_setup
        setup.orientation = "landscape" if width > 90 or sheet._charts else "portrait"
        setup.paperSize, setup.fitToWidth, setup.fitToHeight = {"A4": 9, "Letter": 1}[paper], 1, 0
        sheet.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=True)
        sheet.page_margins = PageMargins(0.5, 0.5, 0.6, 0.7, 0.3, 0.3)
        if sheet.freeze_panes and sheet[sheet.freeze_panes].row > 1:
            sheet.print_title_rows = f"1:{sheet[sheet.freeze_panes].row - 1}"
        sheet.oddFooter.left.text, sheet.oddFooter.center.text, sheet.oddFooter.right.text = (
            footer[:80].replace("&", "&&"),
            "&A",
            "&P / &N",
        )
        with contextlib.suppress(ValueError):  # it has no table
            _dress(*_data(workbook, sheet.title))
