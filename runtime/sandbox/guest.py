"""The program inside the sandbox: load an application once, then fork for every job.

It runs in the application's interpreter, so it imports only the standard library. Its arguments
are the control socket, the worker package, the read-only inputs and the writable folder. A worker
package defines `start() -> dict`, called once, and `handle(job) -> dict`, called in the fork.
"""

import ast
import ctypes
import functools
import importlib
import json
import os
import resource
import select
import signal
import socket
import sys
import traceback
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

SKILL_FILE = "skill.py"
_PR_SET_DUMPABLE = 4
_PR_SET_CHILD_SUBREAPER = 36


class Job:
    """One request, with the folder that it reads and the folder that it writes."""

    def __init__(self, inputs: Path, folder: Path) -> None:
        self.inputs = inputs
        self.folder = folder
        self.request: dict[str, Any] = json.loads((inputs / "request.json").read_bytes())

    @property
    def creates(self) -> bool:
        """Whether the skill makes a whole file, and so takes a path for its document."""
        functions = {node.name for node in self._tree.body if isinstance(node, ast.FunctionDef)}
        return "create" in functions and "apply" not in functions and not self.request.get("script")

    @functools.cached_property
    def _tree(self) -> ast.Module:
        return ast.parse((self.inputs / "code" / SKILL_FILE).read_bytes(), SKILL_FILE)

    def apply(self, document: object) -> object:
        """Load the job's skill afresh, and apply it to `document`.

        If the request has `script`, the code may be a plain script, which gets it under that name.
        """
        code, tree = self.inputs / "code", self._tree
        module = sys.modules["skill"] = ModuleType("skill")
        module.__file__ = str(code / SKILL_FILE)
        if name := self.request.get("script"):
            vars(module).update({name: document, "__name__": "__main__"})
        exec(compile(tree, SKILL_FILE, "exec"), vars(module))
        calls = {
            getattr(node.func, "id", "") for node in ast.walk(tree) if isinstance(node, ast.Call)
        }
        if name and ("apply" in calls or not hasattr(module, "apply")):
            return None
        entry = module.create if self.creates else module.apply
        arguments = dict(self.request.get("arguments", {}))
        for name, default in (entry.__kwdefaults__ or {}).items():
            if isinstance(default, Path) or name in self.request.get("paths", ()):
                arguments[name] = code / arguments.get(name, default)
            elif isinstance(default, tuple) and isinstance(arguments.get(name), list):
                arguments[name] = tuple(arguments[name])
        returned = entry(document, **arguments)
        if returned is not None and not isinstance(returned, dict):
            raise TypeError(f"apply must return None or a JSON object, not {returned!r:.200}")
        return json.loads(json.dumps(returned))


def _answer(worker: ModuleType, job: Job) -> bool:
    """Returns whether the job succeeded."""
    try:
        reply, succeeded = json.dumps({"value": worker.handle(job)}), True
    except BaseException as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == SKILL_FILE]
        if isinstance(error, SyntaxError) and error.filename == SKILL_FILE:
            lines.append(error.lineno)
        message = f"{type(error).__name__}: {error}".strip()[:2000]
        reply = json.dumps({"failure": {"message": message, "lines": lines[-20:]}})
        succeeded = False
    (job.folder / "reply.json").write_text(reply, encoding="ascii")
    return succeeded


def _run(worker: ModuleType, inputs: Path, folder: Path) -> NoReturn:
    try:
        os.chdir(folder)
        log = os.open("output.log", os.O_WRONLY | os.O_CREAT | os.O_APPEND)
        os.dup2(log, 1)
        os.dup2(log, 2)
        job = Job(inputs, folder)
        for name, ceiling in job.request["rlimits"].items():
            kind = getattr(resource, name)
            _, hard = resource.getrlimit(kind)
            allowed = ceiling if hard == resource.RLIM_INFINITY else min(ceiling, hard)
            resource.setrlimit(kind, (allowed, allowed))
        _answer(worker, job)
        sys.stdout.flush()
    finally:
        os._exit(0)


def _shared_state() -> object:
    """What a process of the same user could change here, and the next fork would inherit."""
    limits = [getattr(resource, name) for name in dir(resource) if name.startswith("RLIMIT_")]
    state: list[object] = [resource.getrlimit(kind) for kind in limits]
    state.append(os.getpriority(os.PRIO_PROCESS, 0))
    if sys.platform == "linux":
        state += [os.sched_getaffinity(0), os.sched_getscheduler(0)]
        if os.getpid() == 1:
            state += [path.read_bytes() for path in sorted(Path("/proc/sysvipc").glob("*"))]
    return state


def _has_children() -> bool:
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        return False
    return True


def _wait(child: int, control: socket.socket) -> int:
    while True:
        ended, status = os.waitpid(child, os.WNOHANG)
        if ended:
            return os.waitstatus_to_exitcode(status)
        if select.select([control], [], [], 0.002)[0]:  # only a host that died speaks out of turn
            os.killpg(0, signal.SIGKILL)
            os._exit(1)


def _load(package: Path) -> ModuleType:
    """Its two parent folders stand as empty packages, so it can share modules with its siblings."""
    for name, folder in (("_outer", package.parents[1]), ("_outer.inner", package.parent)):
        sys.modules[name] = ModuleType(name)
        sys.modules[name].__path__ = [str(folder)]
    return importlib.import_module(f"_outer.inner.{package.name}")


def _reside(worker: ModuleType, control: socket.socket, inputs: Path, folder: Path) -> NoReturn:
    """Do every job in this process. After a failure, its application is not trusted again."""
    while control.recv(1):
        sound = _answer(worker, Job(inputs, folder))
        control.sendall(json.dumps({"status": 0, "reusable": sound}).encode() + b"\n")
    os.killpg(0, signal.SIGKILL)
    os._exit(0)


def serve(control: socket.socket, package: Path, inputs: Path, folder: Path) -> NoReturn:
    sys.dont_write_bytecode = True
    if sys.platform == "linux":
        libc = ctypes.CDLL(None)
        libc.prctl(_PR_SET_DUMPABLE, 0, 0, 0, 0)  # no ptrace, and no way in through /proc
        libc.prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    worker = _load(package)
    greeting = json.dumps(worker.start()).encode() + b"\n"
    if os.environ.get("STILLROOM_RESIDENT"):
        control.sendall(greeting)
        _reside(worker, control, inputs, folder)
    # Process 1 receives only the signals that it has a handler for.
    for number in signal.valid_signals() - {signal.SIGKILL, signal.SIGSTOP, signal.SIGXFSZ}:
        signal.signal(number, signal.SIG_DFL)
    pristine = _shared_state()
    control.sendall(greeting)
    while control.recv(1):
        sys.stdout.flush()
        child = os.fork()
        if child == 0:
            control.close()
            _run(worker, inputs, folder)
        status = _wait(child, control)
        reusable = not _has_children() and _shared_state() == pristine
        control.sendall(json.dumps({"status": status, "reusable": reusable}).encode() + b"\n")
    os._exit(0)


if __name__ == "__main__":
    serve(socket.socket(fileno=int(sys.argv[-4])), *map(Path, sys.argv[-3:]))
