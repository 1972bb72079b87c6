"""Skills that are handed in by an agent or a person, and put to the same gates as any other."""

import dataclasses
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from ..backends.workspace.engines import Engines
from ..runtime.errors import SourceError, UsageError, first_problem
from ..runtime.files import decode, digest, path_text
from ..wiki.schema import Source
from ..wiki.skill import ASSETS, CODE, OVERVIEW, PREVIEW, RENDERS, Skill, read_files
from ..wiki.store import Wiki
from .admission import Outcome
from .candidate import SUBMITTED, Candidate, Verdict
from .connectors import connect
from .connectors.base import Context, Resource, Unread
from .distillers import Job
from .distillers.model.written import Written, to_candidate
from .evidence import gather
from .evidence.pieces import Evidence
from .gates import Gates
from .ledger import Ledger


class Handed(Written):
    """As a model writes it, but it need not say which pieces it rests on."""

    evidence: list[int] = Field(
        default=[], description="The numbers of the pieces that it rests on. By default, all."
    )


class _File(BaseModel):
    domain: str | None = None
    source: str | None = None
    skills: list[Handed] = Field(min_length=1)


@dataclass(frozen=True)
class Receipt:
    verdict: Verdict
    outcome: Outcome
    skill: Skill | None

    @property
    def render(self) -> bytes | None:
        proof = self.verdict.proof
        return (
            proof.pictures.get(PREVIEW) if proof else self.skill and self.skill.files.get(PREVIEW)
        )

    def report(self) -> dict[str, Any]:
        run = self.verdict.proof and self.verdict.proof.run
        return {
            "skill_name": self.verdict.candidate.name,
            "skill_id": self.outcome.skill_id,
            "status": self.outcome.status,
            "reason": self.outcome.reason,
            "gates": {gate: why or "passed" for gate, why in self.verdict.gates.items()},
            "notes": run.notes if run else [],
        }


def job_for(source: str | None, domain: str, wiki: Wiki, engines: Engines) -> tuple[Job, Ledger]:
    """The evidence of one resource, and the gates that skills from it will face."""
    context, engine = Context.of(domain), engines.get(domain)
    engine.require_sandbox()
    ledger = Ledger(wiki, domain, engine.backend, context.cache, "submitted")
    resource, evidence = Resource("skill", "authored", "authored", "", {"": ""}), Evidence()
    if source:
        found = list(connect(source, context))
        if len(found) > 1:
            named = ", ".join(one.uri for one in found[:40])
            raise UsageError(
                f"{source} holds {len(found)} resources.", f"Name one of them: {named}."
            )
        if isinstance(found[0], Unread):
            raise SourceError(f"{found[0].uri}: {found[0].reason}")
        resource = ledger.settle(found[0])
        evidence = gather(resource, context, lambda: engine)
    return Job(
        resource, evidence, context.cache, engine, Gates(ledger.twins, engine).examine
    ), ledger


def submit(
    skills: Sequence[Handed], source: str | None, domain: str, wiki: Wiki, engines: Engines
) -> list[Receipt]:
    """Without a source they are `authored`. The same name again revises a skill."""
    job, ledger = job_for(source, domain, wiki, engines)
    return [_hand_in(_candidate(one, one.evidence, job), job, ledger, wiki) for one in skills]


def submit_file(
    path: Path, source: str | None, domain: str | None, wiki: Wiki, engines: Engines
) -> list[Receipt]:
    """The distiller's JSON, or a skill's folder. A verdict that comes with it is discarded."""
    record = path / "meta.json" if path.is_dir() else path
    name = path_text(record)
    try:
        found = json.loads(decode(record.read_bytes(), name))
        files = read_files(path) if path.is_dir() else {}
        if path.is_dir():
            texts = {
                key: decode(files[file], file) if file in files else None
                for key, file in (("overview", OVERVIEW), ("code", CODE))
            }
            found = {**found, **texts}
        found = {"skills": found} if isinstance(found, list) else found
        handed = _File.model_validate(found if "skills" in found else {**found, "skills": [found]})
    except ValidationError as error:
        raise UsageError(f"{name} is not valid: {first_problem(error)}") from None
    except (OSError, ValueError, TypeError) as error:
        raise UsageError(f"{name} cannot be read: {error}.") from None
    if not (domain := domain or handed.domain):
        raise UsageError(f"{name} names no domain.", "Pass --domain.")
    if not path.is_dir():
        return submit(handed.skills, source or handed.source, domain, wiki, engines)
    job, ledger = job_for(source, domain, wiki, engines)
    candidate = _candidate(handed.skills[0], [], job)
    for file, data in files.items():
        if file.startswith(ASSETS):
            candidate.assets[file.removeprefix(ASSETS)] = data
        elif file.startswith("visual/") and file not in RENDERS:
            candidate.pictures[file.removeprefix("visual/")] = data
    credits = [one for one in found.get("sources", []) if isinstance(one, dict) and one.get("uri")]
    return [_hand_in(candidate, job, ledger, wiki, credits[0] if credits else None)]


def _candidate(handed: Handed, cited: list[int], job: Job) -> Candidate:
    """With nothing cited, it rests on every piece."""
    numbers = cited or list(range(1, len(job.evidence.pieces) + 1))
    return to_candidate(handed.model_copy(update={"evidence": numbers}), job)


def _hand_in(
    candidate: Candidate, job: Job, ledger: Ledger, wiki: Wiki, credit: dict[str, Any] | None = None
) -> Receipt:
    candidate.part = SUBMITTED + candidate.name.casefold()
    resource = job.resource
    if resource.kind == "skill":  # it is its own source, unless it credits another
        told = {
            key: str(credit[key])
            for key in ("type", "uri", "licence")
            if credit and credit.get(key)
        }
        resource = dataclasses.replace(resource, identity=f"authored:{candidate.name.casefold()}")
        own = {
            "type": "authored",
            "uri": resource.identity,
            "identity": resource.identity,
            "sections": ["(whole)"],
        }
        candidate.source = Source.model_validate(
            own | told | {"content_hash": digest(candidate.fingerprint())}
        )
    verdict = job.examine(candidate)
    (outcome,) = ledger.add(resource, [verdict])
    return Receipt(verdict, outcome, wiki.find(outcome.skill_id) if outcome.skill_id else None)
