"""A doughnut chart that shows how a whole divides, with each share labelled in percent."""

from pptx import Presentation
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE, XL_LEGEND_POSITION
from pptx.util import Inches, Pt

prs = Presentation()
slide = prs.slides.add_slide(prs.slide_layouts[5])
slide.shapes.title.text = "Where the budget goes"

shares = CategoryChartData()
shares.categories = ["Staff", "Materials", "Rent", "Other"]
shares.add_series("Budget", (48, 27, 15, 10))
frame = slide.shapes.add_chart(
    XL_CHART_TYPE.DOUGHNUT, Inches(1), Inches(1.7), Inches(8), Inches(5.3), shares
)

chart = frame.chart
chart.has_title = False
chart.font.size = Pt(18)
chart.has_legend = True
chart.legend.position = XL_LEGEND_POSITION.RIGHT
chart.legend.include_in_layout = False
chart.plots[0].has_data_labels = True
chart.plots[0].data_labels.show_percentage = True
chart.plots[0].data_labels.show_value = False

prs.save("budget.pptx")
