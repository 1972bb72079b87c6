import bpy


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


def _ramp(block, factor, stops):
    node = _node(block, "ValToRGB", {0: factor})
    elements = node.color_ramp.elements
    elements.remove(elements[1])
    for at, (position, colour) in enumerate(stops):
        element = elements.new(position) if at else elements[0]
        element.position, element.color = position, (*colour[:3], 1)
    return node.outputs[0]


def _new_world(scene, name):
    scene.world = world = bpy.data.worlds.new(name)
    world.use_nodes = True
    return world, next(node for node in world.node_tree.nodes if node.type == "BACKGROUND")


def apply(
    scene: bpy.types.Scene,
    *,
    base: tuple[float, float, float] = (0.55, 0.36, 0.26),
    accent: tuple[float, float, float] = (0.02, 0.16, 0.17),
    ambient: float = 0.9,
) -> None:
    """Stores two colours for other skills to share, and surrounds the scene with a soft gradient of the first."""
    scene["theme_base"], scene["theme_accent"] = list(base), list(accent)
    world, background = _new_world(scene, "Palette")
    up = _node(world, "SeparateXYZ", {0: _node(world, "TexCoord").outputs["Generated"]}).outputs[
        "Z"
    ]
    height = _node(world, "MapRange", {0: up, 1: -1}).outputs[0]
    stops = [
        (0.2, [0.35 * value for value in base]),
        (0.5, base),
        (1, [0.7 + 0.3 * value for value in base]),
    ]
    _feed(background, {"Color": _ramp(world, height, stops), "Strength": ambient})
