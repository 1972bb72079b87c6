"""`extract`: lift the code that a resource contains. It needs no model, and invents nothing."""

import itertools
from collections import Counter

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
from .repair import repair
from .seeding import add_seed, remove_seeding
from .steps import illustrated_steps
from .videos import video_drafts
from .wrap import follows_contract, hoist, wrap


class Extract:
    name = "extract 1"

    def __init__(self) -> None:
        self.tokens: Counter[str] = Counter()

    def distill(self, job: Job) -> Yield:
        if job.resource.video:
            return _of_video(job)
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
    for section, pieces in itertools.groupby(job.evidence.pieces, lambda piece: piece.section):
        if section not in covered and (steps := illustrated_steps(job, list(pieces))):
            verdicts.append(job.examine(steps))
    return Yield(verdicts, "It shows no code, and too few steps.")


def lift(draft: Draft, job: Job) -> Candidate:
    engine = job.engine
    try:
        script = Script(draft.code, draft.repairs)
        finished = follows_contract(script)
        if not finished:
            make_skill(script, job)
        assets = carry_data(script, job.resource, job.cache)
    except ContractError:  # the gates record the error
        return describe(draft, job, draft.code, None)
    files = {ASSETS + name: data for name, data in assets.items()}
    attempt = repair(script, files, engine)
    effect = attempt.seen and effect_between(engine.untouched(attempt.stage), attempt)
    if not finished:
        if effect:
            lift_parameters(script, files, engine, attempt)
        tidy(script)
        hoist(script)
        set_docstring(script, f"{draft.title}: {effect.summary}." if effect else f"{draft.title}.")
    candidate = describe(draft, job, script.text, effect)
    candidate.assets, candidate.repairs = assets, script.repairs
    return candidate


def make_skill(script: Script, job: Job) -> None:
    backend = job.engine.backend
    shell.strip(script)
    names.supply_imports(script, backend.domain.imports)
    names.mend_misspelt(script)
    backend.strip(script)
    seed = remove_seeding(script)
    tidy(script)
    wrap(script, backend.domain)
    add_seed(script, seed)
    backend.adapt(script)
