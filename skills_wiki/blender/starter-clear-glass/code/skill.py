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


def apply(
    scene: bpy.types.Scene,
    *,
    target: str = "",
    tint: tuple[float, float, float] = (0.82, 0.95, 0.92),
    frost: float = 0.02,
    ior: float = 1.5,
) -> None:
    """Makes the subject clear, tinted or frosted glass, with a light shadow and enough bounces to stay bright."""
    material, shader, _ = _dress(
        scene, target, "Glass", (*tint, 1), Transmission_Weight=1, Roughness=frost, IOR=ior
    )
    clear = _node(material, "BsdfTransparent", {0: (*(0.75 * value for value in tint), 1)})
    mix = _node(
        material,
        "MixShader",
        {
            0: _node(material, "LightPath").outputs["Is Shadow Ray"],
            1: shader.outputs[0],
            2: clear.outputs[0],
        },
    )
    _feed(material.node_tree.get_output_node("ALL"), {"Surface": mix.outputs[0]})
    scene.cycles.transmission_bounces = scene.cycles.max_bounces = max(16, scene.cycles.max_bounces)
