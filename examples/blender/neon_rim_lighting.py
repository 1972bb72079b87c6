"""Two coloured rim lights from behind, and a dim key light in front, around the active object.

The rims draw the outline in opposite colours, while the key keeps the front just readable.
"""

import bpy
from mathutils import Vector

RIM_POWER = 700.0
KEY_POWER = 45.0
LEFT_COLOR = (1.0, 0.05, 0.35)
RIGHT_COLOR = (0.02, 0.55, 1.0)

subject = bpy.context.active_object
centre = subject.matrix_world.translation
reach = max(subject.dimensions) / 2.7


def aimed_light(name, offset, color, watts):
    light = bpy.data.lights.new(name, "AREA")
    light.color, light.energy, light.size = color, watts * reach**2, 2.5 * reach
    lamp = bpy.data.objects.new(name, light)
    lamp.location = centre + Vector(offset) * reach
    lamp.rotation_euler = Vector(offset).to_track_quat("Z", "Y").to_euler()
    bpy.context.collection.objects.link(lamp)


aimed_light("Left rim", (-4.5, -0.5, 1.0), LEFT_COLOR, RIM_POWER)
aimed_light("Right rim", (3.5, 3.0, 1.0), RIGHT_COLOR, RIM_POWER)
aimed_light("Key", (1.5, -4.0, 3.0), (1.0, 1.0, 1.0), KEY_POWER)
