"""Copy the skills that a condition may use, so that a wiki that changes does not change the experiment."""

import random
from pathlib import Path

from ..runtime.interleaving import in_turns
from ..wiki.network import load_network, save_network
from ..wiki.skill import Skill
from ..wiki.store import Wiki
from .design import Condition, Design


def chosen(wiki: Wiki, design: Design, condition: Condition, domain: str) -> list[Skill]:
    """A smaller library is part of every larger one, and is spread evenly over the categories."""
    by_category: dict[str, list[Skill]] = {}
    for skill in Wiki(wiki.root, starter=wiki.starter and design.starter).skills(domain):
        is_repaired = skill.last_run and skill.last_run.repairs
        is_wanted = condition.sources is None or any(
            one.type in condition.sources for one in skill.meta.sources
        )
        if is_wanted and (design.repairs or not is_repaired):
            by_category.setdefault("".join(skill.meta.category_path[:1]), []).append(skill)
    for skills in by_category.values():
        random.Random(0).shuffle(skills)
    return in_turns(by_category.values())[: condition.library_size]


def freeze(wiki: Wiki, design: Design, condition: Condition, folder: Path) -> None:
    pool = Wiki(folder, starter=False)
    for domain in design.domains if condition.has_skills else ():
        for skill in chosen(wiki, design, condition, domain):
            pool.write(skill.meta, skill.files)
    if condition.has_skills and design.shortlist == "fusion":
        save_network(pool, load_network(wiki))
