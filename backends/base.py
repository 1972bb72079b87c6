"""The interface that a domain implements, and registers under `stillroom.backends`."""

import ast
import inspect
import tomllib
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel

from ..runtime.errors import NotApplicableError
from ..runtime.sandbox.program import Program
from ..runtime.sandbox.tools import Finder
from ..runtime.sandbox.worker import Failure
from ..runtime.settings import Settings
from ..wiki.schema import Requirements
from ..wiki.skill import Files
from .domain import Domain
from .pysource.script import Script

if TYPE_CHECKING:
    from .engine import Engine
    from .live import Driver

SHARED = Path(__file__).resolve().with_name("worker")  # modules for every built-in worker

# The documents that skills are tried on: nothing, one test subject, or a user's work in progress.
Stage = Literal["empty", "subject", "populated"]


class Item(BaseModel):
    """One thing in a document. `label` is a countable noun, such as "area light"."""

    label: str
    digest: str
    countable: bool = True  # false for settings, which are changed and never added
    content: bool = False  # the user's own work, as opposed to the set-up around it
    inner: bool = False  # part of another item, so not worth naming by itself


class Observation(BaseModel):
    """A document as a worker saw it."""

    items: dict[str, Item]
    visible: bool  # it holds something that a render would show
    flaws: list[str] = []  # reasons why it cannot be relied on
    notes: list[str] = []
    unrun: str | None = None  # why the code was only checked, so that there is nothing to see
    details: dict[str, object] = {}  # for the domain's own use


@dataclass(frozen=True)
class Attempt:
    """One application of a skill to a stage."""

    stage: Stage
    failure: Failure | None = None
    seen: Observation | None = None
    document: bytes = b""


@dataclass(frozen=True)
class Photographs:
    """`problem` is set if the render does not show the skill's effect."""

    files: dict[str, bytes] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    problem: str | None = None
    portrait: bytes = b""  # to compare with the `picture` of the part that the skill rebuilds


class Finding(BaseModel):
    """A fault that a program can see in a document."""

    kind: str
    where: str
    message: str


class Rendering(BaseModel):
    pictures: dict[str, bytes]  # by file name
    sounds: dict[str, bytes] = {}
    findings: list[Finding]
    notes: list[str] = []  # what the pictures cannot show


class Part(BaseModel):
    """Something in a finished file, such as a slide, and the code that makes it again."""

    key: str  # stays the same when the file is revised
    title: str
    words: str = ""  # a sample of its text
    code: str
    assets: dict[str, bytes] = {}
    not_carried: list[str] = []
    picture: bytes = b""  # of the original


class Backend(ABC):
    """A domain. `domain.toml`, `guidance.md` and `standalone.py` lie beside its subclass's module."""

    renderers: tuple[Finder, ...] = ()  # the programs that draw its documents, if others do
    advice = ""  # what `doctor` adds

    @cached_property
    def folder(self) -> Path:
        return Path(inspect.getfile(type(self))).resolve().parent

    @cached_property
    def domain(self) -> Domain:
        return Domain.model_validate(
            tomllib.loads((self.folder / "domain.toml").read_text("utf-8"))
        )

    @cached_property
    def guidance(self) -> str:
        return (self.folder / "guidance.md").read_text("utf-8")

    @cached_property
    def briefs(self) -> list[str]:
        """Tasks for experiments, one to a line of `briefs.txt`, if it has that file."""
        file = self.folder / "briefs.txt"
        return file.read_text("utf-8").splitlines() if file.exists() else []

    @cached_property
    def standalone(self) -> str:
        """The application's part of a rebuild script."""
        return (self.folder / "standalone.py").read_text("utf-8").partition('"""\n\n')[2]

    def is_live(self, settings: Settings) -> bool:
        """Whether its skills run in an application outside the sandbox, as the user has allowed."""
        return False

    def driver(self, settings: Settings) -> "Driver | None":
        """What answers jobs in place of a worker, if the domain has none."""
        return None

    def link(self, settings: Settings) -> "Driver | None":
        """The connection to an application that the user has open, if the domain has one."""
        return None

    def install_link(self) -> str:
        """Prepare the user's application for `link`, and say what was done or is left to do."""
        raise NotApplicableError(f"{self.domain.title} has no link to a running application.")

    def program(self) -> Program:
        """How to start a worker. Raises `UnavailableError` if the application is missing."""
        raise NotApplicableError(f"{self.domain.title} has no worker.")

    @abstractmethod
    def photograph(self, engine: "Engine", attempt: Attempt, *, preview: bool) -> Photographs:
        """Check that a render shows the attempt's effect and, with `preview`, make its pictures.

        It may raise `RenderError`.
        """

    @abstractmethod
    def render(
        self, engine: "Engine", document: bytes, *, frame: int | None, overview: bool
    ) -> Rendering:
        """Show a document as its user would get it, and inspect it."""

    def read(self, engine: "Engine", name: str, files: Files) -> list[Part]:
        """The parts of the finished file `name`, which may refer to the other `files`."""
        return []

    def assemble(self, listings: Mapping[str, str]) -> tuple[str, bytes] | None:
        """A finished file and its name, from code by language that is not Python."""
        return None

    def requirements(self, tree: ast.Module) -> Requirements:
        """What the code needs beyond the packages that it imports."""
        return Requirements()

    def explain(self, failure: Failure, needs: Requirements) -> str | None:
        """The cause of a failure, where the application's own message hides it."""
        return None

    def real_names(self, engine: "Engine") -> set[str]:
        """Every name in the application's API, by which code that is read from a screen is checked."""
        return set()

    def strip(self, script: Script) -> None:
        """For `extract`: take wipes, saves and renders out of a script."""
        return

    def adapt(self, script: Script) -> None:
        """For `extract`: fit a newly wrapped `apply` to a document that is not its own."""
        return

    def adapt_import(self, script: Script, entry: str) -> None:
        """For `import`: fit a Resource2Skill script, whose function `entry` a new `apply` calls."""
        return

    def mend(self, script: Script, attempt: Attempt) -> None:
        """For `extract`: make one repair that the attempt calls for, if one is known."""
        return
