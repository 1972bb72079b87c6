"""A 3D mesh of a stepped block, made by extruding its profile."""

import ezdxf
from ezdxf.render import forms

depth = 50
profile = [(0, 0, 0), (90, 0, 0), (90, 0, 20), (45, 0, 20), (45, 0, 45), (20, 0, 60), (0, 0, 60)]

doc = ezdxf.new("R2018")
solid = forms.extrude(profile, [(0, 0, 0), (0, depth, 0)], close=True, caps=True)
solid.translate(130, -25, 0)
solid.render_mesh(doc.modelspace(), dxfattribs={"color": 3})
doc.saveas("block.dxf")
