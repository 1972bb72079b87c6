import bpy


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


def _ramp(block, factor, stops):
    node = _node(block, "ValToRGB", {0: factor})
    elements = node.color_ramp.elements
    elements.remove(elements[1])
    for at, (position, colour) in enumerate(stops):
        element = elements.new(position) if at else elements[0]
        element.position, element.color = position, (*colour[:3], 1)
    return node.outputs[0]


def _dress(scene, target, name, colour=(0.8, 0.8, 0.8, 1), **inputs):
    """Give the subject a new material. Returns it, its shader, and coordinates in which the subject is 1 across."""
    thing = _subject(scene, target)
    material, shader = _material(name, colour, **inputs)
    if thing.data.users > 1:
        thing.data = thing.data.copy()
    thing.active_material = material
    size = max(max(axis) - min(axis) for axis in zip(*thing.bound_box, strict=True)) or 1
    place = _node(material, "TexCoord").outputs["Object"]
    return (
        material,
        shader,
        _node(material, "Mapping", {0: place, "Scale": (1 / size,) * 3}).outputs[0],
    )


def _noise(material, place, scale, stretch=(1, 1, 1), detail=4, distortion=0):
    stretched = _node(material, "Mapping", {0: place, "Scale": stretch}).outputs[0]
    return _node(
        material,
        "TexNoise",
        {"Vector": stretched, "Scale": scale, "Detail": detail, "Distortion": distortion},
    ).outputs[0]


def apply(
    scene: bpy.types.Scene,
    *,
    target: str = "",
    stone: tuple[float, float, float] = (0.78, 0.76, 0.72),
    vein: tuple[float, float, float] = (0.1, 0.1, 0.12),
    scale: float = 1.7,
    polish: float = 0.85,
) -> None:
    """Makes the subject polished stone with thin, wandering veins."""
    material, shader, place = _dress(scene, target, "Marble", (*stone, 1), Roughness=1 - polish)
    stain = [0.6 * a + 0.4 * b for a, b in zip(stone, vein, strict=True)]
    stops = [(0.42, stone), (0.49, stain), (0.5, vein), (0.512, stone)]
    _feed(
        shader,
        {
            "Base Color": _ramp(
                material, _noise(material, place, scale, (1, 0.6, 1.6), 7, 0.7), stops
            )
        },
    )
