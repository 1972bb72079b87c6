"""A flange with a bolt circle of holes, its centre lines and its diameter dimensioned."""

import ezdxf
from ezdxf.math import Vec2

outer_radius = 80
bore_radius = 30
hole_count = 8

doc = ezdxf.new("R2018", setup=True)
for name, color, linetype in (
    ("OUTLINE", 7, "CONTINUOUS"),
    ("CENTRE", 1, "CENTER"),
    ("DIMENSIONS", 4, "CONTINUOUS"),
):
    if name not in doc.layers:
        doc.layers.add(name, color=color, linetype=linetype)
msp = doc.modelspace()
outline, centre = {"layer": "OUTLINE"}, {"layer": "CENTRE", "ltscale": 8}

msp.add_circle((0, 0), outer_radius, outline)
msp.add_circle((0, 0), bore_radius, outline)
pitch = (outer_radius + bore_radius) / 2
msp.add_circle((0, 0), pitch, centre)
for hole in range(hole_count):
    msp.add_circle(Vec2.from_deg_angle(360 * hole / hole_count, pitch), 7, outline)
for end in (Vec2(outer_radius + 8, 0), Vec2(0, outer_radius + 8)):
    msp.add_line(-end, end, centre)

style = {"dimtxt": 6, "dimasz": 4, "dimlfac": 1, "dimgap": 2}
ends = ((-outer_radius, 0), (outer_radius, 0))
msp.add_linear_dim(
    (0, -outer_radius - 22), *ends, override=style, dxfattribs={"layer": "DIMENSIONS"}
).render()
doc.saveas("flange.dxf")
