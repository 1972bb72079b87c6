import math

import bpy
from mathutils import Matrix, Vector


def _pivot(scene, target, name):
    """An empty at the subject's foot, which carries it. The subject's own transform stays free."""
    thing = _subject(scene, target)
    centre, radius, floor = _extent(scene, thing.name)
    pivot = _add(scene, name, None, (centre.x, centre.y, floor))
    while thing.parent:
        thing = thing.parent
    thing.parent, thing.matrix_parent_inverse = pivot, Matrix.Translation(-pivot.location)
    return pivot, radius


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


def _subject(scene, target):
    if not (shapes := _shapes(scene, target)):
        raise ValueError("The scene has no shape to work on.")
    return shapes[0] if target else max(shapes, key=lambda one: one.dimensions.length)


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


def _add(scene, name, data, location=(0, 0, 0), is_set=False):
    thing = bpy.data.objects.new(name, data)
    scene.collection.objects.link(thing)
    thing.location = location
    if is_set:
        thing["is_set"] = True  # so that lights and cameras do not size themselves to it
    return thing


def apply(
    scene: bpy.types.Scene, *, target: str = "", seconds: float = 5.0, turns: int = 1
) -> None:
    """Spins the subject at an even speed, in a loop with no seam."""
    pivot, _ = _pivot(scene, target, "Turntable")
    scene.frame_start, scene.frame_end = 1, max(2, round(seconds * scene.render.fps))
    for frame in range(scene.frame_end + 1):
        pivot.rotation_euler.z = math.tau * turns * frame / scene.frame_end
        pivot.keyframe_insert("rotation_euler", index=2, frame=frame + 1)
