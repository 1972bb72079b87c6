"""The open scene as an agent needs to know it: names, places and sizes."""

import math
from collections import Counter
from typing import Any

import bpy
from mathutils import Vector

from . import survey

_LISTED = 80
_OF_A_KIND = 4


def describe() -> dict[str, Any]:
    scene = bpy.context.scene
    listed, left_out, seen = [], Counter[str](), Counter[str]()
    for thing in sorted(scene.objects, key=lambda thing: thing.type not in ("CAMERA", "LIGHT")):
        family = thing.name.rstrip("0123456789").rstrip("._ ")
        seen[family] += 1
        if seen[family] > _OF_A_KIND or len(listed) >= _LISTED:
            left_out[family if seen[family] > _OF_A_KIND else "others"] += 1
        else:
            listed.append(_object(thing))
    points = [point for solid in survey.solids() for point in solid.points]
    return {
        "objects": listed,
        "not_listed": dict(left_out),
        "bounds": [_rounded(corner) for corner in survey.bounds(points)] if points else None,
        "materials": [material.name for material in bpy.data.materials][:_LISTED],
        "camera": scene.camera and scene.camera.name,
        "world": [node.bl_rna.name for node in survey.shader_nodes(scene.world)],
        "resolution": [scene.render.resolution_x, scene.render.resolution_y],
        "frames": survey.moving_frames(),
    }


def _object(thing: Any) -> dict[str, Any]:
    corners = [thing.matrix_world @ Vector(corner) for corner in thing.bound_box]
    details = {
        "name": thing.name,
        "type": thing.data.type + " LIGHT" if thing.type == "LIGHT" else thing.type,
        "location": _rounded(thing.matrix_world.translation),
        "degrees": any(thing.rotation_euler) and _rounded(map(math.degrees, thing.rotation_euler)),
        "bounds": any(thing.dimensions) and [_rounded(corner) for corner in survey.bounds(corners)],
        "parent": thing.parent and thing.parent.name,
        "materials": [slot.material.name for slot in thing.material_slots if slot.material],
        "modifiers": [modifier.name for modifier in thing.modifiers],
        "watts": thing.type == "LIGHT" and round(thing.data.energy, 3),
        "lens": thing.type == "CAMERA" and round(thing.data.lens, 1),
        "hidden": thing.hide_render,
        "linked_from": thing.library and thing.library.name,
    }
    return {key: value for key, value in details.items() if value}


def _rounded(values: Any) -> list[float]:
    return [round(value, 3) + 0.0 for value in values]
