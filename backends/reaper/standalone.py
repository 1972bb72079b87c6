"""REAPER's part of a rebuild script, which is run as a ReaScript. This file is read as text."""

import contextlib
import os
import sys
from typing import Any

import reaper_python as reaper  # in REAPER: Actions > Show action list > Load ReaScript

globals().setdefault("__file__", os.path.join(sys.path[0], "rebuild.py"))  # REAPER sets neither
sys.argv = getattr(sys, "argv", None) or [""]
started = []


def load(file: Any) -> Any:
    """It works in a new project tab, which stays open from step to step."""
    if not started:
        reaper.RPR_Main_OnCommand(41929, 0)
        if file:
            reaper.RPR_Main_openProject(f"noprompt:{file}")
    started.append(file)
    return 0


def applying(project: Any, parameters: dict[str, Any]) -> contextlib.AbstractContextManager[None]:
    return contextlib.nullcontext()


def save(project: Any, file: Any) -> None:
    return


def deliver(file: Any, result: Any) -> None:
    reaper.RPR_Main_SaveProjectEx(0, str(result), 0)
