"""Opening and saving, and the files that a document refers to."""

import os
import re
from pathlib import Path
from typing import Any

import bpy

from . import stages

_WITH_FILES = ("images", "libraries", "fonts", "sounds", "movieclips", "cache_files", "volumes")


def load(path: Path | str, *, to_save: bool) -> None:
    """Its window layout is needed only so that a user gets it back. Its scripts never run."""
    bpy.ops.wm.open_mainfile(filepath=str(path), load_ui=to_save, use_scripts=False)


def save(target: Path) -> None:
    saved = target.with_name("saved.blend")
    bpy.ops.wm.save_as_mainfile(filepath=str(saved), compress=False, relative_remap=False)
    saved.rename(target)


def pack(own_folders: Path) -> None:
    """Put the job's pictures and fonts in the file, as its folders will be gone. A user's stay out."""
    for block in (*bpy.data.images, *bpy.data.fonts):
        path = Path(absolute(block))
        fleeting = (
            path.is_file() and path.resolve().is_relative_to(own_folders) and not block.packed_file
        )
        packable = getattr(block, "source", "FILE") in {"FILE", "GENERATED"}
        if packable and (getattr(block, "is_dirty", False) or fleeting):
            block.pack()


def adopt(path: str) -> dict[str, Any]:
    """Open a user's file where it lies, and make its references hold wherever it is saved."""
    load(path, to_save=True)
    made, running = bpy.data.version[:2], bpy.app.version[:2]
    warnings = []
    if made > running:
        warnings.append(
            "It was saved by Blender {}.{}, and this is {}.{}: ".format(*made, *running)
            + "what is newer than that may be lost in the export."
        )
    relative = []
    for block in external():
        if block.filepath.startswith("//") and not block.library:
            relative.append(absolute(block))
            _point(block, relative[-1])
    stages.settle()
    refers_to = [_pattern(block) for block in external()]
    return {"refers_to": refers_to, "memo": {"relative": relative}, "warnings": warnings}


def make_relative(memo: dict[str, Any], target: str) -> None:
    """What was relative to the user's file becomes relative to the export."""
    for block in external():
        if block.filepath in memo.get("relative", ()):
            _point(block, "//" + os.path.relpath(block.filepath, os.path.dirname(target)))


def external() -> list[Any]:
    return [
        block
        for kind in _WITH_FILES
        for block in getattr(bpy.data, kind)
        if block.filepath not in ("", "<builtin>")
        and not getattr(block, "packed_file", None)
        and getattr(block, "source", "") not in ("GENERATED", "VIEWER")
    ]


def absolute(block: Any) -> str:
    return os.path.normpath(
        bpy.path.abspath(block.filepath.replace("\\", "/"), library=block.library)
    )


def is_missing(block: Any) -> bool:
    pattern = Path(_pattern(block))
    return not (
        pattern.is_file() or ("*" in pattern.name and any(pattern.parent.glob(pattern.name)))
    )


def _pattern(block: Any) -> str:
    """With a `*` for the number of a tile or a frame."""
    path = Path(absolute(block))
    numbered = getattr(block, "source", "") == "SEQUENCE" or getattr(block, "is_sequence", False)
    return str(
        path.parent / re.sub(r"\d+(?=\D*$)" if numbered else r"<UDIM>|<UVTILE>", "*", path.name)
    )


def _point(block: Any, path: str) -> None:
    """An image's own `filepath` would load it again."""
    setattr(block, "filepath_raw" if hasattr(block, "filepath_raw") else "filepath", path)
