"""Distillers make candidates from evidence, and put them to the gates."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

from ...backends.engine import Engine
from ...runtime.cache import Cache
from ...runtime.errors import UsageError
from ...runtime.settings import Settings, load_settings
from ...wiki.schema import Source
from ..candidate import Candidate, Verdict
from ..connectors.base import Resource
from ..evidence.pieces import Evidence, Piece, most_informative

Number = TypeVar("Number", int, float)

_TYPES = {
    "script": "repository",
    "article": "article",
    "video": "video",
    "skill": "import",
    "finished": "artifact",
    "printed": "artifact",
}
_PICTURES_KEPT = 4


@dataclass(frozen=True)
class Job:
    resource: Resource
    evidence: Evidence
    cache: Cache
    engine: Engine
    examine: Callable[[Candidate], Verdict]

    def cite(self, pieces: list[Piece]) -> Source:
        """The resource, and where in it these pieces are."""
        resource = self.resource
        headings = [" > ".join(p.section) or "(opening)" for p in pieces if not p.lines]
        if resource.video:
            headings = [heading for piece in pieces for heading in piece.section]
        lines = [piece.lines for piece in pieces if piece.lines and not piece.seconds]
        return Source(
            type=resource.source_type or _TYPES[resource.kind],
            uri=resource.uri,
            identity=resource.identity,
            content_hash=resource.content_hash,
            licence=resource.licence,
            commit=resource.commit,
            sections=list(dict.fromkeys(headings)),
            lines=_joined(lines, 5),
            seconds=_seconds(pieces),
            frames=[piece.time for piece in self._pictured(pieces)] if resource.video else [],
            title=self.evidence.title or None,
            channel=resource.video and resource.video.channel,
        )

    def pictures(self, pieces: list[Piece]) -> dict[str, bytes]:
        return {
            f"source-{n}.jpg": self.cache.get(one.blob)
            for n, one in enumerate(self._pictured(pieces), 1)
        }

    def _pictured(self, pieces: list[Piece]) -> list[Piece]:
        """The first pictures among the pieces; of a video, the best frames from their time."""
        if self.resource.video:
            spans = _seconds(pieces)
            frames = [
                frame
                for frame in self.evidence.pictures()
                if any(start <= frame.time <= end + 2 for start, end in spans)
            ]
            pieces = most_informative(frames, _PICTURES_KEPT)
        return [*{piece.blob: piece for piece in pieces if piece.blob}.values()][:_PICTURES_KEPT]


def _seconds(pieces: list[Piece]) -> list[tuple[float, float]]:
    return _joined([piece.seconds for piece in pieces if piece.seconds], 20)


def _joined(spans: list[tuple[Number, Number]], gap: int) -> list[tuple[Number, Number]]:
    joined: list[tuple[Number, Number]] = []
    for first, last in sorted(spans):
        if joined and first <= joined[-1][1] + gap:
            first, last = joined[-1][0], max(last, joined.pop()[1])
        joined.append((first, last))
    return joined


@dataclass
class Yield:
    """What a resource gave. A `failure` may pass, so the resource is then tried again."""

    verdicts: list[Verdict] = field(default_factory=list)
    empty_because: str = ""
    failure: str | None = None
    missing: list[str] = field(default_factory=list)  # from its evidence


class Distiller(Protocol):
    name: str  # with its version or model: when it changes, finished sources are distilled again
    tokens: Counter[str]

    def distill(self, job: Job) -> Yield: ...


def choose_distiller(
    name: str | None, named: str | None, settings: Settings | None = None
) -> Distiller:
    """`model` if one is named, else `extract`."""
    settings = settings or load_settings()
    named = named or settings.model
    if name not in (None, "extract", "model"):
        raise UsageError(f"There is no distiller {name!r}.", "Choose extract or model.")
    if name == "extract" or not (name or named):
        from .extract import Extract

        return Extract()
    if not named:
        raise UsageError("No model is named.", "Pass --model, or set STILLROOM_MODEL.")
    from .model import ModelDistiller

    return ModelDistiller(named, settings)
