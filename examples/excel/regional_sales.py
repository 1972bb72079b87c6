"""A sales sheet with a sparkline beside each region, and a column chart of the quarters."""

import xlsxwriter

data = [
    ["North", 120, 150, 143, 171],
    ["South", 95, 80, 104, 122],
    ["East", 143, 171, 166, 190],
]

workbook = xlsxwriter.Workbook("sales.xlsx")
sheet = workbook.add_worksheet("Sales")
heading = workbook.add_format({"bold": True, "bg_color": "#14508C", "font_color": "white"})
heading.set_align("right")
sheet.set_column("A:F", 13, workbook.add_format({"align": "right"}))
sheet.write_row("A1", ["Region", "Q1", "Q2", "Q3", "Q4", "Trend"], heading)

chart = workbook.add_chart({"type": "column"})
for row, values in enumerate(data, 1):
    sheet.write_row(row, 0, values)
    sheet.add_sparkline(row, 5, {"range": f"B{row + 1}:E{row + 1}"})
    series = {"name": ["Sales", row, 0], "values": ["Sales", row, 1, row, 4]}
    chart.add_series(series | {"categories": ["Sales", 0, 1, 0, 4]})
chart.set_title({"name": "Sales by quarter"})
sheet.insert_chart(len(data) + 2, 0, chart)
workbook.close()
