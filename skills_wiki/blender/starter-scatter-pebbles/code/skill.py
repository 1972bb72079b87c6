import math
import random

import bmesh
import bpy
from mathutils import Vector, noise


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
    count: int = 140,
    size: float = 0.07,
    spread: float = 1.5,
    seed: int = 1,
) -> None:
    """Strews stones of many sizes around the subject's foot, none inside another."""
    centre, radius, floor = _extent(scene, target)
    clear, chance, meshes, placed = (
        0.3 * min(_subject(scene, target).dimensions.xy),
        random.Random(seed),
        [],
        [],
    )
    for number, grey in enumerate((0.04, 0.1, 0.2, 0.38)):
        shape, mesh = bmesh.new(), bpy.data.meshes.new("Pebble")
        for point in bmesh.ops.create_icosphere(shape, subdivisions=3, radius=1)["verts"]:
            point.co *= 1 + 0.3 * noise.noise(point.co * 0.8 + Vector((number * 7, 0, 0)))
        shape.to_mesh(mesh)
        mesh.shade_smooth()
        mesh.materials.append(
            _material("Pebble", (grey, grey * 0.92, grey * 0.82, 1), Roughness=0.55)[0]
        )
        meshes.append(mesh)
    for own in sorted(
        (size * radius * (0.35 + 1.6 * chance.random() ** 4) for _ in range(min(count, 2000))),
        reverse=True,
    ):
        for _ in range(20):
            angle, far = (
                chance.uniform(0, math.tau),
                clear + own + abs(chance.gauss(0, spread * radius / 2)),
            )
            spot = Vector(
                (
                    centre.x + far * math.cos(angle),
                    centre.y + far * math.sin(angle),
                    floor + 0.42 * own,
                )
            )
            if all((spot - other).length > own + room for other, room in placed):
                placed.append((spot, own))
                pebble = _add(scene, "Pebble", chance.choice(meshes), spot, True)
                pebble.scale, pebble.rotation_euler.z = (
                    (own, own * chance.uniform(0.65, 0.9), own * 0.5),
                    chance.uniform(0, math.tau),
                )
                break
