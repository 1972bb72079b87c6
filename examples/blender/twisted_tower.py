"""A tower of thin slabs, each turned a little further than the one below it.

The slabs swell and narrow along a sine wave, and their colour runs from the base to the top.
"""

import math

import bpy

FLOOR_COUNT = 36
FLOOR_HEIGHT = 0.11
TWIST_DEGREES = 150.0
BULGE = 0.3
BASE_COLOR = (0.01, 0.16, 0.3, 1.0)
TOP_COLOR = (1.0, 0.3, 0.06, 1.0)


def glazed(color):
    material = bpy.data.materials.new("Glaze")
    material.use_nodes = True
    shader = material.node_tree.nodes["Principled BSDF"]
    shader.inputs["Base Color"].default_value = color
    shader.inputs["Roughness"].default_value = 0.25
    return material


# Start from an empty scene
bpy.ops.object.select_all(action="SELECT")
bpy.ops.object.delete()

# Stack the slabs, turning and tinting each by its share of the height
for floor in range(FLOOR_COUNT):
    share = floor / (FLOOR_COUNT - 1)
    width = 1.5 * (1 + BULGE * math.sin(2 * math.pi * share))
    bpy.ops.mesh.primitive_cube_add(size=1, location=(0, 0, floor * FLOOR_HEIGHT))
    slab = bpy.context.object
    slab.scale = (width, width, FLOOR_HEIGHT * 0.7)
    slab.rotation_euler.z = math.radians(TWIST_DEGREES) * share
    tint = [low + (high - low) * share**2 for low, high in zip(BASE_COLOR, TOP_COLOR, strict=True)]
    slab.data.materials.append(glazed(tint))

bpy.context.scene.render.filepath = "//twisted_tower.png"
bpy.ops.render.render(write_still=True)
