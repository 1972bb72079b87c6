"""Pearls packed on a dome by the golden angle, like the seeds of a sunflower."""

# Written for Blender 2.93. It stops with an error on Blender 4, until Stillroom migrates it.

import math

import bmesh
import bpy

PEARL_COUNT = 260
DOME_RADIUS = 2.0
PEARL_SIZE = 0.125
PEARL_COLOR = (0.85, 0.42, 0.36, 1.0)


def pearl_material():
    material = bpy.data.materials.new("Pearl")
    material.use_nodes = True
    shader = material.node_tree.nodes["Principled BSDF"]
    shader.inputs["Base Color"].default_value = PEARL_COLOR
    shader.inputs["Metallic"].default_value = 0.6
    shader.inputs["Roughness"].default_value = 0.28
    shader.inputs["Specular"].default_value = 0.8
    shader.inputs["Clearcoat"].default_value = 1.0
    return material


def main():
    for old in list(bpy.data.objects):
        bpy.data.objects.remove(old)

    shape = bmesh.new()
    bmesh.ops.create_icosphere(shape, subdivisions=3, diameter=PEARL_SIZE)
    for face in shape.faces:
        face.smooth = True
    mesh = bpy.data.meshes.new("Pearl")
    shape.to_mesh(mesh)
    mesh.use_auto_smooth = True
    mesh.materials.append(pearl_material())

    golden_angle = math.pi * (3 - math.sqrt(5))
    for index in range(PEARL_COUNT):
        share = (index + 0.5) / PEARL_COUNT
        reach = DOME_RADIUS * math.sqrt(share)
        angle = index * golden_angle
        pearl = bpy.data.objects.new("Pearl", mesh)
        pearl.location = (reach * math.cos(angle), reach * math.sin(angle), 0.9 * (1 - share))
        bpy.context.collection.objects.link(pearl)

    bpy.context.scene.eevee.use_bloom = True
    bpy.context.scene.view_settings.look = "Medium High Contrast"
    bpy.ops.wm.save_as_mainfile(filepath="pearls.blend")


if __name__ == "__main__":
    main()
