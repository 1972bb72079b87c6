"""Surfaces that need no pictures and no UVs."""

from typing import Literal

import bpy

from .common import _feed, _material, _node, _ramp, _subject, _themed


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


def clear_glass(
    scene: bpy.types.Scene,
    *,
    target: str = "",
    tint: tuple[float, float, float] = (0.82, 0.95, 0.92),
    frost: float = 0.02,
    ior: float = 1.5,
) -> None:
    """Glass: makes the subject clear, tinted or frosted glass, with a light shadow and enough bounces to stay bright.

    Category: material/glass
    Tags: glass, transparent, frosted, crystal, bottle, liquid, refraction
    Use: Use it for bottles, drinking glasses, gems and ice.
    How: Full transmission refracts. Shadow rays pass through a tinted transparent shader, which stands in for caustics without
        their noise. Transmission bounces are raised, as glass turns black when they run out.
    Pitfalls: The mesh must be closed, with normals outward. Glass shows its surroundings, so in an empty world it is invisible.
    target: The object. Empty means the largest.
    tint: Linear RGB. Keep it pale, as it applies at every surface.
    frost: Roughness; 0.3 is sandblasted.
    ior: 1.33 is water, 1.5 glass and 2.4 diamond.
    """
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


def brushed_metal(
    scene: bpy.types.Scene,
    *,
    target: str = "",
    metal: Literal["gold", "steel", "copper", "brass", "aluminium"] = "gold",
    roughness: float = 0.28,
    brushing: float = 0.5,
) -> None:
    """Brushed metal: makes the subject gold, steel, copper, brass or aluminium, with fine streaks.

    Category: material/metal
    Tags: metal, gold, steel, copper, brushed, polished, chrome, jewellery
    Use: Use it for hardware, jewellery, caps and appliances.
    How: A metal's colour is its reflectance, which is brighter than one expects. Noise, squeezed along one axis, varies the
        roughness and the normal, which breaks up the perfect highlight that gives computer graphics away.
    Pitfalls: Metallic is 0 or 1, never between. Metal only mirrors, so it needs large lamps or a world to reflect.
    target: The object. Empty means the largest.
    metal: Which one.
    roughness: 0.05 is a mirror, and 0.4 satin.
    brushing: The streaks' depth; 0 is polished.
    """
    colours = {
        "gold": (1, 0.72, 0.29),
        "steel": (0.56, 0.57, 0.58),
        "copper": (0.95, 0.55, 0.4),
        "brass": (0.89, 0.74, 0.4),
        "aluminium": (0.91, 0.92, 0.92),
    }
    material, shader, place = _dress(scene, target, metal.title(), (*colours[metal], 1), Metallic=1)
    streaks = _noise(material, place, 3, (1, 1, 120))
    varied = _node(
        material,
        "MapRange",
        {0: streaks, 3: roughness * (1 - 0.6 * brushing), 4: roughness * (1 + 0.6 * brushing)},
    )
    _feed(
        shader,
        {"Roughness": varied.outputs[0], "Normal": _bump(material, streaks, 0.12 * brushing)},
    )


def oiled_wood(
    scene: bpy.types.Scene,
    *,
    target: str = "",
    light: tuple[float, float, float] = (0.36, 0.17, 0.06),
    dark: tuple[float, float, float] = (0.1, 0.035, 0.012),
    rings: float = 9.0,
    gloss: float = 0.25,
) -> None:
    """Wood: makes the subject solid wood, with growth rings, pores and an oiled finish.

    Category: material/texture
    Tags: wood, oak, walnut, grain, furniture, timber, procedural
    Use: Use it for furniture, handles, floors and turned objects.
    How: Rings are the contour lines of a noise that is stretched along the trunk, so end grain and long grain meet as in a real
        block. A finer, longer noise makes pores. A thin coat gives the finish its own highlight.
    Pitfalls: The grain runs along the object's X. Apply its scale first, or the rings stretch.
    target: The object. Empty means the largest.
    light: Early wood, in linear RGB.
    dark: Late wood.
    rings: How close the grain is.
    gloss: The coat's weight.
    """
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


