import math

import bmesh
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


def _material(name, colour=(0.8, 0.8, 0.8, 1), **inputs):
    """A Principled material, and its shader. `Coat_Weight` stands for "Coat Weight"."""
    material = bpy.data.materials.new(name)
    material.use_nodes = True
    shader = next(node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED")
    shader.inputs["Base Color"].default_value = material.diffuse_color = colour
    for key, value in inputs.items():
        shader.inputs[key.replace("_", " ")].default_value = value
    return material, shader


def _node(block, kind, inputs=None, **settings):
    """An input may be a value or another node's output."""
    node = block.node_tree.nodes.new(f"ShaderNode{kind}")
    node.location = (
        -1300 + 190 * (len(block.node_tree.nodes) % 7),
        -280 * (len(block.node_tree.nodes) // 7),
    )
    for key, value in settings.items():
        setattr(node, key, value)
    return _feed(node, inputs or {})


def _feed(node, inputs):
    for key, value in inputs.items():
        if isinstance(value, bpy.types.NodeSocket):
            node.id_data.links.new(value, node.inputs[key])
        else:
            node.inputs[key].default_value = value
    return node


def apply(
    scene: bpy.types.Scene,
    *,
    target: str = "",
    density: float = 0.9,
    colour: tuple[float, float, float] = (1.0, 0.85, 0.65),
    beam: float = 1.0,
) -> None:
    """Fills the air around the subject with haze, and sends a visible shaft of light through it."""
    centre, radius, _ = _extent(scene, target)
    shape, mesh = bmesh.new(), bpy.data.meshes.new("Haze")
    bmesh.ops.create_cube(shape, size=14 * radius)
    shape.to_mesh(mesh)
    _add(scene, "Haze", mesh, centre, True).display_type = "BOUNDS"
    material, shader = _material("Haze")
    material.node_tree.nodes.remove(shader)
    air = _node(material, "VolumeScatter", {"Density": 0.12 * density / radius, "Anisotropy": 0.2})
    _feed(material.node_tree.get_output_node("ALL"), {"Volume": air.outputs[0]})
    mesh.materials.append(material)
    direction = _towards(_facing(scene) - math.radians(60), 55)
    spot = _add(scene, "Beam", bpy.data.lights.new("Beam", "SPOT"), centre + direction * 5 * radius)
    spot.rotation_euler = direction.to_track_quat("Z", "Y").to_euler()
    light = spot.data
    light.energy, light.color, light.spot_size, light.spot_blend, light.shadow_soft_size = (
        2200 * beam * radius**2,
        colour,
        0.22,
        0.1,
        0.02 * radius,
    )
