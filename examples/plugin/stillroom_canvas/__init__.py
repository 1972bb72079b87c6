"""The side of the domain that runs in Stillroom's own process."""

from stillroom.backends.base import Backend, Finding, Photographs, Rendering
from stillroom.runtime.sandbox.program import python_program


class Canvas(Backend):
    def program(self):
        return python_program(self.folder / "worker").seeing(self.folder / "standalone.py")

    def photograph(self, engine, attempt, *, preview):
        picture = _drawn(engine, attempt.document)
        if picture == _drawn(engine, engine.untouched(attempt.stage, reopened=True).document):
            return Photographs(problem="the render does not show it.")
        return Photographs({"visual/preview.png": picture} if preview else {})

    def render(self, engine, document, *, frame, overview):
        blank = Finding(kind="blank", where="the canvas", message="Nothing is drawn on it.")
        findings = [] if engine.reopen(document).seen.visible else [blank]
        return Rendering(pictures={"canvas.png": _drawn(engine, document)}, findings=findings)


def _drawn(engine, document):
    """A skill wrote the document, so only a new process in the sandbox may open it."""
    return engine.ask({"op": "draw", "save": "out.png"}, document, ["out.png"]).files["out.png"]
