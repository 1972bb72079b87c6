import math

import bpy
from mathutils import Vector


def _frame(scene, target="", lens=85.0, bearing=30.0, elevation=14.0, margin=0.2):
    _, radius, _ = _extent(scene, target)
    camera = _add(scene, "Camera", bpy.data.cameras.new("Camera"))
    camera.rotation_euler = (
        _towards(math.radians(bearing), elevation).to_track_quat("Z", "Y").to_euler()
    )
    camera.data.lens = lens * (1 + margin)
    points = [value for corner in _corners(scene, target) for value in corner]
    camera.location, _ = camera.camera_fit_coords(bpy.context.evaluated_depsgraph_get(), points)
    camera.data.lens, camera.data.clip_start, camera.data.clip_end = (
        lens,
        radius / 100,
        radius * 1000,
    )
    scene.camera = camera
    bpy.context.view_layer.update()
    return camera


def _shapes(scene, target=""):
    """The named object with its children, or everything that is not part of the set."""
    if target and target not in scene.objects:
        raise ValueError(f"There is no object {target!r}.")
    things = (
        [scene.objects[target], *scene.objects[target].children_recursive]
        if target
        else scene.objects
    )
    shown = [
        one
        for one in things
        if one.type in ("MESH", "CURVE", "FONT", "SURFACE", "META") and not one.hide_render
    ]
    solid = [
        one
        for one in shown
        if target or (not one.get("is_set") and min(one.dimensions) > max(one.dimensions) / 500)
    ]
    return solid or shown


def _corners(scene, target=""):
    bpy.context.view_layer.update()
    graph = bpy.context.evaluated_depsgraph_get()
    found = [
        one.matrix_world @ Vector(corner)
        for one in _shapes(scene, target)
        for corner in one.evaluated_get(graph).bound_box
    ]
    return found or [Vector((-1, -1, 0)), Vector((1, 1, 2))]


def _extent(scene, target=""):
    """The subject's centre, its radius, and the height that it stands at."""
    axes = list(zip(*_corners(scene, target), strict=True))
    low, high = Vector(map(min, axes)), Vector(map(max, axes))
    return (low + high) / 2, max((high - low).length / 2, 1e-4), low.z


def _towards(bearing, elevation):
    flat = math.cos(math.radians(elevation))
    return Vector(
        (math.sin(bearing) * flat, -math.cos(bearing) * flat, math.sin(math.radians(elevation)))
    )


def _add(scene, name, data, location=(0, 0, 0), is_set=False):
    thing = bpy.data.objects.new(name, data)
    scene.collection.objects.link(thing)
    thing.location = location
    if is_set:
        thing["is_set"] = True  # so that lights and cameras do not size themselves to it
    return thing


def apply(scene: bpy.types.Scene, *, target: str = "", blur: float = 0.7, blades: int = 7) -> None:
    """Focuses the camera on the subject's near side, and blurs what lies behind by an amount that suits its size."""
    centre, radius, _ = _extent(scene, target)
    camera = scene.camera or _frame(scene, target)
    near = centre + (camera.matrix_world.translation - centre).normalized() * radius * 0.35
    focus = camera.data.dof
    focus.use_dof, focus.focus_object, focus.aperture_blades = (
        True,
        _add(scene, "Focus", None, near),
        blades,
    )
    focus.aperture_fstop = camera.data.lens / 1000 / (max(blur, 0.01) * radius * 1.2)