def woven_fabric(
    scene: bpy.types.Scene,
    *,
    target: str = "",
    colour: tuple[float, float, float] | None = None,
    threads: float = 90.0,
    sheen: float = 0.35,
) -> None:
    """Fabric: covers the subject in woven cloth, with uneven threads and a soft sheen at its edges.

    Category: material/texture
    Tags: fabric, cloth, linen, velvet, upholstery, textile, sofa
    Use: Use it for cushions, sofas, curtains and clothes.
    How: Two noises, each squeezed across one direction, make warp and weft, and drive both colour and bump. Sheen brightens
        grazing angles as loose fibres do, and specular is low.
    Pitfalls: Cloth is sold by its folds, which a material cannot add. Raise `sheen` to 1 for velvet.
    target: The object. Empty means the largest.
    colour: Linear RGB. By default the scene's `theme_accent`.
    threads: Across the object.
    sheen: The fuzz at its edges.
    """
    dye = _themed(scene, colour, "theme_accent", (0.04, 0.13, 0.22))
    material, shader, place = _dress(
        scene,
        target,
        "Fabric",
        dye,
        Roughness=0.9,
        Sheen_Weight=sheen,
        Sheen_Roughness=0.35,
        Specular_IOR_Level=0.1,
    )
    warp, weft = (
        _noise(material, place, threads, stretch, 1)
        for stretch in ((2, 0.15, 0.15), (0.15, 0.15, 2))
    )
    weave = _node(material, "Math", {0: warp, 1: weft}, operation="MAXIMUM").outputs[0]
    shades = [(0.4, [0.45 * value for value in dye]), (0.75, [1.6 * value for value in dye])]
    _feed(
        shader,
        {"Base Color": _ramp(material, weave, shades), "Normal": _bump(material, weave, 0.6)},
    )


def veined_marble(
    scene: bpy.types.Scene,
    *,
    target: str = "",
    stone: tuple[float, float, float] = (0.78, 0.76, 0.72),
    vein: tuple[float, float, float] = (0.1, 0.1, 0.12),
    scale: float = 1.7,
    polish: float = 0.85,
) -> None:
    """Marble: makes the subject polished stone with thin, wandering veins.

    Category: material/texture
    Tags: marble, stone, veins, statue, countertop, luxury, procedural
    Use: Use it for plinths, statues, floors and worktops.
    How: A vein is where a distorted noise crosses its middle value. A ramp makes that crossing a sharp line with a soft stain on
        one side, as minerals seep.
    Pitfalls: Few large veins look real, and many small ones look like camouflage. No stone is whiter than 0.8.
    target: The object. Empty means the largest.
    stone: Linear RGB.
    vein: Linear RGB.
    scale: More gives more veins.
    polish: 0 is raw, and 1 a mirror.
    """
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


def glazed_ceramic(
    scene: bpy.types.Scene,
    *,
    target: str = "",
    colour: tuple[float, float, float] | None = None,
    speckle: float = 0.5,
    gloss: float = 0.9,
) -> None:
    """Glazed ceramic: gives the subject a glossy, slightly uneven glaze with iron speckles.

    Category: material/surface
    Tags: ceramic, glaze, pottery, porcelain, plastic, paint, glossy
    Use: Use it for mugs, vases and tiles or, without speckles, for lacquer and plastic.
    How: A clear coat over a rough base gives depth, as two highlights lie on each other. Broad noise varies the colour as a
        glaze pools, and a faint bump wobbles the reflections.
    Pitfalls: A fully saturated colour looks like a toy.
    target: The object. Empty means the largest.
    colour: Linear RGB. By default the scene's `theme_accent`.
    speckle: 0 for none.
    gloss: The coat's weight.
    """
    glaze = _themed(scene, colour, "theme_accent", (0.03, 0.22, 0.2))
    material, shader, place = _dress(
        scene, target, "Glaze", glaze, Roughness=0.4, Coat_Weight=gloss, Coat_Roughness=0.04
    )
    pools = _noise(material, place, 4)
    body = _ramp(material, pools, [(0.3, [0.6 * value for value in glaze]), (0.7, glaze)])
    spots = _node(
        material,
        "Math",
        {0: _noise(material, place, 90, detail=0), 1: 0.9 - 0.3 * speckle},
        operation="GREATER_THAN",
    )
    mixed = _node(material, "MixRGB", {0: spots.outputs[0], 1: body, 2: (0.02, 0.012, 0.008, 1)})
    _feed(shader, {"Base Color": mixed.outputs[0], "Coat Normal": _bump(material, pools, 0.1)})
