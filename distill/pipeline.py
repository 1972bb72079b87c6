"""source -> connector -> manifest -> evidence -> distiller -> gates -> wiki."""

import dataclasses
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from ..backends.engine import Engine
from ..backends.registry import load_backend
from ..render.contact_sheet import contact_sheet
from ..runtime.cancelling import thread_pool
from ..runtime.errors import ModelError, RenderError, SourceError, UsageError
from ..runtime.files import digest, write_atomically
from ..wiki.skill import HIDDEN, PREVIEW, Skill
from ..wiki.store import Wiki
from .connectors import connect
from .connectors.base import Context, Found, Resource, Unread
from .distillers import Distiller, Job, Yield, choose_distiller
from .evidence import gather
from .gates import Gates
from .ledger import Ledger, ResourceReport

Progress = Callable[[int, int], None]

_ON_A_SHEET = 400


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
    progress: Progress | None = None,
) -> DistillReport:
    """Distill files, folders and addresses. `progress` is told how many of how many are done."""
    if isinstance(sources, str | os.PathLike):
        raise UsageError("`sources` must be a list, even of one.")
    context = Context.of(domain)
    chosen = choose_distiller(distiller, model, context.settings)
    found = (one for source in sources for one in connect(os.fspath(source), context))
    return Batch(wiki or Wiki(), context, chosen, jobs, force, sandbox, progress).run(found)


@dataclass(frozen=True)
class Batch:
    wiki: Wiki
    context: Context
    distiller: Distiller
    jobs: int | None = None
    force: bool = False
    sandbox: bool = True
    progress: Progress | None = None

    def run(self, found: Iterable[Found]) -> DistillReport:
        domain = self.context.domain.name
        ledger = Ledger(
            self.wiki, domain, load_backend(domain), self.context.cache, self.distiller.name
        )
        reports: dict[str, ResourceReport | None] = {}
        pending: list[Resource] = []
        finished: list[Resource] = []
        for one in found:
            if isinstance(one, Unread):
                reports[one.uri] = ResourceReport(one.uri, one.status, one.reason)
            elif (resource := ledger.settle(one)).identity not in reports:
                reports[resource.identity] = done = (
                    None if self.force else ledger.already_done(resource)
                )
                (finished if done else pending).append(resource)
        if pending:
            reports |= self._distill(pending, ledger)
            # A revision may have handed the skill that it shared to a finished source, under a new id.
            reports |= {resource.identity: ledger.already_done(resource) for resource in finished}
        return summarise(
            self.wiki, list(filter(None, reports.values())), dict(self.distiller.tokens)
        )

    def _distill(self, resources: list[Resource], ledger: Ledger) -> dict[str, ResourceReport]:
        """Work in parallel but admit in order, so that the wiki does not depend on timing."""
        context, progress = self.context, self.progress or (lambda *_: None)
        reports: dict[str, ResourceReport] = {}
        with Engine(
            load_backend(context.domain.name), context.settings, sandbox=self.sandbox
        ) as engine:
            gates, pool = Gates(ledger.twins, engine), thread_pool(self.jobs)
            progress(0, len(resources))
            try:
                results = pool.map(lambda resource: self._work(resource, engine, gates), resources)
                for resource, result in zip(resources, results, strict=True):
                    reports[resource.identity] = ledger.finish(resource, result)
                    progress(len(reports), len(resources))
            finally:
                pool.shutdown(wait=False, cancel_futures=True)
        return reports

    def _work(self, resource: Resource, engine: Engine, gates: Gates) -> Yield:
        try:
            evidence = gather(resource, self.context, lambda: engine)
            job = Job(resource, evidence, self.context.cache, engine, gates.examine)
            return dataclasses.replace(self.distiller.distill(job), missing=evidence.missing)
        except (SourceError, ModelError, RenderError) as error:
            return Yield(failure=str(error))
        except RecursionError:
            return Yield(failure="It is nested too deeply to be read.")


def summarise(wiki: Wiki, resources: list[ResourceReport], tokens: dict[str, int]) -> DistillReport:
    skills = {i: skill for report in resources for i in report.skills if (skill := wiki.find(i))}
    new = {i for report in resources if report.status == "distilled" for i in report.skills}
    sheet = _contact_sheet(wiki, [skill for i, skill in skills.items() if i in new][:_ON_A_SHEET])
    return DistillReport(resources, list(skills.values()), sheet, tokens)


def _contact_sheet(wiki: Wiki, skills: list[Skill]) -> Path | None:
    shown = [skill for skill in skills if skill.status not in HIDDEN and PREVIEW in skill.files]
    if not shown:
        return None
    name = digest(*(skill.meta.skill_id for skill in shown))[:12]
    path = wiki.state / "sheets" / f"{name}.png"
    write_atomically(path, contact_sheet([(s.meta.skill_name, s.files[PREVIEW]) for s in shown]))
    return path
