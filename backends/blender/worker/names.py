"""The names in Blender's Python API, and the constants that its settings take."""

import bmesh
import bpy
import mathutils


def api_names() -> set[str]:
    modules = (bpy, bpy.types, bpy.context, bpy.ops, bmesh, bmesh.ops, mathutils, mathutils.noise)
    classes = (mathutils.Vector, mathutils.Matrix, bmesh.types.BMesh, bpy.types.bpy_struct)
    names = {name for owner in (*modules, *classes) for name in dir(owner)}
    described = [getattr(getattr(bpy.types, name), "bl_rna", None) for name in dir(bpy.types)]
    for group in (getattr(bpy.ops, name) for name in dir(bpy.ops)):
        names.update(dir(group))
        described += [getattr(group, name).get_rna_type() for name in dir(group)]
    for kind in filter(None, described):
        names.update(kind.functions.keys())
        for field in (*kind.properties, *(p for one in kind.functions for p in one.parameters)):
            names.add(field.identifier)
            if field.type == "ENUM":
                names.update(field.enum_items_static.keys())
    return names
