"""Faults that can be told from the scene itself, before it is rendered."""

from collections.abc import Iterator
from typing import Any

import bpy
from bpy_extras.object_utils import world_to_camera_view

from . import files, studio, survey

_UNSEEN = 0.02  # share of the subject's points that are in view
_CROPPED = 0.6


def findings() -> list[dict[str, str]]:
    return [
        {"kind": kind, "where": where, "message": message} for kind, where, message in _faults()
    ]


def _faults() -> Iterator[tuple[str, str, str]]:
    scene = bpy.context.scene
    solids = survey.solids(outlines=True)
    if not solids:
        yield "empty_scene", scene.name, "The scene holds nothing that a render would show."
    if scene.camera is None or scene.camera.type != "CAMERA":
        yield (
            "no_camera",
            scene.name,
            "The scene has no active camera, so this render uses a studio's.",
        )
    elif solids and (share := _in_view(scene, studio.split_backdrops(solids)[0])) is not None:
        what = "none" if share < _UNSEEN else f"only {share:.0%}"
        yield "out_of_frame", scene.camera.name, f"The camera sees {what} of the subject."
    glows = any(survey.emits(material) for material in bpy.data.materials if material.users)
    if solids and not (studio.has_light(scene) or glows) and studio.is_default(scene.world):
        yield "no_light", scene.name, "The scene has no light, and its world is the default grey."
    for block in files.external():
        if files.is_missing(block) and (block.users or block.id_type == "LIBRARY"):
            kind = "missing_texture" if block.id_type == "IMAGE" else "missing_file"
            yield kind, block.name, f"There is no file {files.absolute(block)}."


def _in_view(scene: Any, points: list[Any]) -> float | None:
    """The share of the points that the camera sees, if that is too little."""
    lens = scene.camera.data
    if lens.type == "PANO":
        return None
    sample = points[:: 1 + len(points) // 3000]
    seen = [world_to_camera_view(scene, scene.camera, point) for point in sample]
    share = sum(
        0 <= p.x <= 1 and 0 <= p.y <= 1 and lens.clip_start < p.z < lens.clip_end for p in seen
    ) / len(seen)
    low, high = survey.bounds(points)
    eye = scene.camera.matrix_world.translation
    among = all(low[axis] < eye[axis] < high[axis] for axis in (0, 1))  # in a room or a landscape
    return share if share < (_UNSEEN if among else _CROPPED) and not (among and share) else None
