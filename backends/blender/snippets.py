"""Functions that `extract` copies into a skill. This file is read as text, never imported."""

import bpy


def _target_object(scene, target):
    """The object named `target` or, if that is empty, the largest shape. It becomes active."""
    shapes = [item for item in scene.objects if item.type in {"MESH", "CURVE", "FONT", "META"}]
    if not target and not shapes:
        raise ValueError("The scene has no shape to work on.")
    found = scene.objects[target] if target else max(shapes, key=lambda s: min(s.dimensions))
    found.select_set(True)
    bpy.context.view_layer.objects.active = found
    return found


def _scene_camera(scene):
    """The scene's camera, or a new one where Blender's startup file has it."""
    if scene.camera is None:
        scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
        scene.camera.location, scene.camera.rotation_euler = (7.36, -6.93, 4.96), (1.11, 0, 0.81)
        scene.collection.objects.link(scene.camera)
    return scene.camera


def _scene_light(scene):
    """The scene's first light, or a new one where Blender's startup file has it."""
    light = next((item for item in scene.objects if item.type == "LIGHT"), None)
    if light is None:
        light = bpy.data.objects.new("Light", bpy.data.lights.new("Light", "POINT"))
        light.location, light.data.energy = (4.08, 1.01, 5.9), 1000
        scene.collection.objects.link(light)
    return light


def _made_here(blocks, key, existing):
    """What this run made under a name or index. Blender adds ".001" if the name was taken."""
    made = [block for block in blocks if block.session_uid not in existing]
    if isinstance(key, int):
        return (made or blocks)[key]
    named = [block for block in made if key in (block.name, block.name.rpartition(".")[0])]
    return min(named, key=lambda block: block.name) if named else blocks[key]
