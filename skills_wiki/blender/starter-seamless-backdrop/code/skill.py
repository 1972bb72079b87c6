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


def _add(scene, name, data, location=(0, 0, 0), is_set=False):
    thing = bpy.data.objects.new(name, data)
    scene.collection.objects.link(thing)
    thing.location = location
    if is_set:
        thing["is_set"] = True  # so that lights and cameras do not size themselves to it
    return thing


def _mesh(name, points, faces):
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(points, [], faces)
    mesh.shade_smooth()
    return mesh


def _themed(scene, colour, key, fallback):
    return (*(colour or scene.get(key, fallback)), 1)


def _material(name, colour=(0.8, 0.8, 0.8, 1), **inputs):
    """A Principled material, and its shader. `Coat_Weight` stands for "Coat Weight"."""
    material = bpy.data.materials.new(name)
    material.use_nodes = True
    shader = next(node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED")
    shader.inputs["Base Color"].default_value = material.diffuse_color = colour
    for key, value in inputs.items():
        shader.inputs[key.replace("_", " ")].default_value = value
    return material, shader


def apply(
    scene: bpy.types.Scene,
    *,
    target: str = "",
    colour: tuple[float, float, float] | None = None,
    distance: float = 2.5,
    roughness: float = 0.7,
) -> None:
    """Adds a studio sweep, whose floor curves up into a wall with no horizon."""
    centre, radius, floor = _extent(scene, target)
    bend = [
        (distance + 3 * math.sin(n * math.pi / 32), 3 - 3 * math.cos(n * math.pi / 32))
        for n in range(17)
    ]
    profile = [(-20, 0), (distance - 0.1, 0), *bend, (distance + 3, 3.1), (distance + 3, 14)]
    points = [(x * radius, y * radius, z * radius) for y, z in profile for x in (-20, 20)]
    faces = [(n, n + 1, n + 3, n + 2) for n in range(0, len(points) - 2, 2)]
    sweep = _add(
        scene, "Backdrop", _mesh("Backdrop", points, faces), (centre.x, centre.y, floor), True
    )
    sweep.rotation_euler.z = _facing(scene)
    paper = _material(
        "Backdrop",
        _themed(scene, colour, "theme_base", (0.2, 0.3, 0.38)),
        Roughness=roughness,
        Specular_IOR_Level=0.2,
    )[0]
    sweep.data.materials.append(paper)
