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


def _lathe(name, profile, sides=64):
    points = [
        (r * math.cos(math.tau * n / sides), r * math.sin(math.tau * n / sides), z)
        for r, z in profile
        for n in range(sides)
    ]
    rings = range(0, len(points) - sides, sides)
    faces = [
        (at + n, at + (n + 1) % sides, at + sides + (n + 1) % sides, at + sides + n)
        for at in rings
        for n in range(sides)
    ]
    return _mesh(
        name, points, [*faces, range(sides - 1, -1, -1), range(len(points) - sides, len(points))]
    )


def apply(
    scene: bpy.types.Scene,
    *,
    target: str = "",
    width: float = 1.3,
    height: float = 0.25,
    flutes: int = 40,
) -> dict:
    """Puts a fluted, round podium under the subject."""
    centre, radius, floor = _extent(scene, target)
    across, down, edge = 0.75 * width * radius, height * radius, 0.012 * radius
    mesh = _lathe(
        "Plinth", [(across, -down), (across, -edge), (across - edge, 0)], 8 * (flutes or 16)
    )
    for point in mesh.vertices if flutes else ():
        point.co.xy *= 1 + 0.035 * abs(math.sin(math.atan2(point.co.y, point.co.x) * flutes / 2))
    mesh.set_sharp_from_angle(angle=math.radians(35))
    plinth = _add(scene, "Plinth", mesh, (centre.x, centre.y, floor))
    mesh.materials.append(
        _material("Plinth", _themed(scene, None, "theme_base", (0.6, 0.5, 0.42)), Roughness=0.6)[0]
    )
    return {"name": plinth.name}
