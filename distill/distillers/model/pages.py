"""Evidence as numbered pieces, in pages that fit a budget."""

import itertools
from dataclasses import dataclass, field
from pathlib import Path

from ....runtime.templates import fill
from ...connectors.base import kind_of
from ...evidence.pieces import Piece
from .. import Job

_BYTES_PER_TOKEN = 3  # errs on the safe side for code and for most scripts
_TOKENS_PER_PICTURE = 800


@dataclass
class Page:
    parts: list[str | bytes] = field(default_factory=list)
    tokens: int = 0
    pictures: int = 0


def paginate(job: Job, budget: int, max_pictures: int) -> list[Page]:
    """A section stays on one page if it fits. Pictures beyond a page's share are left out."""
    numbered = list(enumerate(job.evidence.pieces, 1))
    pages = [Page()]
    for _, group in itertools.groupby(numbered, key=lambda pair: pair[1].section):
        section = [(piece, text) for n, piece in group for text in _texts(n, piece, budget)]
        if pages[-1].parts and pages[-1].tokens + sum(_tokens(t) for _, t in section) > budget:
            pages.append(Page())
        for piece, text in section:
            cost = _tokens(text) + _TOKENS_PER_PICTURE * bool(piece.blob)
            if piece.blob and (pages[-1].pictures >= max_pictures or cost > budget):
                continue
            if pages[-1].tokens + cost > budget:
                pages.append(Page())
            pages[-1].parts += [text, job.cache.get(piece.blob)] if piece.blob else [text]
            pages[-1].tokens += cost
            pages[-1].pictures += bool(piece.blob)
    pages = [page for page in pages if page.parts]
    for number, page in enumerate(pages, 1):
        values = {"job": job, "number": number, "count": len(pages), "files": data_files(job)}
        page.parts.insert(0, fill(Path(__file__).with_name("page.jinja"), **values))
    return pages


def data_files(job: Job) -> dict[str, str]:
    """The files that a skill may carry, by the names that it uses for them."""
    files = job.resource.files.items()
    return {Path(name).name: blob for name, blob in files if not kind_of(name)}


def _tokens(text: str) -> int:
    return len(text.encode()) // _BYTES_PER_TOKEN + 1


def _texts(number: int, piece: Piece, budget: int) -> list[str]:
    """A piece under its label, cut between lines if it is too long for a page."""
    label = [f"[{number}]", piece.language, piece.kind, " > ".join(piece.section)[-120:]]
    label += ["(typed at a console)"] * piece.console
    room = budget * _BYTES_PER_TOKEN - 600
    lines = piece.text.splitlines(keepends=True)
    step = room // 4  # a character takes at most 4 bytes
    chunks = [""]
    for run in (line[at : at + step] for line in lines for at in range(0, len(line), step)):
        if len((chunks[-1] + run).encode()) > room:
            chunks.append("")
        chunks[-1] += run
    return [f"{' '.join(filter(None, label))}\n{chunk}" for chunk in chunks]
