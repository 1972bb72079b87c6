"""Find a Blender to run: the one that is named, else the `bpy` wheel, else one on the PATH."""

import importlib.util
import os
import shutil
from pathlib import Path

from ...runtime.errors import UnavailableError
from ...runtime.sandbox.program import GUEST, Program, python_program

_WORKER = Path(__file__).resolve().with_name("worker")
_REMEDY = (
    'On Python 3.11, run `make setup` or `pip install ".[blender]"` in the Stillroom folder; '
    "or set STILLROOM_BLENDER to Blender 4.2 or later."
)


def find_blender() -> Program:
    named = os.environ.get("STILLROOM_BLENDER")
    if not named and importlib.util.find_spec("bpy"):
        return python_program(_WORKER)
    found = shutil.which(named or "blender")
    if found is None:
        missing = f"STILLROOM_BLENDER is {named!r}, which is not a program." if named else ""
        raise UnavailableError(missing or "Blender is not installed.", _REMEDY)
    executable = Path(found).resolve()
    # A downloaded Blender may lie in the user's home, so only its own folders are put in view.
    beside = [executable.parent / "lib", *executable.parent.glob("[0-9].[0-9]*/")]
    options = ("--background", "--factory-startup", "-noaudio", "--python-exit-code", "1")
    return Program(
        command=(str(executable), *options, "--python", str(GUEST), "--"),
        worker=_WORKER,
        readable=(executable, *beside),
    )
