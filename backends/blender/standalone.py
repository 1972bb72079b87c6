"""Blender's part of a rebuild script. This file is read as text, never imported."""

import bpy  # blender --background --python THIS.py -- RESULT.blend, or Python with the bpy wheel


def start(original):
    if original:
        bpy.ops.wm.open_mainfile(filepath=original)
        return
    bpy.ops.wm.read_factory_settings()
    data = bpy.data
    data.batch_remove([*data.objects, *data.meshes, *data.materials, *data.lights, *data.cameras])


def document():
    layer = bpy.context.view_layer
    if layer.objects.active and layer.objects.active.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    layer.update()
    for item in bpy.context.selected_objects:
        item.select_set(False)
    layer.objects.active = None
    return bpy.context.scene


def finish(result, scratch):
    document()
    for block in (*bpy.data.images, *bpy.data.fonts):
        if block.filepath.startswith(scratch) or getattr(block, "is_dirty", False):
            block.pack()
    bpy.ops.wm.save_as_mainfile(filepath=str(result))
