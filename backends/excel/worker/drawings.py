"""A sheet's charts and pictures as code."""

from typing import Any

from openpyxl.drawing.image import Image
from openpyxl.utils import get_column_letter
from openpyxl.xml.functions import fromstring

from ...worker.writing import Code, call
from .losses import unread
from .objects import Expressions

_AXES = ("x_axis", "y_axis", "z_axis")
_WHOLE = "title legend layout style roundedCorners display_blanks visible_cells_only graphical_properties"


def write(sheet: Any, name: Code, last_row: int, written: Expressions) -> None:
    """What begins below `last_row` moves with the table above it."""
    writer = written.writer
    for chart in sheet._charts:
        with writer.attempt("a chart"):
            _chart(chart, last_row, written)
            writer.do(f"{name}.add_chart", Code("chart"))
    for picture in getattr(sheet, "_images", ()):
        file = writer.asset(
            "picture",
            picture._data(),
            picture.format if picture.format in ("gif", "jpeg") else "png",
        )
        writer.let("image", written.new(Image, file))
        _place(picture, "image", last_row, written)
        writer.do(f"{name}.add_image", Code("image"))


def _chart(chart: Any, last_row: int, written: Expressions) -> None:
    writer, plain = written.writer, type(chart)()
    writer.remark(chart.tagname.replace("Chart", " chart").capitalize())
    # openpyxl reads tick marks that are left out, and so are drawn, as none.
    axes = fromstring(getattr(chart, "source", b"<none/>")).iterfind(".//{*}plotArea/*[{*}crossAx]")
    unmarked = {
        int(axis[0].get("val", 0)) for axis in axes if axis.find("{*}majorTickMark") is None
    }
    for number, plot in enumerate(dict.fromkeys(chart._charts)):
        _plot(plot, Code("overlay" if number else "chart"), unmarked, written)
        if number:
            writer.line("chart += overlay")
    for field in _WHOLE.split():
        if (value := getattr(chart, field)) != getattr(plain, field):
            writer.let(
                f"chart.{field}", written.of(value, "chart_title" if field == "title" else "chart")
            )
    for field in ("spPr", "dTable"):
        if value := getattr(chart.plot_area, field):
            writer.let(f"chart.plot_area.{field}", written.of(value, "chart"))
    if chart.idx_base:
        writer.let("chart.idx_base", chart.idx_base)
    _place(chart, "chart", last_row, written)
    for what in unread(chart) if hasattr(chart, "source") else ():
        writer.omit(f"some {what}")


def _plot(plot: Any, name: Code, unmarked: set[int], written: Expressions) -> None:
    writer = written.writer
    writer.let(name, written.new(type(plot)))
    if getattr(plot, "varyColors", False) is None:
        plot.varyColors = False
    settings = {
        field: written.of(getattr(plot, field), "chart")
        for field in plot.__elements__
        if field not in ("ser", "axId", "extLst")
        and getattr(plot, field) != getattr(type(plot)(), field)
    }
    for field, value in settings.items():
        writer.let(f"{name}.{field}", value)
    for axis in _AXES:
        if own := getattr(plot, axis, None):
            own.majorTickMark = own.majorTickMark or ("out" if own.axId in unmarked else None)
            writer.let(f"{name}.{axis}", written.of(own, f"{axis}_title"))
    for series in plot.series:
        if plot.tagname in ("lineChart", "scatterChart") and series.smooth is None:
            series.smooth = "smooth" in (getattr(plot, "scatterStyle", None) or "")
        writer.do(f"{name}.series.append", written.of(series, "series"))


def _place(drawing: Any, name: str, last_row: int, written: Expressions) -> None:
    anchor = drawing.anchor
    if not hasattr(anchor, "_from"):
        return
    locate = written.locate if anchor._from.row >= last_row else str

    def corner(marker: Any) -> tuple[Any, int, int]:
        return (
            locate(f"{get_column_letter(marker.col + 1)}{marker.row + 1}"),
            marker.colOff,
            marker.rowOff,
        )

    extent = (
        {"end": corner(anchor.to)}
        if hasattr(anchor, "to")
        else {"size": (anchor.ext.width, anchor.ext.height)}
    )
    written.writer.let(f"{name}.anchor", call("_anchor", corner(anchor._from), **extent))
