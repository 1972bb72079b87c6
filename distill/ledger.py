"""Keep a wiki's account of its sources: what is finished, and what each one gave."""

from dataclasses import dataclass, field

from ..backends.base import Backend
from ..runtime.cache import Cache
from ..runtime.errors import StoreError
from ..wiki.manifest import Entry, Finished, Manifest, ResourceStatus
from ..wiki.store import Wiki
from .admission import Admission, Outcome, follow_renamed_parts
from .candidate import Verdict
from .connectors.base import Resource
from .distillers import Yield
from .identity import Identities, entry_for
from .twins import Twins

_RANK: tuple[ResourceStatus, ...] = ("distilled", "duplicate", "failed", "skipped")


@dataclass(frozen=True)
class ResourceReport:
    source: str
    status: ResourceStatus
    reason: str
    skills: list[str] = field(default_factory=list)


class Ledger:
    """`backend` is None for a domain of references, in which nothing runs."""

    def __init__(
        self, wiki: Wiki, domain: str, backend: Backend | None, cache: Cache, distiller: str
    ) -> None:
        self.twins = Twins(wiki, domain)
        self._wiki, self._distiller = wiki, distiller
        self._manifest = Manifest(wiki, domain)
        self._admission = Admission(wiki, domain, backend, self.twins, distiller)
        self.settle = Identities(self._manifest, cache).settle

    def already_done(self, resource: Resource) -> ResourceReport | None:
        entry = self._manifest.get(resource.identity)
        done = entry and entry.finished
        if not (entry and done) or done.content_hash != resource.content_hash:
            return None
        outdone = self._distiller.startswith("extract") and not done.distiller.startswith("extract")
        if done.distiller != self._distiller and not (outdone and done.status == "distilled"):
            return None
        if entry.uri != resource.uri:
            self._note_move(entry, resource)
        try:
            skills = list(filter(None, map(self._wiki.find, dict.fromkeys(entry.skills.values()))))
        except StoreError as error:
            return ResourceReport(resource.uri, "failed", str(error))
        ids = [skill.meta.skill_id for skill in skills]
        mended = bool(entry.skills) and all(skill.status != "failed" for skill in skills)
        if done.status == "failed" and not mended:
            return ResourceReport(resource.uri, "failed", f"{done.reason} (Not tried again.)", ids)
        reason = "It is unchanged since it was distilled." if entry.skills else done.reason
        return ResourceReport(resource.uri, "skipped", reason, ids)

    def _note_move(self, entry: Entry, resource: Resource) -> None:
        with self._wiki.writing():
            self._manifest.put(entry_for(resource, entry))
            for skill in filter(None, map(self._wiki.find, entry.skills.values())):
                for source in skill.meta.sources:
                    if source.identity == resource.identity:
                        source.uri, source.commit = resource.uri, resource.commit
                self._wiki.update(skill, skill.meta)

    def add(self, resource: Resource, verdicts: list[Verdict]) -> list[Outcome]:
        """Admit some skills of a source, without calling it finished."""
        with self._wiki.writing():
            entry = entry_for(resource, self._manifest.get(resource.identity))
            outcomes = self._admission.admit(entry, verdicts)
            self._manifest.put(entry)
        return outcomes

    def finish(self, resource: Resource, result: Yield) -> ResourceReport:
        with self._wiki.writing():
            entry = entry_for(resource, self._manifest.get(resource.identity))
            follow_renamed_parts(entry, result.verdicts, self._distiller)
            try:
                outcomes = self._admission.admit(entry, result.verdicts)
            except StoreError as error:
                outcomes, result = [], Yield(failure=str(error))
            names = [verdict.candidate.name for verdict in result.verdicts]
            report = _report(resource, outcomes, names, result)
            if not result.failure:  # a model that was out of reach is asked again next time
                entry.finished = Finished(
                    content_hash=resource.content_hash,
                    distiller=self._distiller,
                    status=report.status,
                    reason=report.reason,
                )
            self._manifest.put(entry)
        return report


def _report(
    resource: Resource, outcomes: list[Outcome], names: list[str], result: Yield
) -> ResourceReport:
    reasons = [
        f"{name}: {outcome.reason}" if len(outcomes) > 1 else outcome.reason
        for name, outcome in zip(names, outcomes, strict=True)
    ]
    status = _RANK[min((_RANK.index(outcome.status) for outcome in outcomes), default=-1)]
    reason = " ".join(filter(None, [*reasons, result.failure]))
    return ResourceReport(
        resource.uri,
        "failed" if result.failure else status,
        " ".join(
            [
                reason or f"Nothing could be extracted. {result.empty_because}".strip(),
                *result.missing,
            ]
        ),
        list(dict.fromkeys(outcome.skill_id for outcome in outcomes if outcome.skill_id)),
    )
