"""Framing, focus and exposure."""

import math
from typing import Literal

import bpy

from .common import _add, _corners, _extent, _towards


def _frame(scene, target="", lens=85.0, bearing=30.0, elevation=14.0, margin=0.2):
    _, radius, _ = _extent(scene, target)
    camera = _add(scene, "Camera", bpy.data.cameras.new("Camera"))
    camera.rotation_euler = (
        _towards(math.radians(bearing), elevation).to_track_quat("Z", "Y").to_euler()
    )
    camera.data.lens = lens * (1 + margin)
    points = [value for corner in _corners(scene, target) for value in corner]
    camera.location, _ = camera.camera_fit_coords(bpy.context.evaluated_depsgraph_get(), points)
    camera.data.lens, camera.data.clip_start, camera.data.clip_end = (
        lens,
        radius / 100,
        radius * 1000,
    )
    scene.camera = camera
    bpy.context.view_layer.update()
    return camera


def frame_subject(
    scene: bpy.types.Scene,
    *,
    target: str = "",
    lens: float = 85.0,
    bearing: float = 30.0,
    elevation: float = 14.0,
    margin: float = 0.2,
    resolution: tuple[int, int] = (1600, 1200),
) -> None:
    """Frame the subject: adds the active camera, at a three-quarter view that fits the subject with room to breathe.

    Category: camera/framing
    Tags: camera, framing, composition, lens, fit, three-quarter view
    Use: Use it once the subject is built, and before the lights.
    How: The camera is turned first, and `camera_fit_coords` then slides it until the subject's corners fill a slightly longer
        lens, which leaves the margin. Clipping follows the subject's size.
    Pitfalls: Lenses under 50 mm bulge a product. The fit holds only for this aspect ratio.
    target: The object to frame. Empty means everything but the set.
    lens: Millimetres: 85 for products, 30 for rooms and landscapes.
    bearing: Degrees around the subject, from the front.
    elevation: Degrees above it. Low makes it imposing.
    margin: Spare room, as a share of the subject.
    resolution: Width and height in pixels.
    """
    scene.render.resolution_x, scene.render.resolution_y = resolution
    _frame(scene, target, lens, bearing, elevation, margin)


def depth_of_field(
    scene: bpy.types.Scene, *, target: str = "", blur: float = 0.7, blades: int = 7
) -> None:
    """Depth of field: focuses the camera on the subject's near side, and blurs what lies behind by an amount that suits its size.

    Category: camera/framing
    Tags: depth of field, bokeh, focus, aperture, f-stop, macro, cinematic
    Use: Use it to part a subject from a busy background.
    How: Blur depends on the aperture's diameter against the subject's size, so f/2.8 does nothing to a statue and melts a ring.
        The f-stop is worked out from the radius. An empty marks the focus, and can be moved or animated.
    Pitfalls: Too much makes large things look like toys. If there is no camera, one is added.
    target: The object in focus. Empty means everything but the set.
    blur: 0.2 is subtle, and 1 is macro.
    blades: The shape of out-of-focus highlights.
    """
    centre, radius, _ = _extent(scene, target)
    camera = scene.camera or _frame(scene, target)
    near = centre + (camera.matrix_world.translation - centre).normalized() * radius * 0.35
    focus = camera.data.dof
    focus.use_dof, focus.focus_object, focus.aperture_blades = (
        True,
        _add(scene, "Focus", None, near),
        blades,
    )
    focus.aperture_fstop = camera.data.lens / 1000 / (max(blur, 0.01) * radius * 1.2)


def film_exposure(
    scene: bpy.types.Scene,
    *,
    stops: float = 0.5,
    contrast: Literal["Medium High", "High", "Base", "Medium Low"] = "Medium High",
    samples: int = 128,
) -> None:
    """Film exposure: sets AgX colour with a contrast look, an exposure in stops, and clean Cycles sampling.

    Category: camera/exposure
    Tags: exposure, AgX, colour management, contrast, denoise, render settings, too dark, washed out
    Use: Use it last, when a render is flat, dark or burnt out.
    How: AgX rolls highlights off as film does, but is grey without a look. Exposure changes all light at once, and so keeps
        the balance between lamps. Clamping indirect light and denoising remove fireflies.
    Pitfalls: If you need more than two stops, the lights are wrong. AgX shifts brand colours; only Standard keeps them.
    stops: Each doubles the brightness.
    contrast: The AgX look.
    samples: For the final render.
    """
    view = scene.view_settings
    view.view_transform = "AgX"
    view.look, view.exposure = f"AgX - {contrast} Contrast", stops
    scene.render.engine = "CYCLES"
    scene.cycles.samples, scene.cycles.use_denoising, scene.cycles.sample_clamp_indirect = (
        samples,
        True,
        6,
    )
