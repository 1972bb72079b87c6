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


def _new_world(scene, name):
    scene.world = world = bpy.data.worlds.new(name)
    world.use_nodes = True
    return world, next(node for node in world.node_tree.nodes if node.type == "BACKGROUND")


def apply(
    scene: bpy.types.Scene,
    *,
    target: str = "",
    sun_elevation: float = 9.0,
    sun_angle: float = -60.0,
    strength: float = 0.12,
    ground: bool = True,
) -> None:
    """Lights the scene with a physical sky and a low, warm sun."""
    world, background = _new_world(scene, "Golden hour")
    sky = _node(
        world,
        "TexSky",
        sun_elevation=math.radians(sun_elevation),
        sun_rotation=math.pi - _facing(scene) - math.radians(sun_angle),
    )
    _feed(background, {"Color": sky.outputs[0], "Strength": strength})
    if ground:
        centre, radius, floor = _extent(scene, target)
        corners = [
            (x * radius * 900, y * radius * 900, 0) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))
        ]
        plain = _add(
            scene,
            "Ground",
            _mesh("Ground", corners, [(0, 1, 2, 3)]),
            (centre.x, centre.y, floor),
            True,
        )
        plain.data.materials.append(_material("Ground", (0.3, 0.24, 0.17, 1), Roughness=0.95)[0])
