import re
from xml.sax.saxutils import quoteattr

from openpyxl import Workbook
from openpyxl.chart import DoughnutChart, Reference, ScatterChart, Series
from openpyxl.chart.shapes import GraphicalProperties
from openpyxl.chart.trendline import Trendline
from openpyxl.drawing.colors import ColorChoice, SchemeColor
from openpyxl.drawing.line import LineProperties
from openpyxl.drawing.spreadsheet_drawing import AnchorMarker, TwoCellAnchor
from openpyxl.drawing.text import CharacterProperties
from openpyxl.styles import Alignment, Border, Font, NamedStyle, PatternFill, Side
from openpyxl.styles.colors import Color
from openpyxl.utils import get_column_letter, range_boundaries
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


def _column(columns, which):
    """By its header, or its number from 1."""
    names = [str(column[0].value) for column in columns]
    if str(which) in names:
        return columns[names.index(str(which))]
    if str(which).isdigit() and 0 < int(which) <= len(columns):
        return columns[int(which) - 1]
    raise ValueError(f"There is no column {which!r}. It has: {', '.join(names)}.")


def _dashboard(workbook, title="Dashboard"):
    if "Dashboard" in workbook.sheetnames:
        return workbook["Dashboard"]
    sheet = _new_sheet(workbook, "Dashboard", title, [11.5] * 12)
    workbook.move_sheet(sheet, 1 - len(workbook.sheetnames))
    for one in workbook.worksheets:
        one.sheet_view.tabSelected = one is sheet
    workbook.active = sheet
    return sheet


def _free_row(sheet):
    return (
        max(
            [
                sheet.max_row,
                *(getattr(chart.anchor, "to", chart.anchor._from).row for chart in sheet._charts),
            ]
        )
        + 2
    )


def _place(workbook, chart, title, legend):
    """Beside a chart that stands alone in the last row, or else below everything."""
    sheet = _dashboard(workbook)
    last = sheet._charts[-1].anchor if sheet._charts else None
    beside = (
        isinstance(last, TwoCellAnchor)
        and last._from.col == 0
        and last.to.col <= 6
        and last.to.row >= sheet.max_row
    )
    column, row = (6, last._from.row) if beside else (0, _free_row(sheet) - 1)
    chart.anchor = TwoCellAnchor(
        "twoCell", AnchorMarker(column, 0, row), AnchorMarker(column + 6, 0, row + 16)
    )
    chart.title, chart.roundedCorners = title[:120] or None, False
    if chart.title:
        chart.title.overlay = False
        chart.title.tx.rich.p[0].r[0].rPr = CharacterProperties(sz=1300, b=True)
    chart.graphical_properties = GraphicalProperties(ln=LineProperties(solidFill="E3E6E9"))
    chart.legend.position = legend or "b"
    chart.legend = chart.legend if legend else None
    for axis in () if isinstance(chart, DoughnutChart) else (chart.x_axis, chart.y_axis):
        axis.delete, axis.majorTickMark = False, "none"
        axis.graphicalProperties = GraphicalProperties(ln=LineProperties(solidFill="D0D5DA"))
        if axis.majorGridlines:
            axis.majorGridlines.spPr = GraphicalProperties(ln=LineProperties(solidFill="E9ECEF"))
    sheet.add_chart(chart)


def _accent(number):
    return ColorChoice(schemeClr=SchemeColor(val=f"accent{number % 6 + 1}"))


def _reference(column, header=False):
    return Reference(
        column[0].parent,
        column[0].column,
        column[0 if header else 1].row,
        column[0].column,
        column[-1].row,
    )


def apply(
    workbook: Workbook,
    *,
    target: str = "",
    title: str = "A strong first quarter predicts the second",
    x: int | str = 2,
    y: int | str = 3,
    trend_line: bool = True,
) -> None:
    """Adds a plot of one column against another, with named axes and a trend line, to the dashboard."""
    columns = _data(workbook, target)[1]
    across, up = (_column(columns, one) for one in (x, y))
    chart, series = (
        ScatterChart(scatterStyle="lineMarker", varyColors=False),
        Series(_reference(up, True), _reference(across), title_from_data=True),
    )
    series.graphicalProperties = GraphicalProperties(
        solidFill=_accent(0), ln=LineProperties(noFill=True)
    )
    series.marker.symbol, series.marker.size = "circle", 9
    series.marker.graphicalProperties = GraphicalProperties(
        solidFill=_accent(0), ln=LineProperties(noFill=True)
    )
    if trend_line:
        series.trendline = Trendline(
            spPr=GraphicalProperties(ln=LineProperties(solidFill=_accent(1), w=19050)),
            dispRSqr=False,
            dispEq=False,
        )
    chart.series.append(series)
    for axis, column in ((chart.x_axis, across), (chart.y_axis, up)):
        axis.title = str(column[0].value)
        axis.title.overlay = False
    _place(workbook, chart, title, None)
