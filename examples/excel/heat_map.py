"""A conditional colour scale over a sheet's numbers, so that the highs and lows stand out."""

from openpyxl import Workbook
from openpyxl.formatting.rule import ColorScaleRule


def apply(
    workbook: Workbook, *, target: str = "", low: str = "FFFFFF", high: str = "5AA9E6"
) -> None:
    """Shade the numbers below the header and right of the labels, as a heat map."""
    sheet = workbook[target] if target else workbook.active
    last = sheet.cell(sheet.max_row, sheet.max_column).coordinate
    rule = ColorScaleRule(start_type="min", start_color=low, end_type="max", end_color=high)
    sheet.conditional_formatting.add(f"B2:{last}", rule)
