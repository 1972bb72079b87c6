"""Opening and saving a workbook. The worker imports this, and a rebuild script holds a copy."""

import contextlib
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest import mock

import openpyxl  # pip install openpyxl xlsxwriter pillow
from openpyxl.chart.chartspace import ChartSpace
from openpyxl.chart.reader import read_chart
from openpyxl.xml.functions import fromstring, tostring
from xlsxwriter.worksheet import Worksheet

MAKER = "docProps/app.xml"
MAKERS_NAME = rb"(<Application>.*?</Application>).*(<AppVersion>.*?</AppVersion>)"
MAIN_TYPE = rb"application/vnd\.[\w.-]+\.main\+xml"
PLAIN = b"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"
WITH_MACROS = b"application/vnd.ms-excel.sheet.macroEnabled.main+xml"


def load(file: Path | str | None) -> Any:
    if file is None:
        return openpyxl.Workbook()
    data = Path(file).read_bytes()
    package = zipfile.ZipFile(io.BytesIO(data))
    try:
        # It warns of what it drops, which is reported by name elsewhere.
        with warnings.catch_warnings(action="ignore"):
            workbook = openpyxl.load_workbook(
                io.BytesIO(data), rich_text=True, keep_vba=has_macros(package)
            )
    except ValueError as error:  # its own message hides the cause
        raise ValueError(f"openpyxl cannot read it: {error.__cause__ or error}") from None
    workbook.template = False
    if MAKER in package.NameToInfo:
        vars(workbook)["maker"] = re.search(MAKERS_NAME, package.read(MAKER), re.DOTALL)
    remember_charts(workbook, package)
    for sheet in workbook.worksheets:
        for picture in sheet._images:  # pyright: ignore[reportAttributeAccessIssue]
            if picture.anchor.pic:  # openpyxl would keep the link, but not its address
                picture.anchor.pic.nvPicPr.cNvPr.hlinkClick = None
    return workbook


def has_macros(package: zipfile.ZipFile) -> bool:
    return "xl/vbaProject.bin" in package.NameToInfo


def charts_of(workbook: Any) -> list[Any]:
    return [chart for sheet in workbook._sheets for chart in sheet._charts]


def remember_charts(workbook: Any, package: zipfile.ZipFile) -> None:
    """openpyxl reads only part of a chart, so note each one's XML, to save it as it was."""
    sources: dict[bytes, list[bytes]] = {}
    names = filter(re.compile(r"xl/charts/chart\d+\.xml").fullmatch, package.namelist())
    for xml in map(package.read, sorted(names, key=lambda name: (len(name), name))):
        with contextlib.suppress(TypeError, IndexError):  # openpyxl has dropped this one
            sources.setdefault(written(read_chart(parsed(xml))), []).append(xml)
    for chart in charts_of(workbook):
        if known := sources.get(written(chart)):
            chart.source = known.pop(0)
            space = parsed(chart.source)
            chart.style, chart.roundedCorners = space.style, space.roundedCorners
            chart.plot_area.spPr, chart.plot_area.dTable = (
                space.chart.plotArea.spPr,
                space.chart.plotArea.dTable,
            )
            chart.as_read = written(chart)


def parsed(xml: bytes) -> Any:
    tree: Any = fromstring(xml)
    return ChartSpace.from_tree(tree)


def written(chart: Any) -> bytes:
    return tostring(type(chart)._write(chart))


def is_intact(chart: Any) -> bool:
    """Whether it is as it was read, and needs no other part of its file."""
    return (
        hasattr(chart, "source") and chart.as_read == written(chart) and b" r:" not in chart.source
    )


@contextlib.contextmanager
def applying(workbook: Any, parameters: dict[str, Any]) -> Iterator[None]:
    """Text that is given stays text, unless its parameter has `formula` in its name."""
    given = tuple(
        text for name, value in parameters.items() if "formula" not in name for text in texts(value)
    )
    risky = tuple(text for text in given if text.startswith(("=", "{=")) and text != "=")
    write = Worksheet._write_token_as_string

    def write_as_text(sheet: Any, token: str, *place: Any) -> Any:
        if token == "=" or token.startswith(risky):
            return sheet._write_string(*place[:2], token, *place[3:])
        return write(sheet, token, *place)

    def formulas() -> set[Any]:
        cells = (cell for sheet in workbook.worksheets for cell in sheet._cells.values())
        return {
            cell for cell in cells if cell.data_type == "f" and str(cell.value).startswith(risky)
        }

    before, first = formulas() if risky else set(), workbook._sheets[0]
    is_new = workbook.sheetnames == ["Sheet"] and is_blank(first)
    with mock.patch.object(Worksheet, "_write_token_as_string", write_as_text):
        yield
    for cell in formulas() - before if risky else ():
        cell.data_type, cell.quotePrefix = "s", True
    if (
        is_new
        and first in workbook._sheets
        and len(workbook._sheets) > 1
        and is_blank(first)
        and first.title == "Sheet"
    ):
        workbook.remove(first)
        workbook.active = 0


def texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | tuple | dict):
        for inner in value.items() if isinstance(value, dict) else value:
            yield from texts(inner)


def is_blank(sheet: Any) -> bool:
    cells = getattr(sheet, "_cells", {}).values()
    return not (
        any(cell.value is not None or cell.has_style for cell in cells)
        or sheet._charts
        or getattr(sheet, "_images", ())
    )


def save(workbook: Any, file: Path) -> None:
    for chart in filter(is_intact, charts_of(workbook)):
        chart._write = lambda source=chart.source: fromstring(source)
    for chart in (chart for sheet in workbook.chartsheets for chart in sheet._charts):
        # openpyxl gives it no size.
        chart.anchor.ext.width, chart.anchor.ext.height = (
            9308969,
            6078325,
        )
    workbook.save(saved := io.BytesIO())
    # What a chart leaves unsaid is read by the version of the program that made it.
    maker = getattr(workbook, "maker", None) if any(map(is_intact, charts_of(workbook))) else None
    rewrite(saved, file, MAKER, MAKERS_NAME, lambda own: b"".join((maker or own).groups()))


def rewrite(file: Any, result: Path, part: str, pattern: bytes, replacement: Any) -> None:
    with (
        zipfile.ZipFile(file) as source,
        zipfile.ZipFile(result, "w", zipfile.ZIP_DEFLATED) as target,
    ):
        for name in source.namelist():
            data = source.read(name)
            target.writestr(name, re.sub(pattern, replacement, data) if name == part else data)


def copy(file: Path | str, result: Path, *, macros: bool) -> None:
    """Every part as it is, but for the line that says what kind of workbook it is."""
    rewrite(file, result, "[Content_Types].xml", MAIN_TYPE, WITH_MACROS if macros else PLAIN)


def deliver(file: Path | str, result: Path) -> None:
    macros = result.suffix.lower() == ".xlsm"
    if has_macros(zipfile.ZipFile(file)) and not macros:
        raise ValueError("It has macros, which only an .xlsm file can hold.")
    copy(file, result, macros=macros)
