"""Made-up skills, for wikis of any size."""

import itertools
import random
from collections.abc import Iterator

from stillroom import Wiki
from stillroom.wiki.schema import Meta

_SYLLABLES = [a + b for a in "bdfgklmnprstvz" for b in "aeiou"]
_WORDS = [
    "".join(parts)
    for parts in itertools.islice(itertools.product(_SYLLABLES, repeat=3), 0, None, 11)
]
_WEIGHTS = list(itertools.accumulate(1 / rank for rank in range(1, len(_WORDS) + 1)))  # Zipf's law
DESCRIPTIONS = 2000  # different ones; embedding more would only take longer


def words(chance: random.Random, count: int) -> str:
    return " ".join(chance.choices(_WORDS, cum_weights=_WEIGHTS, k=count))


def skills(numbers: range) -> Iterator[tuple[Meta, dict[str, bytes]]]:
    for number in numbers:
        shared = random.Random(number % DESCRIPTIONS)
        about = {
            "skill_name": words(shared, 3),
            "applicability": words(shared, 20),
            "tags": words(shared, 4).split(),
        }
        meta = Meta(
            skill_id=f"made-{number}",
            domain="general",
            category_path=[f"group-{number % 12}"],
            **about,
        )
        yield meta, {"text/overview.md": words(random.Random(-number), 120).encode()}


def fill(wiki: Wiki, numbers: range) -> None:
    """Straight to the folders, as a checkout would."""
    for meta, files in skills(numbers):
        (folder := wiki.root / meta.domain / meta.skill_id).joinpath("text").mkdir(parents=True)
        for name, data in (files | {"meta.json": meta.encode()}).items():
            (folder / name).write_bytes(data)
