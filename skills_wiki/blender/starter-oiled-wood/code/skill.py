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


def _bump(material, height, strength):
    return _node(
        material, "Bump", {"Height": height, "Strength": strength, "Distance": 0.01}
    ).outputs[0]


def apply(
    scene: bpy.types.Scene,
    *,
    target: str = "",
    light: tuple[float, float, float] = (0.36, 0.17, 0.06),
    dark: tuple[float, float, float] = (0.1, 0.035, 0.012),
    rings: float = 9.0,
    gloss: float = 0.25,
) -> None:
    """Makes the subject solid wood, with growth rings, pores and an oiled finish."""
    material, shader, place = _dress(
        scene, target, "Wood", (*light, 1), Roughness=0.45, Coat_Weight=gloss, Coat_Roughness=0.2
    )
    years = _node(
        material,
        "Math",
        {0: _noise(material, place, 1.6, (0.25, 1.4, 1.4), 1.5), 1: rings * 3},
        operation="MULTIPLY",
    )
    ring = _node(material, "Math", {0: years.outputs[0]}, operation="FRACT").outputs[0]
    pores = _noise(material, place, 14, (0.5, 14, 14))
    grain = _node(material, "Math", {0: ring, 1: 0.45, 2: pores}, operation="MULTIPLY_ADD").outputs[
        0
    ]
    _feed(
        shader,
        {
            "Base Color": _ramp(material, grain, [(0.35, light), (1, dark)]),
            "Normal": _bump(material, pores, 0.15),
        },
    )
