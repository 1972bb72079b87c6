"""A skill on its way to the wiki, and what the gates said of it."""

import ast
from dataclasses import dataclass, field

from ..backends.proof import Proof
from ..backends.pysource.script import is_docstring
from ..runtime.errors import ContractError
from ..runtime.files import digest
from ..wiki.contract import parse
from ..wiki.schema import Source
from ..wiki.skill import ASSETS, CODE, OVERVIEW, Skill, hash_files

SUBMITTED = (
    "submitted:"  # begins the part of a skill that was handed in, which no distiller revises
)


@dataclass
class Candidate:
    part: str  # which of its source's skills it is; stays the same when the source is revised
    name: str
    category_path: list[str]
    tags: list[str]
    applicability: str
    overview: str
    source: Source
    code: str | None = None
    assets: dict[str, bytes] = field(default_factory=dict)  # by file name
    pictures: dict[str, bytes] = field(default_factory=dict)
    attachments: dict[str, bytes] = field(default_factory=dict)  # to read, never to run
    repairs: list[str] = field(default_factory=list)
    original: bytes = b""  # a picture of the finished work that the code rebuilds
    not_carried: list[str] = field(default_factory=list)

    def files(self) -> dict[str, bytes]:
        return {
            OVERVIEW: self.overview.strip().encode() + b"\n",
            **({} if self.code is None else {CODE: self.code.encode()}),
            **{ASSETS + name: data for name, data in self.assets.items()},
            **{f"text/files/{name}": data for name, data in self.attachments.items()},
            **{f"visual/{name}": data for name, data in self.pictures.items()},
        }

    def fingerprint(self) -> str:
        """The same for code that differs only in layout, comments and docstrings."""
        if self.code is None:
            return digest(
                " ".join(self.overview.split()), hash_files(self.pictures | self.attachments)
            )
        try:
            tree = parse(self.code)
        except ContractError:
            return digest(self.code)
        for node in ast.walk(tree):
            if isinstance(body := getattr(node, "body", None), list):
                body[:] = [statement for statement in body if not is_docstring(statement)]
        return digest(ast.dump(tree), hash_files(self.assets))


@dataclass
class Verdict:
    """`gates` holds each gate that was reached, with the reason if it was not passed."""

    candidate: Candidate
    gates: dict[str, str | None] = field(default_factory=dict)
    twin: Skill | None = None
    proof: Proof | None = None

    @property
    def rejection(self) -> str | None:
        """Why it cannot be stored at all. A repeat is merged, and code that fails is kept."""
        kept = ("deduplication", "executability")
        return next((f"{g}: {why}" for g, why in self.gates.items() if why and g not in kept), None)

    @property
    def problem(self) -> str | None:
        return self.rejection or self.gates.get("executability")
