"""Light that sizes itself to the subject."""

import math

import bpy
from mathutils import Matrix

from .common import (
    _add,
    _extent,
    _facing,
    _feed,
    _material,
    _mesh,
    _new_world,
    _node,
    _themed,
    _towards,
)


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


def three_point_light(
    scene: bpy.types.Scene,
    *,
    target: str = "",
    brightness: float = 1.0,
    fill_ratio: float = 0.25,
    key_angle: float = -45.0,
) -> None:
    """Three-point studio light: adds soft key, fill and rim area lights that fit the subject's size and the camera's side.

    Category: lighting/studio
    Tags: three point, key light, fill, rim, studio, softbox, portrait
    Use: Use it as the default light for an object or a character.
    How: Distance and lamp size are multiples of the subject's radius, and power follows the distance squared, so a ring
        and a car get the same look. The warm key models the form, the cool fill opens its shadows, and the rim lifts it off the ground.
    Pitfalls: Place the camera first, as the lights are set around its line of sight. A fill above half the key flattens the form.
    target: The object to light. Empty means everything but the set.
    brightness: 1 exposes a mid-grey subject well.
    fill_ratio: The fill's share of the key.
    key_angle: Degrees from the camera; negative is to its left.
    """
    extent, side = _extent(scene, target), math.copysign(1, key_angle)
    _area_light(scene, "Key", extent, key_angle, 38, 1.3 * brightness, 2.2, (1, 0.95, 0.88))
    _area_light(
        scene, "Fill", extent, -60 * side, 15, 1.3 * brightness * fill_ratio, 3.5, (0.88, 0.93, 1)
    )
    _area_light(scene, "Rim", extent, -150 * side, 40, 1.6 * brightness, 1.2)


def coloured_rim_light(
    scene: bpy.types.Scene,
    *,
    target: str = "",
    left_colour: tuple[float, float, float] | None = None,
    right_colour: tuple[float, float, float] = (0.05, 0.45, 1.0),
    brightness: float = 1.0,
) -> None:
    """Dramatic rim light: outlines the subject with two coloured strip lights from behind, over a dim front light.

    Category: lighting/stylised
    Tags: rim light, neon, moody, low key, cyberpunk, silhouette, dramatic
    Use: Use it for hero shots of technology, games and night scenes.
    How: Tall, narrow lamps stand behind the subject on both sides, where the camera sees only their grazing reflection.
        Opposed hues separate the two edges, and a weak top light keeps the front readable.
    Pitfalls: It needs a dark world. On a rough surface the rim spreads into a wash.
    target: The object to light. Empty means everything but the set.
    left_colour: Linear RGB. By default the scene's `theme_accent`.
    right_colour: Linear RGB.
    brightness: Scales all three lamps.
    """
    extent = _extent(scene, target)
    _area_light(
        scene,
        "Rim left",
        extent,
        -115,
        20,
        2.4 * brightness,
        0.5,
        _themed(scene, left_colour, "theme_accent", (1, 0.08, 0.25)),
        2.2,
    )
    _area_light(scene, "Rim right", extent, 115, 20, 2.4 * brightness, 0.5, right_colour, 2.2)
    _area_light(scene, "Top", extent, -10, 60, 0.08 * brightness, 2)


def product_strip_light(
    scene: bpy.types.Scene, *, target: str = "", brightness: float = 1.0, strip_width: float = 0.7
) -> None:
    """Product strip light: adds two tall strip boxes and an overhead softbox, which draw long, clean highlights.

    Category: lighting/studio
    Tags: product shot, packshot, bottle, softbox, reflections, glossy, high key
    Use: Use it for bottles, glass, metal and anything glossy.
    How: A glossy surface shows the shape of its lamps, and not their power. Strips taller than the subject give unbroken lines
        down both sides, of unequal strength so that the form is not flat. The overhead box lights shoulders and floor.
    Pitfalls: Glass also needs something bright behind it, such as the seamless backdrop.
    target: The object to light. Empty means everything but the set.
    brightness: Scales all lamps.
    strip_width: In radii of the subject. Narrower is crisper.
    """
    extent = _extent(scene, target)
    _area_light(scene, "Strip left", extent, -62, 22, brightness, strip_width, (1, 0.97, 0.93), 2.8)
    _area_light(
        scene, "Strip right", extent, 85, 22, 0.55 * brightness, strip_width, (0.93, 0.97, 1), 2.8
    )
    _area_light(scene, "Overhead", extent, 180, 72, 0.9 * brightness, 3)


def window_light(
    scene: bpy.types.Scene,
    *,
    target: str = "",
    sun_strength: float = 6.0,
    sun_elevation: float = 32.0,
    panes: int = 3,
    room: bool = True,
) -> None:
    """Interior window light: casts warm sun through a mullioned window across the subject, with cool skylight as fill.

    Category: lighting/natural
    Tags: interior, window, sunlight, gobo, daylight, room, shadows, still life
    Use: Use it for interiors and still lifes that should feel like a real room.
    How: A wall that the camera cannot see, with a window cut in it, stands between a sun and the subject, and throws the pattern of
        its bars. An area light stands for the sky. Warm against cool is what reads as daylight.
    Pitfalls: In a room that has a ceiling of its own, the sun needs a real opening: turn `room` off and aim it through one.
    target: The object to light. Empty means everything but the set.
    sun_strength: In watts a square metre.
    sun_elevation: Degrees. Lower gives longer shadows.
    panes: Across and up the window.
    room: Whether to add a floor and a wall to catch the light.
    """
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


def golden_hour_sky(
    scene: bpy.types.Scene,
    *,
    target: str = "",
    sun_elevation: float = 9.0,
    sun_angle: float = -60.0,
    strength: float = 0.12,
    ground: bool = True,
) -> None:
    """Golden hour sky: lights the scene with a physical sky and a low, warm sun.

    Category: lighting/natural
    Tags: sunset, sky, outdoor, sun, golden hour, exterior, landscape
    Use: Use it for landscapes, buildings and anything outdoors.
    How: The Sky Texture scatters light as air does, so a low sun turns orange and its shadows blue. Light from the side rakes
        across the form. The sky is far brighter than lamps, so its strength is well under 1.
    Pitfalls: It replaces the world. Below the horizon it is black, so the scene needs a ground.
    target: What stands on the ground. Empty means everything but the set.
    sun_elevation: Degrees: 3 is sunset, and 45 noon.
    sun_angle: Degrees from behind the camera; negative is to its left.
    strength: Halve it for a high sun.
    ground: Whether to add a plain that reaches the horizon.
    """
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
