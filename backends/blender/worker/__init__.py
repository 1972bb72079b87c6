"""Runs inside the sandbox, in Blender's interpreter."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import bpy

from . import shots, stages, threads
from .names import api_names
from .observe import observe

if TYPE_CHECKING:
    from ....runtime.sandbox.guest import Job

OLDEST = (4, 2)


def start() -> dict[str, Any]:
    if bpy.app.version < OLDEST:
        raise SystemExit(f"Blender {bpy.app.version_string} is too old; 4.2 or later is needed")
    stages.reset()
    shots.warm_up(Path.cwd())
    stages.reset()
    threads.empty_pools()
    return {"engine": "blender", "version": bpy.app.version_string}


def handle(job: "Job") -> dict[str, Any]:
    if job.request["op"] == "apply":
        return _apply(job)
    if job.request["op"] == "names":
        return {"names": sorted(api_names())}
    bpy.ops.wm.open_mainfile(
        filepath=str(job.inputs / "document"), load_ui=False, use_scripts=False
    )
    if job.request["op"] == "observe":
        return observe()
    return shots.take(job.request, job.folder)


def _apply(job: "Job") -> dict[str, Any]:
    stages.build(job.request["stage"])
    handlers = _handler_count()
    for _ in range(job.request["times"]):
        stages.settle()
        job.apply(bpy.context.scene)
    stages.settle()
    if "save" not in job.request:
        return observe()
    notes = []
    if _handler_count() > handlers:
        notes.append(
            "Its frame handlers work only until Blender closes; a file does not keep them."
        )
    if unused := stages.unassigned_materials():
        notes.append(f"Saving drops materials that nothing uses: {', '.join(unused[:5])}.")
    _pack()
    saved = job.folder / "saved.blend"
    bpy.ops.wm.save_as_mainfile(filepath=str(saved), compress=False)
    saved.rename(job.folder / job.request["save"])
    return {"notes": notes}


def _handler_count() -> int:
    return len(bpy.app.handlers.frame_change_pre) + len(bpy.app.handlers.frame_change_post)


def _pack() -> None:
    """Put pictures and fonts in the file, as the job's folders will be gone when it is opened."""
    for block in (*bpy.data.images, *bpy.data.fonts):
        on_disk = Path(bpy.path.abspath(block.filepath)).is_file()
        packable = getattr(block, "source", "FILE") in {"FILE", "GENERATED"}
        if packable and (getattr(block, "is_dirty", False) or (on_disk and not block.packed_file)):
            block.pack()
