"""Describe the open document: what is in it, in words and digests."""

from array import array
from collections.abc import Container, Iterator
from typing import Any

import bpy

from . import survey
from .digests import digest
from .stages import SUBJECT, unassigned_materials

_OBJECTS = {"FONT": "text object", "META": "metaball", "CURVES": "hair object"}
_INNER = {
    "meshes": "mesh",
    "curves": "curve",
    "metaballs": "meta",
    "lights": "light",
    "cameras": "camera",
    "shape_keys": "key",
    "actions": "action",
    "lattices": "lattice",
}
_NAMED = {"images": "image", "textures": "texture", "particles": "particle system"}
_TREES = {"GEOMETRY": "geometry node tree", "SHADER": "shader node group"}


def observe(only: Container[str] | None = None) -> dict[str, Any]:
    """Digests take most of the time, so `only` some items may be asked for."""
    items = {key: item for key, item in _items() if only is None or key in only}
    flaws = [
        f"The mesh {mesh.name!r} refers to vertices that it does not have, which can crash Blender."
        for mesh in bpy.data.meshes
        if _is_broken(mesh)
    ]
    return {
        "items": {
            key: {"digest": digest(*item.pop("state")), **item} for key, item in items.items()
        },
        "visible": bool(flaws) or _has_subject(),
        "flaws": flaws,
        "details": {"unassigned": unassigned_materials(), "frames": survey.moving_frames()},
    }


def _has_subject() -> bool:
    """A floor and a wall or two, with a light or a camera, are a set that awaits its subject."""
    faces = [solid.faces for solid in survey.solids()]
    equipped = any(thing.type in {"LIGHT", "CAMERA"} for thing in bpy.context.scene.objects)
    is_set = equipped and len(faces) <= 3 and set(faces) == {1}
    return not is_set and bool(faces or survey.wires())


def _item(label: str, *state: Any, **flags: bool) -> dict[str, Any]:
    return {"label": label, "state": state, **flags}


def _items() -> Iterator[tuple[str, dict[str, Any]]]:
    data, scene = bpy.data, bpy.context.scene
    for thing in scene.objects:
        content = thing.type not in {"CAMERA", "LIGHT"}
        yield f"object {thing.name}", _item(_object_label(thing), thing, content=content)
        for modifier in thing.modifiers:
            label = f"{modifier.bl_rna.name.lower().removesuffix(' modifier')} modifier"
            yield (
                f"modifier {thing.name}/{modifier.name}",
                _item(label, modifier.type, inner=modifier.type == "NODES"),
            )
    for material in _used(data.materials):
        yield f"material {material.name}", _item(_material_label(material), material, content=True)
    for kind, noun in _INNER.items():
        for block in _used(getattr(data, kind)):
            label = "test subject" if block.name == SUBJECT else noun
            item = _item(label, block, inner=True, content=kind == "meshes")
            yield f"{noun} {block.name}", item
    for kind, label in _NAMED.items():
        for block in _used(getattr(data, kind)):
            if getattr(block, "source", "") != "VIEWER":
                yield f"{label} {block.name}", _item(label, block)
    for tree in _used(data.node_groups):
        yield f"node group {tree.name}", _item(_TREES.get(tree.type, "node group"), tree)
    for collection in scene.collection.children_recursive:
        yield f"collection {collection.name}", _item("collection", collection.name, content=True)
    if actions := _used(data.actions):
        yield "animation", _item("keyframed animation", len(actions))
    for label, state in _settings(scene).items():
        yield label, _item(label, *state, countable=False)


def _settings(scene: Any) -> dict[str, list[Any]]:
    compositor = getattr(scene, "compositing_node_group", None) or getattr(scene, "node_tree", None)
    own = [(key, _plain(scene[key])) for key in scene.keys() if not hasattr(scene, key)]  # noqa: SIM118
    return {
        "world": [scene.world],
        "active camera": [scene.camera and scene.camera.name],
        "frame range": [scene.frame_start, scene.frame_end],
        "colour management": [scene.view_settings],
        "compositor": [compositor],
        "render settings": [scene.render, scene.cycles, scene.eevee],
        "physics settings": [scene.rigidbody_world, tuple(scene.gravity)],
        "scene properties": own,
    }


def _plain(value: Any) -> str:
    return str(getattr(value, "to_list", getattr(value, "to_dict", lambda: value))())


def _used(blocks: Any) -> list[Any]:
    return [block for block in blocks if block.users]


def _object_label(thing: Any) -> str:
    if thing.name == SUBJECT:
        return "test subject"
    if thing.type == "LIGHT":
        return f"{thing.data.type.lower()} light"
    return _OBJECTS.get(thing.type) or thing.type.lower().replace("_", " ")


def _material_label(material: Any) -> str:
    kinds = {node.type for node in survey.shader_nodes(material)}
    if survey.emits(material):
        return "emissive material"
    if "BSDF_GLASS" in kinds or survey.principled(material, "Transmission Weight") >= 0.5:
        return "glass material"
    if "BSDF_METALLIC" in kinds or survey.principled(material, "Metallic") >= 0.5:
        return "metallic material"
    if any(kind.startswith("TEX_") and kind != "TEX_COORD" for kind in kinds):
        return "textured material"
    return "material"


def _is_broken(mesh: Any) -> bool:
    corners = array("i", [0]) * len(mesh.loops)
    mesh.loops.foreach_get("vertex_index", corners)
    return bool(corners) and (min(corners) < 0 or max(corners) >= len(mesh.vertices))
