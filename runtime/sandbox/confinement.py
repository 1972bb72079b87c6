"""The sandbox interface, and the choice among its implementations."""

import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from ..errors import UnavailableError

_WAY_ROUND = "To run code that you trust without one, pass --no-sandbox."

# What a dynamically linked program needs. The rest of /etc can hold secrets.
_SYSTEM = (
    *("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64"),
    *("/etc/ld.so.cache", "/etc/alternatives", "/etc/fonts", "/sys/devices/system/cpu"),
)


class Sandbox(Protocol):
    """Confines a command. Limits and the environment are the worker's job, for every sandbox."""

    name: str

    def wrap(self, command: Sequence[str], readable: Sequence[Path], writable: Path) -> list[str]:
        """A command that runs `command` with no network, and with only those paths in view."""
        ...


class Unconfined:
    """The user's explicit choice of no sandbox."""

    name = "none"

    def wrap(self, command: Sequence[str], readable: Sequence[Path], writable: Path) -> list[str]:
        return list(command)


class Bubblewrap:
    """Linux namespaces. The command is process 1, so its children can neither kill nor outlive it."""

    name = "bubblewrap"

    def __init__(self) -> None:
        program = shutil.which("bwrap")
        if program is None:
            raise UnavailableError(
                "There is no sandbox to run code in: bubblewrap is not installed.",
                f"Install it with `sudo apt-get install bubblewrap`. {_WAY_ROUND}",
            )
        self._base = [program, "--unshare-all", "--unshare-user", "--cap-drop", "ALL"]
        self._base += ["--die-with-parent", "--new-session", "--as-pid-1"]
        self._base += ["--proc", "/proc", "--dev", "/dev"]
        for path in _SYSTEM:
            self._base += ["--ro-bind-try", path, path]
        trial = subprocess.run([*self._base, "/bin/true"], capture_output=True, check=False)
        if trial.returncode:
            said = trial.stderr.decode(errors="replace").strip()
            raise UnavailableError(
                f"There is no sandbox to run code in: bubblewrap cannot start ({said}).",
                "Allow unprivileged user namespaces, which most containers forbid and Ubuntu 24.04 "
                f"restricts (docs/security.md says how). {_WAY_ROUND}",
            )

    def wrap(self, command: Sequence[str], readable: Sequence[Path], writable: Path) -> list[str]:
        arguments = list(self._base)
        for path in readable:
            arguments += ["--ro-bind-try", str(path), str(path)]
        arguments += ["--bind", str(writable), str(writable), "--chdir", str(writable)]
        for mount in ("/dev", "/proc", "/"):
            arguments += ["--remount-ro", mount]
        return [*arguments, "--", *command]


def open_sandbox(*, confine: bool = True) -> Sandbox:
    """The sandbox of this machine. Raises `UnavailableError`, with the remedy, if it has none."""
    return Bubblewrap() if confine else Unconfined()
