import math

import bpy
from mathutils import Matrix, Vector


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


def _mesh(name, points, faces):
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(points, [], faces)
    mesh.shade_smooth()
    return mesh


def _material(name, colour=(0.8, 0.8, 0.8, 1), **inputs):
    """A Principled material, and its shader. `Coat_Weight` stands for "Coat Weight"."""
    material = bpy.data.materials.new(name)
    material.use_nodes = True
    shader = next(node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED")
    shader.inputs["Base Color"].default_value = material.diffuse_color = colour
    for key, value in inputs.items():
        shader.inputs[key.replace("_", " ")].default_value = value
    return material, shader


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
    sun_strength: float = 6.0,
    sun_elevation: float = 32.0,
    panes: int = 3,
    room: bool = True,
) -> None:
    """Casts warm sun through a mullioned window across the subject, with cool skylight as fill."""
    centre, radius, floor = extent = _extent(scene, target)
    direction = _towards(_facing(scene) - math.radians(52), sun_elevation)
    sun = _add(scene, "Sun", bpy.data.lights.new("Sun", "SUN"))
    sun.data.energy, sun.data.color, sun.data.angle = (
        sun_strength,
        (1, 0.8, 0.58),
        math.radians(0.8),
    )
    sun.rotation_euler = direction.to_track_quat("Z", "Y").to_euler()
    edges = [
        -40,
        *(1.25 * (2 * (n + side) / panes - 1) for n in range(panes) for side in (0.06, 0.94)),
        40,
    ]
    count = len(edges)
    cells = [(i, j) for i in range(count - 1) for j in range(count - 1) if not (i % 2 and j % 2)]
    faces = [
        (i * count + j, (i + 1) * count + j, (i + 1) * count + j + 1, i * count + j + 1)
        for i, j in cells
    ]
    wall = _add(
        scene,
        "Window",
        _mesh("Window", [(x * radius, y * radius, 0) for x in edges for y in edges], faces),
        centre + direction * 6 * radius,
        True,
    )
    wall.rotation_euler = sun.rotation_euler
    wall.visible_camera = wall.visible_diffuse = wall.visible_glossy = wall.visible_transmission = (
        False
    )
    _area_light(scene, "Skylight", extent, -40, 35, 0.28, 4, (0.7, 0.82, 1))
    if room:
        points = [
            (x * radius, y * radius, z * radius)
            for y, z in ((-12, 0), (1.6, 0), (1.6, 12))
            for x in (-12, 12)
        ]
        corner = _add(
            scene, "Room", _mesh("Room", points, [(0, 1, 3, 2), (2, 3, 5, 4)]), is_set=True
        )
        corner.data.shade_flat()
        corner.matrix_world = Matrix.Translation((centre.x, centre.y, floor)) @ Matrix.Rotation(
            _facing(scene), 4, "Z"
        )
        corner.data.materials.append(_material("Plaster", (0.55, 0.5, 0.44, 1), Roughness=0.9)[0])
