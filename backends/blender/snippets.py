"""Functions that are copied into the skills that need them."""

import bpy
from mathutils import Vector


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


def _ramp(ramp, stops):
    ramp.elements.remove(ramp.elements[1])
    ramp.elements[0].position, ramp.elements[0].color = stops[0]
    for position, color in stops[1:]:
        ramp.elements.new(position).color = color


def _curves(mapping, curves):
    for curve, points in zip(mapping.curves, curves, strict=True):
        for location, _ in points[1:-1]:
            curve.points.new(*location)
        for point, (location, handle) in zip(curve.points, points, strict=True):
            point.location, point.handle_type = location, handle
    mapping.update()


def _beside(scene, subject, data, size, offset, rotation, scale):
    """Place a light or a camera that was set up for a subject of `size`, in proportion to this one."""
    corners = [subject.matrix_world @ Vector(corner) for corner in subject.bound_box]
    low, high = (Vector(map(extreme, *corners)) for extreme in (min, max))
    factor = max(high - low) / size
    for name in ("size", "size_y", "shadow_soft_size", "ortho_scale", "clip_start", "clip_end"):
        if hasattr(data, name):
            setattr(data, name, getattr(data, name) * factor)
    if data.id_type == "CAMERA":
        data.dof.focus_distance *= factor
        data.dof.aperture_fstop /= factor
    elif data.type != "SUN":
        data.energy *= factor**2
    thing = bpy.data.objects.new(data.name, data)
    thing.location, thing.rotation_euler, thing.scale = (
        (low + high) / 2 + Vector(offset) * factor,
        rotation,
        scale,
    )
    scene.collection.objects.link(thing)
    return thing
