from typing import Literal

import bpy


def apply(
    scene: bpy.types.Scene,
    *,
    stops: float = 0.5,
    contrast: Literal["Medium High", "High", "Base", "Medium Low"] = "Medium High",
    samples: int = 128,
) -> None:
    """Sets AgX colour with a contrast look, an exposure in stops, and clean Cycles sampling."""
    view = scene.view_settings
    view.view_transform = "AgX"
    view.look, view.exposure = f"AgX - {contrast} Contrast", stops
    scene.render.engine = "CYCLES"
    scene.cycles.samples, scene.cycles.use_denoising, scene.cycles.sample_clamp_indirect = (
        samples,
        True,
        6,
    )
