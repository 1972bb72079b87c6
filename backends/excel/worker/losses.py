"""What openpyxl cannot keep, found in the file's own XML."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.xml.functions import fromstring

from .. import standalone

# By the elements of a sheet or its drawing.
_IN_SHEETS = {
    "sparklines": rb"<x14:sparkline>",
    "text boxes and shapes": rb"<(xdr:)?(sp|cxnSp)[ >]",
    "newer conditional formats": rb"<x14:cfRule ",
    "newer data validations": rb"<x14:dataValidation ",
    "slicers": rb"<x1[45]:(slicer|timelineRef) ",
    "form controls": rb"<control ",
    "embedded objects": rb"<oleObject ",
    "pictures in cells": rb'<c [^>]*\bvm="',
    "dynamic arrays": rb'<c [^>]*\bcm="',
    "pictures in headers": rb"<legacyDrawingHF ",
    "background pictures": rb"<picture ",
    "links on pictures": rb"<a:hlinkClick ",
    "newer kinds of chart": rb"<cx:chart ",
    "comments that stay open": rb"<x:Visible/>",
    "charts": rb"<c:chart ",
    "pictures": rb"<(xdr:)?pic>",
}
# By the names of parts.
_PARTS = {
    "check boxes": "xl/featurePropertyBag/",
    "threaded comments": "xl/threadedComments/",
    "data connections": "xl/connections.xml",
    "data model": "xl/model/",
    "macros": "xl/vbaProject.bin",
    "custom ribbon": "customUI/",
    "sensitivity label": "docMetadata/",
}
_REMOVABLE = ("charts", "pictures")  # a step can reach these, and so may mean to remove them
_OF_CHARTS = {
    "style": "chart styles",
    "dTable": "chart data tables",
    "userShapes": "shapes on charts",
}
_CHART_LOOKS = {
    "spPr",
    "txPr",
    "dLbl",
    "dPt",
    "trendline",
    "errBars",
    "view3D",
    "blipFill",
    "manualLayout",
}


def features(package: zipfile.ZipFile, names: Iterable[str] | None = None) -> Counter[str]:
    """How many of each the named parts hold; by default, the whole workbook."""
    found = Counter[str]()
    for name in package.namelist() if names is None else names:
        found.update(feature for feature, start in _PARTS.items() if name.startswith(start))
        if re.fullmatch(r"xl/(worksheets|chartsheets|drawings)/[^/]+\.[xv]ml", name):
            xml = package.read(name)
            found.update(
                {feature: len(re.findall(mark, xml)) for feature, mark in _IN_SHEETS.items()}
            )
    return +found


def parts_by_sheet(package: zipfile.ZipFile) -> dict[str, list[str]]:
    """Each sheet's own part, and those that it refers to."""

    def related(name: str) -> dict[str, str]:
        has_any = get_rels_path(name) in package.NameToInfo
        relations: Any = get_dependents(package, get_rels_path(name)) if has_any else ()
        return {one.id: one.target for one in relations if one.target in package.NameToInfo}

    main = next(name for name in related("").values() if "workbook" in name)
    targets, sheets = related(main), {}
    for sheet in fromstring(package.read(main)).iterfind(".//{*}sheets/{*}sheet"):
        own = targets[next(value for key, value in sheet.attrib.items() if key.endswith("}id"))]
        sheets[sheet.get("name")] = [own, *related(own).values()]
    return sheets


def lost(before: Path, after: Path, workbook: Any) -> list[str]:
    had = features(zipfile.ZipFile(before))
    gone = had - features(zipfile.ZipFile(after))
    if any(name in gone for name in _REMOVABLE):
        standalone.load(before).save(unchanged := io.BytesIO())
        anyway = had - features(zipfile.ZipFile(unchanged))
        gone = Counter(name for name in gone if name not in _REMOVABLE or name in anyway)
    changed = [
        c
        for c in standalone.charts_of(workbook)
        if hasattr(c, "source") and "_write" not in vars(c)
    ]
    return list(dict.fromkeys([*gone, *(name for chart in changed for name in unread(chart))]))


def unread(chart: Any) -> list[str]:
    """What a chart's XML has, and openpyxl's reading of it lacks."""
    own, read = (
        Counter(str(e.tag).rpartition("}")[2] for e in fromstring(xml).iter())
        for xml in (chart.source, chart.as_read)
    )
    missing = [
        name
        for name in own - read
        if name in _CHART_LOOKS or (name in _OF_CHARTS and name not in read)
    ]
    return list(dict.fromkeys(_OF_CHARTS.get(name, "chart formats") for name in missing))
