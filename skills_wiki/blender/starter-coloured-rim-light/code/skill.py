import math

import bpy
from mathutils import Vector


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


def _facing(scene):
    """The camera's bearing, so that lights and sets turn with it."""
    return scene.camera.matrix_world.to_euler().z if scene.camera else math.radians(30)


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


def _themed(scene, colour, key, fallback):
    return (*(colour or scene.get(key, fallback)), 1)


def _area_light(scene, name, extent, bearing, elevation, level, size, colour=(1, 1, 1), tall=None):
    """Power grows with the square of the distance, so `level` looks the same at any scale."""
    centre, radius, _ = extent
    light = bpy.data.lights.new(name, "AREA")
    light.shape, light.size, light.size_y = "RECTANGLE", size * radius, (tall or size) * radius
    light.energy, light.color = level * 10 * (3.5 * radius) ** 2, colour[:3]
    direction = _towards(_facing(scene) + math.radians(bearing), elevation)
    lamp = _add(scene, name, light, centre + direction * 3.5 * radius)
    lamp.rotation_euler = direction.to_track_quat("Z", "Y").to_euler()
    lamp.visible_camera = False


def apply(
    scene: bpy.types.Scene,
    *,
    target: str = "",
    left_colour: tuple[float, float, float] | None = None,
    right_colour: tuple[float, float, float] = (0.05, 0.45, 1.0),
    brightness: float = 1.0,
) -> None:
    """Outlines the subject with two coloured strip lights from behind, over a dim front light."""
    extent = _extent(scene, target)
    _area_light(
        scene,
        "Rim left",
        extent,
        -115,
        20,
        2.4 * brightness,
        0.5,
        _themed(scene, left_colour, "theme_accent", (1, 0.08, 0.25)),
        2.2,
    )
    _area_light(scene, "Rim right", extent, 115, 20, 2.4 * brightness, 0.5, right_colour, 2.2)
    _area_light(scene, "Top", extent, -10, 60, 0.08 * brightness, 2)
