"""Scores of every entry for a query. One that does not match at all scores 0."""

import re
import shutil
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import bm25s
import numpy as np
from filelock import FileLock

from ...runtime.embeddings import Embedder
from ...runtime.files import digest
from .terms import terms

_UNRELATED = 0.22  # cosine that unrelated sentences reach
_PASSAGE = 60  # words
_PASSAGES = 16
_SATURATION = 1.2  # BM25's usual constant


def lexical(query: str, documents: Sequence[str], folder: Path) -> Any:
    """BM25. `folder` keeps the index of the documents that it was last given."""
    if not any(documents):
        return np.zeros(len(documents))
    index = _bm25(documents, folder)
    scores = np.zeros(len(documents))
    for term, count in Counter(terms(query)).items():
        if known := index.get_tokens_ids([term]):
            # A long brief repeats its subject, which must not drown its other needs.
            scores += (
                index.get_scores_from_ids(known) * count * (_SATURATION + 1) / (count + _SATURATION)
            )
    return scores


def named(query: str, names: Sequence[str]) -> Any:
    """1 for a skill whose whole name is in the query."""
    said = set(terms(query))
    return np.array([float(bool(words := set(terms(name))) and words <= said) for name in names])


def semantic(query: str, vectors: Any, embedder: Embedder) -> Any:
    """Likeness to the whole query, and to that passage of a long one which is most alike."""
    words = query.split()
    passages = [" ".join(words[at : at + _PASSAGE]) for at in range(0, len(words), _PASSAGE)]
    cosines = (
        vectors @ embedder.embed([query, *(passages[:_PASSAGES] if len(passages) > 1 else [])]).T
    )
    return np.where(cosines.max(axis=1) > _UNRELATED, (cosines[:, 0] + cosines.max(axis=1)) / 2, 0)


def can_embed(query: str, embedder: Embedder) -> bool:
    """To an English model, all text in another script looks alike."""
    letters = re.findall(r"[^\W\d_]", query)
    latin = sum(letter < "\u0250" for letter in letters)
    return "multilingual" in embedder.name.lower() or latin > len(letters) / 2


def fused(rankings: Sequence[Any]) -> Any:
    """Each ranking counts equally: its best score is scaled to 1."""
    if len(rankings) == 1:
        return rankings[0]
    return np.mean([scores / (scores.max() or 1) for scores in rankings], axis=0)


def _bm25(documents: Sequence[str], folder: Path) -> Any:
    folder.mkdir(parents=True, exist_ok=True)
    stored = folder / digest(bm25s.__version__, *documents)[:24]
    with FileLock(folder / "lock"):
        if stored.is_dir():
            return bm25s.BM25.load(str(stored), show_progress=False)
        for stale in filter(Path.is_dir, folder.iterdir()):
            shutil.rmtree(stale)
        index = bm25s.BM25()
        index.index([document.split() for document in documents], show_progress=False)
        index.save(partial := tempfile.mkdtemp(dir=folder), show_progress=False)
        Path(partial).rename(stored)
        return index
