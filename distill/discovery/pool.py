"""The online pool: skills found to fill a gap, which join a wiki only when the user promotes them."""

from collections.abc import Mapping, Sequence

from ...runtime.errors import NotFoundError, UsageError
from ...wiki.manifest import Manifest
from ...wiki.skill import Skill
from ...wiki.store import Wiki, online_pool
from ..connectors.base import Context
from ..distillers import Distiller
from ..pipeline import Batch, DistillReport, Progress
from . import discover
from .searchers import Searcher


def fill_gaps(
    queries: Sequence[str],
    domain: str,
    wiki: Wiki,
    searchers: Mapping[str, Searcher],
    distiller: Distiller,
    *,
    budget: int,
    sandbox: bool = True,
    progress: Progress | None = None,
    pool: Wiki | None = None,
) -> DistillReport:
    """Distill up to `budget` new resources into the pool. `wiki` is only read."""
    context, pool = Context.of(domain), pool or online_pool()
    found = discover(queries, searchers, context, [wiki, pool], budget)
    return Batch(pool, context, distiller, sandbox=sandbox, progress=progress).run(found)


def promote(skill_id: str, wiki: Wiki) -> Skill:
    """Move a skill from the pool into the wiki, with the record of its sources."""
    pool = online_pool()
    if (skill := pool.find(skill_id)) is None:
        raise NotFoundError(
            f"There is no skill {skill_id!r} in the online pool.",
            "`stillroom list --online` shows the ids.",
        )
    if wiki.find(skill_id):
        raise UsageError(f"The wiki already has {skill_id}.")
    theirs, ours = Manifest(pool, skill.meta.domain), Manifest(wiki, skill.meta.domain)
    with wiki.writing():
        promoted = wiki.write(skill.meta, skill.files)
        for entry in filter(None, (theirs.get(source.identity) for source in skill.meta.sources)):
            parts = {part: one for part, one in entry.skills.items() if one == skill_id}
            kept = ours.get(entry.identity)
            if kept is None or kept.uri == entry.uri:
                entry.finished = entry.finished if parts == entry.skills else None
                ours.put(entry.model_copy(update={"skills": (kept.skills if kept else {}) | parts}))
    pool.remove(skill_id)
    return promoted
