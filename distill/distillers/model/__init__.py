"""`model`: a vision model writes the skills, and mends those that a gate turns back."""

from pathlib import Path
from typing import Any

from ....runtime.chat import Chat, Message
from ....runtime.errors import ModelError
from ....runtime.settings import Settings
from ....runtime.templates import fill
from ....wiki.skill import PREVIEW
from ...candidate import Verdict
from .. import Job, Yield, choose_distiller
from .pages import paginate
from .written import Written, WrittenSkills, instructions, to_candidate

_SKILLS_PER_PAGE = 8


class ModelDistiller:
    def __init__(self, model: str, settings: Settings) -> None:
        self.name = f"model {model}"
        self._chat, self._settings = Chat(model, settings), settings
        self.tokens = self._chat.tokens

    def __reduce__(self) -> tuple[Any, ...]:
        return choose_distiller, ("model", self._chat.model)

    def distill(self, job: Job) -> Yield:
        settings = self._settings
        result = Yield(empty_because="The model found no technique in it.")
        system = Message("system", [instructions(job.engine.backend)])
        for page in paginate(job, settings.evidence_tokens, settings.max_images):
            asked = [system, Message("user", page.parts)]
            try:
                skills = self._chat.ask(asked, WrittenSkills).skills
            except ModelError as error:
                result.failure = str(error)
                continue
            for written in skills[:_SKILLS_PER_PAGE]:
                verdict = self._mended(written, asked, job)
                parts = [earlier.candidate.part for earlier in result.verdicts]
                if verdict.candidate.part in parts:
                    verdict.candidate.part += f"#{len(parts)}"
                result.verdicts.append(verdict)
        return result

    def _mended(self, written: Written, asked: list[Message], job: Job) -> Verdict:
        verdict = job.examine(to_candidate(written, job))
        part, repairs = verdict.candidate.part, []
        for _ in range(self._settings.repairs):
            if not verdict.problem:
                break
            complaint = fill(Path(__file__).with_name("repair.jinja"), problem=verdict.problem)
            render = verdict.proof and verdict.proof.pictures.get(PREVIEW)
            pictures = [render] if render and self._settings.max_images else []
            answer = Message("assistant", [WrittenSkills(skills=[written]).model_dump_json()])
            asked = [*asked, answer, Message("user", [complaint, *pictures])]
            try:
                revised = self._chat.ask(asked, WrittenSkills).skills
            except ModelError:
                break
            if not revised or (written.code and not revised[0].code):
                break
            repairs = [*repairs, f"The model rewrote it after: {verdict.problem}"]
            written = revised[0]
            candidate = to_candidate(written, job)
            candidate.part, candidate.repairs = part, repairs
            verdict = job.examine(candidate)
        return verdict
