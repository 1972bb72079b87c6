"""source -> connector -> manifest -> evidence -> distiller -> gates -> wiki."""

import dataclasses
import os
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from ..backends.engine import Engine
from ..backends.registry import load_backend
from ..backends.workspace.engines import Engines
from ..render.contact_sheet import contact_sheet
from ..runtime.errors import ModelError, RenderError, SourceError, UsageError
from ..runtime.files import digest, write_atomically
from ..wiki.skill import HIDDEN, PREVIEW, Skill
from ..wiki.store import Wiki
from .connectors import connect
from .connectors.base import Context, Found, Resource, Unread
from .distillers import Distiller, Job, Yield, choose_distiller
from .evidence import gather
from .executors import open_executor
from .executors.luggage import Blobs
from .gates import Gates
from .ledger import Ledger, ResourceReport
from .twins import Twins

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
    executor: str = "local",
) -> DistillReport:
    """Distill files, folders and addresses. `progress` is told how many of how many are done."""
    if isinstance(sources, str | os.PathLike):
        raise UsageError("`sources` must be a list, even of one.")
    context = Context.of(domain)
    chosen = choose_distiller(distiller, model, context.settings)
    found = (one for source in sources for one in connect(os.fspath(source), context))
    return Batch(wiki or Wiki(), context, chosen, jobs, force, sandbox, progress, executor).run(
        found
    )


@dataclass(frozen=True)
class Batch:
    wiki: Wiki
    context: Context
    distiller: Distiller
    jobs: int | None = None
    force: bool = False
    sandbox: bool = True
    progress: Progress | None = None
    executor: str = "local"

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
        progress = self.progress or (lambda *_: None)
        reports: dict[str, ResourceReport] = {}
        domain, cache = self.context.domain.name, self.context.cache
        tasks = (
            _Task(domain, one, self.distiller, ledger.twins, Blobs(cache, [*one.files.values()]))
            for one in resources
        )
        with open_executor(self.executor, self.jobs, sandbox=self.sandbox) as executor:
            progress(0, len(resources))
            for resource, (result, tokens) in zip(resources, executor.map(tasks), strict=True):
                self.distiller.tokens.update(tokens)
                reports[resource.identity] = ledger.finish(resource, result)
                progress(len(reports), len(resources))
        return reports


@dataclass(frozen=True)
class _Task:
    domain: str
    resource: Resource
    distiller: Distiller
    twins: Twins
    blobs: Blobs

    def __call__(self, engines: Engines) -> tuple[Yield, Counter[str]]:
        """Also the tokens that it spent, if its distiller is a copy on another machine."""
        return self._work(
            engines.get(self.domain)
        ), self.distiller.tokens if self.blobs.travelled else Counter()

    def _work(self, engine: Engine) -> Yield:
        engine.require_sandbox()
        context = Context.of(self.domain)
        try:
            evidence = gather(self.resource, context, lambda: engine)
            job = Job(
                self.resource, evidence, context.cache, engine, Gates(self.twins, engine).examine
            )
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
