"""Decks, workbooks and texts as PDF, by a LibreOffice that stays running."""

import shutil
from pathlib import Path
from typing import Any, Literal

from ...runtime.errors import UnavailableError
from ...runtime.sandbox.program import GUEST, Program
from ...runtime.sandbox.tools import Tools
from ...runtime.sandbox.worker import Result
from ...runtime.settings import load_settings

Kind = Literal["pptx", "xlsx", "docx", "svg"]

_REMEDY = (
    "Run `sudo apt-get install libreoffice-impress libreoffice-calc libreoffice-writer python3-uno`, "
    "or set STILLROOM_LIBREOFFICE to its `soffice`."
)
_DEBIAN = ("/etc/libreoffice", "/var/lib/libreoffice", "/var/spool/libreoffice")


def find_libreoffice() -> Program:
    named = load_settings().libreoffice
    found = shutil.which(named or "soffice")
    if found is None:
        wrong = named and f"STILLROOM_LIBREOFFICE is {named!r}, which is not a program."
        raise UnavailableError(wrong or "LibreOffice is not installed.", _REMEDY)
    soffice = Path(found).resolve()
    # Its makers' builds bring a Python of their own. A distribution's build uses the system's.
    own = soffice.with_name("python")
    return Program(
        command=(str(own) if own.exists() else "/usr/bin/python3", "-s", str(GUEST)),
        worker=Path(__file__).resolve().with_name("worker"),
        readable=(soffice.parents[1], *map(Path, _DEBIAN)),
        environment={"SOFFICE": f"{soffice}.bin"},  # its launcher needs a writable /tmp
        resident=True,
    ).with_fonts()


def convert(tools: Tools, document: bytes, kind: Kind, **options: Any) -> Result:
    """One PDF or, of a workbook, one for each sheet. Macros and links are never run or followed."""
    request = {"kind": kind, **options}
    return tools.render(find_libreoffice, request, {f"document.{kind}": document}, "*.pdf")
