"""Charts, and the settings for which python-pptx has no property."""

import datetime
from typing import Any

from pptx.chart.data import BubbleChartData, CategoryChartData, XyChartData
from pptx.dml.chtfmt import ChartFormat
from pptx.oxml.ns import qn
from pptx.util import Pt

from .paint import _add


def _category_data(categories: list, series: dict, number_format: str, dates: bool = False) -> Any:
    """A category may be a list of labels, outermost first."""
    data = CategoryChartData(number_format)
    for labels in categories:
        first, *inner = labels if isinstance(labels, list) else [labels]
        repeats = inner and len(data.categories) and data.categories[-1].label == first
        label = datetime.date.fromisoformat(first) if dates else first
        category = data.categories[-1] if repeats else data.add_category(label)
        for at, label in enumerate(inner, 1):
            known = category.sub_categories[-1:] if at < len(inner) else []
            category = (
                known[0] if known and known[0].label == label else category.add_sub_category(label)
            )
    for name, values in series.items():
        data.add_series(name, values)
    return data


def _point_data(series: dict, number_format: str, bubbles: bool = False) -> Any:
    data: Any = (BubbleChartData if bubbles else XyChartData)(number_format)
    for name, points in series.items():
        added = data.add_series(name)
        for point in points:
            added.add_data_point(*point)
    return data


def _chart(slide: Any, kind: Any, box: tuple, data: Any) -> Any:
    if not len(data):
        raise ValueError("A chart needs at least one series.")
    return slide.shapes.add_chart(kind, *map(Pt, box), data).chart


def _option(owner: Any, path: str, value: Any) -> None:
    for element in owner._element.xpath(path):
        element.set("val", str(value))


def _from_edge_to_edge(chart: Any) -> None:
    """Put the first and the last category on the plot's edges."""
    axis = chart.value_axis._element
    between = _add(axis, "c:crossBetween", val="midCat")
    axis.insert_element_before(between, "c:majorUnit", "c:minorUnit")


def _area(chart: Any, path: str) -> Any:
    """The format of the whole chart, of its plot area or of its legend."""
    (element,) = chart._chartSpace.xpath(path)
    properties = _add(element, "c:spPr")
    element.insert_element_before(properties, "c:txPr", "c:externalData")
    holder: Any = type("Holder", (), {"get_or_add_spPr": lambda _: properties})()
    return ChartFormat(holder)


def _position(chart: Any, path: str, **settings: Any) -> None:
    """Place a part of a chart by hand, in shares of the chart's size."""
    (element,) = chart._chartSpace.xpath(path)
    for old in element.findall(qn("c:layout")):
        element.remove(old)
    layout = _add(element, "c:layout")
    element.insert(len(element.findall(qn("c:legendPos")) + element.findall(qn("c:tx"))), layout)
    manual = _add(layout, "c:manualLayout")
    for name, value in settings.items():
        _add(manual, f"c:{name}", val=str(value))


def _as_lines(chart: Any, first: int) -> None:
    """Draw the series from that one on as lines over the others."""
    plot = chart.plots[0]._element
    if moved := plot.sers[first:]:
        lines = _add(plot.getparent(), "c:lineChart")
        plot.addnext(lines)
        _add(lines, "c:grouping", val="standard")
        _add(lines, "c:varyColors", val=0)
        for series in moved:
            for setting in series.xpath("c:invertIfNegative"):
                series.remove(setting)
            _add(series, "c:smooth", val=0)
            lines.append(series)
        _add(lines, "c:marker", val=1)
        for axis in plot.xpath("c:axId/@val"):
            _add(lines, "c:axId", val=axis)
