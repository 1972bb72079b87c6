"""`extract`: lift the code that a resource contains. It needs no model, and invents nothing."""

import itertools
from collections import Counter

from ....backends.base import Attempt
from ....backends.effects import effect_between
from ....backends.pysource.entry import set_docstring
from ....backends.pysource.script import Script
from ....backends.pysource.tidy import tidy
from ....runtime.errors import ContractError
from ....wiki.skill import ASSETS
from ...candidate import Candidate
from .. import Job, Yield
from . import names, shell
from .assets import carry_data
from .describe import describe
from .drafts import Draft, NothingToLift, drafts
from .lifting import lift_parameters
from .rebuilding import of_finished_file, of_listings
from .repair import repair
from .seeding import add_seed, remove_seeding
from .steps import illustrated_steps
from .videos import video_drafts
from .wrap import entry_points, follows_contract, hoist, wrap


class Extract:
    name = "extract 1"

    def __init__(self) -> None:
        self.tokens: Counter[str] = Counter()

    def distill(self, job: Job) -> Yield:
        match job.resource.kind:
            case "video":
                return _of_video(job)
            case "finished":
                return Yield([*map(job.examine, of_finished_file(job))], "It shows nothing.")
            case "printed":
                return Yield(
                    empty_because="Pictures, PDFs and Word files are evidence for a model: name one."
                )
            case "article" if listed := of_listings(job):
                return Yield([*map(job.examine, listed)])
        try:
            found = drafts(job)
        except NothingToLift as reason:
            return Yield(empty_because=str(reason))
        return Yield([job.examine(lift(draft, job)) for draft in found])


def _of_video(job: Job) -> Yield:
    """A chapter that gives no working code still gives its steps."""
    found = video_drafts(job)
    verdicts = [job.examine(lift(draft, job)) for draft in found]
    working = [draft for draft, verdict in zip(found, verdicts, strict=True) if not verdict.problem]
    covered = [piece.section for draft in working for piece in draft.pieces]
    for verdict in map(job.examine, of_listings(job)):
        verdicts.append(verdict)
        covered += [] if verdict.problem else [verdict.candidate.source.sections[:1]]
    for section, pieces in itertools.groupby(job.evidence.pieces, lambda piece: piece.section):
        if section not in covered and (steps := illustrated_steps(job, list(pieces))):
            verdicts.append(job.examine(steps))
    return Yield(verdicts, "It shows no code, and too few steps.")


def lift(draft: Draft, job: Job) -> Candidate:
    engine = job.engine
    try:
        finished = follows_contract(Script(draft.code))
        script, assets, attempt = _working_form(draft, job, finished=finished)
    except ContractError:  # the gates record the error
        return describe(draft, job, draft.code, None)
    files = {ASSETS + name: data for name, data in assets.items()}
    effect = attempt.seen and effect_between(engine.untouched(attempt.stage), attempt)
    if not finished:
        if effect or (attempt.seen and attempt.seen.unrun):
            lift_parameters(script, files, engine, attempt)
        tidy(script)
        hoist(script)
        set_docstring(script, f"{draft.title}: {effect.summary}." if effect else f"{draft.title}.")
    candidate = describe(draft, job, script.text, effect)
    candidate.assets, candidate.repairs = assets, script.repairs
    return candidate


def _working_form(
    draft: Draft, job: Job, *, finished: bool
) -> tuple[Script, dict[str, bytes], Attempt]:
    """As `apply` or as `create`, whichever works first. If neither does, as it was first tried."""
    tried = []
    for entry in [""] if finished else entry_points(Script(draft.code), job.engine.backend.domain):
        script = Script(draft.code, draft.repairs)
        if entry:
            make_skill(script, job, entry)
        assets = carry_data(script, job.resource, job.cache)
        attempt = repair(script, {ASSETS + n: data for n, data in assets.items()}, job.engine)
        tried.append((script, assets, attempt))
        if attempt.seen or (attempt.failure and attempt.failure.stopped):
            return tried[-1]
    return tried[0]


def make_skill(script: Script, job: Job, entry: str = "apply") -> None:
    backend = job.engine.backend
    shell.strip(script)
    names.supply_imports(script, backend.domain.imports)
    names.mend_misspelt(script)
    backend.strip(script)
    seed = remove_seeding(script)
    tidy(script)
    wrap(script, backend.domain, entry)
    add_seed(script, seed)
    if entry == "apply":
        backend.adapt(script)
