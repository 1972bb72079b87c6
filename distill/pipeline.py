"""source -> connector -> manifest -> evidence -> distiller -> gates -> wiki."""

import dataclasses
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from ..backends.engine import Engine
from ..backends.registry import load_backend
from ..render.contact_sheet import contact_sheet
from ..runtime.cache import Cache
from ..runtime.cancelling import thread_pool
from ..runtime.errors import ModelError, SourceError, StoreError, UsageError
from ..runtime.files import digest, write_atomically
from ..runtime.settings import load_settings
from ..wiki.manifest import Entry, Finished, Manifest, ResourceStatus
from ..wiki.skill import HIDDEN, PREVIEW, Skill
from ..wiki.store import Wiki
from .admission import Admission, Outcome
from .connectors import connect
from .connectors.base import Context, Resource, Unread
from .distillers import Distiller, Job, Yield, choose_distiller
from .evidence import gather
from .gates import Gates
from .identity import Identities, entry_for

_RANK: tuple[ResourceStatus, ...] = ("distilled", "duplicate", "failed", "skipped")


@dataclass(frozen=True)
class ResourceReport:
    source: str
    status: ResourceStatus
    reason: str
    skills: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class DistillReport:
    """`skills` holds every skill that the sources gave or joined, in this run or an earlier one."""

    resources: list[ResourceReport]
    skills: list[Skill]
    contact_sheet: Path | None
    tokens: dict[str, int]


def distill_sources(
    sources: Iterable[str | os.PathLike[str]],
    domain: str,
    wiki: Wiki | None = None,
    *,
    distiller: str | None = None,
    model: str | None = None,
    jobs: int | None = None,
    force: bool = False,
    sandbox: bool = True,
    progress: Callable[[int, int], None] | None = None,
) -> DistillReport:
    """Distill files, folders and addresses. `progress` is told how many of how many are done."""
    if isinstance(sources, str | os.PathLike):
        raise UsageError("`sources` must be a list, even of one.")
    wiki, settings, backend = wiki or Wiki(), load_settings(), load_backend(domain)
    chosen = choose_distiller(distiller, model, settings)
    cache, manifest = Cache(settings.cache), Manifest(wiki, domain)
    context, identities = Context(backend.domain, settings, cache), Identities(manifest, cache)
    reports: dict[str, ResourceReport | None] = {}
    pending: list[Resource] = []
    finished: list[Resource] = []
    for found in (one for source in sources for one in connect(os.fspath(source), context)):
        if isinstance(found, Unread):
            reports[found.uri] = ResourceReport(found.uri, found.status, found.reason)
        elif (resource := identities.settle(found)).identity not in reports:
            done = None if force else _already_done(resource, manifest, chosen.name, wiki)
            reports[resource.identity] = done
            (finished if done else pending).append(resource)
    if pending:
        with Engine(backend, settings, sandbox=sandbox) as engine:
            batch = _Batch(wiki, engine, context, chosen)
            reports |= batch.run(pending, jobs, progress or (lambda *_: None))
        # A revision may have handed the skill that it shared to a finished source, under a new id.
        reports |= {r.identity: _already_done(r, manifest, chosen.name, wiki) for r in finished}
    resources = list(filter(None, reports.values()))
    skills = {i: skill for report in resources for i in report.skills if (skill := wiki.find(i))}
    new = {i for report in resources if report.status == "distilled" for i in report.skills}
    sheet = _contact_sheet(wiki, [skill for i, skill in skills.items() if i in new])
    return DistillReport(resources, list(skills.values()), sheet, dict(chosen.tokens))


class _Batch:
    def __init__(self, wiki: Wiki, engine: Engine, context: Context, distiller: Distiller) -> None:
        self._wiki, self._engine, self._context, self._distiller = wiki, engine, context, distiller
        self._gates = Gates(wiki, engine)
        self._manifest = Manifest(wiki, engine.backend.domain.name)
        self._admission = Admission(wiki, engine.backend, self._gates, distiller.name)

    def run(
        self, resources: list[Resource], jobs: int | None, progress: Callable[[int, int], None]
    ) -> dict[str, ResourceReport]:
        """Work in parallel but admit in order, so that the wiki does not depend on timing."""
        reports: dict[str, ResourceReport] = {}
        progress(0, len(resources))
        pool = thread_pool(jobs)
        try:
            for resource, result in zip(resources, pool.map(self._work, resources), strict=True):
                reports[resource.identity] = self._admit(resource, result)
                progress(len(reports), len(resources))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
        return reports

    def _work(self, resource: Resource) -> Yield:
        try:
            evidence = gather(resource, self._context, self._engine.real_names)
            job = Job(resource, evidence, self._context.cache, self._engine, self._gates.examine)
            return dataclasses.replace(self._distiller.distill(job), missing=evidence.missing)
        except (SourceError, ModelError) as error:
            return Yield(failure=str(error))
        except RecursionError:
            return Yield(failure="It is nested too deeply to be read.")

    def _admit(self, resource: Resource, result: Yield) -> ResourceReport:
        with self._wiki.writing():
            entry = entry_for(resource, self._manifest.get(resource.identity))
            try:
                outcomes = self._admission.admit(entry, result.verdicts)
            except StoreError as error:
                outcomes, result = [], Yield(failure=str(error))
            names = [verdict.candidate.name for verdict in result.verdicts]
            report = _report(resource, outcomes, names, result)
            if not result.failure:  # a model that was out of reach is asked again next time
                entry.finished = Finished(
                    content_hash=resource.content_hash,
                    distiller=self._distiller.name,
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


def _already_done(
    resource: Resource, manifest: Manifest, distiller: str, wiki: Wiki
) -> ResourceReport | None:
    entry = manifest.get(resource.identity)
    done = entry and entry.finished
    if not (entry and done) or done.content_hash != resource.content_hash:
        return None
    outdone = distiller.startswith("extract") and not done.distiller.startswith("extract")
    if done.distiller != distiller and not (outdone and done.status == "distilled"):
        return None
    if entry.uri != resource.uri:
        _note_move(entry, resource, manifest, wiki)
    skills = list(filter(None, map(wiki.find, dict.fromkeys(entry.skills.values()))))
    ids = [skill.meta.skill_id for skill in skills]
    mended = bool(entry.skills) and all(skill.status != "failed" for skill in skills)
    if done.status == "failed" and not mended:
        return ResourceReport(resource.uri, "failed", f"{done.reason} (Not tried again.)", ids)
    reason = "It is unchanged since it was distilled." if entry.skills else done.reason
    return ResourceReport(resource.uri, "skipped", reason, ids)


def _note_move(entry: Entry, resource: Resource, manifest: Manifest, wiki: Wiki) -> None:
    with wiki.writing():
        manifest.put(entry_for(resource, entry))
        for skill in filter(None, map(wiki.find, entry.skills.values())):
            for source in skill.meta.sources:
                if source.identity == resource.identity:
                    source.uri, source.commit = resource.uri, resource.commit
            wiki.update(skill, skill.meta)


def _contact_sheet(wiki: Wiki, skills: list[Skill]) -> Path | None:
    shown = [skill for skill in skills if skill.status not in HIDDEN and PREVIEW in skill.files]
    if not shown:
        return None
    name = digest(*(skill.meta.skill_id for skill in shown))[:12]
    path = wiki.state / "sheets" / f"{name}.png"
    write_atomically(path, contact_sheet([(s.meta.skill_name, s.files[PREVIEW]) for s in shown]))
    return path
