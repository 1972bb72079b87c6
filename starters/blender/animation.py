"""Motion by keyframes."""

import math

import bpy
from mathutils import Matrix

from .common import _add, _extent, _subject


def _pivot(scene, target, name):
    """An empty at the subject's foot, which carries it. The subject's own transform stays free."""
    thing = _subject(scene, target)
    centre, radius, floor = _extent(scene, thing.name)
    pivot = _add(scene, name, None, (centre.x, centre.y, floor))
    while thing.parent:
        thing = thing.parent
    thing.parent, thing.matrix_parent_inverse = pivot, Matrix.Translation(-pivot.location)
    return pivot, radius


def turntable_loop(
    scene: bpy.types.Scene, *, target: str = "", seconds: float = 5.0, turns: int = 1
) -> None:
    """Turntable: spins the subject at an even speed, in a loop with no seam.

    Category: animation/loop
    Tags: turntable, 360, spin, rotate, loop, product video
    Use: Use it to show a product from all sides.
    How: The subject turns and the lights stay, so highlights travel over it. Every frame is keyed, which avoids the easing that
        makes a loop stutter, and the full turn falls one frame after the last, so no frame repeats.
    Pitfalls: It sets the scene's frame range. Leave the camera room for the subject's widest side.
    target: The object. Empty means the largest.
    seconds: The loop's length.
    turns: Negative turns the other way.
    """
    pivot, _ = _pivot(scene, target, "Turntable")
    scene.frame_start, scene.frame_end = 1, max(2, round(seconds * scene.render.fps))
    for frame in range(scene.frame_end + 1):
        pivot.rotation_euler.z = math.tau * turns * frame / scene.frame_end
        pivot.keyframe_insert("rotation_euler", index=2, frame=frame + 1)


def drop_and_bounce(
    scene: bpy.types.Scene,
    *,
    target: str = "",
    height: float = 1.2,
    bounciness: float = 0.5,
    squash: float = 0.25,
) -> None:
    """Drop and bounce: lets the subject fall into its place, squash, and bounce to rest.

    Category: animation/keyframes
    Tags: bounce, drop, squash and stretch, entrance, reveal, logo animation
    Use: Use it to bring a product or a logo into a shot.
    How: Each hop is a true parabola, shorter than the last by the same factor. The squash pivots on the foot and keeps the
        volume, which gives weight.
    Pitfalls: Frame the camera before, as the subject starts in the air. Use no squash on glass or stone.
    target: The object. Empty means the largest.
    height: The fall, in radii of the subject.
    bounciness: The share of speed that a bounce keeps, up to 0.9.
    squash: The share of its height that it loses at the first contact.
    """
    pivot, radius = _pivot(scene, target, "Bounce")
    rest, frame, fall = pivot.location.z, 1, scene.render.fps / 2
    for hop in range(5):
        speed = min(bounciness, 0.9) ** hop
        half = max(1, round(fall * speed))
        for step in range(1 - half if hop else 0, half + 1):
            flat = 1 - squash * speed * (step == half and hop < 4)
            pivot.location.z, pivot.scale = (
                rest + height * radius * speed**2 * (1 - (step / half) ** 2),
                (flat**-0.5, flat**-0.5, flat),
            )
            pivot.keyframe_insert("location", index=2, frame=frame)
            pivot.keyframe_insert("scale", frame=frame)
            frame += 1
    scene.frame_start, scene.frame_end = 1, frame + scene.render.fps // 2
    scene.frame_set(scene.frame_end)
