"""Blender, on the `bpy` wheel or the user's own `blender`."""
