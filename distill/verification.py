"""Run skills that are already in a wiki."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import dataclass, field

from ..backends.engine import Engine
from ..backends.parameters import ParameterCheck, check_parameters
from ..backends.proof import prove, record_proof
from ..backends.registry import load_backend
from ..runtime.cancelling import thread_pool
from ..runtime.settings import load_settings
from ..wiki.skill import CODE, PREVIEW, PROVEN, RENDERS, Skill, modalities
from ..wiki.store import Wiki


@dataclass(frozen=True)
class Verification:
    """`parameters` is filled only on request, and only for a skill that runs."""

    skill: Skill
    parameters: dict[str, ParameterCheck] = field(default_factory=dict)


def verify_skills(
    skill_ids: Iterable[str] | None = None,
    wiki: Wiki | None = None,
    *,
    parameters: bool = False,
    jobs: int | None = None,
    sandbox: bool = True,
    progress: Callable[[int, int], None] | None = None,
) -> list[Verification]:
    """Run the named skills, or all of them, and record the results."""
    store = wiki or Wiki()
    if skill_ids is None:
        skills = store.skills(hidden=True)
    else:
        skills = [store.get(skill_id) for skill_id in dict.fromkeys(skill_ids)]
    settings = load_settings()
    results: list[Verification] = []
    with ExitStack() as stack:
        engines = {
            domain: stack.enter_context(Engine(load_backend(domain), settings, sandbox=sandbox))
            for domain in {skill.meta.domain for skill in skills if CODE in skill.code}
        }

        def verify(skill: Skill) -> Verification:
            if CODE not in skill.code:
                return Verification(skill)
            engine = engines[skill.meta.domain]
            skill = _run(store, engine, skill)
            varies = parameters and skill.status in PROVEN
            return Verification(skill, check_parameters(engine, skill.code) if varies else {})

        pool = thread_pool(jobs)
        stack.callback(pool.shutdown, wait=False, cancel_futures=True)
        for result in pool.map(verify, skills):
            results.append(result)
            if progress:
                progress(len(results), len(skills))
    return results


def _run(wiki: Wiki, engine: Engine, skill: Skill) -> Skill:
    same = skill.last_run and skill.last_run.stand_in == engine.about.get("stand_in", False)
    pictured = bool(same) and skill.status in PROVEN and (skill.path / PREVIEW).is_file()
    proof = prove(engine, skill.code, preview=not pictured)
    if last := skill.last_run:  # what is known of how the code came about still holds
        proof.run.repairs, proof.run.not_carried = last.repairs, last.not_carried
        proof.run.similarity = last.similarity
    with wiki.writing():
        current = wiki.get(skill.meta.skill_id)
        if current.code != skill.code:
            return current  # it was changed meanwhile, so this run says nothing about it
        if (not pictured or proof.run.error) and not proof.pending:
            for name in {*RENDERS} - proof.pictures.keys():
                (current.path / name).unlink(missing_ok=True)  # it shows other code
        record_proof(current.meta, skill.code[CODE], proof, engine.backend)
        current.meta.modalities_present = modalities(current.files | proof.pictures)
        return wiki.update(current, current.meta, proof.pictures)
