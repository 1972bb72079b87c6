"""Applications that run outside the sandbox, and are reached over a connection."""

import base64
from collections.abc import Mapping
from typing import Any, Protocol

from ..runtime.sandbox.worker import Failure, Result
from ..wiki.skill import Files

PICTURE = "picture.png"


class Driver(Protocol):
    """Answers jobs in place of a worker. Both methods raise `UnavailableError` if nothing answers.

    A link answers `begin`, `observe`, `describe`, `step`, `undo`, `picture` and `export`. A step that
    fails must leave the document as it was.
    """

    def about(self) -> dict[str, Any]: ...

    def run(self, request: Mapping[str, Any], inputs: Files) -> Result: ...


def packed(request: Mapping[str, Any], inputs: Files) -> dict[str, Any]:
    """The arguments of `job.received`."""
    return {
        "request": dict(request),
        "files": {n: base64.b64encode(d).decode() for n, d in inputs.items()},
    }


def unpacked(reply: Mapping[str, Any]) -> Result:
    return Result(
        value=reply.get("value", {}),
        failure=Failure.model_validate(reply["failure"]) if "failure" in reply else None,
        files={name: base64.b64decode(data) for name, data in reply.get("files", {}).items()},
        output=reply.get("output", "")[-4000:],
    )
