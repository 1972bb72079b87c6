"""Put a source's verdicts into the wiki: as new skills, as revisions, or as further sources."""

import difflib
from dataclasses import dataclass

from ..backends.base import Backend
from ..backends.proof import record_proof
from ..wiki.manifest import Entry, Manifest, ResourceStatus
from ..wiki.schema import Meta, Origin, Run, Source
from ..wiki.skill import CODE, PROVEN, Skill, content_hash, modalities
from ..wiki.store import Wiki, mint_id
from .candidate import SUBMITTED, Verdict
from .twins import Twins


@dataclass(frozen=True)
class Outcome:
    status: ResourceStatus
    reason: str
    skill_id: str | None = None


class Admission:
    def __init__(
        self, wiki: Wiki, domain: str, backend: Backend | None, twins: Twins, distiller: str
    ) -> None:
        self._wiki, self._domain, self._backend = wiki, domain, backend
        self._twins, self._distiller = twins, distiller
        self._manifest = Manifest(wiki, domain)

    def admit(self, entry: Entry, verdicts: list[Verdict]) -> list[Outcome]:
        """Call it while writing to the wiki. `entry` is updated, but not stored."""
        outcomes = []
        for verdict in verdicts:
            outcomes.append(self._admit(entry.skills.get(verdict.candidate.part), verdict))
            if skill_id := outcomes[-1].skill_id:
                entry.skills[verdict.candidate.part] = skill_id
        return outcomes

    def _admit(self, earlier_id: str | None, verdict: Verdict) -> Outcome:
        candidate = verdict.candidate
        source = candidate.source
        if verdict.rejection:
            return Outcome("failed", f"Rejected by the gate of {verdict.rejection}")
        minted = mint_id(candidate.name, self._domain, source.identity, candidate.part)
        earlier = self._wiki.find(earlier_id or minted)
        if earlier_id and earlier is None:
            return Outcome("skipped", f"{earlier_id} was removed, and does not come back.")
        twin = self._twins.of(candidate)  # another writer may have added one since
        if (
            earlier
            and not earlier.comes_first_from(source)
            and (not twin or twin.path != earlier.path)
        ):
            self._set_sources(earlier, _others(earlier, source))
            earlier = None
        if twin and (not twin.comes_first_from(source) or (earlier and earlier.path != twin.path)):
            return self._join(twin, verdict)
        if verdict.twin and not twin:
            return Outcome(
                "failed", f"{verdict.twin.meta.skill_id} changed meanwhile. Run it again."
            )
        earlier = earlier or twin
        if earlier is None:
            return self._store(minted, verdict, [source], None)
        skill_id = earlier.meta.skill_id
        if earlier.touched:
            return Outcome("skipped", f"{skill_id} was edited, and is not overwritten.", skill_id)
        if verdict.problem and earlier.status in PROVEN:
            return Outcome("failed", f"{verdict.problem} The earlier version is kept.", skill_id)
        if twin is None:
            self._hand_over(earlier)
        sources = [source, *(_others(earlier, source) if twin else [])]
        return self._store(skill_id, verdict, sources, earlier.meta)

    def _join(self, twin: Skill, verdict: Verdict) -> Outcome:
        source, skill_id = verdict.candidate.source, twin.meta.skill_id
        sources = (
            twin.meta.sources if twin.comes_first_from(source) else [*_others(twin, source), source]
        )
        if twin.status == "failed" and verdict.proof and not twin.touched:
            return self._store(skill_id, verdict, sources, twin.meta)
        self._set_sources(twin, sources)
        return Outcome("duplicate", f"It is the same as {skill_id}.", skill_id)

    def _hand_over(self, skill: Skill) -> None:
        """Before a shared skill is revised, its other sources get the code that is still theirs."""
        if heirs := skill.meta.sources[1:]:
            old = skill.meta.skill_id
            new = mint_id(skill.meta.skill_name, old, heirs[0].identity, heirs[0].content_hash)
            self._wiki.write(
                skill.meta.model_copy(update={"skill_id": new, "sources": heirs}), skill.files
            )
            for entry in filter(None, (self._manifest.get(heir.identity) for heir in heirs)):
                entry.skills = {part: new if i == old else i for part, i in entry.skills.items()}
                self._manifest.put(entry)

    def _set_sources(self, skill: Skill, sources: list[Source]) -> None:
        self._wiki.update(skill, skill.meta.model_copy(update={"sources": sources}))

    def _store(
        self, skill_id: str, verdict: Verdict, sources: list[Source], earlier: Meta | None
    ) -> Outcome:
        candidate, proof = verdict.candidate, verdict.proof
        files = candidate.files() | (proof.pictures if proof else {})
        meta = Meta(
            skill_id=skill_id,
            skill_name=candidate.name,
            domain=self._domain,
            category_path=candidate.category_path,
            tags=candidate.tags,
            applicability=candidate.applicability,
            modalities_present=modalities(files),
            sources=sources,
            verification=earlier.verification if earlier else [],
            review=earlier.review if earlier else None,
        )
        if proof and self._backend:
            record_proof(meta, files[CODE], proof, self._backend)
        meta.origin = Origin(
            distiller=self._distiller,
            fingerprint=candidate.fingerprint(),
            content_hash=content_hash(meta, files),
        )
        self._wiki.write(meta, files)
        if verdict.problem:
            return Outcome("failed", verdict.problem, skill_id)
        return Outcome(
            "distilled",
            (proof.pending or _account(proof.run)) if proof else "It has no code.",
            skill_id,
        )


def _account(run: Run) -> str:
    sentences = [f"It {run.effect.summary}."] if run.effect else []
    if run.similarity is not None:
        sentences.append(f"Its similarity to the original is {run.similarity:.2f}.")
    if run.not_carried:
        sentences.append(f"Not carried over: {'; '.join(run.not_carried)}.")
    return " ".join(sentences)


def _others(skill: Skill, source: Source) -> list[Source]:
    return [other for other in skill.meta.sources if other.identity != source.identity]


def follow_renamed_parts(entry: Entry, verdicts: list[Verdict], distiller: str) -> None:
    """A skill keeps its id if its heading changes a little, or another distiller names it."""
    parts = [verdict.candidate.part for verdict in verdicts if not verdict.rejection]
    orphans = [
        part for part in entry.skills if part not in parts and not part.startswith(SUBMITTED)
    ]
    done = entry.finished
    redone = done and done.content_hash == entry.content_hash and done.distiller != distiller
    cutoff = 0 if redone or len(parts) == len(orphans) == 1 else 0.6
    for part in parts:
        if part not in entry.skills and (
            close := difflib.get_close_matches(part, orphans, 1, cutoff)
        ):
            orphans.remove(close[0])
            entry.skills[part] = entry.skills.pop(close[0])
