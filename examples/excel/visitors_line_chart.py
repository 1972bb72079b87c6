"""A line chart of a monthly figure, beside the table that feeds it."""

from openpyxl import Workbook
from openpyxl.chart import LineChart, Reference

data = [["Jan", 820], ["Feb", 910], ["Mar", 1180], ["Apr", 1090], ["May", 1420], ["Jun", 1675]]

wb = Workbook()
ws = wb.active
ws.append(["Month", "Visitors"])
for row in data:
    ws.append(row)

chart = LineChart()
chart.title = "Visitors each month"
chart.add_data(Reference(ws, min_col=2, min_row=1, max_row=len(data) + 1), titles_from_data=True)
chart.set_categories(Reference(ws, min_col=1, min_row=2, max_row=len(data) + 1))
chart.series[0].smooth = False
chart.legend = None
chart.x_axis.delete = chart.y_axis.delete = False
ws.add_chart(chart, "D1")
wb.save("visitors.xlsx")
