"""Choose the skills for a brief. MetaBrowse lets a model choose from a shortlist."""

import json
import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import Field

from ..runtime.chat import Chat, Closed, Message
from ..runtime.errors import UsageError
from ..runtime.templates import fill
from ..wiki.search import Filters, Index
from .tools.library import short_card

STRATEGIES = ("metabrowse", "fusion", "bm25", "embedding", "both", "random", "none")
SHORTLIST = 20
PICKS = 5


class Pick(Closed):
    skill_id: str
    reason: str


class Choice(Closed):
    picks: list[Pick] = Field(description="In the order in which to apply them. It may be empty.")
    gaps: list[str] = Field(
        description="Two to five search words for each technique that the brief needs and no candidate has."
    )


@dataclass
class Selection:
    shortlist: list[dict[str, Any]] = field(default_factory=list)
    picks: list[dict[str, Any]] = field(default_factory=list)  # cards, each with its `reason`
    gaps: list[str] = field(default_factory=list)


def check_strategy(strategy: str) -> None:
    if strategy not in STRATEGIES:
        raise UsageError(
            f"There is no strategy {strategy!r}.", f"Choose from: {', '.join(STRATEGIES)}."
        )


def select(
    brief: str,
    index: Index,
    filters: Filters,
    strategy: str,
    chat: Chat | None,
    *,
    needs: Sequence[str] = (),
    seed: int = 0,
    method: str = "fusion",
) -> Selection:
    """`needs` are parts of the brief, each of which gets places on MetaBrowse's shortlist."""
    check_strategy(strategy)
    if strategy == "none":
        return Selection()
    if strategy == "random":
        cards = index.cards(filters)
        drawn = random.Random(f"{seed} {brief}").sample(cards, min(PICKS, len(cards)))
        return Selection(drawn, [card | {"reason": "Drawn at random."} for card in drawn])
    if strategy != "metabrowse":
        found = index.search(brief, SHORTLIST, filters, strategy)
        return Selection(
            found, [card | {"reason": f"Ranked by {strategy}."} for card in found[:PICKS]]
        )
    if chat is None:
        raise UsageError("MetaBrowse needs a model.", "Pass --model, or another --strategy.")
    shortlist = _shortlist([brief, *filter(str.strip, needs)], index, filters, method)
    if not shortlist:
        return Selection(gaps=list(needs))
    prompt = fill(
        Path(__file__).with_name("select.jinja"),
        most=PICKS,
        schema=json.dumps(Choice.model_json_schema()),
    )
    candidates = json.dumps([*map(short_card, shortlist.values())], ensure_ascii=False)
    choice = chat.ask(
        [
            Message("system", [prompt]),
            Message("user", [f"Brief: {brief}", f"Candidates: {candidates}"]),
        ],
        Choice,
    )
    reasons = {pick.skill_id: pick.reason for pick in choice.picks if pick.skill_id in shortlist}
    picks = [shortlist[skill_id] | {"reason": reason} for skill_id, reason in reasons.items()]
    return Selection(list(shortlist.values()), picks[:PICKS], choice.gaps)


def _shortlist(
    queries: list[str], index: Index, filters: Filters, method: str
) -> dict[str, dict[str, Any]]:
    rankings = [index.search(query, SHORTLIST, filters, method) for query in queries]
    taken: dict[str, dict[str, Any]] = {}
    for card in (
        ranking[rank] for rank in range(SHORTLIST) for ranking in rankings if rank < len(ranking)
    ):
        if len(taken) < SHORTLIST:
            taken.setdefault(card["skill_id"], card)
    return taken
