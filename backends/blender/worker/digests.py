"""A hash of everything that can be set on a data block, found through Blender's own reflection."""

import hashlib
from array import array
from typing import Any

import bpy

# Interface state, file locations, and values that merely repeat or derive from others.
_SKIPPED = frozenset(
    """
    rna_type name tag use_extra_user use_fake_user original preview asset_data override_library
    library_weak_reference is_runtime_data select select_control_point select_left_handle
    select_right_handle dimensions matrix_world matrix_local matrix_basis filepath filepath_raw
    pixels packed_file packed_files texture_paint_images texture_paint_slots internal_links
    all_objects execution_time texspace_location texspace_size layers slots action_slot
    action_suitable_slots action_slot_handle last_slot_identifier groups group bake image_settings
    ffmpeg display lineart motion_path animation_visualization
    """.split()
)
_NODE_LAYOUT = frozenset({"location", "location_absolute", "width", "height", "label", "hide"})
_MESH_PARTS = ("animation_data", "materials", "shape_keys")
_ATTRIBUTE_FIELDS = ("value", "vector", "color")
_DEPTH = 8

_plans: dict[str, list[tuple[str, str]]] = {}


def digest(*values: Any) -> str:
    total = hashlib.sha1()
    seen: set[Any] = set()
    for value in values:
        if isinstance(value, bpy.types.Mesh):
            _feed_mesh(value, total, seen)
        elif isinstance(value, bpy.types.bpy_struct):
            _feed_struct(value, total, seen, 0)
        else:
            total.update(repr(value).encode())
    return total.hexdigest()


def _plan(struct: Any) -> list[tuple[str, str]]:
    kind = struct.bl_rna.identifier
    if kind not in _plans:
        skipped = _SKIPPED | _NODE_LAYOUT if isinstance(struct, bpy.types.Node) else _SKIPPED
        _plans[kind] = [
            (field.identifier, "ARRAY" if getattr(field, "is_array", False) else field.type)
            for field in struct.bl_rna.properties
            if field.identifier not in skipped
            and (field.type in {"POINTER", "COLLECTION"} or not field.is_readonly)
        ]
    return _plans[kind]


def _feed_struct(struct: Any, total: Any, seen: set[Any], depth: int) -> None:
    if isinstance(struct, bpy.types.NodeSocket):
        total.update(
            repr((struct.identifier, _plain(getattr(struct, "default_value", 0)))).encode()
        )
        return
    if struct in seen or depth > _DEPTH:
        total.update(getattr(struct, "name", "").encode())
        return
    seen.add(struct)
    values: list[Any] = [struct.bl_rna.identifier]
    for name, kind in _plan(struct):
        value = getattr(struct, name, None)
        if kind == "COLLECTION":
            for member in value or ():
                _feed_pointer(member, total, seen, depth)
        elif kind == "POINTER":
            _feed_pointer(value, total, seen, depth)
        else:
            values.append(_plain(value) if kind in {"ARRAY", "ENUM"} else value)
    if isinstance(struct, bpy.types.ID | bpy.types.NodesModifier):
        values += [(key, _plain(value)) for key, value in struct.items() if key != "cycles"]
    total.update(repr(values).encode())


def _feed_pointer(value: Any, total: Any, seen: set[Any], depth: int) -> None:
    if isinstance(value, bpy.types.ID) and not value.is_embedded_data:
        total.update(value.name.encode())  # it has a digest of its own
    elif value is not None:
        _feed_struct(value, total, seen, depth + 1)


def _feed_mesh(mesh: Any, total: Any, seen: set[Any]) -> None:
    total.update(repr((len(mesh.vertices), len(mesh.edges), len(mesh.polygons))).encode())
    # Edges come out in an order that varies from run to run, so their data is left out.
    for attribute in sorted(mesh.attributes, key=lambda attribute: attribute.name):
        wanted = attribute.name == ".corner_vert" or not attribute.name.startswith(".")
        if wanted and attribute.domain != "EDGE" and len(attribute.data):
            total.update(attribute.name.encode() + _attribute_bytes(attribute.data))
    for part in (getattr(mesh, name) for name in _MESH_PARTS):
        for member in part if isinstance(part, bpy.types.bpy_prop_collection) else [part]:
            _feed_pointer(member, total, seen, 0)


def _attribute_bytes(data: Any) -> bytes:
    fields = data[0].bl_rna.properties
    field = next(fields[name] for name in _ATTRIBUTE_FIELDS if name in fields)
    if field.type == "STRING":
        return repr([member.value for member in data]).encode()
    values = array("f" if field.type == "FLOAT" else "i", [0])
    values *= len(data) * max(1, field.array_length)
    data.foreach_get(field.identifier, values)
    return values.tobytes()


def _plain(value: Any) -> Any:
    if isinstance(value, bpy.types.ID):
        return value.name
    if isinstance(value, set):
        return sorted(value)
    if hasattr(value, "to_dict"):
        return [(key, _plain(member)) for key, member in value.items()]
    if hasattr(value, "__len__") and not isinstance(value, str | bytes):
        return [_plain(member) for member in value]
    return value
