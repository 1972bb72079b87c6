"""A stand-in for the Unreal editor: Remote Control's one call, and a small `unreal` module.

It runs the Python that it is sent, so the code for the editor is tested too. Its shapes of request
and reply follow Epic's Remote Control HTTP reference and `PythonScriptLibrary`.
"""

import contextlib
import io
import json
import sys
import threading
import traceback
from collections import namedtuple
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

from PIL import Image, ImageDraw

Vector = namedtuple("Vector", "x y z")
Rotator = namedtuple("Rotator", "roll pitch yaw")
OURS = ("unreal", "stillroom_job", "stillroom_editor", "editor_actions")


class Thing:
    """An actor that is its own component. Any `set_x(value)` sets the property `x`."""

    def __init__(self, kind, name, location, rotation):
        self.kind, self.name = kind, name
        self.values = {"actor_label": name, "actor_location": location, "actor_rotation": rotation}
        self.values["actor_scale3d"] = Vector(1, 1, 1)

    def __getattr__(self, name):
        if name.startswith("set_"):
            return lambda value, *_: self.values.update({name[4:]: value})
        if name.startswith("get_actor_"):
            return lambda: self.values[name[4:]]
        raise AttributeError(name)

    def get_name(self):
        return self.name

    def get_class(self):
        return SimpleNamespace(get_name=lambda: self.kind)

    def get_editor_property(self, name):
        return self.values[name]

    def get_component_by_class(self, _):
        return self

    def get_components_by_class(self, _):
        return []

    def modify(self):
        return True


class Mesh(Thing):
    pass


class Editor(ThreadingHTTPServer):
    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.folder = f"http://127.0.0.1:{self.server_port}", folder
        self.actors, self.history, self.commands = [], [], []
        self.level, self.dirty, self.python, self.shot_delay = 0, False, True, 0
        self.unreal = self._module()

    def __enter__(self):
        sys.modules["unreal"] = self.unreal
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *details):
        self.shutdown()
        super().__exit__(*details)
        for name in OURS:
            sys.modules.pop(name, None)

    def labels(self):
        return [actor.get_actor_label() for actor in self.actors]

    def _module(self):
        unreal = MagicMock(
            Vector=Vector, Rotator=Rotator, StaticMeshActor=Mesh, LinearColor=lambda *v: v
        )
        world = SimpleNamespace(get_path_name=lambda: f"/Temp/Untitled_{self.level}", modify=bool)
        unreal.ScopedEditorTransaction = self._transaction
        unreal.get_editor_subsystem.return_value = SimpleNamespace(
            get_editor_world=lambda: world,
            get_all_level_actors=lambda: list(self.actors),
            spawn_actor_from_object=lambda _, *place: self._spawn(Mesh, "StaticMeshActor", *place),
            spawn_actor_from_class=lambda kind, *place: self._spawn(Thing, kind._mock_name, *place),
        )
        unreal.MathLibrary.find_look_at_rotation.return_value = Rotator(0, -17, 38)
        unreal.SystemLibrary.get_engine_version.return_value = "5.6.0"
        unreal.SystemLibrary.execute_console_command = self._console
        unreal.Paths.convert_relative_path_to_full.return_value = str(self.folder)
        unreal.AutomationLibrary.take_high_res_screenshot = self._shoot
        unreal.EditorLoadingAndSavingUtils = SimpleNamespace(
            get_dirty_map_packages=lambda: [world] * self.dirty,
            new_blank_map=lambda _: self._new_level() or world,
            save_map=self._save,
        )
        return unreal

    def _spawn(self, maker, kind, location, rotation=None):
        self.dirty = True
        self.actors.append(
            maker(kind, f"{kind}_{len(self.actors)}", location, rotation or Rotator(0, 0, 0))
        )
        return self.actors[-1]

    def _new_level(self):
        self.level, self.actors, self.history, self.dirty = self.level + 1, [], [], False

    def _save(self, _, asset):
        file = self.folder / f"{asset.removeprefix('/Game/')}.umap"
        file.parent.mkdir(exist_ok=True)
        file.write_text(json.dumps(self.labels()))

    @contextlib.contextmanager
    def _transaction(self, _):
        self.history.append([(actor, dict(actor.values)) for actor in self.actors])
        yield

    def _console(self, _, command):
        assert command == "TRANSACTION UNDO"
        self.actors = []
        for actor, values in self.history.pop():
            actor.values = values
            self.actors.append(actor)

    def _shoot(self, width, height, file, camera):
        """A dot for each actor. Half of the file is written first."""
        assert camera.kind == "CameraActor"
        picture = Image.new("RGB", (width, height), "navy")
        for number in range(len(self.actors)):
            ImageDraw.Draw(picture).circle((50 * number, 270), 60, "orange")
        picture.save(stream := io.BytesIO(), "PNG")
        for share, data in ((0.5, stream.getvalue()[:200]), (1, stream.getvalue())):
            timer = threading.Timer(
                share * self.shot_delay + 0.02 * share, Path(file).write_bytes, [data]
            )
            timer.daemon = True
            timer.start()


class _Handler(BaseHTTPRequestHandler):
    def do_PUT(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        called = (self.path, body["objectPath"], body["functionName"])
        known = (
            "/remote/object/call",
            "/Script/PythonScriptPlugin.Default__PythonScriptLibrary",
            "ExecutePythonCommandEx",
        )
        if called != known or not self.server.python:
            self._answer(
                400, {"errorMessage": f"Object {body['objectPath']} cannot be accessed remotely."}
            )
            return
        self.server.commands.append(command := body["parameters"]["PythonCommand"])
        error = ""
        with contextlib.redirect_stdout(printed := io.StringIO()):
            try:
                exec(command, {})
            except Exception:
                error = traceback.format_exc()
        log = [{"Type": "Info", "Output": line} for line in printed.getvalue().splitlines()]
        self._answer(
            200, {"ReturnValue": not error, "CommandResult": error or "None", "LogOutput": log}
        )

    def _answer(self, status, reply):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *_):
        pass
