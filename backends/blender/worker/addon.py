"""The add-on for the user's own Blender. It is installed as `__init__.py`, with the modules it names."""

import base64
import contextlib
import io
import json
import os
import queue
import runpy
import secrets
import shutil
import threading
from concurrent.futures import Future
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import bpy

from . import stages
from .description import describe
from .observe import observe

bl_info = {
    "name": "Stillroom Link",
    "description": "Lets Stillroom apply verified skills to the open scene, from this computer only",
    "blender": (3, 4, 0),
    "category": "Development",
}

_JOBS = runpy.run_path(str(Path(__file__).with_name("job.py")))
_TOKEN = secrets.token_urlsafe(32)
_STEPS = "stillroom_steps"  # a count that the scene keeps; undoing goes back until it falls
_waiting: "queue.Queue[tuple[dict[str, Any], Future]]" = queue.Queue()
_servers: list[ThreadingHTTPServer] = []


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        if not secrets.compare_digest(
            self.headers.get("Authorization", "").encode(), f"Bearer {_TOKEN}".encode()
        ):
            self.send_error(401)
            return
        _waiting.put(
            (json.loads(self.rfile.read(int(self.headers["Content-Length"]))), answer := Future())
        )
        body = json.dumps(answer.result()).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        return


def _tick() -> float:
    """Blender's data may be touched only from its main thread, where timers run."""
    while not _waiting.empty():
        message, answer = _waiting.get()
        try:
            with contextlib.redirect_stdout(printed := io.StringIO()), _in_viewport():
                answer.set_result(_handle(message) | {"output": printed.getvalue()})
        except BaseException as error:
            answer.set_result({"failure": _JOBS["failure"](error)})
    return 0.05


def _in_viewport() -> Any:
    windows = bpy.context.window_manager.windows
    views = [
        (window, area)
        for window in windows
        for area in window.screen.areas
        if area.type == "VIEW_3D"
    ]
    if not views:
        raise RuntimeError("No 3D viewport is open.")
    window, area = max(views, key=lambda view: view[1].width * view[1].height)
    return bpy.context.temp_override(
        window=window, area=area, region=next(r for r in area.regions if r.type == "WINDOW")
    )


def _handle(message: dict[str, Any]) -> dict[str, Any]:
    job = _JOBS["received"](**message)
    try:
        match job.request["op"]:
            case "begin":
                return {"value": {"engine": "blender", "version": bpy.app.version_string}}
            case "step":
                return {"value": {"returned": _step(job)}}
            case "undo":
                _undo()
                return {}
            case "picture":
                _picture(file := job.folder / "picture.png")
                notes = ["This is the viewport as the user sees it, and not a render."]
                return {"value": {"notes": notes}, "files": {file.name: _text(file)}}
            case "export":
                bpy.ops.wm.save_as_mainfile(
                    filepath=str(file := job.folder / "copy.blend"), copy=True, relative_remap=False
                )
                return {"files": {"document": _text(file)}}
        return {"value": {"observe": observe, "describe": describe}[job.request["op"]]()}
    finally:
        shutil.rmtree(job.folder, ignore_errors=True)


def _step(job: Any) -> Any:
    """Operators that a script calls push no undo steps of their own."""
    bpy.ops.ed.undo_push(message="Before Stillroom")  # or undoing would drop what other scripts did
    try:
        stages.settle()
        returned = job.apply(bpy.context.scene)
        for block in (*bpy.data.images, *bpy.data.fonts):
            if block.filepath.startswith(str(job.folder)):
                block.pack()
    except BaseException:
        _mark()
        _undo()
        raise
    _mark()
    return returned


def _mark() -> None:
    bpy.context.scene.collection[_STEPS] = _count() + 1
    bpy.ops.ed.undo_push(message="Stillroom skill")


def _count() -> int:
    return bpy.context.scene.collection.get(_STEPS, 0)


def _undo() -> None:
    """Selecting something is an undo step too, so there may be several since ours."""
    count = _count()
    if not count:
        raise RuntimeError("The scene has no step of Stillroom's.")
    while _count() == count:
        bpy.ops.ed.undo()


def _picture(file: Path) -> None:
    output = bpy.context.scene.render.image_settings
    kept = {name: getattr(output, name) for name in ("file_format", "color_mode", "color_depth")}
    bpy.ops.render.opengl(view_context=True)
    try:
        output.file_format = "PNG"
        next(image for image in bpy.data.images if image.type == "RENDER_RESULT").save_render(
            str(file)
        )
    finally:
        for name, value in kept.items():
            setattr(output, name, value)


def _text(file: Path) -> str:
    return base64.b64encode(file.read_bytes()).decode()


def register() -> None:
    if bpy.app.background:
        return
    _servers.append(server := ThreadingHTTPServer(("127.0.0.1", 0), _Handler))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    bpy.app.timers.register(_tick, persistent=True)
    address = Path(json.loads(Path(__file__).with_name("address.json").read_bytes()))
    address.parent.mkdir(parents=True, exist_ok=True)
    partial = address.with_suffix(f".{os.getpid()}")
    with open(os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as stream:
        json.dump({"port": server.server_port, "token": _TOKEN}, stream)
    partial.replace(address)


def unregister() -> None:
    while _servers:
        _servers[-1].shutdown()
        _servers.pop().server_close()
        bpy.app.timers.unregister(_tick)
